//! Picks the names that the taken items have in the module.
//!
//! What is equal to an item that is there shares it, and names that the replaced text frees are used first. So
//! setting a function again edits little besides what differs.

use attrium_syntax::ItemKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Renaming, Source, contents, is_distinct, is_private};
use super::target::Target;
use crate::text::{ItemName, is_number};

pub(super) struct Naming<'a> {
    target: Target<'a>,
    source: &'a Source,
    /// The module's items that only the replaced text needs.
    reusable: FxHashSet<ItemName>,
    /// The name of each attribute group and uniqued node that has been named, by its contents.
    shared: FxHashMap<String, ItemName>,
    pub renaming: Renaming,
    pub next_group: u32,
    pub next_node: u32,
}

impl<'a> Naming<'a> {
    pub fn new(
        target: Target<'a>,
        source: &'a Source,
        function: usize,
        taken: &[usize],
        reusable: FxHashSet<ItemName>,
    ) -> Self {
        let (next_group, next_node) = (target.imports.next_group, target.imports.next_node);
        let (shared, renaming) = Default::default();
        let mut naming = Self { target, source, reusable, shared, renaming, next_group, next_node };
        let having = |test: &dyn Fn(&crate::text::Item) -> bool| -> Vec<usize> {
            taken
                .iter()
                .copied()
                .filter(|&it| it != function && test(&source.items[it].item))
                .collect()
        };
        naming.private_symbols(function, &having(&|it| it.kind.is_symbol() && is_private(it)));
        naming.types(&having(&|it| it.kind == ItemKind::Type));
        naming.distinct_nodes(&having(&is_distinct));
        for place in having(&|it| matches!(it.kind, ItemKind::AttributeGroup | ItemKind::Metadata))
        {
            naming.by_contents(place);
        }
        naming
    }

    fn is_available(&self, name: &ItemName) -> bool {
        self.reusable.contains(name) || self.target.is_free(name)
    }

    /// A second `@.str` becomes `@.str.function`.
    fn private_symbols(&mut self, function: usize, places: &[usize]) {
        let owner = self.source.items[function].item.spelling().unwrap_or_default();
        let mut chosen = FxHashSet::default();
        for own in places.iter().map(|&place| self.source.name(place)) {
            // LLVM wants numbers in the order of the text, which no later edit could keep.
            let first = match own {
                ItemName::Global(it) if is_number(it) => {
                    ItemName::Global("anon".into()).with_suffix(it)
                }
                _ => own.clone(),
            };
            let second = first.with_suffix(&owner);
            let earlier = self.reusable.contains(&second).then(|| second.clone());
            let numbered = (1u64..).map(|number| second.with_suffix(&number.to_string()));
            let mut candidates = earlier.into_iter().chain([first, second.clone()]).chain(numbered);
            let is_fit = |name: &ItemName| {
                self.is_available(name)
                    && (name == own || !self.source.uses(name))
                    && chosen.insert(name.clone())
            };
            let new = candidates.find(is_fit).expect("the candidates never end");
            if new != *own {
                self.renaming.insert(own.clone(), new);
            }
        }
    }

    /// Another `%T` than the module's becomes `%T.1`. That changes the types that hold it, so this goes in rounds.
    fn types(&mut self, places: &[usize]) {
        let (mut suffixes, mut is_settled) = (vec![0u64; places.len()], false);
        while !std::mem::replace(&mut is_settled, true) {
            for (&place, suffix) in places.iter().zip(&mut suffixes) {
                while !self.fits(place) {
                    (*suffix, is_settled) = (*suffix + 1, false);
                    let own = self.source.name(place);
                    self.renaming.insert(own.clone(), own.with_suffix(&suffix.to_string()));
                }
            }
        }
    }

    fn fits(&self, ty: usize) -> bool {
        let own = self.source.name(ty);
        let name = self.renaming.get(own).unwrap_or(own);
        let code = self.source.items[ty].renamed(&self.renaming);
        let is_equal =
            self.target.item(name).is_some_and(|it| contents(it.code()) == contents(&code));
        (name == own || !self.source.uses(name))
            && (is_equal || self.reusable.contains(name) || !self.target.data.defines(name))
    }

    fn distinct_nodes(&mut self, places: &[usize]) {
        let is_distinct = |name: &&ItemName| self.target.item(name).is_some_and(is_distinct);
        let mut freed: Vec<ItemName> = self.reusable.iter().filter(is_distinct).cloned().collect();
        freed.sort_unstable();
        let mut freed = freed.into_iter();
        for &place in places {
            let new = freed.next().unwrap_or_else(|| self.new_number(place));
            self.renaming.insert(self.source.name(place).clone(), new);
        }
    }

    /// Names a group or a uniqued node, after the nodes that it mentions. One on a cycle cannot wait for that.
    fn by_contents(&mut self, root: usize) {
        let (mut open, mut pending) = (FxHashSet::default(), vec![(root, false)]);
        while let Some((place, is_ready)) = pending.pop() {
            let own = self.source.name(place);
            if self.renaming.contains_key(own) {
                continue;
            }
            let new = if is_ready {
                self.shared_name(place)
            } else if open.insert(place) {
                pending.push((place, true));
                let mentions = self.source.items[place].mentions.iter().map(|(name, _)| name);
                let nodes = mentions.filter(|name| matches!(name, ItemName::Metadata(_)));
                pending.extend(nodes.filter_map(|name| Some((self.source.place(name)?, false))));
                continue;
            } else {
                self.new_number(place)
            };
            self.renaming.insert(own.clone(), new);
        }
    }

    fn shared_name(&mut self, place: usize) -> ItemName {
        let code = self.source.items[place].renamed(&self.renaming);
        let (wanted, kind) = (contents(&code), self.source.items[place].item.kind);
        let is_equal = |name: &&ItemName| {
            self.target
                .item(name)
                .is_some_and(|it| it.kind == kind && contents(it.code()) == wanted)
        };
        let own = self.target.imports.likely_with(wanted).filter(is_equal);
        let name =
            self.shared.get(wanted).or(own).cloned().unwrap_or_else(|| self.new_number(place));
        self.shared.insert(wanted.to_owned(), name.clone());
        name
    }

    fn new_number(&mut self, place: usize) -> ItemName {
        let (next, name): (_, fn(u32) -> ItemName) = match self.source.items[place].item.kind {
            ItemKind::AttributeGroup => (&mut self.next_group, ItemName::AttributeGroup),
            _ => (&mut self.next_node, ItemName::Metadata),
        };
        loop {
            let candidate = name(std::mem::replace(next, next.wrapping_add(1)));
            if self.target.is_free(&candidate) {
                return candidate;
            }
        }
    }
}
