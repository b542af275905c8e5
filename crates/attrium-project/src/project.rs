//! A project, and the modules that stand for it in one database.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use attrium::{Database, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::BuiltUnit;
use crate::cache::{Cache, Digest};
use crate::context::Context;
use crate::layout::Layout;
use crate::open_files::{Texts, Unsaved};
use crate::ownership::{Ownership, resolved};
use crate::{
    Build, Error, Files, Language, Observer, Options, Problem, Report, Result, clang, rust,
};

/// A C, C++ or Rust project in one [form](crate::Form), and its modules in one database.
#[derive(Clone, Debug)]
pub struct Project {
    layout: Layout,
    /// The folder that was opened, or that of the file.
    folder: PathBuf,
    options: Options,
    ownership: Ownership,
    units: Vec<Unit>,
    open: Texts,
    /// What the compiler got for the open files, in the build that was last applied.
    compiled: Texts,
    /// Shared with the clones that build.
    memory: Arc<clang::Memory>,
}

/// A translation unit or a crate that compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unit {
    /// Its module's name: a source file, or a crate.
    pub name: String,
    /// Its IR.
    pub module: Module,
    /// What it is written in.
    pub language: Language,
    /// It is the project's own, and no dependency or standard library. It still holds functions from their
    /// headers and generics, which [`Project::owns`] tells apart.
    pub is_own: bool,
    digest: Digest,
    bytes: usize,
}

impl Project {
    /// Whether `path` is named like a source file or a build description, or is a folder with one of the latter.
    pub fn is_project(path: impl AsRef<Path>) -> bool {
        Layout::of(path.as_ref()).is_some()
    }

    /// Opens a folder with a `Cargo.toml`, a `compile_commands.json` or a `build/compile_commands.json`, in
    /// that order; or one of those files; or a single C, C++ or Rust file. Nothing runs yet.
    pub fn open(path: impl AsRef<Path>, options: Options) -> Result<Self> {
        let given = path.as_ref();
        let unreadable = |error| Error::cannot_read(given, error);
        let is_folder = fs::metadata(given).map_err(unreadable)?.is_dir();
        let absolute = std::path::absolute(given).map_err(unreadable)?;
        // A file may be a link, whose own name and place are the ones that count.
        let (folder, path) = match (absolute.parent(), absolute.file_name()) {
            (Some(folder), Some(name)) if !is_folder => {
                (resolved(folder), resolved(folder).join(name))
            }
            _ => (resolved(&absolute), resolved(&absolute)),
        };
        let layout = Layout::of(&path).ok_or_else(|| Error::NotAProject(given.into()))?;
        let ownership = Ownership::of(&folder);
        let (units, open, compiled, memory) = Default::default();
        Ok(Self { layout, folder, options, ownership, units, open, compiled, memory })
    }

    /// Whether it is a Cargo project or a Rust file, and not C or C++.
    pub fn is_rust(&self) -> bool {
        matches!(self.layout, Layout::Cargo(_) | Layout::File(_, Language::Rust))
    }

    /// Whether building may run code from the project, as Cargo's build scripts, macros and settings do, and a
    /// `rust-toolchain.toml`. An editor needs the user's consent for that.
    pub fn runs_project_code(&self) -> bool {
        self.is_rust()
    }

    /// Sets the files that an editor has open, each by its absolute path and with its text there. Later builds compile
    /// C and C++, headers included, from that text; what they make of unsaved text is kept in memory, and never in the
    /// cache. Rust is compiled as it is saved. A file that has never been saved is no part of the build.
    pub fn set_open_files(&mut self, files: impl IntoIterator<Item = (PathBuf, Arc<str>)>) {
        self.open = files.into_iter().collect();
    }

    /// [Builds](Self::build) the project and [applies](Self::apply) the result.
    pub fn refresh(&mut self, db: &mut Database, observer: &dyn Observer) -> Result<Report> {
        let build = self.build(observer)?;
        self.apply(build, db)
    }

    /// Reads the build description again, and compiles the units whose inputs have changed. It needs no database,
    /// so a clone of the project can do it on another thread.
    pub fn build(&self, observer: &dyn Observer) -> Result<Build> {
        self.build_units(None, observer)
    }

    /// Builds only the units of the [open files](Self::set_open_files), so that an editor has something to show while
    /// the rest compiles. `None` if there is no such shortcut: for Rust, for a single file, or if no unit is open.
    pub fn build_open_files(&self, observer: &dyn Observer) -> Result<Option<Build>> {
        if !matches!(self.layout, Layout::Commands(_)) {
            return Ok(None);
        }
        Ok(Some(self.build_units(Some(&self.open), observer)?).filter(|it| !it.units.is_empty()))
    }

    fn build_units(&self, only: Option<&Texts>, observer: &dyn Observer) -> Result<Build> {
        let cache = Cache::open(&self.options)?;
        let saved = |path: &PathBuf| {
            let bytes = Unsaved::default().read(path)?;
            Some((path.clone(), String::from_utf8_lossy(&bytes).into()))
        };
        let (unsaved, texts) = match self.is_rust() {
            true => (Arc::default(), self.open.keys().filter_map(saved).collect()),
            false => (Arc::new(Unsaved::among(&self.open)), self.open.clone()),
        };
        let applied = &self.units.iter().map(|unit| (unit.digest, unit.bytes)).collect();
        let (root, options, unsaved) = (&*self.folder, &self.options, &unsaved);
        let context = Context { root, options, cache: &cache, observer, unsaved, only, applied };
        let build = match &self.layout {
            Layout::Cargo(manifest) => rust::build_cargo(&context, manifest),
            Layout::Commands(file) => clang::build_commands(&context, &self.memory, file),
            Layout::File(file, Language::Rust) => rust::build_file(&context, file),
            Layout::File(file, _) => clang::build_file(&context, &self.memory, file),
        };
        cache.trim();
        let mut build = Build { texts, ..build? };
        cache.parts().iter().for_each(|part| build.ownership.set(part, false));
        build.inputs.sort();
        build.inputs.dedup();
        Ok(build)
    }

    /// Makes the modules in `db` those of `build`, links them, and trusts their ODR bodies. Only the functions that
    /// changed are analysed again. A unit that no longer compiles loses its module, since its facts would be stale.
    ///
    /// `db` must be the same database each time, and no other build may have been applied since this one began.
    pub fn apply(&mut self, build: Build, db: &mut Database) -> Result<Report> {
        let Build { mut units, ownership, mut report, texts, .. } = build;
        let applied = FxHashMap::from_iter(self.units.iter().map(|unit| (unit.digest, unit)));
        for BuiltUnit { name, ir, .. } in units.iter_mut().filter(|unit| unit.ir.is_applied) {
            let outdated =
                || Error::Invalid("another build has been applied since this one began".into());
            let holder = applied.get(&ir.digest).ok_or_else(outdated)?;
            if holder.name != *name {
                ir.text = db.text(holder.module)?;
            }
        }
        let known: FxHashMap<String, usize> =
            self.units.iter().enumerate().map(|(index, unit)| (unit.name.clone(), index)).collect();
        let mut namesakes = FxHashMap::<String, usize>::default();
        let mut current = Vec::new();
        for BuiltUnit { name, language, is_own, ir } in units {
            let count = namesakes.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
            let name = if *count == 1 { name } else { format!("{name} ({count})") };
            if ir.text.len() > Database::MAX_TEXT_BYTES {
                let reason = attrium::Error::TooLarge.to_string();
                report.problems.push(Problem::failure(&name, reason));
                continue;
            }
            // `self.units` follows each step, so that it is still true if the next one fails.
            let (digest, bytes) = (ir.digest, ir.bytes);
            let unit = match known.get(&name).map(|&index| &mut self.units[index]) {
                Some(unit) => {
                    if unit.digest != digest {
                        db.set_text(unit.module, ir.text)?;
                    }
                    *unit = Unit { name, module: unit.module, language, is_own, digest, bytes };
                    unit.clone()
                }
                None => {
                    let module = db.add_module(&name, ir.text)?;
                    self.units
                        .push_mut(Unit { name, module, language, is_own, digest, bytes })
                        .clone()
                }
            };
            current.push(unit);
        }
        let kept = FxHashSet::from_iter(current.iter().map(|unit| unit.module));
        for gone in self.units.iter().filter(|unit| !kept.contains(&unit.module)) {
            match db.remove_module(gone.module) {
                Ok(()) | Err(attrium::Error::ModuleRemoved) => {}
                Err(error) => return Err(error.into()),
            }
        }
        db.set_linked(true);
        db.set_trusts_odr(true);
        (self.units, self.ownership, self.compiled) = (current, ownership, texts);
        Ok(report)
    }

    /// Whether applying `build` would lose a unit because it no longer compiles. An editor then keeps what it has.
    pub fn would_lose_units(&self, build: &Build) -> bool {
        let built = FxHashSet::from_iter(build.units.iter().map(|unit| &*unit.name));
        // The second unit of a name has a number after it.
        let is_built = |name: &str| {
            built.contains(name) || name.rsplit_once(" (").is_some_and(|it| built.contains(it.0))
        };
        !build.report.is_complete() && !self.units.iter().all(|unit| is_built(&unit.name))
    }

    /// Its own files and their text, for a [`Program`](attrium::source::Program).
    pub fn files(&self) -> Files {
        Files::new(&self.ownership, &self.compiled)
    }

    /// The folder to which the project's files are relative. After a build it may be above the one that was
    /// opened, if that was a build folder or one package of several.
    pub fn root(&self) -> &Path {
        self.ownership.root()
    }

    /// Whether a source file is the project's own, and not that of a dependency or the system. A relative path
    /// starts at the [root](Self::root).
    pub fn owns(&self, path: impl AsRef<Path>) -> bool {
        self.ownership.owns(path.as_ref())
    }

    /// A file's path from the [root](Self::root), or its absolute path if it is outside.
    pub fn relative(&self, path: impl AsRef<Path>) -> PathBuf {
        self.ownership.relative(path.as_ref())
    }

    /// The units of the build that was last applied, with those of dependencies.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The modules of the project's own units.
    pub fn own_modules(&self) -> Vec<Module> {
        self.units.iter().filter(|unit| unit.is_own).map(|unit| unit.module).collect()
    }
}
