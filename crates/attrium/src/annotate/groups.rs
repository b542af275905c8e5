//! Copies of attribute groups, for functions that can no longer share theirs.

use std::collections::BTreeMap;

use attrium_db::state::ModuleData;
use attrium_db::text::Key;
use attrium_ir::attribute_group_syntax;
use attrium_syntax::{ItemKind, Lexer};
use rustc_hash::FxHashSet;

use super::TextEdit;
use crate::AttributeKind;

/// The kinds of which a position can have only one, so that a new attribute takes the old one's place.
pub(super) fn slot_of(attribute: &str, is_function: bool) -> Option<AttributeKind> {
    let keyword = Lexer::new(attribute).next()?.text(attribute);
    Some(match AttributeKind::from_keyword(keyword)? {
        AttributeKind::ReadNone | AttributeKind::ReadOnly | AttributeKind::WriteOnly
            if is_function =>
        {
            AttributeKind::Memory
        }
        AttributeKind::ReadOnly | AttributeKind::WriteOnly => AttributeKind::ReadNone,
        kind => kind,
    })
}

pub(super) struct Groups<'a> {
    module: &'a ModuleData,
    /// What stands for each group that has been asked about.
    substitutes: BTreeMap<u32, Option<u32>>,
    /// Every number that follows a `#`. A group that is only mentioned counts as empty, and must stay so.
    taken: Option<FxHashSet<u32>>,
    next_number: u32,
    /// The definitions of the copies.
    pub edits: Vec<TextEdit>,
}

impl<'a> Groups<'a> {
    pub fn new(module: &'a ModuleData) -> Self {
        Self {
            module,
            substitutes: BTreeMap::new(),
            taken: None,
            next_number: 0,
            edits: Vec::new(),
        }
    }

    /// A group like `#N` that says nothing of memory, or `None` if nothing else is in it.
    pub fn without_memory(&mut self, group: &str) -> Option<String> {
        let number = group[1..].parse().ok()?;
        if !self.substitutes.contains_key(&number) {
            let substitute = self.substitute(number);
            self.substitutes.insert(number, substitute);
        }
        self.substitutes[&number].map(|substitute| {
            if substitute == number { group.into() } else { format!("#{substitute}") }
        })
    }

    fn substitute(&mut self, number: u32) -> Option<u32> {
        let document = &self.module.document;
        // LLVM merges the definitions of one number.
        let mut definitions: Vec<_> = self.module.index.all(&Key::AttributeGroup(number)).collect();
        definitions.sort_by_key(|&id| document.start_of(id));
        let attrs = definitions.iter().flat_map(|&id| {
            let text = document.item(id).text();
            attribute_group_syntax(text).into_iter().flatten().map(move |range| &text[range])
        });
        let (memory, kept): (Vec<_>, Vec<_>) =
            attrs.partition(|attr| slot_of(attr, true) == Some(AttributeKind::Memory));
        if memory.is_empty() {
            return Some(number);
        } else if kept.is_empty() {
            return None;
        }
        let last = *definitions.last()?;
        let uses_crlf = [Some(last), document.items().next()]
            .into_iter()
            .flatten()
            .any(|id| document.item(id).text().contains("\r\n"));
        let (copy, start) = (self.free_number(), document.start_of(last));
        let line_end = if uses_crlf { "\r\n" } else { "\n" };
        // Before the original, so that a comment after that stays with it.
        let text = format!("attributes #{copy} = {{ {} }}{line_end}", kept.join(" "));
        self.edits.push(TextEdit { range: start..start, text });
        Some(copy)
    }

    fn free_number(&mut self) -> u32 {
        let document = &self.module.document;
        let taken = self.taken.get_or_insert_with(|| {
            let items = document
                .items()
                .map(|id| document.item(id))
                .filter(|item| item.kind != ItemKind::Metadata);
            let suffixes = items.flat_map(|item| item.text().split('#').skip(1));
            suffixes
                .filter_map(|suffix| {
                    suffix.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
                })
                .collect()
        });
        while !taken.insert(self.next_number) {
            self.next_number += 1;
        }
        self.next_number
    }
}
