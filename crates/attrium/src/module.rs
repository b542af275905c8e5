//! Modules, their text, and lines and columns.

use std::ops::Range;

use attrium_db::state::{ModuleData, ModuleId};
use attrium_db::text::Document;

use crate::{Error, Result, Snapshot};

/// A handle to a module. It is valid until the module is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Module {
    pub(crate) serial: u64,
    pub(crate) id: ModuleId,
}

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnUnit {
    /// Bytes.
    Utf8,
    /// UTF-16 code units, as most editors do.
    Utf16,
    /// Unicode scalar values.
    Char,
}

impl ColumnUnit {
    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Char => 1,
        }
    }
}

/// A place in a module's text. Both parts count from zero, and `\n`, `\r\n` or `\r` ends a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct LineColumn {
    /// The number of line endings before it.
    pub line: u32,
    /// Its distance from the start of the line, in some [`ColumnUnit`].
    pub column: u32,
}

impl LineColumn {
    /// The place at `column` of `line`.
    pub fn new(line: u32, column: u32) -> Self {
        Self { line, column }
    }
}

impl Snapshot {
    /// Every module, in the order in which they were added.
    pub fn modules(&self) -> Vec<Module> {
        let slots = self.db.state().modules();
        let mut modules: Vec<Module> = slots.filter_map(|id| self.module_handle(id)).collect();
        modules.sort_unstable();
        modules
    }

    /// The number of [modules](Self::modules), in constant time.
    pub fn module_count(&self) -> usize {
        self.db.state().module_count()
    }

    /// Whether the modules are [linked](crate::Database::set_linked).
    pub fn is_linked(&self) -> bool {
        self.db.state().is_linked
    }

    /// Whether replaceable bodies are [trusted](crate::Database::set_as_written).
    pub fn is_as_written(&self) -> bool {
        self.db.state().is_as_written
    }

    /// Whether ODR bodies are [trusted](crate::Database::set_trusts_odr).
    pub fn trusts_odr(&self) -> bool {
        self.db.state().trusts_odr
    }

    /// Whether `!tbaa` is [ignored](crate::Database::set_ignores_tbaa).
    pub fn ignores_tbaa(&self) -> bool {
        self.db.state().ignores_tbaa
    }

    /// The name that the module was added with.
    pub fn module_name(&self, module: Module) -> Result<&str> {
        Ok(&self.module_data(module)?.name)
    }

    /// A copy of the module's whole text.
    pub fn text(&self, module: Module) -> Result<String> {
        self.text_in(module, 0..self.text_len(module)?)
    }

    /// A copy of part of the module's text.
    pub fn text_in(&self, module: Module, range: Range<usize>) -> Result<String> {
        let document = self.document_with(module, &range)?;
        let mut text = String::with_capacity(range.len());
        text.extend(document.pieces(range));
        Ok(text)
    }

    /// The length of the module's text in bytes.
    pub fn text_len(&self, module: Module) -> Result<usize> {
        Ok(self.module_data(module)?.document.len())
    }

    /// One more than the number of line endings.
    pub fn line_count(&self, module: Module) -> Result<usize> {
        Ok(self.module_data(module)?.document.line_count())
    }

    /// Where `offset` is.
    pub fn line_column(
        &self,
        module: Module,
        offset: usize,
        unit: ColumnUnit,
    ) -> Result<LineColumn> {
        let document = self.document_with(module, &(offset..offset))?;
        let line = document.line_of(offset);
        let before = document.line_start(line).unwrap_or(offset)..offset;
        Ok(LineColumn::new(line as u32, document.width(before, |c| unit.width(c)) as u32))
    }

    /// The offset of `place`. A column past the end of its line means that end, a line past the last
    /// means the end of the text, and a column inside a character means its start.
    pub fn offset(&self, module: Module, place: LineColumn, unit: ColumnUnit) -> Result<usize> {
        let document = &self.module_data(module)?.document;
        let Some(mut offset) = document.line_start(place.line as usize) else {
            return Ok(document.len());
        };
        let mut column = 0;
        for character in document.pieces(offset..document.len()).flat_map(str::chars) {
            column += unit.width(character);
            if matches!(character, '\n' | '\r') || column > place.column as usize {
                break;
            }
            offset += character.len_utf8();
        }
        Ok(offset)
    }

    pub(crate) fn module_handle(&self, id: ModuleId) -> Option<Module> {
        Some(Module { id, serial: self.db.state().module(id).serial? })
    }

    pub(crate) fn module_data(&self, module: Module) -> Result<&ModuleData> {
        self.db.state().module_with_serial(module.id, module.serial).ok_or(Error::ModuleRemoved)
    }

    /// The module's text, provided that `range` is a range of it.
    pub(crate) fn document_with(&self, module: Module, range: &Range<usize>) -> Result<&Document> {
        let document = &self.module_data(module)?.document;
        let is_valid = range.start <= range.end
            && document.is_boundary(range.start)
            && document.is_boundary(range.end);
        is_valid.then_some(document).ok_or_else(|| Error::InvalidRange(range.clone()))
    }
}
