//! Global variables, tables and aliases, each defined when a body first needs it.

use super::{Feature, Kind, NODE, Program};

impl Program {
    /// The address of a global variable that is good as a `kind`.
    pub fn global(&mut self, kind: Kind) -> String {
        let index = self.rng.usize(..2);
        let linkage = ["", "internal "][index];
        let (name, contents) = match kind {
            Kind::Node => {
                let code = self.idle_handler();
                let fields =
                    format!("ptr @node{index}, ptr @node{index}, i32 1, i32 2, ptr {code}");
                ("node", format!("{NODE} {{ {fields} }}"))
            }
            Kind::Slot => ("slot", self.pointer_to_global(Kind::Node, "slot", index)),
            Kind::SlotOfSlot => ("outer", self.pointer_to_global(Kind::Slot, "outer", index)),
            _ => ("cell", "i32 3".into()),
        };
        if !self.defines(&format!("@{name}{index}")) {
            let is_aligned = self.sometimes(Feature::Alignments, 70);
            let align = if is_aligned { self.one_of(&[", align 8", ", align 16"]) } else { "" };
            self.need(&format!("@{name}{index} = {linkage}global {contents}{align}"));
        }
        self.or_alias(format!("@{name}{index}"))
    }

    /// `name`, or at times another name for it.
    pub fn or_alias(&mut self, name: String) -> String {
        if !self.sometimes(Feature::Aliases, 40) {
            return name;
        }
        let (suffix, linkage) = self.one_of(&[("public", ""), ("private", "internal ")]);
        self.need(&format!("{name}.{suffix} = {linkage}alias i8, ptr {name}"));
        format!("{name}.{suffix}")
    }

    fn pointer_to_global(&mut self, kind: Kind, holder: &str, index: usize) -> String {
        if self.defines(&format!("@{holder}{index}")) {
            return String::new();
        }
        format!("ptr {}", self.global(kind))
    }

    fn defines(&self, name: &str) -> bool {
        self.needs
            .iter()
            .any(|line| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(' ')))
    }

    /// A global array of four `kind`s, which is most often constant.
    pub fn table(&mut self, kind: Kind, user: usize) -> String {
        let name = match kind {
            Kind::Int(bits) => format!("@numbers{bits}"),
            Kind::Code => format!("@handlers{user}"),
            _ => "@nodes".into(),
        };
        if !self.defines(&name) {
            let elements = [(); 4].map(|()| match kind {
                Kind::Int(bits) => format!("{kind} {}", self.number(bits)),
                Kind::Code => format!("ptr {}", self.handler(user)),
                _ if self.chance(10) => "ptr null".into(),
                _ => format!("ptr {}", self.global(Kind::Node)),
            });
            let storage = self.one_of(&["constant", "internal constant", "constant", "global"]);
            self.need(&format!("{name} = {storage} [4 x {kind}] [{}]", elements.join(", ")));
        }
        name
    }
}
