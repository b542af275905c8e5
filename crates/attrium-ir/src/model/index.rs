//! Arena ids as plain indices, for side tables.

use la_arena::{Idx, RawIdx};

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
