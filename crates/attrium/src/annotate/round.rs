//! One round of annotating.

use attrium_db::queries::{self, ModuleResolver};
use attrium_ir::{SymbolKind, header_syntax};

use super::groups::Groups;
use super::header::HeaderRewriter;
use super::{LlvmGeneration, TextEdit};
use crate::{Error, Module, Result, Snapshot};

impl Snapshot {
    /// The edits that write what can be deduced from the text as it is.
    pub(super) fn round_of_edits(
        &self,
        module: Module,
        generation: LlvmGeneration,
    ) -> Result<Vec<TextEdit>> {
        let functions = &self.functions(module)?;
        if self.is_as_written() || self.trusts_odr() {
            return Err(Error::AsWritten);
        }
        // The text outlives the assumptions, and would not say that a fact rests on one.
        if self.db.state().has_assumptions() {
            return self
                .without_assumptions(module, |db, copy| db.round_of_edits(copy, generation));
        }
        let additions = self.map_functions(functions, |db, function| {
            let is_whole = db.is_definition(function)? && !db.is_broken(function)?;
            let new = db.deduce_attrs(function)?.beyond(&db.written_attrs(function)?);
            // Beside an attribute that the body contradicts, true facts would add up to a stronger false one.
            let adds =
                is_whole && !new.is_empty() && db.contradicted_attributes(function)?.is_empty();
            Ok(adds.then_some(new))
        })?;
        let (mut edits, mut groups) = (Vec::new(), Groups::new(self.module_data(module)?));
        for (&function, new) in functions.iter().zip(additions) {
            let (Some(new), placed) = (new, self.function_item(function)?) else { continue };
            self.read_function(function, |db, symbol| {
                let SymbolKind::Function(header) = &queries::header(db, symbol)?.kind else {
                    return None;
                };
                let syntax =
                    header_syntax(placed.item.text(), &ModuleResolver::around(db, symbol))?;
                HeaderRewriter { placed, header, generation, edits: &mut edits }.rewrite(
                    &syntax,
                    &new,
                    &mut groups,
                );
                Some(())
            })?;
        }
        edits.append(&mut groups.edits);
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        Ok(edits)
    }
}
