//! The concepts that all analyses share, each asked directly.

use std::fmt::Write;
use std::sync::Arc;

use attrium_domain::Location;
use attrium_ir::{
    Cfg, ControlFlow, DataLayout, Dominators, Initializer, Module, SymbolId, VerifiedBody,
};
use expect_test::{Expect, expect};

use crate::calls::{CallRoles, Calls};
use crate::equivalences::{Accesses, Region};
use crate::globals::PrivateGlobals;
use crate::ids::{InstId, Value};
use crate::liveness::{LiveBody, Liveness};
use crate::memory::{AccessTags, Inputs, merge};
use crate::nullness::Nullness;
use crate::pointers::{Origins, StoredValues};
use crate::poison::{is_never_undef, is_never_undef_or_poison};
use crate::prepare::prepare;
use crate::proofs::Proofs;
use crate::summary::WrittenOnly;
use crate::symbols::{ModuleTraits, SymbolFacts, Symbols};
use crate::tables::TableLoad;

struct Fixture(Module, Vec<SymbolFacts>);

impl Symbols for Fixture {
    fn facts(&self, symbol: SymbolId) -> &SymbolFacts {
        &self.1[symbol.0 as usize]
    }

    fn initializer(&self, symbol: SymbolId) -> Option<&Initializer> {
        self.0[symbol].initializer.as_ref()
    }

    fn data_layout(&self) -> &DataLayout {
        self.0.layout()
    }
}

impl Fixture {
    fn new(text: &str) -> Self {
        let (module, traits) = (Module::parse(text), ModuleTraits::default());
        assert_eq!(module.diagnostics(), []);
        let facts = module
            .symbols()
            .map(|(_, it)| SymbolFacts::new(&it.name, it.header.as_ref(), &traits, None));
        let facts = facts.collect();
        Self(module, facts)
    }
}

/// Describes each instruction of `@f` whose line ends in `; ?`. No line there may be blank.
#[track_caller]
fn check(
    text: &str,
    describe: impl Fn(LiveBody<'_>, &Fixture, InstId) -> String,
    expected: Expect,
) {
    let fixture = Fixture::new(text);
    let body = fixture.0[fixture.0.find("f").unwrap()].body.clone().unwrap();
    let cfg = Arc::new(Cfg::new(&body));
    let flow = ControlFlow { dominators: Arc::new(Dominators::new(&body, &cfg)), cfg };
    let prepared = prepare(&VerifiedBody { body: Arc::clone(&body), flow }, &fixture, true);
    let calls = Calls::new(&prepared, &WrittenOnly);
    let liveness = Liveness::new(&prepared, &calls, &Proofs::default());
    let lines = text.lines().skip_while(|line| !line.contains("@f(")).skip(1);
    let mut found = String::new();
    for (line, (inst, _)) in lines.filter(|line| !line.ends_with(':')).zip(body.insts.iter()) {
        if let Some(line) = line.strip_suffix(" ; ?") {
            let live = LiveBody::new(&prepared, &calls, &liveness);
            writeln!(
                found,
                "{}: {}",
                line.trim(),
                describe(live, &fixture, prepared.promoted(inst))
            )
            .unwrap();
        }
    }
    expected.assert_eq(&found);
}

#[test]
fn a_table_is_read_at_every_offset_that_an_index_can_give() {
    check(
        "@t = constant [6 x i8] [i8 0, i8 1, i8 2, i8 3, i8 4, i8 5]
        define void @f(i64 %i) {
          %row = getelementptr inbounds [3 x i8], ptr @t, i64 %i, i64 1
          %wrapping = getelementptr [3 x i8], ptr @t, i64 %i
          load i8, ptr %row ; ?
          load i8, ptr %wrapping ; ?
          ret void
        }",
        |live, symbols, load| {
            let table = TableLoad::of(live.prepared, load).unwrap();
            table.entries(symbols, 0..=u64::MAX).unwrap().len().to_string()
        },
        expect![[r#"
            load i8, ptr %row: 2
            load i8, ptr %wrapping: 6
        "#]],
    );
}

#[test]
fn a_call_is_its_callee_its_site_and_its_bundles() {
    check(
        r#"declare ptr @id(ptr returned) nounwind memory(none)
        declare void @low(ptr) null_pointer_is_valid memory(argmem: write) nosync
        define void @f(ptr %p) {
          call ptr @id(ptr %p) ; ?
          call ptr @id(ptr %p) [ "deopt"() ] ; ?
          call ptr @id(ptr %p) [ "deactivation-symbol"(ptr %p) ] ; ?
          call void @low(ptr %p) ; ?
          call void %p() memory(read) ; ?
          ret void
        }"#,
        |live, _, call| {
            let role = CallRoles::new(live.prepared, live.calls).role(live.body, call);
            format!(
                "{role:?}, other memory: {}",
                live.call(call).unwrap().memory.get(Location::Other)
            )
        },
        expect![[r#"
            call ptr @id(ptr %p): Returns(0), other memory: none
            call ptr @id(ptr %p) [ "deopt"() ]: Other, other memory: read
            call ptr @id(ptr %p) [ "deactivation-symbol"(ptr %p) ]: Other, other memory: readwrite
            call void @low(ptr %p): Other, other memory: write
            call void %p() memory(read): Other, other memory: read
        "#]],
    );
}

#[test]
fn nullness_comes_from_definitions_accesses_and_tests() {
    check(
        "define void @f(ptr sret(i8) %out, ptr %p, ptr %q, ptr %r) {
          getelementptr inbounds i8, ptr %out, i64 0 ; ?
          getelementptr nuw i8, ptr %p, i64 1 ; ?
          getelementptr i8, ptr %out, i64 1 ; ?
          inttoptr i64 4096 to ptr ; ?
          store volatile i8 0, ptr %r
          store i8 0, ptr %p
          %test = icmp eq ptr %q, null
          br i1 %test, label %out.of.it, label %on
        on:
          select i1 %test, ptr %p, ptr %q ; ?
          select i1 %test, ptr %p, ptr %r ; ?
          ret void
        out.of.it:
          ret void
        }",
        |live, _, inst| {
            Nullness { live, stored: &StoredValues::default() }
                .is_nonnull(Value::Inst(inst), inst)
                .to_string()
        },
        expect![[r#"
            getelementptr inbounds i8, ptr %out, i64 0: true
            getelementptr nuw i8, ptr %p, i64 1: true
            getelementptr i8, ptr %out, i64 1: false
            inttoptr i64 4096 to ptr: true
            select i1 %test, ptr %p, ptr %q: true
            select i1 %test, ptr %p, ptr %r: false
        "#]],
    );
}

#[test]
fn flags_make_poison_and_only_inputs_make_undef() {
    check(
        "define void @f(i8 noundef %good, i8 %any) {
        entry:
          br label %loop
        loop:
          %count = phi i8 [ %good, %entry ], [ %next, %loop ] ; ?
          %next = call i8 @llvm.umax.i8(i8 %count, i8 1) ; ?
          add nsw i8 %good, 1 ; ?
          shl i8 1, %good ; ?
          add i8 %good, %any ; ?
          freeze i8 undef ; ?
          br label %loop
        }",
        |live, _, inst| match Value::Inst(inst) {
            value if is_never_undef_or_poison(live.prepared, value) => "defined".into(),
            value if is_never_undef(live.prepared, value) => "may be poison".into(),
            _ => "may be undef".into(),
        },
        expect![[r#"
            %count = phi i8 [ %good, %entry ], [ %next, %loop ]: defined
            %next = call i8 @llvm.umax.i8(i8 %count, i8 1): defined
            add nsw i8 %good, 1: may be poison
            shl i8 1, %good: may be poison
            add i8 %good, %any: may be undef
            freeze i8 undef: defined
        "#]],
    );
}

#[test]
fn an_origin_has_kinds_and_perhaps_one_object() {
    check(
        "@g = global i8 0
        declare ptr @strchr(ptr, i32)
        declare ptr @malloc(i64)
        define void @f(ptr noalias %own, ptr %p, i1 %c) {
          %found = call ptr @strchr(ptr %own, i32 0) ; ?
          call ptr @strchr(ptr %found, i32 0) ; ?
          select i1 %c, ptr %own, ptr null ; ?
          select i1 %c, ptr %p, ptr @g ; ?
          select i1 %c, ptr %p, ptr %own ; ?
          %block = call ptr @malloc(i64 1) ; ?
          store i8 0, ptr %block
          getelementptr i8, ptr null, i64 1 ; ?
          ret void
        }",
        |live, _, inst| {
            let origin =
                Origins::new(live, &StoredValues::default()).of(live.prepared, Value::Inst(inst));
            let kinds: Vec<_> = origin.kinds.iter_names().map(|(name, _)| name).collect();
            format!("{} {:?}", kinds.join("+"), origin.object)
        },
        expect![[r#"
            %found = call ptr @strchr(ptr %own, i32 0): ARGUMENT Local(Param(0))
            call ptr @strchr(ptr %found, i32 0): UNKNOWN Any
            select i1 %c, ptr %own, ptr null: ARGUMENT Local(Param(0))
            select i1 %c, ptr %p, ptr @g: GLOBAL+ARGUMENT NonLocal
            select i1 %c, ptr %p, ptr %own: ARGUMENT Any
            %block = call ptr @malloc(i64 1): FRESH Local(Inst(Idx::<PreparedInst>(5)))
            getelementptr i8, ptr null, i64 1: UNKNOWN Any
        "#]],
    );
}

#[test]
fn aliasing_gives_its_rule() {
    check(
        "@byte = global i8 0
        declare void @keep(ptr)
        declare void @fill(ptr captures(none)) nosync memory(argmem: write)
        define void @f(ptr %p) {
          %slot = alloca [2 x i32]
          store i32 0, ptr %slot
          %half = getelementptr i8, ptr %slot, i64 2
          %next = getelementptr i8, ptr %slot, i64 4
          store i32 0, ptr %half ; ?
          store i32 0, ptr %next ; ?
          %early = load ptr, ptr %p ; ?
          call void @keep(ptr %p) ; ?
          call void @fill(ptr %slot) ; ?
          call void @keep(ptr %slot)
          %late = load ptr, ptr %p
          store i32 0, ptr %early ; ?
          store i32 0, ptr %late ; ?
          store i128 0, ptr %late ; ?
          call void @keep(ptr %p) ; ?
          ret void
        }",
        |LiveBody { prepared, calls, .. }, symbols, inst| {
            let (calls, tags) = (&CallRoles::new(prepared, calls), &AccessTags::default());
            let (inputs, inst) = (
                Inputs { prepared, calls, tags, symbols, globals: PrivateGlobals::NONE },
                prepared.original(inst).unwrap(),
            );
            let written = symbols.0[symbols.0.find("f").unwrap()].body.as_ref().unwrap();
            let (accesses, slot) =
                (Accesses::new(inputs), Region::AccessedBy(attrium_ir::Index::at(1)));
            match accesses.alias(inputs, written, [slot, Region::AccessedBy(inst)]) {
                Some(alias) => format!("{alias:?}"),
                None => format!("{:?}", accesses.touches(inputs, written, inst, slot).unwrap()),
            }
        },
        expect![[r#"
            store i32 0, ptr %half: Overlaps
            store i32 0, ptr %next: ApartInOneObject
            %early = load ptr, ptr %p: DistinctObjects
            call void @keep(ptr %p): [Apart(NotEscaped), Apart(NotEscaped)]
            call void @fill(ptr %slot): [Never, ThroughArgument]
            store i32 0, ptr %early: NotEscaped
            store i32 0, ptr %late: Unknown
            store i128 0, ptr %late: TooSmall
            call void @keep(ptr %p): [Shared, Shared]
        "#]],
    );
}

#[test]
fn memory_merges_only_where_versions_differ() {
    let merged = [&[3, 3][..], &[3, 9], &[3, 5], &[]].map(|edges| merge(9, edges.iter().copied()));
    assert_eq!(merged, [3, 3, 9, 9]);
}
