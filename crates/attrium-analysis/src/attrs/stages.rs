//! The stages of a deduction. Each is a value, computed from those before it.

use std::sync::Arc;

use attrium_domain::Usage;

use super::effects::Effects;
use crate::calls::Calls;
use crate::ids::Value;
use crate::liveness::{LiveBody, Liveness};
use crate::nullness::Nullness;
use crate::pointers::{Origins, PointerUses, StoredValues};
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;

/// All that is worked out about one body under given facts of its calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deduction {
    calls: Arc<Calls>,
    liveness: Liveness,
    uses: PointerUses,
    stored: StoredValues,
    origins: Origins,
    effects: Effects,
}

/// A deduction beside its body.
#[derive(Clone, Copy)]
pub(crate) struct Stages<'a> {
    pub live: LiveBody<'a>,
    pub uses: &'a PointerUses,
    pub stored: &'a StoredValues,
    pub origins: &'a Origins,
    pub effects: Effects,
}

impl Deduction {
    pub fn new(prepared: &Prepared, calls: Arc<Calls>, proofs: &Proofs) -> Self {
        let follow_pointers = |proofs: &Proofs| {
            let liveness = Liveness::new(prepared, &calls, proofs);
            let live = LiveBody::new(prepared, &calls, &liveness);
            let uses = PointerUses::new(live);
            let stored = StoredValues::new(live, &uses);
            (liveness, uses, stored)
        };
        let first = follow_pointers(proofs);
        // A constant that sits in a slot while a callee looks at it may decide a branch.
        let mut constants = first.2.constants(prepared);
        let (liveness, uses, stored) = if constants.is_empty() {
            first
        } else {
            constants.extend(proofs.constants.clone());
            follow_pointers(&Proofs { constants, ..proofs.clone() })
        };
        let live = LiveBody::new(prepared, &calls, &liveness);
        let origins = Origins::new(live, &stored);
        let effects = Effects::new(live, &origins);
        Self { calls, liveness, uses, stored, origins, effects }
    }

    pub(crate) fn stages<'a>(&'a self, prepared: &'a Prepared) -> Stages<'a> {
        let Self { calls, liveness, uses, stored, origins, effects } = self;
        Stages {
            live: LiveBody::new(prepared, calls, liveness),
            uses,
            stored,
            origins,
            effects: *effects,
        }
    }
}

impl<'a> Stages<'a> {
    pub fn nullness(&self) -> Nullness<'a> {
        Nullness { live: self.live, stored: self.stored }
    }

    /// What the rest of the function does with a pointer, and with every copy of it.
    pub fn usage(&self, value: Value) -> Usage {
        let mut own =
            if matches!(value, Value::Const(_)) { Usage::all() } else { self.uses.of(value).own };
        if self.live.prepared.forwarded_read(value).is_some() {
            own |= Usage::READ;
        }
        own.with_copies(self.effects.unknown_accesses)
    }
}
