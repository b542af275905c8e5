//! What a function does with the pointers among variadic arguments, and what a `printf` format says of that.

use attrium_domain::Usage;
use attrium_ir::Type;

/// What is done with the pointers that are passed through a function's `...`, or that lie in a `va_list` parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variadic {
    /// The `va_list` parameter; `None` for the function's own `...`.
    pub list: Option<u32>,
    pub usage: Usage,
    /// They are also printed, by the format in the parameter before them.
    pub is_printed: bool,
    /// It takes the list apart by itself, and so must be passed the address of one.
    pub opens_list: bool,
}

impl Variadic {
    pub(crate) const UNUSED: Self =
        Self { list: None, usage: Usage::empty(), is_printed: false, opens_list: false };
}

/// What a format that is not known may do: read, write for `%n`, and print the address, from which `scanf` can make
/// the pointer again.
pub const BY_ANY_FORMAT: Usage = Usage::ESCAPES.union(Usage::READ).union(Usage::WRITE);

/// What a format takes one argument for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    Int,
    /// An integer that may be as wide as a pointer.
    WideInt,
    Float,
    /// `%s`.
    String,
    /// `%n`.
    Count,
    /// `%p`.
    Address,
}

impl Conversion {
    /// What it does with an argument that is a pointer.
    pub fn usage(self) -> Usage {
        match self {
            Self::String => Usage::READ,
            Self::Count => Usage::WRITE,
            Self::Int | Self::WideInt | Self::Float | Self::Address => Usage::ESCAPES,
        }
    }

    /// Floating-point values may be passed apart from the others, so one in the wrong place shifts the rest.
    pub fn can_take(self, ty: &Type) -> bool {
        match ty {
            Type::Float(_) => self == Self::Float,
            Type::Int(_) => matches!(self, Self::Int | Self::WideInt),
            Type::Ptr(_) => self != Self::Float,
            _ => false,
        }
    }
}

/// One for each argument. `None` unless the format keeps to ISO C and glibc's `%m`, and so names no positions.
pub fn conversions(format: &[u8]) -> Option<Box<[Conversion]>> {
    let end = format.iter().position(|&byte| byte == 0)?;
    let (mut bytes, mut found) = (format[..end].iter().copied(), Vec::new());
    while bytes.any(|byte| byte == b'%') {
        let mut is_wide = false;
        let conversion = loop {
            match bytes.next()? {
                b'-' | b'+' | b' ' | b'#' | b'\'' | b'.' | b'0'..=b'9' | b'h' => {}
                b'l' | b'j' | b'z' | b't' | b'L' => is_wide = true,
                b'*' => found.push(Conversion::Int),
                b'%' | b'm' => break None,
                b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'c' => {
                    break Some(if is_wide { Conversion::WideInt } else { Conversion::Int });
                }
                b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
                    break Some(Conversion::Float);
                }
                b's' => break Some(Conversion::String),
                b'n' => break Some(Conversion::Count),
                b'p' => break Some(Conversion::Address),
                _ => return None,
            }
        };
        found.extend(conversion);
    }
    Some(found.into())
}

/// Whether a format may have the library load a catalogue of messages, for `%m`, or a converter of wide characters.
pub fn needs_locale_files(format: &[u8]) -> bool {
    let mut bytes = format.iter().copied().take_while(|&byte| byte != 0);
    while bytes.any(|byte| byte == b'%') {
        let mut is_long = false;
        let conversion = bytes.find(|&byte| {
            is_long |= byte == b'l';
            byte == b'%' || byte.is_ascii_alphabetic() && !b"hljztLqI".contains(&byte)
        });
        if matches!(
            (conversion, is_long),
            (Some(b'm' | b'S' | b'C'), _) | (Some(b's' | b'c'), true)
        ) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::Conversion::*;
    use super::{conversions, needs_locale_files};

    #[test]
    fn a_format_gives_a_conversion_for_each_argument() {
        let found = conversions(b"100%% %-*.*s%m %08.3Lf %hhn%p %zu %c\0%s").unwrap();
        assert_eq!(*found, [Int, Int, String, Float, Count, Address, WideInt, Int]);
        for odd in [&b"%2$s\0"[..], b"%q\0", b"%\0", b"%s", b"%I64d\0"] {
            assert_eq!(conversions(odd), None, "{odd:?}");
        }
    }

    #[test]
    fn only_messages_and_wide_characters_need_the_locales_files() {
        assert!(!needs_locale_files(b"%%m %s %ld ms %c\0%m"));
        assert!([&b"%m"[..], b"%d %-8ls", b"%1$lc"].into_iter().all(needs_locale_files));
    }
}
