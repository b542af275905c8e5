//! Debug records, and the calls to `llvm.dbg.*` that stood for them before LLVM 19.

use attrium_syntax::{Lexer, TokenKind, canonical_name};
use rustc_hash::FxHashMap;

use super::node::fields;
use crate::{InstId, SourceMap, Value};

/// What a record binds its variable to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Local(Value),
    Integer(i128),
    /// Poison, a list of values, or another constant.
    Other,
}

/// The metadata operands are text, for [`Nodes::get`](super::Nodes::get).
pub struct Record<'a> {
    /// It gives the variable's address for its whole life, not its value from here on.
    pub is_declare: bool,
    /// The instruction that follows it.
    pub before: InstId,
    pub bound: Bound,
    pub variable: &'a str,
    pub expression: &'a str,
    pub location: &'a str,
}

/// The operand of the first `!dbg` in an item. A function's own comes before those of its instructions.
pub fn attachment(text: &str) -> Option<&str> {
    memchr::memmem::find(text.as_bytes(), b"!dbg")?;
    let mut tokens = Lexer::new(text).skip_while(|token| token.text(text) != "!dbg");
    Some(tokens.nth(1)?.text(text))
}

/// The records of the `define` that has this text and this map, in order.
pub fn records<'a>(text: &'a str, map: &SourceMap) -> Vec<Record<'a>> {
    let params = (0..).map(Value::Param).zip(&map.params);
    let results = map.results.iter().map(|(inst, name)| (Value::Inst(inst), name));
    // Most records are about the first few values, so names are indexed only as far as they are needed.
    let mut unread = params.chain(results).map(|(id, name)| (canonical_name(&name.spelling), id));
    let mut locals = FxHashMap::default();
    let mut local = |name: &str| {
        let name = canonical_name(name);
        while !locals.contains_key(&*name) {
            let (next, id) = unread.next()?;
            locals.insert(next, id);
        }
        locals.get(&*name).copied()
    };
    let mut bound = |operand: &str| {
        let mut tokens = Lexer::new(operand);
        let last =
            tokens.next().filter(|ty| ty.kind != TokenKind::MetadataName).and(tokens.last())?;
        match (last.kind, last.text(operand)) {
            (TokenKind::Local, name) => local(&name[1..]).map(Bound::Local),
            (TokenKind::Integer, digits) => digits.parse().ok().map(Bound::Integer),
            _ => None,
        }
    };

    let (mut records, mut gap_start) = (Vec::new(), 0);
    for (before, range) in map.insts.iter() {
        // Neither form is an instruction, so both lie between those.
        let gap = text.get(gap_start..range.start().into()).unwrap_or_default();
        gap_start = range.end().into();
        if memchr::memchr2(b'#', b'@', gap.as_bytes()).is_none() {
            continue;
        }
        let mut tokens = Lexer::new(gap);
        while let Some(token) = tokens.next() {
            let (kind, is_call) = match token.kind {
                TokenKind::DebugRecord => (token.text(gap).strip_prefix("#dbg_"), false),
                TokenKind::Global => (token.text(gap).strip_prefix("@llvm.dbg."), true),
                _ => continue,
            };
            let Some(kind @ ("declare" | "value" | "assign" | "addr")) = kind else { continue };
            let Some(arguments) = tokens.next().and_then(|_| fields(gap, &mut tokens)) else {
                break;
            };
            let mut operands = arguments.iter().filter_map(|&(_, operand)| match is_call {
                true => operand.strip_prefix("metadata").map(str::trim_start),
                false => Some(operand),
            });
            let (Some(value), Some(variable), Some(expression)) =
                (operands.next(), operands.next(), operands.next())
            else {
                continue;
            };
            let location = match is_call {
                true => attachment(&gap[token.end() as usize..]),
                false => operands.next_back(),
            };
            records.push(Record {
                is_declare: kind == "declare",
                before,
                bound: bound(value).filter(|_| kind != "addr").unwrap_or(Bound::Other),
                variable,
                expression,
                location: location.unwrap_or_default(),
            });
        }
    }
    records
}
