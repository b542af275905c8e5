//! How well what a user typed fits a function's name.

use super::path::{Segment, Tokens, paths, segments, tokens};
use crate::Name;

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// The demangled name, perhaps without its return type or its parameters.
    Exact,
    /// All of its path, with generic arguments left out or shortened.
    WholePath,
    /// The end of its path.
    PathEnd,
    /// It does not fit, but its own name is this many edits away.
    Near(usize),
}

impl Fit {
    pub fn of(pattern: Tokens, name: &Name) -> Option<Self> {
        let plain = without_return_type(name);
        let actual = tokens(&plain);
        let (wanted, found) = (paths(pattern), paths(&actual));
        let all_fit = |is_whole: bool| {
            wanted.iter().all(|wanted| found.iter().any(|found| path_fits(wanted, found, is_whole)))
        };
        if is_exact(pattern, &actual)
            || name.demangled().is_some_and(|full| is_exact(pattern, &tokens(&full)))
        {
            Some(Self::Exact)
        } else if all_fit(true) {
            Some(Self::WholePath)
        } else if all_fit(false) {
            Some(Self::PathEnd)
        } else {
            distance(&own_name(&wanted), &own_name(&found)).map(Self::Near)
        }
    }
}

/// What the overloads and instances of one function share.
pub(crate) fn family(name: &Name) -> Vec<String> {
    let plain = without_return_type(name);
    let spelled = |path: &Vec<Segment>| {
        path.iter().map(|segment| segment.name.concat()).collect::<Vec<_>>().join("::")
    };
    paths(&tokens(&plain)).iter().map(spelled).collect()
}

fn without_return_type(name: &Name) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    name.demangled_with(&options).unwrap_or_else(|| name.as_str().to_owned())
}

fn is_exact(pattern: Tokens, actual: Tokens) -> bool {
    // A lambda's name starts with that of the function around it.
    let is_parameters = |rest: Tokens| rest[0] == "(" && segments(rest).len() == 1;
    actual.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || is_parameters(rest))
}

fn path_fits(wanted: &[Segment], found: &[Segment], must_be_whole: bool) -> bool {
    // As in C++, a leading `::` means the outermost scope.
    let (wanted, must_be_whole) = match wanted {
        [Segment { name: [], arguments: None, .. }, rest @ ..] => (rest, true),
        _ => (wanted, must_be_whole),
    };
    (wanted.len() == found.len() || !must_be_whole && wanted.len() < found.len())
        && wanted.iter().rev().zip(found.iter().rev()).all(|(wanted, found)| fits(wanted, found))
}

fn fits(wanted: &Segment, found: &Segment) -> bool {
    let agrees = |wanted: Option<Tokens>, found: Option<Tokens>| {
        wanted.is_none_or(|wanted| same_types(wanted, found.unwrap_or_default()))
    };
    wanted.name == found.name
        && agrees(wanted.arguments, found.arguments)
        && agrees(wanted.parameters, found.parameters)
        && found.qualifiers.starts_with(wanted.qualifiers)
}

/// `wanted` may leave out scopes, and the cast in `(unsigned long)4`.
fn same_types(mut wanted: Tokens, mut found: Tokens) -> bool {
    loop {
        (wanted, found) = match (wanted, found) {
            ([], []) => return true,
            ([a, rest @ ..], [b, others @ ..]) if a == b => (rest, others),
            (
                _,
                [_, "::", others @ ..] | ["(", "anonymous", "namespace", ")", "::", others @ ..],
            ) => (wanted, others),
            ([a, ..], ["(", others @ ..])
                if a.starts_with(|c: char| c.is_numeric() || c == '-') =>
            {
                let Some(end) = others.iter().position(|&token| token == ")") else { return false };
                (wanted, &others[end + 1..])
            }
            _ => return false,
        }
    }
}

fn own_name(paths: &[Vec<Segment>]) -> String {
    let last = paths.first().and_then(|path| path.last());
    last.map(|segment| segment.name.concat().to_lowercase()).unwrap_or_default()
}

/// `None` unless `wanted` is a part of `found`, or a likely misspelling of it.
fn distance(wanted: &str, found: &str) -> Option<usize> {
    /// Comparing costs the product of the lengths.
    const LONGEST_COMPARED: usize = 200;
    if found.contains(wanted) {
        return (!wanted.is_empty()).then(|| found.len() - wanted.len());
    }
    let is_short = wanted.len().max(found.len()) <= LONGEST_COMPARED;
    is_short.then(|| strsim::osa_distance(wanted, found)).filter(|&it| it <= wanted.len() / 3)
}
