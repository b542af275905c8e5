//! Any text parses and analyses without a panic, and every diagnostic points into it. Wider spacing, which
//! turns off the parser's shortcuts, changes nothing.

#![no_main]

use attrium_fuzz::support::report;
use attrium_ir::Module;
use attrium_syntax::{Lexer, split};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let standalone = Module::parse(&text);
    for (id, _) in standalone.symbols().filter(|(_, symbol)| symbol.body.is_some()) {
        standalone.source_map(id);
    }
    let spaced = Module::parse(&widely_spaced(&text));
    assert_eq!(messages(&standalone), messages(&spaced));
    for ((_, ours), (_, theirs)) in standalone.symbols().zip(spaced.symbols()) {
        assert_eq!(ours.body, theirs.body);
    }

    let mut db = attrium::Database::new();
    let module = db.add_module("fuzz.ll", &*text).unwrap();
    for diagnostic in db.diagnostics(module).unwrap() {
        assert!(text.get(diagnostic.range.clone()).is_some(), "{diagnostic:?} is outside the text");
    }
    // Asking everything takes many times as long as parsing, which would leave the parser few runs.
    if bytes.len() % 16 == 0 {
        report(&db);
    }
});

fn messages(module: &Module) -> Vec<&str> {
    module.diagnostics().iter().map(|diagnostic| &*diagnostic.message).collect()
}

/// Doubles each space that follows a token.
fn widely_spaced(text: &str) -> String {
    let mut spaced = String::new();
    for item in split(text) {
        let (item, mut copied) = (&text[item.range], 0);
        let ends = Lexer::new(item).map(|token| token.end() as usize);
        for end in ends.filter(|&end| item[end..].starts_with(' ')) {
            spaced += &item[copied..=end];
            copied = end;
        }
        spaced += &item[copied..];
    }
    spaced
}
