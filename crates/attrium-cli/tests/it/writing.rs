//! `annotate -o` and `lsp --record` lose no data.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use crate::run::Sandbox;

const LEAF: &str = "define void @leaf(ptr %p) {\n  ret void\n}\n";
const RECORDING: &str = "attrium-recording 1\n# the first\n";

/// A sandbox with `a.ll`, and what annotating that gives.
fn sandbox() -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[("a.ll", LEAF)]);
    let annotated = sandbox.run("annotate a.ll").stdout;
    (sandbox, annotated)
}

#[test]
fn a_descriptor_is_written_where_the_shell_has_it() {
    let (sandbox, annotated) = sandbox();
    symlink("/dev/fd/5", sandbox.path("link")).unwrap();
    for (path, number) in [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("link", 5)] {
        let annotate = format!("attrium annotate a.ll -o {path}");
        sandbox.shell(&format!("echo before > log; {annotate} {number}>> log"));
        assert_eq!(sandbox.read("log"), format!("before\n{annotated}"), "{path}");
        sandbox.shell(&format!("(echo a >&{number}; {annotate}; echo b >&{number}) {number}> log"));
        assert_eq!(sandbox.read("log"), format!("a\n{annotated}b\n"), "{path}");
    }
    assert_eq!(sandbox.shell("attrium annotate - -o /dev/stdin < a.ll").status, 2);
    assert_eq!(sandbox.shell("attrium annotate a.ll -o /dev/fd/9 9>&-").status, 2);
    assert_eq!(sandbox.read("a.ll"), LEAF);
}

#[test]
fn a_named_pipe_gets_the_text() {
    let (sandbox, annotated) = sandbox();
    let run = sandbox.shell("mkfifo out; attrium annotate --link a.ll /dev/null -o out & cat out");
    assert_eq!(run.stdout, annotated);
}

#[test]
fn a_read_only_file_is_refused() {
    let (sandbox, _) = sandbox();
    fs::set_permissions(sandbox.path("a.ll"), Permissions::from_mode(0o444)).unwrap();
    assert_eq!(sandbox.run("annotate a.ll -o a.ll").status, 2);
    assert_eq!(sandbox.read("a.ll"), LEAF);
}

#[test]
fn hard_links_stay_one_file() {
    let (sandbox, annotated) = sandbox();
    for old in ["short", &"long".repeat(1000)] {
        fs::write(sandbox.path("out"), old).unwrap();
        sandbox.shell("ln -f out twin; attrium annotate a.ll -o out");
        assert_eq!(sandbox.read("twin"), annotated);
        assert_eq!(sandbox.names(), ["a.ll", "out", "twin"]);
    }
}

#[test]
fn a_dangling_link_gets_its_target_and_a_loop_is_an_error() {
    let (sandbox, annotated) = sandbox();
    sandbox.shell("mkdir sub; ln -s sub/next out; ln -s target sub/next; ln -s loop loop");
    sandbox.shell("umask 027; attrium annotate a.ll -o out");
    assert!(sandbox.path("out").is_symlink() && sandbox.path("sub/next").is_symlink());
    assert_eq!(sandbox.read("sub/target"), annotated);
    assert_eq!(sandbox.path("out").metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(sandbox.run("annotate a.ll -o loop").status, 2);
    assert!(sandbox.path("loop").is_symlink());
}

#[test]
fn the_owner_and_extended_attributes_stay() {
    let (sandbox, annotated) = sandbox();
    let path = sandbox.path("a.ll");
    let identity = || {
        let metadata = path.metadata().unwrap();
        (metadata.uid(), metadata.gid(), metadata.mode(), xattr::get(&path, "user.note").ok())
    };
    // Only the superuser may do the first, and not every file system can do the second.
    let changes: [&dyn Fn(); 2] = [&|| _ = chown(&path, Some(1234), Some(5678)), &|| {
        _ = xattr::set(&path, "user.note", b"kept")
    }];
    for change in changes {
        fs::write(&path, LEAF).unwrap();
        change();
        let before = identity();
        sandbox.run("annotate a.ll -o a.ll");
        assert_eq!((identity(), &sandbox.read("a.ll")), (before, &annotated));
    }
}

#[test]
fn a_linked_input_is_refused_under_any_name() {
    let sandbox = Sandbox::with(&[("main.ll", "declare void @leaf(ptr)\n"), ("lib.ll", LEAF)]);
    sandbox.shell("ln lib.ll hard; ln -s lib.ll soft");
    for arguments in ["lib.ll -o ./lib.ll", "lib.ll -o hard", "soft -o lib.ll", "- -o soft < hard"]
    {
        let run = sandbox.shell(&format!("attrium annotate --link main.ll {arguments}"));
        assert!(run.status == 2 && run.stderr.contains("linked input"), "{run}");
        assert_eq!(sandbox.read("lib.ll"), LEAF);
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::with(&[("a.ll", format!("{LEAF};{}\n", "x".repeat(8000)))]);
    let annotate = || sandbox.shell("ulimit -f 2; attrium annotate a.ll -o out");
    assert_eq!(annotate().status, 2);
    assert_eq!(sandbox.names(), ["a.ll"]);
    for (link, names) in [(":", &["a.ll", "out"][..]), ("ln out twin", &["a.ll", "out", "twin"])] {
        for length in [10, 5000, 20_000] {
            let old = "o".repeat(length);
            sandbox.shell(&format!("rm -f out twin; printf {old} > out; {link}"));
            let run = annotate();
            assert!(run.status == 2 && run.stderr.contains("cannot write out"), "{run}");
            assert_eq!(sandbox.read("out"), old);
            assert_eq!(sandbox.names(), names);
        }
    }
}

/// A command that sends the server these messages.
fn serve(messages: &[&str], arguments: &str) -> String {
    let frame = |body: &&str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    format!(
        "printf %s '{}' | attrium lsp {arguments}",
        String::from_iter(messages.iter().map(frame))
    )
}

const INITIALIZE: &str = r#"{"id":1,"method":"initialize","params":{}}"#;

#[test]
fn earlier_recordings_are_kept() {
    let sandbox = Sandbox::with(&[("rec", RECORDING), ("a.ll", LEAF)]);
    fs::set_permissions(sandbox.path("rec"), Permissions::from_mode(0o600)).unwrap();
    for _ in 0..2 {
        sandbox.shell(&serve(&[INITIALIZE], "--record rec"));
    }
    assert_eq!(sandbox.names(), ["a.ll", "rec", "rec.1", "rec.2"]);
    assert_eq!(sandbox.read("rec.1"), RECORDING);
    assert_eq!(sandbox.read("rec"), "attrium-recording 1\n");
    assert_eq!(sandbox.path("rec").metadata().unwrap().mode() & 0o777, 0o600);

    assert_eq!(sandbox.run("lsp --record a.ll").status, 2);
    assert_eq!(sandbox.read("a.ll"), LEAF);
    assert_eq!(sandbox.run("lsp --record /dev/stdout").status, 2);
}

#[test]
fn only_its_first_line_makes_a_file_a_recording() {
    for (text, is_recording) in [
        ("Notes\nattrium-recording 1\n", false),
        ("# attrium-recording 1\n", false),
        ("attrium-recording explained\n", false),
        ("\u{FEFF}# a crash\r\r  attrium-recording 1\r", true),
    ] {
        let sandbox = Sandbox::with(&[("rec", text)]);
        sandbox.shell(&serve(&[INITIALIZE], "--record rec"));
        assert_eq!(sandbox.read(if is_recording { "rec.1" } else { "rec" }), text);
    }
}

#[test]
fn a_recording_that_runs_out_of_space_ends_with_a_whole_command() {
    let sandbox = Sandbox::with(&[("a.ll", LEAF)]);
    let document = serde_json::json!({ "uri": "untitled:a", "languageId": "llvm", "version": 0, "text": ";".repeat(8000) });
    let open = serde_json::json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    let serve = serve(&[INITIALIZE, &open.to_string()], "--record rec");
    assert!(
        sandbox.shell(&format!("ulimit -f 2; {serve}")).stdout.contains("recording has stopped")
    );
    assert_eq!(sandbox.read("rec"), "attrium-recording 1\n");
}
