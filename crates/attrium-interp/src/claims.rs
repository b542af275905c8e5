//! What an analysis says of a program, in terms that the machine can test.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use attrium_ir::domain::{Predicate, WrappedRange};
use attrium_ir::{BlockId, Body, FunctionAttrs, Index, InstId, SymbolId, Value, ValueAttrs};

use crate::machine::{Scalar, State};
use crate::program::Program;

#[derive(Debug, Default)]
pub struct Claims {
    pub functions: BTreeMap<SymbolId, FunctionClaims>,
    /// All the calls at which an effect can start during a call of a function. None at all is the claim `never`.
    pub effects: BTreeMap<(SymbolId, Effect), BTreeSet<(SymbolId, InstId)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Allocates,
    Blocks,
    Panics,
}

impl Claims {
    pub(crate) fn of(&self, function: SymbolId) -> Option<&FunctionClaims> {
        self.functions.get(&function)
    }
}

#[derive(Debug)]
pub struct FunctionClaims {
    pub attrs: Option<Attrs>,
    pub calls: BTreeMap<InstId, Attrs>,
    /// For each instruction, what holds just before it and just after it. The phis of a block all
    /// have their values before the first of them.
    pub before: Vec<Vec<ValueClaim>>,
    pub after: Vec<Vec<ValueClaim>>,
    /// What holds on an edge, before its target's phis are assigned.
    pub edges: BTreeMap<(BlockId, BlockId), Vec<ValueClaim>>,
    pub new_phis: Vec<NewPhi>,
}

impl FunctionClaims {
    pub fn none(body: &Body) -> Self {
        let (before, after) =
            (vec![Vec::new(); body.insts.len()], vec![Vec::new(); body.insts.len()]);
        Self {
            attrs: None,
            calls: BTreeMap::new(),
            before,
            after,
            edges: BTreeMap::new(),
            new_phis: Vec::new(),
        }
    }

    /// Adds a claim that holds where its value is defined.
    pub fn at_definition(&mut self, value: Value, fact: Fact) {
        match value {
            Value::Inst(inst) => self.after[inst.index()].push((value, fact)),
            _ => self.before[0].push((value, fact)),
        }
    }
}

/// The attributes of a function or a call.
#[derive(Clone, Debug, Default)]
pub struct Attrs {
    pub function: FunctionAttrs,
    pub result: ValueAttrs,
    pub params: Vec<ValueAttrs>,
}

pub type ValueClaim = (Value, Fact);

/// Each but `Defined` and `Unreached` holds trivially of poison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Within(Interval),
    Compares(Predicate, Operand, bool),
    Dereferenceable(u32),
    DereferenceableOrNull(u32),
    Aligned(u64),
    Defined,
    /// The operand could replace the value.
    Equals(Operand),
    EqualsUnlessPoison(Operand),
    /// No run gets here. The value does not matter.
    Unreached,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Value(Value),
    /// An index into `FunctionClaims::new_phis`.
    NewPhi(usize),
    /// An integer, a null pointer, or an aggregate that has this in every element.
    Bits(u128),
    Address(SymbolId, i64),
    Poison,
}

/// A phi that is not in the text.
#[derive(Clone, Debug)]
pub struct NewPhi {
    pub block: BlockId,
    pub incoming: Vec<(BlockId, Operand)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interval {
    Empty,
    /// From the first to the last, which may wrap. Never every value.
    Inclusive(u128, u128),
}

impl Interval {
    /// `None` if it is full, or wider than the machine's integers.
    pub(crate) fn of(range: &WrappedRange) -> Option<Self> {
        match (range.is_empty(), range.is_full()) {
            (true, _) => Some(Self::Empty),
            (_, true) => None,
            _ => Some(Self::Inclusive(range.first().to_u128()?, range.last().to_u128()?)),
        }
    }

    pub(crate) fn first(self) -> Option<u128> {
        match self {
            Self::Empty => None,
            Self::Inclusive(first, _) => Some(first),
        }
    }

    pub(crate) fn admits(self, scalar: Scalar) -> bool {
        match (scalar.state, self) {
            (State::Poison, _) => true,
            (State::Undef, _) | (_, Self::Empty) => false,
            (_, Self::Inclusive(first, last)) => {
                scalar.bits.wrapping_sub(first) <= last.wrapping_sub(first)
            }
        }
    }
}

/// One claim that a run contradicted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Of a function, or of a `call` in it; and of a parameter, or else of the whole or its result.
    Attribute { call: Option<InstId>, param: Option<usize>, name: &'static str },
    /// `actual` is `None` for an aggregate, or a value that depends on `undef`.
    Value { at: InstId, claim: ValueClaim, actual: Option<u128> },
    /// It started at a call that was not listed, or in unknown code.
    Effect { effect: Effect, at: Option<(SymbolId, InstId)> },
}

impl Claim {
    /// What shrinking must keep.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Attribute { name, .. } => name,
            Self::Effect { effect, .. } => ["allocates", "blocks", "panics"][*effect as usize],
            Self::Value { claim: (_, fact), .. } => match fact {
                Fact::Within(_) | Fact::Compares(..) => "constraint",
                Fact::Dereferenceable(_) | Fact::DereferenceableOrNull(_) => "dereferenceable",
                Fact::Aligned(_) => "align",
                Fact::Defined => "noundef",
                Fact::Equals(_) | Fact::EqualsUnlessPoison(_) => "equivalence",
                Fact::Unreached => "unreachable",
            },
        }
    }

    pub fn describe(&self, program: &Program, function: SymbolId) -> impl fmt::Display {
        let symbol = program.symbol(function);
        fmt::from_fn(move |f| {
            write!(f, "@{}: ", symbol.name)?;
            match self {
                Self::Attribute { call, param, name } => {
                    write!(f, "{name}")?;
                    param.map_or(Ok(()), |param| write!(f, " of parameter {param}"))?;
                    call.map_or(Ok(()), |call| write!(f, " at instruction {}", call.index()))
                }
                Self::Effect { at: None, .. } => write!(f, "it {} in unknown code", self.kind()),
                Self::Effect { at: Some((holder, call)), .. } => {
                    let holder = &program.symbol(*holder).name;
                    write!(f, "it {} at instruction {} of @{holder}", self.kind(), call.index())
                }
                Self::Value { at, claim: (value, fact), actual } => {
                    let name = |value| program.value_name(function, value);
                    match fact {
                        Fact::Equals(Operand::Value(other))
                        | Fact::EqualsUnlessPoison(Operand::Value(other)) => {
                            write!(f, "{} equals {}", name(*value), name(*other))?;
                        }
                        Fact::Unreached => {
                            return write!(f, "instruction {} is unreachable", at.index());
                        }
                        _ => write!(f, "{} {fact:?}", name(*value))?,
                    }
                    let actual =
                        actual.map_or("something else".into(), |actual| actual.to_string());
                    write!(f, " at instruction {}, but it was {actual}", at.index())
                }
            }
        })
    }
}
