//! Slots, nodes and accesses to them.

use std::fmt::Write;

use super::builder::Builder;
use super::{Feature, I1, I32, Kind, NODE};

/// `!15` to `!19` tag accesses of `char`, `int`, a pointer, and a node's two integers.
const TYPE_TAGS: &str = r#"!10 = !{!"root"}
!11 = !{!"omnipotent char", !10, i64 0}
!12 = !{!"int", !11, i64 0}
!13 = !{!"any pointer", !11, i64 0}
!14 = !{!"node", !13, i64 0, !13, i64 8, !12, i64 16, !12, i64 20, !13, i64 24}
!15 = !{!11, !11, i64 0}
!16 = !{!12, !12, i64 0}
!17 = !{!13, !13, i64 0}
!18 = !{!14, !12, i64 16}
!19 = !{!14, !12, i64 20}"#;

impl Builder<'_> {
    /// A slot in the entry block, which holds `first` from the start.
    pub fn declare_variable(&mut self, kind: Kind, first: Option<String>) -> String {
        let slot = self.name();
        let _ = writeln!(self.prologue, "  {slot} = alloca {kind}");
        if let Some(first) = first {
            let _ = writeln!(self.prologue, "  store {kind} {first}, ptr {slot}");
        }
        self.variables.push((kind, slot.clone()));
        slot
    }

    pub fn variable(&mut self, kind: Kind) -> Option<String> {
        let count = self.variables.iter().filter(|(held, _)| *held == kind).count();
        let choice = self.rng.usize(..count.max(1));
        self.variables
            .iter()
            .filter(|(held, _)| *held == kind)
            .nth(choice)
            .map(|(_, slot)| slot.clone())
    }

    /// A variable that has just been assigned.
    fn assigned_variable(&mut self, kind: Kind) -> String {
        let value = self.operand(kind);
        let slot = match self.variable(kind) {
            Some(slot) if self.chance(65) => slot,
            _ => {
                let param = self.signature.params.iter().position(|(other, _)| *other == kind);
                let first = match (kind, param) {
                    _ if self.block == "entry" || self.sometimes(Feature::Undef, 50) => None,
                    (Kind::Int(bits), _) => Some(self.number(bits).to_string()),
                    (_, Some(index)) => Some(format!("%p{index}")),
                    (Kind::Code, None) => Some(self.idle_handler()),
                    (_, None) => Some(self.global(kind)),
                };
                self.declare_variable(kind, first)
            }
        };
        self.line(format_args!("store {kind} {value}, ptr {slot}"));
        slot
    }

    pub fn use_variable(&mut self) {
        let kind =
            if self.sometimes(Feature::IndirectCalls, 25) { Kind::Code } else { self.kind() };
        let slot = self.assigned_variable(kind);
        self.repeats.push((kind, format!("load {kind}, ptr {slot}")));
        match kind {
            Kind::Node if self.chance(40) => self.offer(Kind::Slot, &slot),
            Kind::Slot if self.chance(60) => self.offer(Kind::SlotOfSlot, &slot),
            I32 if self.chance(30) => self.offer(Kind::Cell, &slot),
            _ => {}
        }
    }

    /// The address of a field or a variable, as a `Slot`, a `SlotOfSlot` or a `Cell`.
    pub fn place(&mut self, kind: Kind) -> String {
        let (held, first_field) = match kind {
            Kind::Cell => (I32, 2),
            Kind::Slot => (Kind::Node, 0),
            _ => (Kind::Slot, 0),
        };
        if kind == Kind::SlotOfSlot || self.sometimes(Feature::Variables, 35) {
            let slot = self.assigned_variable(held);
            self.offer(kind, &slot);
            return slot;
        }
        let node = self.value(Kind::Node);
        if self.chance(15) {
            let flags = self.gep_flags();
            let first = self.field(&node, first_field);
            let index = self.index_below(2);
            return self.define(kind, format!("getelementptr{flags} {held}, ptr {first}, {index}"));
        }
        let field = first_field + self.rng.u32(..2);
        let address = self.field(&node, field);
        self.fields.push((address.clone(), field));
        self.offer(kind, &address);
        address
    }

    pub fn gep_flags(&mut self) -> &'static str {
        self.one_of(&["", "", " inbounds", " inbounds", " inbounds nuw", " nuw", " nusw"])
    }

    fn field(&mut self, node: &str, field: u32) -> String {
        let flags = self.gep_flags();
        match (field, self.rng.u32(..3)) {
            (0, 0..=1) => node.into(),
            (_, 0) => {
                let offset = [0, 8, 16, 20, 24][field as usize];
                self.temporary(format_args!("getelementptr{flags} i8, ptr {node}, i64 {offset}"))
            }
            _ => self.temporary(format_args!(
                "getelementptr{flags} {NODE}, ptr {node}, i32 0, i32 {field}"
            )),
        }
    }

    /// A typed index, under a power of two.
    pub fn index_below(&mut self, limit: u32) -> String {
        if self.chance(25) {
            return format!("i64 {}", self.rng.u32(..limit));
        }
        let any = self.value(I32);
        format!("i32 {}", self.temporary(format_args!("and i32 {any}, {}", limit - 1)))
    }

    pub fn table_entry(&mut self, kind: Kind) -> String {
        let user = self.index;
        let (table, index) = (self.table(kind, user), self.index_below(4));
        let entry =
            self.temporary(format_args!("getelementptr inbounds {kind}, ptr {table}, {index}"));
        self.load(kind, &entry)
    }

    pub fn code_field(&mut self) -> String {
        let node = self.value(Kind::Node);
        self.field(&node, 4)
    }

    fn volatile(&mut self) -> &'static str {
        if self.sometimes(Feature::Volatile, 30) { " volatile" } else { "" }
    }

    fn type_tag(&mut self, kind: Kind, address: &str) -> &'static str {
        if !self.sometimes(Feature::TypeTags, 85) {
            return "";
        }
        self.need(TYPE_TAGS);
        let field = self.fields.iter().find(|(name, _)| name == address).map(|(_, field)| *field);
        match (kind, field) {
            (I32, Some(2)) => ", !tbaa !18",
            (I32, Some(3)) => ", !tbaa !19",
            (I32, _) => ", !tbaa !16",
            (Kind::Int(_), _) => ", !tbaa !15",
            _ => ", !tbaa !17",
        }
    }

    pub fn load(&mut self, kind: Kind, address: &str) -> String {
        let (volatile, tag) = (self.volatile(), self.type_tag(kind, address));
        let align = self.alignment(kind);
        let mut text = format!("load{volatile} {kind}, ptr {address}, align {align}{tag}");
        if self.sometimes(Feature::Attributes, 15) {
            self.need("!0 = !{}\n!1 = !{i32 0, i32 100}");
            text += match kind {
                I32 => self.one_of(&[", !range !1", ", !range !1, !noundef !0"]),
                Kind::Int(_) => ", !noundef !0",
                _ => self.one_of(&[
                    ", !nonnull !0",
                    ", !nonnull !0, !noundef !0",
                    ", !align !{i64 8}",
                ]),
            };
        }
        self.define(kind, text)
    }

    pub fn store(&mut self, kind: Kind, value: &str, address: &str) {
        let (volatile, tag) = (self.volatile(), self.type_tag(kind, address));
        let align = self.alignment(kind);
        self.line(format_args!(
            "store{volatile} {kind} {value}, ptr {address}, align {align}{tag}"
        ));
        self.repeats.push((kind, format!("load {kind}, ptr {address}, align 1{tag}")));
    }

    /// An integer kind and a place for it, which may be part of a wider integer.
    fn integer_place(&mut self) -> (Kind, String) {
        let cell = self.value(Kind::Cell);
        match self.rng.u32(..10) {
            0 => (Kind::Int(self.one_of(&[8, 16])), cell),
            1 => {
                let index = self.index_below(4);
                (
                    Kind::Int(8),
                    self.temporary(format_args!("getelementptr i8, ptr {cell}, {index}")),
                )
            }
            _ => (I32, cell),
        }
    }

    pub fn load_something(&mut self) {
        let (kind, address) = match self.rng.u32(..12) {
            0..=3 => (Kind::Node, self.value(Kind::Slot)),
            4 if self.has(Feature::Variables) => (Kind::Slot, self.value(Kind::SlotOfSlot)),
            5 if self.has(Feature::Globals) => {
                let width = self.width();
                let kind = self.one_of(&[Kind::Int(width), I32, Kind::Node]);
                self.table_entry(kind);
                return;
            }
            _ => self.integer_place(),
        };
        self.load(kind, &address);
    }

    pub fn store_integer(&mut self) {
        let (kind, address) = self.integer_place();
        let value = self.operand(kind);
        self.store(kind, &value, &address);
    }

    pub fn store_pointer(&mut self) {
        let (kind, address) = match self.rng.u32(..8) {
            0 if self.has(Feature::Variables) => (Kind::Slot, self.value(Kind::SlotOfSlot)),
            1 | 2 if self.has(Feature::IndirectCalls) => (Kind::Code, self.code_field()),
            _ => (Kind::Node, self.value(Kind::Slot)),
        };
        let value = self.operand(kind);
        self.store(kind, &value, &address);
    }

    pub fn stack_node(&mut self) {
        let node = self.name();
        let has_lifetime = self.chance(25);
        // One outside the entry block is a new object each time round a loop.
        if has_lifetime || self.chance(85) {
            let _ = writeln!(self.prologue, "  {node} = alloca {NODE}");
        } else {
            self.line(format_args!("{node} = alloca {NODE}"));
        }
        if has_lifetime {
            self.need("declare void @llvm.lifetime.start.p0(ptr)");
            self.line(format_args!("call void @llvm.lifetime.start.p0(ptr {node})"));
        }
        self.initialize(&node);
        if has_lifetime {
            self.scoped(|this| {
                this.offer(Kind::Node, &node);
                this.statements();
            });
            self.need("declare void @llvm.lifetime.end.p0(ptr)");
            self.line(format_args!("call void @llvm.lifetime.end.p0(ptr {node})"));
        } else {
            self.offer(Kind::Node, &node);
        }
    }

    pub fn heap_node(&mut self) {
        let node = match self.rng.u32(..8) {
            0 => {
                self.need("declare ptr @calloc(i64, i64)");
                self.temporary("call ptr @calloc(i64 1, i64 32)")
            }
            1 if self.has(Feature::Frees) => {
                let old = self.value(Kind::Node);
                self.need("declare ptr @realloc(ptr, i64)");
                let node = self.temporary(format_args!("call ptr @realloc(ptr {old}, i64 32)"));
                return self.replace(&old, &node);
            }
            _ => {
                self.need("declare ptr @malloc(i64)");
                self.temporary("call ptr @malloc(i64 32)")
            }
        };
        if self.chance(70) {
            self.initialize(&node);
        }
        if self.chance(25) {
            self.scoped(|this| {
                this.offer(Kind::Node, &node);
                this.statements();
            });
            self.need("declare void @free(ptr)");
            self.line(format_args!("call void @free(ptr {node})"));
        } else {
            self.offer(Kind::Node, &node);
        }
    }

    /// Makes `old` less likely to be picked again.
    fn replace(&mut self, old: &str, new: &str) {
        for (kind, name) in &mut self.values {
            if name == old {
                // No statement asks for this kind.
                *kind = Kind::Int(0);
            }
        }
        self.offer(Kind::Node, new);
    }

    fn initialize(&mut self, node: &str) {
        if self.chance(40) {
            let source = self.value(Kind::Node);
            return self.copy(node, &source, "32");
        }
        for (field, kind) in (0..).zip([Kind::Node, Kind::Node, I32, I32, Kind::Code]) {
            if kind != Kind::Code || self.has(Feature::IndirectCalls) {
                let value = if kind == Kind::Node && self.chance(30) {
                    node.into()
                } else {
                    self.operand(kind)
                };
                let address = self.field(node, field);
                self.store(kind, &value, &address);
            }
        }
    }

    pub fn free(&mut self) {
        let node = self.value(Kind::Node);
        if !node.starts_with('@') {
            self.need("declare void @free(ptr)");
            self.line(format_args!("call void @free(ptr {node})"));
            let other = self.global(Kind::Node);
            self.replace(&node, &other);
        }
    }

    pub fn copy(&mut self, target: &str, source: &str, length: &str) {
        let name = self.one_of(&["memcpy", "memmove"]);
        if self.chance(15) {
            self.need("declare ptr @memmove(ptr, ptr, i64)");
            let call = format!("call ptr @memmove(ptr {target}, ptr {source}, i64 {length})");
            let result = self.temporary(call);
            if length == "32" {
                self.offer(Kind::Node, &result);
            }
            return;
        }
        let volatile = self.sometimes(Feature::Volatile, 30);
        self.need(&format!("declare void @llvm.{name}.p0.p0.i64(ptr, ptr, i64, i1)"));
        self.line(format_args!(
            "call void @llvm.{name}.p0.p0.i64(ptr {target}, ptr {source}, i64 {length}, i1 {volatile})"
        ));
    }

    pub fn block_copy(&mut self) {
        let (kind, size) =
            self.one_of(&[(Kind::Node, 32), (Kind::Slot, 8), (Kind::Slot, 8), (Kind::Cell, 4)]);
        let (target, source) = (self.value(kind), self.value(kind));
        // A length of zero touches nothing, so it proves nothing about the pointers.
        let length = match self.rng.u32(..10) {
            0 => "0".into(),
            1..=2 => {
                let condition = self.value(I1);
                self.temporary(format_args!("select i1 {condition}, i64 {size}, i64 0"))
            }
            _ => size.to_string(),
        };
        match self.rng.u32(..4) {
            0..=1 if kind == Kind::Cell => {
                let (byte, volatile) =
                    (self.operand(Kind::Int(8)), self.sometimes(Feature::Volatile, 30));
                self.need("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)");
                self.line(format_args!(
                    "call void @llvm.memset.p0.i64(ptr {target}, i8 {byte}, i64 {length}, i1 {volatile})"
                ));
            }
            2 if !self.is_closed => {
                self.need("declare i32 @memcmp(ptr, ptr, i64)");
                self.define(
                    I32,
                    format!("call i32 @memcmp(ptr {target}, ptr {source}, i64 {length})"),
                );
            }
            3 => {
                // Front ends copy small structs as one value, pointers and all.
                let ty = match kind {
                    Kind::Node => NODE,
                    Kind::Slot => self.one_of(&["i64", "{ ptr }", "<1 x ptr>"]),
                    _ => "<2 x i16>",
                };
                let whole = self.temporary(format_args!("load {ty}, ptr {source}, align 1"));
                self.line(format_args!("store {ty} {whole}, ptr {target}, align 1"));
            }
            _ => self.copy(&target, &source, &length),
        }
    }

    pub fn atomic(&mut self) {
        let (place, kind) = self.one_of(&[(Kind::Cell, I32), (Kind::Slot, Kind::Node)]);
        let (address, value) = (self.value(place), self.operand(kind));
        let scope = if self.chance(25) { " syncscope(\"singlethread\")" } else { "" };
        let any =
            self.one_of(&["monotonic", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]);
        match self.rng.u32(..9) {
            0..=1 => {
                let order = self.one_of(&["unordered", "monotonic", "acquire", "seq_cst"]);
                self.define(
                    kind,
                    format!("load atomic {kind}, ptr {address}{scope} {order}, align 4"),
                );
            }
            2..=3 => {
                let order = self.one_of(&["unordered", "monotonic", "release", "seq_cst"]);
                self.line(format_args!(
                    "store atomic {kind} {value}, ptr {address}{scope} {order}, align 4"
                ));
            }
            4..=5 => {
                _ = self.define(
                    kind,
                    format!("atomicrmw xchg ptr {address}, {kind} {value}{scope} {any}"),
                )
            }
            6..=7 => {
                let (expected, failure) =
                    (self.value(kind), self.one_of(&["monotonic", "monotonic", "acquire"]));
                let pair = self.temporary(format_args!(
                    "cmpxchg ptr {address}, {kind} {expected}, {kind} {value}{scope} {any} {failure}"
                ));
                self.define(kind, format!("extractvalue {{ {kind}, i1 }} {pair}, 0"));
                self.define(I1, format!("extractvalue {{ {kind}, i1 }} {pair}, 1"));
            }
            _ => {
                let order = self.one_of(&["acquire", "release", "seq_cst"]);
                self.line(format_args!("fence{scope} {order}"));
            }
        }
    }
}
