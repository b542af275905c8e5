//! Control flow within one body.

use attrium_ir::{BlockId, Body, FunctionFlags, Index, InstFlags, InstId, Op, SymbolId, Value};

use super::call::{NO_ATTRS, Promises, Site};

use super::value::{Datum, Scalar};
use super::{Machine, Stop};
use crate::claims::FunctionClaims;

pub struct Frame<'a> {
    pub function: SymbolId,
    pub body: &'a Body,
    pub claims: Option<&'a FunctionClaims>,
    /// The parameters, the instructions, and then the phis that only claims mention.
    pub locals: Vec<Datum>,
}

impl Frame<'_> {
    fn set(&mut self, inst: InstId, datum: Datum) {
        self.locals[self.body.header.params.len() + inst.index()] = datum;
    }
}

enum Flow {
    Jump(BlockId),
    Return(Datum),
}

impl<'a> Machine<'a> {
    pub(super) fn run_body(
        &mut self,
        function: SymbolId,
        body: &'a Body,
        site: &Site<'a>,
    ) -> Result<Datum, Stop> {
        let claims = self.claims.of(function);
        let mut locals = vec![
            Scalar::POISON.into();
            body.local_count() + claims.map_or(0, |it| it.new_phis.len())
        ];
        for (local, (_, argument)) in
            locals[..body.header.params.len()].iter_mut().zip(&site.arguments)
        {
            *local = argument.clone();
        }
        if body.header.ty.variadic {
            self.spill(&site.arguments[body.header.params.len()..])?;
        }
        let mut frame = Frame { function, body, claims, locals };
        let (mut block, mut jumps, mut earlier) = (body.entry(), 0u32, None);
        loop {
            let next = match self.run_block(&mut frame, block)? {
                Flow::Jump(next) => next,
                Flow::Return(result) => return Ok(result),
            };
            self.take_edge(&mut frame, block, next)?;
            block = next;
            // Brent's cycle detection: a state that comes round again will do so for ever.
            jumps += 1;
            if let Some((at, changes, locals)) = &earlier
                && (*at, *changes) == (block, self.changes)
                && *locals == frame.locals
            {
                return Err(endless_loop(body));
            }
            if jumps >= 16 && jumps.is_power_of_two() {
                earlier = Some((block, self.changes, frame.locals.clone()));
            }
        }
    }

    fn take_edge(&mut self, frame: &mut Frame<'a>, from: BlockId, to: BlockId) -> Result<(), Stop> {
        let body = frame.body;
        self.check(frame, body.terminator(from), |claims| claims.edges.get(&(from, to)))?;
        let mut updates = Vec::new();
        for phi in body.phis(to) {
            let (_, value) =
                body.incoming(phi).find(|(block, _)| *block == from).ok_or(Stop::Unsupported)?;
            updates.push((body.header.params.len() + phi.index(), self.datum(frame, value)?));
        }
        let new_phis =
            frame.claims.into_iter().flat_map(|claims| claims.new_phis.iter().enumerate());
        for (index, phi) in new_phis.filter(|(_, phi)| phi.block == to) {
            // An edge that the claim leaves out gives poison, which equals nothing.
            let incoming = phi.incoming.iter().find(|(block, _)| *block == from);
            let datum = incoming
                .map_or(Ok(Scalar::POISON.into()), |(_, operand)| self.operand(frame, operand))?;
            updates.push((body.local_count() + index, datum));
        }
        for (index, datum) in updates {
            frame.locals[index] = datum;
        }
        Ok(())
    }

    fn run_block(&mut self, frame: &mut Frame<'a>, block: BlockId) -> Result<Flow, Stop> {
        let body = frame.body;
        for inst in body.block_insts(block) {
            self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
            self.check(frame, inst, |claims| claims.before.get(inst.index()))?;
            let (operands, targets) = (body.operands(inst), body.targets(inst));
            let datum = match body.insts[inst].op {
                Op::Phi => None,
                Op::Call(_) | Op::Invoke(_) => match self.call_at(frame, inst) {
                    Err(Stop::Unwinding)
                        if !targets.is_empty() && self.lands(body, targets[1])? =>
                    {
                        return Ok(Flow::Jump(targets[1]));
                    }
                    outcome => Some(outcome?),
                },
                Op::Ret => {
                    let result = operands
                        .first()
                        .map_or(Ok(Datum::NOTHING), |&value| self.datum(frame, value));
                    return result.map(Flow::Return);
                }
                Op::Jump => return Ok(Flow::Jump(targets[0])),
                Op::Branch | Op::Switch => {
                    return Ok(Flow::Jump(targets[self.successor(frame, inst)?]));
                }
                Op::Resume => return Err(Stop::Unwinding),
                Op::Unreachable => return Err(Stop::Undefined("unreachable")),
                _ => Some(self.evaluate(frame, inst)?),
            };
            if let Some(datum) = datum {
                frame.set(inst, datum);
            }
            self.check(frame, inst, |claims| claims.after.get(inst.index()))?;
        }
        // Only an `invoke` that returned gets here.
        Ok(Flow::Jump(body.successors(block)[0]))
    }

    /// Whether an exception stops at this landing pad.
    fn lands(&mut self, body: &Body, pad: BlockId) -> Result<bool, Stop> {
        let mut ops = body.block_insts(pad).map(|inst| body.insts[inst].op);
        match ops.find(|op| *op != Op::Phi) {
            Some(Op::LandingPad { is_cleanup, catches_all, .. }) => {
                Ok(is_cleanup || catches_all || self.choose().bool())
            }
            _ => Err(Stop::Unsupported),
        }
    }

    fn successor(&mut self, frame: &Frame<'a>, inst: InstId) -> Result<usize, Stop> {
        let (body, operands) = (frame.body, frame.body.operands(inst));
        // LangRef makes this undefined, but tests use it to mean "either way", and so does Attrium.
        if body.as_const(operands[0]) == Some(&attrium_ir::Const::Undef) {
            return Ok(self.choose().usize(..body.targets(inst).len()));
        }
        let condition = self.scalar(frame, operands[0])?;
        if !condition.is_defined() {
            return Err(Stop::Undefined("branch on an undefined value"));
        }
        if body.insts[inst].op == Op::Branch {
            return Ok(usize::from(condition.bits == 0));
        }
        let is_case =
            |&case| body.as_int(case).and_then(|case| case.to_u128()) == Some(condition.bits);
        Ok(operands[1..].iter().position(is_case).map_or(0, |case| case + 1))
    }

    fn call_at(&mut self, frame: &Frame<'a>, inst: InstId) -> Result<Datum, Stop> {
        let (body, operands) = (frame.body, frame.body.operands(inst));
        let call = &body.calls[body.insts[inst].op.call().ok_or(Stop::Unsupported)?];
        for bundle in &call.bundles {
            if &*bundle.tag == "deactivation-symbol" {
                if self.seed & 1 == 0 {
                    continue;
                }
                let mut result = self.datum(frame, operands[0])?;
                self.constrain(&body.argument_attrs(call)[0], &mut result)?;
                self.constrain(
                    body.written_attrs(Value::Inst(inst)).unwrap_or(NO_ATTRS),
                    &mut result,
                )?;
                return Ok(result);
            }
            let ("nonnull", &[pointer]) = (&*bundle.tag, &operands[bundle.operands.indices()])
            else {
                return Err(Stop::Unsupported);
            };
            let pointer = self.scalar(frame, pointer)?;
            if pointer.bits == 0 || !pointer.is_defined() {
                return Err(Stop::Undefined("false assumption"));
            }
        }
        let arguments = body
            .arguments(inst)
            .iter()
            .map(|&value| Ok((body.type_of(value), self.datum(frame, value)?)));
        let arguments = arguments.collect::<Result<_, _>>()?;
        let result = body.written_attrs(Value::Inst(inst)).unwrap_or(NO_ATTRS);
        let written = Promises { function: call.attrs, result, params: body.argument_attrs(call) };
        let callee = self.scalar(frame, operands[operands.len() - 1])?;
        let listed = &body.operands[call.callees.indices()];
        let is_callee = |&value| {
            body.as_symbol(value).is_some_and(|symbol| self.address_of(symbol, 0).is_same(callee))
        };
        if !listed.is_empty() && !listed.iter().any(is_callee) {
            return Err(Stop::Undefined("callee that is not listed"));
        }
        self.call(
            callee,
            Site {
                origin: Some((frame.function, inst)),
                written,
                result: &body.insts[inst].ty,
                arguments,
            },
        )
    }

    pub(super) fn datum(&mut self, frame: &Frame<'a>, value: Value) -> Result<Datum, Stop> {
        match value {
            Value::Const(id) => self.constant(&|id| &frame.body.consts[id], id),
            Value::Param(index) => Ok(frame.locals[index as usize].clone()),
            Value::Inst(inst) => {
                Ok(frame.locals[frame.body.header.params.len() + inst.index()].clone())
            }
        }
    }

    pub(super) fn scalar(&mut self, frame: &Frame<'a>, value: Value) -> Result<Scalar, Stop> {
        self.datum(frame, value)?.as_scalar().ok_or(Stop::Unsupported)
    }
}

/// A loop that never ends is undefined if any loop of the body must make progress, since it may be that one.
fn endless_loop(body: &Body) -> Stop {
    let must_end = body.header.attrs.flags.contains(FunctionFlags::MUSTPROGRESS)
        || body.insts.values().any(|inst| inst.flags.contains(InstFlags::LOOP_MUSTPROGRESS));
    if must_end { Stop::Undefined("mustprogress") } else { Stop::Halted }
}
