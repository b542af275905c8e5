//! Weighs two sets of findings against each other, and prints the table.

use std::collections::BTreeSet;
use std::fmt::Display;

#[derive(Default)]
pub struct Score {
    pub peer: &'static str,
    pub theirs: usize,
    pub ours: usize,
    /// The peer's findings that Attrium lacks, or has in a weaker form.
    pub missed: Vec<String>,
    /// How many of Attrium's the peer lacks, or has in a weaker form.
    pub beyond: usize,
    /// What a reader must know to judge the numbers.
    pub note: Option<String>,
}

impl Score {
    pub fn of<T: Ord + Display>(
        peer: &'static str,
        theirs: &BTreeSet<T>,
        ours: &BTreeSet<T>,
    ) -> Self {
        Self {
            peer,
            theirs: theirs.len(),
            ours: ours.len(),
            missed: theirs.difference(ours).map(T::to_string).collect(),
            beyond: ours.difference(theirs).count(),
            note: None,
        }
    }

    fn counts(&self) -> [usize; 4] {
        [self.theirs, self.ours, self.missed.len(), self.beyond]
    }
}

/// A table for each peer, with a row for each input.
pub fn print(analysis: &str, rows: &[(String, Score)], lists_missed: bool) {
    let mut seen = BTreeSet::new();
    for peer in rows.iter().map(|(_, score)| score.peer).filter(|&peer| seen.insert(peer)) {
        println!("\n{analysis}, against {peer}");
        let titles = ["LLVM", "Attrium", "missed", "beyond", "matched", "total"];
        println!("{:<26}{}", "", titles.map(|title| format!("{title:>9}")).concat());
        let rows = Vec::from_iter(rows.iter().filter(|(_, score)| score.peer == peer));
        for (input, score) in &rows {
            print_row(input, score.counts());
        }
        if rows.len() > 1 {
            let sum = |column: usize| rows.iter().map(|(_, score)| score.counts()[column]).sum();
            print_row("all", std::array::from_fn(sum));
        }
        for (input, score) in rows {
            score.note.iter().for_each(|note| println!("{input}: {note}"));
            if lists_missed {
                score.missed.iter().for_each(|finding| println!("{input}: missed {finding}"));
            }
        }
    }
}

fn print_row(input: &str, counts @ [theirs, ours, missed, _]: [usize; 4]) {
    let [matched, total] = [theirs - missed, ours].map(|part| match theirs {
        0 => "-".into(),
        _ => format!("{:.2}%", 100.0 * part as f64 / theirs as f64),
    });
    let counts = counts.map(|count| format!("{count:>9}")).concat();
    println!("{input:<26}{counts}{matched:>9}{total:>9}");
}
