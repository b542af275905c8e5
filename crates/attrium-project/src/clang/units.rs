//! Builds the translation units of a project.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::commands::{self, Entry};
use super::compile::{Job, Round};
use super::driver::Clang;
use super::flags::Flags;
use super::memory::Memory;
use super::unsaved::Copies;
use crate::build::{BuiltUnit, Ir};
use crate::cache::{Digest, Survey};
use crate::context::Context;
use crate::layout::language_of;
use crate::ownership::{Ownership, common_folder, resolved};
use crate::{Build, Error, Language, Problem, Progress, Report, Result};

/// A unit's IR, or why it has none.
type Outcome = std::result::Result<Ir, String>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Plan {
    file: PathBuf,
    name: String,
    language: Language,
    flags: Flags,
}

pub(crate) fn build_file(context: &Context, memory: &Memory, file: &Path) -> Result<Build> {
    let words = match language_of(file) {
        Some(Language::Cpp) => vec!["clang++".into(), "-O2".into(), "-std=gnu++20".into()],
        _ => vec!["clang".into(), "-O2".into()],
    };
    // The paths in the user's own flags start where the user is.
    let directory = std::env::current_dir().unwrap_or_else(|_| context.root.into());
    build(context, memory, vec![Entry { directory, file: file.into(), words: Ok(words) }])
}

pub(crate) fn build_commands(context: &Context, memory: &Memory, path: &Path) -> Result<Build> {
    let entries = commands::read(path, &context.options.limits)?;
    let root =
        &source_folder(context.root, path.parent().unwrap_or(context.root), &entries).to_owned();
    let mut build = build(&Context { root, ..*context }, memory, entries)?;
    build.inputs.push(path.into());
    if context.only.is_none() && build.units.is_empty() && build.report.is_complete() {
        return Err(Error::Invalid(format!("{} lists no C or C++ file", path.display())));
    }
    Ok(build)
}

/// The project's root, given the folder that was opened and that of its commands. The former may be a build folder,
/// or hold only the build's description.
fn source_folder<'a>(opened: &'a Path, build: &'a Path, entries: &'a [Entry]) -> &'a Path {
    let has_any = |it: &Path, names: &[&str]| names.iter().any(|name| it.join(name).exists());
    let is_top = |it: &Path| has_any(it, &["CMakeLists.txt", "meson.build"]);
    let is_generated = |file: &Path| {
        file.starts_with(build)
            && has_any(build, &["CMakeCache.txt", "meson-info"])
            && !is_top(build)
    };
    let written = || entries.iter().map(|it| it.file.as_path()).filter(|it| !is_generated(it));
    if written().any(|file| file.starts_with(opened)) {
        return opened;
    }
    let Some(common) = common_folder(written().filter_map(Path::parent)).filter(|it| it.exists())
    else {
        return opened;
    };
    // Headers are often beside the folder of the sources.
    let top = common.ancestors().take_while(|&it| it == common || is_top(it)).last();
    let parent = opened.parent().filter(|it| common.starts_with(it) && it.parent().is_some());
    top.filter(|top| is_top(top)).or(parent).unwrap_or(common)
}

fn build(context: &Context, memory: &Memory, entries: Vec<Entry>) -> Result<Build> {
    let clang = Clang::find(context.options.clang.as_deref())?;
    let (mut ownership, mut report) = (Ownership::of(context.root), Report::default());
    let mut plans = plan(context, entries, &mut ownership, &mut report);
    if let Some(open) = context.only {
        // A header is most likely included by the source file of its name.
        let stems = FxHashSet::from_iter(
            open.keys().filter(|it| language_of(it).is_none()).map(|it| it.file_stem()),
        );
        let files = FxHashSet::from_iter(open.keys().map(|it| resolved(it)));
        plans.retain(|plan| {
            stems.contains(&plan.file.file_stem()) || files.contains(&resolved(&plan.file))
        });
    }
    let mut counts = FxHashMap::<&Path, usize>::default();
    plans.iter().for_each(|plan| *counts.entry(&plan.file).or_default() += 1);
    let (copies, mut inputs) =
        (Copies::write(context)?, Vec::from_iter(plans.iter().map(|it| it.file.clone())));
    let outcomes = context.in_parallel(|| {
        let distinct = BTreeSet::from_iter(plans.iter().map(|plan| &plan.flags.driver));
        let set_up = |flags| {
            let key = Digest::of_value(&(clang.stamp(), context.root, flags));
            let known = memory.setups.get(key).filter(|_| !context.unsaved.is_empty());
            let setup = known.map_or_else(|| clang.set_up(context, Vec::as_slice(flags)), Ok)?;
            memory.setups.set(key, Some(setup.clone()));
            Ok((flags, setup))
        };
        let setups = distinct.into_par_iter().map(set_up).collect::<Result<BTreeMap<_, _>>>()?;
        let usable = || setups.values().flatten();
        for flag in BTreeSet::from_iter(usable().flat_map(|setup| &setup.rejected)) {
            let message = format!("clang does not know `{flag}`, so the code is read without it");
            report.problems.push(Problem::warning(message));
        }
        for folder in usable().flat_map(|setup| &setup.folders) {
            if folder.starts_with(context.root) && folder != context.root {
                ownership.set(folder, false);
            }
        }
        let jobs = Vec::from_iter(plans.iter().map(|Plan { file, flags, .. }| {
            let (clang, copies, has_twin) = (&clang, &copies, counts[file.as_path()] > 1);
            setups[&flags.driver].as_ref().map(|setup| Job {
                clang,
                setup,
                flags,
                file,
                memory,
                copies,
                has_twin,
            })
        }));
        let (outcomes, read) = run(context, &plans, &jobs, &mut report)?;
        let system = BTreeSet::from_iter(usable().flat_map(|setup| &setup.folders));
        inputs
            .extend(read.into_iter().filter(|file| !system.iter().any(|it| file.starts_with(it))));
        Ok(outcomes)
    })?;

    let meaning = |ir: &Ir| {
        let known = memory.meanings.get(ir.digest).unwrap_or_else(|| meaning(&ir.text));
        memory.meanings.set(ir.digest, Some(known));
        known
    };
    let (mut units, mut seen) = (Vec::new(), FxHashSet::default());
    let mut failures = FxHashSet::default();
    for (Plan { file, name, language, .. }, outcome) in plans.iter().zip(outcomes) {
        match outcome {
            Ok(ir) if counts[file.as_path()] > 1 && !seen.insert((file, meaning(&ir))) => {}
            Ok(ir) => {
                let (name, is_own) = (name.clone(), ownership.owns(file));
                units.push(BuiltUnit { name, language: *language, is_own, ir });
            }
            Err(output) => {
                if failures.insert((name, Digest::of(output.as_bytes()))) {
                    report.problems.push(Problem::failure(name, output));
                }
            }
        }
    }
    Ok(Build { inputs, ..Build::new(units, ownership, report) })
}

fn plan(
    context: &Context,
    entries: Vec<Entry>,
    ownership: &mut Ownership,
    report: &mut Report,
) -> Vec<Plan> {
    let options = context.options;
    let target = options.target.iter().map(|target| format!("--target={target}"));
    let added = Vec::from_iter(options.clang_flags.iter().cloned().chain(target));
    let (mut plans, mut seen, mut others) = (Vec::new(), FxHashSet::default(), BTreeSet::new());
    for Entry { directory, file, words } in entries {
        // Bear also records the process that clang's driver starts.
        if words.as_ref().is_ok_and(|words| words.get(1).is_some_and(|word| word == "-cc1")) {
            continue;
        }
        let name = ownership.relative(&file).display().to_string();
        let words = words.map(|words| [words, added.clone()].concat());
        match words.and_then(|words| Flags::of(&words, &directory, &file, options.form)) {
            Ok(Some((language, flags))) => {
                ownership.exclude_dependencies_around(&file);
                flags.folders.iter().for_each(|it| ownership.exclude_dependencies_around(it));
                let plan = Plan { file, name, language, flags };
                plans.extend(seen.insert(Digest::of_value(&plan)).then_some(plan));
            }
            Ok(None) if is_header(&file) => {}
            Ok(None) => _ = others.insert(name),
            Err(reason) => report.problems.push(Problem::failure(&name, reason)),
        }
    }
    if let Some(first) = others.first() {
        report.problems.push(Problem::warning(match others.len() - 1 {
            0 => format!("{first} is neither C nor C++, so its code is unknown"),
            more => {
                format!("{first} and {more} more are neither C nor C++, so their code is unknown")
            }
        }));
    }
    plans
}

/// A header is listed when it is precompiled, and CMake's has a source file's name.
fn is_header(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("cmake_pch.")
        || [".h", ".hh", ".hpp", ".hxx"].iter().any(|it| name.ends_with(it))
}

type Task<'a> = (&'a Plan, &'a std::result::Result<Job<'a>, &'a String>);

/// Also gives the files that the units read. A unit that is being edited does not wait while the others are looked up.
fn run(
    context: &Context,
    plans: &[Plan],
    jobs: &[std::result::Result<Job, &String>],
    report: &mut Report,
) -> Result<(Vec<Outcome>, Vec<PathBuf>)> {
    let is_edited =
        Vec::from_iter(plans.iter().map(|it| context.unsaved.text_of(&it.file).is_some()));
    // It begins before any file is read, so its survey can serve the look-ups too, and they fill it while clang runs.
    let round = (!context.unsaved.is_empty()).then(|| Round::begin(context));
    let tally = Tally::default();
    let run_part = |wanted: bool| {
        let tasks = plans.iter().zip(jobs).zip(&is_edited).filter(|it| *it.1 == wanted);
        run_tasks(context, &Vec::from_iter(tasks.map(|it| it.0)), round.as_ref(), &tally)
    };
    let (edited, others) = rayon::join(|| run_part(true), || run_part(false));
    let mut parts = [others?, edited?];
    report.compiled = parts.iter().map(|it| it.compiled).sum();
    let outcomes =
        is_edited.iter().filter_map(|&it| parts[usize::from(it)].outcomes.next()).collect();
    Ok((outcomes, parts.into_iter().flat_map(|it| it.read).collect()))
}

struct Finished {
    outcomes: std::vec::IntoIter<Outcome>,
    compiled: usize,
    read: Vec<PathBuf>,
}

/// The bytes of IR so far, so that a build stops as soon as they are too many.
#[derive(Default)]
struct Tally(AtomicU64);

impl Tally {
    fn admit(&self, context: &Context, outcome: Outcome) -> Result<Outcome> {
        let bytes = outcome.as_ref().map_or(0, |ir| ir.bytes as u64);
        context
            .options
            .limits
            .check_clang_ir(self.0.fetch_add(bytes, Ordering::Relaxed) + bytes)?;
        Ok(outcome)
    }
}

fn run_tasks(
    context: &Context,
    tasks: &[Task],
    begun: Option<&Round>,
    tally: &Tally,
) -> Result<Finished> {
    let own = Survey::with(context.unsaved);
    let survey = begun.map_or(&own, |it| &it.survey);
    let look_up = |(_, job): &Task| {
        context.check_cancelled()?;
        match job {
            Ok(job) => job.cached(context, survey)?.map(|it| tally.admit(context, it)).transpose(),
            Err(message) => Ok(Some(Err(message.to_string()))),
        }
    };
    let mut outcomes: Vec<Option<Outcome>> =
        tasks.par_iter().map(look_up).collect::<Result<_>>()?;
    let mut missing: Vec<_> = (outcomes.iter_mut().zip(tasks))
        .filter(|(outcome, _)| outcome.is_none())
        .filter_map(|(outcome, &(plan, job))| Some((outcome, plan, job.as_ref().ok()?)))
        .collect();
    let (compiled, mut read) = (missing.len(), survey.files());
    if !missing.is_empty() {
        // A long one that starts last would leave the other cores idle.
        missing.sort_by_cached_key(|(_, plan, _)| {
            Reverse(plan.file.metadata().ok().map(|it| it.len()))
        });
        let round = match begun {
            Some(round) => round,
            None => &Round::begin(context),
        };
        let (done, total) = (AtomicUsize::new(0), Some(missing.len()));
        missing.into_iter().par_bridge().try_for_each(|(outcome, plan, job)| {
            let show = |done| context.observer.progress(Progress { unit: &plan.name, done, total });
            context.check_cancelled()?;
            show(done.load(Ordering::Relaxed));
            *outcome = Some(tally.admit(context, job.compile(context, round)?)?);
            show(done.fetch_add(1, Ordering::Relaxed) + 1);
            Ok::<(), Error>(())
        })?;
        read.extend(round.survey.files());
    }
    Ok(Finished {
        outcomes: Vec::from_iter(outcomes.into_iter().flatten()).into_iter(),
        compiled,
        read,
    })
}

/// The same for the static and the shared build of a file. Keeping both would give each function two definitions,
/// and its callers no facts. It leaves out how symbols are bound, and the numbers of metadata, which shift with that.
fn meaning(ir: &str) -> Digest {
    let is_about_binding = |line: &&str| {
        line.starts_with("!llvm.module.flags")
            || line.starts_with('!')
                && (line.contains("\"PIC Level\"") || line.contains("\"PIE Level\""))
    };
    let mut text = String::with_capacity(ir.len());
    for line in ir.lines().filter(|line| !is_about_binding(line)) {
        let is_symbol = ["define ", "declare ", "@"].iter().any(|start| line.starts_with(start));
        // Strings are left as they are.
        for (index, part) in line.split_inclusive('"').enumerate() {
            if index % 2 == 1 {
                text += part;
                continue;
            }
            let is_binding = |word: &&str| is_symbol && matches!(*word, "dso_local " | "hidden ");
            for word in part.split_inclusive([' ', '{', '(']).filter(|word| !is_binding(word)) {
                text += match word.strip_prefix('!') {
                    Some(node) => node.trim_start_matches(|it: char| it.is_ascii_digit()),
                    None => word,
                };
            }
        }
        text.push('\n');
    }
    Digest::of(text.as_bytes())
}
