//! What a load sees of a constant.

use attrium_domain::Int;
use la_arena::Arena;
use smallvec::SmallVec;

use crate::{Const, ConstId, DataLayout, Initializer, Type};

/// The widest integer, in bytes, that is put together from single bytes.
const MAX_ASSEMBLED: u64 = 32;

/// A constant of a body or of an initializer.
#[derive(Clone, Copy)]
pub struct Constant<'a> {
    pub parts: &'a Arena<(Type, Const)>,
    pub id: ConstId,
}

/// The member of an aggregate type that holds the byte at `offset`, with its type and where it starts.
fn member_at<'a>(ty: &'a Type, offset: u64, layout: &DataLayout) -> Option<(usize, &'a Type, u64)> {
    let (element, stride) = match ty {
        Type::Array(array) => (&array.element, layout.size(&array.element)?),
        Type::Vector(vector) => {
            (&vector.element, layout.bits(&vector.element).filter(|bits| bits % 8 == 0)? / 8)
        }
        Type::Struct(structure) => {
            let starts = &structure.layout.as_ref()?.offsets;
            let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
            return Some((index, &structure.fields[index], starts[index]));
        }
        _ => return None,
    };
    Some((offset.checked_div(stride)?.try_into().ok()?, element, offset - offset % stride))
}

impl<'a> Constant<'a> {
    pub fn of(initializer: &'a Initializer) -> Self {
        Self { parts: &initializer.consts, id: initializer.root }
    }

    /// The innermost constant that holds the byte at `offset`, and where in it that is.
    fn leaf_at(self, mut offset: u64, layout: &DataLayout) -> Option<(&'a (Type, Const), u64)> {
        let mut id = self.id;
        loop {
            let leaf @ (ty, constant) = &self.parts[id];
            if offset >= layout.store_size(ty)? {
                return None;
            }
            let member = member_at(ty, offset, layout);
            id = match constant {
                Const::Aggregate(parts) => *parts.get(member?.0)?,
                &Const::Splat(lane) => lane,
                _ => return Some((leaf, offset)),
            };
            offset -= member?.2;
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

    /// Whether storing this constant defines all that a load of type `ty` reads at `offset`. Unlike an initializer, a
    /// store leaves `undef` in padding, and anything in the spare bits of a type such as `i9`.
    pub fn is_stored_at(self, offset: u64, ty: &Type, layout: &DataLayout) -> bool {
        let members = |offset| {
            std::iter::successors(Some((&self.parts[self.id].0, offset)), |&(ty, at)| {
                member_at(ty, at, layout).map(|(_, member, start)| (member, at - start))
            })
        };
        let is_defined = |offset| {
            members(offset).all(|(ty, at)| layout.store_size(ty).is_some_and(|size| at < size))
                && members(offset)
                    .last()
                    .is_some_and(|(leaf, _)| layout.bits(leaf).is_some_and(|bits| bits % 8 == 0))
        };
        members(offset).any(|it| it == (ty, 0))
            || layout.store_size(ty).is_some_and(|size| {
                size <= MAX_ASSEMBLED && (0..size).all(|index| is_defined(offset + index))
            })
    }

    /// What a load of type `ty` yields at `offset`. The answer names no other constant, and is never `undef`.
    pub fn read(self, offset: u64, ty: &Type, layout: &DataLayout) -> Option<Const> {
        let ((leaf_type, leaf), inside) = self.leaf_at(offset, layout)?;
        let size = layout.store_size(ty)?;
        match leaf {
            Const::Zero if inside.checked_add(size)? <= layout.store_size(leaf_type)? => {
                let mut members = std::iter::successors(Some((leaf_type, inside)), |&(ty, at)| {
                    member_at(ty, at, layout).map(|(_, member, start)| (member, at - start))
                });
                return match ty {
                    &Type::Int(bits) if members.any(|it| it == (ty, 0)) => {
                        Some(Const::Int(Int::zero(bits)))
                    }
                    _ => repeated(0, ty, layout),
                };
            }
            Const::Undef | Const::Opaque | Const::Confined { .. } => return None,
            Const::Bytes(_) => {}
            _ if inside == 0 && leaf_type == ty => return Some(leaf.clone()),
            _ => {}
        }
        if size > MAX_ASSEMBLED {
            return None;
        }
        let bytes = (0..size).map(|index| self.byte_at(offset + index, layout));
        let mut bytes: SmallVec<[u8; 16]> = bytes.collect::<Option<_>>()?;
        if layout.big_endian {
            bytes.reverse();
        }
        match *ty {
            Type::Int(bits) if bits % 8 == 0 => Some(Const::Int(Int::from_le_bytes(bits, &bytes))),
            _ => bytes.iter().all(|&byte| byte == 0).then(|| repeated(0, ty, layout))?,
        }
    }
}

/// The value of type `ty` whose bytes are all `byte`.
pub fn repeated(byte: u8, ty: &Type, layout: &DataLayout) -> Option<Const> {
    match *ty {
        Type::Ptr(1..) => None,
        // Such a load is defined only after a store of its own type.
        Type::Int(bits) if bits % 8 != 0 => None,
        Type::Int(bits) if byte == 0 => Some(Const::Int(Int::zero(bits))),
        Type::Int(bits) => {
            let size = layout.store_size(ty).filter(|&size| size <= MAX_ASSEMBLED)?;
            Some(Const::Int(Int::from_le_bytes(bits, &vec![byte; size as usize])))
        }
        _ if byte != 0 => None,
        Type::Ptr(0) => Some(Const::Null),
        _ => Some(Const::Zero),
    }
}
