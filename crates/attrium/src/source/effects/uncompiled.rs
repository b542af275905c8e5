//! Generic Rust functions that nothing instantiates. They leave no trace in the IR, so a pattern such as `audio::*`
//! would pass them over in silence.
//!
//! The text is not parsed: this follows braces, and leaves out whatever is under a `cfg` or inside a macro.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::source::language::Language;
use crate::source::program::{Definition, Location, Program};

/// Modules and `impl` blocks nest no deeper than this.
const DEEPEST_SCOPE: usize = 32;

/// A word or a mark, with its line.
type Token<'a> = (&'a str, u32);

/// A function with a body, or a module in another file.
#[derive(Debug, PartialEq, Eq)]
enum Item {
    /// Its path inside the file, its first and last line before the body, and whether it is generic.
    Function(String, [u32; 2], bool),
    Module(String),
}

impl Program<'_> {
    /// Each has no instance.
    pub(super) fn uncompiled(&self) -> Vec<Definition> {
        let rust = || self.definitions().iter().filter(|it| it.language == Language::Rust);
        let mut seen = FxHashSet::default();
        let files =
            rust().map(|it| Arc::clone(&it.location.file)).filter(|it| seen.insert(it.clone()));
        let mut pending: Vec<(Arc<str>, Option<String>)> = files.map(|file| (file, None)).collect();
        let (mut found, mut is_done) = (Vec::new(), FxHashSet::default());
        while let Some((file, module)) = pending.pop() {
            let lines = (1..).map_while(|line| self.files.line(&file, line));
            let items = items(&Vec::from_iter(lines).join("\n"));
            let here: Vec<_> = rust().filter(|it| it.location.file == file).collect();
            let compiled = |[first, last]: [u32; 2]| {
                here.iter().find(|it| (first..=last).contains(&it.location.line))
            };
            // A function that was compiled shows which module the file is.
            let module_of = |item: &Item| match item {
                Item::Function(path, lines, _) => {
                    Some(compiled(*lines)?.name.strip_suffix(path)?.strip_suffix("::")?.to_owned())
                }
                Item::Module(_) => None,
            };
            let module = module.or_else(|| items.iter().find_map(module_of));
            let Some(module) = module.filter(|_| is_done.insert(file.clone())) else { continue };
            for item in items {
                match item {
                    Item::Function(path, lines, true) if compiled(lines).is_none() => {
                        found.push(Definition {
                            name: format!("{module}::{path}"),
                            location: Location { file: file.clone(), line: lines[0], column: 0 },
                            language: Language::Rust,
                            instances: Vec::new(),
                            inlined_into: Vec::new(),
                        })
                    }
                    Item::Function(..) => {}
                    Item::Module(path) => {
                        let files = module_files(&file, !module.contains("::"), &path);
                        pending
                            .extend(files.map(|it| (it.into(), Some(format!("{module}::{path}")))));
                    }
                }
            }
        }
        found.sort_by(|a, b| a.location.cmp(&b.location));
        found
    }
}

/// The files that `mod path;` in `file` may stand for.
fn module_files(file: &str, is_root: bool, path: &str) -> [String; 2] {
    let beside = file.rfind(['/', '\\']).map_or("", |at| &file[..=at]);
    let folder = match is_root || &file[beside.len()..] == "mod.rs" {
        true => beside.to_owned(),
        false => format!("{}/", file.trim_end_matches(".rs")),
    };
    [".rs", "/mod.rs"].map(|end| format!("{folder}{}{end}", path.replace("::", "/")))
}

/// How many bytes the comment, literal, word or mark at the start of `text` takes.
fn token_length(text: &str) -> usize {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let after = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
    };
    let quoted = |quote: char| {
        let mut is_escaped = false;
        let mut closes = |it: char| {
            !std::mem::take(&mut is_escaped) && {
                is_escaped = it == '\\';
                it == quote
            }
        };
        text[1..].find(&mut closes).map_or(text.len(), |at| at + 2)
    };
    let raw = text.trim_start_matches(['b', 'c']).strip_prefix('r');
    let mut characters = text.chars();
    match (characters.next(), characters.next(), characters.next()) {
        (Some('/'), Some('/'), _) => after(0, "\n"),
        (Some('/'), Some('*'), _) => after(2, "*/"),
        (Some('-'), Some('>'), _) => 2,
        (Some('"'), ..) => quoted('"'),
        (Some('\''), Some('\\'), _) | (Some('\''), _, Some('\'')) => quoted('\''),
        _ if let Some(rest) = raw.filter(|it| it.trim_start_matches('#').starts_with('"')) => {
            let hashes = rest.len() - rest.trim_start_matches('#').len();
            after(text.len() - rest.len() + hashes + 1, &format!("\"{}", &rest[..hashes]))
        }
        (Some(first), ..) if is_word(first) => text.find(|it| !is_word(it)).unwrap_or(text.len()),
        (first, ..) => first.map_or(0, char::len_utf8),
    }
}

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let (mut all, mut line) = (Vec::new(), 1);
    while !text.is_empty() {
        let (token, rest) = text.split_at(token_length(text));
        if !token.trim().is_empty() && !token.starts_with("//") && !token.starts_with("/*") {
            all.push((token, line));
        }
        (text, line) = (rest, line + token.matches('\n').count() as u32);
    }
    all
}

/// The type of an `impl` header, from the word after `impl` on.
fn implemented<'a>(header: &[Token<'a>]) -> Option<&'a str> {
    let mut depth = 0;
    let outer = header.iter().map(|it| it.0).filter(|&token| {
        depth += i32::from(token == "<") - i32::from(token == ">");
        depth == 0 && token.starts_with(char::is_alphabetic)
    });
    outer.take_while(|&word| word != "where").last()
}

fn items(text: &str) -> Vec<Item> {
    let (mut found, mut header) = (Vec::new(), Vec::<Token>::new());
    // Each with whether its functions are generic.
    let mut scopes = Vec::<(&str, bool)>::new();
    let (mut tokens, mut brackets) = (tokens(text).into_iter(), 0);
    while let Some(token) = tokens.next() {
        brackets +=
            i32::from(matches!(token.0, "(" | "[")) - i32::from(matches!(token.0, ")" | "]"));
        if brackets > 0 || !matches!(token.0, "{" | "}" | ";") {
            header.push(token);
            continue;
        }
        let header = std::mem::take(&mut header);
        let has = |word| header.iter().any(|it| it.0 == word);
        let keyword =
            header.iter().position(|it| matches!(it.0, "fn" | "mod" | "impl" | "trait" | "="));
        let rest =
            keyword.filter(|_| !has("cfg") && !has("test")).map_or(&[][..], |at| &header[at..]);
        let path = |name| Vec::from_iter(scopes.iter().map(|it| it.0).chain([name])).join("::");
        let is_generic = |after: &[Token]| after.first().is_some_and(|it| it.0 == "<");
        let scope = match (rest, token.0) {
            (_, "}") => {
                scopes.pop();
                continue;
            }
            ([("mod", _), (name, _)], ";") => {
                found.push(Item::Module(path(name)));
                continue;
            }
            (_, ";") => continue,
            ([("fn", line), (name, _), after @ ..], _) if *name != "(" => {
                let is_generic = is_generic(after)
                    || after.iter().any(|it| it.0 == "impl")
                    || scopes.iter().any(|it| it.1);
                found.push(Item::Function(path(name), [*line, token.1], is_generic));
                None
            }
            ([(keyword @ ("mod" | "trait"), _), (name, _), ..], _) => {
                Some((*name, *keyword == "trait"))
            }
            ([("impl", _), after @ ..], _) => {
                implemented(after).map(|name| (name, is_generic(after)))
            }
            _ => None,
        };
        match scope.filter(|_| scopes.len() < DEEPEST_SCOPE) {
            Some(scope) => scopes.push(scope),
            None => {
                let mut depth = 1;
                tokens.find(|it| {
                    depth += i32::from(it.0 == "{") - i32::from(it.0 == "}");
                    depth == 0
                });
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_found_past_literals_and_macros() {
        let text = r##"
            /// fn commented<T>() {
            pub fn plain(a: [u8; 4]) -> char { let _ = (r#"}"#, "\"}", b'}'); '{' }
            mod inner { pub fn each(f: impl Fn()) {} mod file; }
            impl<'a, T: Fn() -> u8> Iterator for a::Taps<'a, T> where T: Copy { fn next(&mut self) {} }
            trait Voice { fn wanted(&self); fn given(&self) {} }
            static TABLE: fn() = || { };
            macro_rules! made { () => { fn hidden<T>() {} } }
            #[cfg(test)] mod tests { fn helper<T>() {} }
        "##;
        let function =
            |path: &str, line, is_generic| Item::Function(path.into(), [line; 2], is_generic);
        let expected = [
            function("plain", 3, false),
            function("inner::each", 4, true),
            Item::Module("inner::file".into()),
            function("Taps::next", 5, true),
            function("Voice::given", 6, true),
        ];
        assert_eq!(items(text), expected);
    }
}
