//! SARIF 2.1.0, which code-scanning services show on the lines of a change.

use std::path::Path;

use attrium::contracts::Place;
use attrium::source::{Fault, Location, SourceSite, Violation};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Findings;
use super::findings::{NOT_BUILT, UNUSED};

const RULES: [(&str, &str); 9] = [
    ("allocates", "A function is not proved never to use the heap"),
    ("blocks", "A function is not proved never to wait"),
    ("panics", "A function is not proved never to panic"),
    ("attribute", "A function is not proved to have an attribute"),
    ("not-analysed", "The compiler kept no body of a function"),
    ("no-match", "A pattern fits no function"),
    ("not-compiled", "A unit did not compile"),
    ("assumed", "A proof rests on an assumption"),
    ("unused", "An allowance lets no site pass"),
];

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(findings: &Findings) -> String {
    let found = &findings.verification;
    let mut results = Vec::from_iter(found.violations.iter().map(|it| violation(findings, it)));
    let start = physical(&findings.file.path, json!({ "startLine": 1 }));
    results.extend((!findings.is_built).then(|| result("not-compiled", "error", NOT_BUILT, start)));
    results.extend(found.assumed.iter().map(|(name, place)| {
        let text = format!("a proof rests on what is assumed of `{name}`");
        result("assumed", "note", &text, in_contracts(findings, *place))
    }));
    results.extend(
        found
            .unused
            .iter()
            .map(|&it| result("unused", "warning", UNUSED, in_contracts(findings, it))),
    );
    let rules = RULES.map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } }));
    let log = json!({
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "attrium", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "invocations": [{ "executionSuccessful": findings.is_built }],
            "results": results,
        }],
    });
    format!("{log:#}\n")
}

/// In SARIF's plain text, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn result(rule: &str, level: &str, text: &str, location: Value) -> Value {
    json!({ "ruleId": rule, "level": level, "message": message(text), "locations": [location] })
}

/// Paths start at the working folder if they are inside it, as in CI that is the repository's.
fn physical(path: &Path, region: Value) -> Value {
    let here = std::env::current_dir().and_then(|it| it.canonicalize()).unwrap_or_default();
    let path = path.strip_prefix(here).unwrap_or(path);
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if path.is_absolute() { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(&text, ESCAPED));
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}

fn in_contracts(findings: &Findings, place: Place) -> Value {
    physical(&findings.file.path, json!({ "startLine": place.line, "startColumn": place.column }))
}

fn in_source(findings: &Findings, location: &Location, length: u32) -> Value {
    let mut region = json!({ "startLine": location.line });
    if let Some(line) = findings.program.line(location).filter(|_| location.column > 0) {
        let column =
            |byte: u32| line[..line.floor_char_boundary(byte as usize - 1)].chars().count() + 1;
        region["startColumn"] = column(location.column).into();
        region["endColumn"] = column(location.column.saturating_add(length)).into();
    }
    physical(&findings.root.join(&*location.file), region)
}

fn with_message(mut location: Value, text: &str) -> Value {
    location["message"] = message(text);
    location
}

fn violation(findings: &Findings, violation: &Violation) -> Value {
    let (rule, contract) = (violation.fault.rule(), in_contracts(findings, violation.place));
    let Some(definition) = &violation.definition else {
        return result(rule, "error", &violation.message, contract);
    };
    let mut found =
        result(rule, "error", &violation.message, in_source(findings, &definition.location, 1));
    found["relatedLocations"] = json!([with_message(contract, "the contract")]);
    if let Fault::Effect(chain) = &violation.fault
        && let Some(SourceSite { location, length, message: what, reason, .. }) = &chain.site
    {
        let site = in_source(findings, location, *length);
        let reason = reason.as_ref().map(|it| format!("; {it}")).unwrap_or_default();
        found["message"] = message(&format!("{}: {what}{reason}", violation.message));
        found["locations"] = json!([site]);
        let calls = (chain.calls.iter()).filter_map(|it| {
            Some(with_message(in_source(findings, it.location.as_ref()?, 1), &it.message))
        });
        let steps = calls.chain([with_message(site, what)]).map(|it| json!({ "location": it }));
        found["codeFlows"] = json!([{ "threadFlows": [{ "locations": Vec::from_iter(steps) }] }]);
    }
    found
}
