//! Rewrites the attributes in one function's header.

use std::ops::Range;

use attrium_db::text::PlacedItem;
use attrium_domain::{Access, Location, MemoryEffects};
use attrium_ir::{AttrListSyntax, FunctionHeader, HeaderSyntax, ValueFlags};

use super::groups::{Groups, slot_of};
use super::{LlvmGeneration, TextEdit};
use crate::{Attribute, AttributeKind, AttributeSet, FunctionAttributes};

pub(super) struct HeaderRewriter<'a> {
    pub placed: PlacedItem<'a>,
    pub header: &'a FunctionHeader,
    pub generation: LlvmGeneration,
    pub edits: &'a mut Vec<TextEdit>,
}

impl HeaderRewriter<'_> {
    /// `new` holds only what the header does not say yet, each at least as strong as what it replaces.
    pub fn rewrite(
        &mut self,
        syntax: &HeaderSyntax,
        new: &FunctionAttributes,
        groups: &mut Groups,
    ) {
        let has_returned = self.has_parameter(ValueFlags::RETURNED);
        let result = ((&syntax.result, new.result()), &self.header.result);
        let params = syntax.params.iter().zip(new.parameters()).zip(&self.header.params);
        for ((list, set), written) in [result].into_iter().chain(params) {
            let spelled: Vec<_> = set
                .iter()
                .filter_map(|attribute| self.spell(attribute, written.flags, has_returned))
                .collect();
            self.add(list, &spelled, false);
        }
        self.rewrite_function(&syntax.function, new.function(), groups);
    }

    fn has_parameter(&self, flag: ValueFlags) -> bool {
        self.header.params.iter().any(|param| param.flags.contains(flag))
    }

    /// A value's attribute, unless the generation lacks it or LLVM's verifier would reject it here.
    fn spell(
        &self,
        attribute: Attribute,
        written: ValueFlags,
        has_returned: bool,
    ) -> Option<String> {
        let is_allowed = match attribute {
            _ if !self.generation.has(attribute.kind()) => false,
            // Each would take the place of one that says something which is not kept.
            Attribute::Range(_) => !written.contains(ValueFlags::UNSEEN_LIMIT),
            Attribute::Initializes(_) => !written.contains(ValueFlags::INITIALIZES_MORE),
            Attribute::Captures(captures) if self.generation < LlvmGeneration::Llvm21 => {
                return captures.is_nocapture().then(|| "nocapture".into());
            }
            Attribute::Keyword(AttributeKind::ReadNone | AttributeKind::ReadOnly) => {
                !written.intersects(ValueFlags::WRITABLE | ValueFlags::IN_PLACE)
            }
            Attribute::Keyword(AttributeKind::Returned) => {
                !has_returned && !written.contains(ValueFlags::SRET)
            }
            _ => true,
        };
        is_allowed.then(|| attribute.to_string())
    }

    /// The effects to write, if they can be spelled and still say more than the header does.
    fn memory(&self, mut effects: MemoryEffects) -> Option<MemoryEffects> {
        // LLVM's verifier rejects `writable` unless argument memory may be written.
        if self.has_parameter(ValueFlags::WRITABLE) {
            effects |= MemoryEffects::only(Location::Argument, Access::WRITE);
        }
        let written = self.header.attrs.memory;
        Some(self.generation.widen(effects))
            .filter(|&widened| widened != written && written.contains(widened))
    }

    fn rewrite_function(&mut self, list: &AttrListSyntax, new: &AttributeSet, groups: &mut Groups) {
        let keywords = new.iter().filter(|attribute| attribute.kind() != AttributeKind::Memory);
        let memory = self.memory(new.memory).map(|effects| self.generation.spell(effects));
        let replaces_memory = memory.is_some();
        let spelled: Vec<_> =
            keywords.map(|attribute| attribute.to_string()).chain(memory).collect();

        // The new attributes go in the header itself, because other functions and calls may share its groups.
        let text = self.placed.item.text();
        let first_group = list.attrs.iter().position(|&range| text[range].starts_with('#'));
        let Some(first_group) = first_group.filter(|_| !spelled.is_empty()) else {
            return self.add(list, &spelled, true);
        };
        self.remove_replaced(list, &spelled, true);
        for (index, &range) in
            list.attrs.iter().enumerate().filter(|(_, range)| text[**range].starts_with('#'))
        {
            let written = &text[range];
            // A group's `memory` would override the header's.
            let group =
                if replaces_memory { groups.without_memory(written) } else { Some(written.into()) };
            let before = if index == first_group { &spelled[..] } else { &[] };
            let replacement = before.iter().cloned().chain(group).collect::<Vec<_>>().join(" ");
            if replacement != written {
                self.replace(range.into(), replacement);
            }
        }
    }

    fn add(&mut self, list: &AttrListSyntax, spelled: &[String], is_function: bool) {
        if !spelled.is_empty() {
            self.remove_replaced(list, spelled, is_function);
            self.replace(list.end.into()..list.end.into(), format!(" {}", spelled.join(" ")));
        }
    }

    fn remove_replaced(&mut self, list: &AttrListSyntax, spelled: &[String], is_function: bool) {
        let text = self.placed.item.text();
        for &range in &list.attrs {
            let slot = slot_of(&text[range], is_function);
            if slot.is_some() && spelled.iter().any(|new| slot_of(new, is_function) == slot) {
                let start = usize::from(range.start());
                let space_before = usize::from(text[..start].ends_with(' '));
                self.replace(start - space_before..range.end().into(), String::new());
            }
        }
    }

    /// Adds a space wherever the text had none and two words would run together.
    fn replace(&mut self, range: Range<usize>, mut text: String) {
        let old = self.placed.item.text();
        let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
        if old[range.end..].starts_with(is_word) {
            text.push(' ');
        }
        if text.starts_with(is_word) && old[..range.start].ends_with(is_word) {
            text.insert(0, ' ');
        }
        self.edits.push(TextEdit {
            range: self.placed.start + range.start..self.placed.start + range.end,
            text,
        });
    }
}
