//! Sizes and offsets under a `target datalayout`. Sizes and alignments are in bytes.
//!
//! Where releases of LLVM read one module's layout differently, only what they agree on is known.

use crate::{StructLayout, StructType, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    /// The address space of functions.
    pub program_space: u32,
    pub(super) stack_space: u32,
    pub(super) global_space: u32,
    pub(super) space_names: Vec<(Box<str>, u32)>,
    /// False if the layout is not understood. No type has a size then.
    pub(super) is_known: bool,
    /// Address space 0 comes first, and stands in for any that is not listed.
    pub(super) pointers: Vec<PointerLayout>,
    /// The address spaces in which a collector may change the bits of a pointer.
    pub(super) unstable_spaces: Vec<u32>,
    /// Widths in bits with their alignments, sorted.
    pub(super) integers: Vec<(u64, u64)>,
    pub(super) floats: Vec<(u64, u64)>,
    pub(super) vectors: Vec<(u64, u64)>,
    pub(super) aligns_vectors_as_elements: bool,
    pub(super) aggregate_alignment: u64,
    /// What a later LLVM takes instead, if that differs.
    pub(super) upgraded: Option<Box<DataLayout>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PointerLayout {
    pub space: u32,
    pub bits: u32,
    pub alignment: u64,
    pub index_bits: u32,
    pub has_zero_null: bool,
}

/// One value under the layout as written, and one under its upgrade.
type Both = [u64; 2];

fn agreed([written, upgraded]: Both) -> Option<u64> {
    (written == upgraded).then_some(written)
}

/// Pads `size`, if that comes to the same under both alignments.
fn padded(size: u64, [written, upgraded]: Both) -> Option<u64> {
    let padded = size.checked_next_multiple_of(written)?;
    (written == upgraded || size.checked_next_multiple_of(upgraded)? == padded).then_some(padded)
}

/// What LangRef specifies for a module that states no layout.
impl Default for DataLayout {
    fn default() -> Self {
        Self {
            big_endian: false,
            program_space: 0,
            stack_space: 0,
            global_space: 0,
            space_names: Vec::new(),
            is_known: true,
            pointers: vec![PointerLayout {
                space: 0,
                bits: 64,
                alignment: 8,
                index_bits: 64,
                has_zero_null: true,
            }],
            unstable_spaces: Vec::new(),
            integers: vec![(8, 1), (16, 2), (32, 4), (64, 4)],
            floats: vec![(16, 2), (32, 4), (64, 8), (128, 16)],
            vectors: Vec::new(),
            aligns_vectors_as_elements: false,
            aggregate_alignment: 1,
            upgraded: None,
        }
    }
}

impl DataLayout {
    /// Stands for a layout that did not parse.
    pub fn unknown() -> Self {
        Self { is_known: false, ..Self::default() }
    }

    /// The number behind `addrspace("A")`, `"G"`, `"P"` or a name that the layout gives.
    pub fn named_space(&self, name: &str) -> Option<u32> {
        match name {
            "A" => Some(self.stack_space),
            "G" => Some(self.global_space),
            "P" => Some(self.program_space),
            _ => self.space_names.iter().find(|(known, _)| **known == *name).map(|named| named.1),
        }
    }

    fn pointer(&self, space: u32) -> &PointerLayout {
        &self.pointers
            [self.pointers.binary_search_by_key(&space, |pointer| pointer.space).unwrap_or(0)]
    }

    /// Whether every LLVM gives the pointers of this address space the same widths.
    pub(crate) fn agrees_on_pointers(&self, space: u32) -> bool {
        let widths = |pointer: &PointerLayout| (pointer.bits, pointer.index_bits);
        (self.upgraded.as_ref())
            .is_none_or(|upgraded| widths(upgraded.pointer(space)) == widths(self.pointer(space)))
    }

    /// Whether every null pointer that a value of this type may hold is known to have only zero bits.
    #[inline]
    pub(crate) fn has_zero_nulls(&self, mut ty: &Type) -> bool {
        while let Type::Array(sequence) | Type::Vector(sequence) = ty {
            ty = &sequence.element;
        }
        match ty {
            Type::Ptr(space) => self.pointer(*space).has_zero_null,
            Type::Struct(_) => self.pointers.iter().all(|pointer| pointer.has_zero_null),
            _ => true,
        }
    }

    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// A pointer's width, if all of it is address. `icmp` compares nothing else, so only then do equal pointers
    /// convert to equal integers.
    pub fn plain_pointer_bits(&self, space: u32) -> Option<u32> {
        Some(self.pointer_bits(space))
            .filter(|&bits| self.is_known && bits == self.index_bits(space))
            .filter(|_| self.agrees_on_pointers(space))
    }

    /// Whether one pointer of this type may convert to different integers at different times, or null to an integer
    /// other than zero.
    pub fn is_unstable(&self, ty: &Type) -> bool {
        let &Type::Ptr(space) = ty.scalar() else { return false };
        !self.pointer(space).has_zero_null
            || (space != 0 && (!self.is_known || self.unstable_spaces.contains(&space)))
    }

    /// The width at which `getelementptr` computes offsets.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// The width of a scalar or a fixed vector.
    pub fn bits(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Int(bits) | Type::Byte(bits) => Some(u64::from(*bits)),
            Type::Ptr(space) => {
                self.agrees_on_pointers(*space).then(|| self.pointer_bits(*space).into())
            }
            Type::Float(kind) => Some(u64::from(kind.bits())),
            Type::Vector(vector) if !vector.scalable => {
                self.bits(&vector.element)?.checked_mul(vector.length)
            }
            _ => None,
        }
    }

    /// How many bytes a store of the type may overwrite. `None` for a scalable, unsized or huge type.
    pub fn store_size(&self, ty: &Type) -> Option<u64> {
        match ty {
            _ if !self.is_known => None,
            Type::Array(array) => self.size(&array.element)?.checked_mul(array.length),
            Type::Struct(structure) => structure.layout.as_ref().map(|layout| layout.size),
            _ => Some(self.bits(ty)?.div_ceil(8)),
        }
    }

    /// The allocation size: the distance between the elements of an array.
    pub fn size(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Array(_) => self.store_size(ty),
            _ => padded(self.store_size(ty)?, self.alignments(ty)?),
        }
    }

    /// The ABI alignment.
    pub fn alignment(&self, ty: &Type) -> Option<u64> {
        agreed(self.alignments(ty)?)
    }

    fn alignments(&self, ty: &Type) -> Option<Both> {
        match ty {
            Type::Array(array) => self.alignments(&array.element),
            Type::Struct(structure) if structure.packed => Some([1, 1]),
            Type::Struct(structure) => Some(
                structure.layout.as_ref()?.alignments.map(|it| it.max(self.aggregate_alignment)),
            ),
            _ => {
                let written = self.listed_alignment(ty)?;
                let upgraded = self.upgraded.as_ref().map(|layout| layout.listed_alignment(ty));
                Some([written, upgraded.unwrap_or(Some(written))?])
            }
        }
    }

    /// Of a scalar or a vector, under this layout alone.
    fn listed_alignment(&self, ty: &Type) -> Option<u64> {
        let listed_or_natural = |table: &[(u64, u64)]| {
            let bits = self.bits(ty)?;
            match table.binary_search_by_key(&bits, |entry| entry.0) {
                Ok(index) => Some(table[index].1),
                Err(_) if self.aligns_vectors_as_elements && ty.lanes().is_some() => {
                    self.listed_alignment(ty.scalar())
                }
                Err(_) => bits.div_ceil(8).checked_next_power_of_two(),
            }
        };
        match ty {
            Type::Int(bits) | Type::Byte(bits) => {
                let wide_enough = self.integers.partition_point(|entry| entry.0 < u64::from(*bits));
                self.integers.get(wide_enough).or(self.integers.last()).map(|entry| entry.1)
            }
            Type::Ptr(space) => Some(self.pointer(*space).alignment),
            Type::Float(_) => listed_or_natural(&self.floats),
            Type::Vector(_) => listed_or_natural(&self.vectors),
            _ => None,
        }
    }

    /// Where one element of a struct or an array starts.
    pub fn member_offset(&self, ty: &Type, index: u64) -> Option<u64> {
        match ty {
            Type::Struct(structure) => {
                structure.layout.as_ref()?.offsets.get(usize::try_from(index).ok()?).copied()
            }
            Type::Array(array) => self.size(&array.element)?.checked_mul(index),
            _ => None,
        }
    }

    pub fn struct_type(&self, fields: Box<[Type]>, packed: bool) -> StructType {
        let layout = self.lay_out(&fields, packed);
        StructType::new(fields, packed, layout)
    }

    fn lay_out(&self, fields: &[Type], packed: bool) -> Option<StructLayout> {
        let (mut size, mut alignments) = (0_u64, [1, 1]);
        let mut offsets = Vec::with_capacity(fields.len());
        for field in fields {
            let of_field = if packed { [1, 1] } else { self.alignments(field)? };
            let offset = padded(size, of_field)?;
            offsets.push(offset);
            size = offset.checked_add(self.size(field)?)?;
            alignments = [0, 1].map(|which| alignments[which].max(of_field[which]));
        }
        Some(StructLayout { size: padded(size, alignments)?, alignments, offsets: offsets.into() })
    }
}
