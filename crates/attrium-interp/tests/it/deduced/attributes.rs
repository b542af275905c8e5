//! The attributes of functions, calls and values.

use std::sync::Arc;

use attrium::{AttributeKind, AttributeSet, CapturePart, MemoryLocation, Position, Result};
use attrium_interp::claims::{Attrs, Fact};
use attrium_ir::domain::{
    Access, Alignment, CaptureParts, Captures, FloatClasses, Int, Location, MemoryEffects,
    WrappedRange,
};
use attrium_ir::{FunctionAttrs, FunctionFlags, Index, ValueAttrs, ValueFlags};

use super::{Asker, NOT_NULL};

impl Asker<'_> {
    pub fn attributes(&mut self) -> Result<()> {
        let (db, deduced) = (self.db, self.db.deduce_attrs(self.function)?);
        self.claims.attrs = Some(attrs(deduced.function(), deduced.result(), deduced.parameters()));
        for (id, _) in self.body.insts.iter().filter(|(_, inst)| inst.op.call().is_some()) {
            let call = self.instructions[id.index()];
            let arguments = (0..self.body.arguments(id).len())
                .map(|index| db.attributes(Position::CallArgument(call, index)));
            let (whole, result) =
                (db.attributes(Position::Call(call))?, db.attributes(Position::CallResult(call))?);
            self.claims
                .calls
                .insert(id, attrs(&whole, &result, &arguments.collect::<Result<Vec<_>>>()?));
        }
        for &(value, id) in self.values.iter().filter(|(_, id)| self.body.type_of(*id).is_pointer())
        {
            let set = db.attributes(Position::Value(value))?;
            if set.holds(AttributeKind::NonNull) {
                self.claims.at_definition(id, Fact::Within(NOT_NULL));
            }
            if set.holds(AttributeKind::NoUndef) {
                self.claims.at_definition(id, Fact::Defined);
            }
            if let bytes @ 2.. = set.alignment() {
                self.claims.at_definition(id, Fact::Aligned(bytes));
            }
            if let size @ 1.. = set.dereferenceable_or_null_bytes() {
                self.claims.at_definition(id, Fact::DereferenceableOrNull(size as u32));
            }
            if let size @ 1.. = set.dereferenceable_bytes() {
                self.claims.at_definition(id, Fact::Dereferenceable(size as u32));
            }
        }
        Ok(())
    }
}

fn attrs(function: &AttributeSet, result: &AttributeSet, params: &[AttributeSet]) -> Attrs {
    let flags = [
        (AttributeKind::NoFree, FunctionFlags::NOFREE),
        (AttributeKind::NoRecurse, FunctionFlags::NORECURSE),
        (AttributeKind::NoReturn, FunctionFlags::NORETURN),
        (AttributeKind::NoSync, FunctionFlags::NOSYNC),
        (AttributeKind::NoUnwind, FunctionFlags::NOUNWIND),
        (AttributeKind::WillReturn, FunctionFlags::WILLRETURN),
    ];
    let locations = [
        (MemoryLocation::Argument, Location::Argument),
        (MemoryLocation::Inaccessible, Location::Inaccessible),
        (MemoryLocation::Other, Location::Other),
    ];
    let memory = locations.into_iter().fold(MemoryEffects::ALL, |memory, (theirs, ours)| {
        memory.with(ours, access(function.memory().access_to(theirs)))
    });
    let function = FunctionAttrs { flags: selected(flags, |kind| function.holds(kind)), memory };
    Attrs {
        function,
        result: value_attrs(result),
        params: params.iter().map(value_attrs).collect(),
    }
}

fn value_attrs(set: &AttributeSet) -> ValueAttrs {
    let flags = [
        (AttributeKind::NoAlias, ValueFlags::NOALIAS),
        (AttributeKind::NoFree, ValueFlags::NOFREE),
        (AttributeKind::NoUndef, ValueFlags::NOUNDEF),
        (AttributeKind::NonNull, ValueFlags::NONNULL),
        (AttributeKind::Returned, ValueFlags::RETURNED),
    ];
    let parts = [
        (CapturePart::AddressIsNull, CaptureParts::ADDRESS_IS_NULL),
        (CapturePart::Address, CaptureParts::ADDRESS),
        (CapturePart::ReadProvenance, CaptureParts::READ_PROVENANCE),
        (CapturePart::Provenance, CaptureParts::PROVENANCE),
    ];
    let captures = Captures::new(
        selected(parts, |part| set.captures().may_capture_outside_result(part)),
        selected(parts, |part| set.captures().may_capture(part)),
    );
    let int = |it: attrium::Integer| Int::new(it.bits(), it.to_u128().expect("at most 128 bits"));
    let range = set.range().map(|it| WrappedRange::half_open(int(it.lower()), int(it.upper())));
    ValueAttrs {
        flags: selected(flags, |kind| set.holds(kind)),
        captures,
        access: access(set.access()),
        dereferenceable: set.dereferenceable_bytes() as u32,
        dereferenceable_or_null: match set.get(AttributeKind::DereferenceableOrNull) {
            Some(_) => set.dereferenceable_or_null_bytes() as u32,
            None => 0,
        },
        align: Alignment::of_bytes(set.alignment()),
        range: range.map(Arc::new),
        nofpclass: FloatClasses::from_bits_retain(set.excluded_classes().mask() as u16),
        initializes: (set.holds(AttributeKind::Initializes))
            .then(|| Arc::new(set.initialized_bytes().iter().collect())),
        ..ValueAttrs::NONE
    }
}

fn access(access: attrium::Access) -> Access {
    selected([(access.may_read(), Access::READ), (access.may_write(), Access::WRITE)], |holds| {
        holds
    })
}

fn selected<K, F: FromIterator<F>, const N: usize>(
    pairs: [(K, F); N],
    holds: impl Fn(K) -> bool,
) -> F {
    pairs.into_iter().filter_map(|(key, flag)| holds(key).then_some(flag)).collect()
}
