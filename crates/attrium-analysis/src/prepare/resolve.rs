//! Finds the targets of direct calls, indirect calls and callbacks.

use std::sync::Arc;

use attrium_ir::{Call, FunctionFlags, FunctionType, SymbolId};

use super::addresses::possible_symbols;
use super::prepared::Prepared;
use super::signatures::has_signature;
use super::targets::{Callback, ResolvedCall, Target};
use crate::ids::{Body, InstId, Value};
use crate::summary::Behavior;
use crate::symbols::intrinsics::Intrinsic;
use crate::symbols::{FunctionFacts, SymbolFacts, Symbols};

/// Also what ends a cycle of aliases.
const MAX_FORWARDING: usize = 16;

/// The function that `symbol` stands for.
fn follow<'a>(
    symbols: &'a dyn Symbols,
    mut symbol: SymbolId,
    mut facts: &'a SymbolFacts,
    may_be_builtin: impl Fn(&FunctionFacts) -> bool,
) -> Option<Target> {
    let mut declaration = None;
    for _ in 0..MAX_FORWARDING {
        let Some(next) = facts.forwards_to else {
            let function = Arc::clone(facts.function.as_ref()?);
            let definition = function.is_exact.then_some(symbol);
            let may_be_builtin = may_be_builtin(&function);
            return Some(Target { symbol, definition, function, declaration, may_be_builtin });
        };
        declaration = declaration.or_else(|| facts.function.clone());
        (symbol, facts) = (next, symbols.facts(next));
    }
    None
}

/// The target of a call to `symbol`, unless the call passes or expects what the function does not.
fn called(
    body: &Body,
    inst: InstId,
    call: &Call,
    symbols: &dyn Symbols,
    (symbol, facts): (SymbolId, &SymbolFacts),
) -> Option<Target> {
    let target = follow(symbols, symbol, facts, |function| {
        let refused = (function.header.attrs.flags | call.attrs.flags)
            .contains(FunctionFlags::NOBUILTIN)
            || body.header.attrs.flags.contains(FunctionFlags::NO_BUILTINS);
        !refused || call.attrs.flags.contains(FunctionFlags::BUILTIN)
    })?;
    // Such a call may be elided, whichever body an alias or another module gives the name. What is written on that
    // body may have been deduced from it.
    let is_elidable =
        target.definition.is_some() && call.attrs.flags.contains(FunctionFlags::BUILTIN);
    (!is_elidable && has_signature(body, inst, call, &target.function.header)).then_some(target)
}

fn callee(body: &Body, inst: InstId) -> Option<Value> {
    body.operands(inst).last().copied()
}

pub(super) fn direct_call(
    body: &Body,
    inst: InstId,
    symbols: &dyn Symbols,
    mentioned: &[(SymbolId, &SymbolFacts)],
) -> ResolvedCall {
    let mut resolved = ResolvedCall::default();
    let Some(call) = body.insts[inst].op.call().map(|call| &body.calls[call]) else {
        return resolved;
    };
    resolved.returns_twice = call.attrs.flags.contains(FunctionFlags::RETURNS_TWICE);
    let symbol = callee(body, inst).and_then(|callee| body.as_symbol(callee));
    let found = symbol.and_then(|symbol| mentioned.binary_search_by_key(&symbol, |it| it.0).ok());
    let Some((symbol, facts)) = found.map(|found| mentioned[found]) else { return resolved };
    resolved.returns_twice |=
        facts.function.as_ref().is_some_and(|function| function.returns_twice);
    let implied = facts.undeclared_intrinsic.as_ref().map(|name| {
        let fixed = body.arguments(inst)[..call.fixed_args as usize].iter();
        let params = fixed.map(|&argument| body.type_of(argument).clone()).collect();
        let result = body.insts[inst].ty.clone();
        SymbolFacts::of_intrinsic(name, FunctionType { result, params, variadic: call.variadic })
    });
    if let Some(target) =
        called(body, inst, call, symbols, (symbol, implied.as_ref().unwrap_or(facts)))
    {
        resolved.returns_twice |= target.function.returns_twice;
        // Any other intrinsic may write more under a bundle, and its result may come from elsewhere.
        let takes_bundles = |it: &Intrinsic| matches!(it, Intrinsic::Assume | Intrinsic::Guard);
        resolved.intrinsic =
            target.function.intrinsic.filter(|it| call.bundles.is_empty() || takes_bundles(it));
        let flag = target.function.volatile_flag.and_then(|index| body.arguments(inst).get(index));
        resolved.is_volatile =
            flag.is_some_and(|&flag| !body.as_int(flag).is_some_and(|flag| flag.is_zero()));
        resolved.never_calls_back = call.attrs.flags.contains(FunctionFlags::NOCALLBACK)
            && !target.function.is_definition
            && !target.declared().behavior.contains(Behavior::NOCALLBACK)
            && target.symbol == symbol
            && symbols.never_calls_back(symbol);
        resolved.targets.push(target);
    }
    resolved
}

/// A call that has no target yet, or is to a broker, is the only one of its site.
pub(super) fn indirect_calls(prepared: &mut Prepared, symbols: &dyn Symbols) {
    let body = Arc::clone(&prepared.body);
    for site in 0..prepared.sites.all.len() {
        let inst = prepared.sites.all[site].first;
        let (Some(id), Some(callee)) = (body.insts[inst].op.call(), callee(&body, inst)) else {
            continue;
        };
        let call = &body.calls[id];
        if prepared.call(id).targets.is_empty() {
            let listed = &body.operands[call.callees.indices()];
            let candidates = possible_symbols(prepared, symbols, &[callee])
                .or_else(|| possible_symbols(prepared, symbols, listed));
            let targets = candidates.into_iter().flatten().map(|symbol| {
                called(&body, inst, call, symbols, (symbol, symbols.facts(symbol)))
                    // Slots were forwarded on the word that nothing here returns twice.
                    .filter(|target| !target.function.returns_twice)
            });
            prepared.sites.all[site].resolved.targets =
                targets.collect::<Option<_>>().unwrap_or_default();
        }
        if let Some(broker) = prepared.call(id).sole_target() {
            let callbacks = callbacks(prepared, symbols, &broker.function, body.arguments(inst));
            prepared.sites.all[site].resolved.callbacks = callbacks;
        }
    }
}

fn callbacks(
    prepared: &Prepared,
    symbols: &dyn Symbols,
    broker: &FunctionFacts,
    arguments: &[Value],
) -> Box<[Callback]> {
    let body = &prepared.body;
    // With several callbacks, an argument may also go to one that is unknown.
    let [encoding] = &*broker.header.callbacks else { return Box::default() };
    let symbol = arguments.get(encoding.callee as usize).and_then(|&value| body.as_symbol(value));
    let Some(target) =
        symbol.and_then(|symbol| follow(symbols, symbol, symbols.facts(symbol), |_| false))
    else {
        return Box::default();
    };
    let variadic = (broker.header.params.len() as u32..arguments.len() as u32).map(Some);
    let payload =
        encoding.payload.iter().copied().chain(variadic.filter(|_| encoding.forwards_variadic));
    let mut found = Vec::new();
    for (param, argument) in (0..).zip(payload) {
        let Some(argument) = argument else { continue };
        let passed = arguments.get(argument as usize).map(|&value| body.type_of(value));
        if passed.is_none() || passed != target.function.header.ty.params.get(param as usize) {
            return Box::default();
        }
        found.push(Callback { argument, target: target.clone(), param });
    }
    found.into()
}
