//! An open source file, and positions in its text.

use std::path::PathBuf;
use std::sync::Arc;

use attrium::ColumnUnit;
use attrium_ide::source::line_ranges;
use gen_lsp_types::{Position, Uri};

use super::discover::Home;
use crate::edits::Change;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    /// The same without symbolic links.
    pub real_path: PathBuf,
    pub text: Arc<str>,
    pub home: Home,
    /// That of the sources when its text last changed.
    pub revision: u64,
}

impl Document {
    pub fn is_rust(&self) -> bool {
        self.path.extension().is_some_and(|it| it == "rs")
    }

    pub fn is_saved(&self) -> bool {
        self.path.is_file()
            && std::fs::read(&self.path).is_ok_and(|bytes| bytes == self.text.as_bytes())
    }

    /// Returns the first line that differs, counted from one.
    pub fn change(&mut self, changes: Vec<Change>, unit: ColumnUnit) -> u32 {
        let mut whole = self.text.to_string();
        for Change { range, text } in changes {
            let [start, end] = range.map_or([0, whole.len()], |it| {
                [it.start, it.end].map(|it| offset(&whole, it, unit))
            });
            whole.replace_range(start.min(end)..start.max(end), &text);
        }
        let alike = alike_lines(&self.text, &whole);
        self.text = whole.into();
        alike as u32 + 1
    }
}

/// How many lines both texts start with.
fn alike_lines(old: &str, new: &str) -> usize {
    let lines = |text| line_ranges(text).filter(move |line| line.start < text.len());
    lines(old).zip(lines(new)).take_while(|(a, b)| old[a.clone()] == new[b.clone()]).count()
}

fn width(character: char, unit: ColumnUnit) -> usize {
    match unit {
        ColumnUnit::Utf8 => character.len_utf8(),
        ColumnUnit::Utf16 => character.len_utf16(),
        _ => 1,
    }
}

/// A position past the end of its line or of the text means that end.
fn offset(text: &str, position: Position, unit: ColumnUnit) -> usize {
    let line = line_ranges(text).nth(position.line as usize);
    line.map_or(text.len(), |line| line.start + byte_of(&text[line], position.character, unit))
}

pub fn byte_of(line: &str, column: u32, unit: ColumnUnit) -> usize {
    let mut end = 0;
    let is_past = |character| {
        end += width(character, unit);
        end > column as usize
    };
    line.find(is_past).unwrap_or(line.len())
}

pub fn column_of(line: &str, byte: usize, unit: ColumnUnit) -> u32 {
    line[..line.floor_char_boundary(byte)].chars().map(|it| width(it, unit)).sum::<usize>() as u32
}

#[cfg(test)]
mod tests {
    use super::alike_lines;

    #[test]
    fn every_line_end_counts() {
        for end in ["\n", "\r\n", "\r"] {
            let [old, new] = ["a;b;c;", "a;b;d;"].map(|text| text.replace(';', end));
            assert_eq!((alike_lines(&old, &new), alike_lines(&old, &old)), (2, 3));
        }
    }
}
