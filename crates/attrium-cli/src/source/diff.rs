//! `attrium diff` on two projects.

use std::fmt::Write;

use anstyle::AnsiColor;
use attrium::source::{self, SourceChange, SourceDiff};
use attrium::{Verdict, rows};
use attrium_io::printable;

use super::{View, heading};
use crate::failure::Failure;
use crate::output::{self, FACT, FAINT, styled};
use crate::report::counted;
use crate::{json, progress};

const WORDS_WIDTH: usize = 54;

pub fn print(old: &View, new: &View, is_json: bool) -> Result<SourceDiff, Failure> {
    let diff = progress::show("Comparing", || {
        source::compare((old.db, &old.program), (new.db, &new.program))
    })?;
    let render = |change| match is_json {
        true => rows::source::changes(old.db, new.db, change).map(|rows| json::lines(&rows)),
        false => Ok(listing(new, change)),
    };
    output::print_rows(diff.functions.iter().map(render).collect::<Result<Vec<_>, _>>()?, is_json)?;
    Ok(diff)
}

fn listing(view: &View, change: &SourceChange) -> String {
    let Some(definition) = change.new.as_ref().or(change.old.as_ref()) else {
        return String::new();
    };
    let mut text = heading(view.db, definition);
    let remark = match &change.changed_callees[..] {
        _ if change.old.is_none() => Some("added".to_owned()),
        _ if change.new.is_none() => Some("removed, or no longer compiled".to_owned()),
        _ if definition.instances.is_empty() => Some("no longer analysed".to_owned()),
        [] => None,
        [callee] => Some(format!("calls {}", callee.name)),
        [callee, others @ ..] => {
            Some(format!("calls {} and {}", callee.name, counted(others.len(), "other")))
        }
    };
    if let Some(remark) = remark {
        let _ = write!(text, "  {}", styled(FAINT, format_args!("({})", printable(&remark))));
    }
    let effects = change.effects.iter().map(|it| {
        (it.is_lost(), Verdict::Never.phrase(it.effect), None, Some(it.counterpart().to_string()))
    });
    let facts = (change.facts.iter()).map(|it| {
        (it.is_lost, it.words.clone(), Some(it.attribute), it.counterpart.map(|it| it.to_string()))
    });
    for (is_lost, words, attribute, counterpart) in effects.chain(facts) {
        let (style, sign, other) =
            if is_lost { (AnsiColor::Red.on_default(), '-', "now") } else { (FACT, '+', "was") };
        let words = format!("{sign} {:WORDS_WIDTH$}", printable(&words));
        let terms =
            [attribute.map(|it| it.to_string()), counterpart.map(|it| format!("{other} {it}"))];
        let terms = Vec::from_iter(terms.into_iter().flatten()).join(", ");
        let _ = write!(text, "\n  {}  {}", styled(style, words), styled(FAINT, terms));
    }
    text + "\n"
}
