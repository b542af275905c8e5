//! How the cost of a C project grows with its units: from cold, from the cache, and after one edit.

mod answers;
mod generate;
mod runner;

use anyhow::{Context, Result, ensure};

use self::answers::{QUESTIONS, Question};
use self::generate::Generated;
use self::runner::Runner;
use crate::tools::{attrium_binary, median};

const RUNS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Cold,
    Warm,
    Edited,
}

struct Cost {
    seconds: f64,
    megabytes: f64,
    compiled: usize,
}

pub fn run(units: usize) -> Result<()> {
    ensure!(units >= 20, "--units must be at least 20");
    let (attrium, scratch) = (attrium_binary()?, tempfile::tempdir()?);
    let generate = |units: usize| Generated::write(&scratch.path().join(units.to_string()), units);
    let projects = [generate(units / 10)?, generate(units)?];

    let sizes = projects.each_ref().map(|it| format!("{:>9}", it.units)).concat();
    println!("{:<16}{:>25}{:>25}{:>18}", "", "wall (s)", "peak memory (MB)", "units compiled");
    println!("{:<16}{sizes}{:>7}{sizes}{:>7}{sizes}", "units", "ratio", "ratio");
    for question in &QUESTIONS {
        let runners = [Runner::new(&attrium)?, Runner::new(&attrium)?];
        for stage in [Stage::Cold, Stage::Warm, Stage::Edited] {
            let title = format!("{}, {stage:?}", question.command).to_lowercase();
            let measure = |size: usize| {
                measure(&runners[size], &projects[size], question, stage)
                    .with_context(|| format!("{title}, on {} units", projects[size].units))
            };
            let (small, large) = (measure(0)?, measure(1)?);
            let pair = |small: f64, large: f64, digits: usize| {
                format!("{small:>9.digits$}{large:>9.digits$}{:>7.1}", large / small)
            };
            let time = pair(small.seconds, large.seconds, 2);
            let memory = pair(small.megabytes, large.megabytes, 0);
            println!("{title:<16}{time}{memory}{:>9}{:>9}", small.compiled, large.compiled);
        }
        projects.iter().try_for_each(Generated::undo)?;
    }
    Ok(())
}

fn measure(
    runner: &Runner,
    project: &Generated,
    question: &Question,
    stage: Stage,
) -> Result<Cost> {
    let (count, expected) = match stage {
        Stage::Cold => (1, project.units),
        Stage::Warm => (RUNS, 0),
        Stage::Edited => (RUNS, 1),
    };
    let mut runs = Vec::new();
    for number in 0..count {
        if stage == Stage::Edited {
            project.edit(number)?;
        }
        let run = runner.run(question.command, &project.root)?;
        ensure!(run.compiled == expected, "{} units were compiled, not {expected}", run.compiled);
        question.check(&run.output, project, stage == Stage::Edited)?;
        runs.push(run);
    }
    Ok(Cost {
        seconds: median(runs.iter().map(|run| run.seconds)),
        megabytes: median(runs.iter().map(|run| run.megabytes)),
        compiled: runs[0].compiled,
    })
}
