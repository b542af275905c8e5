//! Decides when the editor must ask for inlay hints again. An edit to a callee changes hints far from it, and in
//! other files.

use std::sync::{Arc, Mutex};

use attrium::{Function, Result, Revision};

use crate::context::Context;
use crate::diagnostics::LARGE_MODULE;
use crate::documents::Document;
use crate::settings::Settings;

/// What the editor's hints were last known to agree with.
#[derive(Default)]
pub struct ShownHints(Mutex<(Revision, Arc<Settings>)>);

impl ShownHints {
    /// Whether a hint in an open document may differ from what it was at the last call that succeeded.
    pub fn catch_up(&self, context: &Context) -> Result<bool> {
        let (db, documents) = (&context.db, &context.documents);
        if !documents.iter().any(Document::is_open) {
            return Ok(false);
        }
        // The list covers closed files too, and a refresh costs less than analysing many that nobody looks at.
        let closed = documents.iter().filter(|it| !it.is_open()).map(|it| db.text_len(it.module));
        if closed.sum::<Result<usize>>()? >= LARGE_MODULE {
            return Ok(true);
        }
        let (since, settings) = self.0.lock().expect("no panic under the lock").clone();
        let changed = db.changed_functions(since)?;
        *self.0.lock().expect("no panic under the lock") =
            (changed.revision, Arc::clone(&context.settings));
        let is_shown = |it: &Function| documents.of(it.module()).is_some_and(Document::is_open);
        Ok(settings != context.settings || changed.functions.iter().any(is_shown))
    }
}

#[cfg(test)]
mod tests {
    use attrium::Database;

    use super::*;
    use crate::capabilities::ClientSupport;
    use crate::documents::Documents;

    #[test]
    fn only_an_edit_that_reaches_a_function_outdates_hints() {
        let mut db = Database::new();
        let text = "@unused = global i8 0\ndefine i8 @f() { ret i8 0 }";
        let module = db.add_module("a.ll", text).unwrap();
        let (uri, mut documents) =
            (serde_json::from_str("\"file:///a.ll\"").unwrap(), Documents::default());
        documents.insert(Document { uri, module, version: Some(1), revision: 0 });
        let (documents, hints) = (Arc::new(documents), ShownHints::default());
        let mut is_outdated_by = |text: &str| {
            db.set_text(module, text).unwrap();
            let (db, documents) = (db.snapshot(), Arc::clone(&documents));
            let (settings, support) =
                (Arc::default(), ClientSupport::new(&serde_json::Value::Null));
            hints.catch_up(&Context { db, documents, settings, support, source: None }).unwrap()
        };
        assert!(is_outdated_by(text));
        assert!(!is_outdated_by(&text.replace("global i8 0", "global i8 1")));
        assert!(is_outdated_by(&text.replace("ret i8 0", "ret i8 1")));
    }
}
