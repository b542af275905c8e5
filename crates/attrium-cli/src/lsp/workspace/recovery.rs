//! Carries on after a panic in a change to the database.
//!
//! Such a panic may leave the text half spliced, or a query untold of the change, so nothing in that
//! database can be trusted again. A new one is built from texts that are kept apart from it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use attrium::{Database, Module};

use super::Workspace;
use crate::lsp::BUG;
use crate::lsp::documents::{Document, Documents, module_name};

/// After this many edits a backup starts afresh, which bounds its size and the time to restore it.
const MOST_EDITS: usize = 1000;

pub fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// A document's text. The edits are only listed, because making one would move half of a large file.
pub struct Backup {
    /// `None` if it has been given up.
    original: Option<String>,
    edits: Vec<(Range<usize>, String)>,
}

impl Backup {
    pub fn new(text: String) -> Self {
        Self { original: Some(text), edits: Vec::new() }
    }

    pub fn edit(&mut self, range: Range<usize>, text: String) {
        self.edits.push((range, text));
    }

    pub fn has_many_edits(&self) -> bool {
        self.edits.len() >= MOST_EDITS
    }

    pub fn is_lost(&self) -> bool {
        self.original.is_none()
    }

    fn text(&self) -> String {
        let mut text = self.original.clone().unwrap_or_default();
        for (range, inserted) in &self.edits {
            text.replace_range(range.clone(), inserted);
        }
        text
    }
}

impl Workspace {
    /// Replaces the database with one made from the backups, and returns its modules by name.
    pub(super) fn rebuild(&mut self) -> BTreeMap<String, Module> {
        self.rebuild_with(|db, name, text| db.add_module(name, text))
    }

    fn rebuild_with(
        &mut self,
        add_module: impl Fn(&mut Database, &str, String) -> attrium::Result<Module>,
    ) -> BTreeMap<String, Module> {
        self.client.log_error(format!("an edit failed, so every file is read again: {BUG}"));
        let modules = loop {
            self.db = Database::new();
            self.settings.apply_to(&mut self.db);
            let add = |(name, backup): (&String, &Backup)| match unless_it_panics(|| {
                add_module(&mut self.db, name, backup.text())
            }) {
                Some(Ok(module)) => Ok((name.clone(), module)),
                _ => Err(name.clone()),
            };
            match self.backups.iter().map(add).collect::<Result<BTreeMap<_, _>, _>>() {
                Ok(modules) => break modules,
                Err(name) => self.give_up(&name),
            }
        };
        let mut documents = Documents::default();
        for old in self.documents.iter() {
            documents.insert(Document { module: modules[&module_name(&old.uri)], ..old.clone() });
        }
        self.documents = Arc::new(documents);
        self.unchecked = modules.values().copied().collect();
        self.revision += 1;
        modules
    }

    /// The document stays, as an empty one. Without it, requests would be answered from the file on
    /// disk, which is not what the editor shows.
    pub(super) fn give_up(&mut self, name: &str) {
        assert!(!self.backups[name].is_lost(), "an empty module can be added");
        self.backups.insert(name.to_owned(), Backup { original: None, edits: Vec::new() });
        self.client.warn(format!("nothing is known of {name} until it is opened again: {BUG}"));
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use gen_lsp_types::Uri;
    use serde_json::{Value, from_value, json};
    use tempfile::NamedTempFile;

    use super::{MOST_EDITS, Workspace};
    use crate::lsp::settings::ClientSupport;
    use crate::lsp::transport::Client;

    const CALLER: &str = "declare void @leaf()\ndefine void @main() { call void @leaf() ret void }";
    const LEAF: &str = "\ndefine void @leaf() { ret void }";

    /// Two linked documents, and what has been sent to the editor.
    struct Fixture {
        workspace: Workspace,
        sent: NamedTempFile,
    }

    impl Fixture {
        fn new() -> Self {
            let sent = NamedTempFile::new().unwrap();
            let client = Client::new(sent.reopen().unwrap());
            let mut workspace = Workspace::new(client, ClientSupport::new(&Value::Null), None);
            workspace.configure(from_value(json!({ "link": true })).unwrap());
            workspace.load(uri("caller"), Some(0), CALLER.into()).unwrap();
            workspace.load(uri("leaf"), Some(0), LEAF.into()).unwrap();
            Self { workspace, sent }
        }

        /// Inserts each text at the start of the leaf's document, all in one notification.
        fn insert(&mut self, texts: &[&str]) -> bool {
            let start = json!({ "line": 0, "character": 0 });
            let change = |text| json!({ "range": { "start": start, "end": start }, "text": text });
            let changes = from_value(texts.iter().map(change).collect()).unwrap();
            self.workspace.change(uri("leaf"), 1, changes).is_ok()
        }

        fn leaf_text(&self) -> String {
            let context = self.workspace.context();
            context.db.text(context.module(&uri("leaf")).unwrap()).unwrap()
        }

        fn main_is_nounwind(&self) -> bool {
            let context = self.workspace.context();
            let main = context.db.function(context.module(&uri("caller")).unwrap(), "main");
            context
                .db
                .deduce_attrs(main.unwrap().unwrap())
                .unwrap()
                .to_string()
                .contains("nounwind")
        }

        fn has_sent(&self, text: &str) -> bool {
            fs::read_to_string(&self.sent).unwrap().contains(text)
        }
    }

    fn uri(name: &str) -> Uri {
        Uri(format!("untitled:{name}"))
    }

    #[test]
    fn a_rebuild_keeps_the_edits_and_settings_and_nothing_of_the_old_database() {
        for count in [1, MOST_EDITS + 1] {
            let mut fixture = Fixture::new();
            assert!(fixture.insert(&vec!["; é"; count]));
            let module = fixture.workspace.documents.module(&uri("leaf")).unwrap();
            fixture.workspace.db.set_text(module, "half an edit").unwrap();
            assert!(!fixture.main_is_nounwind());

            fixture.workspace.rebuild();
            assert!(fixture.has_sent("an edit failed"));
            assert_eq!(fixture.workspace.unchecked.len(), 2);
            assert!(fixture.insert(&["\n"]));
            assert_eq!(fixture.leaf_text(), format!("\n{}{LEAF}", "; é".repeat(count)));
            assert!(fixture.main_is_nounwind());
        }
    }

    #[test]
    fn a_text_that_panics_again_proves_nothing_until_it_is_sent_whole() {
        let mut fixture = Fixture::new();
        assert!(fixture.main_is_nounwind());
        fixture.workspace.rebuild_with(|db, name, text| {
            assert_ne!(text, LEAF, "a bug");
            db.add_module(name, text)
        });
        assert!(fixture.has_sent("nothing is known of untitled:leaf"));
        assert!(fixture.workspace.documents.is_open(&uri("leaf")));
        assert!(!fixture.insert(&[LEAF]));
        assert_eq!(fixture.leaf_text(), "");
        assert!(!fixture.main_is_nounwind());

        let whole = from_value(json!([{ "text": LEAF }])).unwrap();
        fixture.workspace.change(uri("leaf"), 2, whole).unwrap();
        assert!(fixture.main_is_nounwind());
    }
}
