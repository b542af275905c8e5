//! Variables, and their ranges.

use expect_test::expect;

use super::{KERNELS, OPTIMISED, READS};
use crate::support::load;

fn reads(ir: &str) -> String {
    let (db, module) = load(ir);
    let functions = db.functions(module).unwrap().into_iter();
    let reads = functions.flat_map(|function| db.variable_reads(function).unwrap());
    reads.map(|read| format!("{} {}\n", read.location, read.range.about(read.name))).collect()
}

#[test]
fn clang_reads_are_loads() {
    expect![[r#"
        reads.c:9:7 trim is unknown
        reads.c:9:20 count is unknown
        reads.c:10:20 count >= 4000000001
        reads.c:12:22 count >= 4000000001
        reads.c:13:9 count >= 4000000001
        reads.c:13:27 width in 0..=3
        reads.c:15:15 trim >= -8
        reads.c:16:10 width >= 4000000001
        reads.c:16:18 later in -8..=127
        reads.c:19:41 n is unknown
        reads.c:19:41 n in 0..=9
        reads.c:22:7 a is unknown
        reads.c:5:10 bits = 7
        reads.c:23:14 a != 0
        reads.c:5:10 bits in 0..=3
        reads.c:27:7 on is unknown
        reads.c:28:10 mode = 200
    "#]]
    .assert_eq(&reads(READS));
}

/// `x` is read before the check on line 20, and the `x` that `y` copies is hidden on line 27.
#[test]
fn rustc_reads_are_uses_of_the_value() {
    expect![[r#"
        kernels.rs:20:12 x is unknown
        kernels.rs:20:5 x is unknown
        kernels.rs:31:13 x is unknown
        kernels.rs:15:16 hash is unknown
        kernels.rs:16:5 slot in 0..=15
        kernels.rs:16:5 slot in 0..=15
        kernels.rs:16:5 slot in 0..=15
        kernels.rs:37:13 x is unknown
        kernels.rs:39:5 k in 0..=7
        kernels.rs:39:5 copy in 0..=7
        kernels.rs:24:13 x is unknown
        kernels.rs:27:5 y in 0..=7
    "#]]
    .assert_eq(&reads(KERNELS));
}

#[test]
fn optimised_code_has_no_reads() {
    assert_eq!(reads(OPTIMISED), "");
}

#[test]
fn a_name_means_the_innermost_variable_declared_so_far() {
    let (db, module) = load(READS);
    let reads = db.variable_reads(db.function(module, "shadowed").unwrap().unwrap()).unwrap();
    let at = |line| {
        let instruction = reads.iter().find(|it| it.location.line == line).unwrap().instruction;
        let variables = db.variables_in_scope(instruction).unwrap().into_iter();
        let range = |name: &str| db.variable_range(instruction, name).unwrap().unwrap();
        variables.map(|it| format!("{}; ", range(&it.name).about(&it.name))).collect::<String>()
    };
    assert_eq!(at(9), "trim is unknown; count is unknown; ");
    assert_eq!(at(13), "width in 0..=3; trim >= -8; count >= 4000000001; ");
    assert!(at(16).starts_with("later in -8..=127; width >= 4000000001; trim"));
}

#[test]
fn a_value_record_holds_until_another_may_have_run() {
    let (db, module) = load(
        r#"define i8 @f(i8 %a, i1 %c) !dbg !0 {
          %low = and i8 %a, 3, !dbg !4
          #dbg_value(i8 %low, !2, !DIExpression(), !4)
          br i1 %c, label %then, label %end, !dbg !4
        then:
          #dbg_value(i8 9, !2, !DIExpression(), !4)
          br label %end, !dbg !4
        end:
          ret i8 %low, !dbg !4
        }
        !0 = distinct !DISubprogram(name: "f", file: !1, line: 1)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !DILocalVariable(name: "x", scope: !0, type: !3)
        !3 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
        !4 = !DILocation(line: 2, scope: !0)"#,
    );
    let function = db.function(module, "f").unwrap().unwrap();
    let instructions = db.instructions(function).unwrap().into_iter();
    let ranges = instructions.map(|it| db.variable_range(it, "x").unwrap().unwrap().to_string());
    assert_eq!(Vec::from_iter(ranges), ["unknown", "0..=3", "= 9", "unknown"]);
    assert_eq!(db.variable_reads(function).unwrap(), []);
}
