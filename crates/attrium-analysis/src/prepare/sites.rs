//! Groups the calls of a body that differ only in the values that they pass. What a call may do is then
//! worked out once for each group, however often a body calls one function.

use std::sync::Arc;

use attrium_ir::{Call, CallId, ConstId};
use la_arena::ArenaMap;

use super::targets::ResolvedCall;
use crate::ids::{Body, InstId, UseLists, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CallSite {
    /// The first call of the group.
    pub first: InstId,
    pub resolved: ResolvedCall,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CallSites {
    pub all: Vec<CallSite>,
    /// Each call's place in `all`.
    pub of_call: Arc<ArenaMap<CallId, u32>>,
}

impl CallSites {
    pub fn new(body: &Body, uses: &UseLists, resolve: impl Fn(InstId) -> ResolvedCall) -> Self {
        let mut all: Vec<CallSite> = Vec::new();
        let mut of_call = ArenaMap::with_capacity(body.calls.len());
        // For each constant callee, the latest group that later calls may join.
        let mut latest: ArenaMap<ConstId, u32> = ArenaMap::with_capacity(body.consts.len());
        for (inst, data) in body.insts.iter() {
            let Some(call) = data.op.call() else { continue };
            let callee = match body.operands(inst).last() {
                Some(&Value::Const(callee)) => Some(callee),
                _ => None,
            };
            let earlier = callee.and_then(|callee| latest.get(callee).copied());
            let same =
                earlier.filter(|&site| are_alike(body, uses, all[site as usize].first, inst));
            let site = same.unwrap_or_else(|| {
                let (site, resolved) = (all.len() as u32, resolve(inst));
                if let Some(callee) = callee.filter(|_| ignores_argument_values(&resolved)) {
                    latest.insert(callee, site);
                }
                all.push(CallSite { first: inst, resolved });
                site
            });
            of_call.insert(call, site);
        }
        Self { all, of_call: Arc::new(of_call) }
    }
}

/// A broker's callbacks, an intrinsic's volatile flag and a format are among the arguments.
fn ignores_argument_values(call: &ResolvedCall) -> bool {
    call.sole_target().is_some_and(|target| {
        target.function.header.callbacks.is_empty()
            && target.function.volatile_flag.is_none()
            && !target.function.header.ty.variadic
            && target.declared().variadic.is_none()
    })
}

/// Whether two calls to one callee agree in all else that [`crate::Calls`] reads.
fn are_alike(body: &Body, uses: &UseLists, first: InstId, second: InstId) -> bool {
    let call = |inst: InstId| body.insts[inst].op.call().map(|call| &body.calls[call]);
    let (Some(ours), Some(theirs)) = (call(first), call(second)) else { return false };
    let Call {
        attrs,
        calling_convention,
        tail: _,
        fixed_args,
        variadic,
        args: _,
        bundles,
        callees: _,
    } = ours;
    let types = |inst| body.arguments(inst).iter().map(|&argument| body.type_of(argument));
    let result = |inst| {
        let value = Value::Inst(inst);
        (body.type_of(value), uses.of(value).is_empty(), body.written_attrs(value))
    };
    (*attrs, *calling_convention) == (theirs.attrs, theirs.calling_convention)
        && (*fixed_args, *variadic) == (theirs.fixed_args, theirs.variadic)
        && body.insts[first].flags == body.insts[second].flags
        && bundles.is_empty()
        && theirs.bundles.is_empty()
        && body.argument_attrs(ours) == body.argument_attrs(theirs)
        && types(first).eq(types(second))
        && result(first) == result(second)
}
