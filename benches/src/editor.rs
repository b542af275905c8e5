//! From an unsaved edit in Lua's `lvm.c` to the new hover, through `attrium lsp`, beside clang's own time.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::tools::{attrium_binary, median, output, package_folder, read};

/// The server waits this long after an edit before it compiles.
const PAUSE_MILLISECONDS: f64 = 150.0;
const RUNS: usize = 9;
/// A leaf, and the interpreter's main loop, which is the largest function and on the largest cycle of calls.
const FUNCTIONS: [&str; 2] = ["luaV_shiftl", "luaV_execute"];

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().join("lua");
    fs::create_dir(&root)?;
    let mut entries = Vec::new();
    for file in fs::read_dir(package_folder("lua-src", "551.1.1")?.join("lua-5.4.9"))? {
        let (path, name) = file.map(|it| (it.path(), it.file_name().display().to_string()))?;
        fs::copy(path, root.join(&name))?;
        if name.ends_with(".c") {
            entries.push(
                json!({ "directory": root, "file": name, "arguments": ["cc", "-O2", "-c", name] }),
            );
        }
    }
    fs::write(root.join("compile_commands.json"), json!(entries).to_string())?;
    let (text, start) = (read(&root.join("lvm.c"))?, Instant::now());
    let mut server = Server::open(&root, &text)?;
    println!("{} units loaded in {:.1} s", entries.len(), start.elapsed().as_secs_f64());

    let clang = |flags: &[&str]| {
        let start = Instant::now();
        output(Command::new("clang-22").current_dir(&root).args(flags).arg("lvm.c"))?;
        anyhow::Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    let object = median((0..3).map(|_| clang(&["-O2", "-c"])).collect::<Result<Vec<_>>>()?);
    println!("clang takes {object:.0} ms for the build's own command, -O2 -c");
    for name in FUNCTIONS {
        let is_header = |line: &str| line.contains(&format!(" {name} (")) && line.ends_with('{');
        let (line, header) = text.lines().enumerate().find(|it| is_header(it.1)).context(name)?;
        let at = json!({ "line": line, "character": header.find(name) });
        let original = server.hover(&at)?;
        let (mut edits, mut compilers) = (Vec::new(), Vec::new());
        for run in 1..=RUNS {
            // The new lines move all the code after them, and differ each time.
            let added = format!("{header}\n{}  free(malloc({run}));", "\n".repeat(run));
            let start = Instant::now();
            server.change(&text.replacen(header, &added, 1))?;
            let hover = server.hover(&at)?;
            edits.push(start.elapsed().as_secs_f64() * 1e3);
            let site = format!("may allocate: malloc uses the heap (line {})", line + run + 2);
            ensure!(
                hover.contains(&site) && !hover.contains("stale"),
                "the hover is wrong:\n{hover}"
            );
            server.change(&text)?;
            ensure!(server.hover(&at)? == original, "the hover is stale after an undo");
            compilers.push(clang(&["-w", "-g", "-D__OPTIMIZE__", "-S", "-emit-llvm", "-o", "-"])?);
        }
        let (edit, compiler) = (median(edits), median(compilers));
        let [of_ir, of_build] = [compiler, object].map(|it| (edit - PAUSE_MILLISECONDS) / it);
        println!(
            "{name}: {edit:.0} ms, which is the pause and {of_ir:.2} times clang's {compiler:.0} ms for the IR, \
             or {of_build:.2} times the build's command"
        );
    }
    Ok(())
}

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    last_id: i32,
}

impl Server {
    /// Returns when the whole project has loaded.
    fn open(root: &Path, text: &str) -> Result<Self> {
        let mut command = Command::new(attrium_binary()?);
        command
            .arg("lsp")
            .env("ATTRIUM_CLANG", "clang-22")
            .env("ATTRIUM_CACHE_DIR", root.with_file_name("cache"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().context("it is piped")?);
        let mut server =
            Self { process, output, uri: format!("file://{}/lvm.c", root.display()), last_id: 0 };
        server.request(
            "initialize",
            json!({ "capabilities": { "experimental": { "attriumStatus": true } } }),
        )?;
        let document = json!({ "uri": server.uri, "languageId": "c", "version": 0, "text": text });
        server.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
        Ok(server)
    }

    fn change(&mut self, text: &str) -> Result<()> {
        let document = json!({ "uri": self.uri, "version": self.last_id });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        )
    }

    fn hover(&mut self, position: &Value) -> Result<String> {
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position });
        Ok(self.request("textDocument/hover", params)?["contents"]["value"]
            .as_str()
            .context("there is no hover")?
            .into())
    }

    /// Returns when the server says that it has caught up.
    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Notification::new(method.into(), params).into())?;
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
        Ok(message.write(self.process.stdin.as_mut().context("it is piped")?)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has exited")
    }
}

impl Drop for Server {
    /// The end of its input ends it.
    fn drop(&mut self) {
        drop(self.process.wait());
    }
}
