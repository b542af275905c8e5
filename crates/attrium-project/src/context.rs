//! What every kind of build works with.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::cache::{Cache, Digest};
use crate::open_files::{Texts, Unsaved};
use crate::{Error, Observer, Options, Result};

pub(crate) struct Context<'a> {
    pub root: &'a Path,
    pub options: &'a Options,
    pub cache: &'a Cache,
    pub observer: &'a dyn Observer,
    pub unsaved: &'a Arc<Unsaved>,
    /// If there are any, only their units are built.
    pub only: Option<&'a Texts>,
    /// The IR that the database has, and its length.
    pub applied: &'a FxHashMap<Digest, usize>,
}

impl Context<'_> {
    pub fn check_cancelled(&self) -> Result<()> {
        if self.observer.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Runs `work` in a pool of its own, as its threads mostly wait for compilers.
    pub fn in_parallel<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.options.jobs.map_or(0, usize::from))
            .build()
            .map_err(|error| Error::Io(format!("cannot start threads: {error}")))?;
        pool.install(work)
    }
}
