//! The attributes that a C or C++ function could declare. Each follows from gcc's and clang's own definition of it,
//! which asks more than the nearest attribute of LLVM does.

use attrium_db::queries::{deduced_summary, deduction, facts, mentions, prepared};
use attrium_db::{Db, Symbol, debug_nodes};
use attrium_domain::{Access, Captures, Location, MemoryEffects};
use attrium_ir::{FunctionHeader, InstId, Op, Value, ValueFlags};
use rustc_hash::FxHashSet;

use super::function::subprogram_node;
use super::language::Language;
use super::parameters::{Parameter, Passing, Signature};
use super::program::{Definition, Program};
use super::types::TypeKind;
use super::variables::Described;
use crate::{AttributeKind, CapturePart, Function, FunctionAttributes, Result, Snapshot};

/// What a function could declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SuggestionKind {
    /// Its result depends on its arguments' values alone, and a call may be deleted.
    Const,
    /// It may also read memory, and a call may still be deleted.
    Pure,
    /// It never returns.
    NoReturn,
    /// Its result is null or new memory, with no pointers in it.
    Malloc,
    /// It does not keep, return, compare or free a pointer parameter.
    NoEscape,
    /// A parameter could point or refer to `const`.
    ConstPointer,
}

impl SuggestionKind {
    /// The attribute's name, or `const-pointer`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Const => "const",
            Self::Pure => "pure",
            Self::NoReturn => "noreturn",
            Self::Malloc => "malloc",
            Self::NoEscape => "noescape",
            Self::ConstPointer => "const-pointer",
        }
    }
}

/// Something true of a function that its declaration does not say.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Suggestion {
    /// What could be written.
    pub kind: SuggestionKind,
    /// The name of the parameter that it is about, if it is about one.
    pub parameter: Option<String>,
}

impl Program<'_> {
    /// What an exported C or C++ function could declare, and does not yet. It holds of every instance. Templates and
    /// virtual functions get nothing, since it would also bind the instances and overrides that are yet to be written.
    pub fn suggestions(&self, db: &Snapshot, definition: &Definition) -> Result<Vec<Suggestion>> {
        let is_lambda = definition.name.contains("::(") || definition.name.contains('{');
        if !matches!(definition.language, Language::C | Language::Cpp)
            || definition.name == "main"
            || is_lambda
            || !definition.inlined_into.is_empty()
        {
            return Ok(Vec::new());
        }
        let mut instances = Vec::new();
        for &function in &definition.instances {
            let Some(instance) = Instance::of(db, function)? else { return Ok(Vec::new()) };
            instances.push((instance.holding(db)?, instance));
        }
        let Some(((candidates, _), _)) = instances.split_first() else { return Ok(Vec::new()) };
        let mut found = candidates.clone();
        found.retain(|it| instances.iter().all(|(holding, _)| holding.contains(it)));
        let is_const = found.iter().any(|it| it.kind == SuggestionKind::Const);
        found.retain(|it| !(is_const && it.kind == SuggestionKind::Pure));
        found.retain(|it| !instances.iter().any(|(_, instance)| instance.declares(it)));
        Ok(found)
    }
}

struct Instance {
    function: Function,
    is_c: bool,
    signature: Signature,
    known: FunctionAttributes,
    written: FunctionAttributes,
}

impl Instance {
    /// `None` if it gets no suggestions.
    fn of(db: &Snapshot, function: Function) -> Result<Option<Self>> {
        let source = db.source_function(function)?.filter(|it| !it.is_local && !it.is_generic);
        let is_closed = |db: &dyn Db, symbol| {
            let is_exact = facts(db, symbol).function.as_ref().is_some_and(|it| it.is_exact);
            is_exact && !is_virtual(db, symbol)
        };
        let Some(source) = source else { return Ok(None) };
        if !db.read_function(function, is_closed)? {
            return Ok(None);
        }
        let Some(signature) = db.source_signature(function)? else { return Ok(None) };
        let (known, written) = (db.deduce_attrs(function)?, db.written_attrs(function)?);
        Ok(Some(Self { function, is_c: source.language == Language::C, signature, known, written }))
    }

    /// All that holds, written or not.
    fn holding(&self, db: &Snapshot) -> Result<Vec<Suggestion>> {
        let never_returns = self.known.function().holds(AttributeKind::NoReturn);
        let memory = self.visible_memory(db)?.filter(|_| !never_returns).map(|it| it.any());
        let of_function = [
            (SuggestionKind::Const, memory.is_some_and(|it| it.is_empty())),
            (SuggestionKind::Pure, memory.is_some_and(|it| !it.contains(Access::WRITE))),
            (SuggestionKind::NoReturn, never_returns),
            (SuggestionKind::Malloc, !never_returns && self.allocates(db)?),
        ];
        let of_function = of_function.into_iter().filter(|&(_, holds)| holds);
        let mut found =
            Vec::from_iter(of_function.map(|(kind, _)| Suggestion { kind, parameter: None }));
        // Its type must stay that of the pointers that hold it.
        let may_change_type = !is_address_taken(db, self.function)?;
        for (name, parameter, index) in self.pointers() {
            let (attributes, pointee) =
                (&self.known.parameters()[index], parameter.ty.pointee.as_ref());
            let is_kept = attributes.captures().may_capture(CapturePart::ReadProvenance);
            let could_be_const = may_change_type
                && attributes.holds(AttributeKind::ReadOnly)
                && !is_kept
                && pointee.is_some_and(|it| !it.is_const)
                && !parameter.ty.spelling.ends_with("&&")
                && !db.read_function(self.function, |db, it| may_write_by_name(db, it, index))?;
            // Up to version 22, clang takes `noescape` to forbid even a test for null. Since then it forbids a free.
            let kinds = [
                (SuggestionKind::NoEscape, attributes.is_nocapture()),
                (SuggestionKind::ConstPointer, could_be_const),
            ];
            for (kind, _) in kinds.into_iter().filter(|&(_, holds)| holds && attributes.is_nofree())
            {
                found.push(Suggestion { kind, parameter: Some(name.clone()) });
            }
        }
        Ok(found)
    }

    /// The named parameters that point to data, each with its place in the IR.
    fn pointers(&self) -> impl Iterator<Item = (&String, &Parameter, usize)> {
        self.signature.parameters.iter().filter(|it| !it.is_artificial).filter_map(|parameter| {
            let Passing::Direct(index) = parameter.passing else { return None };
            let pointee = parameter.ty.pointee.as_ref()?;
            let is_data =
                pointee.kind != TypeKind::Function && !pointee.spelling.contains("va_list");
            Some((parameter.name.as_ref()?, parameter, index)).filter(|_| is_data)
        })
    }

    /// What a call does to memory that the source can name. `None` if the compiler could not delete a call, or use
    /// one result for two, whatever that is.
    fn visible_memory(&self, db: &Snapshot) -> Result<Option<MemoryEffects>> {
        let function = self.known.function();
        let promises = [AttributeKind::WillReturn, AttributeKind::NoUnwind, AttributeKind::NoSync];
        if self.signature.result.kind == TypeKind::Void
            || !promises.iter().all(|&it| function.holds(it))
        {
            return Ok(None);
        }
        db.read_function(self.function, |db, symbol| {
            let (_, summary) = deduced_summary(db, symbol)?;
            summary.result.as_ref().filter(|result| !result.varies)?;
            let (memory, header) =
                (function.memory().0, &facts(db, symbol).function.as_ref()?.header);
            let through_arguments = memory.get(Location::Argument) & self.visible_access(header);
            let through_arguments = MemoryEffects::only(Location::Argument, through_arguments);
            // A C++ result that is built in place may have a destructor, which would run for a deleted call.
            let is_plain = self.is_c || self.signature.result_pointer.is_none();
            is_plain.then_some(memory.without(Location::Argument) | through_arguments)
        })
    }

    /// What is done through the arguments, apart from the hidden pointers to a struct's copy and to the result.
    fn visible_access(&self, header: &FunctionHeader) -> Access {
        let mut access = if self.signature.is_variadic { Access::all() } else { Access::empty() };
        let parameters = header.ty.params.iter().zip(&header.params).zip(self.known.parameters());
        for ((ty, written), known) in parameters {
            if ty.may_hold_pointer()
                && !written.flags.intersects(ValueFlags::SRET | ValueFlags::BYVAL)
            {
                access |= if ty.is_pointer() { known.access().0 } else { Access::all() };
            }
        }
        access
    }

    /// Whether the result is new memory with no pointers in it, through any depth of wrappers.
    fn allocates(&self, db: &Snapshot) -> Result<bool> {
        if self.signature.result.kind != TypeKind::Pointer
            || !self.known.result().holds(AttributeKind::NoAlias)
        {
            return Ok(false);
        }
        let (mut pending, mut seen, mut has_allocator) =
            (vec![self.function], FxHashSet::default(), false);
        while let Some(function) = pending.pop() {
            let allocation = db.read_function(function, |db, symbol| {
                let name_of = |callee| Symbol::of(db, callee).name(db);
                deduction(db, symbol)?.allocation(prepared(db, symbol)?, name_of)
            })?;
            let (Some(allocation), Some(signature)) = (allocation, db.source_signature(function)?)
            else {
                return Ok(false);
            };
            if !allocation
                .stored_params
                .iter()
                .all(|&it| is_number(signature.parameter_at(it as usize)))
            {
                return Ok(false);
            }
            has_allocator |= allocation.has_allocator;
            for callee in allocation.callees.into_iter().filter(|&callee| seen.insert(callee)) {
                let Some(callee) = db.function_handle(callee) else { return Ok(false) };
                pending.push(callee);
            }
        }
        Ok(has_allocator)
    }

    /// Whether the source says it already, to judge by what clang made of the declaration.
    fn declares(&self, suggestion: &Suggestion) -> bool {
        let function = self.written.function();
        let elsewhere = function.memory().0.get(Location::Other);
        match suggestion.kind {
            SuggestionKind::Const => elsewhere.is_empty(),
            SuggestionKind::Pure => !elsewhere.contains(Access::WRITE),
            SuggestionKind::NoReturn => function.holds(AttributeKind::NoReturn),
            SuggestionKind::Malloc => self.written.result().holds(AttributeKind::NoAlias),
            SuggestionKind::NoEscape => self.pointers().any(|(name, _, index)| {
                suggestion.parameter.as_ref() == Some(name)
                    && self.written.parameters()[index].captures().0 != Captures::ALL
            }),
            SuggestionKind::ConstPointer => false,
        }
    }
}

/// `readonly` is about the argument, in live code. `const` binds the variable, whatever it is given later, and in
/// dead code too.
fn may_write_by_name(db: &dyn Db, function: Symbol, index: usize) -> bool {
    let Some(Described { body, uses, .. }) = Described::unoptimised(db, function) else {
        return false;
    };
    let argument = Value::Param(index as u32);
    let stored = |user: InstId| match (body.insts[user].op, body.operands(user)) {
        (Op::Store { .. }, &[value, address]) => Some((value, address)),
        _ => None,
    };
    let Some((_, slot)) = uses.of(argument).iter().find_map(|it| stored(it.user)) else {
        return false;
    };
    let in_slot = || uses.of(slot).iter().map(|it| it.user);
    let loads = in_slot().filter(|&it| matches!(body.insts[it].op, Op::Load { .. }));
    let mut pending = Vec::from_iter(loads.map(Value::Inst));
    let (mut derived, mut is_handed_on) = (FxHashSet::from_iter([argument]), false);
    while let Some(pointer) = pending.pop() {
        if !derived.insert(pointer) {
            continue;
        }
        for used in uses.of(pointer) {
            match (body.insts[used.user].op, stored(used.user)) {
                (Op::Gep(_), _) => pending.push(Value::Inst(used.user)),
                (Op::Load { .. } | Op::ICmp(_), _) => {}
                (_, Some((_, address))) if address == pointer => return true,
                (_, Some((_, address))) if address == slot => {}
                _ => is_handed_on = true,
            }
        }
    }
    is_handed_on && in_slot().filter_map(stored).any(|(value, _)| !derived.contains(&value))
}

/// Whether a parameter is an integer that is not meant to hold an address.
fn is_number(parameter: Option<&Parameter>) -> bool {
    parameter.is_some_and(|Parameter { ty, .. }| {
        matches!(ty.kind, TypeKind::Signed | TypeKind::Unsigned | TypeKind::Bool)
            && !ty.spelling.to_lowercase().contains("ptr")
    })
}

fn is_virtual(db: &dyn Db, function: Symbol) -> bool {
    let subprogram = subprogram_node(db, debug_nodes(db, function.module(db)), function);
    let declaration = subprogram.and_then(|subprogram| subprogram.child("declaration"));
    declaration.is_some_and(|it| it.word("spFlags").contains("Virtual"))
}

pub(super) fn is_address_taken(db: &Snapshot, function: Function) -> Result<bool> {
    let names = db.names_of(function)?;
    db.read(|db| names.iter().any(|&name| mentions(db, Symbol::of(db, name)).is_address_taken))
}
