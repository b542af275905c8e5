//! The patterns that name functions.

use std::fmt;

use super::Place;

/// A whole source path in which `*` stands for any text, perhaps after `FILE:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub place: Place,
    pub(super) text: String,
}

impl Pattern {
    pub fn is(&self, symbol: &str) -> bool {
        self.text == symbol
    }

    pub fn fits(&self, name: &str) -> bool {
        fits(&self.text, name)
    }

    fn file_and_name(&self) -> (Option<&str>, &str) {
        match self.text.split_once(':') {
            Some((file, name)) if !name.starts_with(':') => {
                (Some(file.trim_start_matches("./")), name)
            }
            _ => (None, &self.text),
        }
    }

    /// What to look for when it fits nothing.
    pub fn last_name(&self) -> &str {
        let name = self.file_and_name().1;
        name.rsplit("::").next().unwrap_or(name)
    }

    pub fn spells_closure(&self) -> bool {
        is_closure(self.file_and_name().1)
    }

    pub fn fits_function(&self, file: &str, name: &str) -> bool {
        let (wanted_file, wanted) = self.file_and_name();
        // `<a::B as Trait>::run` is a method of `a::B`, and so is in `a::*`.
        let as_method = || {
            let (owner, rest) = name.strip_prefix('<')?.split_once(" as ")?;
            let owner =
                owner.trim_start_matches('&').trim_start_matches("mut ").split('<').next()?;
            Some(format!("{owner}::{}", rest.rsplit_once(">::")?.1))
        };
        wanted_file.is_none_or(|wanted| fits(wanted, &file.replace('\\', "/")))
            && (fits(wanted, name) || as_method().is_some_and(|name| fits(wanted, &name)))
    }
}

pub(crate) fn is_closure(name: &str) -> bool {
    name.contains('{') || name.contains("(lambda")
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(first).and_then(|it| it.strip_suffix(last));
    let after = |text: &str, part: &str| text.find(part).map(|at| at + part.len());
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(inner, |text, part| Some(&text[after(text, part)?..])).is_some()
    })
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_fits_whole_paths() {
        for (text, name, expected) in [
            ("a::f", "a::f", true),
            ("f", "a::f", false),
            ("a::*", "a::b::f", true),
            ("a::*", "ab::f", false),
            ("a*a", "a", false),
            ("*::mix_*_f32", "a::mix_two_f32", true),
            ("a::*", "<a::B<T> as core::ops::Drop>::drop", true),
            ("a::B::drop", "<a::B as core::ops::Drop>::drop", true),
            ("a::f", "a::f::{closure#0}", false),
            ("a::f::{closure*", "a::f::{closure#0}", true),
            ("src/*.rs:a::f", "a::f", true),
            ("other.rs:*", "a::f", false),
        ] {
            let place = Place { start: 0, end: 0, line: 1, column: 1 };
            let pattern = Pattern { place, text: text.into() };
            assert_eq!(pattern.fits_function("src/lib.rs", name), expected, "{text} {name}");
        }
    }
}
