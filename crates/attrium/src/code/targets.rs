//! Which functions one call may run.

use attrium_db::queries::{likely_targets, prepared};

use crate::{Function, Instruction, Result, Snapshot};

/// The functions that a call runs, or is likely to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallTargets {
    /// In name order, with aliases and links followed.
    pub functions: Vec<Function>,
    /// Whether it is proved that the call runs one of them. If not, they are a guess, on which no fact rests: the
    /// functions of the call's type that the program puts where the call takes its target from.
    pub is_certain: bool,
}

impl Snapshot {
    /// `None` unless `call` is a call in a valid function. A guess reads every function of the module, and of those
    /// [linked](crate::Database::set_linked) with it.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "
    ///     declare void @free(ptr)
    ///     define void @init(ptr %hooks) { store ptr @free, ptr %hooks ret void }
    ///     define void @drop(ptr %hooks) { %f = load ptr, ptr %hooks call void %f(ptr null) ret void }")?;
    /// let call = db.instructions(db.function(module, "drop")?.unwrap())?[1];
    /// let targets = db.call_targets(call)?.unwrap();
    /// assert_eq!(targets.functions, [db.function(module, "free")?.unwrap()]);
    /// assert!(!targets.is_certain);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn call_targets(&self, call: Instruction) -> Result<Option<CallTargets>> {
        let found = self.read_body(call.owner, |db, function| {
            let prepared = prepared(db, function)?;
            let inst = prepared.promoted(call.id);
            let targets = &prepared.call(prepared.body.insts[inst].op.call()?).targets;
            Some(match targets.is_empty() {
                true => (likely_targets(db, function, inst), false),
                false => (targets.iter().map(|target| target.symbol).collect(), true),
            })
        })?;
        Ok(found.map(|(mut symbols, is_certain)| {
            self.db.state().sort_by_name(&mut symbols);
            symbols.dedup();
            let functions = symbols.into_iter().filter_map(|it| self.function_handle(it)).collect();
            CallTargets { functions, is_certain }
        }))
    }
}
