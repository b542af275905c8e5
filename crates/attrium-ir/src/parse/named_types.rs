//! Expands named types, innermost first, so that each is parsed once and no cycle or long chain causes recursion.

use std::sync::{Arc, Mutex};

use attrium_syntax::TokenKind;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::cursor::{Parsed, Parser};
use crate::{DataLayout, FunctionAttrs, MetadataNode, Resolver, SymbolId, Type};

impl Parser<'_> {
    /// `%name = type ...`
    pub fn type_definition(&mut self) -> Parsed<Type> {
        self.expect(TokenKind::Local)?;
        self.expect(TokenKind::Equal)?;
        self.expect_word("type")?;
        if self.eat_word("opaque") { Ok(Type::Opaque) } else { self.any_type() }
    }
}

/// The names that `%name = type ...` holds by value, not behind a `*`. `None` if it has an error.
fn contained_types(text: &str) -> Option<Vec<SmolStr>> {
    let resolver = Isolated::default();
    let mut parser = Parser::new(text, &resolver);
    parser.contained_types = Some(Vec::new());
    parser.type_definition().ok()?;
    if !parser.starts_line() {
        parser.finish_item().ok()?;
    }
    Some(parser.contained_types?.iter().map(SmolStr::new).collect())
}

/// The named types of one module that have been asked for. It is valid while no type and no layout changes.
#[derive(Debug, Default)]
pub struct NamedTypes {
    layout: Arc<DataLayout>,
    /// `None` for a type that is being expanded, or that cannot be.
    expanded: Mutex<FxHashMap<SmolStr, Option<Type>>>,
    /// One copy of each large type. Equal ones then compare by address, and not part by part.
    large: Mutex<FxHashSet<Type>>,
}

/// A type that waits for its parts.
struct Pending<'a> {
    name: SmolStr,
    text: &'a str,
    parts: Vec<SmolStr>,
    checked_parts: usize,
}

impl NamedTypes {
    pub fn new(layout: Arc<DataLayout>) -> Self {
        Self { layout, expanded: Mutex::default(), large: Mutex::default() }
    }

    /// The type called `%name`, given the text that defines any name. It is [`Type::Opaque`] if it is undefined or
    /// has an error, or holds by value such a type or itself.
    pub fn expand<'a>(&self, name: &str, definition: impl Fn(&str) -> Option<&'a str>) -> Type {
        let mut expanded = self.expanded.lock().expect("no panic under the lock");
        let mut path: Vec<Pending> = Vec::new();
        let mut wanted = SmolStr::new(name);
        loop {
            match expanded.get(&wanted) {
                Some(Some(ty)) if path.is_empty() => return ty.clone(),
                Some(Some(_)) => {}
                // Every type on the path holds this one, and so stays unexpanded too.
                Some(None) => return Type::Opaque,
                None => {
                    expanded.insert(wanted.clone(), None);
                    let Some(text) = definition(&wanted) else { return Type::Opaque };
                    let Some(parts) = contained_types(text) else { return Type::Opaque };
                    path.push(Pending { name: wanted, text, parts, checked_parts: 0 });
                }
            }
            let innermost = path.last_mut().expect("some type is waiting");
            if let Some(part) = innermost.parts.get(innermost.checked_parts) {
                wanted = part.clone();
                innermost.checked_parts += 1;
                continue;
            }
            // It sees its parts alone, so what else has been expanded cannot change it.
            let parts = innermost.parts.iter();
            let types = parts.filter_map(|part| Some((&**part, expanded[part].clone()?))).collect();
            let resolver = Isolated { types, layout: Arc::clone(&self.layout) };
            let ty = Parser::new(innermost.text, &resolver).type_definition().ok();
            wanted = innermost.name.clone();
            expanded.insert(wanted.clone(), ty.map(|ty| self.shared(ty)));
            path.pop();
        }
    }

    fn shared(&self, ty: Type) -> Type {
        const MOST_PARTS_OF_A_SMALL_TYPE: u32 = 256;
        if ty.extent().parts <= MOST_PARTS_OF_A_SMALL_TYPE {
            return ty;
        }
        let mut large = self.large.lock().expect("no panic under the lock");
        large.insert(ty.clone());
        large.get(&ty).cloned().unwrap_or(ty)
    }
}

/// A resolver that knows the given types, and takes any other to be opaque.
#[derive(Default)]
pub(super) struct Isolated<'a> {
    types: FxHashMap<&'a str, Type>,
    layout: Arc<DataLayout>,
}

impl Resolver for Isolated<'_> {
    fn symbol(&self, _: &str) -> Option<SymbolId> {
        None
    }

    /// An undefined pointee is reported where it is written, and changes no layout.
    fn has_type(&self, _: &str) -> bool {
        true
    }

    fn named_type(&self, name: &str) -> Option<Type> {
        Some(self.types.get(name).cloned().unwrap_or(Type::Opaque))
    }

    fn attribute_group(&self, _: u32) -> Option<FunctionAttrs> {
        None
    }

    fn metadata(&self, _: u32) -> Option<Arc<MetadataNode>> {
        None
    }

    fn data_layout(&self) -> Arc<DataLayout> {
        Arc::clone(&self.layout)
    }
}
