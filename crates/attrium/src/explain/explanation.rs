//! Explanations as the public API gives them.

use attrium_db::{Db, Symbol};

use super::explainer::{ChainLimit, Explainer, RawExplanation, RawStep};
use super::question::Question;
use super::wording;
use crate::attributes::Place;
use crate::{AttributeKind, Function, Instruction, Position, Result, Snapshot};

/// Why an attribute holds at a position, or why it could not be deduced.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// What was asked about.
    pub position: Position,
    /// What was asked for.
    pub attribute: AttributeKind,
    /// The answer, as [`AttributeSet::holds`](crate::AttributeSet::holds) gives it.
    pub holds: bool,
    /// If it fails, a shortest chain from the position to the instruction or declaration that defeats
    /// it. If it holds, the things that it rests on, side by side. Never empty.
    pub steps: Vec<Step>,
    /// When the chain ends at a declaration, what to write there to settle it, in words.
    pub suggestion: Option<String>,
    /// The same as the place and the text to write, unless the attribute needs a number that only the user knows.
    pub suggested_attribute: Option<(Position, String)>,
    /// The declarations whose [assumptions](crate::Database::assume) it takes for what is known of the attribute,
    /// in name order. It is empty if as much is known without any. If the attribute holds, each has a step too.
    pub assumptions: Vec<Function>,
}

/// One step of an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The function or declaration that it is in.
    pub function: Function,
    /// `None` for the function's header.
    pub instruction: Option<Instruction>,
    /// What happens there, as a lower-case sentence in plain text. It may quote names from the IR.
    pub message: String,
    /// The callee's fact that this step turns on, which can be explained in its turn.
    pub depends_on: Option<(Position, AttributeKind)>,
}

#[salsa::tracked]
fn explanations(
    db: &dyn Db,
    function: Symbol,
    questions: Vec<Question>,
    limit: ChainLimit,
) -> Vec<RawExplanation> {
    let explainer = Explainer { db, limit };
    questions.into_iter().map(|question| explainer.explain(function, question)).collect()
}

impl Snapshot {
    /// Why `attribute` holds at `position`, or what defeats it. Where `captures` or `memory` holds in
    /// part, the worst of what remains is explained. `None` if the attribute does not apply there.
    ///
    /// ```
    /// use attrium::{AttributeKind, Position};
    ///
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("log.ll", "
    ///     declare void @log(ptr)
    ///     define void @f(ptr %p) {
    ///       call void @log(ptr %p)
    ///       ret void
    ///     }")?;
    /// let f = db.function(module, "f")?.unwrap();
    /// let why = db.explain(Position::Parameter(f, 0), AttributeKind::Captures)?.unwrap();
    /// assert!(!why.holds);
    /// assert_eq!(why.steps[0].message, "it is passed to @log");
    /// assert_eq!(why.suggestion.unwrap(), "write `captures(none)` on parameter 1 of @log, if that is true of it");
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn explain(
        &self,
        position: Position,
        attribute: AttributeKind,
    ) -> Result<Option<Explanation>> {
        Ok(self
            .explain_each(position.function(), &[(position, attribute)], ChainLimit::AcrossCalls)?
            .pop())
    }

    /// The same for several positions of one function, sharing the work, and with each chain cut where
    /// it would enter a callee's body. This is cheap enough for a hover. Questions about another
    /// function than the first's, or that do not apply, are left out.
    pub fn explain_briefly(
        &self,
        questions: &[(Position, AttributeKind)],
    ) -> Result<Vec<Explanation>> {
        let Some((first, _)) = questions.first() else { return Ok(Vec::new()) };
        self.explain_each(first.function(), questions, ChainLimit::OwnBody)
    }

    /// The answer that an explanation is for, in one line of plain text: `%p is readonly`, or
    /// `the function is not known to be nofree`.
    pub fn verdict(&self, explanation: &Explanation) -> Result<String> {
        let &Explanation { position, attribute, holds, .. } = explanation;
        let subject = match position {
            Position::Function(_) => "the function".to_owned(),
            Position::Result(_) | Position::CallResult(_) => "the result".to_owned(),
            Position::Parameter(function, index) => self
                .parameter_names(function)?
                .get(index)
                .map(ToString::to_string)
                .unwrap_or_default(),
            Position::Call(_) => "the call".to_owned(),
            Position::CallArgument(_, index) => format!("argument {}", index + 1),
            Position::Value(value) => self.value_name(value)?.to_string(),
        };
        let wanted = match attribute {
            AttributeKind::Captures | AttributeKind::Memory => format!("{attribute}(none)"),
            _ => attribute.to_string(),
        };
        use AttributeKind::{Align, Initializes, NoFpClass, Range};
        let is_noun = matches!(attribute, Align | Initializes | NoFpClass | Range);
        Ok(match (holds, self.attributes(position)?.get(attribute)) {
            (true, Some(known)) if is_noun => format!("{subject} has {known}"),
            (false, _) if is_noun => format!("{subject} is not known to have {wanted}"),
            (true, Some(known)) => format!("{subject} is {known}"),
            (true, None) => format!("{subject} is {wanted}"),
            (false, Some(known)) => format!("{subject} is {known}, and not known to be {wanted}"),
            (false, None) => format!("{subject} is not known to be {wanted}"),
        })
    }

    fn explain_each(
        &self,
        function: Function,
        asked: &[(Position, AttributeKind)],
        limit: ChainLimit,
    ) -> Result<Vec<Explanation>> {
        let (mut answers, mut questions) = (Vec::new(), Vec::new());
        for &(position, attribute) in
            asked.iter().filter(|(position, _)| position.function() == function)
        {
            if self.applicable_attributes(position)?.contains(&attribute) {
                let known = self.attributes(position)?;
                questions.push(Question { place: Place::of(position), attribute, known });
                answers.push((position, attribute, known.holds(attribute)));
            }
        }
        let found = self
            .read_function(function, |db, function| explanations(db, function, questions, limit))?;
        let explanation = |((position, attribute, holds), found): (_, &RawExplanation)| {
            let mut steps: Vec<Step> = found
                .steps
                .iter()
                .filter_map(|step| self.step(step).transpose())
                .collect::<Result<_>>()?;
            let assumptions = self.assumptions_needed(position, attribute)?;
            for &function in assumptions.iter().filter(|_| holds) {
                let name = self.read_function(function, wording::name)?;
                let message = format!("this rests on what is assumed of {name}");
                steps.push(Step { function, instruction: None, message, depends_on: None });
            }
            let promise = found.promise.filter(|it| !it.2.contains('N') && !it.2.contains("..."));
            let suggested_attribute = promise.and_then(|(callee, place, text)| {
                Some((place.in_header_of(self.function_handle(callee)?)?, text.to_owned()))
            });
            Ok(Explanation {
                suggested_attribute,
                position,
                attribute,
                holds,
                steps,
                suggestion: found.suggestion.clone(),
                assumptions,
            })
        };
        answers.into_iter().zip(found).map(explanation).collect()
    }

    /// `None` for an intrinsic that has no declaration.
    fn step(&self, step: &RawStep) -> Result<Option<Step>> {
        let Some(function) = self.function_handle(step.function) else { return Ok(None) };
        let owner = self.function_version(function)?;
        let depends_on = step.depends_on.and_then(|(callee, place, attribute)| {
            Some((place.in_header_of(self.function_handle(callee)?)?, attribute))
        });
        let instruction = step.inst.map(|inst| owner.instruction(inst));
        Ok(Some(Step { function, instruction, message: step.message.clone(), depends_on }))
    }
}
