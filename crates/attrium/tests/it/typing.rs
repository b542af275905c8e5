//! Typing a file produces each of its prefixes.

use std::fs;
use std::path::{Path, PathBuf};

use attrium::Database;
use rayon::prelude::*;

fn fixtures(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { fixtures(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect()
}

#[test]
fn every_prefix_of_every_fixture_is_analysed() {
    let paths = fixtures(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-fixtures"));
    assert!(!paths.is_empty());
    paths.par_iter().for_each(|path| {
        let text = fs::read_to_string(path).unwrap();
        let mut db = Database::new();
        let module = db.add_module("typed.ll", "").unwrap();
        for (offset, character) in text.char_indices() {
            db.edit(module, offset..offset, &character.to_string()).unwrap();
            // The function under the cursor is the one that has changed; without one, any item may have.
            let Some(function) = db.function_at(module, offset).unwrap() else {
                db.diagnostics(module).unwrap();
                continue;
            };
            for diagnostic in db.function_diagnostics(function).unwrap() {
                assert!(text.get(diagnostic.range).is_some(), "{} at {offset}", path.display());
            }
            db.deduce_attrs(function).unwrap();
            db.value_ranges(function).unwrap();
            db.equivalences(function).unwrap();
        }
        let fresh = crate::support::fresh_copy(&db);
        assert_eq!(
            db.diagnostics(module),
            fresh.diagnostics(fresh.modules()[0]),
            "{}",
            path.display()
        );
    });
}
