//! Attributes as they print, at each kind of position. `test-fixtures/cases` has the rules one by one.

use attrium::{Database, Position};
use expect_test::{Expect, expect};

use crate::support::Fixture;

fn listing(db: &Database, fixture_module: attrium::Module) -> String {
    let line = |function| {
        format!("{} {}\n", db.function_name(function).unwrap(), db.deduce_attrs(function).unwrap())
    };
    db.functions(fixture_module).unwrap().into_iter().map(line).collect()
}

#[track_caller]
fn check(text: &str, expected: Expect) {
    let fixture = Fixture::new(text);
    expected.assert_eq(&listing(&fixture.db, fixture.module));
}

#[test]
fn the_bundled_list() {
    check(
        include_str!("../../../../test-fixtures/list.ll"),
        expect![[r#"
            @value (nofree noundef nonnull readonly align 4 captures(none) dereferenceable(4)) nofree norecurse nosync nounwind willreturn memory(argmem: read)
            @sum (nofree noundef readonly align 8 captures(address_is_null) dereferenceable_or_null(16)) nofree nosync nounwind memory(read, inaccessiblemem: none)
            @bucket range(i32 0, 31) (nofree noundef nonnull readonly align 4 captures(none) dereferenceable(4)) nofree norecurse nosync nounwind willreturn memory(argmem: read)
            @recycle (nofree readnone) norecurse nounwind willreturn memory(readwrite, argmem: none)
            @trace ()
            @checked_sum ()
        "#]],
    );
}

#[test]
fn captures_have_parts() {
    check(
        "declare void @keeps_to_read(ptr captures(address, read_provenance))
         define ptr @tested_and_returned(ptr %p) {
           %null = icmp eq ptr %p, null
           %q = select i1 %null, ptr null, ptr %p
           ret ptr %q
         }
         define void @lent(ptr %p) {
           call void @keeps_to_read(ptr readonly %p)
           ret void
         }",
        expect![[r#"
            @tested_and_returned (nofree readnone captures(address_is_null, ret: address, provenance)) nofree norecurse nosync nounwind willreturn memory(none)
            @lent (nofree readonly captures(address, read_provenance)) memory(readwrite, argmem: read)
        "#]],
    );
}

#[test]
fn library_functions_are_checked_by_signature() {
    check(
        "declare i64 @strlen(ptr)
         declare i64 @strnlen(ptr, i32)
         declare ptr @strchr(ptr, i32)
         declare double @sqrt(double)
         define i64 @length(ptr %s) {
           %n = call i64 @strlen(ptr %s)
           ret i64 %n
         }
         define i64 @other_signature(ptr %s) {
           %n = call i64 @strnlen(ptr %s, i32 4)
           ret i64 %n
         }
         define i64 @freestanding(ptr %s) \"no-builtins\" {
           %n = call i64 @strlen(ptr %s)
           ret i64 %n
         }
         define void @cut(ptr %s) {
           %at = call ptr @strchr(ptr %s, i32 10)
           store i8 0, ptr %at
           ret void
         }
         define double @root(double %x) {
           %r = call double @sqrt(double %x)
           ret double %r
         }",
        expect![[r#"
            @length (nofree readonly captures(none)) nofree norecurse nosync nounwind willreturn memory(argmem: read)
            @other_signature ()
            @freestanding ()
            @cut (nofree captures(none)) nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
            @root () nofree norecurse nosync nounwind willreturn memory(errnomem: write)
        "#]],
    );
}

#[test]
fn as_written_mode_trusts_replaceable_bodies() {
    let mut fixture = Fixture::new(
        "define linkonce_odr void @inline(ptr %p) { ret void }
         define void @caller(ptr %p) {
           call void @inline(ptr %p)
           ret void
         }",
    );
    expect![[r#"
        @inline ()
        @caller ()
    "#]]
    .assert_eq(&listing(&fixture.db, fixture.module));
    fixture.db.set_as_written(true);
    expect![[r#"
        @inline (nofree readnone captures(none)) nofree norecurse nosync nounwind willreturn memory(none)
        @caller (nofree readnone captures(none)) nofree norecurse nosync nounwind willreturn memory(none)
    "#]].assert_eq(&listing(&fixture.db, fixture.module));
    assert!(fixture.db.deduce_attrs(fixture.function("caller")).unwrap().is_as_written());
}

#[test]
fn calls_and_values_have_attributes() {
    let fixture = Fixture::new(
        "declare void @free(ptr)
         define ptr @second(ptr %p) {
           %q = getelementptr inbounds i8, ptr %p, i64 8
           ret ptr %q
         }
         define void @f(ptr %p) {
           %field = call ptr @second(ptr %p)
           %owned = load ptr, ptr %field
           call void @free(ptr %owned)
           ret void
         }",
    );
    let (db, function) = (&fixture.db, fixture.function("f"));
    let value = |name| Position::Value(db.value(function, name).unwrap().unwrap());
    let instructions = db.instructions(function).unwrap();
    let (call, load, free) = (instructions[0], instructions[1], instructions[2]);
    let positions = [
        ("call", Position::Call(call)),
        ("its argument", Position::CallArgument(call, 0)),
        ("its result", Position::CallResult(call)),
        ("%field", value("field")),
        ("%owned", value("owned")),
        ("free", Position::Call(free)),
        ("no such argument", Position::CallArgument(call, 1)),
        ("not a call", Position::Call(load)),
    ];
    let lines = positions
        .map(|(label, position)| format!("{label}: [{}]\n", db.attributes(position).unwrap()));
    expect![[r#"
        call: [nofree norecurse nosync nounwind willreturn memory(none)]
        its argument: [nofree readnone captures(ret: address, provenance)]
        its result: [nonnull]
        %field: [nofree nonnull readonly captures(none)]
        %owned: [captures(none)]
        free: [norecurse nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite, errnomem: write)]
        no such argument: []
        not a call: []
    "#]].assert_eq(&lines.concat());
}

#[test]
fn a_writable_parameter_keeps_its_written_bytes() {
    let fixture = crate::support::Fixture::new(
        "@big = global [64 x i8] zeroinitializer
         define i32 @reads(ptr noalias writable %p) { %v = load i32, ptr %p ret i32 %v }
         define internal void @passed(ptr noalias writable dereferenceable(4) %p) { ret void }
         define void @main() { call void @passed(ptr @big) ret void }",
    );
    assert!(!fixture.attrs("reads").contains("dereferenceable"));
    assert!(fixture.attrs("passed").contains("dereferenceable(4)"));
}

#[test]
fn inaccessible_memory_is_told_from_the_rest() {
    let Fixture { db, module, .. } = &Fixture::new(
        "declare void @hidden(ptr) memory(inaccessiblemem: readwrite)
         declare void @both(ptr) memory(argmem: read, inaccessiblemem: readwrite)
         declare void @any(ptr) memory(read)",
    );
    let memory = ["hidden", "both", "any"].map(|name| {
        let declared = db.declarations(*module).unwrap().into_iter();
        let mut named = declared.filter(|&it| db.function_name(it).unwrap().as_str() == name);
        db.deduce_attrs(named.next().unwrap()).unwrap().function().memory()
    });
    assert_eq!(memory.map(|it| it.is_inaccessiblememonly()), [true, false, false]);
    assert_eq!(memory.map(|it| it.is_inaccessiblemem_or_argmemonly()), [true, true, false]);
}
