//! Loads from the bytes of constants.

use attrium_domain::Int;
use attrium_ir::{Const, ConstId, DataLayout, Type};
use la_arena::Arena;

use super::Location;
use crate::equivalences::solver::Solver;
use crate::equivalences::terms::{Kind, Number, Ty};

/// The widest integer, in bytes, that is put together from single bytes.
const MAX_ASSEMBLED: u32 = 32;

/// A constant of a body or of an initializer.
#[derive(Clone, Copy)]
pub(super) struct Constant<'a> {
    pub parts: &'a Arena<(Type, Const)>,
    pub id: ConstId,
}

impl<'a> Constant<'a> {
    /// The innermost constant that holds the byte at `offset`, and where in it that is.
    fn leaf_at(self, mut offset: u64, layout: &DataLayout) -> Option<(&'a (Type, Const), u64)> {
        let mut id = self.id;
        loop {
            let leaf @ (ty, constant) = &self.parts[id];
            if offset >= layout.store_size(ty)? {
                return None;
            }
            if !matches!(constant, Const::Aggregate(_) | Const::Splat(_)) {
                return Some((leaf, offset));
            }
            let element = |stride| Some((offset.checked_div(stride)?, offset - offset % stride));
            let (index, start) = match ty {
                Type::Array(array) => element(layout.size(&array.element)?)?,
                Type::Vector(vector) => {
                    element(layout.bits(&vector.element).filter(|bits| bits % 8 == 0)? / 8)?
                }
                Type::Struct(fields) => {
                    let starts = &fields.layout.as_ref()?.offsets;
                    let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
                    (index as u64, starts[index])
                }
                _ => return None,
            };
            offset -= start;
            id = match constant {
                Const::Aggregate(parts) => *parts.get(usize::try_from(index).ok()?)?,
                &Const::Splat(lane) => lane,
                _ => return None,
            };
        }
    }

    fn byte_at(self, offset: u64, layout: &DataLayout) -> Option<u8> {
        let (leaf, offset) = self.leaf_at(offset, layout)?;
        let offset = usize::try_from(offset).ok()?;
        match leaf {
            (_, Const::Zero) | (Type::Ptr(0), Const::Null) => Some(0),
            (_, Const::Bytes(bytes)) => bytes.get(offset).copied(),
            (_, Const::Int(int)) if int.bits() % 8 == 0 => {
                let bytes = int.to_le_bytes();
                let index = if layout.big_endian { bytes.len() - 1 - offset } else { offset };
                bytes.get(index).copied()
            }
            _ => None,
        }
    }
}

impl Solver<'_> {
    /// A value of `size` bytes that are all `byte`.
    pub(super) fn repeated(&mut self, byte: u8, ty: Ty, size: u32) -> Option<Number> {
        match ty {
            Ty::Ptr(1..) => None,
            // Such a load is defined only after a store of its own type.
            Ty::Int(bits) if bits % 8 != 0 => None,
            _ if byte == 0 => Some(self.terms.zero(ty)),
            Ty::Int(bits) if size <= MAX_ASSEMBLED && bits == size * 8 => {
                Some(self.terms.int(Int::from_le_bytes(bits, &vec![byte; size as usize])))
            }
            _ => None,
        }
    }

    /// What a load sees of a constant global whose initializer is the one that will be linked.
    pub(super) fn initial_contents(&mut self, read: &Location, ty: Ty) -> Option<Number> {
        let root = self.terms.root(read.address);
        let Kind::Symbol(symbol) = self.terms.kind(root) else { return None };
        let is_known = self.aliasing.global(symbol).has_known_contents;
        let initializer = is_known.then(|| self.inputs.symbols.initializer(symbol))??;
        if initializer.consts[initializer.root].1 == Const::Zero {
            return self.repeated(0, ty, read.size?);
        }
        let offset = self.aliasing.distance(root, read.address, &self.terms)?;
        let whole = Constant { parts: &initializer.consts, id: initializer.root };
        self.part_of_constant(whole, offset.try_into().ok()?, ty, read.size?)
    }

    pub(super) fn part_of_constant(
        &mut self,
        whole: Constant<'_>,
        offset: u64,
        ty: Ty,
        size: u32,
    ) -> Option<Number> {
        if let Some(((leaf_type, leaf), 0)) = whole.leaf_at(offset, self.layout)
            && self.terms.ty_of(leaf_type) == ty
        {
            return self.number_of_scalar(leaf, ty);
        }
        if size > MAX_ASSEMBLED {
            return None;
        }
        let bytes = (0..size).map(|n| whole.byte_at(offset + u64::from(n), self.layout));
        let mut bytes: Vec<u8> = bytes.collect::<Option<_>>()?;
        if self.layout.big_endian {
            bytes.reverse();
        }
        match ty {
            Ty::Int(bits) if bits == size * 8 => {
                Some(self.terms.int(Int::from_le_bytes(bits, &bytes)))
            }
            _ => bytes.iter().all(|&byte| byte == 0).then(|| self.repeated(0, ty, size))?,
        }
    }
}
