//! What LLVM 23 added, and text from a still newer one.

use attrium_ir::{CastOp, Const, FunctionFlags, Module, Op, Type};
use expect_test::expect;

use crate::{body, diagnostics};

/// The constants that `@f` passes in its first instruction.
fn arguments(text: &str) -> Vec<Const> {
    let body = body(text);
    let first = body.insts.iter().next().unwrap().0;
    body.arguments(first).iter().map(|&value| body.as_const(value).unwrap().clone()).collect()
}

#[test]
fn bytes_are_neither_integers_nor_pointers() {
    let body = body(
        "define void @f(ptr %p, b64 %b) {
          %1 = bitcast ptr %p to b64
          %2 = bitcast b64 %b to i64
          %3 = bitcast i64 %2 to <8 x b8>
          %4 = load b24, ptr %p, align 1
          ret void
        }",
    );
    let ops: Vec<_> = body.insts.values().map(|inst| inst.op).collect();
    assert_eq!(ops[..3], [Op::Cast(CastOp::ByteCast); 3]);
    assert!(matches!(ops[3], Op::Load { size: Some(3), .. }));
    let holds_pointer: Vec<_> =
        body.insts.values().map(|inst| inst.ty.may_hold_pointer()).collect();
    assert_eq!(holds_pointer, [true, false, true, true, false]);
    assert_ne!(Type::Byte(8), Type::Byte(16));
    assert_eq!(arguments("define void @f() { call void @f(b8 1) ret void }"), [Const::Opaque]);
    expect![[r#"
        1: Error at b8: expected integer operands, found type `b8`
        2: Error at bitcast: `bitcast` cannot convert `b8` to `i16`
    "#]]
    .assert_eq(&diagnostics("define void @f() { add b8 1, 1\n bitcast b8 1 to i16\n ret void }"));
}

#[test]
fn a_null_that_is_not_zero_is_opaque() {
    let passed = |layout: &str| {
        arguments(&format!(
            "target datalayout = \"{layout}\"\ndefine void @f() {{
  call void @f(ptr null, ptr addrspace(3) null, [1 x ptr addrspace(3)] zeroinitializer, <2 x ptr> splat (ptr null))
  ret void\n}}"
        ))
    };
    use Const::{Null, Opaque, Zero};
    assert_eq!(passed("pz3:32:32"), [Null, Null, Zero, Zero]);
    assert_eq!(passed("po3:32:32"), [Null, Opaque, Opaque, Zero]);
    assert_eq!(passed("po:64:64")[..3], [Opaque, Opaque, Opaque]);

    let body = body(
        "target datalayout = \"po:64:64\" define void @f(ptr %p) { load i8, ptr %p ret void }",
    );
    assert!(body.header.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID));
    assert!(matches!(body.insts.values().next().unwrap().op, Op::Load { size: None, .. }));
}

#[test]
fn noipa_has_a_flag() {
    let body = body("define void @f() noipa flatten prefalign(8) { ret void }");
    assert_eq!(body.header.attrs.flags, FunctionFlags::NO_IPA);
}

#[test]
fn an_empty_name_is_the_next_number() {
    let module = Module::parse(
        "@5 = global i8 0 @\"\" = global ptr @7 define void @\"\"() { \"\": %\"\" = load i8, ptr @6 ret void }",
    );
    assert_eq!(module.diagnostics(), []);
    let map = module.source_map(module.find("7").unwrap());
    let names: Vec<_> =
        map.blocks.values().chain(map.results.values()).map(|it| &*it.spelling).collect();
    assert_eq!(names, ["0", "1"]);
}

#[test]
fn unknown_types_flags_and_constants_are_warnings() {
    let text = "target datalayout = \"e-Z8\"
        %pair = type { posit16, i8 }
        @table = global [2 x posit16] [posit16 1.5, posit16 null]
        @far = global i64 distance(ptr @table, 3)
        declare noundef fixed(8, 8) @g(fixed(8, 8), float)
        define posit16 @f(posit16 %x, ptr %p) {
          %sum = fadd posit16 %x, 1.0
          %less = fcmp olt posit16 %sum, %x
          %n = add wrapping i32 1, 2
          %r = call fixed(8, 8) @g(fixed(8, 8) 1, float +huge)
          call void @h(i32 noundef answer)
          store float 0xZ12, ptr %p
          #dbg_value(posit16 %x, !{}, !DIExpression(), !{})
          br i1 %less, label %end, label %end
        end:
          ret posit16 %sum
        }
        declare void @h(i32)";
    expect![[r#"
        1: Warning at "e-Z8": unknown part `Z8` of the data layout, so no type has a size
        2: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        3: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        3: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        3: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        4: Warning at distance: unknown constant `distance`, of which nothing is assumed
        5: Warning at fixed: unknown type `fixed`, of which nothing is assumed
        5: Warning at fixed: unknown type `fixed`, of which nothing is assumed
        6: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        6: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        7: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        8: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        9: Warning at wrapping: unknown flag `wrapping`, taken to be able to do anything
        10: Warning at fixed: unknown type `fixed`, of which nothing is assumed
        10: Warning at fixed: unknown type `fixed`, of which nothing is assumed
        10: Warning at +huge: unknown constant `+huge`, of which nothing is assumed
        11: Warning at answer: unknown constant `answer`, of which nothing is assumed
        12: Warning at 0xZ12: unknown constant `0xZ12`, of which nothing is assumed
        13: Warning at posit16: unknown type `posit16`, of which nothing is assumed
        16: Warning at posit16: unknown type `posit16`, of which nothing is assumed
    "#]]
    .assert_eq(&diagnostics(text));
    let body = body(text);
    let is_unknown: Vec<_> = body.insts.values().map(|inst| inst.op == Op::Unknown).collect();
    assert_eq!(is_unknown, [true, true, true, false, false, false, false, false]);
    assert_eq!(Module::parse(text).layout().size(&Type::Int(8)), None);
}

#[test]
fn slips_are_not_taken_for_something_new() {
    let text = "define i32 @f(i32 %a) {
          %1 = add i32 a, 1
          call i32 f(i32 0)
          %3 = add exact i32 1, 1
          %4 = zext i8 to i32
          %5 = add i32 hide(i32 %a), 1
          ret i32
        }";
    expect![[r#"
        2: Error at a: expected a value, found `a`
        3: Error at f: expected the function to call, found `f`
        4: Error at exact: expected a type, found `exact`
        5: Error at to: expected a value, found `to`
        6: Warning at hide: unknown constant `hide`, of which nothing is assumed
        6: Error at %a: expected a constant, found `%a`
        7: Error at i32: expected a value after `i32`
    "#]]
    .assert_eq(&diagnostics(text));
}
