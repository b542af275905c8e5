//! Written attributes that the body plainly breaks.

use attrium_analysis::{self as analysis, Deduction, Subject};

use crate::queries::{CalleeSummaries, Db, Symbol, prepared};
use crate::{AttributeKind, Function, Instruction, Position, Result, Snapshot};

/// A written attribute, and an instruction that makes the program undefined whenever it runs. An
/// attribute that merely cannot be proved is not one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contradiction {
    /// Where the attribute is written.
    pub position: Position,
    /// The attribute.
    pub attribute: AttributeKind,
    /// The first instruction that breaks it.
    pub instruction: Instruction,
    /// A lower-case sentence that says what is written and what happens instead.
    pub message: String,
}

#[salsa::tracked]
fn contradictions(db: &dyn Db, function: Symbol) -> Vec<analysis::Contradiction> {
    let Some(prepared) = prepared(db, function) else { return Vec::new() };
    let mut found = analysis::contradictions(prepared, function.id(db));
    // Nearly every function has none, and so need not wait for its callees.
    if !found.is_empty() {
        let deduction = Deduction::new(prepared, &CalleeSummaries::new(db, function));
        let mut reported = rustc_hash::FxHashSet::default();
        found.retain(|it| {
            deduction.liveness().is_live(prepared, it.inst)
                && reported.insert((it.subject, it.keyword))
        });
    }
    let as_written = |it: analysis::Contradiction| {
        Some(analysis::Contradiction { inst: prepared.original(it.inst)?, ..it })
    };
    found.into_iter().filter_map(as_written).collect()
}

impl Snapshot {
    /// The attributes written on a function that its own body plainly contradicts, such as a `readonly`
    /// parameter that is stored through.
    pub fn contradicted_attributes(&self, function: Function) -> Result<Vec<Contradiction>> {
        let owner = self.function_version(function)?;
        let written = self.written_attrs(function)?;
        let public = |found: &analysis::Contradiction| {
            let (position, subject, set) = match found.subject {
                Subject::Function => {
                    (Position::Function(function), "the function".to_owned(), written.function())
                }
                Subject::Result => {
                    (Position::Result(function), "the result".to_owned(), written.result())
                }
                Subject::Param(index) => (
                    Position::Parameter(function, index as usize),
                    format!("parameter {}", index + 1),
                    written.parameters().get(index as usize)?,
                ),
            };
            let attribute = AttributeKind::from_keyword(found.keyword)?;
            let message =
                format!("{subject} is marked `{}`, but {}", set.get(attribute)?, found.text);
            Some(Contradiction {
                position,
                attribute,
                instruction: owner.instruction(found.inst),
                message,
            })
        };
        Ok(self.read_function(function, contradictions)?.iter().filter_map(public).collect())
    }
}
