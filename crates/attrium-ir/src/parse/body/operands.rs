//! Operands and branch targets, which may name something that is defined later.

use attrium_syntax::{Token, TokenKind};
use text_size::TextRange;

use super::Builder;
use super::builder::ForwardUse;
use crate::parse::cursor::{Parsed, Reported};
use crate::parse::locals::{Meaning, SlotId};
use crate::{BlockId, Const, Index, Op, Quoted, Type, Value};

/// A value that has been read, but is not yet among the body's operands.
pub(super) struct Operand {
    pub source: Source,
    pub range: TextRange,
}

pub(super) enum Source {
    Local(SlotId),
    Const(Const),
}

impl Builder<'_> {
    #[inline]
    fn local(&mut self) -> Parsed<(SlotId, TextRange)> {
        let before = self.p.previous;
        let token = self.p.expect(TokenKind::Local)?;
        if self.p.at(TokenKind::Equal) {
            // The line stopped short, and this name starts the next.
            return Err(self.missing_operand(before));
        }
        Ok((self.p.local_slot(token), token.range()))
    }

    #[cold]
    fn missing_operand(&mut self, after: Token) -> Reported {
        let message = format!("expected an operand after {}", Quoted(after.text(self.p.text)));
        self.p.error(after.range(), message)
    }

    pub fn read_operand(&mut self, ty: &Type) -> Parsed<Operand> {
        let first = self.p.token;
        let source = match ty {
            Type::Metadata => self.p.skip_metadata().map(|()| Source::Const(Const::Opaque))?,
            Type::Label => self.local().map(|_| Source::Const(Const::Opaque))?,
            _ if first.kind == TokenKind::Local => Source::Local(self.local()?.0),
            _ => Source::Const(self.p.constant(ty)?),
        };
        Ok(Operand { source, range: self.p.range_from(first) })
    }

    pub fn push_operand(&mut self, operand: Operand, ty: &Type) {
        match operand.source {
            Source::Local(slot) => self.push_local(slot, Some(ty), operand.range),
            Source::Const(constant) => self.push_const(ty, constant, operand.range),
        }
    }

    pub fn push_const(&mut self, ty: &Type, constant: Const, range: TextRange) {
        let value = Value::Const(self.p.consts.intern(ty, constant));
        self.push_value(value, range);
    }

    #[inline]
    pub fn push_local(&mut self, slot: SlotId, ty: Option<&Type>, range: TextRange) {
        let value = match self.p.locals.meaning(slot) {
            Meaning::Value(value) if Some(self.body.type_of(value)) == ty => value,
            Meaning::Undefined => {
                self.forward_uses.push(ForwardUse {
                    operand: self.body.operands.len(),
                    slot,
                    ty: ty.cloned(),
                    range,
                });
                Value::Param(u32::MAX)
            }
            _ => self.checked_use(slot, ty, range),
        };
        self.push_value(value, range);
    }

    #[inline]
    fn push_value(&mut self, value: Value, range: TextRange) {
        self.body.operands.push(value);
        if let Some(map) = &mut self.map {
            map.operands.push(range);
        }
    }

    /// What a name stands for where a value of type `ty` is wanted. Poison stands in after an error.
    fn checked_use(&mut self, slot: SlotId, ty: Option<&Type>, range: TextRange) -> Value {
        let name = Quoted(&self.p.text[range]);
        match (self.p.locals.meaning(slot), ty) {
            (Meaning::Value(value), None) => return value,
            (Meaning::Value(value), Some(ty)) => {
                // Only its uses tell the type of an unknown instruction.
                if let Value::Inst(inst) = value
                    && let inst = &mut self.body.insts[inst]
                    && inst.op == Op::Unknown
                    && inst.ty == Type::Opaque
                {
                    inst.ty = ty.clone();
                }
                let actual = self.body.type_of(value);
                if actual == ty {
                    return value;
                }
                self.p.error(
                    range,
                    format!("{name} has type {}, but {} is expected", Quoted(actual), Quoted(ty)),
                );
            }
            (Meaning::Block(_), Some(_)) => {
                self.p.error(range, format!("{name} is a block, but a value is expected"));
            }
            _ => {}
        }
        Value::Const(self.p.consts.intern(ty.unwrap_or(&Type::Opaque), Const::Poison))
    }

    /// Reads a value of type `ty` as the next operand.
    #[inline]
    pub fn operand(&mut self, ty: &Type) -> Parsed {
        if self.p.at(TokenKind::Local) && !matches!(ty, Type::Metadata | Type::Label) {
            let (slot, range) = self.local()?;
            self.push_local(slot, Some(ty), range);
        } else {
            let operand = self.read_operand(ty)?;
            self.push_operand(operand, ty);
        }
        Ok(())
    }

    /// Reads a type and a value as the next operand. The range covers both.
    pub fn typed_operand(&mut self) -> Parsed<(Type, TextRange)> {
        let first = self.p.token;
        let ty = self.p.ty()?;
        self.operand(&ty)?;
        Ok((ty, self.p.range_from(first)))
    }

    /// As [`Self::typed_operand`], for an operand whose type must be `what`, as judged by `accepts`.
    #[inline]
    pub fn operand_of_kind(
        &mut self,
        what: &str,
        accepts: impl FnOnce(&Type) -> bool,
    ) -> Parsed<Type> {
        let first = self.p.token;
        let ty = self.p.ty()?;
        self.p.require(accepts(&ty), self.p.range_from(first), what, &ty)?;
        self.operand(&ty)?;
        Ok(ty)
    }

    /// As [`Self::typed_operand`], for an operand whose type is known.
    pub fn operand_of_type(&mut self, expected: &Type) -> Parsed {
        let first = self.p.token;
        let ty = self.p.ty()?;
        self.p.require_type(self.p.range_from(first), &ty, expected)?;
        self.operand(&ty)
    }

    #[inline]
    pub fn comma(&mut self) -> Parsed {
        self.p.expect(TokenKind::Comma).map(drop)
    }

    /// Consumes a comma, and says whether the list goes on. If it does not, attachments follow.
    #[inline]
    pub fn list_goes_on(&mut self) -> bool {
        self.p.eat(TokenKind::Comma) && !self.p.at(TokenKind::MetadataName)
    }

    /// Reads `label %name` as the next target.
    pub fn label(&mut self) -> Parsed {
        self.p.expect_word("label")?;
        self.target()
    }

    /// Reads `%name` as the next target.
    pub fn target(&mut self) -> Parsed {
        let (slot, range) = self.local()?;
        self.push_target(slot, range)
    }

    #[inline]
    pub fn push_target(&mut self, slot: SlotId, range: TextRange) -> Parsed {
        if let Meaning::Value(_) = self.p.locals.meaning(slot) {
            return Err(self.not_a_block(range));
        }
        self.body.targets.push(BlockId::at(slot as usize));
        Ok(())
    }

    #[cold]
    fn not_a_block(&mut self, range: TextRange) -> Reported {
        self.p.error(
            range,
            format!("{} is a value, but a block is expected", Quoted(&self.p.text[range])),
        )
    }

    /// `[label %a, label %b]`
    pub fn label_list(&mut self) -> Parsed {
        self.p.expect(TokenKind::LeftBracket)?;
        let mut is_first = true;
        while self.p.list_continues(TokenKind::RightBracket, &mut is_first)? {
            self.label()?;
        }
        Ok(())
    }

    /// Fills in forward uses and targets, and reports the names that nothing defines.
    pub fn resolve_names(&mut self) {
        self.forward_uses.reverse();
        while let Some(ForwardUse { operand, slot, ty, range }) = self.forward_uses.pop() {
            self.body.operands[operand] = self.checked_use(slot, ty.as_ref(), range);
        }
        let mut nowhere = None;
        for index in 0..self.body.targets.len() {
            let slot = &mut self.p.locals.slots[self.body.targets[index].index()];
            self.body.targets[index] = match slot.meaning {
                Meaning::Block(block) => block,
                meaning => {
                    if let Meaning::Value(_) = meaning {
                        slot.meaning = Meaning::Broken;
                        let range = slot.first_mention;
                        self.not_a_block(range);
                    }
                    *nowhere.get_or_insert_with(|| self.add_missing_block())
                }
            };
        }
        for slot in std::mem::take(&mut self.p.locals.slots) {
            if slot.meaning == Meaning::Undefined {
                let name = Quoted(&self.p.text[slot.first_mention]);
                self.p.error(slot.first_mention, format!("{name} is not defined"));
            }
        }
    }
}
