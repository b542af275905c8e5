//! A parsed module, with what the machine looks up in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use attrium_ir::{
    AccessTag, Body, Const, FunctionHeader, Index, Initializer, InstId, Linkage, Module, Severity,
    SymbolHeader, SymbolId, SymbolKind, Type, Value,
};

use crate::stop::Stop;

pub struct Program {
    module: Module,
    /// By id; `None` for a name that is only mentioned.
    symbols: Vec<Option<Symbol>>,
    entry_points: Vec<SymbolId>,
    handlers: Vec<SymbolId>,
    numbers: Vec<u128>,
}

pub struct Symbol {
    pub name: String,
    pub header: SymbolHeader,
    pub body: Option<Arc<Body>>,
    pub(crate) initializer: Option<Initializer>,
    /// Whether each instruction's result has a use.
    pub(crate) is_used: Vec<bool>,
    pub(crate) type_tags: BTreeMap<InstId, AccessTag>,
}

impl Symbol {
    pub(crate) fn function(&self) -> Option<&FunctionHeader> {
        match &self.header.kind {
            SymbolKind::Function(header) => Some(header),
            _ => None,
        }
    }
}

impl Program {
    /// The error is the first problem in the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let module = Module::parse(text);
        if let Some(error) = module.diagnostics().iter().find(|it| it.severity == Severity::Error) {
            return Err(format!("{error:?}"));
        }
        let (mut symbols, mut entry_points, mut handlers, mut numbers) =
            (vec![], vec![], vec![], vec![]);
        let is_defined =
            |&target: &SymbolId| module.symbols().any(|(id, it)| id == target && it.body.is_some());
        for (id, symbol) in module.symbols() {
            debug_assert_eq!(id.0 as usize, symbols.len());
            let Some(header) = &symbol.header else {
                symbols.push(None);
                continue;
            };
            let body = symbol.body.as_deref();
            numbers.extend(body.into_iter().flat_map(integer_constants));
            if header.linkage != Linkage::Local {
                if let Some(body) = body {
                    entry_points.push(id);
                    handlers.extend(is_handler(&body.header).then_some(id));
                } else if let SymbolKind::Alias(alias) = &header.kind {
                    entry_points.extend(alias.target.filter(is_defined));
                }
            }
            let has_tags =
                body.is_some() && module.text_of(id).is_some_and(|text| text.contains("!tbaa"));
            symbols.push(Some(Symbol {
                name: symbol.name.to_string(),
                header: header.clone(),
                body: symbol.body.clone(),
                initializer: symbol.initializer.clone(),
                is_used: body.map(used_results).unwrap_or_default(),
                type_tags: if has_tags {
                    module.access_tags(id).into_iter().collect()
                } else {
                    BTreeMap::new()
                },
            }));
        }
        Ok(Self { module, symbols, entry_points, handlers, numbers })
    }

    pub fn find(&self, name: &str) -> Option<SymbolId> {
        self.module.find(name)
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        self.symbols[id.0 as usize]
            .as_ref()
            .expect("a module without errors defines what it mentions")
    }

    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (0..).zip(&self.symbols).filter_map(|(id, symbol)| Some((SymbolId(id), symbol.as_ref()?)))
    }

    /// The definitions that code outside the module can call by name.
    pub fn entry_points(&self) -> &[SymbolId] {
        &self.entry_points
    }

    pub(crate) fn symbol_count(&self) -> usize {
        self.symbols.len()
    }

    /// The entry points that a node may point to.
    pub(crate) fn handlers(&self) -> &[SymbolId] {
        &self.handlers
    }

    /// The integer constants in the bodies, sign-extended.
    pub(crate) fn numbers(&self) -> &[u128] {
        &self.numbers
    }

    pub(crate) fn value_name(&self, function: SymbolId, value: Value) -> String {
        let map = self.module.source_map(function);
        let name = match value {
            Value::Const(_) => None,
            Value::Param(index) => map.params.get(index as usize),
            Value::Inst(inst) => map.results.get(inst),
        };
        name.map_or("a constant".into(), |name| format!("%{}", name.spelling))
    }

    pub(crate) fn store_size(&self, ty: &Type) -> Result<usize, Stop> {
        let layout = self.module.layout();
        let is_usual = !layout.big_endian && layout.pointer_bits(0) == 64;
        let size = layout.store_size(ty).filter(|&size| size <= 4096 && is_usual);
        size.map(|size| size as usize).ok_or(Stop::Unsupported)
    }

    /// The offset and the type of each element of an aggregate.
    pub(crate) fn elements<'t>(&self, ty: &'t Type) -> Result<Vec<(usize, &'t Type)>, Stop> {
        self.store_size(ty)?;
        let layout = self.module.layout();
        let member = |index| Some((layout.member_offset(ty, index)? as usize, ty.member(index)?));
        let elements = match ty {
            Type::Struct(it) => (0..it.fields.len() as u64).map(member).collect(),
            Type::Array(it) if it.length <= 4096 => (0..it.length).map(member).collect(),
            Type::Vector(it) => layout.bits(&it.element).filter(|bits| bits % 8 == 0).map(|bits| {
                (0..it.length).map(|lane| ((lane * bits / 8) as usize, &it.element)).collect()
            }),
            _ => None,
        };
        elements.ok_or(Stop::Unsupported)
    }
}

fn is_handler(header: &FunctionHeader) -> bool {
    header.ty.result == Type::Int(32) && *header.ty.params == [Type::Ptr(0), Type::Int(32)]
}

fn integer_constants(body: &Body) -> impl Iterator<Item = u128> {
    body.consts.values().filter_map(|(_, constant)| match constant {
        Const::Int(int) => int.to_i128().map(|number| number as u128),
        _ => None,
    })
}

fn used_results(body: &Body) -> Vec<bool> {
    let mut is_used = vec![false; body.insts.len()];
    for operand in &body.operands {
        if let Value::Inst(inst) = operand {
            is_used[inst.index()] = true;
        }
    }
    is_used
}
