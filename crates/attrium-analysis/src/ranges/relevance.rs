//! Which values bear on what other functions read of one: its result, the arguments of local functions, what it stores
//! in globals, and which of these can be reached.
//!
//! A value that is left out is unknown, so a wrong "no" loses facts and cannot make one false.

use attrium_ir::Op;

use super::solver::Solver;
use crate::ids::{Body, InstId, Value, ValueMap};
use crate::tables::TableLoad;

/// How many operations deep a test is looked through.
const MAX_DEPTH: u32 = 4;

pub(super) enum Relevance {
    Everything,
    Only {
        /// How often each value is read, up to a few times.
        readers: ValueMap<u8>,
        idle_tests: Vec<InstId>,
    },
}

impl Relevance {
    pub fn to_others(solver: &Solver<'_>) -> Self {
        let body = solver.body;
        let (mut readers, mut pending, mut tests) =
            (ValueMap::<u8>::new(body), Vec::new(), Vec::new());
        for (inst, data) in body.insts.iter() {
            let operands = body.operands(inst);
            let is_local = |call| {
                solver.function.call(call).sole_target().is_some_and(|it| it.function.is_local)
            };
            match data.op {
                Op::Branch | Op::Switch => {
                    tests.push(operands[0]);
                    pending.push(operands[0]);
                }
                Op::Ret => pending.extend(operands),
                Op::Store { .. } if body.as_symbol(operands[1]).is_some() => {
                    pending.push(operands[0])
                }
                op if op.call().is_some_and(is_local) || solver.constrains(inst) => {
                    pending.extend(operands)
                }
                _ => {}
            }
        }
        while let Some(value) = pending.pop() {
            let count = readers.get(value);
            readers.set(value, count.saturating_add(1));
            if let (Value::Inst(inst), 0) = (value, count) {
                add_inputs(solver, inst, &mut pending);
            }
        }
        let idle = |test| match test {
            Value::Inst(inst) if is_idle(solver, &readers, test, MAX_DEPTH) => Some(inst),
            _ => None,
        };
        let idle_tests = tests.into_iter().filter_map(idle).collect();
        Self::Only { readers, idle_tests }
    }

    #[inline]
    pub fn includes(&self, value: Value) -> bool {
        match self {
            Self::Everything => true,
            Self::Only { readers, .. } => readers.get(value) > 0,
        }
    }

    /// The conditions whose outcomes speak only of values that nothing else reads.
    pub fn idle_tests(&self) -> impl Iterator<Item = InstId> {
        let tests = if let Self::Only { idle_tests, .. } = self { &idle_tests[..] } else { &[] };
        tests.iter().copied()
    }
}

/// The values that the range of `inst` is computed from.
fn add_inputs(solver: &Solver<'_>, inst: InstId, inputs: &mut Vec<Value>) {
    let body: &Body = solver.body;
    match body.insts[inst].op {
        Op::Load { .. } => inputs.extend(
            TableLoad::of(solver.function, inst).iter().flat_map(|it| &it.indices).map(|it| it.0),
        ),
        Op::Gep(_) => inputs.push(body.operands(inst)[0]),
        op if op.call().is_some_and(|call| !solver.reads_arguments(call)) => {}
        _ => inputs.extend(body.operands(inst)),
    }
}

fn is_idle(solver: &Solver<'_>, readers: &ValueMap<u8>, value: Value, depth: u32) -> bool {
    let are_idle = |operands: &[Value]| {
        depth > 0 && operands.iter().all(|&it| is_idle(solver, readers, it, depth - 1))
    };
    matches!(value, Value::Const(_))
        || readers.get(value) == 1
            && match solver.body.definition(value) {
                None | Some((Op::Load { .. }, _)) => true,
                Some((Op::ICmp(_) | Op::Binary(_) | Op::Cast(_), operands)) => are_idle(operands),
                Some((op, _)) => {
                    op.call().is_some_and(|call| solver.function.call(call).intrinsic.is_none())
                }
            }
}
