//! Function pointers whose every source seems to be in sight: in a private variable, a parameter or a vtable.

use std::fmt::Write;

use super::builder::Builder;
use super::{Feature, I32, Kind};

impl Builder<'_> {
    /// A function pointer to call.
    pub fn hook(&mut self) -> String {
        match self.rng.u32(..4) {
            0 => self.through_vtable(),
            1 => self.through_parameter(),
            _ => self.through_variable(),
        }
    }

    /// Most often a constant.
    fn supplied(&mut self) -> String {
        let caller = self.index;
        if self.chance(85) { self.handler(caller) } else { self.value(Kind::Code) }
    }

    fn through_variable(&mut self) -> String {
        let idle = self.idle_handler();
        self.need(&format!("@hooks = internal global [2 x ptr] [ptr {idle}, ptr {idle}]"));
        let place = |this: &mut Self| match this.rng.u32(..4) {
            0..=1 => "@hooks".to_owned(),
            2 => "getelementptr inbounds (i8, ptr @hooks, i64 8)".to_owned(),
            _ => {
                let index = this.index_below(2);
                this.temporary(format_args!("getelementptr inbounds ptr, ptr @hooks, {index}"))
            }
        };
        let early = self.chance(50).then(|| place(self));
        let early = early.map(|from| self.temporary(format_args!("load ptr, ptr {from}")));
        let (to, new) = (place(self), self.supplied());
        match self.rng.u32(..10) {
            0..=4 => self.line(format_args!("store ptr {new}, ptr {to}")),
            5 => {
                let number = self.temporary(format_args!("ptrtoint ptr {new} to i64"));
                self.line(format_args!("store i64 {number}, ptr {to}"));
            }
            6 => {
                self.need_setter();
                self.line(format_args!("call void @idle.set(ptr {to}, ptr {new})"));
            }
            _ => {}
        }
        let from = place(self);
        early.unwrap_or_else(|| self.temporary(format_args!("load ptr, ptr {from}")))
    }

    fn through_parameter(&mut self) -> String {
        self.need(
            "define internal i32 @idle.apply(ptr %code, ptr %p, i32 %n) {\n  \
             %r = call i32 %code(ptr %p, i32 %n)\n  ret i32 %r\n}",
        );
        let (code, node, depth) =
            (self.supplied(), self.operand(Kind::Node), self.depth_parameter());
        let less = self.temporary(format_args!("add i32 {depth}, -1"));
        let name = self.or_alias("@idle.apply".into());
        let condition = self.temporary(format_args!("icmp ult i32 {less}, 3"));
        self.guarded(&condition, Some(I32), |this| {
            this.define(I32, format!("call i32 {name}(ptr {code}, ptr {node}, i32 {less})"));
        });
        self.idle_handler()
    }

    fn through_vtable(&mut self) -> String {
        let (caller, object) = (self.index, self.name());
        let (first, second) = (self.table(Kind::Code, caller), self.table(Kind::Code, 0));
        let _ = writeln!(self.prologue, "  {object} = alloca ptr");
        self.line(format_args!("store ptr {first}, ptr {object}"));
        // A callee keeps the slot in memory, and may change the object's class.
        self.need_setter();
        let change = format!("call void @idle.set(ptr {object}, ptr {second})");
        let changes_first = self.sometimes(Feature::Recursion, 50);
        changes_first.then(|| self.line(&change));
        let table = self.temporary(format_args!("load ptr, ptr {object}"));
        (!changes_first).then(|| self.line(&change));
        let offset = 8 * self.rng.u32(..4);
        let entry =
            self.temporary(format_args!("getelementptr inbounds i8, ptr {table}, i64 {offset}"));
        self.temporary(format_args!("load ptr, ptr {entry}"))
    }
}
