//! Random items of IR over a small set of names, so that they keep running into each other.

use fastrand::Rng;

pub struct Generator {
    pub rng: Rng,
    /// Functions are `@f0` up to this.
    pub functions: usize,
    /// The percentage of calls that may go to any function, and so may close a cycle.
    pub tangle: u32,
    /// Functions only call their neighbours, and have no effects until an edit adds one. Elsewhere a
    /// cycle soon has every effect, which would hide a stale answer.
    pub is_calm: bool,
    /// The percentage of functions that are made local outright, so that facts from callers travel far.
    locality: u32,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let functions = rng.choice([3, 5, 8, 10, 14]).unwrap();
        Self {
            functions,
            tangle: rng.choice([10, 40, 100]).unwrap(),
            locality: rng.choice([0, 80]).unwrap(),
            is_calm: seed.is_multiple_of(3),
            rng,
        }
    }

    pub fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn index(&mut self) -> usize {
        self.rng.usize(..self.functions)
    }

    fn callee(&mut self, caller: usize) -> String {
        if self.chance(self.tangle) {
            let next = (caller + 1) % self.functions;
            return format!("@f{}", if self.chance(50) { next } else { self.index() });
        }
        if caller == 0 { "@external".into() } else { format!("@f{}", self.rng.usize(..caller)) }
    }

    /// Module `part` of `parts`, which defines its share of the functions and declares the rest.
    pub fn module(&mut self, part: usize, parts: usize) -> String {
        let mut items: Vec<String> =
            (0..Self::OTHER_ITEMS).map(|kind| self.other_item(kind)).collect();
        for index in 0..self.functions {
            let is_here = (index % parts == part) != self.chance(4);
            items.push(match is_here {
                true if self.chance(6) => self.alias(index),
                true => self.definition(index),
                false => self.declaration(index),
            });
        }
        self.rng.shuffle(&mut items);
        items.join("\n") + "\n"
    }

    pub const OTHER_ITEMS: usize = 26;

    /// One line that is not one of the numbered functions.
    pub fn other_item(&mut self, kind: usize) -> String {
        let (a, b) = (self.index(), self.index());
        let attrs = [
            "nounwind",
            "nofree nosync",
            "memory(read)",
            "memory(none) willreturn",
            "naked",
            "cold",
        ];
        match kind {
            0 => format!(
                "declare i8 @external(ptr {}, i8) #0",
                self.pick(&["", "captures(none)", "readonly"])
            ),
            1 => "declare void @free(ptr) declare void @abort()".into(),
            2 => format!(
                "declare {} void @broker(ptr, ptr, i8) #0",
                self.pick(&["!callback !2", ""])
            ),
            3 => format!("attributes #0 = {{ {} }}", self.pick(&attrs)),
            4 => format!("attributes #1 = {{ {} }}", self.pick(&attrs)),
            5 => format!("%pair = type {{ %inner, {} }}", self.pick(&["i8", "i64", "ptr"])),
            6 => {
                format!("%inner = type {}", self.pick(&["{ i8 }", "{ ptr, i8 }", "{ [3 x i32] }"]))
            }
            7 => format!("@cell = internal {} i8 {a}", self.pick(&["global", "constant"])),
            8 => {
                let kind = self.pick(&["global", "constant", "constant"]);
                format!("@table = internal {kind} [2 x ptr] [ptr @f{a}, ptr @f{b}]")
            }
            9 => format!(
                "@alias = {} alias i8 (ptr, i8), ptr @f{a}",
                self.pick(&["internal", "weak"])
            ),
            10 => format!("!0 = !{{i8 {a}, i8 {}}}", a + b + 1),
            11 => format!("!1 = !{{ptr @f{a}, ptr @f{b}}}"),
            12 => "!2 = !{!{i64 0, i64 1, i64 2, i1 false}}".into(),
            13 if self.pick(&["layout", "triple"]) == "triple" => {
                format!("target triple = \"{}\"", self.pick(&["x86_64", "riscv32", "avr"]))
            }
            13 => format!("target datalayout = \"{}\"", self.pick(&["e", "e", "e", "e-p:32:32"])),
            14 => "!llvm.module.flags = !{!3}".into(),
            15 => format!(
                "!3 = !{{i32 1, !\"SemanticInterposition\", i32 {}}}",
                u8::from(self.chance(10))
            ),
            16 => format!(
                "!4 = !{{!{0}, !{0}, i64 0}} !5 = !{{!\"a\", !7}} !6 = !{{!\"b\", !7}} !7 = !{{!\"root\"}} !8 = !{{!5, !5, i64 0}}",
                self.pick(&["5", "6"])
            ),
            17 => format!("@indirect = internal constant ptr {}", self.pick(&["@cell", "@limit"])),
            18 => format!("@limit = {} constant i8 {a}", self.pick(&["internal", "weak"])),
            19 => format!(
                "@mode = {} global i8 {a} !9 = !{{}}",
                self.pick(&["internal", "internal", "internal", "weak"])
            ),
            20 => {
                format!("module asm \"{}\"", self.pick(&["nop", "nop", "nop", "nop", "incb mode"]))
            }
            21 => format!(
                "!20 = distinct !DISubprogram(name: \"s{a}\", file: !DIFile(filename: \"a.c\"), line: {b}, type: !DISubroutineType(types: !{{null}}))"
            ),
            22 => format!("!21 = !DILocation(line: {a}, column: {b}, scope: !20)"),
            23 => format!(
                "!22 = !DILocalVariable(name: \"n\", arg: {a}, scope: !20, type: !DIBasicType(size: 8, encoding: DW_ATE_{}))",
                self.pick(&["signed", "unsigned"])
            ),
            24 => format!("@hook = {}global ptr @f{a}", self.pick(&["internal ", "internal ", ""])),
            _ => "@escaped = internal global ptr null ; é𝄞".into(),
        }
    }

    /// A function that was merged into another.
    fn alias(&mut self, index: usize) -> String {
        let body =
            self.definition(index).replacen(&format!("@f{index}("), &format!("@m{index}("), 1);
        format!(
            "@f{index} = {}alias i8 (ptr, i8), ptr @m{index}\n{body}",
            self.pick(&["", "", "weak "])
        )
    }

    pub fn declaration(&mut self, index: usize) -> String {
        format!("declare i8 @f{index}(ptr, i8){}", self.pick(&["", "", " #0"]))
    }

    pub fn assumption(&mut self, name: &str) -> String {
        let result = self.pick(&["", "range(i8 0, 5)"]);
        let param = self.pick(&["", "captures(none)", "nonnull noundef readonly"]);
        let attrs =
            self.pick(&["", "noreturn", "nocallback nounwind", "memory(argmem: read) nosync"]);
        format!("declare {result} i8 @{name}(ptr {param}, i8) {attrs}")
    }

    /// A module that defines one function, and says nothing that the target of another could contradict.
    pub fn source(&mut self, index: usize) -> String {
        let kinds = (0..Self::OTHER_ITEMS).filter(|kind| !matches!(kind, 13..=15 | 20));
        let mut items: Vec<String> = kinds.map(|kind| self.other_item(kind)).collect();
        for other in 0..self.functions {
            items.push(if other == index {
                self.definition(index)
            } else {
                self.declaration(other)
            });
        }
        items.join("\n").replace("@cell = internal", "@cell = private")
    }

    fn calm_definition(&mut self, index: usize) -> String {
        let mut text = format!("define i8 @f{index}(ptr %p, i8 %n) {{\n  %slot = alloca %pair\n");
        text += "  %small = icmp ult i8 %n, 9\n  br i1 %small, label %then, label %exit\nthen:\n";
        for callee in [index.wrapping_sub(1), index + 1] {
            if callee < self.functions && self.chance(92) {
                text += &format!("  call i8 @f{callee}(ptr %p, i8 %n)\n");
            }
        }
        text + "  br label %exit\nexit:\n  ret i8 0\n}"
    }

    pub fn definition(&mut self, index: usize) -> String {
        if self.is_calm {
            return self.calm_definition(index);
        }
        let linkage =
            self.pick(&["", "", "", "", "internal ", "internal ", "dso_local ", "linkonce_odr "]);
        let linkage = if self.chance(self.locality) { "internal " } else { linkage };
        let param = self.pick(&["", "", "", "", "noundef nonnull ", "readonly "]);
        let group = self.pick(&["", "", "", "", "", " #1"]);
        let mut text = format!(
            "define {linkage}i8 @f{index}(ptr {param}%p, i8 %n){group} !dbg !20 {{\nentry:\n"
        );
        text += "  #dbg_value(i8 %n, !22, !DIExpression(), !21)\n";
        text += "  %slot = alloca %pair\n  %small = icmp ult i8 %n, 9, !dbg !21\n";
        text += "  br i1 %small, label %then, label %exit\nthen:\n";
        let mut result = "%n".to_owned();
        for _ in 0..self.rng.usize(1..4) {
            let (lines, value) = self.statement(index);
            text += &lines;
            result = value.unwrap_or(result);
        }
        let other = self.pick(&["0", "7", "%n"]);
        text + &format!(
            "  br label %exit\nexit:\n  %r = phi i8 [ {result}, %then ], [ {other}, %entry ]\n  ret i8 %r\n}}"
        )
    }

    /// Whole lines that are valid after the entry block, and the `i8` that they define, if any.
    pub fn statement(&mut self, caller: usize) -> (String, Option<String>) {
        let v = format!("%v{}", self.rng.u32(..1_000_000));
        let pointer = self.pick(&["%p", "%p", "%p", "%slot", "@cell", "null"]);
        let arguments = format!("ptr {pointer}, i8 {}", self.pick(&["%n", "%n", "3"]));
        let (callee, other) = (self.callee(caller), self.callee(caller));
        let lines = match self.rng.u32(..47) {
            0 => format!("store i8 %n, ptr {pointer}"),
            1 => "store ptr %p, ptr @escaped".into(),
            2 => "call void @free(ptr %p)".into(),
            3 => format!("call void @broker(ptr {callee}, {arguments})"),
            4 => format!("store ptr {callee}, ptr %p"),
            5 => format!("{v} = load i8, ptr {pointer}{}", self.pick(&["", ", !range !0"])),
            6 => format!("{v} = and i8 %n, {}", self.rng.u8(..8)),
            7 => format!("{v}.a = add i8 %n, 1\n  {v} = add i8 1, %n"),
            8 => format!(
                "{v}.a = getelementptr inbounds %pair, ptr %p, i32 0, i32 1\n  {v} = load i8, ptr {v}.a"
            ),
            9 => format!("{v} = call i8 @external({arguments})"),
            10 => format!("{v} = call i8 @alias({arguments})"),
            11 => format!(
                "{v}.a = select i1 %small, ptr {callee}, ptr {other}\n  {v} = call i8 {v}.a({arguments})"
            ),
            12 => format!("{v}.a = load ptr, ptr @table\n  {v} = call i8 {v}.a({arguments})"),
            13 => format!("{v} = call i8 %p({arguments}), !callees !1"),
            14 => format!(
                "{v}.a = call i8 {callee}({arguments})\n  {v} = call i8 {callee}({arguments})"
            ),
            15 => format!(
                "store i8 %n, ptr %p, !tbaa !8\n  store i8 0, ptr @escaped, !tbaa !4\n  {v} = load i8, ptr %p, !tbaa !8"
            ),
            16 => format!("{v}.a = load ptr, ptr @indirect\n  {v} = load i8, ptr {v}.a"),
            17 => format!("{v}.a = icmp eq ptr {callee}, null\n  {v} = zext i1 {v}.a to i8"),
            18..=19 => format!("store i8 {}, ptr @mode", self.pick(&["1", "3", "%n"])),
            20 => format!("{v} = call i8 {callee}({arguments})\n  store i8 {v}, ptr @mode"),
            21..=22 => format!(
                "{v}.a = load i8, ptr @mode\n  store i8 0, ptr %p\n  {v} = load i8, ptr @mode, !noundef !9"
            ),
            23 if self.chance(30) => "store ptr @mode, ptr %p".into(),
            24 => format!(
                "{v} = call i8 {callee}({arguments})\n  {v}.a = icmp ult i8 {v}, 9\n  {v}.b = select i1 {v}.a, ptr %slot, ptr %p\n  store i8 0, ptr {v}.b"
            ),
            25 if self.chance(30) => "call void @abort()".into(),
            26 => format!("store ptr {}, ptr @hook", if self.chance(85) { &callee } else { "%p" }),
            27..=28 => format!("{v}.a = load ptr, ptr @hook\n  {v} = call i8 {v}.a({arguments})"),
            29 => format!("{v} = call i8 {callee}(ptr {other}, i8 %n)"),
            30 => format!("{v} = call i8 @external({arguments}) nocallback"),
            _ => format!("{v} = call i8 {callee}({arguments})"),
        };
        (format!("  {lines}\n"), lines.contains(&format!("{v} =")).then_some(v))
    }
}
