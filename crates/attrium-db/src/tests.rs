//! What the public API cannot show: which readers rerun, how much work an edit is, and what stays in memory.

use std::cell::RefCell;
use std::sync::Arc;

use attrium_ir::{Index, InstId, Value};
use rustc_hash::FxHashMap;

use crate::queries::{self, FunctionSummaries, ResultRanges};
use crate::state::{ModuleId, State};
use crate::text::Replacement;
use crate::{BottomUp, Db, RootDatabase, Symbol, Upstream};

struct Fixture {
    db: RootDatabase,
    module: ModuleId,
}

impl Fixture {
    fn new(text: &str) -> Self {
        let mut db = RootDatabase::new(queries::release);
        let module = db.add_module("a.ll".into(), text.into());
        db.log_executions(true);
        Self { db, module }
    }

    fn symbol(&self, name: &str) -> Symbol {
        Symbol::of(&self.db, self.db.state().module(self.module).symbol(name).unwrap())
    }

    fn set_text(&mut self, text: String) {
        let replacement = Replacement::of_text(&self.db.state().module(self.module).document, text);
        self.db.replace(self.module, replacement);
    }

    /// The symbols for which a query with `name` in its name has run since the last call.
    fn reruns(&self, name: &str) -> Vec<String> {
        let runs = self.db.take_executions().into_iter().filter(|run| run.query.contains(name));
        runs.map(|run| run.symbol.unwrap_or((self.module, "".into())).1.into()).collect()
    }
}

/// The longest chain of calls below each function.
struct CallDepth;

#[salsa::tracked]
impl BottomUp for CallDepth {
    type Fact = usize;

    #[salsa::tracked(returns(clone))]
    fn analyse(db: &dyn Db, function: Symbol) -> Option<Arc<usize>> {
        let mut depth = 0;
        for &callee in queries::prepared(db, function)?.callees() {
            if function.is_in_cycle_with(db, callee) {
                return None;
            }
            depth = depth.max(1 + CallDepth::of(db, Symbol::of(db, callee))?);
        }
        Some(Arc::new(depth))
    }
}

#[test]
fn one_trait_implementation_makes_an_incremental_analysis() {
    let text = |leaf: &str| {
        format!(
            "define void @top() {{ call void @middle() ret void }}
             define void @middle() {{ call void @leaf() ret void }}
             define void @leaf() {{ {leaf} ret void }}
             define void @other() {{ ret void }}"
        )
    };
    let depth = |fixture: &Fixture| CallDepth::of(&fixture.db, fixture.symbol("top")).copied();
    let mut fixture = Fixture::new(&text(""));
    let top = fixture.symbol("top").id(&fixture.db);
    fixture.db.prefetch::<CallDepth>(&[top]).unwrap();
    assert_eq!(fixture.reruns("analyse"), ["leaf", "middle", "top"]);
    assert_eq!(depth(&fixture), Some(2));
    assert!(FunctionSummaries::of(&fixture.db, fixture.symbol("top")).is_some());

    fixture.set_text(text("%slot = alloca i8"));
    assert_eq!((depth(&fixture), fixture.reruns("analyse")), (Some(2), vec!["leaf".into()]));
    fixture.set_text(text("call void @other()"));
    assert_eq!(depth(&fixture), Some(3));
    fixture.set_text(text("call void @middle()"));
    assert_eq!(depth(&fixture), None);
}

thread_local! {
    static VISITED: RefCell<Vec<String>> = RefCell::default();
}

/// Whether a function, or any that it calls, has a stack slot. It has no memo, so each visit shows.
struct HasSlot;

impl BottomUp for HasSlot {
    type Fact = bool;

    const UPSTREAM: Option<&[Upstream]> = Some(&[]);

    fn analyse(db: &dyn Db, function: Symbol) -> Option<Arc<bool>> {
        VISITED.with_borrow_mut(|all| all.push(function.name(db).into()));
        let mut callees = queries::prepared(db, function)?.callees().iter();
        let below = callees.any(|&it| HasSlot::of(db, Symbol::of(db, it)) == Some(&true));
        Some(Arc::new(below || function.item(db)?.text().contains("alloca")))
    }
}

#[test]
fn functions_above_an_equal_fact_are_not_visited() {
    let text = |leaf: &str, group: &str| {
        let callers =
            (1..6).map(|n| format!("define void @f{n}() {{ call void @f{}() ret void }}\n", n - 1));
        let callers: String = callers.collect();
        format!(
            "{callers}define void @f0() #0 {{ {leaf} ret void }}\nattributes #0 = {{ {group} }}"
        )
    };
    let mut fixture = Fixture::new(&text("", "cold"));
    let mut ask = |leaf, group| {
        fixture.set_text(text(leaf, group));
        let has_slot = HasSlot::of(&fixture.db, fixture.symbol("f5")) == Some(&true);
        (has_slot, VISITED.take().join(" "))
    };
    assert_eq!(ask("", "cold"), (false, "f0 f1 f2 f3 f4 f5".into()));
    // The caller reads the header, and its own caller may read its body.
    assert_eq!(ask("fence seq_cst", "cold"), (false, "f0 f1 f2".into()));
    assert_eq!(ask("fence seq_cst", "nounwind"), (false, "f0 f1 f2".into()));
    assert_eq!(ask("alloca i8", "nounwind"), (true, "f0 f1 f2 f3 f4 f5".into()));
}

#[test]
fn a_callees_change_that_ranges_do_not_read_solves_no_caller_again() {
    let text = |effect: &str| {
        format!(
            "@g = global i8 0
             define i8 @caller(ptr %p) {{ call void @callee(ptr %p) ret i8 1 }}
             define void @callee(ptr %p) {{ {effect} ret void }}"
        )
    };
    let mut fixture = Fixture::new(&text(""));
    let mut solved = |effect| {
        fixture.set_text(text(effect));
        ResultRanges::of(&fixture.db, fixture.symbol("caller"));
        fixture.reruns("ranges_for_any_arguments")
    };
    assert_eq!(solved(""), ["caller"]);
    assert_eq!(solved("store i8 1, ptr @g"), [""; 0]);
    assert_eq!(solved("store i8 1, ptr %p"), ["caller"]);
}

#[salsa::tracked(returns(copy))]
fn use_count(db: &dyn Db, function: Symbol, value: Value) -> usize {
    queries::uses(db, function, value).len()
}

#[test]
fn a_reader_of_one_use_list_ignores_a_change_to_another() {
    let text = "define i8 @f(i8 %a, i8 %b) {
      %slot = alloca i8
      store i8 %a, ptr %slot
      %sum = add i8 %b, 1
      ret i8 %sum
    }";
    let ask = |fixture: &Fixture| {
        [Value::Param(0), Value::Param(1), Value::Inst(InstId::at(0))].map(|value| {
            let count = use_count(&fixture.db, fixture.symbol("f"), value);
            (count, !fixture.reruns("use_count").is_empty())
        })
    };
    let mut fixture = Fixture::new(text);
    FunctionSummaries::of(&fixture.db, fixture.symbol("f"));
    assert!(fixture.reruns("use").is_empty(), "an analysis made a use list's memo");
    // The store to the slot counts, although preparing the body forwards it.
    assert_eq!(ask(&fixture), [(1, true); 3]);
    fixture.set_text(text.replace("%b, 1", "%b, %b"));
    assert_eq!(ask(&fixture), [(1, false), (2, true), (1, false)]);
    fixture.set_text("define void @f() { ret void }".into());
    assert_eq!(ask(&fixture), [(0, true); 3]);
}

#[test]
fn a_renamed_function_leaves_no_body_behind() {
    let text = |name| format!("define i8 @{name}(i8 %n) {{ ret i8 %n }}");
    let mut fixture = Fixture::new(&text("old"));
    let (db, old) = (&fixture.db, fixture.symbol("old"));
    FunctionSummaries::of(db, old);
    queries::equivalences(db, old);
    queries::value_ranges(db, old);
    let written = Arc::downgrade(&queries::lowered(db, old).unwrap().body.as_ref().unwrap().body);
    let prepared = Arc::downgrade(&queries::prepared(db, old).unwrap().body);
    fixture.set_text(text("new"));
    assert_eq!((written.strong_count(), prepared.strong_count()), (0, 0));
}

#[test]
fn regenerating_with_new_names_reuses_the_old_ones_ids() {
    let text = |round: usize| -> String {
        (0..300).map(|n| format!("define void @f{round}.{n}() {{ ret void }}\n")).collect()
    };
    let mut fixture = Fixture::new(&text(0));
    let first =
        Arc::downgrade(&FunctionSummaries::shared(&fixture.db, fixture.symbol("f0.0")).unwrap());
    for round in 1..40 {
        fixture.set_text(text(round));
        assert!(fixture.db.state().symbol_limit() < 2000);
    }
    assert_eq!(first.strong_count(), 0);
    // The log outlives the storage that ran the query.
    assert_eq!(fixture.reruns("summary"), ["f0.0"]);

    fixture.db.remove_module(fixture.module);
    assert_eq!(fixture.db.state().symbol_limit(), 1);
}

#[test]
fn regenerating_with_new_type_names_frees_what_was_read_of_the_old() {
    let text = |round: usize| {
        let types = (0..300).map(|n| format!("%t{round}.{n} = type {{ i8 }}\n"));
        let slots = (0..300).map(|n| format!("alloca %t{round}.{n}\n"));
        let (types, slots): (String, String) = (types.collect(), slots.collect());
        format!("{types}define void @f() {{ {slots} ret void }}\ndefine void @g() {{ ret void }}")
    };
    let mut fixture = Fixture::new(&text(0));
    let kept =
        Arc::downgrade(&FunctionSummaries::shared(&fixture.db, fixture.symbol("g")).unwrap());
    for round in 1..6 {
        assert!(queries::body(&fixture.db, fixture.symbol("f")).is_some());
        fixture.set_text(text(round));
    }
    // Nothing but a collection drops the memo of a function that was never edited.
    assert_eq!(kept.strong_count(), 0);
}

/// How many changes it takes to add `count` linked modules that form a cycle, and then to remove them.
fn changes_for_linked_modules(count: usize) -> usize {
    let (mut state, mut changes) = (State::default(), 0);
    let mut set_text = |state: &mut State, module, text| {
        let replacement = Replacement::of_everything(&state.module(module).document, text);
        let found = state.apply(module, replacement, &FxHashMap::<_, ()>::default());
        changes += found.signals.len() + found.affected.len();
    };
    state.set_linked(true);
    let mut modules = Vec::new();
    for n in 0..count {
        let (next, half) = ((n + 1) % count, n / 2);
        let text = format!(
            "@vtable = linkonce_odr constant i8 0
             {}
             declare void @f{next}()
             define void @main() {{ ret void }}
             define void @f{n}() {{ call void @f{next}() call void @f{half}() ret void }}",
            if half == n || half == next {
                String::new()
            } else {
                format!("declare void @f{half}()")
            }
        );
        let module = state.add_module(format!("{n}.ll"));
        set_text(&mut state, module, text);
        modules.push(module);
        // A read makes the table of cycles, which the edits after it must not keep up at any price.
        if n == 0 || n + 1 == count {
            let cycle = state.cycle(state.module(module).symbol(&format!("f{n}")).unwrap());
            assert!(cycle.unwrap().len() > n);
        }
    }
    modules.into_iter().rev().for_each(|module| set_text(&mut state, module, String::new()));
    changes
}

#[test]
fn linked_modules_come_and_go_with_linear_work() {
    let (few, many) = (changes_for_linked_modules(300), changes_for_linked_modules(3000));
    assert!(many < 12 * few, "{few} changes for 300 modules, and {many} for 3000");
}

#[test]
fn waves_keep_the_answers_and_not_the_bodies() {
    let text = |leaf: &str| -> String {
        let caller =
            |n| format!("define void @f{n}(ptr %p) {{ call void @f{}(ptr %p) ret void }}\n", n - 1);
        format!("define void @f0(ptr %p) {{ {leaf} ret void }}\n")
            + &String::from_iter((1..20).map(caller))
    };
    let summary = |fixture: &Fixture| FunctionSummaries::shared(&fixture.db, fixture.symbol("f19"));
    let mut fixture = Fixture::new(&text(""));
    let waves = fixture.db.waves(&[fixture.symbol("f19").id(&fixture.db)], 200);
    assert!(waves.len() > 3);
    fixture.db.run_waves(waves).unwrap();
    assert_eq!(fixture.reruns("lowered").len(), 20);

    assert_eq!(summary(&fixture), summary(&Fixture::new(&text(""))));
    assert_eq!(fixture.db.diagnostics(fixture.module).unwrap(), []);
    assert_eq!(fixture.reruns("lowered"), [""; 0]);
    assert!(queries::prepared(&fixture.db, fixture.symbol("f1")).is_some());
    assert_eq!(fixture.reruns("lowered"), ["f1"]);

    let before = summary(&fixture);
    fixture.set_text(text("store i8 0, ptr %p"));
    assert_ne!(summary(&fixture), before);
    assert_eq!(summary(&fixture), summary(&Fixture::new(&text("store i8 0, ptr %p"))));
}
