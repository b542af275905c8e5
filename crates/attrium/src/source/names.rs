//! The qualified names of functions and types.

use attrium_ir::debug::Node;

use super::intrinsics::Intrinsic;
use super::language::Language;
use crate::Name;

/// The name without generic arguments, and whether it had any.
pub(super) fn qualified_name(subprogram: &Node, language: Language) -> Option<(String, bool)> {
    let symbol = subprogram.string("linkageName");
    let demangled = || Name::global(symbol.as_ref()?).demangled();
    if subprogram.string("name").is_none_or(|name| name.is_empty()) {
        return Some((demangled().or(symbol)?, false));
    }
    let written = segments(subprogram);
    let mut plain: Vec<_> = written.iter().map(|name| without_arguments(name)).collect();
    let is_generic = written != plain;
    // rustc numbers its `impl` blocks. Only the symbol says what they are for.
    if language == Language::Rust
        && let Some(at) = plain.iter().rposition(|segment| segment.starts_with("{impl#"))
        && let Some(demangled) = demangled()
    {
        let is_instance = symbol.is_some_and(|symbol| symbol.starts_with("_R"));
        let path = rust_segments(&demangled, is_instance);
        if let Some(kept) = path.len().checked_sub(plain.len() - at - 1).filter(|&it| it > 0) {
            plain.splice(..=at, path.into_iter().take(kept));
        }
    }
    Some((plain.join("::"), is_generic))
}

/// For a function with no debug information. `llvm.memcpy.p0.p0.i64` and its kin go by their names in C.
pub(super) fn of_symbol(symbol: &Name) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_return_type().no_params();
    match (symbol.demangled_with(&options), Intrinsic::of(symbol.as_str())) {
        (Some(path), _) if path.contains("operator") => path,
        (Some(path), _) if rustc_demangle::try_demangle(symbol.as_str()).is_ok() => {
            brief(&rust_segments(&path, true).join("::"), Language::Rust)
        }
        (Some(path), _) => rust_segments(&path, true).join("::"),
        (None, Some(intrinsic)) => intrinsic.name(),
        (None, None) => symbol.as_str().to_owned(),
    }
}

/// The whole path that a symbol encodes, without generic arguments or parameters; or else the symbol.
pub(super) fn path_of_symbol(symbol: &Name) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_return_type().no_params();
    match symbol.demangled_with(&options) {
        Some(path) if path.contains("operator") => path,
        Some(path) => rust_segments(&path, true).join("::"),
        None => symbol.as_str().to_owned(),
    }
}

/// `Vec::push` for Rust's `alloc::vec::Vec::push`: the modules before each type or trait are dropped.
pub(super) fn brief(name: &str, language: Language) -> String {
    let is_outside_path = |it: char| !it.is_alphanumeric() && !"_:".contains(it);
    let shortened = |path: &str| {
        let segments: Vec<_> = path.split("::").collect();
        let start = segments.iter().position(|it| it.starts_with(char::is_uppercase));
        segments
            [start.filter(|_| language == Language::Rust && !path.starts_with(':')).unwrap_or(0)..]
            .join("::")
    };
    name.split_inclusive(is_outside_path).map(shortened).collect()
}

/// The names of `node` and of the scopes around it, the outermost first.
pub(super) fn segments(node: &Node) -> Vec<String> {
    let segment = |scope: Node| match (scope.kind, scope.string("name")) {
        // As in the source, `std::__1::vector` goes by `std::vector`.
        ("DINamespace", _) if scope.word("exportSymbols") == "true" => None,
        ("DINamespace", None) => Some("(anonymous namespace)".to_owned()),
        ("DICompositeType", None) => Some("(unnamed)".to_owned()),
        (_, name) => name,
    };
    let mut names: Vec<_> = node.clone().chain("scope").filter_map(segment).collect();
    names.reverse();
    if let [.., class, call] = &mut names[..]
        && class == "(unnamed)"
        && call.starts_with("operator()")
    {
        *class = "(lambda)".to_owned();
    }
    names
}

/// `name` without the `<...>` at its end.
fn without_arguments(name: &str) -> String {
    let is_operator = name
        .strip_prefix("operator")
        .is_some_and(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'));
    let end = match is_operator {
        // `operator<=>` has no arguments, and `operator<<int>` has. A conversion keeps its whole type.
        true => ["<=>", "<<=", "<<", "<=", "<", " "]
            .iter()
            .filter_map(|symbol| name["operator".len()..].strip_prefix(symbol).zip(Some(*symbol)))
            .find(|&(rest, symbol)| {
                symbol == " " || rest.is_empty() || rest.starts_with(['<', ' '])
            })
            .map_or_else(
                || name.find('<'),
                |(rest, symbol)| (symbol != " ").then(|| name.len() - rest.len()),
            ),
        false => name.find('<').filter(|&at| at > 0),
    };
    name[..end.unwrap_or(name.len())].to_owned()
}

/// The segments of a demangled Rust path. Those of an instance have the types that it was made for, which are
/// dropped; in the older mangling, `<T as From<u8>>` is what the source says.
fn rust_segments(path: &str, is_instance: bool) -> Vec<String> {
    let (mut segments, mut current) = (Vec::new(), String::new());
    let (mut depth, mut hidden_from, mut previous) = (0_usize, None, ' ');
    for character in path.chars() {
        if character == '<' {
            let is_arguments = previous.is_alphanumeric() || previous == '_';
            if is_arguments && (is_instance || depth == 0) {
                hidden_from.get_or_insert(depth);
            }
            depth += 1;
        }
        if character == ':' && depth == 0 {
            segments.push(std::mem::take(&mut current));
        } else if hidden_from.is_none() {
            current.push(character);
        }
        if character == '>' && previous != '-' {
            depth = depth.saturating_sub(1);
            hidden_from.take_if(|from| *from == depth);
        }
        previous = character;
    }
    segments.push(current);
    // `m::<impl Trait for Type>` is `<Type as Trait>`, as it would be in the module of either.
    if let Some(at) = segments.iter().rposition(|it| it.starts_with("<impl ") && it.ends_with('>'))
    {
        let inside = &segments[at]["<impl ".len()..segments[at].len() - 1];
        let block = match inside.split_once(" for ") {
            Some((implemented, owner)) => format!("<{owner} as {implemented}>"),
            None => inside.to_owned(),
        };
        segments.splice(..=at, [block]);
    }
    let is_block = |segment: &str| segment.contains(" as ");
    // `<a::B>::f` is `a::B::f`, and `f::<T>` is `f`.
    let plain = |(at, segment): (usize, String)| match segment.strip_prefix('<') {
        Some(_) if at > 0 => None,
        Some(inside) if !is_block(&segment) => inside.strip_suffix('>').map(str::to_owned),
        _ => Some(segment).filter(|segment| !segment.is_empty()),
    };
    segments.into_iter().enumerate().filter_map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::{rust_segments, without_arguments};

    #[test]
    fn operators_keep_their_brackets() {
        for (name, plain) in [
            ("twice<std::pair<int, int> >", "twice"),
            ("operators<int>", "operators"),
            ("operator<", "operator<"),
            ("operator<<int>", "operator<"),
            ("operator<<", "operator<<"),
            ("operator<<<int>", "operator<<"),
            ("operator<< <int>", "operator<<"),
            ("operator<=>", "operator<=>"),
            ("operator>><int>", "operator>>"),
            ("operator()<int>", "operator()"),
            ("operator vector<int>", "operator vector<int>"),
        ] {
            assert_eq!(without_arguments(name), plain);
        }
    }

    #[test]
    fn both_rust_manglings_give_the_source_path() {
        for (path, is_instance, plain) in [
            ("a::B<T>::f::{{closure}}", false, "a::B::f::{{closure}}"),
            ("<a::B<u8>>::f::<fn() -> u8>", true, "a::B::f"),
            ("<a::B as c::From<u8>>::from", false, "<a::B as c::From<u8>>::from"),
            ("<a::B<u8> as c::D>::f", true, "<a::B as c::D>::f"),
            ("m::<impl c::D for a::B>::f", false, "<a::B as c::D>::f"),
            ("m::<impl a::B>::f", false, "a::B::f"),
        ] {
            assert_eq!(rust_segments(path, is_instance).join("::"), plain);
        }
    }
}
