//! One project: its database, its builds, and how far its answers can be believed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use attrium::contracts::Contracts;
use attrium::source::SourceFiles;
use attrium::{Database, Function, Severity};
use attrium_ide::source::LineMap;
use attrium_project::{Error, Problem, Project};

use super::check::Checked;
use super::contracts::ContractFile;
use super::discover::is_unit;
use super::document::Document;
use super::inputs::Inputs;
use super::jobs::{Built, Job};
use super::view::Analysis;
use crate::client::{BUG, Client};
use crate::edits::PAUSE;
use crate::progress::Progress;
use crate::settings::BuildSettings;
use crate::uri::file_name;

/// Looking for changed files takes at most one part in this many of the time.
const SURVEY_SHARE: u32 = 20;
/// A build script may write a different file at every run.
const MOST_OUTDATED_BUILDS: u32 = 3;

pub struct OpenProject {
    /// What was opened.
    path: PathBuf,
    pub project: Project,
    pub db: Database,
    /// Of the last build that was applied.
    pub analysis: Option<Arc<Analysis>>,
    /// The last findings, which may be about an earlier analysis.
    pub checked: Option<Checked>,
    pub check: Option<Job>,
    /// Where the last edit was. Handles outlast a build.
    pub edited_functions: Vec<Function>,
    /// When to start the next build.
    pub due: Option<Instant>,
    pub job: Option<Job>,
    pub progress: Option<Progress>,
    /// The next build is of the open files alone.
    pub open_files_first: bool,
    /// A build of all units has been applied.
    pub is_loaded: bool,
    /// Why the last build was not applied.
    failure: Option<String>,
    /// The documents that had been edited when the builds began to fail.
    blamed: Option<Vec<PathBuf>>,
    /// What the applied build lacks.
    gap: Option<String>,
    pub inputs: Inputs,
    /// How many builds in a row have had an input change under them.
    outdated_builds: u32,
    next_survey: Instant,
}

#[derive(Clone, PartialEq)]
pub struct Status {
    pub state: &'static str,
    pub message: String,
}

impl Status {
    pub fn new(state: &'static str, message: impl Into<String>) -> Self {
        Self { state, message: message.into() }
    }

    /// Whether what is shown may not be about the text in the editor, or about all of it.
    pub fn is_stale(&self) -> bool {
        matches!(self.state, "loading" | "stale")
    }
}

impl OpenProject {
    pub fn open(path: &Path, settings: &BuildSettings) -> Result<Self, Error> {
        let project = Project::open(path, settings.options())?;
        if project.runs_project_code() && !settings.cargo.enable {
            return Err(Error::Invalid(format!("{} needs `cargo.enable`", path.display())));
        }
        let mut db = Database::new();
        db.set_as_written(settings.as_written);
        db.set_ignores_tbaa(settings.ignore_tbaa);
        Ok(Self {
            path: path.into(),
            project,
            db,
            analysis: None,
            checked: None,
            check: None,
            edited_functions: Vec::new(),
            due: Some(Instant::now()),
            job: None,
            progress: None,
            open_files_first: true,
            is_loaded: false,
            failure: None,
            blamed: None,
            gap: None,
            inputs: Inputs::default(),
            outdated_builds: 0,
            next_survey: Instant::now(),
        })
    }

    /// Kills the running build, and plans another.
    pub fn outdate(&mut self, pause: Duration) {
        (self.job, self.due, self.open_files_first) =
            (None, Some(Instant::now() + pause), !self.is_loaded);
    }

    /// Whether the last build did not go through whole. Its inputs are then not all known.
    pub fn has_problems(&self) -> bool {
        self.failure.is_some() || self.gap.is_some()
    }

    /// Whether the findings are those of the current analysis.
    pub fn is_checked(&self) -> bool {
        self.checked
            .as_ref()
            .zip(self.analysis.as_ref())
            .is_some_and(|(checked, it)| Arc::ptr_eq(&checked.analysis, it))
    }

    /// Plans another build, after the one that is running. That may be what changes the files.
    pub fn build_again(&mut self) {
        self.due = Some(Instant::now() + PAUSE);
    }

    /// When the next build can start.
    pub fn deadline(&self) -> Option<Instant> {
        self.due.filter(|_| self.job.is_none())
    }

    /// Whether an input has changed since the last build. One that is running finds that out for itself.
    pub fn survey(&mut self, documents: &[&Document], is_urgent: bool) -> bool {
        let start = Instant::now();
        if self.job.is_some() || start < self.next_survey && !is_urgent {
            return false;
        }
        let has_changed = self.inputs.refresh().iter().any(|it| !is_overlaid(it, documents));
        self.next_survey = Instant::now() + start.elapsed() * SURVEY_SHARE;
        has_changed
    }

    /// Returns whether the database has changed.
    pub fn finish(
        &mut self,
        outcome: Result<Box<Built>, Error>,
        documents: &[&Document],
        client: &Client,
    ) -> bool {
        self.job = None;
        let Built { build, is_partial, inputs, changed_meanwhile } = match outcome {
            Ok(built) => *built,
            Err(error) => return self.fail(error.to_string(), client),
        };
        self.inputs = inputs;
        let changed = changed_meanwhile.iter().find(|it| !is_overlaid(it, documents));
        self.outdated_builds = if changed.is_some() { self.outdated_builds + 1 } else { 0 };
        let restless = changed.filter(|_| self.outdated_builds >= MOST_OUTDATED_BUILDS);
        if is_partial || changed.is_some() && restless.is_none() {
            (self.due, self.open_files_first) = (Some(Instant::now()), false);
        }
        let problems = build.report().problems.clone();

        // Text that is being typed will soon compile again. Any other unit that fails is unknown code from now on.
        if self.project.would_lose_units(&build) {
            let edited = Vec::from_iter(self.edited(documents).map(|it| it.path.clone()));
            let blamed = self.blamed.get_or_insert_with(|| edited.clone());
            if blamed.iter().any(|it| edited.contains(it)) {
                let first =
                    problems.iter().find(|it| it.severity == Severity::Error).and_then(first_error);
                self.failure = Some(format!(
                    "the text does not compile{}",
                    first.map(|it| format!(" ({it})")).unwrap_or_default()
                ));
                return false;
            }
        }
        match catch_unwind(AssertUnwindSafe(|| self.project.apply(build, &mut self.db))) {
            Ok(Ok(report)) => {
                let gap = gap(&report.problems);
                if !is_partial && (!self.is_loaded || gap != self.gap) {
                    report.problems.iter().for_each(|it| {
                        client.log(format!("{}\n{}", it.message, it.output).trim_end())
                    });
                }
                (self.gap, self.blamed, self.is_loaded) = (gap, None, !is_partial);
                let folder = self.path.ancestors().find(|it| it.is_dir()).unwrap_or(&self.path);
                let places = [folder, self.project.root()].map(|it| it.join(Contracts::FILE_NAME));
                places.iter().for_each(|it| self.inputs.add(it));
                self.failure = restless.map(|it| {
                    format!("{} changes during every build", self.project.relative(it).display())
                });
                let analysis = Analysis::new(
                    &self.project,
                    is_partial,
                    is_unit(&self.path),
                    ContractFile::read(&places),
                );
                self.analysis = Some(Arc::new(analysis));
            }
            failed => {
                // Half of a build proves nothing.
                (self.analysis, self.checked) = (None, None);
                self.fail(
                    failed.ok().and_then(Result::err).map_or(BUG.into(), |it| it.to_string()),
                    client,
                );
            }
        }
        true
    }

    /// Whether applying a build has failed, so that the project must be opened again.
    pub fn is_damaged(&self) -> bool {
        self.analysis.is_none() && self.db.module_count() > 0
    }

    fn fail(&mut self, message: String, client: &Client) -> bool {
        let line = message.lines().next().unwrap_or_default().to_owned();
        if self.failure.replace(line.clone()).as_ref() != Some(&line) {
            client.log_error(message);
            if self.analysis.is_none() {
                client.warn(format!(
                    "attrium cannot build {}: {line}",
                    self.project.root().display()
                ));
            }
        }
        false
    }

    /// Those whose text is not what was compiled.
    fn edited<'a>(&self, documents: &[&'a Document]) -> impl Iterator<Item = &'a Document> {
        documents.iter().copied().filter(|document| {
            let compiled = self
                .analysis
                .as_ref()
                .and_then(|it| Some(it.files.text(&it.files.own_name(&document.path)?)));
            compiled.is_some_and(|it| !LineMap::are_alike(&it, &document.text))
        })
    }

    pub fn status(&self, documents: &[&Document]) -> Status {
        let is_busy = self.due.is_some() || self.job.is_some();
        let unsaved = || self.edited(documents).next().filter(|_| self.project.is_rust());
        match (&self.failure, &self.gap) {
            (Some(failure), _) if self.analysis.is_none() && !is_busy => {
                Status::new("failed", failure)
            }
            (Some(failure), _) if !is_busy => Status::new("stale", failure),
            _ if !self.is_loaded => Status::new("loading", "the project is still loading"),
            _ if is_busy => Status::new("stale", "the latest change is being compiled"),
            _ if let Some(document) = unsaved() => Status::new(
                "stale",
                format!(
                    "{} has changes, and Rust is compiled when it is saved",
                    file_name(&document.uri)
                ),
            ),
            (_, Some(gap)) => Status::new("incomplete", gap),
            _ => Status::new("ready", "the answers are up to date"),
        }
    }
}

/// Whether the compiler gets the editor's text, whatever is on the disk.
fn is_overlaid(real_path: &Path, documents: &[&Document]) -> bool {
    documents.iter().any(|it| !it.is_rust() && it.real_path == real_path)
}

fn first_error(problem: &Problem) -> Option<&str> {
    let line = problem.output.lines().find(|it| it.contains("error"))?;
    // Clang starts it with a whole path.
    let path_end = line.find(": ").and_then(|end| line[..end].rfind(std::path::is_separator));
    Some(&line[path_end.map_or(0, |it| it + 1)..])
}

fn gap(problems: &[Problem]) -> Option<String> {
    let errors = Vec::from_iter(problems.iter().filter(|it| it.severity == Severity::Error));
    let others = match errors.len().checked_sub(1)? {
        0 => String::new(),
        more => format!(", like that of {more} more"),
    };
    Some(format!("{}{others}; the log has the compiler's words", errors[0].message))
}
