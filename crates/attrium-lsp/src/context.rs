//! What a request is answered from, and the translation between its positions and offsets.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use attrium::{LineColumn, Module, Result, Snapshot};
use attrium_ide::TextEdit;
use gen_lsp_types as lsp;
use serde_json::{Value, json};

use crate::capabilities::ClientSupport;
use crate::documents::{Document, Documents};
use crate::settings::Settings;
use crate::source::View;

pub struct Context {
    pub db: Snapshot,
    pub documents: Arc<Documents>,
    pub settings: Arc<Settings>,
    pub support: ClientSupport,
    /// For a request about a source file. `db` is then that of its project, and `documents` are not in it.
    pub source: Option<View>,
}

impl Context {
    pub fn module(&self, uri: &lsp::Uri) -> Result<Module> {
        self.documents.module(uri).ok_or(attrium::Error::ModuleRemoved)
    }

    pub fn document(&self, module: Module) -> Result<&Document> {
        self.documents.of(module).ok_or(attrium::Error::ModuleRemoved)
    }

    pub fn place(&self, place: &lsp::TextDocumentPositionParams) -> Result<(Module, usize)> {
        let module = self.module(&place.text_document.uri)?;
        Ok((module, self.offset(module, place.position)?))
    }

    /// A position past the end of its line or of the text means that end.
    pub fn offset(&self, module: Module, position: lsp::Position) -> Result<usize> {
        self.db.offset(
            module,
            LineColumn::new(position.line, position.character),
            self.support.unit,
        )
    }

    pub fn offsets(&self, module: Module, range: lsp::Range) -> Result<Range<usize>> {
        let (start, end) = (self.offset(module, range.start)?, self.offset(module, range.end)?);
        Ok(start.min(end)..start.max(end))
    }

    pub fn position(&self, module: Module, offset: usize) -> Result<lsp::Position> {
        // Long answers spend their time here, and must not hold up an edit.
        self.db.check_cancelled()?;
        let place = self.db.line_column(module, offset, self.support.unit)?;
        Ok(lsp::Position { line: place.line, character: place.column })
    }

    pub fn range(&self, module: Module, range: &Range<usize>) -> Result<lsp::Range> {
        Ok(lsp::Range {
            start: self.position(module, range.start)?,
            end: self.position(module, range.end)?,
        })
    }

    pub fn location(&self, module: Module, range: &Range<usize>) -> Result<lsp::Location> {
        Ok(lsp::Location {
            uri: self.document(module)?.uri.clone(),
            range: self.range(module, range)?,
        })
    }

    /// With versions where the editor takes them, so that it refuses edits to text that has moved on.
    pub fn workspace_edit(&self, edits: Vec<TextEdit>) -> Result<Value> {
        let mut by_module: BTreeMap<Module, Vec<lsp::TextEdit>> = BTreeMap::new();
        for TextEdit { location, text, .. } in edits {
            let range = self.range(location.module, &location.range)?;
            by_module
                .entry(location.module)
                .or_default()
                .push(lsp::TextEdit { range, new_text: text });
        }
        let (mut versioned, mut plain) = (Vec::new(), BTreeMap::new());
        for (module, edits) in by_module {
            let Document { uri, version, .. } = self.document(module)?;
            if self.support.versions_edits {
                versioned.push(
                    json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits }),
                );
            } else {
                plain.insert(&uri.0, edits);
            }
        }
        Ok(if self.support.versions_edits {
            json!({ "documentChanges": versioned })
        } else {
            json!({ "changes": plain })
        })
    }
}
