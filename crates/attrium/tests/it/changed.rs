//! The list of changed functions: what is on it, and what finding it costs.

use attrium::{Database, Module, Revision};

use crate::support::{force_collection, load};

const TEXT: &str = "
    @limit = internal constant i8 9
    declare void @external(ptr) #0
    define internal i8 @inner(ptr %p, i8 %n) {
      ret i8 0
    }
    define internal i8 @outer(ptr %p, i8 %n) {
      %r = call i8 @inner(ptr %p, i8 %n)
      ret i8 %r
    }
    define void @root() {
      %slot = alloca i8
      call i8 @outer(ptr %slot, i8 3)
      ret void
    }
    define i8 @leaf(ptr %p) {
      %limit = load i8, ptr @limit
      ret i8 %limit
    }
    define void @middle(ptr %p) {
      call i8 @leaf(ptr %p)
      store i8 0, ptr %p
      ret void
    }
    define void @top(ptr %p) {
      call void @middle(ptr %p)
      ret void
    }
    define linkonce_odr void @apart(ptr %p) {
      call void @external(ptr %p)
      ret void
    }
    attributes #0 = { nounwind }";

struct Watcher {
    db: Database,
    module: Module,
    seen: Revision,
}

impl Watcher {
    fn new() -> Self {
        let (db, module) = load(TEXT);
        let mut watcher = Self { db, module, seen: Revision::default() };
        assert_eq!(watcher.changed(), "external inner outer root leaf middle top apart");
        watcher
    }

    fn changed(&mut self) -> String {
        let found = self.db.changed_functions(self.seen).unwrap();
        self.seen = found.revision;
        let name = |&function| self.db.function_name(function).unwrap().as_str().to_owned();
        found.functions.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    fn replace(&mut self, old: &str, new: &str) -> String {
        let start = self.db.text(self.module).unwrap().find(old).unwrap();
        self.db.edit(self.module, start..start + old.len(), new).unwrap();
        self.changed()
    }
}

#[test]
fn an_edit_that_changes_no_summary_lists_and_visits_one_function() {
    let mut watcher = Watcher::new();
    assert_eq!(watcher.changed(), "");
    watcher.db.log_reruns(true);
    assert_eq!(watcher.replace("%limit = load", "%dead = add i8 1, 2 %limit = load"), "leaf");
    assert_eq!(watcher.replace("ret i8 0", "%dead = add i8 1, 2 ret i8 0"), "inner");
    let mut names: Vec<_> =
        watcher.db.take_reruns().into_iter().filter_map(|it| it.symbol).collect();
    names.dedup();
    assert_eq!(names, ["leaf", "inner"]);
}

#[test]
fn a_change_climbs_as_far_as_summaries_differ() {
    let mut watcher = Watcher::new();
    assert_eq!(watcher.replace("ret i8 %limit", "store i8 1, ptr %p ret i8 %limit"), "leaf middle");
    assert_eq!(
        watcher.replace("ret i8 %limit", "store ptr %p, ptr %p ret i8 %limit"),
        "leaf middle top"
    );
}

#[test]
fn a_change_to_an_argument_descends_through_local_functions() {
    let mut watcher = Watcher::new();
    assert_eq!(watcher.replace("i8 3)", "i8 4)"), "inner outer root");
    assert_eq!(watcher.replace("ptr %slot, i8", "ptr null, i8"), "inner outer root");
}

#[test]
fn other_items_and_settings_list_their_readers() {
    let mut watcher = Watcher::new();
    assert_eq!(watcher.replace("constant i8 9", "constant i8 8"), "leaf middle");
    assert_eq!(watcher.replace("{ nounwind }", "{ nofree }"), "external apart");
    watcher.db.assume(watcher.module, "declare void @external(ptr) nosync").unwrap();
    assert_eq!(watcher.changed(), "external apart");
    watcher.db.set_as_written(true);
    assert_eq!(watcher.changed(), "apart");
    watcher.db.set_ignores_tbaa(true);
    assert_eq!(watcher.changed(), "");
}

#[test]
fn a_linked_definition_lists_its_declarations_and_their_callers() {
    let mut watcher = Watcher::new();
    watcher.db.set_linked(true);
    let other =
        watcher.db.add_module("b.ll", "define void @external(ptr %p) { ret void }").unwrap();
    assert_eq!(watcher.changed(), "external apart external");
    watcher.db.edit(other, 32..32, "store i8 0, ptr %p ").unwrap();
    assert_eq!(watcher.changed(), "external apart external");
    watcher.db.remove_module(other).unwrap();
    assert_eq!(watcher.changed(), "external apart");
}

#[test]
fn any_earlier_revision_can_be_compared_with() {
    let mut watcher = Watcher::new();
    let first = watcher.seen;
    assert_eq!(watcher.replace("call void @middle", "tail call void @middle"), "top");
    assert_eq!(watcher.replace("call void @external", "tail call void @external"), "apart");
    watcher.seen = first;
    assert_eq!(watcher.changed(), "top apart");
}

#[test]
fn all_are_listed_after_a_collection_or_for_another_database() {
    let mut watcher = Watcher::new();
    force_collection(&mut watcher.db);
    assert_eq!(watcher.changed().split(' ').count(), 8);
    watcher.seen = Watcher::new().seen;
    assert_eq!(watcher.changed().split(' ').count(), 8);
}

#[test]
fn a_function_that_stays_broken_is_listed_when_it_gains_a_value() {
    let mut db = Database::new();
    let text = "define i8 @f() {\n  %slot = alloca %pair\n  ret i8 %missing\n}\n";
    let module = db.add_module("a.ll", text).unwrap();
    let function = db.functions(module).unwrap()[0];
    let mut watcher = Watcher { db, module, seen: Revision::default() };
    assert_eq!(watcher.changed(), "f");
    let before = watcher.db.values(function).unwrap().len();
    watcher.db.edit(module, 0..0, "%pair = type { i8 }\n").unwrap();
    assert_eq!(watcher.db.values(function).unwrap().len(), before + 1);
    assert_eq!(watcher.changed(), "f");
}

#[test]
fn a_caller_is_listed_when_a_name_without_facts_becomes_a_function() {
    let (mut watcher, variable) = (Watcher::new(), "@external = global");
    let declaration = "declare void @external(ptr) #0";
    assert!(watcher.replace(declaration, variable).contains("apart"));
    let twice = format!("{declaration}\n{declaration}");
    assert!(watcher.replace(variable, &twice).contains("apart"));
}
