//! A project's own files, and their text.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use attrium::source::SourceFiles;

use crate::cache::Memo;
use crate::open_files::Texts;
use crate::ownership::Ownership;

/// The files of the build that was last applied, for a [`Program`](attrium::source::Program). Clones share what has
/// been read.
#[derive(Clone)]
pub struct Files {
    ownership: Arc<Ownership>,
    texts: Arc<Memo<Arc<str>>>,
    lines: Arc<Memo<Arc<[String]>>>,
}

impl Files {
    pub(crate) fn new(ownership: &Ownership, open: &Texts) -> Self {
        let files = Self {
            ownership: Arc::new(ownership.clone()),
            texts: Arc::default(),
            lines: Arc::default(),
        };
        for (path, text) in open {
            if let Some(name) = files.own_name(path) {
                files.texts.get(name.as_ref(), || Arc::clone(text));
            }
        }
        files
    }

    /// The text of the file with this [name](SourceFiles::own_name). For an [open](crate::Project::set_open_files)
    /// file it is what was compiled; any other is read when it is first asked for. Empty if it cannot be read.
    pub fn text(&self, file: &str) -> Arc<str> {
        self.texts.get(file.as_ref(), || {
            // A `#line` can name any path: a pipe, or a link that leads out of the project.
            let real = fs::canonicalize(self.ownership.root().join(file)).ok();
            let path = real.filter(|path| path.is_file() && self.ownership.owns(path));
            String::from_utf8_lossy(&path.and_then(|path| fs::read(path).ok()).unwrap_or_default())
                .into()
        })
    }

    fn lines(&self, file: &str) -> Arc<[String]> {
        let text = self.text(file);
        // clang counts the bytes of a byte-order mark in its columns, and rustc does not.
        let is_rust = file.ends_with(".rs");
        let mark = if is_rust { "" } else { "   " };
        let text =
            text.strip_prefix('\u{FEFF}').map_or(text.to_string(), |rest| format!("{mark}{rest}"));
        // Only clang ends a line at a lone CR.
        let text = if is_rust { text } else { text.replace("\r\n", "\n").replace('\r', "\n") };
        text.lines().map(str::to_owned).collect()
    }
}

impl SourceFiles for Files {
    fn own_name(&self, path: &Path) -> Option<String> {
        // Two links to one header must give one name.
        let owner = &self.ownership;
        let real = dunce::canonicalize(owner.root().join(path)).ok().filter(|it| owner.owns(it));
        let path = real.as_deref().unwrap_or(path);
        owner.owns(path).then(|| owner.relative(path).to_string_lossy().into_owned())
    }

    fn line(&self, file: &str, line: u32) -> Option<String> {
        self.lines
            .get(file.as_ref(), || self.lines(file))
            .get(line.checked_sub(1)? as usize)
            .cloned()
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Files").field("root", &self.ownership.root()).finish_non_exhaustive()
    }
}
