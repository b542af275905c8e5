//! Any text parses and analyses without a panic, and every diagnostic points into it.

#![no_main]

use attrium_fuzz::support::report;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let standalone = attrium_ir::Module::parse(&text);
    for (id, _) in standalone.symbols().filter(|(_, symbol)| symbol.body.is_some()) {
        standalone.source_map(id);
    }

    let mut db = attrium::Database::new();
    let module = db.add_module("fuzz.ll", &*text).unwrap();
    for diagnostic in db.diagnostics(module).unwrap() {
        assert!(text.get(diagnostic.range.clone()).is_some(), "{diagnostic:?} is outside the text");
    }
    report(&db);
});
