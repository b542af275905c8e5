//! Talks to `attrium lsp` over its standard input and output, about one document.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    last_id: i32,
}

impl Client {
    /// `attrium` is the command, without arguments.
    pub fn open(attrium: &mut Command, uri: String, language: &str, text: &str) -> Result<Self> {
        let server = attrium.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut server = server.with_context(|| format!("cannot run {attrium:?}"))?;
        let output = BufReader::new(server.stdout.take().context("it is piped")?);
        let mut client = Self { server, output, uri, last_id: 0 };
        client.request(
            "initialize",
            json!({ "capabilities": { "experimental": { "attriumStatus": true } } }),
        )?;
        let document =
            json!({ "uri": client.uri, "languageId": language, "version": 0, "text": text });
        client.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
        Ok(client)
    }

    /// `change` has the new `text`, and a `range` unless that is the whole.
    pub fn change(&mut self, change: Value) -> Result<()> {
        let document = json!({ "uri": self.uri, "version": self.last_id });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        )
    }

    pub fn hover(&mut self, position: &Value) -> Result<String> {
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position });
        Ok(self.request("textDocument/hover", params)?["contents"]["value"]
            .as_str()
            .context("there is no hover")?
            .into())
    }

    /// Returns when the server says that its project has caught up.
    pub fn wait_for_build(&mut self) -> Result<()> {
        loop {
            let Message::Notification(Notification { params, .. }) = self.receive()? else {
                continue;
            };
            match params["state"].as_str() {
                Some("ready") => return Ok(()),
                Some("failed" | "incomplete") => bail!("{}", params["message"]),
                _ => ensure!(!params.to_string().contains("does not compile"), "{params}"),
            }
        }
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Notification::new(method.into(), params).into())
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        self.send(Request::new(self.last_id.into(), method.into(), params).into())?;
        loop {
            if let Message::Response(response) = self.receive()? {
                return response.response_result.map_err(|it| anyhow::anyhow!(it.message));
            }
        }
    }

    fn send(&mut self, message: Message) -> Result<()> {
        Ok(message.write(self.server.stdin.as_mut().context("it is piped")?)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has exited")
    }
}

impl Drop for Client {
    /// The end of its input ends the server.
    fn drop(&mut self) {
        drop(self.server.wait());
    }
}
