//! What the source says of a whole module: target lines, module assembly and named metadata.

use attrium_ir::Quoted;
use attrium_syntax::{ItemKind, Lexer, TokenKind};

use super::source::{Source, contents, is_distinct};
use super::target::Target;
use crate::refusal::Refusal;
use crate::text::{Item, ItemName, Key};

#[derive(Default)]
pub(super) struct ModuleWide {
    /// The target lines that the module lacks.
    pub target_lines: String,
    /// Its `module asm` lines, unless the module has them all.
    pub assembly: String,
    /// Each operand of named metadata that the module needs, with the name of its list.
    pub listed: Vec<(Key, usize)>,
    /// The same for distinct nodes, which are taken only if the function leads to them.
    pub listed_if_taken: Vec<(Key, usize)>,
}

/// The name of a module flag.
fn first_string(item: &Item) -> Option<&str> {
    let string = Lexer::new(item.text()).find(|token| token.kind == TokenKind::String);
    string.map(|token| token.text(item.text()))
}

fn has_same_tokens(a: &str, b: &str) -> bool {
    // The numbers of two texts say nothing about each other.
    let spelled = |text| {
        Lexer::new(text).filter(|it| it.kind != TokenKind::MetadataId).map(move |it| it.text(text))
    };
    spelled(a).eq(spelled(b))
}

/// The names that the module lists in `list`.
pub(super) fn operands(target: Target, list: &Key) -> Vec<ItemName> {
    let lines = target.data.definitions(list).into_iter();
    lines.flat_map(ItemName::mentioned_by).map(|(name, _)| name).collect()
}

impl ModuleWide {
    pub fn new(target: Target, source: &Source) -> Result<Self, Refusal> {
        let mut found = Self::default();
        for (place, line) in source.items.iter().enumerate() {
            let code = || line.item.code();
            match line.item.key() {
                Some(key @ (Key::DataLayout | Key::Triple)) => {
                    match target.data.definitions(&key).pop() {
                        None => found.target_lines.extend([code(), "\n"]),
                        Some(own) if has_same_tokens(own.code(), code()) => {}
                        Some(own) => {
                            let message = format!("the module has `{}`", own.code());
                            return Err(Refusal::at(line.start, message));
                        }
                    }
                }
                Some(list @ Key::NamedMetadata(_)) => found.list(target, source, place, &list)?,
                _ if line.item.kind == ItemKind::ModuleAsm => found.assembly.extend([code(), "\n"]),
                _ => {}
            }
        }
        if !found.assembly.is_empty() {
            let items = target.data.document.items().map(|id| target.data.document.item(id));
            let lines = items.filter(|item| item.kind == ItemKind::ModuleAsm);
            if String::from_iter(lines.flat_map(|item| [item.code(), "\n"]))
                .contains(&found.assembly)
            {
                found.assembly.clear();
            }
        }
        Ok(found)
    }

    fn list(
        &mut self,
        target: Target,
        source: &Source,
        line: usize,
        list: &Key,
    ) -> Result<(), Refusal> {
        let has_flags = *list == Key::NamedMetadata("llvm.module.flags".into());
        let flags = if has_flags { operands(target, list) } else { Vec::new() };
        let line = &source.items[line];
        for (name, token) in line.mentions.iter().filter(|it| it.1.kind == TokenKind::MetadataId) {
            let Some(place) = source.place(name) else {
                let offset = line.start + token.start() as usize;
                return Err(Refusal::at(offset, format!("`{name}` is not defined")));
            };
            let node = &source.items[place];
            let mut own_flags = flags.iter().filter_map(|flag| target.item(flag));
            match own_flags.find(|own| first_string(own) == first_string(&node.item)) {
                Some(own) if has_same_tokens(own.code(), node.item.code()) => {}
                Some(own) => {
                    let own = Quoted(contents(own.code()));
                    return Err(Refusal::at(node.start, format!("the module has the flag {own}")));
                }
                None if is_distinct(&node.item) && !has_flags => {
                    self.listed_if_taken.push((list.clone(), place));
                }
                None => self.listed.push((list.clone(), place)),
            }
        }
        Ok(())
    }
}
