//! How `diff` matches functions and parameters.

use attrium::diff::compare;
use attrium::{AttributeKind, Database, Position};

const PURE: &str = "ret void";
const THROWS: &str = "call void @throw() ret void";

/// What was added and removed, what lost `nounwind`, and which parameters lost `captures(none)`.
fn changes_in(old: &[(&str, &str)], new: &[(&str, &str)]) -> Vec<String> {
    let [old, new] = [old, new].map(|modules| {
        let mut db = Database::new();
        for (name, text) in modules {
            let text = format!("declare void @throw()\n@sink = global ptr null\n{text}");
            let module = db.add_module(*name, text).unwrap();
            assert_eq!(db.diagnostics(module).unwrap(), []);
        }
        db
    });
    let mut lines = Vec::new();
    for change in compare(&old, &new).unwrap().functions {
        match (change.old, change.new) {
            (None, _) => lines.push("added".to_owned()),
            (_, None) => lines.push("removed".to_owned()),
            _ => {}
        }
        for fact in change.facts.iter().filter(|fact| fact.is_lost) {
            match (fact.position, fact.attribute.kind()) {
                (Position::Function(function), AttributeKind::NoUnwind) => {
                    lines.push(format!("{} throws", new.function_name(function).unwrap()))
                }
                (Position::Parameter(_, index), AttributeKind::Captures) => {
                    lines.push(format!("{index} escapes"))
                }
                _ => {}
            }
        }
    }
    lines
}

fn changes(old: &[String], new: &[String]) -> Vec<String> {
    changes_in(&[("a.ll", &old.join("\n"))], &[("a.ll", &new.join("\n"))])
}

fn define(name: &str, parameters: &str, body: &str) -> String {
    format!("define void @{name}({parameters}) {{ {body} }}")
}

/// An instance of `k::get` in Rust's legacy mangling.
fn get(hash: u64) -> String {
    format!("_ZN1k3get17h{hash:016x}E")
}

fn throws(name: &str) -> String {
    format!("@{name} throws")
}

#[test]
fn a_new_hash_or_mangling_hides_no_loss() {
    let (v0, other_v0) = ("_RINvCs1_1k3gethEB2_", "_RINvCs2_1k3gethEB2_");
    for (old, new) in [
        (&*get(1), &*get(2)),
        (v0, other_v0),
        (&get(1), v0),
        (v0, &get(1)),
        (
            "_ZN1k1S1m28_$u7b$$u7b$closure$u7d$$u7d$17hb6c3c0b38e221bf6E",
            "_RNCNvMCs1_1kNtB4_1S1m0B4_",
        ),
        ("f.llvm.1", "f.llvm.2"),
        ("f.__uniq.1", "f.__uniq.2"),
    ] {
        let found = changes(&[define(old, "", PURE)], &[define(new, "i8 %extra", THROWS)]);
        assert_eq!(found, [throws(new)]);
    }
}

#[test]
fn other_instances_and_overloads_are_other_functions() {
    for (old, new) in [("_RINvCs1_1k3gethEB2_", "_RINvCs1_1k3getmEB2_"), ("_Z1fi", "_Z1fl")] {
        let found = changes(&[define(old, "", PURE)], &[define(new, "", THROWS)]);
        assert_eq!(found, ["added", "removed"]);
    }
    let kept = define(&get(1), "", PURE);
    let found =
        changes(&[kept.clone(), define(&get(2), "", PURE)], &[kept, define(&get(3), "", THROWS)]);
    assert_eq!(found, ["added", "removed"]);
}

#[test]
fn instances_that_share_a_path_are_not_matched_by_order() {
    let old = [define(&get(1), "", PURE), define(&get(2), "", THROWS)];
    assert_eq!(changes(&old, &[define(&get(3), "", THROWS), define(&get(4), "", PURE)]), [""; 0]);
    let all_throw = [define(&get(3), "", THROWS), define(&get(4), "", THROWS)];
    assert_eq!(changes(&old, &all_throw), [throws(&get(4))]);

    let edited = |body| format!("%x = add i8 1, 2 {body}");
    let new = [define(&get(3), "", &edited(THROWS)), define(&get(4), "", &edited(PURE))];
    assert_eq!(changes(&old, &new), [""; 0]);
    assert_eq!(changes(&old[..1], &new), ["added"]);
}

#[test]
fn instances_are_told_apart_by_their_callers_and_debug_names() {
    let called = |hash, caller, body| {
        let call = format!("call void @{}() nounwind ret void", get(hash));
        define(&get(hash), "", body) + &define(caller, "", &call)
    };
    let named = |hash, ty, body| {
        let node = format!("!{hash} = distinct !DISubprogram(name: \"get<{ty}>\")");
        format!("define void @{}() !dbg !{hash} {{ {body} }}\n{node}", get(hash))
    };
    let instances: [&dyn Fn(u64, &'static str, &'static str) -> String; 2] = [&called, &named];
    for instance in instances {
        let old = [instance(1, "a", PURE), instance(2, "b", THROWS)];
        let new = [instance(3, "b", PURE), instance(4, "a", THROWS)];
        assert_eq!(changes(&old, &new), [throws(&get(4))]);
    }
    assert_eq!(changes(&[named(1, "a", PURE)], &[named(2, "b", THROWS)]), ["added", "removed"]);
}

#[test]
fn unnamed_functions_are_not_matched_by_number() {
    let old = [define("0", "", PURE)];
    assert_eq!(changes(&old, &[define("0", "", THROWS), define("1", "", PURE)]), ["added"]);
    assert_eq!(changes(&old, &[define("0", "", THROWS)]), [throws("0")]);
}

#[test]
fn functions_of_one_name_go_by_their_module() {
    let (pure, throwing) = (define("f", "", PURE), define("f", "", THROWS));
    let old = [("old/x/a.ll", &*pure), ("old/y/a.ll", &throwing)];
    assert_eq!(changes_in(&old, &[("new/y/a.ll", &throwing), ("new/x/a.ll", &pure)]), [""; 0]);
    assert_eq!(
        changes_in(&old, &[("new/x/a.ll", &throwing), ("new/y/a.ll", &pure)]),
        [throws("f")]
    );
    assert_eq!(changes_in(&old[..1], &[("new/moved.ll", &throwing)]), [throws("f")]);
}

#[test]
fn parameters_go_by_place_name_or_type() {
    // Each version is its parameters, and those that escape.
    for (old, new, lost) in [
        (("ptr %0, ptr %1", "%1"), ("i32 %0, ptr %1, ptr %2", "%2"), None),
        (("ptr %0, ptr %1", "%1"), ("i32 %0, ptr %1, ptr %2", "%1 %2"), Some(1)),
        (("ptr %0, ptr %1", "%1"), ("ptr %0, ptr %1, ptr %2", "%0 %2"), None),
        (("ptr %0, ptr %1", "%1"), ("ptr %0", "%0"), None),
        (("ptr %0, ptr %1", "%1"), ("ptr %0, ptr %1", "%0"), Some(0)),
        (("ptr %_1, ptr %_2", "%_2"), ("{ i8, i8 } %_1, ptr %_2, ptr %_3", "%_2 %_3"), Some(1)),
        (("ptr %0, i32 %1", ""), ("i32 %0, ptr %1", ""), None),
        (("ptr %0, i32 %1", ""), ("i32 %0, ptr %1", "%1"), Some(1)),
        (("ptr %a, ptr %b", "%b"), ("ptr %b, ptr %a", "%b"), None),
        (("ptr %a, ptr %b", "%b"), ("ptr %b, ptr %a", "%a"), None),
        (("ptr %a, ptr %b", ""), ("ptr %c, ptr %b, ptr %a", "%a"), Some(2)),
        (("ptr %a, i32 %n", ""), ("ptr %renamed, i64 %n", "%renamed"), Some(0)),
        (("ptr %a", ""), ("ptr %b, ptr %c", "%b %c"), None),
    ] {
        let [before, after] = [old, new].map(|(parameters, escaping): (&str, &str)| {
            let stores =
                escaping.split_whitespace().map(|it| format!("store ptr {it}, ptr @sink\n"));
            [define("f", parameters, &(String::from_iter(stores) + PURE))]
        });
        let expected = Vec::from_iter(lost.map(|index: usize| format!("{index} escapes")));
        assert_eq!(changes(&before, &after), expected, "{old:?} to {new:?}");
    }
}

#[test]
fn local_functions_are_not_matched_by_a_counter() {
    let local = |name, body| format!("define internal void @\"{name}\"() {{ {body} }}");
    for (first, second) in [
        ("_ZZ3topvENK3$_9clEv", "_ZZ3topvENK4$_10clEv"),
        ("_ZZ3topvENKUlvE_clEv", "_ZZ3topvENKUlvE0_clEv"),
        ("_RNCNvCs1_1k3top0B3_", "_RNCNvCs1_1k3tops_0B3_"),
        ("__cxx_global_var_init", "__cxx_global_var_init.1"),
        ("__cxx_global_var_init.1", "__cxx_global_var_init.2"),
        ("__f_block_invoke", "__f_block_invoke_2"),
    ] {
        let old = [local(first, PURE)];
        assert_eq!(
            changes(&old, &[local(first, THROWS), local(second, PURE)]),
            ["added"],
            "{first}"
        );
        assert_eq!(changes(&old, &[local(second, THROWS)]), [throws(&format!("\"{second}\""))]);
    }
    let new = [define("f.1", "", THROWS), define("f.2", "", PURE)];
    assert_eq!(changes(&[define("f.1", "", PURE)], &new), [&throws("f.1"), "added"]);

    let (pure, throwing) = (local("f.1", PURE), local("f.1", THROWS));
    let old = [("old/a.ll", &*pure), ("old/b.ll", &throwing)];
    assert_eq!(
        changes_in(&old, &[("new/a.ll", &throwing), ("new/b.ll", &pure)]),
        [throws("\"f.1\"")]
    );
}

#[test]
fn an_alias_has_its_targets_facts_unless_it_can_be_replaced() {
    let alias = |name, linkage, target| format!("@{name} = {linkage} alias void (), ptr @{target}");
    let (pure, throwing) = (define("a", "", PURE), define("a", "", THROWS));
    let split = [pure.clone(), define("b", "", THROWS)];
    assert_eq!(changes(&[pure.clone(), alias("b", "", "a")], &split), [throws("b")]);
    assert_eq!(changes(&[pure.clone(), alias("b", "weak", "a")], &split), ["added"]);
    let chain = |linkage| [pure.clone(), alias("b", "", "c"), alias("c", linkage, "a")];
    assert_eq!(changes(&chain(""), &split), [&throws("b"), "removed"]);
    assert_eq!(changes(&chain("weak"), &split), ["added"]);
    let old = [throwing.clone(), define("b", "", PURE)];
    assert_eq!(changes(&old, &[throwing, alias("b", "", "a")]), [throws("a")]);
}
