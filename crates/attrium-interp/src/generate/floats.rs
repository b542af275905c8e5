//! Local functions of a `double`, and calls to them.

use std::fmt::Write;

use super::builder::Builder;
use super::{Feature, I1, I32, I64, Program};

const LITERALS: [&str; 11] = [
    "0.0",
    "-0.0",
    "1.5",
    "-2.5e10",
    "0x0000000000000001",
    "0x800FFFFFFFFFFFFF",
    "0x0010000000000000",
    "0x7FF0000000000000",
    "0xFFF0000000000000",
    "0x7FF8000000000000",
    "0x7FF0000000000001",
];

impl Program {
    fn float_attrs(&mut self) -> &'static str {
        let all =
            [" noundef", " nofpclass(nan)", " nofpclass(inf nzero)", " noundef nofpclass(nsub)"];
        if self.sometimes(Feature::Attributes, 40) { self.one_of(&all) } else { "" }
    }

    fn float_operand(&mut self, known: &[String]) -> String {
        match self.rng.choice(known.iter().rev().take(2).collect::<Vec<_>>()) {
            _ if self.sometimes(Feature::Undef, 8) => "undef".into(),
            Some(name) if self.chance(65) => name.clone(),
            _ => self.one_of(&LITERALS).into(),
        }
    }

    /// An instruction that gives a `double`, from those that are `known`, an `i1` and an `i32`.
    fn float_step(&mut self, known: &[String], condition: &str, number: &str) -> String {
        let (first, second) = (self.float_operand(known), self.float_operand(known));
        match self.rng.u32(..9) {
            0 => format!("fneg double {first}"),
            1 => format!("fdiv double {first}, {second}"),
            2 | 3 => format!("{} i32 {number} to double", self.one_of(&["sitofp", "uitofp"])),
            4 | 5 => {
                let name = self.one_of(&["fabs", "sqrt"]);
                self.need(&format!(
                    "declare double @llvm.{name}.f64(double) nocreateundeforpoison"
                ));
                format!("call double @llvm.{name}.f64(double {first})")
            }
            _ => format!("select i1 {condition}, double {first}, double {second}"),
        }
    }

    fn float_function(&mut self) -> String {
        let name = format!("@real{}", self.rng.u32(..2));
        if !self.needs.iter().any(|item| item.contains(&format!("{name}("))) {
            let (result, param) = (self.float_attrs(), self.float_attrs());
            let mut text = format!(
                "define internal{result} double {name}(double{param} %x, i1 %c, i32 %n) {{\n"
            );
            let mut known = vec!["%x".to_owned()];
            for index in 0..self.rng.u32(..4) {
                let _ = writeln!(text, "  %r{index} = {}", self.float_step(&known, "%c", "%n"));
                known.push(format!("%r{index}"));
            }
            let result = self.float_operand(&known);
            self.need(&format!("{text}  ret double {result}\n}}"));
        }
        name
    }
}

impl Builder<'_> {
    pub fn float_call(&mut self) {
        let (condition, number, mut known) = (self.operand(I1), self.operand(I32), Vec::new());
        for _ in 0..self.rng.u32(1..4) {
            let step = if self.chance(60) {
                let (callee, argument) = (self.float_function(), self.float_operand(&known));
                let (result, attrs) = (self.float_attrs(), self.float_attrs());
                format!(
                    "call{result} double {callee}(double{attrs} {argument}, i1 {condition}, i32 {number})"
                )
            } else {
                self.float_step(&known, &condition, &number)
            };
            known.push(self.temporary(step));
        }
        let last = self.float_operand(&known);
        self.define(I64, format!("bitcast double {last} to i64"));
    }
}
