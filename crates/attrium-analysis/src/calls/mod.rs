//! What each call in a body may do, under given summaries. Every analysis learns of calls from here.

mod bundles;
mod facts;
mod roles;
mod site;
mod table;
mod variadic;

pub use self::bundles::{
    bundle_access, bundle_operand_usage, bundles_keep_callee, bundles_may_trap,
};
pub use self::facts::{CallFacts, without_means_to_keep};
pub use self::roles::{CallRoles, Role};
pub use self::table::Calls;
pub use self::variadic::{conversion_of, listed_usage};
