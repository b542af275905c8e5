use attrium_ir::Module;
use expect_test::{Expect, expect};

use crate::diagnostics;

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&diagnostics(text));
}

#[test]
fn the_whole_language_is_read_in_any_layout() {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-fixtures/syntax");
    for name in ["llvm14.ll", "llvm22.ll"] {
        let text = std::fs::read_to_string(format!("{fixtures}/{name}")).unwrap();
        assert_eq!(diagnostics(&text), "");
        let tokens: Vec<_> = attrium_syntax::Lexer::new(&text).map(|token| token.text(&text)).collect();
        for gap in [" ", "\n", "\t/* } */\r\n"] {
            assert_eq!(diagnostics(&tokens.join(gap)), "", "{name} with {gap:?}");
        }
    }
}

#[test]
fn each_error_is_reported_once() {
    check(
        "define i32 @f(i32 %a, ptr %p) {
          %x = add i32 %a,
          %y = mul i64 %a, 2
          %y = sub i32 %x, %nope
          %z = add %a, 1
          store i32 %z, i32 %a
          %v = store i32 0, ptr %p
          call void (i32) @missing(), !dbg !7
          %w = zext i32 %a to i8
          %f = fadd float 1, 2.0
          %g = getelementptr { i8 }, ptr %p, i32 0, i32 1
          load atomic i32, ptr %p release, align 4
          load i32, ptr @absent, align 4, !tbaa !8
          br label %a
        next:
          ret i64 0
        }",
        expect![""],
    );
}

#[test]
fn numbering() {
    check(
        "define void @f(i32) {
          %1 = add i32 %0, 0
          %5 = add i32 %0, 0
          %3 = add i32 %0, 0
          %\"5\" = add i32 %5, 0
          ret void
        }",
        expect![""],
    );
}

#[test]
fn control_flow() {
    check(
        "define i32 @f(i1 %c) personality ptr null {
        entry:
          br i1 %c, label %a, label %b
        a:
          %v = add i32 %v, 1
          switch i32 0, label %b [ i32 1, label %b i32 1, label %entry ]
        b:
          %missing = phi i32 [ 0, %entry ]
          %stranger = phi i32 [ 0, %entry ], [ 0, %a ], [ 0, %a ], [ 0, %b ]
          %differs = phi i32 [ 0, %entry ], [ 0, %a ], [ 1, %a ]
          %once = phi i32 [ 0, %entry ], [ 0, %a ]
          %r = invoke i32 @f(i1 %c) to label %ok unwind label %pad
        pad:
          landingpad i32 cleanup
          ret i32 %r
        ok:
          %u = add i32 %r, %v
          %late = phi i32 [ 0, %b ]
        end:
          br label %nowhere
        }",
        expect![""],
    );
}

#[test]
fn dead_code_may_refer_to_itself() {
    check("define i8 @f() { ret i8 0 dead: %x = add i8 %x, %y %y = add i8 %x, 1 br label %dead }", expect![""]);
}

#[test]
fn top_level_items() {
    check(
        r#"target datalayout = "e-p:64"
        %t = type { %undefined }
        @g = global [2 x i8] c"abc"
        @g = global { i8, i8 } { i8 1 }
        @h = global i8 0, comdat
        declare internal void @d()
        declare void @e(i32 nonnull)
        attributes #0 = { nounwind
        !0 = !{!1}"#,
        expect![""],
    );
}

#[test]
fn unknown_things_are_warnings() {
    let text = "define i32 @f(ptr shiny(1) %p) memory(read, newmem: write) sparkly {
          %v = teleport i32, ptr %p
          call void @f(ptr %p) #9
          leap label %next
        next:
          ret i32 %v
        }";
    check(text, expect![""]);
    let body = crate::body(text);
    let (teleport, inst) = body.insts.iter().next().unwrap();
    assert_eq!((inst.op, inst.ty.to_string()), (attrium_ir::Op::Unknown, "i32".into()));
    assert_eq!(body.operands(teleport), [attrium_ir::Value::Param(0)]);
    assert_eq!(body.successors(body.entry()).len(), 1);
    assert_eq!(body.header.attrs.memory, attrium_domain::MemoryEffects::ALL);
}

#[test]
fn damage_spares_other_functions() {
    let text = "define void @header(i32 %a {\n  %b = add i32 %a, 1\n  ret void\n}\n\
        define void @quote() {\n  call void @\"abc(\n\
        define void @whole() {\n  ret void\n}\ndefin\n\
        define void @brace() {\n  ret void\n\
        define void @comment() { /* ret void }\n\
        define void @last() { ret void }";
    check(text, expect![""]);
    let module = Module::parse(text);
    let whole: Vec<_> = module.symbols().filter(|(_, symbol)| symbol.body.is_some()).map(|(_, symbol)| &*symbol.name).collect();
    assert_eq!(whole, ["whole", "last"]);
}
