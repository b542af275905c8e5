//! An incremental, query-based analysis engine for LLVM IR.
//!
//! A [`Database`] holds the text of modules and takes edits to it. Questions go to the database or to
//! a [`Snapshot`] of it, and name their subject by a handle: a [`Module`], a [`Function`], or a
//! [`Value`], [`Instruction`] or [`Block`] inside one.

#![warn(missing_docs)]

mod aliases;
mod annotate;
mod assumptions;
mod attributes;
mod body;
mod changed;
mod code;
pub mod contracts;
mod database;
mod demangle;
mod diagnostics;
pub mod diff;
mod dot;
mod effects;
mod equivalences;
mod error;
mod explain;
mod find;
mod function;
mod globals;
mod memory;
mod module;
mod name;
mod parallel;
mod ranges;
pub mod recording;
mod reruns;
#[cfg(feature = "serde")]
pub mod rows;
mod snapshot;
pub mod source;
pub mod syntax;

pub use aliases::FunctionAlias;
pub use annotate::{LlvmGeneration, TextEdit};
pub use attributes::{
    Access, Attribute, AttributeKind, AttributeSet, CapturePart, Captures, FloatClasses,
    FunctionAttributes, InitializedBytes, IntegerRange, MemoryEffects, MemoryLocation, Position,
};
pub use body::{Block, Instruction, Value};
pub use changed::{ChangedFunctions, Revision};
pub use code::{CallTargets, Caller, Opcode, Operation, Use};
pub use database::Database;
pub use diagnostics::{Diagnostic, Severity};
pub use effects::{Effect, EffectChain, EffectChange, EffectSite, Effects, SiteKind, Verdict};
pub use equivalences::{Equivalence, EquivalenceReason, Leader, NewPhi, Operand};
pub use error::{Error, Result};
pub use explain::{Blocker, BlockerKind, Contradiction, Explanation, Step};
pub use find::FunctionSearch;
pub use function::Function;
pub use globals::{GlobalAccesses, PrivateGlobal};
pub use memory::{CallAccess, Interference, MemoryAnswer, Region};
pub use module::{ColumnUnit, LineColumn, Module};
pub use name::Name;
pub use ranges::{
    Comparand, Comparison, Constraint, ConstraintKind, Integer, Point, RangeFinding, RangeReason,
    ValueRange,
};
pub use reruns::Rerun;
pub use snapshot::Snapshot;
pub use source::location::SourceLocation;

/// Compiles and runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
