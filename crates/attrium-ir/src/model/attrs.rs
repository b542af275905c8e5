//! Attributes as written, reduced to those that carry meaning for an analysis.

use std::sync::Arc;

use attrium_domain::{
    Access, Alignment, ByteRanges, Captures, FloatClasses, MemoryEffects, WrappedRange,
};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FunctionFlags: u32 {
        const NOFREE = 1 << 0;
        const NOUNWIND = 1 << 1;
        const NORETURN = 1 << 2;
        const WILLRETURN = 1 << 3;
        const NOSYNC = 1 << 4;
        const NORECURSE = 1 << 5;
        const NOCALLBACK = 1 << 6;
        const MUSTPROGRESS = 1 << 7;
        const CONVERGENT = 1 << 8;
        const RETURNS_TWICE = 1 << 9;
        const NAKED = 1 << 10;
        const NULL_POINTER_IS_VALID = 1 << 11;
        const NOBUILTIN = 1 << 12;
        const BUILTIN = 1 << 13;
        /// `"no-builtins"` or any `"no-builtin-NAME"`: library names prove nothing in this body.
        const NO_BUILTINS = 1 << 14;
        const OPTNONE = 1 << 15;
        const STRICTFP = 1 << 16;
        /// `presplitcoroutine` or `"coroutine.presplit"`.
        const PRESPLIT_COROUTINE = 1 << 17;
        /// `allockind` includes `alloc`.
        const ALLOCATES = 1 << 18;
        /// `allockind` includes `free` or `realloc`.
        const DEALLOCATES = 1 << 19;
        /// An attribute keyword that LLVM 23 does not have.
        const UNKNOWN = 1 << 20;
        /// `"instrument-function-entry"` or `"instrument-function-exit"`.
        const CALLS_HOOKS = 1 << 21;
        /// `noipa`: callers must learn no more from the body than they would from a declaration.
        const NO_IPA = 1 << 22;
        /// Only in an attribute group: it states memory effects, so they replace earlier ones even if they allow all.
        const STATES_MEMORY = 1 << 23;
        /// `sanitize_memory`, under which `noundef` changes how a value is passed.
        const SANITIZE_MEMORY = 1 << 24;
        /// `nocreateundeforpoison`: the result is well defined if the arguments are.
        const NO_NEW_POISON = 1 << 25;
        /// `"no-signed-zeros-fp-math"="true"`: code generation may give a zero either sign.
        const NO_SIGNED_ZEROS = 1 << 26;
    }
}

/// The attributes of a function or a call, with their groups merged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionAttrs {
    pub flags: FunctionFlags,
    /// `memory(...)` or its older spellings; `ALL` when none is written.
    pub memory: MemoryEffects,
}

impl Default for FunctionAttrs {
    fn default() -> Self {
        Self { flags: FunctionFlags::empty(), memory: MemoryEffects::ALL }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ValueFlags: u32 {
        const NOFREE = 1 << 0;
        const NONNULL = 1 << 1;
        const NOUNDEF = 1 << 2;
        const NOALIAS = 1 << 3;
        const RETURNED = 1 << 4;
        const BYVAL = 1 << 5;
        /// `inalloca` or `preallocated`: argument memory that the call clobbers.
        const IN_PLACE = 1 << 6;
        const SRET = 1 << 7;
        const WRITABLE = 1 << 8;
        const SWIFTERROR = 1 << 9;
        /// `align` above 1, `nofpclass` or an unseen limit, which can turn the value into poison.
        const MAY_POISON = 1 << 10;
        const INITIALIZES = 1 << 11;
        /// `dead_on_unwind` or `dead_on_return`: the pointee may become poison.
        const DEAD_AFTER_CALL = 1 << 12;
        /// An attribute keyword that LLVM 23 does not have.
        const UNKNOWN = 1 << 13;
        /// `elementtype`, whose type is not kept.
        const ELEMENT_TYPE = 1 << 14;
        /// `sret` of a type that may have no bytes.
        const NO_BYTES = 1 << 15;
        const BYREF = 1 << 16;
        /// Some values that the other fields allow become poison too, as under the `range` of a vector.
        const UNSEEN_LIMIT = 1 << 17;
        /// `initializes` names more bytes than are kept.
        const INITIALIZES_MORE = 1 << 18;
    }
}

/// The attributes of a parameter, an argument or a result. A load's `!nonnull`, `!noundef`, `!align`,
/// `!range`, `!nofpclass` and `!dereferenceable` mean the same, and are held in the same form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValueAttrs {
    pub flags: ValueFlags,
    pub captures: Captures,
    /// What `readnone`, `readonly` or `writeonly` leaves possible.
    pub access: Access,
    /// In bytes, saturating; 0 when not written.
    pub dereferenceable: u32,
    pub dereferenceable_or_null: u32,
    /// The size of a `byval` type.
    pub byval_size: u32,
    pub range: Option<Arc<WrappedRange>>,
    pub align: Alignment,
    /// The classes that `nofpclass` rules out.
    pub nofpclass: FloatClasses,
    pub initializes: Option<Arc<ByteRanges>>,
}

impl ValueFlags {
    /// Whether `align` or `nofpclass` may turn the value into poison without undefined behaviour.
    pub fn may_make_poison(self) -> bool {
        self.contains(Self::MAY_POISON) && !self.contains(Self::NOUNDEF)
    }
}

impl ValueAttrs {
    pub const NONE: Self = Self {
        flags: ValueFlags::empty(),
        captures: Captures::ALL,
        access: Access::all(),
        dereferenceable: 0,
        dereferenceable_or_null: 0,
        byval_size: 0,
        range: None,
        align: Alignment::ONE,
        nofpclass: FloatClasses::empty(),
        initializes: None,
    };

    #[inline]
    pub fn set_align(&mut self, align: Alignment) {
        self.align = align;
        if align > Alignment::ONE {
            self.flags |= ValueFlags::MAY_POISON;
        }
    }

    pub fn set_nofpclass(&mut self, classes: FloatClasses) {
        self.nofpclass = classes;
        self.flags |= ValueFlags::MAY_POISON;
    }

    pub(crate) fn add_unseen_limit(&mut self) {
        self.flags |= ValueFlags::MAY_POISON | ValueFlags::UNSEEN_LIMIT;
    }
}

impl Default for ValueAttrs {
    fn default() -> Self {
        Self::NONE
    }
}
