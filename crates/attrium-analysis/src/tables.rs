//! Which entries of a constant table a load can read.

use std::ops::RangeInclusive;

use attrium_ir::{Const, Constant, DataLayout, Gep, Initializer, InstFlags, Op, SymbolId, Type};
use smallvec::SmallVec;

use crate::ids::{Address, InstId, Value};
use crate::prepare::prepared::Prepared;
use crate::symbols::Symbols;

/// A load from a constant global with known contents, at `start` plus each index times its scale.
pub struct TableLoad<'a> {
    pub symbol: SymbolId,
    ty: &'a Type,
    pub start: i64,
    pub indices: SmallVec<[(Value, i64); 2]>,
    /// One step that wraps lets the steps after it start anywhere.
    pub may_wrap: bool,
    pub index_bits: u32,
}

/// Evenly spaced offsets in a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Run {
    first: u64,
    stride: u64,
    pub count: u64,
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl<'a> TableLoad<'a> {
    pub fn of(prepared: &'a Prepared, load: InstId) -> Option<Self> {
        Self::from_global(prepared, load, true)
    }

    /// Unless it `must_be_constant`, the global may also be a variable, of which the caller knows the contents.
    pub fn from_global(
        prepared: &'a Prepared,
        load: InstId,
        must_be_constant: bool,
    ) -> Option<Self> {
        let (body, mut pointer) = (&prepared.body, prepared.body.operands(load)[0]);
        let base = body.as_const(Address::of(body, pointer).base)?;
        let &Const::Address { symbol, offset: start, .. } = base else { return None };
        let (data, object) = (&body.insts[load], prepared.object(symbol));
        if data.flags.contains(InstFlags::VOLATILE)
            || must_be_constant && !object.has_known_contents
        {
            return None;
        }
        let (indices, may_wrap) = (SmallVec::new(), !(0..=object.size.into()).contains(&start));
        let mut table = Self { symbol, ty: &data.ty, start, indices, may_wrap, index_bits: 64 };
        while let Value::Inst(step) = pointer {
            let (data, operands) = (&body.insts[step], body.operands(step));
            if let Op::Gep(gep) = data.op {
                let Gep::Bytes { offset, scales, index_bits, .. } = &body.geps[gep] else {
                    return None;
                };
                (table.start, table.index_bits) = (table.start.checked_add(*offset)?, *index_bits);
                table.may_wrap |= !data.flags.intersects(InstFlags::NSW | InstFlags::INBOUNDS);
                let indices = operands[1..].iter().copied().zip(scales.iter().copied());
                table.indices.extend(indices.filter(|&(_, scale)| scale != 0));
            }
            pointer = operands[0];
        }
        Some(table)
    }

    /// What the load yields at each of `offsets` that it can have. A load from outside the table is undefined, so
    /// only those inside count.
    pub fn entries(
        &self,
        symbols: &'a dyn Symbols,
        offsets: RangeInclusive<u64>,
    ) -> Option<impl ExactSizeIterator<Item = Option<Const>> + use<'a>> {
        self.entries_of(symbols.initializer(self.symbol)?, symbols.data_layout(), offsets)
    }

    /// The same, while the global holds `initializer`.
    pub fn entries_of(
        &self,
        initializer: &'a Initializer,
        layout: &'a DataLayout,
        offsets: RangeInclusive<u64>,
    ) -> Option<impl ExactSizeIterator<Item = Option<Const>> + use<'a>> {
        Some(self.read(initializer, layout, self.run(initializer, layout, offsets)?))
    }

    /// Those of `offsets` that it can have.
    pub fn run(
        &self,
        initializer: &Initializer,
        layout: &DataLayout,
        offsets: RangeInclusive<u64>,
    ) -> Option<Run> {
        let (table, ty) = (Constant::of(initializer), self.ty);
        let last = layout.size(&table.parts[table.id].0)?.checked_sub(layout.store_size(ty)?)?;
        // A product that wraps keeps only its factors of two.
        let factor = |&(_, scale): &(Value, i64)| match self.may_wrap {
            true => 1 << scale.trailing_zeros(),
            false => scale.unsigned_abs(),
        };
        let stride = self.indices.iter().map(factor).fold(0, greatest_common_divisor);
        let (low, high) = (*offsets.start(), last.min(*offsets.end()));
        let (first, count) = if stride == 0 {
            (self.start.try_into().ok()?, 1)
        } else {
            let skipped = (i128::from(self.start) - i128::from(low)).rem_euclid(stride.into());
            let first = low.checked_add(skipped as u64)?;
            (first, (high.checked_sub(first)? / stride).checked_add(1)?)
        };
        usize::try_from(count).is_ok().then_some(Run { first, stride, count })
    }

    pub fn read(
        &self,
        initializer: &'a Initializer,
        layout: &'a DataLayout,
        Run { first, stride, count }: Run,
    ) -> impl ExactSizeIterator<Item = Option<Const>> + use<'a> {
        let (table, ty) = (Constant::of(initializer), self.ty);
        (0..count as usize).map(move |index| table.read(first + index as u64 * stride, ty, layout))
    }
}
