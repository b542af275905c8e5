//! Which items of the source a function needs, and for which of them the module's own will do.

use rustc_hash::FxHashSet;

use attrium_syntax::ItemKind;

use super::source::{Source, is_declaration, is_private};
use super::target::Target;
use crate::refusal::Refusal;
use crate::text::{Item, ItemName, is_number};

#[derive(Default)]
pub(super) struct Selection {
    /// Places in the source, in the order of its text.
    pub taken: Vec<usize>,
    /// The symbols whose items in the module give way to those that are taken.
    pub replaced: Vec<ItemName>,
    /// The names that stand for what the module has.
    pub kept: FxHashSet<ItemName>,
    /// The places of the function declarations that are needed, whether or not they are taken.
    pub declarations: Vec<usize>,
}

fn name_taken(item: &Item) -> Refusal {
    Refusal::NameTaken(item.spelling().unwrap_or_default().into())
}

fn is_same_kind(a: &Item, b: &Item) -> bool {
    (a.kind == ItemKind::Global) == (b.kind == ItemKind::Global)
}

impl Selection {
    /// All that `function` and `others` lead to.
    pub fn new(
        target: Target,
        source: &Source,
        function: usize,
        others: impl Iterator<Item = usize>,
    ) -> Result<Self, Refusal> {
        let (mut found, name, item) =
            (Self::default(), source.name(function), &source.items[function].item);
        if target.data.defines(name) {
            target.item(name).filter(|own| is_same_kind(own, item)).ok_or(name_taken(item))?;
            found.replaced.push(name.clone());
        }
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> = others.chain([function]).filter(|&it| seen.insert(it)).collect();
        while let Some(place) = pending.pop() {
            found.taken.push(place);
            for (name, token) in &source.items[place].mentions {
                let is_numbered = match name {
                    ItemName::Global(name) => is_number(name),
                    _ => matches!(name, ItemName::AttributeGroup(_) | ItemName::Metadata(_)),
                };
                match source.place(name) {
                    Some(next) if !seen.insert(next) => {}
                    Some(next) if found.takes(target, source, next)? => pending.push(next),
                    None if is_numbered => {
                        let offset = source.items[place].start + token.start() as usize;
                        return Err(Refusal::at(offset, format!("`{name}` is not defined")));
                    }
                    _ => _ = found.kept.insert(name.clone()),
                }
            }
        }
        found.taken.sort_unstable();
        Ok(found)
    }

    /// Whether the item at `place` is taken, as opposed to the module's of that name.
    fn takes(&mut self, target: Target, source: &Source, place: usize) -> Result<bool, Refusal> {
        let (name, item) = (source.name(place), &source.items[place].item);
        if !item.kind.is_symbol() || is_private(item) {
            return Ok(item.kind != ItemKind::Comdat || !target.data.defines(name));
        }
        self.declarations.extend((item.kind == ItemKind::Declare).then_some(place));
        let Some(own) = target.item(name) else { return Ok(!target.data.defines(name)) };
        let is_imported = target.imports.has(name);
        if if is_imported { is_private(own) } else { !is_same_kind(own, item) } {
            return Err(name_taken(item));
        }
        // A definition beats a declaration. Between equals the newer wins, unless the older was put there by name.
        let is_taken = match (is_declaration(own), is_declaration(item)) {
            _ if !is_same_kind(own, item) => true,
            (true, false) => true,
            (false, true) => false,
            _ => is_imported,
        };
        self.replaced.extend(is_taken.then(|| name.clone()));
        Ok(is_taken)
    }
}
