//! Brings a function into a module with the items that it needs, and takes those out when nothing needs them.
//!
//! ```text
//! source (the text) -> selection (what to take) -> naming (under which names) -> plan (the edits)
//! ```
//!
//! All of it ends in ordinary edits, so no query knows that an item was imported.

mod garbage;
mod module_wide;
mod naming;
mod plan;
mod selection;
mod source;
mod target;

use std::ops::Range;

use attrium_syntax::ItemKind;

use self::garbage::garbage;
use self::plan::Plan;
use self::source::Source;
use self::target::Target;
use crate::engine::RootDatabase;
use crate::refusal::Refusal;
use crate::state::ModuleId;
use crate::text::{ItemId, ItemName, Replacement};

impl RootDatabase {
    /// Adds or replaces the function that has the first of the canonical `names` that `text` has.
    pub fn import_function(
        &mut self,
        module: ModuleId,
        names: &[impl AsRef<str>],
        text: &str,
    ) -> Result<(), Refusal> {
        let source = Source::read(text)?;
        let root = source.function(names)?;
        self.imports_mut(module);
        let plan = Plan::new(self.target(module), &source, root)?;
        self.edit_all(module, plan.edits);
        let imports = self.imports_mut(module);
        (imports.next_group, imports.next_node) = (plan.next_group, plan.next_node);
        for (name, contents) in plan.imported {
            imports.insert(name, contents.as_deref());
        }
        imports.remove(source.name(root));
        imports.declarations.extend(plan.declarations);
        self.collect_imports(module, plan.released);
        Ok(())
    }

    /// Replaces `range`, which is the function `item`, and removes the imported items that only it needed.
    pub fn edit_function(
        &mut self,
        module: ModuleId,
        item: ItemId,
        range: Range<usize>,
        text: &str,
    ) {
        let data = self.state().module(module);
        let old = data.imports.is_some().then(|| data.document.item(item).clone());
        self.edit_all(module, vec![(range, text.to_owned())]);
        if let Some(old) = old {
            ItemName::defined_by(&old).inspect(|name| self.imports_mut(module).remove(name));
            self.collect_imports(module, ItemName::mentioned_by(&old).map(|it| it.0).collect());
        }
    }

    /// Puts the declaration that an imported caller came with in the place of the definition `item`. Returns whether
    /// there is one.
    pub fn fall_back_to_declaration(&mut self, module: ModuleId, item: ItemId) -> bool {
        let data = self.state().module(module);
        let item = Some(data.document.item(item)).filter(|item| item.kind == ItemKind::Define);
        let Some(name @ ItemName::Global(spelling)) = &item.and_then(ItemName::defined_by) else {
            return false;
        };
        let text = data.imports.as_ref().and_then(|it| it.declarations.get(name)).cloned();
        let is_done = text.is_some_and(|it| self.import_function(module, &[spelling], &it).is_ok());
        if is_done {
            self.imports_mut(module).insert(name.clone(), None);
            self.collect_imports(module, vec![name.clone()]);
        }
        is_done
    }

    fn target(&self, module: ModuleId) -> Target<'_> {
        let data = self.state().module(module);
        Target { data, imports: data.imports.as_ref().expect("counting has begun") }
    }

    /// Removes the imported items that `released` lead to, and that nothing else mentions.
    fn collect_imports(&mut self, module: ModuleId, released: Vec<ItemName>) {
        let target = self.target(module);
        let unused = garbage(target, &[], released, &Default::default());
        let edits = unused.iter().filter_map(|name| Some((target.lines(name)?, String::new())));
        self.edit_all(module, edits.collect());
    }

    /// The ranges are those of the text as it is, and do not overlap.
    fn edit_all(&mut self, module: ModuleId, mut edits: Vec<(Range<usize>, String)>) {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        edits.dedup_by(|(next, more), (range, text)| {
            let is_adjacent = range.end == next.start;
            if is_adjacent {
                range.end = next.end;
                text.push_str(more);
            }
            is_adjacent
        });
        for (range, text) in edits.into_iter().rev() {
            let document = &self.state().module(module).document;
            self.replace(module, Replacement::of_edit(document, range, &text));
        }
    }
}
