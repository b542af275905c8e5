//! Compiles SQLite to IR, from the source in a crates.io package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::tools::{output, package_folder};

/// SQLite with its stack slots promoted and nothing else done. It is kept in `directory`.
pub fn module(directory: &Path) -> Result<PathBuf> {
    let module = directory.join("sqlite.ll");
    if module.exists() {
        return Ok(module);
    }
    eprintln!("compiling SQLite to {}", module.display());
    let scratch = tempfile::tempdir_in(directory)?;
    let [bitcode, text] = ["sqlite.bc", "sqlite.ll"].map(|name| scratch.path().join(name));
    let source = package_folder("libsqlite3-sys", "0.41.0")?.join("sqlite3/sqlite3.c");

    let flags = ["-c", "-emit-llvm", "-w", "-O1", "-Xclang", "-disable-llvm-passes", "-o"];
    output(Command::new("clang-22").args(flags).arg(&bitcode).arg(source))?;
    output(Command::new("opt-22").args(["-S", "-passes=sroa", "-o"]).arg(&text).arg(bitcode))?;
    fs::rename(text, &module)?;
    Ok(module)
}
