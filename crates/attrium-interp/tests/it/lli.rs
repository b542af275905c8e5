//! The machine prints what LLVM's own compiler and JIT print.

use std::fmt::Write;
use std::process::Command;

use attrium_interp::{Ending, Program, generate, run_closed};

use crate::generated::seeds;

/// Starting `lli` costs far more than one small program does.
const PROGRAMS_PER_MODULE: usize = 100;

const PRINT: &str = r#"
@format = constant [6 x i8] c"%llu\0A\00"
declare i32 @printf(ptr, ...)
define void @print(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}
"#;

struct Case {
    seed: u64,
    text: String,
    argument: u32,
    printed: Vec<Option<u64>>,
}

fn case(seed: u64) -> Option<Case> {
    let text = generate::closed_program(seed);
    let program =
        Program::parse(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
    let mut rng = fastrand::Rng::with_seed(seed);
    let argument = if rng.bool() { rng.u32(..5) } else { rng.u32(..) };
    let run = run_closed(&program, program.find("run")?, argument);
    let is_comparable = run.ending == Ending::Returned && !run.depends_on_choices;
    is_comparable.then_some(Case { seed, text, argument, printed: run.printed })
}

/// One module that runs the cases in turn. Each case's definitions get its seed in their names.
fn module(cases: &[Case]) -> String {
    let (mut shared, mut definitions, mut main) = (Vec::new(), String::new(), String::new());
    for Case { seed, text, argument, .. } in cases {
        for line in text.lines().filter(|line| !line.contains("declare void @print")) {
            if line.starts_with("declare") || line.starts_with("target") {
                shared.extend((!shared.contains(&line)).then_some(line));
                continue;
            }
            let mut line = format!("{line}\n");
            for stem in
                "run idle twin node slot outer cell numbers handlers hooks f0 f1 f2 f3".split(' ')
            {
                line = line.replace(&format!("@{stem}"), &format!("@s{seed}.{stem}"));
            }
            definitions += &line;
        }
        writeln!(main, "  call void @s{seed}.run(i32 {argument})").unwrap();
    }
    format!(
        "{}{PRINT}{definitions}define i32 @main() {{\n{main}  ret i32 0\n}}\n",
        shared.join("\n")
    )
}

#[test]
#[ignore = "needs lli-22"]
fn the_machine_agrees_with_lli() {
    let seeds = seeds(0..1000);
    let cases: Vec<_> = seeds.clone().filter_map(case).collect();
    let mut compared = 0;
    for cases in cases.chunks(PROGRAMS_PER_MODULE) {
        let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
        std::fs::write(&file, module(cases)).unwrap();
        let output = Command::new("lli-22")
            .arg("-O0")
            .arg(file.path())
            .output()
            .expect("lli-22 should start");
        let (stdout, stderr) =
            (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success(), "seeds from {}: {stderr}", cases[0].seed);
        let mut printed = stdout.lines().map(|line| line.parse::<u64>().unwrap());
        for Case { seed, text, argument, printed: expected } in cases {
            for (index, expected) in expected.iter().enumerate() {
                // Poison may print as anything.
                let (actual, Some(expected)) = (printed.next(), expected) else { continue };
                assert_eq!(
                    actual,
                    Some(*expected),
                    "value {index} of @run({argument}), seed {seed}\n{text}"
                );
                compared += 1;
            }
        }
        assert_eq!(printed.next(), None);
    }
    println!("{} programs, {compared} values", cases.len());
    assert!(cases.len() * 2 > seeds.count(), "most programs should be comparable");
}
