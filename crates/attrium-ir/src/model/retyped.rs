//! A body with an id type of its own, for code that must not mix the ids of two bodies.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use attrium_domain::Int;
use la_arena::{Idx, IdxRange};

use crate::{BlockId, Body, Const, Inst, Op, SymbolId, Type, Value, ValueAttrs};

#[inline]
pub fn retyped<T, U>(id: Idx<T>) -> Idx<U> {
    Idx::from_raw(id.into_raw())
}

/// A body whose instructions have ids of the type `Idx<S>`. All that holds no instruction's id is reached through `Deref`, and can
/// be shared.
#[derive(Debug, PartialEq, Eq)]
pub struct RetypedBody<S> {
    pub insts: Insts<S>,
    pub operands: Box<[Value<Idx<S>>]>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Insts<S>(Arc<Body>, PhantomData<S>);

impl<S> std::ops::Index<Idx<S>> for Insts<S> {
    type Output = Inst;

    #[inline]
    fn index(&self, inst: Idx<S>) -> &Inst {
        &self.0.insts[retyped(inst)]
    }
}

impl<S> Insts<S> {
    #[expect(clippy::len_without_is_empty, reason = "a body has a terminator")]
    pub fn len(&self) -> usize {
        self.0.insts.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Idx<S>, &Inst)> + Clone {
        self.0.insts.iter().map(|(inst, data)| (retyped(inst), data))
    }

    pub fn values(&self) -> impl Iterator<Item = &Inst> {
        self.0.insts.values()
    }
}

impl<S> Deref for RetypedBody<S> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        &self.insts.0
    }
}

/// Each of these does what the method of the same name on [`Body`] does.
impl<S> RetypedBody<S> {
    /// `operands` stands in for the pool of `rest`.
    pub fn new(rest: Arc<Body>, operands: Box<[Value<Idx<S>>]>) -> Self {
        Self { insts: Insts(rest, PhantomData), operands }
    }

    #[inline]
    pub fn operands(&self, inst: Idx<S>) -> &[Value<Idx<S>>] {
        &self.operands[self.insts[inst].operands.indices()]
    }

    pub fn arguments(&self, inst: Idx<S>) -> &[Value<Idx<S>>] {
        let count =
            self.insts[inst].op.call().map_or(0, |call| self.calls[call].args.indices().len());
        &self.operands(inst)[..count]
    }

    #[inline]
    pub fn definition(&self, value: Value<Idx<S>>) -> Option<(Op, &[Value<Idx<S>>])> {
        let Value::Inst(inst) = value else { return None };
        Some((self.insts[inst].op, self.operands(inst)))
    }

    pub fn incoming(&self, phi: Idx<S>) -> impl Iterator<Item = (BlockId, Value<Idx<S>>)> {
        self.targets(phi).iter().copied().zip(self.operands(phi).iter().copied())
    }

    #[inline]
    pub fn block_insts(&self, block: BlockId) -> IdxRange<S> {
        let insts = &self.blocks[block].insts;
        IdxRange::new(retyped(insts.start())..retyped(insts.end()))
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = Idx<S>> {
        self.deref().phis(block).map(retyped)
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> Idx<S> {
        retyped(self.deref().terminator(block))
    }

    #[inline]
    pub fn targets(&self, inst: Idx<S>) -> &[BlockId] {
        self.deref().targets(retyped(inst))
    }

    #[inline]
    pub fn type_of(&self, value: Value<Idx<S>>) -> &Type {
        self.deref().type_of(value.renumbered(retyped))
    }

    #[inline]
    pub fn as_const(&self, value: Value<Idx<S>>) -> Option<&Const> {
        self.deref().as_const(value.renumbered(retyped))
    }

    pub fn as_int(&self, value: Value<Idx<S>>) -> Option<&Int> {
        self.deref().as_int(value.renumbered(retyped))
    }

    pub fn as_symbol(&self, value: Value<Idx<S>>) -> Option<SymbolId> {
        self.as_const(value)?.as_symbol()
    }

    pub fn written_attrs(&self, value: Value<Idx<S>>) -> Option<&ValueAttrs> {
        self.deref().written_attrs(value.renumbered(retyped))
    }

    pub fn local_index(&self, value: Value<Idx<S>>) -> Option<usize> {
        self.deref().local_index(value.renumbered(retyped))
    }
}

impl<S> RetypedBody<S> {
    /// The length of a `memset`, `memcpy` or `memmove`, if it is a literal.
    pub fn literal_length(&self, call: Idx<S>) -> Option<i64> {
        self.as_int(self.arguments(call)[2])?.to_u64()?.try_into().ok()
    }

    /// Where a branch or a switch goes when its first operand is `condition`.
    pub fn successor_for(&self, terminator: Idx<S>, condition: &Int) -> BlockId {
        let operands = self.operands(terminator);
        let is_case = |&case: &usize| self.as_int(operands[case]) == Some(condition);
        self.targets(terminator)[match self.insts[terminator].op {
            Op::Branch => usize::from(condition.is_zero()),
            _ => (1..operands.len()).find(is_case).unwrap_or(0),
        }]
    }
}
