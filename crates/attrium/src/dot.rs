//! Text in Graphviz's DOT language.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(crate) const LONGEST_LINE: usize = 100;

/// Numbers nodes in the order in which they are met, and hands each out once.
pub(crate) struct Nodes<T> {
    numbers: FxHashMap<T, usize>,
    pub pending: VecDeque<(usize, T)>,
}

impl<T: Clone + Eq + Hash> Nodes<T> {
    pub fn new(roots: impl IntoIterator<Item = T>) -> Self {
        let mut nodes = Self { numbers: FxHashMap::default(), pending: VecDeque::new() };
        roots.into_iter().for_each(|root| _ = nodes.number(root));
        nodes
    }

    pub fn number(&mut self, node: T) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(node.clone()).or_insert_with(|| {
            self.pending.push_back((next, node));
            next
        })
    }
}

pub(crate) fn digraph(name: &str, lines: &[String]) -> String {
    let style =
        "  node [shape=box, fontname=monospace];\n  edge [fontname=monospace, fontsize=10];";
    format!("digraph {name} {{\n{style}\n  {}\n}}\n", lines.join("\n  "))
}

/// A quoted label of left-aligned lines, in which no character of the module means anything to DOT.
pub(crate) fn label(mut lines: Vec<String>, most: usize) -> String {
    if lines.len() > most {
        let hidden = most - 2..lines.len() - 1;
        lines.splice(hidden.clone(), [format!("... {} more", hidden.len())]);
    }
    let mut label = String::from('"');
    for line in &lines {
        let kept = &line[..line.floor_char_boundary(2 * LONGEST_LINE)];
        for character in kept.chars() {
            match character {
                '"' | '\\' => label.extend(['\\', character]),
                '&' => label.push_str("&amp;"),
                // These would reorder the line.
                '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                    label.push(char::REPLACEMENT_CHARACTER)
                }
                _ if character.is_control() => label.push(char::REPLACEMENT_CHARACTER),
                _ => label.push(character),
            }
        }
        label.push_str("\\l");
    }
    label + "\""
}
