//! Messages from the editor.
//!
//! The framing is here because `lsp-server`'s own ends the session at the first malformed message,
//! where JSON-RPC asks for an error with a null id.

use std::io::{self, BufRead, Read};

use crossbeam_channel::Sender;
use lsp_server::{ErrorCode, Message, RequestId, ResponseError};
use serde_json::Value;

use crate::client::{Client, response_error};
use crate::event::Event;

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
    let mut value: Value = serde_json::from_slice(&body)
        .or_else(|_| {
            replace_invalid_unicode(&mut body);
            serde_json::from_slice(&body)
        })
        .map_err(|error| (None, response_error(ErrorCode::ParseError, error)))?;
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
            Err((id.flatten(), response_error(ErrorCode::InvalidRequest, message)))
        }
    }
}

/// Editors pass on stray bytes and lone surrogates, and to refuse such an edit would leave the server
/// answering for an older text. Each becomes a character of the same width, so positions still agree.
fn replace_invalid_unicode(json: &mut [u8]) {
    let mut at = 0;
    while let Err(error) = str::from_utf8(&json[at..]) {
        at += error.valid_up_to();
        json[at] = b'?';
    }
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        match (unit(json, at), unit(json, at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => json[at..at + 6].copy_from_slice(b"\\uFFFD"),
            _ => {}
        }
        at += 2;
    }
}
