//! A single Rust file, compiled as a library.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::standard;
use super::toolchain::{HOW_TO_INSTALL, IR_FLAGS, Toolchain, debug_flag};
use crate::build::{BuiltUnit, Ir};
use crate::cache::{Digest, Inputs, Survey, settled_time};
use crate::context::Context;
use crate::ownership::Ownership;
use crate::{Build, Form, Language, Problem, Progress, Report, Result, depfile, process};

/// A file does not say which it is written in, so it gets the first that accepts it.
const EDITIONS: [&str; 2] = ["--edition=2024", "--edition=2021"];

#[derive(Serialize, Deserialize)]
struct Origin {
    inputs: Inputs,
    /// Those that `env!` read, each with the digest of its value.
    variables: Vec<(String, Digest)>,
}

fn value_of(variable: &str) -> Digest {
    Digest::of_value(&env::var_os(variable))
}

pub(crate) fn build_file(context: &Context, file: &Path) -> Result<Build> {
    let rustc = env::var_os("RUSTC").map_or("rustc".into(), PathBuf::from);
    let toolchain = Toolchain::new(context, &rustc, context.options.target.as_deref())?;
    let mut ownership = Ownership::of(context.root);
    ownership.set(&toolchain.sysroot, false);
    let name = ownership.relative(file).display().to_string();
    let mut build = Build::new(Vec::new(), ownership, Report::default());

    let key = Digest::of_value(&(&toolchain, context.options.form, file));
    let entry = context.cache.entry::<Origin>(key).filter(|entry| {
        entry.about.inputs.are_unchanged(&Survey::default())
            && entry.about.variables.iter().all(|(name, value)| value_of(name) == *value)
    });
    let outcome = match entry.and_then(|entry| entry.ir()) {
        Some(ir) => Ok(ir),
        None => {
            build.report.compiled = 1;
            context.observer.progress(Progress { unit: &name, done: 0, total: Some(1) });
            compile(context, &toolchain, file, key)?
        }
    };
    let origin = context.cache.entry::<Origin>(key);
    build.inputs.extend(
        origin.iter().flat_map(|it| it.about.inputs.files()).chain([file]).map(PathBuf::from),
    );
    match outcome {
        Ok(ir) => build.units.push(BuiltUnit { name, language: Language::Rust, is_own: true, ir }),
        Err(output) => build.report.problems.push(Problem::failure(&name, output)),
    }
    standard::add(context, &toolchain, &mut build)?;
    Ok(build)
}

/// The inner error is rustc's message.
fn compile(
    context: &Context,
    toolchain: &Toolchain,
    file: &Path,
    key: Digest,
) -> Result<std::result::Result<Ir, String>> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let level =
        if context.options.form == Form::Optimized { "-Copt-level=3" } else { "-Copt-level=0" };
    let form = [level, debug_flag(context.options.form)];
    let (scratch, start) = (context.cache.scratch()?, settled_time());
    let mut first_message = None;
    for edition in EDITIONS {
        let mut command = Command::new(&toolchain.rustc);
        command.current_dir(context.root).arg(file).arg("--out-dir").arg(scratch.path());
        command.args(["--crate-type=lib", "--crate-name", &name, "--target", &toolchain.target]);
        command.args(IR_FLAGS).args(form).args([
            edition,
            "--emit=dep-info",
            "-Cdebug-assertions=off",
        ]);
        let output = process::run(&mut command, context.observer, HOW_TO_INSTALL)?;
        if !output.is_success {
            first_message = first_message.or(Some(output.stderr));
            continue;
        }
        let read = |extension| {
            let path = scratch.path().join(&name).with_extension(extension);
            fs::read(path).map_err(|error| context.cache.error(error))
        };
        let (ir, rule) = (Ir::new(read("ll")?), String::from_utf8_lossy(&read("d")?).into_owned());
        let files = Vec::from_iter(depfile::of_rustc(&rule).iter().map(|it| context.root.join(it)));
        let inputs = Inputs::record(&files, Default::default(), start, &Survey::default());
        if let Some(inputs) = inputs.filter(|_| !files.is_empty()) {
            let variables = depfile::variables(&rule).map(|it| (it.into(), value_of(it))).collect();
            context.cache.store(key, &Origin { inputs, variables }, &ir);
        }
        return Ok(Ok(ir));
    }
    Ok(Err(first_message.unwrap_or_default()))
}
