//! What keeps facts from being proved, ranked by how many.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use attrium_analysis::{Defect, Obstacle};
use attrium_db::queries::{called_definitions, deduction, facts, prepared};
use attrium_db::{Db, Symbol};
use attrium_ir::SymbolId;
use rustc_hash::FxHashSet;

use super::cause_graph::{Cost, Root, costs};
use super::wording::{self, DefinitionKind, definition_kind};
use crate::attributes::{Place, function_attributes};
use crate::{Function, Instruction, Result, Snapshot};

/// One root cause of facts that are not proved and may well be true.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocker {
    /// What it is.
    pub kind: BlockerKind,
    /// The function that it is, or is in.
    pub function: Function,
    /// `None` if it is the whole function.
    pub instruction: Option<Instruction>,
    /// How many facts it defeats, alone or with other blockers.
    pub facts: usize,
    /// How many of those nothing else is known to defeat.
    pub sole_facts: usize,
    /// For a declaration, the `declare` to [assume](crate::Database::assume), if it is true.
    pub assumption: Option<String>,
}

/// What a [`Blocker`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockerKind {
    /// A function that is only declared.
    Declaration,
    /// A weak or ODR body, which the linker may replace.
    ReplaceableBody,
    /// A function with an error.
    BrokenBody,
    /// A body that does not show all that it does, such as a `naked` one.
    HiddenBody,
    /// A call whose [targets](Snapshot::call_targets) are not certain.
    IndirectCall,
    /// Inline assembly.
    Assembly,
    /// A pointer that is passed through `...` and cannot be followed.
    VariadicArgument,
    /// A loop that is not known to end.
    Loop,
    /// A recursive call that is not known to end.
    Recursion,
}

impl BlockerKind {
    /// Its name in JSON, such as `indirect-call`.
    pub fn keyword(self) -> &'static str {
        self.words().0
    }

    /// What is wrong, as a lower-case phrase.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    /// What would remove it, as a lower-case sentence.
    pub fn remedy(self) -> &'static str {
        self.words().2
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        const ON_THE_CALL: &str = "write what is true of it as attributes on the call";
        match self {
            Self::Declaration => (
                "declaration",
                "only declared",
                "link its definition, or declare what is true of it",
            ),
            Self::ReplaceableBody => (
                "replaceable-body",
                "the linker may replace its body",
                "`--as-written` would look inside",
            ),
            Self::BrokenBody => ("broken-body", "it has errors", "fix them"),
            Self::HiddenBody => (
                "hidden-body",
                "its body does not show all that it does",
                "write what is true of it as attributes in its header",
            ),
            Self::IndirectCall => (
                "indirect-call",
                "a call with an unknown target",
                "list its targets in `!callees`, or write what is true of them on the call",
            ),
            Self::Assembly => ("assembly", "inline assembly", ON_THE_CALL),
            Self::VariadicArgument => {
                ("variadic-argument", "a variadic argument that is not followed", ON_THE_CALL)
            }
            Self::Loop => (
                "loop",
                "a loop that is not known to end",
                "write `willreturn` on the function, if it ends",
            ),
            Self::Recursion => (
                "recursion",
                "a recursion that is not known to end",
                "write `willreturn` on the function, if it ends",
            ),
        }
    }
}

impl Snapshot {
    /// The root causes of the facts that `functions` lack, the costliest first.
    ///
    /// The facts are `nofree`, `norecurse`, `nosync`, `nounwind`, `willreturn` and `readonly` of a function, and
    /// `captures(none)`, `readonly` and `nofree` of a pointer parameter. One that the code plainly defeats, as a
    /// store does `readonly`, counts for no blocker.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "
    ///     declare void @log(ptr) nounwind willreturn nosync nocallback memory(read)
    ///     define void @f(ptr %p) { call void @log(ptr %p) ret void }
    ///     declare ptr @find(ptr) nounwind willreturn nosync nocallback
    ///     define void @g(ptr %p) { call ptr @find(ptr %p) ret void }")?;
    /// let worst = db.blockers(&db.functions(module)?)?.remove(0);
    /// assert_eq!((db.function_name(worst.function)?.as_str(), worst.facts), ("find", 5));
    /// db.assume(module, &worst.assumption.unwrap())?;
    /// assert_eq!(db.blockers(&db.functions(module)?)?, []);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn blockers(&self, functions: &[Function]) -> Result<Vec<Blocker>> {
        self.map_functions(functions, |db, function| {
            db.read_function(function, |db, it| {
                _ = (function_attributes(db, it), deduction(db, it))
            })
        })?;
        let symbols = self.symbols_of(functions)?;
        let costs = self.read(|db| {
            costs(db, &symbols.iter().map(|&it| Symbol::of(db, it)).collect::<Vec<_>>())
        })?;
        let (state, mut found) = (self.db.state(), Vec::new());
        for Cost { root, facts, sole_facts, defects } in costs {
            let (Root::Callee(symbol) | Root::Code(symbol, ..)) = root;
            let Some(function) = self.function_handle(symbol) else { continue };
            let (kind, inst) = self.read_function(function, |db, it| describe(db, it, root))?;
            let owner = self.function_version(function)?;
            let assumption = match kind {
                BlockerKind::Declaration => {
                    let name = self.function_name(function)?.to_string();
                    self.read_function(function, |db, it| assumption(db, it, &name, &defects))?
                }
                _ => None,
            };
            let place = (&state.node(symbol).name, &state.module_of(symbol).name, inst);
            let instruction = inst.map(|inst| owner.instruction(inst));
            found.push((
                (Reverse((facts, sole_facts)), place, kind.keyword()),
                Blocker { kind, function, instruction, facts, sole_facts, assumption },
            ));
        }
        found.sort_by_key(|it| it.0);
        Ok(found.into_iter().map(|it| it.1).collect())
    }

    /// Whether one of `functions`, or one that they call at any depth, has a body that only
    /// [`set_as_written`](crate::Database::set_as_written) would look inside.
    pub fn reaches_replaceable_body(&self, functions: &[Function]) -> Result<bool> {
        let mut pending = self.symbols_of(functions)?;
        let mut seen: FxHashSet<_> = pending.iter().copied().collect();
        self.read(|db| {
            while let Some(function) = pending.pop().map(|it| Symbol::of(db, it)) {
                let Some(facts) = &facts(db, function).function else { continue };
                if facts.is_replaceable {
                    return true;
                }
                let callees = called_definitions(db, function).iter().copied();
                pending.extend(callees.filter(|&it| seen.insert(it)));
            }
            false
        })
    }

    pub(crate) fn symbols_of(&self, functions: &[Function]) -> Result<Vec<SymbolId>> {
        functions.iter().map(|&function| self.function_symbol(function)).collect()
    }
}

fn describe(
    db: &dyn Db,
    function: Symbol,
    root: Root,
) -> (BlockerKind, Option<attrium_ir::InstId>) {
    let Root::Code(_, inst, obstacle) = root else {
        let kind = match definition_kind(db, function) {
            DefinitionKind::Known | DefinitionKind::Declared => BlockerKind::Declaration,
            DefinitionKind::Broken => BlockerKind::BrokenBody,
            DefinitionKind::Replaceable => BlockerKind::ReplaceableBody,
            DefinitionKind::Hidden => BlockerKind::HiddenBody,
        };
        return (kind, None);
    };
    let kind = match obstacle {
        Obstacle::IndirectCall => BlockerKind::IndirectCall,
        Obstacle::Assembly => BlockerKind::Assembly,
        Obstacle::VariadicArgument => BlockerKind::VariadicArgument,
        Obstacle::Loop => BlockerKind::Loop,
        Obstacle::Recursion => BlockerKind::Recursion,
    };
    (kind, prepared(db, function).and_then(|prepared| prepared.original(inst)))
}

/// A `declare` with the promises that rule out `defects`.
fn assumption(db: &dyn Db, callee: Symbol, name: &str, defects: &[Defect]) -> Option<String> {
    let ty = &facts(db, callee).function.as_ref()?.header.ty;
    // To keep a callee from the pointers behind a parameter, it would have to be promised not to read it at all.
    let plausible = defects.iter().filter(|defect| !matches!(defect, Defect::Stored(..)));
    let promises: Vec<_> =
        plausible.filter_map(|&it| wording::promise(db, callee, it, false)).collect();
    let at = |place: Place| {
        let words: BTreeSet<_> =
            promises.iter().filter(|it| it.0 == place).map(|it| it.1).collect();
        words.into_iter().map(|word| format!(" {word}")).collect::<String>()
    };
    let params =
        (0..).zip(&ty.params).map(|(index, ty)| format!("{ty}{}", at(Place::Parameter(index))));
    let params: Vec<_> = params.chain(ty.variadic.then(|| "...".to_owned())).collect();
    let text =
        format!("declare {} {name}({}){}", ty.result, params.join(", "), at(Place::Function));
    (!promises.is_empty()).then_some(text)
}
