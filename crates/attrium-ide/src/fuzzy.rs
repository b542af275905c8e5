//! Matches what has been typed against names.

/// The closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closeness {
    Whole,
    Prefix,
    Substring,
    LettersInOrder,
}

/// `query` is in lower case, and may leave out the name's sigil.
pub(crate) fn closeness(query: &str, name: &str) -> Option<Closeness> {
    let name = name.to_lowercase();
    let bare = name.trim_start_matches(['@', '%', '!', '#', '$', '"']);
    if bare == query || name == query {
        Some(Closeness::Whole)
    } else if bare.starts_with(query) || name.starts_with(query) {
        Some(Closeness::Prefix)
    } else if name.contains(query) {
        Some(Closeness::Substring)
    } else {
        let mut letters = name.chars();
        let has_all = query.chars().all(|wanted| letters.any(|letter| letter == wanted));
        has_all.then_some(Closeness::LettersInOrder)
    }
}
