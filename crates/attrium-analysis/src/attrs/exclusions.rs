//! Attributes of one header that exclude each other.

use attrium_domain::{Access, Usage};
use attrium_ir::{FunctionFlags, FunctionHeader, ValueFlags};

use super::explain::defect::Defect;
use crate::ids::Value;
use crate::summary::Behavior;

const WRITTEN_THROUGH: ValueFlags =
    ValueFlags::WRITABLE.union(ValueFlags::INITIALIZES).union(ValueFlags::IN_PLACE);

fn returned(header: &FunctionHeader) -> bool {
    header.params.iter().any(|param| param.flags.contains(ValueFlags::RETURNED))
}

/// A sentence for each clash.
pub fn exclusions(header: &FunctionHeader, is_definition: bool) -> Vec<String> {
    let has = |flags| header.attrs.flags.contains(flags);
    // Optimisers say so of a body that is nothing but undefined behaviour.
    let is_empty = is_definition && !header.attrs.memory.any().contains(Access::WRITE);
    let of_function = [
        (
            has(FunctionFlags::NORETURN | FunctionFlags::WILLRETURN | FunctionFlags::NOUNWIND)
                && !is_empty,
            "`willreturn` excludes `noreturn` with `nounwind`, so every call is undefined",
        ),
        (
            has(FunctionFlags::NOFREE | FunctionFlags::DEALLOCATES),
            "`nofree` excludes an `allockind` that frees",
        ),
        (
            header.result.flags.contains(ValueFlags::NOALIAS) && returned(header),
            "a `noalias` result excludes a `returned` parameter",
        ),
    ];
    let mut found: Vec<_> =
        of_function.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
    for (number, param) in (1..).zip(&header.params) {
        if param.captures.result().is_empty() && param.flags.contains(ValueFlags::RETURNED) {
            found.push(format!("on parameter {number}, `returned` excludes `captures(none)`"));
        }
        if !param.access.contains(Access::WRITE) && param.flags.intersects(WRITTEN_THROUGH) {
            let keyword = if param.access.is_empty() { "readnone" } else { "readonly" };
            found.push(format!(
                "on parameter {number}, `{keyword}` excludes an attribute that says it is written"
            ));
        }
    }
    found
}

/// Whether the attribute that rules out `defect` could be true of a declaration. If its call `is_dead_end`, it ends
/// in a panic or an exit, and any promise that it is harmless lets an optimiser delete the test that guards it.
pub fn could_promise(header: &FunctionHeader, defect: Defect, is_dead_end: bool) -> bool {
    let has = |flags| header.attrs.flags.intersects(flags);
    let is_dead_end = is_dead_end || has(FunctionFlags::NORETURN);
    match defect {
        Defect::Breaks(Behavior::WILLRETURN) => !is_dead_end && !has(FunctionFlags::RETURNS_TWICE),
        Defect::Breaks(Behavior::NOUNWIND) => !is_dead_end,
        Defect::Breaks(Behavior::NOFREE) => !has(FunctionFlags::DEALLOCATES),
        Defect::Memory(_) => {
            !is_dead_end && !has(FunctionFlags::ALLOCATES | FunctionFlags::DEALLOCATES)
        }
        Defect::Returns => {
            !has(FunctionFlags::WILLRETURN | FunctionFlags::RETURNS_TWICE) && !returned(header)
        }
        Defect::SharedResult => !returned(header),
        Defect::Stored(Value::Param(index), ..) => header.params[index as usize].access.is_all(),
        Defect::Pointer(Value::Param(index), usage)
        | Defect::Direct(Value::Param(index), usage) => {
            let param = &header.params[index as usize];
            let must_write = param.flags.intersects(WRITTEN_THROUGH | ValueFlags::SRET);
            match usage & (Usage::READ | Usage::WRITE | Usage::FREE) {
                Usage::FREE => !has(FunctionFlags::DEALLOCATES),
                accesses if accesses.is_empty() => !param.flags.contains(ValueFlags::RETURNED),
                // LLVM allows only one of `readonly`, `writeonly` and `readnone`.
                accesses => {
                    param.access.is_all() && !(must_write && accesses.contains(Usage::WRITE))
                }
            }
        }
        _ => true,
    }
}
