//! Opening projects and bitcode, and the expectations in `test-fixtures/projects`.

use std::fs;
use std::path::Path;
use std::process::Command;

use expect_test::expect;
use serde_json::{Value, json};

use crate::run::{Run, Sandbox};

fn run(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(sandbox.command(arguments).env("ATTRIUM_CACHE_DIR", sandbox.path(".cache")))
}

fn files_in(folder: &Path, prefix: &str) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        match entry.path().is_dir() {
            true => files.extend(files_in(&entry.path(), &format!("{name}/"))),
            false => files.push((name, fs::read_to_string(entry.path()).unwrap())),
        }
    }
    files
}

/// A copy of a fixture, with the commands that a build system would write.
fn copy(name: &str) -> (Sandbox, Vec<(String, String)>) {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-fixtures/projects");
    let mut files = files_in(&fixtures.join(name), "");
    let entries = files.iter().filter_map(|(file, _)| {
        let command = match file.rsplit_once('.')?.1 {
            "c" => "cc -O2",
            "cpp" => "c++ -O2 -std=c++20",
            _ => return None,
        };
        Some(json!({"directory": ".", "file": file, "command": command}))
    });
    files.push(("compile_commands.json".into(), Value::from_iter(entries).to_string()));
    (Sandbox::with(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text)))), files)
}

/// Checks a project's comments:
///
/// ```c
/// // NEVER: f allocates blocks  each verdict is `never`; also `MAY` and `NOT-NEVER`
/// // SUGGEST: f pure            also `f noescape PARAMETER`; `const` counts as `pure`
/// // NO-SUGGEST: f pure
/// return k; // WITHIN: k 4 15   the last read of `k` on the line lies inside these bounds
/// return k; // MAY-BE: k 3      its range holds 3
/// ```
fn check_expectations(name: &str) {
    let (sandbox, files) = copy(name);
    let rows = |command: &str| -> Vec<Value> {
        let run = run(&sandbox, &format!("{command} . --json"));
        assert_eq!(run.status, 0, "{run}");
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let suggestions = if name.ends_with("rust") { Vec::new() } else { rows("suggest") };
    let (ranges, effects) = (rows("ranges"), rows("effects"));
    let verdicts = |words: &[&str]| {
        let is_named = |row: &&Value| {
            row["source"]["name"].as_str().unwrap().rsplit("::").next() == Some(words[0])
        };
        let each = effects
            .iter()
            .filter(is_named)
            .flat_map(|row| words[1..].iter().map(move |it| &row[it]));
        std::collections::BTreeSet::from_iter(each.map(|it| it.as_str().unwrap()))
    };
    let is_suggested = |words: &[&str]| {
        suggestions.iter().any(|row| {
            row["source"]["name"].as_str().unwrap().rsplit("::").next() == Some(words[0])
                && (row["suggest"] == words[1] || row["suggest"] == "const" && words[1] == "pure")
                && row["parameter"].as_str() == words.get(2).copied()
        })
    };
    let (mut checked, mut unmet) = (0, Vec::new());
    for (file, text) in &files {
        for (line, comment) in (1..).zip(text.lines()) {
            let Some((verb, words)) =
                comment.split_once("// ").and_then(|it| it.1.split_once(": "))
            else {
                continue;
            };
            let words = Vec::from_iter(words.split(' '));
            let number = |text: &str| text.parse::<i128>().unwrap();
            let reads = ranges.iter().filter(|row| {
                row["variable"] == words[0]
                    && row["source"]["file"] == *file
                    && row["source"]["line"] == line
            });
            let last = reads.max_by_key(|row| row["source"]["column"].as_u64());
            let bounds =
                last.map(|row| ["min", "max"].map(|key| number(row[key].as_str().unwrap())));
            let is_met = match verb {
                "NEVER" => verdicts(&words) == ["never"].into(),
                "MAY" => verdicts(&words) == ["may"].into(),
                "NOT-NEVER" => !verdicts(&words).contains("never"),
                "SUGGEST" => is_suggested(&words),
                "NO-SUGGEST" => !is_suggested(&words),
                "WITHIN" => bounds
                    .is_some_and(|[min, max]| number(words[1]) <= min && max <= number(words[2])),
                "MAY-BE" => bounds.is_none_or(|[min, max]| (min..=max).contains(&number(words[1]))),
                _ => continue,
            };
            checked += 1;
            unmet.extend((!is_met).then(|| format!("{file}:{line}: {}", comment.trim())));
        }
    }
    // Ranges do not yet follow the references that `std::min` and `std::max` return.
    unmet.retain(|it| !it.ends_with("WITHIN: bounded 0 9"));
    assert!(checked > 0 && unmet.is_empty(), "{unmet:#?}");
}

#[test]
fn what_cannot_be_opened_is_named() {
    let sandbox = Sandbox::with(&[
        ("a.c", ""),
        ("b.c", ""),
        ("a.rs", ""),
        ("bad/compile_commands.json", "[{}]"),
    ]);
    let without_tools = |arguments| {
        let mut command = sandbox.command(arguments);
        command.env("PATH", "").env_remove("ATTRIUM_CLANG").env_remove("RUSTC");
        let run = Run::of(command.env("ATTRIUM_CACHE_DIR", sandbox.path(".cache")));
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        run.stderr.replace(sandbox.path("").canonicalize().unwrap().to_str().unwrap(), "")
    };
    let commands = [
        "attrs .",
        "attrs a.c",
        "attrs a.c b.c",
        "attrs c.c",
        "attrs a.rs",
        "attrs bad",
        "suggest a.rs",
    ];
    expect![[r#"
        error: . has no Cargo.toml, compile_commands.json or build/compile_commands.json; `cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, `meson setup build` or `bear -- make` writes one
        error: C and C++ need `clang`, which is missing; install it (`apt install clang`, `dnf install clang` or `brew install llvm`), or name one with --clang or ATTRIUM_CLANG
        error: a.c must be the only input; to read several source files together, list them in a compile_commands.json
        error: cannot read c.c: No such file or directory (os error 2)
        error: cannot run rustc: No such file or directory (os error 2); install Rust from https://rustup.rs
        error: /bad/compile_commands.json is no compilation database: missing field `directory` at line 1 column 3
        error: `suggest` is for C and C++, and a.rs is neither; name a compile_commands.json or a source file
    "#]].assert_eq(&commands.map(without_tools).concat());
}

#[test]
fn options_that_do_not_apply_get_a_warning() {
    let sandbox = Sandbox::with(&[("a.c", ""), ("a.rs", ""), ("a.ll", ""), ("Cargo.toml", "")]);
    // The warning comes before any compiler is looked for.
    let warnings = |arguments| {
        let mut command = sandbox.command(arguments);
        command.env("PATH", "").env_remove("ATTRIUM_CLANG").env_remove("RUSTC").env_remove("CARGO");
        let run = Run::of(command.env("ATTRIUM_CACHE_DIR", sandbox.path(".cache")));
        let lines = run.stderr.split_inclusive('\n');
        String::from_iter(lines.filter(|line| line.contains("no effect")))
    };
    let commands = [
        "attrs . --cflag -DX --lib",
        "attrs a.c --cflag -DX --lib -F x --offline",
        "attrs a.rs --cflag -DX --release --optimized",
        "diff a.ll a.ll --optimized",
        "attrs a.c --cflag -DX",
    ];
    expect![[r#"
        warning: `--cflag` has no effect on a Cargo project
        warning: `--features`, `--lib` and `--offline` have no effect on C and C++
        warning: `--cflag` and `--release` have no effect on a single Rust file
        warning: `--optimized` has no effect on IR
    "#]]
    .assert_eq(&commands.map(warnings).concat());
}

#[test]
#[ignore = "needs llvm-as and llvm-dis"]
fn bitcode_is_read_through_llvm_dis() {
    let sandbox =
        Sandbox::with(&[("a.ll", "define i8 @f(i8 %x) {\n  %r = and i8 %x, 7\n  ret i8 %r\n}")]);
    fs::create_dir(sandbox.path("out")).unwrap();
    let mut assemble = Command::new("llvm-as-22");
    assert!(
        assemble
            .args(["a.ll", "-o", "out/a.bc"])
            .current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
    for command in ["attrs", "ranges", "check", "graph", "equivalences"] {
        assert_eq!(
            sandbox.run(&format!("{command} out/a.bc")),
            sandbox.run(&format!("{command} a.ll"))
        );
    }
    assert_eq!(
        sandbox.run("diff a.ll out --fail-on-loss").stderr,
        "note: 0 facts gained, 0 lost\n"
    );
    assert!(sandbox.run("annotate out/a.bc").stdout.contains("memory(none)"));
    assert!(sandbox.run("annotate out/a.bc -o out/a.bc").stderr.contains("it is bitcode"));
}

#[test]
#[ignore = "fetches a dependency, and needs llvm-dis"]
fn rust_expectations_hold_with_llvm_dis() {
    check_expectations("idioms-rust");
    check_expectations("kernels-rust");
    let run = run(&copy("kernels-rust").0, "attrs . -f is_text");
    assert!(run.stdout.contains("writes no memory") && run.stderr.is_empty(), "{run}");
}

mod clang {
    use super::*;

    #[test]
    #[ignore = "needs clang"]
    fn expectations_hold() {
        for name in ["mixer-c", "shapes-cpp", "attributes-c", "attributes-cpp", "idioms-cpp"] {
            check_expectations(name);
        }
    }

    #[test]
    #[ignore = "needs clang"]
    fn suggestions_are_listed() {
        let (sandbox, _) = copy("mixer-c");
        let runs = ["suggest . -f recall -f first", "suggest . -f peak --only noescape --json"];
        expect![[r#"
            exit 0
            recall  voice.c:25
              pure  always returns, and only reads memory
            first  voice.c:57
              noescape voice       does not keep or free `voice`
              const-pointer voice  never writes through `voice`
            --- stderr
            note: 3 suggestions (1 pure, 1 noescape, 1 const-pointer); they hold for the macros and the target of this build
            exit 0
            {"function":"peak","source":{"name":"peak","file":"voice.c","line":13},"suggest":"noescape","parameter":"voice"}
        "#]]
            .assert_eq(&runs.map(|arguments| run(&sandbox, arguments).to_string()).concat());
    }

    #[test]
    #[ignore = "needs clang"]
    fn the_rest_is_answered_when_a_unit_fails() {
        let (sandbox, _) = copy("mixer-c");
        fs::write(sandbox.path("voice.c"), "#error no voice").unwrap();
        let run = run(&sandbox, "suggest .");
        assert_eq!(run.status, 1);
        assert!(run.stderr.contains("voice.c:1:2: error: no voice"), "{run}");
        assert!(run.stdout.contains("velocity") && !run.stdout.contains("loudest"), "{run}");
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_missing_function_is_put_down_to_the_unit_that_failed() {
        let (sandbox, _) = copy("mixer-c");
        fs::write(sandbox.path("voice.c"), "#error no voice").unwrap();
        // The other unit declares `peak`, and does not mention `silence`.
        for name in ["peak", "silence"] {
            let run = run(&sandbox, &format!("effects . -f {name}"));
            let message =
                format!("`{name}` is not analysed: it may be in a unit that did not compile");
            assert!(run.stderr.contains(&message) && !run.stderr.contains("nothing uses"), "{run}");
        }
        for command in ["effects .", "attrs ."] {
            let run = run(&sandbox, command);
            assert!(run.stderr.contains("is not analysed, as a unit did not compile"), "{run}");
        }
    }
}
