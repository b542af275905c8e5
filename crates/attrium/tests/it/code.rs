//! Operations, uses, control flow and callers.

use attrium::{Database, Error, Opcode};
use expect_test::{Expect, expect};

use crate::support::code::{callers, listing};
use crate::support::load;

fn check(ir: &str, expected: Expect) {
    let mut db = Database::new();
    let module = db.add_module("a.ll", ir).unwrap();
    expected.assert_eq(&listing(&db, db.function(module, "f").unwrap().unwrap()).unwrap());
}

#[test]
fn what_the_parser_folds_is_given_as_written() {
    check(
        "%pair = type { i32, [4 x i8] }
        @g = global i8 0
        declare void @llvm.dbg.value(metadata, metadata, metadata)
        define void @f(ptr %p, i64 %i, <2 x i64> %v, float %x) {
          %a = getelementptr inbounds %pair, ptr %p, i64 0, i32 1, i64 %i
          %b = getelementptr { i8, i8 }, ptr getelementptr (i8, ptr @g, i64 1), i64 %i, /* , */ i32 1, !x !{}
          %c = getelementptr [2 x i8], ptr %p, <2 x i64> <i64 0, i64 1>, <2 x i64> %v
          %d = alloca { i8, i8 }, i32 4, align 8, addrspace(5)
          %e = alloca i8, align 1
          %h = alloca i8, i64 %i
          call void @llvm.dbg.value(metadata ptr %p, metadata !{}, metadata !DIExpression())
          %j = atomicrmw volatile umax ptr %p, i64 %i seq_cst
          %k = icmp samesign ult <2 x i64> %v, zeroinitializer
          %l = fcmp nnan true float %x, 1.0
          %m = insertvalue %pair undef, i8 7, 1, 2
          %n = frobnicate i64 %i, 3, ptr @g
          ret void
        }",
        expect![[r#"
            %0: from [] to [] under []
              getelementptr <%p> <0> <1> <%i>
              getelementptr <getelementptr (i8, ptr @g, i64 1)> <%i> <1>
              getelementptr <%p> <<i64 0, i64 1>> <%v>
              alloca <4>
              alloca
              alloca <%i>
              atomicrmw umax <%p> <%i>
              icmp ult <%v> <zeroinitializer>
              fcmp true <%x> <1.0>
              insertvalue <undef> <7> <1> <2>
              unknown <%i> <@g>
              ret
        "#]],
    );
}

#[test]
fn calls_and_edges() {
    check(
        r#"@type = external global i8
        declare i32 @g(i32)
        define i32 @f(i32 %n, ptr %callee) personality ptr @g {
        entry:
          %a = tail call i32 %callee(i32 %n) [ "deopt"(i32 1) ]
          switch i32 %a, label %try [ i32 1, label %end i32 2, label %end ]
        try:
          %b = invoke i32 bitcast (i32 (i32)* @g to i32 (i64)*)(i64 3) to label %end unwind label %pad
        pad:
          %c = landingpad { ptr, i32 } cleanup catch i8* @type filter [1 x ptr] [ptr @type]
          resume { ptr, i32 } %c
        dead:
          br label %end
        end:
          %r = phi i32 [ 0, %entry ], [ 0, %entry ], [ %b, %try ], [ %n, %dead ]
          ret i32 %r
        }"#,
        expect![[r#"
            %entry: from [] to [%try %end %end] under []
              call <%n> <1> <%callee>
              switch <%a> <1> <2> %try %end %end
            %try: from [%entry] to [%end %pad] under [%entry]
              invoke <3> <bitcast (i32 (i32)* @g to i32 (i64)*)> %end %pad calls @g
            %pad: from [%try] to [] under [%try]
              landingpad <@type> <[ptr @type]>
              resume <%c>
            %dead: from [] to [%end] under []
              br %end
            %end: from [%entry %entry %try %dead] to [] under [%entry]
              phi <0> <0> <%b> <%n> %entry %entry %try %dead
              ret <%r>
        "#]],
    );
}

#[test]
fn every_instruction_of_the_fixtures_has_an_opcode() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-fixtures/cases");
    let mut count = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let Ok(text) = std::fs::read_to_string(entry.unwrap().path()) else { continue };
        let mut db = Database::new();
        let module = db.add_module("a.ll", text).unwrap();
        for function in db.functions(module).unwrap() {
            listing(&db, function).unwrap();
            if db.function_diagnostics(function).unwrap().is_empty() {
                for instruction in db.instructions(function).unwrap() {
                    assert_ne!(db.operation(instruction).unwrap().unwrap().opcode, Opcode::Unknown);
                    count += 1;
                }
            }
        }
    }
    assert!(count > 1000);
}

#[test]
fn dominance_is_about_one_function() {
    let body = "{ a: br label %b b: ret void c: br label %b }";
    let (db, module) = load(&format!("define void @f() {body}\ndefine void @g() {body}"));
    let blocks = |name| db.blocks(db.function(module, name).unwrap().unwrap()).unwrap();
    let (f, g) = (blocks("f"), blocks("g"));
    let pairs = [(f[0], f[1]), (f[1], f[1]), (f[1], f[0]), (f[0], f[2]), (f[0], g[1])];
    let found = pairs.map(|(above, below)| db.dominates(above, below).unwrap());
    assert_eq!(found, [true, true, false, false, false]);
}

#[test]
fn a_broken_function_claims_nothing_and_an_edited_one_refuses_old_handles() {
    let (mut db, module) = load("declare void @g(i8)");
    let text = "define void @f(i8 %n) { call void @g(i8 %n) ret void }";
    let f = db.add_function(module, text).unwrap();
    let (n, call) = (db.parameters(f).unwrap()[0], db.instructions(f).unwrap()[0]);
    let entry = db.blocks(f).unwrap()[0];
    db.remove_function(db.function(module, "g").unwrap().unwrap()).unwrap();
    assert_eq!((db.uses(n), db.operation(call)), (Ok(None), Ok(None)));
    assert_eq!((db.successors(entry), db.dominates(entry, entry)), (Ok(None), Ok(false)));
    db.replace_function(f, "define void @f() { ret void }").unwrap();
    assert_eq!(db.uses(n), Err(Error::FunctionEdited("f".into())));
}

#[test]
fn callers_cross_linked_modules() {
    let mut db = Database::new();
    let mut add = |name, text| db.add_module(name, text).unwrap();
    let a =
        add("a", "define void @f() { call void @f() ret void }\ndefine ptr @p() { ret ptr @f }");
    let b = add(
        "b",
        "declare void @f()
        define void @twice() { call void @f() call void @f() ret void }
        define void @broken() { call void @f() ret i8 }",
    );
    let c = add("c", "define internal void @f() { call void @f() ret void }");
    let of =
        |db: &Database, module| callers(db, db.function(module, "f").unwrap().unwrap()).unwrap();
    assert_eq!(of(&db, a), "a@f*1");
    db.set_linked(true);
    assert_eq!(of(&db, a), "a@f*1 b@broken*0 b@twice*2");
    assert_eq!(of(&db, b), "b@broken*0 b@twice*2 a@f*1");
    assert_eq!(of(&db, c), "c@f*1");

    db.log_reruns(true);
    let twice = db.function(b, "twice").unwrap().unwrap();
    db.replace_function(twice, "define void @twice() { call void @f() ret void }").unwrap();
    assert_eq!(of(&db, a), "a@f*1 b@broken*0 b@twice*1");
    let reruns = db.take_reruns().into_iter().filter(|rerun| rerun.query == "direct_calls");
    assert_eq!(reruns.map(|rerun| rerun.function).collect::<Vec<_>>(), [Some(twice)]);
}
