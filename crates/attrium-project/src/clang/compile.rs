//! One translation unit: from the cache, or from clang.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::SystemTime;

use super::driver::{Clang, Setup};
use super::flags::Flags;
use super::includes::Lookups;
use super::memory::{Memory, Origin};
use super::unsaved::Copies;
use crate::build::Ir;
use crate::cache::{Digest, Inputs, Survey, recent_time, settled_time};
use crate::context::Context;
use crate::layout::language_of;
use crate::{Result, depfile};

pub(super) struct Job<'a> {
    pub clang: &'a Clang,
    pub setup: &'a Setup,
    pub flags: &'a Flags,
    pub file: &'a Path,
    pub memory: &'a Memory,
    pub copies: &'a Copies,
    /// Its text is compared with that of another build of its file.
    pub has_twin: bool,
}

/// What the compilations of one build share.
pub(super) struct Round {
    start: SystemTime,
    pub survey: Survey,
    lookups: Lookups,
}

impl Round {
    pub fn begin(context: &Context) -> Self {
        // Someone is waiting for unsaved text, and its files have not just been written.
        let start = if context.unsaved.is_empty() { settled_time() } else { recent_time() };
        Self { start, survey: Survey::with(context.unsaved), lookups: Lookups::default() }
    }
}

impl Job<'_> {
    fn key(&self) -> Digest {
        Digest::of_value(&(self.setup.identity, &self.flags.preprocessor, self.file))
    }

    fn add_arguments<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command
            .args(&self.setup.flags)
            .args(&self.flags.preprocessor)
            .args(&self.copies.flags)
            .arg(self.file)
    }

    fn files_in(context: &Context, rule: &str) -> Vec<PathBuf> {
        depfile::of_clang(rule).into_iter().map(|file| context.root.join(file)).collect()
    }

    /// `None` if clang must run. The inner error is its message.
    pub fn cached(
        &self,
        context: &Context,
        survey: &Survey,
    ) -> Result<Option<std::result::Result<Ir, String>>> {
        let applied = |digest| {
            let &bytes = context.applied.get(&digest).filter(|_| !self.has_twin)?;
            Some(Ir::applied(digest, bytes))
        };
        if let Some(entry) = context.cache.entry::<Origin>(self.key())
            && self.is_fresh(context, &entry.about, survey)?
        {
            self.memory.unsaved_units.set(self.key(), None);
            return Ok(applied(entry.digest()).or_else(|| entry.ir()).map(Ok));
        }
        if let Some((origin, ir)) = self.memory.unsaved_units.get(self.key()).as_deref()
            && self.is_fresh(context, origin, survey)?
        {
            return Ok(Some(Ok(applied(ir.digest).unwrap_or_else(|| ir.clone()))));
        }
        // A unit that is broken as it is saved need not hold up every edit to another. Its code stays unknown.
        let unsaved = context.unsaved;
        let is_elsewhere = !unsaved.is_empty()
            && unsaved.text_of(self.file).is_none()
            && unsaved.files().iter().all(|it| language_of(&it.path).is_some());
        Ok(self.memory.failures.get(self.key()).filter(|_| is_elsewhere).map(Err))
    }

    fn is_fresh(&self, context: &Context, origin: &Origin, survey: &Survey) -> Result<bool> {
        let is_unchanged = origin.inputs.are_unchanged(survey);
        if !is_unchanged || origin.knows_lookups {
            return Ok(is_unchanged);
        }
        let list = |it: &mut Command| _ = self.add_arguments(it).args(["-M", "-MT", "ir"]);
        let output = self.clang.run(context, list)?;
        let files = Self::files_in(context, &String::from_utf8_lossy(&output.stdout));
        Ok(output.is_success && origin.inputs.files().eq(&files))
    }

    /// The inner error is clang's message.
    pub fn compile(
        &self,
        context: &Context,
        round: &Round,
    ) -> Result<std::result::Result<Ir, String>> {
        let scratch = context.cache.scratch()?;
        let rule = scratch.path().join("rule");
        let output = self.clang.run(context, |command| {
            self.add_arguments(command).args(["-S", "-emit-llvm", "-o", "-"]);
            command.args(["-MD", "-MT", "ir", "-MF"]).arg(&rule);
        })?;
        let is_saved = context.unsaved.is_empty();
        self.memory
            .failures
            .set(self.key(), (is_saved && !output.is_success).then(|| output.stderr.clone()));
        if !output.is_success {
            return Ok(Err(output.stderr));
        }
        let ir = Ir::new(output.stdout);
        let files = Self::files_in(context, &fs::read_to_string(rule).unwrap_or_default());
        let searched = self.flags.folders.iter().chain(&self.setup.folders).map(PathBuf::as_path);
        // A header that a flag names is also looked for where clang runs.
        let searched = searched.chain([context.root]);
        let lookups = round.lookups.of(&files, searched, &self.flags.preprocessor, context.unsaved);
        let knows_lookups = lookups.is_some();
        let inputs =
            Inputs::record(&files, lookups.unwrap_or_default(), round.start, &round.survey);
        if let Some(inputs) = inputs.filter(|_| !files.is_empty()) {
            let origin = Origin { inputs, knows_lookups };
            match files.iter().any(|file| context.unsaved.text_of(file).is_some()) {
                true => {
                    self.memory.unsaved_units.set(self.key(), Some(Arc::new((origin, ir.clone()))))
                }
                false => context.cache.store(self.key(), &origin, &ir),
            }
        }
        Ok(Ok(ir))
    }
}
