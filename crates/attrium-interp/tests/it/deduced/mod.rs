//! Asks the public API everything about a program, and turns the answers into claims.

mod attributes;
mod equivalences;
mod ranges;

use std::collections::HashMap;

use attrium::{Database, Result};
use attrium_interp::Program;
use attrium_interp::claims::{Claims, FunctionClaims, Interval};
use attrium_ir::{self as ir, Body, Index};

const NOT_NULL: Interval = Interval::Inclusive(1, u64::MAX as u128);

pub fn claims(text: &str, program: &Program) -> Result<Claims> {
    let mut db = Database::new();
    let module = db.add_module("program.ll", text)?;
    let mut claims = Claims::default();
    for (id, symbol) in program.symbols() {
        let Some(body) = &symbol.body else { continue };
        let function = db.function(module, &symbol.name)?.expect("both parsers read the same text");
        let mut asker = Asker::new(&db, program, function, body)?;
        asker.attributes()?;
        asker.ranges()?;
        asker.equivalences()?;
        claims.functions.insert(id, asker.claims);
    }
    Ok(claims)
}

/// One function, under the names of both the API and the machine.
struct Asker<'a> {
    db: &'a Database,
    program: &'a Program,
    function: attrium::Function,
    body: &'a Body,
    instructions: Vec<attrium::Instruction>,
    blocks: Vec<attrium::Block>,
    values: Vec<(attrium::Value, ir::Value)>,
    ids: HashMap<attrium::Value, ir::Value>,
    claims: FunctionClaims,
}

impl<'a> Asker<'a> {
    fn new(
        db: &'a Database,
        program: &'a Program,
        function: attrium::Function,
        body: &'a Body,
    ) -> Result<Self> {
        let params = (0..body.header.params.len() as u32).map(ir::Value::Param);
        let results = body.insts.iter().filter(|(_, inst)| inst.ty != ir::Type::Void);
        let ids: Vec<_> = params.chain(results.map(|(id, _)| ir::Value::Inst(id))).collect();
        let (handles, instructions) = (db.values(function)?, db.instructions(function)?);
        assert_eq!((handles.len(), instructions.len()), (ids.len(), body.insts.len()));
        let values: Vec<_> = handles.into_iter().zip(ids).collect();
        let (ids, blocks) = (values.iter().copied().collect(), db.blocks(function)?);
        Ok(Self {
            db,
            program,
            function,
            body,
            instructions,
            blocks,
            values,
            ids,
            claims: FunctionClaims::none(body),
        })
    }

    fn block_id(&self, block: attrium::Block) -> ir::BlockId {
        ir::BlockId::at(
            self.blocks.iter().position(|other| *other == block).expect("a block of this function"),
        )
    }

    /// `None` for a constant.
    fn handle(&self, value: ir::Value) -> Option<attrium::Value> {
        let found = self.values.binary_search_by_key(&value, |(_, id)| *id).ok()?;
        Some(self.values[found].0)
    }
}
