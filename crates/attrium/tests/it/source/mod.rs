//! The source view, on the compilers' own output in `test-fixtures/source`.

mod edits;
mod functions;
mod program;
mod variables;

use crate::support::source::listing;

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../../../../../test-fixtures/source/", $name))
    };
}

const SIGNATURES: &str = fixture!("signatures.ll");
const OPTIMISED: &str = fixture!("signatures-optimised.ll");
const READS: &str = fixture!("reads.ll");
const KERNELS: &str = fixture!("kernels.ll");

/// The same module as LLVM 18 and earlier print it, with calls in place of records.
fn with_intrinsics(ir: &str) -> String {
    let line = |line: &str| match line.trim_start().strip_prefix("#dbg_") {
        Some(record) => {
            let (kind, operands) = record.split_once('(').unwrap();
            let (operands, location) =
                operands.strip_suffix(')').unwrap().rsplit_once(", ").unwrap();
            let operands = operands.replace(", !", ", metadata !");
            format!("  call void @llvm.dbg.{kind}(metadata {operands}), !dbg {location}\n")
        }
        None => format!("{line}\n"),
    };
    ir.lines().map(line).collect()
}

#[test]
fn intrinsics_give_what_records_give() {
    for ir in [SIGNATURES, READS, KERNELS] {
        let [new, old] = [ir, &with_intrinsics(ir)].map(|ir| {
            let (db, module) = crate::support::load(ir);
            db.map_functions(&db.functions(module).unwrap(), listing).unwrap()
        });
        assert_eq!(new, old);
    }
}
