//! Gets a large function's values ready on two threads.

use attrium_ir::SymbolId;

use crate::engine::{Cancelled, RootDatabase};
use crate::queries::INPUTS_OF_VALUES;

impl RootDatabase {
    /// To be called before a question about ranges or equivalences. It changes no answer.
    pub fn prefetch_values(&self, function: SymbolId) -> Result<(), Cancelled> {
        self.spread(function, INPUTS_OF_VALUES)
    }
}
