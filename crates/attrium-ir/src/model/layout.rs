//! Sizes and offsets under a `target datalayout`.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
}
