//! Makes a failing program small, by edits to its text that keep it failing.
//!
//! The edits know little of the grammar. One that breaks the program is rejected like any other.

/// `fails` must be false of text that is not valid IR.
pub fn shrink(text: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<String> =
        text.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect();
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        for index in (0..lines.len()).rev() {
            while let Some(smaller) =
                edits(&lines, index).into_iter().find(|edited| fails(&edited.join("\n")))
            {
                (lines, has_shrunk) = (smaller, true);
            }
        }
    }
    lines.join("\n") + "\n"
}

/// Simpler programs that differ at line `index`, the boldest first.
fn edits(lines: &[String], index: usize) -> Vec<Vec<String>> {
    let Some(line) = lines.get(index) else { return Vec::new() };
    let end = (index..lines.len()).find(|&end| lines[end] == "}").unwrap_or(index);
    let start = (0..=index).rfind(|&start| lines[start].starts_with("define")).unwrap_or(index);
    let without = |from: usize, to: usize| [&lines[..from], &lines[to + 1..]].concat();
    let with = |new: String| [&lines[..index], &[new], &lines[index + 1..]].concat();
    let block_before = || lines[..index].iter().rev().find_map(|line| line.strip_suffix(':'));
    let words: Vec<_> = line.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
    let mut edits = vec![without(index, if line.starts_with("define") { end } else { index })];

    // Drop a block, or merge it into the one that jumps to it.
    if let Some(label) = line.strip_suffix(':') {
        let last = (index + 1..end)
            .take_while(|&next| !lines[next].ends_with(':'))
            .last()
            .unwrap_or(index);
        edits.push(without_edges(without(index, last), start, label));
        if let [.., before, jump] = &lines[..index]
            && *jump == format!("  br label %{label}")
        {
            let block = block_before().unwrap_or(before);
            edits.push(renamed(
                without(index - 1, index),
                start,
                &format!("%{label}"),
                &format!("%{block}"),
            ));
        }
    }
    // Replace a result with something at hand.
    if let [name, "=", rest @ ..] = &words[..] {
        let operands = rest.iter().filter(|word| word.starts_with(['%', '@']) && *word != name);
        for replacement in operands.copied().chain(["0", "1", "null", "%p0", "%p1", "%p2"]) {
            edits.push(renamed(without(index, index), start, name, replacement));
        }
    }
    // Always take one edge.
    if line.starts_with("  switch") || line.starts_with("  br i1") {
        let block = block_before().unwrap_or("");
        for pair in words.windows(2).filter(|pair| pair[0] == "label") {
            let jump = with(format!("  br label {}", pair[1]));
            edits.extend([without_edges(jump.clone(), start, block), jump]);
        }
    }
    for word in line
        .split(' ')
        .map(|word| word.trim_end_matches(','))
        .filter(|word| OPTIONAL.contains(word))
    {
        edits.push(with(line.replacen(&format!(" {word}"), "", 1)));
    }
    edits
}

const OPTIONAL: [&str; 22] = [
    "nsw",
    "nuw",
    "nusw",
    "exact",
    "inbounds",
    "disjoint",
    "nneg",
    "samesign",
    "volatile",
    "noundef",
    "nonnull",
    "noalias",
    "nofree",
    "nosync",
    "nounwind",
    "willreturn",
    "norecurse",
    "nocallback",
    "mustprogress",
    "readonly",
    "writeonly",
    "internal",
];

/// Applies `edit` to each line of the function that begins at `start`.
fn in_function(mut lines: Vec<String>, start: usize, edit: impl Fn(&str) -> String) -> Vec<String> {
    for line in lines.iter_mut().skip(start + 1).take_while(|line| *line != "}") {
        *line = edit(line);
    }
    lines
}

fn renamed(lines: Vec<String>, start: usize, old: &str, new: &str) -> Vec<String> {
    let rename = |piece: &str| match piece.strip_prefix(old) {
        Some(rest @ ("" | " " | "," | "(" | ")")) => format!("{new}{rest}"),
        _ => piece.to_owned(),
    };
    in_function(lines, start, |line| {
        line.split_inclusive([' ', ',', '(', ')']).map(rename).collect()
    })
}

/// Drops the phi inputs that come from block `from`.
fn without_edges(lines: Vec<String>, start: usize, from: &str) -> Vec<String> {
    in_function(lines, start, |line| {
        match line.split_once(" [ ").filter(|_| line.contains("= phi ")) {
            Some((head, inputs)) => {
                let inputs = inputs.trim_end_matches(" ]").split(" ], [ ");
                let kept: Vec<_> =
                    inputs.filter(|input| !input.ends_with(&format!("%{from}"))).collect();
                format!("{head} [ {} ]", kept.join(" ], [ "))
            }
            None => line.to_owned(),
        }
    })
}
