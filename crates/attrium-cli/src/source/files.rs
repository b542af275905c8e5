//! A project's own files, and their text.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use attrium::source::SourceFiles;
use attrium_project::Project;

use crate::session::Session;

pub struct Files<'a> {
    project: &'a Project,
    /// A file that cannot be read has no lines.
    lines: Mutex<HashMap<String, Arc<[String]>>>,
}

impl<'a> Files<'a> {
    /// `None` unless the session is on a project.
    pub fn of(session: &'a Session) -> Option<Self> {
        session.project.as_ref().map(|project| Self { project, lines: Mutex::default() })
    }

    fn read(&self, file: &str) -> Arc<[String]> {
        // A `#line` can name any path: a pipe, or a link that leads out of the project.
        let real = fs::canonicalize(self.project.root().join(file)).ok();
        let path = real.filter(|path| path.is_file() && self.project.owns(path));
        let bytes = path.and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        // clang counts the bytes of a byte-order mark in its columns, and rustc does not.
        let mark = if file.ends_with(".rs") { "" } else { "   " };
        let text =
            text.strip_prefix('\u{FEFF}').map_or(text.to_string(), |rest| format!("{mark}{rest}"));
        text.lines().map(str::to_owned).collect()
    }
}

impl SourceFiles for Files<'_> {
    fn own_name(&self, path: &Path) -> Option<String> {
        // Two links to one header must give one name.
        let real = fs::canonicalize(self.project.root().join(path))
            .ok()
            .filter(|it| self.project.owns(it));
        let path = real.as_deref().unwrap_or(path);
        self.project.owns(path).then(|| self.project.relative(path).to_string_lossy().into_owned())
    }

    fn line(&self, file: &str, line: u32) -> Option<String> {
        let mut files = self.lines.lock().expect("no panic under the lock");
        let lines = files.entry(file.to_owned()).or_insert_with(|| self.read(file));
        lines.get(line.checked_sub(1)? as usize).cloned()
    }
}
