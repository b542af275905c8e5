//! Comparisons that look decided on each path to them: by facts that merge together, by the holes of a switch, by a
//! test of one bit of a set, and by the flags that all callers pass.

use super::builder::Builder;
use super::relations::Pool;
use super::{I1, Kind};

impl Builder<'_> {
    pub(super) fn along_paths(&mut self, pool: Pool) {
        match self.rng.u32(..6) {
            0..=1 => self.merged_together(pool),
            2 => self.switch_holes(&pool),
            3 => self.bit_test(&pool),
            4 => self.passed_flags(&pool),
            _ => self.branched_tests(&pool),
        }
    }

    fn small(&mut self) -> i32 {
        self.one_of(&[0, 0, 1, 1, 2, 3, -1])
    }

    fn test_against_small(&mut self, pool: &Pool, value: &str) -> String {
        let predicate = if self.chance(60) { self.one_of(&["eq", "ne"]) } else { self.order(pool) };
        let constant = self.small();
        self.define(I1, format!("icmp {predicate} {} {value}, {constant}", pool.kind))
    }

    /// Two phis, of which a test of one tells which edge the other came by.
    fn merged_together(&mut self, mut pool: Pool) {
        let kind = pool.kind;
        for _ in 0..self.rng.u32(1..=2) {
            let subject = self.member(&pool);
            let condition = self.test_against_small(&pool, &subject);
            let ([arm, join], from) = ([(); 2].map(|()| self.label()), self.block.clone());
            self.line(format_args!("br i1 {condition}, label %{arm}, label %{join}"));
            self.start(&arm);
            self.line(format_args!("br label %{join}"));
            self.start(&join);
            let phis = [(); 2].map(|()| {
                let [first, second] = [(); 2].map(|()| match self.rng.u32(..12) {
                    0..=7 => self.small().to_string(),
                    8 => self.one_of(&["undef", "poison"]).into(),
                    _ => self.member(&pool),
                });
                self.temporary(format_args!(
                    "phi {kind} [ {first}, %{from} ], [ {second}, %{arm} ]"
                ))
            });
            pool.values = [subject].into_iter().chain(phis).collect();
        }
        if self.chance(40) {
            let derived = self.derived(&pool);
            pool.values.push(derived);
        }
        let tested = self.member(&pool);
        let condition = self.test_against_small(&pool, &tested);
        self.guarded(&condition, None, |this| {
            pool.values.iter().for_each(|value| _ = this.test_against_small(&pool, value))
        });
    }

    fn switch_holes(&mut self, pool: &Pool) {
        let (kind, subject) = (pool.kind, self.member(pool));
        let [rest, other, join] = [(); 3].map(|()| self.label());
        let mut cases = String::new();
        for case in [-1, 0, 1, 2, 3] {
            if self.chance(45) {
                let target = if self.chance(80) { &other } else { &rest };
                cases += &format!(" {kind} {case}, label %{target}");
            }
        }
        self.line(format_args!("switch {kind} {subject}, label %{rest} [{cases} ]"));
        for arm in [&rest, &other] {
            self.start(arm);
            self.scoped(|this| (0..3).for_each(|_| _ = this.test_against_small(pool, &subject)));
            self.line(format_args!("br label %{join}"));
        }
        self.start(&join);
    }

    fn bit_test(&mut self, pool: &Pool) {
        let (kind, index, members) = (pool.kind, self.member(pool), self.number(pool.bits));
        let index = match self.chance(70) {
            true => self.temporary(format_args!("urem {kind} {index}, {}", pool.bits.min(3))),
            false => index,
        };
        let (moved, mask) = match self.chance(50) {
            true => (self.temporary(format_args!("shl {kind} 1, {index}")), members),
            false => (self.temporary(format_args!("lshr {kind} {members}, {index}")), 1),
        };
        let bit = self.temporary(format_args!("and {kind} {moved}, {mask}"));
        let predicate = self.one_of(&["eq", "ne"]);
        let condition = self.temporary(format_args!("icmp {predicate} {kind} {bit}, 0"));
        self.guarded(&condition, None, |this| {
            let mask = this.one_of(&[1, 2, 3]);
            let low = this.define(kind, format!("and {kind} {index}, {mask}"));
            [low, index.clone()].iter().for_each(|it| _ = this.test_against_small(pool, it));
        });
    }

    fn passed_flags(&mut self, pool: &Pool) {
        let (kind, mask) = (pool.kind, self.one_of(&[1, 2]));
        let name = format!("@idle.flags{}.{mask}", pool.bits);
        self.need(&format!(
            "define internal i1 {name}({kind} %flags) {{\n  %bit = and {kind} %flags, {mask}\n  \
             %r = icmp eq {kind} %bit, 0\n  ret i1 %r\n}}"
        ));
        for _ in 0..2 {
            let flags = if self.chance(85) { self.small().to_string() } else { self.member(pool) };
            self.define(I1, format!("call i1 {name}({kind} {flags})"));
        }
    }

    /// Tests that are branched on at once, of values that may be `undef`.
    fn branched_tests(&mut self, pool: &Pool) {
        let (kind, condition, own) = (pool.kind, self.value(I1), self.member(pool));
        let doubtful =
            self.temporary(format_args!("select i1 {condition}, {kind} undef, {kind} {own}"));
        let mut pool = Pool { values: vec![doubtful.clone(), doubtful, own], ..pool.clone() };
        let derived = self.derived(&pool);
        pool.values.push(derived);
        let outer = self.test(&pool);
        self.guarded(&outer, None, |this| {
            let inner = this.test(&pool);
            this.guarded(&inner, None::<Kind>, |this| _ = this.test(&pool));
        });
    }
}
