//! What a build gives, before any database has it.

use std::path::PathBuf;

use attrium::Severity;

use crate::cache::Digest;
use crate::open_files::Texts;
use crate::ownership::Ownership;

/// A source language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C.
    C,
    /// C++.
    Cpp,
    /// Rust.
    Rust,
}

/// Something that went wrong with a part of a project. The rest is still answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// An error means that a unit did not compile. Its code is unknown.
    pub severity: Severity,
    /// One line.
    pub message: String,
    /// The compiler's own words, if it had any.
    pub output: String,
}

impl Problem {
    pub(crate) fn failure(unit: &str, output: impl Into<String>) -> Self {
        let message = format!("{unit} did not compile, so its code is unknown");
        Self { severity: Severity::Error, message, output: output.into() }
    }

    pub(crate) fn warning(message: String) -> Self {
        Self { severity: Severity::Warning, message, output: String::new() }
    }
}

/// How a build went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How many units a compiler ran on. The others came from the cache.
    pub compiled: usize,
    /// In the order of the build description.
    pub problems: Vec<Problem>,
}

impl Report {
    /// Whether every unit compiled.
    pub fn is_complete(&self) -> bool {
        self.problems.iter().all(|problem| problem.severity != Severity::Error)
    }
}

/// The result of [`Project::build`](crate::Project::build), for [`Project::apply`](crate::Project::apply).
pub struct Build {
    pub(crate) units: Vec<BuiltUnit>,
    pub(crate) ownership: Ownership,
    pub(crate) report: Report,
    pub(crate) inputs: Vec<PathBuf>,
    /// What the compiler got for each open file.
    pub(crate) texts: Texts,
}

impl Build {
    pub(crate) fn new(units: Vec<BuiltUnit>, ownership: Ownership, report: Report) -> Self {
        Self { units, ownership, report, inputs: Vec::new(), texts: Texts::new() }
    }

    /// The files whose change calls for another build, without the system's headers and published packages. What a
    /// unit that failed has read may be missing.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// How it went.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

impl std::fmt::Debug for Build {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Build").field("report", &self.report).finish_non_exhaustive()
    }
}

pub(crate) struct BuiltUnit {
    /// Several units may have one name.
    pub name: String,
    pub language: Language,
    pub is_own: bool,
    pub ir: Ir,
}

/// The text of one module.
#[derive(Clone)]
pub(crate) struct Ir {
    pub digest: Digest,
    pub text: String,
    /// The length of the text, even if it was not read.
    pub bytes: usize,
    /// The database has the text already, so it was not read.
    pub is_applied: bool,
}

impl Ir {
    pub fn new(bytes: Vec<u8>) -> Self {
        // LLVM escapes all but comments, where a file's name may stand.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Self { digest: Digest::of(text.as_bytes()), bytes: text.len(), text, is_applied: false }
    }

    pub fn applied(digest: Digest, bytes: usize) -> Self {
        Self { digest, text: String::new(), bytes, is_applied: true }
    }
}
