//! Deduced attributes, for each position.

mod attribute;
mod convert;
mod from_callers;
mod inside;
mod lattices;
mod set;

use std::sync::Arc;

use attrium_analysis::{Summary, is_written_nonnull};
use attrium_ir::{FunctionHeader, ValueFlags};

pub use self::attribute::{Attribute, AttributeKind};
pub(crate) use self::convert::BEHAVIORS;
pub(crate) use self::from_callers::{all_callers, passed_by_callers};
use self::inside::Inside;
pub use self::lattices::{Access, CapturePart, Captures, MemoryEffects, MemoryLocation};
pub use self::set::{AttributeSet, FunctionAttributes};
use crate::queries::{Db, Symbol, facts, settled_summary};
use crate::{Function, Instruction, Result, Snapshot, Value};

/// A place that can have attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// A function as a whole.
    Function(Function),
    /// A function's result.
    Result(Function),
    /// A function's parameter, counted from zero.
    Parameter(Function, usize),
    /// A call as a whole.
    Call(Instruction),
    /// A call's argument, counted from zero: what this call does with it.
    CallArgument(Instruction, usize),
    /// A call's result.
    CallResult(Instruction),
    /// Any value in a body: what the rest of the function does with it.
    Value(Value),
}

impl Position {
    /// The function that it is part of.
    pub fn function(self) -> Function {
        match self {
            Self::Function(function) | Self::Result(function) | Self::Parameter(function, _) => {
                function
            }
            Self::Call(call) | Self::CallArgument(call, _) | Self::CallResult(call) => {
                call.function()
            }
            Self::Value(value) => value.function(),
        }
    }

    /// A parameter goes by one of its two spellings.
    pub(crate) fn normalized(self) -> Self {
        match self {
            Self::Value(value) => value
                .parameter_index()
                .map_or(self, |index| Self::Parameter(value.function(), index)),
            _ => self,
        }
    }
}

pub(crate) fn written_attributes(db: &dyn Db, function: Symbol) -> FunctionAttributes {
    let facts = facts(db, function).function.as_ref();
    facts.map(|facts| convert::of_header(&facts.header)).unwrap_or_default()
}

/// The summary that callers of `function` go by, if it was deduced from a body.
pub(crate) fn deduced_summary(db: &dyn Db, function: Symbol) -> Option<(Symbol, &Summary)> {
    let definition =
        facts(db, function).forwards_to.map_or(function, |linked| Symbol::of(db, linked));
    Some((definition, &**settled_summary(db, definition)?))
}

#[salsa::tracked]
pub(crate) fn function_attributes(db: &dyn Db, function: Symbol) -> FunctionAttributes {
    let Some(facts) = &facts(db, function).function else { return FunctionAttributes::default() };
    let (header, written) = (&facts.header, convert::of_header(&facts.header));
    let found = match deduced_summary(db, function) {
        Some((definition, summary)) if definition != function => {
            convert::of_summary(&summary.across_modules(), header)
        }
        Some((_, summary)) => with_facts_from_callers(db, function, summary, header),
        None if facts.is_definition => written.clone(),
        None => {
            let is_builtin = !header.attrs.flags.contains(attrium_ir::FunctionFlags::NOBUILTIN);
            convert::of_summary(
                facts.builtin.as_ref().filter(|_| is_builtin).unwrap_or(&facts.declared),
                header,
            )
        }
    };
    found.combine(&written, AttributeSet::with)
}

fn with_facts_from_callers(
    db: &dyn Db,
    function: Symbol,
    summary: &Summary,
    header: &FunctionHeader,
) -> FunctionAttributes {
    let mut found = convert::of_summary(summary, header);
    if from_callers::all_callers(db, function).is_some() {
        let is_norecurse = found.function.holds(AttributeKind::NoRecurse)
            || from_callers::has_norecurse_callers(db, function);
        found.function.add_if(AttributeKind::NoRecurse, is_norecurse);
        let parameters = (0..).zip(Arc::make_mut(&mut found.parameters)).zip(&header.ty.params);
        for ((index, set), _) in parameters.filter(|(_, ty)| ty.is_pointer()) {
            let flags = header.params[index as usize].flags;
            // A `byval` parameter is a copy, not the pointer that was passed.
            if flags.contains(ValueFlags::BYVAL) {
                continue;
            }
            let is_nonnull = set.holds(AttributeKind::NonNull)
                || from_callers::is_passed_nonnull(db, function, index);
            set.add_if(AttributeKind::NonNull, is_nonnull);
            // `writable` has that many bytes stored to on entry.
            if !flags.contains(ValueFlags::WRITABLE) {
                let passed = from_callers::passed_bytes(db, function, index);
                set.dereferenceable = set.dereferenceable.max(passed);
            }
        }
    }
    let is_nonnull = |&index: &u32| {
        let index = index as usize;
        found.parameters[index].holds(AttributeKind::NonNull)
            || is_written_nonnull(&header.params[index], &header.ty.params[index], header.attrs)
    };
    let needed = summary.result.as_ref().and_then(|result| result.nonnull_given.as_ref());
    let is_result_nonnull = needed.is_some_and(|needed| needed.iter().all(is_nonnull));
    found.result.add_if(AttributeKind::NonNull, is_result_nonnull);
    found
}

impl Snapshot {
    /// Everything that is known to hold of a function, its result and its parameters: what is written,
    /// and what its body, its callees and its callers prove. A function that is broken, or whose body
    /// the linker may replace, has only what is written.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("get.ll", "
    ///     define i32 @get(ptr %p) {
    ///       %v = load i32, ptr %p
    ///       ret i32 %v
    ///     }")?;
    /// let func = db.function(module, "get")?.unwrap();
    /// let attrs = db.deduce_attrs(func)?;
    /// assert!(attrs.parameters()[0].is_nocapture());
    /// assert_eq!(attrs.function().memory().to_string(), "memory(argmem: read)");
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn deduce_attrs(&self, function: Function) -> Result<FunctionAttributes> {
        let found = self.read_function(function, function_attributes)?;
        Ok(FunctionAttributes { is_as_written: self.is_as_written(), ..found.clone() })
    }

    /// The attributes in a function's header and its attribute groups, of the kinds that are deduced.
    /// `db.deduce_attrs(f)?.beyond(&db.written_attrs(f)?)` is what the text does not say yet.
    pub fn written_attrs(&self, function: Function) -> Result<FunctionAttributes> {
        self.read_function(function, written_attributes)
    }

    /// What is known to hold at one position. It is empty for a position that does not exist, such as
    /// the argument of an instruction that is not a call.
    pub fn attributes(&self, position: Position) -> Result<AttributeSet> {
        let (owner, inside) = match position.normalized() {
            Position::Function(function) => return Ok(self.deduce_attrs(function)?.function),
            Position::Result(function) => return Ok(self.deduce_attrs(function)?.result),
            Position::Parameter(function, index) => {
                return Ok(self
                    .deduce_attrs(function)?
                    .parameters
                    .get(index)
                    .copied()
                    .unwrap_or_default());
            }
            Position::Call(call) => (call.owner, Inside::Call(call.id)),
            Position::CallArgument(call, index) => {
                (call.owner, Inside::CallArgument(call.id, index))
            }
            Position::CallResult(call) => (call.owner, Inside::CallResult(call.id)),
            Position::Value(value) => (value.owner, Inside::Value(value.id)),
        };
        self.read_body(owner, |db, function| inside::attributes_inside(db, function, inside))
    }
}
