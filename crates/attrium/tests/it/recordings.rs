//! The recordings under `test-fixtures/`, and the format itself.

use attrium::recording::{Question, Recorder, Recording};
use expect_test::expect;

#[test]
fn the_bundled_recordings_replay() {
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-fixtures/recordings");
    let files: Vec<_> =
        std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 4);
    for file in files {
        let recording = Recording::parse(&std::fs::read_to_string(&file).unwrap());
        if let Err(error) = recording.and_then(|recording| recording.check()) {
            panic!("{}: {error}", file.display());
        }
    }
}

#[test]
fn what_a_recorder_writes_replays() {
    let mut recorder = Recorder::new();
    recorder.add_module("a \"b\".ll", "; é\r\ndefine void @\"f g\"() { ret void }");
    recorder.add_module("empty.ll", "");
    recorder.set_text("empty.ll", "\n  ; | # indented\ndeclare void @h()\n");
    recorder.edit("empty.ll", 32..33, "");
    recorder.set_linked(true);
    recorder.ask("empty.ll", Question::Diagnostics, None);
    recorder.remove_module("empty.ll");
    let mut db = attrium::Database::new();
    let module = db.add_module("names", "declare void @\"f\\20g\"()").unwrap();
    let name = db.function_name(db.declarations(module).unwrap()[0]).unwrap();
    recorder.ask("a \"b\".ll", Question::Attrs, Some(&name));

    let mut answers = Vec::new();
    let recording = Recording::parse(&recorder.take()).unwrap();
    recording.replay(true, |step| answers.extend(step.answers.clone())).unwrap();
    assert!(answers[0].lines[0].starts_with("3:14: error"), "{answers:?}");
    assert!(answers[1].lines[0].contains("memory(none)"), "{answers:?}");
}

#[test]
fn functions_and_assumptions_can_be_recorded() {
    let mut recorder = Recorder::new();
    recorder.add_module("a.ll", "");
    let text = "declare void @g()\ndefine void @\"f 1\"() { call void @g() ret void }";
    recorder.set_function("a.ll", "f 1", text);
    recorder.assume("a.ll", "declare void @g() nounwind");
    recorder.ask("a.ll", Question::Assumptions, None);
    recorder.withdraw_assumption("a.ll", "g");
    recorder.ask("a.ll", Question::Assumptions, None);
    recorder.remove_function("a.ll", "@\"f 1\"");
    recorder.ask("a.ll", Question::Changed, None);

    let mut answers = Vec::new();
    let recording = Recording::parse(&recorder.take()).unwrap();
    recording.replay(true, |step| answers.extend(step.answers.clone())).unwrap();
    let lines: Vec<_> = answers.iter().map(|answer| answer.lines.concat()).collect();
    assert_eq!(lines, ["@\"f 1\": nounwind needs @g", "", ""]);
}

#[test]
fn mistakes_are_reported_with_their_line() {
    let check = |text: &str| Recording::parse(text).and_then(|recording| recording.check());
    let mut errors = String::new();
    for text in ["", "attrium-recording 2", "attrium-recording 1\nattrs"] {
        errors += &format!("{}\n", check(text).unwrap_err());
    }
    for commands in [
        "frobnicate",
        "+ nofree",
        "edit 3 \"\"",
        "edit 0..999 \"\"",
        "replace \"void\" with \"i8\"",
        "replace \"ret",
        "remove @g",
        "undo",
        "open a.ll \"\"",
        "link on off",
        "diagnostics\n= 1:1: error",
        "diagnostics\n+ error",
        "reran nothing",
    ] {
        let text = format!(
            "attrium-recording 1\nopen a.ll \"define void @f() {{ ret void }}\"\n{commands}"
        );
        errors += &format!("{}\n", check(&text).unwrap_err());
    }
    expect![[r#"
        line 1: a recording starts with `attrium-recording 1`
        line 1: this is version 2, but only 1 can be read
        line 2: there is no current module: `open` one or `switch` to one
        line 3: unknown command `frobnicate`
        line 3: this expectation follows no question
        line 3: expected a range such as `10..14` or `2:1..2:5`, found `3 ""`
        line 3: bytes 0..999 are not a range of whole characters in the module
        line 3: "void" must occur once, not 2 times
        line 3: expected a string, quoted as in JSON, found `"ret`
        line 3: there is no function @g
        line 3: nothing to undo
        line 3: module "a.ll" is open already
        line 3: expected the end of the line, found `off`
        line 3: expected ["1:1: error"], found []
        line 3: expected "error" in []
        line 3: expected `reran nothing`, but @f reran
    "#]]
    .assert_eq(&errors);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text =
        "attrium-recording 1\n\nopen a.ll\n| define void @f() {\n|   ret i8\n| }\ndiagnostics\n";
    let steps = |text: &str| {
        let mut steps = Vec::new();
        Recording::parse(text).unwrap().replay(true, |step| steps.push(step.clone())).unwrap();
        steps
    };
    let expected = steps(text);
    assert_eq!((expected[0].line, expected[0].answers[0].lines.is_empty()), (3, false));
    for form in [text.replace('\n', "\r"), text.replace('\n', "\r\n"), format!("\u{FEFF}{text}")] {
        assert_eq!(steps(&form), expected, "{form:?}");
    }
}
