//! Which LLVM a module is written for, and what that LLVM can spell.

use attrium_domain::{Access, Location, MemoryEffects, Predicate};
use attrium_ir::old_memory_keyword;
use attrium_syntax::{ItemKind, Lexer, TokenKind};

use crate::{Module, Result, Snapshot};

/// A run of LLVM releases that spell attributes alike. Each later one reads the earlier spellings too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LlvmGeneration {
    /// LLVM 14 and 15: `nocapture`, and keywords such as `readonly` and `argmemonly` on functions.
    Llvm14,
    /// LLVM 16 to 20: `nocapture` and `memory(...)`.
    Llvm16,
    /// LLVM 21: `captures(...)`, and `errnomem` in `memory(...)`.
    Llvm21,
    /// LLVM 22: also `target_mem0` and `target_mem1`.
    Llvm22,
}

impl LlvmGeneration {
    /// The generation of an LLVM major version. One that is out of range gets the nearest.
    pub fn of_version(major: u32) -> Self {
        match major {
            ..=15 => Self::Llvm14,
            16..=20 => Self::Llvm16,
            21 => Self::Llvm21,
            22.. => Self::Llvm22,
        }
    }

    /// The least effects that include `effects` and that this generation can spell.
    pub(super) fn widen(self, effects: MemoryEffects) -> MemoryEffects {
        let get = |location| effects.get(location);
        let target = get(Location::Target0) | get(Location::Target1);
        let other = get(Location::Other) | target;
        let with_default = |default| {
            // An LLVM that lacks the target's locations counts them as inaccessible.
            let inaccessible = get(Location::Inaccessible) | (target - get(Location::Other));
            let effects = MemoryEffects::everywhere(default)
                .with(Location::Argument, get(Location::Argument));
            effects.with(Location::Inaccessible, inaccessible)
        };
        match self {
            Self::Llvm22 => effects,
            Self::Llvm21 => with_default(other).with(Location::Errno, get(Location::Errno)),
            Self::Llvm16 => with_default(other | get(Location::Errno)),
            Self::Llvm14 => old_keywords(effects)
                .filter_map(old_memory_keyword)
                .fold(MemoryEffects::ALL, |a, b| a & b),
        }
    }

    /// How this generation writes `effects`, which have been [widened](Self::widen).
    pub(super) fn spell(self, effects: MemoryEffects) -> String {
        match self {
            Self::Llvm14 => old_keywords(effects).collect::<Vec<_>>().join(" "),
            _ => effects.to_string(),
        }
    }
}

/// The strongest keyword that holds about places, then the strongest about accesses. LLVM rejects any more.
fn old_keywords(effects: MemoryEffects) -> impl Iterator<Item = &'static str> {
    let strongest = |keywords: [&'static str; 3]| {
        keywords.into_iter().find(|keyword| {
            old_memory_keyword(keyword).is_some_and(|limit| limit.contains(effects))
        })
    };
    let places = strongest(["argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"]);
    let places = places.filter(|_| effects.any() != Access::empty());
    places.into_iter().chain(strongest(["readnone", "readonly", "writeonly"]))
}

/// What a module's text shows of its generation.
#[derive(Default)]
struct Evidence {
    /// The newest spelling seen: no older LLVM reads the module.
    at_least: Option<LlvmGeneration>,
    /// The oldest spelling seen that a later LLVM no longer prints.
    at_most: Option<LlvmGeneration>,
    /// From the version of the compiler that `!llvm.ident` names.
    producer: Option<LlvmGeneration>,
}

impl Evidence {
    fn saw_old(&mut self, generation: LlvmGeneration) {
        self.at_most = Some(self.at_most.map_or(generation, |oldest| oldest.min(generation)));
    }

    fn saw_new(&mut self, generation: LlvmGeneration) {
        self.at_least = self.at_least.max(Some(generation));
    }

    /// Reads an item's tokens, but stops at a function's body unless `reads_body`.
    fn read(&mut self, kind: ItemKind, text: &str, reads_body: bool) {
        let (mut depth, mut is_past_name, mut previous_word) = (0_u32, false, "");
        for token in Lexer::new(text) {
            let spelling = token.text(text);
            match token.kind {
                TokenKind::Global => is_past_name = true,
                TokenKind::LeftBrace
                    if kind == ItemKind::Define && is_past_name && depth == 0 && !reads_body =>
                {
                    return;
                }
                TokenKind::Star => self.saw_old(LlvmGeneration::Llvm14),
                TokenKind::LeftParen => {
                    depth += 1;
                    // LLVM 15 to 21 dropped these one by one. The oldest spelling suits any that has them.
                    if is_retired_expression(previous_word) {
                        self.saw_old(LlvmGeneration::Llvm14);
                    }
                }
                TokenKind::RightParen => depth = depth.saturating_sub(1),
                TokenKind::Word | TokenKind::Label => self.read_word(spelling, depth),
                _ => {}
            }
            previous_word = if token.kind == TokenKind::Word { spelling } else { "" };
        }
    }

    fn read_word(&mut self, word: &str, depth: u32) {
        match word {
            "nocapture" => self.saw_old(LlvmGeneration::Llvm16),
            "x86_mmx" => self.saw_old(LlvmGeneration::Llvm14),
            "memory" | "nneg" | "disjoint" | "samesign" | "nusw" | "range" | "nofpclass" => {
                self.saw_new(LlvmGeneration::Llvm16);
            }
            "captures" | "dead_on_return" | "errnomem:" => self.saw_new(LlvmGeneration::Llvm21),
            "ptrtoaddr" | "nocreateundeforpoison" | "target_mem0:" | "target_mem1:" => {
                self.saw_new(LlvmGeneration::Llvm22);
            }
            // Inside parentheses, `readonly` is a parameter's.
            _ if depth == 0 && old_memory_keyword(word).is_some() => {
                self.saw_old(LlvmGeneration::Llvm14)
            }
            _ => {}
        }
    }

    fn is_conclusive(&self) -> bool {
        self.producer.is_some() || self.at_least >= Some(LlvmGeneration::Llvm21)
    }

    /// Reads `!N = !{!"clang version 18.1.3"}` and its like.
    fn read_producer(&mut self, text: &str) {
        let version_after =
            |prefix| text.split_once(prefix)?.1.split('.').next()?.parse::<u32>().ok();
        let rustc = version_after("rustc version 1.").map(|minor| match minor {
            ..=69 => 15,
            70..=90 => 16,
            91..=94 => 21,
            95.. => 22,
        });
        let major =
            version_after("clang version ").or_else(|| version_after("flang version ")).or(rustc);
        self.producer = self.producer.max(major.map(LlvmGeneration::of_version));
    }

    fn conclusion(&self) -> LlvmGeneration {
        let guess = self.producer.unwrap_or(LlvmGeneration::Llvm22);
        // Where old and new spellings are mixed, the oldest LLVM that reads them all is meant.
        guess
            .min(self.at_most.unwrap_or(guess))
            .max(self.at_least.unwrap_or(LlvmGeneration::Llvm14))
    }
}

impl Snapshot {
    /// The generation that a module is written for, judging by its attributes, its pointer types and the compiler
    /// that it names. A module that shows none of these gets the latest.
    pub fn llvm_generation(&self, module: Module) -> Result<LlvmGeneration> {
        let document = &self.module_data(module)?.document;
        let mut evidence = Evidence::default();
        let items = || document.items().map(|id| document.item(id));
        for item in items() {
            match item.kind {
                ItemKind::Define | ItemKind::Declare | ItemKind::AttributeGroup => {
                    evidence.read(item.kind, item.text(), false)
                }
                ItemKind::Metadata if item.text().bytes().take(20).any(|byte| byte == b'"') => {
                    evidence.read_producer(item.text())
                }
                _ => {}
            }
        }
        // What a compiler emits is settled by now, so bodies are read only in text that people wrote.
        if !evidence.is_conclusive() {
            for item in items().filter(|item| {
                matches!(item.kind, ItemKind::Define | ItemKind::Global | ItemKind::Type)
            }) {
                evidence.read(item.kind, item.text(), true);
            }
        }
        Ok(evidence.conclusion())
    }
}

/// Whether `word (` starts the operands of a constant expression that LLVM 22 no longer has.
fn is_retired_expression(word: &str) -> bool {
    const OPCODES: &str = "mul udiv sdiv urem srem shl lshr ashr exact and or fadd fsub fmul fdiv frem fneg select \
        zext sext fptrunc fpext fptoui fptosi uitofp sitofp extractvalue insertvalue \
        oeq ogt oge olt ole one ord uno ueq une";
    !word.is_empty()
        && (OPCODES.split(' ').any(|opcode| opcode == word)
            || Predicate::from_keyword(word).is_some())
}
