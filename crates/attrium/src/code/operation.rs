//! What an instruction does and to what, and the reverse: where a value is used.

use attrium_db::queries;
use attrium_ir::{self as ir, Body, InstId, Op};
use text_size::TextRange;

use super::Opcode;
use super::reread::InstructionText;
use crate::body::BodyText;
use crate::{Block, Function, Instruction, Operand, Result, Snapshot, Value};

/// An instruction as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// What kind it is.
    pub opcode: Opcode,
    /// The predicate of an `icmp` or an `fcmp`, or the operation of an `atomicrmw`: `slt`, `xchg`.
    pub operator: Option<String>,
    /// Its values and constants in the order of the text, except that a call has its arguments first, then the
    /// operands of its bundles, and what it calls last. An [unknown](Opcode::Unknown) instruction has the values
    /// and globals that it names.
    pub operands: Vec<Operand>,
    /// The blocks that a terminator names, or the block that each operand of a `phi` comes from.
    pub blocks: Vec<Block>,
    /// The function that a direct call names, in the same module. It may be a declaration.
    pub callee: Option<Function>,
}

/// One place where a value is an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Use {
    /// The instruction that uses it.
    pub user: Instruction,
    /// Its index among the user's [operands](Operation::operands).
    pub operand: usize,
}

/// A valid body beside its text.
#[derive(Clone, Copy)]
struct Code<'a> {
    body: &'a Body,
    text: BodyText<'a>,
}

impl<'a> Code<'a> {
    fn instruction(self, inst: InstId) -> InstructionText<'a> {
        InstructionText { function: self.text.placed.item.text(), range: self.text.map.insts[inst] }
    }

    fn opcode(self, inst: InstId) -> Opcode {
        match self.body.insts[inst].op {
            Op::Unknown => Opcode::Unknown,
            _ => self.instruction(inst).opcode(),
        }
    }

    /// Where the operands are that the parser kept.
    fn kept_operands(self, inst: InstId) -> &'a [TextRange] {
        &self.text.map.operands[self.body.insts[inst].operands.indices()]
    }

    fn operands(self, inst: InstId) -> Vec<Operand> {
        let kept = self.kept_operands(inst);
        let written = self.instruction(inst).operands_with_folded(self.opcode(inst));
        let mut values = kept.iter().zip(self.body.operands(inst)).peekable();
        let operand = |&range: &TextRange| match values.next_if(|(kept, _)| **kept == range) {
            None | Some((_, ir::Value::Const(_))) => {
                Operand::Constant(self.text.placed.item.text()[range].into())
            }
            Some((_, &value)) => Operand::Value(self.text.owner.value(value)),
        };
        written.as_deref().unwrap_or(kept).iter().map(operand).collect()
    }

    fn written_use(self, ir::Use { user, operand }: ir::Use) -> Use {
        let start = self.kept_operands(user)[operand as usize].start();
        let operand = match self.instruction(user).operands_with_folded(self.opcode(user)) {
            Some(written) => written.partition_point(|range| range.start() < start),
            None => operand as usize,
        };
        Use { user: self.text.owner.instruction(user), operand }
    }
}

impl Snapshot {
    /// The instruction's opcode, operands and callee; `None` in a broken function.
    ///
    /// ```
    /// use attrium::{Opcode, Operand};
    ///
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "")?;
    /// let f = db.add_function(module, "define i8 @f(i8 %n) { %m = add i8 %n, 1 ret i8 %m }")?;
    /// let (n, add) = (db.parameters(f)?[0], db.instructions(f)?[0]);
    /// let operation = db.operation(add)?.unwrap();
    /// assert_eq!(operation.opcode, Opcode::Add);
    /// assert_eq!(operation.operands, [Operand::Value(n), Operand::Constant("1".into())]);
    /// assert_eq!(db.uses(n)?.unwrap()[0].user, add);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn operation(&self, instruction: Instruction) -> Result<Option<Operation>> {
        let Instruction { owner, id } = instruction;
        let Some(body) = self.read_body(owner, queries::body)? else { return Ok(None) };
        // An edit to a type or a declaration can change how unedited text is read.
        self.instruction_range(instruction)?;
        let code = Code { body, text: self.current_body_text(owner)? };
        let opcode = code.opcode(id);
        let operator = match opcode {
            Opcode::ICmp | Opcode::FCmp | Opcode::AtomicRmw => code.instruction(id).operator(),
            _ => None,
        };
        Ok(Some(Operation {
            opcode,
            operator: operator.map(str::to_owned),
            operands: code.operands(id),
            blocks: body.targets(id).iter().map(|&block| owner.block(block)).collect(),
            callee: direct_callee(body, id).and_then(|callee| self.function_handle(callee)),
        }))
    }

    /// Every use of the value in the order of the text, dead code included; `None` in a broken function. As in
    /// LLVM, debug information and other metadata do not use a value.
    pub fn uses(&self, value: Value) -> Result<Option<Vec<Use>>> {
        let Value { owner, id } = value;
        let Some(body) = self.read_body(owner, queries::body)? else { return Ok(None) };
        let uses = self.read_body(owner, |db, function| queries::uses(db, function, id))?;
        let code = Code { body, text: self.current_body_text(owner)? };
        Ok(Some(uses.iter().map(|&found| code.written_use(found)).collect()))
    }
}

pub(super) fn direct_callee(body: &Body, inst: InstId) -> Option<ir::SymbolId> {
    body.insts[inst].op.call()?;
    body.as_symbol(*body.operands(inst).last()?)
}
