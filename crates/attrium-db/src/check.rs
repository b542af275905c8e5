//! Problems in a module's text: those inside one item, and those between items and modules.
//!
//! Only function bodies are checked by a query. The rest is checked outside salsa, where a quarter of
//! a million metadata lines need no memo each, and is cached a chunk of text at a time.

use std::convert::identity;

use attrium_ir::{self as ir, Diagnostic, Quoted, Severity, SymbolId};
use attrium_syntax::ItemKind;
use text_size::{TextRange, TextSize};

use crate::engine::{Cancelled, Db, RootDatabase, Symbol};
use crate::queries::{self, Link, ModuleResolver};
use crate::state::{ModuleData, ModuleId, State};
use crate::text::{CheckedChunk, Chunk, Item, ItemId, Key};

impl RootDatabase {
    /// Every problem in the module, in the order of the text and measured from its start.
    pub fn diagnostics(&self, module: ModuleId) -> Result<Vec<Diagnostic>, Cancelled> {
        let (state, data) = (self.state(), self.state().module(module));
        let is_stale = |chunk: &&Chunk| {
            let checked = chunk.checked();
            checked.as_ref().is_none_or(|it| it.version != version(data, it.is_plain_metadata))
        };
        let stale: Vec<&Chunk> = data.document.chunks().filter(is_stale).collect();
        self.map_parallel(&stale, identity, |reader, chunk| {
            let checked = reader.read(|db| check_chunk(db, data, module, chunk))?;
            *chunk.checked() = Some(checked);
            Ok(())
        })?;

        let mut all = Vec::new();
        for chunk in data.document.chunks() {
            for diagnostic in chunk.checked().iter().flat_map(|checked| &checked.found) {
                let range = shifted(diagnostic.range, chunk.start);
                all.push(Diagnostic { range, ..diagnostic.clone() });
            }
        }
        if state.is_linked {
            self.read(|db| all.extend(data.symbols().filter_map(|id| check_link(db, state, id))))?;
            all.sort_by_key(|diagnostic| diagnostic.range.start());
        }
        Ok(all)
    }

    /// The same, for one of the items that declare or define `symbol`.
    pub fn item_diagnostics(
        &self,
        symbol: SymbolId,
        item: ItemId,
    ) -> Result<Vec<Diagnostic>, Cancelled> {
        let (state, module) = (self.state(), self.state().node(symbol).module);
        self.read(|db| {
            let mut found = check(db, state.module(module), module, &[item], 0);
            found.extend(check_link(db, state, symbol));
            found.sort_by_key(|diagnostic| diagnostic.range.start());
            found
        })
    }
}

fn shifted(range: TextRange, offset: usize) -> TextRange {
    range + TextSize::new(offset as u32)
}

/// Rises with each edit elsewhere that may change a chunk's diagnostics.
fn version(module: &ModuleData, is_plain_metadata: bool) -> u64 {
    if is_plain_metadata { module.metadata_version } else { module.names_version }
}

fn check_chunk(db: &dyn Db, data: &ModuleData, module: ModuleId, chunk: &Chunk) -> CheckedChunk {
    let is_plain_metadata = chunk.items.iter().map(|&id| data.document.item(id)).all(|item| {
        item.kind == ItemKind::Metadata && !item.is_non_symbol_user && !item.text().contains('%')
    });
    let found = check(db, data, module, &chunk.items, chunk.start);
    CheckedChunk { is_plain_metadata, version: version(data, is_plain_metadata), found }
}

/// What keeps a symbol from being linked. It depends on other modules, so no chunk caches it.
fn check_link(db: &dyn Db, state: &State, id: SymbolId) -> Option<Diagnostic> {
    state.exporters(&state.node(id).name).find(|&other| other != id)?;
    let symbol = Symbol::of(db, id);
    let header = queries::header(db, symbol)?;
    let placed = state.module_of(id).document.placed(state.node(id).item?);
    let name_range = placed.item.name_range()?;
    let name = Quoted(&placed.item.text()[name_range]);
    let place = |other| &state.module_of(other).name;
    let (severity, message) = if queries::is_strong_definition(header) {
        let other = queries::other_strong_definition(db, symbol)?;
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
    Some(Diagnostic { severity, range: shifted(name_range, placed.start), message })
}

/// The problems in `items`, measured from the offset `origin`.
fn check(
    db: &dyn Db,
    data: &ModuleData,
    module: ModuleId,
    items: &[ItemId],
    origin: usize,
) -> Vec<Diagnostic> {
    db.unwind_if_revision_cancelled();
    let resolver = ModuleResolver::new(db, module);
    let mut found = Vec::new();
    for &id in items {
        let item = data.document.item(id);
        if !is_valid_metadata(data, item) {
            let start = data.document.start_of(id) - origin;
            ItemCheck { db, data, item, start, found: &mut found }.run(&resolver);
        }
    }
    found.sort_by_key(|diagnostic| diagnostic.range.start());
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
    item: &'a Item,
    start: usize,
    found: &'a mut Vec<Diagnostic>,
}

impl ItemCheck<'_> {
    fn run(mut self, resolver: &ModuleResolver) {
        let item = self.item;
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

        let checked = match key {
            Some(Key::Symbol(symbol)) if item.kind == ItemKind::Define => {
                queries::checked(self.db, Symbol::of(self.db, symbol))
            }
            _ => None,
        };
        match checked {
            Some(checked) => self.report_all(checked),
            None => self.report_all(&ir::check_item(item.kind, item.text(), resolver)),
        }
        if let (Some(Key::Symbol(symbol)), ItemKind::Define | ItemKind::Declare) = (key, item.kind)
            && let Some(function) = &queries::facts(self.db, Symbol::of(self.db, symbol)).function
        {
            for message in attrium_analysis::exclusions(&function.header, function.is_definition) {
                self.report(Severity::Warning, self.name_range(), message);
            }
        }
    }

    fn report_all(&mut self, checked: &ir::Checked) {
        for diagnostic in &checked.diagnostics {
            self.report(diagnostic.severity, diagnostic.range, diagnostic.message.clone());
        }
        let text = self.item.text();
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
        self.item.name_range().unwrap_or_default()
    }

    fn report(&mut self, severity: Severity, range: TextRange, message: String) {
        self.found.push(Diagnostic { severity, range: shifted(range, self.start), message });
    }
}
