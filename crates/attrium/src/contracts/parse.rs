//! Reads contracts from TOML. Anything that is not understood is an error, so that no mistake weakens a gate.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::model::{Assumption, Required};
use super::place::Lines;
use super::{Allowance, ContractError, Contracts, Pattern, Promise, Requirement};
use crate::{Effect, SiteKind};

type Parsed<T> = Result<T, ContractError>;
type Value<'a> = Spanned<DeValue<'a>>;

/// A table whose keys are all known.
struct Section<'a> {
    lines: &'a Lines<'a>,
    table: &'a DeTable<'a>,
    span: Range<usize>,
}

impl Contracts {
    /// Reads the text of an `attrium.toml`.
    pub fn parse(text: &str) -> Result<Self, ContractError> {
        let lines = &Lines::new(text);
        let document = DeTable::parse(text).map_err(|error| ContractError {
            place: lines.place(error.span().unwrap_or_default()),
            message: error.message().trim_end().replace('\n', "; "),
        })?;
        let keys = ["version", "require", "assume", "allow"];
        let top = Section::new(lines, document.get_ref(), 0..0, &keys)?;
        match top.table.get("version") {
            None => return Err(top.error(0..0, "the file must start with `version = 1`".into())),
            Some(it) if it.get_ref().as_integer().is_some_and(|it| it.as_str() == "1") => {}
            Some(it) => {
                return Err(top.error(it.span(), "this Attrium reads only `version = 1`".into()));
            }
        }
        let allow = ["functions", "kinds", "effects", "code", "reason"];
        Ok(Self {
            requirements: top.each(
                "require",
                &["functions", "except", "never", "attributes", "reason"],
                requirement,
            )?,
            assumptions: top.each("assume", &["functions", "never", "reason"], assumption)?,
            allowances: top.each("allow", &allow, allowance)?,
        })
    }
}

fn requirement(section: &Section<'_>) -> Parsed<Requirement> {
    let attributes = Required::KEYWORDS.map(|it| (it, Promise::Attribute(Required(it))));
    let mut promises: Vec<_> = section.effects("never")?.into_iter().map(Promise::Never).collect();
    promises.extend(section.choices("attributes", "attribute", &attributes)?);
    section.text("reason")?;
    let functions = section.functions()?;
    section.needs(!promises.is_empty(), "`never` or `attributes`")?;
    Ok(Requirement { functions, except: section.patterns("except")?, promises })
}

fn assumption(section: &Section<'_>) -> Parsed<Assumption> {
    let (functions, never) = (section.functions()?, section.effects("never")?);
    section.text("reason")?;
    section.needs(!never.is_empty(), "`never`")?;
    Ok(Assumption { place: section.lines.place(section.span.clone()), functions, never })
}

fn allowance(section: &Section<'_>) -> Parsed<Allowance> {
    let kinds = Vec::from_iter(SiteKind::all().map(|it| (it.name(), it)));
    let allowance = Allowance {
        place: section.lines.place(section.span.clone()),
        functions: section.functions()?,
        effects: section.effects("effects")?,
        kinds: section.choices("kinds", "kind of site", &kinds)?,
        code: section.text("code")?,
        reason: section.text("reason")?.unwrap_or_default(),
    };
    let is_narrow =
        !allowance.kinds.is_empty() || !allowance.effects.is_empty() || allowance.code.is_some();
    section.needs(is_narrow, "`kinds`, `effects` or `code`")?;
    section.needs(!allowance.reason.is_empty(), "a `reason`")?;
    Ok(allowance)
}

fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let nearest = known.iter().min_by_key(|it| strsim::damerau_levenshtein(it, word));
    match nearest.filter(|it| strsim::damerau_levenshtein(it, word) <= 2) {
        Some(nearest) => format!("unknown {what} `{word}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{word}`; expected one of `{}`", known.join("`, `")),
    }
}

impl<'a> Section<'a> {
    fn new(
        lines: &'a Lines<'a>,
        table: &'a DeTable<'a>,
        span: Range<usize>,
        keys: &[&str],
    ) -> Parsed<Self> {
        let section = Self { lines, table, span };
        let strangers = table.keys().filter(|key| !keys.contains(&&**key.get_ref()));
        match strangers.min_by_key(|key| key.span().start) {
            Some(key) => Err(section.error(key.span(), unknown("key", key.get_ref(), keys))),
            None => Ok(section),
        }
    }

    fn error(&self, span: Range<usize>, message: String) -> ContractError {
        ContractError { place: self.lines.place(span), message }
    }

    fn needs(&self, is_there: bool, what: &str) -> Parsed<()> {
        is_there
            .then_some(())
            .ok_or_else(|| self.error(self.span.clone(), format!("this table needs {what}")))
    }

    /// The items under `key`. If it is there, it must be a list with some, as `form` shows.
    fn list(&self, key: &str, form: &str) -> Parsed<&'a [Value<'a>]> {
        let Some(value) = self.table.get(key) else { return Ok(&[]) };
        match value.get_ref().as_array() {
            Some(items) if items.is_empty() => {
                Err(self.error(value.span(), format!("`{key}` is empty")))
            }
            Some(items) => Ok(items),
            None => Err(self.error(value.span(), format!("`{key}` must be written as `{form}`"))),
        }
    }

    fn each<T>(
        &self,
        key: &str,
        keys: &[&str],
        read: fn(&Section<'_>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let one = |item: &'a Value<'a>| match item.get_ref().as_table() {
            Some(table) => read(&Section::new(self.lines, table, item.span(), keys)?),
            None => Err(self.error(item.span(), format!("`{key}` must be written as `[[{key}]]`"))),
        };
        self.list(key, &format!("[[{key}]]"))?.iter().map(one).collect()
    }

    fn string(&self, value: &'a Value<'a>) -> Parsed<&'a str> {
        let text = value.get_ref().as_str().filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| self.error(value.span(), "expected a string that is not empty".into()))
    }

    fn text(&self, key: &str) -> Parsed<Option<String>> {
        self.table.get(key).map(|value| self.string(value).map(str::to_owned)).transpose()
    }

    fn strings(&self, key: &str) -> Parsed<Vec<(&'a str, Range<usize>)>> {
        let items = self.list(key, &format!("{key} = [\"...\"]"))?.iter();
        items.map(|item| Ok((self.string(item)?, item.span()))).collect()
    }

    fn patterns(&self, key: &str) -> Parsed<Vec<Pattern>> {
        let pattern =
            |(text, span): (&str, _)| Pattern { place: self.lines.place(span), text: text.into() };
        Ok(self.strings(key)?.into_iter().map(pattern).collect())
    }

    fn functions(&self) -> Parsed<Vec<Pattern>> {
        let patterns = self.patterns("functions")?;
        self.needs(!patterns.is_empty(), "`functions`").map(|()| patterns)
    }

    fn choices<T: Copy>(&self, key: &str, what: &str, known: &[(&str, T)]) -> Parsed<Vec<T>> {
        let choose = |(word, span)| match known.iter().find(|it| it.0 == word) {
            Some(&(_, chosen)) => Ok(chosen),
            None => {
                Err(self
                    .error(span, unknown(what, word, &Vec::from_iter(known.iter().map(|it| it.0)))))
            }
        };
        self.strings(key)?.into_iter().map(choose).collect()
    }

    fn effects(&self, key: &str) -> Parsed<Vec<Effect>> {
        self.choices(
            key,
            "effect",
            &Vec::from_iter(Effect::ALL.iter().map(|&it| (it.keyword(), it))),
        )
    }
}
