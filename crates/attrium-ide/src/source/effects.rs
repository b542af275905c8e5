//! Effects in words.

use attrium::source::{Definition, EffectExplanation, Program, SourceSite};
use attrium::{Effect, Function, Result, Snapshot, Verdict};

use super::chain::{self, Link};
use crate::markup::{Markup, grouped, listed};

/// Such as "may allocate or panic".
pub(super) fn phrase(verdict: Verdict, effects: &[Effect]) -> String {
    let word = |it: &Effect| if verdict == Verdict::Never { it.keyword() } else { it.verb() };
    let mut phrase = effects.first().map(|&it| verdict.phrase(it)).unwrap_or_default();
    for (index, effect) in effects.iter().enumerate().skip(1) {
        phrase += if index + 1 == effects.len() { " or " } else { ", " };
        phrase += word(effect);
    }
    phrase
}

pub(super) fn site_words(site: &SourceSite) -> String {
    let through = site.through.as_ref().filter(|it| !site.message.contains(*it));
    let inside = through.map(|it| format!("in `{it}`, ")).unwrap_or_default();
    let reason = site.reason.as_ref().map(|it| format!(", as {it}")).unwrap_or_default();
    format!("{inside}{}{reason}", site.message)
}

/// The calls, and then the site.
pub(super) fn links(explanation: &EffectExplanation) -> Vec<Link> {
    let site = explanation.site.iter().map(|it| (site_words(it), Some(it.location.clone())));
    chain::links(&explanation.calls).into_iter().chain(site).collect()
}

/// Effects that have one cause share a line.
pub(super) fn describe(
    db: &Snapshot,
    program: &Program,
    definition: &Definition,
    markup: &mut Markup,
) -> Result<()> {
    let mut all = Vec::new();
    for &effect in Effect::ALL {
        all.extend(program.explain_effect(db, definition, effect)?);
    }
    let mut groups =
        grouped(all.iter().map(|it| ((it.verdict, links(it), &it.assumed), it.effect)));
    groups.sort_by_key(|((verdict, ..), _)| *verdict != Verdict::Never);
    for ((verdict, links, assumed), effects) in groups {
        let mut heading = phrase(verdict, &effects);
        if !assumed.is_empty() {
            let names = Vec::from_iter(assumed.iter().map(|it| format!("`{it}`")));
            heading += &format!(", by what is assumed of {}", listed(&names, 3));
        }
        chain::add(markup, &heading, &links);
    }
    Ok(())
}

/// What holds of all of `instances`, which are a library's and have no lines to show.
pub(super) fn describe_library(
    db: &Snapshot,
    instances: &[Function],
    markup: &mut Markup,
) -> Result<()> {
    let all = instances.iter().map(|&it| db.effects(it)).collect::<Result<Vec<_>>>()?;
    let worst = |effect| {
        let is_found = |verdict: &Verdict| all.iter().any(|it| it.get(effect) == *verdict);
        [Verdict::May, Verdict::Unknown].into_iter().find(is_found).unwrap_or(Verdict::Never)
    };
    for (verdict, effects) in grouped(Effect::ALL.iter().map(|&it| (worst(it), it))) {
        markup.item(0, &phrase(verdict, &effects), None);
    }
    Ok(())
}
