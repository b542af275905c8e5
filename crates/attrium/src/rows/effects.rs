//! The rows of `effects` and `verify`, and of `explain` about an effect, on IR and on a project.

use serde::{Serialize, Serializer};

use super::fields::{Origin, is_false};
use super::source::{Heading, Source};
use crate::source::{Definition, EffectExplanation, Fault, Program, SourceSite, Violation};
use crate::{
    Effect, EffectChain, EffectSite, Effects, Function, Instruction, Name, Result, SiteKind,
    Snapshot, Verdict,
};

macro_rules! as_displayed {
    ($($type:ty),*) => {$(
        /// A string, as it displays.
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}
as_displayed!(Effect, Verdict, SiteKind);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Subject {
    Ir(Origin),
    Source(Heading),
}

/// A line of `effects --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct EffectsRow {
    #[serde(flatten)]
    subject: Subject,
    allocates: Verdict,
    blocks: Verdict,
    panics: Verdict,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<Effect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    analysed: Option<bool>,
}

impl EffectsRow {
    fn new(subject: Subject, effects: Option<Effects>) -> Self {
        let [allocates, blocks, panics] = [Effect::Allocates, Effect::Blocks, Effect::Panics]
            .map(|effect| effects.map_or(Verdict::Unknown, |it| it.get(effect)));
        let is_assumed = |&effect: &Effect| effects.is_some_and(|it| it.is_assumed(effect));
        let assumed = Effect::ALL.iter().copied().filter(is_assumed).collect();
        Self {
            subject,
            allocates,
            blocks,
            panics,
            assumed,
            analysed: effects.is_none().then_some(false),
        }
    }
}

/// The [effects](Snapshot::effects) of a function of the IR.
pub fn of_function(db: &Snapshot, function: Function, effects: Effects) -> Result<EffectsRow> {
    Ok(EffectsRow::new(Subject::Ir(Origin::of(db, function)?), Some(effects)))
}

/// The [effects](Program::effects) of a source function.
pub fn of_definition(
    db: &Snapshot,
    definition: &Definition,
    effects: Option<Effects>,
) -> Result<EffectsRow> {
    Ok(EffectsRow::new(Subject::Source(Heading::new(db, definition, None)?), effects))
}

/// An instruction, or a function's header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Line {
    #[serde(flatten)]
    origin: Origin,
    /// The function that it is in.
    #[serde(skip)]
    pub function: Function,
    /// Its line in the module, counted from one.
    pub line: u32,
    /// Its text, or the first line of that.
    pub code: String,
    /// Its place in the source, as `file:line:column`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// It is an indirect call, which is only likely to lead on as shown.
    #[serde(skip_serializing_if = "is_false")]
    pub is_guess: bool,
}

impl Line {
    fn new(db: &Snapshot, function: Function, instruction: Option<Instruction>) -> Result<Self> {
        let range = instruction
            .map_or_else(|| db.function_range(function), |it| db.instruction_range(it))?;
        let place = db.line_column(function.module(), range.start, crate::ColumnUnit::Utf8)?;
        let text = db.text_in(function.module(), range)?;
        let source = instruction.map(|it| db.source_location(it)).transpose()?.flatten();
        Ok(Self {
            origin: Origin::of(db, function)?,
            function,
            line: place.line + 1,
            code: text.lines().next().unwrap_or_default().to_owned(),
            source: source.map(|it| it.to_string()),
            is_guess: false,
        })
    }
}

/// A line of `effects --sites --json` on IR.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SiteRow {
    /// Where it is; `None` for a name that is not a function's.
    #[serde(flatten)]
    pub place: Option<Line>,
    effect: Effect,
    verdict: Verdict,
    kind: SiteKind,
    callee: Option<Name>,
    /// What happens there.
    pub message: String,
}

/// One of the [sites](Snapshot::effect_sites) in the IR.
pub fn site(db: &Snapshot, site: &EffectSite) -> Result<SiteRow> {
    let function = site.instruction.map(Instruction::function).or(site.callee);
    let callee = site.callee.map(|it| db.function_name(it)).transpose()?;
    let readable =
        callee.as_ref().map(|it| it.demangled().unwrap_or_else(|| it.as_str().to_owned()));
    Ok(SiteRow {
        place: function.map(|it| Line::new(db, it, site.instruction)).transpose()?,
        effect: site.effect,
        verdict: if site.kind.hides() { Verdict::Unknown } else { Verdict::May },
        kind: site.kind,
        callee,
        message: site.kind.message(readable.as_deref()),
    })
}

/// A line of `explain --json` about an effect, on IR.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChainRow {
    #[serde(flatten)]
    origin: Origin,
    effect: Effect,
    /// The verdict.
    pub verdict: Verdict,
    /// The calls that lead to the site.
    pub calls: Vec<Line>,
    /// `None` if the verdict is `never`.
    pub site: Option<SiteRow>,
}

/// The [chain](Snapshot::explain_effect) of an effect in the IR.
pub fn chain(db: &Snapshot, function: Function, effect: Effect) -> Result<ChainRow> {
    let (origin, found) = (Origin::of(db, function)?, db.explain_effect(function, effect)?);
    let Some(EffectChain { verdict, calls, guesses, site: last }) = found else {
        return Ok(ChainRow {
            origin,
            effect,
            verdict: Verdict::Never,
            calls: Vec::new(),
            site: None,
        });
    };
    let calls = calls[..calls.len() - usize::from(last.instruction.is_some())].iter().map(|call| {
        Ok(Line {
            is_guess: guesses.contains(call),
            ..Line::new(db, call.function(), Some(*call))?
        })
    });
    Ok(ChainRow {
        origin,
        effect,
        verdict,
        calls: calls.collect::<Result<_>>()?,
        site: Some(site(db, &last)?),
    })
}

/// A line of `effects --sites --json` on a project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourceSiteRow {
    source: Source,
    code: Option<String>,
    effect: Effect,
    verdict: Verdict,
    kind: SiteKind,
    through: Option<String>,
    callee: Option<String>,
    message: String,
    reason: Option<String>,
}

/// One of the [sites](Program::effect_sites) in the source.
pub fn source_site(program: &Program, site: &SourceSite) -> SourceSiteRow {
    let SourceSite {
        location,
        function,
        effect,
        verdict,
        kind,
        through,
        callee,
        message,
        reason,
        ..
    } = site.clone();
    let (source, code) = (Source::named(&function, &location), program.line(&location));
    SourceSiteRow { source, code, effect, verdict, kind, through, callee, message, reason }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct SourceCall {
    source: Option<Source>,
    code: Option<String>,
    folded: Vec<String>,
    message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct SourceChain {
    effect: Effect,
    verdict: Verdict,
    calls: Vec<SourceCall>,
    site: Option<SourceSiteRow>,
    inside: Vec<String>,
    is_guess: bool,
    help: Option<String>,
    assumed: Vec<String>,
}

impl SourceChain {
    fn new(program: &Program, found: &EffectExplanation) -> Self {
        let EffectExplanation {
            effect, verdict, calls, site, inside, is_guess, help, assumed, ..
        } = found.clone();
        let calls = calls.into_iter().map(|step| SourceCall {
            source: step.location.as_ref().map(|it| Source::named(&step.function, it)),
            code: step.location.as_ref().and_then(|it| program.line(it)),
            folded: step.folded,
            message: step.message,
        });
        let (calls, site) = (calls.collect(), site.map(|it| source_site(program, &it)));
        Self { effect, verdict, calls, site, inside, is_guess, help, assumed }
    }
}

/// A line of `explain --json` about an effect, on a project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourceChainRow {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    chain: SourceChain,
}

/// The [chain](Program::explain_effect) of an effect in the source.
pub fn source_chain(
    db: &Snapshot,
    program: &Program,
    definition: &Definition,
    found: &EffectExplanation,
) -> Result<SourceChainRow> {
    let heading = Heading::new(db, definition, Some(found.instance))?;
    Ok(SourceChainRow { heading, chain: SourceChain::new(program, found) })
}

/// A violation in the output of `verify --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ViolationRow {
    rule: &'static str,
    message: String,
    contract: ContractPlace,
    source: Option<Source>,
    #[serde(flatten)]
    chain: Option<SourceChain>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct ContractPlace {
    line: u32,
    column: u32,
}

/// One of the violations that [`Program::verify`] found.
pub fn violation(program: &Program, violation: &Violation) -> ViolationRow {
    ViolationRow {
        rule: violation.fault.rule(),
        message: violation.message.clone(),
        contract: ContractPlace { line: violation.place.line, column: violation.place.column },
        source: violation.definition.as_ref().map(Source::of),
        chain: match &violation.fault {
            Fault::Effect(found) => Some(SourceChain::new(program, found)),
            _ => None,
        },
    }
}
