//! Facts to show between the lines' own words.

use std::ops::Range;

use attrium::{
    AttributeKind, AttributeSet, Constraint, ConstraintKind, EquivalenceReason, Function, Leader,
    Module, Opcode, Operand, Point, Result, Snapshot, Value,
};

use crate::markup::{grouped, shortened};
use crate::shape;

/// These hold of most values, and a reader does nothing with them. The hover has them.
const FOR_OPTIMISERS: [AttributeKind; 3] =
    [AttributeKind::NoUndef, AttributeKind::Align, AttributeKind::NoFpClass];

/// Which hints to give. By default that is every kind, without the obvious ones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HintOptions {
    /// Deduced attributes that a definition's header does not have yet.
    pub attributes: bool,
    /// The ranges of integers where they are defined.
    pub ranges: bool,
    /// What redundant values equal.
    pub equivalences: bool,
    /// Also what the instruction itself tells: the range of an extension, of a pointer or of a
    /// redundant value, a range that only trims the ends of its type, and what a load from a stack slot reads back.
    /// Also `noundef`, `align` and `nofpclass`.
    pub obvious: bool,
    /// A longer label is cut to this many characters.
    pub max_length: usize,
}

impl Default for HintOptions {
    fn default() -> Self {
        Self { attributes: true, ranges: true, equivalences: true, obvious: false, max_length: 100 }
    }
}

/// What an [`InlayHint`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HintKind {
    /// Attributes of a function, its result or a parameter.
    Attributes,
    /// The range of a value.
    Range,
    /// What a value equals.
    Equivalence,
}

/// A fact, and the place for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlayHint {
    /// Where it goes: after an instruction, or at the end of the line that opens a body.
    pub offset: usize,
    /// What it shows.
    pub kind: HintKind,
    /// One line.
    pub label: String,
    /// The reason for an equivalence, or the whole of a label that was cut or leaves attributes out.
    pub tooltip: Option<String>,
}

/// The hints whose places are in `range` or at its end, in the order of the text. Only the functions
/// there, and what they depend on, are analysed.
pub fn inlay_hints(
    db: &Snapshot,
    module: Module,
    range: Range<usize>,
    options: &HintOptions,
) -> Result<Vec<InlayHint>> {
    let mut hints = Hints { db, options, range: range.clone(), found: Vec::new() };
    for function in db.functions_in(module, range)? {
        if db.function_range(function)?.end >= hints.range.start && !db.is_broken(function)? {
            hints.function(function)?;
        }
    }
    hints.found.sort_by_key(|hint| hint.offset);
    Ok(hints.found)
}

struct Hints<'a> {
    db: &'a Snapshot,
    options: &'a HintOptions,
    range: Range<usize>,
    found: Vec<InlayHint>,
}

impl Hints<'_> {
    fn function(&mut self, function: Function) -> Result<()> {
        let db = self.db;
        let Some(header_end) = shape::header_line_end(db, function)? else { return Ok(()) };
        if self.options.attributes && self.is_wanted(header_end) {
            self.attributes(function, header_end)?;
        }
        if !self.options.ranges && !self.options.equivalences {
            return Ok(());
        }
        if self.is_wanted(header_end) {
            for parameter in db.parameters(function)? {
                self.value(parameter, header_end, false)?;
            }
        }
        // A hint comes after its instruction, and on the line where that ends.
        let module = function.module();
        let first_line = shape::line_around(db, module, self.range.start)?;
        let instructions = db.instructions(function)?;
        let above = shape::count_leading(db, &instructions, |it| it.end < first_line.start)?;
        for (index, &instruction) in instructions.iter().enumerate().skip(above) {
            let end = db.instruction_range(instruction)?.end;
            if end > self.range.end {
                break;
            }
            let Some(value) = db.instruction_result(instruction)? else { continue };
            let next = match instructions.get(index + 1) {
                Some(&next) => db.instruction_range(next)?.start,
                None => db.function_range(function)?.end,
            };
            let offset = end + attachments_length(&db.text_in(module, end..next)?);
            if self.is_wanted(offset) {
                let opcode = db.operation(instruction)?.map(|it| it.opcode);
                self.value(value, offset, matches!(opcode, Some(Opcode::ZExt | Opcode::SExt)))?;
            }
        }
        Ok(())
    }

    fn attributes(&mut self, function: Function, offset: usize) -> Result<()> {
        let new = self.db.deduce_attrs(function)?.beyond(&self.db.written_attrs(function)?);
        let left_out = if self.options.obvious { &[][..] } else { &FOR_OPTIMISERS };
        let shows_ranges = self.options.ranges && !self.options.obvious;
        let names = self.db.parameter_names(function)?.into_iter().map(|name| name.to_string());
        let mut add = |subject: &str, set: &AttributeSet, has_range_hint: bool| {
            let kinds =
                left_out.iter().copied().chain(has_range_hint.then_some(AttributeKind::Range));
            let shown = kinds.fold(*set, AttributeSet::without);
            if !shown.is_empty() {
                let whole = (shown != *set).then(|| format!("{subject}{set}"));
                self.add(offset, HintKind::Attributes, format!("{subject}{shown}"), whole);
            }
        };
        add("", new.function(), false);
        add("result: ", new.result(), false);
        let is_listed = |(set, _): &(&AttributeSet, _)| !set.is_empty();
        for (set, names) in grouped(new.parameters().iter().zip(names).filter(is_listed)) {
            add(&format!("{}: ", names.join(", ")), set, shows_ranges);
        }
        Ok(())
    }

    fn value(&mut self, value: Value, offset: usize, is_extension: bool) -> Result<()> {
        let (db, options) = (self.db, self.options);
        // A parameter's hint is not beside its name.
        let subject = match value.parameter_index() {
            Some(_) => format!("{}: ", db.value_name(value)?),
            None => String::new(),
        };
        let equivalence = if options.equivalences { db.equivalence(value)? } else { None };
        if let Some(found) = equivalence {
            if found.reason == EquivalenceReason::StackSlot && !options.obvious {
                return Ok(());
            }
            let label = format!("{subject}= {}", db.leader_text(&found.leader)?);
            let unless = if found.leader_may_be_poison { " (unless that is poison)" } else { "" };
            let tooltip = format!("{label}{unless}: {}", found.reason);
            self.add(offset, HintKind::Equivalence, label, Some(tooltip));
            if !options.obvious || matches!(found.leader, Leader::Existing(Operand::Constant(_))) {
                return Ok(());
            }
        }
        if options.ranges {
            let constraint = db.constraint(value, Point::Definition)?;
            let is_obvious =
                is_extension || constraint.is_null().is_some() || only_trims_the_ends(&constraint);
            let says_nothing =
                matches!(constraint.kind(), ConstraintKind::Unknown | ConstraintKind::Unreachable);
            if !says_nothing && (options.obvious || !is_obvious) {
                let label =
                    constraint.constant().map_or(constraint.to_string(), |it| format!("= {it}"));
                self.add(offset, HintKind::Range, subject + &label, None);
            }
        }
        Ok(())
    }

    fn is_wanted(&self, offset: usize) -> bool {
        (self.range.start..=self.range.end).contains(&offset)
    }

    fn add(&mut self, offset: usize, kind: HintKind, text: String, tooltip: Option<String>) {
        if self.is_wanted(offset) {
            let label = shortened(&text, self.options.max_length).replace(char::is_control, " ");
            let tooltip = tooltip.or((label != text).then_some(text));
            self.found.push(InlayHint { offset, kind, label, tooltip });
        }
    }
}

/// Whether it rules out only values near the ends of a wide type, as `>= -2147483647` does.
fn only_trims_the_ends(constraint: &Constraint) -> bool {
    let Some((first, last)) =
        constraint.bounds().filter(|(first, _)| (32..=128).contains(&first.bits()))
    else {
        return false;
    };
    let (all, numbers) = (u128::MAX >> (128 - first.bits()), first.to_u128().zip(last.to_u128()));
    let excluded = numbers.map_or(all, |(first, last)| all - (last.wrapping_sub(first) & all));
    excluded <= all >> 8 && (0..=256).all(|small| constraint.allows(small))
}

/// How long the run of `, !kind !N` is that `text` starts with, on its first line.
fn attachments_length(text: &str) -> usize {
    fn after_one(text: &str) -> Option<&str> {
        let kind = text.trim_start().strip_prefix(',')?.trim_start().strip_prefix('!')?;
        let number = kind.trim_start_matches(|it| it != '!').strip_prefix('!')?;
        let rest = number.trim_start_matches(|it: char| it.is_ascii_digit());
        (rest.len() < number.len()).then_some(rest)
    }
    let line = text.split(['\n', '\r']).next().unwrap_or_default();
    line.len() - std::iter::successors(Some(line), |it| after_one(it)).last().map_or(0, str::len)
}
