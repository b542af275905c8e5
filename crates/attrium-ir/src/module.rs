//! A whole module, parsed at once and without a database. Tests and the interpreter use it.

use std::sync::Arc;

use attrium_syntax::{GlobalNumbers, Item, ItemKind, references, split};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, ToSmolStr};
use text_size::TextRange;

use crate::{
    AccessTag, Body, Checked, DataLayout, Diagnostic, FunctionAttrs, FunctionFlags, Initializer,
    InstId, MetadataNode, NamedTypes, Opening, Quoted, Resolver, Severity, SourceMap, SymbolHeader,
    SymbolId, Type,
};

#[derive(Debug, Default)]
pub struct Module {
    text: String,
    /// Each item that has a name. Functions and variables are all filed as [`ItemKind::Global`].
    items: FxHashMap<(ItemKind, SmolStr), TextRange>,
    /// The attribute groups that are defined more than once, and so prove nothing.
    repeated_groups: FxHashSet<u32>,
    ids: FxHashMap<SmolStr, SymbolId>,
    symbols: Vec<ModuleSymbol>,
    types: NamedTypes,
    layout: Arc<DataLayout>,
    triple: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

/// A global name that the module defines, declares or only mentions.
#[derive(Debug, Default)]
pub struct ModuleSymbol {
    /// Canonical, without its sigil.
    pub name: SmolStr,
    pub header: Option<SymbolHeader>,
    /// `None` unless it is a function defined without errors.
    pub body: Option<Arc<Body>>,
    pub initializer: Option<Initializer>,
    tbaa: Vec<(InstId, u32)>,
}

fn namespace(kind: ItemKind) -> ItemKind {
    if matches!(kind, ItemKind::Define | ItemKind::Declare) { ItemKind::Global } else { kind }
}

impl Module {
    pub fn parse(text: &str) -> Self {
        let mut module = Module { text: text.to_owned(), ..Module::default() };
        let items: Vec<_> = split(text).collect();
        let mut numbers = GlobalNumbers::default();
        let mut name_of = |item: &Item| {
            let name = item.name(text)?;
            let number = item.kind.is_symbol().then(|| numbers.implicit_number(&name)).flatten();
            Some(number.map_or(name.into(), |number| number.to_smolstr()))
        };
        let names: Vec<Option<SmolStr>> = items.iter().map(&mut name_of).collect();
        for (item, name) in items.iter().zip(&names) {
            module.index(item, name.clone());
        }
        let stated = items.iter().rfind(|item| item.kind == ItemKind::DataLayout);
        let stated = stated.map(|item| &text[item.range]);
        let triple = module.triple.as_deref().unwrap_or_default();
        module.layout = Arc::new(crate::parse_data_layout(stated, triple));
        module.types = NamedTypes::new(Arc::clone(&module.layout));
        for item in &items {
            let text = &text[item.range];
            references(text).mentions.iter().for_each(|mention| module.intern(&mention.name(text)));
        }
        for (item, name) in items.iter().zip(names) {
            module.read(item, name);
        }
        module.diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
        module
    }

    fn intern(&mut self, name: &str) {
        if !self.ids.contains_key(name) {
            self.ids.insert(name.into(), SymbolId(self.symbols.len() as u32));
            self.symbols.push(ModuleSymbol { name: name.into(), ..ModuleSymbol::default() });
        }
    }

    fn index(&mut self, item: &Item, name: Option<SmolStr>) {
        if item.kind == ItemKind::Triple {
            self.triple = crate::parse_target_triple(&self.text[item.range]);
        }
        let (Some(name), Some(range)) = (name, item.name_range) else {
            return;
        };
        let kind = namespace(item.kind);
        if kind == ItemKind::Global {
            self.intern(&name);
        }
        let is_first = *self.items.entry((kind, name.clone())).or_insert(item.range) == item.range;
        if !is_first && kind == ItemKind::AttributeGroup {
            self.repeated_groups.extend(name.parse::<u32>());
        }
        // LLVM merges these.
        if !is_first
            && !matches!(
                kind,
                ItemKind::NamedMetadata | ItemKind::AttributeGroup | ItemKind::Summary
            )
        {
            self.error(range, format!("{} is already defined", Quoted(&self.text[range])));
        }
    }

    fn read(&mut self, item: &Item, name: Option<SmolStr>) {
        let text = &self.text[item.range];
        let mut symbol = ModuleSymbol::default();
        let checked = if item.kind == ItemKind::Define {
            let lowered = crate::lower_function(text, &Opening::read(text, self), self);
            (symbol.body, symbol.tbaa) = (lowered.body.map(|verified| verified.body), lowered.tbaa);
            Arc::unwrap_or_clone(lowered.checked)
        } else {
            crate::check_item(item.kind, text, self)
        };
        if let Some(name) = name
            && self.items.get(&(ItemKind::Global, name.clone())) == Some(&item.range)
        {
            symbol.header = Opening::read(text, self).header;
            symbol.initializer = (item.kind == ItemKind::Global)
                .then(|| crate::parse_initializer(text, self))
                .flatten();
            let index = self.ids[&*name].0 as usize;
            self.symbols[index] = ModuleSymbol { name, ..symbol };
        }
        self.report(item, checked);
    }

    fn report(&mut self, item: &Item, checked: Checked) {
        let start = item.range.start();
        let shifted =
            |diagnostic: Diagnostic| Diagnostic { range: diagnostic.range + start, ..diagnostic };
        self.diagnostics.extend(checked.diagnostics.into_iter().map(shifted));
        let symbols = checked
            .symbols
            .into_iter()
            .map(|(id, range)| (ItemKind::Global, '@', self[id].name.clone(), range));
        let metadata = (checked.metadata_references.into_iter()).map(|(number, at)| {
            (ItemKind::Metadata, '!', number.to_string().into(), TextRange::at(at, 1.into()))
        });
        let comdat = checked.comdat.map(|(name, range)| (ItemKind::Comdat, '$', name, range));
        let needed: Vec<_> = symbols.chain(metadata).chain(comdat).collect();
        for (kind, sigil, name, range) in needed {
            if self.item(kind, &name).is_none() {
                self.error(
                    range + start,
                    format!("{} is not defined", Quoted(format!("{sigil}{name}"))),
                );
            }
        }
    }

    fn error(&mut self, range: TextRange, message: String) {
        self.diagnostics.push(Diagnostic { severity: Severity::Error, range, message });
    }

    fn item(&self, kind: ItemKind, name: &str) -> Option<&str> {
        self.items.get(&(kind, name.into())).map(|&range| &self.text[range])
    }

    /// Every symbol. Those that are defined or declared come first, in the order of the text.
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &ModuleSymbol)> {
        (0..).map(SymbolId).zip(&self.symbols)
    }

    /// The symbol with this canonical name.
    pub fn find(&self, name: &str) -> Option<SymbolId> {
        self.ids.get(name).copied()
    }

    /// The text of the item that defines or declares a symbol. Its source map counts from the start of this.
    pub fn text_of(&self, symbol: SymbolId) -> Option<&str> {
        self.item(ItemKind::Global, &self[symbol].name)
    }

    pub fn source_map(&self, function: SymbolId) -> SourceMap {
        self.text_of(function).map(|text| crate::source_map(text, self)).unwrap_or_default()
    }

    /// A function's `!tbaa` attachments, in the order of its instructions.
    pub fn access_tags(&self, function: SymbolId) -> Vec<(InstId, AccessTag)> {
        let tags = self[function].tbaa.iter();
        let tag =
            |number| crate::access_tag(&*self.metadata(number)?, |ty| crate::tbaa_type(ty, self));
        tags.filter_map(|&(inst, number)| Some((inst, tag(number)?))).collect()
    }

    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    pub fn triple(&self) -> Option<&str> {
        self.triple.as_deref()
    }

    /// In the order of the text, and measured from its start.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl std::ops::Index<SymbolId> for Module {
    type Output = ModuleSymbol;

    fn index(&self, symbol: SymbolId) -> &ModuleSymbol {
        &self.symbols[symbol.0 as usize]
    }
}

impl Resolver for Module {
    fn symbol(&self, name: &str) -> Option<SymbolId> {
        self.find(name)
    }

    fn has_type(&self, name: &str) -> bool {
        self.item(ItemKind::Type, name).is_some()
    }

    fn named_type(&self, name: &str) -> Option<Type> {
        self.has_type(name).then(|| self.types.expand(name, |name| self.item(ItemKind::Type, name)))
    }

    fn attribute_group(&self, number: u32) -> Option<FunctionAttrs> {
        if self.repeated_groups.contains(&number) {
            return Some(FunctionAttrs {
                flags: FunctionFlags::UNKNOWN,
                ..FunctionAttrs::default()
            });
        }
        self.item(ItemKind::AttributeGroup, &number.to_string()).map(crate::parse_attribute_group)
    }

    fn metadata(&self, number: u32) -> Option<Arc<MetadataNode>> {
        crate::parse_metadata(self.item(ItemKind::Metadata, &number.to_string())?, self)
            .map(Arc::new)
    }

    fn data_layout(&self) -> Arc<DataLayout> {
        Arc::clone(&self.layout)
    }
}
