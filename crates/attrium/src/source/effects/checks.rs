//! Why a check stays.

use attrium_analysis::effects::SiteKind;
use attrium_analysis::ranges::Point;
use attrium_db::queries::{prepared, value_ranges};
use attrium_db::{Db, Symbol};
use attrium_domain::WrappedRange;
use attrium_ir::{InstId, Op, SymbolId};

use super::text;
use crate::source::program::Program;

type Call = (SymbolId, InstId);

impl Program<'_> {
    /// `code` is the user's line from the site's column on. `call` starts the panic, and is given if it is the
    /// user's own.
    pub(super) fn why_it_stays(
        &self,
        db: &dyn Db,
        kind: SiteKind,
        code: &str,
        call: Option<Call>,
    ) -> Option<String> {
        let expression = text::expression(code, kind);
        let condition = || {
            let line = self.condition_line(db, call?)?;
            Some(format!("nothing rules out the branch on line {line} that leads here"))
        };
        Some(match kind {
            SiteKind::Bounds => match text::indexing(code) {
                Some((indexed, index)) => {
                    bounds(indexed, index, call.and_then(|it| operands(db, it)))
                }
                None => "nothing shows that it stays within bounds".to_owned(),
            },
            SiteKind::Division => match text::divisor(expression) {
                Some(divisor) => format!("nothing shows that `{divisor}` is not zero"),
                None => "nothing shows that the divisor is not zero".to_owned(),
            },
            SiteKind::Overflow => "nothing keeps the result within its type".to_owned(),
            SiteKind::Unwrap => "nothing shows that there is always a value".to_owned(),
            SiteKind::Assertion if call.is_some() => {
                let is_plain =
                    ["assert(", "assert!(", "debug_assert!("].iter().any(|it| code.starts_with(it));
                match text::first_argument(expression).filter(|_| is_plain) {
                    Some(asserted) => format!("nothing shows that `{asserted}` holds"),
                    None => "nothing shows that it holds".to_owned(),
                }
            }
            SiteKind::Throw | SiteKind::Abort | SiteKind::Trap | SiteKind::Panic => condition()?,
            _ => return None,
        })
    }

    /// The line of the nearest branch of the user's that decides whether `call` runs.
    fn condition_line(&self, db: &dyn Db, (function, call): Call) -> Option<u32> {
        let prepared = prepared(db, Symbol::of(db, function))?;
        let (body, first) = (&prepared.body, prepared.body.insts[prepared.promoted(call)].block);
        let only_predecessor = |&block: &_| match prepared.cfg.predecessors(block) {
            &[only] => Some(only),
            _ => None,
        };
        let above = std::iter::successors(only_predecessor(&first), only_predecessor);
        let mut ends = above.take(body.blocks.len()).map(|block| body.terminator(block));
        let branch = ends.find(|&it| matches!(body.insts[it].op, Op::Branch | Op::Switch))?;
        Some(self.frames(db, (function, prepared.original(branch)?)).pop()?.own()?.location.line)
    }
}

/// What the index and the length can be where rustc's own bounds check fails.
fn operands(db: &dyn Db, (function, call): Call) -> Option<[WrappedRange; 2]> {
    let symbol = Symbol::of(db, function);
    let (prepared, ranges) = (prepared(db, symbol)?, value_ranges(db, symbol)?);
    let call = prepared.promoted(call);
    let callee = prepared.body.as_symbol(*prepared.body.operands(call).last()?)?;
    let &[index, length, _] = prepared.body.arguments(call) else { return None };
    let range =
        |value| ranges.range(prepared, value, Point::Before(call)).filter(|it| !it.is_empty());
    Symbol::of(db, callee)
        .name(db)
        .contains("panic_bounds_check")
        .then_some([range(index)?, range(length)?])
}

fn bounds(indexed: &str, index: &str, ranges: Option<[WrappedRange; 2]>) -> String {
    let largest = ranges.as_ref().and_then(|[index, _]| index.unsigned_max().to_u64());
    let largest = largest.filter(|&it| it < u64::from(u32::MAX));
    match (largest, ranges.as_ref().and_then(|[_, length]| length.as_constant()?.to_u64())) {
        _ if index.parse::<u64>().is_ok() => {
            format!("nothing shows that `{indexed}` is longer than {index}")
        }
        (Some(largest), Some(length)) => {
            format!("`{index}` can be {largest}, and the length of `{indexed}` is {length}")
        }
        (None, Some(length)) if length > 0 => {
            format!("nothing keeps `{index}` below {length}, the length of `{indexed}`")
        }
        _ => format!("nothing relates `{index}` to the length of `{indexed}`"),
    }
}
