//! The standard library's IR, which its archives hold as bitcode beside the machine code.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use memchr::memmem;
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};
use rayon::prelude::*;

use super::toolchain::Toolchain;
use crate::build::{BuiltUnit, Ir};
use crate::cache::Digest;
use crate::context::Context;
use crate::{Build, Language, Problem, Progress, Result};

/// Each may call only those after it. The others serve backtraces and the panic runtime.
const CRATES: [&str; 5] = ["std", "std_detect", "hashbrown", "alloc", "core"];
/// Unoptimised code borrows an instance of a generic function, such as `copy_from_slice`, from any crate that has one.
const LENDERS: [&str; 7] =
    ["addr2line", "adler2", "gimli", "memchr", "miniz_oxide", "object", "rustc_demangle"];

/// Adds the crates whose symbols the units mention. So `std`, with its panic handler, stays out of a program that
/// has its own.
pub(super) fn add(context: &Context, toolchain: &Toolchain, build: &mut Build) -> Result<()> {
    let declarations = build.units.iter().flat_map(|unit| {
        let text = &unit.ir.text;
        let starts = memmem::find_iter(text.as_bytes(), "\ndeclare ");
        starts.filter_map(|at| text[at + 1..].lines().next())
    });
    let declarations: Vec<_> = declarations.collect();
    // A symbol ends with the crate that holds its instance.
    let is_mentioned = |name: &str, end: &str| {
        let mangled = format!("{}{name}{end}", name.len());
        declarations.iter().any(|line| line.contains(&mangled))
    };
    let Some(first) = CRATES.iter().position(|name| is_mentioned(name, "")) else { return Ok(()) };
    let lenders = LENDERS.iter().filter(|name| is_mentioned(name, "("));
    let archives: Vec<_> = lenders
        .chain(&CRATES[first..])
        .filter_map(|&name| Some((name, archive(&toolchain.libraries(), name)?)))
        .collect();
    let read = |(name, archive): &(&str, PathBuf)| {
        context.check_cancelled()?;
        Ok(modules(context, toolchain, name, archive))
    };
    let read: Vec<_> = context.in_parallel(|| archives.par_iter().map(read).collect())?;
    let mut failure = archives.is_empty().then(|| "its archives are missing".to_owned());
    for ((name, _), modules) in archives.iter().zip(read) {
        match modules {
            Ok(modules) => build.units.extend(modules.into_iter().map(|ir| BuiltUnit {
                name: format!("{name} (standard library)"),
                language: Language::Rust,
                is_own: false,
                ir,
            })),
            Err(error) => failure = failure.or(Some(error.to_string())),
        }
    }
    build.report.problems.extend(failure.map(|reason| {
        Problem::warning(format!("calls into the standard library are unknown code: {reason}"))
    }));
    Ok(())
}

/// `None` unless there is exactly one, as another might be the one that is linked.
fn archive(libraries: &Path, name: &str) -> Option<PathBuf> {
    let start = format!("lib{name}-");
    let mut found = fs::read_dir(libraries).ok()?.flatten().filter(|entry| {
        entry.file_name().to_str().is_some_and(|it| it.starts_with(&start) && it.ends_with(".rlib"))
    });
    found.next().filter(|_| found.next().is_none()).map(|entry| entry.path())
}

/// A module for each object in the archive. An entry says how many there are.
fn modules(
    context: &Context,
    toolchain: &Toolchain,
    name: &str,
    path: &Path,
) -> io::Result<Vec<Ir>> {
    let metadata = fs::metadata(path)?;
    let identity = (toolchain, path, metadata.len(), metadata.modified()?);
    let key = |index: usize| Digest::of_value(&(identity, index));
    let cached = || {
        let count = context.cache.entry::<usize>(key(0))?.about;
        (0..count).map(|index| context.cache.entry::<usize>(key(index))?.ir()).collect()
    };
    if let Some(modules) = cached() {
        return Ok(modules);
    }
    context.observer.progress(Progress { unit: name, done: 0, total: None });
    let bytes = fs::read(path)?;
    let mut modules = Vec::new();
    for member in ArchiveFile::parse(&*bytes).map_err(io::Error::other)?.members() {
        let data = member.and_then(|member| member.data(&*bytes)).map_err(io::Error::other)?;
        let Ok(object) = object::File::parse(data) else { continue };
        if let Some(section) =
            [".llvmbc", "__bitcode"].iter().find_map(|it| object.section_by_name(it))
        {
            modules
                .push(Ir::new(attrium_io::disassemble(section.data().map_err(io::Error::other)?)?));
        }
    }
    if modules.is_empty() {
        return Err(io::Error::other(format!("no bitcode was found in {}", path.display())));
    }
    for (index, ir) in modules.iter().enumerate() {
        context.cache.store(key(index), &modules.len(), ir);
    }
    Ok(modules)
}
