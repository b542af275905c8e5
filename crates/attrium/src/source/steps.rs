//! The steps of an explanation, moved to the user's own lines and words.

use attrium_db::queries;
use attrium_ir::Op;

use super::frames::Frame;
use super::intrinsics::Intrinsic;
use super::language::Language;
use super::names::{brief, of_symbol};
use super::program::{Location, Program};
use crate::{
    AttributeKind, Explanation, Function, Instruction, Name, Position, Result, Snapshot, Step,
};

/// One step of a [`SourceExplanation`](super::SourceExplanation): a place in the user's code, or a whole stretch inside libraries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceStep {
    /// The user's function that it is in, or the last of `folded`.
    pub function: String,
    /// `None` inside a library, and for a step that has no place.
    pub location: Option<Location>,
    /// The library functions that the step goes through, the outermost first. `message` is about the last.
    pub folded: Vec<String>,
    /// What happens there, as a lower-case sentence. Names stand between backticks.
    pub message: String,
}

/// The analyses speak of IR. These are the same things to a programmer.
const VOCABULARY: &[(&str, &str)] = &[
    ("stack slot", "local variable"),
    ("to the stack or a constant", "to a local variable or a constant"),
    ("it has no `ret` of a value", "it has no `return` of a value"),
    ("it invokes ", "it calls "),
    (
        "is only declared, and its attributes do not promise it",
        "has no body in this build, and its declaration does not promise it",
    ),
    ("is only declared", "has no body in this build"),
    ("it is written in the header", "its declaration or its type says so"),
    ("the other attributes in the header", "its declaration"),
    (
        "memory that may be neither local nor an argument's",
        "a global, or other memory that no argument points to directly",
    ),
    (", whose facts are deduced from its body", ", of which the same holds"),
    (", whose facts are its written attributes", ", whose declaration promises it"),
    (", whose facts come from its specification", ", whose specification promises it"),
    ("call back into the module", "call back into the program"),
    ("the local function ", ""),
    ("a convergent call", "this call"),
    ("may capture it", "may keep it"),
    ("the callee may hand", "this call may hand"),
    (
        "this loop is counted, or must make progress and has no way to",
        "this loop is counted, or has no side effects and so may be assumed to end",
    ),
    ("the callee's header", "the callee's declaration"),
    ("points to a dead slot", "points to a local variable that is gone"),
    ("is not known to be nofree and nosync", "may free memory or synchronise with another thread"),
    ("other modules can call", "code in other files can call"),
];

const RUST_VOCABULARY: &[(&str, &str)] = &[
    ("an exception leaves the function", "a panic unwinds out of the function"),
    ("may throw", "may unwind"),
];

/// A chain about a whole function may turn to one pointer, which the verdict has not named.
const POINTER_VOCABULARY: &[(&str, &str)] = &[
    ("it is passed", "the pointer is passed"),
    ("it is stored", "the pointer is stored"),
    ("through it", "through the pointer"),
    ("free it", "free the pointer"),
    ("may keep it", "may keep the pointer"),
    ("holds it", "holds the pointer"),
];

impl Program<'_> {
    /// The steps of any explanation, each at its innermost frame in the user's code. What only moves a value about
    /// is left out, each stretch inside libraries becomes one step, and a chain ends where it enters a library's
    /// code for failing.
    pub fn steps(&self, db: &Snapshot, explanation: &Explanation) -> Result<Vec<SourceStep>> {
        let (mut steps, is_chain) = (Vec::<SourceStep>::new(), !explanation.holds);
        for (at, step) in explanation.steps.iter().enumerate() {
            let later = &explanation.steps[at + 1..];
            let is_failing = is_chain && at > 0 && self.only_fails(db, step, later)?;
            let is_last = is_failing || is_chain && later.is_empty();
            if !is_last && is_plumbing(db, step, explanation.holds)? {
                continue;
            }
            let mut new =
                self.place(db, step.function, step.instruction.filter(|_| !is_failing))?;
            new.message = match is_failing {
                true => format!(
                    "`{}` never returns, but what it does on the way counts too",
                    new.function
                ),
                false => self.message(db, explanation, step, later.first())?,
            };
            if step.instruction.is_none() && new.message.starts_with("and ") {
                new.location = None;
            }
            let is_library = |step: &SourceStep| step.location.is_none() && !step.folded.is_empty();
            if let Some(mut last) =
                steps.pop_if(|last| is_chain && is_library(last) && is_library(&new))
            {
                last.folded.append(&mut new.folded);
                last.folded.dedup();
                new.folded = last.folded;
            }
            if is_last || !steps.contains(&new) {
                steps.push(new);
            }
            if is_last {
                break;
            }
        }
        Ok(steps)
    }

    /// Whether the step is inside a library function that never returns, and the chain does not come back out.
    fn only_fails(&self, db: &Snapshot, step: &Step, later: &[Step]) -> Result<bool> {
        Ok(step.instruction.is_some()
            && db.deduce_attrs(step.function)?.function().holds(AttributeKind::NoReturn)
            && later.iter().chain([step]).all(|it| self.definition_of(it.function).is_none()))
    }

    fn message(
        &self,
        db: &Snapshot,
        explanation: &Explanation,
        step: &Step,
        next: Option<&Step>,
    ) -> Result<String> {
        let (root, callee) = (explanation.position, step.depends_on.map(|(position, _)| position));
        let is_rust =
            self.definition_of(root.function()).is_some_and(|it| it.language == Language::Rust);
        let is_about_function = matches!(root, Position::Function(_)) && !explanation.holds;
        let vocabulary = (VOCABULARY.iter())
            .chain(RUST_VOCABULARY.iter().filter(|_| is_rust))
            .chain(POINTER_VOCABULARY.iter().filter(|_| is_about_function));
        let message =
            vocabulary.fold(step.message.clone(), |text, (ir, source)| text.replace(ir, source));
        let others = callee.map(Position::function).into_iter().chain(next.map(|it| it.function));
        let message =
            self.with_source_names(db, message, others.chain([step.function, root.function()]))?;
        let Some(Position::Parameter(callee, index)) =
            callee.filter(|_| !explanation.holds && message.ends_with('`'))
        else {
            return Ok(message);
        };
        let callee = db.linked_definition(callee)?.unwrap_or(callee);
        let signature =
            self.definition_of(callee).map(|_| db.source_signature(callee)).transpose()?;
        let name = signature.flatten().and_then(|it| it.parameter_at(index)?.name.clone());
        let pointer = if message.starts_with("it calls") { " with a pointer" } else { "" };
        Ok(format!(
            "{message}{pointer}{}",
            name.map(|name| format!(" as `{name}`")).unwrap_or_default()
        ))
    }

    /// A step with no message yet, at an instruction or else at the function's header.
    pub(super) fn place(
        &self,
        db: &Snapshot,
        function: Function,
        instruction: Option<Instruction>,
    ) -> Result<SourceStep> {
        let frames = instruction.map(|it| db.source_frames(it)).transpose()?.unwrap_or_default();
        let own =
            frames.iter().enumerate().find_map(|(at, it)| Some((at, self.own(&it.location)?)));
        let is_foreign = |it: &&Frame| self.own(&it.function.location).is_none();
        let inlined = |end: usize| {
            frames[..end]
                .iter()
                .rev()
                .filter(is_foreign)
                .map(|it| brief(&it.function.name, it.function.language))
        };
        let message = String::new();
        Ok(match (own, self.definition_of(db.linked_definition(function)?.unwrap_or(function))) {
            (Some((at, location)), _) => {
                let function = frames[at].function.name.clone();
                SourceStep {
                    function,
                    location: Some(location),
                    folded: inlined(at).collect(),
                    message,
                }
            }
            (None, Some(it)) => {
                let (function, location) = (it.name.clone(), Some(it.location.clone()));
                SourceStep { function, location, folded: inlined(frames.len()).collect(), message }
            }
            (None, None) => {
                let mut folded = vec![self.name_of(db, function)?];
                folded.extend(inlined(frames.len().saturating_sub(1)));
                SourceStep {
                    function: folded[folded.len() - 1].clone(),
                    location: None,
                    folded,
                    message,
                }
            }
        })
    }

    /// `text` with the source names of `functions` in place of their symbols.
    pub(super) fn with_source_names(
        &self,
        db: &Snapshot,
        mut text: String,
        functions: impl IntoIterator<Item = Function>,
    ) -> Result<String> {
        for function in functions {
            let symbol = db.function_name(function)?.in_message();
            if symbol.starts_with('`') && text.contains(&symbol) {
                text = text.replace(&symbol, &format!("`{}`", self.name_of(db, function)?));
            }
        }
        // What is left with a sigil is not mangled.
        let word = |word: &str| match word.strip_prefix('@') {
            Some(rest) => {
                let name = rest.trim_end_matches([',', ':', '.']);
                let words = match Intrinsic::of(name) {
                    Some(intrinsic) => intrinsic.in_message(),
                    None => format!("`{}`", of_symbol(&Name::global(name))),
                };
                words + &rest[name.len()..]
            }
            None => word.to_owned(),
        };
        Ok(text.split(' ').map(word).collect::<Vec<_>>().join(" "))
    }
}

/// Whether the step only follows a value from one instruction to the next, or lies in a prologue.
fn is_plumbing(db: &Snapshot, step: &Step, holds: bool) -> Result<bool> {
    let Some(instruction) = step.instruction else { return Ok(false) };
    let body = db.read_body(instruction.owner, queries::body)?;
    let Some(op) = body.map(|body| body.insts[instruction.id].op) else { return Ok(false) };
    Ok(match op {
        _ if step.depends_on.is_some() => false,
        Op::Gep(_)
        | Op::Phi
        | Op::Select
        | Op::InsertValue
        | Op::ExtractValue
        | Op::Alloca { .. } => true,
        Op::Load { .. } | Op::Cast(_) if !holds => true,
        _ => db.source_frames(instruction)?.is_empty() || holds && step.message.contains("stack"),
    })
}
