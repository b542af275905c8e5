//! What operand bundles add to a call.

use attrium_domain::{Access, PointerUsage, Usage};
use attrium_ir::{Bundle, CallId};

use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

/// What the operand bundles of a call may do to memory.
pub fn bundle_access(prepared: &Prepared, call: CallId) -> Access {
    if prepared.call(call).intrinsic == Some(Intrinsic::Assume) {
        return Access::empty();
    }
    let accesses = prepared.body.calls[call].bundles.iter().map(|bundle| match &*bundle.tag {
        "funclet" | "ptrauth" | "kcfi" | "convergencectrl" => Access::empty(),
        "deopt" => Access::READ,
        _ => Access::all(),
    });
    accesses.collect()
}

/// Whether the call is certain to run its callee. With `"deactivation-symbol"` the linker may remove it, and a
/// bundle that we do not know may do as much.
pub fn bundles_keep_callee(prepared: &Prepared, call: CallId) -> bool {
    const KNOWN: [&str; 10] = [
        "deopt",
        "funclet",
        "gc-transition",
        "gc-live",
        "preallocated",
        "cfguardtarget",
        "clang.arc.attachedcall",
        "ptrauth",
        "kcfi",
        "convergencectrl",
    ];
    prepared.call(call).intrinsic == Some(Intrinsic::Assume)
        || prepared.body.calls[call].bundles.iter().all(|bundle| KNOWN.contains(&&*bundle.tag))
}

/// Whether a bundle checks the callee's address first, and traps if it is wrong.
pub fn bundles_may_trap(prepared: &Prepared, call: CallId) -> bool {
    prepared.body.calls[call].bundles.iter().any(|it| matches!(&*it.tag, "kcfi" | "ptrauth"))
}

/// What a call does with the operands of one of its bundles.
pub fn bundle_operand_usage(prepared: &Prepared, call: CallId, bundle: &Bundle) -> PointerUsage {
    match &*bundle.tag {
        _ if prepared.call(call).intrinsic == Some(Intrinsic::Assume) => PointerUsage::UNUSED,
        // Deoptimisation keeps its operands only if control never comes back to this frame.
        "deopt" => PointerUsage::opaque(Usage::READ),
        _ => PointerUsage::opaque(Usage::all()),
    }
}
