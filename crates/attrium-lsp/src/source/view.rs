//! What a request about a source file is answered from.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use attrium::source::{Location, Program, SourceFiles};
use attrium::{ColumnUnit, Function, Module, Result, Snapshot};
use attrium_ide::source::{Cursor, LineMap, line_ranges, word_at};
use attrium_project::{Files, Project};
use gen_lsp_types::{self as lsp, Uri};

use super::contracts::ContractFile;
use super::document::{Document, byte_of, column_of};
use super::ir_files::IrFiles;
use crate::uri::uri_of;

/// One applied build.
pub struct Analysis {
    pub root: PathBuf,
    pub files: Files,
    /// It has only the units of the open files.
    pub is_partial: bool,
    /// It is a source file that is compiled alone.
    pub is_one_file: bool,
    pub contracts: Option<ContractFile>,
    modules: Vec<Module>,
    program: OnceLock<Program<'static>>,
    reading: Mutex<()>,
}

impl Analysis {
    pub fn new(
        project: &Project,
        is_partial: bool,
        is_one_file: bool,
        contracts: Option<ContractFile>,
    ) -> Self {
        let (program, reading) = Default::default();
        let (root, files, modules) =
            (project.root().into(), project.files(), project.own_modules());
        Self { root, files, is_partial, is_one_file, contracts, modules, program, reading }
    }

    /// The instances of the last function that starts at or above a line, if any request has needed the program.
    pub fn functions_above(&self, path: &std::path::Path, line: u32) -> Option<&[Function]> {
        let name = self.files.own_name(path)?;
        let mut all = self.program.get()?.definitions().iter();
        Some(&all.rfind(|it| *it.location.file == name && it.location.line <= line)?.instances)
    }

    /// The first request to need it makes it, and the others wait for that one.
    pub fn program(&self, db: &Snapshot) -> Result<&Program<'static>> {
        let _turn = self.reading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        let mut program = Program::new(db, &self.modules, self.files.clone())?;
        if let Some(Ok(contracts)) = self.contracts.as_ref().map(|it| &it.parsed) {
            program.set_contracts(db, contracts.clone())?;
        }
        Ok(self.program.get_or_init(|| program))
    }
}

pub struct View {
    /// `None` until something has compiled.
    pub analysis: Option<Arc<Analysis>>,
    /// The one that the request is about.
    pub document: Document,
    pub documents: Vec<Document>,
    /// Why the answers are stale, if they are.
    pub staleness: Option<String>,
    pub ir_files: Arc<IrFiles>,
}

impl View {
    pub fn line_count(&self) -> u32 {
        line_ranges(&self.document.text).count() as u32
    }
}

/// Translates between the places of an analysis and those in the editor.
pub struct Places<'a> {
    analysis: &'a Analysis,
    open: Vec<(String, &'a Document)>,
    unit: ColumnUnit,
    known: RefCell<HashMap<String, Rc<File>>>,
}

/// A file as the editor has it, or would open it.
pub struct File {
    pub uri: Option<Uri>,
    pub map: LineMap,
    text: Arc<str>,
    lines: Vec<Range<usize>>,
}

impl File {
    /// From zero.
    fn line(&self, line: u32) -> &str {
        self.lines.get(line as usize).map_or("", |range| &self.text[range.clone()])
    }
}

impl<'a> Places<'a> {
    pub fn new(
        analysis: &'a Analysis,
        documents: impl IntoIterator<Item = &'a Document>,
        unit: ColumnUnit,
    ) -> Self {
        let named =
            |document: &'a Document| Some((analysis.files.own_name(&document.path)?, document));
        Self {
            analysis,
            open: documents.into_iter().filter_map(named).collect(),
            unit,
            known: RefCell::default(),
        }
    }

    /// `None` unless it is one of the project's own files.
    pub fn name_of(&self, document: &Document) -> Option<&str> {
        self.open.iter().find(|it| it.1.path == document.path).map(|it| &*it.0)
    }

    pub fn file(&self, name: &str) -> Rc<File> {
        let read = || {
            let compiled = self.analysis.files.text(name);
            let (uri, text) = match self.open.iter().find(|it| it.0 == name) {
                Some((_, document)) => (Some(document.uri.clone()), Arc::clone(&document.text)),
                None => (
                    uri_of(&self.root().join(name)),
                    compiled.trim_start_matches('\u{FEFF}').into(),
                ),
            };
            Rc::new(File {
                uri,
                map: LineMap::new(&compiled, &text),
                lines: line_ranges(&text).collect(),
                text,
            })
        };
        Rc::clone(self.known.borrow_mut().entry(name.to_owned()).or_insert_with(read))
    }

    /// As the editor spells it, which may be through a symbolic link.
    fn root(&self) -> &std::path::Path {
        let root_of = |(name, document): &(String, &'a Document)| {
            let depth = std::path::Path::new(name).components().count();
            document
                .path
                .ancestors()
                .nth(depth)
                .filter(|it| it.canonicalize().is_ok_and(|it| it == self.analysis.root))
        };
        self.open.iter().find_map(root_of).unwrap_or(&self.analysis.root)
    }

    /// The word that starts there, or without a column the whole line. `None` if the line has been deleted.
    pub fn location(&self, location: &Location) -> Option<lsp::Location> {
        self.place(&location.file, location.line, location.column, None)
    }

    /// The same, or as many bytes as `length` says.
    pub fn place(
        &self,
        name: &str,
        line: u32,
        column: u32,
        length: Option<u32>,
    ) -> Option<lsp::Location> {
        let file = self.file(name);
        let line = file.map.current(line)? - 1;
        let text = file.line(line);
        let bytes = match column.checked_sub(1).map(|it| text.floor_char_boundary(it as usize)) {
            Some(start) if start < text.len() => {
                start
                    ..length
                        .map_or(word_at(text, start).end, |it| start + it as usize)
                        .max(text.ceil_char_boundary(start + 1))
            }
            _ => text.len() - text.trim_start().len()..text.len(),
        };
        Some(lsp::Location { uri: file.uri.clone()?, range: self.range(&file, line, bytes) })
    }

    pub fn in_contracts(&self, bytes: Range<usize>) -> Option<lsp::Location> {
        let ContractFile { path, text, .. } = self.analysis.contracts.as_ref()?;
        let at = |offset| {
            let before = text[..text.floor_char_boundary(offset)].trim_start_matches('\u{FEFF}');
            let (line, range) = line_ranges(before).enumerate().last().unwrap_or_default();
            lsp::Position {
                line: line as u32,
                character: column_of(&before[range], usize::MAX, self.unit),
            }
        };
        let path =
            path.strip_prefix(&self.analysis.root).map_or(path.clone(), |it| self.root().join(it));
        Some(lsp::Location {
            uri: uri_of(&path)?,
            range: lsp::Range { start: at(bytes.start), end: at(bytes.end) },
        })
    }

    pub fn range(&self, file: &File, line: u32, bytes: Range<usize>) -> lsp::Range {
        let at =
            |byte| lsp::Position { line, character: column_of(file.line(line), byte, self.unit) };
        lsp::Range { start: at(bytes.start), end: at(bytes.end) }
    }

    /// `None` on a line that is newer than the analysis.
    pub fn cursor<'f>(
        &self,
        name: &'f str,
        file: &'f File,
        position: lsp::Position,
    ) -> Option<Cursor<'f>> {
        let (line, text) =
            (file.map.compiled(position.line.checked_add(1)?)?, file.line(position.line));
        Some(Cursor {
            file: name,
            line,
            text,
            offset: byte_of(text, position.character, self.unit),
        })
    }
}
