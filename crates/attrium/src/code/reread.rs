//! Reads from a valid instruction's text what the parser folds away.

use attrium_syntax::{Lexer, TokenKind};
use text_size::TextRange;

use super::Opcode;
use crate::syntax::is_primitive_type;

/// A token, or a pair of brackets with all that is between them.
#[derive(Clone, Copy)]
struct Tree<'a> {
    kind: TokenKind,
    /// The text of its first token.
    first: &'a str,
    range: TextRange,
}

/// One instruction in the text of its function.
#[derive(Clone, Copy)]
pub(super) struct InstructionText<'a> {
    pub function: &'a str,
    pub range: TextRange,
}

impl<'a> InstructionText<'a> {
    pub fn opcode(self) -> Opcode {
        self.trees().next().map_or(Opcode::Unknown, |keyword| Opcode::from_keyword(keyword.first))
    }

    /// The last word before the first type, which comes after any flags.
    pub fn operator(self) -> Option<&'a str> {
        let is_word = |tree: &Tree| tree.kind == TokenKind::Word && !is_primitive_type(tree.first);
        self.trees().skip(1).take_while(is_word).last().map(|word| word.first)
    }

    /// Where all of its operands are, if `opcode` is one whose constant operands the parser drops.
    pub fn operands_with_folded(self, opcode: Opcode) -> Option<Vec<TextRange>> {
        let starts_operand: fn(&Tree) -> bool = match opcode {
            Opcode::GetElementPtr | Opcode::Alloca => |tree| tree.kind == TokenKind::Comma,
            Opcode::LandingPad => |tree| matches!(tree.first, "catch" | "filter"),
            _ => return None,
        };
        let trees: Vec<Tree> = self.trees().collect();
        let is_typed = |part: &&[Tree]| {
            part.first().is_some_and(|tree| !matches!(tree.first, "align" | "addrspace"))
        };
        Some(trees.split(starts_operand).skip(1).filter(is_typed).filter_map(after_type).collect())
    }

    /// From the opcode on.
    fn trees(self) -> impl Iterator<Item = Tree<'a>> {
        use TokenKind::*;
        let text = &self.function[..self.range.end().into()];
        let mut lexer = Lexer::starting_at(text, self.range.start().into());
        let trees = std::iter::from_fn(move || {
            let first = lexer.next_token();
            let (mut last, mut depth) = (first, 0);
            loop {
                match last.kind {
                    End => return None,
                    LeftParen | LeftBracket | LeftBrace | Less => depth += 1,
                    RightParen | RightBracket | RightBrace | Greater => depth -= 1,
                    _ => {}
                }
                if depth <= 0 {
                    let range = first.range().cover(last.range());
                    return Some(Tree { kind: first.kind, first: first.text(text), range });
                }
                last = lexer.next_token();
            }
        });
        trees.skip_while(|tree| tree.kind != Word)
    }
}

/// The value in `type value`. No value starts as the suffix of a type does.
fn after_type(typed: &[Tree]) -> Option<TextRange> {
    let is_suffix = |tree: &Tree| matches!(tree.first, "*" | "(" | "addrspace");
    let first = typed.iter().skip(1).find(|tree| !is_suffix(tree))?;
    Some(first.range.cover(typed.last()?.range))
}
