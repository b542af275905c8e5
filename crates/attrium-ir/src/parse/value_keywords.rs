//! The attributes of values that are a single word.

use attrium_domain::{Access, Captures};

use crate::{ValueAttrs, ValueFlags};

/// Adds an attribute of a value that takes no argument. False if `word` is not one.
#[inline]
pub(super) fn apply_value_keyword(word: &[u8], attrs: &mut ValueAttrs) -> bool {
    match word {
        b"noundef" => attrs.flags |= ValueFlags::NOUNDEF,
        b"nonnull" => attrs.flags |= ValueFlags::NONNULL,
        b"noalias" => attrs.flags |= ValueFlags::NOALIAS,
        b"nofree" => attrs.flags |= ValueFlags::NOFREE,
        b"returned" => attrs.flags |= ValueFlags::RETURNED,
        b"writable" => attrs.flags |= ValueFlags::WRITABLE,
        b"swifterror" => attrs.flags |= ValueFlags::SWIFTERROR,
        b"dead_on_unwind" => attrs.flags |= ValueFlags::DEAD_AFTER_CALL,
        b"nocapture" => attrs.captures = Captures::NONE,
        b"readnone" => attrs.access = Access::empty(),
        b"readonly" => attrs.access &= Access::READ,
        b"writeonly" => attrs.access &= Access::WRITE,
        b"zeroext" | b"signext" | b"noext" | b"inreg" | b"nest" | b"immarg" | b"swiftself"
        | b"swiftasync" | b"allocalign" | b"allocptr" => {}
        _ => return false,
    }
    true
}
