//! The search for refutations finds a wrong rule.
//!
//! An analysis with a wrong rule acts as a sound one would on other text. So each fault is planted in the text that
//! the analyses read, while the machine runs the program as it was. Nothing here depends on where a rule's code is.

use attrium_interp::{Program, Tally, generate, refute};

use crate::deduced;

const MOST_PROGRAMS: u64 = 20_000;

/// What the wrong rule says, and how it reads a line.
type Fault = (&'static str, fn(&str) -> String);

fn on_externals(line: &str, attributes: &str) -> String {
    if line.contains("@outside") && line.starts_with("declare") {
        format!("{line} {attributes}")
    } else {
        line.into()
    }
}

/// Replaces what follows the last `from`, up to the next comma.
fn with_operand(line: &str, opcode: &str, from: &str, to: &str) -> String {
    match line.rsplit_once(from).filter(|_| line.contains(opcode)) {
        Some((before, after)) => {
            format!("{before}{from}{to}{}", &after[after.find(',').unwrap_or(after.len())..])
        }
        None => line.into(),
    }
}

const FAULTS: &[Fault] = &[
    ("a stored pointer is not used", |line| with_operand(line, "store", "store ptr ", "null")),
    ("every pointer comparison is a null test", |line| {
        with_operand(line, "icmp eq ptr", ", ", "null")
    }),
    ("every getelementptr keeps nullness", |line| {
        line.replace("getelementptr i8", "getelementptr inbounds i8")
    }),
    ("memcpy copies no pointers", |line| {
        with_operand(line, "call void @llvm.memcpy", ", ptr ", "poison")
    }),
    ("nothing is done through an escaped copy", |line| {
        on_externals(line, "memory(argmem: readwrite, inaccessiblemem: readwrite)")
    }),
    ("free frees nothing", |line| {
        line.replace("declare void @free(ptr)", "declare void @free(ptr) nofree")
    }),
    ("a cmpxchg has only its success ordering", |line| {
        line.replace("monotonic acquire", "monotonic monotonic")
    }),
    ("every landing pad catches everything", |line| {
        line.replace("catch ptr @type_info", "catch ptr null")
    }),
    ("unknown callees do not call back", |line| on_externals(line, "nocallback")),
    ("unknown callees come back", |line| on_externals(line, "willreturn nounwind")),
    ("every loop must make progress", |line| match line.strip_suffix(" {") {
        Some(header) if !header.contains("personality") => format!("{header} mustprogress {{"),
        _ => line.into(),
    }),
    ("nonnull without noundef rejects null", |line| {
        line.replace(" nonnull %", " nonnull noundef %")
    }),
    ("every result is fresh", |line| {
        line.replace("declare ptr @outside", "declare noalias ptr @outside")
    }),
    ("a weak body is exact", |line| line.replace("define weak", "define")),
    ("a builtin call runs the body", |line| line.replace(" nobuiltin", "").replace(" builtin", "")),
    ("a deactivated call runs its callee", |line| {
        line.replace("\"deactivation-symbol\"", "\"kcfi\"")
    }),
    ("a volatile load is a plain one", |line| line.replace("load volatile", "load")),
    ("freeze equals its operand", |line| match line.split_once("freeze ") {
        Some((name, operand)) => format!("{name}select i1 true, {operand}, {operand}"),
        None => line.into(),
    }),
    ("undef is poison", |line| line.replace(" undef", " poison")),
    ("every add is nsw", |line| line.replace("= add i", "= add nsw i")),
    ("a false and decides its operands", |line| line.replace("= and i1 ", "= or i1 ")),
    ("sub commutes", |line| line.replace("= sub ", "= add ")),
    ("pointer parameters do not alias", |line| match line.starts_with("define") {
        true => line.replace("(ptr %p0", "(ptr noalias %p0"),
        false => line.into(),
    }),
    ("an ordering lets in no other thread", |line| line.replace(" acquire,", " monotonic,")),
];

fn is_caught(misread: fn(&str) -> String) -> bool {
    (0..MOST_PROGRAMS).map(generate::open_program).any(|text| {
        let misread: String = text.lines().map(|line| misread(line) + "\n").collect();
        let is_usable = misread.trim_end() != text.trim_end() && Program::parse(&misread).is_ok();
        is_usable && {
            let program = Program::parse(&text).unwrap();
            let claims = deduced::claims(&misread, &program).unwrap();
            refute(&program, &claims, 6, &mut Tally::default()).is_some()
        }
    })
}

#[test]
fn every_planted_fault_is_caught() {
    let missed = FAULTS.iter().filter(|(_, misread)| !is_caught(*misread)).map(|(name, _)| *name);
    assert_eq!(missed.collect::<Vec<_>>(), [""; 0]);
}
