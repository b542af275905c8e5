//! Comparisons with one outcome and code that cannot run, in every copy of a place.

use std::collections::BTreeMap;

use attrium_analysis::ranges::Point;
use attrium_db::queries;
use attrium_ir::{BlockId, InstId, Op, VerifiedBody};
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;

use super::debug_body::CopyId;
use super::language::Language;
use super::lines::Copies;
use super::program::{Definition, Location, Program};
use super::variables::Described;
use crate::{Function, RangeFinding, Result, Snapshot};

/// Something that ranges show about a place in the source, in every instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The operator of the comparison, or the start of the code that cannot run.
    pub location: Location,
    /// The outcome of the comparison; `None` if no execution with defined behaviour gets there.
    pub outcome: Option<bool>,
    /// One of the functions of the IR that have it.
    pub function: Function,
}

/// What the instructions at one place show.
struct Evidence {
    function: Function,
    copies: FxHashSet<(Function, CopyId)>,
    is_live: bool,
    /// The copies that have a comparison there which can run, and the outcomes of those.
    comparing: FxHashSet<(Function, CopyId)>,
    outcomes: FxHashSet<Option<bool>>,
}

#[derive(Default)]
struct Survey {
    places: BTreeMap<Location, Evidence>,
    /// The places in each stretch of dead code.
    stretches: Vec<Vec<Location>>,
    copy_count: usize,
}

impl Program<'_> {
    /// The comparisons of `definition` that have one outcome and the code that cannot run, in the order of the source.
    ///
    /// A comparison counts only where the line shows its operator, which rustc's places do not. A compiler makes
    /// comparisons of its own, and may turn them round.
    pub fn findings(&self, db: &Snapshot, definition: &Definition) -> Result<Vec<Finding>> {
        let mut survey = Survey::default();
        for copies in self.copies(db, definition)? {
            if !self.survey(db, &copies, &mut survey)? {
                return Ok(Vec::new());
            }
        }
        let Survey { places, stretches, copy_count } = survey;
        let finding = |location: &Location, outcome| Finding {
            location: location.clone(),
            outcome,
            function: places[location].function,
        };
        let is_dead = |&it: &&Location| {
            !places[it].is_live
                && places[it].copies.len() == copy_count
                && self.text_at(it).is_none_or(|text| !text.starts_with('}'))
        };
        let starts = stretches.iter().filter_map(|stretch| stretch.iter().filter(is_dead).min());
        let mut findings: Vec<_> = starts.map(|start| finding(start, None)).collect();
        let is_operator = |text: String| {
            ["<", ">", "==", "!="].iter().any(|it| text.starts_with(it)) && !text.starts_with("<=>")
        };
        for (location, evidence) in places.iter().filter(|_| definition.language != Language::Rust)
        {
            if let [&Some(outcome)] = Vec::from_iter(&evidence.outcomes)[..]
                && evidence.comparing.len() == copy_count
                && self.text_at(location).is_some_and(is_operator)
            {
                findings.push(finding(location, Some(outcome)));
            }
        }
        findings.sort_by(|a, b| a.location.cmp(&b.location));
        findings.dedup_by(|a, b| a.location == b.location);
        Ok(findings)
    }

    /// Adds what one function of the IR shows. False if it shows nothing about the source.
    fn survey(&self, db: &Snapshot, copies: &Copies, survey: &mut Survey) -> Result<bool> {
        let &Copies { function, debug, ref ids } = copies;
        let solved = db.read_function(function, |db, it| {
            let body = Described::unoptimised(db, it)?.body;
            Some((body, queries::prepared(db, it)?, queries::value_ranges(db, it)?))
        })?;
        let Some((body, prepared, ranges)) = solved else { return Ok(false) };
        let is_live = |inst| ranges.is_reachable(prepared, Point::Before(prepared.promoted(inst)));
        let mut outcomes = ArenaMap::new();
        for finding in db.range_findings(function)? {
            if let RangeFinding::ConstantComparison(comparison, outcome) = finding {
                outcomes.insert(comparison.id, outcome);
            }
        }
        let (starts, mut stretches) = (dead_stretches(body, is_live), BTreeMap::<_, Vec<_>>::new());
        for (inst, innermost) in debug.located() {
            let own = debug.frames(innermost).find(|&it| ids.contains(&debug.copy_of(it)));
            let Some((place, location)) =
                own.and_then(|it| Some((it, self.own(&debug.location(it))?)))
            else {
                continue;
            };
            let (data, copy) = (&body.insts[inst], (function, debug.copy_of(place)));
            let evidence = survey.places.entry(location.clone()).or_insert_with(|| {
                let (copies, comparing, outcomes) = Default::default();
                Evidence { function, copies, is_live: false, comparing, outcomes }
            });
            evidence.copies.insert(copy);
            evidence.is_live |= is_live(inst);
            match (data.op, starts.get(data.block)) {
                (Op::ICmp(_), _) if is_live(inst) && place == innermost => {
                    evidence.comparing.insert(copy);
                    evidence.outcomes.insert(outcomes.get(inst).copied());
                }
                // A jump or a return may be the compiler's own.
                (
                    Op::Store { .. }
                    | Op::Load { .. }
                    | Op::Call(_)
                    | Op::Invoke(_)
                    | Op::Binary(_),
                    Some(&start),
                ) if !is_live(inst) => stretches.entry(start).or_default().push(location),
                _ => {}
            }
        }
        survey.stretches.extend(stretches.into_values());
        survey.copy_count += ids.len();
        Ok(true)
    }

    /// The rest of the line, from a column in bytes.
    fn text_at(&self, location: &Location) -> Option<String> {
        Some(self.line(location)?.get(location.column.checked_sub(1)? as usize..)?.to_owned())
    }
}

/// For each block that ends in dead code, the highest such block that dominates it with no live one between.
/// What cleans up after an exception is left out.
fn dead_stretches(
    body: &VerifiedBody,
    is_live: impl Fn(InstId) -> bool,
) -> ArenaMap<BlockId, BlockId> {
    let (mut starts, mut cleanups) =
        (ArenaMap::<_, BlockId>::new(), ArenaMap::<BlockId, ()>::new());
    for &block in body.flow.cfg.reverse_post_order() {
        let parent = body.flow.dominators.parent(block);
        let is_pad =
            |inst: InstId| matches!(body.insts[inst].op, Op::LandingPad { .. } | Op::CleanupPad);
        if parent.is_some_and(|it| cleanups.contains_idx(it)) || body.block_insts(block).any(is_pad)
        {
            cleanups.insert(block, ());
        } else if !is_live(body.terminator(block)) {
            starts.insert(block, parent.and_then(|it| starts.get(it).copied()).unwrap_or(block));
        }
    }
    starts
}
