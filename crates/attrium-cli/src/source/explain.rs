//! `attrium explain` on a project.

use std::fmt::Write;

use attrium::rows;
use attrium::source::{Definition, SourceExplanation, SourceStep};
use attrium_io::printable;

use super::question::{self, Answer};
use super::{View, heading, snippet};
use crate::failure::Failure;
use crate::output::{self, FACT, FAINT, HEADING, styled};
use crate::{json, progress};

pub fn print(
    view: &View,
    name: &str,
    words: &[String],
    line: Option<u32>,
    is_json: bool,
) -> Result<(), Failure> {
    let mut pieces = Vec::new();
    for (definition, answers) in
        progress::show("Analysing", || question::answers(view, name, words, line))?
    {
        if is_json {
            for (topic, found) in &answers {
                let row =
                    rows::source::explanation(view.db, &view.program, &definition, topic, found)?;
                pieces.push(json::lines(&[row]));
            }
            continue;
        }
        let gap = if pieces.is_empty() { "" } else { "\n" };
        pieces.push(format!("{gap}{}\n", heading(view.db, &definition)));
        for answer in merged(answers) {
            pieces.push(listing(view, &definition, &answer)?);
        }
    }
    output::print_rows(pieces, is_json)
}

/// Reads that have one range for the same reasons become one answer. Each has its own place as its first step.
fn merged(answers: Vec<Answer>) -> Vec<Answer> {
    let mut all = Vec::<(Answer, Vec<SourceStep>)>::new();
    for (topic, mut found) in answers {
        let reasons = found.steps.split_off(found.steps.len().min(1));
        let is_same = |it: &&mut (Answer, _)| {
            topic == "range" && it.0.1.verdict == found.verdict && it.1 == reasons
        };
        match all.iter_mut().find(is_same) {
            Some(((_, earlier), _)) => earlier.steps.append(&mut found.steps),
            None => all.push(((topic, found), reasons)),
        }
    }
    let whole = |(mut answer, reasons): (Answer, _)| {
        answer.1.steps.extend(reasons);
        answer
    };
    all.into_iter().map(whole).collect()
}

fn listing(
    view: &View,
    definition: &Definition,
    (topic, found): &Answer,
) -> attrium::Result<String> {
    let mut text = format!(
        "\n{}",
        styled(if found.holds { FACT } else { HEADING }, printable(&found.verdict))
    );
    if let Some(terms) = terms(topic, found) {
        let _ = write!(text, "  {}", styled(FAINT, format_args!("[{terms}]")));
    }
    text.push('\n');
    if definition.instances.len() > 1
        && let Some(name) =
            view.db.function_name(found.instance)?.demangled().filter(|it| *it != definition.name)
    {
        let which = if found.holds { "for example in" } else { "in" };
        let _ = writeln!(text, "  {}", styled(FAINT, format_args!("{which} {}", printable(&name))));
    }
    let remarks = found
        .steps
        .iter()
        .map(|step| (step.location.as_ref(), printable(&remark(step)).into_owned()));
    text += &snippet::render(&view.program, &Vec::from_iter(remarks));
    if let Some(suggestion) = &found.suggestion {
        let _ = writeln!(text, "  {}: {}", styled(HEADING, "help"), printable(suggestion));
    }
    Ok(text)
}

/// The verdict in LLVM's terms.
fn terms(topic: &str, found: &SourceExplanation) -> Option<String> {
    let wanted = if matches!(topic, "captures" | "memory") {
        format!("{topic}(none)")
    } else {
        topic.into()
    };
    match (found.attribute, found.holds) {
        (Some(known), _) => Some(known.to_string()),
        _ if topic == "range" => None,
        (None, true) => Some(wanted),
        (None, false) => Some(format!("not known to be {wanted}")),
    }
}

/// A stretch inside libraries goes by its first and its last function.
fn remark(step: &SourceStep) -> String {
    let message = &step.message;
    match &step.folded[..] {
        [] => message.clone(),
        [only] if message.contains(&format!("`{only}`")) => message.clone(),
        [only] => format!("in `{only}`, {message}"),
        [first, rest @ .., last] => {
            let depth = crate::report::counted(rest.len() + 1, "call");
            match message.contains(&format!("`{last}`")) {
                true => format!("{depth} below `{first}`: {message}"),
                false => format!("in `{last}`, {depth} below `{first}`: {message}"),
            }
        }
    }
}
