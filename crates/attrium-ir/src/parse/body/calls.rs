//! `call`, `invoke` and `callbr`.

use attrium_syntax::{Token, TokenKind, unescape};

use super::Builder;
use super::operands::{Operand, Source};
use crate::parse::attributes::ValuePlace;
use crate::parse::constants::is_constant_word;
use crate::parse::cursor::Parsed;
use crate::parse::function_attributes::AttrPlace;
use crate::parse::locals::Meaning;
use crate::parse::opcode::Opcode;
use crate::{Bundle, Call, Const, FunctionType, InstFlags, ListRange, Op, TailKind, Type};

impl Builder<'_> {
    /// `None` for a call that only carries debug information.
    pub fn call(&mut self, opcode: Opcode, keyword: Token) -> Parsed<Option<(Op, Type)>> {
        let marker = keyword.text(self.p.text);
        if marker.ends_with("tail") {
            self.p.expect_word("call")?;
        }
        let tail = match marker {
            "tail" => TailKind::Tail,
            "musttail" => TailKind::MustTail,
            _ => TailKind::None,
        };
        self.flags(InstFlags::FAST_MATH);
        let calling_convention = self.p.calling_convention()?;
        let first = self.p.token;
        let mut result_attrs = self.p.value_attrs(ValuePlace::Result)?;
        let space = self.p.address_space()?;
        let written = self.p.any_type()?;
        let (signature, result) = match &written {
            Type::Function(signature) => (Some(&**signature), &signature.result),
            result => (None, result),
        };
        self.p.fit_attrs(&mut result_attrs, result, first)?;
        if opcode == Opcode::Call && matches!(result, Type::Void) && self.at_debug_intrinsic() {
            return self.skip_debug_call().map(|()| None);
        }

        let (callee, callee_type) = self.callee(space)?;
        let first_operand = self.body.operands.len();
        let args = self.arguments(signature)?;
        let attrs = self.p.function_attrs(AttrPlace::Call)?;
        let bundles = self.bundles(first_operand)?;
        self.push_operand(callee, &callee_type);
        let call = self.body.calls.alloc(Call {
            attrs,
            calling_convention,
            tail,
            fixed_args: signature
                .map_or(args.end - args.start, |signature| signature.params.len() as u32),
            variadic: signature.is_some_and(|signature| signature.variadic),
            args,
            bundles,
            callees: ListRange::default(),
        });
        self.result_attrs = result_attrs;
        let op = match opcode {
            Opcode::Call => Op::Call(call),
            _ => {
                self.p.expect_word("to")?;
                self.label()?;
                if opcode == Opcode::Invoke {
                    self.p.expect_word("unwind")?;
                    self.label().map(|()| Op::Invoke(call))?
                } else {
                    self.label_list().map(|()| Op::CallBr(call))?
                }
            }
        };
        Ok(Some((op, result.clone())))
    }

    fn at_debug_intrinsic(&self) -> bool {
        let name = self.p.spelling().strip_prefix("@llvm.dbg.");
        matches!(name, Some("declare" | "value" | "assign" | "label" | "addr"))
    }

    fn skip_debug_call(&mut self) -> Parsed {
        self.p.symbol()?;
        self.p.expect(TokenKind::LeftParen)?;
        self.p.list(TokenKind::RightParen, |p| {
            // Old forms have a plain integer among the metadata.
            if p.eat_word("metadata") { p.skip_metadata() } else { p.typed_constant().map(drop) }
        })?;
        self.p.function_attrs(AttrPlace::Call)?;
        let mark = self.mark();
        self.bundles(mark.operands)?;
        self.rewind(mark);
        Ok(())
    }

    fn callee(&mut self, space: Option<u32>) -> Parsed<(Operand, Type)> {
        let first = self.p.token;
        let mut ty = Type::Ptr(space.unwrap_or_else(|| self.p.layout().program_space));
        if self.p.eat_word("asm") {
            let has_side_effects = self.p.eat_word("sideeffect");
            self.p.eat_word("alignstack");
            self.p.eat_word("inteldialect");
            let may_unwind = self.p.eat_word("unwind");
            let is_empty = self.p.token.text(self.p.text) == "\"\"";
            self.p.string()?;
            self.comma()?;
            self.p.string()?;
            let source = Source::Const(Const::InlineAsm { has_side_effects, may_unwind, is_empty });
            return Ok((Operand { source, range: self.p.range_from(first) }, ty));
        }
        let lacks_sigil = self.p.at(TokenKind::Word) && !is_constant_word(self.p.word());
        if lacks_sigil || self.p.at(TokenKind::LeftParen) || self.p.at(TokenKind::End) {
            return Err(self.p.expected("the function to call"));
        }
        let callee = self.read_operand(&ty)?;
        // A module with a triple and no layout leaves the address space of functions to the target.
        if let (None, Source::Local(slot)) = (space, &callee.source)
            && let Meaning::Value(value) = self.p.locals.meaning(*slot)
            && self.body.type_of(value).is_pointer()
        {
            ty = self.body.type_of(value).clone();
        }
        Ok((callee, ty))
    }

    /// Gives the place of the arguments' attributes.
    fn arguments(&mut self, signature: Option<&FunctionType>) -> Parsed<ListRange> {
        let start = self.body.argument_attrs.len();
        let open = self.p.expect(TokenKind::LeftParen)?;
        let (mut is_first, mut forwards_variadic) = (true, false);
        while self.p.list_continues(TokenKind::RightParen, &mut is_first)? {
            if self.p.eat_final_ellipsis(&mut forwards_variadic)? {
                continue;
            }
            let first = self.p.token;
            let ty = self.p.ty()?;
            let position = self.body.argument_attrs.len() - start;
            if let Some(param) = signature.and_then(|signature| signature.params.get(position)) {
                self.p.require_type(self.p.range_from(first), &ty, param)?;
            }
            let mut attrs = if matches!(ty, Type::Metadata) {
                Default::default()
            } else {
                self.p.value_attrs(ValuePlace::Argument)?
            };
            self.p.fit_attrs(&mut attrs, &ty, first)?;
            self.operand(&ty)?;
            self.body.argument_attrs.push(attrs);
        }
        let count = self.body.argument_attrs.len() - start;
        if let Some(FunctionType { params, variadic, .. }) = signature
            && (count < params.len() || (count > params.len() && !variadic))
        {
            let message = format!(
                "the number of arguments is {count}, but the call's type takes {}",
                params.len()
            );
            return Err(self.p.error(self.p.range_from(open), message));
        }
        Ok(ListRange { start: start as u32, end: (start + count) as u32 })
    }

    fn bundles(&mut self, first_operand: usize) -> Parsed<Box<[Bundle]>> {
        if !self.p.eat(TokenKind::LeftBracket) {
            return Ok(Box::default());
        }
        let (mut bundles, mut is_first) = (Vec::new(), true);
        while self.p.list_continues(TokenKind::RightBracket, &mut is_first)? {
            let tag = String::from_utf8_lossy(&unescape(self.p.string()?)).into();
            let start = (self.body.operands.len() - first_operand) as u32;
            self.p.expect(TokenKind::LeftParen)?;
            let mut is_first = true;
            while self.p.list_continues(TokenKind::RightParen, &mut is_first)? {
                self.typed_operand()?;
            }
            let end = (self.body.operands.len() - first_operand) as u32;
            bundles.push(Bundle { tag, operands: ListRange { start, end } });
        }
        Ok(bundles.into())
    }
}
