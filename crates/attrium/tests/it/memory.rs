//! The questions about memory.

use attrium::MemoryAnswer::*;
use attrium::{Error, Region};

use crate::support::load;

const TEXT: &str = "
    @table = constant [2 x i32] [i32 1, i32 2]
    declare void @unknown()
    define void @fill(ptr %p) {
      store i32 0, ptr %p
      ret void
    }
    define void @f(ptr %p, ptr %q, i64 %i) {
      %spill = alloca ptr
      store ptr %p, ptr %spill
      %again = load ptr, ptr %spill
      %here = getelementptr i32, ptr %again, i64 %i
      %twin = getelementptr i32, ptr %p, i64 %i
      %next = getelementptr i32, ptr %twin, i64 1
      store i32 0, ptr %here
      %entry = load i32, ptr @table
      call void @fill(ptr %q)
      call void @unknown()
      ret void
    }";

#[test]
fn addresses_are_compared_by_value_through_stack_slots() {
    let (db, module) = load(TEXT);
    let f = db.function(module, "f").unwrap().unwrap();
    let (code, value) = (db.instructions(f).unwrap(), |name| db.value(f, name).unwrap().unwrap());
    let with_store = |region| db.may_alias(Region::AccessedBy(code[6]), region).unwrap();
    assert_eq!(with_store(Region::Bytes(value("twin"), 1)), Some(Overlaps));
    assert_eq!(with_store(Region::Bytes(value("next"), 4)), Some(DisjointOffsets));
    assert_eq!(with_store(Region::Object(value("next"))), Some(Unknown));
    assert_eq!(with_store(Region::Object(value("q"))), Some(Unknown));
    assert_eq!(with_store(Region::AccessedBy(code[2])), Some(DistinctObjects));
    let spill = [1, 2].map(|index| Region::AccessedBy(code[index]));
    assert_eq!(db.may_alias(spill[0], spill[1]), Ok(Some(Overlaps)));
}

#[test]
fn a_call_is_judged_by_its_callees_body_and_follows_an_edit_to_it() {
    let (mut db, module) = load(TEXT);
    let f = db.function(module, "f").unwrap().unwrap();
    let code = db.instructions(f).unwrap();
    let ask = |db: &attrium::Database, call: usize, access: usize| {
        let found = db.may_access(code[call], Region::AccessedBy(code[access])).unwrap().unwrap();
        (found.read, found.write)
    };
    assert_eq!(ask(&db, 8, 6), (NoSuchAccess, ThroughArgument));
    assert_eq!(ask(&db, 8, 1), (NoSuchAccess, DistinctObjects));
    assert_eq!(ask(&db, 9, 6), (ThroughSharedMemory, ThroughSharedMemory));
    assert_eq!(ask(&db, 9, 1), (NotEscaped, NotEscaped));
    assert_eq!(ask(&db, 9, 7), (ThroughSharedMemory, Constant));
    let fill = db.function(module, "fill").unwrap().unwrap();
    db.replace_function(fill, "define void @fill(ptr %p) { ret void }").unwrap();
    assert_eq!(ask(&db, 8, 6), (NoSuchAccess, NoSuchAccess));
}

#[test]
fn what_is_no_region_of_the_function_gets_no_answer() {
    let (mut db, module) = load(TEXT);
    let [f, fill] = ["f", "fill"].map(|name| db.function(module, name).unwrap().unwrap());
    let (code, elsewhere) = (db.instructions(f).unwrap(), db.instructions(fill).unwrap()[0]);
    let store = Region::AccessedBy(code[6]);
    let integer = Region::Object(db.value(f, "i").unwrap().unwrap());
    for other in [Region::AccessedBy(code[3]), Region::AccessedBy(elsewhere), integer] {
        assert_eq!(db.may_alias(store, other), Ok(None));
        assert_eq!(db.may_access(code[8], other), Ok(None));
    }
    assert_eq!(db.may_access(code[6], store), Ok(None));
    db.replace_function(fill, "define void @fill(ptr %p) { ret void }").unwrap();
    let stale = db.may_alias(store, Region::AccessedBy(elsewhere));
    assert!(matches!(stale, Err(Error::FunctionEdited(_))), "{stale:?}");
}

#[test]
fn an_unused_result_and_a_volatile_null_are_not_told_apart() {
    let (db, module) = load(
        "declare ptr @strchr(ptr, i32)
        define void @f() {
          %slot = alloca i32
          %found = call ptr @strchr(ptr %slot, i32 0)
          store volatile i8 0, ptr null
          store volatile i8 1, ptr null
          ret void
        }",
    );
    let f = db.function(module, "f").unwrap().unwrap();
    let [slot, found] =
        ["slot", "found"].map(|it| Region::Object(db.value(f, it).unwrap().unwrap()));
    assert_eq!(db.may_alias(slot, found), Ok(Some(Unknown)));
    let code = db.instructions(f).unwrap();
    let answer = db.may_alias(Region::AccessedBy(code[2]), Region::AccessedBy(code[3]));
    assert_eq!(answer, Ok(Some(Overlaps)));
}

#[test]
fn alias_scopes_hold_within_one_declaration() {
    let text = |end: &str| {
        format!(
            "define void @f(ptr %p, ptr %q, i1 %again) {{
              br label %body
            body:
              call void @llvm.experimental.noalias.scope.decl(metadata !2)
              %v = load i8, ptr %p, !alias.scope !2
              store i8 0, ptr %q, !noalias !2
              store i8 1, ptr %q, !noalias !4
              {end}
            done:
              ret void
            }}
            !0 = distinct !{{!0}}
            !1 = distinct !{{!1, !0}}
            !2 = !{{!1}}
            !3 = distinct !{{!3, !0}}
            !4 = !{{!3}}"
        )
    };
    let answers = |end| {
        let (db, module) = load(&text(end));
        let code = db.instructions(db.function(module, "f").unwrap().unwrap()).unwrap();
        [3, 4].map(|it| {
            db.may_alias(Region::AccessedBy(code[2]), Region::AccessedBy(code[it]))
                .unwrap()
                .unwrap()
        })
    };
    assert_eq!(answers("br label %done"), [DistinctScopes, Unknown]);
    assert_eq!(answers("br i1 %again, label %body, label %done"), [Unknown, Unknown]);
}

#[test]
fn a_load_that_is_not_redundant_names_what_lies_between() {
    let (db, module) = load(
        "define void @f(ptr %p, ptr %q) {
          %slot = alloca i8
          %before = load i8, ptr %p
          store i8 0, ptr %q
          store i8 0, ptr %slot
          %after = load i8, ptr %p
          %again = load i8, ptr %p
          ret void
        }",
    );
    let code = db.instructions(db.function(module, "f").unwrap().unwrap()).unwrap();
    let found = db.interference(code[4]).unwrap().unwrap();
    assert_eq!((found.earlier, found.write, found.answer), (code[1], code[2], Some(Unknown)));
    assert_eq!([1, 2, 5].map(|it| db.interference(code[it])), [Ok(None), Ok(None), Ok(None)]);
}
