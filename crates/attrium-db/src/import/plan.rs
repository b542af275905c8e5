//! The edits that bring a function into a module. Making the plan changes nothing, so a refusal leaves no trace.

use std::ops::Range;

use attrium_ir::limits::MAX_TEXT_BYTES;
use attrium_syntax::ItemKind;
use rustc_hash::FxHashSet;

use super::garbage::garbage;
use super::module_wide::{ModuleWide, operands};
use super::naming::Naming;
use super::selection::Selection;
use super::source::{Renaming, Source, contents, is_distinct};
use super::target::Target;
use crate::refusal::Refusal;
use crate::text::{ItemName, Key};

#[derive(Default)]
pub(super) struct Plan {
    pub edits: Vec<(Range<usize>, String)>,
    /// The items to mark as imported, each with its contents if others may share it.
    pub imported: Vec<(ItemName, Option<String>)>,
    pub declarations: Vec<(ItemName, String)>,
    /// What the overwritten items mentioned.
    pub released: Vec<ItemName>,
    pub next_group: u32,
    pub next_node: u32,
    new_types: String,
    appended: String,
}

fn new_name<'a>(renaming: &'a Renaming, own: &'a ItemName) -> &'a ItemName {
    renaming.get(own).unwrap_or(own)
}

/// LLVM joins the lines of one name.
fn listing(list: &Key, node: &ItemName) -> String {
    let Key::NamedMetadata(list) = list else { unreachable!("only named metadata lists nodes") };
    format!("!{list} = !{{{node}}}")
}

impl Plan {
    pub fn new(target: Target, source: &Source, function: usize) -> Result<Self, Refusal> {
        let wide = ModuleWide::new(target, source)?;
        let selection =
            Selection::new(target, source, function, wide.listed.iter().map(|it| it.1))?;
        let reusable = garbage(target, &selection.replaced, Vec::new(), &selection.kept);
        let Naming { renaming, next_group, next_node, .. } =
            Naming::new(target, source, function, &selection.taken, reusable);

        let mut plan = Self { next_group, next_node, ..Self::default() };
        let mut written = FxHashSet::default();
        for &place in &selection.taken {
            let name = new_name(&renaming, source.name(place));
            if written.insert(name) {
                let mut code = source.items[place].renamed(&renaming);
                for (list, _) in wide.listed_if_taken.iter().filter(|it| it.1 == place) {
                    code.extend(["\n", &listing(list, name)]);
                }
                let item = &source.items[place].item;
                let is_shared = matches!(item.kind, ItemKind::AttributeGroup | ItemKind::Metadata)
                    && !is_distinct(item);
                if !target.data.defines(name) || target.imports.has(name) {
                    plan.imported.push((name.clone(), is_shared.then(|| contents(&code).into())));
                }
                let needed =
                    source.items[place].mentions.iter().map(|it| new_name(&renaming, &it.0));
                plan.write(target, name, code, needed);
            }
        }
        for (list, place) in &wide.listed {
            let node = new_name(&renaming, source.name(*place));
            if !operands(target, list).contains(node) {
                plan.appended.extend([&listing(list, node), "\n"]);
            }
        }
        plan.appended += &wide.assembly;
        let alone = |&place: &usize| (source.name(place).clone(), source.declaration_alone(place));
        plan.declarations = selection.declarations.iter().map(alone).collect();
        plan.finish(target, wide.target_lines)
    }

    fn write<'a>(
        &mut self,
        target: Target,
        name: &ItemName,
        code: String,
        mut needed: impl Iterator<Item = &'a ItemName>,
    ) {
        let is_type = |name: &ItemName| matches!(name, ItemName::Type(_));
        if let Some(range) = target.range(name) {
            let own = target.code(name).unwrap_or_default();
            if own == code || is_type(name) && contents(&own) == contents(&code) {
                return;
            }
            self.released.extend(target.mentions(name));
            // LLVM needs the size of a type where it is used, so an item cannot stay ahead of one.
            let is_later =
                |it| is_type(it) && target.range(it).is_some_and(|it| it.start > range.start);
            if is_type(name) || !needed.any(is_later) {
                return self.edits.push((range, code));
            }
            self.edits.extend(target.lines(name).map(|lines| (lines, String::new())));
        }
        if is_type(name) { &mut self.new_types } else { &mut self.appended }.extend([&code, "\n"]);
    }

    fn finish(mut self, target: Target, target_lines: String) -> Result<Self, Refusal> {
        let document = &target.data.document;
        let (types, appended) =
            (std::mem::take(&mut self.new_types), std::mem::take(&mut self.appended));
        let end_of_types = if types.is_empty() { 0 } else { target.end_of_types() };
        for (offset, mut text) in
            [(0, target_lines), (end_of_types, types), (document.len(), appended)]
        {
            if !text.is_empty() {
                // The line before may end in a comment.
                let before = offset.checked_sub(1).and_then(|last| document.item_at(last));
                if before.is_some_and(|id| !document.item(id).text().ends_with('\n')) {
                    text.insert(0, '\n');
                }
                self.edits.push((offset..offset, text));
            }
        }
        let added: usize = self.edits.iter().map(|(_, text)| text.len()).sum();
        if document.len() + added > MAX_TEXT_BYTES { Err(Refusal::TooLarge) } else { Ok(self) }
    }
}
