//! One object a line, each with its `type`. The last is the summary.

use attrium::rows::effects::{self as rows, SourceSiteRow, ViolationRow};
use serde::Serialize;

use super::Findings;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Row<'a> {
    Violation(Box<ViolationRow>),
    Assumed { function: &'a str, line: u32 },
    Allowed { site: Box<SourceSiteRow>, reason: &'a str },
    Unused { line: u32 },
    Summary { passed: bool, compiled: bool, functions: usize, violations: usize },
}

pub fn render(findings: &Findings) -> String {
    let Findings { verification: found, program, .. } = findings;
    let violations =
        found.violations.iter().map(|it| Row::Violation(Box::new(rows::violation(program, it))));
    let assumed =
        found.assumed.iter().map(|(function, place)| Row::Assumed { function, line: place.line });
    let allowed = (found.allowed.iter()).map(|(site, reason)| Row::Allowed {
        site: Box::new(rows::source_site(program, site)),
        reason,
    });
    let unused = found.unused.iter().map(|place| Row::Unused { line: place.line });
    let summary = Row::Summary {
        passed: findings.has_passed(),
        compiled: findings.is_built,
        functions: found.functions.len(),
        violations: found.violations.len(),
    };
    crate::json::lines(&Vec::from_iter(
        violations.chain(assumed).chain(allowed).chain(unused).chain([summary]),
    ))
}
