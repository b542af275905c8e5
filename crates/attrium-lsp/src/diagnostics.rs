//! Computes a module's diagnostics.

use attrium::{Module, Result, Severity};
use attrium_ide::{Finding, FindingKind};
use attrium_io::likely_cause;
use gen_lsp_types as lsp;

use crate::client::Frame;
use crate::context::Context;
use crate::event::CheckStage;
use crate::text::one_line;

/// A module of this many bytes takes long enough to get a progress bar, and its errors ahead of the rest.
pub const LARGE_MODULE: usize = 1 << 20;

/// Editors slow down with more. Errors go first, and faded hints last.
const MOST_DIAGNOSTICS: usize = 2000;

/// Progress is reported this many times a module.
const STEPS: usize = 20;

pub fn check(context: &Context, module: Module, report: &dyn Fn(CheckStage)) -> Result<Frame> {
    let db = &context.db;
    let is_large = db.text_len(module)? >= LARGE_MODULE;
    let mut problems = db.diagnostics(module)?;
    problems.sort_by_key(|problem| problem.severity != Severity::Error);
    problems.truncate(MOST_DIAGNOSTICS);
    if let Some(first) = problems.first_mut().filter(|first| first.severity == Severity::Error)
        && let Some(cause) = likely_cause(db.module_name(module)?, &beginning(context, module)?)
    {
        // One error that names the cause stands for all that follow from it.
        first.message = format!("the file {cause}");
        problems.truncate(1);
    }
    let convert = |problem: &attrium::Diagnostic| {
        let severity = match problem.severity {
            Severity::Error => lsp::DiagnosticSeverity::Error,
            _ => lsp::DiagnosticSeverity::Warning,
        };
        Ok(diagnostic(context.range(module, &problem.range)?, severity, &problem.message))
    };
    let mut diagnostics = problems.iter().map(convert).collect::<Result<Vec<_>>>()?;
    if is_large {
        let digest = problems.into_iter().map(|problem| problem.message).collect();
        report(CheckStage::Errors(publication(context, module, diagnostics.clone())?, digest));
    }

    let (functions, kinds) = (db.functions(module)?, context.settings.finding_kinds());
    let mut findings = Vec::new();
    for (step, batch) in functions.chunks(functions.len().div_ceil(STEPS).max(1)).enumerate() {
        if is_large {
            report(CheckStage::Percentage((100 * step / STEPS) as u32));
        }
        let found =
            db.map_functions(batch, |db, function| attrium_ide::findings(db, function, &kinds))?;
        findings.extend(found.into_iter().flatten());
    }
    findings.sort_by_key(|finding| finding.kind != FindingKind::Contradiction);
    for finding in findings.into_iter().take(MOST_DIAGNOSTICS - diagnostics.len()) {
        diagnostics.push(of_finding(context, module, finding)?);
    }
    publication(context, module, diagnostics)
}

/// Enough of the text to tell what kind of file it is, since an edit waits while it is searched.
fn beginning(context: &Context, module: Module) -> Result<String> {
    const LINES: u32 = 1000;
    context.db.text_in(module, 0..context.offset(module, lsp::Position::new(LINES, 0))?)
}

fn of_finding(context: &Context, module: Module, finding: Finding) -> Result<lsp::Diagnostic> {
    let (code, severity) = match finding.kind {
        FindingKind::Contradiction => ("contradiction", lsp::DiagnosticSeverity::Warning),
        FindingKind::UnreachableBlock => ("unreachable-block", lsp::DiagnosticSeverity::Hint),
        _ => ("constant-comparison", lsp::DiagnosticSeverity::Hint),
    };
    let related = finding.related.filter(|_| context.support.takes_related_information).map(
        |(range, message)| {
            Ok(vec![lsp::DiagnosticRelatedInformation {
                location: context.location(module, &range)?,
                message,
            }])
        },
    );
    Ok(lsp::Diagnostic {
        code: Some(lsp::Code::String(code.to_owned())),
        tags: (severity == lsp::DiagnosticSeverity::Hint && context.support.takes_diagnostic_tags)
            .then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        related_information: related.transpose()?,
        ..diagnostic(context.range(module, &finding.range)?, severity, &finding.message)
    })
}

fn diagnostic(
    range: lsp::Range,
    severity: lsp::DiagnosticSeverity,
    message: &str,
) -> lsp::Diagnostic {
    lsp::Diagnostic {
        range,
        severity: Some(severity),
        source: Some("attrium".to_owned()),
        message: lsp::Message::String(one_line(message)),
        ..Default::default()
    }
}

fn publication(
    context: &Context,
    module: Module,
    diagnostics: Vec<lsp::Diagnostic>,
) -> Result<Frame> {
    let document = context.document(module)?;
    let params = lsp::PublishDiagnosticsParams {
        uri: document.uri.clone(),
        version: document.version,
        diagnostics,
    };
    Ok(Frame::notification::<lsp::PublishDiagnosticsNotification>(params))
}
