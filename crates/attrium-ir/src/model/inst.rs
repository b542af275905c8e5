//! Instructions and blocks. Each variant of [`Op`] lists its operands in order.

use attrium_domain::{Alignment, KnownBits, NoWrap, Predicate};
use la_arena::{Idx, IdxRange};
use smallvec::SmallVec;

use super::binary::BinaryOp;
use crate::{FunctionAttrs, ListRange, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub flags: InstFlags,
    /// Of the address that it accesses, or of the slot that it allocates.
    pub align: Alignment,
    /// The type of the result; `Void` if there is none.
    pub ty: Type,
    pub block: BlockId,
    pub operands: ListRange,
    /// A terminator's successors, or a phi's incoming blocks.
    pub targets: ListRange,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u16 {
        const NUW = 1 << 0;
        /// `nsw`, or `nusw` on a `getelementptr`, where `inbounds` implies it.
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        /// Any fast-math flag, or `!fpmath`.
        const FAST_MATH = 1 << 7;
        const VOLATILE = 1 << 8;
        /// `syncscope("singlethread")`.
        const SINGLE_THREAD = 1 << 9;
        const INVARIANT_LOAD = 1 << 10;
        /// A branch whose `!llvm.loop` holds `llvm.loop.mustprogress`.
        const LOOP_MUSTPROGRESS = 1 << 11;
        /// An `inalloca` or `swifterror` alloca.
        const SPECIAL_SLOT = 1 << 12;
        /// A load or a store with `!invariant.group`.
        const INVARIANT_GROUP = 1 << 15;
    }
}

impl InstFlags {
    pub fn no_wrap(self) -> NoWrap {
        NoWrap { unsigned: self.contains(Self::NUW), signed: self.contains(Self::NSW) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    PtrToInt,
    PtrToAddr,
    IntToPtr,
    BitCast,
    /// A `bitcast` to or from [bytes](Type::Byte). It cannot be undone: the result may have less provenance and more
    /// poison than the operand. It may turn a pointer into what is none, or the reverse.
    ByteCast,
    AddrSpaceCast,
}

impl CastOp {
    /// The known bits of a cast between integers.
    pub fn on_known_bits(self, source: &KnownBits, bits: u32) -> Option<KnownBits> {
        match self {
            Self::Trunc => Some(source.trunc(bits)),
            Self::ZExt => Some(source.zext(bits)),
            Self::SExt => Some(source.sext(bits)),
            _ => None,
        }
    }
}

/// An atomic ordering, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atomicity {
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// A `size` is a type's store size in bytes; it is `None` for a scalable, unsized or huge type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `[lhs, rhs]`
    Binary(BinaryOp),
    /// `[value]`
    FNeg,
    /// `[value]`
    Cast(CastOp),
    /// `[lhs, rhs]`
    ICmp(Predicate),
    /// `[lhs, rhs]`. The predicate's bits, from the lowest: equal, greater, less, unordered.
    FCmp(u8),
    /// `[condition, if true, if false]`
    Select,
    /// `[value]`
    Freeze,
    /// One operand for each of the `targets`.
    Phi,
    /// `[value]`. It equals its operand. The parser never makes one; slot promotion does.
    Copy,
    /// `[base, variable indices...]`
    Gep(GepId),
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[first, second, mask]`
    ShuffleVector,
    /// `[aggregate, indices as i32 constants...]`
    ExtractValue,
    /// `[aggregate, element, indices as i32 constants...]`
    InsertValue,
    /// `[]`, or `[count]` when the count is not a constant. `size` is the whole allocation's.
    Alloca {
        size: Option<u32>,
    },
    /// `[pointer]`
    Load {
        size: Option<u32>,
        atomicity: Atomicity,
    },
    /// `[value, pointer]`
    Store {
        size: Option<u32>,
        atomicity: Atomicity,
    },
    /// `[pointer, expected, new]`
    CmpXchg {
        size: Option<u32>,
        success: Atomicity,
        failure: Atomicity,
    },
    /// `[pointer, value]`
    AtomicRmw {
        size: Option<u32>,
        atomicity: Atomicity,
    },
    Fence(Atomicity),
    /// `[list]`
    VaArg,
    /// `[arguments..., bundle operands..., callee]`
    Call(CallId),
    /// As `Call`; targets `[normal, unwind]`.
    Invoke(CallId),
    /// As `Call`; targets `[fallthrough, indirect...]`.
    CallBr(CallId),
    LandingPad {
        is_cleanup: bool,
        /// One clause is a `catch`.
        catches: bool,
        /// One clause is `catch ptr null` or an empty filter.
        catches_all: bool,
    },
    /// `[parent, arguments...]`
    CatchPad,
    /// `[parent, arguments...]`
    CleanupPad,
    /// `[]` or `[value]`
    Ret,
    /// Targets `[next]`.
    Jump,
    /// `[condition]`; targets `[if true, if false]`.
    Branch,
    /// `[value, case constants...]`; targets `[default, case blocks...]`.
    Switch,
    /// `[address]`; targets are the possible blocks.
    IndirectBr,
    /// `[exception]`
    Resume,
    /// `[parent]`; targets are the handlers, then the unwind block if there is one.
    CatchSwitch {
        unwinds_to_caller: bool,
    },
    /// `[pad]`; targets `[next]`.
    CatchRet,
    /// `[pad]`; targets `[unwind]`, or none when it unwinds to the caller.
    CleanupRet,
    Unreachable,
    /// An instruction that LLVM 23 does not have, or one with an unknown type or flag.
    /// It may do anything with its operands, which are the locals that it mentions. Its targets are the labels
    /// that it mentions.
    Unknown,
}

impl Op {
    /// Whether it is one of the common operations that touch no memory and always go on. A quick way past most of a
    /// body; false says nothing.
    #[inline]
    pub fn only_computes(self) -> bool {
        use Op::*;
        matches!(
            self,
            Binary(_) | Cast(_) | ICmp(_) | Phi | Copy | Gep(_) | Alloca { .. } | Jump | Branch
        )
    }

    /// For a load, a store or an atomic operation: which operand is the address, and the size.
    #[inline]
    pub fn access(self) -> Option<(usize, Option<u32>)> {
        match self {
            Self::Load { size, .. } | Self::CmpXchg { size, .. } | Self::AtomicRmw { size, .. } => {
                Some((0, size))
            }
            Self::Store { size, .. } => Some((1, size)),
            _ => None,
        }
    }

    /// The strongest ordering of an atomic instruction.
    pub fn atomicity(self) -> Atomicity {
        match self {
            Self::Load { atomicity, .. }
            | Self::Store { atomicity, .. }
            | Self::AtomicRmw { atomicity, .. }
            | Self::Fence(atomicity) => atomicity,
            Self::CmpXchg { success, failure, .. } => success.max(failure),
            _ => Atomicity::NotAtomic,
        }
    }

    pub fn call(self) -> Option<CallId> {
        match self {
            Self::Call(call) | Self::Invoke(call) | Self::CallBr(call) => Some(call),
            _ => None,
        }
    }
}

pub type GepId = Idx<Gep>;

/// A `getelementptr` in bytes: base + `offset` + the sum of each sign-extended index times its scale,
/// wrapping at `index_bits`. Constant indices are folded into `offset` and are not operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gep {
    Bytes {
        offset: i64,
        scales: SmallVec<[i64; 2]>,
        index_bits: u32,
        /// Flags also speak of each address on the way. This is how much of `offset` comes before the first
        /// variable index, provided that the rest comes after the last and all of it goes one way.
        leading_offset: Option<i16>,
    },
    /// Over vectors, or scalable or unsized types. Every index is an operand.
    Opaque,
}

impl Gep {
    /// The most alignment that the result and the base are certain to share.
    pub fn kept_alignment(&self) -> Alignment {
        match self {
            Self::Bytes { offset, scales, .. } => {
                Alignment::of_offset(scales.iter().fold(*offset, |bits, scale| bits | scale))
            }
            Self::Opaque => Alignment::ONE,
        }
    }
}

/// `bytes` as a signed number of `index_bits`, which is from 1 to 64.
pub fn wrap_offset(bytes: i64, index_bits: u32) -> i64 {
    bytes << (64 - index_bits) >> (64 - index_bits)
}

pub type CallId = Idx<Call>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TailKind {
    None,
    Tail,
    MustTail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub attrs: FunctionAttrs,
    pub calling_convention: u16,
    pub tail: TailKind,
    /// How many arguments match parameters of the call's function type. The rest are variadic.
    pub fixed_args: u32,
    pub variadic: bool,
    /// One entry of `Body::argument_attrs` for each argument.
    pub args: ListRange,
    pub bundles: Box<[Bundle]>,
    /// `!callees`, as `Const::Address` constants in `Body::operands`; empty when there is none.
    pub callees: ListRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    pub tag: Box<str>,
    /// Positions among the instruction's operands.
    pub operands: ListRange,
}

pub type InstId = Idx<Inst>;

pub type BlockId = Idx<Block>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Never empty: phis first, and a terminator last.
    pub insts: IdxRange<Inst>,
}
