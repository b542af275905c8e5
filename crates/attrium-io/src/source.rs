//! Reads one input as text, and names the cause when it is not textual IR.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::bitcode::{disassemble, is_bitcode};

/// The largest input, in bytes.
const MAX_BYTES: u64 = attrium::Database::MAX_TEXT_BYTES as u64;

pub struct Source {
    /// What messages call it.
    pub name: String,
    pub text: String,
    /// Some bytes were not valid in the file's encoding, and U+FFFD stands for them.
    pub is_lossy: bool,
}

impl Source {
    /// Reads a file, or standard input for `-`. Bitcode comes back as text. An error names the file.
    pub fn read(path: &Path) -> io::Result<Self> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
        let bytes = if is_stdin { read_all(io::stdin().lock(), 0) } else { read_file(path) };
        let mut bytes =
            bytes.map_err(|error| io::Error::other(format!("cannot read {name}: {error}")))?;
        if is_bitcode(&bytes) {
            bytes = disassemble(&bytes).map_err(|error| {
                io::Error::other(format!("{name} is LLVM bitcode, and {error}"))
            })?;
        } else if let Some(b"\x7FELF" | b"\xCF\xFA\xED\xFE" | b"!<ar") = bytes.first_chunk() {
            return Err(io::Error::other(format!(
                "{name} is compiled code, not LLVM IR; emit IR with `clang -S -emit-llvm`"
            )));
        }
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
        let text = match text {
            // Keeping the buffer saves a copy of the whole file.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).map_err(io::Error::other)?
            }
            text => text.into_owned(),
        };
        Ok(Self { name, text, is_lossy })
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_dir() {
        return Err(io::Error::other("it is a directory; name the .ll files in it"));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    read_all(file, length)
}

fn read_all(reader: impl Read, expected_length: u64) -> io::Result<Vec<u8>> {
    let check = |length| match length > MAX_BYTES {
        true => Err(io::Error::other(format!(
            "it is larger than {} GiB, which is the limit",
            MAX_BYTES >> 30
        ))),
        false => Ok(()),
    };
    check(expected_length)?;
    let mut bytes = Vec::with_capacity(expected_length as usize + 1);
    check(reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// Why a text that has errors may not be one module of IR at all.
pub fn likely_cause(name: &str, text: &str) -> Option<&'static str> {
    let has_line = |starts: &[&str]| {
        text.lines().any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    if has_line(&["; *** IR Dump ", "*** IR Dump "]) {
        return Some(
            "is a dump from `-print-after-all` or the like, not one module; \
             dump with `-print-module-scope` and keep a single pass's output",
        );
    }
    if text.bytes().take(16).any(|byte| byte == 0) {
        return Some("is binary, or UTF-16 without a byte-order mark; save textual IR as UTF-8");
    }
    if text.lines().any(|line| line.trim_start().starts_with("\x1B[")) {
        return Some("holds a terminal's colour codes; save it again with colours turned off");
    }
    if has_line(&["define ", "declare ", "target ", "source_filename", "@", "%", "!"]) {
        return None;
    }
    let extension = Path::new(name).extension().and_then(|extension| extension.to_str());
    let is_c = matches!(extension, Some("c" | "h" | "cc" | "cpp" | "cxx" | "hpp"))
        || has_line(&[
            "#include", "#define", "#if", "typedef ", "static ", "struct ", "int ", "void ",
            "char ",
        ]);
    if extension == Some("rs") {
        Some("looks like Rust source, not LLVM IR; compile it with `rustc --emit=llvm-ir` first")
    } else {
        is_c.then_some(
            "looks like C or C++ source, not LLVM IR; compile it with `clang -S -emit-llvm` first",
        )
    }
}
