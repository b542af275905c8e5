//! Reads the text of a recording.

use std::iter::Peekable;
use std::ops::Range;

use super::format::{MAGIC, Question, VERSION};
use super::step::RecordingError;
use crate::LineColumn;

const QUESTIONS: &[Question] = &[
    Question::Diagnostics,
    Question::Attrs,
    Question::Ranges,
    Question::Equivalences,
    Question::Code,
    Question::Uses,
    Question::Callers,
    Question::Aliases,
    Question::Accesses,
    Question::Assumptions,
    Question::Changed,
];

/// A command, with the line that it starts on.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
    pub command: Command,
}

#[derive(Clone, Debug)]
pub(super) enum Command {
    Switch(String),
    Change(Change),
    Type(Place, String),
    Ask { question: Question, function: Option<String>, expected: Expected },
    Find { name: String, expected: Expected },
    Reran(Vec<String>),
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    Open { module: String, text: String },
    Close,
    SetText(String),
    Edit(Place, String),
    Add(String),
    Rewrite { function: String, text: String },
    Set { function: String, text: String },
    Remove(String),
    Assume(String),
    Withdraw(String),
    Undo,
    Link(bool),
    AsWritten(bool),
    IgnoreTbaa(bool),
}

/// A range of the current module.
#[derive(Clone, Debug)]
pub(super) enum Place {
    Bytes(Range<usize>),
    Lines(Range<LineColumn>),
    Match(Search),
    After(Search),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Search {
    pub text: String,
    pub function: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Expected {
    /// Every line of the answer.
    pub exactly: Option<Vec<String>>,
    pub present: Vec<String>,
    pub absent: Vec<String>,
}

type Parsed<T> = Result<T, String>;

pub(super) fn parse(text: &str) -> Result<Vec<Line>, RecordingError> {
    let is_significant = |line: &str| !line.is_empty() && !line.starts_with('#');
    // `include_str!` keeps a byte-order mark.
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = (1..).zip(lines.map(str::trim_start)).filter(|(_, line)| is_significant(line));
    let mut parser = Parser { rest: "", lines: lines.peekable() };

    let (number, first) = parser.lines.next().unwrap_or((1, ""));
    let problem = match first.split_whitespace().collect::<Vec<_>>()[..] {
        [MAGIC, VERSION] => None,
        [MAGIC, version] => {
            Some(format!("this is version {version}, but only {VERSION} can be read"))
        }
        _ => Some(format!("a recording starts with `{MAGIC} {VERSION}`")),
    };
    if let Some(message) = problem {
        return Err(RecordingError { line: number, message });
    }

    let mut lines = Vec::new();
    while let Some((number, text)) = parser.lines.next() {
        parser.rest = text;
        let command =
            parser.command().map_err(|message| RecordingError { line: number, message })?;
        lines.push(Line { number, text: abridged(text.trim_end()), command });
    }
    Ok(lines)
}

/// A command may hold a whole module.
fn abridged(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

struct Parser<'a, Lines: Iterator> {
    /// What is left of the command's line.
    rest: &'a str,
    lines: Peekable<Lines>,
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Parser<'a, Lines> {
    fn command(&mut self) -> Parsed<Command> {
        let command = match self.word() {
            "switch" => Command::Switch(self.module()?),
            "type" => {
                let place =
                    if self.eat("after") { Place::After(self.search()?) } else { Place::End };
                Command::Type(place, self.text()?)
            }
            "find" => Command::Find { name: self.string()?, expected: self.expected() },
            "reran" if self.eat("nothing") => Command::Reran(Vec::new()),
            "reran" => {
                let mut functions = vec![self.function()?];
                while !self.rest.is_empty() {
                    functions.push(self.function()?);
                }
                Command::Reran(functions)
            }
            word => match QUESTIONS.iter().copied().find(|question| question.keyword() == word) {
                Some(question) => {
                    let function = (!self.rest.is_empty()).then(|| self.function()).transpose()?;
                    Command::Ask { question, function, expected: self.expected() }
                }
                None => Command::Change(self.change(word)?),
            },
        };
        if self.rest.is_empty() { Ok(command) } else { Err(self.expecting("the end of the line")) }
    }

    fn change(&mut self, keyword: &str) -> Parsed<Change> {
        Ok(match keyword {
            "open" => Change::Open { module: self.module()?, text: self.text()? },
            "close" => Change::Close,
            "text" => Change::SetText(self.text()?),
            "edit" => Change::Edit(self.range()?, self.text()?),
            "replace" => {
                let search = self.search()?;
                if !self.eat("with") {
                    return Err(self.expecting("`with`"));
                }
                Change::Edit(Place::Match(search), self.text()?)
            }
            "add" => Change::Add(self.text()?),
            "rewrite" => Change::Rewrite { function: self.function()?, text: self.text()? },
            "remove" => Change::Remove(self.function()?),
            "set" => Change::Set { function: self.function()?, text: self.text()? },
            "assume" => Change::Assume(self.text()?),
            "withdraw" => Change::Withdraw(self.function()?),
            "undo" => Change::Undo,
            "link" => Change::Link(self.on_or_off()?),
            "as-written" => Change::AsWritten(self.on_or_off()?),
            "ignore-tbaa" => Change::IgnoreTbaa(self.on_or_off()?),
            "|" => return Err("this text follows no command that takes any".into()),
            "=" | "+" | "-" => return Err("this expectation follows no question".into()),
            _ => return Err(format!("unknown command `{}`", abridged(keyword))),
        })
    }

    fn expected(&mut self) -> Expected {
        let mut expected = Expected::default();
        while let Some((_, line)) =
            self.lines.next_if(|(_, line)| line.starts_with(['=', '+', '-']))
        {
            let list = match &line[..1] {
                "=" => expected.exactly.get_or_insert_default(),
                "+" => &mut expected.present,
                _ => &mut expected.absent,
            };
            list.extend(Some(line[1..].trim()).filter(|text| !text.is_empty()).map(str::to_owned));
        }
        expected
    }

    /// A string, or the block of `|` lines that follows.
    fn text(&mut self) -> Parsed<String> {
        if !self.rest.is_empty() {
            return self.string();
        }
        let mut text = String::new();
        while let Some((_, line)) = self.lines.next_if(|(_, line)| line.starts_with('|')) {
            text.extend([line.strip_prefix("| ").unwrap_or(&line[1..]), "\n"]);
        }
        if text.is_empty() {
            Err(self.expecting("a string, or lines that start with `|`"))
        } else {
            Ok(text)
        }
    }

    fn string(&mut self) -> Parsed<String> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let string = strings.next().and_then(Result::ok);
        let string = string.ok_or_else(|| self.expecting("a string, quoted as in JSON"))?;
        self.take(strings.byte_offset());
        Ok(string)
    }

    fn module(&mut self) -> Parsed<String> {
        if self.rest.is_empty() || self.rest.starts_with('"') {
            self.string()
        } else {
            Ok(self.word().into())
        }
    }

    /// An `@name`, spelled as in IR.
    fn function(&mut self) -> Parsed<String> {
        let token = attrium_syntax::Lexer::starting_at(self.rest, 0).next_token();
        if !self.rest.starts_with('@') || token.kind != attrium_syntax::TokenKind::Global {
            return Err(self.expecting("a function's `@name`"));
        }
        Ok(format!("@{}", attrium_syntax::canonical_name(&self.take(token.end() as usize)[1..])))
    }

    fn search(&mut self) -> Parsed<Search> {
        let text = self.string()?;
        Ok(Search { text, function: self.eat("in").then(|| self.function()).transpose()? })
    }

    fn range(&mut self) -> Parsed<Place> {
        let error = self.expecting("a range such as `10..14` or `2:1..2:5`");
        let line_column = |text: &str| {
            let (line, column) = text.split_once(':')?;
            let from_zero = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
            Some(LineColumn::new(from_zero(line)?, from_zero(column)?))
        };
        let place = self.word().split_once("..").and_then(|(start, end)| match start.parse() {
            Ok(start) => Some(Place::Bytes(start..end.parse().ok()?)),
            Err(_) => Some(Place::Lines(line_column(start)?..line_column(end)?)),
        });
        place.ok_or(error)
    }

    fn on_or_off(&mut self) -> Parsed<bool> {
        let is_on = self.eat("on");
        if is_on || self.eat("off") { Ok(is_on) } else { Err(self.expecting("`on` or `off`")) }
    }

    fn eat(&mut self, word: &str) -> bool {
        self.rest.split_whitespace().next() == Some(word) && self.word() == word
    }

    fn word(&mut self) -> &'a str {
        self.take(self.rest.find(char::is_whitespace).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn expecting(&self, wanted: &str) -> String {
        match self.rest {
            "" => format!("expected {wanted}"),
            rest => format!("expected {wanted}, found `{}`", abridged(rest)),
        }
    }
}
