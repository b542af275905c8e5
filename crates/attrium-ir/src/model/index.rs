//! Arena ids as plain indices, for side tables.

use std::marker::PhantomData;

use la_arena::{Idx, RawIdx};

pub trait Index {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

impl<T> Index for Idx<T> {
    #[inline]
    fn at(index: usize) -> Self {
        Self::from_raw(RawIdx::from_u32(index as u32))
    }

    #[inline]
    fn index(self) -> usize {
        self.into_raw().into_u32() as usize
    }
}

/// A side table with an entry for every id. Unlike an `ArenaMap` it spends nothing on absent ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DenseMap<I, V>(Box<[V]>, PhantomData<I>);

impl<I, V: Clone> DenseMap<I, V> {
    /// It has `value` for each of the first `count` ids.
    pub fn filled(count: usize, value: V) -> Self {
        Self(vec![value; count].into(), PhantomData)
    }

    pub fn fill(&mut self, value: V) {
        self.0.fill(value);
    }
}

impl<T, V> std::ops::Index<Idx<T>> for DenseMap<Idx<T>, V> {
    type Output = V;

    #[inline]
    fn index(&self, id: Idx<T>) -> &V {
        &self.0[id.index()]
    }
}

impl<T, V> std::ops::IndexMut<Idx<T>> for DenseMap<Idx<T>, V> {
    #[inline]
    fn index_mut(&mut self, id: Idx<T>) -> &mut V {
        &mut self.0[id.index()]
    }
}
