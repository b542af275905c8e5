//! Why a text cannot become part of a module.

#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The offset is one in the text that was refused.
    Invalid {
        offset: usize,
        message: String,
    },
    NameTaken(String),
    TooLarge,
}

impl Refusal {
    pub(crate) fn at(offset: usize, message: impl Into<String>) -> Self {
        Self::Invalid { offset, message: message.into() }
    }
}
