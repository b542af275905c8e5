//! Compiles SQLite to IR, from the source in a crates.io package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::tools::{cargo, output};

const MANIFEST: &str = r#"
[workspace]
[package]
name = "sqlite-source"
edition = "2024"
[lib]
path = "unused.rs"
[dependencies]
libsqlite3-sys = { version = "=0.41.0", default-features = false }
"#;

/// SQLite with its stack slots promoted and nothing else done. It is kept in `directory`.
pub fn module(directory: &Path) -> Result<PathBuf> {
    let module = directory.join("sqlite.ll");
    if module.exists() {
        return Ok(module);
    }
    eprintln!("compiling SQLite to {}", module.display());
    let scratch = tempfile::tempdir_in(directory)?;
    let [manifest, bitcode, text] =
        ["Cargo.toml", "sqlite.bc", "sqlite.ll"].map(|name| scratch.path().join(name));
    fs::write(&manifest, MANIFEST)?;
    let metadata =
        output(cargo().args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == "libsqlite3-sys");
    let package = package.and_then(|package| package["manifest_path"].as_str());
    let source = Path::new(package.context("cargo did not fetch SQLite")?)
        .with_file_name("sqlite3/sqlite3.c");

    let flags = ["-c", "-emit-llvm", "-w", "-O1", "-Xclang", "-disable-llvm-passes", "-o"];
    output(Command::new("clang-22").args(flags).arg(&bitcode).arg(source))?;
    output(Command::new("opt-22").args(["-S", "-passes=sroa", "-o"]).arg(&text).arg(bitcode))?;
    fs::rename(text, &module)?;
    Ok(module)
}
