//! What the analyses find fault with in valid IR. Errors in the text come from
//! [`Snapshot::diagnostics`].

use std::ops::Range;

use attrium::syntax::Token;
use attrium::{AttributeKind, Contradiction, Function, Position, RangeFinding, Result, Snapshot};

use crate::shape::{self, Header};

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
        found.extend(contradictions(db, function)?);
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

fn contradictions(db: &Snapshot, function: Function) -> Result<Vec<Finding>> {
    let all = db.contradicted_attributes(function)?;
    let Some(first) = all.first() else { return Ok(Vec::new()) };
    let (whole, name) = (db.function_range(function)?, db.function_name_range(function)?);
    let header = shape::header(db, function)?;
    let before_cause = whole.start..db.instruction_range(first.instruction)?.start;
    let tokens = db.tokens(function.module(), before_cause)?;
    let finding = |contradiction: Contradiction| {
        // A keyword that is not found is in an attribute group.
        let keyword =
            header.as_ref().and_then(|header| keyword(header, &tokens, &name, &contradiction));
        Ok(Finding {
            kind: FindingKind::Contradiction,
            range: db.instruction_range(contradiction.instruction)?,
            related: Some((keyword.unwrap_or(name.clone()), "the promise is made here".into())),
            message: contradiction.message,
        })
    };
    all.into_iter().map(finding).collect()
}

/// Where the contradicted attribute is written among the `tokens` that a function starts with.
fn keyword(
    header: &Header,
    tokens: &[Token],
    name: &Range<usize>,
    contradiction: &Contradiction,
) -> Option<Range<usize>> {
    let part = match contradiction.position {
        Position::Result(_) => 0..name.start,
        Position::Parameter(_, index) => header.parameters.get(index)?.range.clone(),
        _ => header.parameters_end..usize::MAX,
    };
    let is_body =
        |text: &str| text == "{" && matches!(contradiction.position, Position::Function(_));
    tokens[tokens.partition_point(|token| token.range.start < part.start)..]
        .iter()
        .take_while(|token| token.range.start < part.end && !is_body(token.text))
        .find(|token| AttributeKind::from_keyword(token.text) == Some(contradiction.attribute))
        .map(|token| token.range.clone())
}
