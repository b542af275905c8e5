//! Constants and constant expressions.

use attrium_domain::Int;
use attrium_syntax::{Token, TokenKind, unescape};
use smallvec::SmallVec;

use super::cursor::{Parsed, Parser, Reported};
use super::floats::is_known_float;
use super::gep::{GepIndex, gep_shape};
use super::opcode::Opcode;
use super::printed::Printed;
use super::typing::cast_between;
use crate::limits::{MAX_CONSTANT_BITS, MAX_LITERAL_LENGTH};
use crate::{CastOp, Const, Gep, InstFlags, Quoted, Type, wrap_offset};

/// Whether a constant can start with `word`.
pub(super) fn is_constant_word(word: &str) -> bool {
    matches!(
        word,
        "null"
            | "true"
            | "false"
            | "undef"
            | "poison"
            | "zeroinitializer"
            | "none"
            | "c"
            | "splat"
            | "asm"
            | "blockaddress"
            | "dso_local_equivalent"
            | "no_cfi"
            | "ptrauth"
    ) || is_hex_integer(word)
        || Opcode::from_keyword(word).is_some()
}

fn is_hex_integer(word: &str) -> bool {
    word.starts_with("u0x") || word.starts_with("s0x")
}

impl Parser<'_> {
    pub fn typed_constant(&mut self) -> Parsed<(Type, Const)> {
        let ty = self.ty()?;
        let constant = self.constant(&ty)?;
        Ok((ty, constant))
    }

    pub fn constant(&mut self, ty: &Type) -> Parsed<Const> {
        if let Some(literal) = self.literal_of_unknown_type(ty)? {
            return Ok(literal);
        }
        let first = self.token;
        match (first.kind, ty) {
            (TokenKind::Integer, Type::Int(bits)) => self.integer_constant(*bits),
            (TokenKind::Integer, Type::Byte(bits)) => self.byte_constant(*bits),
            (TokenKind::Global, Type::Ptr(_)) => {
                Ok(Const::Address { symbol: self.symbol()?, offset: 0, inbounds: true })
            }
            (TokenKind::Float, Type::Float(_)) if is_known_float(self.spelling()) => {
                Ok(Const::Float(self.bump().text(self.text).into()))
            }
            (TokenKind::Float, Type::Float(_)) => self.unknown_constant(),
            (TokenKind::Integer, Type::Float(_)) => Err(self.error(
                first.range(),
                format!("a constant of type {} needs a decimal point", Quoted(ty)),
            )),
            (TokenKind::Integer | TokenKind::Global | TokenKind::Float, _) => {
                Err(self.wrong_constant(first, ty))
            }
            (TokenKind::Word, _) => self.word_constant(ty),
            (TokenKind::LeftBracket | TokenKind::LeftBrace | TokenKind::Less, _) => {
                self.nested(|p| p.aggregate(ty))
            }
            (TokenKind::Local, _) => Err(self.expected("a constant")),
            _ => Err(self.expected("a value")),
        }
    }

    fn wrong_constant(&mut self, token: Token, ty: &Type) -> Reported {
        self.error(
            token.range(),
            format!("{} cannot have the type {}", Quoted(token.text(self.text)), Quoted(ty)),
        )
    }

    #[inline]
    fn integer_constant(&mut self, bits: u32) -> Parsed<Const> {
        if bits > MAX_CONSTANT_BITS {
            self.bump();
            return Ok(Const::Opaque);
        }
        self.integer(bits).map(Const::Int)
    }

    /// Its value is not kept, so that nothing takes it for an integer.
    fn byte_constant(&mut self, bits: u32) -> Parsed<Const> {
        self.integer_constant(bits).map(|_| Const::Opaque)
    }

    /// A literal, which wraps if it does not fit.
    #[inline]
    pub fn integer(&mut self, bits: u32) -> Parsed<Int> {
        let Some(number) = self.short_number(self.token, 0) else {
            return self.unusual_integer(bits);
        };
        self.bump();
        Ok(Int::new(bits, number.into()))
    }

    fn unusual_integer(&mut self, bits: u32) -> Parsed<Int> {
        let spelling = self.spelling();
        let int = if spelling.len() > MAX_LITERAL_LENGTH {
            let message = format!(
                "this number has more than {MAX_LITERAL_LENGTH} digits, which is the limit"
            );
            return Err(self.error(self.token.range(), message));
        } else if self.at(TokenKind::Integer) {
            match spelling.parse::<i64>() {
                Ok(small) => Some(Int::from_i128(bits, small.into())),
                Err(_) => Int::parse_decimal(bits, spelling),
            }
        } else if is_hex_integer(spelling) {
            // The highest bit that is set in an `s0x` literal is its sign.
            let digits = &spelling[3..];
            let width = Int::parse_hex(4 * digits.len() as u32 + 1, digits)
                .map_or(0, |whole| whole.active_bits());
            match spelling.starts_with('s') && (1..bits).contains(&width) {
                true => Int::parse_hex(width, digits).map(|int| int.sext(bits)),
                false => Int::parse_hex(bits, digits),
            }
        } else {
            None
        };
        let int = int.ok_or_else(|| self.expected("an integer"))?;
        self.bump();
        Ok(int)
    }

    fn word_constant(&mut self, ty: &Type) -> Parsed<Const> {
        let (first, word) = (self.token, self.word());
        let constant = match (word, ty) {
            ("null", Type::Ptr(_)) | ("zeroinitializer", _)
                if !self.layout().has_zero_nulls(ty) =>
            {
                Const::Opaque
            }
            ("null" | "zeroinitializer", Type::Ptr(_)) => Const::Null,
            ("true" | "false", Type::Int(1)) => Const::Int(Int::from_bool(word == "true")),
            ("undef", _) => Const::Undef,
            ("poison", _) => Const::Poison,
            ("zeroinitializer", Type::Int(bits)) if *bits > MAX_CONSTANT_BITS => Const::Opaque,
            ("zeroinitializer", Type::Int(bits)) => Const::Int(Int::zero(*bits)),
            ("zeroinitializer", _) => Const::Zero,
            ("none", Type::Token) => Const::Opaque,
            ("c", Type::Array(array)) if array.element == Type::Int(8) => {
                return self.bytes(array.length);
            }
            ("c", Type::Array(array)) if array.element == Type::Byte(8) => {
                return self.bytes(array.length).map(|_| Const::Opaque);
            }
            ("splat", Type::Vector(vector)) => {
                self.bump();
                let element = self.nested(|p| p.parenthesized(|p| p.element(&vector.element)))?;
                // LLVM 23 prints this where earlier ones print `zeroinitializer`.
                if element == Const::Null {
                    return Ok(Const::Zero);
                }
                return Ok(Const::Splat(self.consts.intern(&vector.element, element)));
            }
            (_, Type::Int(bits)) if is_hex_integer(word) => return self.integer_constant(*bits),
            (_, Type::Byte(bits)) if is_hex_integer(word) => return self.byte_constant(*bits),
            ("null" | "true" | "false" | "none" | "c" | "splat", _) => {
                return Err(self.wrong_constant(first, ty));
            }
            _ => {
                let (actual, constant) = self.nested(Self::expression)?;
                if let Some(actual) = actual {
                    self.require_type(self.range_from(first), &actual, ty)?;
                }
                return Ok(constant);
            }
        };
        self.bump();
        Ok(constant)
    }

    fn bytes(&mut self, length: u64) -> Parsed<Const> {
        self.bump();
        let bytes = unescape(self.string()?);
        if bytes.len() as u64 != length {
            let message =
                format!("this string has {} bytes, but its type has {length}", bytes.len());
            return Err(self.error(self.previous.range(), message));
        }
        Ok(if self.keeps_values { Const::Bytes(bytes.into()) } else { Const::Opaque })
    }

    /// A typed constant that must have the type `expected`.
    fn element(&mut self, expected: &Type) -> Parsed<Const> {
        let first = self.token;
        let ty = self.ty()?;
        self.require_type(self.range_from(first), &ty, expected)?;
        self.constant(expected)
    }

    fn aggregate(&mut self, ty: &Type) -> Parsed<Const> {
        let first = self.bump();
        let packed = first.kind == TokenKind::Less && self.eat(TokenKind::LeftBrace);
        let close = match first.kind {
            TokenKind::LeftBracket => TokenKind::RightBracket,
            TokenKind::Less if !packed => TokenKind::Greater,
            _ => TokenKind::RightBrace,
        };
        let length = match (close, ty) {
            (TokenKind::RightBracket, Type::Array(sequence))
            | (TokenKind::Greater, Type::Vector(sequence)) => Some(sequence.length),
            (TokenKind::RightBrace, Type::Struct(structure)) if structure.packed == packed => {
                Some(structure.fields.len() as u64)
            }
            // The type's own definition has the error.
            (_, Type::Opaque) => None,
            _ => {
                return Err(self.error(
                    first.range(),
                    format!("a constant of type {} cannot start so", Quoted(ty)),
                ));
            }
        };
        let (mut elements, mut count) = (Vec::new(), 0);
        if let (Type::Array(array), false) = (ty, self.keeps_values)
            && let Type::Int(bits) = array.element
        {
            count = self.skip_printed_integers(bits);
        }
        self.list(close, |p| {
            let expected = if ty.lanes().is_some() { Some(ty.scalar()) } else { ty.member(count) };
            count += 1;
            let Some(expected) = expected else { return p.typed_constant().map(drop) };
            let element = p.element(expected)?;
            if p.keeps_values {
                elements.push(p.consts.intern(expected, element));
            }
            Ok(())
        })?;
        if packed {
            self.expect(TokenKind::Greater)?;
        }
        match length {
            // `[]` is `undef` of any array type.
            Some(1..) if count == 0 && close == TokenKind::RightBracket => Ok(Const::Undef),
            Some(length) if length != count => Err(self.error(
                first.range(),
                format!("the number of elements is {count}, but the type has {length}"),
            )),
            Some(_) if self.keeps_values => Ok(Const::Aggregate(elements.into())),
            _ => Ok(Const::Opaque),
        }
    }

    /// Skips and counts the `iN 123, ` that start a table. It stops before an element that it has not read, so the
    /// parser always sees how the list ends.
    fn skip_printed_integers(&mut self, bits: u32) -> u64 {
        let mut text = Printed::new(self.text, self.token.start() as usize);
        let (mut count, mut end) = (0, 0);
        while text.integer_element(bits).is_some() {
            (count, end) = (count + 1, text.offset());
        }
        if count > 0 {
            self.continue_after(Token::new(TokenKind::Comma, end - 2, end - 1));
        }
        count
    }

    /// A constant expression, with its type where that is worked out.
    pub fn expression(&mut self) -> Parsed<(Option<Type>, Const)> {
        match self.word() {
            "dso_local_equivalent" | "no_cfi" => {
                self.bump();
                self.symbol()?;
            }
            "blockaddress" => {
                self.bump();
                self.parenthesized(|p| {
                    p.symbol()?;
                    p.expect(TokenKind::Comma)?;
                    p.expect(TokenKind::Local)
                })?;
            }
            word => match Opcode::from_keyword(word) {
                Some(Opcode::Cast(op)) => return self.cast_expression(op),
                Some(Opcode::GetElementPtr) => return self.gep_expression(),
                _ if word == "ptrauth" => self.opaque_expression()?,
                Some(opcode) if opcode.has_constant_form() => self.opaque_expression()?,
                _ if self.at_unknown_constant() => return Ok((None, self.unknown_constant()?)),
                _ => return Err(self.expected("a value")),
            },
        }
        Ok((None, Const::Opaque))
    }

    fn opaque_expression(&mut self) -> Parsed {
        self.bump();
        // Flags and predicates.
        while !self.at_type() && self.eat(TokenKind::Word) {}
        self.expect(TokenKind::LeftParen)?;
        self.list(TokenKind::RightParen, |p| {
            if p.eat(TokenKind::Integer) { Ok(()) } else { p.typed_constant().map(drop) }
        })
    }

    fn cast_expression(&mut self, op: CastOp) -> Parsed<(Option<Type>, Const)> {
        let keyword = self.bump();
        self.expect(TokenKind::LeftParen)?;
        let (from, operand) = self.typed_constant()?;
        self.expect_word("to")?;
        let to = self.ty()?;
        self.expect(TokenKind::RightParen)?;
        let op =
            cast_between(op, &from, &to).ok_or_else(|| self.invalid_cast(keyword, &from, &to))?;
        let constant = match (op, operand) {
            (CastOp::BitCast, operand) if from == to => operand,
            (CastOp::IntToPtr, Const::Int(address)) if self.layout().has_zero_nulls(&to) => {
                Const::FromInt(address)
            }
            _ => Const::Opaque,
        };
        Ok((Some(to), constant))
    }

    fn gep_expression(&mut self) -> Parsed<(Option<Type>, Const)> {
        let first = self.bump();
        let flags = self.gep_flags();
        // Only part of the object can be reached or compared through such a pointer.
        let mut is_confined = self.eat_word("inrange");
        if is_confined {
            self.skip_parentheses()?;
        }
        self.expect(TokenKind::LeftParen)?;
        let source = self.any_type()?;
        self.expect(TokenKind::Comma)?;
        let (base_type, base) = self.typed_constant()?;
        let mut indices = SmallVec::<[_; 3]>::new();
        while self.eat(TokenKind::Comma) {
            is_confined |= self.eat_word("inrange");
            indices.push(self.typed_constant()?);
        }
        self.expect(TokenKind::RightParen)?;
        let steps = indices.iter().map(|(ty, index)| GepIndex {
            ty,
            constant: if let Const::Int(int) = index { Some(int) } else { None },
        });
        let shape = gep_shape(self.layout(), &source, &base_type, steps);
        let (ty, gep) = shape.map_err(|message| self.error(self.range_from(first), message))?;
        let constant = match gep {
            Gep::Bytes { offset: step, scales, index_bits, leading_offset }
                if scales.is_empty() && (leading_offset.is_some() || flags.is_empty()) =>
            {
                match moved(base, step, index_bits, flags) {
                    Const::Address { symbol, offset, .. } if is_confined => {
                        Const::Confined { symbol, offset }
                    }
                    _ if is_confined => Const::Opaque,
                    moved => moved,
                }
            }
            _ => Const::Opaque,
        };
        Ok((Some(ty), constant))
    }
}

/// `base` plus `step` bytes. An address may be poison only by being `inbounds` and ending outside its object,
/// so one that may be poison in any other way is opaque.
fn moved(base: Const, step: i64, index_bits: u32, flags: InstFlags) -> Const {
    match base {
        Const::Undef => Const::Opaque,
        _ if step == 0 => base,
        Const::Address { symbol, offset: before, inbounds } => {
            let may_be_poison = !flags.is_empty() || (inbounds && before != 0);
            let stays_inbounds = inbounds && flags.contains(InstFlags::INBOUNDS);
            let offset = wrap_offset(before.wrapping_add(step), index_bits);
            let goes_one_way =
                before.signum() * step.signum() >= 0 && before.checked_add(step) == Some(offset);
            if may_be_poison && !(stays_inbounds && goes_one_way) {
                return Const::Opaque;
            }
            Const::Address { symbol, offset, inbounds: offset == 0 || stays_inbounds }
        }
        _ => Const::Opaque,
    }
}
