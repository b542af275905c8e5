//! Questions about memory: whether two accesses alias, and what a call may do to some bytes.

use std::fmt;

use attrium_analysis::Alias;
use attrium_analysis::equivalences::{self as analysis, Touch};
use attrium_db::queries;

use crate::body::FunctionVersion;
use crate::{Instruction, Result, Snapshot, Value};

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Region {
    /// What a `load`, `store`, `cmpxchg` or `atomicrmw` accesses.
    AccessedBy(Instruction),
    /// So many bytes, starting at a pointer.
    Bytes(Value, u32),
    /// Any part of the object that a pointer points into.
    Object(Value),
}

/// Whether something can happen to a region, and why. It displays as a lower-case sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemoryAnswer {
    /// Possible: the two lie at known offsets from one pointer, and overlap.
    Overlaps,
    /// Possible: nothing tells the two apart.
    Unknown,
    /// Possible: one of the call's arguments may point into the region.
    ThroughArgument,
    /// Possible: the call does so to memory that it was not handed, and the region may be part of that.
    ThroughSharedMemory,
    /// Impossible: the two lie at offsets from one pointer that cannot meet.
    DisjointOffsets,
    /// Impossible: the two are in different objects.
    DistinctObjects,
    /// Impossible: one is in a stack slot, a fresh allocation or a `noalias` parameter that had not escaped.
    NotEscaped,
    /// Impossible: one is in an object that is too small for the other.
    ObjectTooSmall,
    /// Impossible: their `!tbaa` types exclude each other.
    DistinctTypes,
    /// Impossible: one is at null, where there is no memory.
    AtNull,
    /// Impossible: the region never changes.
    Constant,
    /// Impossible: the call does so to no memory that a pointer can reach.
    NoSuchAccess,
    /// Impossible: their `!alias.scope` and `!noalias` exclude each other.
    DistinctScopes,
    /// Impossible: one is in a global that no pointer leads to, and the other does not name it.
    PrivateGlobal,
}

/// Why a load does not repeat an earlier access of the same address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Interference {
    /// The nearest load or store of that address that dominates it.
    pub earlier: Instruction,
    /// A store, call or atomic operation between the two that may change those bytes.
    pub write: Instruction,
    /// Why it may. `None` if it only lets in the writes of other threads.
    pub answer: Option<MemoryAnswer>,
}

/// What one call may do to one region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CallAccess {
    /// Whether it may read the region.
    pub read: MemoryAnswer,
    /// Whether it may write or free the region, or let in another thread's write.
    pub write: MemoryAnswer,
}

impl MemoryAnswer {
    /// False is a proof. True only says that nothing rules it out.
    pub fn is_possible(self) -> bool {
        use MemoryAnswer::*;
        matches!(self, Overlaps | Unknown | ThroughArgument | ThroughSharedMemory)
    }

    fn of_alias(alias: Alias) -> Self {
        match alias {
            Alias::Overlaps => Self::Overlaps,
            Alias::Unknown => Self::Unknown,
            Alias::AtNull => Self::AtNull,
            Alias::ApartInOneObject => Self::DisjointOffsets,
            Alias::DistinctObjects => Self::DistinctObjects,
            Alias::NotEscaped => Self::NotEscaped,
            Alias::TooSmall => Self::ObjectTooSmall,
            Alias::DistinctTypes => Self::DistinctTypes,
            Alias::DistinctScopes => Self::DistinctScopes,
            Alias::Private => Self::PrivateGlobal,
        }
    }

    fn of_touch(touch: Touch) -> Self {
        match touch {
            Touch::Never => Self::NoSuchAccess,
            Touch::Constant => Self::Constant,
            Touch::Apart(alias) => Self::of_alias(alias),
            Touch::ThroughArgument => Self::ThroughArgument,
            Touch::Shared => Self::ThroughSharedMemory,
        }
    }
}

impl fmt::Display for MemoryAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overlaps => "they overlap, at known offsets from one pointer",
            Self::Unknown => "nothing tells them apart",
            Self::ThroughArgument => "an argument of the call may point there",
            Self::ThroughSharedMemory => "the call reaches memory that it was not handed",
            Self::DisjointOffsets => "they lie at offsets from one pointer that cannot meet",
            Self::DistinctObjects => "they are in different objects",
            Self::NotEscaped => "one is in a local object that had not escaped",
            Self::ObjectTooSmall => "one is in an object that is too small for the other",
            Self::DistinctTypes => "their `!tbaa` types exclude each other",
            Self::DistinctScopes => "their alias scopes exclude each other",
            Self::PrivateGlobal => "one is in a global that no pointer leads to",
            Self::AtNull => "one is at null, where there is no memory",
            Self::Constant => "that memory never changes",
            Self::NoSuchAccess => "the call does so to no memory that a pointer can reach",
        })
    }
}

impl Region {
    fn parts(self) -> (FunctionVersion, analysis::Region) {
        match self {
            Self::AccessedBy(access) => (access.owner, analysis::Region::AccessedBy(access.id)),
            Self::Bytes(start, size) => (start.owner, analysis::Region::At(start.id, Some(size))),
            Self::Object(pointer) => (pointer.owner, analysis::Region::At(pointer.id, None)),
        }
    }
}

impl Snapshot {
    /// Whether two regions can share a byte. `None` unless both are in one function, and each is a memory
    /// access or a pointer as its variant says.
    ///
    /// The answer is about one call of the function, and about one round of every loop around either region. So
    /// `a[i]` and `a[i + 1]` are apart, although the next round makes them meet.
    ///
    /// ```
    /// use attrium::{MemoryAnswer, Region};
    ///
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("copy.ll", "
    ///     define void @copy(ptr noalias %to, ptr %from) {
    ///       %v = load i32, ptr %from
    ///       store i32 %v, ptr %to
    ///       ret void
    ///     }")?;
    /// let code = db.instructions(db.function(module, "copy")?.unwrap())?;
    /// let answer = db.may_alias(Region::AccessedBy(code[0]), Region::AccessedBy(code[1]))?;
    /// assert_eq!(answer, Some(MemoryAnswer::DistinctObjects));
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn may_alias(&self, first: Region, second: Region) -> Result<Option<MemoryAnswer>> {
        let ((owner, first), (other, second)) = (first.parts(), second.parts());
        self.read_body(other, |_, _| ())?;
        self.read_body(owner, |db, function| {
            (owner == other).then(|| queries::alias(db, function, [first, second]))?
        })
        .map(|alias| alias.map(MemoryAnswer::of_alias))
    }

    /// What may change the bytes that a plain load reads, since they were last accessed. `None` if nothing may, if no
    /// such access dominates the load, or if it is no plain load.
    pub fn interference(&self, load: Instruction) -> Result<Option<Interference>> {
        let found = self
            .read_body(load.owner, |db, function| queries::interference(db, function, load.id))?;
        let Some([earlier, write]) =
            found.map(|it| [it.earlier, it.write].map(|it| load.owner.instruction(it)))
        else {
            return Ok(None);
        };
        let answer = match self.may_access(write, Region::AccessedBy(load))? {
            Some(access) => Some(access.write),
            None => self.may_alias(Region::AccessedBy(write), Region::AccessedBy(load))?,
        };
        Ok(Some(Interference { earlier, write, answer: answer.filter(|it| it.is_possible()) }))
    }

    /// Whether a call may read a region, and whether it may write it, in the sense of
    /// [`may_alias`](Self::may_alias). `None` unless `call` is a call, and the region is one of the same function.
    pub fn may_access(&self, call: Instruction, region: Region) -> Result<Option<CallAccess>> {
        let (owner, region) = region.parts();
        self.read_body(owner, |_, _| ())?;
        let touches = self.read_body(call.owner, |db, function| {
            (call.owner == owner).then(|| queries::touches(db, function, call.id, region))?
        })?;
        let answers = touches.map(|touches| touches.map(MemoryAnswer::of_touch));
        Ok(answers.map(|[read, write]| CallAccess { read, write }))
    }
}
