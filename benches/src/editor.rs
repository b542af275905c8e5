//! From an unsaved edit in Lua's `lvm.c` to the new hover, through `attrium lsp`, beside clang's own time.

use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::client::Client;
use crate::programs::LUA;
use crate::tools::{attrium_binary, median, output, read};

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
    for file in fs::read_dir(LUA.source_folder()?)? {
        let (path, name) = file.map(|it| (it.path(), it.file_name().display().to_string()))?;
        fs::copy(path, root.join(&name))?;
        if name.ends_with(".c") {
            entries.push(
                json!({ "directory": root, "file": name, "arguments": ["cc", "-O2", "-c", name] }),
            );
        }
    }
    fs::write(root.join("compile_commands.json"), json!(entries).to_string())?;
    let mut attrium = Command::new(attrium_binary()?);
    attrium.env("ATTRIUM_CLANG", "clang-22").env("ATTRIUM_CACHE_DIR", scratch.path().join("cache"));
    let (text, start) = (read(&root.join("lvm.c"))?, Instant::now());
    let mut client =
        Client::open(&mut attrium, format!("file://{}/lvm.c", root.display()), "c", &text)?;
    client.wait_for_build()?;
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
        let original = client.hover(&at)?;
        let (mut edits, mut compilers) = (Vec::new(), Vec::new());
        for run in 1..=RUNS {
            // The new lines move all the code after them, and differ each time.
            let added = format!("{header}\n{}  free(malloc({run}));", "\n".repeat(run));
            let start = Instant::now();
            rebuild(&mut client, &text.replacen(header, &added, 1))?;
            let hover = client.hover(&at)?;
            edits.push(start.elapsed().as_secs_f64() * 1e3);
            let site = format!("may allocate: malloc uses the heap (line {})", line + run + 2);
            ensure!(
                hover.contains(&site) && !hover.contains("stale"),
                "the hover is wrong:\n{hover}"
            );
            rebuild(&mut client, &text)?;
            ensure!(client.hover(&at)? == original, "the hover is stale after an undo");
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

fn rebuild(client: &mut Client, text: &str) -> Result<()> {
    client.change(json!({ "text": text }))?;
    client.wait_for_build()
}
