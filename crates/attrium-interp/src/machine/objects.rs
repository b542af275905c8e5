//! Objects, and the bytes in them.

use std::ops::Range;

use attrium_ir::SymbolId;

use super::value::{Provenance, Scalar, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Global,
    Constant,
    Stack,
    Heap,
    /// A function; `None` is one that the module does not declare.
    Code(Option<SymbolId>),
}

#[derive(Clone, Copy, Debug)]
pub struct Byte {
    pub value: u8,
    pub state: State,
    pub provenance: Provenance,
    /// How many calls had begun when it was last written.
    pub written: u16,
}

impl Byte {
    pub fn of(scalar: Scalar, index: usize) -> Self {
        let Scalar { bits, state, provenance } = scalar;
        Self { value: (bits >> (8 * index)) as u8, state, provenance, written: 0 }
    }
}

pub struct Object {
    pub address: u64,
    pub bytes: Vec<Byte>,
    pub storage: Storage,
    pub is_live: bool,
    /// A stack slot after `llvm.lifetime.end`. It reads as poison, and may not be written.
    pub is_dormant: bool,
    /// How many calls had begun when it was allocated.
    pub born: u16,
}

/// Bytes that may be accessed.
pub struct Place {
    pub provenance: Provenance,
    pub range: Range<usize>,
}

/// The pointer that these eight bytes hold.
pub fn pointer_in(bytes: &[Byte]) -> Option<Scalar> {
    let provenance = bytes[0].provenance;
    let is_whole =
        bytes.iter().all(|byte| byte.provenance == provenance && byte.state == State::Defined);
    let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u128::from(byte.value));
    (bytes.len() == 8 && is_whole && provenance.object != 0).then_some(Scalar {
        bits,
        state: State::Defined,
        provenance,
    })
}
