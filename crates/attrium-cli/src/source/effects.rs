//! `attrium effects`, and `attrium explain` about an effect, on a project.

use std::fmt::Write;

use attrium::rows::effects as rows;
use attrium::source::{Definition, EffectExplanation, Program, SourceSite};
use attrium::{Effect, Verdict};
use attrium_io::printable;

use super::{View, heading, instances, snippet, why_not_analysed};
use crate::effects::table::{self, label, style, summary_of_sites};
use crate::failure::Failure;
use crate::json;
use crate::output::{self, FAINT, HEADING, styled};
use crate::session::analysing;

pub fn print_table(view: &View, definitions: &[Definition], is_json: bool) -> Result<(), Failure> {
    let found =
        analysing(&instances(definitions), || view.program.effects_of(view.db, definitions))?;
    let all = definitions.iter().zip(found);
    let text = if is_json {
        let rows =
            all.map(|(definition, effects)| rows::of_definition(view.db, definition, effects));
        json::lines(&rows.collect::<attrium::Result<Vec<_>>>()?)
    } else {
        table::render(&Vec::from_iter(all.map(|(it, effects)| (effects, heading(view.db, it)))))
    };
    output::print_rows([text], is_json)
}

pub fn print_sites(
    view: &View,
    definitions: &[Definition],
    wanted: &[Effect],
    is_json: bool,
) -> Result<(), Failure> {
    let mut sites =
        analysing(&instances(definitions), || view.program.effect_sites(view.db, definitions))?;
    sites.retain(|site| wanted.contains(&site.effect));
    if is_json {
        let rows = Vec::from_iter(sites.iter().map(|site| rows::source_site(&view.program, site)));
        return output::print_rows([json::lines(&rows)], true);
    }
    let key = |site: &SourceSite| (site.location.clone(), site.kind, site.callee.clone());
    sites.sort_by_cached_key(key);
    let places: Vec<_> = sites.chunk_by(|a, b| key(a) == key(b)).collect();
    let mut pieces = Vec::new();
    for in_function in places.chunk_by(|a, b| a[0].function == b[0].function) {
        let remarks = in_function.iter().map(|here| {
            let effects = Vec::from_iter(here.iter().map(|it| (it.effect, it.verdict)));
            let callee = here[0]
                .callee
                .as_ref()
                .filter(|_| here[0].kind.hides() || here[0].effect != Effect::Panics);
            let detail = match (&here[0].through, callee) {
                (Some(through), _) => format!(" in `{through}`"),
                (None, Some(callee)) => format!(" (`{callee}`)"),
                (None, None) => String::new(),
            };
            (Some(&here[0].location), label(&effects, here[0].kind) + &printable(&detail))
        });
        pieces.push(format!("{}\n", styled(HEADING, printable(&in_function[0][0].function))));
        pieces.push(snippet::render(&view.program, &Vec::from_iter(remarks)));
    }
    pieces.push(summary_of_sites(places.iter().map(|here| here[0].kind)));
    output::print_all(pieces)
}

pub fn print_chains(view: &View, name: &str, effect: Effect, is_json: bool) -> Result<(), Failure> {
    let (definitions, mut pieces) = (view.select(&[name.to_owned()])?, Vec::new());
    for definition in &definitions {
        let explain = || view.program.explain_effect(view.db, definition, effect);
        let Some(found) = analysing(&definition.instances, explain)? else {
            let why = match definition.instances.is_empty() {
                true => why_not_analysed(definition),
                false => "nothing in this build polls its future",
            };
            return Err(Failure::new(format_args!("`{}` is not analysed: {why}", definition.name)));
        };
        if is_json {
            pieces.push(json::lines(&[rows::source_chain(
                view.db,
                &view.program,
                definition,
                &found,
            )?]));
            continue;
        }
        let mut text = format!(
            "{}{} {}",
            if pieces.is_empty() { "" } else { "\n" },
            styled(HEADING, printable(&definition.name)),
            styled(style(found.verdict), found.verdict.phrase(effect))
        );
        if definitions.len() > 1 {
            let _ = write!(text, "  {}", printable(&definition.location.to_string()));
        }
        if definition.instances.len() > 1
            && found.verdict != Verdict::Never
            && let Some(instance) = view
                .db
                .function_name(found.instance)?
                .demangled()
                .filter(|it| *it != definition.name)
        {
            let _ =
                write!(text, "  {}", styled(FAINT, format_args!("(in {})", printable(&instance))));
        }
        pieces.push(format!("{text}\n{}", listing(&view.program, &found)));
    }
    output::print_rows(pieces, is_json)
}

/// The way through libraries to the site, by its ends if it is long.
pub fn way_inside(found: &EffectExplanation) -> Option<String> {
    let quoted = |names: &[String]| format!("`{}`", names.join("` -> `"));
    let way = match &found.inside[..] {
        [] => return None,
        all @ ([_] | [_, _] | [_, _, _]) => quoted(all),
        [first, between @ .., last] => format!("`{first}` -> {} more -> `{last}`", between.len()),
    };
    let guess = if found.is_guess { ", with a likely target for an indirect call" } else { "" };
    Some(format!("through {way}{guess}"))
}

fn listing(program: &Program, found: &EffectExplanation) -> String {
    let mut text = String::new();
    for call in &found.calls {
        if let Some(location) = &call.location {
            text += &snippet::underlined(program, location, 1, [&call.message, ""]);
        }
    }
    let way = way_inside(found);
    if let Some(site) = &found.site {
        let remark = site.reason.as_ref().or(way.as_ref()).map_or("", String::as_str);
        text += &snippet::underlined(program, &site.location, site.length, [&site.message, remark]);
    }
    let has_reason = found.site.as_ref().is_none_or(|site| site.reason.is_some());
    let assumed = (!found.assumed.is_empty())
        .then(|| format!("this rests on what is assumed of `{}`", found.assumed.join("`, `")));
    let notes =
        [("note", way.filter(|_| has_reason)), ("note", assumed), ("help", found.help.clone())];
    for (title, note) in notes.iter().filter_map(|(title, note)| Some((title, note.as_ref()?))) {
        let lines = Vec::from_iter(note.lines().map(printable));
        let _ = writeln!(text, "  {}: {}", styled(HEADING, title), lines.join("\n      "));
    }
    text
}
