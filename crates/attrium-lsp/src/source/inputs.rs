//! The files that a project was built from, and whether they are still the same. Not every editor watches files.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::stamp::Stamp;

/// By real path.
#[derive(Clone, Default)]
pub struct Inputs(BTreeMap<PathBuf, Input>);

/// Contents decide, since some build scripts write their files again at every run.
#[derive(Clone, Copy)]
struct Input {
    stamp: Option<Stamp>,
    digest: u64,
}

impl Input {
    /// The file is read only if its stamp differs from that of `known`.
    fn of(path: &Path, known: Option<&Self>) -> Self {
        let stamp = Stamp::of(path);
        let digest =
            known.filter(|it| it.stamp == stamp).map(|it| it.digest).unwrap_or_else(|| {
                let mut hasher = DefaultHasher::new();
                stamp.and_then(|_| std::fs::read(path).ok()).hash(&mut hasher);
                hasher.finish()
            });
        Self { stamp, digest }
    }
}

impl Inputs {
    pub fn contains(&self, real_path: &Path) -> bool {
        self.0.contains_key(real_path)
    }

    /// Looks at each again, and gives those that differ.
    pub fn refresh(&mut self) -> Vec<PathBuf> {
        let changed = |(path, input): (&PathBuf, &mut Input)| {
            let before = std::mem::replace(input, Input::of(path, Some(input)));
            (before.digest != input.digest).then(|| path.clone())
        };
        self.0.iter_mut().filter_map(changed).collect()
    }

    /// Follows a build that began at `start`, just after a refresh, and read `files`. Unless `is_whole`, it may have
    /// read the earlier ones too. Gives those that changed while it ran.
    pub fn follow(&mut self, files: &[PathBuf], is_whole: bool, start: SystemTime) -> Vec<PathBuf> {
        let (mut changed, mut read) = (self.refresh(), BTreeMap::new());
        for path in files.iter().map(|it| it.canonicalize().unwrap_or_else(|_| it.clone())) {
            let input = self.0.get(&path).copied().unwrap_or_else(|| {
                let new = Input::of(&path, None);
                changed
                    .extend(new.stamp.is_some_and(|it| it.is_since(start)).then(|| path.clone()));
                new
            });
            read.insert(path, input);
        }
        if is_whole {
            self.0.clear();
        }
        self.0.extend(read);
        changed
    }

    /// Watches a file that is about to be read.
    pub fn add(&mut self, path: &Path) {
        self.0.insert(path.into(), Input::of(path, None));
    }
}
