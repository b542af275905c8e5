//! Problems in a module's text.

use std::ops::Range;

use attrium_ir as ir;

use crate::{Error, Function, Module, Result, Snapshot};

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

    fn of(found: ir::Diagnostic) -> Self {
        let severity = match found.severity {
            ir::Severity::Error => Severity::Error,
            ir::Severity::Warning => Severity::Warning,
        };
        Self { severity, range: found.range.into(), message: found.message }
    }
}

impl Snapshot {
    /// Every problem in the module, in the order of the text.
    pub fn diagnostics(&self, module: Module) -> Result<Vec<Diagnostic>> {
        self.module_data(module)?;
        let found = self.db.diagnostics(module.id).map_err(Error::cancelled)?;
        Ok(found.into_iter().map(Diagnostic::of).collect())
    }

    /// The problems in one function, in the order of the text.
    pub fn function_diagnostics(&self, function: Function) -> Result<Vec<Diagnostic>> {
        let (symbol, item) = self.resolve(function)?;
        let found = self.db.item_diagnostics(symbol, item).map_err(Error::cancelled)?;
        Ok(found.into_iter().map(Diagnostic::of).collect())
    }
}
