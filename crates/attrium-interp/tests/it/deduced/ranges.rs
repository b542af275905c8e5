//! Constraints in blocks, before instructions and on edges; comparisons; unreachable blocks.

use attrium::{Comparand, Comparison, Constraint, ConstraintKind, Point, RangeFinding, Result};
use attrium_interp::claims::{Fact, Interval, Operand};
use attrium_ir::domain::Predicate;
use attrium_ir::{self as ir, Index, InstId, Op};

use super::{Asker, NOT_NULL};

const COMPARISONS: [(Comparison, Predicate); 10] = [
    (Comparison::Eq, Predicate::Eq),
    (Comparison::Ne, Predicate::Ne),
    (Comparison::Ugt, Predicate::Ugt),
    (Comparison::Uge, Predicate::Uge),
    (Comparison::Ult, Predicate::Ult),
    (Comparison::Ule, Predicate::Ule),
    (Comparison::Sgt, Predicate::Sgt),
    (Comparison::Sge, Predicate::Sge),
    (Comparison::Slt, Predicate::Slt),
    (Comparison::Sle, Predicate::Sle),
];

fn fact(constraint: &Constraint) -> Option<Fact> {
    Some(Fact::Within(match (constraint.kind(), constraint.is_null()) {
        (ConstraintKind::Unreachable, _) => Interval::Empty,
        (_, Some(true)) => Interval::Inclusive(0, 0),
        (_, Some(false)) => NOT_NULL,
        _ => {
            let (first, last) = constraint.bounds()?;
            Interval::Inclusive(first.to_u128()?, last.to_u128()?)
        }
    }))
}

impl Asker<'_> {
    pub fn ranges(&mut self) -> Result<()> {
        let (db, body) = (self.db, self.body);
        let first_of = |block| body.block_insts(block).next().expect("no block is empty").index();
        for row in db.value_ranges(self.function)? {
            let (value, block) = (self.ids[&row.value], self.block_id(row.block));
            let Some(fact) = fact(&row.constraint) else { continue };
            match value {
                ir::Value::Inst(inst) if body.insts[inst].block == block => {
                    self.claims.at_definition(value, fact)
                }
                _ => self.claims.before[first_of(block)].push((value, fact)),
            }
        }
        for finding in db.range_findings(self.function)? {
            match finding {
                RangeFinding::UnreachableBlock(block) => {
                    let first = first_of(self.block_id(block));
                    self.claims.before[first]
                        .push((ir::Value::Inst(InstId::at(first)), Fact::Unreached));
                }
                RangeFinding::ConstantComparison(comparison, outcome) => {
                    let value = self.ids
                        [&db.instruction_result(comparison)?.expect("an icmp has a result")];
                    self.claims.at_definition(
                        value,
                        Fact::Within(Interval::Inclusive(outcome.into(), outcome.into())),
                    );
                }
                other => panic!("no check for {other:?}"),
            }
        }
        let result = fact(&db.result_constraint(self.function)?);
        for (id, inst) in body.insts.iter() {
            match (inst.op, body.operands(id)) {
                (Op::Phi, _) => self.constraints_on_edges(id)?,
                // An attribute on the result turns what lies outside it into poison.
                (Op::Ret, &[value]) if body.header.result == ir::ValueAttrs::NONE => {
                    self.claims.before[id.index()].extend(result.clone().map(|fact| (value, fact)));
                }
                _ => self.constraints_before(id)?,
            }
        }
        Ok(())
    }

    fn constraints_on_edges(&mut self, phi: InstId) -> Result<()> {
        let to = self.body.insts[phi].block;
        for (from, value) in self.body.incoming(phi) {
            let Some(handle) = self.handle(value) else { continue };
            let edge = Point::Edge(self.blocks[from.index()], self.blocks[to.index()]);
            let fact = fact(&self.db.constraint(handle, edge)?);
            self.claims.edges.entry((from, to)).or_default().extend(fact.map(|fact| (value, fact)));
        }
        Ok(())
    }

    fn constraints_before(&mut self, inst: InstId) -> Result<()> {
        let (point, operands) =
            (Point::Instruction(self.instructions[inst.index()]), self.body.operands(inst));
        for &value in operands {
            let Some(handle) = self.handle(value) else { continue };
            let fact = fact(&self.db.constraint(handle, point)?);
            self.claims.before[inst.index()].extend(fact.map(|fact| (value, fact)));
        }
        let (op @ (Op::ICmp(_) | Op::Binary(_)), &[left, right]) =
            (self.body.insts[inst].op, operands)
        else {
            return Ok(());
        };
        let own = COMPARISONS.into_iter().find(|(_, predicate)| op == Op::ICmp(*predicate));
        let (comparison, predicate) = own.unwrap_or(COMPARISONS[inst.index() % COMPARISONS.len()]);
        let other = match self.body.as_const(right) {
            None => self.handle(right).map(Comparand::Value),
            Some(ir::Const::Int(int)) => int.to_i128().map(Comparand::Integer),
            Some(constant) => (*constant == ir::Const::Null).then_some(Comparand::Null),
        };
        if let (Some(handle), Some(other)) = (self.handle(left), other)
            && let Some(outcome) = self.db.compare(handle, comparison, other, point)?
        {
            self.claims.before[inst.index()]
                .push((left, Fact::Compares(predicate, Operand::Value(right), outcome)));
        }
        Ok(())
    }
}
