//! Writes deduced attributes back into a module's text, as edits that touch nothing else.

mod edit;
mod evidence;
mod fixpoint;
mod generation;
mod groups;
mod header;
mod round;

use attrium_syntax::{Lexer, TokenKind};
use rustc_hash::FxHashSet;

pub use self::edit::TextEdit;
use self::fixpoint::{edited, edits_in};
pub use self::generation::LlvmGeneration;
use crate::{Database, Function, Module, Result, Snapshot};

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
    /// must not be written back, so there this fails with [`Error::AsWritten`](crate::Error::AsWritten).
    /// Nor is anything written that needs an [assumption](Database::assume).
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
}

/// Each `#N` in `text`.
fn group_names(text: &str) -> impl Iterator<Item = &str> {
    let groups = Lexer::new(text).filter(|token| token.kind == TokenKind::AttributeGroup);
    groups.map(|token| token.text(text))
}
