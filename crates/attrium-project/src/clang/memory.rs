//! What the builds of one project pass on to each other, so that an edit costs little more than its compiler.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::driver::Setup;
use crate::build::Ir;
use crate::cache::{Digest, Inputs};

/// What a unit's IR was made from.
#[derive(Serialize, Deserialize)]
pub(super) struct Origin {
    pub inputs: Inputs,
    /// If not, only the preprocessor can tell whether it would still read the same files.
    pub knows_lookups: bool,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// Used only while there is unsaved text. Any other build asks clang again.
    pub(super) setups: Table<Result<Setup, String>>,
    /// The units that read unsaved text. None of that goes into the cache, where it would outlive the editor and
    /// displace the saved unit.
    pub(super) unsaved_units: Table<std::sync::Arc<(Origin, Ir)>>,
    /// The messages of the units that fail as they are saved.
    pub(super) failures: Table<String>,
    pub(super) meanings: Table<Digest>,
}

pub(super) struct Table<T>(Mutex<FxHashMap<Digest, T>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Table<T> {
    pub fn get(&self, key: Digest) -> Option<T> {
        self.0.lock().expect("no panic under the lock").get(&key).cloned()
    }

    pub fn set(&self, key: Digest, value: Option<T>) {
        let mut table = self.0.lock().expect("no panic under the lock");
        match value {
            Some(value) => table.insert(key, value),
            None => table.remove(&key),
        };
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}
