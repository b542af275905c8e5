//! Facts about the user's functions and lines, over all of their instances.

use std::fs;
use std::path::{Path, PathBuf};

use attrium::source::{self, Definition, Program, Search, SourceFiles, Subject};
use attrium::{AttributeKind, Database};
use expect_test::expect;

/// The fixtures were compiled in `/src`. Those under `library` are not the user's.
struct Fixtures;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-fixtures/source").join(name)
}

impl SourceFiles for Fixtures {
    fn own_name(&self, path: &Path) -> Option<String> {
        let name = path.file_name()?.to_str()?;
        (path.starts_with("/src") && name != "library.h").then(|| name.to_owned())
    }

    fn line(&self, file: &str, line: u32) -> Option<String> {
        fs::read_to_string(path(file)).ok()?.lines().nth(line as usize - 1).map(str::to_owned)
    }
}

fn open_edited(names: &[&str], edit: impl Fn(String) -> String) -> (Database, Program<'static>) {
    let mut db = Database::new();
    db.set_linked(true);
    db.set_trusts_odr(true);
    for name in names {
        db.add_module(*name, edit(fs::read_to_string(path(name)).unwrap())).unwrap();
    }
    let program = Program::new(&db, &db.modules(), &Fixtures).unwrap();
    (db, program)
}

fn open(names: &[&str]) -> (Database, Program<'static>) {
    open_edited(names, |text| text)
}

const UNITS: &[&str] = &["first.ll", "second.ll"];

#[track_caller]
fn named((db, program): &(Database, Program), name: &str) -> Definition {
    let Search::Found(mut found) = program.find(db, name).unwrap() else { panic!("no {name}") };
    assert_eq!(found.len(), 1);
    found.remove(0)
}

fn reads(opened: &(Database, Program), name: &str) -> String {
    let reads = opened.1.reads(&opened.0, &named(opened, name)).unwrap().into_iter();
    reads.map(|it| format!("{} {}; ", it.location, it.range.about(it.variable))).collect()
}

fn facts(opened: &(Database, Program), name: &str) -> Option<Vec<String>> {
    let known = opened.1.attributes(&opened.0, &named(opened, name)).unwrap()?;
    Some(known.facts().into_iter().map(|fact| fact.words).collect())
}

#[test]
fn definitions_are_the_users_own() {
    let (_, program) = open(UNITS);
    let line = |it: &Definition| format!("{} {} {}\n", it.location, it.name, it.instances.len());
    expect![[r#"
        first.c:6 quiet 1
        first.c:8 prepare 1
        first.c:13 publish 1
        first.c:15 step 1
        second.c:6 remember 1
        second.c:8 loud 1
        shared.h:3 scaled 2
        shared.h:5 touch 2
    "#]]
    .assert_eq(&String::from_iter(program.definitions().iter().map(line)));
}

#[test]
fn a_header_has_the_facts_that_all_of_its_units_share() {
    assert_eq!(reads(&open(&UNITS[..1]), "scaled"), "shared.h:3:46 level = 3; ");
    assert_eq!(reads(&open(UNITS), "scaled"), "shared.h:3:46 level in 3..=100; ");
    assert_eq!(facts(&open(&UNITS[..1]), "touch").unwrap()[0], "reads and writes no memory");
    expect![[r#"
        reads no memory and writes only through its arguments
        always returns, frees nothing, and is not recursive
        does not keep `voice` or read through it"#]]
    .assert_eq(&facts(&open(UNITS), "touch").unwrap().join("\n"));
}

#[test]
fn a_line_has_the_hull_of_its_copies_and_of_a_macros_reads() {
    let opened = open(&["reads.ll"]);
    assert_eq!(reads(&opened, "low"), "reads.c:5:10 bits in 0..=7; ");
    assert_eq!(reads(&opened, "in_macro"), "reads.c:19:41 n is unknown; ");
}

#[test]
fn instances_join_as_numbers_whatever_their_signedness() {
    let opened = open(&["templates.ll"]);
    let expected = "templates.cpp:2:7 x is unknown; templates.cpp:2:22 x <= 9; ";
    assert_eq!(reads(&opened, "halve"), expected);
    assert_eq!(named(&opened, "halve<int>").instances.len(), 1);
    assert_eq!(reads(&opened, "halve<unsigned int>"), expected);
}

#[test]
fn a_read_that_one_instance_folds_away_has_no_range() {
    let opened = open(&["templates.ll"]);
    let kept = opened.0.variable_reads(named(&opened, "pick<false>").instances[0]).unwrap();
    assert_eq!(kept[0].range.to_string(), "0..=3");
    assert_eq!(reads(&opened, "pick"), "");
}

#[test]
fn the_text_places_the_reads_that_rustc_does_not() {
    let opened = open(&["kernels.ll"]);
    let of_k = |name| {
        Vec::from_iter(
            reads(&opened, name).split("; ").filter(|it| !it.contains(" x ")).map(str::to_owned),
        )
        .join("; ")
    };
    assert_eq!(of_k("last"), "kernels.rs:33:5 k in 0..=7; ");
    assert_eq!(of_k("spread"), "kernels.rs:40:9 k in 0..=7; ");
}

#[test]
fn a_function_without_a_readable_body_is_not_analysed() {
    assert_eq!(facts(&open(&["reads.ll"]), "low"), None);
    let broken =
        open_edited(UNITS, |text| text.replace("store i32 0, ptr", "store i32 %none, ptr"));
    assert_eq!(facts(&broken, "touch"), None);
    assert_eq!(reads(&broken, "touch"), "");
}

#[test]
fn a_position_leads_to_its_functions_and_instructions() {
    let opened @ (db, program) = &open(&["reads.ll"]);
    assert_eq!(named(opened, "reads.c:13").name, "shadowed");
    assert_eq!(named(opened, "reads.c:in_macro").name, "in_macro");
    assert_eq!(named(opened, "reads.c:5").name, "low");
    assert_eq!(program.find(db, "reads.c:3").unwrap(), Search::Missing(vec![]));
    let found = program.instructions_at(db, "reads.c", 22).unwrap();
    let mut lines: Vec<_> =
        found.iter().map(|&it| program.location(db, it).unwrap().unwrap().line).collect();
    lines.dedup();
    assert_eq!(lines, [22, 5, 22]);
}

#[test]
fn explanations_walk_the_users_lines_and_fold_the_rest() {
    let (opened @ (db, program), mut text) = (&open(UNITS), String::new());
    let captures = |function, name: &str| {
        let (definition, subject) = (named(opened, function), Subject::Variable(name.into()));
        program.explain(db, &definition, &subject, AttributeKind::Captures).unwrap().unwrap()
    };
    let read = program.reads(db, &named(opened, "step")).unwrap().pop().unwrap();
    let pointers =
        [("prepare", "voice"), ("prepare", "alias"), ("publish", "voice"), ("touch", "voice")];
    let found = pointers.map(|(function, name)| captures(function, name));
    for found in found.into_iter().chain(program.explain_read(db, &read)) {
        text += &format!("{}\n", found.verdict);
        for step in found.steps {
            let place = step.location.map_or(step.folded.join(" > "), |it| it.to_string());
            text += &format!("  {place}: {}\n", step.message);
        }
        text.extend(found.suggestion.map(|it| format!("  {it}\n")));
    }
    expect![[r#"
        `prepare` may keep `voice`
          first.c:10:27: it is passed to `remember` as `voice`
          second.c:6:43: it is stored in memory that other code can read
        `prepare` may keep `alias`
          first.c:10:27: it is passed to `remember` as `voice`
          second.c:6:43: it is stored in memory that other code can read
        `publish` may keep `voice`
          first.c:13:37: it is passed to `library_send`
          library_send > library_queue > transmit: `transmit` has no body in this build, so it may keep it
        `touch` does not keep `voice`
          shared.h:5: nothing in the body could defeat it
        `degree` in 0..=11
          first.c:18:10: `degree` is read here
          first.c:16:26: `degree` in 0..=11, as it is computed here
    "#]].assert_eq(&text);
}

#[test]
fn findings_are_on_the_operator_and_the_dead_code() {
    let opened @ (db, program) = &open(UNITS);
    let found = program.findings(db, &named(opened, "step")).unwrap().into_iter();
    let found: Vec<_> = found.map(|it| (it.location.to_string(), it.outcome)).collect();
    assert_eq!(found, [("first.c:17:14".into(), Some(false)), ("first.c:17:20".into(), None)]);
}

#[test]
fn a_diff_is_of_facts_not_of_lines_or_names() {
    let (old, before) = open(UNITS);
    let changes = |edit: fn(String) -> String| {
        let (new, after) = open_edited(UNITS, edit);
        let diff = source::compare((&old, &before), (&new, &after)).unwrap();
        let facts = diff.functions.iter().flat_map(|change| {
            let name = &change.new.as_ref().unwrap().name;
            change.facts.iter().map(move |it| {
                format!("{name} {} {}\n", if it.is_lost { '-' } else { '+' }, it.words)
            })
        });
        facts.collect::<String>()
    };
    assert_eq!(
        changes(|text| text.replace("line: ", "line: 1").replace("name: \"voice\"", "name: \"v\"")),
        ""
    );
    expect![[r#"
        prepare + does not keep `voice`
        remember + does not keep `voice`
    "#]]
    .assert_eq(&changes(|text| {
        text.replace("store ptr %3, ptr @last", "store ptr null, ptr @last")
    }));
}
