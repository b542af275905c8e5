//! Problems in a module's text: those inside one item, and those between items and modules.
//!
//! Only function bodies are checked by a query. The rest is checked outside salsa, where a quarter of
//! a million metadata lines need no memo each, and is cached a chunk of text at a time.

use std::ops::Range;

use attrium_ir::{self as ir, Quoted, SymbolId};
use attrium_syntax::ItemKind;
use text_size::TextRange;

use crate::function::PlacedItem;
use crate::queries::{self, Db, Link, ModuleResolver, Symbol};
use crate::state::{Chunk, Item, ItemId, Key, ModuleData, ModuleId};
use crate::{Function, Module, Result, Snapshot};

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

/// The problems in one chunk of text, measured from its start.
pub(crate) struct CheckedChunk {
    /// It is all metadata, and mentions no symbol or type.
    is_plain_metadata: bool,
    version: u64,
    found: Vec<Diagnostic>,
}

impl CheckedChunk {
    fn new(db: &dyn Db, module: ModuleId, chunk: &Chunk) -> Self {
        let data = db.state().module(module);
        let is_plain_metadata = chunk.items.iter().map(|&id| data.document.item(id)).all(|item| {
            item.kind == ItemKind::Metadata && !item.is_bystander && !item.text().contains('%')
        });
        let version = Self::version(data, is_plain_metadata);
        Self { is_plain_metadata, version, found: check(db, module, &chunk.items, chunk.start) }
    }

    fn version(module: &ModuleData, is_plain_metadata: bool) -> u64 {
        if is_plain_metadata { module.metadata_version } else { module.names_version }
    }

    fn is_stale(&self, module: &ModuleData) -> bool {
        self.version != Self::version(module, self.is_plain_metadata)
    }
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
        let data = self.module_data(module)?;
        let chunks: Vec<&Chunk> = data.document.chunks().collect();
        let is_stale = |chunk: &&Chunk| chunk.checked().as_ref().is_none_or(|it| it.is_stale(data));
        let stale: Vec<&Chunk> = chunks.iter().copied().filter(is_stale).collect();
        self.map_parallel(&stale, |reader, chunk| {
            let checked = reader.read(|db| CheckedChunk::new(db, module.id, chunk))?;
            *chunk.checked() = Some(checked);
            Ok(())
        })?;

        let mut all = Vec::new();
        for chunk in chunks {
            for diagnostic in chunk.checked().iter().flat_map(|checked| &checked.found) {
                let range =
                    chunk.start + diagnostic.range.start..chunk.start + diagnostic.range.end;
                all.push(Diagnostic { range, ..diagnostic.clone() });
            }
        }
        if self.is_linked() {
            self.read(|db| all.extend(data.symbols().filter_map(|id| check_link(db, id))))?;
            all.sort_by_key(|diagnostic| diagnostic.range.start);
        }
        Ok(all)
    }

    /// The problems in one function, in the order of the text.
    pub fn function_diagnostics(&self, function: Function) -> Result<Vec<Diagnostic>> {
        let module = function.module();
        let item = self.module_data(module)?.document.item_at(self.function_item(function)?.start);
        self.read(|db| {
            let mut found = check(db, module.id, item.as_slice(), 0);
            found.extend(check_link(db, function.symbol));
            found.sort_by_key(|diagnostic| diagnostic.range.start);
            found
        })
    }
}

/// What keeps a symbol from being linked. It depends on other modules, so no chunk caches it.
fn check_link(db: &dyn Db, id: SymbolId) -> Option<Diagnostic> {
    let state = db.state();
    state.exporters(id).next()?;
    let (symbol, document) = (Symbol::of(db, id), &state.module_of(id).document);
    let (header, item) = (queries::header(db, symbol)?, state.node(id).item?);
    let placed = PlacedItem { item: document.item(item), start: document.start_of(item) };
    let name_range = placed.item.name_range()?;
    let name = Quoted(&placed.item.text()[name_range]);
    let place = |other| &state.module_of(other).name;
    let (severity, message) = if queries::is_strong_definition(header) {
        let others = queries::exporters(db, symbol, queries::is_strong_definition);
        let is_readable = |&other: &SymbolId| queries::header(db, Symbol::of(db, other)).is_some();
        let other = others.into_iter().find(is_readable)?;
        (Severity::Error, format!("{name} is also defined in {}", place(other)))
    } else if header.is_definition {
        return None;
    } else {
        let problem = match queries::link(db, symbol) {
            Link::External | Link::Inexact | Link::Definition(_) => return None,
            Link::Duplicate(a, b) => format!("is defined in both {} and {}", place(a), place(b)),
            Link::Mismatch(other, what) => format!("has another {what} in {}", place(other)),
        };
        (Severity::Warning, format!("{name} {problem}, so it gets no facts from linking"))
    };
    Some(Diagnostic { severity, range: placed.absolute(name_range), message })
}

/// The problems in `items`, measured from the offset `origin`.
fn check(db: &dyn Db, module: ModuleId, items: &[ItemId], origin: usize) -> Vec<Diagnostic> {
    db.unwind_if_revision_cancelled();
    let data = db.state().module(module);
    let resolver = ModuleResolver::new(db, module);
    let mut found = Vec::new();
    for &id in items {
        let item = data.document.item(id);
        if is_valid_metadata(data, item) {
            continue;
        }
        let placed = PlacedItem { item, start: data.document.start_of(id) - origin };
        ItemCheck { db, data, placed, found: &mut found }.run(&resolver);
    }
    found.sort_by_key(|diagnostic| diagnostic.range.start);
    found
}

/// A quick test that nearly every line of debug information passes.
fn is_valid_metadata(data: &ModuleData, item: &Item) -> bool {
    item.kind == ItemKind::Metadata
        && item.key().is_some_and(|key| !data.index.is_duplicated(&key))
        && ir::is_valid_as_printed(item.text(), |number| data.index.metadata(number).is_some())
}

struct ItemCheck<'a> {
    db: &'a dyn Db,
    data: &'a ModuleData,
    placed: PlacedItem<'a>,
    found: &'a mut Vec<Diagnostic>,
}

impl ItemCheck<'_> {
    fn run(mut self, resolver: &ModuleResolver) {
        let item = self.placed.item;
        let key = item.key();
        let is_duplicated = key.as_ref().is_some_and(|key| self.data.index.is_duplicated(key));
        match key {
            // LLVM appends to named metadata, and takes the last target line.
            Some(Key::NamedMetadata(_) | Key::DataLayout | Key::Triple) => {}
            Some(Key::AttributeGroup(number)) if is_duplicated => {
                let message =
                    format!("`#{number}` is defined more than once, so it proves nothing");
                self.report(Severity::Warning, self.name_range(), message);
            }
            _ if is_duplicated => {
                let name = Quoted(&item.text()[self.name_range()]);
                self.report(
                    Severity::Error,
                    self.name_range(),
                    format!("{name} is defined more than once"),
                );
            }
            _ => {}
        }

        let lowered = match key {
            Some(Key::Symbol(symbol)) if item.kind == ItemKind::Define => {
                queries::lowered(self.db, Symbol::of(self.db, symbol))
            }
            _ => None,
        };
        match lowered {
            Some(lowered) => self.report_all(&lowered.checked),
            None => self.report_all(&ir::check_item(item.kind, item.text(), resolver)),
        }
    }

    fn report_all(&mut self, checked: &ir::Checked) {
        for diagnostic in &checked.diagnostics {
            let severity = match diagnostic.severity {
                ir::Severity::Error => Severity::Error,
                ir::Severity::Warning => Severity::Warning,
            };
            self.report(severity, diagnostic.range, diagnostic.message.clone());
        }
        let text = self.placed.item.text();
        if let Some((name, range)) = &checked.comdat
            && !self.data.index.has(&Key::Comdat(name.clone()))
        {
            let message = format!("comdat {} is not defined", Quoted(&format!("${name}")));
            self.report(Severity::Error, *range, message);
        }
        for range in queries::undefined_symbols(self.db, checked) {
            self.report(Severity::Error, range, format!("{} is not defined", Quoted(&text[range])));
        }
        for &(number, offset) in &checked.metadata_references {
            if self.data.index.metadata(number).is_none() {
                let range =
                    attrium_syntax::Lexer::starting_at(text, offset.into()).next_token().range();
                self.report(Severity::Error, range, format!("`!{number}` is not defined"));
            }
        }
    }

    fn name_range(&self) -> TextRange {
        self.placed.item.name_range().unwrap_or_default()
    }

    fn report(&mut self, severity: Severity, range: TextRange, message: String) {
        self.found.push(Diagnostic { severity, range: self.placed.absolute(range), message });
    }
}
