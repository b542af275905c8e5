//! The arguments of `align`, `range`, `nofpclass`, `initializes` and `dereferenceable_or_null`: as they are read,
//! deduced, written back, compared and explained. The cases say where each may hold.

use attrium::{AttributeKind as Kind, Database, LlvmGeneration, Module, Position};
use expect_test::{Expect, expect};

fn open(text: &str) -> (Database, Module) {
    let mut db = Database::new();
    let module = db.add_module("a.ll", text).unwrap();
    assert_eq!(db.diagnostics(module).unwrap(), []);
    (db, module)
}

/// A line for each result and parameter that has one of `kinds`.
fn check(text: &str, kinds: &[Kind], expected: Expect) {
    let ((db, module), mut lines) = (open(text), String::new());
    for function in db.functions(module).unwrap() {
        let (name, attrs) =
            (db.function_name(function).unwrap(), db.deduce_attrs(function).unwrap());
        let parameters = attrs.parameters().iter().enumerate().map(|(n, set)| (n.to_string(), set));
        for (place, set) in [("ret".to_owned(), attrs.result())].into_iter().chain(parameters) {
            for attribute in kinds.iter().filter_map(|&kind| set.get(kind)) {
                lines += &format!("{name} {place}: {attribute}\n");
            }
        }
    }
    expected.assert_eq(&lines);
}

#[test]
fn written_arguments_are_kept() {
    check(
        "define weak range(i128 -1, 170141183460469231731687303715884105727) i128 @f(
            ptr align(32) initializes((-4, 0), (8, 12)) dereferenceable_or_null(24) %p,
            float nofpclass(515) %x, <2 x half> nofpclass(pinf ninf qnan) %y) { unreachable }",
        Kind::ALL,
        expect![[r#"
            @f ret: range(i128 -1, 170141183460469231731687303715884105727)
            @f 0: align 32
            @f 0: dereferenceable_or_null(24)
            @f 0: initializes((-4, 0), (8, 12))
            @f 1: nofpclass(nan pinf)
            @f 2: nofpclass(qnan inf)
        "#]],
    );
    for broken in [
        "float nofpclass()",
        "float nofpclass(big)",
        "float nofpclass(1024)",
        "ptr initializes((4, 4))",
    ] {
        let mut db = Database::new();
        let module = db.add_module("a.ll", format!("declare void @f({broken})")).unwrap();
        assert_eq!(db.diagnostics(module).unwrap().len(), 1, "{broken}");
    }
}

#[test]
fn initialized_bytes_are_those_of_every_path() {
    check(
        "define i8 @f(ptr %p, i1 %c) {
          %before = getelementptr i8, ptr %p, i64 -8
          %second = getelementptr i8, ptr %p, i64 1
          store i16 0, ptr %before
          %old = load i8, ptr %second
          br i1 %c, label %long, label %short
        long:
          store i64 0, ptr %p
          ret i8 %old
        short:
          store i32 0, ptr %p
          ret i8 %old
        }
        define void @g(ptr %p) {
          %inner = getelementptr i8, ptr %p, i64 16
          call i8 @f(ptr %inner, i1 true)
          ret void
        }",
        &[Kind::Initializes],
        expect![[r#"
            @f 0: initializes((-8, -6), (0, 1), (2, 4))
            @g 0: initializes((8, 10), (16, 17), (18, 20))
        "#]],
    );
}

#[test]
fn ranges_go_up_through_results_and_down_through_arguments() {
    check(
        "define i32 @sign(i32 noundef %x) {
          %low = icmp slt i32 %x, -1
          br i1 %low, label %done, label %rest
        rest:
          %high = icmp sgt i32 %x, 1
          %v = select i1 %high, i32 1, i32 %x
          br label %done
        done:
          %r = phi i32 [ -1, %0 ], [ %v, %rest ]
          ret i32 %r
        }
        define internal void @leaf(i32 %n) { ret void }
        define internal void @middle(i32 %n) {
          call void @leaf(i32 %n)
          call void @leaf(i32 7)
          call void @middle(i32 %n)
          ret void
        }
        define i32 @top(i32 noundef %x) {
          %s = call i32 @sign(i32 %x)
          %low = and i32 %s, 1
          %index = add i32 %low, 2
          call void @middle(i32 %index)
          %any = add nsw i32 %x, 1
          ret i32 %any
        }",
        &[Kind::Range],
        expect![[r#"
            @sign ret: range(i32 -1, 2)
            @leaf 0: range(i32 2, 8)
            @middle 0: range(i32 2, 4)
        "#]],
    );
}

#[test]
fn a_zero_has_either_sign_where_the_function_ignores_it() {
    check(
        r#"define float @strict() { ret float 0.0 }
        define float @loose() "no-signed-zeros-fp-math"="true" { ret float 0.0 }"#,
        &[Kind::NoFpClass],
        expect![[r#"
            @strict ret: nofpclass(nan inf nzero sub norm)
            @loose ret: nofpclass(nan inf sub norm)
        "#]],
    );
}

#[test]
fn classes_follow_the_format() {
    check(
        "declare float @llvm.fabs.f32(float)
        define float @tiny() { ret float 0x36A0000000000000 }
        define double @same_bits() { ret double 0x36A0000000000000 }
        define float @own_bits() { ret float f0x80000000 }
        define half @overflows(i16 %x) { %v = uitofp i16 %x to half ret half %v }
        define float @fits(i64 %x) { %v = sitofp i64 %x to float ret float %v }
        define float @negative(float %x) {
          %size = call float @llvm.fabs.f32(float %x)
          %v = fneg float %size
          ret float %v
        }
        define <2 x float> @lanes() { ret <2 x float> <float 1.0, float -0.0> }",
        &[Kind::NoFpClass],
        expect![[r#"
            @tiny ret: nofpclass(nan inf zero nsub norm)
            @same_bits ret: nofpclass(nan inf zero sub nnorm)
            @own_bits ret: nofpclass(nan inf pzero sub norm)
            @overflows ret: nofpclass(nan ninf nzero sub nnorm)
            @fits ret: nofpclass(nan inf nzero sub)
            @negative ret: nofpclass(pinf pzero psub pnorm)
            @lanes ret: nofpclass(nan inf pzero sub nnorm)
        "#]],
    );
}

#[test]
fn a_pointer_may_be_null_or_have_its_bytes() {
    check(
        "@entry = global [3 x i64] zeroinitializer
        define ptr @find(i1 noundef %found) {
          %v = select i1 %found, ptr @entry, ptr null
          ret ptr %v
        }
        define ptr @nothing() { ret ptr null }
        define void @optional(ptr %out) {
          %wanted = icmp ne ptr %out, null
          br i1 %wanted, label %write, label %done
        write:
          store i32 0, ptr %out
          br label %done
        done:
          ret void
        }
        define internal void @local(ptr %p) { ret void }
        define void @caller() {
          %slot = alloca i16
          call void @local(ptr %slot)
          call void @local(ptr null)
          ret void
        }",
        &[Kind::DereferenceableOrNull, Kind::Dereferenceable],
        expect![[r#"
            @find ret: dereferenceable_or_null(24)
            @optional 0: dereferenceable_or_null(4)
            @local 0: dereferenceable_or_null(2)
        "#]],
    );
}

const MIXED: &str =
    "define internal i8 @f(ptr align 2 %p, double %x) nofree norecurse nosync nounwind willreturn {
  store i32 0, ptr %p, align 4
  ret i8 3
}
define void @g() {
  %slot = alloca i32, align 8
  call i8 @f(ptr %slot, double 1.0)
  ret void
}";

#[test]
fn each_generation_gets_what_it_can_spell() {
    let header = |version| {
        let (mut db, module) = open(MIXED);
        db.annotate(module, LlvmGeneration::of_version(version)).unwrap();
        format!(
            "{version}: {}\n",
            db.text(module).unwrap().split(" nofree norecurse").next().unwrap()
        )
    };
    expect![[r#"
        14: define internal noundef i8 @f(ptr noalias nofree noundef nonnull writeonly align 8 nocapture dereferenceable(4) %p, double noundef %x)
        16: define internal noundef i8 @f(ptr noalias nofree noundef nonnull writeonly align 8 nocapture dereferenceable(4) %p, double noundef %x)
        17: define internal noundef i8 @f(ptr noalias nofree noundef nonnull writeonly align 8 nocapture dereferenceable(4) %p, double noundef nofpclass(nan inf zero sub nnorm) %x)
        18: define internal noundef i8 @f(ptr noalias nofree noundef nonnull writeonly align 8 nocapture dereferenceable(4) %p, double noundef nofpclass(nan inf zero sub nnorm) %x)
        19: define internal noundef range(i8 3, 4) i8 @f(ptr noalias nofree noundef nonnull writeonly align 8 nocapture dereferenceable(4) initializes((0, 4)) %p, double noundef nofpclass(nan inf zero sub nnorm) %x)
        20: define internal noundef range(i8 3, 4) i8 @f(ptr noalias nofree noundef nonnull writeonly align 8 nocapture dereferenceable(4) initializes((0, 4)) %p, double noundef nofpclass(nan inf zero sub nnorm) %x)
        21: define internal noundef range(i8 3, 4) i8 @f(ptr noalias nofree noundef nonnull writeonly align 8 captures(none) dereferenceable(4) initializes((0, 4)) %p, double noundef nofpclass(nan inf zero sub nnorm) %x)
    "#]].assert_eq(&[14, 16, 17, 18, 19, 20, 21].map(header).concat());
}

#[test]
fn annotating_never_drops_what_is_written() {
    let runs: Vec<_> = (1..=9).map(|n| format!("({}, {})", 8 * n, 8 * n + 1)).collect();
    let long = format!("initializes({})", runs.join(", "));
    let (mut db, module) = open(&format!(
        "define void @f(ptr {long} %p) {{\n  %at = getelementptr i8, ptr %p, i64 9\n  store i8 0, ptr %at\n  ret void\n}}
        define range(i8 10, 5) i8 @g(i8 %x) {{\n  %v = and i8 %x, 15\n  ret i8 %v\n}}"
    ));
    db.annotate(module, LlvmGeneration::Llvm22).unwrap();
    let text = db.text(module).unwrap();
    assert!(text.contains(&long) && text.contains("range(i8 10, 5)"), "{text}");
}

#[test]
fn a_diff_compares_arguments_by_meaning() {
    let version = |mask, ty, align| {
        let body =
            format!("store {ty} 0, ptr %p, align {align}\n  %v = and i8 %x, {mask}\n  ret i8 %v");
        open(&format!("define i8 @f(ptr %p, i8 %x) {{\n  {body}\n}}")).0
    };
    let diff = attrium::diff::compare(&version(3, "i64", 4), &version(7, "i32", 8)).unwrap();
    let lines =
        diff.facts().map(|it| format!("{} {}\n", if it.is_lost { '-' } else { '+' }, it.attribute));
    expect![[r#"
        - range(i8 0, 4)
        - dereferenceable(8)
        - initializes((0, 8))
        + align 8
    "#]]
    .assert_eq(&lines.collect::<String>());
}

#[test]
fn calls_have_them_too() {
    let (db, module) = open(MIXED);
    let call = db.instructions(db.function(module, "g").unwrap().unwrap()).unwrap()[1];
    let positions = [
        Position::CallResult(call),
        Position::CallArgument(call, 0),
        Position::CallArgument(call, 1),
    ];
    let lines = positions.map(|it| format!("{}\n", db.attributes(it).unwrap()));
    expect![[r#"
        noundef range(i8 3, 4)
        nofree noundef nonnull writeonly align 8 captures(none) dereferenceable(4) initializes((0, 4))
        noundef
    "#]].assert_eq(&lines.concat());
}

#[test]
fn each_is_explained() {
    let (db, module) = open(
        "@kept = global ptr null
        declare i32 @unknown()
        define internal i32 @f(ptr %p, i32 %n, ptr %out) {
          store i32 0, ptr %out, align 4
          %v = call i32 @unknown()
          %old = load i32, ptr %p
          store i32 %old, ptr %p
          ret i32 %v
        }
        define void @g(ptr %any) {
          %slot = alloca i8
          %own = alloca i32
          store ptr %slot, ptr @kept
          %n = load i32, ptr %any
          call i32 @f(ptr %slot, i32 %n, ptr %own)
          ret void
        }",
    );
    let (f, mut lines) = (db.function(module, "f").unwrap().unwrap(), String::new());
    let of = |index, kind| (Position::Parameter(f, index), kind);
    for (position, kind) in [
        (Position::Result(f), Kind::NoUndef),
        (Position::Result(f), Kind::Range),
        of(0, Kind::Align),
        of(0, Kind::Initializes),
        of(0, Kind::NoAlias),
        of(1, Kind::NoUndef),
        of(1, Kind::Range),
        of(2, Kind::Align),
        of(2, Kind::Initializes),
        of(2, Kind::NoAlias),
        of(2, Kind::DereferenceableOrNull),
    ] {
        let why = db.explain(position, kind).unwrap().unwrap();
        lines += &format!("{}\n", db.verdict(&why).unwrap());
        for step in &why.steps {
            lines += &format!("  {}: {}\n", db.function_name(step.function).unwrap(), step.message);
        }
    }
    expect![[r#"
        the result is not known to be noundef
          @f: the result comes from @unknown
          @unknown: @unknown is only declared, so it may return `undef` or poison
        the result is not known to have range
          @f: the result comes from @unknown
          @unknown: @unknown is only declared, so it may return any value
        %p is not known to have align
          @f: execution may not get past this, and no aligned access is certain before it
          @g: @f is called here
          @g: this stack slot need not be aligned
        %p is not known to have initializes
          @f: this may read the memory before it is written
        %p is not known to be noalias
          @g: @f is called here
          @g: a pointer to the object may be kept here, before the call
        %n is not known to be noundef
          @f: execution may not get past this, and no use that rejects `undef` is certain before it
          @g: @f is called here
          @g: the value is loaded here, and memory may hold `undef` or poison
        %n is not known to have range
          @g: @f is called here
          @g: with what comes from here, no integer is ruled out
        %out has align 4
          @f: this is undefined unless the pointer is aligned
        %out has initializes((0, 4))
          @f: this writes some of those bytes
        %out is noalias
          @g: it holds at each of this function's calls to the local function @f
        %out is dereferenceable_or_null
          @g: it holds at each of this function's calls to the local function @f
    "#]]
    .assert_eq(&lines);
}

#[test]
fn an_edit_to_a_distant_caller_or_a_global_reaches_the_parameter() {
    let text = |align, number| {
        format!(
            "@cell = global i64 0, align {align}
            define internal void @leaf(ptr %p, i8 %n) {{ ret void }}
            define internal void @middle(ptr %p, i8 %n) {{ call void @leaf(ptr %p, i8 %n) ret void }}
            define void @top() {{ call void @middle(ptr @cell, i8 {number}) ret void }}"
        )
    };
    let (mut db, module) = open(&text(8, 1));
    let leaf = db.function(module, "leaf").unwrap().unwrap();
    let mut since = db.changed_functions(Default::default()).unwrap().revision;
    for (align, number) in [(2, 1), (2, 5), (16, 5)] {
        db.set_text(module, text(align, number)).unwrap();
        let (attrs, changed) =
            (db.deduce_attrs(leaf).unwrap(), db.changed_functions(since).unwrap());
        assert_eq!(attrs.parameters()[0].alignment(), align);
        assert_eq!(attrs.parameters()[1].range().unwrap().lower().to_i128(), Some(number));
        assert!(changed.functions.contains(&leaf));
        since = changed.revision;
    }
}

#[test]
fn they_can_be_assumed_of_a_declaration() {
    let (mut db, module) = open(
        "declare double @fill(ptr)
        define double @f(ptr %p) { %v = call double @fill(ptr %p) ret double %v }",
    );
    db.assume(
        module,
        "declare nofpclass(nan) double @fill(ptr noundef align 8 initializes((0, 2)))",
    )
    .unwrap();
    let attrs = db.deduce_attrs(db.function(module, "f").unwrap().unwrap()).unwrap();
    assert_eq!(attrs.to_string(), "nofpclass(nan) (noundef align 8 initializes((0, 2)))");
}

#[test]
fn a_class_is_excluded_only_as_a_whole() {
    let (db, module) = open(
        "define weak void @f(float nofpclass(nan pinf) %x, float nofpclass(qnan inf) %y) { unreachable }",
    );
    let attrs = db.deduce_attrs(db.functions(module).unwrap()[0]).unwrap();
    let classes = [0, 1].map(|index| attrs.parameters()[index].excluded_classes());
    assert_eq!(classes.map(|it| it.excludes_nan()), [true, false]);
    assert_eq!(classes.map(|it| it.excludes_infinity()), [false, true]);
}
