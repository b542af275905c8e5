//! What the solver has to do at each instruction. A loop is visited many times, and most of its instructions need
//! nothing after the first.

use attrium_ir::{DenseMap, Index, ListRange};

use super::solution::Ranges;
use super::state::FactId;
use crate::ids::{Body, InstId, Value};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(super) struct Tasks: u8 {
        /// Its range depends on the state.
        const DEFINE = 1 << 0;
        /// That it has run says something of an integer, or it does not return.
        const CONSTRAIN = 1 << 1;
        const ASSUME = 1 << 2;
        /// Control may not go on from it.
        const MAY_STOP = 1 << 3;
        /// It is a condition from whose outcome nothing is learned.
        const MUTE = 1 << 4;
    }
}

pub(super) struct Plan {
    /// Each with its run of `nonnull`.
    pub steps: DenseMap<InstId, (Tasks, ListRange)>,
    /// The pointers that an instruction needs not to be null, and that nothing before it in its block does.
    pub nonnull: Vec<Value>,
}

impl Plan {
    pub fn new(body: &Body) -> Self {
        Self { steps: DenseMap::filled(body.insts.len(), Default::default()), nonnull: Vec::new() }
    }

    #[inline]
    pub fn tasks(&self, inst: InstId) -> Tasks {
        self.steps[inst].0
    }

    /// Leaves only the definitions that no lemma can have changed.
    pub fn forget_definitions(&mut self, ranges: &mut Ranges) {
        ranges.lemmas.bounds.keys().for_each(|&inst| self.steps[inst].0 |= Tasks::DEFINE);
        for (index, defined) in ranges.defined[ranges.param_count..].iter_mut().enumerate() {
            if self.tasks(InstId::at(index)).contains(Tasks::DEFINE) {
                *defined = FactId::NONE;
            }
        }
    }
}
