//! A function's body: arenas of blocks and instructions, with pooled operand lists.

use std::sync::Arc;

use attrium_domain::Int;
use la_arena::{Arena, IdxRange};

use crate::{
    Block, BlockId, Call, Const, ConstId, FunctionHeader, Gep, Index, Inst, InstId, Op, SymbolId,
    Type, ValueAttrs,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value<I = InstId> {
    Const(ConstId),
    Param(u32),
    Inst(I),
}

impl<I> Value<I> {
    /// The same value, with an instruction's id in another numbering.
    #[inline]
    pub fn renumbered<J>(self, renumber: impl FnOnce(I) -> J) -> Value<J> {
        match self {
            Self::Const(constant) => Value::Const(constant),
            Self::Param(index) => Value::Param(index),
            Self::Inst(inst) => Value::Inst(renumber(inst)),
        }
    }
}

/// A body that parsed and verified. Blocks and instructions are in the order of the text, and debug
/// records and calls to `llvm.dbg.*` are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub header: Arc<FunctionHeader>,
    pub blocks: Arena<Block>,
    pub insts: Arena<Inst>,
    pub consts: Arena<(Type, Const)>,
    pub calls: Arena<Call>,
    pub geps: Arena<Gep>,
    pub operands: Vec<Value>,
    pub targets: Vec<BlockId>,
    pub argument_attrs: Vec<ValueAttrs>,
    /// A call's result attributes, and the metadata that says the same of a load or a call. Sorted.
    pub result_attrs: Vec<(InstId, ValueAttrs)>,
    /// The `personality` function, when it is a symbol.
    pub personality: Option<SymbolId>,
}

impl Body {
    pub fn entry(&self) -> BlockId {
        BlockId::at(0)
    }

    #[inline]
    pub fn operands(&self, inst: InstId) -> &[Value] {
        &self.operands[self.insts[inst].operands.indices()]
    }

    #[inline]
    pub fn targets(&self, inst: InstId) -> &[BlockId] {
        &self.targets[self.insts[inst].targets.indices()]
    }

    #[inline]
    pub fn block_insts(&self, block: BlockId) -> IdxRange<Inst> {
        self.blocks[block].insts.clone()
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> InstId {
        InstId::at(self.blocks[block].insts.end().index() - 1)
    }

    /// One entry for each edge, so a block can appear twice.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.targets(self.terminator(block))
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.block_insts(block).take_while(|&inst| matches!(self.insts[inst].op, Op::Phi))
    }

    pub fn incoming(&self, phi: InstId) -> impl Iterator<Item = (BlockId, Value)> {
        self.targets(phi).iter().copied().zip(self.operands(phi).iter().copied())
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> &Type {
        match value {
            Value::Const(constant) => &self.consts[constant].0,
            Value::Param(index) => &self.header.ty.params[index as usize],
            Value::Inst(inst) => &self.insts[inst].ty,
        }
    }

    #[inline]
    pub fn as_const(&self, value: Value) -> Option<&Const> {
        match value {
            Value::Const(constant) => Some(&self.consts[constant].1),
            _ => None,
        }
    }

    pub fn as_int(&self, value: Value) -> Option<&Int> {
        match self.as_const(value)? {
            Const::Int(int) => Some(int),
            _ => None,
        }
    }

    /// The symbol whose address `value` is exactly.
    pub fn as_symbol(&self, value: Value) -> Option<SymbolId> {
        self.as_const(value)?.as_symbol()
    }

    /// The operation and operands of the instruction that defines `value`.
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        match value {
            Value::Inst(inst) => Some((self.insts[inst].op, self.operands(inst))),
            _ => None,
        }
    }

    /// A call's arguments; empty for any other instruction.
    pub fn arguments(&self, inst: InstId) -> &[Value] {
        let count =
            self.insts[inst].op.call().map_or(0, |call| self.calls[call].args.indices().len());
        &self.operands(inst)[..count]
    }

    pub fn argument_attrs(&self, call: &Call) -> &[ValueAttrs] {
        &self.argument_attrs[call.args.indices()]
    }

    /// What is written on a parameter, or on the call or load that defines `value`.
    pub fn written_attrs(&self, value: Value) -> Option<&ValueAttrs> {
        match value {
            Value::Const(_) => None,
            Value::Param(index) => Some(&self.header.params[index as usize]),
            Value::Inst(inst) => {
                let found =
                    self.result_attrs.binary_search_by_key(&inst, |(inst, _)| *inst).ok()?;
                Some(&self.result_attrs[found].1)
            }
        }
    }

    /// The length of a table with an entry for each parameter and instruction.
    pub fn local_count(&self) -> usize {
        self.header.params.len() + self.insts.len()
    }

    /// A parameter's or an instruction's place in such a table.
    pub fn local_index(&self, value: Value) -> Option<usize> {
        match value {
            Value::Const(_) => None,
            Value::Param(index) => Some(index as usize),
            Value::Inst(inst) => Some(self.header.params.len() + inst.index()),
        }
    }
}
