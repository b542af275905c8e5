//! Branches, switches and loops, with the phis that they need.

use super::builder::{Builder, Edge, Loop};
use super::{Feature, I32, Kind};

impl Builder<'_> {
    pub fn branch(&mut self) {
        let condition =
            if self.sometimes(Feature::Undef, 5) { "undef".into() } else { self.condition() };
        self.fan_out(2, |targets| {
            format!("br i1 {condition}, label %{}, label %{}", targets[0], targets[1])
        });
    }

    pub fn switch(&mut self) {
        let bits = self.width();
        let kind = Kind::Int(bits);
        let value = self.value(kind);
        let mut cases: Vec<_> = (0..self.rng.usize(1..=4)).map(|_| self.number(bits)).collect();
        cases.sort_unstable();
        cases.dedup();
        self.values.push((kind, value.clone()));
        self.fan_out(cases.len() + 1, |targets| {
            let cases = cases.iter().zip(&targets[1..]);
            let cases: Vec<_> =
                cases.map(|(case, target)| format!("{kind} {case}, label %{target}")).collect();
            format!("switch {kind} {value}, label %{} [ {} ]", targets[0], cases.join(" "))
        });
    }

    /// A terminator with `count` edges, which may share arms or go straight to where the arms meet.
    fn fan_out(&mut self, count: usize, terminator: impl FnOnce(&[String]) -> String) {
        let mut kinds: Vec<_> = (0..self.rng.usize(..=2)).map(|_| self.kind()).collect();
        // A phi of operations may equal that operation on a phi.
        let operation = match kinds.last() {
            Some(&kind @ Kind::Int(bits)) if self.sometimes(Feature::Repeats, 40) => {
                kinds.push(kind);
                Some((self.one_of(&["add", "sub", "xor", "mul"]), kind, self.number(bits)))
            }
            _ => None,
        };
        let edge = |this: &mut Self| -> Edge {
            let mut values: Vec<_> = kinds.iter().map(|&kind| this.operand(kind)).collect();
            if let (Some((op, kind, number)), [.., source, result]) = (operation, &mut values[..]) {
                let source = if this.chance(85) { &*source } else { &*result };
                *result = this.temporary(format_args!("{op} {kind} {source}, {number}"));
            }
            (this.block.clone(), values)
        };
        let join = self.label();
        let (mut targets, mut arms) = (Vec::<String>::new(), Vec::new());
        for _ in 0..count {
            let target = match self.rng.u32(..12) {
                0..=2 => join.clone(),
                3 if !targets.is_empty() => targets[self.rng.usize(..targets.len())].clone(),
                _ => {
                    arms.push(self.label());
                    arms[arms.len() - 1].clone()
                }
            };
            targets.push(target);
        }
        let direct = targets.iter().filter(|target| **target == join).count();
        let mut edges = if direct > 0 { vec![edge(self); direct] } else { Vec::new() };
        self.line(terminator(&targets));
        for (index, arm) in arms.iter().enumerate() {
            self.start(arm);
            let may_leave = !edges.is_empty() || index + 1 < arms.len();
            self.scoped(|this| {
                this.statements();
                if may_leave && this.chance(25) {
                    this.leave();
                } else {
                    edges.push(edge(this));
                    this.line(format_args!("br label %{join}"));
                }
            });
        }
        let phis = self.meet(&join, &kinds, &edges);
        if let (Some((op, kind, number)), [.., source, _]) = (operation, &phis[..]) {
            self.define(kind, format!("{op} {kind} {source}, {number}"));
        }
    }

    fn meet(&mut self, label: &str, kinds: &[Kind], edges: &[Edge]) -> Vec<String> {
        self.start(label);
        let names: Vec<_> = kinds.iter().map(|_| self.name()).collect();
        self.text += &phis(&names, kinds, edges);
        for (name, kind) in names.iter().zip(kinds) {
            self.offer(*kind, name);
        }
        names
    }

    /// Runs `write` only if `condition` holds, and lets its last value of kind `result` out.
    pub fn guarded(
        &mut self,
        condition: &str,
        result: Option<Kind>,
        write: impl FnOnce(&mut Self),
    ) {
        let (arm, join) = (self.label(), self.label());
        let skipped = result.iter().map(|&kind| self.operand(kind)).collect();
        let skipped = (self.block.clone(), skipped);
        self.line(format_args!("br i1 {condition}, label %{arm}, label %{join}"));
        self.start(&arm);
        let taken = self.scoped(|this| {
            write(this);
            let last = this.values.iter().rev().find(|(kind, _)| Some(*kind) == result);
            (this.block.clone(), last.map(|(_, name)| name.clone()).into_iter().collect())
        });
        self.line(format_args!("br label %{join}"));
        self.meet(&join, result.as_slice(), &[skipped, taken]);
    }

    /// Ends the current block in some way that does not reach the next statement.
    fn leave(&mut self) {
        match (self.program.rng.u32(..12), self.loops.last_mut()) {
            (0..=3, Some(innermost)) => {
                innermost.has_break = true;
                let exit = innermost.exit.clone();
                self.line(format_args!("br label %{exit}"));
            }
            (4..=6, Some(innermost)) => {
                let header = innermost.header.clone();
                self.back_edge();
                self.line(format_args!("br label %{header}"));
            }
            (7, _) => self.line("unreachable"),
            (8, _) if !self.program.is_closed => {
                let (name, attrs) =
                    self.one_of(&[("abort", ""), ("llvm.trap", ""), ("fail", " noreturn")]);
                self.need(&format!("declare void @{name}(){attrs}"));
                self.line(format_args!("call void @{name}()"));
                self.line("unreachable");
            }
            (9, _) if self.program.has(Feature::Loops) && !self.program.is_closed => {
                let spin = self.label();
                self.line(format_args!("br label %{spin}"));
                self.start(&spin);
                self.line(format_args!("br label %{spin}"));
            }
            _ => self.return_now(),
        }
    }

    /// Records an edge from the current block to the innermost loop's header, and returns its values.
    fn back_edge(&mut self) -> Vec<String> {
        let innermost = self.loops.len() - 1;
        let values: Vec<_> = (self.loops[innermost].phis.clone().into_iter())
            .map(|(kind, step)| match step {
                Some(step) => self.define(kind, step),
                None => self.operand(kind),
            })
            .collect();
        self.loops[innermost].edges.push((self.block.clone(), values.clone()));
        values
    }

    pub fn repeat_block(&mut self) {
        let Counter { kind, first, step, test } = self.counter();
        let mut names = vec![self.name()];
        let mut carried = vec![(kind, Some(step.replace("{}", &names[0])))];
        let mut firsts = vec![first.clone()];
        if kind != Kind::Node && self.sometimes(Feature::Repeats, 40) {
            // A twin, or a counter that only starts or only steps like one.
            names.push(self.name());
            let step = if self.chance(70) { step } else { format!("add {kind} {{}}, 2") };
            carried.push((kind, Some(step.replace("{}", &names[1]))));
            firsts.push(if self.chance(75) { first } else { self.operand(kind) });
        }
        for _ in 0..self.rng.usize(..=2) {
            let kind = self.kind();
            names.push(self.name());
            carried.push((kind, None));
            firsts.push(self.operand(kind));
        }
        let kinds: Vec<_> = carried.iter().map(|(kind, _)| *kind).collect();
        let (header, body, exit) = (self.label(), self.label(), self.label());
        let edges = vec![(self.block.clone(), firsts)];
        self.line(format_args!("br label %{header}"));
        self.start(&header);
        let phis_at = self.text.len();
        for (name, kind) in names.iter().zip(&kinds).rev() {
            self.offer(*kind, name);
        }
        self.loops.push(Loop {
            header: header.clone(),
            exit: exit.clone(),
            phis: carried,
            edges,
            has_break: false,
        });
        let at_header = (self.values.len(), self.repeats.len());
        let tests_first = kind == Kind::Node || self.chance(50);
        if tests_first {
            let condition = self.temporary(test.replace("{}", &names[0]));
            self.line(format_args!("br i1 {condition}, label %{body}, label %{exit}"));
            self.start(&body);
        }
        self.statements();
        let next = self.back_edge();
        let mut attachment = "";
        if self.sometimes(Feature::Attributes, 30) {
            self.need("!2 = distinct !{!2, !3}\n!3 = !{!\"llvm.loop.mustprogress\"}");
            attachment = ", !llvm.loop !2";
        }
        if tests_first {
            self.line(format_args!("br label %{header}{attachment}"));
        } else {
            let tested = if self.chance(75) { &next[0] } else { &names[0] };
            let condition = self.temporary(test.replace("{}", tested));
            self.line(format_args!(
                "br i1 {condition}, label %{header}, label %{exit}{attachment}"
            ));
        }
        let finished = self.loops.pop().expect("pushed above");
        if tests_first || finished.has_break {
            self.values.truncate(at_header.0);
            self.repeats.truncate(at_header.1);
        }
        if kind == Kind::Node {
            // It is null here.
            self.values.retain(|(_, name)| *name != names[0]);
        }
        self.text.insert_str(phis_at, &phis(&names, &kinds, &finished.edges));
        self.start(&exit);
    }

    fn counter(&mut self) -> Counter {
        if self.sometimes(Feature::Loads, 15) {
            let (step, test) = ("load ptr, ptr {}".into(), "icmp ne ptr {}, null".into());
            return Counter { kind: Kind::Node, first: self.value(Kind::Node), step, test };
        }
        let is_wild = self.chance(25);
        let bits = if is_wild { self.widths[0].min(8) } else { self.width() };
        let kind = Kind::Int(bits);
        let flag = self.flag(&[" nsw", " nuw", " nsw"]);
        let (first, op, amount, predicate, bound);
        if is_wild {
            (first, bound, predicate) = (self.operand(kind), self.operand(kind), self.predicate());
            op = self.one_of(&["add", "add", "add", "sub", "mul", "shl", "lshr", "ashr"]);
            amount = if self.chance(70) {
                self.one_of(&["1", "2", "3", "-1"]).into()
            } else {
                self.value(kind)
            };
        } else {
            let high = if self.chance(50) {
                let any = self.value(kind);
                self.define(kind, format!("and {kind} {any}, 3"))
            } else {
                self.rng.u32(1..4).to_string()
            };
            if self.chance(70) {
                (first, bound, op) = ("0".into(), high, "add");
                predicate = self.one_of(&["ult", "slt", "ne", "ule", "sle"]);
            } else {
                (first, bound, op) = (high, "0".into(), "sub");
                predicate = self.one_of(&["sgt", "ugt", "ne", "sge"]);
            }
            amount = if predicate != "ne" && self.chance(20) { "2".into() } else { "1".into() };
        }
        let flag = if op.ends_with("shr") { "" } else { flag };
        let step = format!("{op}{flag} {kind} {{}}, {amount}");
        Counter { kind, first, step, test: format!("icmp {predicate} {kind} {{}}, {bound}") }
    }

    /// Blocks that jump among themselves at random, so that loops may have several entries. Values
    /// pass between them in variables.
    pub fn tangle(&mut self) {
        let labels: Vec<_> = (0..self.rng.usize(2..=3)).map(|_| self.label()).collect();
        let exit = self.label();
        let steps = self.declare_variable(I32, Some("0".into()));
        let condition = self.condition();
        self.line(format_args!("br i1 {condition}, label %{}, label %{}", labels[0], labels[1]));
        for label in &labels {
            self.start(label);
            self.scoped(|this| {
                this.use_variable();
                this.statements();
                let before = this.define(I32, format!("load i32, ptr {steps}"));
                let after = this.temporary(format_args!("add i32 {before}, 1"));
                this.line(format_args!("store i32 {after}, ptr {steps}"));
                let (more, onward) =
                    (this.temporary(format_args!("icmp ult i32 {before}, 4")), this.label());
                this.line(format_args!("br i1 {more}, label %{onward}, label %{exit}"));
                this.start(&onward);
                let condition = this.condition();
                let [yes, no] = [(); 2].map(|()| &labels[this.rng.usize(..labels.len())]);
                this.line(format_args!("br i1 {condition}, label %{yes}, label %{no}"));
            });
        }
        self.start(&exit);
    }
}

/// What drives a loop. `{}` stands for the counter in the two instructions.
struct Counter {
    kind: Kind,
    first: String,
    step: String,
    test: String,
}

fn phis(names: &[String], kinds: &[Kind], edges: &[Edge]) -> String {
    let lines = names.iter().zip(kinds).enumerate().map(|(index, (name, kind))| {
        let incoming: Vec<_> =
            edges.iter().map(|(from, values)| format!("[ {}, %{from} ]", values[index])).collect();
        format!("  {name} = phi {kind} {}\n", incoming.join(", "))
    });
    lines.collect()
}
