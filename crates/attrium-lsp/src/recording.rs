//! Writes the session to a file, for `attrium replay`.

use attrium::Function;
use attrium::recording::{Question, Recorder};
use attrium_io::Log;
use gen_lsp_types::{Position, Range, Uri};
use serde::Deserialize;
use serde_json::Value;

use crate::client::Client;
use crate::context::Context;
use crate::documents::Document;
use crate::uri::module_name;

pub struct Recording {
    client: Client,
    /// `None` if none was asked for, or a write has failed.
    output: Option<(Recorder, Log)>,
}

impl Recording {
    pub fn new(client: Client, log: Option<Log>) -> Self {
        let mut recording = Self { client, output: log.map(|log| (Recorder::new(), log)) };
        // A session without any text still leaves a valid recording.
        recording.write(|_| {});
        recording
    }

    pub fn is_on(&self) -> bool {
        self.output.is_some()
    }

    /// Records what a request asks of the analyses, if anything.
    pub fn request(&mut self, context: &Context, method: &str, uri: &Uri, params: &Value) {
        for function in analysed_by(context, method, uri, params).unwrap_or_default() {
            let Ok(name) = context.db.function_name(function) else { return };
            for question in [Question::Attrs, Question::Ranges, Question::Equivalences] {
                self.write(|recorder| recorder.ask(&module_name(uri), question, Some(&name)));
            }
        }
    }

    pub fn check(&mut self, document: &Document) {
        self.write(|recorder| {
            recorder.ask(&module_name(&document.uri), Question::Diagnostics, None)
        });
    }

    pub fn write(&mut self, write: impl FnOnce(&mut Recorder)) {
        let Some((recorder, log)) = &mut self.output else { return };
        write(recorder);
        if let Err(error) = log.append(&recorder.take()) {
            self.client.warn(format!("the recording has stopped: {error}"));
            self.output = None;
        }
    }
}

fn analysed_by(
    context: &Context,
    method: &str,
    uri: &Uri,
    params: &Value,
) -> Option<Vec<Function>> {
    let module = context.documents.module(uri)?;
    match method {
        "textDocument/hover" => {
            let position = Position::deserialize(&params["position"]).ok()?;
            let offset = context.offset(module, position).ok()?;
            context.db.function_at(module, offset).ok().map(Vec::from_iter)
        }
        "textDocument/inlayHint" => {
            let range = Range::deserialize(&params["range"]).ok()?;
            context.db.functions_in(module, context.offsets(module, range).ok()?).ok()
        }
        _ => None,
    }
}
