//! The chain of an effect, on the user's own lines.

use attrium_analysis::effects::{SiteKind as Kind, Step};
use attrium_db::{Db, Symbol};

use super::frames::{Anchor, Frame};
use super::sites::SourceSite;
use crate::effects::walk::{Goal, Hop, Start, Walk, shortest_chain};
use crate::source::names::path_of_symbol;
use crate::source::program::{Definition, Program};
use crate::source::steps::SourceStep;
use crate::{Effect, Function, Name, Result, Snapshot, Verdict};

/// Why a source function has its verdict on one effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectExplanation {
    /// The effect.
    pub effect: Effect,
    /// The verdict.
    pub verdict: Verdict,
    /// The function of the IR that the chain starts in.
    pub instance: Function,
    /// The user's calls that lead to the site, the outermost first.
    pub calls: Vec<SourceStep>,
    /// Where the chain leaves the user's code. `None` if the verdict is `never`.
    pub site: Option<SourceSite>,
    /// The library functions from there on, the outermost first. The chain stops at the entry of the panic or of the
    /// allocator.
    pub inside: Vec<String>,
    /// The chain goes through an indirect call, to a function that the program stores where its target comes from.
    pub is_guess: bool,
    /// For `unknown`, what would settle it.
    pub help: Option<String>,
    /// For `never`, the external functions whose assumptions it rests on.
    pub assumed: Vec<String>,
}

impl Program<'_> {
    /// The shortest chain from `definition` to where `effect` starts, or else to what hides it. `None` if the
    /// function is not analysed.
    pub fn explain_effect(
        &self,
        db: &Snapshot,
        definition: &Definition,
        effect: Effect,
    ) -> Result<Option<EffectExplanation>> {
        let Some(&instance) = definition.instances.first() else { return Ok(None) };
        if self.is_unpolled(db, definition)? {
            return Ok(None);
        }
        let (snapshot, starts) = (db, self.starts(db, definition)?);
        db.read(|db| {
            Some(match shortest_chain(db, self.verdicts(db), &starts, effect.as_set()) {
                Some(chain) => {
                    let instance = snapshot.function_handle(chain[0].function).unwrap_or(instance);
                    self.explanation(db, (instance, effect), &chain)
                }
                None => {
                    let assumed = self.assumed_behind(db, &starts, effect);
                    let assumed = assumed.into_iter().map(|(name, _)| name).collect();
                    EffectExplanation { assumed, ..EffectExplanation::never(instance, effect) }
                }
            })
        })
    }

    /// The assumed functions that the starts lead to, in name order, each with the place of an assumption.
    pub(super) fn assumed_behind(
        &self,
        db: &dyn Db,
        starts: &[Start],
        effect: Effect,
    ) -> Vec<(String, usize)> {
        let Some(all) = &self.assumptions else { return Vec::new() };
        let goal = (effect.as_set(), Goal::Assumed);
        let mut walk = Walk::new(db, self.verdicts(db), starts, goal, |_, _: &Step, (): &()| ());
        let callees = std::iter::from_fn(|| walk.next_site()).filter_map(|hop| hop.site().1);
        let with_source = |callee| {
            let covers = |&&at: &&usize| all.contracts.assumptions[at].never.contains(&effect);
            Some((self.function_name(db, callee), *all.sources.get(&callee)?.iter().find(covers)?))
        };
        let mut found: Vec<_> = callees.filter_map(with_source).collect();
        found.sort();
        found.dedup();
        found
    }

    pub(super) fn explanation<M>(
        &self,
        db: &dyn Db,
        (instance, effect): (Function, Effect),
        chain: &[Hop<'_, M>],
    ) -> EffectExplanation {
        let mut found = EffectExplanation::never(instance, effect);
        let (mut last, mut is_guess) = (None::<Anchor>, false);
        for hop in chain {
            for frame in self.hop_frames(db, hop) {
                match frame {
                    Frame::Library(name) => found.inside.push(name),
                    Frame::Own(next) => {
                        let folded = std::mem::take(&mut found.inside);
                        found.calls.extend(last.and_then(|it| call(it, &next, folded, is_guess)));
                        (last, is_guess) = (Some(next), false);
                    }
                }
            }
            is_guess |= hop.is_guess;
            found.is_guess |= hop.is_guess;
        }
        found.inside.dedup();
        found.site = self.site(db, effect, chain);
        let (kind, callee) = chain[chain.len() - 1].site();
        found.verdict = if kind.hides() { Verdict::Unknown } else { Verdict::May };
        let assume = callee.filter(|_| matches!(kind, Kind::External | Kind::Replaceable)).map(|it| {
            let name = path_of_symbol(&Name::global(Symbol::of(db, it).name(db)));
            format!("if `{name}` never {effect}, say so in attrium.toml:\n[[assume]]\nfunctions = [{name:?}]\nnever = [\"{effect}\"]")
        });
        found.help = assume.or_else(|| {
            let SourceSite { function, kind, .. } = found.site.as_ref().filter(|_| kind.hides())?;
            Some(format!(
                "if the code that runs here never {effect}, say so in attrium.toml:\n[[allow]]\nfunctions = [{function:?}]\nkinds = [\"{kind}\"]\neffects = [\"{effect}\"]\nreason = \"...\""
            ))
        });
        found
    }
}

impl EffectExplanation {
    fn never(instance: Function, effect: Effect) -> Self {
        let (calls, site, inside, is_guess, help, assumed) = Default::default();
        Self {
            effect,
            verdict: Verdict::Never,
            instance,
            calls,
            site,
            inside,
            is_guess,
            help,
            assumed,
        }
    }
}

/// The step from one line of the user's to the next. Entering a function's own closure needs none.
fn call(from: Anchor, to: &Anchor, mut folded: Vec<String>, is_guess: bool) -> Option<SourceStep> {
    let (callee, rest) = (&to.function, to.function.strip_prefix(&from.function));
    if rest.is_some_and(|rest| rest.starts_with("::{") || rest.starts_with("::(lambda"))
        && !is_guess
    {
        return None;
    }
    folded.dedup();
    let through = folded.first().map(|it| format!(" through `{it}`")).unwrap_or_default();
    let message = match is_guess {
        true => format!(
            "may call `{callee}`{through}, which the program stores as a target of this call"
        ),
        false => format!("calls `{callee}`{through}"),
    };
    Some(SourceStep { function: from.function, location: Some(from.location), folded, message })
}
