//! Which values are redundant, what they equal, and why.

mod types;

use attrium_analysis::equivalences::{self as analysis, Reason};
use attrium_db::queries;
use attrium_db::state::State;
use attrium_ir::{self as ir, Const, Type};
use rustc_hash::FxHashSet;

pub use self::types::{Equivalence, EquivalenceReason, Leader, NewPhi, Operand};
use crate::body::FunctionVersion;
use crate::{Function, Name, Result, Snapshot, Value};

/// How many equivalences an explanation lists.
const MAX_PREMISES: usize = 12;

impl Snapshot {
    /// The function's redundant values, in the order of the text. Code that cannot run has none.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "define i8 @f(i8 %x, i8 %y) {
    ///   %a = add i8 %x, %y
    ///   %b = add i8 %y, %x
    ///   %gap = sub i8 %a, %b
    ///   ret i8 %gap
    /// }")?;
    /// let f = db.function(module, "f")?.unwrap();
    /// let mut lines = Vec::new();
    /// for found in db.equivalences(f)? {
    ///     lines.push(format!("{} = {}", db.value_name(found.value)?, db.leader_text(&found.leader)?));
    /// }
    /// assert_eq!(lines, ["%b = %a", "%gap = 0"]);
    ///
    /// let (a, b) = (db.value(f, "a")?.unwrap(), db.value(f, "b")?.unwrap());
    /// assert!(db.are_equal(a, b)?);
    /// assert_eq!(db.equivalence_class(a)?, [a, b]);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn equivalences(&self, function: Function) -> Result<Vec<Equivalence>> {
        let found = self.numbering(self.function_version(function)?)?;
        Ok(found.rows.iter().map(|row| found.equivalence(row)).collect())
    }

    /// What `value` equals, if it is redundant.
    pub fn equivalence(&self, value: Value) -> Result<Option<Equivalence>> {
        let found = self.numbering(value.owner)?;
        Ok(found.row(value.id).map(|row| found.equivalence(row)))
    }

    /// The constant, or else the first dominating value, that `value` equals whenever it is not poison.
    /// That may be itself.
    pub fn leader(&self, value: Value) -> Result<Operand> {
        Ok(self.numbering(value.owner)?.root(value.id))
    }

    /// The values that have the same [leader](Self::leader) as `value`, in the order of the text.
    pub fn equivalence_class(&self, value: Value) -> Result<Vec<Value>> {
        let found = self.numbering(value.owner)?;
        let root = found.root(value.id);
        let led = found.rows.iter().map(|row| ir::Value::Inst(row.value));
        let is_member =
            |&member: &_| found.have_one_type(member, value.id) && found.root(member) == root;
        let mut class: Vec<_> = led.filter(is_member).collect();
        if let Operand::Value(leader) = root {
            class.push(leader.id);
        }
        class.sort_unstable();
        class.dedup();
        Ok(class.into_iter().map(|member| value.owner.value(member)).collect())
    }

    /// Whether two values are known to be equal wherever both are available and neither is poison.
    pub fn are_equal(&self, first: Value, second: Value) -> Result<bool> {
        Ok(self.leader(first)? == self.leader(second)?
            && first.owner == second.owner
            && self.numbering(first.owner)?.have_one_type(first.id, second.id))
    }

    /// The equivalence of `value`, and then the nearest equivalences of operands that it may rest on.
    /// Empty if the value is not redundant.
    pub fn explain_equivalence(&self, value: Value) -> Result<Vec<Equivalence>> {
        let found = self.numbering(value.owner)?;
        let mut steps: Vec<_> = found.row(value.id).into_iter().collect();
        let mut seen = FxHashSet::from_iter([value.id]);
        for index in 0..MAX_PREMISES {
            let (Some(step), Some(body)) = (steps.get(index), found.body) else { break };
            let mut users = vec![step.value];
            match (step.reason, &step.leader) {
                (Reason::Written(_), _) => users.extend(step.write),
                (_, analysis::Leader::Existing(analysis::Operand::Inst(leader))) => {
                    let is_twin = matches!(
                        step.reason,
                        Reason::SameOperation
                            | Reason::SameMemory
                            | Reason::SameCall
                            | Reason::SameInputs
                    );
                    users.extend(is_twin.then_some(*leader));
                }
                _ => {}
            }
            let operands = users.iter().flat_map(|&user| body.operands(user));
            let unseen = operands.filter(|&&operand| seen.insert(operand));
            steps.extend(unseen.filter_map(|&operand| found.row(operand)));
        }
        Ok(steps.iter().take(MAX_PREMISES).map(|step| found.equivalence(step)).collect())
    }

    /// The operand as IR spells it, without its type.
    pub fn operand_text(&self, operand: &Operand) -> Result<String> {
        Ok(match operand {
            Operand::Value(value) => self.value_name(*value)?.to_string(),
            Operand::Constant(spelling) => spelling.clone(),
        })
    }

    /// An operand, or a new phi as in `phi [ -1, %entry ], [ %i, %latch ] in %loop`.
    pub fn leader_text(&self, leader: &Leader) -> Result<String> {
        let phi = match leader {
            Leader::Existing(operand) => return self.operand_text(operand),
            Leader::Phi(phi) => phi,
        };
        let input = |(from, input): &(_, _)| {
            Ok(format!("[ {}, {} ]", self.operand_text(input)?, self.block_name(*from)?))
        };
        let inputs = phi.incoming.iter().map(input).collect::<Result<Vec<_>>>()?;
        Ok(format!("phi {} in {}", inputs.join(", "), self.block_name(phi.block)?))
    }

    fn numbering(&self, owner: FunctionVersion) -> Result<Numbering<'_>> {
        self.read_values(owner, |db, function| {
            let body = queries::if_valid(db, function, queries::body).map(|body| &**body);
            let rows = body.map_or(&[][..], |_| queries::equivalences(db, function));
            Numbering { state: self.db.state(), owner, body, rows }
        })
    }
}

/// One function's equivalences, with what it takes to turn them into handles.
struct Numbering<'db> {
    state: &'db State,
    owner: FunctionVersion,
    body: Option<&'db ir::Body>,
    rows: &'db [analysis::Equivalence],
}

impl<'db> Numbering<'db> {
    fn row(&self, value: ir::Value) -> Option<&'db analysis::Equivalence> {
        let ir::Value::Inst(inst) = value else { return None };
        Some(&self.rows[self.rows.binary_search_by_key(&inst, |row| row.value).ok()?])
    }

    /// Constants of different types can be spelled alike.
    fn have_one_type(&self, first: ir::Value, second: ir::Value) -> bool {
        first == second || self.body.is_some_and(|body| body.type_of(first) == body.type_of(second))
    }

    /// A leader strictly dominates what it leads, so this ends.
    fn root(&self, mut value: ir::Value) -> Operand {
        while let Some(row) = self.row(value)
            && !row.leader_may_be_poison
            && let analysis::Leader::Existing(leader) = &row.leader
        {
            match self.operand(leader, row) {
                Operand::Value(leader) => value = leader.id,
                constant => return constant,
            }
        }
        Operand::Value(self.owner.value(value))
    }

    fn operand(&self, operand: &analysis::Operand, row: &analysis::Equivalence) -> Operand {
        match operand {
            analysis::Operand::Param(index) => {
                Operand::Value(self.owner.value(ir::Value::Param(*index)))
            }
            analysis::Operand::Inst(inst) => {
                Operand::Value(self.owner.value(ir::Value::Inst(*inst)))
            }
            analysis::Operand::Constant(constant) => {
                Operand::Constant(self.spelling(constant, row))
            }
        }
    }

    fn spelling(&self, constant: &Const, row: &analysis::Equivalence) -> String {
        let pointer = || match self.body.map(|body| &body.insts[row.value].ty) {
            Some(Type::Ptr(space @ 1..)) => format!("ptr addrspace({space})"),
            _ => "ptr".to_owned(),
        };
        match constant {
            Const::Int(int) => int.to_string(),
            Const::Float(literal) => literal.to_string(),
            Const::Null => "null".to_owned(),
            Const::Zero => "zeroinitializer".to_owned(),
            Const::FromInt(int) => format!("inttoptr (i{} {int} to {})", int.bits(), pointer()),
            &Const::Address { symbol, offset, .. } => {
                let state = self.state;
                let spelling = state.item_of(symbol).and_then(|item| item.spelling());
                let name = Name::global(spelling.as_deref().unwrap_or(&state.node(symbol).name));
                match offset {
                    0 => name.to_string(),
                    _ => format!("getelementptr (i8, {} {name}, i64 {offset})", pointer()),
                }
            }
            _ => "poison".to_owned(),
        }
    }

    fn equivalence(&self, row: &analysis::Equivalence) -> Equivalence {
        let leader = match &row.leader {
            analysis::Leader::Existing(operand) => Leader::Existing(self.operand(operand, row)),
            analysis::Leader::Phi { block, incoming } => {
                let input =
                    |(from, input): &(_, _)| (self.owner.block(*from), self.operand(input, row));
                let incoming = incoming.iter().map(input).collect();
                Leader::Phi(NewPhi { block: self.owner.block(*block), incoming })
            }
        };
        let write = row.write.map(|inst| self.owner.instruction(inst));
        let reason = match row.reason {
            Reason::SameOperation => EquivalenceReason::SameOperation,
            Reason::SameAddress => EquivalenceReason::SameAddress,
            Reason::Simplified => EquivalenceReason::Simplified,
            Reason::Promised => EquivalenceReason::Promised,
            Reason::Condition => EquivalenceReason::Condition,
            Reason::SameMemory => EquivalenceReason::SameMemory,
            Reason::Written(_) => EquivalenceReason::Written,
            Reason::StackSlot => EquivalenceReason::StackSlot,
            Reason::Initializer => EquivalenceReason::Initializer,
            Reason::SameCall => EquivalenceReason::SameCall,
            Reason::Returned => EquivalenceReason::Returned,
            Reason::SameInputs => EquivalenceReason::SameInputs,
            Reason::OneInput => EquivalenceReason::OneInput,
            Reason::PhiOfOps => EquivalenceReason::PhiOfOps,
            Reason::Range => EquivalenceReason::Range,
        };
        Equivalence {
            value: self.owner.value(ir::Value::Inst(row.value)),
            leader,
            leader_may_be_poison: row.leader_may_be_poison,
            reason,
            write,
            condition: row.condition.map(|site| self.owner.instruction(site)),
        }
    }
}
