//! Conversions.

use attrium_ir::CastOp::{self, *};

use crate::equivalences::terms::{Kind, Number, Term, Terms, Ty};

impl Terms {
    /// `inttoptr` never undoes `ptrtoint`: the result may have another provenance.
    pub(super) fn simpler_cast(&mut self, op: CastOp, ty: Ty, source: Number) -> Option<Number> {
        let Term { kind, ty: from, operands: [inner, ..] } = self.term(source);
        if op == BitCast {
            if from == ty {
                return Some(source);
            }
            return match kind {
                Kind::Cast(BitCast) => Some(self.cast(BitCast, inner, ty)),
                _ => self.is_zero(source).then(|| self.zero(ty)),
            };
        }
        // Null need not be the address 0 in other address spaces.
        if matches!(
            (op, from, ty),
            (PtrToInt | PtrToAddr, Ty::Ptr(0), _) | (IntToPtr, _, Ty::Ptr(0))
        ) && self.is_zero(source)
        {
            return Some(self.zero(ty));
        }
        let Ty::Int(bits) = ty else { return None };
        if let Some(int) = self.as_int(source) {
            return Some(self.int(match op {
                Trunc => int.trunc(bits),
                ZExt => int.zext(bits),
                SExt => int.sext(bits),
                _ => return None,
            }));
        }
        match (op, kind) {
            (Trunc, Kind::Cast(extension @ (ZExt | SExt | Trunc))) => {
                Some(self.resized(inner, extension, bits))
            }
            (ZExt | SExt, Kind::Cast(ZExt)) => Some(self.cast(ZExt, inner, ty)),
            (SExt, Kind::Cast(SExt)) => Some(self.cast(SExt, inner, ty)),
            (SExt, _) if !self.range(source)?.signed_min().is_negative() => {
                Some(self.cast(ZExt, source, ty))
            }
            (ZExt, Kind::Cast(Trunc)) => {
                let Ty::Int(kept) = from else { return None };
                let fits = self.range(inner)?.unsigned_max().active_bits() <= kept;
                fits.then(|| self.resized(inner, ZExt, bits))
            }
            _ => None,
        }
    }
}
