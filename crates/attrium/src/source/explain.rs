//! Explanations of attributes, on the user's own lines.

use attrium_ir::Const;
use attrium_ir::debug::Bound;

use super::attributes::{SourceAttributes, Subject, SubjectAttributes};
use super::language::Language;
use super::program::{Definition, Program};
use super::steps::SourceStep;
use super::variables::Described;
use super::words;
use crate::{Attribute, AttributeKind, Function, Position, Result, Snapshot};

/// Why a fact holds or what defeats it, in the terms of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceExplanation {
    /// Whether it holds, in every instance.
    pub holds: bool,
    /// The answer in plain words, such as "`peak` does not keep `voice`".
    pub verdict: String,
    /// What is known of the kind that was asked for, in LLVM's terms.
    pub attribute: Option<Attribute>,
    /// The instance that the steps are about. If the fact fails, it fails there.
    pub instance: Function,
    /// If the fact fails, the way to what defeats it. If it holds, what it rests on.
    pub steps: Vec<SourceStep>,
    /// What to write on a declaration to settle it.
    pub suggestion: Option<String>,
}

impl Program<'_> {
    /// The subjects that `name` stands for in `definition`: a parameter or its parts, or else a local pointer.
    pub fn subjects_named(
        &self,
        db: &Snapshot,
        definition: &Definition,
        name: &str,
    ) -> Result<Vec<Subject>> {
        let all = self.attributes(db, definition)?.into_iter().flat_map(|it| it.subjects);
        let is_part = |it: &str| {
            it.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with(['.', '+']))
        };
        let mut found: Vec<_> = all.map(|it| it.subject).collect();
        found.retain(|it| matches!(it, Subject::Variable(it) if is_part(it)));
        if let (true, Some(&instance)) = (found.is_empty(), definition.instances.first())
            && !assigned_pointers(db, instance, name)?.is_empty()
        {
            found.push(Subject::Variable(name.into()));
        }
        Ok(found)
    }

    /// The kinds that [`explain`](Self::explain) can answer for a subject, and that a programmer would ask about.
    pub fn questions(
        &self,
        db: &Snapshot,
        definition: &Definition,
        subject: &Subject,
    ) -> Result<Vec<AttributeKind>> {
        let Some(&instance) = definition.instances.first() else { return Ok(Vec::new()) };
        let all = SourceAttributes::of(db, instance, definition.language)?;
        let Some(of) = candidates(db, instance, &all, subject)?.into_iter().next() else {
            return Ok(Vec::new());
        };
        let applicable =
            of.position.map(|it| db.applicable_attributes(it)).transpose()?.unwrap_or_default();
        // These fail for nearly every function, and nobody wonders why.
        let is_rare = |kind| {
            use AttributeKind::*;
            matches!(kind, NoReturn | Returned | ReadNone | WriteOnly | NoAlias)
                && of.attributes.get(kind).is_none()
        };
        let has_range = of.subject == Subject::Result && !words::is_packed(&of);
        Ok(words::notable(&of, definition.language)
            .chain(has_range.then_some(AttributeKind::Range))
            .filter(|&it| applicable.contains(&it) && !is_rare(it))
            .collect())
    }

    /// Why an attribute holds of a subject in every instance, or what defeats it in one. `None` if it does not apply
    /// in some instance, or if the definition is [not analysed](Self::attributes).
    pub fn explain(
        &self,
        db: &Snapshot,
        definition: &Definition,
        subject: &Subject,
        kind: AttributeKind,
    ) -> Result<Option<SourceExplanation>> {
        let Some(all) = self.attributes(db, definition)? else { return Ok(None) };
        let mut chosen: Option<SubjectAttributes> = None;
        for &instance in &definition.instances {
            let own = SourceAttributes::of(db, instance, definition.language)?;
            let candidates = candidates(db, instance, &own, subject)?;
            if candidates.is_empty() {
                return Ok(None);
            }
            for candidate in candidates {
                let Some(position) = candidate.position else { return Ok(None) };
                if !db.applicable_attributes(position)?.contains(&kind) {
                    return Ok(None);
                }
                let is_weaker = |best: &SubjectAttributes| match best.attributes.holds(kind) {
                    true => !candidate.attributes.holds(kind),
                    false => {
                        best.attributes.beyond(&candidate.attributes).get(kind).is_some()
                            && !candidate.attributes.holds(kind)
                    }
                };
                if chosen.as_ref().is_none_or(is_weaker) {
                    chosen = Some(candidate);
                }
            }
        }
        let Some((position, chosen)) = chosen.and_then(|it| Some((it.position?, it))) else {
            return Ok(None);
        };
        let Some(found) = db.explain(position, kind)? else { return Ok(None) };
        let of = all.get(subject).unwrap_or(&chosen);
        let (holds, attribute) = (of.attributes.holds(kind), of.attributes.get(kind));
        let phrase = match holds {
            true => words::phrase(attribute.unwrap_or(Attribute::Keyword(kind)), of, &all),
            false => words::doubt(kind, of, &all),
        };
        let header = |message: &str| SourceStep {
            function: definition.name.clone(),
            location: Some(definition.location.clone()),
            folded: Vec::new(),
            message: message.into(),
        };
        let mut steps = match holds == found.holds {
            true => self.steps(db, &found)?,
            false => vec![header(
                "it holds of one instance, but not in the same form of all, or of the inlined copies",
            )],
        };
        steps.extend(steps.is_empty().then(|| header("nothing in the body could defeat it")));
        // Nobody edits the declarations that a library calls.
        let caller = found.steps.iter().rfind(|step| step.instruction.is_some());
        let is_own_call = caller.is_some_and(|step| self.definition_of(step.function).is_some());
        let advice = found.suggestion.as_ref().filter(|_| is_own_call);
        let suggestion = advice.and_then(|it| suggestion(it, definition.language));
        let last = found.steps.last().map(|step| step.function);
        Ok(Some(SourceExplanation {
            holds,
            verdict: format!("`{}` {phrase}", definition.name),
            attribute,
            instance: position.function(),
            steps,
            suggestion: suggestion.map(|it| self.with_source_names(db, it, last)).transpose()?,
        }))
    }
}

/// What must all have a fact for `subject` to have it in one instance.
fn candidates(
    db: &Snapshot,
    instance: Function,
    own: &SourceAttributes,
    subject: &Subject,
) -> Result<Vec<SubjectAttributes>> {
    let (None, Subject::Variable(name)) = (own.get(subject), subject) else {
        return Ok(Vec::from_iter(own.get(subject).cloned()));
    };
    let candidate = |position| {
        let (subject, attributes, position) =
            (subject.clone(), db.attributes(position)?, Some(position));
        Ok(SubjectAttributes {
            subject,
            attributes,
            ty: None,
            range: None,
            rejects_null: false,
            position,
        })
    };
    assigned_pointers(db, instance, name)?.into_iter().map(candidate).collect()
}

/// Every pointer other than null that the local variables called `name` are given; none if some cannot be seen.
fn assigned_pointers(db: &Snapshot, function: Function, name: &str) -> Result<Vec<Position>> {
    let owner = db.function_version(function)?;
    let Some(described @ Described { debug, body, .. }) =
        db.read_function(function, Described::unoptimised)?
    else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    for variable in debug
        .variables
        .values()
        .filter(|it| it.name == name && debug.inlined_at(it.place).is_none())
    {
        let assignments = described.storage(variable).assignments;
        if assignments.is_empty() {
            return Ok(Vec::new());
        }
        for (_, bound) in assignments {
            match bound {
                Bound::Local(value) if body.as_const(value) == Some(&Const::Null) => {}
                Bound::Local(value)
                    if body.type_of(value).is_pointer() && body.as_const(value).is_none() =>
                {
                    found.push(Position::Value(owner.value(value)))
                }
                _ => return Ok(Vec::new()),
            }
        }
    }
    Ok(found)
}

/// The advice about a declaration, if the language has a way to follow it.
fn suggestion(advice: &str, language: Language) -> Option<String> {
    let attribute = advice.split('`').nth(1)?;
    let spelling = match (language, attribute) {
        (Language::Rust | Language::Other, _) => return None,
        (Language::Cpp, "nounwind") => "noexcept",
        (_, "captures(none)") => "__attribute__((noescape))",
        (_, "noreturn") => "__attribute__((noreturn))",
        (_, "nonnull") => "__attribute__((returns_nonnull))",
        (_, "nocallback") => "__attribute__((leaf))",
        _ => return None,
    };
    Some(advice.replacen(attribute, spelling, 1).replace("the result of ", ""))
}
