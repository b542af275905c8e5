//! Messages in and out.
//!
//! The framing is here because `lsp-server`'s own ends the session at the first malformed message,
//! where JSON-RPC asks for an error with a null id.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::Sender;
use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, RequestId, ResponseError};
use serde::Serialize;
use serde_json::{Value, json};

use super::Event;
use super::text::{mend_json, printable};

pub type Answer = Result<Value, ResponseError>;

pub fn failure(code: ErrorCode, message: impl ToString) -> ResponseError {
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
pub struct Client(Arc<Mutex<dyn Write + Send>>);

impl Client {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(output)))
    }

    pub fn send(&self, frame: &Frame) {
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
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
        self.respond(id, Err(failure(code, message)));
    }

    pub fn request<R: lsp::Request>(&self, id: &RequestId, params: Option<Value>) {
        let mut message = json!({ "id": id, "method": R::METHOD.as_str() });
        if let Some(params) = params {
            message["params"] = params;
        }
        self.send(&Frame::new(message));
    }

    pub fn notify<N: lsp::Notification>(&self, params: impl Serialize) {
        self.send(&Frame::notification::<N>(params));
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

    fn tell<N: lsp::Notification>(&self, kind: lsp::MessageType, message: impl ToString) {
        self.notify::<N>(json!({ "type": kind, "message": printable(&message.to_string()) }));
    }
}

pub fn spawn_reader(client: Client, events: Sender<Event>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            match read_body(&mut input) {
                Ok(Some(body)) => match parse(body) {
                    Ok(Some(message)) => drop(events.send(Event::Message(message))),
                    Ok(None) => {}
                    Err((id, error)) => client.respond(id, Err(error)),
                },
                Ok(None) => break,
                // Without a length, there is no telling where the next message starts.
                Err(error) => break eprintln!("error: cannot read a message: {error}"),
            }
        }
        drop(events.send(Event::EndOfInput));
    });
}

/// `None` at the end of the input.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse::<u64>().ok();
            }
            None if line.trim().is_empty() => break,
            _ => {}
        }
    }
    let length = length.ok_or_else(|| io::Error::other("it has no valid Content-Length"))?;
    let mut body = Vec::new();
    let is_whole = input.take(length).read_to_end(&mut body)? as u64 == length;
    if is_whole { Ok(Some(body)) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// `None` for a response that no request of ours can have caused. An error comes with the id to answer.
fn parse(mut body: Vec<u8>) -> Result<Option<Message>, (Option<RequestId>, ResponseError)> {
    mend_json(&mut body);
    let mut value: Value = serde_json::from_slice(&body)
        .map_err(|error| (None, failure(ErrorCode::ParseError, error)))?;
    let id = value.get("id").map(|id| serde_json::from_value::<RequestId>(id.clone()).ok());
    let params = value.get_mut("params").map(Value::take).unwrap_or_default();
    let is_response = value.get("result").or(value.get("error")).is_some();
    match (value["method"].as_str().map(str::to_owned), id) {
        (Some(method), None) => Ok(Some(lsp_server::Notification { method, params }.into())),
        (Some(method), Some(Some(id))) => {
            Ok(Some(lsp_server::Request { id, method, params }.into()))
        }
        (None, _) if is_response => Ok(serde_json::from_value(value).ok().map(Message::Response)),
        (_, id) => {
            let message = "expected a `method`, and an `id` that is a string or a 32-bit integer";
            Err((id.flatten(), failure(ErrorCode::InvalidRequest, message)))
        }
    }
}
