//! What Cargo says of a workspace before anything is built.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Metadata, Package};

use super::toolchain::{HOW_TO_INSTALL, IR_FLAGS, Toolchain, debug_flag};
use crate::context::Context;
use crate::ownership::{Ownership, resolved};
use crate::{Error, Form, Result, process};

pub(super) struct Workspace {
    pub root: PathBuf,
    pub manifest: PathBuf,
    pub toolchain: Toolchain,
    pub profile: String,
    pub ownership: Ownership,
    /// The user's, from the environment or Cargo's settings, and then ours.
    pub rustflags: Vec<String>,
    members: Vec<String>,
}

pub(super) fn cargo(context: &Context) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // Cargo and rustup find their settings from here.
    command.current_dir(context.root).env("CARGO_TERM_COLOR", "never");
    command
}

pub(super) fn refusal(stderr: &str) -> Error {
    Error::Invalid(format!("Cargo cannot build the project\n{}", stderr.trim_end()))
}

impl Workspace {
    pub fn read(context: &Context, manifest: &Path) -> Result<Self> {
        // Without dependencies, it resolves nothing and writes no lock file.
        let mut command = cargo(context);
        command.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"]);
        let output = process::run(command.arg(manifest), context.observer, HOW_TO_INSTALL)?;
        if !output.is_success {
            return Err(refusal(&output.stderr));
        }
        let metadata: Metadata =
            serde_json::from_slice(&output.stdout).map_err(|error| refusal(&error.to_string()))?;

        let invalid = |error: cargo_config2::Error| refusal(&error.to_string());
        let settings = cargo_config2::Config::load_with_cwd(context.root).map_err(invalid)?;
        let targets = settings.build_target_for_cli(&context.options.target).map_err(invalid)?;
        if targets.len() > 1 {
            let message = "Cargo's settings name several targets; choose one with --target";
            return Err(Error::Invalid(message.into()));
        }
        let rustc = settings.build.rustc.clone().unwrap_or("rustc".into());
        let toolchain = Toolchain::new(context, &rustc, targets.first().map(String::as_str))?;
        let theirs = settings.rustflags(toolchain.target.as_str()).map_err(invalid)?;
        let mut rustflags = without_remapping(theirs.unwrap_or_default().flags);
        // The user's flag would win over the profile, and without debug information no code is theirs.
        if rustflags.iter().any(|flag| flag.contains("debuginfo=")) {
            rustflags.push(debug_flag(context.options.form).into());
        }
        rustflags.extend(IR_FLAGS.map(String::from));

        let mut ownership = ownership(context, &metadata);
        ownership.set(&toolchain.sysroot, false);
        Ok(Self {
            root: metadata.workspace_root.clone().into(),
            manifest: manifest.into(),
            toolchain,
            profile: context.options.cargo.profile.clone().unwrap_or("release".into()),
            ownership,
            rustflags,
            members: metadata.packages.iter().map(|package| package.name.to_string()).collect(),
        })
    }

    /// The arguments of `cargo build` that choose what is built, and how.
    pub fn arguments(&self, context: &Context) -> Vec<String> {
        let options = &context.options.cargo;
        // With a target named, build scripts and macros do not get our flags.
        let mut arguments = vec![
            format!("--target={}", self.toolchain.target),
            format!("--profile={}", self.profile),
        ];
        arguments.extend(context.options.jobs.map(|jobs| format!("--jobs={jobs}")));
        for (flag, values) in [
            ("--package", &options.packages),
            ("--exclude", &options.exclude),
            ("--features", &options.features),
            ("--bin", &options.bins),
            ("--example", &options.examples),
        ] {
            arguments.extend(values.iter().map(|value| format!("{flag}={value}")));
        }
        for (flag, is_set) in [
            ("--workspace", options.workspace),
            ("--all-features", options.all_features),
            ("--no-default-features", options.no_default_features),
            ("--lib", options.lib),
            ("--offline", options.offline),
        ] {
            arguments.extend(is_set.then(|| flag.into()));
        }
        // These go through the profile: as a flag, `opt-level` would also turn the debug assertions on.
        let mut settings = vec!["lto='off'".to_owned(), "incremental=false".into()];
        match context.options.form {
            Form::Optimized => settings.push("debug='line-tables-only'".into()),
            Form::Unoptimized => {
                settings.extend(["opt-level=0", "debug=2"].map(String::from));
                settings.push("package.'*'.opt-level=0".into());
                // Nobody asks about the variables of a dependency, and they are most of its text.
                settings.push("package.'*'.debug='line-tables-only'".into());
                for member in &self.members {
                    settings.push(format!("package.'{member}'.opt-level=0"));
                    settings.push(format!("package.'{member}'.debug=2"));
                }
            }
        }
        let profile = &self.profile;
        arguments.extend(settings.iter().map(|it| format!("--config=profile.'{profile}'.{it}")));
        arguments
    }
}

/// A remapped path could not be told from that of a dependency.
fn without_remapping(flags: Vec<String>) -> Vec<String> {
    let (mut kept, mut flags) = (Vec::new(), flags.into_iter());
    while let Some(flag) = flags.next() {
        match flag.strip_prefix("--remap-path-prefix") {
            Some("") => _ = flags.next(),
            Some(_) => {}
            None => kept.push(flag),
        }
    }
    kept
}

/// The chosen packages are the project's own. If none is chosen, those in the folder are.
fn ownership(context: &Context, metadata: &Metadata) -> Ownership {
    let options = &context.options.cargo;
    let folder =
        |package: &Package| resolved(package.manifest_path.with_file_name("").as_std_path());
    let is_in =
        |specs: &[String], package: &Package| specs.iter().any(|it| names(it, &package.name));
    let is_own = |package: &Package| match (options.workspace, &options.packages[..]) {
        (true, _) => !is_in(&options.exclude, package),
        (false, []) => folder(package).starts_with(context.root),
        (false, chosen) => is_in(chosen, package),
    };
    let is_inside = |it: &Package| !is_own(it) || folder(it).starts_with(context.root);
    let mut ownership = match metadata.packages.iter().all(is_inside) {
        true => Ownership::of(context.root),
        false => Ownership::of(&resolved(metadata.workspace_root.as_std_path())),
    };
    metadata.packages.iter().for_each(|package| ownership.set(&folder(package), is_own(package)));
    ownership
}

/// Whether a package specification, which may have a version or wildcards, is about `name`.
fn names(spec: &str, name: &str) -> bool {
    let pattern = spec.rsplit('#').next().and_then(|it| it.split('@').next()).unwrap_or(spec);
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start).is_some_and(|name| {
        (0..=name.len()).flat_map(|at| name.get(at..)).any(|it| names(rest, it))
    })
}
