//! The table of `attrium effects`, and the summaries under it and under the sites.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};
use attrium::{Effect, Effects, Function, SiteKind, Snapshot, Verdict, rows};

use crate::failure::Failure;
use crate::json;
use crate::output::{self, FACT, FAINT, HEADING, styled};
use crate::report::counted;
use crate::session::{analysing, heading};

const COLUMN: usize = 11;

pub fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Never => FACT,
        Verdict::May => AnsiColor::Red.on_default(),
        _ => AnsiColor::Yellow.on_default(),
    }
}

fn cell(style: Style, text: impl Display) -> String {
    styled(style, format!("{:COLUMN$}", text.to_string())).to_string()
}

/// Each row has a function's effects, unless it is not analysed, and its printable heading.
pub fn render(rows: &[(Option<Effects>, String)]) -> String {
    let titles: String = Effect::ALL.iter().map(|effect| cell(HEADING, effect)).collect();
    let mut text = format!("{titles}{}\n", styled(HEADING, "function"));
    let verdict =
        |effects: Option<Effects>, effect| effects.map_or(Verdict::Unknown, |it| it.get(effect));
    let mut is_any_assumed = false;
    for (effects, heading) in rows {
        for &effect in Effect::ALL {
            let (verdict, is_assumed) =
                (verdict(*effects, effect), effects.is_some_and(|it| it.is_assumed(effect)));
            text += &cell(
                style(verdict),
                format_args!("{verdict}{}", if is_assumed { "*" } else { "" }),
            );
            is_any_assumed |= is_assumed;
        }
        let remark = if effects.is_some() { "" } else { "  (not analysed: every call is inlined)" };
        let _ = writeln!(text, "{heading}{}", styled(FAINT, remark));
    }
    if rows.len() > 1 {
        text.push('\n');
        for wanted in [Verdict::Never, Verdict::May, Verdict::Unknown] {
            let count = |&effect| rows.iter().filter(|it| verdict(it.0, effect) == wanted).count();
            text.extend(Effect::ALL.iter().map(|effect| cell(Style::new(), count(effect))));
            let _ = writeln!(text, "{wanted}");
        }
        let is_free =
            |effects| Effect::ALL.iter().all(|&it| verdict(effects, it) == Verdict::Never);
        let free = rows.iter().filter(|it| is_free(it.0)).count();
        let _ = writeln!(
            text,
            "{free} of {} proved free of all three",
            counted(rows.len(), "function")
        );
    }
    if is_any_assumed {
        text += "* rests on an assumption; `attrium explain` says which\n";
    }
    text
}

pub fn print_ir(db: &Snapshot, functions: &[Function], is_json: bool) -> Result<(), Failure> {
    let all = functions.iter().zip(analysing(functions, || db.effects_of(functions))?);
    let text = if is_json {
        let rows =
            all.map(|(&function, effects)| rows::effects::of_function(db, function, effects));
        json::lines(&rows.collect::<attrium::Result<Vec<_>>>()?)
    } else {
        let rows = all.map(|(&function, effects)| Ok((Some(effects), heading(db, function)?)));
        render(&rows.collect::<attrium::Result<Vec<_>>>()?)
    };
    output::print_rows([text], is_json)
}

/// How many sites there are of each kind, the most frequent first.
pub fn summary_of_sites(kinds: impl Iterator<Item = SiteKind>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let each = Vec::from_iter(counts.iter().map(|(kind, count)| format!("{count} {kind}")));
    match counts.iter().map(|it| it.1).sum() {
        0 => "no sites\n".to_owned(),
        total => format!("\n{}: {}\n", counted(total, "site"), each.join(", ")),
    }
}

/// Such as `panics: bounds check`. A site that hides several effects is one site.
pub fn label(effects: &[(Effect, Verdict)], kind: SiteKind) -> String {
    let word = |&(effect, verdict): &(Effect, Verdict)| {
        let mark = if verdict == Verdict::Unknown { "?" } else { "" };
        styled(style(verdict), format_args!("{effect}{mark}")).to_string()
    };
    format!("{}: {kind}", Vec::from_iter(effects.iter().map(word)).join(" "))
}
