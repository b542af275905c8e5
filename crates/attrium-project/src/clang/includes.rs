//! Where the preprocessor may have looked for a header without finding it. Clang lists only what it found.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use crate::cache::Memo;
use crate::open_files::Unsaved;

/// The headers about which a file asks with `__has_include` or `__has_embed`. `None` if a macro names one.
type Questions = Option<Arc<[PathBuf]>>;

#[derive(Default)]
pub(super) struct Lookups(Memo<Questions>);

impl Lookups {
    /// The folders, and the names that may have been tried in each. `None` if the text does not tell.
    pub fn of<'a>(
        &self,
        files: &'a [PathBuf],
        searched: impl Iterator<Item = &'a Path>,
        flags: &[String],
        unsaved: &Unsaved,
    ) -> Option<(Vec<PathBuf>, Vec<PathBuf>)> {
        // A quoted name is first looked for beside the file that has it.
        let folders: BTreeSet<&Path> =
            searched.chain(files.iter().filter_map(|file| file.parent())).collect();
        let mut names = BTreeSet::from_iter(questions(flags.join(" ").as_bytes())?.to_vec());
        for file in files {
            // Clang spells a header as the folder in which it was found, and then the name that was asked for.
            let around = file.ancestors().skip(1).filter(|folder| folders.contains(folder));
            names.extend(around.flat_map(|folder| file.strip_prefix(folder)).map(PathBuf::from));
            names.extend(self.0.get(file, || questions(&unsaved.read(file)?))?.iter().cloned());
        }
        Some((folders.into_iter().map(PathBuf::from).collect(), names.into_iter().collect()))
    }
}

fn questions(text: &[u8]) -> Questions {
    let mut names = Vec::new();
    for start in memmem::find_iter(text, b"__has_") {
        let rest = &text[start + b"__has_".len()..];
        let operators: [&[u8]; 3] = [b"include_next", b"include", b"embed"];
        let Some(rest) = operators.iter().find_map(|name| rest.strip_prefix(*name)) else {
            continue;
        };
        let line = &text[memchr::memrchr(b'\n', &text[..start]).map_or(0, |at| at + 1)..start];
        let before = line.trim_ascii_end();
        let is_in_comment = matches!(line.trim_ascii_start(), [b'/', b'/', ..]);
        if before.ends_with(b"define") || is_in_comment {
            continue;
        }
        let Some(operand) = rest.trim_ascii_start().strip_prefix(b"(") else {
            // Another macro may be given its meaning, or the operand may be on a continued line.
            let is_renamed = memmem::find(line, b"define ").is_some();
            match is_renamed || rest.trim_ascii_start().starts_with(b"\\") {
                true if !before.ends_with(b"defined") && !before.ends_with(b"defined(") => {
                    return None;
                }
                _ => continue,
            }
        };
        let (end, name) = match operand.trim_ascii_start() {
            [b'<', name @ ..] => (b'>', name),
            [b'"', name @ ..] => (b'"', name),
            _ => return None,
        };
        names.push(str::from_utf8(&name[..memchr::memchr(end, name)?]).ok()?.into());
    }
    Some(names.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_that_a_macro_names_cannot_be_watched() {
        let plain = b"#ifndef __has_include\n#define __has_include(x) 0\n#endif\n\
                      #if __has_include (<a/b.h>) || __has_include_next(\"c.h\")";
        assert_eq!(*questions(plain).unwrap(), ["a/b.h", "c.h"].map(PathBuf::from));
        assert_eq!(questions(b"#define HAS(x) __has_include(x)\n"), None);
        assert_eq!(questions(b"#define HAS __has_include\n"), None);
    }
}
