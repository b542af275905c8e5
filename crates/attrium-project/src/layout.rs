//! Which kind of project a path is.

use std::path::{Path, PathBuf};

use crate::Language;

pub(crate) const COMMANDS: &str = "compile_commands.json";

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    /// A `Cargo.toml`.
    Cargo(PathBuf),
    /// A `compile_commands.json`.
    Commands(PathBuf),
    File(PathBuf, Language),
}

impl Layout {
    pub fn of(path: &Path) -> Option<Self> {
        if path.is_dir() {
            let names = ["Cargo.toml", COMMANDS, "build/compile_commands.json"];
            let file = names.iter().map(|name| path.join(name)).find(|file| file.is_file())?;
            return Self::of(&file);
        }
        match path.file_name()?.to_str() {
            Some("Cargo.toml") => Some(Self::Cargo(path.into())),
            Some(COMMANDS) => Some(Self::Commands(path.into())),
            _ => Some(Self::File(path.into(), language_of(path)?)),
        }
    }
}

pub(crate) fn language_of(file: &Path) -> Option<Language> {
    match file.extension()?.to_str()? {
        "c" => Some(Language::C),
        "cc" | "cp" | "cpp" | "cxx" | "c++" | "C" | "CPP" => Some(Language::Cpp),
        "rs" => Some(Language::Rust),
        _ => None,
    }
}
