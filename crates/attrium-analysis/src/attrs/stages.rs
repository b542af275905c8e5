//! The stages of a deduction. Each is a value, computed from those before it.

use std::sync::Arc;

use attrium_domain::Usage;

use super::copies::through_copies;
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
    through_copies: Box<[Usage]>,
}

/// A deduction beside its body.
#[derive(Clone, Copy)]
pub(crate) struct Stages<'a> {
    pub live: LiveBody<'a>,
    pub uses: &'a PointerUses,
    pub stored: &'a StoredValues,
    pub origins: &'a Origins,
    pub effects: Effects,
    through_copies: &'a [Usage],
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
        let through_copies = through_copies(live, &uses, &origins, effects.unknown_accesses);
        Self { calls, liveness, uses, stored, origins, effects, through_copies }
    }

    pub(crate) fn stages<'a>(&'a self, prepared: &'a Prepared) -> Stages<'a> {
        let Self { calls, liveness, uses, stored, origins, effects, through_copies } = self;
        Stages {
            live: LiveBody::new(prepared, calls, liveness),
            uses,
            stored,
            origins,
            effects: *effects,
            through_copies,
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
        own.with_copies(self.through_copies(value))
    }

    /// What may be done through a copy of `value` that has escaped.
    pub fn through_copies(&self, value: Value) -> Usage {
        match value {
            Value::Param(index) if let Some(&own) = self.through_copies.get(index as usize) => own,
            _ => self.effects.unknown_accesses,
        }
    }
}
