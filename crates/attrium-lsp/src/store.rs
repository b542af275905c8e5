//! A database with its documents, and every change to it. Only the main loop has one.
//!
//! A panic in a change may leave the text half spliced, or a query untold of the change, so nothing in
//! that database can be trusted again. A new one is then built from texts that are kept apart from it.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use attrium::{Database, Module};
use attrium_io::Log;
use gen_lsp_types::{Range, Uri};
use serde_json::Value;

use crate::backup::Backup;
use crate::capabilities::ClientSupport;
use crate::client::{BUG, Client};
use crate::context::Context;
use crate::documents::{Document, Documents};
use crate::edits::Change;
use crate::recording::Recording;
use crate::settings::Settings;
use crate::uri::module_name;

pub struct Store {
    db: Database,
    documents: Arc<Documents>,
    /// By module name, because a rebuilt database has new handles.
    backups: BTreeMap<String, Backup>,
    settings: Arc<Settings>,
    support: ClientSupport,
    client: Client,
    pub recording: Recording,
    /// Counts the changes of text and settings.
    pub revision: u64,
    /// The modules whose diagnostics may be out of date.
    pub unchecked: BTreeSet<Module>,
}

impl Store {
    pub fn new(client: Client, support: ClientSupport, log: Option<Log>) -> Self {
        Self {
            db: Database::new(),
            documents: Arc::default(),
            backups: BTreeMap::new(),
            settings: Arc::default(),
            support,
            recording: Recording::new(client.clone(), log),
            client,
            revision: 0,
            unchecked: BTreeSet::new(),
        }
    }

    /// It holds a snapshot, so the next change waits until it has been dropped.
    pub fn context(&self) -> Context {
        Context {
            db: self.db.snapshot(),
            documents: Arc::clone(&self.documents),
            settings: Arc::clone(&self.settings),
            support: self.support,
            source: None,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    pub fn record_request(&mut self, method: &str, uri: &Uri, params: &Value) {
        if self.recording.is_on() {
            self.recording.request(&self.context(), method, uri, params);
        }
    }

    /// `version` is `None` for text from the disk.
    pub fn load(&mut self, uri: Uri, version: Option<i32>, text: String) -> attrium::Result<()> {
        let (name, backup) = (module_name(&uri), Backup::new(text.clone()));
        let loaded = match self.documents.module(&uri) {
            Some(module) => {
                self.recording.write(|recorder| recorder.set_text(&name, &text));
                catch_panic(|| self.db.set_text(module, text).map(|()| module))
            }
            None => {
                self.recording.write(|recorder| recorder.add_module(&name, &text));
                catch_panic(|| self.db.add_module(&name, text))
            }
        };
        let module = loaded.transpose()?;
        self.backups.insert(name.clone(), backup);
        let module = module.unwrap_or_else(|| self.rebuild()[&name]);
        self.changed(uri, module, version);
        Ok(())
    }

    pub fn change(
        &mut self,
        uri: Uri,
        version: i32,
        changes: Vec<Change>,
    ) -> Result<(), Box<dyn Error>> {
        if !self.documents.is_open(&uri) {
            return Err(format!("{uri} is not open").into());
        }
        let applied = changes.into_iter().try_for_each(|Change { range, text }| match range {
            Some(range) => self.edit(&uri, range, text),
            None => Ok(self.load(uri.clone(), Some(version), text)?),
        });
        let module = self.context().module(&uri)?;
        self.changed(uri, module, Some(version));
        applied
    }

    fn edit(&mut self, uri: &Uri, range: Range, text: String) -> Result<(), Box<dyn Error>> {
        let (name, module) = (module_name(uri), self.context().module(uri)?);
        if self.backups[&name].is_lost() {
            return Err(format!("{uri} must be opened again").into());
        }
        let Some(range) = catch_panic(|| self.context().offsets(module, range)).transpose()? else {
            self.mark_lost(&name);
            self.rebuild();
            return Ok(());
        };
        self.recording.write(|recorder| recorder.edit(&name, range.clone(), &text));
        let edited = catch_panic(|| self.db.edit(module, range.clone(), &text)).transpose()?;
        let backup = self.backups.get_mut(&name).expect("each document has a backup");
        backup.edit(range, text);
        if edited.is_none() {
            self.rebuild();
        } else if backup.has_many_edits() {
            *backup = Backup::new(self.db.text(module)?);
        }
        Ok(())
    }

    pub fn configure(&mut self, settings: Settings) {
        if settings == *self.settings {
            return;
        }
        self.settings = Arc::new(settings.clone());
        if catch_panic(|| settings.apply_to(&mut self.db)).is_none() {
            self.rebuild();
        }
        self.recording.write(|recorder| {
            recorder.set_as_written(settings.as_written);
            recorder.set_ignores_tbaa(settings.ignore_tbaa);
            recorder.set_linked(settings.link);
        });
        self.revision += 1;
        self.unchecked.extend(self.db.modules());
    }

    pub fn remove(&mut self, uri: &Uri) {
        let Some(document) = Arc::make_mut(&mut self.documents).remove(uri) else { return };
        let name = module_name(uri);
        self.recording.write(|recorder| recorder.remove_module(&name));
        self.backups.remove(&name);
        self.mark_unchecked(document.module);
        self.unchecked.remove(&document.module);
        if catch_panic(|| self.db.remove_module(document.module)) != Some(Ok(())) {
            self.rebuild();
        } else if self.backups.is_empty() {
            // A database keeps its tables for reuse, at the size that they once had.
            self.reset_database();
        }
    }

    fn reset_database(&mut self) {
        self.db = Database::new();
        self.settings.apply_to(&mut self.db);
    }

    fn changed(&mut self, uri: Uri, module: Module, version: Option<i32>) {
        self.mark_unchecked(module);
        let document = Document { uri, module, version, revision: self.revision };
        Arc::make_mut(&mut self.documents).insert(document);
    }

    fn mark_unchecked(&mut self, module: Module) {
        self.revision += 1;
        self.unchecked.insert(module);
        if self.settings.link {
            let open = self.documents.iter().filter(|document| document.is_open());
            self.unchecked.extend(open.map(|document| document.module));
        }
    }

    /// Replaces the database with one made from the backups, and returns its modules by name.
    fn rebuild(&mut self) -> BTreeMap<String, Module> {
        self.rebuild_with(|db, name, text| db.add_module(name, text))
    }

    fn rebuild_with(
        &mut self,
        add_module: impl Fn(&mut Database, &str, String) -> attrium::Result<Module>,
    ) -> BTreeMap<String, Module> {
        self.client.log_error(format!("an edit failed, so every file is read again: {BUG}"));
        let modules = loop {
            self.reset_database();
            let add = |(name, backup): (&String, &Backup)| match catch_panic(|| {
                add_module(&mut self.db, name, backup.text())
            }) {
                Some(Ok(module)) => Ok((name.clone(), module)),
                _ => Err(name.clone()),
            };
            match self.backups.iter().map(add).collect::<Result<BTreeMap<_, _>, _>>() {
                Ok(modules) => break modules,
                Err(name) => self.mark_lost(&name),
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
    fn mark_lost(&mut self, name: &str) {
        assert!(!self.backups[name].is_lost(), "an empty module can be added");
        self.backups.insert(name.to_owned(), Backup::lost());
        self.client.warn(format!("nothing is known of {name} until it is opened again: {BUG}"));
    }
}

fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use gen_lsp_types::Uri;
    use serde_json::{Value, from_value, json};
    use tempfile::NamedTempFile;

    use super::Store;
    use crate::backup::MOST_EDITS;
    use crate::capabilities::ClientSupport;
    use crate::client::Client;

    const CALLER: &str = "declare void @leaf()\ndefine void @main() { call void @leaf() ret void }";
    const LEAF: &str = "\ndefine void @leaf() { ret void }";

    /// Two linked documents, and what has been sent to the editor.
    struct Fixture {
        store: Store,
        sent: NamedTempFile,
    }

    impl Fixture {
        fn new() -> Self {
            let sent = NamedTempFile::new().unwrap();
            let client = Client::new(sent.reopen().unwrap());
            let mut store = Store::new(client, ClientSupport::new(&Value::Null), None);
            store.configure(from_value(json!({ "link": true })).unwrap());
            store.load(uri("caller"), Some(0), CALLER.into()).unwrap();
            store.load(uri("leaf"), Some(0), LEAF.into()).unwrap();
            Self { store, sent }
        }

        /// Inserts each text at the start of the leaf's document, all in one notification.
        fn insert(&mut self, texts: &[&str]) -> bool {
            let start = json!({ "line": 0, "character": 0 });
            let change = |text| json!({ "range": { "start": start, "end": start }, "text": text });
            let changes = from_value(texts.iter().map(change).collect()).unwrap();
            self.store.change(uri("leaf"), 1, changes).is_ok()
        }

        fn leaf_text(&self) -> String {
            let context = self.store.context();
            context.db.text(context.module(&uri("leaf")).unwrap()).unwrap()
        }

        fn main_is_nounwind(&self) -> bool {
            let context = self.store.context();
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
            let module = fixture.store.documents.module(&uri("leaf")).unwrap();
            fixture.store.db.set_text(module, "half an edit").unwrap();
            assert!(!fixture.main_is_nounwind());

            fixture.store.rebuild();
            assert!(fixture.has_sent("an edit failed"));
            assert_eq!(fixture.store.unchecked.len(), 2);
            assert!(fixture.insert(&["\n"]));
            assert_eq!(fixture.leaf_text(), format!("\n{}{LEAF}", "; é".repeat(count)));
            assert!(fixture.main_is_nounwind());
        }
    }

    #[test]
    fn a_text_that_panics_again_proves_nothing_until_it_is_sent_whole() {
        let mut fixture = Fixture::new();
        assert!(fixture.main_is_nounwind());
        fixture.store.rebuild_with(|db, name, text| {
            assert_ne!(text, LEAF, "a bug");
            db.add_module(name, text)
        });
        assert!(fixture.has_sent("nothing is known of untitled:leaf"));
        assert!(fixture.store.documents.is_open(&uri("leaf")));
        assert!(!fixture.insert(&[LEAF]));
        assert_eq!(fixture.leaf_text(), "");
        assert!(!fixture.main_is_nounwind());

        let whole = from_value(json!([{ "text": LEAF }])).unwrap();
        fixture.store.change(uri("leaf"), 2, whole).unwrap();
        assert!(fixture.main_is_nounwind());
    }
}
