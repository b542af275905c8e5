//! How large a project may be. All of it is held in memory, so a larger one is refused before any analysis.

use std::path::Path;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    /// In a `compile_commands.json`.
    pub entries: usize,
    /// Of a `compile_commands.json`, with each response file as often as it is named.
    pub command_bytes: u64,
    /// Of all units together.
    pub ir_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { entries: 100_000, command_bytes: 1 << 30, ir_bytes: 4 << 30 }
    }
}

const FEWER_ENTRIES: &str = "pass a compile_commands.json that lists only a part of the project";

impl Limits {
    pub fn check_entries(&self, path: &Path, count: usize) -> Result<()> {
        let (path, most) = (path.display(), self.entries);
        refuse_if(count > most, || {
            format!("{path} has {count} entries, and the limit is {most}; {FEWER_ENTRIES}")
        })
    }

    pub fn check_commands(&self, path: &Path, bytes: u64) -> Result<()> {
        refuse_if(bytes > self.command_bytes, || {
            let (path, most) = (path.display(), self.command_bytes >> 20);
            format!(
                "{path} and its response files are larger than {most} MiB, which is the limit; {FEWER_ENTRIES}"
            )
        })
    }

    pub fn check_clang_ir(&self, bytes: u64) -> Result<()> {
        self.check_ir(bytes, FEWER_ENTRIES)
    }

    pub fn check_cargo_ir(&self, bytes: u64) -> Result<()> {
        self.check_ir(bytes, "choose fewer packages with --package")
    }

    fn check_ir(&self, bytes: u64, advice: &str) -> Result<()> {
        refuse_if(bytes > self.ir_bytes, || {
            let most = self.ir_bytes >> 20;
            format!("the project's IR is larger than {most} MiB, which is the limit; {advice}")
        })
    }
}

fn refuse_if(is_past: bool, message: impl FnOnce() -> String) -> Result<()> {
    if is_past { Err(Error::Invalid(message())) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use attrium::Database;
    use serde_json::json;
    use tempfile::TempDir;

    use super::*;
    use crate::{Options, Project};

    fn open(folder: &TempDir, limits: Limits) -> Project {
        let cache_folder = Some(folder.path().join("cache"));
        let options =
            Options { limits, cache_folder, jobs: 1.try_into().ok(), ..Options::default() };
        Project::open(folder.path(), options).unwrap()
    }

    fn refusal(project: &Project) -> String {
        project.build(&()).unwrap_err().to_string()
    }

    /// None of the files exists yet.
    fn listing(units: usize, command: &str) -> TempDir {
        let folder = TempDir::new().unwrap();
        let entry =
            |unit| json!({"directory": ".", "file": format!("{unit}.c"), "command": command});
        let entries = json!(Vec::from_iter((0..units).map(entry)));
        fs::write(folder.path().join("compile_commands.json"), entries.to_string()).unwrap();
        folder
    }

    #[test]
    fn too_many_entries_are_refused() {
        let message = refusal(&open(&listing(100_001, "cc"), Limits::default()));
        assert!(
            message.contains("has 100001 entries, and the limit is 100000; pass a"),
            "{message}"
        );
    }

    #[test]
    fn a_huge_listing_is_refused_unread() {
        let folder = listing(0, "");
        let file = fs::File::create(folder.path().join("compile_commands.json")).unwrap();
        file.set_len((1 << 30) + 1).unwrap();
        let message = refusal(&open(&folder, Limits::default()));
        assert!(message.ends_with("it is larger than 1024 MiB, which is the limit"), "{message}");
    }

    #[test]
    fn a_response_file_counts_each_time_that_it_is_named() {
        let folder = listing(3, "cc @flags");
        fs::write(folder.path().join("flags"), " ".repeat(400 << 10)).unwrap();
        let message =
            refusal(&open(&folder, Limits { command_bytes: 1 << 20, ..Limits::default() }));
        assert!(message.contains("and its response files are larger than 1 MiB"), "{message}");
    }

    #[test]
    fn too_much_ir_from_cargo_is_refused() {
        let folder = TempDir::new().unwrap();
        let manifest = "[workspace]\n[package]\nname = 'a'\nedition = '2024'\n[lib]\npath = 'a.rs'";
        fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        fs::write(folder.path().join("a.rs"), "").unwrap();
        let message = refusal(&open(&folder, Limits { ir_bytes: 0, ..Limits::default() }));
        assert!(message.ends_with("the limit; choose fewer packages with --package"), "{message}");
    }

    mod clang {
        use super::*;

        #[test]
        #[ignore = "needs clang"]
        fn compiling_stops_at_too_much_ir_wherever_the_rest_comes_from() {
            let folder = listing(6, "cc");
            let write = |unit: usize, kibibytes: usize| {
                let text = format!("char text{unit}[] = \"{}\";", "a".repeat(kibibytes << 10));
                fs::write(folder.path().join(format!("{unit}.c")), text).unwrap();
            };
            let limits = Limits { ir_bytes: 1 << 20, ..Limits::default() };
            let is_refused =
                |it: &Project| refusal(it).starts_with("the project's IR is larger than 1 MiB");

            (0..6).for_each(|unit| write(unit, 400));
            let mut project = open(&folder, limits);
            assert!(is_refused(&project));
            assert_eq!(fs::read_dir(folder.path().join("cache/units")).unwrap().count(), 3);

            (0..6).for_each(|unit| write(unit, 150));
            project.refresh(&mut Database::new(), &()).unwrap();
            write(0, 400);
            // The other five are in the first one's database, and in the cache for the second.
            assert!(is_refused(&project) && is_refused(&open(&folder, limits)));
        }
    }
}
