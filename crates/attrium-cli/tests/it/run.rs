//! Runs the binary in a directory of its own.

use std::fmt;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct Sandbox(TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for (name, contents) in files {
            fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
            fs::write(sandbox.path(name), contents).unwrap();
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `arguments` are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_attrium"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

#[cfg(unix)]
impl Sandbox {
    /// Runs a script in which `attrium` is the binary.
    pub fn shell(&self, script: &str) -> Run {
        let script = format!("attrium() {{ \"$ATTRIUM\" \"$@\"; }}; {script}");
        let mut command = Command::new("sh");
        command.args(["-c", &script]).current_dir(self.0.path()).env("NO_COLOR", "1");
        Run::of(command.env("ATTRIUM", env!("CARGO_BIN_EXE_attrium")))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<std::ffi::OsString> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.stderr.is_empty() { "" } else { "--- stderr\n" };
        write!(f, "exit {}\n{}{separator}{}", self.status, self.stdout, self.stderr)
    }
}
