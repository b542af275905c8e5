//! Types, with typed pointers read as opaque ones.

use std::sync::Arc;

use attrium_syntax::{Lexer, Token, TokenKind};

use super::cursor::{Parsed, Parser, Reported};
use super::printed::Printed;
use crate::limits::{MAX_INT_BITS, MAX_NESTING, MAX_TYPE_PARTS};
use crate::{FloatKind, FunctionType, Quoted, SequenceType, Type};

/// The digits of `iN` or `bN`.
fn width(word: &str) -> Option<&str> {
    word.strip_prefix(['i', 'b'])
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn keyword_type(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::Void,
        "label" => Type::Label,
        "metadata" => Type::Metadata,
        "token" => Type::Token,
        "x86_amx" => Type::Opaque,
        "x86_mmx" => Type::Vector(Arc::new(SequenceType {
            element: Type::Int(64),
            length: 1,
            scalable: false,
        })),
        _ => Type::Float(FloatKind::ALL.into_iter().find(|kind| kind.keyword() == word)?),
    })
}

pub(super) fn is_type_word(word: &str) -> bool {
    word == "ptr" || width(word).is_some() || word == "target" || keyword_type(word).is_some()
}

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        match self.token.kind {
            TokenKind::Word => is_type_word(self.word()),
            kind => matches!(
                kind,
                TokenKind::Local | TokenKind::LeftBrace | TokenKind::LeftBracket | TokenKind::Less
            ),
        }
    }

    /// A type that a value can have.
    #[inline]
    pub fn ty(&mut self) -> Parsed<Type> {
        let first = self.token;
        let ty = self.any_type()?;
        if matches!(ty, Type::Void | Type::Function(_)) {
            return Err(self.no_value_has(first, ty));
        }
        Ok(ty)
    }

    #[cold]
    fn no_value_has(&mut self, first: Token, ty: Type) -> Reported {
        self.error(self.range_from(first), format!("no value has the type {}", Quoted(ty)))
    }

    /// Also `void` or a function type.
    #[inline]
    pub fn any_type(&mut self) -> Parsed<Type> {
        let ty = match self.word() {
            "ptr" => Type::Ptr(0),
            "i32" => Type::Int(32),
            "i64" => Type::Int(64),
            "i8" => Type::Int(8),
            "i1" => Type::Int(1),
            "void" => Type::Void,
            _ => return self.other_type(),
        };
        self.bump();
        if self.at_type_suffix() { self.primitive_with_suffix(ty) } else { Ok(ty) }
    }

    #[inline(never)]
    fn other_type(&mut self) -> Parsed<Type> {
        let contained_before = self.contained_count();
        let ty = self.base_type()?;
        if self.at_type_suffix() { self.type_suffixes(ty, contained_before) } else { Ok(ty) }
    }

    #[inline(never)]
    fn primitive_with_suffix(&mut self, mut ty: Type) -> Parsed<Type> {
        if ty.is_pointer() {
            ty = Type::Ptr(self.address_space()?.unwrap_or(0));
        }
        self.type_suffixes(ty, self.contained_count())
    }

    fn contained_count(&self) -> usize {
        self.contained_types.as_ref().map_or(0, Vec::len)
    }

    /// Each `*` and parameter list after `ty`, which has added the contained types from `contained_before` on.
    fn type_suffixes(&mut self, mut ty: Type, contained_before: usize) -> Parsed<Type> {
        while self.at_type_suffix() {
            if self.at(TokenKind::LeftParen) {
                ty = self.nested(|p| p.function_type(ty))?;
                continue;
            }
            ty = Type::Ptr(self.address_space()?.unwrap_or(0));
            self.expect(TokenKind::Star)?;
            if let Some(contained) = &mut self.contained_types {
                contained.truncate(contained_before);
            }
        }
        Ok(ty)
    }

    #[inline]
    fn at_type_suffix(&self) -> bool {
        self.at_pointer_suffix() || self.at(TokenKind::LeftParen)
    }

    #[inline]
    fn at_pointer_suffix(&self) -> bool {
        self.at(TokenKind::Star) || self.word() == "addrspace"
    }

    /// An optional `addrspace(N)`.
    #[inline]
    pub fn address_space(&mut self) -> Parsed<Option<u32>> {
        if self.eat_word("addrspace") { self.address_space_number() } else { Ok(None) }
    }

    #[cold]
    fn address_space_number(&mut self) -> Parsed<Option<u32>> {
        self.parenthesized(|p| {
            if !p.at(TokenKind::String) {
                let space = p.unsigned()?;
                if space >= 1 << 24 {
                    return Err(p.error(p.previous.range(), "an address space has at most 24 bits"));
                }
                return Ok(Some(space));
            }
            let name = p.string()?;
            let space = p.layout().named_space(name);
            let range = p.previous.range();
            space
                .map(Some)
                .ok_or_else(|| p.error(range, "the data layout has no address space of this name"))
        })
    }

    fn base_type(&mut self) -> Parsed<Type> {
        let first = self.token;
        let ty = match first.kind {
            TokenKind::Word => return self.word_type(),
            TokenKind::Local => return self.named_type(),
            TokenKind::LeftBrace => return self.literal_type(|p| p.struct_type(false)),
            TokenKind::LeftBracket => return self.literal_type(Self::array_type),
            TokenKind::Less => {
                self.bump();
                let ty = self.nested(|p| {
                    if p.at(TokenKind::LeftBrace) { p.struct_type(true) } else { p.vector_type() }
                })?;
                self.expect(TokenKind::Greater)?;
                ty
            }
            _ => return Err(self.expected("a type")),
        };
        self.within_limits(first, ty)
    }

    /// A struct or an array. A short one is read once, however often an item spells it.
    fn literal_type(&mut self, read: fn(&mut Self) -> Parsed<Type>) -> Parsed<Type> {
        let (first, text) = (self.token, self.text);
        let mut after = Printed::new(text, first.start() as usize);
        let is_short = self.takes_shortcuts && after.type_spelling().is_some();
        let spelling = &text[first.start() as usize..after.offset()];
        if is_short && let Some(Some(known)) = self.types.get(spelling) {
            let known = known.clone();
            self.jump_to(Lexer::starting_at(text, after.offset() - 1).next_token());
            self.bump();
            return Ok(known);
        }
        let unknown_types = self.unknown_types;
        let ty = self.nested(read)?;
        let ty = self.within_limits(first, ty)?;
        // An unknown type must be noticed wherever it is written.
        if is_short
            && self.unknown_types == unknown_types
            && self.previous.end() as usize == after.offset()
        {
            self.types.insert(spelling, Some(ty.clone()));
        }
        Ok(ty)
    }

    fn within_limits(&mut self, first: Token, ty: Type) -> Parsed<Type> {
        let excess = match ty.extent() {
            extent if extent.depth > MAX_NESTING => {
                format!("is more than {MAX_NESTING} levels deep")
            }
            extent if extent.parts > MAX_TYPE_PARTS => {
                format!("has more than {MAX_TYPE_PARTS} parts")
            }
            _ => return Ok(ty),
        };
        Err(self
            .error(first.range(), format!("written out, this type {excess}, which is the limit")))
    }

    fn word_type(&mut self) -> Parsed<Type> {
        let word = self.spelling();
        if let Some(digits) = width(word) {
            let range = self.bump().range();
            let bits = digits.parse().ok().filter(|bits| (1..=MAX_INT_BITS).contains(bits));
            let (ty, what) = match word.starts_with('b') {
                true => (bits.map(Type::Byte), "a byte type"),
                false => (bits.map(Type::Int), "an integer"),
            };
            return ty
                .ok_or_else(|| self.error(range, format!("{what} has 1 to {MAX_INT_BITS} bits")));
        }
        if self.eat_word("target") {
            self.expect(TokenKind::LeftParen)?;
            self.string()?;
            while self.eat(TokenKind::Comma) {
                if !self.eat(TokenKind::Integer) {
                    self.nested(Self::any_type)?;
                }
            }
            self.expect(TokenKind::RightParen)?;
            return Ok(Type::Opaque);
        }
        let Some(ty) = keyword_type(word) else { return self.unknown_type() };
        self.bump();
        Ok(ty)
    }

    fn named_type(&mut self) -> Parsed<Type> {
        let token = self.bump();
        let spelling = token.text(self.text);
        let is_pointee = self.at_pointer_suffix();
        if !is_pointee && self.contained_types.is_some() {
            let name = self.name(token);
            self.contained_types.get_or_insert_default().push(name);
        }
        // `None` in the cache is a type that is only known to exist.
        let found = match self.types.get(spelling) {
            Some(Some(ty)) => return Ok(ty.clone()),
            Some(None) if is_pointee => return Ok(Type::Opaque),
            _ if is_pointee => self.resolver.has_type(&self.name(token)).then_some(None),
            _ => self.resolver.named_type(&self.name(token)).map(Some),
        };
        let Some(ty) = found else {
            // What stands where a type should is often a value whose type was left out.
            let is_value = self.locals.is_defined(&self.name(token));
            let problem = if is_value {
                "is a value, and its type must come first"
            } else {
                "is not a defined type"
            };
            return Err(self.error(token.range(), format!("{} {problem}", Quoted(spelling))));
        };
        self.types.insert(spelling, ty.clone());
        Ok(ty.unwrap_or(Type::Opaque))
    }

    fn element_type(&mut self) -> Parsed<Type> {
        let first = self.token;
        match self.ty()? {
            Type::Label | Type::Metadata => {
                Err(self.error(first.range(), "an aggregate cannot hold this type"))
            }
            ty => Ok(ty),
        }
    }

    fn struct_type(&mut self, packed: bool) -> Parsed<Type> {
        self.bump();
        let mut fields = Vec::new();
        self.list(TokenKind::RightBrace, |p| p.element_type().map(|field| fields.push(field)))?;
        Ok(Type::Struct(Arc::new(self.layout().struct_type(fields.into(), packed))))
    }

    fn array_type(&mut self) -> Parsed<Type> {
        self.bump();
        let length = self.unsigned()?;
        self.expect_word("x")?;
        let element = self.element_type()?;
        self.expect(TokenKind::RightBracket)?;
        Ok(Type::Array(Arc::new(SequenceType { element, length, scalable: false })))
    }

    fn vector_type(&mut self) -> Parsed<Type> {
        let first = self.token;
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let length = u64::from(self.unsigned::<u32>()?);
        self.expect_word("x")?;
        let element = self.ty()?;
        if length == 0
            || !matches!(
                element,
                Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Ptr(_) | Type::Opaque
            )
        {
            return Err(self.error(
                self.range_from(first),
                "a vector holds one or more integers, bytes, floats or pointers",
            ));
        }
        Ok(Type::Vector(Arc::new(SequenceType { element, length, scalable })))
    }

    fn function_type(&mut self, result: Type) -> Parsed<Type> {
        let open = self.bump();
        if matches!(result, Type::Function(_)) {
            return Err(self.error(open.range(), "a function cannot return a function"));
        }
        let (mut params, mut variadic) = (Vec::new(), false);
        self.list(TokenKind::RightParen, |p| {
            if !p.eat_final_ellipsis(&mut variadic)? {
                params.push(p.ty()?);
            }
            Ok(())
        })?;
        Ok(Type::Function(Arc::new(FunctionType { result, params: params.into(), variadic })))
    }

    /// Consumes the `...` that ends a list of parameters or arguments, and notes it in `seen`.
    pub fn eat_final_ellipsis(&mut self, seen: &mut bool) -> Parsed<bool> {
        *seen = self.eat(TokenKind::Ellipsis);
        if *seen && !self.at(TokenKind::RightParen) { Err(self.expected("`)`")) } else { Ok(*seen) }
    }
}
