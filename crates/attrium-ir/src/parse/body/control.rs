//! Terminators and exception pads.

use attrium_syntax::{Token, TokenKind};
use rustc_hash::FxHashSet;

use super::Builder;
use crate::limits::MAX_CONSTANT_BITS;
use crate::parse::cursor::Parsed;
use crate::{Const, Op, Quoted, Type};

impl Builder<'_> {
    pub fn ret(&mut self) -> Parsed<Op> {
        let first = self.p.token;
        let ty = self.p.any_type()?;
        let range = self.p.range_from(first);
        if !matches!(ty, Type::Void) {
            self.operand(&ty)?;
        }
        let result = &self.header().ty.result;
        if self.has_header && ty != *result {
            let message = format!("the function returns {}, not {}", Quoted(result), Quoted(ty));
            self.p.error(range, message);
        }
        Ok(Op::Ret)
    }

    pub fn branch(&mut self) -> Parsed<Op> {
        if self.p.eat_word("label") {
            return self.target().map(|()| Op::Jump);
        }
        self.operand_of_kind("`label` or an `i1` condition", |ty| matches!(ty, Type::Int(1)))?;
        for _ in 0..2 {
            self.comma()?;
            self.label()?;
        }
        Ok(Op::Branch)
    }

    pub fn switch(&mut self) -> Parsed<Op> {
        let is_narrow_integer =
            |ty: &Type| ty.int_bits().is_some_and(|bits| bits <= MAX_CONSTANT_BITS);
        let ty = self.operand_of_kind("an integer of at most 65536 bits", is_narrow_integer)?;
        self.comma()?;
        self.label()?;
        self.p.expect(TokenKind::LeftBracket)?;
        let mut seen = FxHashSet::default();
        while !self.p.eat(TokenKind::RightBracket) {
            let first = self.p.token;
            let (case_type, case) = self.p.typed_constant()?;
            let range = self.p.range_from(first);
            self.p.require_type(range, &case_type, &ty)?;
            if !matches!(case, Const::Int(_)) {
                return Err(self.p.error(range, "a case must be an integer literal"));
            }
            self.push_const(&ty, case, self.p.previous.range());
            if !seen.insert(self.body.operands.last().copied()) {
                self.p.error(range, "the `switch` already has this case");
            }
            self.comma()?;
            self.label()?;
        }
        Ok(Op::Switch)
    }

    pub fn indirect_branch(&mut self) -> Parsed<Op> {
        self.operand_of_kind("a pointer", Type::is_pointer)?;
        self.comma()?;
        self.label_list().map(|()| Op::IndirectBr)
    }

    pub fn landing_pad(&mut self, keyword: Token) -> Parsed<(Op, Type)> {
        if !self.has_personality {
            self.p.error(keyword.range(), "a function with a `landingpad` needs a `personality`");
        }
        let ty = self.p.ty()?;
        let is_cleanup = self.p.eat_word("cleanup");
        let (mut catches, mut catches_all) = (false, false);
        while let word @ ("catch" | "filter") = self.p.word() {
            self.p.bump();
            catches |= word == "catch";
            catches_all |= match (word, self.p.typed_constant()?) {
                ("catch", (_, Const::Null)) => true,
                ("filter", (Type::Array(types), _)) => types.length == 0,
                _ => false,
            };
        }
        Ok((Op::LandingPad { is_cleanup, catches, catches_all }, ty))
    }

    /// `keyword %pad` or `keyword none`
    fn pad_operand(&mut self, keyword: &str) -> Parsed {
        self.p.expect_word(keyword)?;
        self.operand(&Type::Token)
    }

    pub fn funclet_pad(&mut self, op: Op) -> Parsed<(Op, Type)> {
        self.pad_operand("within")?;
        self.p.expect(TokenKind::LeftBracket)?;
        let mut is_first = true;
        while self.p.list_continues(TokenKind::RightBracket, &mut is_first)? {
            self.typed_operand()?;
        }
        Ok((op, Type::Token))
    }

    /// Reads `unwind label %name` or `unwind to caller`, and says whether it was the second.
    fn unwind_destination(&mut self) -> Parsed<bool> {
        self.p.expect_word("unwind")?;
        if self.p.eat_word("to") {
            self.p.expect_word("caller").map(|()| true)
        } else {
            self.label().map(|()| false)
        }
    }

    pub fn catch_switch(&mut self) -> Parsed<(Op, Type)> {
        self.pad_operand("within")?;
        self.label_list()?;
        Ok((Op::CatchSwitch { unwinds_to_caller: self.unwind_destination()? }, Type::Token))
    }

    pub fn catch_return(&mut self) -> Parsed<Op> {
        self.pad_operand("from")?;
        self.p.expect_word("to")?;
        self.label().map(|()| Op::CatchRet)
    }

    pub fn cleanup_return(&mut self) -> Parsed<Op> {
        self.pad_operand("from")?;
        self.unwind_destination().map(|_| Op::CleanupRet)
    }
}
