//! What a global name promises without a look at any body: its written attributes, the intrinsic and
//! library tables, and whether its definition is the one that will run.

pub mod floats;
pub mod intrinsics;
pub(crate) mod library;
mod signature;

use std::sync::Arc;

use attrium_domain::{Alignment, PointerUsage, Usage};
use attrium_ir::{
    DataLayout, FunctionAttrs, FunctionFlags, FunctionHeader, FunctionType, Initializer, Linkage,
    SymbolHeader, SymbolId, SymbolKind, ValueAttrs,
};
use smol_str::SmolStr;

use self::floats::FloatOperation;
use self::intrinsics::{Intrinsic, ListOperation};
use self::library::LibraryFunction;
use crate::prepare::supplies::{Held, Pointers};
use crate::summary::{Behavior, Summary};

/// The module-wide settings that decide what a symbol promises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleTraits {
    /// The `SemanticInterposition` module flag: a definition that is not `dso_local` can be replaced.
    pub semantic_interposition: bool,
    /// The `eh-asynch` module flag: C++ handlers catch hardware faults too.
    pub has_asynchronous_exceptions: bool,
    /// Take every body to be the one that runs, although the linker may pick another.
    pub as_written: bool,
    /// The same for ODR bodies alone, all of which come from one definition in the source.
    pub trusts_odr: bool,
    pub triple: SmolStr,
    /// The width of `size_t`.
    pub pointer_bits: u32,
}

impl ModuleTraits {
    /// The widest atomic access that needs no lock on any processor of the target.
    pub(crate) fn lock_free_bytes(&self) -> u32 {
        let is_any = |names: &[&str]| names.iter().any(|name| self.triple.starts_with(name));
        if is_any(&["aarch64", "arm64"]) {
            16
        } else if is_any(&["i586", "i686", "armv7", "wasm"]) {
            8
        } else {
            self.pointer_bits / 8
        }
    }
}

impl Default for ModuleTraits {
    fn default() -> Self {
        Self {
            semantic_interposition: false,
            has_asynchronous_exceptions: false,
            as_written: false,
            trusts_odr: false,
            triple: SmolStr::default(),
            pointer_bits: 64,
        }
    }
}

/// How often an analysis calls [`Symbols::stop_if_cancelled`].
pub(crate) const BLOCKS_BETWEEN_CHECKS: usize = 64;

/// The rest of the module, as [`prepare`](crate::prepare) sees it.
pub trait Symbols {
    fn facts(&self, symbol: SymbolId) -> &SymbolFacts;
    fn initializer(&self, symbol: SymbolId) -> Option<&Initializer>;
    fn data_layout(&self) -> &DataLayout;

    /// All that a variable is ever given, if that is in sight and includes an address that leads to code.
    fn held(&self, _variable: SymbolId) -> Option<&Held> {
        None
    }

    /// The function that is being prepared and what the others pass it, on the same terms.
    fn passed(&self) -> Option<(SymbolId, &[Pointers])> {
        None
    }

    /// Whether the module only calls a declaration, and marks each of the calls `nocallback`.
    fn never_calls_back(&self, _declaration: SymbolId) -> bool {
        false
    }

    /// Unwinds if an edit is waiting, which a long analysis must not hold up.
    fn stop_if_cancelled(&self) {}
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolFacts {
    pub object: ObjectFacts,
    /// The symbol that this one is certain to stand for: an alias's target, or a linked definition.
    pub forwards_to: Option<SymbolId>,
    pub function: Option<Arc<FunctionFacts>>,
    /// Its name, if it is an intrinsic that the module calls without declaring it.
    pub undeclared_intrinsic: Option<SmolStr>,
}

/// A symbol as a piece of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ObjectFacts {
    /// Its memory is never written.
    pub is_constant: bool,
    /// It is constant, and its initializer is the one that the program will see.
    pub has_known_contents: bool,
    pub is_nonnull: bool,
    /// It is a variable or a function of its own, that no other such symbol can overlap.
    pub is_distinct: bool,
    /// It is a variable, and so an allocation of its own, as an alias is not.
    pub is_variable: bool,
    /// How many bytes it is certain to have.
    pub size: u32,
    pub align: Alignment,
}

#[derive(Debug, PartialEq, Eq)]
pub struct FunctionFacts {
    pub header: Arc<FunctionHeader>,
    /// What any call may rely on.
    pub declared: Summary,
    /// The same and more, for a call that may take the name to be the library's function.
    pub builtin: Option<Summary>,
    pub intrinsic: Option<Intrinsic>,
    /// The argument that says whether an intrinsic's access is volatile.
    pub volatile_flag: Option<usize>,
    pub(crate) list_operation: Option<ListOperation>,
    pub is_definition: bool,
    /// Its body is the code that will run, so what is deduced from it holds for its callers.
    pub is_exact: bool,
    /// The linker may pick another body.
    pub is_replaceable: bool,
    /// It is in the table of intrinsics or of library functions, and maps no memory.
    pub is_known: bool,
    pub is_unlisted_intrinsic: bool,
    pub is_local: bool,
    /// It is local, and has no name by which the optimiser or the code generator adds calls.
    pub has_callers_in_sight: bool,
    pub returns_twice: bool,
    pub(crate) is_named_calloc: bool,
    pub(crate) float_operation: Option<FloatOperation>,
    /// It is `copysign`, whose result shows the sign even of a NaN.
    pub(crate) copies_sign: bool,
    /// As a personality, it can run handlers after a hardware fault.
    pub catches_faults: bool,
    pub(crate) starts_coroutine: bool,
    pub(crate) shares_slots: bool,
}

impl SymbolFacts {
    /// The facts of an undeclared intrinsic, whose type is that of its call.
    pub(crate) fn of_intrinsic(name: &str, ty: FunctionType) -> Self {
        let function = FunctionHeader {
            params: vec![ValueAttrs::NONE; ty.params.len()].into(),
            ty,
            calling_convention: 0,
            attrs: FunctionAttrs::default(),
            result: ValueAttrs::NONE,
            callbacks: Box::default(),
            has_prologue: false,
        };
        let header = SymbolHeader {
            linkage: Linkage::External,
            dso_local: false,
            unnamed_addr: false,
            address_space: 0,
            is_definition: false,
            kind: SymbolKind::Function(Arc::new(function)),
        };
        Self::new(name, Some(&header), &ModuleTraits::default(), None)
    }

    /// `header` is `None` for a name that is undefined, defined twice or broken.
    pub fn new(
        name: &str,
        header: Option<&SymbolHeader>,
        traits: &ModuleTraits,
        linked_definition: Option<SymbolId>,
    ) -> Self {
        let is_intrinsic = header.is_none() && name.starts_with("llvm.");
        let mut facts = Self {
            object: ObjectFacts::default(),
            forwards_to: None,
            function: None,
            undeclared_intrinsic: is_intrinsic.then(|| name.into()),
        };
        let Some(header) = header else { return facts };
        let is_interposable = matches!(header.linkage, Linkage::Weak | Linkage::ExternWeak)
            || (traits.semantic_interposition && !header.dso_local);
        let is_final = header.is_definition && (!is_interposable || traits.as_written);
        // Another copy of an ODR body means the same but may be less optimised, and that of an alias may lead to one.
        let is_sole_copy = matches!(header.linkage, Linkage::External | Linkage::Local);
        let is_trusted = traits.as_written || (traits.trusts_odr && header.linkage == Linkage::Odr);
        let is_exact = is_final && (is_sole_copy || is_trusted);
        facts.object.is_nonnull =
            header.linkage != Linkage::ExternWeak && header.address_space == 0;
        facts.forwards_to = linked_definition;
        match &header.kind {
            SymbolKind::Function(function) => {
                facts.object.is_distinct = is_final && !header.unnamed_addr;
                let is_external = !header.is_definition && linked_definition.is_none();
                let function =
                    FunctionFacts::new(name, header, function, traits, is_exact, is_external);
                facts.function = Some(Arc::new(function));
            }
            SymbolKind::Variable(variable) => {
                facts.object.is_variable = true;
                facts.object.is_constant = variable.is_constant;
                facts.object.has_known_contents =
                    variable.is_constant && is_final && !variable.externally_initialized;
                facts.object.is_distinct = is_final && !header.unnamed_addr;
                let size = variable.size.filter(|_| header.linkage != Linkage::ExternWeak);
                facts.object.size = size.map_or(0, |size| size.try_into().unwrap_or(u32::MAX));
                // A target may limit the alignment of thread-local storage.
                if !variable.thread_local {
                    facts.object.align = variable.align;
                }
            }
            SymbolKind::Alias(alias) => {
                facts.forwards_to = alias.target.filter(|_| is_exact);
                facts.object.is_nonnull &= alias.target.is_some();
            }
            // The resolver may return anything.
            SymbolKind::IFunc => facts.object.is_nonnull = false,
        }
        facts
    }
}

impl FunctionFacts {
    /// What holds of it without a look at a body, at a call that says nothing of builtins.
    pub fn promised(&self) -> &Summary {
        let is_builtin = !self.header.attrs.flags.contains(FunctionFlags::NOBUILTIN);
        self.builtin.as_ref().filter(|_| is_builtin).unwrap_or(&self.declared)
    }

    fn new(
        name: &str,
        symbol: &SymbolHeader,
        header: &Arc<FunctionHeader>,
        traits: &ModuleTraits,
        is_exact: bool,
        is_external: bool,
    ) -> Self {
        let mut declared = if symbol.is_definition {
            Summary::written_on_definition(header)
        } else {
            Summary::written(header)
        };
        if is_external {
            declared.behavior |= Behavior::NO_SIGNAL_FENCE;
        } else {
            // `nocallback` has no effect on a function of the same program.
            declared.behavior -= Behavior::NOCALLBACK;
        }
        // No attribute rules out a choice, so only an analysis of the body can.
        if let Some(result) = &mut declared.result {
            result.varies = symbol.is_definition;
        }
        let (mut builtin, mut intrinsic, mut is_known) = (None, None, false);
        if is_external && !header.attrs.flags.contains(FunctionFlags::UNKNOWN) {
            if let Some(name) = name.strip_prefix("llvm.") {
                if let Some((kind, known)) = intrinsics::look_up(name, header) {
                    (intrinsic, is_known) = (kind, true);
                    declared.strengthen(&known, false);
                } else if header.ty.result.may_hold_pointer() {
                    // LLVM writes `captures(none)` on some intrinsics whose result is based on the argument.
                    let handed_back = PointerUsage::opaque(Usage::RETURNED);
                    declared.params.iter_mut().for_each(|param| param.usage |= handed_back);
                }
                declared
                    .result
                    .iter_mut()
                    .for_each(|result| result.varies = intrinsics::varies(name));
            } else if let Some(LibraryFunction { summary: mut known, may_map }) =
                library::look_up(name, header, &traits.triple, traits.pointer_bits)
            {
                known.strengthen(&declared, false);
                builtin = Some(known);
                is_known = !header.attrs.flags.contains(FunctionFlags::NOBUILTIN) && !may_map;
            }
        }
        Self {
            header: Arc::clone(header),
            declared,
            builtin,
            intrinsic,
            volatile_flag: name.strip_prefix("llvm.").and_then(intrinsics::volatile_flag),
            list_operation: name
                .strip_prefix("llvm.")
                .filter(|_| is_known)
                .and_then(ListOperation::named),
            is_definition: symbol.is_definition,
            is_exact: is_exact && body_is_all_that_runs(header),
            is_replaceable: symbol.is_definition && !is_exact,
            is_known,
            is_unlisted_intrinsic: !is_known && name.starts_with("llvm."),
            is_local: symbol.linkage == Linkage::Local,
            has_callers_in_sight: symbol.linkage == Linkage::Local
                && !library::may_be_called_by_compiler(name),
            returns_twice: header.attrs.flags.contains(FunctionFlags::RETURNS_TWICE)
                || library::returns_twice(name),
            is_named_calloc: name == "calloc",
            float_operation: FloatOperation::of(name, &header.ty).filter(|_| is_known),
            copies_sign: name.trim_start_matches("llvm.").starts_with("copysign"),
            catches_faults: traits.has_asynchronous_exceptions || library::catches_faults(name),
            starts_coroutine: name.starts_with("llvm.coro.id"),
            shares_slots: name == "llvm.localescape",
        }
    }
}

/// Assembly reaches a naked function's arguments unseen, prologue data is code, a hook's call is added
/// later, and a coroutine that is not yet split keeps its arguments in a frame that does not exist yet.
/// A `builtin` call of a `nobuiltin` function need not run the body, nor need a call of an `allockind` one.
/// `noipa` asks that the body be treated as another module's.
fn body_is_all_that_runs(header: &FunctionHeader) -> bool {
    let hidden = FunctionFlags::NAKED
        | FunctionFlags::NOBUILTIN
        | FunctionFlags::ALLOCATES
        | FunctionFlags::DEALLOCATES
        | FunctionFlags::NO_IPA
        | FunctionFlags::CALLS_HOOKS
        | FunctionFlags::PRESPLIT_COROUTINE
        | FunctionFlags::UNKNOWN;
    !header.attrs.flags.intersects(hidden) && !header.has_prologue
}
