//! Text in Graphviz's DOT language.

pub(crate) const LONGEST_LINE: usize = 100;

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
