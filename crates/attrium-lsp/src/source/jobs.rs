//! Runs a build or a check on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use attrium::Snapshot;
use attrium_project::{Build, Error, Observer, Progress, Project};
use crossbeam_channel::Sender;

use super::check::{Checked, Wanted};
use super::inputs::Inputs;
use super::view::Analysis;
use crate::client::BUG;

/// Each has the id of the job that it is from.
pub enum SourceEvent {
    /// A unit, and a percentage where that is known.
    Progress(u64, String, Option<u32>),
    Built(u64, attrium_project::Result<Box<Built>>),
    /// `None` after a panic.
    Checked(u64, Option<Checked>),
}

/// The way back to the main loop. The server does not exit while a compiler's thread holds one.
#[derive(Clone)]
pub struct Reporter {
    pub deliver: Arc<dyn Fn(SourceEvent) + Send + Sync>,
    pub _alive: Sender<()>,
}

impl Reporter {
    pub fn send(&self, event: SourceEvent) {
        (self.deliver)(event);
    }
}

pub struct Built {
    pub build: Build,
    /// It has only the units of the open files.
    pub is_partial: bool,
    pub inputs: Inputs,
    /// The inputs that changed while it ran.
    pub changed_meanwhile: Vec<PathBuf>,
}

/// Dropping it stops the work, and kills the compilers.
pub struct Job {
    pub id: u64,
    is_cancelled: Arc<AtomicBool>,
}

struct Watcher {
    id: u64,
    is_cancelled: Arc<AtomicBool>,
    reporter: Reporter,
}

impl Job {
    pub fn build(
        id: u64,
        project: Project,
        inputs: Inputs,
        open_files_first: bool,
        reporter: Reporter,
    ) -> Self {
        let is_cancelled = Arc::<AtomicBool>::default();
        let watcher = Watcher { id, is_cancelled: Arc::clone(&is_cancelled), reporter };
        std::thread::spawn(move || {
            let run = AssertUnwindSafe(|| build(&project, inputs, open_files_first, &watcher));
            let outcome = catch_unwind(run).unwrap_or_else(|_| Err(Error::Invalid(BUG.into())));
            watcher.reporter.send(SourceEvent::Built(id, outcome.map(Box::new)));
        });
        Self { id, is_cancelled }
    }

    pub fn check(
        id: u64,
        db: &Snapshot,
        analysis: Arc<Analysis>,
        wanted: Wanted,
        reporter: &Reporter,
    ) -> Self {
        let is_cancelled = Arc::<AtomicBool>::default();
        let db = db.snapshot_until(Arc::clone(&is_cancelled));
        let deliver = Arc::clone(&reporter.deliver);
        std::thread::spawn(move || {
            let checked =
                catch_unwind(AssertUnwindSafe(move || Checked::new(&db, analysis, &wanted)));
            deliver(SourceEvent::Checked(id, checked.ok().and_then(Result::ok)));
        });
        Self { id, is_cancelled }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

fn build(
    project: &Project,
    mut inputs: Inputs,
    open_files_first: bool,
    watcher: &Watcher,
) -> Result<Built, Error> {
    let start = SystemTime::now();
    inputs.refresh();
    let first = if open_files_first { project.build_open_files(watcher)? } else { None };
    let is_partial = first.is_some();
    let build = first.map_or_else(|| project.build(watcher), Ok)?;
    let changed_meanwhile =
        inputs.follow(build.inputs(), build.report().is_complete() && !is_partial, start);
    Ok(Built { build, is_partial, inputs, changed_meanwhile })
}

impl Observer for Watcher {
    fn progress(&self, progress: Progress<'_>) {
        let percentage = progress.total.map(|total| (100 * progress.done / total.max(1)) as u32);
        self.reporter.send(SourceEvent::Progress(self.id, progress.unit.to_owned(), percentage));
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// A rustc that outlived its Cargo could overwrite the next build's IR.
    fn kills_descendants(&self) -> bool {
        true
    }
}
