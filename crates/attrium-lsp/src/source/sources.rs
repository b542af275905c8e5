//! The open source files and their projects, as the main loop changes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use attrium::source::SourceFiles;
use attrium::{Database, Snapshot};
use crossbeam_channel::Receiver;
use gen_lsp_types::Uri;
use lsp_server::RequestId;

use super::check::Wanted;
use super::discover::{Home, home, is_unit};
use super::document::Document;
use super::ir_files::IrFiles;
use super::jobs::{Job, Reporter, SourceEvent};
use super::project::{OpenProject, Status};
use super::publish::Published;
use super::view::View;
use crate::capabilities::ClientSupport;
use crate::client::{BUG, Client};
use crate::edits::{Change, PAUSE};
use crate::progress::Progress;
use crate::settings::Settings;
use crate::text::one_line;
use crate::uri::path_of;

pub const WATCHED: [&str; 2] = [
    "**/*.{c,cc,cpp,cxx,h,hh,hpp,hxx,inc,inl,ipp,rs}",
    "**/{compile_commands.json,Cargo.toml,Cargo.lock,attrium.toml}",
];

/// How long the server waits at its end for the compilers to be killed.
const LONGEST_EXIT: Duration = Duration::from_secs(5);

pub struct Sources {
    client: Client,
    support: ClientSupport,
    settings: Arc<Settings>,
    folders: Vec<PathBuf>,
    documents: BTreeMap<PathBuf, Document>,
    /// By what was opened. The error says why that failed.
    projects: BTreeMap<PathBuf, Result<OpenProject, String>>,
    /// Counts the changes of text and of databases, and numbers the jobs.
    pub revision: u64,
    reporter: Reporter,
    threads: Receiver<()>,
    published: Published,
    ir_files: Arc<IrFiles>,
}

/// The documents in a project's languages. A header may be part of several projects.
fn documents_for<'a>(
    documents: &'a BTreeMap<PathBuf, Document>,
    project: &OpenProject,
) -> Vec<&'a Document> {
    documents.values().filter(|it| it.is_rust() == project.project.is_rust()).collect()
}

impl Sources {
    /// Other threads call `deliver` with what is to be [handled](Self::handle) on the main loop.
    pub fn new(
        client: Client,
        support: ClientSupport,
        deliver: impl Fn(SourceEvent) + Send + Sync + 'static,
    ) -> Self {
        let (alive, threads) = crossbeam_channel::bounded(0);
        let (settings, folders, documents, projects, revision, published, ir_files) =
            Default::default();
        let reporter = Reporter { deliver: Arc::new(deliver), _alive: alive };
        Self {
            client,
            support,
            settings,
            folders,
            documents,
            projects,
            revision,
            reporter,
            threads,
            published,
            ir_files,
        }
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.get(&path_of(uri)?)
    }

    pub fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    pub fn configure(&mut self, settings: &Settings, folders: &[PathBuf]) {
        if *settings == *self.settings && folders == self.folders {
            return;
        }
        if settings.build() != self.settings.build() {
            self.projects.clear();
        }
        (self.settings, self.folders) = (Arc::new(settings.clone()), folders.into());
        self.revision += 1;
        self.find_homes();
        self.start_checks(|_| true);
        self.publish(true);
    }

    pub fn open(&mut self, uri: Uri, path: PathBuf, text: String) {
        self.revision += 1;
        let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
        let document = Document {
            uri,
            path: path.clone(),
            real_path,
            text: text.into(),
            home: Home::None,
            revision: self.revision,
        };
        let is_saved = document.is_saved();
        self.documents.insert(path.clone(), document);
        self.find_homes();
        for project in self.projects.values().flatten() {
            // The disk has what was compiled only until this document is saved.
            let files = project.analysis.iter().map(|it| &it.files);
            files.for_each(|it| _ = it.own_name(&path).map(|name| it.text(&name)));
        }
        self.outdate(&path, Duration::ZERO, |it| {
            !it.project.is_rust() && (!is_saved || !it.is_loaded)
        });
        if !self.settings.marked_effects().is_empty() {
            self.start_checks(|_| true);
        }
        self.publish(false);
    }

    pub fn change(&mut self, uri: &Uri, changes: Vec<Change>) {
        let Some(document) = path_of(uri).and_then(|path| self.documents.get_mut(&path)) else {
            return;
        };
        self.revision += 1;
        let line = document.change(changes, self.support.unit);
        document.revision = self.revision;
        let path = document.path.clone();
        for open in self.projects.values_mut().flatten() {
            open.edited_functions = open
                .analysis
                .as_ref()
                .and_then(|it| it.functions_above(&path, line))
                .unwrap_or_default()
                .into();
        }
        self.outdate(&path, PAUSE, |it| !it.project.is_rust());
        self.publish(false);
    }

    pub fn save(&mut self, uri: &Uri) {
        let Some(path) = path_of(uri) else { return };
        self.find_homes();
        self.survey(true);
        self.outdate(&path, Duration::ZERO, |it| {
            it.has_problems() || it.project.is_rust() && it.job.is_some()
        });
        self.publish(false);
    }

    pub fn close(&mut self, uri: &Uri) {
        let Some(document) = self.document(uri) else { return };
        let (path, is_saved) = (document.path.clone(), document.is_saved());
        self.outdate(&path, Duration::ZERO, |it| {
            it.has_problems() || !is_saved && !it.project.is_rust()
        });
        self.revision += 1;
        self.documents.remove(&path);
        // A file that was compiled alone.
        self.projects.remove(&path);
        if !self.settings.marked_effects().is_empty() {
            self.start_checks(|_| true);
        }
        self.publish(false);
    }

    /// `is_listing` says that a file has come or gone, which no stamp of an input shows.
    pub fn files_changed(&mut self, paths: &[PathBuf], is_listing: bool) {
        self.find_homes();
        self.survey(true);
        for open in self.projects.values_mut().flatten() {
            let is_rust = open.project.is_rust();
            let is_own = |path: &PathBuf| {
                let is_rusts =
                    path.extension().is_some_and(|it| it == "rs" || it == "toml" || it == "lock");
                is_rusts == is_rust
                    && open.project.owns(path)
                    && !open.project.relative(path).starts_with("target")
            };
            let is_new =
                |path: &&PathBuf| !path.canonicalize().is_ok_and(|it| open.inputs.contains(&it));
            if (open.has_problems() || is_listing && !is_rust)
                && paths.iter().filter(is_new).any(is_own)
            {
                open.build_again();
            }
        }
        self.publish(false);
    }

    /// Outdates the projects that `path` may be a part of, if they are `affected`.
    fn outdate(
        &mut self,
        path: &Path,
        pause: Duration,
        is_affected: impl Fn(&OpenProject) -> bool,
    ) {
        let Some(document) = self.documents.get(path) else { return };
        for (key, open) in
            self.projects.iter_mut().filter_map(|(key, it)| Some((key, it.as_mut().ok()?)))
        {
            let is_part = document.home == Home::Project(key.clone())
                || open.inputs.contains(&document.real_path)
                || !is_unit(path) && !open.project.is_rust();
            if is_part && is_affected(open) {
                open.outdate(pause);
            }
        }
    }

    /// Looks for changes on the disk. Returns whether there are any.
    fn survey(&mut self, is_urgent: bool) -> bool {
        let mut has_changed = false;
        for open in self.projects.values_mut().flatten() {
            if open.survey(&documents_for(&self.documents, open), is_urgent) {
                open.build_again();
                has_changed = true;
            }
        }
        has_changed
    }

    /// Opens the project of each document. Projects without documents stay until another is opened.
    fn find_homes(&mut self) {
        let build = self.settings.build();
        self.projects.retain(|_, it| it.as_ref().is_ok_and(|it| !it.is_damaged()));
        let mut has_moved = false;
        for document in self.documents.values_mut() {
            let found = home(&document.path, &self.folders, &build);
            if let Home::Project(path) = &found
                && !self.projects.contains_key(path)
            {
                self.projects.insert(
                    path.clone(),
                    OpenProject::open(path, &build).map_err(|it| it.to_string()),
                );
                has_moved = true;
            }
            has_moved |= matches!(document.home, Home::Project(_)) && document.home != found;
            document.home = found;
        }
        if has_moved {
            self.revision += 1;
            self.projects.retain(|path, _| {
                self.documents.values().any(|it| it.home == Home::Project(path.clone()))
            });
        }
    }

    /// When a build should start.
    pub fn deadline(&self) -> Option<Instant> {
        self.projects.values().flatten().filter_map(OpenProject::deadline).min()
    }

    pub fn start_builds(&mut self) {
        for open in self.projects.values_mut().flatten() {
            if open.job.is_some() || open.due.take_if(|due| *due <= Instant::now()).is_none() {
                continue;
            }
            let documents = documents_for(&self.documents, open);
            open.project
                .set_open_files(documents.iter().map(|it| (it.path.clone(), Arc::clone(&it.text))));
            self.revision += 1;
            open.job = Some(Job::build(
                self.revision,
                open.project.clone(),
                open.inputs.clone(),
                open.open_files_first,
                self.reporter.clone(),
            ));
            // A bar for every pause in the typing would only flicker.
            if self.support.shows_progress
                && (!open.is_loaded || open.project.is_rust())
                && open.progress.is_none()
            {
                let name = open.project.root().file_name().unwrap_or_default().to_string_lossy();
                open.progress = Some(Progress::create(
                    self.client.clone(),
                    format!("Attrium: compiling {}", one_line(&name)),
                ));
            }
        }
    }

    fn start_checks(&mut self, is_wanted: impl Fn(&OpenProject) -> bool) {
        for open in self.projects.values_mut().flatten().filter(|it| is_wanted(it)) {
            let Some(analysis) = open.analysis.clone() else { continue };
            let files =
                self.documents.keys().filter_map(|it| analysis.files.own_name(it)).collect();
            let wanted = Wanted {
                contracts: self.settings.reports_contracts(),
                marks: self.settings.marked_effects(),
                files,
                edited: std::mem::take(&mut open.edited_functions),
            };
            self.revision += 1;
            open.check =
                Some(Job::check(self.revision, &open.db, analysis, wanted, &self.reporter));
        }
    }

    pub fn begin_progress(&mut self, request: &RequestId) {
        let bars = self.projects.values_mut().flatten().filter_map(|it| it.progress.as_mut());
        bars.filter(|it| it.request == *request).for_each(Progress::begin);
    }

    pub fn handle(&mut self, event: SourceEvent) {
        let (SourceEvent::Progress(id, ..)
        | SourceEvent::Built(id, _)
        | SourceEvent::Checked(id, _)) = event;
        let is_awaited =
            |it: &&mut OpenProject| it.job.iter().chain(&it.check).any(|job| job.id == id);
        let Some(open) = self.projects.values_mut().flatten().find(is_awaited) else { return };
        match event {
            SourceEvent::Progress(_, unit, percentage) => {
                // The open files are no measure of the whole.
                let percentage = percentage.filter(|_| !open.open_files_first);
                open.progress.iter_mut().for_each(|it| it.report(&one_line(&unit), percentage));
            }
            SourceEvent::Built(_, outcome) => {
                self.revision += 1;
                let has_changed =
                    open.finish(outcome, &documents_for(&self.documents, open), &self.client);
                open.progress.take_if(|_| open.due.is_none());
                if has_changed {
                    open.check = None;
                    self.start_checks(|it| it.check.is_none() && !it.is_checked());
                }
                self.publish(has_changed);
            }
            SourceEvent::Checked(_, checked) => {
                if checked.is_none() {
                    self.client.log_error(format!("the contracts were not checked: {BUG}"));
                }
                (open.check, open.checked) = (None, checked);
                self.publish(false);
            }
        }
    }

    fn project_of(&self, document: &Document) -> Result<&OpenProject, Status> {
        let mut all = self.projects.values().flatten();
        match &document.home {
            Home::Project(path) => {
                self.projects[path].as_ref().map_err(|it| Status::new("failed", it))
            }
            Home::None => all.find(|it| it.inputs.contains(&document.real_path)).ok_or_else(|| {
                Status::new(
                    "incomplete",
                    "no build description is above this file, and no open file includes it",
                )
            }),
            Home::Untrusted => Err(Status::new(
                "untrusted",
                "Cargo runs the project's build scripts, so Rust needs a trusted workspace and the setting `cargo.enable`",
            )),
            Home::Outside => {
                Err(Status::new("incomplete", "this file is outside the workspace folders"))
            }
        }
    }

    /// Notices changes on the disk, so that no answer passes for fresh after one.
    pub fn prepare_for_request(&mut self) {
        if self.survey(false) {
            self.publish(false);
        }
    }

    /// With the database of the document's project, or else an empty one.
    pub fn view(&self, document: &Document) -> (View, Snapshot) {
        let open = self.project_of(document).ok();
        let documents = open.map(|it| documents_for(&self.documents, it)).unwrap_or_default();
        let view = View {
            analysis: open.and_then(|it| it.analysis.clone()),
            document: document.clone(),
            staleness: open
                .map(|it| it.status(&documents))
                .filter(Status::is_stale)
                .map(|it| it.message),
            documents: documents.into_iter().cloned().collect(),
            ir_files: Arc::clone(&self.ir_files),
        };
        (view, open.map_or_else(|| Database::new().snapshot(), |it| it.db.snapshot()))
    }

    fn publish(&mut self, has_news: bool) {
        let (mut statuses, mut diagnostics, mut of_projects) =
            (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for open in self.projects.values().flatten() {
            let documents = documents_for(&self.documents, open);
            let status = open.status(&documents);
            if let Some(checked) = &open.checked {
                checked.add_diagnostics(
                    &mut diagnostics,
                    &documents,
                    status.is_stale() || !open.is_checked(),
                    self.support,
                );
            }
            of_projects.push((open, status));
        }
        for document in self.documents.values() {
            let status_of = |open: &OpenProject| {
                let (_, status) =
                    of_projects.iter().find(|it| std::ptr::eq(it.0, open)).expect("it is listed");
                match status.state == "ready" && !open.inputs.contains(&document.real_path) {
                    true => {
                        Status::new("incomplete", "the project's build does not read this file")
                    }
                    false => status.clone(),
                }
            };
            statuses.insert(
                document.uri.0.clone(),
                self.project_of(document).map_or_else(|status| status, status_of),
            );
        }
        self.published.set_diagnostics(diagnostics, &self.client);
        self.published.set_statuses(statuses, has_news, &self.client, self.support);
    }

    /// Kills the compilers, and removes the temporary files. Nothing starts after this.
    pub fn stop(&mut self) {
        for open in self.projects.values_mut().flatten() {
            (open.job, open.check, open.due, open.progress) = (None, None, None, None);
        }
        self.reporter._alive = crossbeam_channel::bounded(0).0;
        let _ = self.threads.recv_timeout(LONGEST_EXIT);
        self.ir_files.remove();
    }
}
