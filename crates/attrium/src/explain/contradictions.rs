//! Written attributes that the body plainly breaks.

use attrium_analysis::{self as analysis, Subject};
use attrium_db::queries::contradictions;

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
