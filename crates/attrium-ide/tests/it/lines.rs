//! Following source lines through edits.

use attrium_ide::source::{LineMap, word_at};

/// Each letter is a line. Shows where each compiled line is now.
fn moved(compiled: &str, current: &str) -> String {
    let text = |letters: &str| letters.chars().flat_map(|it| [it, '\n']).collect::<String>();
    let map = LineMap::new(&text(compiled), &text(current));
    let place = |line| {
        let found = map.current(line).inspect(|&now| assert_eq!(map.compiled(now), Some(line)));
        found.map_or("-".into(), |it| it.to_string())
    };
    (1..=compiled.len() as u32).map(place).collect()
}

#[test]
fn lines_move_with_insertions_deletions_and_edits_in_place() {
    assert_eq!(moved("abcd", "xxabycd"), "3467");
    assert_eq!(moved("abcde", "bde"), "-1-23");
    assert_eq!(moved("abcd", "aXYcd"), "1245");
    assert_eq!(moved("abcd", ""), "----");
    assert_eq!(LineMap::new("a\nb\n", "a\nx\nb\n").compiled(2), None);
}

#[test]
fn every_unedited_line_keeps_its_text() {
    let texts = (0..=4).flat_map(|length| {
        (0..3_u32.pow(length)).map(move |number| {
            Vec::from_iter(
                (0..length).map(|digit| ["a", "b", "c"][(number / 3_u32.pow(digit) % 3) as usize]),
            )
        })
    });
    let texts = Vec::from_iter(texts);
    for (old, new) in texts.iter().flat_map(|old| texts.iter().map(move |new| (old, new))) {
        let map = LineMap::new(&old.join("\n"), &new.join("\n"));
        let pairs = Vec::from_iter(
            (1..=old.len()).filter_map(|line| Some((line, map.current(line as u32)? as usize))),
        );
        assert!(pairs.is_sorted_by(|a, b| a.1 < b.1), "{old:?} {new:?} {map:?}");
        let kept = pairs.iter().filter(|(from, to)| old[from - 1] == new[to - 1]).count();
        assert_eq!(kept == 0, !old.iter().any(|it| new.contains(it)), "{old:?} {new:?} {map:?}");
    }
}

#[test]
fn endings_and_a_byte_order_mark_are_no_edit() {
    assert!(LineMap::are_alike("\u{FEFF}a\r\nb", "a\nb\n"));
    assert!(!LineMap::are_alike("a\nb", "a\n\nb"));
    assert_eq!(LineMap::new("\u{FEFF}a\r\nb", "\ra\rb\n").current(2), Some(3));
}

#[test]
fn a_word_is_found_from_any_of_its_bytes() {
    let line = "é_1(größe)";
    let words = Vec::from_iter([0, 1, 4, 5, 8, 12, 13, 99].map(|at| &line[word_at(line, at)]));
    assert_eq!(words, ["é_1", "é_1", "é_1", "größe", "größe", "größe", "", ""]);
}
