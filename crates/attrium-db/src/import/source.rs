//! The text that a function is taken from: a module of its own, as a compiler prints it.

use std::sync::Arc;

use attrium_ir::Quoted;
use attrium_syntax::{ItemKind, Lexer, Token, TokenKind, canonical_name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::refusal::Refusal;
use crate::text::{Item, ItemName, all_items, is_number};

pub(super) struct SourceItem {
    pub item: Item,
    pub start: usize,
    pub name: Option<ItemName>,
    pub mentions: Vec<(ItemName, Token)>,
}

pub(super) struct Source {
    pub items: Vec<SourceItem>,
    places: FxHashMap<ItemName, usize>,
    mentioned: FxHashSet<ItemName>,
}

/// The names that items of the source get in the module. One that is not here keeps its own.
pub(super) type Renaming = FxHashMap<ItemName, ItemName>;

/// What follows the `=`.
pub(super) fn contents(code: &str) -> &str {
    let equal = Lexer::new(code).find(|token| token.kind == TokenKind::Equal);
    code[equal.map_or(0, |token| token.end() as usize)..].trim_start()
}

pub(super) fn is_distinct(item: &Item) -> bool {
    item.kind == ItemKind::Metadata && contents(item.text()).starts_with("distinct")
}

fn linkage(item: &Item) -> &str {
    let mut words = Lexer::new(item.text()).filter(|token| token.kind == TokenKind::Word);
    let word = words.nth(usize::from(item.kind != ItemKind::Global));
    word.map_or("", |word| word.text(item.text()))
}

/// Whether its name is one that a compiler made up, and so means nothing in another text.
pub(super) fn is_private(item: &Item) -> bool {
    linkage(item) == "private" || item.spelling().is_some_and(|name| is_number(&name))
}

pub(super) fn is_declaration(item: &Item) -> bool {
    item.kind == ItemKind::Declare || matches!(linkage(item), "external" | "extern_weak")
}

impl Source {
    /// Refuses what could damage other items, or be taken for one of them. All else is left to the diagnostics.
    pub fn read(text: &str) -> Result<Self, Refusal> {
        let (items, places, mentioned) = Default::default();
        let (mut source, mut start) = (Self { items, places, mentioned }, 0);
        for item in all_items(&Arc::new(text.to_owned())) {
            let (name, mentions) = (ItemName::defined_by(&item), ItemName::mentioned_by(&item));
            let (mentions, length) = (mentions.collect(), item.len());
            source.add(SourceItem { item, start, name, mentions })?;
            start += length;
        }
        Ok(source)
    }

    fn add(&mut self, new: SourceItem) -> Result<(), Refusal> {
        for token in Lexer::new(new.item.text()) {
            let problem = match token.kind {
                TokenKind::UnterminatedString => "this string is never closed",
                TokenKind::UnterminatedComment => "this comment is never closed",
                _ if new.item.kind == ItemKind::Preamble => "expected a top-level item",
                _ => continue,
            };
            return Err(Refusal::at(new.start + token.start() as usize, problem));
        }
        let needs_name = new.item.kind == ItemKind::Type || new.item.kind.is_symbol();
        if needs_name && (new.name.is_none() || new.item.has_empty_name()) {
            return Err(Refusal::at(new.start, "this item needs a name"));
        }
        if let Some(name) = &new.name
            && self.places.insert(name.clone(), self.items.len()).is_some()
        {
            let message = format!("{} is defined more than once", Quoted(&name.to_string()));
            return Err(Refusal::at(new.start, message));
        }
        self.mentioned.extend(new.mentions.iter().map(|(name, _)| name.clone()));
        self.items.push(new);
        Ok(())
    }

    /// The function that has the first of `names` that any has.
    pub fn function(&self, names: &[impl AsRef<str>]) -> Result<usize, Refusal> {
        let mut names = names.iter().map(AsRef::as_ref).filter(|name| !is_number(name));
        let wanted = names.clone().next().map(|name| format!("@{name}"));
        let place = names.find_map(|name| self.place(&ItemName::Global(name.into())));
        place.filter(|&place| self.items[place].item.kind != ItemKind::Global).ok_or_else(|| {
            match wanted {
                Some(name) => Refusal::at(0, format!("the text has no function {}", Quoted(&name))),
                None => Refusal::at(0, "the function needs a name"),
            }
        })
    }

    pub fn place(&self, name: &ItemName) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The name of an item that was found by one.
    pub fn name(&self, place: usize) -> &ItemName {
        self.items[place].name.as_ref().expect("it was found by its name")
    }

    pub fn uses(&self, name: &ItemName) -> bool {
        self.places.contains_key(name) || self.mentioned.contains(name)
    }

    /// A declaration without its metadata, and the types and attribute groups that it needs.
    pub fn declaration_alone(&self, place: usize) -> String {
        let (code, mut text, mut copied) = (self.items[place].item.code(), String::new(), 0);
        let mut tokens = Lexer::new(code).peekable();
        while let Some(token) = tokens.next() {
            if token.kind == TokenKind::MetadataName
                && let Some(node) = tokens.next_if(|next| next.kind == TokenKind::MetadataId)
            {
                text += code[copied..token.start() as usize].trim_end();
                copied = node.end() as usize;
            }
        }
        text += &code[copied..];
        let (mut seen, mut pending) = (FxHashSet::default(), vec![place]);
        while let Some(place) = pending.pop() {
            for (name, _) in &self.items[place].mentions {
                if matches!(name, ItemName::Type(_) | ItemName::AttributeGroup(_))
                    && let Some(needed) = self.place(name).filter(|&it| seen.insert(it))
                {
                    text.extend(["\n", self.items[needed].item.code()]);
                    pending.push(needed);
                }
            }
        }
        text
    }
}

impl SourceItem {
    /// Its code under the new names. A local value or a block that has a renamed type's name is renamed with it.
    pub fn renamed(&self, renaming: &Renaming) -> String {
        let code = self.item.code();
        let own = self.name.as_ref().zip(self.item.name_range());
        let mut changes: Vec<_> = own
            .and_then(|(name, at)| Some((at, renaming.get(name)?.to_string())))
            .into_iter()
            .collect();
        let is_renamed = !changes.is_empty();
        for (name, token) in &self.mentions {
            match renaming.get(name) {
                _ if token.kind == TokenKind::Word && is_renamed => {
                    changes.push((token.range(), format!("comdat({name})")));
                }
                Some(new) => changes.push((token.range(), new.to_string())),
                None => {}
            }
        }
        let mut depth = 0;
        for token in Lexer::new(code).take_while(|_| self.item.kind == ItemKind::Define) {
            depth += i32::from(token.kind == TokenKind::LeftParen);
            depth -= i32::from(token.kind == TokenKind::RightParen);
            if token.kind == TokenKind::Label
                && depth == 0
                && let label = canonical_name(token.text(code).trim_end_matches(':'))
                && let Some(ItemName::Type(new)) = renaming.get(&ItemName::Type(label.into()))
            {
                changes.push((token.range(), format!("{new}:")));
            }
        }
        changes.sort_by_key(|(range, _)| range.start());
        let (mut text, mut copied) = (String::with_capacity(code.len()), 0);
        for (range, new) in &changes {
            text.extend([&code[copied..range.start().into()], new]);
            copied = range.end().into();
        }
        text + &code[copied..]
    }
}
