//! One function's text, and the values that are available at its end so far.

use std::fmt::Write;
use std::ops::{Deref, DerefMut};

use super::signature::Signature;
use super::{Feature, I1, I32, Kind, Program};

pub(super) struct Builder<'a> {
    pub program: &'a mut Program,
    pub index: usize,
    pub signature: Signature,
    /// The start of the entry block, where slots are made.
    pub prologue: String,
    pub text: String,
    pub block: String,
    /// The values that dominate the end of `text`.
    pub values: Vec<(Kind, String)>,
    /// Right-hand sides that could be written again here.
    pub repeats: Vec<(Kind, String)>,
    /// Slots, each with the kind that it holds.
    pub variables: Vec<(Kind, String)>,
    /// Addresses, each with the field of a node that it names.
    pub fields: Vec<(String, u32)>,
    pub loops: Vec<Loop>,
    pub has_landing_pad: bool,
    /// How many more statements the function may have.
    budget: usize,
    depth: usize,
    names: u32,
}

impl Deref for Builder<'_> {
    type Target = Program;

    fn deref(&self) -> &Program {
        self.program
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Program {
        self.program
    }
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a mut Program, index: usize) -> Self {
        let most = if program.definitions.len() == 1 { 20 } else { 9 };
        Self {
            signature: program.definitions[index].clone(),
            budget: program.rng.usize(1..=most),
            program,
            index,
            prologue: String::new(),
            text: String::new(),
            block: "entry".into(),
            values: Vec::new(),
            repeats: Vec::new(),
            variables: Vec::new(),
            fields: Vec::new(),
            loops: Vec::new(),
            has_landing_pad: false,
            depth: 0,
            names: 0,
        }
    }

    pub fn function(mut self) -> String {
        let spills = self.sometimes(Feature::Spills, 80);
        for (index, (kind, _)) in self.signature.params.clone().into_iter().enumerate() {
            if spills {
                self.declare_variable(kind, Some(format!("%p{index}")));
            } else {
                self.values.push((kind, format!("%p{index}")));
            }
        }
        // An internal function runs only if something calls it.
        let mut must_call = self.index + 1 < self.definitions.len() && self.chance(70);
        while self.budget > 0 || must_call {
            if must_call && self.program.rng.usize(..=self.budget) == 0 {
                must_call = false;
                self.call_definition(self.index + 1);
            } else {
                self.statement();
            }
        }
        self.return_now();
        let mut header = self.signature.header();
        if self.has_landing_pad {
            self.need("declare i32 @__gxx_personality_v0(...)");
            header += " personality ptr @__gxx_personality_v0";
        }
        format!("\ndefine{header} {{\nentry:\n{}{}}}\n", self.prologue, self.text)
    }

    /// A few statements, as the budget allows.
    pub fn statements(&mut self) {
        self.depth += 1;
        for _ in 0..self.rng.usize(..=3) {
            if self.budget > 0 {
                self.statement();
            }
        }
        self.depth -= 1;
    }

    pub fn statement(&mut self) {
        self.budget = self.budget.saturating_sub(1);
        let choices = self.program.statements.len();
        let choice = self.rng.usize(..choices);
        let may_nest = self.depth < 3;
        match self.program.statements[choice] {
            Feature::Comparisons => _ = self.condition(),
            Feature::Intrinsics => self.intrinsic(),
            Feature::Repeats => self.repeat(),
            Feature::Assumes => self.assume(),
            Feature::Loads => self.load_something(),
            Feature::Stores => self.store_integer(),
            Feature::PointerStores => self.store_pointer(),
            Feature::Variables => self.use_variable(),
            Feature::Rereads => self.reread(),
            Feature::Relays => self.relay(),
            Feature::StackNodes => self.stack_node(),
            Feature::Heap => self.heap_node(),
            Feature::Frees => self.free(),
            Feature::BlockCopies => self.block_copy(),
            Feature::PointerChoices => self.pointer_choice(),
            Feature::Aggregates => self.through_aggregate(),
            Feature::Addresses => self.inspect_address(),
            Feature::Atomics => self.atomic(),
            Feature::Fills => self.fill(),
            Feature::Floats => self.float_call(),
            Feature::Variadics => self.variadic_call(),
            Feature::Calls => self.direct_call(),
            Feature::IndirectCalls => self.indirect_call(),
            Feature::ExternalCalls => self.external_call(),
            Feature::Branches if may_nest => self.branch(),
            Feature::Switches if may_nest => self.switch(),
            Feature::Loops if may_nest => self.repeat_block(),
            Feature::Tangles if may_nest => self.tangle(),
            Feature::Relations if may_nest => self.related(),
            Feature::Effects if may_nest => self.effect(),
            Feature::Iterators if may_nest => self.iterate(),
            _ => self.arithmetic(),
        }
    }

    pub fn line(&mut self, line: impl std::fmt::Display) {
        let _ = writeln!(self.text, "  {line}");
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn label(&mut self) -> String {
        self.names += 1;
        format!("b{}", self.names)
    }

    pub fn start(&mut self, label: &str) {
        let _ = writeln!(self.text, "{label}:");
        self.block = label.into();
    }

    /// An instruction whose result later statements do not pick.
    pub fn temporary(&mut self, right: impl std::fmt::Display) -> String {
        let name = self.name();
        self.line(format_args!("{name} = {right}"));
        name
    }

    pub fn define(&mut self, kind: Kind, right: String) -> String {
        let name = self.temporary(&right);
        self.repeats.push((kind, right));
        self.offer(kind, &name);
        name
    }

    /// Lets later statements pick `name`.
    pub fn offer(&mut self, kind: Kind, name: &str) {
        self.values.push((kind, name.into()));
        if let (Kind::Int(bits), true) = (kind, self.is_closed) {
            let wide = self.resized(name, bits, 64, "zext");
            self.need("declare void @print(i64)");
            self.line(format_args!("call void @print(i64 {wide})"));
        }
    }

    pub fn resized(&mut self, value: &str, from: u32, to: u32, extend: &str) -> String {
        if from == to {
            return value.into();
        }
        let op = if from < to { extend } else { "trunc" };
        self.temporary(format_args!("{op} i{from} {value} to i{to}"))
    }

    /// Runs `write`, and forgets the values that it defined.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (values, repeats) = (self.values.len(), self.repeats.len());
        let result = write(self);
        self.values.truncate(values);
        self.repeats.truncate(repeats);
        result
    }

    /// An available value of this kind, most often a recent one.
    pub fn available(&mut self, kind: Kind) -> Option<String> {
        let count = self.values.iter().filter(|(other, _)| *other == kind).count();
        let back = self.rng.usize(..count.max(1)).min(self.rng.usize(..count + 1));
        let mut matching = self.values.iter().rev().filter(|(other, _)| *other == kind);
        matching.nth(back).map(|(_, name)| name.clone())
    }

    /// Any operand of this kind. It may add instructions to the current block.
    pub fn operand(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Int(_) if self.sometimes(Feature::Undef, 8) => {
                self.one_of(&["undef", "undef", "poison"]).into()
            }
            Kind::Int(bits) if self.chance(22) => self.number(bits).to_string(),
            Kind::Node if self.chance(3) => "null".into(),
            Kind::Node if self.sometimes(Feature::Undef, 3) => "undef".into(),
            _ => self.value(kind),
        }
    }

    /// As `operand`, but no `undef` or null, and a constant only when nothing else is at hand.
    pub fn value(&mut self, kind: Kind) -> String {
        let is_data = !matches!(kind, Kind::Int(_) | Kind::Code);
        if is_data && self.sometimes(Feature::Globals, 20) {
            return self.global(kind);
        }
        let available = self.available(kind);
        if (available.is_none() || self.chance(35))
            && let Some(slot) = self.variable(kind)
        {
            return self.define(kind, format!("load {kind}, ptr {slot}"));
        }
        match available {
            Some(name) if self.chance(90) || kind == Kind::Node => name,
            _ => self.derive(kind),
        }
    }

    fn derive(&mut self, kind: Kind) -> String {
        match kind {
            I1 => self.comparison(),
            Kind::Int(bits) => {
                let from = self.width();
                let (from, source) = match self.available(Kind::Int(from)) {
                    Some(source) => (from, source),
                    None => (32, self.depth_parameter()),
                };
                self.cast(&source, from, bits)
            }
            Kind::Node => self.global(kind),
            Kind::Code => {
                let caller = self.index;
                self.handler(caller)
            }
            Kind::Slot | Kind::SlotOfSlot | Kind::Cell => self.place(kind),
        }
    }

    pub fn depth_parameter(&self) -> String {
        debug_assert_eq!(self.signature.params.last().map(|(kind, _)| *kind), Some(I32));
        format!("%p{}", self.signature.params.len() - 1)
    }

    fn repeat(&mut self) {
        let count = self.repeats.len();
        if count == 0 {
            return self.load_something();
        }
        let back = self.rng.usize(..count).min(self.rng.usize(..count));
        let (kind, right) = self.repeats[count - 1 - back].clone();
        self.define(kind, right);
    }

    pub fn return_now(&mut self) {
        match self.signature.result {
            Some(kind) => {
                let value = self.operand(kind);
                self.line(format_args!("ret {kind} {value}"));
            }
            None => self.line("ret void"),
        }
    }
}

/// An edge into a block: where it comes from, and its value for each phi.
pub(super) type Edge = (String, Vec<String>);

pub(super) struct Loop {
    pub header: String,
    pub exit: String,
    /// The counters come first, each with the instruction that steps it.
    pub phis: Vec<(Kind, Option<String>)>,
    pub edges: Vec<Edge>,
    pub has_break: bool,
}
