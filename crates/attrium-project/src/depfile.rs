//! Reads the Makefile rule in which a compiler lists the files that it read.

use std::path::PathBuf;

/// The prerequisites of the first rule, as clang writes them.
pub(crate) fn of_clang(text: &str) -> Vec<PathBuf> {
    words(prerequisites(&text.replace("\\\r\n", " ").replace("\\\n", " ")))
        .map(|word| word.replace("\\#", "#").replace("$$", "$").into())
        .collect()
}

/// The same for rustc, which escapes nothing but spaces.
pub(crate) fn of_rustc(text: &str) -> Vec<PathBuf> {
    words(prerequisites(text)).map(PathBuf::from).collect()
}

/// The environment variables that rustc says it read.
pub(crate) fn variables(text: &str) -> impl Iterator<Item = &str> {
    let settings = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
    settings.map(|setting| setting.split_once('=').map_or(setting, |(name, _)| name))
}

fn prerequisites(text: &str) -> &str {
    text.lines().next().and_then(|rule| rule.split_once(": ")).map_or("", |(_, files)| files)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let mut words: Vec<String> = Vec::new();
    for piece in text.split(' ') {
        match words.last_mut().filter(|word| word.ends_with('\\')) {
            Some(word) => *word = format!("{} {piece}", &word[..word.len() - 1]),
            None => words.push(piece.to_owned()),
        }
    }
    words.into_iter().filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone() {
        let clang = "ir: /a\\ b/c.c \\\n  /x\\#$$.h /é.h\n";
        assert_eq!(of_clang(clang), ["/a b/c.c", "/x#$.h", "/é.h"].map(PathBuf::from));
        let rustc = "/t/a.d: a\\ \\ b.rs $$.rs\n\nb.rs:\n# env-dep:SET=a=b\n# env-dep:UNSET\n";
        assert_eq!(of_rustc(rustc), ["a  b.rs", "$$.rs"].map(PathBuf::from));
        assert_eq!(Vec::from_iter(variables(rustc)), ["SET", "UNSET"]);
    }
}
