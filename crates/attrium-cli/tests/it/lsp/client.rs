//! A small editor's side of the protocol.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

pub const URI: &str = "untitled:a.ll";

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    process: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    /// What arrived while something else was awaited.
    unread: VecDeque<Value>,
    last_id: i32,
    version: i32,
}

impl Client {
    pub fn spawn(arguments: &[&str]) -> Self {
        Self::spawn_with(arguments, &[])
    }

    pub fn spawn_with(arguments: &[&str], environment: &[(&str, &Path)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_attrium"));
        command.envs(environment.iter().copied());
        command.arg("lsp").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut reader = BufReader::new(process.stdout.take().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while reader.read_line(&mut header).unwrap() > 0 {
                reader.read_line(&mut header).unwrap();
                let length = header.strip_prefix("Content-Length: ").unwrap().trim_end();
                let mut body = vec![0; length.parse().unwrap()];
                reader.read_exact(&mut body).unwrap();
                drop(sender.send(serde_json::from_slice(&body).unwrap()));
                header.clear();
            }
        });
        let input = process.stdin.take().unwrap();
        Self { process, input, output, unread: VecDeque::new(), last_id: 0, version: 0 }
    }

    pub fn initialize(&mut self, params: Value) -> Value {
        let result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result
    }

    /// A server that has `text` open at [`URI`].
    pub fn with(capabilities: Value, text: &str) -> Self {
        let mut client = Self::spawn(&[]);
        client.initialize(json!({ "capabilities": capabilities }));
        client.open(URI, text);
        client
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        write!(self.input, "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        self.input.write_all(body).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    pub fn start(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        json!(self.last_id)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index).unwrap();
            }
            let message = self.output.recv_timeout(PATIENCE);
            self.unread.push_back(message.unwrap_or_else(|_| panic!("got only {:?}", self.unread)));
        }
    }

    pub fn response(&mut self, id: &Value) -> Value {
        self.wait_for(|message| message.get("id") == Some(id) && message.get("method").is_none())
    }

    /// The next request or notification of this method.
    pub fn incoming(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        let response = self.response(&id);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    pub fn error_code(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        self.response(&id)["error"]["code"].take()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document =
            json!({ "uri": uri, "languageId": "llvm", "version": self.version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, uri: &str, changes: Value) {
        self.version += 1;
        let document = json!({ "uri": uri, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub fn hover(&mut self, uri: &str, line: u32, character: u32) -> String {
        let hover = self.request("textDocument/hover", place(uri, line, character));
        hover["contents"]["value"].as_str().unwrap_or("nothing").to_owned()
    }

    /// Those of the latest version.
    pub fn diagnostics(&mut self) -> Value {
        let version = self.version;
        let is_current = |it: &Value| {
            it["method"] == "textDocument/publishDiagnostics" && it["params"]["version"] == version
        };
        self.wait_for(is_current)["params"]["diagnostics"].take()
    }

    /// The exit status, and every message that has not been read.
    pub fn exit(mut self) -> (Option<i32>, Vec<Value>) {
        self.notify("exit", Value::Null);
        let status = self.process.wait().unwrap().code();
        (status, self.unread.drain(..).chain(self.output.iter()).collect())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop((self.process.kill(), self.process.wait()));
    }
}

pub fn document(uri: &str) -> Value {
    json!({ "textDocument": { "uri": uri } })
}

pub fn place(uri: &str, line: u32, character: u32) -> Value {
    with(document(uri), "position", json!({ "line": line, "character": character }))
}

pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
}

pub fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

/// A line for each element, with positions as `line:character` and keys in order.
pub fn brief(value: &Value) -> String {
    fn inline(value: &Value) -> String {
        match value {
            Value::Array(list) => {
                format!("[{}]", list.iter().map(inline).collect::<Vec<_>>().join(", "))
            }
            _ if value.get("character").is_some() => {
                format!("{}:{}", value["line"], value["character"])
            }
            _ if value.get("start").is_some() => {
                format!("{}-{}", inline(&value["start"]), inline(&value["end"]))
            }
            Value::Object(fields) => {
                let mut fields: Vec<_> =
                    fields.iter().map(|(key, it)| format!("{key}={}", inline(it))).collect();
                fields.sort();
                format!("{{{}}}", fields.join(" "))
            }
            _ => value.to_string(),
        }
    }
    value
        .as_array()
        .map_or_else(|| inline(value), |list| list.iter().map(|it| inline(it) + "\n").collect())
}
