//! What several files of tests share.

pub mod code;
pub mod effects;
pub mod source;

use std::collections::BTreeSet;

use attrium::{
    AttributeKind, Database, Equivalence, Function, FunctionSearch, Module, Position, Region,
    Result, Snapshot, ValueRange,
};

/// One way of asking about a function, with the answer as text.
pub type Analysis = fn(&Snapshot, Function) -> Result<String>;

/// Every analysis belongs here: the tests of edits compare each with a fresh database's answer.
pub const ANALYSES: &[Analysis] = &[
    attributes,
    |db, function| Ok(format!("{:?}", db.function_diagnostics(function)?)),
    attributes_inside,
    explanations,
    code::listing,
    code::callers,
    source::listing,
    contradictions,
    ranges,
    equivalences,
    memory,
    |db, function| match db.find_functions(db.function_name(function)?.as_str())? {
        FunctionSearch::Found(found) => names(db, found),
        other => Ok(format!("{:?}", std::mem::discriminant(&other))),
    },
    |db, function| names(db, db.users(function)?),
    call_targets,
    blockers,
    effects::listing,
    |db, function| names(db, db.assumptions_behind(function)?),
];

/// The answers that stay the same for a function that `changed_functions` does not list.
pub const FACTS: &[Analysis] = &[
    |db, function| db.text_in(function.module(), db.function_range(function)?),
    attributes,
    attributes_inside,
    own_steps,
    code::listing,
    contradictions,
    ranges,
    equivalences,
    memory,
];

fn names(db: &Snapshot, functions: Vec<Function>) -> Result<String> {
    functions.into_iter().map(|function| Ok(db.function_name(function)?.to_string())).collect()
}

fn call_targets(db: &Snapshot, function: Function) -> Result<String> {
    let mut text = String::new();
    for instruction in db.instructions(function)? {
        if let Some(targets) = db.call_targets(instruction)? {
            text += &format!("{} {}\n", targets.is_certain, names(db, targets.functions)?);
        }
    }
    Ok(text)
}

fn blockers(db: &Snapshot, function: Function) -> Result<String> {
    let row = |it: attrium::Blocker| {
        let name = db.function_name(it.function)?;
        Ok(format!("{:?} {name} {} {} {:?}\n", it.kind, it.facts, it.sole_facts, it.assumption))
    };
    db.blockers(&[function])?.into_iter().map(row).collect()
}

fn attributes(db: &Snapshot, function: Function) -> Result<String> {
    Ok(db.deduce_attrs(function)?.to_string())
}

fn contradictions(db: &Snapshot, function: Function) -> Result<String> {
    Ok(db.contradicted_attributes(function)?.into_iter().map(|it| it.message).collect())
}

fn ranges(db: &Snapshot, function: Function) -> Result<String> {
    let row = |row: ValueRange| {
        let (value, block) = (db.value_name(row.value)?, db.block_name(row.block)?);
        Ok(format!("{value} {block} {}\n", row.constraint))
    };
    let rows = db.value_ranges(function)?.into_iter().map(row);
    rows.chain([db.result_constraint(function).map(|result| result.to_string())]).collect()
}

fn equivalences(db: &Snapshot, function: Function) -> Result<String> {
    let row = |row: Equivalence| {
        let (value, leader) = (db.value_name(row.value)?, db.leader_text(&row.leader)?);
        Ok(format!("{value} {leader} {}\n", row.reason))
    };
    db.equivalences(function)?.into_iter().map(row).collect()
}

/// Each instruction, as an access and as a call, against the first parameter and the first value after those.
fn memory(db: &Snapshot, function: Function) -> Result<String> {
    let (values, mut text) = (db.values(function)?, String::new());
    for region in values.into_iter().step_by(2).take(2).map(Region::Object) {
        for instruction in db.instructions(function)? {
            let alias = db.may_alias(Region::AccessedBy(instruction), region)?;
            text += &format!("{alias:?} {:?}\n", db.may_access(instruction, region)?);
        }
    }
    Ok(text)
}

fn questions(function: Function) -> [(Position, AttributeKind); 3] {
    [
        (Position::Function(function), AttributeKind::Memory),
        (Position::Function(function), AttributeKind::NoRecurse),
        (Position::Parameter(function, 0), AttributeKind::Captures),
    ]
}

fn own_steps(db: &Snapshot, function: Function) -> Result<String> {
    let steps = db.explain_briefly(&questions(function))?.into_iter().flat_map(|found| found.steps);
    Ok(steps.filter(|step| step.function == function).map(|step| step.message).collect())
}

fn attributes_inside(db: &Snapshot, function: Function) -> Result<String> {
    let of_call =
        |call| [Position::Call(call), Position::CallArgument(call, 0), Position::CallResult(call)];
    let calls = db.instructions(function)?.into_iter().flat_map(of_call);
    let positions = calls.chain(db.values(function)?.into_iter().map(Position::Value));
    positions.map(|position| Ok(format!("{};", db.attributes(position)?))).collect()
}

fn explanations(db: &Snapshot, function: Function) -> Result<String> {
    let mut text = String::new();
    for (position, kind) in questions(function) {
        let Some(found) = db.explain(position, kind)? else { continue };
        for step in found.steps {
            text += &format!("{}: {}\n", db.function_name(step.function)?, step.message);
        }
        text += &names(db, found.assumptions)?;
    }
    Ok(text)
}

/// A database with one module, which must have no diagnostic.
#[track_caller]
pub fn load(ir: &str) -> (Database, Module) {
    let mut db = Database::new();
    let module = db.add_module("test.ll", ir).unwrap();
    assert_eq!(db.diagnostics(module).unwrap(), []);
    (db, module)
}

/// A database with the same modules, assumptions and settings, which has seen no question.
pub fn fresh_copy(db: &Snapshot) -> Database {
    let mut fresh = Database::new();
    for module in db.modules() {
        // The text may have come to contradict an assumption, which would then be refused.
        let copy = fresh.add_module(db.module_name(module).unwrap(), "").unwrap();
        for declaration in db.assumptions(module).unwrap() {
            fresh.assume(copy, declaration).unwrap();
        }
        fresh.set_text(copy, db.text(module).unwrap()).unwrap();
    }
    fresh.set_linked(db.is_linked());
    fresh.set_as_written(db.is_as_written());
    fresh.set_ignores_tbaa(db.ignores_tbaa());
    fresh
}

/// Lets so many names come and go that a small database collects its garbage, and reuses their ids.
pub fn force_collection(db: &mut Database) {
    let names: String = (0..1500).map(|n| format!("declare void @passing{n}()\n")).collect();
    let module = db.add_module("passing.ll", names).unwrap();
    db.remove_module(module).unwrap();
}

/// The definitions and declarations of all modules.
pub fn all_functions(db: &Snapshot) -> Vec<Function> {
    let of = |module| [db.functions(module).unwrap(), db.declarations(module).unwrap()].concat();
    db.modules().into_iter().flat_map(of).collect()
}

/// Every answer about every function, and every diagnostic.
pub fn report(db: &Snapshot) -> Vec<String> {
    let mut lines: Vec<String> = db
        .modules()
        .iter()
        .map(|&module| format!("{:?}", db.diagnostics(module).unwrap()))
        .collect();
    for function in all_functions(db) {
        let name = db.function_name(function).unwrap();
        lines.push(format!("{name} at {:?}", db.function_range(function).unwrap()));
        lines.extend(ANALYSES.iter().map(|ask| format!("{name}: {}", ask(db, function).unwrap())));
    }
    lines
}

#[track_caller]
pub fn assert_fresh(db: &Snapshot) {
    let (found, fresh) = (report(db), report(&fresh_copy(db)));
    for (found, fresh) in found.iter().zip(&fresh) {
        assert_eq!(found, fresh, "the answer on the right is a fresh database's");
    }
    assert_eq!(found.len(), fresh.len());
}

/// A database whose attributes have all been deduced, and the last module in it.
pub struct Fixture {
    pub db: Database,
    pub module: Module,
}

impl Fixture {
    #[track_caller]
    pub fn new(text: &str) -> Self {
        let mut db = Database::new();
        let module = db.add_module("main.ll", text).unwrap();
        assert_eq!(db.diagnostics(module).unwrap(), []);
        db.log_reruns(true);
        let fixture = Self { db, module };
        fixture.reran();
        fixture
    }

    pub fn function(&self, name: &str) -> Function {
        self.db.function(self.module, name).unwrap().unwrap()
    }

    pub fn attrs(&self, name: &str) -> String {
        self.db.deduce_attrs(self.function(name)).unwrap().to_string()
    }

    /// Replaces the first `old`, and returns what [reran](Self::reran).
    #[track_caller]
    pub fn replace(&mut self, old: &str, new: &str) -> String {
        let start = self.db.text(self.module).unwrap().find(old).expect("the text to replace");
        self.db.edit(self.module, start..start + old.len(), new).unwrap();
        self.reran()
    }

    /// The functions that must be analysed to bring all attributes up to date.
    #[track_caller]
    pub fn reran(&self) -> String {
        for module in self.db.modules() {
            self.db
                .map_functions(&self.db.functions(module).unwrap(), |db, f| {
                    db.deduce_attrs(f).map(drop)
                })
                .unwrap();
        }
        let analyses = self.db.take_reruns().into_iter().filter(|rerun| rerun.is_analysis());
        let names: BTreeSet<String> = analyses
            .filter(|rerun| rerun.function.is_some())
            .filter_map(|rerun| rerun.symbol)
            .collect();
        assert_fresh(&self.db);
        self.db.take_reruns();
        Vec::from_iter(names).join(" ")
    }
}
