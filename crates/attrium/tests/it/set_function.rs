//! Functions that come and go with the items that they need.

use std::io::Write;
use std::process::{Command, Stdio};

use attrium::{Database, Module};
use expect_test::expect;

use crate::support::{assert_fresh, load};

fn greeter(name: &str, field: &str) -> String {
    format!(
        r#"%T = type {{ {field} }}
@.str = private constant [2 x i8] c"{name}\00"
@0 = private constant ptr @.str
@unused = global i8 0
; Function Attrs: nounwind
declare void @print(ptr) #1
define void @{name}() #0 {{
  br label %T
T:
  %slot = alloca %T
  call void @print(ptr @0), !note !0
  ret void
}}
attributes #0 = {{ "name"="{name}" }}
attributes #1 = {{ nounwind }}
!0 = distinct !{{!0, !1}}
!1 = !{{!"shared"}}
"#
    )
}

fn set(db: &mut Database, module: Module, name: &str, text: &str) {
    db.set_function(module, name, text).unwrap();
    assert_eq!(db.diagnostics(module).unwrap(), [], "{}", db.text(module).unwrap());
}

fn remove(db: &mut Database, module: Module, name: &str) {
    db.remove_function(db.function(module, name).unwrap().unwrap()).unwrap();
    assert_eq!(db.diagnostics(module).unwrap(), [], "{}", db.text(module).unwrap());
}

#[test]
fn own_items_are_renamed_and_equal_ones_are_shared() {
    let (mut db, module) = load("");
    set(&mut db, module, "a", &greeter("a", "i8"));
    set(&mut db, module, "b", &greeter("b", "i64"));
    expect![[r#"
        %T = type { i8 }
        %T.1 = type { i64 }
        @.str = private constant [2 x i8] c"a\00"
        @anon.0 = private constant ptr @.str
        declare void @print(ptr) #1
        define void @a() #0 {
          br label %T
        T:
          %slot = alloca %T
          call void @print(ptr @anon.0), !note !0
          ret void
        }
        attributes #0 = { "name"="a" }
        attributes #1 = { nounwind }
        !0 = distinct !{!0, !1}
        !1 = !{!"shared"}
        @.str.b = private constant [2 x i8] c"b\00"
        @anon.0.b = private constant ptr @.str.b
        define void @b() #2 {
          br label %T.1
        T.1:
          %slot = alloca %T.1
          call void @print(ptr @anon.0.b), !note !2
          ret void
        }
        attributes #2 = { "name"="b" }
        !2 = distinct !{!2, !1}
    "#]]
    .assert_eq(&db.text(module).unwrap());
    assert_fresh(&db);
    remove(&mut db, module, "a");
    expect![[r#"
        %T.1 = type { i64 }
        declare void @print(ptr) #1
        attributes #1 = { nounwind }
        !1 = !{!"shared"}
        @.str.b = private constant [2 x i8] c"b\00"
        @anon.0.b = private constant ptr @.str.b
        define void @b() #2 {
          br label %T.1
        T.1:
          %slot = alloca %T.1
          call void @print(ptr @anon.0.b), !note !2
          ret void
        }
        attributes #2 = { "name"="b" }
        !2 = distinct !{!2, !1}
    "#]]
    .assert_eq(&db.text(module).unwrap());
    remove(&mut db, module, "b");
    assert_eq!(db.text(module).unwrap(), "");
}

#[test]
fn setting_a_function_again_edits_only_what_differs() {
    let (mut db, module) = load("");
    set(&mut db, module, "a", &greeter("a", "i8"));
    set(&mut db, module, "b", &greeter("b", "i64"));
    let (text, seen) =
        (db.text(module).unwrap(), db.changed_functions(Default::default()).unwrap());
    set(&mut db, module, "b", &greeter("b", "i64"));
    assert_eq!(db.changed_functions(seen.revision).unwrap().functions, []);
    set(&mut db, module, "b", &greeter("b", "i32").replace("b\\00", "x\\00"));
    assert_eq!(db.text(module).unwrap(), text.replace("i64", "i32").replace("b\\00", "x\\00"));
}

#[test]
fn what_other_text_wrote_or_mentions_stays() {
    let own = "declare void @print(ptr) cold\n!0 = !{} ; no line feed";
    let (mut db, module) = load(own);
    set(&mut db, module, "a", &greeter("a", "i8"));
    let user = db.add_function(module, "define ptr @user() #0 { ret ptr @.str }").unwrap();
    remove(&mut db, module, "a");
    assert!(db.text(module).unwrap().contains("attributes #0"));
    db.replace_function(user, "declare ptr @user()").unwrap();
    assert_eq!(db.text(module).unwrap(), format!("{own}\ndeclare ptr @user()\n"));
}

#[test]
fn a_declaration_gives_way_to_the_definition_and_comes_back() {
    let (mut db, module) = load("");
    let print = "define void @print(ptr %p) { ret void }";
    set(&mut db, module, "print", print);
    set(&mut db, module, "a", &greeter("a", "i8"));
    assert!(db.text(module).unwrap().contains(print));
    for _ in 0..2 {
        remove(&mut db, module, "print");
        let declaration = db.function(module, "print").unwrap().unwrap();
        assert_eq!(db.written_attrs(declaration).unwrap().function().to_string(), "nounwind");
        set(&mut db, module, "print", print);
    }
    remove(&mut db, module, "a");
    assert_eq!(db.text(module).unwrap(), format!("{print}\n"));
}

#[test]
fn bad_text_is_refused_with_its_place_and_changes_nothing() {
    let own = "target triple = \"avr\"\n@g = global i8 0\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"a\", i32 1}\n";
    let (mut db, module) = load(own);
    let errors = [
        "",
        "@f = global i8 0",
        "oops declare void @f()",
        "declare void @f() \"open",
        "declare void @f()\n/* open",
        "declare void @f() #3",
        "declare void @f()\ndeclare void @f()",
        "%0 = type {}\ndeclare void @f()",
        "declare void @g()\ndefine void @f() { call void @g() ret void }",
        "target triple = \"x86_64\"\ndeclare void @f()",
        "declare void @f()\n!llvm.module.flags = !{!5}\n!5 = !{i32 1, !\"a\", i32 2}",
    ]
    .map(|text| format!("{}\n", db.set_function(module, "f", text).unwrap_err()));
    assert_eq!(db.text(module).unwrap(), own);
    expect![[r#"
        1:1: the text has no function `@f`
        1:1: the text has no function `@f`
        1:1: expected a top-level item
        1:19: this string is never closed
        2:1: this comment is never closed
        1:19: `#3` is not defined
        2:1: `@f` is defined more than once
        1:1: this item needs a name
        the module already has @g
        1:1: the module has `target triple = "avr"`
        3:1: the module has the flag `!{i32 1, !"a", i32 1}`
    "#]]
    .assert_eq(&errors.concat());
}

fn run(program: &str, arguments: &str, input: &str) -> String {
    let mut command = Command::new(program);
    command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    // Invalid debug information is only a warning.
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && messages.is_empty(), "{input}\n{messages}");
    String::from_utf8(output.stdout).unwrap()
}

/// `compile` gives the IR of a function with this name, in a variant with this number.
fn check_with_opt(compile: impl Fn(&str, usize) -> String) {
    let names = ["f", "g", "h"];
    let texts = names.map(|name| [1, 2].map(|variant| compile(name, variant)));
    let ((mut db, module), mut rng) = (load(""), fastrand::Rng::with_seed(0));
    for _ in 0..30 {
        let index = rng.usize(..names.len());
        match db.function(module, names[index]).unwrap() {
            Some(_) if rng.u8(..3) == 0 => remove(&mut db, module, names[index]),
            _ => set(&mut db, module, names[index], &texts[index][rng.usize(..2)]),
        }
        run("opt-22", "-passes=verify -disable-output", &db.text(module).unwrap());
    }
    assert_fresh(&db);
    for (name, texts) in names.into_iter().zip(&texts) {
        set(&mut db, module, name, &texts[0]);
    }
    names.into_iter().for_each(|name| remove(&mut db, module, name));
    let rest = db.text(module).unwrap();
    assert!(!rest.contains(['@', '#', '$', '%']) && !rest.contains("!DI"), "{rest}");
}

#[test]
#[ignore = "needs clang-22 and opt-22"]
fn opt_verifies_functions_from_clang() {
    check_with_opt(|name, variant| {
        let source = format!(
            r#"extern "C" int puts(const char *);
            struct Pair {{ int x[{variant}]; long y; Pair *next; ~Pair(); }};
            static int count;
            template <class T> T twice(T x) {{ static int calls; calls++; puts("twice"); return x + x; }}
            extern "C" long {name}(int n) {{
                Pair pair{{}};
                for (int i = 0; i < n; i++) count += puts("{name}{variant}");
                return twice(pair.y);
            }}"#
        );
        run("clang-22", "-xc++ -g -O1 -Xclang -disable-llvm-passes -S -emit-llvm -o - -", &source)
    });
}

#[test]
#[ignore = "needs opt-22"]
fn opt_verifies_functions_from_rustc() {
    check_with_opt(|name, variant| {
        let source = format!(
            r#"#[no_mangle] pub fn {name}(a: &[u8]) -> Option<u8> {{
                assert!(a[{variant}] > 0, "{name} {{}}", a[0]);
                a.iter().copied().max()
            }}"#
        );
        run("rustc", "-g --crate-type=lib --emit=llvm-ir -o - -", &source)
    });
}
