//! Types, values and blocks.

use attrium_domain::Int;
use text_size::TextRange;

use super::Shortcut;
use crate::parse::attributes::ValuePlace;
use crate::parse::cursor::Parser;
use crate::parse::locals::SlotId;
use crate::{Const, FloatKind, Type, ValueAttrs};

impl Shortcut<'_, '_> {
    /// A value's type. No caller accepts what could make it longer: `*`, `(` or `addrspace`.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Option<Type> {
        if self.text.eat(b"ptr") {
            Some(Type::Ptr(0))
        } else if self.text.eat(b"i") {
            self.text.number().filter(|bits| (1..=128).contains(bits)).map(Type::Int)
        } else {
            let is_value = |ty: &Type| {
                !matches!(ty, Type::Void | Type::Function(_) | Type::Label | Type::Metadata)
            };
            self.other_type().filter(is_value)
        }
    }

    /// The parser remembers the types that it has read.
    fn other_type(&mut self) -> Option<Type> {
        if self.text.eat(b"float") {
            return Some(Type::Float(FloatKind::Float));
        }
        let (p, mut after) = (&self.builder.p, self.text);
        if after.type_spelling().is_some()
            && let Some(Some(known)) = p.types.get(&p.text[self.text.offset()..after.offset()])
        {
            self.text = after;
            return Some(known.clone());
        }
        self.parsed(Parser::any_type)
    }

    /// Reads a value of type `ty` as the next operand.
    #[inline(always)]
    pub(super) fn operand(&mut self, ty: &Type) -> Option<()> {
        if !self.text.rest().starts_with(b"%") {
            return self.constant_operand(ty);
        }
        let (slot, range) = self.local()?;
        self.builder.push_local(slot, Some(ty), range);
        Some(())
    }

    #[inline(always)]
    fn local(&mut self) -> Option<(SlotId, TextRange)> {
        let (token, number) = self.text.local()?;
        let p = &mut self.builder.p;
        let slot = match number {
            Some(number) => p.locals.numbered_slot(number, token.range()),
            None => p.locals.named_slot(p.local_spelling(token).into(), token.range()),
        };
        Some((slot, token.range()))
    }

    /// Only a constant that keeps its id when it is read again, as `undef` and expressions do not.
    fn constant_operand(&mut self, ty: &Type) -> Option<()> {
        let start = self.text.offset();
        let constant = match (self.text.rest().first()?, ty) {
            (b'0'..=b'9' | b'-', &Type::Int(bits)) => Const::Int(self.integer(bits)?),
            (b'n', Type::Ptr(_)) if self.builder.p.layout().has_zero_nulls(ty) => {
                (self.text.name()? == b"null").then_some(Const::Null)?
            }
            (b'p', _) => (self.text.name()? == b"poison").then_some(Const::Poison)?,
            (b'@' | b't' | b'f' | b'0'..=b'9', _) => self
                .parsed(|p| p.constant(ty))
                .filter(|constant| !matches!(constant, Const::Opaque))?,
            _ => return None,
        };
        self.builder.push_const(ty, constant, self.range_from(start));
        Some(())
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, bits: u32) -> Option<Int> {
        let sign = if self.text.eat(b"-") { -1 } else { 1 };
        let magnitude = i128::from(self.text.number()?);
        (bits <= 128).then(|| Int::from_i128(bits, sign * magnitude))
    }

    #[inline(always)]
    pub(super) fn typed_operand(&mut self) -> Option<Type> {
        let ty = self.ty()?;
        self.text.expect(b" ")?;
        self.operand(&ty)?;
        Some(ty)
    }

    /// `, ptr value`
    #[inline(always)]
    pub(super) fn pointer_operand(&mut self) -> Option<()> {
        self.text.expect(b", ptr ")?;
        self.operand(&Type::Ptr(0))
    }

    /// The attributes before a value or a result's type, and the space after them.
    #[inline(always)]
    pub(super) fn value_attrs(&mut self) -> Option<ValueAttrs> {
        let (before, mut attrs) = (self.text, ValueAttrs::NONE);
        loop {
            if let [b'%' | b'@' | b'{' | b'0'..=b'9', ..]
            | [b'i', b'0'..=b'9', ..]
            | [b'p', b't', b'r', ..]
            | [b'v', b'o', ..] = self.text.rest()
            {
                return Some(attrs);
            }
            if self.text.value_attr(&mut attrs).is_none() {
                self.text = before;
                // The place matters only to an unknown word, whose warning ends the shortcut.
                let attrs = self.parsed(|p| p.value_attrs(ValuePlace::Parameter))?;
                return (self.text.offset() == before.offset() || self.text.eat(b" "))
                    .then_some(attrs);
            }
        }
    }

    /// Reads `%name` as the next target.
    #[inline(always)]
    pub(super) fn target(&mut self) -> Option<()> {
        let (slot, range) = self.local()?;
        self.builder.push_target(slot, range).ok()
    }
}
