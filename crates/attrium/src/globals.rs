//! Which global variables a function uses, and which functions use a private one.

use std::collections::BTreeMap;

use attrium_db::{Symbol, queries};
use attrium_domain::Access;
use attrium_ir::{SymbolId, Type};
use rustc_hash::FxHashSet;

use crate::{Constraint, Function, Module, Name, Result, Snapshot};

/// The global variables that a call of a function may access, other than through its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GlobalAccesses {
    /// In the order of their names.
    pub read: Vec<Name>,
    /// In the order of their names.
    pub written: Vec<Name>,
    /// It may read more, through a pointer of unknown origin or in code that is out of sight.
    pub may_read_others: bool,
    /// The same for writing.
    pub may_write_others: bool,
}

/// A variable of one module that only loads and stores by name can reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrivateGlobal {
    /// All the functions that load from it, in the order of their names.
    pub readers: Vec<Function>,
    /// All that store to it.
    pub writers: Vec<Function>,
    /// What it can hold, if it is only ever accessed as one integer or pointer.
    pub constraint: Constraint,
}

impl Snapshot {
    /// What the live code of `function` and of its callees reads and writes. `None` for a declaration or a broken
    /// function.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "
    ///     @mode = internal global i8 0
    ///     define void @open() { store i8 2, ptr @mode ret void }
    ///     define void @start() { call void @open() ret void }")?;
    /// let accesses = db.global_accesses(db.function(module, "start")?.unwrap())?.unwrap();
    /// assert_eq!((accesses.written[0].as_str(), accesses.may_write_others), ("mode", false));
    ///
    /// let mode = db.private_global(module, "mode")?.unwrap();
    /// assert_eq!(mode.writers, [db.function(module, "open")?.unwrap()]);
    /// assert_eq!(mode.constraint.to_string(), "0..=2");
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn global_accesses(&self, function: Function) -> Result<Option<GlobalAccesses>> {
        self.read_function(function, |db, function| {
            queries::global_accesses(db, function)?;
            let (mut named, mut unnamed) = (BTreeMap::<_, Access>::new(), Access::empty());
            let (mut seen, mut pending) =
                (FxHashSet::from_iter([function.id(db)]), vec![function.id(db)]);
            while let Some(next) = pending.pop() {
                let Some(own) = queries::global_accesses(db, Symbol::of(db, next)) else {
                    unnamed = Access::all();
                    continue;
                };
                own.named.iter().for_each(|(&it, &access)| {
                    *named.entry(self.global_name(it)).or_default() |= access
                });
                unnamed |= own.unnamed;
                pending.extend(own.callees.iter().filter(|&&callee| seen.insert(callee)));
            }
            let with = |wanted| {
                named.iter().filter(|it| it.1.contains(wanted)).map(|it| it.0.clone()).collect()
            };
            Some(GlobalAccesses {
                read: with(Access::READ),
                written: with(Access::WRITE),
                may_read_others: unnamed.contains(Access::READ),
                may_write_others: unnamed.contains(Access::WRITE),
            })
        })
    }

    /// `None` unless the module has a variable of that name, with or without its `@`, that is private.
    pub fn private_global(&self, module: Module, name: &str) -> Result<Option<PrivateGlobal>> {
        let name = attrium_syntax::canonical_name(name.strip_prefix('@').unwrap_or(name));
        let Some(id) = self.module_data(module)?.symbol(&name) else { return Ok(None) };
        self.read(|db| {
            let range = queries::private_global(db, Symbol::of(db, id))?.range.clone();
            let users = queries::mentions(db, Symbol::of(db, id)).functions.iter();
            let users = users.filter_map(|&it| {
                Some((
                    self.function_handle(it)?,
                    queries::global_uses(db, Symbol::of(db, it)).get(&id)?,
                ))
            });
            let ty = users.clone().find_map(|(_, usage)| usage.whole_type()).unwrap_or(&Type::Void);
            Some(PrivateGlobal {
                readers: users.clone().filter(|it| it.1.reads).map(|it| it.0).collect(),
                writers: users.filter(|it| it.1.writes).map(|it| it.0).collect(),
                constraint: Constraint::new(range, ty),
            })
        })
    }

    fn global_name(&self, symbol: SymbolId) -> Name {
        let state = self.db.state();
        let spelling = state.item_of(symbol).and_then(|item| item.spelling());
        Name::global(spelling.as_deref().unwrap_or(&state.node(symbol).name))
    }
}
