//! What attributes say about null.

use attrium_ir::{FunctionAttrs, FunctionFlags, Type, ValueAttrs, ValueFlags};

/// Whether accessing null is undefined behaviour for a pointer of this type in this function.
pub fn is_null_invalid(ty: &Type, function: FunctionAttrs) -> bool {
    *ty == Type::Ptr(0) && !function.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
}

/// Whether `attrs` make a pointer non-null or poison.
pub fn is_written_nonnull(attrs: &ValueAttrs, ty: &Type, function: FunctionAttrs) -> bool {
    attrs.flags.contains(ValueFlags::NONNULL)
        || (attrs.dereferenceable > 0 && is_null_invalid(ty, function))
}
