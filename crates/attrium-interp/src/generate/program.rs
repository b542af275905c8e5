//! A program that is being generated.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::features::Feature;
use super::signature::Signature;

pub(super) struct Program {
    pub rng: Rng,
    pub is_closed: bool,
    pub features: u64,
    /// The enabled features, each as often as its weight.
    pub statements: Vec<Feature>,
    pub widths: [u32; 2],
    /// A few numbers that recur, so that bounds and values meet.
    pub favourites: [i128; 3],
    pub definitions: Vec<Signature>,
    pub externals: Vec<Signature>,
    /// Top-level lines that the bodies turned out to need.
    pub needs: BTreeSet<String>,
}
