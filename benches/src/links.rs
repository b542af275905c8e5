//! Thousands of linked modules whose calls form one cycle.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;
use attrium::Database;
use attrium_benches::graphs::STORE;

use crate::stress::expect_write;

pub fn run() -> Result<()> {
    println!(
        "microseconds a module\n{:>8}{:>11}{:>11}{:>11}",
        "modules", "add", "analyse", "remove"
    );
    for count in [1_000, 10_000] {
        let costs =
            seconds(count)?.map(|seconds| format!("{:>11.1}", seconds * 1e6 / count as f64));
        println!("{count:>8}{}", costs.concat());
    }
    Ok(())
}

/// Each module calls the next and three others, and has the weak global that they all have. The first writes.
fn module(index: usize, count: usize, rng: &mut fastrand::Rng) -> String {
    let mut callees: BTreeSet<usize> = (0..3).map(|_| rng.usize(..count)).collect();
    callees.insert((index + 1) % count);
    callees.remove(&index);
    let lines = |start: &str, parameter: &str| -> String {
        callees.iter().map(|callee| format!("{start} void @f{callee}({parameter}, i1)\n")).collect()
    };
    let calls = lines("call", "ptr %p").replace("i1)", "i1 %go)");
    format!(
        "@shared = linkonce_odr constant i8 0\n{}\
         define void @f{index}(ptr %p, i1 %go) {{\n{}br i1 %go, label %calls, label %done\n\
         calls:\n{calls}br label %done\ndone:\nret void\n}}\n",
        lines("declare", "ptr"),
        if index == 0 { STORE } else { "" },
    )
}

fn seconds(count: usize) -> Result<[f64; 3]> {
    let mut rng = fastrand::Rng::with_seed(1);
    let texts: Vec<String> = (0..count).map(|index| module(index, count, &mut rng)).collect();
    let mut start = Instant::now();
    let mut lap = || std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64();

    let mut db = Database::new();
    db.set_linked(true);
    let add = |(index, text)| db.add_module(format!("{index}.ll"), text);
    let modules = texts.into_iter().enumerate().map(add).collect::<Result<Vec<_>, _>>()?;
    let added = lap();
    for &module in &modules {
        expect_write(&db, db.functions(module)?[0], true)?;
    }
    let analysed = lap();
    modules.into_iter().try_for_each(|module| db.remove_module(module))?;
    Ok([added, analysed, lap()])
}
