//! The search through all modules.

use rustc_hash::FxHashSet;

use super::path::tokens;
use super::pattern::{Fit, family};
use crate::name::candidate_names;
use crate::{Function, FunctionAlias, Name, Result, Snapshot};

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
    /// A symbol beats a whole path, which beats the end of one. Among equals, definitions beat declarations. The name of
    /// an [alias](Self::function_aliases) finds its target.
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
        let spellings = candidate_names(name, '@').map(|spelling| Name::global(&spelling));
        let is_named =
            |it: &&FunctionAlias| spellings.iter().any(|s| s.as_str() == it.name.as_str());
        let (mut symbols, mut aliases) = (Vec::new(), Vec::new());
        for module in self.modules() {
            if let Some(function) = self.function(module, name)? {
                symbols.push(function);
                continue;
            }
            let own = self.function_aliases(module)?;
            symbols.extend(own.iter().find(is_named).map(|alias| alias.target));
            aliases.extend(own);
        }
        if !symbols.is_empty() {
            return Ok(FunctionSearch::Found(self.preferring_definitions(symbols)));
        }

        let mut fits = self.fits(name.strip_prefix('@').unwrap_or(name), aliases)?;
        fits.sort_by_key(|&(fit, ..)| fit);
        let best = fits.first().map(|&(fit, ..)| fit).filter(|fit| !matches!(fit, Fit::Near(_)));
        let mut seen = FxHashSet::default();
        fits.retain(|&(fit, it, _)| best.is_none_or(|best| fit == best) && seen.insert(it));
        let functions = fits.iter().map(|&(_, function, _)| function).collect();
        if best.is_none() {
            return Ok(FunctionSearch::Missing(functions));
        }

        let functions = self.preferring_definitions(functions);
        let kept: FxHashSet<_> = functions.iter().collect();
        let names = fits.iter().filter(|(_, function, _)| kept.contains(function));
        let families: Vec<_> = names.map(|(.., name)| family(name)).collect();
        Ok(match families.iter().all(|family| *family == families[0]) {
            true => FunctionSearch::Found(functions),
            false => FunctionSearch::Ambiguous(functions),
        })
    }

    /// Each function with the name that fits, which may be an alias's.
    fn fits(
        &self,
        pattern: &str,
        aliases: Vec<FunctionAlias>,
    ) -> Result<Vec<(Fit, Function, Name)>> {
        let (pattern, mut fits) = (tokens(pattern), Vec::new());
        if pattern.is_empty() {
            return Ok(fits);
        }
        for module in self.modules() {
            for function in self.functions(module)?.into_iter().chain(self.declarations(module)?) {
                self.check_cancelled()?;
                let name = self.function_name(function)?;
                fits.extend(Fit::of(&pattern, &name).map(|fit| (fit, function, name)));
            }
        }
        for FunctionAlias { name, target, .. } in aliases {
            self.check_cancelled()?;
            // A near miss is shown by the function's own name, which need not be like the alias's.
            let fit = Fit::of(&pattern, &name).filter(|fit| !matches!(fit, Fit::Near(_)));
            fits.extend(fit.map(|fit| (fit, target, name)));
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
