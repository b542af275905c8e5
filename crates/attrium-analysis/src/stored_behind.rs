//! The pointers that a function stores behind its first two parameters, where results and `this` are passed.
//!
//! For the function itself that is a capture. A caller that passes a stack slot there can follow them further.

use attrium_domain::{Contents, PointerUsage};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StoredBehind {
    /// The words that it stores pointers to, each marked with the parameter's bit of `Usage::BEHIND`.
    pub places: Contents,
    /// The usage of each parameter, with those bits in place of an escape.
    pub params: Box<[PointerUsage]>,
}
