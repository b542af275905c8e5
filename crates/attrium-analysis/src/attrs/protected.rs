//! `nofree` and `readonly` for the parameters of a local function, from what its callers pass: a stack slot or a global
//! cannot be freed, and a constant cannot be written. No summary reads this.

use attrium_domain::Usage;
use attrium_ir::{Const, FunctionHeader, Op, ValueFlags};
use smallvec::{SmallVec, smallvec};

use crate::ids::{Address, Value};
use crate::liveness::LiveBody;
use crate::summary::{ParamFacts, trusted};

/// What is protected against.
pub(super) const HARM: Usage = Usage::WRITE.union(Usage::FREE);
/// How many values the search for the objects of one argument visits.
const MAX_SOURCES: usize = 16;

/// What it would be undefined to do through an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Protection {
    pub(super) from: Usage,
    /// Each of these parameters of the caller must be protected too, from so much.
    pub(super) given: SmallVec<[(u32, Usage); 2]>,
}

impl Protection {
    /// That of no argument at all.
    pub(super) fn full() -> Self {
        Self { from: HARM, given: SmallVec::new() }
    }

    /// Keeps what also holds of `argument`.
    pub(super) fn add(&mut self, live: LiveBody<'_>, argument: Value) {
        let LiveBody { prepared, body, .. } = live;
        // The slots of a coroutine move to the heap, and it outlives the call that its parameters' promises are for.
        if prepared.is_coroutine || !body.type_of(argument).is_pointer() {
            self.from = Usage::empty();
        }
        let (mut found, mut next): (SmallVec<[Value; 4]>, _) = (smallvec![argument], 0);
        while let Some(&value) = found.get(next).filter(|_| !self.from.is_empty()) {
            next += 1;
            let base = Address::of(body, value).base;
            let earlier = match body.definition(base) {
                Some((Op::Phi, operands)) => operands,
                Some((Op::Select, operands)) => &operands[1..],
                _ => &[],
            };
            let own = match (base, body.as_const(base)) {
                _ if found.len() + earlier.len() > MAX_SOURCES => Usage::empty(),
                _ if !earlier.is_empty() => HARM,
                _ if prepared.as_slot(base).is_some() => Usage::FREE,
                (Value::Param(index), _) => self.add_param(&body.header, index),
                (_, Some(&Const::Address { symbol, .. })) => match prepared.object(symbol) {
                    object if !object.is_variable || !object.is_nonnull => Usage::empty(),
                    object if object.is_constant => HARM,
                    _ => Usage::FREE,
                },
                // An offset from null is how some front ends spell an integer address.
                (_, Some(Const::Null)) if base == value => Usage::FREE,
                _ => Usage::empty(),
            };
            self.from &= own;
            for &it in earlier {
                found.extend((!found.contains(&it)).then_some(it));
            }
        }
        if self.from.is_empty() {
            self.given.clear();
        }
    }

    fn add_param(&mut self, header: &FunctionHeader, index: u32) -> Usage {
        let (attrs, ty) = (&header.params[index as usize], &header.ty.params[index as usize]);
        if attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::IN_PLACE) {
            return Usage::FREE;
        }
        let needed =
            (index, ParamFacts::written(attrs, ty, trusted(header.attrs)).usage.own & HARM);
        if !needed.1.is_empty() && !self.given.contains(&needed) {
            self.given.push(needed);
        }
        if self.given.len() > MAX_SOURCES { Usage::empty() } else { HARM }
    }
}

/// For each parameter, what an instruction plainly does to it. An attribute against that would only say that the
/// instruction never runs, and would read as a mistake.
pub(super) fn plain_harm(live: LiveBody<'_>) -> Box<[Usage]> {
    let LiveBody { prepared, body, .. } = live;
    let mut harm: Box<[Usage]> = vec![Usage::empty(); body.header.params.len()].into();
    let mut note = |pointer, usage: Usage| {
        if let Value::Param(index) = Address::of(body, pointer).base {
            harm[index as usize] |= usage & HARM;
        }
    };
    for inst in
        live.insts_where(|inst| !matches!(inst.op, Op::Load { .. }) && !inst.op.only_computes())
    {
        let (op, operands) = (body.insts[inst].op, body.operands(inst));
        op.access().inspect(|access| note(operands[access.0], Usage::WRITE));
        if op
            .call()
            .and_then(|call| prepared.call(call).sole_target())
            .is_some_and(|it| it.function.is_known)
        {
            live.arguments(inst)
                .iter()
                .zip(operands)
                .for_each(|(it, &value)| note(value, it.usage.own));
        }
    }
    harm
}
