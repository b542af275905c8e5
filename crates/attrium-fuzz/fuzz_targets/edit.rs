//! After any edits, a database answers as a fresh one does.
//!
//! An input is a module and then its edits, with a zero byte before each edit. A module of under eight
//! bytes is a seed for the program generator. An edit is an action, two 16-bit places, and new text.

#![no_main]

use std::ops::Range;

use attrium::Database;
use attrium_fuzz::support::{ANALYSES, all_functions, assert_fresh, report};

const MOST_EDITS: usize = 8;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut pieces = bytes.split(|&byte| byte == 0);
    let original = match pieces.next().unwrap_or_default() {
        seed if seed.len() < 8 => attrium_interp::generate::open_program(
            seed.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)),
        ),
        text => String::from_utf8_lossy(text).into_owned(),
    };
    let mut db = Database::new();
    let module = db.add_module("fuzz.ll", &*original).unwrap();
    report(&db);

    let mut text = original.clone();
    for piece in pieces.take(MOST_EDITS) {
        let &[action, a, b, c, d, ref new @ ..] = piece else { continue };
        let place = |bytes| {
            text.floor_char_boundary(usize::from(u16::from_le_bytes(bytes)) % (text.len() + 1))
        };
        let (here, there, new) = (place([a, b]), place([c, d]), String::from_utf8_lossy(new));
        let (line, word) =
            (|at| around(&text, at, &['\n']), |at| around(&text, at, &[' ', ',', '(', ')', '\n']));
        let (range, new) = match action % 8 {
            0 => (here..text.floor_char_boundary(here + usize::from(c % 16)), new.into_owned()),
            1 => (here.min(there)..here.max(there), new.into_owned()),
            2 => (line(here), String::new()),
            3 => (line(here).start..line(here).start, format!("{}\n", &text[line(there)])),
            4 => (word(here), new.into_owned()),
            5 | 6 => (word(here), text[word(there)].to_owned()),
            _ => (0..text.len(), original.clone()),
        };
        text.replace_range(range.clone(), &new);
        if action & 8 == 0 {
            db.edit(module, range, &new).unwrap();
        } else {
            db.set_text(module, &*text).unwrap();
        }
        assert_eq!(db.text(module).unwrap(), text);
        // What goes stale depends on what was asked between the edits.
        match (action >> 4) % 4 {
            0 => {}
            1 => assert_fresh(&db),
            _ => {
                let functions = all_functions(&db);
                if let Some(&function) = functions.get(usize::from(d) % functions.len().max(1)) {
                    ANALYSES[usize::from(c) % ANALYSES.len()](&db, function).unwrap();
                }
            }
        }
    }
    assert_fresh(&db);
});

/// The stretch about `at` that has none of the ASCII `separators`.
fn around(text: &str, at: usize, separators: &[char]) -> Range<usize> {
    let start = text[..at].rfind(separators).map_or(0, |found| found + 1);
    start..text[at..].find(separators).map_or(text.len(), |found| at + found)
}
