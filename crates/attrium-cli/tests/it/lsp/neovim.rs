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
    let first_label_on = |line: u32, hints: &Value| {
        let mut hints = hints.as_array()?.iter().map(|it| &it["inlay_hint"]);
        hints.find(|hint| hint["position"]["line"] == line)?["label"].as_str().map(str::to_owned)
    };
    editor.wait_until(hints, |hints| {
        first_label_on(4, hints).is_some_and(|it| it.contains("captures(none)"))
    });

    editor.evaluate(r#"vim.fn.append(2, "  store ptr %p, ptr @kept")"#);
    editor.wait_until(hints, |hints| {
        first_label_on(5, hints)
            .is_some_and(|it| it.starts_with("nofree") && !it.contains("captures"))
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
