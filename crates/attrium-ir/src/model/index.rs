//! Arena ids as plain indices, for side tables.

use la_arena::{ArenaMap, Idx, RawIdx};

pub trait Index {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

impl<T> Index for Idx<T> {
    fn at(index: usize) -> Self {
        Self::from_raw(RawIdx::from_u32(index as u32))
    }

    fn index(self) -> usize {
        self.into_raw().into_u32() as usize
    }
}

/// A table that has `value` for each of the first `count` ids.
pub fn filled<T, V: Clone>(count: usize, value: V) -> ArenaMap<Idx<T>, V> {
    let mut table = ArenaMap::with_capacity(count);
    table.extend((0..count).rev().map(|index| (Idx::at(index), value.clone())));
    table
}
