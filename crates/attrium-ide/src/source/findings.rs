//! Broken contracts, and the places where effects start.

use attrium::contracts::Place;
use attrium::source::{Fault, Location, Program, Violation};
use attrium::{Effect, Result, Snapshot, Verdict};

use super::effects::{links, phrase, site_words};
use crate::markup::listed;

/// Where a [`Finding`] or a step of it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spot {
    /// In a source file, with a length in bytes if that is known. Without a column it is the whole line.
    Source(Location, Option<u32>),
    /// In the text of the contracts.
    Contracts(Place),
}

/// Something to report on the user's line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// It breaks a contract, and is no mere mark.
    pub is_violation: bool,
    /// An effect's keyword, or another [rule](Fault::rule).
    pub rule: &'static str,
    /// Where to show it.
    pub spot: Spot,
    /// One line.
    pub message: String,
    /// The chain from there to the cause, and then the contract.
    pub related: Vec<(Spot, String)>,
}

/// What [`Program::verify`] finds. An effect is shown where its chain leaves the function that has the contract. Chains
/// that leave at one place count once, by the shortest.
pub fn violations(db: &Snapshot, program: &Program) -> Result<Vec<Finding>> {
    let mut seen = std::collections::HashSet::new();
    let mut found = Vec::new();
    for violation in program.verify(db)?.violations {
        let finding = of_violation(&violation);
        let is_effect = matches!(violation.fault, Fault::Effect(_));
        if !is_effect
            || seen.insert((
                finding.spot.clone(),
                finding.rule,
                violation.definition.map(|it| it.name),
            ))
        {
            found.push(finding);
        }
    }
    Ok(found)
}

fn of_violation(violation: &Violation) -> Finding {
    let (contract, mut message) = (Spot::Contracts(violation.place), violation.message.clone());
    let mut spot = violation.definition.as_ref().map(|it| Spot::Source(it.location.clone(), None));
    let mut related = Vec::new();
    match (&violation.fault, &violation.definition) {
        (Fault::Effect(explanation), Some(definition)) => {
            let links = links(explanation);
            let length = |at: &Location| {
                explanation.site.as_ref().filter(|it| it.location == *at).map(|it| it.length)
            };
            let placed = |(words, at): &(String, Option<Location>)| {
                at.as_ref().map(|at| (Spot::Source(at.clone(), length(at)), words.clone()))
            };
            related.extend(links.iter().filter_map(placed));
            spot = related.first().map(|it| it.0.clone()).or(spot);
            let doubt =
                if explanation.verdict == Verdict::May { "may" } else { "that is not proved" };
            message = format!(
                "`{}` must never {}, but {doubt}",
                definition.name,
                explanation.effect.verb()
            );
            message += &match &links[..] {
                [] => String::new(),
                [(only, _)] => format!(": {only}"),
                [(first, _), .., (last, _)] => format!(": it {first}, and in the end {last}"),
            };
            // The message has said it.
            related.retain(|_| links.len() > 1);
        }
        (Fault::NoMatch(near), _) if !near.is_empty() => {
            let names = Vec::from_iter(near.iter().map(|it| format!("`{it}`")));
            message += &format!("; it has {}", listed(&names, 3));
        }
        _ => {}
    }
    related.extend(spot.is_some().then(|| (contract.clone(), "the contract is here".into())));
    Finding {
        is_violation: true,
        rule: violation.fault.rule(),
        spot: spot.unwrap_or(contract),
        message,
        related,
    }
}

/// The places in `files` where one of `effects` may start. One that starts inside a library is at the user's call.
pub fn marks(
    db: &Snapshot,
    program: &Program,
    files: &[String],
    effects: &[Effect],
) -> Result<Vec<Finding>> {
    let is_wanted =
        |location: &Location| !effects.is_empty() && files.iter().any(|it| **it == *location.file);
    let definitions =
        Vec::from_iter(program.definitions().iter().filter(|it| is_wanted(&it.location)).cloned());
    let mut sites = program.effect_sites(db, &definitions)?;
    sites.retain(|it| {
        it.verdict == Verdict::May && effects.contains(&it.effect) && is_wanted(&it.location)
    });
    sites.dedup_by(|a, b| (&a.location, a.effect) == (&b.location, b.effect));
    let mark = |site: attrium::source::SourceSite| Finding {
        is_violation: false,
        rule: site.effect.keyword(),
        message: format!("{}: {}", phrase(Verdict::May, &[site.effect]), site_words(&site)),
        spot: Spot::Source(site.location, Some(site.length)),
        related: Vec::new(),
    };
    Ok(sites.into_iter().map(mark).collect())
}
