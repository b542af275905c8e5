//! Which symbols' addresses a pointer may be, where every way in which it gets its value is in sight.

use attrium_ir::{CastOp, Const, Constant, InstFlags, Op, SymbolId};
use rustc_hash::FxHashSet;

use super::nearby::{are_apart, repeated_value};
use super::prepared::Prepared;
use super::supplies::is_passed_as_it_is;
use crate::ids::{Address, InstId, Value};
use crate::nullness::is_null_invalid;
use crate::symbols::Symbols;
use crate::tables::TableLoad;

const MAX_TARGETS: usize = 256;
/// How many pointers may lead to a table: an object, its vtable and an entry take two.
const MAX_DEPTH: usize = 3;

/// The symbols that `values` may be, if all are known. Calling null or poison is undefined.
pub(super) fn possible_symbols(
    prepared: &Prepared,
    symbols: &dyn Symbols,
    values: &[Value],
) -> Option<Vec<SymbolId>> {
    let found = Search { prepared, symbols, budget: 2 * MAX_TARGETS }.addresses(values, 0)?;
    let symbol = |(symbol, offset)| (offset == 0).then_some(symbol);
    found.into_iter().map(symbol).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
}

struct Search<'a> {
    prepared: &'a Prepared,
    symbols: &'a dyn Symbols,
    /// How many more values may be visited.
    budget: usize,
}

impl Search<'_> {
    /// Each once, and without null.
    fn addresses(&mut self, values: &[Value], depth: usize) -> Option<Vec<(SymbolId, i64)>> {
        let body = &*self.prepared.body;
        let (mut constants, mut seen, mut pending) =
            (Vec::new(), FxHashSet::default(), values.to_vec());
        let mut may_skip_null = true;
        while let Some(value) = pending.pop() {
            self.budget = self.budget.checked_sub(1).filter(|&left| left >= pending.len())?;
            if !seen.insert(value) {
                continue;
            }
            may_skip_null &= is_null_invalid(body.type_of(value), body.header.attrs);
            match (value, body.definition(value)) {
                (_, Some((Op::Phi | Op::Copy | Op::Cast(CastOp::BitCast), operands))) => {
                    pending.extend(operands)
                }
                (_, Some((Op::Select, operands))) => pending.extend(&operands[1..]),
                (Value::Inst(load), Some((Op::Load { .. }, _))) => {
                    match repeated_value(self.prepared, load, &|_| false) {
                        Some(earlier) => pending.push(earlier),
                        None => self.loaded(load, depth, &mut constants)?,
                    }
                }
                (Value::Param(index), _) => self.passed(index, &mut constants, &mut pending)?,
                _ => constants.push(body.as_const(value)?.clone()),
            }
        }
        let (mut found, mut listed) = (Vec::new(), FxHashSet::default());
        for constant in constants {
            match constant {
                Const::Address { symbol, offset, .. } | Const::Confined { symbol, offset } => {
                    found.extend(Some((symbol, offset)).filter(|&it| listed.insert(it)))
                }
                Const::Poison => {}
                Const::Null if may_skip_null => {}
                _ => return None,
            }
        }
        (found.len() <= MAX_TARGETS).then_some(found)
    }

    /// Adds what other functions pass for a parameter, and what the function passes itself.
    fn passed(
        &self,
        index: u32,
        constants: &mut Vec<Const>,
        values: &mut Vec<Value>,
    ) -> Option<()> {
        let (body, index) = (&*self.prepared.body, index as usize);
        let (own, passed) =
            self.symbols.passed().filter(|_| is_passed_as_it_is(&body.header.params[index]))?;
        constants.extend_from_slice(passed[index].as_ref()?);
        for (inst, data) in body.insts.iter() {
            if let Some(call) = data.op.call()
                && body.operands(inst).last().and_then(|&it| body.as_symbol(it)) == Some(own)
            {
                is_passed_as_it_is(body.argument_attrs(&body.calls[call]).get(index)?)
                    .then_some(())?;
                values.push(body.arguments(inst)[index]);
            }
        }
        Some(())
    }

    /// Adds what a load from a constant, or from a private variable, may yield.
    fn loaded(&mut self, load: InstId, depth: usize, constants: &mut Vec<Const>) -> Option<()> {
        let (prepared, symbols) = (self.prepared, self.symbols);
        let (body, data) = (&*prepared.body, &prepared.body.insts[load]);
        if let Some(table) = TableLoad::from_global(prepared, load, false) {
            let held = match prepared.object(table.symbol).has_known_contents {
                true => None,
                false => Some(symbols.held(table.symbol)?),
            };
            let first =
                held.map(|it| &it.initializer).or_else(|| symbols.initializer(table.symbol))?;
            let entries = table.entries_of(first, symbols.data_layout(), 0..=u64::MAX)?;
            for entry in Some(entries).filter(|entries| entries.len() <= MAX_TARGETS)? {
                constants.push(entry?);
            }
            let (start, size) =
                (table.indices.is_empty().then_some(table.start), data.op.access()?.1?);
            for store in held.iter().flat_map(|it| &it.stores) {
                // A pointer that is put together from parts of two is no function's address.
                if !are_apart((start, size), (store.offset, store.size)) {
                    constants
                        .extend_from_slice(store.pointers.as_ref().filter(|_| store.size == size)?);
                }
            }
            return Some(());
        }
        let address = Address::of(body, body.operands(load)[0]);
        let is_plain =
            !data.flags.contains(InstFlags::VOLATILE) && address.inbounds && depth < MAX_DEPTH;
        let moved = address.offset.filter(|_| is_plain)?;
        for (table, start) in self.addresses(&[address.base], depth + 1)? {
            let contents = symbols
                .facts(table)
                .object
                .has_known_contents
                .then(|| symbols.initializer(table))??;
            let offset = start.checked_add(moved)?.try_into().ok()?;
            constants.push(Constant::of(contents).read(offset, &data.ty, symbols.data_layout())?);
        }
        Some(())
    }
}
