//! Byte-level steps that the lexer, the splitter and the mention scan share.

use memchr::{memchr2, memmem};

const NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] =
            (byte as u8).is_ascii_alphanumeric() || matches!(byte as u8, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// Whether `byte` may appear in a name without quotes.
#[inline(always)]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

#[inline(always)]
pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0)
}

/// The byte at `at`, or a value that belongs to no token past the end.
#[inline(always)]
pub(crate) fn byte_at(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0xFF)
}

#[inline(always)]
pub(crate) fn skip_while(bytes: &[u8], mut at: usize, accept: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && accept(bytes[at]) {
        at += 1;
    }
    at
}

#[inline]
pub(crate) fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

/// The offset after the `*/` that closes the comment opening at `open`.
pub(crate) fn block_comment_end(bytes: &[u8], open: usize) -> Option<usize> {
    memmem::find(&bytes[open + 2..], b"*/").map(|length| open + length + 4)
}

/// The offset after the quote that closes the string opening at `open`. IR has no escape for a quote but `\22`.
#[inline]
pub(crate) fn string_end(bytes: &[u8], open: usize) -> Option<usize> {
    memchr::memchr(b'"', &bytes[open + 1..]).map(|length| open + length + 2)
}

/// Skips white space and comments, but stops at a `/*` that is never closed.
#[inline(always)]
pub(crate) fn skip_trivia(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match byte_at(bytes, at) {
            byte if is_space(byte) => at += 1,
            b';' => at = line_end(bytes, at),
            b'/' if byte_at(bytes, at + 1) == b'*' => match block_comment_end(bytes, at) {
                Some(end) => at = end,
                None => return at,
            },
            _ => return at,
        }
    }
}

/// The first offset from `at` whose byte and following byte satisfy `is_stop`, or the end.
///
/// `memchr` looks for three bytes at most. With a branch-free `is_stop`, this compiles to the same vector compares.
#[inline(always)]
pub(crate) fn find_stop(bytes: &[u8], mut at: usize, is_stop: impl Fn(u8, u8) -> bool) -> usize {
    const LANES: usize = 16;
    while let Some(window) = bytes[at..].first_chunk::<{ LANES + 1 }>() {
        let mut lanes = [0; LANES];
        for lane in 0..LANES {
            lanes[lane] = if is_stop(window[lane], window[lane + 1]) { 0xFF } else { 0 };
        }
        let stops = u128::from_le_bytes(lanes);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += LANES;
    }
    (at..bytes.len()).find(|&at| is_stop(bytes[at], byte_at(bytes, at + 1))).unwrap_or(bytes.len())
}
