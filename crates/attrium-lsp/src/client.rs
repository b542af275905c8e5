//! Messages to the editor.

use std::io::Write;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, RequestId, ResponseError};
use serde::Serialize;
use serde_json::{Value, json};

use crate::text::printable;

/// What the editor is told of a panic.
pub const BUG: &str = "attrium has a bug; its standard error says where";

pub type Answer = Result<Value, ResponseError>;

pub fn response_error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: printable(&message.to_string()), data: None }
}

/// A message with its header, ready to be written.
pub struct Frame(Vec<u8>);

impl Frame {
    fn new(mut message: Value) -> Self {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        Self(format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes())
    }

    pub fn notification<N: lsp::Notification>(params: impl Serialize) -> Self {
        Self::new(json!({ "method": N::METHOD.as_str(), "params": params }))
    }
}

/// The way to the editor, from any thread.
#[derive(Clone)]
pub struct Client {
    output: Arc<Mutex<dyn Write + Send>>,
    next_id: Arc<AtomicI32>,
}

impl Client {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self { output: Arc::new(Mutex::new(output)), next_id: Arc::default() }
    }

    pub fn send(&self, frame: &Frame) {
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        // An editor that has gone away closes the input too, which ends the session.
        let _ = output.write_all(&frame.0).and_then(|()| output.flush());
    }

    pub fn respond(&self, id: impl Serialize, answer: Answer) {
        let mut message = json!({ "id": id });
        match answer {
            Ok(result) => message["result"] = result,
            Err(error) => message["error"] = json!(error),
        }
        self.send(&Frame::new(message));
    }

    pub fn refuse(&self, id: impl Serialize, code: ErrorCode, message: impl ToString) {
        self.respond(id, Err(response_error(code, message)));
    }

    /// Returns the id that the response will have.
    pub fn request<R: lsp::Request>(&self, params: Option<Value>) -> RequestId {
        let id = RequestId::from(self.next_id.fetch_add(1, Ordering::Relaxed));
        let mut message = json!({ "id": id, "method": R::METHOD.as_str() });
        if let Some(params) = params {
            message["params"] = params;
        }
        self.send(&Frame::new(message));
        id
    }

    pub fn notify<N: lsp::Notification>(&self, params: impl Serialize) {
        self.send(&Frame::notification::<N>(params));
    }

    /// A notification that LSP does not have.
    pub fn notify_of(&self, method: &str, params: Value) {
        self.send(&Frame::new(json!({ "method": method, "params": params })));
    }

    /// For the editor's log.
    pub fn log(&self, message: impl ToString) {
        self.tell::<lsp::LogMessageNotification>(lsp::MessageType::Warning, message);
    }

    pub fn log_error(&self, message: impl ToString) {
        self.tell::<lsp::LogMessageNotification>(lsp::MessageType::Error, message);
    }

    /// For the user's eyes.
    pub fn warn(&self, message: impl ToString) {
        self.tell::<lsp::ShowMessageNotification>(lsp::MessageType::Warning, message);
    }

    pub fn inform(&self, message: impl ToString) {
        self.tell::<lsp::ShowMessageNotification>(lsp::MessageType::Info, message);
    }

    fn tell<N: lsp::Notification>(&self, kind: lsp::MessageType, message: impl ToString) {
        self.notify::<N>(json!({ "type": kind, "message": printable(&message.to_string()) }));
    }
}
