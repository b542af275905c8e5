//! What the analyses find fault with in valid IR. Errors in the text come from
//! [`Snapshot::diagnostics`].

use std::ops::Range;

use attrium::{AttributeKind, Contradiction, Function, Position, RangeFinding, Result, Snapshot};

use crate::shape;

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// A written attribute that the body plainly breaks. It deserves a warning.
    Contradiction,
    /// A block that never runs. It is best shown faded.
    UnreachableBlock,
    /// A comparison with only one outcome. It is best shown faded.
    ConstantComparison,
}

/// Something in a function that its author may not have meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What it is about.
    pub kind: FindingKind,
    /// The instruction or block.
    pub range: Range<usize>,
    /// One line, which may quote the text.
    pub message: String,
    /// Another place in the same module that has a part in it, and what that part is.
    pub related: Option<(Range<usize>, String)>,
}

/// The findings of the given kinds in one function, in the order of the text.
pub fn findings(db: &Snapshot, function: Function, kinds: &[FindingKind]) -> Result<Vec<Finding>> {
    let mut found = Vec::new();
    if kinds.contains(&FindingKind::Contradiction) {
        for contradiction in db.contradicted_attributes(function)? {
            found.push(Finding {
                kind: FindingKind::Contradiction,
                range: db.instruction_range(contradiction.instruction)?,
                related: Some((written_at(db, &contradiction)?, "the promise is made here".into())),
                message: contradiction.message,
            });
        }
    }
    if kinds.iter().any(|&kind| kind != FindingKind::Contradiction) {
        for finding in db.range_findings(function)? {
            found.extend(of_ranges(db, finding)?.filter(|finding| kinds.contains(&finding.kind)));
        }
    }
    found.sort_by_key(|finding| finding.range.start);
    Ok(found)
}

fn of_ranges(db: &Snapshot, finding: RangeFinding) -> Result<Option<Finding>> {
    let (kind, range, message) = match finding {
        RangeFinding::ConstantComparison(comparison, outcome) => (
            FindingKind::ConstantComparison,
            db.instruction_range(comparison)?,
            format!("this comparison is always {outcome}"),
        ),
        RangeFinding::UnreachableBlock(block) => {
            // A block that holds nothing but `unreachable` is meant to be.
            if let [only] = db.block_instructions(block)?[..]
                && db.text_in(block.function().module(), db.instruction_range(only)?)?
                    == "unreachable"
            {
                return Ok(None);
            }
            let Some(range) = db.block_range(block)? else { return Ok(None) };
            (
                FindingKind::UnreachableBlock,
                range,
                format!("`{}` is never reached", db.block_name(block)?),
            )
        }
        _ => return Ok(None),
    };
    Ok(Some(Finding { kind, range, message, related: None }))
}

/// The attribute's keyword; the function's name if that is in an attribute group.
fn written_at(db: &Snapshot, contradiction: &Contradiction) -> Result<Range<usize>> {
    let function = contradiction.position.function();
    let (whole, name) = (db.function_range(function)?, db.function_name_range(function)?);
    let Some(header) = shape::header(db, function)? else { return Ok(name) };
    let part = match contradiction.position {
        Position::Result(_) => whole.start..name.start,
        Position::Parameter(_, index) => {
            header.parameters.get(index).map_or(name.clone(), |it| it.range.clone())
        }
        _ => header.parameters_end..db.instruction_range(contradiction.instruction)?.start,
    };
    let tokens = db.tokens(function.module(), part)?;
    let is_body =
        |text: &str| text == "{" && matches!(contradiction.position, Position::Function(_));
    let mut before_body = tokens.into_iter().take_while(|token| !is_body(token.text));
    let keyword = before_body
        .find(|token| AttributeKind::from_keyword(token.text) == Some(contradiction.attribute));
    Ok(keyword.map_or(name, |token| token.range))
}
