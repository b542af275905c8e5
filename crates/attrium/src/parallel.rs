//! Whole-module work on all of rayon's threads. The answers are those of a single thread.

use attrium_db::queries::FunctionSummaries;
use attrium_db::{BottomUp, Db, Symbol};

use crate::body::FunctionVersion;
use crate::{Database, Error, Function, Result, Snapshot};

impl Database {
    /// Does the work behind the attributes and the diagnostics of `functions`, on the threads of the current rayon
    /// pool and a few megabytes of text at a time. It keeps few of the parsed bodies, which are most of the memory of
    /// a large module, so it suits a batch run. No answer changes, but a later edit or a question about the inside of
    /// a body parses again what it needs.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "define void @f(ptr %p) { ret void }")?;
    /// let functions = db.functions(module)?;
    /// db.summarise_in_bounded_memory(&functions)?;
    /// assert!(db.deduce_attrs(functions[0])?.parameters()[0].is_nocapture());
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn summarise_in_bounded_memory(&mut self, functions: &[Function]) -> Result<()> {
        let symbols = self.symbols_of(functions)?;
        self.writer()?.summarise_in_waves(&symbols).map_err(Error::cancelled)
    }
}

impl Snapshot {
    /// Calls `ask` for each of `functions` on the threads of the current rayon pool, and returns the
    /// answers in the same order. Their callees are summarised first, in parallel too, so this is the
    /// fastest way to ask about a whole module.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "define void @f() { ret void } define void @g() { ret }")?;
    /// let broken = db.map_functions(&db.functions(module)?, |db, function| db.is_broken(function))?;
    /// assert_eq!(broken, [false, true]);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn map_functions<T: Send>(
        &self,
        functions: &[Function],
        ask: impl Fn(&Snapshot, Function) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.map_functions_after::<FunctionSummaries, T>(functions, ask)
    }

    /// As [`read_body`](Self::read_body), for a question about ranges or equivalences.
    pub(crate) fn read_values<'db, T>(
        &'db self,
        owner: FunctionVersion,
        read: impl FnOnce(&'db dyn Db, Symbol) -> T,
    ) -> Result<T> {
        self.db.prefetch_values(self.function_symbol(owner.function)?).map_err(Error::cancelled)?;
        self.read_body(owner, read)
    }

    /// Runs the analysis `A` on all threads.
    pub(crate) fn prefetch<A: BottomUp>(&self, functions: &[Function]) -> Result<()> {
        let symbols = functions.iter().map(|&function| self.function_symbol(function));
        self.db.prefetch::<A>(&symbols.collect::<Result<Vec<_>>>()?).map_err(Error::cancelled)
    }

    /// The same, and then asks.
    pub(crate) fn map_functions_after<A: BottomUp, T: Send>(
        &self,
        functions: &[Function],
        ask: impl Fn(&Snapshot, Function) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.prefetch::<A>(functions)?;
        self.db.map_parallel(
            functions,
            |db| Snapshot { db },
            |reader, &function| ask(reader, function),
        )
    }
}
