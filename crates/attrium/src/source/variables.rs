//! The variables in scope at an instruction, and the value that each holds there.

use std::iter::successors;

use attrium_db::{Db, Symbol, queries};
use attrium_ir::debug::Bound;
use attrium_ir::{BlockId, Index, InstFlags, InstId, Op, Type, UseLists, Value, VerifiedBody};
use la_arena::Idx;
use rustc_hash::{FxHashMap, FxHashSet};

use super::debug_body::{
    Binding, CopyId, DebugBody, Expression, LocalVariable, PlaceId, ScopeId, debug_body,
};
use super::range::integer_bits;
use super::types::{SourceType, TypeKind};
use crate::{Instruction, Result, Snapshot};

/// The search for the assignment that reaches an instruction gives up after this many blocks.
const MOST_BLOCKS: usize = 1024;

/// A local variable or a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: SourceType,
    /// The line that declares it; zero if that is not known.
    pub line: u32,
    /// Whether it is a parameter.
    pub is_parameter: bool,
}

impl Variable {
    fn of(it: &LocalVariable) -> Self {
        let is_parameter = it.argument.is_some();
        Self { name: it.name.clone(), ty: it.ty.clone(), line: it.line, is_parameter }
    }
}

/// What a value of the IR is to a [`Variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VariableRole {
    /// The variable is kept there.
    Address,
    /// It is loaded from the variable's address. For an aggregate, it may be only the first part.
    Read,
    /// The variable, or its first part, is given it.
    Assigned,
}

pub(super) type VariableId = Idx<LocalVariable>;

/// Which variable a name means at each place.
pub(super) struct Visibility<'a> {
    debug: &'a DebugBody,
    declared: FxHashMap<(CopyId, ScopeId), Vec<VariableId>>,
}

impl<'a> Visibility<'a> {
    pub fn new(debug: &'a DebugBody) -> Self {
        let mut declared = FxHashMap::<_, Vec<_>>::default();
        for (id, variable) in debug.variables.iter().filter(|(_, it)| !it.name.is_empty()) {
            declared.entry((debug.copy_of(variable.place), variable.scope)).or_default().push(id);
        }
        Self { debug, declared }
    }

    /// The innermost first, with those that others hide.
    fn around(&self, place: PlaceId) -> impl Iterator<Item = VariableId> {
        let debug = self.debug;
        let scopes = successors(Some(debug.places[place].scope), |&it| debug.scopes[it].parent);
        let declared = scopes.filter_map(move |it| self.declared.get(&(debug.copy_of(place), it)));
        // A block of C has variables that are declared further down.
        declared.flat_map(|all| all.iter().rev().copied()).filter(move |&id| {
            let variable = &debug.variables[id];
            variable.argument.is_some() || !debug.precedes(place, variable.place)
        })
    }

    pub fn lookup(&self, place: PlaceId, name: &str) -> Option<VariableId> {
        self.around(place).find(|&id| self.debug.variables[id].name == name)
    }
}

/// Where an integer or a pointer is kept.
#[derive(Default)]
pub(super) struct Storage {
    /// The address that it has for its whole life.
    pub address: Option<Value>,
    /// Every change to it, each with the instruction after it, in order. Empty if some cannot be seen.
    pub assignments: Vec<(InstId, Bound)>,
    /// Code reads it by loading it. Otherwise code uses the values that were assigned, as rustc's does where it
    /// stores a variable only for the debugger.
    pub is_loaded: bool,
}

/// A body with its debug information.
#[derive(Clone, Copy)]
pub(super) struct Described<'db> {
    pub debug: &'db DebugBody,
    pub body: &'db VerifiedBody,
    pub uses: &'db UseLists,
}

impl<'db> Described<'db> {
    /// `None` if LLVM has optimised the body. Its passes move instructions under conditions that the source line is
    /// not under, and change the bits of a value that no user needs, so a range in the IR is none of a variable.
    pub fn unoptimised(db: &'db dyn Db, function: Symbol) -> Option<Self> {
        let debug = debug_body(db, function)?;
        let is_promoted = |variable: &LocalVariable| {
            let function = debug.copies[debug.copy_of(variable.place)].function;
            debug.functions[function].is_optimised
                && variable.bindings.iter().any(|binding| !binding.is_declare)
        };
        queries::body(db, function).filter(|_| !debug.variables.values().any(is_promoted))?;
        let body = queries::lowered(db, function)?.body.as_ref()?;
        Some(Self { debug, body, uses: queries::use_lists(db, function)? })
    }

    pub fn storage(self, variable: &LocalVariable) -> Storage {
        let is_pointer = matches!(variable.ty.kind, TypeKind::Pointer | TypeKind::Reference);
        let is_whole = |ty: &Type| match integer_bits(&variable.ty) {
            Some(bits) => *ty == Type::Int(bits),
            None => is_pointer && ty.is_pointer(),
        };
        let bindings = &variable.bindings;
        if bindings.iter().all(|binding| !binding.is_declare) {
            let assignment = |binding: &Binding| match binding.expression {
                Expression::Empty => (binding.before, binding.bound),
                _ => (binding.before, Bound::Other),
            };
            return Storage {
                assignments: bindings.iter().map(assignment).collect(),
                ..Storage::default()
            };
        }
        let is_same = |it: &Binding| {
            it.is_declare && it.expression == Expression::Empty && it.bound == bindings[0].bound
        };
        let (Bound::Local(address), true) = (bindings[0].bound, bindings.iter().all(is_same))
        else {
            return Storage::default();
        };
        let mut storage = Storage { address: Some(address), ..Storage::default() };
        let mut is_in_sight = matches!(self.body.definition(address), Some((Op::Alloca { .. }, _)));
        for used in self.uses.of(address) {
            let inst = &self.body.insts[used.user];
            match (inst.op, self.body.operands(used.user)) {
                _ if inst.flags.contains(InstFlags::VOLATILE) => is_in_sight = false,
                (Op::Load { .. }, _) => storage.is_loaded = true,
                (Op::Store { .. }, &[value, _])
                    if used.operand == 1 && is_whole(self.body.type_of(value)) =>
                {
                    storage
                        .assignments
                        .push((InstId::at(used.user.index() + 1), Bound::Local(value)));
                }
                _ => is_in_sight = false,
            }
        }
        storage.assignments.retain(|_| is_in_sight);
        storage.assignments.sort_by_key(|&(after, _)| after);
        storage
    }

    /// What the variable holds just before `inst`, if the last assignment on every path there is of that value.
    ///
    /// The value cannot have been computed again since. It dominates those assignments, so there would then be a
    /// path from the entry through its definition to `inst` with none of them.
    pub fn held(self, storage: &Storage, inst: InstId) -> Option<Bound> {
        let (body, assignments) = (self.body, &storage.assignments);
        let last_up_to = |end: InstId| {
            let &(at, bound) =
                assignments[..assignments.partition_point(|it| it.0 <= end)].last()?;
            (body.insts[at].block == body.insts[end].block).then_some(bound)
        };
        let block = body.insts[inst].block;
        if let Some(bound) = last_up_to(inst) {
            return Some(bound);
        }
        if let [(only, bound)] = assignments[..] {
            let home = body.insts[only].block;
            return (home != block && body.flow.dominators.dominates(home, block)).then_some(bound);
        }
        let (mut found, mut seen, mut pending) =
            (None, FxHashSet::<BlockId>::default(), vec![block]);
        while let Some(block) = pending.pop() {
            if block == body.entry() || seen.len() > MOST_BLOCKS {
                return None;
            }
            for &from in body.flow.cfg.predecessors(block).iter().filter(|&&from| seen.insert(from))
            {
                match last_up_to(body.terminator(from)) {
                    Some(bound) if *found.get_or_insert(bound) != bound => return None,
                    Some(_) => {}
                    None => pending.push(from),
                }
            }
        }
        found
    }
}

impl Snapshot {
    /// The local variables and parameters that the source could name at the instruction, the innermost first. For
    /// inlined code, they are those of its innermost frame. This runs no analysis.
    pub fn variables_in_scope(&self, instruction: Instruction) -> Result<Vec<Variable>> {
        let debug = self.read_body(instruction.owner, debug_body)?;
        let Some((debug, place)) = debug.and_then(|it| Some((it, it.place_of(instruction.id)?)))
        else {
            return Ok(Vec::new());
        };
        let (visibility, mut names) = (Visibility::new(debug), FxHashSet::default());
        let variables = visibility.around(place).map(|id| &debug.variables[id]);
        Ok(variables.filter(|it| names.insert(&it.name)).map(Variable::of).collect())
    }

    /// The named variables that debug information ties to a value, and how. This runs no analysis.
    pub fn value_variables(&self, value: crate::Value) -> Result<Vec<(Variable, VariableRole)>> {
        let found = self.read_body(value.owner, |db, function| {
            let debug = debug_body(db, function)?;
            let (body, uses) = (queries::body(db, function)?, queries::use_lists(db, function)?);
            let loaded_from = match body.definition(value.id) {
                Some((Op::Load { .. }, &[address])) => Some(address),
                _ => None,
            };
            let stores = uses.of(value.id).iter().filter(|used| {
                used.operand == 0 && matches!(body.insts[used.user].op, Op::Store { .. })
            });
            let stored_to: Vec<_> = stores.map(|used| body.operands(used.user)[1]).collect();
            let role = |binding: &Binding| match (binding.bound, binding.is_declare) {
                _ if binding.expression != Expression::Empty => None,
                (Bound::Local(it), true) if it == value.id => Some(VariableRole::Address),
                (Bound::Local(it), true) if loaded_from == Some(it) => Some(VariableRole::Read),
                (Bound::Local(it), true) if stored_to.contains(&it) => Some(VariableRole::Assigned),
                (Bound::Local(it), false) if it == value.id => Some(VariableRole::Assigned),
                _ => None,
            };
            let named = debug.variables.values().filter(|it| !it.name.is_empty());
            let tied =
                |it: &LocalVariable| Some((Variable::of(it), it.bindings.iter().find_map(role)?));
            Some(named.filter_map(tied).collect())
        })?;
        Ok(found.unwrap_or_default())
    }
}
