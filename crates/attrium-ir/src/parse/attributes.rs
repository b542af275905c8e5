//! Attributes of parameters, arguments and results. Old spellings map onto the newest.

use std::sync::Arc;

use attrium_domain::{
    Access, Alignment, ByteRanges, CaptureParts, Captures, FloatClasses, WrappedRange,
};
use attrium_syntax::{Token, TokenKind};

use super::constants::is_constant_word;
use super::cursor::{Parsed, Parser};
use super::function_attributes::function_flag;
use super::printed::Printed;
use super::types::is_type_word;
use super::value_keywords::apply_value_keyword;
use crate::limits::MAX_CONSTANT_BITS;
use crate::{Quoted, Type, ValueAttrs, ValueFlags};

/// What a list of value attributes belongs to, and so what comes after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValuePlace {
    /// A type follows.
    Result,
    Parameter,
    /// A value follows.
    Argument,
}

impl<'a> Parser<'a> {
    /// The attributes of a parameter, an argument or a result.
    #[inline]
    pub fn value_attrs(&mut self, place: ValuePlace) -> Parsed<ValueAttrs> {
        let mut attrs = ValueAttrs::NONE;
        if self.takes_shortcuts && self.at(TokenKind::Word) {
            let mut text = Printed::new(self.text, self.token.start() as usize);
            if let Some(last) = std::iter::from_fn(|| text.value_attr(&mut attrs)).last() {
                self.continue_after(last);
            }
        }
        while matches!(self.token.kind, TokenKind::Word | TokenKind::String) {
            let first = self.token;
            if !self.value_attr(&mut attrs, place)? {
                break;
            }
            self.record_attribute(first);
        }
        Ok(attrs)
    }

    #[inline]
    pub fn record_attribute(&mut self, first: Token) {
        let range = self.range_from(first);
        if let Some(ranges) = &mut self.attribute_ranges {
            ranges.push(range);
        }
    }

    fn value_attr(&mut self, attrs: &mut ValueAttrs, place: ValuePlace) -> Parsed<bool> {
        if self.at(TokenKind::String) {
            return self.string_attribute().map(|_| true);
        }
        let word = self.word();
        if apply_value_keyword(word.as_bytes(), attrs) {
            self.bump();
        } else if matches!(word, "align" | "dereferenceable" | "captures")
            || !(is_type_word(word)
                || is_constant_word(word)
                || word == "addrspace"
                || self.ends_value_attrs(place))
        {
            self.value_attr_with_arguments(attrs)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether a word is an unknown type or constant, since the list cannot end without one.
    fn ends_value_attrs(&self, place: ValuePlace) -> bool {
        let is_attribute = function_flag(self.word()).is_some()
            || matches!(
                self.word(),
                "dereferenceable_or_null"
                    | "range"
                    | "byval"
                    | "sret"
                    | "nofpclass"
                    | "elementtype"
            );
        match place {
            _ if is_attribute => false,
            ValuePlace::Parameter => false,
            ValuePlace::Argument => self.at_unknown_constant(),
            ValuePlace::Result => self.after_unknown_word().is_some_and(|after| match after.kind {
                TokenKind::Global | TokenKind::Star | TokenKind::LeftParen => true,
                TokenKind::Local => !self.resolver.has_type(&self.name(after)),
                _ => after.text(self.text) == "asm",
            }),
        }
    }

    fn value_attr_with_arguments(&mut self, attrs: &mut ValueAttrs) -> Parsed {
        let keyword = self.bump();
        match keyword.text(self.text) {
            "align" => attrs.set_align(self.alignment()?),
            "nofpclass" => self.nofpclass(attrs)?,
            "initializes" => self.initializes(attrs)?,
            "dereferenceable" => {
                attrs.dereferenceable = saturate(self.parenthesized(Self::unsigned)?)
            }
            "dereferenceable_or_null" => {
                attrs.dereferenceable_or_null = saturate(self.parenthesized(Self::unsigned)?)
            }
            "captures" => attrs.captures = self.captures()?,
            "range" => {
                attrs.range = self.parenthesized(Self::range)?.map(Arc::new);
                if attrs.range.is_none() {
                    attrs.add_unseen_limit();
                }
            }
            "byval" => {
                let ty = self.parenthesized(Self::any_type)?;
                attrs.flags |= ValueFlags::BYVAL;
                attrs.byval_size = self.layout().size(&ty).map_or(0, saturate);
            }
            word @ ("sret" | "inalloca" | "preallocated" | "byref" | "elementtype") => {
                let ty = self.parenthesized(Self::any_type)?;
                attrs.flags |= match word {
                    "sret" if self.layout().size(&ty).unwrap_or(0) == 0 => {
                        ValueFlags::SRET | ValueFlags::NO_BYTES
                    }
                    "sret" => ValueFlags::SRET,
                    "inalloca" | "preallocated" => ValueFlags::IN_PLACE,
                    "elementtype" => ValueFlags::ELEMENT_TYPE,
                    _ => ValueFlags::BYREF,
                };
            }
            word => {
                attrs.flags |= match word {
                    "dead_on_return" => ValueFlags::DEAD_AFTER_CALL,
                    "alignstack" => ValueFlags::empty(),
                    _ if function_flag(word).is_some() || word == "memory" => {
                        let message =
                            format!("{} applies to a function, not to a value", Quoted(word));
                        return Err(self.error(keyword.range(), message));
                    }
                    _ => {
                        self.warn_unknown("attribute", keyword);
                        ValueFlags::UNKNOWN
                    }
                };
                self.skip_parentheses()?;
            }
        }
        Ok(())
    }

    /// Rejects attributes that do not suit the type, and keeps a range only where it is a scalar's.
    #[inline]
    pub fn fit_attrs(&mut self, attrs: &mut ValueAttrs, ty: &Type, first: Token) -> Parsed {
        if attrs.range.as_ref().is_some_and(|range| *ty != Type::Int(range.bits())) {
            attrs.range = None;
            attrs.add_unseen_limit();
        }
        if matches!(ty.scalar(), Type::Ptr(_) | Type::Opaque) {
            return Ok(());
        }
        let pointer_flags =
            ValueFlags::NONNULL | ValueFlags::NOALIAS | ValueFlags::BYVAL | ValueFlags::SRET;
        let needs_pointer = attrs.flags.intersects(pointer_flags)
            || attrs.captures != Captures::ALL
            || attrs.access != Access::all()
            || attrs.dereferenceable > 0;
        if needs_pointer {
            let message =
                format!("an attribute here applies only to pointers, not to {}", Quoted(ty));
            return Err(self.error(self.range_from(first), message));
        }
        Ok(())
    }

    /// What follows `align`: `8`, `(8)` or, in a group, `=8`.
    pub fn alignment(&mut self) -> Parsed<Alignment> {
        let first = self.token;
        self.eat(TokenKind::Equal);
        let bytes: u64 = if self.at(TokenKind::LeftParen) {
            self.parenthesized(Self::unsigned)?
        } else {
            self.unsigned()?
        };
        if !bytes.is_power_of_two() {
            return Err(self.error(self.range_from(first), "an alignment must be a power of two"));
        }
        Ok(Alignment::of_bytes(bytes))
    }

    /// `(nan ninf)`, or the same as a number.
    fn nofpclass(&mut self, attrs: &mut ValueAttrs) -> Parsed {
        let mut classes = FloatClasses::empty();
        self.expect(TokenKind::LeftParen)?;
        while classes.is_empty() || !self.at(TokenKind::RightParen) {
            let first = self.token;
            let read = match self.eat(TokenKind::Word) {
                true => FloatClasses::from_keyword(first.text(self.text)),
                false => FloatClasses::from_bits(self.unsigned()?).filter(|it| !it.is_empty()),
            };
            let message = "expected a class of floating-point values, such as `nan` or `inf`";
            classes |= read.ok_or_else(|| self.error(first.range(), message))?;
        }
        self.bump();
        attrs.set_nofpclass(classes);
        Ok(())
    }

    /// `((0, 4), (8, 12))`
    fn initializes(&mut self, attrs: &mut ValueAttrs) -> Parsed {
        let mut runs = Vec::new();
        self.expect(TokenKind::LeftParen)?;
        self.list(TokenKind::RightParen, |p| {
            let first = p.expect(TokenKind::LeftParen)?;
            let start = p.integer(64)?.to_i64();
            p.expect(TokenKind::Comma)?;
            let end = p.integer(64)?.to_i64();
            p.expect(TokenKind::RightParen)?;
            let run = start.zip(end).map(|(start, end)| start..end).filter(|run| !run.is_empty());
            let message = "a range of bytes must end after it starts";
            runs.push(run.ok_or_else(|| p.error(p.range_from(first), message))?);
            Ok(())
        })?;
        let kept: ByteRanges = runs.iter().cloned().collect();
        attrs.flags |= ValueFlags::INITIALIZES;
        attrs.flags.set(ValueFlags::INITIALIZES_MORE, !kept.iter().eq(runs));
        attrs.initializes = Some(Arc::new(kept));
        Ok(())
    }

    fn range(&mut self) -> Parsed<Option<WrappedRange>> {
        let first = self.token;
        let Type::Int(bits) = self.ty()? else {
            return Err(self.error(self.range_from(first), "a range has an integer type"));
        };
        let lower = self.integer(bits.min(MAX_CONSTANT_BITS))?;
        self.expect(TokenKind::Comma)?;
        let upper = self.integer(bits.min(MAX_CONSTANT_BITS))?;
        Ok((bits <= MAX_CONSTANT_BITS && lower != upper)
            .then(|| WrappedRange::half_open(lower, upper)))
    }

    /// Consumes `name:` or `name :`.
    pub fn eat_field_name(&mut self) -> Option<&'a str> {
        if self.at(TokenKind::Label) {
            return self.bump().text(self.text).strip_suffix(':');
        }
        (self.at(TokenKind::Word) && self.peek().kind == TokenKind::Colon).then(|| {
            let name = self.bump().text(self.text);
            self.bump();
            name
        })
    }

    fn captures(&mut self) -> Parsed<Captures> {
        let (mut other, mut result, mut is_result) =
            (CaptureParts::empty(), CaptureParts::empty(), false);
        self.expect(TokenKind::LeftParen)?;
        self.list(TokenKind::RightParen, |p| {
            let first = p.token;
            match p.eat_field_name() {
                Some("ret") => is_result = true,
                Some(_) => {
                    p.warn_unknown("capture location", first);
                    (other, is_result) = (CaptureParts::all(), false);
                }
                None => {}
            }
            let word = p.expect(TokenKind::Word)?;
            *(if is_result { &mut result } else { &mut other }) |= match word.text(p.text) {
                "none" => CaptureParts::empty(),
                "address_is_null" => CaptureParts::ADDRESS_IS_NULL,
                "address" => CaptureParts::ADDRESS,
                "read_provenance" => CaptureParts::READ_PROVENANCE,
                "provenance" => CaptureParts::PROVENANCE,
                _ => {
                    p.warn_unknown("capture component", word);
                    CaptureParts::all()
                }
            };
            Ok(())
        })?;
        Ok(Captures::new(other, result))
    }

    /// `"key"` or `"key"="value"`.
    pub fn string_attribute(&mut self) -> Parsed<(&'a str, &'a str)> {
        let key = self.string()?;
        Ok((key, if self.eat(TokenKind::Equal) { self.string()? } else { "" }))
    }
}

pub(super) fn saturate(bytes: u64) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}
