//! A second database with the same text and no assumptions, which tells what holds without them.

use rustc_hash::FxHashMap;

use crate::engine::{Revision, RootDatabase};
use crate::state::ModuleId;
use crate::text::Replacement;

/// It is kept from one question to the next, and follows the text only when it is asked.
pub struct Unassumed {
    pub db: RootDatabase,
    /// By the serial number of the original: its copy, and the revision that this has the text of.
    modules: FxHashMap<Option<u64>, (ModuleId, Revision)>,
}

impl Unassumed {
    /// The copy of a module of `original`, which is the one asked about or is linked to it.
    pub fn module(&self, original: &RootDatabase, module: ModuleId) -> ModuleId {
        self.modules[&original.state().module(module).serial].0
    }

    fn follow(&mut self, original: &RootDatabase, asked: ModuleId) {
        let (state, now) = (original.state(), original.revision());
        self.db.set_linked(state.is_linked);
        self.db.set_as_written(state.is_as_written);
        self.db.set_trusts_odr(state.trusts_odr);
        self.db.set_ignores_tbaa(state.ignores_tbaa);
        let mut wanted: Vec<_> =
            state.modules().filter(|&it| state.is_linked || it == asked).collect();
        wanted.sort_by_key(|&module| state.module(module).serial);
        for data in wanted.into_iter().map(|module| state.module(module)) {
            let add =
                || (self.db.add_module(data.name.clone(), String::new()), Revision::default());
            let (copy, revision) = self.modules.entry(data.serial).or_insert_with(add);
            if std::mem::replace(revision, now) != now {
                let text = data.document.pieces(0..data.document.len()).collect();
                let old = &self.db.state().module(*copy).document;
                self.db.replace(*copy, Replacement::of_text(old, text));
            }
        }
    }
}

impl RootDatabase {
    /// Calls `ask` with a copy that has `module`, and all that is linked to it. `ask` may make assumptions there,
    /// and withdraws them again.
    pub fn without_assumptions<T>(
        &self,
        module: ModuleId,
        ask: impl FnOnce(&mut Unassumed) -> T,
    ) -> T {
        // It is taken out and not locked, because a thread that waits in rayon may start on another such question.
        let kept = self.spare().take().and_then(|kept| kept.downcast().ok());
        let new = || Box::new(Unassumed { db: self.empty_copy(), modules: FxHashMap::default() });
        let mut copy: Box<Unassumed> = kept.unwrap_or_else(new);
        copy.follow(self, module);
        let answer = ask(&mut copy);
        *self.spare() = Some(copy);
        answer
    }
}
