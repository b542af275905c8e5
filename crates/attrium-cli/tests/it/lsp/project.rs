//! A source project in a folder of its own, with a server on it.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::client::{Client, PATIENCE, brief, document, place, range, with};

pub struct Editor {
    pub client: Client,
    folder: TempDir,
    /// Of the open files.
    texts: HashMap<String, String>,
}

impl Editor {
    /// Each `.c` and `.cpp` file gets an entry in a `compile_commands.json`.
    pub fn on(files: &[(&str, &str)], settings: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (root, cache) = (folder.path().join("project"), folder.path().join("cache"));
        let client = Client::spawn_with(&["--only", "source"], &[("ATTRIUM_CACHE_DIR", &cache)]);
        let mut editor = Self { client, folder, texts: HashMap::new() };
        files.iter().for_each(|(name, text)| editor.write(name, text));
        let units =
            files.iter().map(|it| it.0).filter(|it| it.ends_with(".c") || it.ends_with(".cpp"));
        let entries = Vec::from_iter(
            units.map(|it| json!({ "directory": root, "file": it, "arguments": ["cc", it] })),
        );
        if !entries.is_empty() {
            editor.write("compile_commands.json", &json!(entries).to_string());
        }
        let capabilities = json!({
            "experimental": { "attriumStatus": true },
            "textDocument": { "publishDiagnostics": { "relatedInformation": true } },
        });
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities, "initializationOptions": settings });
        let mut announced = editor.client.initialize(params)["capabilities"].take();
        announced.as_object_mut().unwrap().retain(|key, _| key.ends_with("Provider"));
        let ours = ["codeAction", "codeLens", "executeCommand", "hover", "inlayHint"];
        assert!(
            announced
                .as_object()
                .unwrap()
                .keys()
                .all(|key| ours.iter().any(|it| key.starts_with(it))),
            "{announced}"
        );
        editor
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("project").join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display())
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn open(&mut self, name: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap().replace('\u{FEFF}', "");
        self.client.open(&self.uri(name), &text);
        self.texts.insert(name.into(), text);
    }

    pub fn close(&mut self, name: &str) {
        self.client.notify("textDocument/didClose", document(&self.uri(name)));
    }

    pub fn save(&mut self, name: &str) {
        self.write(name, &self.texts[name]);
        self.client.notify("textDocument/didSave", document(&self.uri(name)));
    }

    pub fn configure(&mut self, settings: Value) {
        self.client.notify(
            "workspace/didChangeConfiguration",
            json!({ "settings": { "attrium": settings } }),
        );
    }

    fn position(&self, name: &str, offset: usize) -> (u32, u32) {
        let before = &self.texts[name][..offset];
        (
            before.matches('\n').count() as u32,
            before.rsplit('\n').next().unwrap().encode_utf16().count() as u32,
        )
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.texts[name].find(old).unwrap();
        let span = range(self.position(name, start), self.position(name, start + old.len()));
        self.client.change(&self.uri(name), json!([{ "range": span, "text": new }]));
        self.texts.get_mut(name).unwrap().replace_range(start..start + old.len(), new);
    }

    /// Where `needle` first starts.
    pub fn place(&self, name: &str, needle: &str) -> Value {
        let (line, character) = self.position(name, self.texts[name].find(needle).unwrap());
        place(&self.uri(name), line, character)
    }

    pub fn hover_now(&mut self, name: &str, needle: &str) -> String {
        let hover = self.client.request("textDocument/hover", self.place(name, needle));
        hover["contents"]["value"].as_str().unwrap_or("nothing").replace("\n\n", "\n") + "\n"
    }

    pub fn hover_until(
        &mut self,
        name: &str,
        needle: &str,
        is_done: impl Fn(&str) -> bool,
    ) -> String {
        let start = Instant::now();
        loop {
            let hover = self.hover_now(name, needle);
            if is_done(&hover) {
                return hover;
            }
            assert!(start.elapsed() < PATIENCE, "the hover stays {hover}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The first that is not stale.
    pub fn hover(&mut self, name: &str, needle: &str) -> String {
        self.hover_until(name, needle, |it| it != "nothing\n" && !it.contains("stale"))
    }

    /// Each as `line: label`.
    pub fn hints(&mut self, name: &str) -> Vec<String> {
        let params = with(document(&self.uri(name)), "range", range((0, 0), (999, 0)));
        let hints = self.client.request("textDocument/inlayHint", params);
        let line = |it: &Value| {
            format!(
                "{}: {}",
                it["position"]["line"].as_u64().unwrap() + 1,
                it["label"].as_str().unwrap()
            )
        };
        hints.as_array().unwrap().iter().map(line).collect()
    }

    /// The next that are published for the file and fit, each with its related places below it.
    pub fn diagnostics(&mut self, name: &str, fits: impl Fn(&str) -> bool) -> String {
        let root = self.uri("");
        let line = |uri: &Value, range: &Value, message: &Value| {
            let file = uri.as_str().unwrap().strip_prefix(&root).unwrap();
            format!("{file} {} {}\n", brief(range), message.as_str().unwrap())
        };
        loop {
            let uri = json!(self.uri(name));
            let sent = self.client.wait_for(|it| {
                it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri
            });
            let mut shown = String::new();
            for it in sent["params"]["diagnostics"].as_array().unwrap() {
                shown += &line(&uri, &it["range"], &it["message"]);
                for it in it["relatedInformation"].as_array().into_iter().flatten() {
                    shown += &format!(
                        "  {}",
                        line(&it["location"]["uri"], &it["location"]["range"], &it["message"])
                    );
                }
            }
            if fits(&shown) {
                return shown;
            }
        }
    }

    /// The message of the next status with this state.
    pub fn status(&mut self, state: &str) -> String {
        let status = self
            .client
            .wait_for(|it| it["method"] == "attrium/status" && it["params"]["state"] == state);
        status["params"]["message"].as_str().unwrap().to_owned()
    }
}
