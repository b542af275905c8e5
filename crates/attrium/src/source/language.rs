//! The source languages that are told apart.

use attrium_ir::debug::Node;

/// The language of a compile unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Any version of C.
    C,
    /// Any version of C++.
    Cpp,
    /// Rust.
    Rust,
    /// Another, or none is given.
    Other,
}

impl Language {
    pub(super) fn of(subprogram: &Node) -> Self {
        let Some(unit) = subprogram.child("unit") else { return Self::Other };
        let name = unit.word("language").strip_prefix("DW_LANG_");
        match name.or_else(|| unit.word("sourceLanguageName").strip_prefix("DW_LNAME_")) {
            Some("Rust") => Self::Rust,
            Some(name) if name.starts_with("C_plus_plus") => Self::Cpp,
            Some(name) if name.trim_end_matches(char::is_numeric) == "C" => Self::C,
            _ => Self::Other,
        }
    }
}
