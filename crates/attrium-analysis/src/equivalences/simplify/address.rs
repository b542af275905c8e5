//! Addresses, as a base, scaled indices and then one constant offset.

use attrium_ir::{BinaryOp, CastOp, wrap_offset};

use crate::equivalences::terms::{Kind, Number, Term, Terms};

impl Terms {
    pub fn offset(&mut self, pointer: Number, bytes: i64, index_bits: u32) -> Number {
        let (base, before) = self.split_offset(pointer);
        match wrap_offset(before.wrapping_add(bytes), index_bits) {
            0 => base,
            total => self.intern(Term::new(Kind::Offset(total), self.ty(base), &[base])),
        }
    }

    pub fn indexed(&mut self, pointer: Number, index: Number, scale: i64, bits: u32) -> Number {
        let index = self.resized(index, CastOp::SExt, bits);
        let (base, offset) = self.split_offset(pointer);
        let (index, steps) = match self.as_binary_int(index, BinaryOp::Add) {
            Some((variable, constant)) => (Some(variable), constant.to_i64()),
            None => match self.as_int(index) {
                Some(constant) => (None, constant.to_i64()),
                None => (Some(index), None),
            },
        };
        let offset = offset.wrapping_add(steps.unwrap_or(0).wrapping_mul(scale));
        let base = match index.map(|index| self.unscaled(index, scale, bits)) {
            None | Some((_, 0)) => base,
            Some((index, scale)) => {
                self.intern(Term::new(Kind::Indexed(scale), self.ty(base), &[base, index]))
            }
        };
        self.offset(base, offset, bits)
    }

    /// Moves a constant factor of the index into the scale.
    fn unscaled(&self, index: Number, scale: i64, index_bits: u32) -> (Number, i64) {
        let shifted = || {
            let (inner, amount) = self.as_binary_int(index, BinaryOp::Shl)?;
            Some((inner, 1 << amount.to_shift_amount()?))
        };
        let multiplied = || {
            let (inner, factor) = self.as_binary_int(index, BinaryOp::Mul)?;
            Some((inner, factor.to_i64()?))
        };
        let (index, factor) = shifted().or_else(multiplied).unwrap_or((index, 1));
        (index, wrap_offset(scale.wrapping_mul(factor), index_bits))
    }
}
