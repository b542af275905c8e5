//! `attrium ranges` on a project.

use attrium::source::{Definition, Program};
use attrium::{Snapshot, rows};
use attrium_io::printable;

use super::{View, heading, instances, snippet};
use crate::failure::Failure;
use crate::json;
use crate::output::{self, FACT, FAINT, styled};
use crate::session::analysing;

pub fn print(
    view: &View,
    names: &[String],
    is_findings: bool,
    is_json: bool,
) -> Result<(), Failure> {
    let mut definitions = view.select(names)?;
    let chosen = if names.is_empty() { Vec::new() } else { definitions.clone() };
    // A closure's lines are among those of the function around it.
    let is_inside =
        |it: &&Definition| chosen.iter().any(|outer| it.is_inside(outer)) && !chosen.contains(it);
    definitions.extend(view.program.definitions().iter().filter(is_inside).cloned());
    let functions = instances(&definitions);
    let pieces = analysing(&functions, || {
        view.db
            .map_functions_for_ranges(&functions, |db, it| db.result_constraint(it).map(drop))?;
        view.map(&definitions, |db, program, definition| {
            let body = match (is_findings, is_json) {
                (true, true) => {
                    return Ok(json::lines(&rows::source::findings(db, program, definition)?));
                }
                (false, true) => {
                    return Ok(json::lines(&rows::source::ranges(db, program, definition)?));
                }
                (true, false) => findings(db, program, definition)?,
                (false, false) => reads(db, program, definition)?,
            };
            Ok(match body.is_empty() {
                false => format!("{}\n{body}", heading(db, definition)),
                true if is_findings || !chosen.contains(definition) => body,
                true => {
                    format!("{}\n  {}\n", heading(db, definition), styled(FAINT, "nothing known"))
                }
            })
        })
    })?;
    output::print_rows(pieces, is_json)
}

fn reads(db: &Snapshot, program: &Program, definition: &Definition) -> attrium::Result<String> {
    let mut reads = program.reads(db, definition)?;
    reads.retain(|read| read.is_spelled && read.range.is_notable());
    let mut remarks = Vec::new();
    for on_line in reads.chunk_by(|a, b| a.location.line == b.location.line) {
        let start = remarks.len();
        for read in on_line {
            let remark = styled(FACT, printable(&read.range.about(&read.variable))).to_string();
            if remarks[start..].iter().all(|(_, earlier)| *earlier != remark) {
                remarks.push((Some(&read.location), remark));
            }
        }
    }
    Ok(snippet::render(program, &remarks))
}

fn findings(db: &Snapshot, program: &Program, definition: &Definition) -> attrium::Result<String> {
    let findings = program.findings(db, definition)?;
    let remarks = findings.iter().map(|finding| {
        let words =
            finding.outcome.map_or("unreachable".into(), |outcome| format!("always {outcome}"));
        (Some(&finding.location), styled(FACT, words).to_string())
    });
    Ok(snippet::render(program, &Vec::from_iter(remarks)))
}
