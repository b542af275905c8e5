//! The spellings of floating-point literals. No analysis reads their values.

/// Whether some LLVM from 14 to 23 has literals of this form. `spelling` is a float token.
pub(super) fn is_known_float(spelling: &str) -> bool {
    let is_hex = |digits: &str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_hexdigit());
    let unsigned = spelling.trim_start_matches(['+', '-']);
    if let Some(bits) = spelling.strip_prefix("f0x") {
        is_hex(bits)
    } else if let Some(digits) = unsigned.strip_prefix("0x") {
        match digits.split_once('.') {
            Some((whole, fraction)) => is_hex(whole) && fraction.contains(['p', 'P']),
            None => {
                let bits = digits.strip_prefix(['H', 'K', 'L', 'M', 'R']).unwrap_or(digits);
                unsigned == spelling && is_hex(bits)
            }
        }
    } else if let Some(payload) = unsigned.trim_start_matches('s').strip_prefix("nan(0x") {
        payload.strip_suffix(')').is_some_and(is_hex)
    } else {
        matches!(unsigned, "inf" | "qnan") || unsigned.starts_with(|c: char| c.is_ascii_digit())
    }
}

#[cfg(test)]
mod tests {
    use super::is_known_float;

    #[test]
    fn forms() {
        let known = "1.5 -2.e3 0x3FF0000000000000 0xH3C00 f0x3c00 -0x1.8p-1 +inf -qnan +snan(0x1) -nan(0xA)";
        for spelling in known.split(' ') {
            assert!(is_known_float(spelling), "{spelling}");
        }
        for spelling in "0xZ12 f0x f0xg -0x10 0x1.8 +huge +nan +snan(1)".split(' ') {
            assert!(!is_known_float(spelling), "{spelling}");
        }
    }
}
