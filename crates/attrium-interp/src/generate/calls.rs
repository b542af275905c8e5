//! Direct, indirect and external calls, and invokes.

use super::builder::Builder;
use super::signature::Signature;
use super::{Feature, I1, I32, Kind, NODE};

impl Builder<'_> {
    pub fn direct_call(&mut self) {
        let first = if self.sometimes(Feature::Recursion, 50) { 0 } else { self.index + 1 };
        let count = self.definitions.len();
        if first == count {
            return self.load_something();
        }
        let callee = self.rng.usize(first..count);
        self.call_definition(callee);
    }

    pub fn call_definition(&mut self, index: usize) {
        let mut callee = self.definitions[index].clone();
        callee.name = self.or_alias(callee.name);
        let depth = self.depth_parameter();
        if index > self.index || self.chance(5) {
            let depth = (self.has(Feature::Recursion) && self.chance(90)).then_some(depth);
            return self.call(&callee, depth);
        }
        let less = self.temporary(format_args!("add i32 {depth}, -1"));
        let condition = self.temporary(format_args!("icmp ult i32 {less}, 3"));
        let result = callee.result;
        self.guarded(&condition, result, |this| this.call(&callee, Some(less)));
    }

    pub fn indirect_call(&mut self) {
        let name = match self.rng.u32(..9) {
            0..=1 => self.table_entry(Kind::Code),
            2 => {
                let field = self.code_field();
                self.load(Kind::Code, &field)
            }
            3..=4 => {
                let (condition, caller) = (self.value(I1), self.index);
                let (yes, no) = (self.value(Kind::Code), self.handler(caller));
                self.define(Kind::Code, format!("select i1 {condition}, ptr {yes}, ptr {no}"))
            }
            5 => self.value(Kind::Code),
            _ => self.hook(),
        };
        if self.sometimes(Feature::ExternalCalls, 40) {
            self.need("declare !callback !4 void @broker(ptr, ptr, i32)\n!4 = !{!5}\n!5 = !{i64 0, i64 1, i64 2, i1 false}");
            let (node, number) = (self.operand(Kind::Node), self.operand(I32));
            return self
                .line(format_args!("call void @broker(ptr {name}, ptr {node}, i32 {number})"));
        }
        let callee = Signature {
            name,
            linkage: "",
            result: Some(I32),
            result_attrs: String::new(),
            params: vec![(Kind::Node, String::new()), (I32, String::new())],
            is_variadic: false,
            attrs: String::new(),
        };
        // The callee may be this function.
        let depth = self.depth_parameter();
        let less = self.temporary(format_args!("add i32 {depth}, -1"));
        if self.chance(50) {
            return self.call(&callee, Some(less));
        }
        let condition = self.temporary(format_args!("icmp ult i32 {less}, 3"));
        self.guarded(&condition, Some(I32), |this| this.call(&callee, Some(less)));
    }

    pub fn external_call(&mut self) {
        let count = self.externals.len();
        let choice = self.rng.usize(..count);
        let callee = self.externals[choice].clone();
        self.need(&format!("declare{}", callee.header()));
        self.call(&callee, None);
    }

    /// `last` is the last argument, if it is not to be chosen at random.
    fn call(&mut self, callee: &Signature, mut last: Option<String>) {
        let promises = if self.sometimes(Feature::Attributes, 15) { 15 } else { 0 };
        let mut arguments = Vec::new();
        for (index, (kind, declared)) in callee.params.iter().enumerate() {
            let fixed = last.take_if(|_| index + 1 == callee.params.len());
            let value = fixed.unwrap_or_else(|| self.operand(*kind));
            let attrs = match promises {
                _ if declared.contains("byval") => format!(" byval({NODE}) align 8"),
                0 => String::new(),
                _ => self.value_attrs(*kind) + &self.pointer_attrs(*kind, promises),
            };
            arguments.push(format!("{kind}{attrs} {value}"));
        }
        let mut ty = callee.result_type();
        if callee.is_variadic {
            let fixed: Vec<_> = callee.params.iter().map(|(kind, _)| kind.to_string()).collect();
            ty = format!("{ty} ({}, ...)", fixed.join(", "));
            arguments.push(format!("ptr {}", self.value(Kind::Node)));
        }
        let result_attrs = match callee.result {
            Some(kind) if promises > 0 => self.value_attrs(kind),
            _ => String::new(),
        };
        let mut attrs = self.function_attrs(promises);
        if callee.attrs.contains("nobuiltin") && self.chance(70) {
            attrs += " builtin";
        }
        let can_deactivate = callee.result == Some(Kind::Node)
            && matches!(callee.params.first(), Some((Kind::Node, attrs)) if !attrs.contains("byval"));
        if can_deactivate && promises == 0 && self.sometimes(Feature::Attributes, 15) {
            self.need("@deactivate = extern_weak global i8");
            attrs += " [ \"deactivation-symbol\"(ptr @deactivate) ]";
        }
        let mut attachment = String::new();
        if callee.name.starts_with('%') && self.sometimes(Feature::Attributes, 40) {
            let listed = self.definitions.iter().filter(|function| function.is_handler());
            let listed: String =
                listed.map(|function| format!(", ptr {}", function.name)).collect();
            attachment = format!(", !callees !{{ptr {}{listed}}}", self.idle_handler());
        }
        let call = format!("{result_attrs} {ty} {}({}){attrs}", callee.name, arguments.join(", "));
        match callee.result {
            _ if self.sometimes(Feature::Exceptions, 50) => self.invoke(callee.result, &call),
            Some(kind) => {
                for _ in 0..if self.sometimes(Feature::Repeats, 15) { 2 } else { 1 } {
                    self.define(kind, format!("call{call}{attachment}"));
                }
            }
            None => self.line(format_args!("call{call}{attachment}")),
        }
    }

    fn invoke(&mut self, result: Option<Kind>, call: &str) {
        self.has_landing_pad = true;
        let (normal, unwind, name) = (self.label(), self.label(), self.name());
        let assignment = if result.is_some() { format!("{name} = ") } else { String::new() };
        self.line(format_args!(
            "{assignment}invoke{call} to label %{normal} unwind label %{unwind}"
        ));
        let invoker = self.block.clone();
        self.start(&unwind);
        let clause = self.one_of(&["cleanup", "cleanup", "catch ptr null", "catch ptr @type_info"]);
        if clause.contains('@') {
            self.need("@type_info = external constant ptr");
        }
        let exception = self.temporary(format_args!("landingpad {{ ptr, i32 }} {clause}"));
        let recovered = self.scoped(|this| {
            this.statements();
            if clause == "cleanup" || this.chance(20) {
                this.line(format_args!("resume {{ ptr, i32 }} {exception}"));
                return None;
            }
            let fallback = result.map(|kind| this.operand(kind));
            this.line(format_args!("br label %{normal}"));
            Some((fallback, this.block.clone()))
        });
        self.start(&normal);
        match (result, recovered) {
            (Some(kind), Some((Some(fallback), from))) => {
                let phi = format!("phi {kind} [ {name}, %{invoker} ], [ {fallback}, %{from} ]");
                let merged = self.temporary(phi);
                self.offer(kind, &merged);
            }
            (Some(kind), _) => self.offer(kind, &name),
            (None, _) => {}
        }
    }
}
