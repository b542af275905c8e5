//! Searches text sixteen bytes at a time, for patterns that `memchr` cannot express.

use wide::u8x16;

const LANES: usize = 16;
/// How far past a place a test can look.
const LOOKAHEAD: usize = 3;
const WINDOW_BYTES: usize = LANES + LOOKAHEAD;

/// Sixteen places in a text. Each test sets the lanes of the places where it holds.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a>(&'a [u8; WINDOW_BYTES]);

impl Window<'_> {
    #[inline(always)]
    fn bytes(self, offset: usize) -> u8x16 {
        u8x16::from_array(*self.0[offset..].first_chunk().expect("an offset within the lookahead"))
    }

    #[inline(always)]
    pub fn is_any<const N: usize>(self, wanted: &[u8; N]) -> u8x16 {
        let is = |byte| self.bytes(0).simd_eq(u8x16::splat(byte));
        wanted.iter().fold(u8x16::splat(0), |any, &byte| any | is(byte))
    }

    #[inline(always)]
    pub fn is_in(self, low: u8, high: u8) -> u8x16 {
        is_in(self.bytes(0), low, high)
    }

    #[inline(always)]
    pub fn is_name_byte(self) -> u8x16 {
        let is_letter = is_in(self.bytes(0) | u8x16::splat(b'a' - b'A'), b'a', b'z');
        is_letter | self.is_in(b'0', b'9') | self.is_in(b'-', b'.') | self.is_any(b"$_")
    }

    #[inline(always)]
    pub fn next_is_in(self, low: u8, high: u8) -> u8x16 {
        is_in(self.bytes(1), low, high)
    }

    #[inline(always)]
    pub fn has_at(self, offset: usize, byte: u8) -> u8x16 {
        self.bytes(offset).simd_eq(u8x16::splat(byte))
    }
}

#[inline(always)]
fn is_in(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let distance = bytes - u8x16::splat(low);
    distance.min(u8x16::splat(high - low)).simd_eq(distance)
}

/// The first offset from `at` at which `is_stop` holds, or the end of the text.
#[inline(always)]
pub(crate) fn find_stop(bytes: &[u8], mut at: usize, is_stop: impl Fn(Window) -> u8x16) -> usize {
    while let Some(window) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let stops = is_stop(Window(window)).to_bitmask();
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += LANES;
    }
    find_stop_near_end(bytes, at, is_stop)
}

#[inline(never)]
fn find_stop_near_end(bytes: &[u8], mut at: usize, is_stop: impl Fn(Window) -> u8x16) -> usize {
    while at < bytes.len() {
        // The padding belongs to no token.
        let mut window = [0xFF; WINDOW_BYTES];
        window[..bytes.len() - at].copy_from_slice(&bytes[at..]);
        let stops = is_stop(Window(&window)).to_bitmask();
        if stops != 0 {
            return bytes.len().min(at + stops.trailing_zeros() as usize);
        }
        at += LANES;
    }
    bytes.len()
}
