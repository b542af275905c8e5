//! Why attributes hold or fail, and which written ones are contradicted.

use attrium::{AttributeKind as Kind, Database, Explanation, Position, Snapshot};
use expect_test::{Expect, expect};

use crate::cases::case_files;
use crate::support::Fixture;

const LIST: &str = include_str!("../../../../test-fixtures/list.ll");

fn render(db: &Snapshot, found: &Explanation) -> String {
    let mut text = db.verdict(found).unwrap() + "\n";
    for step in &found.steps {
        let range = step.instruction.map(|instruction| db.instruction_range(instruction).unwrap());
        let code = range
            .map_or("header".into(), |range| db.text_in(step.function.module(), range).unwrap());
        text +=
            &format!("{}: {code} ; {}\n", db.function_name(step.function).unwrap(), step.message);
    }
    text + found.suggestion.as_deref().unwrap_or_default()
}

/// Explains a parameter's attribute, or with `None` the function's.
#[track_caller]
fn check(text: &str, name: &str, parameter: Option<usize>, kind: Kind, expected: Expect) {
    let fixture = Fixture::new(text);
    let function = fixture.function(name);
    let position = parameter
        .map_or(Position::Function(function), |index| Position::Parameter(function, index));
    expected.assert_eq(&render(&fixture.db, &fixture.db.explain(position, kind).unwrap().unwrap()));
}

#[test]
fn a_chain_crosses_calls_and_names_the_missing_attribute() {
    check(
        LIST,
        "checked_sum",
        Some(0),
        Kind::Captures,
        expect![[r#"
        %head is not known to be captures(none)
        @checked_sum: call void @trace(ptr %head) ; it is passed to @trace
        @trace: call void @log_node(ptr %node) ; it is passed to @log_node
        @log_node: header ; @log_node is only declared, so it may capture it
        write `captures(none)` on parameter 1 of @log_node, if that is true of it"#]],
    );
}

#[test]
fn a_library_function_gets_no_suggestion() {
    check(
        LIST,
        "recycle",
        None,
        Kind::NoFree,
        expect![[r#"
        the function is not known to be nofree
        @recycle: call void @free(ptr %old) ; it passes a pointer to @free
        @free: header ; @free may free it, by its specification
    "#]],
    );
}

#[test]
fn a_fact_that_holds_lists_what_it_rests_on() {
    check(
        LIST,
        "sum",
        Some(0),
        Kind::ReadOnly,
        expect![[r#"
        %node is readonly
        @sum: %is_end = icmp eq ptr %node, null ; it is only compared
        @sum: %first = call i32 @value(ptr %node) ; it is passed to @value, whose facts are deduced from its body
        @sum: %next = load ptr, ptr %link ; it is only read through
    "#]],
    );
}

#[test]
fn a_chain_leaves_a_cycle_by_the_shortest_way() {
    let cycle = include_str!("../../../../test-fixtures/cases/capture-travels-around-a-cycle.ll");
    check(
        cycle,
        "first",
        Some(0),
        Kind::Captures,
        expect![[r#"
        %p is not known to be captures(none)
        @first: call void @middle(ptr %p, ptr %q, i32 %less) ; it is passed to @middle
        @middle: call void @last(ptr %p, ptr %q, i32 %less) ; it is passed to @last
        @last: store ptr %p, ptr @sink ; it is stored in memory that other code can read
    "#]],
    );
}

#[test]
fn a_chain_follows_a_pointer_through_a_slot_into_a_callee() {
    let slots = include_str!("../../../../test-fixtures/cases/slot-passed-to-callee.ll");
    check(
        slots,
        "lend_pair",
        Some(1),
        Kind::Captures,
        expect![[r#"
        %stolen is not known to be captures(none)
        @lend_pair: store ptr %stolen, ptr %second ; it is stored in a stack slot
        @lend_pair: call void @steal_second(ptr %pair) ; the memory that holds it is passed to @steal_second
        @steal_second: %field = getelementptr inbounds i8, ptr %pair, i64 8 ; a pointer to the memory that holds it is derived
        @steal_second: %p = load ptr, ptr %field ; it is loaded back
        @steal_second: store ptr %p, ptr @sink ; it is stored in memory that other code can read
    "#]],
    );
}

#[test]
fn a_brief_chain_stops_at_the_call() {
    let fixture = Fixture::new(LIST);
    let position = Position::Parameter(fixture.function("checked_sum"), 0);
    let found = fixture
        .db
        .explain_briefly(&[(position, Kind::Captures), (position, Kind::NoUnwind)])
        .unwrap();
    assert_eq!(found.len(), 1, "`nounwind` does not apply to a parameter");
    expect![[r#"
        %head is not known to be captures(none)
        @checked_sum: call void @trace(ptr %head) ; it is passed to @trace
    "#]]
    .assert_eq(&render(&fixture.db, &found[0]));
}

#[test]
fn nothing_is_explained_until_it_is_asked_for() {
    let mut db = Database::new();
    let module = db.add_module("list.ll", LIST).unwrap();
    db.log_reruns(true);
    let function = db.function(module, "checked_sum").unwrap().unwrap();
    let explains =
        |db: &Database| db.take_reruns().iter().any(|rerun| rerun.query == "explanations");
    db.deduce_attrs(function).unwrap();
    assert!(!explains(&db));
    db.explain(Position::Function(function), Kind::NoFree).unwrap();
    assert!(explains(&db));
}

/// Checks that each failed capture, `nofree` and memory fact is traced to an instruction or to a
/// function whose body cannot be consulted, and counts them.
fn explain_all_failures(name: &str, text: String) -> usize {
    let mut db = Database::new();
    let module = db.add_module(name, text).unwrap();
    let of_function = |db: &Snapshot, function| {
        let count = db.deduce_attrs(function)?.parameters().len();
        let parameters = (0..count).map(|index| Position::Parameter(function, index));
        let mut explained = 0;
        for position in parameters.chain([Position::Function(function)]) {
            for kind in
                [Kind::Captures, Kind::NoFree, Kind::Memory, Kind::ReadOnly, Kind::WriteOnly]
            {
                let Some(found) = db.explain(position, kind)?.filter(|found| !found.holds) else {
                    continue;
                };
                let last = found.steps.last().unwrap();
                let is_cause = last.depends_on.is_none()
                    && (last.instruction.is_some() || last.message.contains(['@', '`']));
                assert!(is_cause, "{name}: {}", render(db, &found));
                explained += 1;
            }
        }
        Ok(explained)
    };
    db.map_functions(&db.functions(module).unwrap(), of_function).unwrap().into_iter().sum()
}

#[test]
fn every_failure_in_the_cases_is_traced_to_its_cause() {
    let explained: usize =
        case_files().into_iter().map(|(name, text)| explain_all_failures(&name, text)).sum();
    assert!(explained > 300, "only {explained}");
}

#[test]
#[ignore = "reads the module that ATTRIUM_MODULE names"]
fn every_failure_in_a_large_module_is_traced_to_its_cause() {
    let path = std::env::var("ATTRIUM_MODULE").unwrap();
    let explained = explain_all_failures(&path, std::fs::read_to_string(&path).unwrap());
    assert!(explained > 0);
    println!("{explained} failed facts, each traced to its cause");
}

#[test]
fn graphs_keep_names_as_text() {
    let fixture = Fixture::new(
        r#"declare void @"a\22];b\\"(ptr readonly captures(none)) nofree
           define void @f(ptr %p) {
             call void @"a\22];b\\"(ptr %p)
             ret void
           }"#,
    );
    let function = fixture.function("f");
    expect![[r#"
        digraph calls {
          node [shape=box, fontname=monospace];
          edge [fontname=monospace, fontsize=10];
          rankdir=LR;
          n0 [label="@f\l  nofree memory(readwrite, argmem: read)\l  %p: nofree readonly captures(none)\l", style=solid];
          n0 -> n1;
          n1 [label="@\"a\\22];b\\\\\"\l  nofree\l  %0: nofree readonly captures(none)\l", style=dashed];
        }
    "#]].assert_eq(&fixture.db.call_graph_dot(&[function]).unwrap());
    expect![[r#"
        digraph explanation {
          node [shape=box, fontname=monospace];
          edge [fontname=monospace, fontsize=10];
          n0 [label="@f\lthe function is nofree\l", color=darkgreen];
          n0 -> n1;
          n1 [label="@\"a\\22];b\\\\\"\lthe function is nofree\l  it is written in the header\l", color=darkgreen];
        }
    "#]].assert_eq(&fixture.db.explanation_dot(Position::Function(function), Kind::NoFree).unwrap().unwrap());
}

#[test]
fn only_plain_contradictions_are_reported() {
    let mut db = Database::new();
    let text = "@g = global ptr null
        declare void @unknown(ptr)
        declare void @free(ptr)
        declare void @abort()
        define void @stores(ptr readonly %p) memory(argmem: readwrite) {
          %q = getelementptr i8, ptr %p, i64 4
          store i8 0, ptr %q
          store i8 0, ptr @g
          ret void
        }
        define nonnull ptr @keeps(ptr captures(none) %p, ptr nofree %q) {
          store ptr %p, ptr @g
          call void @free(ptr %q)
          ret ptr null
        }
        define void @merely_unproved(ptr readonly captures(none) %p) nounwind nofree {
          call void @unknown(ptr %p)
          ret void
        }
        define void @dead(ptr readonly %p) noreturn {
          call void @abort()
          store i8 0, ptr %p
          ret void
        }";
    let module = db.add_module("a.ll", text).unwrap();
    let found = db
        .functions(module)
        .unwrap()
        .into_iter()
        .flat_map(|function| db.contradicted_attributes(function).unwrap());
    let lines: String = found
        .map(|it| {
            format!("{}: {}\n", db.function_name(it.position.function()).unwrap(), it.message)
        })
        .collect();
    expect![[r#"
        @stores: parameter 1 is marked `readonly`, but memory is written through it
        @stores: the function is marked `memory(argmem: readwrite)`, but a global is written
        @keeps: parameter 1 is marked `captures(none)`, but it is stored in a global
        @keeps: parameter 2 is marked `nofree`, but it is freed
        @keeps: the result is marked `nonnull`, but null is returned
    "#]]
    .assert_eq(&lines);
}

#[test]
fn attributes_that_exclude_each_other_get_a_warning() {
    let mut db = attrium::Database::new();
    let text = "declare void @die() noreturn nounwind #0
        declare void @throw() noreturn willreturn
        define void @never() noreturn nounwind willreturn memory(none) { unreachable }
        declare void @release(ptr) nofree allockind(\"free\")
        declare noalias ptr @same(ptr returned captures(none), ptr readonly initializes((0, 4)))
        attributes #0 = { willreturn }";
    let module = db.add_module("a.ll", text).unwrap();
    let messages = |db: &attrium::Database| -> Vec<String> {
        db.diagnostics(module).unwrap().into_iter().map(|it| it.message + "\n").collect()
    };
    expect![[r#"
        `willreturn` excludes `noreturn` with `nounwind`, so every call is undefined
        `nofree` excludes an `allockind` that frees
        a `noalias` result excludes a `returned` parameter
        on parameter 1, `returned` excludes `captures(none)`
        on parameter 2, `readonly` excludes an attribute that says it is written
    "#]]
    .assert_eq(&messages(&db).concat());
    db.set_text(module, text.replace("{ willreturn }", "{ cold }")).unwrap();
    assert_eq!(messages(&db).len(), 4);
}

#[test]
fn no_impossible_attribute_is_suggested() {
    use attrium::AttributeKind::*;
    let suggestion = |declaration: &str, after: &str, is_of_parameter, attribute| {
        let (db, module) = crate::support::load(&format!(
            "{declaration}
            define void @f(ptr %p, i1 %c) {{
              br i1 %c, label %call, label %out
            call:
              %r = call ptr @g(ptr %p)
              {after}
            out:
              ret void
            }}"
        ));
        let f = db.function(module, "f").unwrap().unwrap();
        let position = match is_of_parameter {
            true => attrium::Position::Parameter(f, 0),
            false => attrium::Position::Function(f),
        };
        db.explain(position, attribute).unwrap().unwrap().suggestion
    };
    let (plain, goes_on) = ("declare ptr @g(ptr)", "br label %out");
    for attribute in [WillReturn, NoUnwind, Memory] {
        assert!(suggestion(plain, goes_on, false, attribute).is_some());
        assert_eq!(suggestion(plain, "unreachable", false, attribute), None);
        assert_eq!(suggestion("declare ptr @g(ptr) noreturn", goes_on, false, attribute), None);
    }
    for (declaration, attribute) in [
        ("declare ptr @g(ptr returned)", Captures),
        ("declare ptr @g(ptr writeonly)", ReadOnly),
        ("declare ptr @g(ptr readonly)", WriteOnly),
        ("declare ptr @g(ptr) allockind(\"free\")", NoFree),
    ] {
        assert!(suggestion(plain, goes_on, true, attribute).is_some());
        assert_eq!(suggestion(declaration, goes_on, true, attribute), None);
    }
}
