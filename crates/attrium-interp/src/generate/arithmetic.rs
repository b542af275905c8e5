//! Integer instructions, intrinsics and conditions.

use super::builder::Builder;
use super::{Feature, I1, Kind};

/// Each predicate, and the one that means the same with the operands swapped.
const PREDICATES: [(&str, &str); 10] = [
    ("eq", "eq"),
    ("ne", "ne"),
    ("ult", "ugt"),
    ("ule", "uge"),
    ("ugt", "ult"),
    ("uge", "ule"),
    ("slt", "sgt"),
    ("sle", "sge"),
    ("sgt", "slt"),
    ("sge", "sle"),
];

impl Builder<'_> {
    pub fn arithmetic(&mut self) {
        let bits = self.width();
        let kind = Kind::Int(bits);
        match self.rng.u32(..20) {
            0..=2 => {
                let (from, to) = (self.one_of(&[bits, bits, bits, 1]), self.width());
                let source = self.operand(Kind::Int(from));
                self.cast(&source, from, to);
            }
            3..=5 => self.select(kind),
            6 if !self.is_closed => {
                let source = self.operand(kind);
                self.define(kind, format!("freeze {kind} {source}"));
            }
            _ => _ = self.binary(bits),
        }
    }

    pub fn select(&mut self, kind: Kind) {
        let condition = self.condition();
        let (yes, no) = (self.operand(kind), self.operand(kind));
        self.define(kind, format!("select i1 {condition}, {kind} {yes}, {kind} {no}"));
        self.repeats.push((kind, format!("select i1 {condition}, {kind} {no}, {kind} {yes}")));
    }

    pub fn flag(&mut self, choices: &[&'static str]) -> &'static str {
        if !choices.is_empty() && self.sometimes(Feature::Flags, 35) {
            self.one_of(choices)
        } else {
            ""
        }
    }

    fn binary(&mut self, bits: u32) -> String {
        const WRAPS: &[&str] = &[" nsw", " nuw", " nuw nsw"];
        const EXACT: &[&str] = &[" exact"];
        let kind = Kind::Int(bits);
        let (op, flags) = self.one_of(&[
            ("add", WRAPS),
            ("add", WRAPS),
            ("add", WRAPS),
            ("sub", WRAPS),
            ("sub", WRAPS),
            ("mul", WRAPS),
            ("shl", WRAPS),
            ("lshr", EXACT),
            ("ashr", EXACT),
            ("udiv", EXACT),
            ("sdiv", EXACT),
            ("urem", &[]),
            ("srem", &[]),
            ("and", &[]),
            ("and", &[]),
            ("or", &[" disjoint"]),
            ("xor", &[]),
        ]);
        let left = if self.chance(75) { self.value(kind) } else { self.operand(kind) };
        let divides = op.ends_with("div") || op.ends_with("rem");
        let right = match op {
            "shl" | "lshr" | "ashr" if self.chance(70) => self.rng.u32(..bits).to_string(),
            "shl" | "lshr" | "ashr" if self.chance(80) => {
                let amount = self.value(kind);
                self.temporary(format_args!("and {kind} {amount}, {}", (1 << bits.ilog2()) - 1))
            }
            _ if divides && self.chance(75) => match self.number(bits) {
                0 => "2".into(),
                number => number.to_string(),
            },
            _ if self.chance(40) && !divides => self.number(bits).to_string(),
            _ => self.operand(kind),
        };
        let flag = self.flag(flags);
        let name = self.define(kind, format!("{op}{flag} {kind} {left}, {right}"));
        let other_flag = self.flag(flags);
        let (first, second) =
            if divides || self.chance(50) { (&left, &right) } else { (&right, &left) };
        self.repeats.push((kind, format!("{op}{other_flag} {kind} {first}, {second}")));
        // Undoing an operation invites simplifications that hold only under some flags.
        let inverse = match op {
            "add" => "sub",
            "sub" => "add",
            "shl" => self.one_of(&["lshr", "ashr"]),
            "lshr" | "ashr" => "shl",
            "udiv" | "sdiv" => "mul",
            "mul" => self.one_of(&["udiv", "sdiv"]),
            _ => self.one_of(&["and", "or", "xor"]),
        };
        if self.chance(30) {
            self.repeats.push((kind, format!("{inverse} {kind} {name}, {right}")));
        }
        name
    }

    pub fn cast(&mut self, source: &str, from: u32, to: u32) -> String {
        let (op, flags): (_, &[_]) = match from.cmp(&to) {
            std::cmp::Ordering::Equal => return source.into(),
            std::cmp::Ordering::Greater => ("trunc", &[" nuw", " nsw"]),
            std::cmp::Ordering::Less if self.chance(50) => ("zext", &[" nneg"]),
            std::cmp::Ordering::Less => ("sext", &[]),
        };
        let flag = if self.chance(40) { self.flag(flags) } else { "" };
        self.define(Kind::Int(to), format!("{op}{flag} i{from} {source} to i{to}"))
    }

    pub fn intrinsic(&mut self) {
        let bits = self.width();
        let kind = Kind::Int(bits);
        let (left, right) = (self.value(kind), self.operand(kind));
        let one = format!("{kind} {left}");
        let two = format!("{one}, {kind} {right}");
        match self.rng.u32(..12) {
            0..=4 => {
                let name = self.one_of(&[
                    "umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat",
                    "expect",
                ]);
                self.call_intrinsic(kind, &format!("{name}.{kind}"), &two);
            }
            5..=6 => {
                let (name, poisons) = (self.one_of(&["abs", "ctlz", "cttz"]), self.rng.bool());
                self.call_intrinsic(
                    kind,
                    &format!("{name}.{kind}"),
                    &format!("{one}, i1 {poisons}"),
                );
            }
            7 => {
                let names = [
                    "ctpop",
                    "bitreverse",
                    if bits.is_multiple_of(16) { "bswap" } else { "ctpop" },
                ];
                let name = self.one_of(&names);
                self.call_intrinsic(kind, &format!("{name}.{kind}"), &one);
            }
            8 => {
                let (name, amount) = (self.one_of(&["fshl", "fshr"]), self.operand(kind));
                self.call_intrinsic(
                    kind,
                    &format!("{name}.{kind}"),
                    &format!("{two}, {kind} {amount}"),
                );
            }
            9 => {
                let name = self.one_of(&["scmp", "ucmp"]);
                self.call_intrinsic(kind, &format!("{name}.{kind}.{kind}"), &two);
            }
            _ => {
                let name = self.one_of(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
                let callee = format!("{{ {kind}, i1 }} @llvm.{name}.with.overflow.{kind}");
                self.need(&format!("declare {callee}({kind}, {kind})"));
                let pair = self.temporary(format_args!("call {callee}({two})"));
                self.define(I1, format!("extractvalue {{ {kind}, i1 }} {pair}, 1"));
                self.define(kind, format!("extractvalue {{ {kind}, i1 }} {pair}, 0"));
                self.repeats.push((kind, format!("{} {kind} {left}, {right}", &name[1..])));
            }
        }
    }

    fn call_intrinsic(&mut self, kind: Kind, name: &str, arguments: &str) {
        let types: Vec<_> =
            arguments.split(", ").filter_map(|text| text.split(' ').next()).collect();
        self.need(&format!("declare {kind} @llvm.{name}({})", types.join(", ")));
        self.define(kind, format!("call {kind} @llvm.{name}({arguments})"));
    }

    pub fn predicate(&mut self) -> &'static str {
        self.one_of(&PREDICATES).0
    }

    pub fn comparison(&mut self) -> String {
        let bits = self.width();
        let kind = Kind::Int(bits);
        let subject = self.value(kind);
        let (left, left_bits) = match self.rng.u32(..12) {
            0 => (self.binary(bits), bits),
            1 => {
                let to = self.width();
                (self.cast(&subject, bits, to), to)
            }
            2 => {
                let (op, number) = (self.one_of(&["add", "and", "or", "sub"]), self.number(bits));
                (self.define(kind, format!("{op} {kind} {subject}, {number}")), bits)
            }
            _ => (subject.clone(), bits),
        };
        let compared = Kind::Int(left_bits);
        let right = if self.chance(65) {
            self.number(left_bits).to_string()
        } else {
            self.operand(compared)
        };
        // What follows a condition should use the value that it constrains.
        self.values.push((kind, subject));
        let (predicate, swapped) = self.one_of(&PREDICATES);
        let flag = if self.chance(25) { self.flag(&[" samesign"]) } else { "" };
        let name = self.define(I1, format!("icmp{flag} {predicate} {compared} {left}, {right}"));
        let related = self.predicate();
        self.repeats.push((I1, format!("icmp {swapped} {compared} {right}, {left}")));
        self.repeats.push((I1, format!("icmp {related} {compared} {left}, {right}")));
        name
    }

    pub fn condition(&mut self) -> String {
        match self.rng.u32(..20) {
            0..=3 => self.value(I1),
            4..=6 => {
                let (left, right) = (self.comparison(), self.value(I1));
                let (right, last) = if self.chance(70) {
                    (self.comparison(), right)
                } else {
                    (right, "true".into())
                };
                let text = match self.rng.u32(..6) {
                    0 => format!("and i1 {left}, {right}"),
                    1 => format!("or i1 {left}, {right}"),
                    2 => format!("select i1 {left}, i1 {right}, i1 false"),
                    3 => format!("select i1 {left}, i1 true, i1 {right}"),
                    4 => format!("select i1 {left}, i1 {right}, i1 {last}"),
                    _ => format!("xor i1 {left}, {last}"),
                };
                self.define(I1, text)
            }
            7 => {
                let bits = self.width();
                let source = self.value(Kind::Int(bits));
                self.cast(&source, bits, 1)
            }
            8..=10 if self.has(Feature::PointerChoices) => self.null_test(),
            11..=15 if self.has(Feature::Addresses) => self.pointer_comparison(),
            _ => self.comparison(),
        }
    }

    pub fn assume(&mut self) {
        self.need("declare void @llvm.assume(i1)");
        if self.chance(25) {
            let node = self.value(Kind::Node);
            if self.chance(50) {
                return self.line(format_args!(
                    "call void @llvm.assume(i1 true) [ \"nonnull\"(ptr {node}) ]"
                ));
            }
            let condition = self.temporary(format_args!("icmp ne ptr {node}, null"));
            return self.line(format_args!("call void @llvm.assume(i1 {condition})"));
        }
        let condition = self.condition();
        self.line(format_args!("call void @llvm.assume(i1 {condition})"));
    }
}
