//! Handles to what is inside a function: values, instructions and blocks, with their names and places.
//!
//! They hold ids of the body as the text has it, not of the prepared body.

use std::ops::Range;
use std::sync::LazyLock;

use attrium_db::text::PlacedItem;
use attrium_db::{Db, Symbol, queries};
use attrium_ir::{self as ir, BlockId, Index, InstId, LocalName, SourceMap, Spelling, Spellings};
use attrium_syntax::canonical_name;
use text_size::{TextRange, TextSize};

use crate::name::candidate_names;
use crate::{Error, Function, Name, Result, Snapshot};

/// A function as it was between two edits to its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionVersion {
    pub function: Function,
    version: u64,
}

/// A handle to a parameter, or to the result of an instruction. It is valid until its function is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub(crate) owner: FunctionVersion,
    /// Never a constant.
    pub(crate) id: ir::Value,
}

/// A handle to an instruction. It is valid until its function is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub(crate) owner: FunctionVersion,
    pub(crate) id: InstId,
}

/// A handle to a basic block. It is valid until its function is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub(crate) owner: FunctionVersion,
    pub(crate) id: BlockId,
}

impl FunctionVersion {
    pub fn value(self, id: ir::Value) -> Value {
        Value { owner: self, id }
    }

    pub fn instruction(self, id: InstId) -> Instruction {
        Instruction { owner: self, id }
    }

    pub fn block(self, id: BlockId) -> Block {
        Block { owner: self, id }
    }
}

impl Value {
    /// The function that it is in.
    pub fn function(self) -> Function {
        self.owner.function
    }

    /// Its place among the parameters, if it is one.
    pub fn parameter_index(self) -> Option<usize> {
        match self.id {
            ir::Value::Param(index) => Some(index as usize),
            _ => None,
        }
    }

    /// The instruction that defines it, unless it is a parameter.
    pub fn instruction(self) -> Option<Instruction> {
        match self.id {
            ir::Value::Inst(inst) => Some(self.owner.instruction(inst)),
            _ => None,
        }
    }
}

impl Instruction {
    /// The function that it is in.
    pub fn function(self) -> Function {
        self.owner.function
    }
}

impl Block {
    /// The function that it is in.
    pub fn function(self) -> Function {
        self.owner.function
    }
}

/// A function's source map, with what it takes to turn its entries into handles and module offsets.
#[derive(Clone, Copy)]
pub(crate) struct BodyText<'a> {
    pub owner: FunctionVersion,
    pub map: &'a SourceMap,
    pub placed: PlacedItem<'a>,
}

impl<'a> BodyText<'a> {
    pub fn value_name(self, value: ir::Value) -> Option<&'a LocalName> {
        match value {
            ir::Value::Param(index) => self.map.params.get(index as usize),
            ir::Value::Inst(inst) => self.map.results.get(inst),
            ir::Value::Const(_) => None,
        }
    }

    fn values(self) -> impl Iterator<Item = (Value, &'a LocalName)> {
        let params = (0..).map(ir::Value::Param).zip(&self.map.params);
        let results = self.map.results.iter().map(|(inst, name)| (ir::Value::Inst(inst), name));
        params.chain(results).map(move |(id, name)| (self.owner.value(id), name))
    }

    fn blocks(self) -> impl Iterator<Item = (Block, &'a LocalName)> {
        self.map.blocks.iter().map(move |(id, name)| (self.owner.block(id), name))
    }

    fn holds(self, range: TextRange, offset: usize) -> bool {
        let relative = offset.checked_sub(self.placed.start).map(TextSize::try_from);
        matches!(relative, Some(Ok(relative)) if range.contains_inclusive(relative))
    }
}

fn find_named<'a, T, Named>(name: &str, candidates: impl Fn() -> Named) -> Option<T>
where
    Named: Iterator<Item = (T, &'a LocalName)>,
{
    candidate_names(name, '%').iter().find_map(|wanted| {
        candidates()
            .find(|(_, name)| canonical_name(&name.spelling) == *wanted)
            .map(|found| found.0)
    })
}

impl Snapshot {
    /// A definition's parameters. A declaration has no values.
    pub fn parameters(&self, function: Function) -> Result<Vec<Value>> {
        let text = self.body_text(function)?;
        Ok(text.values().map(|(value, _)| value).take(text.map.params.len()).collect())
    }

    /// A definition's parameters, then the results of its instructions.
    pub fn values(&self, function: Function) -> Result<Vec<Value>> {
        Ok(self.body_text(function)?.values().map(|(value, _)| value).collect())
    }

    /// A definition's instructions, without debug records and calls to `llvm.dbg.*`.
    pub fn instructions(&self, function: Function) -> Result<Vec<Instruction>> {
        let text = self.body_text(function)?;
        Ok(text.map.insts.iter().map(|(id, _)| text.owner.instruction(id)).collect())
    }

    /// A definition's blocks, the entry first.
    pub fn blocks(&self, function: Function) -> Result<Vec<Block>> {
        Ok(self.body_text(function)?.blocks().map(|(block, _)| block).collect())
    }

    /// The value called `name`. The `%` and any quotes may be left out.
    pub fn value(&self, function: Function, name: &str) -> Result<Option<Value>> {
        let text = self.body_text(function)?;
        Ok(find_named(name, || text.values()))
    }

    /// The block called `name`. The `%` and any quotes may be left out.
    pub fn block(&self, function: Function, name: &str) -> Result<Option<Block>> {
        let text = self.body_text(function)?;
        Ok(find_named(name, || text.blocks()))
    }

    /// The value that is defined, or used as an operand, at `offset` in the module.
    pub fn value_at(&self, function: Function, offset: usize) -> Result<Option<Value>> {
        let text = self.body_text(function)?;
        let is_here = |name: &LocalName| name.range.is_some_and(|range| text.holds(range, offset));
        if let Some((defined, _)) = text.values().find(|(_, name)| is_here(name)) {
            return Ok(Some(defined));
        }
        let mut operands =
            text.map.operands.iter().map(|&range| (range, &text.placed.item.text()[range]));
        let used =
            operands.find(|&(range, name)| text.holds(range, offset) && name.starts_with('%'));
        Ok(used.and_then(|(_, name)| find_named(name, || text.values())))
    }

    /// The instruction whose text holds `offset`, or ends there.
    pub fn instruction_at(&self, function: Function, offset: usize) -> Result<Option<Instruction>> {
        let text = self.body_text(function)?;
        let found = text.map.insts.iter().find(|&(_, &range)| text.holds(range, offset));
        Ok(found.map(|(id, _)| text.owner.instruction(id)))
    }

    /// The block whose [range](Self::block_range) holds `offset`. A broken function has none.
    pub fn block_at(&self, function: Function, offset: usize) -> Result<Option<Block>> {
        for block in self.blocks(function)? {
            if self
                .block_range(block)?
                .is_some_and(|range| (range.start..=range.end).contains(&offset))
            {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    /// The value's name.
    pub fn value_name(&self, value: Value) -> Result<Name> {
        self.local_name(value.owner, |spellings| spellings.value(value.id))
    }

    /// The `%name` that defines the value, unless its name is implicit.
    pub fn value_name_range(&self, value: Value) -> Result<Option<Range<usize>>> {
        let (placed, name) = self.value_entry(value)?;
        Ok(name.range.map(|range| placed.absolute(range)))
    }

    /// The block's name.
    pub fn block_name(&self, block: Block) -> Result<Name> {
        self.local_name(block.owner, |spellings| spellings.blocks.get(block.id).copied())
    }

    /// The block's label, unless its name is implicit.
    pub fn block_name_range(&self, block: Block) -> Result<Option<Range<usize>>> {
        let (placed, name) = self.block_entry(block)?;
        Ok(name.range.map(|range| placed.absolute(range)))
    }

    /// From the block's label to the end of its terminator; `None` in a broken function.
    pub fn block_range(&self, block: Block) -> Result<Option<Range<usize>>> {
        let instructions = self.block_instructions(block)?;
        let (Some(&first), Some(&last)) = (instructions.first(), instructions.last()) else {
            return Ok(None);
        };
        let start = self.block_name_range(block)?.unwrap_or(self.instruction_range(first)?).start;
        Ok(Some(start..self.instruction_range(last)?.end))
    }

    /// The block's instructions; none in a broken function.
    pub fn block_instructions(&self, block: Block) -> Result<Vec<Instruction>> {
        self.read_body(block.owner, |db, function| {
            let body = queries::if_valid(db, function, queries::body)
                .filter(|body| block.id.index() < body.blocks.len());
            let insts = body.into_iter().flat_map(|body| body.block_insts(block.id));
            insts.map(|inst| block.owner.instruction(inst)).collect()
        })
    }

    /// The instruction's text, without its metadata attachments.
    pub fn instruction_range(&self, instruction: Instruction) -> Result<Range<usize>> {
        let text = self.current_body_text(instruction.owner)?;
        let range = text.map.insts.get(instruction.id).ok_or_else(|| self.edited(text.owner))?;
        Ok(text.placed.absolute(*range))
    }

    /// The block that the instruction is in; `None` in a broken function.
    pub fn instruction_block(&self, instruction: Instruction) -> Result<Option<Block>> {
        let Instruction { owner, id } = instruction;
        self.read_body(owner, |db, function| {
            let body = queries::if_valid(db, function, queries::body)
                .filter(|body| id.index() < body.insts.len())?;
            Some(owner.block(body.insts[id].block))
        })
    }

    /// The value that the instruction defines, if any.
    pub fn instruction_result(&self, instruction: Instruction) -> Result<Option<Value>> {
        let Instruction { owner, id } = instruction;
        let has_result = self.current_body_text(owner)?.map.results.contains_idx(id);
        Ok(has_result.then(|| owner.value(ir::Value::Inst(id))))
    }

    /// The function as it is now, for making handles without a source map.
    pub(crate) fn function_version(&self, function: Function) -> Result<FunctionVersion> {
        let version = self.db.state().node(self.function_symbol(function)?).version;
        Ok(FunctionVersion { function, version })
    }

    /// Runs queries about the function that a handle points into, if it has not been edited since.
    pub(crate) fn read_body<'db, T>(
        &'db self,
        owner: FunctionVersion,
        read: impl FnOnce(&'db dyn Db, Symbol) -> T,
    ) -> Result<T> {
        if self.function_version(owner.function)? != owner {
            return Err(self.edited(owner));
        }
        self.read_function(owner.function, read)
    }

    pub(crate) fn body_text(&self, function: Function) -> Result<BodyText<'_>> {
        self.current_body_text(self.function_version(function)?)
    }

    pub(crate) fn current_body_text(&self, owner: FunctionVersion) -> Result<BodyText<'_>> {
        static EMPTY: LazyLock<SourceMap> = LazyLock::new(SourceMap::default);
        let map = self.read_body(owner, queries::source_map)?.unwrap_or(&EMPTY);
        Ok(BodyText { owner, map, placed: self.function_item(owner.function)? })
    }

    fn local_name(
        &self,
        owner: FunctionVersion,
        pick: impl FnOnce(&Spellings) -> Option<Spelling>,
    ) -> Result<Name> {
        let spelling = self.read_body(owner, |db, function| {
            Some(pick(&queries::lowered(db, function)?.spellings)?.read(function.item(db)?.text()))
        })?;
        Ok(Name::local(&spelling.ok_or_else(|| self.edited(owner))?))
    }

    fn value_entry(&self, value: Value) -> Result<(PlacedItem<'_>, &LocalName)> {
        let text = self.current_body_text(value.owner)?;
        Ok((text.placed, text.value_name(value.id).ok_or_else(|| self.edited(text.owner))?))
    }

    fn block_entry(&self, block: Block) -> Result<(PlacedItem<'_>, &LocalName)> {
        let text = self.current_body_text(block.owner)?;
        Ok((text.placed, text.map.blocks.get(block.id).ok_or_else(|| self.edited(text.owner))?))
    }

    fn edited(&self, owner: FunctionVersion) -> Error {
        Error::FunctionEdited(self.last_known_name(owner.function))
    }
}
