//! Which module stands for which URI.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use attrium::Module;
use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub module: Module,
    /// `None` if the text is that of the file on disk, and not the editor's.
    pub version: Option<i32>,
    /// The workspace's revision when its text last changed.
    pub revision: u64,
}

impl Document {
    pub fn is_open(&self) -> bool {
        self.version.is_some()
    }
}

#[derive(Clone, Default)]
pub struct Documents {
    by_module: BTreeMap<Module, Document>,
    by_name: HashMap<String, Module>,
}

impl Documents {
    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.of(self.module(uri)?)
    }

    pub fn module(&self, uri: &Uri) -> Option<Module> {
        self.by_name.get(&module_name(uri)).copied()
    }

    pub fn is_open(&self, uri: &Uri) -> bool {
        self.get(uri).is_some_and(Document::is_open)
    }

    pub fn of(&self, module: Module) -> Option<&Document> {
        self.by_module.get(&module)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Document> {
        self.by_module.values()
    }

    pub fn insert(&mut self, document: Document) {
        self.by_name.insert(module_name(&document.uri), document.module);
        self.by_module.insert(document.module, document);
    }

    pub fn remove(&mut self, uri: &Uri) -> Option<Document> {
        self.by_module.remove(&self.by_name.remove(&module_name(uri))?)
    }
}

/// A file goes by its path, because editors differ in which characters of a URI they escape.
pub fn module_name(uri: &Uri) -> String {
    path_of(uri).map_or_else(|| uri.0.clone(), |path| path.display().to_string())
}

/// The last part of the module's name.
pub fn file_name(uri: &Uri) -> String {
    module_name(uri).rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}

/// `None` unless it is a file on this machine.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = uri.0.strip_prefix("file://").filter(|path| path.starts_with('/'))?;
    let path = percent_decode_str(path).decode_utf8().ok()?;
    Some(PathBuf::from(if cfg!(windows) { &path[1..] } else { &path }))
}

/// `path` is absolute.
pub fn uri_of(path: &Path) -> Uri {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Uri(format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)))
}
