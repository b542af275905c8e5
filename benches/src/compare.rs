//! Runs `attrium` and `opt-22` in turn on the same file, as whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use wait4::Wait4;

use crate::programs::{self, Form};
use crate::tools::{FUNCTION_ATTRS, attrium_binary, output, read};
use crate::{counts, edits};

const RUNS: usize = 5;
const COSTS: [&str; 3] = ["wall (s)", "CPU (s)", "peak memory (MB)"];

pub fn run(inputs: &[PathBuf], form: Form, copies: Option<usize>) -> Result<()> {
    let directory = std::env::current_exe()?.with_file_name("");
    let attrium = attrium_binary()?;
    // A child's peak memory includes its parent's at the start, so all processes are timed before
    // this one loads a module.
    let mut subjects = Vec::new();
    let scratch = tempfile::tempdir_in(&directory)?;
    for input in inputs {
        // Compiling raises this process's peak memory too.
        let mut build = Command::new(std::env::current_exe()?);
        build.args(["module", "--form", &form.to_string()]).arg(input).stderr(Stdio::inherit());
        output(&mut build)?;
        let file = programs::module(input, form)?;
        subjects.push((file.display().to_string(), file.clone(), 1));
        if let Some(copies) = copies {
            let larger = scratch.path().join(format!("{}.ll", subjects.len()));
            let this = std::env::current_exe()?;
            output(
                Command::new(this).arg("repeat").args([&file, &larger]).arg(copies.to_string()),
            )?;
            subjects.push((format!("{copies} copies of {}", file.display()), larger, copies));
        }
    }
    let costs: Vec<_> = subjects
        .iter()
        .map(|(_, file, _)| medians([opt(file).arg("-disable-output"), &mut attrs(&attrium, file)]))
        .collect::<Result<_>>()?;
    // Each file's copies follow it.
    let growths: Vec<_> = (subjects.chunks_exact(2).filter(|_| copies.is_some()))
        .map(|pair| medians([&mut attrs(&attrium, &pair[0].1), &mut attrs(&attrium, &pair[1].1)]))
        .collect::<Result<_>>()?;
    for ((title, file, copies), costs) in subjects.iter().zip(&costs) {
        report(&attrium, title, file, *copies, *costs)?;
    }
    if inputs.len() > 1 {
        println!("\nopt-22 over attrium, as the geometric mean of the {} inputs", inputs.len());
        let originals = || costs.iter().step_by(subjects.len() / inputs.len());
        for (cost, name) in COSTS.iter().enumerate() {
            let product: f64 =
                originals().map(|[theirs, ours]| theirs[cost] / ours[cost]).product();
            println!("{name:<18}{:>10.1}", product.powf(1.0 / inputs.len() as f64));
        }
    }
    for (pair, [one, many]) in subjects.chunks_exact(2).zip(growths) {
        println!("\n{} over one, for attrium", pair[1].0);
        for (name, (one, many)) in COSTS.iter().zip(one.iter().zip(many)) {
            println!("{name:<18}{:>10.1}", many / one);
        }
    }
    Ok(())
}

/// The median of each of [`COSTS`], for two commands that are run in turn.
fn medians(mut commands: [&mut Command; 2]) -> Result<[[f64; 3]; 2]> {
    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for (runs, command) in runs.iter_mut().zip(&mut commands) {
            runs.push(timed(command)?);
        }
    }
    Ok(runs.map(|mut runs| {
        std::array::from_fn(|cost| {
            runs.sort_by(|a, b| a[cost].total_cmp(&b[cost]));
            runs[RUNS / 2][cost]
        })
    }))
}

fn report(
    attrium: &Path,
    title: &str,
    file: &Path,
    copies: usize,
    costs: [[f64; 3]; 2],
) -> Result<()> {
    let (text, [theirs, ours]) = (read(file)?, costs);
    println!("\n{title}, {:.1} MB\n", text.len() as f64 / 1e6);
    println!("{:<18}{:>10}{:>10}{:>10}", "from cold", "opt-22", "attrium", "ratio");
    for (name, (theirs, ours)) in COSTS.iter().zip(theirs.iter().zip(ours)) {
        println!("{name:<18}{theirs:>10.2}{ours:>10.2}{:>10.1}", theirs / ours);
    }

    println!("\n{:<18}{:>10}{:>10}{:>10}", "attributes", "opt-22", "attrium", "input");
    let by_opt = counts::count(&output(opt(file).arg("-S"))?);
    let by_attrium = counts::count(&output(Command::new(attrium).arg("annotate").arg(file))?);
    let written = counts::count(&text);
    for (row, name) in counts::ATTRIBUTES.iter().enumerate() {
        println!("{name:<18}{:>10}{:>10}{:>10}", by_opt[row], by_attrium[row], written[row]);
    }

    println!("\nfrom an edit to the edited function's attributes");
    for latency in edits::measure(text, copies)? {
        println!(
            "{latency}; opt-22 takes {:.0} times the median",
            theirs[0] / latency.percentile(50)
        );
    }
    Ok(())
}

fn opt(file: &Path) -> Command {
    let mut command = Command::new("opt-22");
    command.args([FUNCTION_ATTRS, "-disable-verify"]).arg(file);
    command
}

fn attrs(attrium: &Path, file: &Path) -> Command {
    let mut command = Command::new(attrium);
    command.args(["attrs", "--json"]).arg(file);
    command
}

fn timed(command: &mut Command) -> Result<[f64; 3]> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let used = child.with_context(|| format!("cannot run {command:?}"))?.wait4()?;
    let wall = start.elapsed();
    ensure!(used.status.success(), "{command:?} failed");
    let cpu = used.rusage.utime + used.rusage.stime;
    Ok([wall.as_secs_f64(), cpu.as_secs_f64(), used.rusage.maxrss as f64 / 1e6])
}
