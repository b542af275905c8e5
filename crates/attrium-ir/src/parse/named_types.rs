//! Expands named types, innermost first, so that neither a cycle nor a long chain causes recursion.

use std::sync::Arc;

use attrium_syntax::TokenKind;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::cursor::{Parsed, Parser};
use crate::limits::MAX_NESTING;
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
pub fn contained_types(text: &str) -> Option<Box<[SmolStr]>> {
    let resolver = Isolated::default();
    let mut parser = Parser::new(text, &resolver);
    parser.contained_types = Some(Vec::new());
    parser.type_definition().ok()?;
    if !parser.starts_line() {
        parser.finish_item().ok()?;
    }
    let mut names: Vec<_> = parser.contained_types?.iter().map(SmolStr::new).collect();
    names.sort_unstable();
    names.dedup();
    Some(names.into())
}

/// The type that `text` defines as `%name`. `contained` gives the [`contained_types`] of any name.
///
/// It asks `resolver`, which must remember its answers, only for types whose own parts have been asked for already.
/// A type is [`Type::Opaque`] if it holds by value a type that is undefined, has an error or holds itself.
pub fn resolve_named_type<'a>(
    name: &'a str,
    text: &str,
    resolver: &dyn Resolver,
    contained: impl Fn(&str) -> Option<&'a [SmolStr]>,
) -> Type {
    let expand = || {
        let mut parts = innermost_first(name, contained)?;
        parts.pop();
        let types = parts
            .into_iter()
            .map(|part| Some((part, resolver.named_type(part)?)))
            .collect::<Option<_>>()?;
        Parser::new(text, &Isolated { types, layout: resolver.data_layout() })
            .type_definition()
            .ok()
    };
    expand().unwrap_or(Type::Opaque)
}

/// `root` and all that it holds, each after its parts. `None` if that is not finite, or not known.
fn innermost_first<'a>(
    root: &'a str,
    contained: impl Fn(&str) -> Option<&'a [SmolStr]>,
) -> Option<Vec<&'a str>> {
    let (mut order, mut is_finished) = (Vec::new(), FxHashMap::from_iter([(root, false)]));
    let mut path = vec![(root, contained(root)?.iter())];
    while let Some((name, unvisited)) = path.last_mut() {
        let Some(part) = unvisited.next() else {
            is_finished.insert(name, true);
            order.push(*name);
            path.pop();
            continue;
        };
        match is_finished.get(part.as_str()) {
            Some(true) => {}
            None if path.len() <= MAX_NESTING as usize => {
                is_finished.insert(part, false);
                path.push((part, contained(part)?.iter()));
            }
            _ => return None,
        }
    }
    Some(order)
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
