//! C and C++ in the editor.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, document};
use super::project::Editor;

const HEADER: &str = "#define LIMIT 7\nint level(int *p);\n";
const LEVEL: &str = "#include <stdlib.h>
#include \"level.h\"
int *kept;
int level(int *p) {
  return *p & LIMIT;
}
";
const MAIN: &str = "#include \"level.h\"
int twice(int *q) {
  int n = level(q);
  return /* é */ n + n;
}
";

fn opened(settings: Value) -> Editor {
    let mut editor =
        Editor::on(&[("level.h", HEADER), ("level.c", LEVEL), ("main.c", MAIN)], settings);
    editor.open("main.c");
    editor
}

/// Writes `wrapper`, a clang that runs `wait` before it compiles `level.c`, while the file `hang` exists.
fn hold_up_clang(editor: &Editor, wait: &str) {
    let clang = attrium_io::on_path("clang")
        .unwrap_or_else(|| attrium_io::versions_on_path("clang").remove(0));
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *level.c*) while [ -e hang ]; do {wait}; done;; esac\nexec {clang:?} \"$@\"\n"
    );
    editor.write("hang", "");
    editor.write("wrapper", &script);
    fs::set_permissions(editor.path("wrapper"), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs clang"]
fn unsaved_text_reaches_other_files_until_it_is_closed() {
    let mut editor = opened(Value::Null);
    let first = editor.hover("main.c", "twice");
    expect![[r#"
        twice
        - never allocates, blocks or panics
        - reads only through its arguments and writes no memory; always returns and is not recursive
        - does not keep q; requires a non-null q
    "#]]
    .assert_eq(&first);
    expect![[r#"
        n in 0..=7
        - n in 0..=7, as this call returns it (line 3)
    "#]]
    .assert_eq(&editor.hover("main.c", "n + n"));
    assert_eq!(editor.hints("main.c"), ["2: pure"]);

    editor.open("level.c");
    assert_eq!(editor.hover_now("main.c", "twice"), first);
    editor.replace("level.c", "  return", "  kept = p;\n  free(malloc(1));\n  return");
    assert!(editor.hover_now("main.c", "twice").contains("stale"));
    expect![[r#"
        twice
        - never blocks or panics
        - may allocate: calls level (line 3) → malloc uses the heap (level.c:6)
        - always returns, frees nothing, and is not recursive
        - requires a non-null q; may keep q: it is passed to level as p (line 3) → it is stored in memory that other code can read (level.c:5)
    "#]].assert_eq(&editor.hover("main.c", "twice"));
    expect![[r#"
        twice
        - may keep q or write through it: it is passed to level as p (line 3) → it is stored in memory that other code can read (level.c:5)
        - does not free q
    "#]].assert_eq(&editor.hover("main.c", "q);"));

    editor.open("level.h");
    editor.replace("level.h", "7", "3");
    assert!(editor.hover("main.c", "n + n").starts_with("n in 0..=3"));
    assert!(editor.hover("level.h", "level(").starts_with("level (level.c:4)"));

    editor.close("level.c");
    assert_eq!(editor.hover("main.c", "twice"), first);
    assert_eq!(fs::read_to_string(editor.path("level.c")).unwrap(), LEVEL);
    assert_eq!(fs::read_dir(editor.path("")).unwrap().count(), 4);
}

#[test]
#[ignore = "needs clang"]
fn while_text_does_not_compile_the_last_answers_move_with_their_lines() {
    let mut editor = opened(Value::Null);
    editor.hover("main.c", "twice");
    editor.replace("main.c", "int twice", "int half(\n\nint twice");
    let stale = editor.hover_until("main.c", "n + n", |it| it.contains("does not compile"));
    expect![[r#"
        n in 0..=7
        - n in 0..=7, as this call returns it (line 5)
        This is stale: the text does not compile (main.c:4:19: error: expected ')').
    "#]]
    .assert_eq(&stale);
    assert_eq!(editor.hints("main.c"), ["4: pure (stale)"]);
    assert_eq!(editor.hover_now("main.c", "half"), "nothing\n");

    editor.replace("main.c", "int half(", "int half(int x) { return x / 2; }");
    editor.hover("main.c", "half");
    assert_eq!(editor.hints("main.c"), ["2: pure", "4: pure"]);
}

#[test]
#[ignore = "needs clang"]
fn a_change_on_the_disk_is_noticed_and_a_closed_unit_that_breaks_is_unknown_code() {
    let mut editor = opened(Value::Null);
    assert!(editor.hover("main.c", "n + n").starts_with("n in 0..=7"));
    editor.write("level.h", &HEADER.replace('7', "15"));
    editor.hover_until("main.c", "n + n", |it| it.starts_with("n in 0..=15"));

    editor.write("level.c", "int level(");
    editor.hover_until("main.c", "twice", |it| it.contains("may keep") && !it.contains("stale"));
    assert!(editor.status("incomplete").starts_with("level.c did not compile"));
}

#[test]
#[ignore = "needs clang"]
fn the_open_file_is_answered_while_a_compiler_hangs_and_an_edit_kills_that() {
    let mut editor = opened(json!({ "clang": { "path": "no-such-clang" } }));
    assert!(editor.status("failed").contains("no-such-clang"));

    // It hangs in a process of its own, which holds a lock.
    hold_up_clang(&editor, "flock lock sh -c 'touch began; sleep 600'");
    editor.configure(json!({ "clang": { "path": editor.path("wrapper") } }));
    let began = editor.path("began");
    let early = editor.hover_until("main.c", "twice", |it| it != "nothing\n" && began.exists());
    assert!(early.contains("may keep q") && early.contains("still loading"), "{early}");

    fs::remove_file(editor.path("hang")).unwrap();
    editor.replace("main.c", "int n", "const int n");
    assert!(editor.hover("main.c", "twice").contains("does not keep q"));
    fs::File::open(editor.path("lock")).unwrap().try_lock().unwrap();
}

#[test]
#[ignore = "needs clang"]
fn a_lens_opens_the_ir_and_the_graph_has_the_blocks_at_the_cursor() {
    let mut editor = opened(json!({ "summary": "lens" }));
    editor.hover("main.c", "twice");
    assert_eq!(editor.hints("main.c"), [""; 0]);
    let lenses = editor.client.request("textDocument/codeLens", document(&editor.uri("main.c")));
    assert_eq!(lenses[0]["command"]["title"], "pure");
    let shown = editor.client.request("workspace/executeCommand", lenses[0]["command"].clone());
    let file = shown["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    let line = shown["range"]["start"]["line"].as_u64().unwrap() as usize;
    let ir = fs::read_to_string(file).unwrap();
    assert!(file.ends_with("/main.c.ll") && ir.lines().nth(line).unwrap().contains("@twice("));

    editor.replace("main.c", "  return", "  if (n)\n    n++;\n  return");
    editor.hover("main.c", "twice");
    let graph = editor.client.request("attrium/controlFlow", editor.place("main.c", "n++"));
    assert_eq!(
        (&graph["current"], &graph["blocks"][1]["range"]["start"]["line"]),
        (&json!([1]), &json!(4))
    );
    assert!(graph["dot"].as_str().unwrap().contains("n in 1..=7"), "{graph}");
    for method in
        ["textDocument/definition", "textDocument/completion", "textDocument/prepareRename"]
    {
        assert_eq!(editor.client.request(method, editor.place("main.c", "level(")), Value::Null);
    }

    editor.client.request("shutdown", Value::Null);
    assert!(!fs::exists(file).unwrap());
}

#[test]
#[ignore = "needs clang"]
fn a_word_means_only_what_its_own_line_does() {
    let text = "struct Shape { virtual int corners() const = 0; };
struct Square : Shape { int n; int corners() const override { return 4; } };
int corners(int);
int f(Square s, unsigned x) {
  unsigned n = x & 1;
  { unsigned n = x & 7;
    x += n; }
  // n, corners()
  return s.n + n + s.corners();
}
";
    for text in [text.to_owned(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
        let mut editor = Editor::on(&[("a.cpp", &text)], Value::Null);
        editor.open("a.cpp");
        assert!(editor.hover("a.cpp", "corners();").starts_with("Square::corners (line 2)"));
        assert!(
            editor
                .hover("a.cpp", "n = x & 1")
                .starts_with("n in 0..=1, where it is read later (line 9)")
        );
        assert!(editor.hover("a.cpp", "n; }").starts_with("n in 0..=7\n"));
        for needle in ["corners() const = 0", "corners(int)", "n, corners", "n + n"] {
            assert_eq!(editor.hover_now("a.cpp", needle), "nothing\n", "{needle}");
        }
    }
}

const CONTRACT: &str =
    "version = 1\n[[require]]\nfunctions = [\"twice\"]\nnever = [\"allocates\"]\n";

#[test]
#[ignore = "needs clang"]
fn a_contract_that_typing_breaks_is_a_diagnostic_with_its_chain() {
    let files =
        [("level.h", HEADER), ("level.c", LEVEL), ("main.c", MAIN), ("attrium.toml", CONTRACT)];
    let mut editor = Editor::on(&files, Value::Null);
    editor.open("level.c");
    editor.hover("level.c", "level(");
    editor.replace("level.c", "  return", "  kept = malloc(4);\n  return");
    expect![[r#"
        main.c 2:10-2:15 `twice` must never allocate, but may: it calls `level`, and in the end `malloc` uses the heap
          main.c 2:10-2:15 calls `level`
          level.c 4:9-4:18 `malloc` uses the heap
          attrium.toml 2:13-2:20 the contract is here
    "#]].assert_eq(&editor.diagnostics("main.c", |_| true));
    expect![[r#"
        malloc
        - may allocate
        - never blocks or panics
    "#]]
    .assert_eq(&editor.hover("level.c", "malloc"));

    editor.replace("level.c", "int *kept;", "int *kept\n\n");
    let stale = editor.diagnostics("main.c", |_| true);
    assert!(stale.contains("(stale)") && stale.contains("level.c 6:9-"), "{stale}");
    editor.close("level.c");
    editor.diagnostics("main.c", str::is_empty);

    editor.open("main.c");
    for (old, new) in [("twice", "twise"), ("never", "nevr")] {
        editor.write("attrium.toml", &CONTRACT.replace(old, new));
        let change = json!({ "uri": editor.uri("attrium.toml"), "type": 2 });
        editor.client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
        let shown =
            editor.diagnostics("attrium.toml", |it| it.contains(new) && !it.contains("stale"));
        assert!(shown.contains(&format!("`{old}`")), "{shown}");
    }
}

#[test]
#[ignore = "needs clang"]
fn sites_are_marked_on_request_and_assumptions_are_named() {
    let text = "#include <stdlib.h>\nvoid hook(void);\nvoid *get(int n) {\n  if (n < 0) abort();\n  return malloc(n);\n}\n\
                void tick(void) { hook(); }\n";
    let assumption = "version = 1\n[[assume]]\nfunctions = [\"hook\"]\nnever = [\"allocates\"]\n";
    let mut editor = Editor::on(&[("a.c", text), ("attrium.toml", assumption)], Value::Null);
    editor.open("a.c");
    expect![[r#"
        get
        - never blocks
        - may allocate: malloc uses the heap (line 5)
        - may panic: the program aborts, as nothing rules out the branch on line 4 that leads here (line 4)
        - returns fresh memory
        tick
        - never allocates, by what is assumed of hook
        - is not known never to block or panic: hook has no body in this build (line 7)
    "#]].assert_eq(&(editor.hover("a.c", "get") + &editor.hover("a.c", "tick")));
    assert_eq!(editor.hints("a.c"), ["3: may allocate or panic", "7: never allocates, as assumed"]);
    editor.configure(json!({ "diagnostics": { "panics": true, "allocates": true } }));
    expect![[r#"
        a.c 3:13-3:20 may panic: the program aborts, as nothing rules out the branch on line 4 that leads here
        a.c 4:9-4:18 may allocate: `malloc` uses the heap
    "#]].assert_eq(&editor.diagnostics("a.c", |_| true));
    editor.configure(json!({}));
    editor.diagnostics("a.c", str::is_empty);
}

#[test]
#[ignore = "needs clang"]
fn a_project_loads_behind_a_progress_bar_and_says_which_files_it_lacks() {
    let mut editor = opened(Value::Null);
    editor.write("extra.c", "int extra(void) { return 0; }");
    editor.open("extra.c");
    assert_eq!(editor.status("incomplete"), "the project's build does not read this file");

    hold_up_clang(&editor, "sleep 0.05");
    let [cache, clang] = ["../empty cache", "wrapper"].map(|it| editor.path(it));
    let mut client =
        Client::spawn_with(&[], &[("ATTRIUM_CACHE_DIR", &cache), ("ATTRIUM_CLANG", &clang)]);
    client.initialize(json!({ "capabilities": { "window": { "workDoneProgress": true } } }));
    client.open(&editor.uri("main.c"), MAIN);
    let created = client.incoming("window/workDoneProgress/create");
    client.send(json!({ "id": created["id"], "result": null }));
    assert_eq!(
        client.incoming("$/progress")["params"]["value"]["title"],
        "Attrium: compiling project"
    );
    fs::remove_file(editor.path("hang")).unwrap();
    client.wait_for(|it| it["params"]["value"]["kind"] == "end");
    assert!(client.hover(&editor.uri("main.c"), 1, 5).ends_with("requires a non-null q"));
}
