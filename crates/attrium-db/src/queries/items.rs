//! Queries that parse everything but function bodies, and the view through which the parser reads them.

use std::sync::Arc;

use attrium_analysis::ModuleTraits;
use attrium_ir::{
    AccessTag, DataLayout, FunctionAttrs, FunctionFlags, MetadataNode, MetadataOperand, NamedTypes,
    Opening, Resolver, SymbolHeader, SymbolId, TbaaType, Type,
};

use crate::engine::{Db, Entry, Symbol, is_as_written, symbol_named, trusts_odr, type_definitions};
use crate::state::ModuleId;
use crate::text::Key;

/// The rest of a module, as the parser sees it.
pub struct ModuleResolver<'db> {
    pub(super) db: &'db dyn Db,
    module: ModuleId,
    /// The symbol whose text is being parsed.
    reader: Option<Symbol>,
}

impl<'db> ModuleResolver<'db> {
    pub fn new(db: &'db dyn Db, module: ModuleId) -> Self {
        Self { db, module, reader: None }
    }

    pub fn around(db: &'db dyn Db, symbol: Symbol) -> Self {
        Self { db, module: symbol.module(db), reader: Some(symbol) }
    }

    fn entry(&self, key: Key) -> Entry {
        Entry::of(self.db, self.module, key)
    }

    pub(super) fn layout(&self) -> &'db Arc<DataLayout> {
        data_layout(self.db, self.entry(Key::DataLayout))
    }

    pub fn traits(&self) -> &'db ModuleTraits {
        module_traits(self.db, self.entry(Key::Triple))
    }

    pub fn access_tag(&self, number: u32) -> Option<AccessTag> {
        access_tag(self.db, self.entry(Key::Metadata(number))).clone()
    }

    /// The node that `operand` holds or refers to.
    pub fn node(&self, operand: &MetadataOperand) -> Option<Arc<MetadataNode>> {
        match operand {
            MetadataOperand::Reference(number) => self.metadata(*number),
            MetadataOperand::Inline(node) => Some(Arc::clone(node)),
            _ => None,
        }
    }
}

impl Resolver for ModuleResolver<'_> {
    fn symbol(&self, name: &str) -> Option<SymbolId> {
        symbol_named(self.db, self.module, name)
    }

    fn has_type(&self, name: &str) -> bool {
        has_type(self.db, self.entry(Key::Type(name.into())))
    }

    fn named_type(&self, name: &str) -> Option<Type> {
        named_type(self.db, self.entry(Key::Type(name.into()))).clone()
    }

    fn attribute_group(&self, number: u32) -> Option<FunctionAttrs> {
        self.reader.inspect(|it| it.note_group_read(self.db, number));
        attribute_group(self.db, self.entry(Key::AttributeGroup(number)))
    }

    fn metadata(&self, number: u32) -> Option<Arc<MetadataNode>> {
        metadata(self.db, self.entry(Key::Metadata(number))).clone()
    }

    fn data_layout(&self) -> Arc<DataLayout> {
        Arc::clone(self.layout())
    }
}

#[salsa::tracked(returns(copy))]
fn has_type(db: &dyn Db, entry: Entry) -> bool {
    entry.is_defined(db)
}

/// Salsa replaces it with an empty one when any type changes. Types may form cycles, and so do not read each
/// other's queries.
#[salsa::tracked(no_eq)]
fn named_types(db: &dyn Db, any_type: Entry) -> NamedTypes {
    any_type.is_defined(db);
    NamedTypes::new(ModuleResolver::new(db, any_type.module(db)).data_layout())
}

#[salsa::tracked]
fn named_type(db: &dyn Db, entry: Entry) -> Option<Type> {
    let Key::Type(name) = entry.key(db) else { return None };
    entry.unique_text(db)?;
    let module = entry.module(db);
    let definition = type_definitions(db, module);
    Some(named_types(db, Entry::of(db, module, Key::AnyType)).expand(name, definition))
}

/// A group that is defined twice is one that we do not understand, not one that is empty.
#[salsa::tracked(returns(copy))]
fn attribute_group(db: &dyn Db, entry: Entry) -> Option<FunctionAttrs> {
    let is_defined = entry.is_defined(db);
    let unknown = FunctionAttrs { flags: FunctionFlags::UNKNOWN, ..FunctionAttrs::default() };
    is_defined.then(|| entry.unique_text(db).map_or(unknown, attrium_ir::parse_attribute_group))
}

/// Debug information is opaque here, since an edit to it does not fire the entry's signal.
#[salsa::tracked]
fn metadata(db: &dyn Db, entry: Entry) -> Option<Arc<MetadataNode>> {
    if attrium_ir::debug::is_debug_node(entry.unique_text(db)?) {
        let opaque = MetadataNode { kind: "DI".into(), is_distinct: false, operands: [].into() };
        return Some(Arc::new(opaque));
    }
    let resolver = ModuleResolver::new(db, entry.module(db));
    attrium_ir::parse_metadata(entry.unique_text(db)?, &resolver).map(Arc::new)
}

#[salsa::tracked]
fn access_tag(db: &dyn Db, entry: Entry) -> Option<AccessTag> {
    let type_of =
        |number| tbaa_type(db, Entry::of(db, entry.module(db), Key::Metadata(number))).clone();
    attrium_ir::access_tag(metadata(db, entry).as_ref()?, type_of)
}

#[salsa::tracked]
fn tbaa_type(db: &dyn Db, entry: Entry) -> Option<Arc<TbaaType>> {
    let &Key::Metadata(number) = entry.key(db) else { return None };
    attrium_ir::tbaa_type(number, &ModuleResolver::new(db, entry.module(db)))
}

/// As in LLVM, the last `target` line of a kind is the one that counts.
fn last_text(db: &dyn Db, entry: Entry) -> Option<&str> {
    entry.definitions(db).pop().map(|item| item.text())
}

fn target_triple(db: &dyn Db, entry: Entry) -> String {
    last_text(db, entry).and_then(attrium_ir::parse_target_triple).unwrap_or_default()
}

#[salsa::tracked]
fn data_layout(db: &dyn Db, entry: Entry) -> Arc<DataLayout> {
    let triple = target_triple(db, Entry::of(db, entry.module(db), Key::Triple));
    Arc::new(attrium_ir::parse_data_layout(last_text(db, entry), &triple))
}

#[salsa::tracked]
fn module_traits(db: &dyn Db, triple: Entry) -> ModuleTraits {
    let resolver = ModuleResolver::new(db, triple.module(db));
    let flags = resolver.entry(Key::NamedMetadata("llvm.module.flags".into()));
    let lists = flags.definitions(db);
    let flags: Vec<_> = lists
        .into_iter()
        .filter_map(|list| attrium_ir::parse_metadata(list.text(), &resolver))
        .flat_map(|list| list.operands)
        .filter_map(|(_, flag)| resolver.node(&flag))
        .collect();
    let is_set = |wanted: &str| {
        flags.iter().any(|flag| match &*flag.operands {
            [_, (_, MetadataOperand::String(name)), (_, MetadataOperand::Int(value))] => {
                &**name == wanted && !value.is_zero()
            }
            _ => false,
        })
    };
    ModuleTraits {
        semantic_interposition: is_set("SemanticInterposition"),
        has_asynchronous_exceptions: is_set("eh-asynch"),
        as_written: is_as_written(db),
        trusts_odr: trusts_odr(db),
        pointer_bits: resolver.data_layout().pointer_bits(0),
        triple: target_triple(db, triple).into(),
    }
}

/// Holds offsets, so nearly every edit changes it. `facts` is what shields callers.
#[salsa::tracked(returns(as_ref), no_eq)]
pub fn opening(db: &dyn Db, symbol: Symbol) -> Option<Opening> {
    Some(Opening::read(symbol.item(db)?.text(), &ModuleResolver::around(db, symbol)))
}

pub fn header(db: &dyn Db, symbol: Symbol) -> Option<&SymbolHeader> {
    opening(db, symbol)?.header.as_ref()
}
