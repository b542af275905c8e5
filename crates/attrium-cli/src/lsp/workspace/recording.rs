//! Writes the session to a file, for `attrium replay`.

use std::io::Write;

use attrium::Function;
use attrium::recording::{Question, Recorder};
use gen_lsp_types::{Position, Range, Uri};
use serde::Deserialize;
use serde_json::Value;

use super::Workspace;
use crate::lsp::documents::{Document, module_name};

impl Workspace {
    /// Records what a request asks of the analyses, if anything.
    pub fn record_request(&mut self, method: &str, uri: &Uri, params: &Value) {
        if self.recording.is_none() {
            return;
        }
        for function in self.analysed_by(method, uri, params).unwrap_or_default() {
            let Ok(name) = self.db.function_name(function) else { return };
            for question in [Question::Attrs, Question::Ranges, Question::Equivalences] {
                self.record(|recorder| recorder.ask(&module_name(uri), question, Some(&name)));
            }
        }
    }

    fn analysed_by(&self, method: &str, uri: &Uri, params: &Value) -> Option<Vec<Function>> {
        let (module, context) = (self.documents.module(uri)?, self.context());
        match method {
            "textDocument/hover" => {
                let position = Position::deserialize(&params["position"]).ok()?;
                let offset = context.offset(module, position).ok()?;
                self.db.function_at(module, offset).ok().map(Vec::from_iter)
            }
            "textDocument/inlayHint" => {
                let range = Range::deserialize(&params["range"]).ok()?;
                self.db.functions_in(module, context.offsets(module, range).ok()?).ok()
            }
            _ => None,
        }
    }

    pub fn record_check(&mut self, document: &Document) {
        self.record(|recorder| {
            recorder.ask(&module_name(&document.uri), Question::Diagnostics, None)
        });
    }

    pub(super) fn record(&mut self, write: impl FnOnce(&mut Recorder)) {
        let Some((recorder, file)) = &mut self.recording else { return };
        write(recorder);
        if let Err(error) = file.write_all(recorder.take().as_bytes()) {
            self.client.warn(format!("the recording has stopped: {error}"));
            self.recording = None;
        }
    }
}
