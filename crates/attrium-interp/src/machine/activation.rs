//! A call in progress, and its parameters.

use std::collections::BTreeMap;
use std::ops::Range;

use attrium_ir::domain::{Access, CaptureParts};
use attrium_ir::{FunctionFlags, SymbolId};

use super::effects::SeenEffects;
use super::value::{Datum, Scalar};

#[derive(Clone, Copy, Debug, Default)]
pub struct Tag {
    /// The tag that the argument had in the caller.
    pub parent: u16,
    /// The call's number, and its place on the stack while it lasts.
    pub call: u16,
    pub depth: u8,
    pub param: u8,
    /// How far a probe has moved the address.
    pub shift: u64,
    /// The call has returned, and captured only `read_provenance`.
    pub is_read_only: bool,
}

#[derive(Debug)]
pub struct Activation {
    pub number: u16,
    pub function: Option<SymbolId>,
    pub flags: FunctionFlags,
    /// `Machine::changes` on entry.
    pub changes: u32,
    pub params: Vec<Param>,
    /// Where its variadic arguments lie.
    pub area: Option<Scalar>,
    pub argument_memory: Access,
    pub inaccessible_memory: Access,
    pub other_memory: Access,
    pub frees: bool,
    pub synchronizes: bool,
    pub recurses: bool,
    pub effects: SeenEffects,
}

/// The object, the bytes, what was done to them, and whether that was through the parameter.
type LoggedAccess = (u16, Range<usize>, Access, bool);

#[derive(Debug)]
pub struct Param {
    /// As it was passed, before it was tagged.
    pub argument: Datum,
    pub access: Access,
    /// It is marked `writeonly`, so what the call has not written itself reads as poison.
    pub is_write_only: bool,
    pub has_read_poison: bool,
    pub is_freed: bool,
    /// What may have been learnt of its address. This errs on the high side; a probe decides.
    pub inspected: CaptureParts,
    /// A move that would have changed the result of a comparison.
    pub telling_shift: u64,
    /// What is left of it in memory, and in the result, when the call ends.
    pub in_memory: CaptureParts,
    pub in_result: CaptureParts,
    /// For a `noalias` parameter, how each object was accessed through it and otherwise.
    pub exclusive: Option<Vec<(u16, [Access; 2])>>,
    /// For one that is only claimed to be, the same byte for byte.
    pub accesses: Option<Vec<LoggedAccess>>,
    pub is_aliased: bool,
    /// Where it points in its object.
    pub origin: i64,
    /// Under `initializes`, for each offset from it that was accessed through it, whether a plain write came first.
    pub first_accesses: Option<BTreeMap<i64, bool>>,
}

impl Param {
    pub fn new(argument: Datum, is_exclusive: bool, is_write_only: bool) -> Self {
        let nothing = CaptureParts::empty();
        Self {
            argument,
            access: Access::empty(),
            is_write_only,
            has_read_poison: false,
            is_freed: false,
            inspected: nothing,
            telling_shift: 0,
            in_memory: nothing,
            in_result: nothing,
            exclusive: is_exclusive.then(Vec::new),
            accesses: None,
            is_aliased: false,
            origin: 0,
            first_accesses: None,
        }
    }

    /// Notes an access through it.
    pub fn touch(&mut self, bytes: &Range<usize>, is_plain_write: bool) {
        if let Some(first) = &mut self.first_accesses {
            for byte in bytes.clone() {
                first.entry(byte as i64 - self.origin).or_insert(is_plain_write);
            }
        }
    }

    /// Notes any access during the call.
    pub fn watch(
        &mut self,
        object: u16,
        bytes: &Range<usize>,
        access: Access,
        is_through_it: bool,
    ) {
        let Some(log) = &mut self.accesses else { return };
        self.is_aliased |= log.iter().any(|(other, range, earlier, was_through_it)| {
            *other == object
                && range.start.max(bytes.start) < range.end.min(bytes.end)
                && *was_through_it != is_through_it
                && (*earlier | access).contains(Access::WRITE)
        });
        let entry = (object, bytes.clone(), access, is_through_it);
        if !log.contains(&entry) {
            log.push(entry);
        }
    }
}
