//! Valid, mostly defined programs, as text.
//!
//! Pointers are kept usable by a loose discipline of `Kind`s. Each program draws on a random few of
//! the `Feature`s: one that used them all would call unknown code everywhere, and leave nothing
//! to claim.

mod arithmetic;
mod attributes;
mod builder;
mod calls;
mod control;
mod effects;
mod features;
mod fills;
mod floats;
mod globals;
mod hooks;
mod kind;
mod memory;
mod paths;
mod pointers;
mod program;
mod relations;
mod rereads;
mod signature;
mod unstructured;
mod variadic;

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use builder::Builder;
pub use effects::program_with_effects;
use features::{FEATURES, Feature, OPEN_ONLY};
use kind::{I1, I32, I64, Kind, NODE};
use program::Program;
pub use unstructured::unstructured_program;

/// A program that any caller may call into, and that calls unknown code.
pub fn open_program(seed: u64) -> String {
    Program::new(seed, false).write()
}

/// A program whose `@run` passes every integer that it computes to `@print`, and calls nothing else
/// outside the C library. Any correct implementation of LLVM IR prints the same.
pub fn closed_program(seed: u64) -> String {
    Program::new(seed, true).write()
}

impl Program {
    fn new(seed: u64, is_closed: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut features = 0;
        let mut statements = vec![Feature::Arithmetic];
        for (feature, percent, weight) in FEATURES {
            if rng.u32(..100) < percent && !(is_closed && OPEN_ONLY.contains(&feature)) {
                features |= 1 << feature as u32;
                statements.extend(std::iter::repeat_n(feature, weight));
            }
        }
        let widths =
            [[8, 8, 8, 4, 3, 16][rng.usize(..6)], [32, 32, 32, 8, 64, 128][rng.usize(..6)]];
        let favourites = [rng.i128(0..12), rng.i128(-8..40), rng.i128(-130..260)];
        Self {
            rng,
            is_closed,
            features,
            statements,
            widths,
            favourites,
            definitions: Vec::new(),
            externals: Vec::new(),
            needs: BTreeSet::new(),
        }
    }

    fn write(mut self) -> String {
        let calls = self.has(Feature::Calls) || self.has(Feature::IndirectCalls);
        for index in 0..if calls { self.rng.usize(2..=4) } else { 1 } {
            let definition = self.definition(index);
            self.definitions.push(definition);
        }
        for index in 0..self.rng.usize(1..=3) {
            let external = self.external(index);
            self.externals.push(external);
        }
        let mut bodies = String::new();
        for index in 0..self.definitions.len() {
            bodies += &Builder::new(&mut self, index).function();
        }
        let mut text = String::from("target datalayout = \"e-i64:64-i128:128\"\n");
        text += "target triple = \"x86_64-unknown-linux-gnu\"\n\n";
        for line in &self.needs {
            let _ = writeln!(text, "{line}");
        }
        text + &bodies
    }

    fn has(&self, feature: Feature) -> bool {
        self.features & 1 << feature as u32 != 0
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// True that often in programs that have `feature`, and never in others.
    fn sometimes(&mut self, feature: Feature, percent: u32) -> bool {
        self.has(feature) && self.chance(percent)
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn need(&mut self, line: &str) {
        if !self.needs.contains(line) {
            self.needs.insert(line.to_owned());
        }
    }

    fn width(&mut self) -> u32 {
        self.one_of(&[self.widths[0], self.widths[0], self.widths[1], 32])
    }

    fn kind(&mut self) -> Kind {
        match self.rng.u32(..20) {
            0..=6 => Kind::Node,
            7 => Kind::Slot,
            8 => Kind::Cell,
            9 => I1,
            _ => Kind::Int(self.width()),
        }
    }

    /// A signed number that fits in `bits`, most often small or at a boundary.
    fn number(&mut self, bits: u32) -> i128 {
        let number = match self.rng.u32(..12) {
            0..=3 => self.rng.i128(-1..4),
            4..=7 => self.one_of(&{ self.favourites }) + self.one_of(&[0, 0, 0, 1, -1]),
            8 => (1i128 << (bits - 1)).wrapping_add(self.rng.i128(-2..2)),
            9 => (1i128 << self.rng.u32(..bits)).wrapping_sub(self.rng.i128(0..2)),
            10 => self.rng.i128(-20..20),
            _ => self.rng.i128(..),
        };
        number << (128 - bits) >> (128 - bits)
    }

    /// `range(...)`, wide enough that most values lie in it.
    fn range(&mut self, bits: u32) -> String {
        let lower = self.one_of(&[0, 0, 1, -1, -2]);
        let upper = self.number(bits);
        let upper = if upper == lower { 3 } else { upper };
        format!("range(i{bits} {lower}, {upper})")
    }

    /// A function of type `i32 (ptr, i32)`, if possible one defined after the function `caller`.
    fn handler(&mut self, caller: usize) -> String {
        let first = if self.sometimes(Feature::Recursion, 30) { 0 } else { caller + 1 };
        let later = self.definitions.iter().skip(first).filter(|function| function.is_handler());
        let names: Vec<_> = later.map(|function| function.name.clone()).collect();
        match self.rng.choice(names) {
            Some(name) if !self.sometimes(Feature::ExternalCalls, 10) => name,
            _ if self.sometimes(Feature::ExternalCalls, 50) => {
                self.need("declare i32 @foreign(ptr, i32)");
                "@foreign".into()
            }
            _ => self.idle_handler(),
        }
    }

    fn idle_handler(&mut self) -> String {
        self.need("define internal i32 @idle(ptr %p, i32 %n) {\n  ret i32 7\n}");
        "@idle".into()
    }
}
