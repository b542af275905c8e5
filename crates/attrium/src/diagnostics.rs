//! Problems in a module's text.

use std::ops::Range;

use attrium_ir as ir;

use crate::{Error, Function, Module, Name, Result, Snapshot};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The text is not valid IR.
    Error,
    /// The text may be valid, but facts are lost: what is not understood is taken to do anything.
    Warning,
}

/// A problem in a module's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The bytes of the module that it is about.
    pub range: Range<usize>,
    /// One line, which may quote the text.
    pub message: String,
}

impl Diagnostic {
    /// A warning of the caller's own, to be shown among the module's.
    pub fn warning(range: Range<usize>, message: String) -> Self {
        Self { severity: Severity::Warning, range, message }
    }
}

impl Snapshot {
    /// Every problem in the module, in the order of the text.
    pub fn diagnostics(&self, module: Module) -> Result<Vec<Diagnostic>> {
        self.module_data(module)?;
        let found = self.db.diagnostics(module.id).map_err(Error::cancelled)?;
        Ok(found.into_iter().map(|found| self.diagnostic(module, found)).collect())
    }

    /// The problems in one function, in the order of the text.
    pub fn function_diagnostics(&self, function: Function) -> Result<Vec<Diagnostic>> {
        let (symbol, item) = self.resolve(function)?;
        let found = self.db.item_diagnostics(symbol, item).map_err(Error::cancelled)?;
        Ok(found.into_iter().map(|found| self.diagnostic(function.module(), found)).collect())
    }

    fn diagnostic(&self, module: Module, found: ir::Diagnostic) -> Diagnostic {
        let severity = match found.severity {
            ir::Severity::Error => Severity::Error,
            ir::Severity::Warning => Severity::Warning,
        };
        let message = self.demangled_message(module, &found).unwrap_or(found.message);
        Diagnostic { severity, range: found.range.into(), message }
    }

    /// For a message that starts with the symbol that it points at.
    fn demangled_message(&self, module: Module, found: &ir::Diagnostic) -> Option<String> {
        found.message.starts_with("`@").then_some(())?;
        let spelling = self.text_in(module, found.range.into()).ok()?;
        let rest = found.message.strip_prefix(&ir::Quoted(&spelling).to_string())?;
        let name = Name::with_sigil(&spelling);
        name.demangled().map(|_| name.in_message() + rest)
    }
}
