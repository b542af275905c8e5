//! The ways in which a pointer travels, and in which its address shows.

use std::fmt::Write;

use super::builder::Builder;
use super::{Feature, I1, I32, I64, Kind};

impl Builder<'_> {
    pub fn pointer_choice(&mut self) {
        let kind = self.one_of(&[Kind::Node, Kind::Node, Kind::Node, Kind::Slot, Kind::Cell]);
        let pointer = self.value(kind);
        match self.rng.u32(..10) {
            0 => _ = self.define(kind, format!("getelementptr i8, ptr {pointer}, i64 0")),
            1 if !self.is_closed => _ = self.define(kind, format!("freeze ptr {pointer}")),
            2 => {
                let (out, back) = (self.gep_flags(), self.one_of(&["", " inbounds"]));
                let moved =
                    self.temporary(format_args!("getelementptr{out} i8, ptr {pointer}, i64 4"));
                self.define(kind, format!("getelementptr{back} i8, ptr {moved}, i64 -4"));
            }
            3 => {
                self.need("declare ptr @llvm.ptrmask.p0.i64(ptr, i64)");
                let mask = if self.is_closed { -1 } else { self.one_of(&[-4, -4, -4, 0, 0xff0]) };
                self.define(
                    kind,
                    format!("call ptr @llvm.ptrmask.p0.i64(ptr {pointer}, i64 {mask})"),
                );
            }
            _ => self.select(kind),
        }
    }

    /// Sends a pointer through slots that are hard to see through, and then uses it.
    pub fn relay(&mut self) {
        let node = self.value(Kind::Node);
        if self.chance(15) {
            return self.relay_in_aggregate(&node);
        }
        let mut slot = self.hidden_slot();
        match self.chance(40) {
            true => self.store_by_callee(&node, &slot),
            false => self.line(format_args!("store ptr {node}, ptr {slot}")),
        }
        for _ in 0..self.rng.usize(..=2) {
            let next = self.hidden_slot();
            if self.chance(50) {
                self.copy(&next, &slot, "8");
                slot = next;
            } else {
                self.line(format_args!("store ptr {slot}, ptr {next}"));
                if self.chance(30) {
                    self.offer(Kind::SlotOfSlot, &next);
                }
                slot = self.temporary(format_args!("load ptr, ptr {next}"));
            }
        }
        match self.rng.u32(..5) {
            0 => return self.offer(Kind::Slot, &slot),
            1 if !self.is_closed => {
                let address = self.temporary(format_args!("load i64, ptr {slot}"));
                let target = self.global(Kind::Slot);
                return self.line(format_args!("store i64 {address}, ptr {target}"));
            }
            _ => {}
        }
        let copy = self.define(Kind::Node, format!("load ptr, ptr {slot}"));
        let target = self.global(Kind::Slot);
        match self.rng.u32(..3) {
            0 => self.line(format_args!("store ptr {copy}, ptr {target}")),
            1 => self.line(format_args!("store ptr {node}, ptr {copy}")),
            _ => {}
        }
    }

    /// Has a callee store `node` behind one of its parameters, and perhaps load it back by another.
    fn store_by_callee(&mut self, node: &str, slot: &str) {
        let (label, kept) = (self.label(), self.global(Kind::Slot));
        let name = format!("@idle.fill{}.{label}", self.index);
        let store = self.one_of(&[
            "store ptr %node, ptr %at",
            "store ptr %node, ptr %at",
            "%own = alloca ptr\n  store ptr %node, ptr %own\n  call void @llvm.memmove.p0.p0.i64(ptr %at, ptr %own, i64 8, i1 false)",
            "call void @idle.set(ptr %at, ptr %node)",
        ]);
        self.need("declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)");
        self.need_setter();
        let source = self.one_of(&["%at", "%other"]);
        let then = match self.rng.u32(..8) {
            0 => format!("%back = load ptr, ptr {source}\n  store ptr %back, ptr {kept}"),
            1 => format!("%back = load ptr, ptr {source}\n  store ptr %back, ptr %back"),
            2 => format!("%back = load ptr, ptr {source}\n  store ptr %back, ptr %other"),
            _ => String::new(),
        };
        let (offset, attrs) =
            (self.one_of(&[0, 0, 8, -8, 48]), self.one_of(&["", "", "", " writeonly"]));
        let to = self.temporary(format_args!("getelementptr i8, ptr {slot}, i64 {}", -offset));
        let other = if self.chance(50) { slot.to_owned() } else { self.value(Kind::Slot) };
        let mut params = [
            (format!("ptr{attrs} %to"), to),
            ("ptr %other".into(), other),
            ("ptr %node".into(), node.into()),
        ];
        self.rng.shuffle(&mut params);
        let declared = params.each_ref().map(|it| it.0.as_str()).join(", ");
        self.need(&format!(
            "define internal void {name}({declared}) {{\n  %at = getelementptr i8, ptr %to, i64 {offset}\n  {store}\n  {then}\n  ret void\n}}"
        ));
        let passed = params.map(|it| format!("ptr {}", it.1)).join(", ");
        self.line(format_args!("call void {name}({passed})"));
    }

    pub fn need_setter(&mut self) {
        self.need("define internal void @idle.set(ptr %to, ptr %new) {\n  store ptr %new, ptr %to\n  ret void\n}");
    }

    /// Stores a pointer as part of a larger value, lends the slot to a callee, and reloads it whole.
    fn relay_in_aggregate(&mut self, node: &str) {
        let (ty, part, index) =
            self.one_of(&[("{ ptr, i64 }", "value", "0"), ("<2 x ptr>", "element", "i32 0")]);
        let slot = self.name();
        let _ = writeln!(self.prologue, "  {slot} = alloca {ty}");
        let whole = self.temporary(format_args!("insert{part} {ty} poison, ptr {node}, {index}"));
        self.line(format_args!("store {ty} {whole}, ptr {slot}"));
        self.need("define internal void @idle.look(ptr %slot) {\n  ret void\n}");
        self.line(format_args!("call void @idle.look(ptr {slot})"));
        let again = self.temporary(format_args!("load {ty}, ptr {slot}"));
        let copy = self.define(Kind::Node, format!("extract{part} {ty} {again}, {index}"));
        if self.chance(50) {
            self.line(format_args!("store ptr {copy}, ptr {copy}"));
        }
    }

    /// Room for a pointer on the stack, often at an index that keeps it from being promoted.
    fn hidden_slot(&mut self) -> String {
        let array = self.name();
        let _ = writeln!(self.prologue, "  {array} = alloca [2 x ptr]");
        let index = self.index_below(2);
        self.temporary(format_args!("getelementptr inbounds ptr, ptr {array}, {index}"))
    }

    pub fn through_aggregate(&mut self) {
        let kind = self.kind();
        let (first, second, index) = (self.operand(kind), self.operand(kind), self.rng.u32(..2));
        let base = self.one_of(&["poison", "undef", "zeroinitializer"]);
        if self.chance(50) {
            let ty = format!("{{ {kind}, {kind} }}");
            let half = self.temporary(format_args!("insertvalue {ty} {base}, {kind} {first}, 0"));
            let whole = self.temporary(format_args!("insertvalue {ty} {half}, {kind} {second}, 1"));
            self.define(kind, format!("extractvalue {ty} {whole}, {index}"));
            self.repeats.push((kind, format!("extractvalue {ty} {whole}, {}", 1 - index)));
        } else {
            let ty = format!("<2 x {kind}>");
            let half =
                self.temporary(format_args!("insertelement {ty} {base}, {kind} {first}, i32 0"));
            let whole =
                self.temporary(format_args!("insertelement {ty} {half}, {kind} {second}, i32 1"));
            let lane = self.index_below(2);
            self.define(kind, format!("extractelement {ty} {whole}, {lane}"));
        }
    }

    pub fn null_test(&mut self) -> String {
        let kind = self.one_of(&[Kind::Node, Kind::Node, Kind::Node, Kind::Cell]);
        let (pointer, predicate) = (self.value(kind), self.one_of(&["eq", "ne"]));
        self.values.push((kind, pointer.clone()));
        self.define(I1, format!("icmp {predicate} ptr {pointer}, null"))
    }

    pub fn pointer_comparison(&mut self) -> String {
        let kind = self.one_of(&[Kind::Node, Kind::Node, Kind::Node, Kind::Cell, Kind::Slot]);
        let (mut left, mut right) = (self.value(kind), self.operand(kind));
        match self.rng.u32(..8) {
            0 => {
                // The same address as `right`, with the provenance of `left`.
                let from = self.temporary(format_args!("ptrtoaddr ptr {left} to i64"));
                let to = self.temporary(format_args!("ptrtoaddr ptr {right} to i64"));
                let distance = self.temporary(format_args!("sub i64 {to}, {from}"));
                left = self.temporary(format_args!("getelementptr i8, ptr {left}, i64 {distance}"));
                self.repeats.push((kind, format!("getelementptr i8, ptr {left}, i64 0")));
            }
            1 => {
                let offset = self.value(I32);
                left = self.temporary(format_args!("getelementptr i8, ptr {left}, i32 {offset}"));
                right = "null".into();
            }
            2 if self.has(Feature::Globals) => {
                self.need("@optional = extern_weak global i32");
                (left, right) = ("@optional".into(), "null".into());
                self.values.push((Kind::Cell, left.clone()));
            }
            _ => {}
        }
        let predicate = if self.chance(75) { self.one_of(&["eq", "ne"]) } else { self.predicate() };
        let condition = self.define(I1, format!("icmp {predicate} ptr {left}, {right}"));
        self.repeats.push((kind, format!("select i1 {condition}, ptr {left}, ptr {right}")));
        condition
    }

    /// Subtracts or compares two pointers that most often lie in one object.
    fn distance(&mut self, kind: Kind, pointer: &str) {
        let [first, second] = [(); 2].map(|()| {
            let base = if self.chance(85) { pointer.to_owned() } else { self.value(kind) };
            let (flags, index) =
                (self.one_of(&[" inbounds", " inbounds", ""]), self.index_below(4));
            self.temporary(format_args!("getelementptr{flags} i8, ptr {base}, {index}"))
        });
        if self.chance(30) {
            let predicate = self.predicate();
            self.define(I1, format!("icmp {predicate} ptr {first}, {second}"));
            return;
        }
        let [from, to] =
            [first, second].map(|it| self.temporary(format_args!("ptrtoint ptr {it} to i64")));
        let distance = self.define(I64, format!("sub i64 {to}, {from}"));
        self.cast(&distance, 64, 32);
    }

    pub fn inspect_address(&mut self) {
        let kind = self.one_of(&[Kind::Node, Kind::Node, Kind::Cell]);
        let pointer = self.value(kind);
        match self.rng.u32(..8) {
            0..=1 => _ = self.pointer_comparison(),
            6..=7 => self.distance(kind, &pointer),
            2 => {
                let address = self.define(I64, format!("ptrtoint ptr {pointer} to i64"));
                self.define(kind, format!("inttoptr i64 {address} to ptr"));
            }
            3 => {
                let slot = self.value(Kind::Slot);
                let address = self.load(I64, &slot);
                self.cast(&address, 64, 32);
            }
            _ => {
                let op = self.one_of(&["ptrtoint", "ptrtoaddr"]);
                let address = self.define(I64, format!("{op} ptr {pointer} to i64"));
                self.cast(&address, 64, 32);
            }
        }
    }
}
