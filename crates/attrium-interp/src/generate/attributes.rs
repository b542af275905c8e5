//! Chooses functions' types and written attributes.

use super::signature::Signature;
use super::{Feature, I32, Kind, NODE, Program};

const CAPTURES: [&str; 9] = [
    "none",
    "none",
    "none",
    "address",
    "address_is_null",
    "address, read_provenance",
    "ret: address, provenance",
    "address_is_null, ret: address, provenance",
    "address, ret: address, provenance",
];

const MEMORY: [&str; 13] = [
    "none",
    "none",
    "read",
    "read",
    "write",
    "argmem: read",
    "argmem: write",
    "argmem: readwrite",
    "inaccessiblemem: readwrite",
    "argmem: readwrite, inaccessiblemem: readwrite",
    "read, argmem: readwrite",
    "read, inaccessiblemem: readwrite",
    "readwrite, argmem: read",
];

const FLAGS: [&str; 6] = ["nounwind", "willreturn", "nofree", "nosync", "nocallback", "norecurse"];

impl Program {
    pub(super) fn definition(&mut self, index: usize) -> Signature {
        let linkage = match self.rng.u32(..30) {
            _ if index == 0 => "",
            0..=11 => " internal",
            14..=21 if self.has(Feature::Fills) => " internal",
            12 => " weak",
            13 => " linkonce_odr",
            _ => "",
        };
        let mut signature = self.shape(format!("@f{index}"), linkage);
        if index == 0 && self.is_closed {
            signature.name = "@run".into();
            (signature.result, signature.params) = (None, Vec::new());
        } else if self.sometimes(Feature::IndirectCalls, 60) {
            (signature.result, signature.params) = (Some(I32), vec![(Kind::Node, String::new())]);
        } else if linkage == " internal" && self.sometimes(Feature::IndirectCalls, 70) {
            signature.params.push((Kind::Code, String::new()));
        }
        signature.params.push((I32, String::new()));
        if self.has(Feature::Attributes) {
            // Nothing makes a body keep its promises, and a run that breaks one is lost.
            self.promise(&mut signature, 4);
            for (kind, attrs) in &mut signature.params {
                if !matches!(kind, Kind::Int(_) | Kind::Code) && self.chance(10) {
                    *attrs += " noalias";
                }
            }
            for (attr, percent) in
                [(" mustprogress", 30), (" null_pointer_is_valid", 6), (" nobuiltin", 5)]
            {
                if self.chance(percent) {
                    signature.attrs += attr;
                }
            }
        }
        signature
    }

    pub(super) fn external(&mut self, index: usize) -> Signature {
        let mut signature = self.shape(format!("@outside{index}"), "");
        signature.is_variadic = self.chance(8);
        let percent = self.one_of(&[0, 30, 60, 60, 90, 90]);
        self.promise(&mut signature, percent);
        if signature.result == Some(Kind::Node) && self.chance(15) {
            signature.result_attrs += " noalias";
        } else if let Some((_, attrs)) =
            signature.params.iter_mut().find(|(kind, _)| Some(*kind) == signature.result)
            && !attrs.contains("byval")
            && self.chance(25)
        {
            *attrs += " returned";
        }
        if self.chance(4) {
            signature.attrs += " noreturn";
        }
        signature
    }

    fn shape(&mut self, name: String, linkage: &'static str) -> Signature {
        let result = self.chance(75).then(|| self.kind());
        let params = (0..self.rng.usize(1..=3)).map(|_| match self.kind() {
            Kind::Node if self.chance(5) => (Kind::Node, format!(" byval({NODE}) align 8")),
            Kind::Slot if self.chance(25) => (Kind::SlotOfSlot, String::new()),
            kind => (kind, String::new()),
        });
        let (params, result_attrs, attrs) = (params.collect(), String::new(), String::new());
        Signature { name, linkage, result, result_attrs, params, is_variadic: false, attrs }
    }

    /// Adds each kind of attribute that often.
    fn promise(&mut self, signature: &mut Signature, percent: u32) {
        signature.attrs += &self.function_attrs(percent);
        if let Some(kind) = signature.result {
            signature.result_attrs += &self.value_attrs(kind);
        }
        for (kind, attrs) in &mut signature.params {
            let own = self.value_attrs(*kind);
            *attrs += if own.contains("align") && attrs.contains("byval") { "" } else { &own };
            *attrs += &self.pointer_attrs(*kind, percent);
        }
    }

    pub(super) fn function_attrs(&mut self, percent: u32) -> String {
        let mut attrs = String::new();
        for flag in FLAGS {
            if self.chance(percent) {
                attrs = attrs + " " + flag;
            }
        }
        if self.chance(percent) {
            attrs += &format!(" memory({})", self.one_of(&MEMORY));
        }
        attrs
    }

    pub(super) fn pointer_attrs(&mut self, kind: Kind, percent: u32) -> String {
        let mut attrs = String::new();
        if !matches!(kind, Kind::Int(_)) {
            if self.chance(percent) {
                attrs += &format!(" captures({})", self.one_of(&CAPTURES));
            }
            if self.chance(percent / 2) {
                attrs += self.one_of(&[" readonly", " readonly", " writeonly", " readnone"]);
            }
            if self.chance(percent / 2) {
                attrs += " nofree";
            }
        }
        attrs
    }

    pub(super) fn value_attrs(&mut self, kind: Kind) -> String {
        let mut attrs = String::new();
        if !self.has(Feature::Attributes) {
            return attrs;
        }
        if self.chance(40) {
            attrs += " noundef";
        }
        match (kind, self.rng.u32(..20)) {
            (Kind::Int(bits @ 3..), 0..=1) => attrs = attrs + " " + &self.range(bits),
            (Kind::Int(_), _) => {}
            (_, 0..=3) => attrs += " nonnull",
            (Kind::Node | Kind::Slot, 4) => attrs += " dereferenceable(8)",
            (Kind::Node, 5) => attrs += " dereferenceable_or_null(32)",
            (_, 6..=8) if self.has(Feature::Alignments) => {
                attrs += self.one_of(&[" align 4", " align 8", " align 16"])
            }
            _ => {}
        }
        attrs
    }

    /// Of an access to a `kind`. Nothing makes sure that the address has it.
    pub(super) fn alignment(&mut self, kind: Kind) -> u32 {
        match kind {
            _ if !self.sometimes(Feature::Alignments, 60) => 1,
            Kind::Int(bits) => (bits / 8).clamp(1, 4),
            _ => 8,
        }
    }
}
