//! Sizes and offsets under a `target datalayout`. Sizes and alignments are in bytes.

use crate::Type;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    /// The address space of functions.
    pub program_space: u32,
    stack_space: u32,
    global_space: u32,
    /// False if the layout did not parse. No type has a size then.
    is_known: bool,
    /// Address space 0 comes first, and stands in for any that is not listed.
    pointers: Vec<PointerLayout>,
    /// The address spaces in which a collector may change the bits of a pointer.
    unstable_spaces: Vec<u32>,
    /// Widths in bits with their alignments, sorted.
    integers: Vec<(u64, u64)>,
    floats: Vec<(u64, u64)>,
    vectors: Vec<(u64, u64)>,
    aggregate_alignment: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PointerLayout {
    space: u32,
    bits: u32,
    alignment: u64,
    index_bits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructLayout {
    /// Tail padding included.
    pub size: u64,
    pub alignment: u64,
    pub offsets: Box<[u64]>,
}

/// What LangRef specifies for a module that states no layout.
impl Default for DataLayout {
    fn default() -> Self {
        Self {
            big_endian: false,
            program_space: 0,
            stack_space: 0,
            global_space: 0,
            is_known: true,
            pointers: vec![PointerLayout { space: 0, bits: 64, alignment: 8, index_bits: 64 }],
            unstable_spaces: Vec::new(),
            integers: vec![(8, 1), (16, 2), (32, 4), (64, 4)],
            floats: vec![(16, 2), (32, 4), (64, 8), (128, 16)],
            vectors: vec![(64, 8), (128, 16)],
            aggregate_alignment: 1,
        }
    }
}

impl DataLayout {
    /// Stands for a layout that did not parse.
    pub fn unknown() -> Self {
        Self { is_known: false, ..Self::default() }
    }

    /// Reads the string of a `target datalayout`. The error is the part that is malformed.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = Self::default();
        for part in text.split('-').filter(|part| !part.is_empty()) {
            layout.apply(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        let number = |text: &str| text.parse::<u32>().ok().filter(|&number| number < 1 << 24);
        let mut fields = rest.split(':');
        let first = fields.next()?;
        let mut next = || fields.next().map(number);
        let bytes =
            |bits: u32| Some(u64::from(bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two());
        match letter {
            "e" | "E" if rest.is_empty() => self.big_endian = letter == "E",
            "P" => self.program_space = number(rest)?,
            "A" => self.stack_space = number(rest)?,
            "G" => self.global_space = number(rest)?,
            "a" => self.aggregate_alignment = bytes(next()??)?,
            "p" => {
                // Letters before the address space mark pointers as unstable or as having external state.
                let space = first.trim_start_matches(char::is_alphabetic);
                let space = if space.is_empty() { 0 } else { number(space.split('(').next()?)? };
                if first.split(|c: char| c.is_ascii_digit()).next()?.contains('u') {
                    self.unstable_spaces.push(space);
                }
                let (bits, alignment, _preferred) = (next()??, bytes(next()??)?, next());
                let index_bits =
                    next().unwrap_or(Some(bits)).filter(|index| (1..=bits).contains(index))?;
                let pointer = PointerLayout { space, bits, alignment, index_bits };
                match self.pointers.binary_search_by_key(&space, |pointer| pointer.space) {
                    Ok(index) => self.pointers[index] = pointer,
                    Err(index) => self.pointers.insert(index, pointer),
                }
            }
            "i" | "f" | "v" => {
                let entry = (u64::from(number(first)?), bytes(next()??)?);
                let table = match letter {
                    "i" => &mut self.integers,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                match table.binary_search_by_key(&entry.0, |entry| entry.0) {
                    Ok(index) => table[index] = entry,
                    Err(index) => table.insert(index, entry),
                }
            }
            "n" if first == "i" => self.unstable_spaces.extend(std::iter::from_fn(next).flatten()),
            // Stack and function alignment, mangling and native widths affect no size.
            "S" | "s" | "m" | "n" | "F" => {}
            _ => return None,
        }
        Some(())
    }

    /// The number behind `addrspace("A")`, `"G"` or `"P"`.
    pub fn named_space(&self, name: &str) -> Option<u32> {
        match name {
            "A" => Some(self.stack_space),
            "G" => Some(self.global_space),
            "P" => Some(self.program_space),
            _ => None,
        }
    }

    fn pointer(&self, space: u32) -> &PointerLayout {
        &self.pointers
            [self.pointers.binary_search_by_key(&space, |pointer| pointer.space).unwrap_or(0)]
    }

    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// A pointer's width, if all of it is address. `icmp` compares nothing else, so only then do equal pointers
    /// convert to equal integers.
    pub fn plain_pointer_bits(&self, space: u32) -> Option<u32> {
        Some(self.pointer_bits(space))
            .filter(|&bits| self.is_known && bits == self.index_bits(space))
    }

    /// Whether one pointer of this type may convert to different integers at different times.
    pub fn is_unstable(&self, ty: &Type) -> bool {
        matches!(ty.scalar(), Type::Ptr(space @ 1..) if !self.is_known || self.unstable_spaces.contains(space))
    }

    /// The width at which `getelementptr` computes offsets.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// The width of a scalar or a fixed vector.
    pub fn bits(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Int(bits) => Some(u64::from(*bits)),
            Type::Ptr(space) => Some(u64::from(self.pointer_bits(*space))),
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
            _ => self.store_size(ty)?.checked_next_multiple_of(self.alignment(ty)?),
        }
    }

    /// The ABI alignment.
    pub fn alignment(&self, ty: &Type) -> Option<u64> {
        let listed_or_natural = |table: &[(u64, u64)]| {
            let bits = self.bits(ty)?;
            match table.binary_search_by_key(&bits, |entry| entry.0) {
                Ok(index) => Some(table[index].1),
                Err(_) => bits.div_ceil(8).checked_next_power_of_two(),
            }
        };
        match ty {
            Type::Int(bits) => {
                let wide_enough = self.integers.partition_point(|entry| entry.0 < u64::from(*bits));
                self.integers.get(wide_enough).or(self.integers.last()).map(|entry| entry.1)
            }
            Type::Ptr(space) => Some(self.pointer(*space).alignment),
            Type::Float(_) => listed_or_natural(&self.floats),
            Type::Vector(_) => listed_or_natural(&self.vectors),
            Type::Array(array) => self.alignment(&array.element),
            Type::Struct(structure) if structure.packed => Some(1),
            Type::Struct(structure) => {
                Some(structure.layout.as_ref()?.alignment.max(self.aggregate_alignment))
            }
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

    pub(crate) fn lay_out(&self, fields: &[Type], packed: bool) -> Option<StructLayout> {
        let (mut size, mut alignment) = (0_u64, 1);
        let mut offsets = Vec::with_capacity(fields.len());
        for field in fields {
            let field_alignment = if packed { 1 } else { self.alignment(field)? };
            let offset = size.checked_next_multiple_of(field_alignment)?;
            offsets.push(offset);
            size = offset.checked_add(self.size(field)?)?;
            alignment = alignment.max(field_alignment);
        }
        Some(StructLayout {
            size: size.checked_next_multiple_of(alignment)?,
            alignment,
            offsets: offsets.into(),
        })
    }
}
