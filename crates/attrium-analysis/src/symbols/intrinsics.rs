//! LLVM's intrinsics. A declaration need not repeat their attributes, so they are listed here. One
//! that is not listed promises only what is written on it.

use attrium_domain::{Access, Checked, Location, MemoryEffects, Usage};
use attrium_ir::{FunctionFlags, FunctionHeader, Type};

use super::signature::Family;
use crate::effect::{Known, SiteKind};
use crate::summary::{Behavior, Summary};

/// The intrinsics that an analysis treats as more than a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// `memcpy` or `memmove`: `(destination, source, length, is volatile)`.
    MemCopy,
    /// `(destination, byte, length, is volatile)`.
    MemSet,
    /// The pointer is the last argument.
    LifetimeStart,
    LifetimeEnd,
    /// `invariant.start`, which counts as a write only so that stores stay before it.
    InvariantStart,
    /// It frees the slots that were made since its `stacksave`.
    StackRestore,
    /// `experimental.noalias.scope.decl`: each time it runs, its alias scope is a new one.
    ScopeStart,
    Assume,
    /// `expect` and `ssa.copy`: the result is the first argument.
    Identity,
    Abs,
    SMin,
    SMax,
    UMin,
    UMax,
    SCmp,
    UCmp,
    Ctlz,
    Cttz,
    Ctpop,
    Bswap,
    BitReverse,
    Fshl,
    Fshr,
    SAddSat,
    UAddSat,
    SSubSat,
    USubSat,
    SShlSat,
    UShlSat,
    SAddWithOverflow,
    UAddWithOverflow,
    SSubWithOverflow,
    USubWithOverflow,
    SMulWithOverflow,
    UMulWithOverflow,
    /// `fma` and the fixed-point multiplications, whose first two operands may be exchanged.
    Commutative,
    /// `experimental.guard`: execution continues only if the first argument is true.
    Guard,
}

impl Intrinsic {
    /// Whether it is an operation on integers, whose result depends on its operands alone.
    pub fn is_arithmetic(self) -> bool {
        use Intrinsic::*;
        let is_marker = matches!(
            self,
            LifetimeStart
                | LifetimeEnd
                | InvariantStart
                | StackRestore
                | ScopeStart
                | Assume
                | Guard
        );
        !is_marker && !matches!(self, MemCopy | MemSet | Identity | Commutative)
    }

    /// For an `llvm.*.with.overflow`, its operation and whether it is signed.
    pub fn checked(self) -> Option<(Checked, bool)> {
        Some(match self {
            Self::SAddWithOverflow => (Checked::Add, true),
            Self::UAddWithOverflow => (Checked::Add, false),
            Self::SSubWithOverflow => (Checked::Sub, true),
            Self::USubWithOverflow => (Checked::Sub, false),
            Self::SMulWithOverflow => (Checked::Mul, true),
            Self::UMulWithOverflow => (Checked::Mul, false),
            _ => return None,
        })
    }
}

/// The intrinsics that work on a `va_list`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListOperation {
    Start,
    /// `(destination, source)`.
    Copy,
    End,
}

impl ListOperation {
    /// `name` comes without `llvm.`.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match base_name(name.strip_prefix("va_")?) {
            "start" => Self::Start,
            "copy" => Self::Copy,
            "end" => Self::End,
            _ => return None,
        })
    }
}

const MARKER: Family = Family::SIMPLE.touching(Location::Inaccessible, Access::all());
/// It keeps to itself, but LLVM does not say which memory it touches.
const STACK_CONTROL: Family = Family::anywhere(Behavior::all());
const TRAP: Family = Family::SIMPLE
    .touching(Location::Inaccessible, Access::WRITE)
    .but_not(Behavior::NO_PROGRESS.union(Behavior::NOSYNC))
    .never_returning();

/// The name without the suffixes that spell its overloaded types.
fn base_name(mut name: &str) -> &str {
    let is_type = |part: &str| {
        let prefixes = ["nxv", "bf", "ppcf", "p", "i", "f", "v", "a"];
        let digits = prefixes.iter().find_map(|prefix| part.strip_prefix(prefix));
        digits.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if let Some((dot, _)) = name.match_indices('.').find(|&(dot, _)| is_type(&name[dot + 1..])) {
        name = &name[..dot];
    }
    name
}

/// Each with its number of parameters.
fn integer_operation(name: &str) -> Option<(Intrinsic, usize)> {
    use Intrinsic::*;
    Some(match name {
        "expect" => (Identity, 2),
        "expect.with.probability" => (Identity, 3),
        "abs" => (Abs, 2),
        "smin" => (SMin, 2),
        "smax" => (SMax, 2),
        "umin" => (UMin, 2),
        "umax" => (UMax, 2),
        "scmp" => (SCmp, 2),
        "ucmp" => (UCmp, 2),
        "ctlz" => (Ctlz, 2),
        "cttz" => (Cttz, 2),
        "ctpop" => (Ctpop, 1),
        "bswap" => (Bswap, 1),
        "bitreverse" => (BitReverse, 1),
        "fshl" => (Fshl, 3),
        "fshr" => (Fshr, 3),
        "sadd.sat" => (SAddSat, 2),
        "uadd.sat" => (UAddSat, 2),
        "ssub.sat" => (SSubSat, 2),
        "usub.sat" => (USubSat, 2),
        "sshl.sat" => (SShlSat, 2),
        "ushl.sat" => (UShlSat, 2),
        "sadd.with.overflow" => (SAddWithOverflow, 2),
        "uadd.with.overflow" => (UAddWithOverflow, 2),
        "ssub.with.overflow" => (SSubWithOverflow, 2),
        "usub.with.overflow" => (USubWithOverflow, 2),
        "smul.with.overflow" => (SMulWithOverflow, 2),
        "umul.with.overflow" => (UMulWithOverflow, 2),
        _ => return None,
    })
}

/// Whether the types are those of the operation, so that analyses can rely on the operands' widths.
fn has_integer_signature(kind: Intrinsic, arity: usize, header: &FunctionHeader) -> bool {
    use Intrinsic::*;
    let (params, result) = (&header.ty.params, &header.ty.result);
    let Some(first @ Type::Int(bits)) = params.first() else { return false };
    let result_fits = match kind {
        SCmp | UCmp => result.int_bits().is_some_and(|bits| bits >= 2),
        _ if kind.checked().is_some() => {
            matches!(result, Type::Struct(pair) if *pair.fields == [first.clone(), Type::Int(1)])
        }
        Bswap => result == first && bits % 16 == 0,
        _ => result == first,
    };
    let rest_fits = match kind {
        Abs | Ctlz | Cttz => params.get(1) == Some(&Type::Int(1)),
        Identity => true,
        _ => params.iter().all(|param| param == first),
    };
    params.len() == arity && !header.ty.variadic && result_fits && rest_fits
}

fn is_arithmetic(name: &str) -> bool {
    const NAMES: &str = "sqrt powi sin cos tan asin acos atan atan2 sinh cosh tanh sincos pow exp \
        exp2 exp10 ldexp frexp log log10 log2 fma fmuladd fabs minnum maxnum minimum maximum \
        minimumnum maximumnum copysign floor ceil trunc rint nearbyint round roundeven lround \
        llround lrint llrint modf canonicalize is.fpclass fptosi.sat fptoui.sat smul.fix umul.fix \
        smul.fix.sat umul.fix.sat vscale stepvector get.active.lane.mask is.constant donothing arithmetic.fence \
        eh.typeid.for objectsize";
    name.starts_with("vector.reduce.") || NAMES.split(' ').any(|known| known == name)
}

fn effectful(name: &str, arity: usize) -> Option<(Option<Intrinsic>, Family, &'static str)> {
    use Intrinsic::*;
    let simple = Family::SIMPLE;
    // Before LLVM 22, a lifetime marker also took a size.
    let marker = if arity == 1 { "v:x" } else { "v:yx" };
    Some(match name {
        "memcpy" | "memcpy.inline" | "memmove" => (Some(MemCopy), simple, "v:wryy"),
        "memset" | "memset.inline" => (Some(MemSet), simple, "v:wyyy"),
        "lifetime.start" => (Some(LifetimeStart), simple, marker),
        "lifetime.end" => (Some(LifetimeEnd), simple, marker),
        "assume" => (Some(Assume), simple.touching(Location::Inaccessible, Access::WRITE), "v:y"),
        "experimental.guard" => (Some(Guard), Family::anywhere(Behavior::empty()), "v:y."),
        "invariant.start" => (Some(InvariantStart), simple, "p:yx"),
        "invariant.end" => (None, simple, "v:xyx"),
        "launder.invariant.group" => (None, MARKER, "a:N"),
        "strip.invariant.group" | "threadlocal.address" => (None, simple, "a:N"),
        "ptrmask" => (None, simple, "a:Ny"),
        "load.relative" => (None, simple, "p:Ry"),
        "prefetch" => (None, MARKER, "v:ryyy"),
        "sideeffect" => (None, MARKER.but_not(Behavior::NO_PROGRESS), "v:"),
        "pseudoprobe" => (None, MARKER, "v:yyyy"),
        "va_start" => (None, simple, "v:w"),
        "va_end" => (None, simple, "v:x"),
        "va_copy" => (None, simple, "v:wr"),
        "stacksave" => (None, STACK_CONTROL, "p:"),
        "stackrestore" => (Some(Intrinsic::StackRestore), STACK_CONTROL, "v:p"),
        "returnaddress" | "frameaddress" => (None, simple, "p:y"),
        "trap" => (None, TRAP, "v:"),
        "ubsantrap" => (None, TRAP, "v:y"),
        "debugtrap" => (None, Family::anywhere(Behavior::NOUNWIND), "v:"),
        _ => return None,
    })
}

/// `name` comes without `llvm.`.
pub(super) fn look_up(name: &str, header: &FunctionHeader) -> Option<(Option<Intrinsic>, Summary)> {
    let (name, ty) = (base_name(name), &header.ty);
    let ignoring_arguments =
        |family: Family| family.summary_of("", ty.params.iter().map(|_| Usage::empty()), false);
    // These have had several signatures, in all of which the first parameters play the same roles.
    let with_roles = |first: &[Usage], rest: Usage| {
        let usages = (0..ty.params.len()).map(|index| first.get(index).copied().unwrap_or(rest));
        // What a vector of pointers reaches is not argument memory.
        let elsewhere = match name {
            "masked.gather" => Access::READ,
            "masked.scatter" => Access::WRITE,
            _ => Access::empty(),
        };
        let family = Family {
            memory: MemoryEffects::everywhere(elsewhere).without(Location::Inaccessible),
            ..Family::SIMPLE
        };
        (None, family.summary_of("", usages, false))
    };
    if let Some((kind, arity)) = integer_operation(name) {
        let kind = has_integer_signature(kind, arity, header).then_some(kind);
        return Some((kind, ignoring_arguments(Family::SIMPLE)));
    }
    if is_arithmetic(name) {
        let commutes = ty.params.len() == 3 && (name == "fma" || name.contains("mul.fix"));
        return Some((
            commutes.then_some(Intrinsic::Commutative),
            ignoring_arguments(Family::SIMPLE),
        ));
    }
    match name {
        "experimental.noalias.scope.decl" => {
            Some((Some(Intrinsic::ScopeStart), ignoring_arguments(MARKER)))
        }
        "vector.reverse" | "vector.insert" | "vector.extract" | "vector.splice" => Some((
            None,
            Family::SIMPLE.summary_of("a", ty.params.iter().map(|_| Usage::RETURNED), false),
        )),
        "masked.load" | "masked.gather" | "masked.expandload" => {
            Some(with_roles(&[Usage::READ], Usage::RETURNED))
        }
        "masked.store" | "masked.scatter" | "masked.compressstore" => {
            Some(with_roles(&[Usage::ESCAPES | Usage::RETURNED, Usage::WRITE], Usage::empty()))
        }
        "ssa.copy" if *ty.params == [ty.result.clone()] => {
            let summary = Family::SIMPLE.summary_of("=", [Usage::RETURNED].into_iter(), false);
            Some((Some(Intrinsic::Identity), summary))
        }
        _ => {
            let (kind, family, signature) = effectful(name, ty.params.len())?;
            Some((kind, family.summary(signature, ty, 0)?))
        }
    }
}

/// `name` comes without `llvm.`. The intrinsic `is_listed` if [`look_up`] knows it.
pub(crate) fn known_effects(name: &str, header: &FunctionHeader, is_listed: bool) -> Option<Known> {
    // LLVM writes these on the intrinsics that are single instructions.
    const PLAIN: FunctionFlags = FunctionFlags::NOCALLBACK
        .union(FunctionFlags::NOFREE)
        .union(FunctionFlags::NOSYNC)
        .union(FunctionFlags::NOUNWIND)
        .union(FunctionFlags::WILLRETURN);
    const REGISTERS: &str = "readcyclecounter x86.rdtsc x86.rdtscp x86.xgetbv x86.sse.ldmxcsr x86.sse.stmxcsr \
        x86.sse.sfence x86.sse2.lfence x86.sse2.mfence x86.avx.vzeroupper x86.avx.vzeroall aarch64.dmb";
    Some(match base_name(name) {
        "trap" | "ubsantrap" => Known::panic(&[SiteKind::Trap]),
        "debugtrap" => Known::of(&[SiteKind::Trap]),
        // The hints of a loop that spins until another thread acts.
        "x86.sse2.pause" | "aarch64.hint" | "aarch64.isb" | "arm.hint" | "riscv.pause" => {
            Known::of(&[SiteKind::Wait])
        }
        // LLVM marks the rest of these as plain, although they sleep, take pages or run other code.
        "nvvm.nanosleep"
        | "amdgcn.s.sleep"
        | "amdgcn.s.sleep.var"
        | "amdgcn.s.monitor.sleep"
        | "amdgcn.s.sethalt"
        | "hexagon.Y6.dmwait" => Known::of(&[SiteKind::Wait]),
        name if name == "wasm.memory.grow" || name.starts_with("wasm.table.grow.") => {
            Known::of(&[SiteKind::Allocation, SiteKind::SystemCall])
        }
        "experimental.guard" | "icall.branch.funnel" => return None,
        name if REGISTERS.split_whitespace().any(|it| it == name) => Known::of(&[]),
        _ if is_listed || header.attrs.flags.contains(PLAIN) => Known::of(&[]),
        _ => return None,
    })
}

/// Whether two calls on equal operands may differ, although neither writes. `name` comes without `llvm.`.
pub(super) fn varies(name: &str) -> bool {
    match base_name(name) {
        // Each is a choice of the compiler's.
        "fmuladd" | "is.constant" | "objectsize" => true,
        // These describe the frame that they run in.
        "returnaddress"
        | "addressofreturnaddress"
        | "frameaddress"
        | "localaddress"
        | "stackaddress"
        | "sponentry"
        | "eh.dwarf.cfa"
        | "get.dynamic.area.offset"
        | "swift.async.context.addr"
        | "read_register" => true,
        // Outside address space 0, a collector may change a pointer's bits.
        "ptrmask" => name.starts_with("ptrmask.") && !name.starts_with("ptrmask.p0"),
        _ => false,
    }
}

/// `name` comes without `llvm.`.
pub(super) fn volatile_flag(name: &str) -> Option<usize> {
    match base_name(name) {
        "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => Some(3),
        "experimental.memset.pattern" | "matrix.column.major.store" => Some(3),
        "matrix.column.major.load" => Some(2),
        _ => None,
    }
}
