//! Attributes of values and functions. Old spellings map onto the lattices of LLVM 22.

use std::sync::Arc;

use attrium_domain::{Access, CaptureParts, Captures, Location, MemoryEffects, WrappedRange};
use attrium_syntax::{Token, TokenKind};

use super::constants::is_constant_word;
use super::cursor::{Parsed, Parser};
use super::printed::Printed;
use super::types::is_type_word;
use crate::limits::MAX_CONSTANT_BITS;
use crate::{FunctionAttrs, FunctionFlags, Quoted, Type, ValueAttrs, ValueFlags};

/// What a list of function attributes has said so far.
#[derive(Default)]
struct FunctionAttrList {
    attrs: FunctionAttrs,
    /// Whether `memory(...)` is written in the list itself.
    has_memory: bool,
}

impl<'a> Parser<'a> {
    /// The attributes of a parameter, an argument or a result.
    #[inline]
    pub fn value_attrs(&mut self) -> Parsed<ValueAttrs> {
        let mut attrs = ValueAttrs::NONE;
        if self.takes_shortcuts && self.at(TokenKind::Word) {
            let mut text = Printed::new(self.text, self.token.start() as usize);
            if let Some(last) = std::iter::from_fn(|| text.value_attr(&mut attrs)).last() {
                self.continue_after(last);
            }
        }
        while matches!(self.token.kind, TokenKind::Word | TokenKind::String) {
            let first = self.token;
            if !self.value_attr(&mut attrs)? {
                break;
            }
            self.record_attribute(first);
        }
        Ok(attrs)
    }

    #[inline]
    fn record_attribute(&mut self, first: Token) {
        let range = self.range_from(first);
        if let Some(ranges) = &mut self.attribute_ranges {
            ranges.push(range);
        }
    }

    fn value_attr(&mut self, attrs: &mut ValueAttrs) -> Parsed<bool> {
        if self.at(TokenKind::String) {
            return self.string_attribute().map(|_| true);
        }
        let word = self.word();
        if apply_value_keyword(word.as_bytes(), attrs) {
            self.bump();
        } else if matches!(word, "align" | "dereferenceable" | "captures")
            || !(is_type_word(word) || is_constant_word(word) || word == "addrspace")
        {
            self.value_attr_with_arguments(attrs)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn value_attr_with_arguments(&mut self, attrs: &mut ValueAttrs) -> Parsed {
        let keyword = self.bump();
        match keyword.text(self.text) {
            "align" => attrs.flags.set(
                ValueFlags::MAY_POISON,
                self.alignment()? > 1 || attrs.flags.contains(ValueFlags::MAY_POISON),
            ),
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
                    attrs.flags |= ValueFlags::MAY_POISON;
                }
            }
            "byval" => {
                let ty = self.parenthesized(Self::any_type)?;
                attrs.flags |= ValueFlags::BYVAL;
                attrs.byval_size = self.layout().size(&ty).map_or(0, saturate);
            }
            word @ ("sret" | "inalloca" | "preallocated" | "byref" | "elementtype") => {
                self.parenthesized(Self::any_type)?;
                attrs.flags |= match word {
                    "sret" => ValueFlags::SRET,
                    "inalloca" | "preallocated" => ValueFlags::IN_PLACE,
                    "elementtype" => ValueFlags::ELEMENT_TYPE,
                    _ => ValueFlags::empty(),
                };
            }
            word => {
                attrs.flags |= match word {
                    "nofpclass" => ValueFlags::MAY_POISON,
                    "initializes" => ValueFlags::INITIALIZES,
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
            attrs.flags |= ValueFlags::MAY_POISON;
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
    pub fn alignment(&mut self) -> Parsed<u64> {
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
        Ok(bytes)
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
    fn eat_field_name(&mut self) -> Option<&'a str> {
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
    fn string_attribute(&mut self) -> Parsed<(&'a str, &'a str)> {
        let key = self.string()?;
        Ok((key, if self.eat(TokenKind::Equal) { self.string()? } else { "" }))
    }

    /// The attributes that follow a call's arguments or a function's parameters, or fill a group.
    pub fn function_attrs(&mut self, place: AttrPlace) -> Parsed<FunctionAttrs> {
        let mut list = FunctionAttrList::default();
        let mut grouped_memory = MemoryEffects::ALL;
        loop {
            let first = self.token;
            match first.kind {
                TokenKind::AttributeGroup if place != AttrPlace::Group => {
                    let group = self.attribute_group()?;
                    list.attrs.flags |= group.flags;
                    if group.memory != MemoryEffects::ALL {
                        grouped_memory = group.memory;
                    }
                }
                TokenKind::String => list.attrs.flags |= self.string_function_attr()?,
                TokenKind::Word if place != AttrPlace::Group && self.at_opcode() => break,
                TokenKind::Word if self.keyword_function_attr(&mut list, place)? => {}
                _ => break,
            }
            self.record_attribute(first);
        }
        // As in LLVM, the last group's `memory` replaces any other, while the old keywords each add a limit.
        if grouped_memory != MemoryEffects::ALL {
            list.attrs.memory =
                if list.has_memory { grouped_memory } else { list.attrs.memory & grouped_memory };
        }
        Ok(list.attrs)
    }

    fn attribute_group(&mut self) -> Parsed<FunctionAttrs> {
        let number = self.sigil_number()?;
        if let Some(known) = self.attribute_groups.get(&number) {
            return Ok(known.unwrap_or_default());
        }
        let group = self.resolver.attribute_group(number);
        if group.is_none() {
            // LLVM reads it as empty, and many reduced tests rely on that.
            self.warn(self.previous.range(), format!("attribute group `#{number}` is not defined"));
        }
        self.attribute_groups.insert(number, group);
        Ok(group.unwrap_or_default())
    }

    fn string_function_attr(&mut self) -> Parsed<FunctionFlags> {
        Ok(match self.string_attribute()? {
            ("coroutine.presplit", _) => FunctionFlags::PRESPLIT_COROUTINE,
            ("null-pointer-is-valid", "true") => FunctionFlags::NULL_POINTER_IS_VALID,
            ("instrument-function-entry" | "instrument-function-exit", _) => {
                FunctionFlags::CALLS_HOOKS
            }
            (key, _) if key.starts_with("no-builtin") => FunctionFlags::NO_BUILTINS,
            _ => FunctionFlags::empty(),
        })
    }

    fn keyword_function_attr(
        &mut self,
        list: &mut FunctionAttrList,
        place: AttrPlace,
    ) -> Parsed<bool> {
        let (keyword, word) = (self.token, self.spelling());
        let attrs = &mut list.attrs;
        if let Some(flag) = function_flag(word) {
            self.bump();
            attrs.flags |= flag;
        } else if let Some(limit) = old_memory_keyword(word) {
            self.bump();
            attrs.memory = attrs.memory & limit;
        } else if self.eat_word("memory") {
            attrs.memory = self.memory()?;
            list.has_memory = true;
        } else if self.eat_word("align") {
            self.alignment()?;
        } else if self.eat_word("allockind") {
            for kind in self.parenthesized(Self::string)?.split(',') {
                attrs.flags |= match kind {
                    "alloc" => FunctionFlags::ALLOCATES,
                    "free" | "realloc" => FunctionFlags::DEALLOCATES,
                    _ => FunctionFlags::empty(),
                };
            }
        } else {
            if !matches!(
                word,
                "alignstack" | "allocsize" | "uwtable" | "vscale_range" | "preallocated"
            ) {
                if self.ends_attributes(place) {
                    return Ok(false);
                }
                self.warn_unknown("attribute", keyword);
                attrs.flags |= FunctionFlags::UNKNOWN;
            }
            self.bump();
            if self.eat(TokenKind::Equal) {
                self.bump();
            }
            self.skip_parentheses()?;
        }
        Ok(true)
    }

    /// Whether a word that is no known attribute starts whatever follows the attributes.
    fn ends_attributes(&self, place: AttrPlace) -> bool {
        let word = self.spelling();
        match place {
            AttrPlace::Group => false,
            _ if self.at_use_list_order() => true,
            AttrPlace::Call => word == "to" || self.starts_line(),
            AttrPlace::Function => {
                matches!(
                    word,
                    "section"
                        | "partition"
                        | "comdat"
                        | "gc"
                        | "prefix"
                        | "prologue"
                        | "personality"
                ) || self.starts_line()
            }
        }
    }

    fn memory(&mut self) -> Parsed<MemoryEffects> {
        let (mut effects, mut unknown) = (MemoryEffects::NONE, Access::empty());
        self.expect(TokenKind::LeftParen)?;
        if self.at(TokenKind::RightParen) {
            return Err(self.expected("`none`, `read`, `write` or `readwrite`"));
        }
        self.list(TokenKind::RightParen, |p| {
            let first = p.token;
            let name = p.eat_field_name();
            let access = match p.word() {
                "none" => Access::empty(),
                "read" => Access::READ,
                "write" => Access::WRITE,
                "readwrite" => Access::all(),
                _ => return Err(p.expected("`none`, `read`, `write` or `readwrite`")),
            };
            p.bump();
            match Location::ALL.into_iter().find(|location| location.keyword() == name) {
                Some(Location::Other) => effects = MemoryEffects::everywhere(access),
                Some(location) => effects = effects.with(location, access),
                None => {
                    p.warn(first.range(), "unknown memory location, taken to be any memory".into());
                    unknown |= access;
                }
            }
            Ok(())
        })?;
        Ok(effects | MemoryEffects::everywhere(unknown))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AttrPlace {
    Function,
    Call,
    Group,
}

/// Adds an attribute of a value that takes no argument. False if `word` is not one.
#[inline]
pub(super) fn apply_value_keyword(word: &[u8], attrs: &mut ValueAttrs) -> bool {
    match word {
        b"noundef" => attrs.flags |= ValueFlags::NOUNDEF,
        b"nonnull" => attrs.flags |= ValueFlags::NONNULL,
        b"noalias" => attrs.flags |= ValueFlags::NOALIAS,
        b"nofree" => attrs.flags |= ValueFlags::NOFREE,
        b"returned" => attrs.flags |= ValueFlags::RETURNED,
        b"writable" => attrs.flags |= ValueFlags::WRITABLE,
        b"swifterror" => attrs.flags |= ValueFlags::SWIFTERROR,
        b"dead_on_unwind" => attrs.flags |= ValueFlags::DEAD_AFTER_CALL,
        b"nocapture" => attrs.captures = Captures::NONE,
        b"readnone" => attrs.access = Access::empty(),
        b"readonly" => attrs.access &= Access::READ,
        b"writeonly" => attrs.access &= Access::WRITE,
        b"zeroext" | b"signext" | b"noext" | b"inreg" | b"nest" | b"immarg" | b"swiftself"
        | b"swiftasync" | b"allocalign" | b"allocptr" => {}
        _ => return false,
    }
    true
}

pub(super) fn saturate(bytes: u64) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}

/// What a function attribute from before LLVM 16 leaves possible.
pub fn old_memory_keyword(word: &str) -> Option<MemoryEffects> {
    let only = |location| MemoryEffects::only(location, Access::all());
    Some(match word {
        "readnone" => MemoryEffects::NONE,
        "readonly" => MemoryEffects::everywhere(Access::READ),
        "writeonly" => MemoryEffects::everywhere(Access::WRITE),
        "argmemonly" => only(Location::Argument),
        "inaccessiblememonly" => only(Location::Inaccessible),
        "inaccessiblemem_or_argmemonly" => only(Location::Argument) | only(Location::Inaccessible),
        _ => return None,
    })
}

/// The function attributes that take no argument. Those that no analysis reads have no flag.
fn function_flag(word: &str) -> Option<FunctionFlags> {
    Some(match word {
        "nofree" => FunctionFlags::NOFREE,
        "nounwind" => FunctionFlags::NOUNWIND,
        "noreturn" => FunctionFlags::NORETURN,
        "willreturn" => FunctionFlags::WILLRETURN,
        "nosync" => FunctionFlags::NOSYNC,
        "norecurse" => FunctionFlags::NORECURSE,
        "nocallback" => FunctionFlags::NOCALLBACK,
        "mustprogress" => FunctionFlags::MUSTPROGRESS,
        "convergent" => FunctionFlags::CONVERGENT,
        "returns_twice" => FunctionFlags::RETURNS_TWICE,
        "naked" => FunctionFlags::NAKED,
        "null_pointer_is_valid" => FunctionFlags::NULL_POINTER_IS_VALID,
        "nobuiltin" => FunctionFlags::NOBUILTIN,
        "builtin" => FunctionFlags::BUILTIN,
        "optnone" => FunctionFlags::OPTNONE,
        "strictfp" => FunctionFlags::STRICTFP,
        "presplitcoroutine" => FunctionFlags::PRESPLIT_COROUTINE,
        "alwaysinline"
        | "cold"
        | "hot"
        | "inlinehint"
        | "noinline"
        | "minsize"
        | "optsize"
        | "optdebug"
        | "jumptable"
        | "optforfuzzing"
        | "noduplicate"
        | "nomerge"
        | "noimplicitfloat"
        | "nonlazybind"
        | "noredzone"
        | "noprofile"
        | "skipprofile"
        | "nocf_check"
        | "nodivergencesource"
        | "nocreateundeforpoison"
        | "speculatable"
        | "ssp"
        | "sspreq"
        | "sspstrong"
        | "safestack"
        | "shadowcallstack"
        | "speculative_load_hardening"
        | "hybrid_patchable"
        | "fn_ret_thunk_extern"
        | "coro_elide_safe"
        | "coro_only_destroy_when_complete"
        | "nosanitize_bounds"
        | "nosanitize_coverage"
        | "disable_sanitizer_instrumentation" => FunctionFlags::empty(),
        _ if word.starts_with("sanitize_") => FunctionFlags::empty(),
        _ => return None,
    })
}
