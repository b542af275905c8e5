//! Where the parts of a function's header and of a call are, found from tokens alone.

use std::ops::Range;

use attrium::syntax::{Role, Token, TokenKind};
use attrium::{ColumnUnit, Function, Instruction, LineColumn, Module, Result, Snapshot, Value};

use crate::location::Location;

/// One entry of a list in parentheses.
pub(crate) struct Entry {
    pub range: Range<usize>,
    /// A parameter's name, and where it starts.
    pub name: Option<(String, usize)>,
}

pub(crate) struct Header {
    pub result_type_start: usize,
    pub parameters: Vec<Entry>,
    /// Just after the `)` of the parameters.
    pub parameters_end: usize,
}

/// `None` if the list of parameters is missing or never closed.
pub(crate) fn header(db: &Snapshot, function: Function) -> Result<Option<Header>> {
    let (whole, name) = (db.function_range(function)?, db.function_name_range(function)?);
    // Reading one line at first keeps the cost apart from the body.
    let mut length = (line_around(db, function.module(), name.end)?.end - name.end).clamp(1, 4096);
    loop {
        let tokens = tokens_near(db, function, whole.start..whole.end.min(name.end + length))?;
        let (prefix, rest) = tokens.split_at(tokens.partition_point(|t| t.range.start < name.end));
        if let Some((parameters, parameters_end)) = list(rest) {
            let result_type_start = result_type_start(prefix).unwrap_or(name.start);
            return Ok(Some(Header { result_type_start, parameters, parameters_end }));
        }
        if name.end + length >= whole.end {
            return Ok(None);
        }
        length *= 4;
    }
}

/// The end of the line on which a valid body opens.
pub(crate) fn header_line_end(db: &Snapshot, function: Function) -> Result<Option<usize>> {
    let Some(&entry) = db.blocks(function)?.first() else { return Ok(None) };
    let Some(entry) = db.block_range(entry)? else { return Ok(None) };
    let header = tokens_near(db, function, db.function_range(function)?.start..entry.start)?;
    let Some(brace) = header.iter().rfind(|token| token.text == "{") else { return Ok(None) };
    Ok(Some(line_around(db, function.module(), brace.range.start)?.end))
}

/// Without its ending.
pub(crate) fn line_around(db: &Snapshot, module: Module, offset: usize) -> Result<Range<usize>> {
    let line = db.line_column(module, offset, ColumnUnit::Utf8)?.line;
    let at = |column| db.offset(module, LineColumn::new(line, column), ColumnUnit::Utf8);
    Ok(at(0)?..at(u32::MAX)?)
}

/// Where the type ends that `tokens` start with. The parameters of a function's type are not counted in.
pub(crate) fn type_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let ends = |(index, token): (usize, &Token)| {
        match token.text {
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth -= 1,
            _ => {}
        }
        let goes_on = matches!(token.text, "addrspace" | "target")
            || tokens.get(index + 1).is_some_and(|next| matches!(next.text, "*" | "addrspace"));
        depth <= 0 && !goes_on
    };
    tokens.iter().enumerate().position(ends).map_or(tokens.len(), |last| last + 1)
}

/// Empty if the header cannot be read.
pub(crate) fn parameters(db: &Snapshot, function: Function) -> Result<Vec<Entry>> {
    Ok(header(db, function)?.map(|header| header.parameters).unwrap_or_default())
}

/// The entry of a value that is a parameter.
pub(crate) fn parameter(db: &Snapshot, value: Value) -> Result<Option<Entry>> {
    let Some(index) = value.parameter_index() else { return Ok(None) };
    Ok(parameters(db, value.function())?.into_iter().nth(index))
}

/// The tokens of `range`, whose end may be inside a character, without comments.
pub(crate) fn tokens_near(
    db: &Snapshot,
    function: Function,
    range: Range<usize>,
) -> Result<Vec<Token<'_>>> {
    let module = function.module();
    let mut tokens = db.tokens(module, range.start..boundary(db, module, range.end))?;
    tokens.retain(|token| token.kind != TokenKind::Comment);
    Ok(tokens)
}

/// The start of the character that holds `offset`.
pub(crate) fn boundary(db: &Snapshot, module: Module, offset: usize) -> usize {
    (0..=offset).rev().find(|&at| db.text_in(module, at..at).is_ok()).unwrap_or(0)
}

pub(crate) fn result_type_start(prefix: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let starts_type = |token: &&Token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        let is_type = matches!(token.kind, TokenKind::PrimitiveType | TokenKind::Type);
        depth == 0 && (is_type || matches!(token.text, "<" | "[" | "{"))
    };
    prefix.iter().find(starts_type).map(|token| token.range.start)
}

/// The entries of the list that `tokens` start with, and its end.
pub(crate) fn list(tokens: &[Token]) -> Option<(Vec<Entry>, usize)> {
    let (mut entries, mut depth, mut first) = (Vec::new(), 0, 1);
    tokens.first().filter(|open| open.text == "(")?;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        match token.text {
            "," | ")" if depth == 0 => {
                if first < index {
                    let last = &tokens[index - 1];
                    let name = (last.role == Role::Definition)
                        .then(|| (last.text.to_owned(), last.range.start));
                    entries.push(Entry { range: tokens[first].range.start..last.range.end, name });
                }
                if token.text == ")" {
                    return Some((entries, token.range.end));
                }
                first = index + 1;
            }
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth -= 1,
            _ => {}
        }
    }
    None
}

pub(crate) fn instruction_tokens(
    db: &Snapshot,
    instruction: Instruction,
) -> Result<Vec<Token<'_>>> {
    tokens_near(db, instruction.function(), db.instruction_range(instruction)?)
}

/// The arguments among the tokens of one instruction; `None` unless it is a call.
pub(crate) fn call_arguments(tokens: &[Token]) -> Option<Vec<Entry>> {
    let opcode = tokens.iter().position(|t| matches!(t.text, "call" | "invoke" | "callbr"))?;
    let is_callee = |pair: &[Token]| {
        use TokenKind::{Function, Global, Parameter, String, Value};
        pair[1].text == "("
            && matches!(pair[0].kind, Function | Global | Parameter | Value | String)
    };
    let callee = opcode + tokens[opcode..].windows(2).position(is_callee)?;
    list(&tokens[callee + 1..]).map(|(arguments, _)| arguments)
}

/// How many of `instructions`, which are in the order of the text, come before the first whose range fails `test`.
pub(crate) fn count_leading(
    db: &Snapshot,
    instructions: &[Instruction],
    test: impl Fn(Range<usize>) -> bool,
) -> Result<usize> {
    let count = instructions.partition_point(|&it| db.instruction_range(it).is_ok_and(&test));
    // A cancellation during the search looked like an instruction that fails.
    db.check_cancelled()?;
    Ok(count)
}

/// The instruction at `offset`, or the one that ends earlier on its line, before its attachments.
pub(crate) fn instruction_near(
    db: &Snapshot,
    function: Function,
    offset: usize,
) -> Result<Option<Instruction>> {
    let all = db.instructions(function)?;
    let before = count_leading(db, &all, |range| range.start <= offset)?;
    let Some(&last) = all[..before].last() else { return Ok(None) };
    let end = db.instruction_range(last)?.end;
    let is_near = offset <= end || !db.text_in(function.module(), end..offset)?.contains('\n');
    Ok(is_near.then_some(last))
}

pub(crate) fn name_location(db: &Snapshot, function: Function) -> Result<Location> {
    Ok(Location { module: function.module(), range: db.function_name_range(function)? })
}

pub(crate) fn instruction_location(db: &Snapshot, instruction: Instruction) -> Result<Location> {
    let module = instruction.function().module();
    Ok(Location { module, range: db.instruction_range(instruction)? })
}

/// What to call each parameter in a sentence: its name in the IR, and in the source if that is another.
pub(crate) fn parameter_labels(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let signature = db.source_signature(db.linked_definition(function)?.unwrap_or(function))?;
    let label = |(index, entry): (usize, Entry)| {
        let source = signature.as_ref().and_then(|it| it.parameter_at(index)?.name.as_deref());
        match (entry.name, source) {
            (Some((name, _)), Some(source)) if name[1..].split('.').next() != Some(source) => {
                format!("`{name}` (`{source}`)")
            }
            (Some((name, _)), _) => format!("`{name}`"),
            (None, Some(source)) => format!("`{source}`"),
            (None, None) => format!("parameter {}", index + 1),
        }
    };
    Ok(parameters(db, function)?.into_iter().enumerate().map(label).collect())
}
