//! The `@function [%value] [ATTRIBUTE]` arguments of `explain` and `graph`.

use attrium::{AttributeKind, Effect, Function, Position, Snapshot, Value};

use crate::failure::Failure;

/// What is asked about a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Attribute(AttributeKind),
    Range,
    Equivalence,
}

pub struct Subject {
    /// The readings of the place that was named, best first: `%r` is a value, a result and a call.
    positions: Vec<Position>,
    pub value: Option<Value>,
    pub topic: Option<Topic>,
}

/// What a programmer may say for an attribute, on a project.
const PLAIN_WORDS: &[(&str, AttributeKind)] = &[
    ("keeps", AttributeKind::Captures),
    ("noescape", AttributeKind::Captures),
    ("reads", AttributeKind::WriteOnly),
    ("writes", AttributeKind::ReadOnly),
    ("frees", AttributeKind::NoFree),
    ("throws", AttributeKind::NoUnwind),
    ("returns", AttributeKind::WillReturn),
    ("recurses", AttributeKind::NoRecurse),
    ("null", AttributeKind::NonNull),
];

impl Topic {
    /// A keyword, or a plain word for one.
    pub fn parse_plain(word: &str) -> Result<Self, Failure> {
        match PLAIN_WORDS.iter().find(|(plain, _)| *plain == word) {
            Some(&(_, kind)) => Ok(Self::Attribute(kind)),
            None if Self::is_topic(word) => Self::parse(word),
            None if let Some(meant) = Self::nearest_plain(word, &[]) => {
                Err(misspelled(word, meant))
            }
            None => {
                let plain = PLAIN_WORDS.iter().map(|(plain, _)| *plain).collect::<Vec<_>>();
                Err(Failure::new(format_args!(
                    "`{word}` is not `range`, `memory`, another of LLVM's attributes, or one of {}",
                    plain.join(", ")
                )))
            }
        }
    }

    /// What `word` may be a slip for on a project: one of `variables`, an effect or an attribute.
    pub fn nearest_plain<'a>(word: &str, variables: &'a [String]) -> Option<&'a str> {
        let plain = PLAIN_WORDS.iter().map(|(plain, _)| *plain);
        nearest(word, variables.iter().map(String::as_str).chain(plain))
    }

    /// Whether `word` says what is asked, and not of what.
    pub fn is_topic(word: &str) -> bool {
        let keyword = word.split('(').next().unwrap_or(word);
        PLAIN_WORDS.iter().any(|(plain, _)| *plain == word)
            || matches!(keyword, "range" | "equivalence")
            || AttributeKind::from_keyword(keyword).is_some()
            || Effect::from_keyword(word).is_some()
    }

    pub fn is_range(self) -> bool {
        self == Self::Range || matches!(self, Self::Attribute(kind) if kind.keyword() == "range")
    }

    fn parse(word: &str) -> Result<Self, Failure> {
        let keyword = word.split('(').next().unwrap_or(word);
        match (keyword, AttributeKind::from_keyword(keyword)) {
            (_, Some(kind)) => {
                // Any other form asks for less or for more than the kind's explanation answers.
                let is_whole = matches!(word, "nocapture" | "captures(none)" | "memory(none)")
                    || word == kind.keyword();
                let advice = format_args!(
                    "ask about `{kind}` in place of `{word}`: the answer says how much of it holds"
                );
                if is_whole { Ok(Self::Attribute(kind)) } else { Err(Failure::new(advice)) }
            }
            ("equivalence", _) => Ok(Self::Equivalence),
            _ if Effect::from_keyword(word).is_some() => Err(Failure::new(format_args!(
                "`{word}` is an effect of the whole function, so it takes no variable, value, line or block"
            ))),
            _ if let Some(meant) = nearest(word, ["equivalence"].into_iter()) => {
                Err(misspelled(word, meant))
            }
            _ => {
                let known: Vec<_> = AttributeKind::ALL.iter().map(|kind| kind.keyword()).collect();
                Err(Failure::new(format_args!(
                    "`{word}` is not a %value, `ret`, an effect, `equivalence`, or one of {}",
                    known.join(", ")
                )))
            }
        }
    }
}

/// The effect, the attribute or the one of `others` that is spelled most like `word`, if any comes close.
fn nearest<'a>(word: &str, others: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let effects = Effect::ALL.iter().map(|effect| effect.keyword());
    let attributes = AttributeKind::ALL.iter().map(|kind| kind.keyword());
    let keywords = effects.chain(attributes).chain(["result"]).map(|it| -> &'a str { it });
    let distances = others.chain(keywords).map(|it| (strsim::osa_distance(word, it), it));
    let close = distances.filter(|(distance, _)| (1..=word.len() / 3).contains(distance));
    close.min_by_key(|(distance, _)| *distance).map(|(_, meant)| meant)
}

fn misspelled(word: &str, meant: &str) -> Failure {
    Failure::new(format_args!("`{word}` is no effect or attribute; did you mean `{meant}`?"))
}

impl Subject {
    pub fn parse(db: &Snapshot, function: Function, words: &[String]) -> Result<Self, Failure> {
        let mut subject =
            Self { positions: vec![Position::Function(function)], value: None, topic: None };
        let mut words = words.iter().peekable();
        if words.next_if(|word| matches!(word.as_str(), "ret" | "result")).is_some() {
            subject.positions = vec![Position::Result(function)];
        } else if let Some(name) = words.next_if(|word| word.starts_with('%')) {
            subject.value = db.value(function, name)?;
            subject.positions = match subject.value {
                Some(value) => readings(value),
                None => vec![parameter_named(db, function, name)?],
            };
        }
        subject.topic = words.next().map(|word| Topic::parse(word)).transpose()?;
        // A value has ranges at each point. Only a result or a declared parameter has nothing but the attribute.
        if subject.topic.is_some_and(Topic::is_range)
            && matches!(subject.positions[0], Position::Function(_) | Position::Value(_))
        {
            subject.topic = Some(Topic::Range);
        }
        match words.next() {
            Some(extra) => {
                Err(Failure::new(format_args!("unexpected `{extra}` after the attribute")))
            }
            None if subject.value.is_none()
                && matches!(subject.topic, Some(Topic::Range | Topic::Equivalence)) =>
            {
                Err(Failure::new("name the %value whose range or equivalence you mean"))
            }
            None => Ok(subject),
        }
    }

    /// The attribute that was asked for where it applies, or else every one worth explaining.
    pub fn questions(&self, db: &Snapshot) -> Result<Vec<(Position, AttributeKind)>, Failure> {
        let mut applicable = Vec::new();
        for &position in &self.positions {
            applicable
                .extend(db.applicable_attributes(position)?.iter().map(|&kind| (position, kind)));
        }
        match self.topic {
            Some(Topic::Attribute(wanted)) => {
                match applicable.iter().find(|(_, kind)| *kind == wanted) {
                    Some(&question) => Ok(vec![question]),
                    None => Err(Failure::new(format_args!(
                        "`{wanted}` does not apply there{}",
                        hint(wanted, self.positions[0])
                    ))),
                }
            }
            Some(_) => Ok(Vec::new()),
            None => {
                // `memory` covers the access kinds of a function, and the other two cover `readnone`.
                let is_repeat = |&(position, kind): &(Position, AttributeKind)| match kind {
                    AttributeKind::ReadNone => true,
                    AttributeKind::ReadOnly | AttributeKind::WriteOnly => {
                        matches!(position, Position::Function(_) | Position::Call(_))
                    }
                    _ => false,
                };
                Ok(applicable.into_iter().filter(|question| !is_repeat(question)).collect())
            }
        }
    }
}

fn readings(value: Value) -> Vec<Position> {
    match value.instruction() {
        Some(call) => {
            vec![Position::Value(value), Position::CallResult(call), Position::Call(call)]
        }
        None => vec![Position::Value(value)],
    }
}

/// For a function without a body, whose parameters are not values.
fn parameter_named(db: &Snapshot, function: Function, name: &str) -> Result<Position, Failure> {
    let parameters = db.parameter_names(function)?;
    match parameters.iter().position(|parameter| parameter.to_string() == name) {
        Some(index) => Ok(Position::Parameter(function, index)),
        None => {
            let function = db.function_name(function)?.readable();
            Err(Failure::new(format_args!("{function} has no value named `{name}`")))
        }
    }
}

fn hint(wanted: AttributeKind, position: Position) -> &'static str {
    match (wanted, position) {
        (AttributeKind::NoAlias, _) => {
            "; it is deduced for a pointer %parameter, or a pointer result, named `ret`"
        }
        (_, Position::Function(_)) => "; name a %parameter or `ret` before it",
        _ => "",
    }
}
