//! The user's clang, and what it makes of a set of flags.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use attrium_io::{on_path, versions_on_path};

use crate::cache::Digest;
use crate::context::Context;
use crate::process::{self, Output};
use crate::{Error, Result};

const HOW_TO_INSTALL: &str = "install it (`apt install clang`, `dnf install clang` or \
                              `brew install llvm`), or name one with --clang or ATTRIUM_CLANG";

pub(super) struct Clang(PathBuf);

/// Clang with one set of driver flags.
#[derive(Clone)]
pub(super) struct Setup {
    /// Those that it accepts.
    pub flags: Vec<String>,
    /// Those that only another compiler knows.
    pub rejected: Vec<String>,
    /// Where it looks for headers of its own accord, including folders that do not exist.
    pub folders: Vec<PathBuf>,
    /// It changes with the program, its configuration files, the environment variables that it obeys, the standard
    /// library that it finds, and what `-march=native` means.
    pub identity: Digest,
}

impl Clang {
    pub fn find(chosen: Option<&Path>) -> Result<Self> {
        let found = match chosen {
            Some(path) if path.components().count() > 1 => std::path::absolute(path).ok(),
            Some(name) => on_path(&name.to_string_lossy()),
            None => on_path("clang").or_else(|| versions_on_path("clang").into_iter().next()),
        };
        found.map(Self).ok_or_else(|| {
            let name = chosen.unwrap_or(Path::new("clang")).display();
            Error::MissingTool(format!(
                "C and C++ need `{name}`, which is missing; {HOW_TO_INSTALL}"
            ))
        })
    }

    pub fn run(&self, context: &Context, arguments: impl FnOnce(&mut Command)) -> Result<Output> {
        let mut command = Command::new(&self.0);
        // Debug information then has the project's files relative to its root.
        command.current_dir(context.root).env("PWD", context.root);
        arguments(command.args(["-fno-crash-diagnostics", "-fno-color-diagnostics"]));
        process::run(&mut command, context.observer, HOW_TO_INSTALL)
    }

    /// It changes when the program is replaced.
    pub fn stamp(&self) -> Digest {
        Digest::of_value(&(
            &self.0,
            fs::metadata(&self.0).ok().map(|it| (it.len(), it.modified().ok())),
        ))
    }

    /// Preprocesses nothing, verbosely. The inner error is clang's message.
    pub fn set_up(
        &self,
        context: &Context,
        flags: &[String],
    ) -> Result<std::result::Result<Setup, String>> {
        let (mut flags, mut rejected) = (flags.to_vec(), Vec::new());
        loop {
            let output = self.run(context, |it| _ = it.args(&flags).args(["-v", "-E", "-"]))?;
            if output.is_success {
                let identity = Digest::of_value(&(self.stamp(), &flags, &output.stderr));
                let folders = searched(&output.stderr).map(|it| context.root.join(it)).collect();
                return Ok(Ok(Setup { flags, rejected, folders, identity }));
            }
            let errors = Vec::from_iter(output.stderr.lines().filter(|it| it.contains("error: ")));
            let is_rejected = |flag: &mut String| errors.iter().any(|line| rejects(line, flag));
            let count = rejected.len();
            rejected.extend(flags.extract_if(.., is_rejected));
            if rejected.len() == count {
                return Ok(Err(if errors.is_empty() { output.stderr } else { errors.join("\n") }));
            }
        }
    }
}

/// Whether clang lacks the flag itself. A value that it lacks, such as a processor, stays an error.
fn rejects(error: &str, flag: &str) -> bool {
    let name = flag.split_inclusive('=').next().unwrap_or(flag);
    (flag.starts_with("-f") || flag.starts_with("-m"))
        && (error.contains("unknown argument") || error.contains("unsupported option"))
        && error.split('\'').nth(1).is_some_and(|quoted| quoted == flag || quoted == name)
}

fn searched(verbose: &str) -> impl Iterator<Item = &str> {
    let ignored = verbose.lines().filter(|line| line.starts_with("ignoring "));
    let listed = verbose.lines().skip_while(|line| !line.starts_with("#include "));
    let listed = listed.filter_map(|line| line.strip_prefix(' '));
    (ignored.filter_map(|line| line.split_once('"')?.1.strip_suffix('"')))
        .chain(listed.map(|line| line.trim_end_matches(" (framework directory)")))
}
