//! Writing attributes back into the text.

use attrium::{Database, Error, LlvmGeneration};
use expect_test::{Expect, expect};

fn annotated(text: &str, generation: Option<LlvmGeneration>) -> String {
    let mut db = Database::new();
    let module = db.add_module("a.ll", text).unwrap();
    assert!(
        db.diagnostics(module)
            .unwrap()
            .iter()
            .all(|found| found.severity == attrium::Severity::Warning)
    );
    let generation = generation.unwrap_or(db.llvm_generation(module).unwrap());
    db.annotate(module, generation).unwrap();
    db.text(module).unwrap()
}

/// Also checks that the result is valid, and that annotating it changes nothing.
fn check(text: &str, generation: Option<LlvmGeneration>, expected: Expect) {
    let once = annotated(text, generation);
    expected.assert_eq(&once);
    assert_eq!(annotated(&once, generation), once);
}

/// `nofree norecurse nosync nounwind willreturn` would drown what these tests are about.
const NO_PROGRESS: &str = "attributes #0 = { nofree norecurse nosync nounwind willreturn }\n";

#[test]
fn each_generation_has_its_spelling() {
    let text = format!(
        "define i1 @f(ptr nofree %p, ptr nofree %q) #0 {{\n  load i8, ptr %p\n  %c = icmp eq ptr %q, null\n  ret i1 %c\n}}\n\
        @g = global i8 0\ndefine void @h() #0 {{\n  store i8 0, ptr @g\n  ret void\n}}\n{NO_PROGRESS}"
    );
    let headers = |major| {
        let text = annotated(&text, Some(LlvmGeneration::of_version(major)));
        text.lines()
            .filter(|line| line.starts_with("define"))
            .map(|line| format!("{major}: {line}\n"))
            .collect::<String>()
    };
    expect![[r#"
        14: define i1 @f(ptr nofree noundef nonnull readnone nocapture dereferenceable(1) %p, ptr nofree readnone %q) readnone #0 {
        14: define void @h() writeonly #0 {
        16: define i1 @f(ptr nofree noundef nonnull readnone nocapture dereferenceable(1) %p, ptr nofree readnone %q) memory(none) #0 {
        16: define void @h() memory(write, argmem: none, inaccessiblemem: none) #0 {
        21: define i1 @f(ptr nofree noundef nonnull readnone captures(none) dereferenceable(1) %p, ptr nofree readnone captures(address_is_null) %q) memory(none) #0 {
        21: define void @h() memory(write, argmem: none, inaccessiblemem: none) #0 {
        22: define i1 @f(ptr nofree noundef nonnull readnone captures(none) dereferenceable(1) %p, ptr nofree readnone captures(address_is_null) %q) memory(none) #0 {
        22: define void @h() memory(write, argmem: none, inaccessiblemem: none) #0 {
    "#]].assert_eq(&[14, 16, 21, 22].map(headers).concat());
}

#[test]
fn the_generation_is_read_from_the_text() {
    use LlvmGeneration::*;
    for (text, generation) in [
        ("", Llvm22),
        ("declare void @f(ptr readonly) ; i8* nocapture", Llvm22),
        ("declare void @f(i8*)", Llvm14),
        ("define void @f() { store i8 0, i8* null ret void }", Llvm14),
        ("attributes #0 = { argmemonly }", Llvm14),
        ("@g = global i64 udiv (i64 1, i64 2)", Llvm14),
        ("declare void @f(ptr nocapture)", Llvm16),
        ("declare void @f() readonly declare void @g() memory(none)", Llvm16),
        ("declare void @f(ptr nocapture, ptr captures(none))", Llvm21),
        ("!0 = !{!\"Debian clang version 21.1.0\"}", Llvm21),
        ("!0 = !{!\"clang version 23.1.0\"}", Llvm23),
        ("declare void @f() memory(target_mem: read)", Llvm23),
        ("declare void @f(b8)", Llvm23),
        ("@g = global float +inf", Llvm23),
        ("@g = global double 0x7ff0000000000000", Llvm22),
        ("!0 = !{!\"rustc version 1.80.0\"}", Llvm17),
        ("declare void @f(ptr nocapture) !0 = !{!\"clang version 20.1.0\"}", Llvm19),
        ("declare void @f(ptr nocapture, float nofpclass(nan))", Llvm17),
        ("declare void @f(ptr nocapture initializes((0, 1)))", Llvm19),
        ("declare void @f(ptr captures(none)) !0 = !{!\"clang version 14.0.6\"}", Llvm21),
    ] {
        let mut db = Database::new();
        let module = db.add_module("a.ll", text).unwrap();
        assert_eq!(db.llvm_generation(module), Ok(generation), "{text}");
    }
}

#[test]
fn a_shared_group_is_copied_not_changed() {
    check(
        "declare void @d() #0\n\
        define void @f() #0 { ret void }\n\
        define void @g() #0 { call void @d() ret void }\n\
        define void @h() #1 #2 { ret void }\n\
        attributes #0 = { nounwind memory(read) \"a\"=\"b\" } ; shared\n\
        attributes #1 = { memory(read) }\n",
        None,
        expect![[r#"
            declare void @d() #0
            define void @f() nofree norecurse nosync willreturn memory(none) #3 { ret void }
            define void @g() nofree memory(read, argmem: none) #3 { call void @d() ret void }
            define void @h() nofree norecurse nosync nounwind willreturn memory(none) #2 { ret void }
            attributes #3 = { nounwind "a"="b" }
            attributes #0 = { nounwind memory(read) "a"="b" } ; shared
            attributes #1 = { memory(read) }
        "#]],
    );
}

#[test]
fn a_stronger_attribute_replaces_a_weaker_one_and_never_the_reverse() {
    check(
        &format!(
            "define void @f(ptr readonly captures(address) %p) memory(read) #0 {{ ret void }}\n\
            define void @g(ptr dereferenceable(1) %p, ptr dereferenceable(64) %q) #0 {{ store i32 0, ptr %p store i8 0, ptr %q ret void }}\n\
            {NO_PROGRESS}"
        ),
        None,
        expect![[r#"
            define void @f(ptr nofree readnone captures(none) %p) memory(none) #0 { ret void }
            define void @g(ptr nofree noundef nonnull writeonly align 4 captures(none) dereferenceable(4) initializes((0, 4)) %p, ptr dereferenceable(64) nofree noundef nonnull writeonly captures(none) initializes((0, 1)) %q) memory(argmem: write) #0 { store i32 0, ptr %p store i8 0, ptr %q ret void }
            attributes #0 = { nofree norecurse nosync nounwind willreturn }
        "#]],
    );
    // The old keywords cannot say that argument memory is only read.
    check(
        &format!(
            "declare void @d() memory(inaccessiblemem: write)\n\
            define void @f() memory(argmem: read, inaccessiblemem: readwrite) #0 {{ call void @d() ret void }}\n\
            declare void @e(ptr) memory(argmem: read)\n\
            define void @g(ptr %p) memory(argmem: read, inaccessiblemem: readwrite) #0 {{ call void @d() call void @e(ptr %p) ret void }}\n\
            {NO_PROGRESS}"
        ),
        Some(LlvmGeneration::Llvm14),
        expect![[r#"
            declare void @d() memory(inaccessiblemem: write)
            define void @f() inaccessiblememonly writeonly #0 { call void @d() ret void }
            declare void @e(ptr) memory(argmem: read)
            define void @g(ptr nofree readonly %p) memory(argmem: read, inaccessiblemem: readwrite) #0 { call void @d() call void @e(ptr %p) ret void }
            attributes #0 = { nofree norecurse nosync nounwind willreturn }
        "#]],
    );
}

#[test]
fn nothing_is_added_that_the_verifier_rejects() {
    check(
        &format!(
            "define void @writable(ptr writable %p) #0 {{ ret void }}\n\
            define void @in_place(ptr inalloca(i8) %p) #0 {{ ret void }}\n\
            define i8 @returned(i8 %a, i8 returned %b) #0 {{ ret i8 %a }}\n\
            define weak void @replaceable(ptr %p) {{ ret void }}\n\
            {NO_PROGRESS}"
        ),
        None,
        expect![[r#"
            define void @writable(ptr writable nofree writeonly captures(none) %p) memory(argmem: write) #0 { ret void }
            define void @in_place(ptr inalloca(i8) nofree captures(none) %p) memory(argmem: readwrite) #0 { ret void }
            define i8 @returned(i8 %a, i8 returned %b) memory(none) #0 { ret i8 %a }
            define weak void @replaceable(ptr %p) { ret void }
            attributes #0 = { nofree norecurse nosync nounwind willreturn }
        "#]],
    );
}

#[test]
fn cramped_text_and_line_ends_survive() {
    check(
        "define void@f(i8*readonly%p)readonly section\"a\"{ret void}define void@g()section\"a\"{ret void}",
        None,
        expect![[
            r#"define void@f(i8* nofree readnone nocapture%p) nofree norecurse nosync nounwind willreturn readnone section"a"{ret void}define void@g() nofree norecurse nosync nounwind willreturn readnone section"a"{ret void}"#
        ]],
    );
    let crlf = "define void @f() #0 {\r\n  ret void\r\n}\r\nattributes #0 = { cold memory(read) }";
    assert_eq!(
        annotated(crlf, None),
        annotated(&crlf.replace('\r', ""), None).replace('\n', "\r\n")
    );
}

#[test]
fn facts_that_follow_from_written_ones_are_written_too() {
    check(
        &format!(
            "@g = global i8 0\n\
            define internal i1 @is_null(ptr %p) #0 {{ %c = icmp eq ptr %p, null br i1 %c, label %a, label %b a: store i8 0, ptr @g br label %b b: ret i1 %c }}\n\
            define i1 @f() #0 {{ %c = call i1 @is_null(ptr @g) ret i1 %c }}\n\
            {NO_PROGRESS}"
        ),
        None,
        expect![[r#"
            @g = global i8 0
            define internal noundef range(i1 0, -1) i1 @is_null(ptr nofree noundef nonnull readnone captures(address_is_null) dereferenceable(1) %p) memory(none) #0 { %c = icmp eq ptr %p, null br i1 %c, label %a, label %b a: store i8 0, ptr @g br label %b b: ret i1 %c }
            define noundef range(i1 0, -1) i1 @f() memory(none) #0 { %c = call i1 @is_null(ptr @g) ret i1 %c }
            attributes #0 = { nofree norecurse nosync nounwind willreturn }
        "#]],
    );
}

#[test]
fn a_written_memory_effect_does_not_hide_a_convergent_call() {
    check(
        "declare void @d() convergent memory(none)\n\
        define void @f() { call void @d() ret void }\n\
        define void @g() { call void @f() ret void }\n",
        None,
        expect![[r#"
            declare void @d() convergent memory(none)
            define void @f() nofree memory(none) { call void @d() ret void }
            define void @g() nofree memory(none) { call void @f() ret void }
        "#]],
    );
}

#[test]
fn broken_functions_and_as_written_facts_are_not_written() {
    let mut db = Database::new();
    let module = db.add_module("a.ll", "define void @f() { ret }").unwrap();
    let f = db.function(module, "f").unwrap().unwrap();
    assert_eq!(db.annotation_edits(f, LlvmGeneration::Llvm22), Ok(vec![]));
    db.set_as_written(true);
    assert_eq!(db.annotation_edits(f, LlvmGeneration::Llvm22), Err(Error::AsWritten));
}

#[test]
fn the_memory_of_the_target_is_kept_in_the_spelling_of_the_module() {
    let text = "declare void @d() memory(read, target_mem: none)\ndefine void @f() { call void @d() ret void }";
    for (generation, spelling) in [
        (None, ", target_mem: none) {"),
        (Some(LlvmGeneration::Llvm22), ", target_mem0: none, target_mem1: none) {"),
    ] {
        let text = annotated(text, generation);
        assert!(text.contains(spelling), "{text}");
    }
}

#[test]
fn every_other_statement_about_memory_makes_way() {
    let text = annotated(
        "define void @f() memory(read) argmemonly #0 #1 { ret void }\n\
        attributes #0 = { readonly memory(write) }\nattributes #1 = { memory(readwrite) }\n",
        None,
    );
    let header = text.lines().next().unwrap();
    assert!(header.contains("memory(none)") && header.matches("mem").count() == 1, "{header}");
    assert!(!header.contains('#'), "{header}");
}

#[test]
fn the_edits_are_those_of_every_round() {
    // `%p` is known to be non-null in `@inner` only once that has been written on `@outer`.
    let text = "@g = global i8 0
define internal i8 @inner(ptr %p) #0 {
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %write, label %end
write:
  store i8 1, ptr @g
  br label %end
end:
  ret i8 0
}
define internal i8 @outer(ptr %p) #1 {
  %r = call i8 @inner(ptr %p)
  ret i8 %r
}
define i8 @main() {
  %slot = alloca i8
  %r = call i8 @outer(ptr %slot)
  ret i8 %r
}
attributes #0 = { cold memory(readwrite) }
attributes #1 = { hot memory(readwrite) }
";
    let whole = annotated(text, None);
    assert!(whole.lines().any(|it| it.contains("@main") && it.contains("memory(none)")), "{whole}");

    let mut db = Database::new();
    let module = db.add_module("a.ll", text).unwrap();
    let edited = |edits: Vec<attrium::TextEdit>| {
        let mut text = text.to_owned();
        edits.iter().rev().for_each(|edit| text.replace_range(edit.range.clone(), &edit.text));
        text
    };
    assert_eq!(edited(db.module_annotation_edits(module, LlvmGeneration::Llvm22).unwrap()), whole);

    let outer = db.function(module, "outer").unwrap().unwrap();
    let one = edited(db.annotation_edits(outer, LlvmGeneration::Llvm22).unwrap());
    let new_lines: Vec<_> = one.lines().filter(|line| !text.contains(line)).collect();
    let [header, group] = new_lines[..] else { panic!("{one}") };
    assert!(header.contains("@outer") && group.ends_with("{ hot }"), "{one}");
    assert!(whole.contains(header) && whole.contains(group), "{one}");
}
