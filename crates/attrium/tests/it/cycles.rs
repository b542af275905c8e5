//! Recursion of every size settles on the right answer, and never keeps a stale one.

use attrium::Database;

use crate::support::Fixture;

const STORE: &str = "  store i8 0, ptr %p\n";

/// A module in which `@fN` calls each of `callees(N)`.
fn module(count: usize, callees: impl Fn(usize) -> Vec<usize>) -> String {
    let define = |index| {
        let call = |callee| format!("  call void @f{callee}(ptr %p)\n");
        let calls: String = callees(index).into_iter().map(call).collect();
        format!(
            "define void @f{index}(ptr %p) {{\n; start of {index}\n  br i1 undef, label %calls, label %done\n\
             calls:\n{calls}  br label %done\ndone:\n  ret void\n}}\n"
        )
    };
    (0..count).map(define).collect()
}

fn neighbours(count: usize) -> impl Fn(usize) -> Vec<usize> {
    move |index| {
        [index.wrapping_sub(1), index + 1].into_iter().filter(|&next| next < count).collect()
    }
}

/// Makes `@f{edited}` write, then stop writing, and each time asks only `@f{asked}`.
fn check_write_arrives(text: &str, edited: usize, asked: usize) {
    let mut db = Database::new();
    let module = db.add_module("a.ll", text).unwrap();
    let function = db.function(module, &format!("f{asked}")).unwrap().unwrap();
    let check = |db: &Database, expected| {
        let attrs = db.deduce_attrs(function).unwrap().to_string();
        assert!(attrs.contains(expected), "@f{asked} after an edit to @f{edited}: {attrs}");
    };
    check(&db, "memory(none)");
    for other in db.functions(module).unwrap() {
        db.deduce_attrs(other).unwrap();
    }
    let at = text.find(&format!("; start of {edited}\n")).unwrap();
    db.edit(module, at..at, STORE).unwrap();
    check(&db, "memory(argmem: write)");
    db.edit(module, at..at + STORE.len(), "").unwrap();
    check(&db, "memory(none)");
}

/// The first of these, 0 <-> 1 <-> 2, is where a plain salsa fixpoint returns the old answer.
#[test]
fn nested_cycles_do_not_go_stale() {
    for count in [3, 4, 8, 9] {
        let text = module(count, neighbours(count));
        for (edited, asked) in
            (0..count).flat_map(|edited| (0..count).map(move |asked| (edited, asked)))
        {
            check_write_arrives(&text, edited, asked);
        }
    }
}

#[test]
fn deep_call_graphs_fit_a_small_stack() {
    const COUNT: usize = 3000;
    let check = || {
        let chain = module(COUNT, |index| (index + 1..COUNT).take(1).collect());
        let ring = module(COUNT, |index| vec![(index + 1) % COUNT]);
        let tangle = module(COUNT, |index| vec![(index + 1) % COUNT, index * 7 % COUNT, index / 2]);
        for text in [chain, ring, module(COUNT, neighbours(COUNT)), tangle] {
            check_write_arrives(&text, COUNT - 1, 0);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}

/// Each round passes the write on to one more parameter, which takes more rounds than salsa allows.
#[test]
fn a_cycle_that_converges_slowly_is_still_solved() {
    let params: Vec<String> = (0..220).map(|index| format!("ptr %p{index}")).collect();
    let rotated = [&params[1..], &params[..1]].concat().join(", ");
    let fixture = Fixture::new(&format!(
        "define void @rotate({}, ptr %idle) {{
           store i8 0, ptr %p0
           br i1 undef, label %again, label %done
         again:
           call void @rotate({rotated}, ptr %idle)
           br label %done
         done:
           ret void
         }}",
        params.join(", ")
    ));
    let attrs = fixture.attrs("rotate");
    assert_eq!((attrs.matches("writeonly").count(), attrs.matches("readnone").count()), (220, 1));
}

#[test]
fn recursion_is_made_and_broken() {
    let mut fixture = Fixture::new(&module(3, |index| (index + 1..3).take(1).collect()));
    assert!(fixture.attrs("f0").contains("norecurse"));
    fixture.replace("; start of 2", "call void @f0(ptr %p) ; back");
    assert!(!fixture.attrs("f1").contains("norecurse"));
    fixture.replace("call void @f0(ptr %p) ; back", "");
    assert!(fixture.attrs("f1").contains("norecurse"));
}

#[test]
fn parameters_that_go_round_are_all_written_through() {
    let count = 4_000;
    let list = |shift: usize| {
        Vec::from_iter((0..count).map(|index| format!("ptr %p{}", (index + shift) % count)))
            .join(", ")
    };
    let fixture = Fixture::new(&format!(
        "define void @f({}) {{\n store i8 0, ptr %p0\n call void @f({})\n ret void\n}}",
        list(0),
        list(1)
    ));
    let attrs = fixture.db.deduce_attrs(fixture.function("f")).unwrap();
    for parameter in attrs.parameters() {
        assert_eq!(parameter.access().to_string(), "write");
        assert!(parameter.is_nocapture());
    }
}

#[test]
fn a_large_cycle_sees_edits_behind_a_table_that_is_part_of_it() {
    let calls_entry = "%entry = getelementptr ptr, ptr @table, i64 %n %f = load ptr, ptr %entry call void %f(ptr %p)";
    let text = module(12, neighbours(12))
        .replace("; start of 0", &format!("%n = ptrtoaddr ptr @f0 to i64 {calls_entry}"))
        + "@table = constant [2 x ptr] [ptr @f1, ptr @outside]
           define void @outside(ptr %p) { call void @f12(ptr %p) ret void }
           define void @f12(ptr %p) {\n; start of 12\n ret void }";
    check_write_arrives(&text, 12, 5);
}

#[test]
fn an_edit_to_a_large_cycle_reads_only_the_edited_member_again() {
    let mut fixture = Fixture::new(&module(12, neighbours(12)));
    let at = fixture.db.text(fixture.module).unwrap().find("; start of 7").unwrap();
    fixture.db.edit(fixture.module, at..at, "%unused = add i8 1, 2\n").unwrap();
    fixture.db.deduce_attrs(fixture.function("f0")).unwrap();
    let reruns = fixture.db.take_reruns().into_iter().filter(|it| it.query == "cycle_member");
    // Its callers read its header.
    let mut members: Vec<_> = reruns.filter_map(|it| it.symbol).collect();
    members.sort();
    assert_eq!(members, ["f6", "f7", "f8"]);
}
