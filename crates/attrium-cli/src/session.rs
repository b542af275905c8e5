//! The database that a command works on, and the arguments that every analysing command takes.

use std::collections::HashSet;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use attrium::{Database, Diagnostic, Function, FunctionSearch, Module, Name, Severity, Snapshot};
use attrium_io::{Source, likely_cause, printable};
use attrium_project::{Files, Project};
use clap::{Args, ValueHint};

use crate::failure::{Failure, Outcome};
use crate::output::{HEADING, styled};
use crate::project::{BuildOptions, Input};
use crate::{progress, report};

/// How many diagnostics of one file are printed unless `check` is told otherwise.
pub const MAX_DIAGNOSTICS: usize = 1000;

/// One or more files, and how to read them.
#[derive(Args)]
pub struct Inputs {
    /// A project's folder, a source file, or files of LLVM IR; `-` is standard input
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub mode: Mode,
}

#[derive(Args, Clone, Default)]
pub struct Mode {
    /// Give each declaration the facts of its definition in another of the files
    #[arg(long)]
    pub link: bool,
    /// Trust weak and ODR bodies, which the linker may replace; the facts are then for reading only
    #[arg(long)]
    pub as_written: bool,
    #[command(flatten)]
    pub build: BuildOptions,
}

/// Which definitions a command is about.
#[derive(Args)]
pub struct Selection {
    /// Only this function: a symbol, or the end of a C++ or Rust path; may be repeated
    #[arg(short, long = "function", value_name = "NAME")]
    pub functions: Vec<String>,
}

pub struct Session {
    /// Never dropped: the process is about to end, and freeing a large module takes a noticeable time.
    pub db: ManuallyDrop<Database>,
    /// In the order of the arguments. Of a project, its own: `db` also has those of its dependencies.
    pub modules: Vec<Module>,
    /// The modules that had bytes which could not be decoded.
    pub lossy: Vec<Module>,
    /// What the modules were compiled from, unless they were given as IR.
    pub project: Option<Project>,
    /// Whether all of the project compiled.
    built: Outcome,
}

impl Inputs {
    pub fn open(&self) -> Result<Session, Failure> {
        Session::open(&self.files, &self.mode)
    }
}

impl Session {
    fn new(mode: &Mode) -> Self {
        let mut db = ManuallyDrop::new(Database::new());
        db.set_linked(mode.link);
        db.set_as_written(mode.as_written);
        Self { db, modules: Vec::new(), lossy: Vec::new(), project: None, built: Outcome::Success }
    }

    /// Opens files of IR, or one project: a folder or a source file.
    pub fn open(paths: &[PathBuf], mode: &Mode) -> Result<Self, Failure> {
        let Some(path) = paths.iter().find(|path| path.is_dir() || Project::is_project(path))
        else {
            return Self::open_ir(paths, mode);
        };
        if paths.len() > 1 {
            return Err(Failure::new(format_args!(
                "{} must be the only input; to read several source files together, list them in a \
                 compile_commands.json",
                path.display()
            )));
        }
        let mut session = Self::new(mode);
        let (project, built) = mode.build.load(path, &mut session.db)?;
        Ok(Self { modules: project.own_modules(), project: Some(project), built, ..session })
    }

    /// Reads each file as text or bitcode, whatever its name.
    pub fn open_ir(paths: &[PathBuf], mode: &Mode) -> Result<Self, Failure> {
        mode.build.warn_of_ignored(Input::Ir);
        let mut session = Self::new(mode);
        for path in paths {
            let Source { name, text, is_lossy } = Source::read(path).map_err(Failure::new)?;
            let module = progress::show("Reading", || session.db.add_module(name, text))?;
            session.modules.push(module);
            session.lossy.extend(is_lossy.then_some(module));
        }
        Ok(session)
    }

    /// `None` unless it is on a project.
    pub fn files(&self) -> Option<Files> {
        self.project.as_ref().map(Project::files)
    }

    /// Prints the problems in the text of every module. A project's text is the compiler's and not the user's,
    /// and its programs may each define `main`, so only a unit that did not compile is a fault there.
    pub fn check(&self) -> Result<Outcome, Failure> {
        if self.project.is_some() {
            return Ok(self.built);
        }
        let mut outcome = Outcome::Success;
        for &module in &self.modules {
            let diagnostics = progress::show("Checking", || self.db.diagnostics(module))?;
            outcome = outcome.max(self.report(module, diagnostics, MAX_DIAGNOSTICS)?);
        }
        Ok(outcome)
    }

    /// Prints up to `limit` of a module's diagnostics, which are in the order of its text.
    pub fn report(
        &self,
        module: Module,
        mut diagnostics: Vec<Diagnostic>,
        limit: usize,
    ) -> Result<Outcome, Failure> {
        if diagnostics.is_empty() {
            return Ok(Outcome::Success);
        }
        let (name, text) = (self.db.module_name(module)?, self.db.text(module)?);
        let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
        let errors = diagnostics.iter().filter(|diagnostic| is_error(diagnostic)).count();
        let cause = likely_cause(name, &text);
        if let Some(cause) = cause.filter(|_| errors > 0) {
            report::error(&format!("{name} {cause}"));
            return Ok(Outcome::Faulty);
        }
        let hidden = diagnostics.len().saturating_sub(limit);
        if hidden > 0 {
            // Warnings must not crowd out errors.
            diagnostics.sort_by_key(|diagnostic| !is_error(diagnostic));
            diagnostics.truncate(limit);
            diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
        }
        report::diagnostics(name, &text, &diagnostics);
        if hidden > 0 {
            report::note(&format!(
                "{hidden} more not shown; `attrium check --max-diagnostics N` shows more"
            ));
        }
        if errors == 0 {
            cause.inspect(|cause| report::note(&format!("{name} {cause}")));
            return Ok(Outcome::Success);
        }
        if self.lossy.contains(&module) {
            report::note(&format!(
                "{name} has bytes that are not valid UTF-8, which were read as U+FFFD"
            ));
        }
        report::error(&format!("{name} has {}", report::counted(errors, "error")));
        Ok(Outcome::Faulty)
    }

    /// The chosen definitions. With none chosen, that is all of them.
    pub fn select(&self, selection: &Selection) -> Result<Vec<Function>, Failure> {
        let mut functions = Vec::new();
        for &module in self.modules.iter().filter(|_| selection.functions.is_empty()) {
            functions.extend(self.db.functions(module)?);
        }
        for name in &selection.functions {
            let mut found = self.find(name)?;
            found.retain(|function| !functions.contains(function));
            functions.extend(found);
        }
        Ok(functions)
    }

    /// Prints the problems of the chosen definitions. With none chosen, that is every problem.
    ///
    /// Analysing first is faster: each body is then parsed just before it is needed, and is still in the cache.
    pub fn check_selection(&self, selection: &Selection) -> Result<Outcome, Failure> {
        if selection.functions.is_empty() || self.project.is_some() {
            return self.check();
        }
        let mut outcome = Outcome::Success;
        for function in self.select(selection)? {
            let diagnostics = self.db.function_diagnostics(function)?;
            outcome = outcome.max(self.report(function.module(), diagnostics, MAX_DIAGNOSTICS)?);
        }
        Ok(outcome)
    }

    /// What the user means by `name`. Never empty.
    fn find(&self, name: &str) -> Result<Vec<Function>, Failure> {
        let (mut message, candidates) = match self.db.find_functions(name)? {
            FunctionSearch::Found(functions) => return Ok(functions),
            FunctionSearch::Ambiguous(functions) => (format!("`{name}` is ambiguous"), functions),
            other => {
                // An error in the text may be why.
                self.check()?;
                let near = if let FunctionSearch::Missing(near) = other { near } else { vec![] };
                (format!("there is no function named `{name}`"), near)
            }
        };
        // The instances of a Rust function can share one name.
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        for function in candidates {
            let name = self.db.function_name(function)?.readable();
            names.extend(seen.insert(name.clone()).then_some(name));
        }
        message += match names.len() {
            0 => "",
            1 => "; did you mean this?",
            _ => "; did you mean one of these?",
        };
        Err(Failure::Choice(message, names))
    }

    /// Asks about each function on all threads, and gives the answers in order.
    pub fn map_functions<T: Send>(
        &self,
        functions: &[Function],
        ask: impl Fn(&Snapshot, Function) -> attrium::Result<T> + Sync,
    ) -> Result<Vec<T>, Failure> {
        Ok(analysing(functions, || self.db.map_functions(functions, ask))?)
    }
}

/// Shows progress during `work` on `functions`.
pub fn analysing<T>(functions: &[Function], work: impl FnOnce() -> T) -> T {
    progress::show(&format!("Analysing {}", report::counted(functions.len(), "function")), work)
}

/// The line above a function's facts: its name, demangled too if it can be, and its file if there are several.
pub fn heading(db: &Snapshot, function: Function) -> attrium::Result<String> {
    heading_as(db, function, &db.function_name(function)?)
}

/// The [`heading`] of a function that goes by `name`.
pub fn heading_as(db: &Snapshot, function: Function, name: &Name) -> attrium::Result<String> {
    let spelled = name.to_string();
    let mut line = match name.demangled() {
        Some(demangled) => {
            format!("{}  {}", styled(HEADING, printable(&demangled)), printable(&spelled))
        }
        None => styled(HEADING, printable(&spelled)).to_string(),
    };
    if db.module_count() > 1 {
        line += &format!("  in {}", printable(db.module_name(function.module())?));
    }
    Ok(line)
}
