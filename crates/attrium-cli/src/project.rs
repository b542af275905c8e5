//! Opens a C, C++ or Rust project, with the options that say how to build it.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Once;

use attrium::{Database, Severity};
use attrium_project::{Error, Form, Options, Problem, Project};
use clap::{Args, ValueHint};

use crate::failure::{Failure, Outcome};
use crate::{progress, report};

const HEADING: &str = "Project options";

#[derive(Args, Clone, Default)]
pub struct BuildOptions {
    /// Read the code as the build optimises it, which has no variables
    #[arg(long, help_heading = HEADING)]
    pub optimized: bool,
    /// Compile for this target [default: the build's own]
    #[arg(long, value_name = "TRIPLE", help_heading = HEADING)]
    target: Option<String>,
    /// The clang for C and C++ [default: $ATTRIUM_CLANG, `clang`, or the newest `clang-N`]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName, help_heading = HEADING)]
    clang: Option<PathBuf>,
    /// One more flag for C and C++, such as -DNDEBUG or -Iinclude; may be repeated
    #[arg(long = "cflag", value_name = "FLAG", allow_hyphen_values = true, help_heading = HEADING)]
    cflags: Vec<String>,
    /// Cargo: only this package; may be repeated
    #[arg(short, long = "package", value_name = "SPEC", help_heading = HEADING)]
    packages: Vec<String>,
    /// Cargo: every package of the workspace
    #[arg(long, help_heading = HEADING)]
    workspace: bool,
    /// Cargo: not this package; may be repeated
    #[arg(long, value_name = "SPEC", requires = "workspace", help_heading = HEADING)]
    exclude: Vec<String>,
    /// Cargo: turn these features on
    #[arg(short = 'F', long, help_heading = HEADING)]
    features: Vec<String>,
    /// Cargo: turn every feature on
    #[arg(long, help_heading = HEADING)]
    all_features: bool,
    /// Cargo: leave the default features off
    #[arg(long, help_heading = HEADING)]
    no_default_features: bool,
    /// Cargo: the profile [default: release]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    profile: Option<String>,
    /// Cargo: the release profile, which is the default
    #[arg(long, conflicts_with = "profile", help_heading = HEADING)]
    release: bool,
    /// Cargo: only the library
    #[arg(long, help_heading = HEADING)]
    lib: bool,
    /// Cargo: only this program; may be repeated
    #[arg(long = "bin", value_name = "NAME", help_heading = HEADING)]
    bins: Vec<String>,
    /// Cargo: only this example; may be repeated
    #[arg(long = "example", value_name = "NAME", help_heading = HEADING)]
    examples: Vec<String>,
    /// Cargo: do not use the network
    #[arg(long, help_heading = HEADING)]
    offline: bool,
    /// Cargo: fail if Cargo.lock is missing or out of date
    #[arg(long, help_heading = HEADING)]
    locked: bool,
}

/// What a command was given, as far as that decides which options apply.
#[derive(Clone, Copy)]
pub enum Input {
    Ir,
    Clang,
    Cargo,
    RustFile,
}

impl BuildOptions {
    /// Builds the project into `db`, and prints what went wrong.
    pub fn load(&self, path: &Path, db: &mut Database) -> Result<(Project, Outcome), Failure> {
        let mut project = Project::open(path, self.options()?)?;
        self.warn_of_ignored(match project.is_rust() {
            false => Input::Clang,
            true if path.extension().is_some_and(|it| it == "rs") && !path.is_dir() => {
                Input::RustFile
            }
            true => Input::Cargo,
        });
        let build = progress::show_build(|observer| project.build(observer))?;
        let built = progress::show("Reading", || project.apply(build, db))?;
        print(&built.problems);
        Ok((project, if built.is_complete() { Outcome::Success } else { Outcome::Faulty }))
    }

    /// Names the options that were given and do nothing to `input`.
    pub fn warn_of_ignored(&self, input: Input) {
        // `diff` opens two inputs with the same options.
        static WARNING: Once = Once::new();
        let of_projects = [("--optimized", self.optimized), ("--target", self.target.is_some())];
        let of_clang = [("--clang", self.clang.is_some()), ("--cflag", !self.cflags.is_empty())];
        let of_cargo = [
            ("--package", !self.packages.is_empty()),
            ("--workspace", self.workspace),
            ("--exclude", !self.exclude.is_empty()),
            ("--features", !self.features.is_empty()),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--profile", self.profile.is_some()),
            ("--release", self.release),
            ("--lib", self.lib),
            ("--bin", !self.bins.is_empty()),
            ("--example", !self.examples.is_empty()),
            ("--offline", self.offline),
            ("--locked", self.locked),
        ];
        let (what, ignored) = match input {
            Input::Ir => ("IR", [&of_projects[..], &of_clang, &of_cargo].concat()),
            Input::Clang => ("C and C++", of_cargo.to_vec()),
            Input::Cargo => ("a Cargo project", of_clang.to_vec()),
            Input::RustFile => ("a single Rust file", [&of_clang[..], &of_cargo].concat()),
        };
        let given = ignored.iter().filter(|(_, is_given)| *is_given);
        let names = Vec::from_iter(given.map(|(name, _)| format!("`{name}`")));
        let subject = match &names[..] {
            [] => return,
            [only] => format!("{only} has"),
            [most @ .., last] => format!("{} and {last} have", most.join(", ")),
        };
        WARNING.call_once(|| report::warning(&format!("{subject} no effect on {what}")));
    }

    fn options(&self) -> Result<Options, Failure> {
        let given = self.clone();
        let mut options = Options::default();
        options.form = if given.optimized { Form::Optimized } else { Form::Unoptimized };
        options.jobs = rayon::current_num_threads().try_into().ok();
        options.clang = given.clang.or(options.clang);
        (options.clang_flags, options.target) = (given.cflags, given.target);
        if let Some(limit) = env::var_os("ATTRIUM_CACHE_MIB").filter(|limit| !limit.is_empty()) {
            let limit = limit.to_str().and_then(|limit| limit.parse::<u64>().ok());
            let limit =
                limit.ok_or_else(|| Failure::new("ATTRIUM_CACHE_MIB is no whole number"))?;
            options.cache_limit = limit.saturating_mul(1 << 20);
        }
        let cargo = &mut options.cargo;
        (cargo.packages, cargo.workspace, cargo.exclude) =
            (given.packages, given.workspace, given.exclude);
        (cargo.features, cargo.all_features, cargo.no_default_features) =
            (given.features, given.all_features, given.no_default_features);
        (cargo.lib, cargo.bins, cargo.examples) = (given.lib, given.bins, given.examples);
        (cargo.profile, cargo.offline, cargo.locked) = (given.profile, given.offline, given.locked);
        Ok(options)
    }
}

/// One mistake in a header can fail every unit, so each error is shown once.
fn print(problems: &[Problem]) {
    let mut shown = HashSet::new();
    for Problem { severity, message, output, .. } in problems {
        // These are clang's forms. A missing header is one error, wherever it is included.
        let errors = Vec::from_iter(output.lines().filter_map(|line| {
            let missing = line.split_once(": fatal error: ").map(|(_, cause)| cause);
            missing.or(line.contains(": error: ").then_some(line))
        }));
        if errors.is_empty() || shown.insert(errors) {
            report::verbatim(output);
        }
        match severity {
            Severity::Error => report::error(message),
            _ => report::warning(message),
        }
    }
    if problems.iter().any(|problem| problem.output.contains("' file not found")) {
        report::note("if the build generates a missing header, run the build once");
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        let (message, output) = text.split_once('\n').unwrap_or((&text, ""));
        report::verbatim(output);
        Self::new(message)
    }
}
