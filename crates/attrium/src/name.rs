//! Names of functions, values and blocks.

use std::fmt;

use cpp_demangle::DemangleOptions;
use smol_str::SmolStr;

/// The name of a function, a value or a block, as the text spells it. An unnamed one goes by its
/// number. It displays as an operand would: `@main`, `%"a b"`, `%3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    sigil: char,
    spelling: SmolStr,
}

impl Name {
    pub(crate) fn global(spelling: &str) -> Self {
        Self { sigil: '@', spelling: spelling.into() }
    }

    pub(crate) fn local(spelling: &SmolStr) -> Self {
        Self { sigil: '%', spelling: spelling.clone() }
    }

    /// `text` starts with a sigil.
    pub(crate) fn with_sigil(text: &str) -> Self {
        Self { sigil: text.as_bytes()[0].into(), spelling: text[1..].into() }
    }

    /// The name without its sigil or quotes, and with the text's escapes.
    pub fn as_str(&self) -> &str {
        let unquoted = self.spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unquoted.unwrap_or(&self.spelling)
    }

    /// The Rust or C++ name that this one encodes, if any, and if that is no longer than 16 KiB. Rust's hash suffix
    /// is left out, and a C++ name that cannot be read in full is cut to its path.
    pub fn demangled(&self) -> Option<String> {
        self.demangled_with(&DemangleOptions::new())
    }

    /// What to show a person: the [demangled](Self::demangled) name if there is one, and else `@name`. It is plain
    /// text, which may hold any character.
    pub fn readable(&self) -> String {
        self.demangled().unwrap_or_else(|| self.to_string())
    }

    /// As it stands in a sentence. A demangled name has spaces and commas, so it goes between backticks, and a long
    /// one loses its return type and parameters.
    pub(crate) fn in_message(&self) -> String {
        const LONGEST_SIGNATURE: usize = 80;
        let short = || self.demangled_with(&DemangleOptions::new().no_return_type().no_params());
        match self.demangled().filter(|full| full.len() <= LONGEST_SIGNATURE).or_else(short) {
            Some(demangled) => format!("`{demangled}`"),
            None => self.to_string(),
        }
    }

    pub(crate) fn demangled_with(&self, cpp_options: &DemangleOptions) -> Option<String> {
        crate::demangle::demangle(self.as_str(), cpp_options)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.sigil, self.spelling))
    }
}

/// The canonical names that a user may mean by `name`, best first. The sigil and quotes are optional.
pub(crate) fn candidate_names(name: &str, sigil: char) -> [String; 2] {
    let name = name.strip_prefix(sigil).unwrap_or(name);
    [name, &format!("\"{name}\"")].map(|spelling| attrium_syntax::canonical_name(spelling).into())
}
