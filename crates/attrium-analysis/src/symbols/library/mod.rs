//! The library functions of C, POSIX, the C++ ABI and Rust's allocator, by name and signature.

mod effects;
mod platforms;
mod runtimes;
mod table;

use std::sync::LazyLock;

use attrium_ir::{FunctionFlags, FunctionHeader};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use self::platforms::Standard;
use self::table::{Row, TABLE};
use super::{FunctionFacts, ModuleTraits};
use crate::effect::Known;
use crate::summary::Summary;

/// Each name's row, and its signature.
static BY_NAME: LazyLock<FxHashMap<SmolStr, (&Row, SmolStr)>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::default();
    for (name, row, signature) in entries() {
        by_name.insert(name, (row, signature));
    }
    by_name
});

fn entries() -> impl Iterator<Item = (SmolStr, &'static Row, SmolStr)> {
    TABLE.iter().flat_map(|row| {
        let forms: &[_] = match row.standard {
            Standard::Math => &[("", "d"), ("f", "e"), ("l", "g")],
            _ => &[("", "d")],
        };
        forms.iter().flat_map(move |(suffix, float)| {
            let signature = SmolStr::from(row.signature.replace('d', float));
            let names = row.names.split(' ');
            names.map(move |name| (format_smolstr!("{name}{suffix}"), row, signature.clone()))
        })
    })
}

/// rustc gives its allocator's entry points a path that depends on its version.
fn without_rustc_path(name: &str) -> &str {
    let own = name.strip_prefix("_RNvCs").and_then(|rest| rest.split_once("_7___rustc"));
    own.and_then(|(_, own)| own.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('_'))
        .unwrap_or(name)
}

pub struct LibraryFunction {
    pub summary: Summary,
    /// It may make addresses accessible that were not, or run the program's own code to that end.
    pub may_map: bool,
}

pub fn look_up(
    name: &str,
    header: &FunctionHeader,
    triple: &str,
    pointer_bits: u32,
) -> Option<LibraryFunction> {
    let (row, signature) = BY_NAME.get(without_rustc_path(name))?;
    let is_there = row.has_attributes && row.standard.is_on(triple);
    let summary = is_there.then(|| row.family.summary(signature, &header.ty, pointer_bits))??;
    Some(LibraryFunction { summary, may_map: row.family.may_map })
}

/// The effects of a function that is known by its name. It `is_external` if no module of the program defines it.
pub fn known_effects(
    name: &str,
    function: &FunctionFacts,
    traits: &ModuleTraits,
    is_external: bool,
) -> Option<&'static Known> {
    let name = without_rustc_path(name);
    if function.header.attrs.flags.contains(FunctionFlags::NORETURN)
        && let Some(panic) = runtimes::rust_panic(name).or_else(|| runtimes::cxx_panic(name))
    {
        return Some(panic);
    }
    if runtimes::is_undefined_to_call(name) {
        return Some(effects::NOTHING);
    }
    let Some((row, signature)) = BY_NAME.get(name) else {
        return runtimes::cxx_compiled(name).filter(|_| is_external);
    };
    let is_librarys = is_external
        && row.standard.is_on(&traits.triple)
        && (signature.is_empty()
            || row.family.summary(signature, &function.header.ty, traits.pointer_bits).is_some());
    (is_librarys || is_replaceable_allocator(name) && !function.is_local).then_some(row.effects)
}

/// Whether LLVM may add a call by this name: to the C library, to the compiler's run-time or to a profiler's hook.
pub fn may_be_called_by_compiler(name: &str) -> bool {
    name.starts_with("__") || name.contains("mcount") || BY_NAME.contains_key(name)
}

/// The language lets a program supply these, and what its own version does is an allocator's work.
pub fn is_replaceable_allocator(name: &str) -> bool {
    let name = without_rustc_path(name);
    ["_Zn", "_Zd", "__rust_"].iter().any(|start| name.starts_with(start))
        && BY_NAME.contains_key(name)
}

/// Hand-written declarations often lack the attribute, and assuming it only ever loses facts.
pub fn returns_twice(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    matches!(
        name,
        "setjmp" | "setjmp3" | "setjmpex" | "sigsetjmp" | "savectx" | "vfork" | "getcontext"
    ) || name == "llvm.eh.sjlj.setjmp"
}

/// The personalities of structured exception handling.
pub fn catches_faults(name: &str) -> bool {
    matches!(name, "__C_specific_handler" | "_except_handler3" | "_except_handler4")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_in_two_rows() {
        let mut seen = rustc_hash::FxHashSet::default();
        for (name, ..) in entries() {
            assert!(!name.is_empty() && seen.insert(name.clone()), "{name}");
        }
    }

    #[test]
    fn a_name_counts_only_where_the_library_has_it() {
        let triples = [
            "x86_64-pc-linux-gnu",
            "arm64-apple-macosx14",
            "x86_64-pc-windows-msvc",
            "powerpc-ibm-aix",
        ];
        let is_on = |triple, name: &str| BY_NAME[name].0.standard.is_on(triple);
        for (name, expected) in [
            ("malloc", [true, true, true, true]),
            ("strlen", [true, true, true, true]),
            ("access", [true, true, false, true]),
            ("fopen64", [true, false, false, false]),
            ("memset_pattern16", [false, true, false, false]),
            ("vec_free", [false, false, false, true]),
        ] {
            assert_eq!(triples.map(|triple| is_on(triple, name)), expected, "{name}");
        }
        for gpu in ["nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa", "amdgpu9.0a-amd-amdhsa"] {
            assert!(!is_on(gpu, "sin"), "{gpu}");
        }
    }

    #[test]
    fn rusts_entry_points_are_known_under_any_hash() {
        assert_eq!(
            without_rustc_path("_RNvCsfLfy6EI15iL_7___rustc12___rust_alloc"),
            "__rust_alloc"
        );
        assert_eq!(
            without_rustc_path("_RNvCs1_4mine12___rust_alloc"),
            "_RNvCs1_4mine12___rust_alloc"
        );
    }
}
