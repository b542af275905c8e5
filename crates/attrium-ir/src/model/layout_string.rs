//! Reads the string of a `target datalayout`.

use super::layout::{DataLayout, PointerLayout};

/// The first letters of the parts that LLVM 23 has.
const KNOWN_PARTS: &str = "eEPAGapifvnSsmF";

impl DataLayout {
    /// The error is the part that is malformed. After an unknown part, no type has a size.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = Self::default();
        layout.apply_all(text)?;
        Ok(layout)
    }

    /// The first part of `text` that may come from a newer LLVM.
    pub(crate) fn unknown_part(text: &str) -> Option<&str> {
        text.split('-').find(|part| is_unknown(part))
    }

    pub(super) fn apply_all<'a>(&mut self, text: &'a str) -> Result<(), &'a str> {
        for part in text.split('-').filter(|part| !part.is_empty()) {
            let is_unknown = is_unknown(part);
            self.is_known &= !is_unknown;
            if self.apply(part).is_none() && !is_unknown {
                return Err(part);
            }
        }
        Ok(())
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        let mut fields = rest.split(':');
        let first = fields.next()?;
        let mut numbers = fields.map(number);
        match letter {
            "e" | "E" if rest.is_empty() => self.big_endian = letter == "E",
            "P" => self.program_space = number(rest)?,
            "A" => self.stack_space = number(rest)?,
            "G" => self.global_space = number(rest)?,
            "a" => self.aggregate_alignment = bytes(numbers.next()??)?,
            "p" => self.apply_pointer(first, numbers)?,
            "v" if rest == "e" => self.aligns_vectors_as_elements = true,
            "i" | "f" | "v" => {
                let entry = (u64::from(number(first)?), bytes(numbers.next()??)?);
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
            "n" if first == "i" => self.unstable_spaces.extend(numbers.flatten()),
            // Stack and function alignment, mangling and native widths affect no size.
            "S" | "s" | "m" | "n" | "F" => {}
            _ => return None,
        }
        Some(())
    }

    /// `head` is the `o3(name)` of `po3(name):32:32`.
    fn apply_pointer(
        &mut self,
        head: &str,
        mut numbers: impl Iterator<Item = Option<u32>>,
    ) -> Option<()> {
        let (flags, rest) = head.split_at(pointer_flags(head).len());
        let (digits, name) = match rest.split_once('(') {
            Some((digits, name)) => (digits, Some(name.strip_suffix(')')?)),
            None => (rest, None),
        };
        let space = if digits.is_empty() { 0 } else { number(digits)? };
        self.space_names.extend(name.map(|name| (name.into(), space)));
        if flags.contains('u') {
            self.unstable_spaces.push(space);
        }
        // A flag that we do not know could say the same as `o`.
        let has_zero_null = flags.chars().all(|flag| "uez".contains(flag));
        // The analyses take zeroed bytes for a null pointer of address space 0, and need sizes to do so.
        self.is_known &= has_zero_null || space != 0;

        let (bits, alignment) = (numbers.next()??, bytes(numbers.next()??)?);
        let index_bits =
            numbers.nth(1).unwrap_or(Some(bits)).filter(|index| (1..=bits).contains(index))?;
        let pointer = PointerLayout { space, bits, alignment, index_bits, has_zero_null };
        match self.pointers.binary_search_by_key(&space, |pointer| pointer.space) {
            Ok(index) => self.pointers[index] = pointer,
            Err(index) => self.pointers.insert(index, pointer),
        }
        Some(())
    }
}

fn is_unknown(part: &str) -> bool {
    match part.strip_prefix('p') {
        Some(head) => pointer_flags(head).chars().any(|flag| !"uezo".contains(flag)),
        None => part
            .starts_with(|first: char| first.is_ascii_alphabetic() && !KNOWN_PARTS.contains(first)),
    }
}

fn pointer_flags(head: &str) -> &str {
    head.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&number| number < 1 << 24)
}

/// An alignment, given in bits.
fn bytes(bits: u32) -> Option<u64> {
    Some(u64::from(bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two())
}
