//! The arguments of the commands that list facts function by function.

use clap::Args;

use crate::session::{Inputs, Selection};

#[derive(Args)]
pub struct Listing {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub selection: Selection,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}
