//! Writes deduced attributes back into a module's text, as edits that touch nothing else.

mod evidence;
mod generation;
mod groups;
mod header;
mod rounds;

use std::ops::Range;

use attrium_db::queries::{self, ModuleResolver};
use attrium_ir::{SymbolKind, header_syntax};
use attrium_syntax::{Lexer, TokenKind};
use rustc_hash::FxHashSet;

pub use self::generation::LlvmGeneration;
use self::groups::Groups;
use self::header::HeaderRewriter;
use self::rounds::{edited, edits_in};
use crate::{Database, Error, Function, Module, Result, Snapshot};

/// A change to a module's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextEdit {
    /// The bytes to replace, in the text as it was before any edit of the same list.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: String,
}

impl Database {
    /// Makes the [annotation edits](Snapshot::annotation_edits) of every definition in a module.
    ///
    /// An attribute that has been written can prove a further one, for example when a fact from a function's callers
    /// helps inside its body. So this repeats until nothing is left to add, for at most 32 rounds.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "define void @f(i8* %p) {\n  ret void\n}")?;
    /// let generation = db.llvm_generation(module)?;
    /// db.annotate(module, generation)?;
    /// assert!(db.text(module)?.contains("readnone nocapture %p)"));
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn annotate(&mut self, module: Module, generation: LlvmGeneration) -> Result<()> {
        self.annotate_from(self.round_of_edits(module, generation)?, module, generation, || Ok(()))
    }
}

impl Snapshot {
    /// The edits that [`Database::annotate`] would make to one definition, with the attribute groups that it then
    /// needs, in the order of the text and without overlap. This costs as much as annotating the whole module.
    ///
    /// They change only attributes, never weaken one, and leave out what `generation` cannot spell or its verifier
    /// would reject. A function that is broken, or that contradicts its own attributes, gets none.
    /// Facts from [as-written mode](crate::Database::set_as_written)
    /// must not be written back, so there this fails with [`Error::AsWritten`].
    pub fn annotation_edits(
        &self,
        function: Function,
        generation: LlvmGeneration,
    ) -> Result<Vec<TextEdit>> {
        let range = self.function_range(function)?;
        let mut edits = self.edits_of_all_rounds(function.module(), generation)?;
        let old = self.text_in(function.module(), range.clone())?;
        let text = edited(&old, range.start, edits_in(&edits, range.clone()));
        let groups: FxHashSet<&str> = group_names(&text).collect();
        let is_needed = |edit: &TextEdit| {
            edit.text.starts_with("attributes ")
                && group_names(&edit.text).any(|it| groups.contains(it))
        };
        edits.retain(|edit| range.contains(&edit.range.start) || is_needed(edit));
        Ok(edits)
    }

    /// The [annotation edits](Self::annotation_edits) of every definition, as one list.
    pub fn module_annotation_edits(
        &self,
        module: Module,
        generation: LlvmGeneration,
    ) -> Result<Vec<TextEdit>> {
        self.edits_of_all_rounds(module, generation)
    }

    /// The edits that write what can be deduced from the text as it is.
    fn round_of_edits(&self, module: Module, generation: LlvmGeneration) -> Result<Vec<TextEdit>> {
        let functions = &self.functions(module)?;
        if self.is_as_written() {
            return Err(Error::AsWritten);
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

/// Each `#N` in `text`.
fn group_names(text: &str) -> impl Iterator<Item = &str> {
    let groups = Lexer::new(text).filter(|token| token.kind == TokenKind::AttributeGroup);
    groups.map(|token| token.text(text))
}
