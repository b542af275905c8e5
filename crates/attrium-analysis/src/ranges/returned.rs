//! What callers may know of a function's result.

use std::sync::Arc;

use attrium_domain::{Predicate, WrappedRange};
use attrium_ir::{CallId, Const, Op, Type, ValueFlags};

use super::lemmas::Relation;
use super::solution::{Point, Ranges, Returned, SmallBody, tracked_bits};
use super::state::State;
use crate::calls::Calls;
use crate::ids::{InstId, Value};
use crate::prepare::prepared::Prepared;

/// The most fields of a struct that have ranges.
const MAX_FIELDS: usize = 4;
/// How many values are looked through for one field.
const MAX_STEPS: u32 = 32;
/// A body of up to this many instructions that only computes is solved again for the arguments of each call.
const SMALL_BODY: usize = 40;
const LARGEST_WITH_ALL_ELSE: usize = 128;

/// Whether callers can learn anything from the ranges of a function with this result.
pub fn has_ranges(result: &Type) -> bool {
    tracked_bits(result).is_some()
        || matches!(result, Type::Struct(of) if of.fields.len() <= MAX_FIELDS)
}

impl Ranges {
    fn returns<'a>(&'a self, function: &'a Prepared) -> impl Iterator<Item = (InstId, Value)> + 'a {
        let terminators =
            function.body.blocks.iter().map(|(block, _)| function.body.terminator(block));
        let live = terminators.filter(|&inst| {
            function.body.insts[inst].op == Op::Ret && self.before[inst].is_reachable()
        });
        live.filter_map(|ret| Some((ret, *function.body.operands(ret).first()?)))
    }

    /// The hull of what the function returns; `None` if that is unknown.
    pub fn result(&self, function: &Prepared) -> Option<WrappedRange> {
        let bits = tracked_bits(&function.body.header.ty.result)
            .filter(|_| !function.has_hidden_returns)?;
        let returned = self
            .returns(function)
            .map(|(ret, value)| self.range(function, value, Point::Before(ret)));
        Some(WrappedRange::hull(bits, returned.collect::<Option<Vec<_>>>()?))
            .filter(|range| !range.is_full())
    }

    /// These ranges must hold for any arguments.
    pub fn for_callers(&self, function: &Prepared, calls: &Calls) -> Option<Returned> {
        let ty = Some(&function.body.header.ty).filter(|it| has_ranges(&it.result))?;
        let field = |(index, ty): (u64, &Type)| {
            let of = |(ret, value)| {
                self.field(function, (value, self.before[ret]), (index, ty), &mut { MAX_STEPS })
            };
            let ranges = self.returns(function).map(of).collect::<Option<Vec<_>>>()?;
            Some(WrappedRange::hull(tracked_bits(ty)?, ranges)).filter(|range| !range.is_full())
        };
        let fields = if let Type::Struct(of) = &ty.result {
            (0..).zip(&of.fields).map(field).collect()
        } else {
            Box::default()
        };
        let range = self.result(function);
        let is_open = ty.result.int_bits().is_some()
            && ty.params.iter().any(|it| it.int_bits().is_some())
            && range.as_ref().is_none_or(|it| it.as_constant().is_none());
        let body = is_open.then(|| self.small_body(function, calls)).flatten().map(Box::new);
        let is_small = body.is_some();
        let relations =
            if is_small { self.relations_to_parameters(function) } else { Box::default() };
        let returned = Returned { range, fields, relations, body };
        let is_of_use =
            returned.range.is_some() || is_small || returned.fields.iter().any(Option::is_some);
        (is_of_use && !function.has_hidden_returns).then_some(returned)
    }

    /// `None` unless the way to a `ret` is short, and only computes. Unoptimised code has much else, such as slots for
    /// the debugger and the message of a panic.
    fn small_body(&self, function: &Prepared, calls: &Calls) -> Option<SmallBody> {
        let body = Some(&*function.body).filter(|it| it.insts.len() <= LARGEST_WITH_ALL_ELSE)?;
        let (mut size, mut callees) = (0, Vec::new());
        for (inst, data) in body.insts.iter() {
            match data.op {
                Op::Alloca { .. } | Op::Store { .. } | Op::Copy | Op::Jump => continue,
                _ if !self.before[inst].is_reachable()
                    || body.insts[body.terminator(data.block)].op == Op::Unreachable =>
                {
                    continue;
                }
                Op::Load { .. } => return None,
                op if let Some(call) = op.call()
                    && function.call(call).intrinsic.is_none()
                    && calls.facts(call).result.is_some() =>
                {
                    let returned = self.returned.get(&call)?;
                    size += returned.body.as_ref()?.size;
                    callees.push((
                        function.call(call).sole_target()?.definition?,
                        Arc::clone(returned),
                    ));
                }
                _ => {}
            }
            size += 1;
        }
        let small =
            || SmallBody { function: function.clone(), calls: calls.clone(), callees, size };
        (size <= SMALL_BODY).then(small)
    }

    fn relations_to_parameters(&self, function: &Prepared) -> Box<[(Predicate, u32)]> {
        let header = &function.body.header;
        let params = (0..).zip(header.ty.params.iter().zip(&header.params));
        let params = params.filter(|(_, (ty, attrs))| {
            **ty == header.ty.result && attrs.flags.contains(ValueFlags::NOUNDEF)
        });
        let orders = [Predicate::Ule, Predicate::Uge, Predicate::Sle, Predicate::Sge];
        self.with_prover(function, |prover| {
            let holds = |&(predicate, index): &(Predicate, u32)| {
                self.returns(function).all(|(ret, subject)| {
                    let place = prover.guards.before(prover.body, self, ret);
                    prover
                        .proves(place, Relation { subject, predicate, other: Value::Param(index) })
                })
            };
            params
                .flat_map(|(index, _)| orders.map(|predicate| (predicate, index)))
                .filter(holds)
                .collect()
        })
    }

    /// The range of one field of a struct, which has the type `ty`.
    pub(super) fn field(
        &self,
        function: &Prepared,
        (whole, state): (Value, State),
        field @ (index, ty): (u64, &Type),
        steps: &mut u32,
    ) -> Option<WrappedRange> {
        let (body, bits) = (&*function.body, tracked_bits(ty)?);
        *steps = steps.checked_sub(1)?;
        let of_constant = |constant: &Const| match constant {
            Const::Int(int) => Some(WrappedRange::constant(int.clone())),
            Const::Poison => Some(WrappedRange::empty(bits)),
            _ => None,
        };
        let of_call = |call: CallId| self.returned.get(&call)?.fields.get(index as usize)?.clone();
        let Value::Inst(inst) = whole else {
            return match body.as_const(whole)? {
                Const::Aggregate(parts) => of_constant(&body.consts[*parts.get(index as usize)?].1),
                Const::Zero if !ty.is_pointer() => {
                    Some(WrappedRange::constant(attrium_domain::Int::zero(bits)))
                }
                constant => of_constant(constant),
            };
        };
        let mut of = |value, state| self.field(function, (value, state), field, steps);
        match (body.insts[inst].op, body.operands(inst)) {
            (Op::InsertValue, &[rest, part, place]) => match body.as_int(place)?.to_u64()? == index
            {
                true => self.lookup(state, part).cloned(),
                false => of(rest, state),
            },
            (Op::Copy, &[source]) => of(source, state),
            (Op::Select, &[_, first, second]) => Some(of(first, state)?.union(&of(second, state)?)),
            (Op::Phi, _) if self.is_forward_merge(function, body.insts[inst].block) => {
                let inputs = self.phi_inputs(body, inst).filter(|input| input.2.is_reachable());
                Some(WrappedRange::hull(
                    bits,
                    inputs.map(|(_, value, state)| of(value, state)).collect::<Option<Vec<_>>>()?,
                ))
            }
            (op, _) => of_call(op.call()?),
        }
    }
}
