//! Makes a larger module out of copies of a real one.

use std::collections::HashSet;

use attrium_syntax::{Item, ItemKind, Lexer, TokenKind, canonical_name, split};

/// `text`, followed by further copies of its definitions and metadata under other names. The copies
/// share its declarations, types and attribute groups.
pub fn repeated(text: &str, copies: usize) -> String {
    let items: Vec<Item> = split(text).collect();
    let is_copied = |item: &&Item| match item.kind {
        ItemKind::Define | ItemKind::Comdat | ItemKind::Metadata => true,
        ItemKind::Global => !text[item.range].starts_with("@llvm."),
        ItemKind::NamedMetadata => text[item.range].starts_with("!llvm.dbg.cu"),
        _ => false,
    };
    let copied: Vec<&Item> = items.iter().filter(is_copied).collect();
    let defined: HashSet<_> = copied.iter().filter_map(|item| item.name(text)).collect();
    let metadata = copied.iter().filter(|item| item.kind == ItemKind::Metadata);
    let numbers = metadata.filter_map(|item| item.name(text)?.parse::<usize>().ok());
    let metadata_count = numbers.max().map_or(0, |last| last + 1);

    let mut larger = format!("{text}\n");
    for copy in 1..copies {
        for item in copied.iter().map(|item| &text[item.range]) {
            let mut done = 0;
            for token in Lexer::starting_at(item, 0) {
                let spelling = token.text(item);
                let renamed = match token.kind {
                    TokenKind::Global | TokenKind::Comdat
                        if defined.contains(&canonical_name(&spelling[1..])) =>
                    {
                        format!(
                            "{}\"{}.copy{copy}\"",
                            &spelling[..1],
                            spelling[1..].trim_matches('"')
                        )
                    }
                    TokenKind::MetadataId => match spelling[1..].parse::<usize>() {
                        Ok(number) => format!("!{}", number + copy * metadata_count),
                        Err(_) => continue,
                    },
                    _ => continue,
                };
                larger.extend([&item[done..token.start() as usize], &renamed]);
                done = token.end() as usize;
            }
            larger.extend([&item[done..], "\n"]);
        }
    }
    larger
}
