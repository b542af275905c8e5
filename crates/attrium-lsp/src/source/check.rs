//! Looks for broken contracts and marked sites away from the main loop, and places them in the editor's text.

use std::collections::BTreeMap;
use std::sync::Arc;

use attrium::{Effect, Function, Result, Snapshot};
use attrium_ide::source::{Finding, Spot, marks, violations};
use gen_lsp_types as lsp;
use serde_json::{Value, json};

use super::document::Document;
use super::view::{Analysis, Places};
use crate::capabilities::ClientSupport;
use crate::text::one_line;

/// For each file. Editors slow down with more, and violations go first.
const MOST_DIAGNOSTICS: usize = 2000;

#[derive(Clone)]
pub struct Wanted {
    pub contracts: bool,
    pub marks: Vec<Effect>,
    /// The open files, which alone get marks.
    pub files: Vec<String>,
    /// The functions that were last edited, which the editor is about to ask for.
    pub edited: Vec<Function>,
}

pub struct Checked {
    /// Whose lines the findings are on.
    pub analysis: Arc<Analysis>,
    findings: Vec<Finding>,
    reports_contracts: bool,
}

impl Checked {
    pub fn new(db: &Snapshot, analysis: Arc<Analysis>, wanted: &Wanted) -> Result<Self> {
        // That request analyses them meanwhile, and then finds their debug information read. One may be gone.
        wanted.edited.iter().for_each(|&it| _ = db.source_signature(it));
        // A part of the project would break contracts that the whole keeps.
        let reports_contracts =
            wanted.contracts && analysis.contracts.is_some() && !analysis.is_partial;
        let mut findings = Vec::new();
        if reports_contracts {
            findings = violations(db, analysis.program(db)?)?;
            // The contracts beside a file that is compiled alone may be about its neighbours.
            findings.retain(|it| !analysis.is_one_file || matches!(it.spot, Spot::Source(..)));
        }
        if !wanted.marks.is_empty() {
            findings.extend(marks(db, analysis.program(db)?, &wanted.files, &wanted.marks)?);
        }
        Ok(Self { analysis, findings, reports_contracts })
    }

    /// Adds to the diagnostics of each URI. A finding whose line has been deleted is left out.
    pub fn add_diagnostics(
        &self,
        all: &mut BTreeMap<String, Vec<Value>>,
        documents: &[&Document],
        is_stale: bool,
        support: ClientSupport,
    ) {
        let error = self
            .analysis
            .contracts
            .as_ref()
            .and_then(|it| it.parsed.as_ref().err())
            .filter(|_| self.reports_contracts);
        if self.findings.is_empty() && error.is_none() {
            return;
        }
        let places = Places::new(&self.analysis, documents.iter().copied(), support.unit);
        let place = |spot: &Spot| match spot {
            Spot::Source(at, length) => places.place(&at.file, at.line, at.column, *length),
            Spot::Contracts(at) => places.in_contracts(at.start..at.end),
            _ => None,
        };
        let mut add = |at: lsp::Location, mut diagnostic: Value| {
            (diagnostic["range"], diagnostic["source"]) = (json!(at.range), json!("attrium"));
            let list = all.entry(at.uri.0).or_default();
            list.extend((list.len() < MOST_DIAGNOSTICS).then_some(diagnostic));
        };
        use lsp::DiagnosticSeverity::{Error, Information};
        if let Some((at, message)) =
            error.and_then(|(bytes, message)| Some((places.in_contracts(bytes.clone())?, message)))
        {
            add(at, json!({ "severity": Error, "message": one_line(message) }));
        }
        for finding in &self.findings {
            let Some(at) = place(&finding.spot) else { continue };
            let message = one_line(&finding.message) + if is_stale { " (stale)" } else { "" };
            let severity = if finding.is_violation { Error } else { Information };
            let mut diagnostic =
                json!({ "severity": severity, "code": finding.rule, "message": message });
            if support.takes_related_information {
                let step = |(spot, words): &(Spot, String)| {
                    Some(json!({ "location": place(spot)?, "message": one_line(words) }))
                };
                diagnostic["relatedInformation"] =
                    finding.related.iter().filter_map(step).collect();
            }
            add(at, diagnostic);
        }
    }
}
