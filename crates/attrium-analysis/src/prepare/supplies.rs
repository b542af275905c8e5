//! What one body hands to a private variable or to a local function. With all of a symbol's users in sight, that
//! resolves the calls through it.
//!
//! This reads bodies as they are written, since the prepared ones depend on it.

use std::sync::Arc;

use attrium_ir::{
    Const, FunctionFlags, FunctionHeader, Initializer, InstFlags, Op, SymbolId, ValueAttrs,
    ValueFlags, VerifiedBody, retyped,
};
use rustc_hash::FxHashSet;

use super::signatures::has_signature;
use crate::ids::{Address, Body, InstId, UseLists, Value};

/// How many values are followed, back from a stored pointer or forwards from a variable's address.
const MAX_VALUES: usize = 64;

/// The constants that a pointer may be; `None` if it may be anything else.
pub type Pointers = Option<Vec<Const>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Store {
    /// `None` if it is not a constant.
    pub offset: Option<i64>,
    pub size: u32,
    pub pointers: Pointers,
}

/// All that a private variable is ever given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    pub initializer: Initializer,
    pub stores: Vec<Store>,
}

/// A written body, to be asked about one symbol. Each answer comes with the number of operands that it accounts for:
/// text that mentions the symbol more often has a use which the body does not show.
pub struct User(Body);

impl User {
    pub fn new(verified: &VerifiedBody) -> Self {
        let operands = verified.body.operands.iter().map(|value| value.renumbered(retyped));
        Self(Body::new(Arc::clone(&verified.body), operands.collect()))
    }

    /// `None` unless the body only loads from the variable and stores to it.
    pub fn stores_to(&self, variable: SymbolId) -> Option<(usize, Vec<Store>)> {
        let (body, mut pending) = (&self.0, Vec::new());
        for (inst, _) in body.insts.iter() {
            for (operand, &value) in (0..).zip(body.operands(inst)) {
                match body.as_const(value) {
                    Some(&Const::Address { symbol, offset, .. }) if symbol == variable => {
                        pending.push((inst, operand, Some(offset)))
                    }
                    _ => {}
                }
            }
        }
        let (count, mut steps, mut stores) = (pending.len(), 0, Vec::new());
        let uses = std::cell::LazyCell::new(|| UseLists::with_operands(body, &body.operands));
        while let Some((user, operand, offset)) = pending.pop() {
            match (body.insts[user].op, operand) {
                _ if body.insts[user].flags.contains(InstFlags::VOLATILE) => return None,
                (Op::Load { .. }, _) => {}
                (Op::Store { size, .. }, 1) => stores.push(Store {
                    offset,
                    size: size?,
                    pointers: self.pointers(body.operands(user)[0]),
                }),
                _ => {
                    let step =
                        Address::step(body, user).filter(|_| operand == 0 && steps < MAX_VALUES)?;
                    let offset = offset.zip(step.offset).and_then(|(a, b)| a.checked_add(b));
                    pending.extend(
                        uses.of(Value::Inst(user)).iter().map(|it| (it.user, it.operand, offset)),
                    );
                    steps += 1;
                }
            }
        }
        Some((count, stores))
    }

    /// What the calls to `function` pass for each parameter. `None` if one is not of its type.
    pub fn passed_to(
        &self,
        function: SymbolId,
        header: &FunctionHeader,
    ) -> Option<(usize, Vec<Pointers>)> {
        let (body, mut count, mut passed) =
            (&self.0, 0, vec![Some(Vec::new()); header.params.len()]);
        for inst in self.calls_to(function) {
            let call = &body.calls[body.insts[inst].op.call()?];
            if !has_signature(body, inst, call, header) {
                return None;
            }
            count += 1;
            let arguments = body.arguments(inst).iter().zip(body.argument_attrs(call));
            for (all, (&argument, attrs)) in passed.iter_mut().zip(arguments) {
                let own = self.pointers(argument).filter(|_| is_passed_as_it_is(attrs));
                *all = all.take().zip(own).map(|(mut all, own)| {
                    all.extend(own);
                    all
                });
            }
        }
        Some((count, passed))
    }

    /// How many calls to `function` are marked `nocallback`.
    pub fn calls_without_callback(&self, function: SymbolId) -> usize {
        let flags =
            |inst: InstId| self.0.insts[inst].op.call().map(|call| self.0.calls[call].attrs.flags);
        let is_marked = |it: &FunctionFlags| {
            it.contains(FunctionFlags::NOCALLBACK) && !it.contains(FunctionFlags::UNKNOWN)
        };
        self.calls_to(function).filter_map(flags).filter(is_marked).count()
    }

    fn calls_to(&self, function: SymbolId) -> impl Iterator<Item = InstId> {
        let body = &self.0;
        let calls =
            body.insts.iter().filter(|(_, data)| data.op.call().is_some()).map(|(inst, _)| inst);
        calls.filter(move |&inst| {
            body.operands(inst).last().and_then(|&it| body.as_symbol(it)) == Some(function)
        })
    }

    fn pointers(&self, value: Value) -> Pointers {
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![value]);
        while let Some(value) = pending.pop() {
            match self.0.definition(value) {
                _ if !self.0.type_of(value).is_pointer()
                    || seen.len() + pending.len() > MAX_VALUES =>
                {
                    return None;
                }
                _ if !seen.insert(value) => {}
                Some((Op::Phi, operands)) => pending.extend(operands),
                Some((Op::Select, operands)) => pending.extend(&operands[1..]),
                _ => found.push(
                    self.0
                        .as_const(value)
                        .filter(|it| matches!(it, Const::Address { .. } | Const::Null))?
                        .clone(),
                ),
            }
        }
        Some(found)
    }
}

/// The callee gets the pointer itself, and not the address of a copy.
pub(super) fn is_passed_as_it_is(attrs: &ValueAttrs) -> bool {
    !attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::IN_PLACE | ValueFlags::UNKNOWN)
}
