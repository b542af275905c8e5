//! All that a run of `verify` found.

use std::path::Path;

use attrium::source::{Program, Verification};

use crate::contracts::ContractFile;

pub const NOT_BUILT: &str = "a unit did not compile, so its functions were not checked";
pub const UNUSED: &str = "this allows no site that a contract comes to";

pub struct Findings<'a> {
    pub verification: Verification,
    pub program: &'a Program<'a>,
    /// The folder that the program's files are relative to.
    pub root: &'a Path,
    pub file: &'a ContractFile,
    /// Every unit compiled.
    pub is_built: bool,
}

impl Findings<'_> {
    pub fn has_passed(&self) -> bool {
        self.is_built && self.verification.violations.is_empty()
    }
}
