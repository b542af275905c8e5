//! Programs that allocate, block and panic under conditions, and loops over an iterator as unoptimised Rust has them.

use super::builder::Builder;
use super::{Feature, I32, Kind, Program};

/// An open program with many calls, and many sites that its callers' arguments decide.
pub fn program_with_effects(seed: u64) -> String {
    let mut program = Program::new(seed, false);
    program.features |= 1 << Feature::Calls as u32;
    // Unknown code leaves nothing to claim.
    if program.chance(85) {
        program.features &= !(1 << Feature::ExternalCalls as u32);
        program.statements.retain(|&it| it != Feature::ExternalCalls);
    }
    let count = 2 + program.statements.len() / 4;
    for (feature, weight) in
        [(Feature::Effects, count), (Feature::Calls, count / 2), (Feature::Iterators, count / 3)]
    {
        program.statements.extend(std::iter::repeat_n(feature, weight));
    }
    program.write()
}

const NEXT: &str = "define internal { i32, i32 } @next(ptr %range) {
  %result = alloca [8 x i8], align 4
  %payload = getelementptr inbounds i8, ptr %result, i64 4
  %last = getelementptr inbounds i8, ptr %range, i64 4
  %start = load i32, ptr %range
  %end = load i32, ptr %last
  %more = icmp ult i32 %start, %end
  br i1 %more, label %some, label %none
some:
  %stepped = add nuw i32 %start, 1
  store i32 %stepped, ptr %range
  store i32 %start, ptr %payload
  store i32 1, ptr %result
  br label %done
none:
  store i32 0, ptr %result
  br label %done
done:
  %tag = load i32, ptr %result
  %item = load i32, ptr %payload
  %half = insertvalue { i32, i32 } poison, i32 %tag, 0
  %whole = insertvalue { i32, i32 } %half, i32 %item, 1
  ret { i32, i32 } %whole
}";

impl Builder<'_> {
    pub fn effect(&mut self) {
        let condition = self.condition();
        self.effect_if(&condition);
    }

    /// Most of the effects let the run go on, so that it meets many.
    fn effect_if(&mut self, condition: &str) {
        let (result, name, parameters, arguments) = match self.rng.u32(..20) {
            0..=6 => ("i32", "getpid", "", ""),
            7..=12 => ("void", "free", "ptr", "ptr null"),
            13..=16 => ("void", "llvm.debugtrap", "", ""),
            17 => ("void", "abort", "", ""),
            _ => ("void", "__cxa_rethrow", "", ""),
        };
        self.need(&format!("declare {result} @{name}({parameters})"));
        self.guarded(condition, None, |this| {
            if this.chance(30) {
                this.statements();
            }
            let call = format!("call {result} @{name}({arguments})");
            if result == "void" { this.line(call) } else { _ = this.temporary(call) }
        });
    }

    /// `for item in start..end`, with a check of the item against one of the bounds.
    pub fn iterate(&mut self) {
        self.need(NEXT);
        let (start, any) = (self.one_of(&[0, 0, 1, 2]).to_string(), self.value(I32));
        let end = self.define(I32, format!("and i32 {any}, 3"));
        let (range, [header, body, exit]) = (self.name(), [(); 3].map(|()| self.label()));
        self.prologue += &format!("  {range} = alloca [8 x i8], align 4\n");
        let last = self.temporary(format_args!("getelementptr inbounds i8, ptr {range}, i64 4"));
        self.line(format_args!("store i32 {start}, ptr {range}"));
        self.line(format_args!("store i32 {end}, ptr {last}"));
        self.line(format_args!("br label %{header}"));
        self.start(&header);
        let option = self.temporary(format_args!("call {{ i32, i32 }} @next(ptr {range})"));
        let [tag, item] = [0, 1]
            .map(|at| self.temporary(format_args!("extractvalue {{ i32, i32 }} {option}, {at}")));
        let is_some = self.temporary(format_args!("trunc nuw i32 {tag} to i1"));
        self.line(format_args!("br i1 {is_some}, label %{body}, label %{exit}"));
        self.start(&body);
        self.scoped(|this| {
            this.offer(Kind::Int(32), &item);
            let (offset, bound) = (this.one_of(&[0, 0, 1, -1]), this.one_of(&[&end, &end, &start]));
            let predicate = this.one_of(&["uge", "ugt", "eq", "ult", "sge"]);
            let index = this.temporary(format_args!("add i32 {item}, {offset}"));
            let condition = this.temporary(format_args!("icmp {predicate} i32 {index}, {bound}"));
            this.effect_if(&condition);
            this.statements();
        });
        self.line(format_args!("br label %{header}"));
        self.start(&exit);
    }
}
