//! Follows lines from the text that was compiled to the text in the editor.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

/// After this, the rest of a file counts as rewritten.
const LONGEST_SEARCH: Duration = Duration::from_millis(50);

/// Which line of one text is which of another. Lines count from one.
///
/// A line that was edited in place still counts as the same. Line endings and a byte-order mark do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineMap {
    /// The runs of lines that differ, from zero and in order: as they were compiled, and as they are.
    changes: Vec<[Range<usize>; 2]>,
}

/// Where each line of `text` is, without its ending: `\n`, `\r\n` or `\r`. The last may be empty.
pub fn line_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = text.as_bytes()[start..]
            .iter()
            .position(|it| matches!(it, b'\n' | b'\r'))
            .map(|length| start + length);
        next = end.map(|end| end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
        Some(start..end.unwrap_or(text.len()))
    })
}

fn lines(text: &str) -> Vec<&str> {
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let mut lines = Vec::from_iter(line_ranges(text).map(|range| &text[range]));
    // Some editors end the last line, whether or not the file does.
    lines.pop_if(|last| last.is_empty());
    lines
}

impl LineMap {
    /// Compares the two texts.
    pub fn new(compiled: &str, current: &str) -> Self {
        if compiled == current {
            return Self::default();
        }
        let deadline = Some(Instant::now() + LONGEST_SEARCH);
        let steps = capture_diff_slices_deadline(
            Algorithm::Patience,
            &lines(compiled),
            &lines(current),
            deadline,
        );
        let changes = steps.into_iter().filter(|step| !matches!(step, DiffOp::Equal { .. }));
        // The place of an empty run follows from those before it.
        let mut ends = [0, 0];
        let change = |step: DiffOp| {
            let (old, new) = (step.old_range(), step.new_range());
            let gap = if old.is_empty() { new.start - ends[1] } else { old.start - ends[0] };
            let runs = [(0, old), (1, new)]
                .map(|(side, run)| ends[side] + gap..ends[side] + gap + run.len());
            ends = [runs[0].end, runs[1].end];
            runs
        };
        Self { changes: changes.map(change).collect() }
    }

    /// Whether the texts have the same lines. This is cheaper than a map.
    pub fn are_alike(compiled: &str, current: &str) -> bool {
        compiled == current || lines(compiled) == lines(current)
    }

    /// Where a compiled line is now; `None` if it has been deleted.
    pub fn current(&self, compiled: u32) -> Option<u32> {
        self.follow(compiled, 0, 1)
    }

    /// Where a line was when it was compiled; `None` if it is new.
    pub fn compiled(&self, current: u32) -> Option<u32> {
        self.follow(current, 1, 0)
    }

    fn follow(&self, line: u32, from: usize, to: usize) -> Option<u32> {
        let index = line.checked_sub(1)? as usize;
        let Some(change) =
            self.changes[..self.changes.partition_point(|it| it[from].start <= index)].last()
        else {
            return Some(line);
        };
        let found = match index.checked_sub(change[from].end) {
            Some(distance) => change[to].end + distance,
            None => change[to].clone().nth(index - change[from].start)?,
        };
        u32::try_from(found + 1).ok()
    }
}
