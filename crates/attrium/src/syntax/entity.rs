//! What names refer to, and every place where one is written.

use std::ops::Range;

use attrium_db::state::ModuleData;
use attrium_db::text::{ItemId, Key};
use attrium_ir::SymbolId;
use attrium_syntax::{Lexer, TokenKind as Raw, canonical_name};
use memchr::memmem::Finder;
use smol_str::SmolStr;

use super::classify::{self, Classified};
use super::{Role, Token, TokenKind};
use crate::{Module, Result, Snapshot};

/// What a name refers to, whether or not it is defined. All spellings of the name give equal
/// entities. It is valid until its module is edited.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entity {
    module: Module,
    namespace: Namespace,
    /// Canonical, without the sigil.
    name: SmolStr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Namespace {
    Global,
    /// The values and blocks of the function that starts at this offset.
    Local(usize),
    Type,
    AttributeGroup,
    Metadata,
    Comdat,
}

/// One place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The module that it is in.
    pub module: Module,
    /// The name with its sigil. A label has none.
    pub range: Range<usize>,
    /// What it does there.
    pub role: Role,
}

impl Entity {
    /// What `spelling`, which has no sigil, would refer to in this one's place. `None` unless it is
    /// one well-formed name.
    pub fn namesake(&self, spelling: &str) -> Option<Entity> {
        let text = format!("{}{spelling}", self.sigil());
        let token = Lexer::new(&text).next_token();
        let is_name = matches!(
            token.kind,
            Raw::Global
                | Raw::Local
                | Raw::Comdat
                | Raw::AttributeGroup
                | Raw::MetadataId
                | Raw::MetadataName
        );
        (is_name && token.end() as usize == text.len())
            .then(|| Entity { name: canonical_name(spelling).into(), ..*self })
    }

    fn is_number(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_digit())
    }

    fn sigil(&self) -> char {
        match self.namespace {
            Namespace::Global => '@',
            Namespace::Local(_) | Namespace::Type => '%',
            Namespace::AttributeGroup => '#',
            Namespace::Metadata => '!',
            Namespace::Comdat => '$',
        }
    }

    fn key(&self, data: &ModuleData) -> Option<Key> {
        let name = self.name.clone();
        Some(match self.namespace {
            Namespace::Global => Key::Symbol(data.symbol(&name)?),
            Namespace::Local(_) => return None,
            Namespace::Type => Key::Type(name),
            Namespace::AttributeGroup => Key::AttributeGroup(name.parse().ok()?),
            Namespace::Metadata => name.parse().map_or(Key::NamedMetadata(name), Key::Metadata),
            Namespace::Comdat => Key::Comdat(name),
        })
    }

    /// The items that define or declare it, unless it is local to a function.
    fn items(&self, data: &ModuleData) -> Vec<ItemId> {
        self.key(data).map(|key| data.index.all(&key).collect()).unwrap_or_default()
    }
}

/// `start` is where the token's item starts.
fn entity_of(
    module: Module,
    data: &ModuleData,
    start: usize,
    found: &Classified,
) -> Option<Entity> {
    let Classified { token, owner } = found;
    let namespace = match (token.kind, owner) {
        (TokenKind::Function | TokenKind::Global, _) => Namespace::Global,
        (TokenKind::Block, Some(function)) => {
            let symbol = data.symbol(&canonical_name(&function[1..]))?;
            Namespace::Local(data.document.start_of(data.index.unique(&Key::Symbol(symbol))?))
        }
        (TokenKind::Parameter | TokenKind::Value | TokenKind::Block, _) => Namespace::Local(start),
        (TokenKind::Type, _) => Namespace::Type,
        (TokenKind::AttributeGroup, _) => Namespace::AttributeGroup,
        (TokenKind::Metadata, _) => Namespace::Metadata,
        (TokenKind::Comdat, _) => Namespace::Comdat,
        _ => return None,
    };
    let is_label = token.kind == TokenKind::Block && token.role == Role::Definition;
    let name = canonical_name(if is_label { token.text } else { &token.text[1..] }).into();
    Some(Entity { module, namespace, name })
}

impl Snapshot {
    /// The name at `offset`, and what it refers to.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", r#"@g = global ptr @"g""#)?;
    /// let (_, entity) = db.entity_at(module, 17)?.unwrap();
    /// assert_eq!(db.definitions(&entity)?[0].range, 0..2);
    /// assert_eq!(db.occurrences(&entity)?.len(), 2);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn entity_at(&self, module: Module, offset: usize) -> Result<Option<(Token<'_>, Entity)>> {
        let data = self.module_data(module)?;
        Ok(self.classified_at(module, offset)?.and_then(|(id, found)| {
            let entity = entity_of(module, data, data.document.start_of(id), &found)?;
            Some((found.token, entity))
        }))
    }

    /// Where the entity is defined or declared: in its own module first, then in those
    /// [linked](crate::Database::set_linked) with it. An implicit name has no such place.
    pub fn definitions(&self, entity: &Entity) -> Result<Vec<Occurrence>> {
        if let Namespace::Local(_) = entity.namespace {
            let mut found = self.occurrences_in(entity, entity.module)?;
            found.retain(|occurrence| occurrence.role == Role::Definition);
            return Ok(found);
        }
        let mut found = Vec::new();
        for module in self.modules_seeing(entity)? {
            let data = self.module_data(module)?;
            let mut items = entity.items(data);
            items.sort_unstable_by_key(|&id| data.document.start_of(id));
            found.extend(items.into_iter().filter_map(|id| {
                let (_, range) = self.public_item(module, id)?.name?;
                let is_declaration = classify::is_declaration(data.document.item(id));
                let role = if is_declaration { Role::Declaration } else { Role::Definition };
                Some(Occurrence { module, range, role })
            }));
        }
        Ok(found)
    }

    /// Every place where the entity is named, its definitions included: in its own module first,
    /// then in those linked with it.
    pub fn occurrences(&self, entity: &Entity) -> Result<Vec<Occurrence>> {
        let mut found = Vec::new();
        for module in self.modules_seeing(entity)? {
            found.extend(self.occurrences_in(entity, module)?);
        }
        Ok(found)
    }

    fn occurrences_in(&self, entity: &Entity, module: Module) -> Result<Vec<Occurrence>> {
        let data = self.module_data(module)?;
        let wanted = Entity { module, ..entity.clone() };
        let mut found = Vec::new();
        for id in self.items_that_may_name(entity, data)? {
            self.check_cancelled()?;
            let start = data.document.start_of(id);
            for each in classify::tokens(self, module, id, usize::MAX)? {
                if entity_of(module, data, start, &each).as_ref() == Some(&wanted) {
                    found.push(Occurrence {
                        module,
                        range: each.token.range,
                        role: each.token.role,
                    });
                }
            }
        }
        Ok(found)
    }

    /// In the order of the text.
    fn items_that_may_name(&self, entity: &Entity, data: &ModuleData) -> Result<Vec<ItemId>> {
        let document = &data.document;
        if let Namespace::Local(start) = entity.namespace {
            let Some(own) = document.item_at(start) else { return Ok(Vec::new()) };
            let mut items = vec![own];
            if let Some(Key::Symbol(function)) = document.item(own).key() {
                let users = self.db.state().node(function).mentioned_by.iter();
                let users = users.filter_map(|&user| self.db.state().node(user).item);
                items.extend(users.filter(|&id| document.item(id).text().contains("blockaddress")));
            }
            items.sort_unstable_by_key(|&id| document.start_of(id));
            items.dedup();
            return Ok(items);
        }
        // Any other spelling of a name has quotes, and that of a number a leading zero.
        let other = if entity.is_number() { "0" } else { "\"" };
        let starts = [&entity.name, other].map(|start| format!("{}{start}", entity.sigil()));
        let finders = starts.each_ref().map(Finder::new);
        let may_name = |text: &str| finders.iter().any(|f| f.find(text.as_bytes()).is_some());
        let mut items = Vec::new();
        for chunk in document.chunks() {
            self.check_cancelled()?;
            items.extend(chunk.items.iter().filter(|&&id| may_name(document.item(id).text())));
        }
        Ok(items)
    }

    /// The function's symbol, and then those that have its name and meaning in other modules.
    pub(crate) fn symbols_linked_with(
        &self,
        module: Module,
        symbol: SymbolId,
    ) -> Result<Vec<SymbolId>> {
        let name = self.db.state().node(symbol).name.clone();
        let entity = Entity { module, namespace: Namespace::Global, name };
        let mut symbols = Vec::new();
        for module in self.modules_seeing(&entity)? {
            symbols.extend(self.module_data(module)?.symbol(&entity.name));
        }
        Ok(symbols)
    }

    /// The modules in which the entity's name means the entity.
    fn modules_seeing(&self, entity: &Entity) -> Result<Vec<Module>> {
        let is_external = |data: &ModuleData| {
            let is_private =
                |id| matches!(classify::linkage(data.document.item(id)), "internal" | "private");
            !entity.items(data).into_iter().any(is_private)
        };
        let mut modules = vec![entity.module];
        if is_external(self.module_data(entity.module)?)
            && self.is_linked()
            && entity.namespace == Namespace::Global
            && !entity.is_number()
        {
            for other in self.modules().into_iter().filter(|&other| other != entity.module) {
                let data = self.module_data(other)?;
                modules.extend((entity.key(data).is_some() && is_external(data)).then_some(other));
            }
        }
        Ok(modules)
    }
}
