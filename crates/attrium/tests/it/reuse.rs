//! Which functions an edit makes the database analyse again.

use crate::support::Fixture;

const CHAIN: &str = "
define i32 @leaf(ptr %p, i32 %n) {
entry:
  %sum = add i32 %n, 1
  ret i32 %sum
}
define i32 @middle(ptr %p, i32 %n) {
  %r = call i32 @leaf(ptr %p, i32 %n)
  store i32 %n, ptr %p
  ret i32 %r
}
define i32 @top(ptr %p, i32 %n) {
  %r = call i32 @middle(ptr %p, i32 %n)
  ret i32 %r
}
define void @unrelated() {
  ret void
}
";

#[test]
fn comments_white_space_and_local_names_rerun_nothing() {
    let mut fixture = Fixture::new(CHAIN);
    assert_eq!(fixture.replace("entry:", "entry: ; calls @top(ptr null)"), "");
    assert_eq!(fixture.replace("add i32", "add\n\t i32"), "");
    assert_eq!(fixture.replace("entry:", "start:"), "");
    assert_eq!(fixture.replace("\ndefine i32 @leaf", "; header\ndefine i32 @leaf"), "");
    let renamed = fixture.db.text(fixture.module).unwrap().replace("%sum", "%\"the sum\"");
    fixture.db.set_text(fixture.module, renamed).unwrap();
    assert_eq!(fixture.reran(), "");
}

#[test]
fn a_typo_that_is_taken_back_analyses_its_function_no_further() {
    let mut fixture = Fixture::new(CHAIN);
    let (leaf, at) = (fixture.function("leaf"), CHAIN.find("add").unwrap());
    let ask = |db: &attrium::Database| {
        let ranges = db.value_ranges(leaf).unwrap().len();
        (db.is_broken(leaf).unwrap(), db.deduce_attrs(leaf).unwrap().to_string(), ranges)
    };
    let before = ask(&fixture.db);
    fixture.db.edit(fixture.module, at..at, "(").unwrap();
    assert!(ask(&fixture.db).0);
    fixture.db.take_reruns();
    fixture.db.edit(fixture.module, at..at + 1, "").unwrap();
    assert_eq!(ask(&fixture.db), before);
    let reruns = Vec::from_iter(fixture.db.take_reruns().into_iter().map(|it| it.query));
    assert!(reruns.contains(&"lowered".into()));
    for query in ["prepared", "calls", "numbering", "value_ranges"] {
        assert!(!reruns.contains(&query.into()), "{query} is among {reruns:?}");
    }
}

#[test]
fn moving_a_function_reruns_nothing() {
    let mut fixture = Fixture::new(CHAIN);
    let (rest, last) = CHAIN.split_at(CHAIN.find("define void").unwrap());
    fixture.db.set_text(fixture.module, [last, rest].concat()).unwrap();
    assert_eq!(fixture.reran(), "");
}

#[test]
fn an_edit_that_leaves_the_summary_alone_reruns_no_caller() {
    assert_eq!(Fixture::new(CHAIN).replace("%n, 1", "%n, 2"), "leaf");
}

#[test]
fn a_changed_summary_reruns_the_callers_that_it_reaches() {
    let mut fixture = Fixture::new(CHAIN);
    // `@middle` writes through `%p` already, so the change stops there.
    assert_eq!(fixture.replace("entry:", "entry:\n  store i32 0, ptr %p"), "leaf middle");
    assert_eq!(fixture.replace("store i32 0, ptr %p", "store ptr %p, ptr %p"), "leaf middle top");
}

#[test]
fn an_answer_about_one_function_analyses_only_its_callees() {
    let mut db = attrium::Database::new();
    let module = db.add_module("a.ll", CHAIN).unwrap();
    db.log_reruns(true);
    db.deduce_attrs(db.function(module, "middle").unwrap().unwrap()).unwrap();
    let mut read: Vec<String> =
        db.take_reruns().into_iter().filter_map(|rerun| rerun.symbol).collect();
    read.sort();
    read.dedup();
    assert_eq!(read, ["leaf", "middle"]);
}

#[test]
fn functions_that_cannot_reach_an_edit_are_not_even_checked() {
    let mut fixture = Fixture::new(CHAIN);
    let new = "define void @new(ptr %p) { call i32 @top(ptr %p, i32 0) ret void }";
    let new = fixture.db.add_function(fixture.module, new).unwrap();
    fixture.db.deduce_attrs(new).unwrap();
    let reruns = fixture.db.take_reruns();
    assert!(reruns.iter().all(|rerun| rerun.function.is_none_or(|it| it == new)), "{reruns:?}");
}

#[test]
fn an_edit_reaches_a_function_through_the_constants_that_it_reads() {
    let mut fixture = Fixture::new(
        "@inner = constant i8 1
         @outer = constant ptr @inner
         define i8 @reads() {
           %p = load ptr, ptr @outer
           %v = load i8, ptr %p
           ret i8 %v
         }
         define i8 @caller() {
           %v = call i8 @reads()
           ret i8 %v
         }",
    );
    // Each replacement ends by comparing every answer with a fresh database's.
    fixture.replace("i8 1", "i8 2");
    fixture.replace("@inner = constant", "@inner = global");
    assert!(!fixture.attrs("caller").contains("memory(none)"));
}

#[test]
fn renumbered_compiler_output_reruns_only_the_function_that_differs() {
    let output = |shift: usize, constant: &str| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|number| number + shift);
        format!(
            "define i8 @same(ptr %p) #{a} {{
               %v = load i8, ptr %p, !range !{a}, !tbaa !{b}
               call void @external() #{b}, !annotation !{d}
               ret i8 %v
             }}
             define i8 @changed(i8 %n) #{b} {{
               %v = add i8 %n, {constant}
               ret i8 %v
             }}
             declare void @external() #{a}
             attributes #{a} = {{ nounwind }}
             attributes #{b} = {{ nofree }}
             !{a} = !{{i8 0, i8 9}}
             !{b} = !{{!{c}, !{c}, i64 0}}
             !{c} = !{{!\"char\", !{d}, i64 0}}
             !{d} = !{{!\"root\"}}"
        )
    };
    let mut fixture = Fixture::new(&output(0, "1"));
    fixture.db.set_text(fixture.module, output(1, "2")).unwrap();
    assert_eq!(fixture.reran(), "changed");
}

const READERS: &str = r#"
target datalayout = "e-i64:64"
%inner = type { i8 }
%outer = type { %inner, i8 }
%unused = type { i8 }
@cell = global i8 0
@table = constant ptr @target
declare void @external(ptr)
declare void @grouped() #0
define void @calls_external(ptr %p) {
  call void @external(ptr %p)
  ret void
}
define void @calls_grouped() {
  call void @grouped()
  ret void
}
define ptr @uses_type(ptr %p) {
  %q = getelementptr %outer, ptr %p, i32 0, i32 1
  ret ptr %q
}
define ptr @uses_layout(ptr %p) {
  %q = getelementptr { i8, i64 }, ptr %p, i32 0, i32 1
  ret ptr %q
}
define i8 @loads_cell() {
  %v = load i8, ptr @cell
  ret i8 %v
}
define void @calls_through_table() {
  %f = load ptr, ptr @table
  call void %f()
  ret void
}
define void @target() {
  ret void
}
define ptr @uses_metadata(ptr %p) {
  %v = load ptr, ptr %p, !dereferenceable !0, !annotation !1
  ret ptr %v
}
attributes #0 = { nounwind }
attributes #1 = { cold }
!0 = !{i64 4}
!1 = !{!"note"}
"#;

#[test]
fn an_edit_outside_functions_reruns_exactly_its_readers() {
    let mut fixture = Fixture::new(READERS);
    for (old, new, readers) in [
        ("@external(ptr)", "@external(ptr captures(none))", "calls_external"),
        ("{ nounwind }", "{ nounwind nofree }", "calls_grouped"),
        ("{ cold }", "{ nofree }", ""),
        ("%inner = type { i8 }", "%inner = type { i16 }", "uses_type"),
        ("%unused = type { i8 }", "%unused = type { i16 }", ""),
        ("global i8 0", "global i8 1", ""),
        ("global i8 1", "constant i8 1", "loads_cell"),
        ("constant ptr @target", "constant ptr @grouped", "calls_through_table"),
        ("!{i64 4}", "!{i64 8}", "uses_metadata"),
        ("note", "remark", ""),
        // To read a constant, these first two need the layout too.
        ("e-i64:64", "e-i64:32", "calls_through_table loads_cell uses_layout"),
    ] {
        assert_eq!(fixture.replace(old, new), readers, "{old} to {new}");
    }
}
