//! The functions of Rust's and C++'s standard libraries that go by a pattern: the entries to a panic, and the
//! members that C++ libraries compile ahead of time.

use super::effects::*;
use crate::effect::Known;
use crate::effect::SiteKind::*;

const BOUNDS: &Known = &Known::panic(&[Bounds]);

/// For a function that never returns. Its path alone must show that it panics: `process::exit` does not, and a
/// generic function may run the caller's code.
pub fn rust_panic(symbol: &str) -> Option<&'static Known> {
    let demangled = format!("{:#}", rustc_demangle::try_demangle(symbol).ok()?);
    let path = demangled.split("::<").next()?;
    let (module, name) = path.rsplit_once("::")?;
    if !["core", "alloc", "std", "__rustc"].contains(&module.split("::").next()?) {
        return None;
    }
    let has = |word| name.contains(word);
    Some(match name {
        "panic_bounds_check" => BOUNDS,
        _ if has("_fail") && (module.starts_with("core::slice") || module == "core::str") => BOUNDS,
        "panic_const_div_by_zero" | "panic_const_rem_by_zero" => {
            const { &Known::panic(&[Division]) }
        }
        "capacity_overflow" | "handle_alloc_error" => OUT_OF_MEMORY,
        "handle_error" if module == "alloc::raw_vec" => OUT_OF_MEMORY,
        _ if has("overflow") && path.contains("panic") => const { &Known::panic(&[Overflow]) },
        "unwrap_failed" | "expect_failed" => const { &Known::panic(&[Unwrap]) },
        _ if has("assert_failed") || has("assert_matches_failed") => ASSERTION,
        "abort" | "abort_internal" => ABORT,
        _ if module.starts_with("core::panicking")
            || has("panic")
            || ["resume_unwind", "rust_begin_unwind"].contains(&name) =>
        {
            const { &Known::panic(&[Panic]) }
        }
        _ => return None,
    })
}

/// Whether it is the check in `unreachable_unchecked`. rustc keeps that even without debug assertions, where
/// behaviour is already undefined.
pub fn is_undefined_to_call(symbol: &str) -> bool {
    symbol.contains("4core4hint21unreachable_unchecked18precondition_check")
        && rustc_demangle::try_demangle(symbol).is_ok_and(|it| {
            format!("{it:#}") == "core::hint::unreachable_unchecked::precondition_check"
        })
}

/// The entries to a panic in libstdc++ and libc++, and clang's own.
pub fn cxx_panic(symbol: &str) -> Option<&'static Known> {
    if symbol == "__clang_call_terminate" {
        return Some(ABORT);
    }
    let inside = ["_ZNSt3__1", "_ZSt"].iter().find_map(|it| symbol.strip_prefix(it))?;
    let name = inside.trim_start_matches(|it: char| it.is_ascii_digit());
    let starts = |words: &[&str]| words.iter().any(|it| name.starts_with(it));
    Some(match () {
        () if starts(&["__throw_out_of_range"]) => BOUNDS,
        () if starts(&["__throw_bad_alloc", "__throw_bad_array_new", "__throw_length_error"]) => {
            OUT_OF_MEMORY
        }
        () if starts(&["__throw_bad_optional", "__throw_bad_variant"]) => {
            const { &Known::panic(&[Unwrap]) }
        }
        () if starts(&["__throw_", "rethrow_exception"]) => THROW,
        () if starts(&["__glibcxx_assert_fail", "__libcpp_verbose_abort"]) => ASSERTION,
        () => return None,
    })
}

const STRING: &str = "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE";
const GROWS: &Known = &Known::of(&[Allocation, Throw]);
/// A stream's buffer may be of the program's own class.
const FORMATS: &Known = &Known::of(&[Allocation, Io, Throw]).hiding();

/// The starts of mangled members of libstdc++'s `std::string`, after the class.
#[rustfmt::skip]
const STRING_MEMBERS: &[(&Known, &str)] = &[
    (NOTHING, "4sizeE 6lengthE 5emptyE 4dataE 5c_strE 8capacityE 8max_sizeE 5beginE 3endE 6cbeginE 4cendE 5clearE \
        4findE 5rfindE 13find_first_ofE 12find_last_ofE 17find_first_not_ofE 16find_last_not_ofE 7compareEPKc \
        7compareERKS4_ C1Ev C2Ev C1EOS4_ C2EOS4_ 4swapE 7_M_dataE 13_M_local_dataE 11_M_is_localE 9_M_lengthE \
        13_M_set_lengthE 11_M_capacityE 12_Alloc_hiderC 13_S_copy_charsE 7_S_copyE 13get_allocatorE 16_M_get_allocatorE"),
    (FREE, "D1Ev D2Ev 10_M_disposeE 10_M_destroyE aSEOS4_"),
    (CHECKED, "2atE 7compareEmm 5eraseEmm 4copyE"),
    (GROWS, "C1E C2E aSE pLE 6appendE 6assignE 6insertE 7replaceE 9push_backE 7reserveE 6resizeE 6substrE 9_M_createE \
        9_M_appendE 9_M_assignE 9_M_mutateE 10_M_replaceE 14_M_replace_auxE 12_M_constructEmc"),
];

/// The starts of other mangled names.
#[rustfmt::skip]
const COMPILED: &[(&Known, &str)] = &[
    (NOTHING, "_ZSt18_Rb_tree_increment _ZSt18_Rb_tree_decrement _ZSt29_Rb_tree_insert_and_rebalance \
        _ZSt28_Rb_tree_rebalance_for_erase _ZNSt8__detail15_List_node_base _ZSt11_Hash_bytes \
        _ZNKSt8__detail20_Prime_rehash_policy _ZNSaIcEC _ZNSaIcED _ZNSt9exceptionD2Ev"),
    (NEW, "_ZNSt11logic_errorC _ZNSt13runtime_errorC _ZNSt16invalid_argumentC _ZNSt12out_of_rangeC \
        _ZNSt12length_errorC _ZNSt12domain_errorC _ZNSt11range_errorC _ZNSt14overflow_errorC _ZNSt15underflow_errorC"),
    (KERNEL, "_ZNSt6chrono3_V212steady_clock3nowE _ZNSt6chrono3_V212system_clock3nowE _ZNSt3__16chrono12steady_clock3nowE"),
    (WAIT, "_ZNSt18condition_variable4waitE _ZNSt3__118condition_variable4waitE"),
    (LOCK, "_ZNSt18condition_variable10notify_ _ZNSt3__118condition_variable10notify_ _ZNSt3__15mutex6unlockE"),
    (&Known::of(&[Lock, Throw]), "_ZNSt3__15mutex4lockE"),
    (&Known::of(&[Deallocation, Wait, Throw]), "_ZNSt6thread4joinE _ZNSt3__16thread4joinE"),
    (FORMATS, "_ZNSols _ZNSo3putE _ZNSo5flushE _ZNSo5writeE _ZNSo9_M_insertI _ZNSirs _ZSt16__ostream_insertI \
        _ZStlsISt11char_traitsIcEERSt13basic_ostream _ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostream _ZSt4endlI _ZSt7getlineI"),
];

/// For a function that has no body in the program.
pub fn cxx_compiled(symbol: &str) -> Option<&'static Known> {
    let member =
        ["_ZNK", "_ZN"].iter().find_map(|it| symbol.strip_prefix(it)?.strip_prefix(STRING));
    let (rows, name) = member.map_or((COMPILED, symbol), |member| (STRING_MEMBERS, member));
    let has = |starts: &str| starts.split_whitespace().any(|start| name.starts_with(start));
    rows.iter().find(|(_, starts)| has(starts)).map(|&(known, _)| known)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_librarys_own_entries_are_panics() {
        let kind = |symbol| rust_panic(symbol).or(cxx_panic(symbol)).map(|it| it.sites[0]);
        for (symbol, expected) in [
            ("_RNvNtCs1_4core9panicking18panic_bounds_check", Some(Bounds)),
            ("_ZN4core6option13unwrap_failed17h0123456789abcdefE", Some(Unwrap)),
            ("_RNvNtNtCs1_4core9panicking11panic_const24panic_const_add_overflow", Some(Overflow)),
            ("_ZSt24__throw_out_of_range_fmtPKcz", Some(Bounds)),
            ("_RNvNtCs1_3std7process4exit", None),
            ("_RNvNtCs1_4mine9panicking5panic", None),
            ("_ZN4mine13__throw_laterEv", None),
        ] {
            assert_eq!(kind(symbol), expected, "{symbol}");
        }
    }
}
