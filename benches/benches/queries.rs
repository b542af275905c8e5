//! The cost of loading, of analysing from cold, and of one edit.
//!
//! The input is generated, unless `ATTRIUM_BENCH_FILE` names a module.

use attrium::{Database, Module};
use attrium_benches::graphs::Shape;
use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn load(text: String) -> (Database, Module) {
    let mut db = Database::new();
    let module = db.add_module("bench.ll", text).unwrap();
    (db, module)
}

fn analyze((db, module): (Database, Module)) -> (Database, Module) {
    db.map_functions(&db.functions(module).unwrap(), |db, f| db.deduce_attrs(f)).unwrap();
    (db, module)
}

fn queries(criterion: &mut Criterion) {
    let text = match std::env::var_os("ATTRIUM_BENCH_FILE") {
        Some(file) => std::fs::read_to_string(file).unwrap(),
        None => Shape::Chain.module(2000),
    };
    let (mut db, module) = analyze(load(text.clone()));
    assert_eq!(db.diagnostics(module).unwrap(), []);

    let mut cold = criterion.benchmark_group("cold");
    cold.throughput(Throughput::Bytes(text.len() as u64)).sample_size(20);
    cold.bench_function("load", |b| b.iter_batched(|| text.clone(), load, BatchSize::PerIteration));
    cold.bench_function("attrs", |b| {
        b.iter_batched(|| load(text.clone()), analyze, BatchSize::PerIteration)
    });
    cold.finish();

    let functions = db.functions(module).unwrap();
    let function = functions[functions.len() / 2];
    let at = db.instruction_range(db.instructions(function).unwrap()[0]).unwrap().start;
    let before = db.deduce_attrs(function).unwrap();
    let line = "store volatile i8 0, ptr inttoptr (i64 4096 to ptr)\n";
    criterion.bench_function("edit and undo", |b| {
        b.iter(|| {
            db.edit(module, at..at, line).unwrap();
            db.deduce_attrs(function).unwrap();
            db.edit(module, at..at + line.len(), "").unwrap();
            assert!(db.deduce_attrs(function).unwrap() == before);
        });
    });
}

criterion_group!(benches, queries);
criterion_main!(benches);
