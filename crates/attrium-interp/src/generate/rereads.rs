//! Loads that look redundant, around writes that may or may not reach them.

use super::builder::Builder;
use super::{Feature, I1, I32, Kind};

impl Builder<'_> {
    /// Reads a place before and after something that may have changed it.
    pub fn reread(&mut self) {
        if self.chance(25) {
            return self.put_back();
        }
        if self.chance(25) {
            return self.reread_pointer();
        }
        let cell = match self.rng.u32(..4) {
            0 => self.global(Kind::Cell),
            1 => self.value(Kind::Cell),
            2 => self.declare_variable(I32, Some("5".into())),
            _ => {
                self.need("declare ptr @calloc(i64, i64)");
                self.temporary("call ptr @calloc(i64 1, i64 4)")
            }
        };
        self.offer(Kind::Cell, &cell);
        let is_published = self.chance(50);
        if is_published {
            self.need("@node.cell = global ptr null");
            self.line(format_args!("store ptr {cell}, ptr @node.cell"));
        }
        self.load(I32, &cell);
        match self.rng.u32(..6) {
            0..=1 if is_published => {
                self.need(
                    "define internal void @idle.bump() {\n  %p = load ptr, ptr @node.cell\n  store i32 9, ptr %p\n  ret void\n}",
                );
                self.line("call void @idle.bump()");
            }
            2 if self.has(Feature::Atomics) => self.atomic(),
            3 if self.has(Feature::Atomics) => self.wait_for_signal(),
            2..=3 if self.has(Feature::ExternalCalls) => self.external_call(),
            _ => self.statement(),
        }
        self.load(I32, &cell);
    }

    /// Loads a pointer again behind a test of it, by the same way or through a field that is loaded again too.
    fn reread_pointer(&mut self) {
        let (node, other, is_nested) =
            (self.value(Kind::Node), self.value(Kind::Slot), self.chance(40));
        let load = |this: &mut Self| {
            let holder = if is_nested { this.load(Kind::Node, &node) } else { node.clone() };
            this.load(Kind::Node, &holder)
        };
        let first = load(self);
        let is_valid = self.temporary(format_args!("icmp ne ptr {first}, null"));
        self.guarded(&is_valid, Some(Kind::Node), |this| {
            let target = if this.chance(30) { &node } else { &other };
            match this.rng.u32(..4) {
                0 => this.line(format_args!("store ptr null, ptr {target}")),
                1 => this.statement(),
                _ => {}
            }
            load(this);
        });
    }

    /// Calls a function that touches only its own flag, yet lets a signal handler's writes in.
    fn wait_for_signal(&mut self) {
        self.need(
            "define internal void @idle.wait(ptr %flag) {\n  %set = load atomic i32, ptr %flag syncscope(\"singlethread\") acquire, align 4\n  ret void\n}",
        );
        let flag = self.declare_variable(I32, Some("0".into()));
        self.line(format_args!("call void @idle.wait(ptr {flag})"));
    }

    /// Stores what a place was just seen to hold, after a write that may have changed it.
    fn put_back(&mut self) {
        self.need("@twin.first = global i32 7\n@twin.second = global i32 7");
        let (written, choice, any) = ("@twin.first", self.value(I1), self.value(Kind::Cell));
        let target = self.temporary(format_args!("select i1 {choice}, ptr {written}, ptr {any}"));
        let source = if self.chance(60) { "@twin.second" } else { &target };
        let (old, wanted) = (self.load(I32, &target), self.load(I32, source));
        let is_same = self.temporary(format_args!("icmp eq i32 {old}, {wanted}"));
        let (same, join) = (self.label(), self.label());
        self.line(format_args!("br i1 {is_same}, label %{same}, label %{join}"));
        self.start(&same);
        self.scoped(|this| {
            let new = this.operand(I32);
            this.store(I32, &new, written);
            let back = if this.chance(60) { this.load(I32, source) } else { wanted };
            this.store(I32, &back, &target);
            this.load(I32, written);
        });
        self.line(format_args!("br label %{join}"));
        self.start(&join);
    }
}
