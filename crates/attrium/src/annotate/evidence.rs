//! Tells from a module's text which LLVM it is written for.

use attrium_domain::Predicate;
use attrium_ir::old_memory_keyword;
use attrium_syntax::{ItemKind, Lexer, TokenKind};

use super::LlvmGeneration;
use crate::{Module, Result, Snapshot};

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
                TokenKind::Float if is_new_float(spelling) => {
                    self.saw_new(LlvmGeneration::Llvm23);
                }
                TokenKind::Word | TokenKind::Label => self.read_word(spelling, depth),
                _ => {}
            }
            previous_word = if token.kind == TokenKind::Word { spelling } else { "" };
        }
    }

    fn read_word(&mut self, word: &str, depth: u32) {
        match word {
            "nocapture" => self.saw_old(LlvmGeneration::Llvm19),
            "x86_mmx" => self.saw_old(LlvmGeneration::Llvm14),
            "memory" => self.saw_new(LlvmGeneration::Llvm16),
            "nofpclass" | "nneg" | "disjoint" => self.saw_new(LlvmGeneration::Llvm17),
            "range" | "initializes" | "nusw" | "samesign" => self.saw_new(LlvmGeneration::Llvm19),
            "captures" | "dead_on_return" | "errnomem:" => self.saw_new(LlvmGeneration::Llvm21),
            "ptrtoaddr" | "nocreateundeforpoison" | "target_mem0:" | "target_mem1:" => {
                self.saw_new(LlvmGeneration::Llvm22);
            }
            "target_mem:" | "denormal_fpenv" | "nooutline" | "noipa" | "flatten" | "prefalign"
            | "elementwise" => {
                self.saw_new(LlvmGeneration::Llvm23);
            }
            _ if word.strip_prefix('b').is_some_and(|bits| bits.parse::<u32>().is_ok()) => {
                self.saw_new(LlvmGeneration::Llvm23);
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
        // The LLVM that each release of Rust came with.
        let rustc = version_after("rustc version 1.").map(|minor| match minor {
            ..=69 => 15,
            70..=72 => 16,
            73..=81 => 17,
            82..=90 => 19,
            91..=94 => 21,
            95.. => 22,
        });
        let major =
            version_after("clang version ").or_else(|| version_after("flang version ")).or(rustc);
        self.producer = self.producer.max(major.map(LlvmGeneration::of_version));
    }

    fn conclusion(&self) -> LlvmGeneration {
        // With no compiler named, `nocapture` may be meant for the first LLVM that has `memory(...)`.
        let unnamed = self.at_most.map_or(LlvmGeneration::Llvm22, |_| LlvmGeneration::Llvm16);
        let guess = self.producer.unwrap_or(unnamed);
        // Where old and new spellings are mixed, the oldest LLVM that reads them all is meant.
        guess
            .min(self.at_most.unwrap_or(guess))
            .max(self.at_least.unwrap_or(LlvmGeneration::Llvm14))
    }
}

impl Snapshot {
    /// The generation that a module is written for, judging by its attributes, its pointer types and the compiler
    /// that it names. A module that shows none of these gets LLVM 22, whose spellings LLVM 23 reads too.
    pub fn llvm_generation(&self, module: Module) -> Result<LlvmGeneration> {
        let document = &self.module_data(module)?.document;
        let mut evidence = Evidence::default();
        let items = || document.items().map(|id| document.item(id));
        for item in items() {
            match item.kind {
                ItemKind::Define | ItemKind::Declare | ItemKind::AttributeGroup => {
                    evidence.read(item.kind, item.text(), false)
                }
                // A node that names the compiler starts with a string.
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

/// `f0x3C00`, `+inf`, `-qnan` or `0x1.8p1`.
fn is_new_float(literal: &str) -> bool {
    literal.starts_with('f') || literal.contains(['n', 'p', 'P'])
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
