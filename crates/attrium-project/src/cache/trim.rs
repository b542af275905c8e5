//! Keeps the cache within its limit.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::Cache;

/// A scratch file that is older was left by a killed run.
const ABANDONED_AFTER: Duration = Duration::from_hours(6);

struct Item {
    path: PathBuf,
    last_used: SystemTime,
    bytes: u64,
}

impl Cache {
    /// Evicts what has gone unused for longest, but nothing that this run used. The folder is the user's choice
    /// and may hold other things, so only names of our own making are removed.
    pub fn trim(&self) {
        if !self.has_grown.load(Ordering::Relaxed) {
            return;
        }
        for item in self.items("scratch", |name| name.starts_with("attrium-")) {
            if item.last_used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
                remove(&item.path);
            }
        }
        let is_key = |name: &str| name.len() == 32 && name.bytes().all(|it| it.is_ascii_hexdigit());
        let mut items = self.items("units", is_key);
        items.extend(self.items("builds", is_key));
        items.sort_by_key(|item| item.last_used);
        let mut bytes: u64 = items.iter().map(|item| item.bytes).sum();
        let used = self.used.lock().expect("no panic under the lock");
        for item in items.iter().filter(|item| !used.contains(&item.path)) {
            if bytes <= self.limit {
                break;
            }
            if self.evict(&item.path) {
                bytes -= item.bytes;
            }
        }
    }

    fn items(&self, part: &str, is_ours: impl Fn(&str) -> bool) -> Vec<Item> {
        let item = |entry: fs::DirEntry| {
            entry.file_name().to_str().filter(|name| is_ours(name))?;
            let files = WalkDir::new(entry.path()).follow_root_links(false).into_iter().flatten();
            let bytes = files.flat_map(|file| file.metadata()).map(|it| it.len()).sum();
            let last_used = entry.metadata().ok()?.modified().ok()?;
            Some(Item { path: entry.path(), last_used, bytes })
        };
        let entries = fs::read_dir(self.folder().join(part)).into_iter().flatten();
        entries.flatten().filter_map(item).collect()
    }

    /// A reader of a unit keeps its open file, but a build must not go while a run is in it.
    fn evict(&self, path: &Path) -> bool {
        if !path.is_dir() {
            return remove(path);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.lock_of(&name).is_ok_and(|lock| lock.try_lock().is_ok() && remove(path))
    }
}

fn remove(path: &Path) -> bool {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).is_ok()
}
