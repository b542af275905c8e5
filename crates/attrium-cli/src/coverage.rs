//! What `diff` could not compare. A file that failed to arrive, or the wrong one, must not pass for a
//! clean result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use attrium::diff::Diff;
use attrium::{Module, Result, Snapshot};

use crate::session::Session;

pub struct Version<'a> {
    db: &'a Snapshot,
    /// By their paths within the folder; a single file by its name.
    modules: BTreeMap<&'a Path, Module>,
}

impl<'a> Version<'a> {
    /// `session` has read `files`, which `argument` stands for.
    pub fn new(argument: &Path, files: &'a [PathBuf], session: &'a Session) -> Self {
        let folder =
            if files == [argument] { argument.parent().unwrap_or(argument) } else { argument };
        let paths = files.iter().map(|file| file.strip_prefix(folder).unwrap_or(file));
        Self { db: &session.db, modules: paths.zip(session.modules.iter().copied()).collect() }
    }

    fn defines_functions(&self, module: Module) -> Result<bool> {
        Ok(!self.db.functions(module)?.is_empty())
    }

    fn is_empty(&self, module: Module) -> Result<bool> {
        Ok(!self.defines_functions(module)? && self.db.items(module, |_| true)?.is_empty())
    }
}

/// Why the absence of losses says too little, if it does.
pub fn gap(diff: &Diff, old: &Version, new: &Version) -> Result<Option<String>> {
    if let Some(reason) = why_nothing_is_compared(diff, old)? {
        return Ok(Some(format!("nothing was compared: {reason}")));
    }
    for (version, other) in [(old, new), (new, old)] {
        for (path, &module) in &version.modules {
            if let Some(&counterpart) = other.modules.get(path)
                && version.is_empty(module)?
                && other.defines_functions(counterpart)?
            {
                let (empty, full) =
                    (version.db.module_name(module)?, other.db.module_name(counterpart)?);
                return Ok(Some(format!("{empty} is empty, but {full} defines functions")));
            }
        }
    }
    Ok(None)
}

fn why_nothing_is_compared(diff: &Diff, old: &Version) -> Result<Option<&'static str>> {
    if diff.matched > 0 {
        return Ok(None);
    }
    let mut is_empty = true;
    for &module in old.modules.values() {
        is_empty &= old.is_empty(module)?;
    }
    Ok(match is_empty {
        true => Some("the old version is empty"),
        // Two versions of a module that only holds data have nothing to lose.
        false => (!diff.functions.is_empty()).then_some("no function is defined in both versions"),
    })
}
