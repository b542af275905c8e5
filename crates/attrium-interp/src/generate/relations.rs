//! Comparisons that look decided by other comparisons, by a loop, by a mask, by a callee or by a private global.

use super::builder::Builder;
use super::{Feature, I1, Kind};

const ORDERS: [[&str; 4]; 2] = [["ult", "ule", "ugt", "uge"], ["slt", "sle", "sgt", "sge"]];

/// A few values of one width, compared mostly in one order.
#[derive(Clone)]
pub(super) struct Pool {
    pub kind: Kind,
    pub bits: u32,
    pub is_signed: bool,
    pub values: Vec<String>,
}

impl Builder<'_> {
    pub fn related(&mut self) {
        let [narrow, wide] = self.widths;
        let bits = self.one_of(&[3, 3, 4, 8, narrow, wide.min(64)]);
        let mut pool =
            Pool { kind: Kind::Int(bits), bits, is_signed: self.chance(35), values: Vec::new() };
        for _ in 0..self.rng.usize(2..=3) {
            let value = self.source(&pool);
            pool.values.push(value);
        }
        match self.rng.u32(..17) {
            0..=4 => self.under_guards(pool, 3),
            5..=7 => self.counted_loop(pool),
            8 => self.masks(&pool),
            9 => self.private_global(&pool),
            10 => self.small_callee(pool),
            11 => self.countdown(&pool),
            _ => self.along_paths(pool),
        }
    }

    /// A value that differs from the others at hand, and that often has no choice.
    fn source(&mut self, &Pool { kind, bits, .. }: &Pool) -> String {
        let mut value = self.operand(kind);
        if self.chance(60) {
            let (seed, factor) = (self.depth_parameter(), self.rng.u32(..) >> 1 | 1);
            let mixed = self.temporary(format_args!("mul i32 {seed}, {factor}"));
            let shift = self.one_of(&[0, 9, 24, 29]);
            let high = self.temporary(format_args!("lshr i32 {mixed}, {shift}"));
            value = self.resized(&high, 32, bits, "sext");
        }
        if self.chance(60) { self.temporary(format_args!("freeze {kind} {value}")) } else { value }
    }

    pub(super) fn member(&mut self, pool: &Pool) -> String {
        pool.values[self.rng.usize(..pool.values.len())].clone()
    }

    pub(super) fn order(&mut self, pool: &Pool) -> &'static str {
        if self.chance(25) {
            self.predicate()
        } else {
            self.one_of(&ORDERS[usize::from(pool.is_signed)])
        }
    }

    pub(super) fn test(&mut self, pool: &Pool) -> String {
        let (predicate, left, right) = (self.order(pool), self.member(pool), self.member(pool));
        self.define(I1, format!("icmp {predicate} {} {left}, {right}", pool.kind))
    }

    fn wrap_flag(&mut self, pool: &Pool) -> &'static str {
        self.one_of(&["", "", "", if pool.is_signed { " nsw" } else { " nuw" }, " nuw", " nsw"])
    }

    pub(super) fn derived(&mut self, pool: &Pool) -> String {
        let (Pool { kind, bits, .. }, left, right) =
            (pool.clone(), self.member(pool), self.member(pool));
        let (sign, small) = (
            if self.chance(85) == pool.is_signed { "s" } else { "u" },
            self.one_of(&[1, 1, 2, -1, 3]),
        );
        let (flag, amount) = (self.wrap_flag(pool), self.rng.u32(1..3));
        let text = match self.rng.u32(..16) {
            0..=2 => format!("add{flag} {kind} {left}, {small}"),
            3 => format!("add{flag} {kind} {left}, {right}"),
            4..=5 => format!("sub{flag} {kind} {left}, {right}"),
            6 => format!("{}{flag} {kind} {left}, {amount}", self.one_of(&["shl", "mul", "sub"])),
            7 => {
                format!("{} {kind} {left}, {amount}", self.one_of(&["lshr", "ashr", "lshr exact"]))
            }
            8 => format!(
                "{sign}{} {kind} {left}, {}",
                self.one_of(&["div", "div", "rem"]),
                self.one_of(&[2, 3])
            ),
            9 => format!(
                "{} {kind} {left}, {right}",
                self.one_of(&["and", "or", "or disjoint", "urem", "srem"])
            ),
            10 => format!(
                "{} {kind} {left}, {}",
                self.one_of(&["and", "xor"]),
                self.one_of(&[-1, -2, -4, 1, 3])
            ),
            11..=12 => {
                let name = self.one_of(&["min", "max", "add.sat", "sub.sat"]);
                self.need(&format!("declare {kind} @llvm.{sign}{name}.{kind}({kind}, {kind})"));
                format!("call {kind} @llvm.{sign}{name}.{kind}({kind} {left}, {kind} {right})")
            }
            13 => format!("select i1 {}, {kind} {left}, {kind} {right}", self.test(pool)),
            14 => {
                let name = self.one_of(&["add", "sub"]);
                let callee = format!("{{ {kind}, i1 }} @llvm.{sign}{name}.with.overflow.{kind}");
                self.need(&format!("declare {callee}({kind}, {kind})"));
                let pair =
                    self.temporary(format_args!("call {callee}({kind} {left}, {kind} {right})"));
                self.define(I1, format!("extractvalue {{ {kind}, i1 }} {pair}, 1"));
                format!("extractvalue {{ {kind}, i1 }} {pair}, 0")
            }
            _ => {
                let extend = self.one_of(&["zext", "sext", "zext nneg"]);
                let wide = self.resized(&left, bits, bits + 2, extend);
                let moved = self.temporary(format_args!("add i{} {wide}, {small}", bits + 2));
                format!("trunc{flag} i{} {moved} to {kind}", bits + 2)
            }
        };
        self.define(kind, text)
    }

    fn under_guards(&mut self, mut pool: Pool, depth: u32) {
        for _ in 0..self.rng.usize(..=2) {
            let value = self.derived(&pool);
            pool.values.push(value);
        }
        if depth > 0 && self.chance(70) {
            let condition = if self.chance(15) { self.condition() } else { self.test(&pool) };
            self.values.push((pool.kind, pool.values[0].clone()));
            self.guarded(&condition, Some(pool.kind), |this| {
                let last = this.derived(&pool);
                this.under_guards(pool.clone(), depth - 1);
                this.values.push((pool.kind, last));
            });
            pool.values.extend(self.values.last().map(|(_, merged)| merged.clone()));
        }
        for _ in 0..3 {
            self.test(&pool);
        }
    }

    /// A counter that runs to a variable limit, and a second variable that may keep pace with it.
    fn counted_loop(&mut self, mut pool: Pool) {
        let kind = pool.kind;
        let mut limit = self.member(&pool);
        if pool.bits > 4 {
            limit = self.define(kind, format!("and {kind} {limit}, 7"));
        }
        let first = if self.chance(50) { "0".into() } else { self.member(&pool) };
        let other_first = if self.chance(70) { first.clone() } else { self.member(&pool) };
        let (step, flag) = (self.one_of(&[1, 1, 1, -1, 2]), self.wrap_flag(&pool));
        let [header, latch, exit] = [(); 3].map(|()| self.label());
        let [counter, next, trailer, trailed] = [(); 4].map(|()| self.name());
        let (way_in, from) = (self.order(&pool), self.block.clone());
        let enters = if self.chance(75) {
            self.temporary(format_args!("icmp {way_in} {kind} {first}, {limit}"))
        } else {
            "true".into()
        };
        self.line(format_args!("br i1 {enters}, label %{header}, label %{exit}"));
        self.start(&header);
        self.line(format_args!(
            "{counter} = phi {kind} [ {first}, %{from} ], [ {next}, %{latch} ]"
        ));
        self.line(format_args!(
            "{trailer} = phi {kind} [ {other_first}, %{from} ], [ {trailed}, %{latch} ]"
        ));
        pool.values.extend([counter.clone(), counter.clone(), trailer.clone(), limit.clone()]);
        self.scoped(|this| {
            this.under_guards(pool.clone(), 1);
            let (keeps, gain) = (this.test(&pool), if this.chance(80) { step } else { 2 });
            let moved = this.temporary(format_args!("add {kind} {trailer}, {gain}"));
            this.line(format_args!(
                "{trailed} = select i1 {keeps}, {kind} {moved}, {kind} {trailer}"
            ));
            this.line(format_args!("{next} = add{flag} {kind} {counter}, {step}"));
            this.line(format_args!("br label %{latch}"));
            this.start(&latch);
            let stays = this.one_of(&["ne", way_in, way_in]);
            let tested = if this.chance(80) { &next } else { &counter };
            let again = this.temporary(format_args!("icmp {stays} {kind} {tested}, {limit}"));
            this.line(format_args!("br i1 {again}, label %{header}, label %{exit}"));
        });
        self.start(&exit);
    }

    fn masks(&mut self, pool: &Pool) {
        let (kind, subject) = (pool.kind, self.member(pool));
        let test = |this: &mut Self| {
            let (op, operand) = this.one_of(&[
                ("or", 1),
                ("lshr", 1),
                ("shl", 1),
                ("add", 2),
                ("mul", 2),
                ("xor", 0),
                ("xor", 0),
            ]);
            let moved = if operand == 0 {
                subject.clone()
            } else {
                this.define(kind, format!("{op} {kind} {subject}, {operand}"))
            };
            let (mask, wanted, predicate) = (
                this.one_of(&[1, 2, 3, -2, -4]),
                this.one_of(&[0, 0, 1, 2]),
                this.one_of(&["eq", "ne", "ne", "ugt"]),
            );
            let masked = this.define(kind, format!("and {kind} {moved}, {mask}"));
            this.define(I1, format!("icmp {predicate} {kind} {masked}, {wanted}"))
        };
        let condition = test(self);
        self.guarded(&condition, None, |this| (0..3).for_each(|_| _ = test(this)));
    }

    fn private_global(&mut self, pool: &Pool) {
        let (kind, name) = (pool.kind, format!("@private{}", pool.bits));
        self.need(&format!("{name} = internal global {kind} 1\n!{} = !{{}}", 100 + pool.bits));
        let load = format!("load {kind}, ptr {name}, !noundef !{}", 100 + pool.bits);
        let old = self.define(kind, load.clone());
        let (op, operand) = (self.one_of(&["and", "or", "add", "lshr"]), self.one_of(&[1, 2, 1]));
        match self.rng.u32(..8) {
            0..=1 => self.line(format_args!("store {kind} {operand}, ptr {name}")),
            2..=3 => {
                let new = self.temporary(format_args!("{op} {kind} {old}, {operand}"));
                self.line(format_args!("store {kind} {new}, ptr {name}"));
            }
            4 if pool.bits == 32 && self.has(Feature::PointerStores) => {
                self.offer(Kind::Cell, &name)
            }
            _ => self.statement(),
        }
        self.define(kind, load);
    }

    /// Calls a function whose result, or a field of it, follows from its arguments.
    fn small_callee(&mut self, mut pool: Pool) {
        let (kind, predicate, attribute) =
            (pool.kind, self.order(&pool), self.one_of(&["", " noundef"]));
        let name = format!("@idle.{predicate}{}{}", pool.bits, attribute.trim());
        let params = format!("({kind}{attribute} %a, {kind}{attribute} %b)");
        let choice = format!(
            "  %c = icmp {predicate} {kind} %a, %b\n  %r = select i1 %c, {kind} %a, {kind} %b\n"
        );
        let (left, right) =
            (self.member(&pool), if self.chance(50) { "2".into() } else { self.member(&pool) });
        let arguments = format!("({kind} {left}, {kind} {right})");
        let result = if self.chance(65) {
            self.need(&format!(
                "define internal {kind} {name}{params} {{\n{choice}  ret {kind} %r\n}}"
            ));
            self.define(kind, format!("call {kind} {name}{arguments}"))
        } else {
            let pair = format!("{{ {kind}, {kind} }}");
            let fields = format!(
                "  %low = and {kind} %r, 1\n  %p = insertvalue {pair} poison, {kind} %low, 0\n  %q = insertvalue {pair} %p, {kind} %r, 1\n"
            );
            self.need(&format!(
                "define internal {pair} {name}.pair{params} {{\n{choice}{fields}  ret {pair} %q\n}}"
            ));
            let (both, field) = (
                self.temporary(format_args!("call {pair} {name}.pair{arguments}")),
                self.rng.u32(..2),
            );
            self.define(kind, format!("extractvalue {pair} {both}, {field}"))
        };
        pool.values.extend([result.clone(), result]);
        self.under_guards(pool, 1);
    }

    /// A recursion that may or may not meet its end.
    fn countdown(&mut self, pool: &Pool) {
        let (predicate, step, end) =
            (self.order(pool), self.one_of(&[-1, -1, -2, 1]), self.one_of(&[0, 0, 1, -1]));
        let name = format!("@idle.count.{predicate}{step}.{end}");
        self.need(&format!(
            "define internal void {name}(i3 noundef %n) {{\n  %c = icmp {predicate} i3 %n, {end}\n  br i1 %c, label %again, label %done\nagain:\n  %m = add i3 %n, {step}\n  call void {name}(i3 %m)\n  br label %done\ndone:\n  ret void\n}}"
        ));
        let start = self.member(pool);
        let start = self.resized(&start, pool.bits, 3, "zext");
        self.line(format_args!("call void {name}(i3 {start})"));
    }
}
