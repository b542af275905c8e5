//! Attributes of functions and calls, and the groups that hold them.

use attrium_domain::{Access, Location, MemoryEffects};
use attrium_syntax::TokenKind;

use super::cursor::{Parsed, Parser};
use crate::{FunctionAttrs, FunctionFlags};

/// What `allockind` says.
const ALLOCATOR: FunctionFlags = FunctionFlags::ALLOCATES.union(FunctionFlags::DEALLOCATES);

/// What a list of function attributes has said so far, apart from its groups.
#[derive(Default)]
struct FunctionAttrList {
    flags: FunctionFlags,
    /// The last `memory(...)`.
    memory: Option<MemoryEffects>,
    /// What the keywords from before LLVM 16 leave possible together.
    old_memory: Option<MemoryEffects>,
}

impl Parser<'_> {
    /// The attributes that follow a call's arguments or a function's parameters, or fill a group.
    ///
    /// Since LLVM 16 only one statement about memory counts: the last group's, or else that of the old keywords, or else
    /// the last `memory(...)`. LLVM 14 and 15 apply every keyword, which is no weaker.
    pub fn function_attrs(&mut self, place: AttrPlace) -> Parsed<FunctionAttrs> {
        let mut list = FunctionAttrList::default();
        let (mut grouped_flags, mut grouped_memory) = (FunctionFlags::empty(), None);
        loop {
            let first = self.token;
            match first.kind {
                TokenKind::AttributeGroup if place != AttrPlace::Group => {
                    let group = self.attribute_group()?;
                    grouped_flags = overlaid(grouped_flags, group.flags);
                    if group.flags.contains(FunctionFlags::STATES_MEMORY) {
                        grouped_memory = Some(group.memory);
                    }
                }
                TokenKind::String => list.flags |= self.string_function_attr()?,
                TokenKind::Word if place != AttrPlace::Group && self.at_opcode() => break,
                TokenKind::Word if self.keyword_function_attr(&mut list, place)? => {}
                _ => break,
            }
            self.record_attribute(first);
        }
        let memory = grouped_memory.or(list.old_memory).or(list.memory);
        let mut flags = overlaid(list.flags, grouped_flags);
        flags.set(FunctionFlags::STATES_MEMORY, place == AttrPlace::Group && memory.is_some());
        Ok(FunctionAttrs { flags, memory: memory.unwrap_or(MemoryEffects::ALL) })
    }

    fn attribute_group(&mut self) -> Parsed<FunctionAttrs> {
        let number = self.sigil_number()?;
        if let Some(known) = self.attribute_groups.get(&number) {
            return Ok(known.unwrap_or_default());
        }
        let group = self.resolver.attribute_group(number);
        if group.is_none() {
            // LLVM reads it as empty, and many reduced tests rely on that.
            self.warn(self.previous.range(), format!("attribute group `#{number}` is not defined"));
        }
        self.attribute_groups.insert(number, group);
        Ok(group.unwrap_or_default())
    }

    fn string_function_attr(&mut self) -> Parsed<FunctionFlags> {
        Ok(match self.string_attribute()? {
            ("coroutine.presplit", _) => FunctionFlags::PRESPLIT_COROUTINE,
            ("no-signed-zeros-fp-math", "true") => FunctionFlags::NO_SIGNED_ZEROS,
            ("null-pointer-is-valid", "true") => FunctionFlags::NULL_POINTER_IS_VALID,
            (key, _) if key.starts_with("instrument-function-") => FunctionFlags::CALLS_HOOKS,
            (key, _) if key.starts_with("no-builtin") => FunctionFlags::NO_BUILTINS,
            _ => FunctionFlags::empty(),
        })
    }

    fn keyword_function_attr(
        &mut self,
        list: &mut FunctionAttrList,
        place: AttrPlace,
    ) -> Parsed<bool> {
        let (keyword, word) = (self.token, self.spelling());
        if let Some(flag) = function_flag(word) {
            self.bump();
            list.flags |= flag;
        } else if let Some(limit) = old_memory_keyword(word) {
            self.bump();
            list.old_memory = Some(list.old_memory.map_or(limit, |earlier| earlier & limit));
        } else if self.eat_word("memory") {
            list.memory = Some(self.memory()?);
        } else if self.eat_word("align") {
            self.alignment()?;
        } else if self.eat_word("allockind") {
            list.flags -= ALLOCATOR;
            for kind in self.parenthesized(Self::string)?.split(',') {
                list.flags |= match kind {
                    "alloc" => FunctionFlags::ALLOCATES,
                    "free" | "realloc" => FunctionFlags::DEALLOCATES,
                    _ => FunctionFlags::empty(),
                };
            }
        } else {
            if !matches!(
                word,
                "alignstack"
                    | "allocsize"
                    | "uwtable"
                    | "vscale_range"
                    | "preallocated"
                    | "denormal_fpenv"
            ) {
                if self.ends_attributes(place) {
                    return Ok(false);
                }
                self.warn_unknown("attribute", keyword);
                list.flags |= FunctionFlags::UNKNOWN;
            }
            self.bump();
            if self.eat(TokenKind::Equal) {
                self.bump();
            }
            self.skip_parentheses()?;
        }
        Ok(true)
    }

    /// Whether a word that is no known attribute starts whatever follows the attributes.
    fn ends_attributes(&self, place: AttrPlace) -> bool {
        let word = self.spelling();
        match place {
            AttrPlace::Group => false,
            _ if self.at_use_list_order() => true,
            AttrPlace::Call => word == "to" || self.starts_line(),
            AttrPlace::Function => {
                matches!(
                    word,
                    "section"
                        | "partition"
                        | "comdat"
                        | "prefalign"
                        | "gc"
                        | "prefix"
                        | "prologue"
                        | "personality"
                ) || self.starts_line()
            }
        }
    }

    fn memory(&mut self) -> Parsed<MemoryEffects> {
        let (mut effects, mut unknown) = (MemoryEffects::NONE, Access::empty());
        self.expect(TokenKind::LeftParen)?;
        if self.at(TokenKind::RightParen) {
            return Err(self.expected("`none`, `read`, `write` or `readwrite`"));
        }
        self.list(TokenKind::RightParen, |p| {
            let first = p.token;
            let name = p.eat_field_name();
            let access = match p.word() {
                "none" => Access::empty(),
                "read" => Access::READ,
                "write" => Access::WRITE,
                "readwrite" => Access::all(),
                _ => return Err(p.expected("`none`, `read`, `write` or `readwrite`")),
            };
            p.bump();
            match Location::ALL.into_iter().find(|location| location.keyword() == name) {
                Some(Location::Other) => effects = MemoryEffects::everywhere(access),
                Some(location) => effects = effects.with(location, access),
                None if name == Some("target_mem") => effects = effects.with_target(access),
                None => {
                    p.warn(first.range(), "unknown memory location, taken to be any memory".into());
                    unknown |= access;
                }
            }
            Ok(())
        })?;
        Ok(effects | MemoryEffects::everywhere(unknown))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AttrPlace {
    Function,
    Call,
    Group,
}

/// `earlier` and `later` together, where a later `allockind` replaces an earlier one.
fn overlaid(earlier: FunctionFlags, later: FunctionFlags) -> FunctionFlags {
    later | if later.intersects(ALLOCATOR) { earlier - ALLOCATOR } else { earlier }
}

/// What a function attribute from before LLVM 16 leaves possible.
pub fn old_memory_keyword(word: &str) -> Option<MemoryEffects> {
    let only = |location| MemoryEffects::only(location, Access::all());
    Some(match word {
        "readnone" => MemoryEffects::NONE,
        "readonly" => MemoryEffects::everywhere(Access::READ),
        "writeonly" => MemoryEffects::everywhere(Access::WRITE),
        "argmemonly" => only(Location::Argument),
        "inaccessiblememonly" => only(Location::Inaccessible),
        "inaccessiblemem_or_argmemonly" => only(Location::Argument) | only(Location::Inaccessible),
        _ => return None,
    })
}

/// The function attributes that take no argument. Those that no analysis reads have no flag.
pub(super) fn function_flag(word: &str) -> Option<FunctionFlags> {
    Some(match word {
        "nofree" => FunctionFlags::NOFREE,
        "nounwind" => FunctionFlags::NOUNWIND,
        "noreturn" => FunctionFlags::NORETURN,
        "willreturn" => FunctionFlags::WILLRETURN,
        "nosync" => FunctionFlags::NOSYNC,
        "norecurse" => FunctionFlags::NORECURSE,
        "nocallback" => FunctionFlags::NOCALLBACK,
        "mustprogress" => FunctionFlags::MUSTPROGRESS,
        "convergent" => FunctionFlags::CONVERGENT,
        "returns_twice" => FunctionFlags::RETURNS_TWICE,
        "naked" => FunctionFlags::NAKED,
        "null_pointer_is_valid" => FunctionFlags::NULL_POINTER_IS_VALID,
        "nobuiltin" => FunctionFlags::NOBUILTIN,
        "builtin" => FunctionFlags::BUILTIN,
        "optnone" => FunctionFlags::OPTNONE,
        "strictfp" => FunctionFlags::STRICTFP,
        "presplitcoroutine" => FunctionFlags::PRESPLIT_COROUTINE,
        "noipa" => FunctionFlags::NO_IPA,
        "sanitize_memory" => FunctionFlags::SANITIZE_MEMORY,
        "nocreateundeforpoison" => FunctionFlags::NO_NEW_POISON,
        "alwaysinline"
        | "flatten"
        | "nooutline"
        | "cold"
        | "hot"
        | "inlinehint"
        | "noinline"
        | "minsize"
        | "optsize"
        | "optdebug"
        | "jumptable"
        | "optforfuzzing"
        | "noduplicate"
        | "nomerge"
        | "noimplicitfloat"
        | "nonlazybind"
        | "noredzone"
        | "noprofile"
        | "skipprofile"
        | "nocf_check"
        | "nodivergencesource"
        | "speculatable"
        | "ssp"
        | "sspreq"
        | "sspstrong"
        | "safestack"
        | "shadowcallstack"
        | "speculative_load_hardening"
        | "hybrid_patchable"
        | "fn_ret_thunk_extern"
        | "coro_elide_safe"
        | "coro_only_destroy_when_complete"
        | "nosanitize_bounds"
        | "nosanitize_coverage"
        | "disable_sanitizer_instrumentation" => FunctionFlags::empty(),
        _ if word.starts_with("sanitize_") => FunctionFlags::empty(),
        _ => return None,
    })
}
