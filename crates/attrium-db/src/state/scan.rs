//! What the call graph needs to know of a symbol's text, found without parsing it.

use attrium_ir::SymbolId;
use attrium_syntax::{ItemKind, Lexer, Mention, TokenKind, assembly_names, namesakes, references};

use super::handing::Handing;
use super::module::ModuleData;
use crate::text::{Item, Key};

/// The mentions of names that have no id yet, each with whether it is a call.
pub(super) type NewNames = Vec<(String, bool)>;

/// What stands for a name among the [`NewNames`] until it has an id.
fn placeholder(index: usize) -> SymbolId {
    SymbolId(u32::MAX - index as u32)
}

/// Any doubt is settled in favour of more edges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scan {
    /// The kind of its item, or of one of them; `None` if nothing declares the symbol.
    pub kind: Option<ItemKind>,
    /// Sorted, each once.
    pub called: Vec<SymbolId>,
    /// Mentioned other than as a direct callee, if only by a word of assembly. Sorted, each once.
    pub addressed: Vec<SymbolId>,
    /// Each address that a body mentions, after each symbol that it may be handed to. Sorted, each once.
    pub handed: Vec<(SymbolId, SymbolId)>,
    pub calls_indirectly: bool,
    /// Its linkage is `internal` or `private`.
    pub is_local: bool,
    pub has_callees_metadata: bool,
    /// It is a definition that another module may link to.
    pub may_export: bool,
    /// Its linkage lets the linker pick another definition.
    pub is_weak: bool,
    /// It has `!callback` metadata.
    pub is_broker: bool,
    /// It is a global variable that is not `constant`, so no analysis trusts its initializer.
    pub is_mutable: bool,
}

impl Scan {
    /// Scans all that defines `symbol`. It changes nothing, so that many can run at once.
    pub(super) fn of(module: &ModuleData, symbol: SymbolId) -> (Scan, NewNames) {
        let items = if symbol == module.non_symbol_node {
            module.non_symbol_users.iter().map(|&id| module.document.item(id)).collect()
        } else {
            module.definitions(&Key::Symbol(symbol))
        };
        let (mut scan, mut new_names) = (Scan::default(), NewNames::new());
        for item in items {
            // A duplicated symbol has no edges, but what it mentions still counts as mentioned.
            let (flags, mentions) = Scan::of_item(item);
            let Scan { called, addressed, may_export, .. } = scan;
            scan = Scan { called, addressed, may_export: may_export || flags.may_export, ..flags };
            let mut handing = Handing::default();
            for mention in
                mentions.iter().filter(|mention| Some(mention.range) != item.name_range())
            {
                let is_called = mention.is_called && item.kind == ItemKind::Define;
                let name = mention.name(item.text());
                let known = module.symbol(&name);
                let id = known.unwrap_or(placeholder(new_names.len()));
                match known {
                    Some(id) => scan.mention(id, is_called),
                    None => new_names.push((name.into_owned(), is_called)),
                }
                if item.kind == ItemKind::Define {
                    handing.note(item.text(), (mention, id), &mut scan.handed);
                }
            }
            let may_hold_assembly = item.kind == ItemKind::ModuleAsm || scan.calls_indirectly;
            let in_assembly =
                may_hold_assembly.then(|| assembly_names(item.text())).into_iter().flatten();
            let own_name =
                item.name().filter(|_| item.kind == ItemKind::Global).unwrap_or_default();
            for name in in_assembly.chain(namesakes(&own_name)) {
                match module.symbol(&name) {
                    Some(id) => scan.mention(id, false),
                    None => new_names.push((name, false)),
                }
            }
        }
        (scan.sorted(), new_names)
    }

    pub(super) fn with(
        mut self,
        new_names: NewNames,
        mut intern: impl FnMut(&str) -> SymbolId,
    ) -> Self {
        if new_names.is_empty() {
            return self;
        }
        let ids: Vec<_> = new_names.iter().map(|(name, _)| intern(name)).collect();
        ids.iter().zip(&new_names).for_each(|(&id, (_, is_called))| self.mention(id, *is_called));
        for id in self.handed.iter_mut().flat_map(|(holder, address)| [holder, address]) {
            *id = ids.get((placeholder(0).0 - id.0) as usize).copied().unwrap_or(*id);
        }
        self.sorted()
    }

    fn mention(&mut self, symbol: SymbolId, is_called: bool) {
        if is_called { &mut self.called } else { &mut self.addressed }.push(symbol);
    }

    fn sorted(mut self) -> Self {
        self.handed.sort_unstable();
        self.handed.dedup();
        Self { called: sorted_set(self.called), addressed: sorted_set(self.addressed), ..self }
    }

    /// The flags of `item`, and its mentions.
    fn of_item(item: &Item) -> (Scan, Vec<Mention>) {
        let (text, references) = (item.text(), references(item.text()));
        let mut scan = Scan { kind: Some(item.kind), ..Scan::default() };
        if matches!(item.kind, ItemKind::Define | ItemKind::Declare) {
            (scan.has_callees_metadata, scan.is_broker) =
                (references.has_callees, references.has_callback);
        }
        let tokens = Lexer::starting_at(text, 0).filter(|token| token.kind == TokenKind::Word);
        let mut words = tokens.map(|word| word.text(text)).peekable();
        let is_hidden =
            |linkage: &str| matches!(linkage, "internal" | "private" | "available_externally");
        let is_weak = |linkage: &str| {
            matches!(linkage, "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common")
        };
        match item.kind {
            ItemKind::Define => {
                scan.calls_indirectly = references.calls_indirectly;
                let linkage = words.nth(1).unwrap_or_default();
                (scan.may_export, scan.is_weak) = (!is_hidden(linkage), is_weak(linkage));
                scan.is_local = matches!(linkage, "internal" | "private");
            }
            ItemKind::Global => {
                let linkage = words.peek().copied().unwrap_or_default();
                let keyword =
                    words.find(|word| matches!(*word, "global" | "constant" | "alias" | "ifunc"));
                let is_variable = matches!(keyword, Some("global" | "constant"));
                let is_declaration = is_variable && matches!(linkage, "external" | "extern_weak");
                scan.may_export = !is_hidden(linkage) && !is_declaration;
                scan.is_weak = is_weak(linkage);
                scan.is_local = matches!(linkage, "internal" | "private");
                scan.is_mutable = keyword == Some("global");
            }
            _ => {}
        }
        // A number is not a name: it means nothing outside its module.
        scan.may_export &=
            !item.spelling().is_none_or(|name| name.starts_with(|c: char| c.is_ascii_digit()));
        (scan, references.mentions)
    }

    /// Every symbol that the text mentions. Sorted, each once.
    pub fn mentioned(&self) -> Vec<SymbolId> {
        sorted_set([self.called.as_slice(), &self.addressed].concat())
    }
}

pub(super) fn sorted_set(mut symbols: Vec<SymbolId>) -> Vec<SymbolId> {
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}
