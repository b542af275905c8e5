//! Hovers, hints and findings.

use attrium::ColumnUnit;
use attrium_ide::{FindingKind, HintOptions, Paragraph, Span};
use expect_test::{Expect, expect};

use crate::fixture::Fixture;

/// Shows each link as the number of its line.
fn check_hover(text: &str, expected: Expect) {
    let it = Fixture::new(text);
    let Some(mut hover) = attrium_ide::hover(&it.db, it.module, it.offset).unwrap() else {
        return expected.assert_eq("nothing");
    };
    for paragraph in &mut hover.markup.paragraphs {
        if let Paragraph::Text(spans) | Paragraph::Item(_, spans) = paragraph {
            for span in spans {
                let Span::Link(to) = span else { continue };
                let place = it.db.line_column(to.module, to.range.start, ColumnUnit::Utf8).unwrap();
                *span = Span::Text(format!(" [{}]", place.line + 1));
            }
        }
    }
    expected.assert_eq(&hover.markup.to_string());
}

fn hinted(it: &Fixture, range: std::ops::Range<usize>, options: &HintOptions) -> String {
    let hints = attrium_ide::inlay_hints(&it.db, it.module, range, options).unwrap();
    let insertion = |hint: attrium_ide::InlayHint| {
        (it.module, hint.offset..hint.offset, format!(" «{}»", hint.label))
    };
    it.replaced(hints.into_iter().map(insertion).collect())
}

const CALLS: &str = "@kept = global ptr null
define void @keep(ptr %q) {
  store ptr %q, ptr @kept
  ret void
}
define i8 @f(ptr %p, ptr %r) {
  call void @keep(ptr %p)
  %v = load i8, ptr %r
  ret i8 %v
}";

#[test]
fn a_function_shows_its_attributes_and_what_defeats_the_rest() {
    check_hover(
        &CALLS.replace("@f", "@$0f"),
        expect![[r#"
            define @f
            - function: `nofree norecurse nosync nounwind willreturn memory(write, argmem: read, inaccessiblemem: none)`
            - `%p`: `nofree readnone`
            - `%r`: `nofree noundef nonnull readonly captures(none) dereferenceable(1)`
            Not deduced:
            - `memory(read)`, and `captures(none)` on `%p`: it calls @keep [7]
        "#]],
    );
    check_hover(
        "declare void @_Z$01gPi(ptr readonly) nounwind",
        expect![[r#"
            declare g(int*)
            - function: `nounwind`
            - parameter 1: `nofree readonly`
            Not deduced:
            - `memory(read) nofree nosync willreturn norecurse`, and `captures(none)` on parameter 1: `g(int*)` is only declared, and its attributes do not promise it [1]
        "#]],
    );
    check_hover(
        "declare void @$0f()\n---\ndefine void @f() { ret void }",
        expect![[r#"
        declare @f
        Its facts come from the definition in another module [1]
        - function: `nofree norecurse nosync nounwind willreturn memory(none)`
    "#]],
    );
}

#[test]
fn one_cause_is_given_once_with_all_that_it_costs() {
    check_hover(
        "declare void @sink(ptr, ptr)
define void @$0f(ptr %p, ptr %q) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %again = load ptr, ptr %slot
  call void @sink(ptr %again, ptr %q)
  ret void
}",
        expect![[r#"
            define @f
            Not deduced:
            - `memory(read) nofree nosync nounwind willreturn norecurse`, and `captures(none)` on `%p` and `%q`: it calls @sink, which is only declared [6]
        "#]],
    );
}

#[test]
fn many_causes_and_parameters_fit_in_ten_lines() {
    let each = |line: &dyn Fn(usize) -> String| (1..=9).map(line).collect::<Vec<_>>();
    let text = format!(
        "{}\ndefine void @$0f({}) {{\n{}\nret void\n}}",
        each(&|n| format!("declare void @g{n}(ptr)")).join("\n"),
        each(&|n| format!("ptr dereferenceable({n}) %p{n}")).join(", "),
        each(&|n| format!("call void @g{n}(ptr %p{n})")).join("\n"),
    );
    check_hover(
        &text,
        expect![[r#"
        define @f
        - `%p1`: `noundef nonnull dereferenceable(1)`
        - `%p2`: `noundef nonnull dereferenceable(2)`
        - `%p3`, `%p4`, `%p5`, `%p6` and 3 more have attributes too
        Not deduced:
        - `memory(read) nofree nosync nounwind willreturn norecurse`, and `captures(none)` on `%p1`: it calls @g1, which is only declared [11]
        - `captures(none)` on `%p2`: it is passed to @g2, which is only declared, so it may capture it [12]
        - `captures(none)` on `%p3`: it is passed to @g3, which is only declared, so it may capture it [13]
        - `captures(none)` on `%p4`: it is passed to @g4, which is only declared, so it may capture it [14]
        - `captures(none)` on `%p5`, `%p6`, `%p7`, `%p8` and 1 more: 5 other causes
    "#]],
    );
}

#[test]
fn values_go_by_their_source_variables() {
    let text = r#"define i32 @f(i32 %0) !dbg !2 {
  %2 = alloca i32
  store i32 %0, ptr %2
    #dbg_declare(ptr %2, !3, !DIExpression(), !5)
  %3 = load i32, ptr %2, !dbg !5
  ret i32 %3, !dbg !5
}
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 1)
!3 = !DILocalVariable(name: "level", arg: 1, scope: !2, file: !1, line: 1, type: !4)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocation(line: 1, column: 1, scope: !2)"#;
    let lines = ["%0", "%2", "%3"].map(|name| {
        let it = Fixture::new(&text.replacen(name, &format!("$0{name}"), 1));
        let hover = attrium_ide::hover(&it.db, it.module, it.offset).unwrap().unwrap();
        hover.markup.to_string().lines().nth(1).unwrap().to_owned()
    });
    expect![[r#"
        In the source: passed as `level: int`
        In the source: the address of `level: int`
        In the source: read from `level: int`"#]]
    .assert_eq(&lines.join("\n"));
}

#[test]
fn a_block_shows_its_predecessors_and_its_loop() {
    let text = "define void @f(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %exit
exit:
  ret void
}";
    check_hover(
        &text.replace("inner:", "$0inner:"),
        expect![[r#"
        label %inner
        - predecessors: `%outer` [4], `%inner` [6]
        - the header of a loop of depth 2, which comes back from: `%inner` [6]
    "#]],
    );
    check_hover(
        &text.replace("latch:", "$0latch:"),
        expect![[r#"
        label %latch
        - predecessors: `%inner` [6]
        - in a loop, with the header: `%outer` [4]
    "#]],
    );
    check_hover(
        &text.replace("exit:", "$0exit:"),
        expect![[r#"
        label %exit
        - predecessors: `%latch` [8]
    "#]],
    );
}

#[test]
fn a_body_that_may_be_replaced_or_is_broken_proves_nothing() {
    check_hover(
        "define weak void @$0f() { ret void }",
        expect![[r#"
        define @f
        Not deduced:
        - `memory(read) nofree nosync nounwind willreturn norecurse`: the linker may pick another body for @f, so this one proves nothing [1]
    "#]],
    );
    check_hover(
        "define void @$0f() nofree { ret i8 }",
        expect![[r#"
        define @f
        - function: `nofree`
        It has errors, so nothing is deduced from it.
    "#]],
    );
}

#[test]
fn a_parameter_shows_the_chain_to_the_cause() {
    check_hover(
        &CALLS.replace("%p,", "%$0p,"),
        expect![[r#"
        ptr %p
        - attributes: `nofree readnone`
        Not deduced:
        - `captures(none)`: it is passed to @keep [7]
          - in `@keep`, it is stored in memory that other code can read [3]
    "#]],
    );
}

#[test]
fn a_call_and_its_arguments_have_facts_of_their_own() {
    check_hover(
        &CALLS.replace("call", "$0call"),
        expect![[r#"
            call
            Runs a function, and goes on with the next instruction when it returns.
            - this call: `nofree norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none)`
            - argument 1: `nofree readnone`
            Not deduced:
            - `memory(read)`: calls @keep [7]
        "#]],
    );
    check_hover(
        &CALLS.replace("%p)", "%$0p)"),
        expect![[r#"
            ptr %p
            - attributes: `nofree readnone`
            Not deduced:
            - `captures(none)`: it is passed to @keep [7]
              - in `@keep`, it is stored in memory that other code can read [3]
        "#]],
    );
}

const BRANCH: &str = "define i8 @f(i8 %x, i8 %y) {
entry:
  %small = icmp ult i8 %x, 16
  %a = add i8 %y, 1
  br i1 %small, label %then, label %exit
then:
  %b = add i8 1, %y
  %c = mul i8 %x, 2
  br label %exit
exit:
  %r = phi i8 [ %x, %entry ], [ %c, %then ]
  ret i8 %r
}";

#[test]
fn a_value_shows_its_range_at_that_point() {
    check_hover(
        &BRANCH.replace("ult i8 %x", "ult i8 %$0x"),
        expect![[r#"
        i8 %x
    "#]],
    );
    check_hover(
        &BRANCH.replace("mul i8 %x", "mul i8 %$0x"),
        expect![[r#"
        i8 %x
        - range here: `0..=15`
          - %x in 0..=15 after the branch from %entry to %then, taken when `%small = icmp ult i8 %x, 16` is true [5]
    "#]],
    );
    check_hover(
        &BRANCH.replace("[ %x", "[ %$0x"),
        expect![[r#"
        i8 %x
        - range on this edge: `16..=255`
          - %x in 16..=255 after the branch from %entry to %exit, taken when `%small = icmp ult i8 %x, 16` is false [5]
    "#]],
    );
}

#[test]
fn a_value_shows_what_it_equals() {
    check_hover(
        &BRANCH.replace("%b", "%$0b"),
        expect![[r#"
        %b = add i8 1, %y
        - equals `%a` [4]
          - it repeats an operation on equal operands
    "#]],
    );
}

#[test]
fn words_are_explained_and_other_names_quoted() {
    check_hover(
        &BRANCH.replace("phi", "p$0hi"),
        expect![[r#"
        phi
        Takes the value that is listed for the block that control came from.
    "#]],
    );
    check_hover(
        "declare void @f() no$0sync",
        expect![[r#"
        nosync
        It does not synchronise with other threads, by ordered atomics, volatile accesses or convergent calls.
    "#]],
    );
    check_hover(
        "declare void @f() #$01\nattributes #1 = { cold }",
        expect![[r#"
        attributes #1 = { cold }
    "#]],
    );
    check_hover("declare void @f() ; no$0sync", expect!["nothing"]);
}

const HINTED: &str = "define ptr @f(ptr readonly %p, i8 %x, ptr) nounwind {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %again = load i8, ptr %slot
  %wide = zext i8 %x to i32
  %low = and i32 %wide, 7
  %twin = and i32 7, %wide, !note !0
  %none = sub i32 %low, %twin
  %v = load i8, ptr %p
  ret ptr @f
}
!0 = !{}";

#[test]
fn hints_leave_out_what_is_written_or_obvious() {
    let it = Fixture::new(HINTED);
    expect![[r#"
        define ptr @f(ptr readonly %p, i8 %x, ptr) nounwind { «nofree norecurse nosync willreturn memory(none)» «result: nonnull» «%p: nofree nonnull readnone captures(none) dereferenceable(1)» «%0: nofree readnone captures(none)»
          %slot = alloca i8
          store i8 %x, ptr %slot
          %again = load i8, ptr %slot
          %wide = zext i8 %x to i32
          %low = and i32 %wide, 7 «0..=7»
          %twin = and i32 7, %wide, !note !0 «= %low»
          %none = sub i32 %low, %twin «= 0»
          %v = load i8, ptr %p
          ret ptr @f
        }
        !0 = !{}"#]].assert_eq(&hinted(&it, it.whole(), &HintOptions::default()));
}

#[test]
fn hints_leave_to_the_tooltip_what_only_an_optimiser_uses() {
    let it = Fixture::new("define i8 @f(ptr %p) {\n  store i32 0, ptr %p, align 4\n  ret i8 1\n}");
    let hints =
        attrium_ide::inlay_hints(&it.db, it.module, it.whole(), &HintOptions::default()).unwrap();
    let lines = hints[..2].iter().map(|hint| format!("{}\n  {:?}\n", hint.label, hint.tooltip));
    expect![[r#"
        nofree norecurse nosync nounwind willreturn memory(argmem: write)
          None
        result: range(i8 1, 2)
          Some("result: noundef range(i8 1, 2)")
    "#]]
    .assert_eq(&lines.collect::<String>());
}

#[test]
fn hints_follow_their_options_and_range() {
    let it = Fixture::new(HINTED);
    let mut options = HintOptions::default();
    (options.attributes, options.obvious, options.max_length) = (false, true, 6);
    expect![[r#"
        define ptr @f(ptr readonly %p, i8 %x, ptr) nounwind {
          %slot = alloca i8 «!= nu…»
          store i8 %x, ptr %slot
          %again = load i8, ptr %slot «= %x»
          %wide = zext i8 %x to i32 «0..=2…»
          %low = and i32 %wide, 7 «0..=7»
          %twin = and i32 7, %wide, !note !0
          %none = sub i32 %low, %twin
          %v = load i8, ptr %p
          ret ptr @f
        }
        !0 = !{}"#]]
    .assert_eq(&hinted(&it, 0..HINTED.find("%twin").unwrap(), &options));
}

#[test]
fn hints_analyse_only_the_functions_in_range() {
    let text = "define void @f() { ret void }\ndefine void @far() { ret void }";
    let it = Fixture::new(text);
    it.db.log_reruns(true);
    assert_eq!(hinted(&it, 0..29, &HintOptions::default()).matches('«').count(), 1);
    let reruns = format!("{:?}", it.db.take_reruns());
    assert!(reruns.contains("summary") && !reruns.contains("far"), "{reruns}");
}

#[test]
fn findings_are_contradictions_and_dead_code_but_not_unproved_promises() {
    let it = Fixture::new(
        "declare void @unknown(ptr)
         define void @$0f(ptr readonly %p, ptr readonly %q, i8 %x) {
           store i8 0, ptr %p
           call void @unknown(ptr %q)
           %low = and i8 %x, 7
           %fits = icmp ult i8 %low, 8
           br i1 %fits, label %exit, label %dead
         dead:
           br label %meant
         meant:
           unreachable
         exit:
           ret void
         }",
    );
    let function = it.db.function_at(it.module, it.offset).unwrap().unwrap();
    let kinds = [
        FindingKind::Contradiction,
        FindingKind::UnreachableBlock,
        FindingKind::ConstantComparison,
    ];
    let mut lines = String::new();
    for finding in attrium_ide::findings(&it.db, function, &kinds).unwrap() {
        let ranges = finding.related.map(|(range, _)| range).into_iter().chain([finding.range]);
        lines +=
            &format!("{}\n{}", finding.message, it.marked(ranges.map(|range| (it.module, range))));
    }
    expect![[r#"
        parameter 1 is marked `readonly`, but memory is written through it
        define void @f(ptr «readonly» %p, ptr readonly %q, i8 %x) {
        «store i8 0, ptr %p»
        this comparison is always true
        «%fits = icmp ult i8 %low, 8»
        `%dead` is never reached
        «dead:
        br label %meant»
    "#]]
    .assert_eq(&lines);
    assert_eq!(attrium_ide::findings(&it.db, function, &kinds[1..2]).unwrap().len(), 1);
}

#[test]
fn attributes_are_written_on_one_function_or_on_all() {
    let it = Fixture::new(&CALLS.replace("store", "$0store"));
    let function =
        attrium_ide::annotatable_function(&it.db, it.module, it.offset).unwrap().unwrap();
    let one = it.edited(attrium_ide::annotate_function(&it.db, function).unwrap());
    let all = it.edited(attrium_ide::annotate_module(&it.db, it.module).unwrap());
    assert_eq!([&one, &all].map(|text| text.matches("nounwind").count()), [1, 2]);

    let done = Fixture::new(&one.replace("store", "$0store"));
    assert_eq!(attrium_ide::annotatable_function(&done.db, done.module, done.offset), Ok(None));
}

#[test]
fn a_backtick_in_a_name_stays_there() {
    let it = Fixture::new("define void @$0f(ptr %\"a`b`\") { ret void }");
    let markup = attrium_ide::hover(&it.db, it.module, it.offset).unwrap().unwrap().markup;
    let Some(Paragraph::Item(_, spans)) = markup.paragraphs.last() else { panic!("{markup}") };
    assert_eq!(spans[0], Span::Code("%\"a`b`\"".to_owned()));
}

#[test]
fn a_mangled_global_is_shown_by_its_source_name() {
    check_hover(
        "@$0_ZN1r7counterE = global i8 0",
        expect![[r#"
        `r::counter`
    "#]],
    );
    check_hover("@$0plain = global i8 0", expect!["nothing"]);
    let text = "@_ZN1r7counterE = global i8 0
define ptr @f(i1 %c) {
  %$0p = select i1 %c, ptr @_ZN1r7counterE, ptr @_ZN1r7counterE
  ret ptr %p
}";
    check_hover(
        text,
        expect![[r#"
            %p = select i1 %c, ptr @_ZN1r7counterE, ptr @_ZN1r7counterE
            - attributes: `nofree nonnull readnone captures(ret: address, provenance)`
            - equals `@_ZN1r7counterE` (`r::counter`)
              - it simplifies to that
        "#]],
    );
}
