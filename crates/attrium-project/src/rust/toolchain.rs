//! The Rust compiler that a folder gets, and the flags that make it emit IR.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::context::Context;
use crate::{Error, Form, Result, process};

pub(super) const HOW_TO_INSTALL: &str = "install Rust from https://rustup.rs";

/// With one unit of code generation a crate is one module. Without `link-dead-code`, a small public function is
/// left for its callers to compile. Cargo reads some of rustc's warnings, so they must not be turned off.
pub(super) const IR_FLAGS: [&str; 4] =
    ["--emit=llvm-ir", "-Ccodegen-units=1", "-Clink-dead-code", "--cap-lints=warn"];

pub(super) fn debug_flag(form: Form) -> &'static str {
    match form {
        Form::Unoptimized => "-Cdebuginfo=2",
        Form::Optimized => "-Cdebuginfo=line-tables-only",
    }
}

#[derive(Hash)]
pub(super) struct Toolchain {
    pub rustc: PathBuf,
    version: String,
    pub target: String,
    pub sysroot: PathBuf,
}

impl Toolchain {
    /// For the host, if there is no `target`.
    pub fn new(context: &Context, rustc: &Path, target: Option<&str>) -> Result<Self> {
        let ask = |question| {
            let mut command = Command::new(rustc);
            command.arg(question).current_dir(context.root);
            let output = process::run(&mut command, context.observer, HOW_TO_INSTALL)?;
            match output.is_success {
                true => Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned()),
                false => Err(Error::MissingTool(format!("rustc does not run\n{}", output.stderr))),
            }
        };
        let (version, sysroot) = (ask("-vV")?, ask("--print=sysroot")?.into());
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
        Ok(Self { rustc: rustc.into(), target: target.unwrap_or(host).into(), version, sysroot })
    }

    pub fn libraries(&self) -> PathBuf {
        self.sysroot.join("lib/rustlib").join(&self.target).join("lib")
    }
}
