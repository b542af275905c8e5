//! Keeps Cargo from reusing what is stale or damaged.
//!
//! Cargo compares times, so it misses a file that was replaced by an older one, and it trusts its own folder. The
//! ledger notes contents after each build. Before the next, it makes Cargo forget the packages that it would misjudge.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::cache::{Digest, Survey, has_changed_since};

/// Cargo never removes what other features, flags or versions left. A folder past the cache's limit starts again once
/// it has grown by this factor, so a project that is simply large is not rebuilt each time.
const MOST_GROWTH: u64 = 3;

/// A file's contents and its time of modification.
type State = (Digest, SystemTime);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The inputs of the packages that can be edited, by name. `None` for one that changed during a build.
    packages: BTreeMap<String, BTreeMap<PathBuf, Option<State>>>,
    /// The IR files as they were first read.
    modules: BTreeMap<PathBuf, Digest>,
    /// When the last build ended, and all that the target folder then held. `None` while one runs, so also after
    /// one was killed.
    seal: Option<(SystemTime, Digest)>,
    /// The size of the target folder after its first build.
    first_bytes: Option<u64>,
}

pub(super) fn target_folder(build_folder: &Path) -> PathBuf {
    build_folder.join("target")
}

impl Ledger {
    /// Readies `folder` for a build.
    pub fn open(folder: &Path, limit: u64) -> io::Result<Self> {
        let target = target_folder(folder);
        let read = fs::read(folder.join("ledger.json")).ok();
        let ledger = read.and_then(|json| serde_json::from_slice::<Self>(&json).ok());
        let (contents, bytes) = listing(&target);
        let is_whole = |it: &Self| it.seal.is_none_or(|(_, sealed)| sealed == contents);
        let is_lean = |it: &Self| {
            it.first_bytes.is_none_or(|first| bytes <= limit.max(first.saturating_mul(MOST_GROWTH)))
        };
        let mut ledger = match ledger.filter(is_whole).filter(is_lean) {
            Some(ledger) => ledger,
            None => Self::start_again(folder)?,
        };
        match ledger.seal.take() {
            Some((end, _)) => {
                let survey = Survey::default();
                let is_missed = |(file, old): (&PathBuf, &Option<State>)| {
                    // Cargo sees for itself that a file is newer than the last build, or gone.
                    state(file, &survey).is_some_and(|new| Some(new) != *old && new.1 <= end)
                };
                let missed =
                    ledger.packages.iter().filter(|(_, files)| files.iter().any(is_missed));
                let missed = BTreeSet::from_iter(missed.map(|(name, _)| name.as_str()));
                if !missed.is_empty() && !forget(&target, |name| missed.contains(name))? {
                    ledger = Self::start_again(folder)?;
                }
            }
            None => {
                // Nothing says what the unfinished build compiled, or from which text.
                ledger.modules.clear();
                if !forget(&target, |name| !is_published(folder, name))? {
                    ledger = Self::start_again(folder)?;
                }
            }
        }
        ledger.save(folder)?;
        Ok(ledger)
    }

    pub fn start_again(folder: &Path) -> io::Result<Self> {
        for part in [target_folder(folder), folder.join("published")] {
            match fs::remove_dir_all(part) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(Self::default())
    }

    pub fn watch(&mut self, package: &str, files: impl IntoIterator<Item = PathBuf>) {
        let watched = self.packages.entry(package.into()).or_default();
        watched.extend(files.into_iter().map(|file| (file, None)));
    }

    /// Notes an IR file. False if it was not built again, and yet differs from what it was.
    pub fn accept(&mut self, module: &Path, digest: Digest, is_rebuilt: bool) -> bool {
        self.modules.insert(module.into(), digest).is_none_or(|old| is_rebuilt || old == digest)
    }

    /// `start` is a settled time before the build.
    pub fn close(mut self, folder: &Path, start: SystemTime) -> io::Result<()> {
        let survey = Survey::default();
        for files in self.packages.values_mut() {
            for (file, known) in files {
                *known = state(file, &survey).filter(|_| !has_changed_since(file, start));
            }
        }
        let (contents, bytes) = listing(&target_folder(folder));
        self.seal = Some((SystemTime::now(), contents));
        self.first_bytes.get_or_insert(bytes);
        self.save(folder)
    }

    fn save(&self, folder: &Path) -> io::Result<()> {
        let unfinished = folder.join("ledger.new");
        fs::write(&unfinished, serde_json::to_vec(self)?)?;
        fs::rename(unfinished, folder.join("ledger.json"))
    }
}

/// Notes at once that a package comes from a registry or a commit. It cannot be edited, so it survives a kill.
pub(super) fn note_published(folder: &Path, package: &str) {
    let marks = folder.join("published");
    let _ = fs::create_dir_all(&marks).and_then(|()| fs::write(marks.join(package), ""));
}

fn is_published(folder: &Path, package: &str) -> bool {
    folder.join("published").join(package).exists()
}

fn state(file: &Path, survey: &Survey) -> Option<State> {
    Some((survey.digest(file)?, file.metadata().ok()?.modified().ok()?))
}

/// The names, sizes and times of the files, and their size in all.
fn listing(target: &Path) -> (Digest, u64) {
    let entries = WalkDir::new(target).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|file| {
        let metadata = file.metadata().ok().map(|it| (it.len(), it.modified().ok()));
        (file.into_path(), metadata)
    });
    let files = Vec::from_iter(files);
    (Digest::of_value(&files), files.iter().flat_map(|(_, metadata)| metadata).map(|it| it.0).sum())
}

/// Removes the fingerprints of some packages, so that Cargo builds them again. False if there are none at all, as
/// a later Cargo may keep them elsewhere.
fn forget(target: &Path, is_forgotten: impl Fn(&str) -> bool) -> io::Result<bool> {
    // They are in `PROFILE/.fingerprint` and `TARGET/PROFILE/.fingerprint`.
    let profiles = WalkDir::new(target).max_depth(2).into_iter().flatten();
    let folders = profiles.flat_map(|profile| fs::read_dir(profile.path().join(".fingerprint")));
    let fingerprints = Vec::from_iter(folders.flatten().flatten());
    for fingerprint in &fingerprints {
        let name = fingerprint.file_name();
        if name.to_string_lossy().rsplit_once('-').is_none_or(|(name, _)| is_forgotten(name)) {
            fs::remove_dir_all(fingerprint.path())?;
        }
    }
    Ok(!fingerprints.is_empty())
}
