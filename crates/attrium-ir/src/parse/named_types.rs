//! Expands a named type, and the types that it contains, without recursion.

use std::sync::Arc;

use attrium_syntax::TokenKind;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::cursor::{Parsed, Parser};
use crate::limits::MAX_TYPE_DEPTH;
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

/// The types expanded so far. `None` is one that is still being expanded, or that cannot be.
struct Expanded {
    types: FxHashMap<SmolStr, Option<Type>>,
    layout: Arc<DataLayout>,
}

/// The type `%name`, or `None` if it is not defined. `definition` gives the text of the item that defines a name.
///
/// A type is [`Type::Opaque`] as a whole if it contains, by value, a type that is undefined, has errors or contains
/// itself. So the answer for a name never depends on which other type it was reached from.
pub fn resolve_named_type<T: AsRef<str>>(
    name: &str,
    layout: Arc<DataLayout>,
    definition: impl Fn(&str) -> Option<T>,
) -> Option<Type> {
    definition(name)?;
    Some(expand(name, layout, definition).unwrap_or(Type::Opaque))
}

fn expand<T: AsRef<str>>(
    root: &str,
    layout: Arc<DataLayout>,
    definition: impl Fn(&str) -> Option<T>,
) -> Option<Type> {
    let mut expanded = Expanded { types: FxHashMap::default(), layout };
    // A name is visited once to list what it contains, and again, marked ready, when all of that is known.
    let mut stack = vec![(SmolStr::new(root), 0, false)];
    while let Some((name, depth, is_ready)) = stack.pop() {
        match expanded.types.get(&name) {
            Some(Some(_)) => continue,
            Some(None) if !is_ready => return None,
            _ if depth > MAX_TYPE_DEPTH + 1 => return None,
            _ => {}
        }
        let text = definition(&name)?;
        let mut parser = Parser::new(text.as_ref(), &expanded);
        parser.contained_types = Some(Vec::new());
        let ty = parser
            .type_definition()
            .ok()
            .filter(|_| parser.at(TokenKind::End) || parser.at_use_list_order())?;
        let contained = parser.contained_types.take()?;
        let missing: Vec<_> = (contained.iter().map(SmolStr::new))
            .filter(|name| !matches!(expanded.types.get(name), Some(Some(_))))
            .collect();
        expanded.types.insert(name.clone(), missing.is_empty().then_some(ty));
        if !missing.is_empty() {
            stack.push((name, depth, true));
            stack.extend(missing.into_iter().map(|name| (name, depth + 1, false)));
        }
    }
    expanded.types.remove(root)?
}

impl Resolver for Expanded {
    fn symbol(&self, _: &str) -> Option<SymbolId> {
        None
    }

    /// An undefined pointee is reported where it is written, and changes no layout.
    fn has_type(&self, _: &str) -> bool {
        true
    }

    fn named_type(&self, name: &str) -> Option<Type> {
        Some(self.types.get(name).cloned().flatten().unwrap_or(Type::Opaque))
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

/// A resolver for items that refer to nothing that matters.
pub(super) fn isolated() -> impl Resolver {
    Expanded { types: FxHashMap::default(), layout: Arc::default() }
}
