//! Reads and writes of parts of a node's two integers, in every order, and objects that are lent to one call.

use super::builder::Builder;
use super::{Feature, I1, Kind};

/// Where the integers lie in a node.
const NUMBERS: u32 = 16;

impl Builder<'_> {
    pub fn fill(&mut self) {
        let node = self.value(Kind::Node);
        match self.rng.u32(..10) {
            0 => {
                let is_valid = self.temporary(format_args!("icmp ne ptr {node}, null"));
                self.guarded(&is_valid, None, |this| this.touch(&node));
            }
            1 if self.index + 1 < self.definitions.len() => self.lend(),
            2 => {
                // Either way writes, but not the same bytes.
                let condition = self.value(I1);
                self.guarded(&condition, None, |this| this.touch(&node));
                let opposite = self.temporary(format_args!("xor i1 {condition}, true"));
                self.guarded(&opposite, None, |this| this.touch(&node));
            }
            _ => (0..self.rng.u32(1..4)).for_each(|_| self.touch(&node)),
        }
    }

    /// An address that lies `offset` bytes into the integers, reached in one step or two.
    fn inside(&mut self, node: &str, offset: u32) -> String {
        let (flag, target) = (self.one_of(&["", " inbounds"]), i64::from(NUMBERS + offset));
        let first = self.one_of(&[target, target, 4, 12, 28]);
        let halfway =
            self.temporary(format_args!("getelementptr{flag} i8, ptr {node}, i64 {first}"));
        if first == target {
            return halfway;
        }
        self.temporary(format_args!(
            "getelementptr{flag} i8, ptr {halfway}, i64 {}",
            target - first
        ))
    }

    fn touch(&mut self, node: &str) {
        let size = self.one_of(&[1, 2, 4, 4]);
        let (kind, offset) = (Kind::Int(8 * size), size * self.rng.u32(..8 / size));
        let (address, value) = (self.inside(node, offset), self.operand(kind));
        let align =
            if self.has(Feature::Alignments) { self.one_of(&[1, size, size, size, 8]) } else { 1 };
        match self.rng.u32(..16) {
            0..=3 => _ = self.define(kind, format!("load {kind}, ptr {address}, align {align}")),
            4 => self.line(format_args!(
                "store atomic {kind} {value}, ptr {address} unordered, align {size}"
            )),
            5..=6 => {
                self.need("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)");
                let (length, is_volatile) =
                    (self.one_of(&[0, size, size]), self.sometimes(Feature::Volatile, 30));
                self.line(format_args!(
                    "call void @llvm.memset.p0.i64(ptr align {align} {address}, i8 1, i64 {length}, i1 {is_volatile})"
                ));
            }
            7..=8 => {
                let other = if self.chance(50) { node.to_owned() } else { self.value(Kind::Node) };
                let offset = self.rng.u32(..=8 - size);
                let source = self.inside(&other, offset);
                self.need("declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)");
                self.line(format_args!(
                    "call void @llvm.memmove.p0.p0.i64(ptr {address}, ptr {source}, i64 {size}, i1 false)"
                ));
            }
            _ => self.line(format_args!("store {kind} {value}, ptr {address}, align {align}")),
        }
    }

    /// Calls the next function once or twice, with a new node as the likeliest argument.
    fn lend(&mut self) {
        if self.chance(70) {
            self.stack_node()
        } else {
            self.heap_node()
        }
        for _ in 0..self.rng.u32(1..=2) {
            self.call_definition(self.index + 1);
        }
    }
}
