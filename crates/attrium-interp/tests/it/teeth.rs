//! The machine refutes what is false, and only that. No analysis is involved.

use attrium_interp::claims::{Attrs, Claims, Fact, FunctionClaims, Interval, Operand};
use attrium_interp::{Program, Tally, refute, shrink};
use attrium_ir::{Index, InstId, Value};

const SURROUNDINGS: &str = "
    @g = global ptr null
    declare ptr @malloc(i64)
    declare void @free(ptr)
    declare void @unknown(ptr)
    declare void @keeps(ptr readonly nofree) nofree
    declare void @may_hang(ptr) nounwind memory(read)";

fn parse(header: &str, body: &str) -> Program {
    let text = format!("define {header} {{\nentry:\n{}\n}}{SURROUNDINGS}", body.replace(';', "\n"));
    Program::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn is_refuted(program: &Program, claim: impl FnOnce(&mut FunctionClaims)) -> bool {
    let (function, mut tally) = (program.find("f").unwrap(), Tally::default());
    let mut claims = FunctionClaims::none(program.symbol(function).body.as_ref().unwrap());
    claim(&mut claims);
    let found = refute(
        program,
        &Claims { functions: [(function, claims)].into(), ..Claims::default() },
        400,
        &mut tally,
    );
    assert!(tally.defined_runs() > 0, "{tally:#}");
    found.is_some()
}

/// The attributes in brackets in `header` are claimed, and the others are written.
fn refutes(header: &str, body: &str) -> bool {
    let plain: String = header.split(['[', ']']).step_by(2).collect();
    let annotated = parse(&header.replace(['[', ']'], ""), body);
    let header = &annotated.symbol(annotated.find("f").unwrap()).body.as_ref().unwrap().header;
    let attrs = Attrs {
        function: header.attrs,
        result: header.result.clone(),
        params: header.params.to_vec(),
    };
    is_refuted(&parse(&plain, body), |claims| claims.attrs = Some(attrs))
}

#[test]
fn each_attribute_is_refuted_when_false_and_not_when_true() {
    let load = "%v = load i8, ptr %p; ret i8 %v";
    let null_test = "%c = icmp eq ptr %p, null; %v = zext i1 %c to i8; ret i8 %v";
    let offset_test = "%q = getelementptr i8, ptr %p, i64 4; %c = icmp eq ptr %q, null; %v = zext i1 %c to i8; ret i8 %v";
    let (store, nothing) = ("store i8 1, ptr %p; ret i8 0", "ret i8 0");
    let frees = "call void @free(ptr %p); ret i8 0";
    let allocates = "%m = call ptr @malloc(i64 4);";
    let unknown = "call void @unknown(ptr %p); ret i8 0";
    let counts = |step| {
        format!(
            "br label %l; l:; %i = phi i8 [0, %entry], [%n, %l]; %n = add i8 %i, {step}; %c = icmp eq i8 %n, 5; br i1 %c, label %e, label %l; e:; ret i8 0"
        )
    };
    let cases: &[(&str, &str, &str)] = &[
        (
            "i8 @f(ptr [captures(none)] %p)",
            "store ptr %p, ptr @g; ret i8 0",
            "store ptr %p, ptr @g; store ptr null, ptr @g; ret i8 0",
        ),
        ("i8 @f(ptr [captures(none)] %p)", null_test, "%c = icmp eq ptr %p, @g; ret i8 0"),
        ("i8 @f(ptr [captures(none)] %p)", "call void @may_hang(ptr %p); ret i8 0", load),
        ("i8 @f(ptr [captures(address_is_null)] %p)", offset_test, null_test),
        ("i8 @f(ptr [captures(address)] %p)", unknown, offset_test),
        ("ptr @f(ptr [captures(none)] %p)", "ret ptr %p", "%v = load ptr, ptr %p; ret ptr %v"),
        (
            "ptr @f(ptr [captures(ret: address, provenance)] %p)",
            "store ptr %p, ptr @g; ret ptr %p",
            "ret ptr %p",
        ),
        ("i8 @f(ptr [readonly] %p)", store, load),
        (
            "i8 @f(ptr [readonly] %p)",
            "call void @keeps(ptr %p); call void @unknown(ptr null); ret i8 0",
            "call void @keeps(ptr %p); ret i8 0",
        ),
        ("i8 @f(ptr [writeonly] %p)", load, &format!("store i8 1, ptr %p; {load}")),
        ("i8 @f(ptr [nofree] %p)", frees, store),
        ("i8 @f(ptr [nonnull] %p)", null_test, load),
        ("i8 @f(ptr [dereferenceable(1)] %p)", nothing, store),
        ("ptr @f(ptr [returned] %p)", "%v = freeze ptr %p; ret ptr %v", "ret ptr %p"),
        ("i8 @f(ptr [noundef] %p)", nothing, load),
        (
            "[noundef] i8 @f(i8 noundef %x)",
            "%v = add nsw i8 %x, 1; ret i8 %v",
            "%v = add i8 %x, 1; ret i8 %v",
        ),
        (
            "i8 @f(ptr [align 4] %p)",
            "store i8 1, ptr %p, align 2; ret i8 0",
            "store i8 1, ptr %p, align 4; ret i8 0",
        ),
        (
            "[align 8] ptr @f()",
            "%s = alloca i8, align 4; ret ptr %s",
            "%s = alloca i8, align 8; ret ptr %s",
        ),
        (
            "[range(i8 0, 16)] i8 @f(i8 %x)",
            "%v = and i8 %x, 31; ret i8 %v",
            "%v = and i8 %x, 15; ret i8 %v",
        ),
        (
            "[nofpclass(nzero)] double @f(i8 %x)",
            "%r = uitofp i8 %x to double; %v = fneg double %r; ret double %v",
            "%v = sitofp i8 %x to double; ret double %v",
        ),
        (
            "[dereferenceable_or_null(8)] ptr @f()",
            "%v = getelementptr i8, ptr @g, i64 1; ret ptr %v",
            "ret ptr null",
        ),
        ("i8 @f(ptr [initializes((0, 2))] %p)", store, "store i16 1, ptr %p, align 1; ret i8 0"),
        (
            "i8 @f(ptr [initializes((0, 1))] %p)",
            "%v = load i8, ptr %p; store i8 1, ptr %p; ret i8 %v",
            &format!("store i8 1, ptr %p; {load}"),
        ),
        (
            "i8 @f(ptr [initializes((0, 1))] %p)",
            &format!("store atomic i8 1, ptr %p unordered, align 1; {store}"),
            &format!("call void @may_hang(ptr null); {store}"),
        ),
        (
            "i8 @f(ptr [noalias] %p, ptr %q)",
            &format!("store i8 1, ptr %q; {load}"),
            &format!("%r = getelementptr i8, ptr %q, i64 1; store i8 1, ptr %r; {load}"),
        ),
        ("[nonnull] ptr @f(ptr %p)", "ret ptr %p", "ret ptr @g"),
        (
            "[noalias] ptr @f(ptr %p)",
            &format!("{allocates} store ptr %m, ptr @g; ret ptr %m"),
            &format!("{allocates} ret ptr %m"),
        ),
        (
            "i8 @f(ptr %p) [nofree]",
            frees,
            &format!("{allocates} call void @free(ptr %m); ret i8 0"),
        ),
        (
            "i8 @f(ptr %p) [memory(argmem: read)]",
            "%q = load ptr, ptr %p; %v = load i8, ptr %q; ret i8 %v",
            load,
        ),
        ("i8 @f(ptr %p) [memory(none)]", load, "%s = alloca i8; store i8 1, ptr %s; ret i8 0"),
        (
            "i8 @f(ptr %p) [memory(argmem: readwrite)]",
            "%v = load volatile i8, ptr %p; ret i8 %v",
            store,
        ),
        ("i8 @f(ptr %p) [nounwind]", unknown, "call void @may_hang(ptr %p); ret i8 0"),
        (
            "i8 @f(ptr %p) [nosync]",
            "fence acquire; ret i8 0",
            "store atomic i8 1, ptr %p monotonic, align 1; ret i8 0",
        ),
        ("i8 @f(ptr %p) [norecurse]", unknown, load),
        ("i8 @f(ptr %p) [noreturn]", nothing, &counts(2)),
        ("i8 @f(ptr %p) [willreturn]", &counts(2), &counts(1)),
        ("i8 @f(ptr %p) [willreturn]", "%v = call i8 @f(ptr %p); ret i8 %v", nothing),
    ];
    for (header, false_of, true_of) in cases {
        assert!(refutes(header, false_of), "{header} is false of: {false_of}");
        assert!(!refutes(header, true_of), "{header} is true of: {true_of}");
    }
}

#[test]
fn ranges_and_equivalences_allow_poison_and_mind_undef_and_provenance() {
    let value = |index| Value::Inst(InstId::at(index));
    let refutes_last = |body: &str, fact| {
        let program = parse("void @f(i8 noundef %x, ptr %p)", &format!("{body}; ret void"));
        is_refuted(&program, |claims| claims.at_definition(value(body.matches(';').count()), fact))
    };
    let (not_zero, first) =
        (|| Fact::Within(Interval::Inclusive(1, 255)), || Operand::Value(value(0)));
    assert!(refutes_last("%a = add i8 %x, 1", not_zero()));
    assert!(!refutes_last("%a = add nuw i8 %x, 1", not_zero()));
    assert!(refutes_last("%a = add nuw i8 %x, 1; %b = freeze i8 %a", not_zero()));
    assert!(refutes_last("%c = trunc i8 %x to i1; %a = select i1 %c, i8 3, i8 undef", not_zero()));

    let stricter_first = "%a = add nsw i8 %x, 1; %b = add i8 %x, 1";
    assert!(refutes_last(stricter_first, Fact::Equals(first())));
    assert!(!refutes_last(stricter_first, Fact::EqualsUnlessPoison(first())));
    let same_address = "%a = getelementptr i8, ptr @g, i64 0; %i = ptrtoaddr ptr @g to i64; %b = getelementptr i8, ptr null, i64 %i";
    assert!(refutes_last(same_address, Fact::Equals(first())));
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let text = "\
define i8 @unrelated() {
  ret i8 0
}
define i8 @f(i8 %p0, i1 %p1) {
entry:
  %a = add nsw i8 %p0, 1
  br i1 %p1, label %then, label %join
then:
  %b = udiv exact i8 %a, 3
  br label %join
join:
  %c = phi i8 [ %a, %entry ], [ %b, %then ]
  ret i8 %c
}";
    let small = shrink(text, |text| text.contains("udiv") && Program::parse(text).is_ok());
    expect_test::expect![[r#"
        define i8 @f(i8 %p0, i1 %p1) {
          %b = udiv i8 %p0, 3
          ret i8 %p0
        }
    "#]]
    .assert_eq(&small);
}
