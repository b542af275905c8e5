//! What a unit was made from, and whether that is still so.

use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, RwLock};
use std::thread;
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Digest;
use crate::open_files::Unsaved;

/// A file's time comes from a clock that may lag by this much.
const CLOCK_TICK: Duration = Duration::from_millis(16);
/// Some file systems round it down to this.
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub(crate) struct Inputs {
    files: Vec<(PathBuf, Digest)>,
    /// The compiler may have looked for each of `names` in each of `folders`. A file that appears at one of those
    /// places may hide another, so which of them exist is an input too.
    folders: Vec<PathBuf>,
    names: Vec<PathBuf>,
    existing: Digest,
}

impl Inputs {
    /// `None` if a file has changed since `start`, as the compiler may have read it before or after that.
    /// `survey` must have begun after `start` was [settled](settled_time).
    pub fn record(
        files: &[PathBuf],
        (folders, names): (Vec<PathBuf>, Vec<PathBuf>),
        start: SystemTime,
        survey: &Survey,
    ) -> Option<Self> {
        let digests = files.iter().map(|file| Some((file.clone(), survey.digest(file)?)));
        let digests = digests.collect::<Option<_>>()?;
        let existing = survey.existing(&folders, &names);
        let is_settled = !files.iter().chain(&existing).any(|file| has_changed_since(file, start));
        let existing = Digest::of_value(&existing);
        is_settled.then_some(Self { files: digests, folders, names, existing })
    }

    pub fn are_unchanged(&self, survey: &Survey) -> bool {
        self.files.iter().all(|(file, digest)| survey.digest(file) == Some(*digest))
            && Digest::of_value(&survey.existing(&self.folders, &self.names)) == self.existing
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(file, _)| file.as_path())
    }
}

/// A time such that whatever is changed after this call has a later one.
pub(crate) fn settled_time() -> SystemTime {
    let now = SystemTime::now();
    thread::sleep(CLOCK_TICK);
    now
}

/// The same without the wait. A file that has only just changed then counts as changed later.
pub(crate) fn recent_time() -> SystemTime {
    SystemTime::now() - CLOCK_TICK
}

/// Also true if that cannot be told.
pub(crate) fn has_changed_since(file: &Path, start: SystemTime) -> bool {
    let is_earlier = |metadata: Metadata| {
        let time = change_time(&metadata)?;
        let is_coarse = time.duration_since(SystemTime::UNIX_EPOCH).ok()?.subsec_nanos() == 0;
        Some(time + if is_coarse { COARSE_TICK } else { Duration::ZERO } < start)
    };
    let link_and_target = [fs::symlink_metadata(file), fs::metadata(file)];
    !link_and_target.into_iter().all(|metadata| metadata.ok().and_then(is_earlier) == Some(true))
}

/// Unlike the time of modification, no program can set it back.
#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (metadata.ctime().try_into(), metadata.ctime_nsec().try_into());
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds.ok()?, nanoseconds.ok()?))
}

#[cfg(not(unix))]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

/// One look at the file system, which all units share. Each file and folder is read once.
#[derive(Default)]
pub(crate) struct Survey {
    unsaved: Arc<Unsaved>,
    digests: Memo<Option<Digest>>,
    /// In lower case, for file systems that ignore it. `None` for a folder that exists but cannot be listed.
    listings: Memo<Option<Arc<FxHashSet<String>>>>,
    are_files: Memo<bool>,
}

impl Survey {
    /// It sees `unsaved` in place of the disk.
    pub fn with(unsaved: &Arc<Unsaved>) -> Self {
        Self { unsaved: Arc::clone(unsaved), ..Self::default() }
    }

    /// Those whose contents have been asked about.
    pub fn files(&self) -> Vec<PathBuf> {
        self.digests.0.read().expect("no panic under the lock").keys().map(PathBuf::from).collect()
    }

    /// `None` unless it is a regular file that can be read.
    pub fn digest(&self, file: &Path) -> Option<Digest> {
        self.digests.get(file, || Some(Digest::of(&self.unsaved.read(file)?)))
    }

    fn existing(&self, folders: &[PathBuf], names: &[PathBuf]) -> Vec<PathBuf> {
        let first_part = |name: &PathBuf| match name.components().next() {
            Some(Component::Normal(first)) if first.is_ascii() => {
                Some(first.to_string_lossy().to_lowercase())
            }
            _ => None,
        };
        let first_parts: Vec<_> = names.iter().map(first_part).collect();
        let mut found = Vec::new();
        for folder in folders {
            // The listing rules out nearly every name without a system call.
            let listing = self.listings.get(folder, || list(folder));
            for (name, first) in names.iter().zip(&first_parts) {
                if listing.as_ref().zip(first.as_ref()).is_none_or(|(all, it)| all.contains(it)) {
                    let path = folder.join(name);
                    found.extend(self.are_files.get(&path, || path.is_file()).then_some(path));
                }
            }
        }
        found
    }
}

fn list(folder: &Path) -> Option<Arc<FxHashSet<String>>> {
    let Ok(entries) = fs::read_dir(folder) else { return (!folder.exists()).then(Arc::default) };
    let names = entries.map(|entry| Some(entry.ok()?.file_name().to_string_lossy().to_lowercase()));
    names.collect::<Option<_>>().map(Arc::new)
}

/// A value for each path, worked out when it is first asked for.
pub(crate) struct Memo<T>(RwLock<FxHashMap<std::ffi::OsString, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, path: &Path, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.read().expect("no panic under the lock").get(path.as_os_str()) {
            return known.clone();
        }
        let made = make();
        let mut all = self.0.write().expect("no panic under the lock");
        all.entry(path.into()).or_insert(made).clone()
    }
}
