//! The places in the user's code where effects start or are hidden.

use attrium_analysis::effects::{Action, SiteKind as Kind, Step};
use attrium_db::queries::effects::guessed_steps;
use attrium_db::{Db, Symbol};
use attrium_ir::SymbolId;
use rustc_hash::FxHashSet;

use super::frames::{Anchor, Frame};
use super::text;
use crate::effects::walk::{Goal, Hop, Marker, Start, Walk};
use crate::source::program::{Definition, Location, Program};
use crate::{Effect, Result, SiteKind, Snapshot, Verdict};

/// The last line of the user's on the way to where an effect starts, or to where it is hidden.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceSite {
    /// Where the expression starts.
    pub location: Location,
    /// How many bytes of the line it seems to take. At least one.
    pub length: u32,
    /// The [name](Definition::name) of the function that the line is in.
    pub function: String,
    /// The effect.
    pub effect: Effect,
    /// `May`, or `Unknown` if the site only hides the effect.
    pub verdict: Verdict,
    /// What happens in the end.
    pub kind: SiteKind,
    /// The library function that the line calls, if the effect starts somewhere inside that.
    pub through: Option<String>,
    /// The function that starts or hides the effect, such as `malloc`.
    pub callee: Option<String>,
    /// What happens, as a lower-case sentence. Names stand between backticks.
    pub message: String,
    /// For a check, why it is not proved to pass.
    pub reason: Option<String>,
}

pub(super) type Mark = Option<Anchor>;

impl Program<'_> {
    /// Every site that a call to one of `definitions` can come to, in the order of the source. One that is inside a
    /// library is placed at the user's call. An indirect call is a site itself, and is not followed.
    pub fn effect_sites(
        &self,
        db: &Snapshot,
        definitions: &[Definition],
    ) -> Result<Vec<SourceSite>> {
        db.prefetch_effects(&Vec::from_iter(definitions.iter().flat_map(Definition::hosts)))?;
        let mut starts = Vec::new();
        for definition in definitions {
            starts.extend(self.starts(db, definition)?);
        }
        let mut sites = db.read(|db| {
            let of = |&effect: &Effect| {
                let mut sites = Vec::new();
                self.each_site(db, &starts, effect, |site, _| sites.push(site));
                sites
            };
            Vec::from_iter(Effect::ALL.iter().flat_map(of))
        })?;
        sites.sort_by(|a, b| (&a.location, a.effect, a.kind).cmp(&(&b.location, b.effect, b.kind)));
        Ok(sites)
    }

    fn marker<'a>(&'a self, db: &'a dyn Db) -> impl Marker<Mark> + 'a {
        move |function: SymbolId, step: &Step, before: &Mark| {
            // The user's own function has its own lines, so it need not be entered for each of its callers.
            let own = match step.action {
                Action::Call(callee) => self.function_frame(db, callee).own(),
                Action::Site(..) => None,
            };
            own.or_else(|| self.anchor(db, function, step)).or_else(|| before.clone())
        }
    }

    /// Gives `visit` each site of `effect` with its shortest chain, the nearest first.
    pub(super) fn each_site<'db>(
        &'db self,
        db: &'db dyn Db,
        starts: &[Start],
        effect: Effect,
        mut visit: impl FnMut(SourceSite, &[Hop<'db, Mark>]),
    ) {
        let goal = (effect.as_set(), Goal::Any);
        let mut walk = Walk::new(db, self.verdicts(db), starts, goal, self.marker(db));
        let (mut visited, mut listed) = (FxHashSet::default(), FxHashSet::default());
        while let Some(last) = walk.next_site() {
            db.unwind_if_revision_cancelled();
            if !visited.insert((last.mark.clone(), last.site(), last.holder())) {
                continue;
            }
            let chain = walk.chain(last);
            let Some(mut site) = self.site(db, effect, &chain) else { continue };
            if site.kind.0 == Kind::IndirectCall
                && self.is_likely(db, effect, &chain[chain.len() - 1])
            {
                site.verdict = Verdict::May;
            }
            // Each external function may need an assumption of its own.
            let hidden = site.callee.clone().filter(|_| site.kind.hides());
            if listed.insert((site.location.clone(), site.function.clone(), site.kind, hidden)) {
                visit(site, &chain);
            }
        }
    }

    /// Whether a likely target of an indirect call may have the effect.
    fn is_likely(&self, db: &dyn Db, effect: Effect, call: &Hop<'_, Mark>) -> bool {
        let guessed = guessed_steps(db, Symbol::of(db, call.function)).iter();
        guessed.filter(|it| it.path == call.step.path).any(|it| {
            matches!(it.action, Action::Call(target) if self.verdicts(db).of(db, target).may.contains(effect.as_set()))
        })
    }

    /// The site that a chain ends in. `None` if it has no line of the user's.
    pub(super) fn site<M>(
        &self,
        db: &dyn Db,
        effect: Effect,
        chain: &[Hop<'_, M>],
    ) -> Option<SourceSite> {
        let last = chain.last()?;
        let is_own = |hop: &Hop<'_, M>| self.anchor(db, hop.function, hop.step).is_some();
        let tail = &chain[chain.iter().rposition(is_own)?..];
        let (mut anchor, mut inside) = (None, Vec::new());
        for frame in tail.iter().flat_map(|hop| self.hop_frames(db, hop)) {
            match frame {
                Frame::Own(own) => (anchor, inside) = (Some(own), Vec::new()),
                Frame::Library(name) => inside.push(name),
            }
        }
        let Anchor { location, function } = anchor?;
        let line = self.line(&location).unwrap_or_default();
        let code =
            location.column.checked_sub(1).and_then(|at| line.get(at as usize..)).unwrap_or("");
        let (kind, callee) = last.site();
        let (kind, callee) =
            (refined(kind, code, &inside), callee.map(|it| self.function_name(db, it)));
        let call = last.step.path.last().copied().filter(|_| inside.is_empty());
        Some(SourceSite {
            length: text::expression(code, kind).len().max(1) as u32,
            verdict: if kind.hides() { Verdict::Unknown } else { Verdict::May },
            message: SiteKind(kind).message(callee.as_deref().filter(|_| kind == last.site().0)),
            reason: self.why_it_stays(db, kind, code, call),
            through: inside.into_iter().next().filter(|it| Some(it) != callee.as_ref()),
            kind: SiteKind(kind),
            location,
            function,
            effect,
            callee,
        })
    }

    /// The outermost first. An alias or a declaration, which only leads on, has none.
    pub(super) fn hop_frames<M>(&self, db: &dyn Db, hop: &Hop<'_, M>) -> Vec<Frame> {
        match (&*hop.step.path, hop.step.action) {
            ([], Action::Call(_)) => Vec::new(),
            ([], Action::Site(..)) => vec![self.function_frame(db, hop.function)],
            (path, _) => path.iter().flat_map(|&call| self.frames(db, call)).collect(),
        }
    }
}

/// What the source shows beyond the callee's name. `inside` are the library's frames.
fn refined(kind: Kind, code: &str, inside: &[String]) -> Kind {
    let is_lock = |name: &String| ["Mutex", "RwLock", "Once::"].iter().any(|it| name.contains(it));
    let is_in =
        |names: &[&str]| inside.iter().any(|it| names.iter().any(|name| it.ends_with(name)));
    match kind {
        Kind::Panic
            if inside.is_empty() && code.trim_start_matches("debug_").starts_with("assert") =>
        {
            Kind::Assertion
        }
        Kind::Panic if is_in(&["::index", "::index_mut", "::split_at", "::split_at_mut"]) => {
            Kind::Bounds
        }
        Kind::SystemCall | Kind::Wait if inside.iter().any(is_lock) => Kind::Lock,
        _ => kind,
    }
}
