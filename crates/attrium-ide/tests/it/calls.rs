//! Signature help and quick fixes.

use expect_test::{Expect, expect};

use crate::fixture::Fixture;

#[test]
fn signature_help_follows_the_argument_that_is_being_typed() {
    let active = |call: &str| {
        let it = Fixture::new(&format!(
            "declare i32 @put({{ i8, i8 }}, ptr readonly, ...) nounwind\ndefine void @f() {{\n  {call}\n  ret void\n}}"
        ));
        let help = attrium_ide::signature_help(&it.db, it.module, it.offset).unwrap()?;
        assert_eq!(
            (&*help.label, &*help.facts),
            ("i32 @put({ i8, i8 }, ptr readonly, ...)", "nounwind")
        );
        Some(help.label[help.parameters[help.active].0.clone()].to_owned())
    };
    assert_eq!(active("call i32 @put($0").unwrap(), "{ i8, i8 }");
    assert_eq!(active("call i32 @put({ i8, i8 } { i8 1,$0").unwrap(), "{ i8, i8 }");
    assert_eq!(active("call i32 @put({ i8, i8 } poison,$0)").unwrap(), "ptr readonly");
    assert_eq!(active("call i32 @put({ i8, i8 } poison, ptr null, i8 1, i8 $0").unwrap(), "...");
    assert_eq!(active("call i32 @put()$0"), None);
    assert_eq!(active("call i32 @pu$0t()"), None);
    let header = Fixture::new("declare void @f(i8, $0i8)");
    assert_eq!(attrium_ide::signature_help(&header.db, header.module, header.offset), Ok(None));
}

/// Shows each title, and the line that its edit leaves. The result must be valid IR.
fn check_fixes(text: &str, expected: Expect) {
    let it = Fixture::new(text);
    let mut shown = String::new();
    for fix in attrium_ide::fixes(&it.db, it.module, it.offset).unwrap() {
        let (before, after) = (text.replace("$0", ""), it.edited(vec![fix.edit]));
        let line =
            after.lines().find(|line| !line.is_empty() && !before.lines().any(|it| it == *line));
        shown += &format!("{}\n  {}\n", fix.title, line.unwrap());
    }
    expected.assert_eq(&shown);
}

#[test]
fn a_missing_callee_is_declared_with_the_types_of_its_call() {
    let around = |call: &str| {
        format!(
            "define void @f(ptr addrspace(1) %p, <2 x i8> %v) {{\n  {call}\n  ret void\n}} ; f\n"
        )
    };
    check_fixes(
        &around(
            "$0%r = tail call noundef { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> %v, <2 x i8> <i8 1, i8 2>)",
        ),
        expect![[r#"
            Declare @llvm.uadd.with.overflow.v2i8
              declare { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8>, <2 x i8>)
        "#]],
    );
    check_fixes(
        &around(
            "call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %p, i8 0, $0i64 4, i1 false)",
        ),
        expect![[r#"
            Declare @llvm.memset.p1.i64
              declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)
        "#]],
    );
    check_fixes(
        &around("%r = call i32 (ptr, ...) @pri$0ntf(ptr null, i8 1)"),
        expect![[r#"
        Declare @printf
          declare i32 @printf(ptr, ...)
    "#]],
    );
    check_fixes(&around("$0call void @f(ptr addrspace(1) %p, <2 x i8> %v)"), expect![""]);
}

#[test]
fn a_suggested_attribute_is_written_on_the_declaration() {
    let text = "declare void @log(i8, ptr writeonly %text) local_unnamed_addr nosync memory(write)
define void @f(ptr %p) {
  call void @log(i8 0, ptr %p)
  ret void
}";
    check_fixes(
        &text.replace("%p) {", "%$0p) {"),
        expect![[r#"
        Write `captures(none)` on parameter 2 of @log, if that is true of it
          declare void @log(i8, ptr captures(none) writeonly %text) local_unnamed_addr nosync memory(write)
        Write `nofree` on parameter 2 of @log, if that is true of it
          declare void @log(i8, ptr nofree writeonly %text) local_unnamed_addr nosync memory(write)
    "#]],
    );
    check_fixes(
        &text.replace("call void @log", "call void @$0log"),
        expect![[r#"
        Write `nofree` on @log, if that is true of it
          declare void @log(i8, ptr writeonly %text) local_unnamed_addr nofree nosync memory(write)
        Write `nounwind` on @log, if that is true of it
          declare void @log(i8, ptr writeonly %text) local_unnamed_addr nounwind nosync memory(write)
        Write `willreturn` on @log, if that is true of it
          declare void @log(i8, ptr writeonly %text) local_unnamed_addr willreturn nosync memory(write)
        Write `norecurse` on @log, if that is true of it
          declare void @log(i8, ptr writeonly %text) local_unnamed_addr norecurse nosync memory(write)
    "#]],
    );
    check_fixes(&text.replace("ret", "$0ret"), expect![""]);
}
