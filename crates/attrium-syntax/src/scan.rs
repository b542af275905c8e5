//! Byte-level steps that the lexer, the splitter and the mention scan share.

use memchr::memmem;

use crate::window::find_stop;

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
    find_stop(bytes, at, |window| window.is_any(b"\n\r"))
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
    // Nearly every token follows one space or none, and this way neither costs a branch.
    at += usize::from(byte_at(bytes, at) == b' ');
    loop {
        match byte_at(bytes, at) {
            byte if byte > b';' => return at,
            b' ' | b'\n' => at = find_stop(bytes, at, |window| !window.is_any(b" \n")),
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

/// The end of the run of name bytes that starts at `at`.
#[inline(always)]
pub fn name_end(bytes: &[u8], at: usize) -> usize {
    find_stop(bytes, at, |window| !window.is_name_byte())
}

/// The number that one to nine decimal digits spell. Anything else is left to slower code.
#[inline]
pub fn short_number(digits: &[u8]) -> Option<u32> {
    if !(1..=9).contains(&digits.len()) {
        return None;
    }
    digits.iter().try_fold(0, |number, digit| {
        digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'))
    })
}

#[cfg(test)]
mod tests {
    use super::{is_name_byte, name_end, short_number};

    #[test]
    fn a_name_ends_at_its_first_other_byte() {
        for byte in 0..=u8::MAX {
            for length in 0..40 {
                let text = [&vec![b'a'; length][..], &[byte], b"b"].concat();
                let expected = if is_name_byte(byte) { text.len() } else { length };
                assert_eq!(name_end(&text, 0), expected, "{byte} after {length}");
            }
        }
    }

    #[test]
    fn short_numbers() {
        let numbers = ["0", "007", "999999999", "", "1000000000", "1a", "-1"];
        let found = numbers.map(|digits| short_number(digits.as_bytes()));
        assert_eq!(found, [Some(0), Some(7), Some(999_999_999), None, None, None, None]);
    }
}
