//! Files as people save them, and files that are not IR.

use expect_test::{Expect, expect};

use crate::run::{Run, Sandbox};

const CLEAN: &str =
    "; café\ndefine void @\"größe\"(ptr %p) {\n  store i8 0, ptr %p\n  ret void\n}\n";

fn run(bytes: impl AsRef<[u8]>, command: &str) -> Run {
    Sandbox::with(&[("a.ll", bytes)]).run(&format!("{command} a.ll"))
}

fn check(bytes: impl AsRef<[u8]>, command: &str, expected: Expect) {
    expected.assert_eq(&run(bytes, command).to_string());
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn with_latin1_comment() -> Vec<u8> {
    [CLEAN.as_bytes(), b"; caf\xE9\n"].concat()
}

#[test]
fn every_form_gives_the_same_answers() {
    let (clean, crlf) = (run(CLEAN, "attrs"), CLEAN.replace('\n', "\r\n"));
    assert!(clean.stdout.starts_with("@\"größe\"\n"));
    let texts = [
        &crlf,
        &CLEAN.replace('\n', "\r"),
        &format!("\u{FEFF}{CLEAN}"),
        &CLEAN.replace(' ', "\t"),
        CLEAN.trim_end(),
    ];
    let others =
        [utf16(&crlf, u16::to_le_bytes), utf16(CLEAN, u16::to_be_bytes), with_latin1_comment()];
    for bytes in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain(others) {
        assert_eq!(run(&bytes, "attrs"), clean, "{}", bytes.escape_ascii());
    }
}

#[test]
fn an_empty_file_is_a_module() {
    for command in ["check", "attrs", "annotate"] {
        assert_eq!(run("", command).to_string(), "exit 0\n");
    }
}

#[test]
fn annotate_keeps_line_ends_and_writes_what_llvm_reads() {
    let expected = run(CLEAN, "annotate").stdout.replace('\n', "\r\n");
    let crlf = CLEAN.replace('\n', "\r\n");
    assert_eq!(run(&crlf, "annotate").stdout, expected);
    assert_eq!(run(utf16(&crlf, u16::to_le_bytes), "annotate").stdout, expected);
    check(
        with_latin1_comment(),
        "annotate",
        expect![[r#"
        exit 1
        --- stderr
        error: a.ll:6 has bytes that are not valid UTF-8 and could not be written back; convert the file to UTF-8
    "#]],
    );
}

#[test]
fn other_kinds_of_file_are_named() {
    let sandbox = Sandbox::with(&[("a.ll", b"BC\xC0\xDE\x35\x14")]);
    expect![[r#"
        exit 2
        --- stderr
        error: a.ll is LLVM bitcode, and `llvm-dis` is missing; install LLVM (`apt install llvm` or `brew install llvm`), run `rustup component add llvm-tools`, or set ATTRIUM_LLVM_DIS
    "#]]
    .assert_eq(&Run::of(sandbox.command("attrs a.ll").env("PATH", "")).to_string());
    check(
        b"\x7FELF\x02",
        "attrs",
        expect![[r#"
        exit 2
        --- stderr
        error: a.ll is compiled code, not LLVM IR; emit IR with `clang -S -emit-llvm`
    "#]],
    );
    check(
        "#include <stdio.h>\n#define N 1\nint main(void) { return 0; }\n",
        "attrs",
        expect![[r#"
        exit 1
        --- stderr
        error: a.ll looks like C or C++ source, not LLVM IR; compile it with `clang -S -emit-llvm` first
    "#]],
    );
    assert!(run(format!("\x1B[32m{CLEAN}\x1B[0m"), "check").stderr.contains("colour codes"));
    let dump = ["A", "B"].map(|pass| {
        format!("; *** IR Dump After {pass} on f ***\ndefine void @f() {{\n  ret void\n}}\n")
    });
    check(
        dump.concat(),
        "check",
        expect![[r#"
        exit 1
        --- stderr
        error: a.ll is a dump from `-print-after-all` or the like, not one module; dump with `-print-module-scope` and keep a single pass's output
    "#]],
    );
    expect![[r#"
        exit 2
        --- stderr
        error: cannot read .: it is a directory; name the .ll files in it
    "#]]
    .assert_eq(&Sandbox::with(&[("a.ll", "")]).run("check .").to_string());
}

#[test]
fn a_long_line_is_cut_but_its_column_is_right() {
    check(
        format!(
            "@a = global [9999 x i8] [{} i9 0, {} ]",
            "i8 0, ".repeat(5000),
            "i8 0, ".repeat(5000)
        ),
        "check",
        expect![[r#"
        exit 1
        --- stderr
        error: expected type `i8`, found `i9`
         --> a.ll:1:30027
          |
        1 | ...0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0,  i9 0, i8 0, i8 0, i8 0, i8 0, ...
          |                                                                                                        ^^

        error: a.ll has 1 error
    "#]],
    );
}

#[test]
fn the_input_cannot_reach_the_terminal() {
    let text = "define void @\"a\x1B[2J\u{9B}\u{202E}\"(ptr %\"\x07\") { ret void } @g = global ptr @\"\x1B]0;\n\"";
    let listing = run(text, "attrs").to_string() + &run(text, "attrs --json").stdout;
    assert!(listing.contains(r#"@"a\1B[2J\C2\9B\E2\80\AE""#), "{listing}");
    assert!(!listing.contains(['\x1B', '\x07', '\u{9B}', '\u{202E}']), "{listing:?}");
}

#[test]
fn the_cause_is_named_in_json_and_beside_mere_warnings() {
    let unmarked: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(run(unmarked, "check").stderr.contains("UTF-16 without a byte-order mark"));
    let rows = run("#include <a.h>\nint x;\nint y;\n", "check --json").stdout;
    assert!(rows.lines().count() == 1 && rows.contains("looks like C or C++ source"), "{rows}");
    let dump = "; *** IR Dump After A on f ***\ndefine void @f() #0 {\n  ret void\n}\n";
    assert!(run(dump, "attrs").stderr.contains("`-print-after-all`"));
}

#[test]
fn a_name_that_demangles_without_end_stays_mangled() {
    let doubled = |level: u32| {
        format!("S_IS{0}_S{0}_E", char::from_digit(level, 36).unwrap().to_ascii_uppercase())
    };
    let listing = |levels| {
        let name = format!("_Z1f1AIiiE{}", String::from_iter((0..levels).map(doubled)));
        run(format!("define void @{name}() {{ ret void }}"), "attrs --json").stdout
    };
    assert!(listing(1).contains("f(A<int, int>, A<A<int, int>, A<int, int> >)"), "{}", listing(1));
    assert!(!listing(35).contains("demangled"));
}

#[test]
fn json_escapes_delete_and_line_separators() {
    for (raw, escaped) in [('\x7F', r"a\u007f"), ('\u{2028}', r"a\u2028")] {
        let rows = run(format!("define void @\"a{raw}\"() {{ ret void }}"), "attrs --json").stdout;
        assert!(rows.contains(escaped) && !rows.contains(raw), "{rows:?}");
    }
}

#[test]
fn every_line_end_gives_the_same_place() {
    for end in ["\n", "\r\n", "\r"] {
        let rows = run(format!("; a{end}{end}@g = global ptr @h"), "check --json").stdout;
        assert!(rows.contains(r#""column":17"#) && rows.contains(r#""line":3"#), "{rows}");
    }
}
