//! The parser and the verifier, from IR to text.

mod binary_ranges;
mod contents;
mod diagnostics;
mod dominators;
mod layout;
mod limits;
mod loops;
mod lowering;
mod newer;

use std::sync::Arc;

use attrium_ir::{Body, Module};

/// A line for each diagnostic, with the start of the text that it points at.
fn diagnostics(text: &str) -> String {
    let module = Module::parse(text);
    let lines = module.diagnostics().iter().map(|found| {
        let line = text[..found.range.start().into()].matches('\n').count() + 1;
        format!("{line}: {:?} at {:.30}: {}\n", found.severity, &text[found.range], found.message)
    });
    lines.collect()
}

/// The body of `@f` in a module that has no errors.
fn body(text: &str) -> Arc<Body> {
    let module = Module::parse(text);
    let body = module[module.find("f").unwrap()].body.clone();
    body.unwrap_or_else(|| panic!("{}", diagnostics(text)))
}
