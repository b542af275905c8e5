//! A log of the queries that ran, for showing and testing what an edit costs.

use std::fmt;

use attrium_db::Execution;

use crate::{Database, Function};

/// The queries that only read text or pass a value on.
const BOOKKEEPING: &[&str] = &[
    "access_tag",
    "access_tags",
    "address_flows",
    "argument_ranges",
    "attribute_group",
    "body",
    "body_stamp",
    "call_effects",
    "called_definitions",
    "checked",
    "cycle_guard",
    "cycle_member",
    "data_layout",
    "debug_body",
    "definitions",
    "direct_calls",
    "effect_steps",
    "facts",
    "field_of",
    "flow_graph",
    "global_stamp",
    "global_uses",
    "global_variable",
    "guessed_steps",
    "has_small_result",
    "has_type",
    "header_stamp",
    "held",
    "incoming_arguments",
    "incoming_stamp",
    "initializer",
    "interface_stamp",
    "is_assumed",
    "is_local_variable",
    "is_valid",
    "known_callers",
    "known_effects",
    "lowered",
    "mentions",
    "mentions_stamp",
    "metadata",
    "module_traits",
    "named_type",
    "named_types",
    "names_function",
    "never_calls_back",
    "opening",
    "outgoing_arguments",
    "outgoing_stamp",
    "passed_pointers",
    "position_attributes",
    "private_global",
    "private_globals",
    "proofs",
    "recursive_callees",
    "result_range",
    "result_stamp",
    "settled",
    "signature",
    "small_result",
    "source_map",
    "stored",
    "subprogram",
    "summary_stamp",
    "transfers",
    "unassumed_verdicts",
    "use_lists",
    "uses",
];

/// One execution of a query. It displays as `summary(@f)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rerun {
    /// The query's name. These names are not stable between releases.
    pub query: String,
    /// The global name that it was about, if any, without the `@`.
    pub symbol: Option<String>,
    /// The function of that name, if there still is one.
    pub function: Option<Function>,
}

impl Rerun {
    /// Whether the query analysed a function, as opposed to reading text or passing a value on.
    pub fn is_analysis(&self) -> bool {
        !BOOKKEEPING.contains(&self.query.as_str())
    }
}

impl fmt::Display for Rerun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.query)?;
        self.symbol.iter().try_for_each(|symbol| write!(f, "(@{symbol})"))
    }
}

impl Database {
    /// Starts or stops logging the queries that run, here and on snapshots. Either empties the log.
    pub fn log_reruns(&self, is_on: bool) {
        self.db.log_executions(is_on);
    }

    /// The queries that ran since the last call, in the order in which they started.
    pub fn take_reruns(&self) -> Vec<Rerun> {
        let rerun = |Execution { query, symbol }| {
            let function = symbol.as_ref().and_then(|(module, name)| {
                self.function_handle(self.db.state().module(*module).symbol(name)?)
            });
            Rerun { query, symbol: symbol.map(|(_, name)| name.into()), function }
        };
        self.db.take_executions().into_iter().map(rerun).collect()
    }
}
