//! The public questions, and what edits and settings rerun.

use std::fmt::Write;

use attrium::{Database, Module, Operand};
use expect_test::expect;

use super::{load, report};

const CALLER: &str = "
define void @touch(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @caller(ptr noalias %p, ptr %q) {
  %before = load i8, ptr %q
  call void @touch(ptr %p)
  %after = load i8, ptr %q
  ret void
}
@g = global i8 0";

/// Edits the text, and returns the functions that are numbered again.
fn renumbered(db: &mut Database, module: Module, old: &str, new: &str) -> Vec<String> {
    report(db, module);
    db.log_reruns(true);
    let start = db.text(module).unwrap().find(old).unwrap();
    db.edit(module, start..start + old.len(), new).unwrap();
    report(db, module);
    let reruns = db.take_reruns().into_iter().filter(|rerun| rerun.query == "numbering");
    reruns.filter_map(|rerun| rerun.symbol).collect()
}

#[test]
fn a_caller_is_renumbered_only_when_the_facts_that_it_read_change() {
    let (mut db, module) = load(CALLER);
    let with_equal_loads = "@caller %after = %before (same-memory)\n";
    assert_eq!(renumbered(&mut db, module, "i8 1,", "i8 2,"), ["touch"]);
    // This changes the callee's summary, but nothing in it that concerns values.
    assert_eq!(
        renumbered(&mut db, module, "ret void", "br label %spin spin: br label %spin"),
        ["touch"]
    );
    assert_eq!(renumbered(&mut db, module, "  %after", "  ; comment\n  %after"), [""; 0]);
    assert_eq!(report(&db, module), with_equal_loads);
    assert_eq!(renumbered(&mut db, module, "2, ptr %p", "2, ptr @g"), ["touch", "caller"]);
    assert_eq!(report(&db, module), "");
}

#[test]
fn type_tags_can_be_ignored_and_edited() {
    let (mut db, module) = load(
        r#"define void @f(ptr %p, ptr %q) {
          %before = load i32, ptr %p, !tbaa !3
          store i16 0, ptr %q, !tbaa !4
          %after = load i32, ptr %p, !tbaa !3
          ret void
        }
        !0 = !{!"root"}
        !1 = !{!"int", !0, i64 0}
        !2 = !{!"short", !0, i64 0}
        !3 = !{!1, !1, i64 0}
        !4 = !{!2, !2, i64 0}"#,
    );
    for ignores_tbaa in [false, true, false] {
        db.set_ignores_tbaa(ignores_tbaa);
        assert_eq!(report(&db, module).is_empty(), ignores_tbaa);
    }
    assert_eq!(renumbered(&mut db, module, "\"short\", !0", "\"short\", !1"), ["f"]);
    assert_eq!(report(&db, module), "");
}

#[test]
fn leaders_classes_and_explanations() {
    let (db, module) = load(
        "define void @f(ptr %p, i8 %x) {
          store i8 %x, ptr %p
          %loaded = load i8, ptr %p
          %a = mul i8 %x, 3
          %b = mul i8 %loaded, 3
          %zero = sub i8 %a, %b
          %wide = zext i8 %zero to i16
          ret void
        }",
    );
    let function = db.function(module, "f").unwrap().unwrap();
    let [x, loaded, a, b, zero, wide] = ["x", "loaded", "a", "b", "zero", "wide"]
        .map(|name| db.value(function, name).unwrap().unwrap());
    assert_eq!(db.leader(b), Ok(Operand::Value(a)));
    assert_eq!(db.leader(x), Ok(Operand::Value(x)));
    assert_eq!(db.leader(zero), Ok(Operand::Constant("0".into())));
    assert_eq!(db.equivalence_class(loaded), Ok(vec![x, loaded]));
    assert_eq!(db.equivalence_class(zero), Ok(vec![zero]));
    assert_eq!(
        [(a, b), (a, x), (zero, wide)].map(|(a, b)| db.are_equal(a, b).unwrap()),
        [true, false, false]
    );

    let steps = db.explain_equivalence(zero).unwrap();
    assert_eq!(steps.iter().map(|step| step.value).collect::<Vec<_>>(), [zero, b, loaded]);
    assert_eq!(steps[2].write, Some(db.instructions(function).unwrap()[0]));
    assert_eq!(db.explain_equivalence(a), Ok(vec![]));
}

/// Each sweep refutes the assumption about one more phi, and renumbers the whole loop.
#[test]
fn a_loop_that_settles_too_slowly_is_numbered_without_assumptions() {
    let mut ir = "define void @f(i1 %more) {\nentry:\n br label %loop\nloop:\n".to_owned();
    for n in 0..200 {
        writeln!(ir, "%p{n} = phi i8 [ 0, %entry ], [ %p{}, %loop ]", n + 1).unwrap();
    }
    ir += "%p200 = phi i8 [ 0, %entry ], [ 1, %loop ]
        %a = mul i8 %p0, %p1
        %b = mul i8 %p1, %p0
        br i1 %more, label %loop, label %out
        out: ret void }";
    let (db, module) = load(&ir);
    expect![[r#"
        @f %b = %a (same-operation)
    "#]]
    .assert_eq(&report(&db, module));
}

#[test]
fn a_load_continues_the_walk_of_the_one_before_it() {
    let mut ir = "define void @f(ptr noalias %p, ptr %q) {\n".to_owned();
    let stores = "store i8 0, ptr %q\n".repeat(200);
    for n in 0..4 {
        write!(ir, "%v{n} = load i8, ptr %p\n{stores}").unwrap();
    }
    write!(
        ir,
        "store i8 %v0, ptr %q store i4 1, ptr %p\n{stores}%other = load i8, ptr %p ret void }}"
    )
    .unwrap();
    let (db, module) = load(&ir);
    expect![[r#"
        @f %v1 = %v0 (same-memory)
        @f %v2 = %v0 (same-memory)
        @f %v3 = %v0 (same-memory)
    "#]]
    .assert_eq(&report(&db, module));
}
