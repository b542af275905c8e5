//! Reads files and runs other programs, with errors that say which.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub const FUNCTION_ATTRS: &str = "-passes=inferattrs,cgscc(function-attrs),rpo-function-attrs";
/// Numbers shift when a pass removes an instruction, and names do not.
pub const NAME_VALUES: [&str; 2] = ["-passes=instnamer", "--strip-debug"];

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

pub fn output(command: &mut Command) -> Result<String> {
    Ok(output_and_messages(command)?.0)
}

fn output_and_messages(command: &mut Command) -> Result<(String, String)> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{command:?} failed:\n{messages}");
    Ok((String::from_utf8(output.stdout)?, messages))
}

/// What `command` prints when it reads `text`.
pub fn filter(command: &mut Command, text: &str) -> Result<String> {
    output(command.stdin(file_with(text)?))
}

/// The module `text` after `opt-22`.
pub fn opt(text: &str, flags: &[&str]) -> Result<String> {
    Ok(opt_with_messages(text, flags)?.0)
}

pub fn opt_with_messages(text: &str, flags: &[&str]) -> Result<(String, String)> {
    output_and_messages(Command::new("opt-22").arg("-S").args(flags).stdin(file_with(text)?))
}

fn file_with(text: &str) -> Result<fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// That of `ATTRIUM`, or else one that is built now.
pub fn attrium_binary() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("ATTRIUM") {
        return Ok(path.into());
    }
    eprintln!("building attrium");
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../Cargo.toml");
    output(
        cargo().args(["build", "--release", "-p", "attrium-cli", "--manifest-path"]).arg(manifest),
    )?;
    Ok(std::env::current_exe()?.with_file_name("../release/attrium"))
}

/// Where Cargo has unpacked a package of crates.io.
pub fn package_folder(name: &str, version: &str) -> Result<PathBuf> {
    let scratch = tempfile::tempdir()?;
    let manifest = scratch.path().join("Cargo.toml");
    let package =
        "[workspace]\n[package]\nname = \"fetch\"\nedition = \"2024\"\n[lib]\npath = \"unused.rs\"";
    let dependency = format!("{name} = {{ version = \"={version}\", default-features = false }}");
    fs::write(&manifest, format!("{package}\n[dependencies]\n{dependency}"))?;
    let metadata =
        output(cargo().args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let package =
        metadata["packages"].as_array().into_iter().flatten().find(|it| it["name"] == name);
    let manifest = package.and_then(|it| it["manifest_path"].as_str());
    Ok(Path::new(manifest.with_context(|| format!("cargo did not fetch {name}"))?)
        .with_file_name(""))
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
