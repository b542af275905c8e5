//! Many short lists in one allocation.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists<T> {
    /// List `n` is `items[starts[n]..starts[n + 1]]`.
    starts: Box<[u32]>,
    items: Box<[T]>,
}

impl<T: Copy> Lists<T> {
    /// Groups `pairs` into `count` lists by their keys, keeping their order.
    pub fn grouped(count: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0; count + 1];
        for &(key, _) in pairs {
            starts[key as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items: Box<[T]> = pairs.iter().map(|&(_, item)| item).collect();
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts: starts.into(), items }
    }

    pub fn get(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

/// A run of entries in one of a body's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListRange {
    pub start: u32,
    pub end: u32,
}

impl ListRange {
    /// Appends `items` to `pool`, and returns where they are.
    pub fn push<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len() as u32;
        pool.extend(items);
        Self { start, end: pool.len() as u32 }
    }

    pub fn indices(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
