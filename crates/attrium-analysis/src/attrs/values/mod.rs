//! The [`ValueFacts`] of what a body returns or passes.
//!
//! Each question is a short walk back from the value that stops at the first source of which nothing is known. So
//! most cost a step or two, and none solves the body.

mod alignment;
mod defined;
pub mod floats;
mod range;

use std::sync::Arc;

use attrium_domain::{Alignment, FloatClasses};
use attrium_ir::{Const, InstFlags, Op, Type};
use smallvec::SmallVec;

use super::permanent::permanent_bytes;
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::nullness::{Demand, Nullness, demands_of};
use crate::summary::ParamFacts;
use crate::value_facts::{Quality, ValueFacts};

/// How many values one question looks at, besides constants.
const MAX_STEPS: usize = 96;
/// How many uses of one value it looks at.
const MAX_USES: usize = 24;

/// A value, and the instruction just before which it is asked about.
pub type Placed = (Value, InstId);

/// The error is the source that leaves nothing known.
type Found<T> = Result<T, Placed>;

/// The values that a walk has met, and those that it has yet to look at.
struct Walk<T> {
    pending: SmallVec<[T; 8]>,
    seen: SmallVec<[T; 8]>,
}

impl<T: Clone + PartialEq> Walk<T> {
    fn new(start: impl IntoIterator<Item = T>) -> Self {
        Self { pending: start.into_iter().collect(), seen: SmallVec::new() }
    }

    /// False for one that was met before. That is a loop, which brings no new value.
    fn is_new(&mut self, item: &T, placed: Placed) -> Found<bool> {
        if self.seen.contains(item) {
            return Ok(false);
        }
        self.seen.push(item.clone());
        if self.seen.len() > MAX_STEPS { Err(placed) } else { Ok(true) }
    }
}

#[derive(Clone, Copy)]
pub struct Values<'a> {
    live: LiveBody<'a>,
    nullness: Nullness<'a>,
    /// What the function's certain uses demand of a parameter.
    param: &'a dyn Fn(u32) -> ParamFacts,
}

impl<'a> Values<'a> {
    pub fn new(nullness: Nullness<'a>, param: &'a dyn Fn(u32) -> ParamFacts) -> Self {
        Self { live: nullness.live, nullness, param }
    }

    /// What holds of all of `values`, which have one type.
    pub fn facts(&self, values: &[Placed]) -> ValueFacts {
        self.some_facts(values, |_| true)
    }

    /// The same, with no work for a quality that is not wanted.
    pub fn some_facts(&self, values: &[Placed], is_wanted: impl Fn(Quality) -> bool) -> ValueFacts {
        let (mut facts, ty) = (ValueFacts::UNKNOWN, self.live.body.type_of(values[0].0));
        if matches!(ty, Type::Opaque | Type::Token | Type::Metadata | Type::Label) {
            return facts;
        }
        if ty.is_pointer() && is_wanted(Quality::DereferenceableOrNull) {
            facts.dereferenceable_or_null = self.bytes_or_null(values).unwrap_or(0);
        }
        facts.is_defined = facts.dereferenceable_or_null > 0
            || is_wanted(Quality::Defined) && self.defined(values).is_ok();
        match ty {
            Type::Ptr(_) if is_wanted(Quality::Aligned) => {
                facts.align = self.alignment(values).unwrap_or(Alignment::ONE)
            }
            Type::Int(_) if is_wanted(Quality::Range) => {
                facts.range = self.range(values).ok().map(Arc::new)
            }
            _ if matches!(ty.scalar(), Type::Float(_)) && is_wanted(Quality::FloatClasses) => {
                facts.nofpclass = self.classes(values).map_or(FloatClasses::empty(), |it| !it)
            }
            _ => {}
        }
        facts
    }

    /// The source that keeps `values` from having a quality.
    pub fn culprit(&self, values: &[Placed], quality: Quality) -> Option<Placed> {
        match quality {
            Quality::Defined => self.defined(values).err(),
            Quality::Aligned => self.alignment(values).err(),
            Quality::Range => self.range(values).err(),
            Quality::FloatClasses => self.classes(values).err(),
            Quality::DereferenceableOrNull => self.bytes_or_null(values).err(),
        }
    }

    /// What is written on a parameter, a load or a call, and what the callee guarantees.
    fn given(&self, value: Value) -> ValueFacts {
        match value {
            Value::Inst(inst) if let Some(call) = self.live.call(inst) => {
                call.result.as_ref().map_or(ValueFacts::UNKNOWN, |result| result.value.clone())
            }
            _ => {
                self.live.body.written_attrs(value).map_or(ValueFacts::UNKNOWN, ValueFacts::written)
            }
        }
    }

    /// The values that `inst` picks from, if it does nothing else. Its attributes may still make poison.
    fn choices(&self, inst: InstId, at: InstId) -> Option<SmallVec<[Placed; 4]>> {
        let (live, body) = (self.live, self.live.body);
        match body.insts[inst].op {
            // `nsz` lets even a `select` change the sign of a zero.
            _ if body.insts[inst].flags.contains(InstFlags::FAST_MATH) => None,
            Op::Phi => {
                Some(live.incoming(inst).map(|(from, it)| (it, body.terminator(from))).collect())
            }
            Op::Select => Some(live.arms(inst).map(|(_, it)| (it, at)).collect()),
            Op::Copy => Some([(body.operands(inst)[0], at)].into_iter().collect()),
            _ => None,
        }
    }

    /// What the instructions that have run on every path to `at` needed of `value`.
    fn demanded(&self, (value, at): Placed) -> Demand {
        let LiveBody { prepared, body, calls, .. } = self.live;
        let mut all = Demand::nothing(value);
        // After a second return, an instruction's result may be that of a later run of it.
        if prepared.has_hidden_edges || matches!(value, Value::Const(_)) {
            return all;
        }
        let users = |value| prepared.uses.of(value).iter().map(|used| used.user);
        for user in users(value).take(MAX_USES).filter(|&user| prepared.dominates(user, at)) {
            let is_step = matches!(body.insts[user].op, Op::Gep(_));
            let further = users(Value::Inst(user)).take(if is_step { 2 } else { 0 });
            for user in further.filter(|&it| prepared.dominates(it, at)).chain([user]) {
                demands_of(prepared, calls, user, &mut |demand| {
                    if demand.base == value {
                        all = all.and(demand);
                    }
                });
            }
        }
        all
    }

    /// How many bytes of a stack slot or a global lie behind each value that is not null. Each is well defined.
    fn bytes_or_null(&self, values: &[Placed]) -> Found<u32> {
        let LiveBody { prepared, body, .. } = self.live;
        let (mut walk, mut fewest) = (Walk::new(values.iter().copied()), u32::MAX);
        while let Some(placed @ (value, at)) = walk.pending.pop() {
            match (value, permanent_bytes(prepared, value)) {
                _ if body.as_const(value) == Some(&Const::Null) => {}
                (Value::Inst(inst), 0) if let Some(choices) = self.choices(inst, at) => {
                    if walk.is_new(&placed, placed)? {
                        walk.pending.extend(choices);
                    }
                }
                (_, 0) => return Err(placed),
                (_, bytes) => fewest = fewest.min(bytes),
            }
        }
        self.defined(values).map(|()| fewest)
    }
}
