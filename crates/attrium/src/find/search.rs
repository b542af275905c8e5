//! The search through all modules.

use super::path::tokens;
use super::pattern::{Fit, family};
use crate::{Function, Result, Snapshot};

/// What [`Snapshot::find_functions`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FunctionSearch {
    /// One function, or its overloads, instances and copies in several modules. Never empty.
    Found(Vec<Function>),
    /// These fit equally well, and are in different scopes.
    Ambiguous(Vec<Function>),
    /// None fits. These have similar names, the nearest first; there may be none.
    Missing(Vec<Function>),
}

impl Snapshot {
    /// Looks in all modules for what a user means by `name`, as a debugger would. It may be a symbol, or the end of a
    /// C++ or Rust path, with or without generic arguments and parameters.
    ///
    /// A symbol beats a whole path, which beats the end of one. Among equals, definitions beat declarations.
    ///
    /// ```
    /// use attrium::FunctionSearch::{Found, Missing};
    ///
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "")?;
    /// let total = db.add_function(module, "declare i32 @_ZN1n5totalIiEET_PS1_(ptr)")?;
    /// assert_eq!(db.function_name(total)?.readable(), "int n::total<int>(int*)");
    /// assert_eq!(db.find_functions("total<int>")?, Found(vec![total]));
    /// assert_eq!(db.find_functions("totl")?, Missing(vec![total]));
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn find_functions(&self, name: &str) -> Result<FunctionSearch> {
        let mut symbols = Vec::new();
        for module in self.modules() {
            symbols.extend(self.function(module, name)?);
        }
        if !symbols.is_empty() {
            return Ok(FunctionSearch::Found(self.preferring_definitions(symbols)));
        }

        let mut fits = self.fits(name.strip_prefix('@').unwrap_or(name))?;
        fits.sort_by_key(|&(fit, _)| fit);
        let best = fits.first().map(|&(fit, _)| fit).filter(|fit| !matches!(fit, Fit::Near(_)));
        fits.retain(|&(fit, _)| best.is_none_or(|best| fit == best));
        let functions = fits.into_iter().map(|(_, function)| function).collect();
        if best.is_none() {
            return Ok(FunctionSearch::Missing(functions));
        }

        let functions = self.preferring_definitions(functions);
        let families = functions.iter().map(|&function| Ok(family(&self.function_name(function)?)));
        let families = families.collect::<Result<Vec<_>>>()?;
        Ok(match families.iter().all(|family| *family == families[0]) {
            true => FunctionSearch::Found(functions),
            false => FunctionSearch::Ambiguous(functions),
        })
    }

    fn fits(&self, pattern: &str) -> Result<Vec<(Fit, Function)>> {
        let (pattern, mut fits) = (tokens(pattern), Vec::new());
        for module in self.modules().into_iter().filter(|_| !pattern.is_empty()) {
            for function in self.functions(module)?.into_iter().chain(self.declarations(module)?) {
                self.check_cancelled()?;
                let fit = Fit::of(&pattern, &self.function_name(function)?);
                fits.extend(fit.map(|fit| (fit, function)));
            }
        }
        Ok(fits)
    }

    fn preferring_definitions(&self, mut functions: Vec<Function>) -> Vec<Function> {
        let is_definition = |&function: &Function| self.is_definition(function) == Ok(true);
        if functions.iter().any(is_definition) {
            functions.retain(is_definition);
        }
        functions
    }
}
