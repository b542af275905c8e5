use attrium_ir::Module;
use expect_test::{Expect, expect};

use crate::diagnostics;

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&diagnostics(text));
}

#[test]
fn the_whole_language_is_read_in_any_layout() {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-fixtures/syntax");
    for name in ["llvm14.ll", "llvm22.ll", "llvm23.ll"] {
        let text = std::fs::read_to_string(format!("{fixtures}/{name}")).unwrap();
        assert_eq!(diagnostics(&text), "");
        let tokens: Vec<_> =
            attrium_syntax::Lexer::new(&text).map(|token| token.text(&text)).collect();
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
        expect![[r#"
            2: Error at ,: expected an operand after `,`
            3: Error at %a: `%a` has type `i32`, but `i64` is expected
            4: Error at %y: `%y` is already defined
            4: Error at %nope: `%nope` is not defined
            5: Error at %a: `%a` is a value, and its type must come first
            6: Error at i32: expected a pointer, found type `i32`
            7: Error at %v: this instruction has no result to name
            8: Error at @missing: `@missing` is not defined
            8: Error at (): the number of arguments is 0, but the call's type takes 1
            9: Error at zext: `zext` cannot convert `i32` to `i8`
            10: Error at 1: a constant of type `float` needs a decimal point
            11: Error at getelementptr { i8 }, ptr %p, : `{ i8 }` has no field 1
            12: Error at release: the ordering `release` is not allowed here
            13: Error at @absent: `@absent` is not defined
            13: Error at !: `!8` is not defined
            14: Error at %a: `%a` is a value, but a block is expected
            16: Error at i64: the function returns `i32`, not `i64`
        "#]],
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
        expect![[r#"
            2: Error at %1: `%1` is already defined; unnamed values and blocks take numbers too, and the next free one is 2
            4: Error at %3: numbers must rise, so this one must be at least 6
        "#]],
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
        expect![[r#"
            5: Error at %v: the definition of `%v` does not dominate this use
            6: Error at switch i32 0, label %b [ i32 1: nothing may branch to the entry block
            6: Error at i32 1: the `switch` already has this case
            8: Error at %missing = phi i32 [ 0, %entry: this phi has no entry for the predecessor `%a`
            9: Error at %stranger = phi i32 [ 0, %entr: this phi has an entry for `%b`, which is not a predecessor
            10: Error at %differs = phi i32 [ 0, %entry: this phi has different values for `%a`
            11: Error at %once = phi i32 [ 0, %entry ],: this phi needs one entry for each edge from `%a`
            15: Error at %r: the definition of `%r` does not dominate this use
            17: Error at %v: the definition of `%v` does not dominate this use
            18: Error at %late = phi i32 [ 0, %b ]: phis must come first in their block
            18: Error at ]: expected a terminator such as `br` or `ret` to end this block
            20: Error at %nowhere: `%nowhere` is not defined
        "#]],
    );
}

#[test]
fn dead_code_may_refer_to_itself() {
    check(
        "define i8 @f() { ret i8 0 dead: %x = add i8 %x, %y %y = add i8 %x, 1 br label %dead }",
        expect![""],
    );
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
        expect![[r#"
            1: Error at "e-p:64": the data layout has a malformed part, `p:64`
            2: Error at %undefined: `%undefined` is not a defined type
            3: Error at "abc": this string has 3 bytes, but its type has 2
            4: Error at @g: `@g` is already defined
            4: Error at {: the number of elements is 1, but the type has 2
            5: Error at comdat: `$h` is not defined
            6: Error at internal: a declaration cannot have this linkage
            7: Error at i32 nonnull: an attribute here applies only to pointers, not to `i32`
            8: Error at nounwind: expected `}` after `nounwind`
            9: Error at !: `!1` is not defined
        "#]],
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
    check(
        text,
        expect![[r#"
        1: Warning at shiny: unknown attribute `shiny`, taken to be able to do anything
        1: Warning at newmem:: unknown memory location, taken to be any memory
        1: Warning at sparkly: unknown attribute `sparkly`, taken to be able to do anything
        2: Warning at teleport: unknown instruction `teleport`, taken to be able to do anything
        3: Warning at #9: attribute group `#9` is not defined
        4: Warning at leap: unknown instruction `leap`, taken to be able to do anything
    "#]],
    );
    let body = crate::body(text);
    let (teleport, inst) = body.insts.iter().next().unwrap();
    assert_eq!((inst.op, inst.ty.to_string()), (attrium_ir::Op::Unknown, "i32".into()));
    assert_eq!(body.operands(teleport), [attrium_ir::Value::Param(0)]);
    assert_eq!(body.successors(body.entry()).len(), 1);
    assert_eq!(body.header.attrs.memory, attrium_domain::MemoryEffects::ALL);
}

#[test]
fn an_invisible_character_is_named() {
    for (text, code) in [
        ("@a\u{a0}= global ptr null", "U+00A0"),
        ("@g = global i8 0\n%t =\u{200b} type i8", "U+200B"),
        ("target\u{2009}triple = \"\"", "U+2009"),
        ("define void @f() {\n\u{a0}\u{a0}ret void\n}", "U+00A0"),
        ("declare void @f(i8,\n\u{feff}i8)", "U+FEFF"),
    ] {
        let found = diagnostics(text);
        assert!(found.lines().next().is_some_and(|first| first.ends_with(code)), "{found}");
    }
    assert_eq!(diagnostics("@\"\u{a0}\" = global i8 0 ; \u{a0}"), "");
}

#[test]
fn damage_spares_other_functions() {
    let text = "define void @header(i32 %a {\n  %b = add i32 %a, 1\n  ret void\n}\n\
        define void @quote() {\n  call void @\"abc(\n\
        define void @whole() {\n  ret void\n}\ndefin\n\
        define void @brace() {\n  ret void\n\
        define void @comment() { /* ret void }\n\
        define void @last() { ret void }";
    check(
        text,
        expect![[r#"
        1: Error at {: expected `,` or `)`, found `{`
        6: Error at @"abc(: this quote is never closed
        10: Error at defin: expected a top-level item such as `define` or `@name =`, found `defin`
        12: Error at void: expected `}` to end the function after this
        13: Error at /*: this comment is never closed
    "#]],
    );
    let module = Module::parse(text);
    let whole: Vec<_> = module
        .symbols()
        .filter(|(_, symbol)| symbol.body.is_some())
        .map(|(_, symbol)| &*symbol.name)
        .collect();
    assert_eq!(whole, ["whole", "last"]);
}

#[test]
fn slips_that_look_like_valid_instructions() {
    check(
        "define void @f(ptr %p, <2 x i32> %v) {
          x = add i32 1, 2
          shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v
          atomicrmw fadd ptr %p, i32 0 seq_cst
          ret void
        }",
        expect![[r#"
            2: Error at x: the name of a value starts with `%`
            3: Error at %v: a mask must be a constant
            4: Error at i32: expected a floating-point operand, found type `i32`
        "#]],
    );
}

#[test]
fn an_address_space_has_24_bits() {
    check("declare void @f(ptr addrspace(16777215))", expect![""]);
    assert!(diagnostics("declare void @f(ptr addrspace(16777216))").contains("at most 24 bits"));
}

/// A tab after each comma turns off the shortcut through a table's integers, and moves nothing.
#[test]
fn a_table_with_any_small_change_has_the_errors_that_the_parser_finds() {
    let table = "@t = constant [4 x i16] [i16 1, i16 -22, i16 99999999999, i16 4], align 2";
    assert_eq!(diagnostics(table), "");
    let mut refused = 0;
    for at in 0..table.len() {
        for insertion in ["", "0", "-", "x", ":", "*", "]", "\n", ".5", "i16 7, ", "i8 7, "] {
            for end in [at, at + 1] {
                let text = [&table[..at], insertion, &table[end..]].concat();
                let [short, long] = [&text, &text.replace(", ", ",\t")]
                    .map(|text| Module::parse(text).diagnostics().to_vec());
                assert_eq!(short, long, "{text}");
                refused += usize::from(!short.is_empty());
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}
