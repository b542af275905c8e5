//! The set-up in `docs/editors.md`, in a headless Neovim that is driven through its own remote control.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;

use super::client::PATIENCE;

const MODULE: &str = "@kept = global ptr null
define void @leaf(ptr %p) {
  ret void
}
define void @caller(ptr %q) {
  call void @leaf(ptr %q)
  ret void
}
";

struct Neovim {
    process: Child,
    socket: PathBuf,
}

impl Neovim {
    fn open(folder: &Path, file: &Path) -> Self {
        let guide = include_str!("../../../../../docs/editors.md");
        let set_up = guide.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
        fs::write(folder.join("init.lua"), set_up).unwrap();
        let binaries = Path::new(env!("CARGO_BIN_EXE_attrium")).parent().unwrap().to_owned();
        let path = env::var_os("PATH").unwrap();
        let path = env::join_paths([binaries].into_iter().chain(env::split_paths(&path))).unwrap();
        let socket = folder.join("socket");
        let mut command = Command::new("nvim");
        command
            .args(["--headless", "--clean", "-n", "-u", "init.lua", "--listen"])
            .arg(&socket)
            .arg(file);
        command
            .current_dir(folder)
            .env("PATH", path)
            .env("XDG_STATE_HOME", folder)
            .env("ATTRIUM_CACHE_DIR", folder.join("cache"))
            .stdin(Stdio::null());
        Self { process: command.spawn().expect("nvim is on the PATH"), socket }
    }

    /// The value of a Lua expression; null while Neovim is starting.
    fn evaluate(&self, lua: &str) -> Value {
        let expression = format!("json_encode(luaeval('{lua}'))");
        let mut command = Command::new("nvim");
        command
            .args(["--headless", "--clean", "--server"])
            .arg(&self.socket)
            .args(["--remote-expr", &expression]);
        serde_json::from_slice(&command.stdin(Stdio::null()).output().unwrap().stdout)
            .unwrap_or_default()
    }

    fn wait_for_text(&self, lua: &str, text: &str) {
        self.wait_until(lua, |it| {
            it.to_string().contains(text) && !it.to_string().contains("stale")
        });
    }

    fn wait_until(&self, lua: &str, is_done: impl Fn(&Value) -> bool) {
        let start = Instant::now();
        loop {
            let value = self.evaluate(lua);
            if is_done(&value) {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "{lua} stays {value}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Neovim {
    fn drop(&mut self) {
        drop((self.process.kill(), self.process.wait()));
    }
}

#[test]
#[ignore = "needs nvim 0.12 and opt-22 on the PATH"]
fn neovim_shows_hints_follows_an_edit_and_saves_valid_attributes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("calls.ll");
    fs::write(&file, MODULE).unwrap();
    let editor = Neovim::open(folder.path(), &file);

    let hints = "vim.lsp.inlay_hint.get({ bufnr = 0 })";
    let label_on = |line: u32, hints: &Value| {
        let mut hints = hints.as_array()?.iter().map(|it| &it["inlay_hint"]);
        let is_pointers =
            |hint: &&Value| hint["label"].as_str().is_some_and(|it| it.starts_with("; %q: "));
        hints.find(|hint| hint["position"]["line"] == line && is_pointers(hint))?["label"]
            .as_str()
            .map(str::to_owned)
    };
    editor.wait_until(hints, |hints| {
        label_on(4, hints).is_some_and(|it| it.contains("captures(none)"))
    });

    editor.evaluate(r#"vim.fn.append(2, "  store ptr %p, ptr @kept")"#);
    editor.wait_until(hints, |hints| {
        label_on(5, hints).is_some_and(|it| it.contains("nofree") && !it.contains("captures"))
    });

    editor.evaluate(
        r#"vim.lsp.buf.code_action({ apply = true, context = { only = { "source" } } })"#,
    );
    editor.wait_until("vim.fn.getline(6)", |line| {
        line.as_str().is_some_and(|it| it.contains("nounwind"))
    });
    editor.wait_until(hints, |hints| hints.as_array().is_some_and(Vec::is_empty));
    editor.evaluate("vim.cmd.write()");

    let saved = fs::read_to_string(&file).unwrap();
    assert_eq!(saved.matches("nounwind").count(), 2, "{saved}");
    let verified =
        Command::new("opt-22").args(["-passes=verify", "-disable-output"]).arg(&file).output();
    let verified = verified.expect("opt-22 is on the PATH");
    assert!(verified.status.success(), "{saved}\n{verified:?}");
}

const HINTS: &str = "vim.lsp.inlay_hint.get({ bufnr = 0 })";
const DIAGNOSTICS: &str =
    "vim.tbl_map(function(it) return it.lnum .. it.message end, vim.diagnostic.get(0))";
const CONTRACT: &str = "version = 1\n[[require]]\nfunctions = [\"*mix\"]\nnever = [\"panics\"]\n";

#[test]
#[ignore = "needs nvim 0.12 and clang on the PATH"]
fn neovim_follows_unsaved_c_and_opens_its_ir() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mix.c");
    fs::write(&file, "#include <stdlib.h>\nint mix(int x) {\n  return x / 2;\n}\n").unwrap();
    fs::write(folder.path().join("attrium.toml"), CONTRACT).unwrap();
    let editor = Neovim::open(folder.path(), &file);
    editor.wait_for_text(HINTS, "pure");
    let navigating = r#"#vim.lsp.get_clients({ bufnr = 0, method = "textDocument/definition" })"#;
    assert_eq!(editor.evaluate(navigating), 0);

    editor.evaluate(r#"vim.fn.append(2, "  if (x < 0) abort();")"#);
    editor.wait_for_text(DIAGNOSTICS, "2`mix` must never panic");
    editor.wait_for_text(HINTS, "may panic");
    editor.evaluate("vim.cmd.undo()");
    editor.wait_until(DIAGNOSTICS, |it| it.as_array().is_some_and(Vec::is_empty));

    editor.wait_for_text(HINTS, "pure");
    editor.evaluate("vim.fn.cursor(3, 3)");
    editor.evaluate("vim.lsp.buf.code_action({ apply = true })");
    editor.wait_for_text("vim.api.nvim_get_current_line()", "@mix(");
    editor.wait_for_text(HINTS, "memory(none)");
}

#[test]
#[ignore = "needs nvim 0.12 on the PATH"]
fn neovim_builds_rust_once_it_is_trusted() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mix.rs");
    let manifest =
        "[package]\nname = \"demo\"\nedition = \"2024\"\n[lib]\npath = \"mix.rs\"\n[workspace]\n";
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(&file, "#![no_std]\npub fn mix(x: u8) -> u8 {\n    x & 1\n}\n").unwrap();
    let editor = Neovim::open(folder.path(), &file);
    editor.wait_for_text(r#"vim.fn.execute("messages")"#, "cargo.enable");
    assert!(!folder.path().join("cache").exists());
    editor.evaluate("vim.cmd.AttriumTrust()");
    editor.wait_for_text(HINTS, "pure");
}
