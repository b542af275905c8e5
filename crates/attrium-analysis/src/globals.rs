//! Private globals: variables of one module that only loads and stores by name can reach.

use std::collections::BTreeMap;

use attrium_domain::WrappedRange;
use attrium_ir::{Const, Gep, InstFlags, Op, SymbolId, Type, ValueFlags};

use crate::ids::{Body, InstId, Value};
use crate::prepare::prepared::Prepared;

/// How many offsets an address may have taken. [`Address`](crate::ids::Address) follows more, so it finds the name.
const MAX_OFFSETS: u32 = 8;

/// How some code accesses a variable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlobalUse {
    pub reads: bool,
    pub writes: bool,
    /// The type of the plain loads and stores at its start.
    ty: Option<Type>,
    /// Some access is of another kind or type, or elsewhere.
    is_irregular: bool,
}

impl GlobalUse {
    pub fn add(&mut self, other: &Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.is_irregular |= other.is_irregular
            || self.ty.as_ref().zip(other.ty.as_ref()).is_some_and(|(a, b)| a != b);
        self.ty = self.ty.take().or_else(|| other.ty.clone());
    }

    /// The type that every access reads or writes as a whole.
    pub fn whole_type(&self) -> Option<&Type> {
        self.ty.as_ref().filter(|_| !self.is_irregular)
    }

    /// Adds the use of an address as an operand. `None` if that lets the address out.
    fn add_operand(
        &mut self,
        prepared: &Prepared,
        (user, operand): (InstId, usize),
        offsets: u32,
    ) -> Option<()> {
        let (body, data) = (&prepared.body, &prepared.body.insts[user]);
        if let Op::Gep(gep) = data.op {
            let is_followed = matches!(body.geps[gep], Gep::Bytes { .. })
                && operand == 0
                && offsets < MAX_OFFSETS;
            let mut uses = is_followed.then(|| prepared.uses.of(Value::Inst(user)))?.iter();
            return uses.try_for_each(|it| {
                self.add_operand(prepared, (it.user, it.operand as usize), offsets + 1)
            });
        }
        // A volatile access shows the address to the outside.
        data.op
            .access()
            .filter(|access| access.0 == operand && !data.flags.contains(InstFlags::VOLATILE))?;
        let ty = match data.op {
            Op::Load { .. } => Some(&data.ty),
            Op::Store { .. } => Some(body.type_of(body.operands(user)[0])),
            _ => None,
        };
        let (reads, writes) =
            (!matches!(data.op, Op::Store { .. }), !matches!(data.op, Op::Load { .. }));
        self.add(&Self {
            reads,
            writes,
            ty: ty.cloned(),
            is_irregular: ty.is_none() || offsets > 0,
        });
        Some(())
    }
}

/// The variables whose addresses a body only loads from and stores to, each with its number of operands. Text that
/// mentions one more often than that has a use which the body does not show.
pub fn global_uses(prepared: &Prepared) -> BTreeMap<SymbolId, (usize, GlobalUse)> {
    let (body, mut found) = (&prepared.body, BTreeMap::new());
    for (inst, _) in body.insts.iter() {
        for (index, &operand) in body.operands(inst).iter().enumerate() {
            if let Some(&Const::Address { symbol, offset, .. }) = body.as_const(operand)
                && prepared.object(symbol).is_variable
            {
                let entry = found.entry(symbol).or_insert(Some((0, GlobalUse::default())));
                *entry = entry.take().and_then(|(count, mut usage)| {
                    usage.add_operand(prepared, (inst, index), u32::from(offset != 0))?;
                    Some((count + 1, usage))
                });
            }
        }
    }
    found.into_iter().filter_map(|(symbol, entry)| Some((symbol, entry?))).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrivateGlobal {
    pub is_written: bool,
    /// What it can hold, as the type of all its accesses.
    pub range: Option<WrappedRange>,
}

/// Those that one function mentions. They depend on who else does, so no summary may read them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrivateGlobals(pub BTreeMap<SymbolId, PrivateGlobal>);

impl PrivateGlobals {
    pub const NONE: &Self = &Self(BTreeMap::new());

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn get(&self, symbol: SymbolId) -> Option<&PrivateGlobal> {
        self.0.get(&symbol)
    }

    pub(crate) fn loaded_range(&self, body: &Body, load: InstId) -> Option<&WrappedRange> {
        let global = self.get(body.as_symbol(body.operands(load)[0])?)?;
        global.range.as_ref().filter(|_| !global.is_written || sees_a_stored_value(body, load))
    }
}

/// A load that races with another thread's plain store gives `undef`, which `!noundef` rules out.
pub(crate) fn sees_a_stored_value(body: &Body, load: InstId) -> bool {
    body.written_attrs(Value::Inst(load)).is_some_and(|it| it.flags.contains(ValueFlags::NOUNDEF))
}
