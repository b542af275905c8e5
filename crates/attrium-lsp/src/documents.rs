//! Which module stands for which URI.

use std::collections::{BTreeMap, HashMap};

use attrium::Module;
use gen_lsp_types::Uri;

use crate::uri::module_name;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub module: Module,
    /// `None` if the text is that of the file on disk, and not the editor's.
    pub version: Option<i32>,
    /// The store's revision when its text last changed.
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
