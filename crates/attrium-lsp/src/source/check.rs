//! Looks for broken contracts and marked sites, away from the main loop.

pub struct Checked;
