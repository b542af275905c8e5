//! Comparisons, edges, findings, explanations and graphs.

use attrium::{Comparand, Comparison, ConstraintKind, Error, Point, RangeFinding};
use expect_test::expect;

use super::{function, load};

const HOLE: &str = r#"
define i32 @f(i32 %x, i1 %flag) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %check, label %"ex\22it"
check:
  br i1 %flag, label %left, label %join
left:
  %above = add i32 %x, 20
  br label %join
join:
  %v = phi i32 [ %x, %check ], [ %above, %left ]
  %in_hole = icmp eq i32 %v, 15
  br i1 %in_hole, label %never, label %"ex\22it"
never:
  ret i32 1
"ex\22it":
  ret i32 0
}"#;

#[test]
fn each_incoming_edge_decides_what_the_merged_range_cannot() {
    let (db, module) = load(HOLE);
    let f = function(&db, module, "f");
    let value = |name| db.value(f, name).unwrap().unwrap();
    let block = |name| db.block(f, name).unwrap().unwrap();
    let (v, join) = (value("v"), Point::Block(block("join")));
    assert_eq!(db.constraint(v, join).unwrap().to_string(), "0..=29");
    assert_eq!(db.compare(v, Comparison::Eq, Comparand::Integer(15), join), Ok(Some(false)));
    assert_eq!(db.compare(v, Comparison::Eq, Comparand::Integer(5), join), Ok(None));
    assert_eq!(db.compare(v, Comparison::Eq, Comparand::Null, join), Ok(None));
    let edge = Point::Edge(block("left"), block("join"));
    assert_eq!(
        db.compare(value("x"), Comparison::Slt, Comparand::Value(value("above")), edge),
        Ok(Some(true))
    );

    let kind = |name, point| db.constraint(value(name), point).unwrap().kind();
    assert_eq!(kind("flag", edge), ConstraintKind::Constant);
    assert_eq!(kind("above", join), ConstraintKind::Unknown);
    assert_eq!(kind("x", Point::Edge(block("entry"), block("join"))), ConstraintKind::Unreachable);
    let findings = [
        RangeFinding::ConstantComparison(value("in_hole").instruction().unwrap(), false),
        RangeFinding::UnreachableBlock(block("never")),
    ];
    assert_eq!(db.range_findings(f).unwrap(), findings);
}

#[test]
fn handles_from_before_an_edit_are_refused() {
    let (mut db, module) = load(HOLE);
    let f = function(&db, module, "f");
    let old_block = db.block(f, "join").unwrap().unwrap();
    db.set_text(module, HOLE.replace("10", "11")).unwrap();
    let x = db.value(f, "x").unwrap().unwrap();
    assert_eq!(db.constraint(x, Point::Block(old_block)), Err(Error::FunctionEdited("f".into())));
}

#[test]
fn explanations_name_the_conditions() {
    let (db, module) = load(HOLE);
    let f = function(&db, module, "f");
    let explain = |block| {
        let point = Point::Block(db.block(f, block).unwrap().unwrap());
        let reasons = db.explain_constraint(db.value(f, "v").unwrap().unwrap(), point).unwrap();
        reasons.iter().map(|reason| format!("{reason}\n")).collect::<String>()
    };
    expect![[r#"
        %v in 0..=29 by `%v = phi i32 [ %x, %check ], [ %above, %left ]`
          %x in 0..=9 after the branch from %entry to %check, taken when `%small = icmp ult i32 %x, 10` is true
          %above in 20..=29 by `%above = add i32 %x, 20`
    "#]].assert_eq(&explain("join"));
    expect![[r#"
        control never follows the branch from %join to %never, taken when `%in_hole = icmp eq i32 %v, 15` is true
          %in_hole = false by `%in_hole = icmp eq i32 %v, 15`
            %v in 0..=29 by `%v = phi i32 [ %x, %check ], [ %above, %left ]`
              %x in 0..=9 after the branch from %entry to %check, taken when `%small = icmp ult i32 %x, 10` is true
              %above in 20..=29 by `%above = add i32 %x, 20`
    "#]].assert_eq(&explain("never"));
}

#[test]
fn the_graph_puts_constraints_on_edges() {
    let (db, module) = load(HOLE);
    expect![[r#"
        digraph cfg {
          graph [label="@f\l", labelloc=t, fontname=monospace];
          node [shape=box, fontname=monospace];
          edge [fontname=monospace];
          b0 [label="%entry:\l  %small = icmp ult i32 %x, 10\l  br i1 %small, label %check, label %\"ex\\22it\"\l"];
          b0 -> b1 [label="true\l%x in 0..=9\l"];
          b0 -> b5 [label="false\l%x >= 10 unsigned\l"];
          b1 [label="%check:\l  br i1 %flag, label %left, label %join\l"];
          b1 -> b2 [label="true\l%flag = true\l"];
          b1 -> b3 [label="false\l%flag = false\l"];
          b2 [label="%left:\l  %above = add i32 %x, 20  ; 20..=29\l  br label %join\l"];
          b2 -> b3 [label=""];
          b3 [label="%join:\l  %v = phi i32 [ %x, %check ], [ %above, %left ]  ; 0..=29\l  %in_hole = icmp eq i32 %v, 15  ; false\l  br i1 %in_hole, label %never, label %\"ex\\22it\"\l"];
          b3 -> b4 [label="never\l", style=dashed, color=gray50, fontcolor=gray50];
          b3 -> b5 [label="false\l"];
          b4 [label="%never: unreachable\l  ret i32 1\l", style=dashed, color=gray50, fontcolor=gray50];
          b5 [label="%\"ex\\22it\":\l  ret i32 0\l"];
        }
    "#]].assert_eq(&db.control_flow_dot(function(&db, module, "f")).unwrap().unwrap());
}

#[test]
fn a_comparison_is_explained_whether_or_not_it_is_decided() {
    let (db, module) = crate::support::load(
        "define void @f(i8 %a, i8 %b, i8 %c, i8 %d) {
          %first = icmp ult i8 %a, %b
          %second = icmp ule i8 %b, %c
          %both = and i1 %first, %second
          br i1 %both, label %in, label %out
        in:
          %decided = icmp ult i8 %a, %c
          %open = icmp ult i8 %a, %d
          %next = add nuw i8 %d, 1
          %twice = icmp ult i8 %d, %next
          ret void
        out:
          ret void
        }",
    );
    let f = db.function(module, "f").unwrap().unwrap();
    let reasons = ["decided", "open", "twice"].into_iter().flat_map(|name| {
        db.explain_constraint(db.value(f, name).unwrap().unwrap(), Point::Definition).unwrap()
    });
    expect![[r#"
        %decided = true by `%decided = icmp ult i8 %a, %c` and how its operands are related
          `%second = icmp ule i8 %b, %c` is true there
          `%first = icmp ult i8 %a, %b` is true there
          %a != -1 after the branch from %0 to %in, taken when `%both = and i1 %first, %second` is true
          %c != 0 after the branch from %0 to %in, taken when `%both = and i1 %first, %second` is true
        `%open = icmp ult i8 %a, %d` can go either way: nothing relates %a to %d closely enough
          %a != -1 after the branch from %0 to %in, taken when `%both = and i1 %first, %second` is true
          nothing is known of %d
        `%twice = icmp ult i8 %d, %next` can go either way: both sides come from one value that may be `undef`, which differs at each use
          nothing is known of %d
          %next != 0 by `%next = add nuw i8 %d, 1`
    "#]].assert_eq(&reasons.map(|reason| format!("{reason}\n")).collect::<String>());
}
