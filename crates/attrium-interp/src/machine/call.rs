//! Entering and leaving a function, whatever implements it.

use attrium_ir::domain::{Access, CaptureParts, Location, MemoryEffects};
use attrium_ir::{
    FunctionAttrs, FunctionFlags, FunctionHeader, Index, InstId, Linkage, SymbolId, Type,
    ValueAttrs, ValueFlags,
};

use super::activation::{Activation, Param, Tag};
use super::judge::{self, Broken};
use super::objects::Storage;
use super::value::{Datum, Scalar, State};
use super::{LangRef, Machine, Probe, Stop};
use crate::claims::{Attrs, Claim};

const DEEPEST_STACK: usize = 24;
const MOST_TAGS: usize = 20_000;

/// The attributes of a function or a call, written or deduced.
#[derive(Clone, Copy)]
pub struct Promises<'a> {
    pub function: FunctionAttrs,
    pub result: &'a ValueAttrs,
    pub params: &'a [ValueAttrs],
}

impl<'a> Promises<'a> {
    pub const NONE: Self = Self {
        function: FunctionAttrs { flags: FunctionFlags::empty(), memory: MemoryEffects::ALL },
        result: NO_ATTRS,
        params: &[],
    };

    fn of_header(header: &'a FunctionHeader) -> Self {
        Self { function: header.attrs, result: &header.result, params: &header.params }
    }

    fn of_claim(claim: &'a Attrs) -> Self {
        Self { function: claim.function, result: &claim.result, params: &claim.params }
    }

    pub fn param(&self, index: usize) -> &'a ValueAttrs {
        self.params.get(index).unwrap_or(NO_ATTRS)
    }
}

pub static NO_ATTRS: &ValueAttrs = &ValueAttrs::NONE;

/// A call, as its caller wrote it.
pub struct Site<'a> {
    /// `None` when the caller is outside the module.
    pub origin: Option<(SymbolId, InstId)>,
    pub written: Promises<'a>,
    pub result: &'a Type,
    pub arguments: Vec<(&'a Type, Datum)>,
}

impl<'a> Site<'a> {
    /// A call from code outside the module, which promises nothing.
    pub fn outside(result: &'a Type, arguments: Vec<(&'a Type, Datum)>) -> Self {
        Self { origin: None, written: Promises::NONE, result, arguments }
    }
}

/// The attributes in the text that one call must keep.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub on_callee: Promises<'a>,
    pub at_site: Promises<'a>,
}

impl<'a> Written<'a> {
    pub fn both(self) -> [Promises<'a>; 2] {
        [self.on_callee, self.at_site]
    }
}

/// A deduced set of attributes, and where it belongs.
type Claimed<'a> = (SymbolId, Option<InstId>, Promises<'a>);

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, callee: Scalar, mut site: Site<'a>) -> Result<Datum, Stop> {
        let symbol = match self.object(callee.provenance).storage {
            Storage::Code(symbol) if callee.is_defined() && self.offset(callee) == 0 => symbol,
            _ => return Err(Stop::Undefined("call of something that is not a function")),
        };
        let header = symbol.and_then(|symbol| self.program.symbol(symbol).function());
        if header.is_some_and(|header| !has_same_type(header, &site)) {
            return Err(Stop::Undefined("call with another type"));
        }
        if self.stack.len() == DEEPEST_STACK || self.tags.len() > MOST_TAGS {
            return Err(Stop::OutOfFuel);
        }
        let on_callee = header.map_or(Promises::NONE, Promises::of_header);
        let written = Written { on_callee, at_site: site.written };
        // A `builtin` call need not be a call of this function at all.
        let is_builtin = site.written.function.flags.contains(FunctionFlags::BUILTIN);
        let claimed @ [of_callee, of_site] =
            [self.claims_of_callee(symbol.filter(|_| !is_builtin)), self.claims_of_site(&site)];

        let first_object = self.objects.len();
        let first_tag = self.tags.len();
        self.pass_arguments(&mut site, written, claimed)?;
        self.enter(symbol, &mut site, written, claimed);
        let mut outcome =
            self.mark_recursion().and_then(|()| self.dispatch(symbol, &site, written));
        for object in &mut self.objects[first_object..] {
            object.is_live &= object.storage != Storage::Stack;
        }
        let mut call = self.stack.pop().expect("pushed by `enter`");
        match &mut outcome {
            Ok(result) => {
                self.constrain(written.on_callee.result, result)?;
                self.observe_end(&mut call, Some(result));
            }
            Err(Stop::Unwinding) => self.observe_end(&mut call, None),
            Err(Stop::Halted) => {}
            Err(_) => return outcome,
        }
        self.judge_effects(&mut call, &outcome);
        self.enforce(&mut call, written, &outcome, first_tag)?;
        let is_unused =
            |(caller, inst): (_, InstId)| !self.program.symbol(caller).is_used[inst.index()];
        let is_dropped = site.origin.is_some_and(is_unused);
        if self.probe.is_some_and(|probe| probe.call == call.number) {
            // A pointer that was pieced together from bytes has lost its tag, and may be the parameter.
            let is_pieced = |result: &Datum| {
                site.result.is_pointer()
                    && result.as_scalar().is_some_and(|it| it.provenance.object == 0)
            };
            let outcome =
                outcome.map(
                    |result| if is_dropped || is_pieced(&result) { Datum::NOTHING } else { result },
                );
            return Err(Stop::Probed(self.visible_state(call.number, &outcome)));
        }
        if let Some(claimed) = of_callee {
            self.judge_claims(claimed, &call, written, &outcome);
        }
        if let Ok(result) = &mut outcome {
            self.constrain(written.at_site.result, result)?;
        }
        if let Some(claimed) = of_site {
            // What a caller drops, this call has not captured.
            if is_dropped {
                call.params.iter_mut().for_each(|param| param.in_result = CaptureParts::empty());
            }
            self.judge_claims(claimed, &call, written, &outcome);
        }
        outcome
    }

    fn claims_of_callee(&self, callee: Option<SymbolId>) -> Option<Claimed<'a>> {
        let attrs = self.claims.of(callee?)?.attrs.as_ref()?;
        Some((callee?, None, Promises::of_claim(attrs)))
    }

    fn claims_of_site(&self, site: &Site<'a>) -> Option<Claimed<'a>> {
        let (caller, inst) = site.origin?;
        let attrs = self.claims.of(caller)?.calls.get(&inst)?;
        Some((caller, Some(inst), Promises::of_claim(attrs)))
    }

    fn pass_arguments(
        &mut self,
        site: &mut Site<'a>,
        written: Written<'a>,
        claimed: [Option<Claimed<'a>>; 2],
    ) -> Result<(), Stop> {
        for (index, (_, argument)) in site.arguments.iter_mut().enumerate() {
            self.constrain(written.at_site.param(index), argument)?;
            let size = written
                .on_callee
                .param(index)
                .byval_size
                .max(written.at_site.param(index).byval_size);
            if let (1.., Datum::Scalar(source)) = (size, &*argument) {
                let bytes = self.read(*source, size.into(), true)?;
                let copy = self.allocate(size.into(), Storage::Stack)?;
                let align = written.both().map(|it| it.param(index).align.bytes());
                let copy = self.realign(copy, align.into_iter().fold(8, u64::max))?;
                self.write(copy, &bytes)?;
                *argument = copy.into();
            }
            self.constrain(written.on_callee.param(index), argument)?;
            let flags = written.on_callee.param(index).flags;
            if let (Some(pointer), true) = (argument.as_scalar(), flags.contains(ValueFlags::SRET))
            {
                self.place(pointer, (!flags.contains(ValueFlags::NO_BYTES)).into())?;
            }
            // The argument has the attributes of both, so one's `noundef` forbids the other's poison.
            let at_site = written.at_site.param(index);
            let implies_noundef = at_site.dereferenceable.max(at_site.dereferenceable_or_null) > 0;
            if (implies_noundef || at_site.flags.contains(ValueFlags::NOUNDEF))
                && argument.state() == State::Poison
            {
                return Err(Stop::Undefined("noundef"));
            }
            for (function, inst, promises) in claimed.into_iter().flatten() {
                if let Some(name) = self.judge_value(function, promises.param(index), argument) {
                    self.refute(
                        function,
                        Claim::Attribute { call: inst, param: Some(index), name },
                    );
                }
            }
        }
        Ok(())
    }

    fn enter(
        &mut self,
        function: Option<SymbolId>,
        site: &mut Site<'a>,
        written: Written<'a>,
        claimed: [Option<Claimed<'a>>; 2],
    ) {
        self.calls += 1;
        let mut params = Vec::with_capacity(site.arguments.len());
        for (index, (ty, argument)) in site.arguments.iter_mut().enumerate() {
            let is_exclusive =
                written.both().iter().any(|it| it.param(index).flags.contains(ValueFlags::NOALIAS));
            // Where `memory` allows no access at all, a read is undefined whatever the parameter says.
            let may_access = |it: &Promises| !it.function.memory.get(Location::Argument).is_empty();
            let is_write_only =
                written.both().iter().any(|it| it.param(index).access == Access::WRITE)
                    && written.both().iter().all(may_access);
            let mut param = Param::new(argument.clone(), is_exclusive, is_write_only);
            for promises in claimed.into_iter().flatten().map(|it| it.2).chain(written.both()) {
                let attrs = promises.param(index);
                if attrs.flags.contains(ValueFlags::NOALIAS) && !is_exclusive {
                    param.accesses = Some(Vec::new());
                }
                if let (Some(_), Some(pointer)) = (&attrs.initializes, argument.as_scalar()) {
                    (param.origin, param.first_accesses) =
                        (self.offset(pointer) as i64, Some(Default::default()));
                }
            }
            params.push(param);
            if let (Type::Ptr(_), Datum::Scalar(pointer), Ok(param)) =
                (ty, argument, u8::try_from(index))
            {
                let probe =
                    self.probe.filter(|probe| (probe.call, probe.param) == (self.calls, index));
                let shift = probe.map_or(0, |probe| probe.shift);
                let parent = std::mem::replace(&mut pointer.provenance.tag, self.tags.len() as u16);
                pointer.bits = (pointer.bits as u64).wrapping_add(shift).into();
                let shift = shift.wrapping_add(self.tags[usize::from(parent)].shift);
                let depth = self.stack.len() as u8;
                self.tags.push(Tag {
                    parent,
                    call: self.calls,
                    depth,
                    param,
                    shift,
                    is_read_only: false,
                });
            }
        }
        self.stack.push(Activation {
            number: self.calls,
            function,
            flags: written.on_callee.function.flags,
            changes: self.changes,
            params,
            area: None,
            argument_memory: Access::empty(),
            inaccessible_memory: Access::empty(),
            other_memory: Access::empty(),
            frees: false,
            synchronizes: false,
            recurses: false,
            effects: Default::default(),
        });
    }

    /// Fails if the new call repeats an unfinished one exactly, for then neither can end.
    fn mark_recursion(&mut self) -> Result<(), Stop> {
        let (new, older) = self.stack.split_last().expect("pushed by `enter`");
        let is_same = |call: &Activation| new.function.is_some() && call.function == new.function;
        let Some(first) = older.iter().position(is_same) else { return Ok(()) };
        let repeats = |call: &Activation| {
            let mut pairs =
                call.params.iter().zip(&new.params).map(|(a, b)| (&a.argument, &b.argument));
            let is_equal = |a: &Scalar, b: &Scalar| a.is_same(*b) && a.state == b.state;
            is_same(call)
                && call.changes == new.changes
                && pairs.all(
                    |pair| matches!(pair, (Datum::Scalar(a), Datum::Scalar(b)) if is_equal(a, b)),
                )
        };
        let is_endless = older.iter().any(repeats);
        let cycle = &mut self.stack[first..];
        cycle.iter_mut().for_each(|call| call.recurses = true);
        if !is_endless {
            Ok(())
        } else if cycle.iter().any(|call| call.flags.contains(FunctionFlags::MUSTPROGRESS)) {
            Err(Stop::Undefined("mustprogress"))
        } else {
            Err(Stop::Halted)
        }
    }

    fn dispatch(
        &mut self,
        id: Option<SymbolId>,
        site: &Site<'a>,
        written: Written<'a>,
    ) -> Result<Datum, Stop> {
        let Some(id) = id else { return self.call_unknown_code(0, site, written) };
        let symbol = self.program.symbol(id);
        // The linker may choose another module's definition, and the optimiser the library's.
        let is_replaceable = symbol.header.linkage == Linkage::Weak
            || written.at_site.function.flags.contains(FunctionFlags::BUILTIN);
        let is_replaced = is_replaceable && self.is_open && self.seed >> (id.0 % 32) & 1 == 1;
        match &symbol.body {
            Some(body) if !is_replaced => self.run_body(id, body, site),
            None if symbol.header.is_definition => Err(Stop::Unsupported),
            None if let Some(outcome) =
                self.call_library(&symbol.name, site, written).transpose() =>
            {
                outcome
            }
            _ if let Some([callback]) = symbol.function().map(|header| &*header.callbacks) => {
                self.act_as_broker(id.0 + 1, callback, site, written)
            }
            _ => self.call_unknown_code(id.0 + 1, site, written),
        }
    }

    /// Holds an ended call to its written attributes.
    fn enforce(
        &mut self,
        call: &mut Activation,
        written: Written<'a>,
        outcome: &Result<Datum, Stop>,
        first_tag: usize,
    ) -> Result<(), Stop> {
        let fail = |broken: Broken| broken.map_or(Ok(()), |name| Err(Stop::Undefined(name)));
        for promises in written.both() {
            fail(judge::function(promises.function, call, outcome))?;
            // An atomic access to a slot of its own looks like synchronisation here, and is none.
            fail(
                (promises.function.memory == MemoryEffects::NONE && call.synchronizes)
                    .then_some("memory(none)"),
            )?;
            if let Ok(result) = outcome {
                fail(self.judge_noalias(promises.result, call, result))?;
            }
            for (index, (attrs, param)) in promises.params.iter().zip(&mut call.params).enumerate()
            {
                if attrs.captures.result() & CaptureParts::PROVENANCE
                    == CaptureParts::READ_PROVENANCE
                {
                    let own =
                        |tag: &&mut Tag| (tag.call, usize::from(tag.param)) == (call.number, index);
                    self.tags[first_tag..]
                        .iter_mut()
                        .filter(own)
                        .for_each(|tag| tag.is_read_only = true);
                    param.in_memory &= CaptureParts::ADDRESS | CaptureParts::READ_PROVENANCE;
                    param.in_result &= CaptureParts::ADDRESS | CaptureParts::READ_PROVENANCE;
                }
                fail(judge::param(attrs, param, outcome))?;
                fail((attrs.flags.contains(ValueFlags::SRET) && param.is_freed).then_some("sret"))?;
                fail((!judge::inspected_beyond(attrs, param).is_empty()).then_some("captures"))?;
                // LLVM 22 takes `dereferenceable` to hold for the whole call.
                if attrs.byval_size == 0 && self.langref == LangRef::Llvm22 {
                    fail(self.forbids(attrs, &param.argument, false))?;
                }
            }
        }
        Ok(())
    }

    fn judge_claims(
        &mut self,
        (function, inst, promises): Claimed<'a>,
        call: &Activation,
        written: Written<'a>,
        outcome: &Result<Datum, Stop>,
    ) {
        let claim = |param, name| Claim::Attribute { call: inst, param, name };
        let of_result = outcome.as_ref().ok().and_then(|result| {
            self.judge_value(function, promises.result, result)
                .or_else(|| self.judge_noalias(promises.result, call, result))
        });
        if let Some(name) = judge::function(promises.function, call, outcome).or(of_result) {
            self.refute(function, claim(None, name));
        }
        for (index, (attrs, param)) in promises.params.iter().zip(&call.params).enumerate() {
            // At a call, these attributes speak of the source, and the callee had only a copy.
            if inst.is_some() && written.both().iter().any(|it| it.param(index).byval_size > 0) {
                continue;
            }
            if let Some(name) = judge::param(attrs, param, outcome) {
                self.refute(function, claim(Some(index), name));
            }
            let Datum::Scalar(pointer) = param.argument else { continue };
            let may_test_null = attrs.captures.other().contains(CaptureParts::ADDRESS_IS_NULL);
            // Moving a null pointer would change the one thing that the callee may know.
            let can_move = !may_test_null || pointer.bits != 0;
            if can_move && !judge::inspected_beyond(attrs, param).is_empty() {
                let is_telling =
                    ![0, (pointer.bits as u64).wrapping_neg()].contains(&param.telling_shift);
                let shift = if is_telling { param.telling_shift } else { 0x1_2345_6730 };
                let probe = Probe { call: call.number, param: index, shift };
                self.suspicions.push((probe, function, claim(Some(index), "no address capture")));
            }
        }
    }
}

fn has_same_type(header: &FunctionHeader, site: &Site<'_>) -> bool {
    let (params, given) = (&header.ty.params, site.arguments.len());
    header.ty.result == *site.result
        && (params.len() == given || header.ty.variadic && params.len() < given)
        && params.iter().zip(&site.arguments).all(|(param, (ty, _))| param == *ty)
}
