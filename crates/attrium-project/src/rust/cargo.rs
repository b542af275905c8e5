//! Runs `cargo build` in a target folder of our own, and collects each crate's IR.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, PackageId};
use rayon::prelude::*;

use super::ledger::{self, Ledger, target_folder};
use super::mirror::{LOCK_FILE, Mirror};
use super::toolchain::HOW_TO_INSTALL;
use super::workspace::{self, Workspace, refusal};
use super::{artifacts, standard};
use crate::build::{BuiltUnit, Ir};
use crate::cache::{Digest, settled_time};
use crate::context::Context;
use crate::{Build, Error, Language, Problem, Progress, Report, Result, process};

/// What one `cargo build` said.
#[derive(Default)]
struct Run {
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
    /// The compiler's errors, by crate.
    errors: BTreeMap<String, String>,
    /// Cargo's own message, if it failed.
    failure: Option<String>,
    /// It got as far as compiling.
    has_started: bool,
    mirror: Option<Mirror>,
}

pub(crate) fn build_cargo(context: &Context, manifest: &Path) -> Result<Build> {
    let workspace = Workspace::read(context, manifest)?;
    let Workspace { root, toolchain, profile, .. } = &workspace;
    let key = Digest::of_value(&(root, toolchain, profile, context.options.form));
    let folder = context.cache.build_folder(key, context.observer)?;
    let unwritable = |error| context.cache.error(error);
    let mut ledger = Ledger::open(&folder.path, context.options.cache_limit).map_err(unwritable)?;
    let mut build = loop {
        let start = settled_time();
        let run = run_without_writing(context, &workspace, &folder.path)?;
        let build = collect(context, &workspace, &run, &mut ledger)?;
        let Some(build) = build else {
            // With an empty ledger, nothing can be found damaged a second time.
            ledger = Ledger::start_again(&folder.path).map_err(unwritable)?;
            continue;
        };
        ledger.close(&folder.path, start).map_err(unwritable)?;
        match run.failure {
            Some(message) if !run.has_started => return Err(refusal(&message)),
            _ => break build,
        }
    };
    standard::add(context, toolchain, &mut build)?;
    Ok(build)
}

/// Builds in place if the lock file needs no change, and otherwise in a mirror.
fn run_without_writing(context: &Context, workspace: &Workspace, folder: &Path) -> Result<Run> {
    let must_be_locked = context.options.cargo.locked;
    if must_be_locked || workspace.root.join(LOCK_FILE).exists() {
        let run = run(context, workspace, folder, None)?;
        let is_outdated = run.failure.as_ref().is_some_and(|it| it.contains("--locked"));
        if must_be_locked || run.has_started || !is_outdated {
            return Ok(run);
        }
    }
    let mirror = Mirror::update(folder, &workspace.root).map_err(|it| context.cache.error(it))?;
    run(context, workspace, folder, Some(mirror))
}

fn run(
    context: &Context,
    workspace: &Workspace,
    folder: &Path,
    mirror: Option<Mirror>,
) -> Result<Run> {
    let (mut command, mut rustflags) = (workspace::cargo(context), workspace.rustflags.clone());
    command.args(["build", "--quiet", "--keep-going", "--message-format=json", "--manifest-path"]);
    match &mirror {
        Some(mirror) => {
            command.arg(mirror.path_of(&workspace.manifest));
            rustflags.push(mirror.remapping(&workspace.root));
        }
        None => _ = command.arg(&workspace.manifest).arg("--locked"),
    }
    let target = target_folder(folder);
    command.args(workspace.arguments(context)).arg("--target-dir").arg(&target);
    command.env("CARGO_BUILD_BUILD_DIR", &target).env("CARGO_INCREMENTAL", "0");
    command.env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1F"));

    let mut run = Run { mirror, ..Run::default() };
    context.observer.progress(Progress { unit: "", done: 0, total: None });
    let output = process::run_by_line(&mut command, context.observer, HOW_TO_INSTALL, |line| {
        match serde_json::from_slice(&line) {
            Ok(Message::CompilerArtifact(artifact)) => {
                if !artifact.fresh {
                    context.cache.note_growth();
                    if !is_editable(&artifact.package_id) {
                        ledger::note_published(folder, package_name(&artifact.package_id));
                    }
                }
                let (unit, done) = (&artifact.target.name, run.artifacts.len() + 1);
                context.observer.progress(Progress { unit, done, total: None });
                run.artifacts.push(artifact);
            }
            Ok(Message::BuildScriptExecuted(script)) => run.scripts.push(script),
            Ok(Message::CompilerMessage(said)) => {
                if matches!(said.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) {
                    let text = said.message.rendered.unwrap_or(said.message.message);
                    *run.errors.entry(said.target.name).or_default() += &text;
                }
            }
            Ok(Message::BuildFinished(_)) => run.has_started = true,
            // A macro may print anything.
            _ => {}
        }
    })?;
    run.failure = (!output.is_success).then_some(output.stderr);
    Ok(run)
}

/// `None` if the target folder is damaged.
fn collect(
    context: &Context,
    workspace: &Workspace,
    run: &Run,
    ledger: &mut Ledger,
) -> Result<Option<Build>> {
    let real = |path: &Path| match &run.mirror {
        Some(mirror) => mirror.real_path_of(path, &workspace.root),
        None => path.to_owned(),
    };
    let package_folder = |it: &Artifact| real(it.manifest_path.with_file_name("").as_std_path());
    let (mut ownership, cached) = (workspace.ownership.clone(), context.cache.parts());
    let mut inputs = vec![
        workspace.manifest.clone(),
        workspace.root.join("Cargo.toml"),
        workspace.root.join(LOCK_FILE),
    ];
    for artifact in &run.artifacts {
        let (id, folder) = (&artifact.package_id, package_folder(artifact));
        if !is_editable(id) {
            // It may be vendored.
            ownership.set(&folder, false);
            continue;
        }
        let mut files = artifacts::sources(artifact, &workspace.root);
        if artifact.target.is_custom_build() {
            let scripts = run.scripts.iter().filter(|script| script.package_id == *id);
            files.extend(scripts.flat_map(|script| artifacts::script_inputs(script, &folder)));
        }
        // What a build script generates follows from that script's own inputs.
        let mut files = Vec::from_iter(files.iter().map(|file| real(file)));
        files.retain(|it| !cached.iter().any(|part| it.starts_with(part)));
        ledger.watch(package_name(id), files.iter().cloned());
        inputs.extend(files.into_iter().chain([folder.join("Cargo.toml")]));
    }

    // What runs on the host has no IR.
    let mut crates: Vec<(&Artifact, PathBuf)> = (run.artifacts.iter())
        .filter_map(|artifact| Some((artifact, artifacts::beside(artifact, "ll")?)))
        .collect();
    crates.sort_by_key(|&(it, _)| (&it.target.name, it.executable.is_some(), &it.package_id));
    let lengths = crates.iter().flat_map(|(_, path)| path.metadata()).map(|it| it.len());
    context.options.limits.check_cargo_ir(lengths.sum())?;
    let read = |(_, path): &(_, PathBuf)| {
        fs::read(path).map(Ir::new).map_err(|error| Error::cannot_read(path, error))
    };
    let texts: Vec<Ir> = context.in_parallel(|| crates.par_iter().map(read).collect())?;

    let (mut units, mut report) = (Vec::new(), Report::default());
    for ((artifact, path), ir) in crates.into_iter().zip(texts) {
        if !ledger.accept(&path, ir.digest, !artifact.fresh) {
            return Ok(None);
        }
        let is_own = ownership.owns(&package_folder(artifact));
        let name = match is_own {
            true => ownership
                .relative(&real(artifact.target.src_path.as_std_path()))
                .display()
                .to_string(),
            false => artifact.target.name.clone(),
        };
        report.compiled += usize::from(!artifact.fresh);
        units.push(BuiltUnit { name, language: Language::Rust, is_own, ir });
    }
    let failure =
        |(name, output): (&String, &String)| Problem::failure(&format!("`{name}`"), output);
    report.problems.extend(run.errors.iter().map(failure));
    match &run.failure {
        Some(message) if run.errors.is_empty() => {
            report.problems.push(Problem::failure("a package", message));
        }
        None if !units.iter().any(|unit| unit.is_own) => {
            let message = "none of the project's own crates has IR: macros run in the compiler";
            report.problems.push(Problem::warning(message.into()));
        }
        _ => {}
    }
    Ok(Some(Build { inputs, ..Build::new(units, ownership, report) }))
}

fn is_editable(package: &PackageId) -> bool {
    package.repr.starts_with("path+")
}

/// An id is `URL#NAME@VERSION`, or `URL#VERSION` if the URL ends in the name.
fn package_name(package: &PackageId) -> &str {
    let (url, fragment) = package.repr.rsplit_once('#').unwrap_or((&package.repr, ""));
    let from_url = || url.split('?').next().and_then(|it| it.rsplit('/').next()).unwrap_or(url);
    fragment.split_once('@').map_or_else(from_url, |(name, _)| name)
}
