//! No run refutes a claim about a fixture. Those in `refuted/` are programs where one once did.

use std::fs;
use std::path::{Path, PathBuf};

use attrium_interp::Tally;

use crate::generated::examine;

fn examine_directory(name: &str, inputs: u64) -> Vec<Tally> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-fixtures").join(name);
    let examine_file = |path: PathBuf| {
        let mut tally = Tally::default();
        let outcome =
            examine(&fs::read_to_string(&path).unwrap(), str::to_owned, inputs, &mut tally);
        assert!(matches!(outcome, Ok(None)), "{}: {outcome:?}", path.display());
        tally
    };
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some("ll".as_ref())).map(examine_file).collect()
}

#[test]
fn old_refutations_stay_fixed() {
    assert!(examine_directory("refuted", 200).iter().all(|tally| tally.defined_runs() > 0));
}

#[test]
fn no_claim_about_a_case_is_refuted() {
    let tallies = examine_directory("cases", 20);
    assert!(tallies.iter().filter(|tally| tally.defined_runs() > 0).count() * 2 > tallies.len());
}
