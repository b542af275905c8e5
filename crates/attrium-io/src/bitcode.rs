//! Turns bitcode into text with `llvm-dis`.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs::File;
use std::io::{self, Read, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use crate::programs::{on_path, versions_on_path};

const HOW_TO_INSTALL: &str = "install LLVM (`apt install llvm` or `brew install llvm`), run \
                              `rustup component add llvm-tools`, or set ATTRIUM_LLVM_DIS";

pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"BC\xC0\xDE" | b"\xDE\xC0\x17\x0B"))
}

pub fn is_bitcode_file(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && is_bitcode(&magic)
}

/// The text of a module. An `llvm-dis` reads no bitcode that is newer than itself, so each one that is
/// installed gets its turn.
pub fn disassemble(bitcode: &[u8]) -> io::Result<Vec<u8>> {
    if let Some(chosen) = env::var_os("ATTRIUM_LLVM_DIS").filter(|chosen| !chosen.is_empty()) {
        return run(Path::new(&chosen), bitcode);
    }
    let installed = versions_on_path("llvm-dis").into_iter().chain(on_path("llvm-dis"));
    let mut first_error = None;
    for program in installed.chain(iter::once_with(rustups).flatten()) {
        match run(&program, bitcode) {
            Ok(text) => return Ok(text),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error
        .unwrap_or_else(|| io::Error::other(format!("`llvm-dis` is missing; {HOW_TO_INSTALL}"))))
}

/// The one in rustup's `llvm-tools`.
fn rustups() -> Option<PathBuf> {
    let mut rustc = Command::new(on_path("rustc")?);
    // A `rust-toolchain.toml` in the current folder could name any program.
    rustc.args(["--print", "target-libdir"]).current_dir(std::path::MAIN_SEPARATOR_STR);
    let libraries = String::from_utf8(rustc.stdin(Stdio::null()).output().ok()?.stdout).ok()?;
    let tools = Path::new(libraries.trim_end()).parent()?.join("bin");
    Some(tools.join(format!("llvm-dis{EXE_SUFFIX}"))).filter(|path| path.is_file())
}

fn run(program: &Path, bitcode: &[u8]) -> io::Result<Vec<u8>> {
    let name = program.display();
    let mut command = Command::new(program);
    command.args(["-", "-o", "-"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| {
        io::Error::other(format!("{name} cannot be run: {error}; {HOW_TO_INSTALL}"))
    })?;
    let mut stdin = child.stdin.take().expect("it is piped");
    let output = thread::scope(|scope| {
        // If it stops reading, its exit status says so.
        scope.spawn(move || stdin.write_all(bitcode));
        child.wait_with_output()
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let said = said.lines().next().map_or(output.status.to_string(), |line| {
        line.split_once("error: ").map_or(line, |(_, message)| message).to_owned()
    });
    Err(io::Error::other(format!(
        "{name} cannot read it: {said}; it is damaged, or needs a newer `llvm-dis`"
    )))
}
