//! What an edit to debug information costs, and that its answers stay fresh.

use std::collections::BTreeSet;

use attrium::{Database, Module};

use super::{KERNELS, READS, listing};
use crate::support::{assert_fresh, load};

/// Its loop's metadata, which the parser reads, ends in a location.
const LOOP: &str = "
define void @spin() {
  br label %again
again:
  br label %again, !llvm.loop !900
}
!900 = distinct !{!900, !901}
!901 = !DILocation(line: 40, scope: !900)
";

fn moved_down(ir: &str) -> String {
    let mut parts = ir.split("line: ");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let (number, rest) = part.split_at(part.find(|it: char| !it.is_ascii_digit()).unwrap());
        format!("{text}line: {}{rest}", number.parse::<u32>().unwrap() + 1)
    })
}

fn ask_everything(db: &Database, module: Module) {
    for function in db.functions(module).unwrap() {
        db.deduce_attrs(function).unwrap();
        listing(db, function).unwrap();
    }
}

#[test]
fn moving_code_down_a_line_reads_only_debug_information_again() {
    let ir = format!("{READS}{LOOP}");
    let (mut db, module) = load(&ir);
    ask_everything(&db, module);
    let function = db.function(module, "shadowed").unwrap().unwrap();
    let line = |db: &Database| db.variable_reads(function).unwrap()[0].location.line;
    assert_eq!(line(&db), 9);

    db.log_reruns(true);
    db.set_text(module, moved_down(&ir)).unwrap();
    ask_everything(&db, module);
    let reruns = db.take_reruns();
    assert_eq!(reruns.iter().filter(|rerun| rerun.is_analysis()).count(), 0);
    // Not even `settled` runs, as it would if every function had to be checked again.
    let queries: BTreeSet<_> = reruns.iter().map(|rerun| rerun.query.as_str()).collect();
    assert_eq!(
        Vec::from_iter(queries),
        ["debug_body", "global_variable", "signature", "subprogram"]
    );
    assert_eq!(line(&db), 10);
    assert_fresh(&db);
}

#[test]
fn analyses_read_no_debug_information() {
    let (db, module) = load(READS);
    db.log_reruns(true);
    let ask = |db: &attrium::Snapshot, it| db.deduce_attrs(it).and_then(|_| db.value_ranges(it));
    db.map_functions(&db.functions(module).unwrap(), ask).unwrap();
    let reruns = db.take_reruns();
    assert!(!reruns.is_empty() && reruns.iter().all(|rerun| rerun.query != "debug_body"));
}

#[test]
fn random_edits_to_debug_information_leave_nothing_stale() {
    for (seed, ir) in (0..).zip([&format!("{READS}{LOOP}"), KERNELS]) {
        let (mut random, (mut db, module)) = (fastrand::Rng::with_seed(seed), load(ir));
        for _ in 0..25 {
            let text = db.text(module).unwrap();
            let marks: Vec<_> = text.match_indices(['!', ':']).map(|(at, _)| at + 1).collect();
            let start = marks[random.usize(..marks.len())];
            let word = text[start..].find([',', ')', '\n']).unwrap_or(0);
            let new = match (random.u8(..4), text[..start].ends_with('!')) {
                (0, _) => String::new(),
                (_, true) => random.u8(..120).to_string(),
                (1, false) => format!(" !{}", random.u8(..120)),
                (_, false) => format!(" {}", random.u8(..40)),
            };
            db.edit(module, start..start + word, &new).unwrap();
            let fresh = crate::support::fresh_copy(&db);
            let all = |db: &Database| {
                db.map_functions(&db.functions(db.modules()[0]).unwrap(), listing).unwrap()
            };
            assert_eq!(all(&db), all(&fresh));
        }
        assert_fresh(&db);
    }
}
