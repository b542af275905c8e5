//! Which functions have other facts than before.

use attrium_db::{Db, Symbol, queries};

use crate::attributes::function_attributes;
use crate::{Error, Function, Result, Snapshot};

/// A point in the history of a database, to [compare with](Snapshot::changed_functions). The default is before the
/// first module was added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision(attrium_db::Revision);

/// The answer of [`Snapshot::changed_functions`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedFunctions {
    /// Definitions and declarations, in the order of their modules and then of the text.
    pub functions: Vec<Function>,
    /// The point that was compared. Pass it next time.
    pub revision: Revision,
}

/// Moves when the facts that a function has from its callers do.
#[salsa::tracked(returns(copy))]
fn header_stamp(db: &dyn Db, function: Symbol) -> attrium_db::Revision {
    function_attributes(db, function);
    queries::argument_ranges(db, function);
    attrium_db::revision(db)
}

impl Snapshot {
    /// The functions to ask about again, of those that exist now, after all that has happened since `since`.
    ///
    /// A function that is not listed has the same text, valid handles to its parts, and the same attributes at every
    /// position, ranges, equivalences, contradictions and answers about memory. So do the steps of explanations
    /// that are in it. Offsets, diagnostics, source locations, lists of callers, and what an explanation says of
    /// other functions and their assumptions are not covered.
    ///
    /// One is listed if its text changed, or something that its analyses read, such as a callee's summary. Its own
    /// facts may still be equal. All are listed the first time, which analyses them, and after the database has
    /// dropped what it had computed. Otherwise the cost is that of what the edits reached.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "
    ///     define void @leaf(ptr %p) { ret void }
    ///     define void @caller(ptr %p) { call void @leaf(ptr %p) ret void }
    ///     define void @other() { ret void }")?;
    /// let all = db.changed_functions(attrium::Revision::default())?;
    /// let [leaf, caller, _] = all.functions[..] else { panic!() };
    ///
    /// db.replace_function(leaf, "define void @leaf(ptr %p) { store i8 0, ptr %p ret void }")?;
    /// assert_eq!(db.changed_functions(all.revision)?.functions, [leaf, caller]);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn changed_functions(&self, since: Revision) -> Result<ChangedFunctions> {
        let symbols = self.db.changed_since(since.0, header_stamp).map_err(Error::cancelled)?;
        let mut functions: Vec<_> =
            symbols.into_iter().filter_map(|symbol| self.function_handle(symbol)).collect();
        functions.sort_by_cached_key(|&it| {
            (it.module(), self.function_item(it).ok().map(|it| it.start))
        });
        Ok(ChangedFunctions { functions, revision: Revision(self.db.revision()) })
    }
}
