//! Entries that are whole or absent, and folders that one run has to itself.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::Digest;
use crate::build::Ir;
use crate::ownership::resolved;
use crate::{Error, Observer, Options, Progress, Result};

const PARTS: [&str; 4] = ["units", "builds", "locks", "scratch"];
const LOCK_POLL: Duration = Duration::from_millis(50);

pub(crate) struct Cache {
    folder: PathBuf,
    pub(super) limit: u64,
    pub(super) has_grown: AtomicBool,
    /// The entries and builds that this run has used.
    pub(super) used: Mutex<FxHashSet<PathBuf>>,
}

/// An entry whose IR has not been read yet.
pub(crate) struct Entry<T> {
    pub about: T,
    digest: Digest,
    rest: BufReader<File>,
}

/// A folder for one build, which no other run touches while this lives.
pub(crate) struct BuildFolder {
    pub path: PathBuf,
    _lock: File,
}

impl Cache {
    pub fn open(options: &Options) -> Result<Self> {
        let default = || Some(dirs::cache_dir()?.join("attrium"));
        let folder = options.cache_folder.clone().or_else(default).ok_or_else(|| {
            Error::Io("there is no cache folder; set ATTRIUM_CACHE_DIR to one".into())
        })?;
        for part in PARTS {
            fs::create_dir_all(folder.join(part)).map_err(|error| unwritable(&folder, error))?;
        }
        Ok(Self {
            folder: resolved(&folder),
            limit: options.cache_limit,
            has_grown: AtomicBool::new(false),
            used: Mutex::default(),
        })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folders that are ours. The one around them is the user's choice, and may hold a project too.
    pub fn parts(&self) -> [PathBuf; 4] {
        PARTS.map(|part| self.folder.join(part))
    }

    pub fn error(&self, error: io::Error) -> Error {
        unwritable(&self.folder, error)
    }

    pub fn scratch(&self) -> Result<TempDir> {
        let mut builder = tempfile::Builder::new();
        builder
            .prefix("attrium-")
            .tempdir_in(self.folder.join("scratch"))
            .map_err(|it| self.error(it))
    }

    /// `None` if it is missing or damaged.
    pub fn entry<T: DeserializeOwned>(&self, key: Digest) -> Option<Entry<T>> {
        let file = File::open(self.used("units", key)).ok()?;
        // Eviction goes by this time.
        let _ = file.set_modified(SystemTime::now());
        let (mut rest, mut line) = (BufReader::new(file), String::new());
        rest.read_line(&mut line).ok()?;
        let (checksum, json) = line.trim_end().split_once(' ')?;
        let is_whole = checksum == Digest::of_value(&(key, json)).to_string();
        let (about, digest) = serde_json::from_str(json).ok().filter(|_| is_whole)?;
        Some(Entry { about, digest, rest })
    }

    /// A rename makes it appear whole, to other runs and after a kill. Without it the answer is only slower next
    /// time, so a failure is no error.
    pub fn store(&self, key: Digest, about: &impl Serialize, ir: &Ir) {
        let write = || {
            let json = serde_json::to_string(&(about, ir.digest))?;
            let mut builder = tempfile::Builder::new();
            let mut file = builder.prefix("attrium-").tempfile_in(self.folder.join("scratch"))?;
            let checksum = Digest::of_value(&(key, json.as_str()));
            file.write_all(format!("{checksum} {json}\n").as_bytes())?;
            file.write_all(ir.text.as_bytes())?;
            file.persist(self.used("units", key))?;
            io::Result::Ok(())
        };
        self.note_growth();
        let _ = write();
    }

    /// Waits for any other run that has it.
    pub fn build_folder(&self, key: Digest, observer: &dyn Observer) -> Result<BuildFolder> {
        let lock = self.lock_of(&key.to_string()).map_err(|error| self.error(error))?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(self.error(error)),
                Err(TryLockError::WouldBlock) if observer.is_cancelled() => {
                    return Err(Error::Cancelled);
                }
                Err(TryLockError::WouldBlock) => {
                    let unit = "(waiting for another run)";
                    observer.progress(Progress { unit, done: 0, total: None });
                    thread::sleep(LOCK_POLL);
                }
            }
        }
        let path = self.used("builds", key);
        fs::create_dir_all(&path).map_err(|error| self.error(error))?;
        Ok(BuildFolder { path, _lock: lock })
    }

    pub fn note_growth(&self) {
        self.has_grown.store(true, Ordering::Relaxed);
    }

    /// Removing a lock's file would let two runs hold it. So there are at most 4,096, which builds share.
    pub(super) fn lock_of(&self, build: &str) -> io::Result<File> {
        File::options().create(true).append(true).open(self.folder.join("locks").join(&build[..3]))
    }

    fn used(&self, part: &str, key: Digest) -> PathBuf {
        let path = self.folder.join(part).join(key.to_string());
        self.used.lock().expect("no panic under the lock").insert(path.clone());
        path
    }
}

impl<T> Entry<T> {
    /// That of its IR.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// `None` if it is damaged.
    pub fn ir(mut self) -> Option<Ir> {
        let mut bytes = Vec::new();
        self.rest.read_to_end(&mut bytes).ok()?;
        Some(Ir::new(bytes)).filter(|ir| ir.digest == self.digest)
    }
}

fn unwritable(folder: &Path, error: io::Error) -> Error {
    let folder = folder.display();
    Error::Io(format!("cannot write the cache in {folder}: {error}; ATTRIUM_CACHE_DIR moves it"))
}
