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
