//! Writes deduced attributes back into a module's text, as edits that touch nothing else.

mod evidence;
mod generation;
mod groups;
mod header;

use std::ops::Range;

use attrium_db::queries::{self, ModuleResolver};
use attrium_ir::{SymbolKind, header_syntax};

pub use self::generation::LlvmGeneration;
use self::groups::Groups;
use self::header::HeaderRewriter;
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

/// Two or three are enough for real programs. The limit keeps the cost linear for any.
const MAX_ROUNDS: usize = 32;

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
        for _ in 0..MAX_ROUNDS {
            let edits = self.edits_for(module, &self.functions(module)?, generation)?;
            if edits.is_empty() {
                break;
            }
            self.set_text(module, self.text_after(module, &edits)?)?;
        }
        Ok(())
    }
}

impl Snapshot {
    /// The edits that add its deduced attributes to one definition, in the order of the text and without overlap.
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
        self.edits_for(function.module(), &[function], generation)
    }

    /// The [annotation edits](Self::annotation_edits) of every definition, as one list.
    pub fn module_annotation_edits(
        &self,
        module: Module,
        generation: LlvmGeneration,
    ) -> Result<Vec<TextEdit>> {
        self.edits_for(module, &self.functions(module)?, generation)
    }

    /// The module's text with `edits` made.
    fn text_after(&self, module: Module, edits: &[TextEdit]) -> Result<String> {
        let document = &self.module_data(module)?.document;
        let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
        let (mut text, mut copied) = (String::with_capacity(document.len() + added), 0);
        for edit in edits {
            text.extend(document.pieces(copied..edit.range.start));
            text.push_str(&edit.text);
            copied = edit.range.end;
        }
        text.extend(document.pieces(copied..document.len()));
        Ok(text)
    }

    fn edits_for(
        &self,
        module: Module,
        functions: &[Function],
        generation: LlvmGeneration,
    ) -> Result<Vec<TextEdit>> {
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
