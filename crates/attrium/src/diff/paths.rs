//! The parts of a symbol's name that stay the same from one build to the next.

use crate::Name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RustMangling {
    /// The path without generic arguments, and a hash of those, the signature and the crate.
    Legacy,
    /// The path with generic arguments, and a hash of each crate in it.
    V0,
}

pub(super) fn rust_mangling(name: &Name) -> Option<RustMangling> {
    rustc_demangle::try_demangle(name.as_str()).ok()?;
    let is_v0 = name.as_str().trim_start_matches('_').starts_with('R');
    Some(if is_v0 { RustMangling::V0 } else { RustMangling::Legacy })
}

/// Whether it is a number such as `@3`, which changes with its place. `@"3"` is a name.
pub(super) fn is_unnamed(name: &Name) -> bool {
    name.to_string().bytes().skip(1).all(|byte| byte.is_ascii_digit())
}

/// The name without hashes. It is empty for an unnamed function.
pub(super) fn path(name: &Name) -> String {
    if is_unnamed(name) {
        return String::new();
    }
    let demangled = rust_mangling(name).and_then(|_| name.demangled());
    let name = demangled.as_deref().unwrap_or(name.as_str());
    // ThinLTO and `-funique-internal-linkage-names` append a hash of the module.
    let end = [".llvm.", ".__uniq."].into_iter().filter_map(|suffix| name.find(suffix)).min();
    name[..end.unwrap_or(name.len())].to_owned()
}

/// The path without the numbers that a compiler hands out in the order of the source, if it has any:
/// `$_1`, `{lambda()#2}`, `{closure#1}`, `__cxx_global_var_init.3`.
pub(super) fn uncounted_path(name: &Name) -> Option<String> {
    let path = path(name);
    // A mangled name also holds the length of each number.
    let may_have_closure =
        path.starts_with("_Z") && ["$_", "Ul", "Ut"].iter().any(|it| path.contains(it));
    without_counters(&may_have_closure.then(|| name.demangled()).flatten().unwrap_or(path))
}

pub(super) fn without_counters(text: &str) -> Option<String> {
    /// What precedes a counter, and how many of its bytes are there only with the counter.
    const MARKS: [(&str, usize); 4] = [("$_", 0), ("#", 0), (".", 1), ("_block_invoke_", 1)];
    let is_digit = |character: char| character.is_ascii_digit();
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(is_digit) {
        let (before, number) = rest.split_at(start);
        let after = number.trim_start_matches(is_digit);
        plain += match MARKS.iter().find(|(mark, _)| before.ends_with(mark)) {
            Some((_, dropped)) => &before[..start - dropped],
            None => &rest[..rest.len() - after.len()],
        };
        rest = after;
    }
    Some(plain + rest).filter(|plain| plain.len() < text.len())
}

/// What stays of the name when other functions come and go.
pub(super) fn stable_path(name: &Name) -> String {
    uncounted_path(name).unwrap_or_else(|| path(name))
}

/// What the two Rust manglings share of a path: `<a::S<u8>>::f::<i8>::{closure#0}` and
/// `a::S<T>::f::{{closure}}` both give `a::S::f::{closure}`.
pub(super) fn without_generics(path: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0);
    for character in path.replace("->", "").replace("::<", "<").chars() {
        match character {
            '<' if depth > 0 || plain.ends_with(|it: char| it.is_alphanumeric() || it == '_') => {
                depth += 1
            }
            '>' if depth > 0 => depth -= 1,
            '<' | '>' => {}
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    let segments = plain.split("::").map(|segment| {
        if segment.trim_start_matches('{').starts_with("closure") && segment.ends_with('}') {
            "{closure}"
        } else {
            segment
        }
    });
    segments.collect::<Vec<_>>().join("::")
}
