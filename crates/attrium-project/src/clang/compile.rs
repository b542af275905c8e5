//! One translation unit: from the cache, or from clang.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::driver::{Clang, Setup};
use super::flags::Flags;
use super::includes::Lookups;
use crate::build::Ir;
use crate::cache::{Digest, Inputs, Survey, settled_time};
use crate::context::Context;
use crate::{Result, depfile};

pub(super) struct Job<'a> {
    pub clang: &'a Clang,
    pub setup: &'a Setup,
    pub flags: &'a Flags,
    pub file: &'a Path,
}

#[derive(Serialize, Deserialize)]
struct Origin {
    inputs: Inputs,
    /// If not, only the preprocessor can tell whether it would still read the same files.
    knows_lookups: bool,
}

/// What the compilations of one build share.
pub(super) struct Round {
    start: SystemTime,
    survey: Survey,
    lookups: Lookups,
}

impl Round {
    pub fn begin() -> Self {
        Self { start: settled_time(), survey: Survey::default(), lookups: Lookups::default() }
    }
}

impl Job<'_> {
    fn key(&self) -> Digest {
        Digest::of_value(&(self.setup.identity, &self.flags.preprocessor, self.file))
    }

    fn add_arguments<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.args(&self.setup.flags).args(&self.flags.preprocessor).arg(self.file)
    }

    fn files_in(context: &Context, rule: &str) -> Vec<PathBuf> {
        depfile::of_clang(rule).into_iter().map(|file| context.root.join(file)).collect()
    }

    pub fn cached(&self, context: &Context, survey: &Survey) -> Result<Option<Ir>> {
        let entry = context.cache.entry::<Origin>(self.key());
        let Some(entry) = entry.filter(|entry| entry.about.inputs.are_unchanged(survey)) else {
            return Ok(None);
        };
        if !entry.about.knows_lookups {
            let list = |it: &mut Command| _ = self.add_arguments(it).args(["-M", "-MT", "ir"]);
            let output = self.clang.run(context, list)?;
            let files = Self::files_in(context, &String::from_utf8_lossy(&output.stdout));
            if !output.is_success || !entry.about.inputs.files().eq(&files) {
                return Ok(None);
            }
        }
        Ok(entry.ir())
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
        if !output.is_success {
            return Ok(Err(output.stderr));
        }
        let ir = Ir::new(output.stdout);
        let files = Self::files_in(context, &fs::read_to_string(rule).unwrap_or_default());
        let searched = self.flags.folders.iter().chain(&self.setup.folders).map(PathBuf::as_path);
        // A header that a flag names is also looked for where clang runs.
        let searched = searched.chain([context.root]);
        let lookups = round.lookups.of(&files, searched, &self.flags.preprocessor);
        let knows_lookups = lookups.is_some();
        let inputs =
            Inputs::record(&files, lookups.unwrap_or_default(), round.start, &round.survey);
        if let Some(inputs) = inputs.filter(|_| !files.is_empty()) {
            context.cache.store(self.key(), &Origin { inputs, knows_lookups }, &ir);
        }
        Ok(Ok(ir))
    }
}
