#![no_std]
pub struct Big(pub [u64; 5]);
pub struct Pair { pub a: u32, pub b: u32 }
pub trait Run { fn run(&self) -> u32; }

impl Run for Pair {
    fn run(&self) -> u32 { let get = || self.a; get() }
}

impl Pair {
    pub fn make(&mut self, bytes: &[u8], _: (), big: Big, pair: Pair, maybe: Option<&u8>, raw: *const i8) -> Big { big }
}

pub fn table(entries: &[u8; 16], hash: usize) -> u8 {
    let slot = hash & 15;
    entries[slot]
}

pub fn before_the_check(x: u32) -> u32 {
    x ^ if x > 3 { return 0 } else { 1 }
}

pub fn renamed(x: u32) -> u32 {
    let x = x & 7;
    let y = x;
    let x = 100;
    y ^ x
}

pub fn last(x: u32) -> u32 {
    let k = x & 7;
    let copy = k;
    k // the result
}

pub fn spread(x: u32) -> u32 {
    let k = x & 7;
    let copy = k;
    last(
        k,
    )
}
