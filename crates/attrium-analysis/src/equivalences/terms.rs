//! Value numbers, and the expressions that they stand for.
//!
//! A number's term never changes, so a rule may look inside it without depending on anything. A term
//! has no flags or metadata: it denotes the result without them, and each instruction with that
//! number either equals this or is poison.

use std::hash::{Hash, Hasher};

use attrium_domain::{Int, KnownBits, Predicate};
use attrium_ir::order::{ENTRY, Position};
use attrium_ir::{BinaryOp, CastOp, Const, ConstId, SymbolId, Type};
use rustc_hash::FxHashMap;

use crate::ids::{InstId, Value};
use crate::symbols::intrinsics::Intrinsic;

/// Wider arithmetic is not worth its time.
const MAX_KNOWN_BITS: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Number(u32);

impl Number {
    /// An absent operand, or a value that has not been reached.
    pub const NONE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    Int(u32),
    Ptr(u32),
    /// An index into [`Terms::types`].
    Other(u32),
    /// The type of a list of operands.
    List,
}

impl Ty {
    pub const BOOL: Self = Self::Int(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// The latest value of a parameter, an instruction or a constant about which nothing more is known.
    Opaque(Value),
    /// The latest result of a phi, and of those in its block that have the same inputs.
    Phi(InstId),
    /// What this instruction last made of an operand that may be `undef`.
    Undef(InstId),
    /// An index into [`Terms::literals`]: an integer, a float, null, zero or poison.
    Literal(u32),
    Symbol(SymbolId),
    /// A constant struct, array or vector of the body.
    Aggregate(ConstId),
    Splat,
    Binary(BinaryOp),
    FNeg,
    Cast(CastOp),
    ICmp(Predicate),
    FCmp(u8),
    Select,
    /// `[pointer]` plus bytes. The pointer is never another `Offset`.
    Offset(i64),
    /// `[pointer, index]`, with the index as wide as an offset, times this many bytes.
    Indexed(i64),
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue(u32),
    InsertValue(u32),
    Intrinsic(Intrinsic),
    /// `[pointer]`: what it points to just after `memory`, or, if that is `ENTRY`, as soon as
    /// the pointer's own leaves were defined.
    Load {
        memory: Position,
    },
    /// `[pointer]`: what every access through it with `!invariant.group` sees.
    GroupContents,
    /// `[list of the callee and the arguments]`, with `memory` as for a load.
    Call {
        memory: Position,
    },
    /// `[rest, last]`
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Term {
    pub kind: Kind,
    pub ty: Ty,
    pub operands: [Number; 3],
}

/// In few words. The type is left out, since the rest nearly always decides it.
impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [first, second, third] = self.operands.map(|it| u64::from(it.0));
        (first | second << 32, third).hash(state);
        self.kind.hash(state);
    }
}

impl Term {
    pub fn new(kind: Kind, ty: Ty, given: &[Number]) -> Self {
        let operands = std::array::from_fn(|n| given.get(n).copied().unwrap_or(Number::NONE));
        Self { kind, ty, operands }
    }
}

struct Entry {
    term: Term,
    latest: Position,
    root: Number,
    /// A place in `Terms::known`; 0 if no bit is known.
    known: u32,
    may_be_undef: bool,
    holds_undef: bool,
}

pub(super) struct Terms {
    entries: Vec<Entry>,
    numbers: FxHashMap<Term, Number>,
    known: Vec<KnownBits>,
    literals: Vec<Const>,
    literal_numbers: FxHashMap<(Ty, Const), Number>,
    /// Those of `false` and `true`, which every branch asks for.
    booleans: [Number; 2],
    types: Vec<Type>,
    type_ids: FxHashMap<Type, u32>,
    /// How many simplifications are under way, one inside the other.
    pub nesting: u32,
    /// A load at `ENTRY` may then be of memory that only a later call made readable.
    pub has_invariant_pointers: bool,
}

impl Terms {
    pub fn with_capacity(capacity: usize, has_invariant_pointers: bool) -> Self {
        let mut terms = Self {
            entries: Vec::with_capacity(2 * capacity),
            numbers: FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
            known: vec![KnownBits::unknown(1)],
            literals: Vec::new(),
            literal_numbers: FxHashMap::with_capacity_and_hasher(
                (capacity / 4).min(256),
                Default::default(),
            ),
            booleans: [Number::NONE; 2],
            types: Vec::new(),
            type_ids: FxHashMap::default(),
            nesting: 0,
            has_invariant_pointers,
        };
        let term = Term::new(Kind::List, Ty::List, &[]);
        terms.entries.push(Entry {
            term,
            latest: ENTRY,
            root: Number::NONE,
            known: 0,
            may_be_undef: false,
            holds_undef: false,
        });
        terms
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn ty_of(&mut self, ty: &Type) -> Ty {
        match *ty {
            Type::Int(bits) => Ty::Int(bits),
            Type::Ptr(space) => Ty::Ptr(space),
            _ => Ty::Other(*self.type_ids.entry(ty.clone()).or_insert_with(|| {
                self.types.push(ty.clone());
                self.types.len() as u32 - 1
            })),
        }
    }

    pub fn type_of(&self, ty: Ty) -> Type {
        match ty {
            Ty::Int(bits) => Type::Int(bits),
            Ty::Ptr(space) => Type::Ptr(space),
            Ty::Other(index) => self.types[index as usize].clone(),
            Ty::List => Type::Void,
        }
    }

    /// The number of `term` as it stands, without simplifying it.
    pub fn intern(&mut self, term: Term) -> Number {
        self.intern_at(term, ENTRY)
    }

    /// The number of a term that depends on what happens at `position`.
    pub fn intern_at(&mut self, term: Term, position: Position) -> Number {
        let next = Number(self.entries.len() as u32);
        let number = *self.numbers.entry(term).or_insert(next);
        if number == next {
            self.push(term, position);
        }
        number
    }

    fn push(&mut self, term: Term, position: Position) -> Number {
        let number = Number(self.entries.len() as u32);
        let latest = term.operands.iter().map(|&n| self.latest(n)).fold(position, Position::max);
        let root = match term.kind {
            Kind::Offset(_) | Kind::Indexed(_) => self.root(term.operands[0]),
            _ => number,
        };
        let known =
            self.known_bits_of(term).filter(|known| !known.is_unknown()).map_or(0, |known| {
                self.known.push(known);
                self.known.len() as u32 - 1
            });
        let holds_undef = match term.kind {
            Kind::Undef(_) => true,
            Kind::Load { .. } | Kind::Call { .. } => false,
            _ => term.operands.iter().any(|&operand| self.holds_undef(operand)),
        };
        // An aggregate is built up from `undef`, and what is taken out of it again is followed.
        let is_built =
            matches!(term.kind, Kind::InsertValue(_) | Kind::InsertElement | Kind::ShuffleVector);
        let may_be_undef = holds_undef && !is_built;
        self.entries.push(Entry { term, latest, root, known, may_be_undef, holds_undef });
        number
    }

    fn known_bits_of(
        &self,
        Term { kind, ty, operands: [first, second, third] }: Term,
    ) -> Option<KnownBits> {
        let Ty::Int(bits @ ..=MAX_KNOWN_BITS) = ty else { return None };
        match (kind, self.ty(first)) {
            (Kind::Literal(index), _) if let Const::Int(int) = self.literal_at(index) => {
                Some(KnownBits::exactly(int))
            }
            // Each bit of one operand can flip that of the result.
            (Kind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor), _)
                if !self.has_known_bits(first) || !self.has_known_bits(second) =>
            {
                None
            }
            (Kind::Binary(op), _) => {
                Some(op.on_known_bits()?(&self.known(first, bits), &self.known(second, bits)))
            }
            (Kind::Cast(op), Ty::Int(from @ ..=MAX_KNOWN_BITS)) => {
                op.on_known_bits(&self.known(first, from), bits)
            }
            (Kind::Select, _) => Some(self.known(second, bits).join(&self.known(third, bits))),
            _ => None,
        }
    }

    /// Whether it, or one of its lanes or fields, may be `undef`.
    pub fn holds_undef(&self, number: Number) -> bool {
        self.entries[number.0 as usize].holds_undef
    }

    pub fn literal(&mut self, ty: Ty, constant: Const) -> Number {
        let key = (ty, constant);
        if let Some(&number) = self.literal_numbers.get(&key) {
            return number;
        }
        self.literals.push(key.1.clone());
        let kind = Kind::Literal(self.literals.len() as u32 - 1);
        let number = self.push(Term::new(kind, ty, &[]), ENTRY);
        self.literal_numbers.insert(key, number);
        number
    }

    pub fn int(&mut self, int: Int) -> Number {
        self.literal(Ty::Int(int.bits()), Const::Int(int))
    }

    pub fn bool(&mut self, value: bool) -> Number {
        let known = self.booleans[usize::from(value)];
        let number = if known == Number::NONE { self.int(Int::from_bool(value)) } else { known };
        self.booleans[usize::from(value)] = number;
        number
    }

    pub fn zero(&mut self, ty: Ty) -> Number {
        match ty {
            Ty::Int(bits) => self.int(Int::zero(bits)),
            Ty::Ptr(_) => self.literal(ty, Const::Null),
            Ty::Other(_) | Ty::List => self.literal(ty, Const::Zero),
        }
    }

    pub fn poison(&mut self, ty: Ty) -> Number {
        self.literal(ty, Const::Poison)
    }

    pub fn append(&mut self, list: Number, last: Number) -> Number {
        self.intern(Term::new(Kind::List, Ty::List, &[list, last]))
    }

    /// As `append`, but only if some list starts that way.
    pub fn find_appended(&self, list: Number, last: Number) -> Option<Number> {
        self.numbers.get(&Term::new(Kind::List, Ty::List, &[list, last])).copied()
    }

    pub fn term(&self, number: Number) -> Term {
        self.entries[number.index()].term
    }

    pub fn kind(&self, number: Number) -> Kind {
        self.entries[number.index()].term.kind
    }

    pub fn ty(&self, number: Number) -> Ty {
        self.entries[number.index()].term.ty
    }

    /// The last position that the term depends on. All the others dominate it.
    pub fn latest(&self, number: Number) -> Position {
        self.entries[number.index()].latest
    }

    /// A pointer without its offsets and indices.
    pub fn root(&self, number: Number) -> Number {
        self.entries[number.index()].root
    }

    /// Whether it is computed from an `undef` in the body, and so may differ from one use to the next.
    pub fn may_be_undef(&self, number: Number) -> bool {
        self.entries[number.index()].may_be_undef
    }

    pub fn has_known_bits(&self, number: Number) -> bool {
        self.entries[number.index()].known != 0
    }

    /// `bits` is the width of `number`.
    pub fn known(&self, number: Number, bits: u32) -> KnownBits {
        match self.entries[number.index()].known {
            0 => KnownBits::unknown(bits),
            place => self.known[place as usize].clone(),
        }
    }

    pub fn literal_at(&self, index: u32) -> &Const {
        &self.literals[index as usize]
    }

    pub fn as_literal(&self, number: Number) -> Option<&Const> {
        match self.kind(number) {
            Kind::Literal(index) => Some(self.literal_at(index)),
            _ => None,
        }
    }

    /// A literal, or an address made from a symbol or an integer.
    pub fn as_constant(&self, number: Number) -> Option<Const> {
        let (base, offset) = self.split_offset(number);
        match self.kind(base) {
            Kind::Symbol(symbol) => Some(Const::Address { symbol, offset, inbounds: false }),
            Kind::Cast(CastOp::IntToPtr) if offset == 0 => {
                self.as_int(self.term(base).operands[0]).cloned().map(Const::FromInt)
            }
            _ => self.as_literal(number).cloned(),
        }
    }

    pub fn as_int(&self, number: Number) -> Option<&Int> {
        match self.as_literal(number)? {
            Const::Int(int) => Some(int),
            _ => None,
        }
    }

    /// An integer, or the integer in every lane of a vector.
    pub fn as_lane(&self, number: Number) -> Option<&Int> {
        match self.term(number) {
            Term { kind: Kind::Splat, operands: [lane, ..], .. } => self.as_int(lane),
            _ => self.as_int(number),
        }
    }

    pub fn is_zero(&self, number: Number) -> bool {
        match self.as_literal(number) {
            Some(Const::Null | Const::Zero) => true,
            _ => self.as_lane(number).is_some_and(Int::is_zero),
        }
    }

    pub fn is_poison(&self, number: Number) -> bool {
        matches!(self.as_literal(number), Some(Const::Poison))
    }

    pub fn as_binary(&self, number: Number, op: BinaryOp) -> Option<(Number, Number)> {
        let Term { kind, operands: [left, right, _], .. } = self.term(number);
        (kind == Kind::Binary(op)).then_some((left, right))
    }

    /// The operands of `op` with an integer on its right.
    pub fn as_binary_int(&self, number: Number, op: BinaryOp) -> Option<(Number, Int)> {
        let (left, right) = self.as_binary(number, op)?;
        Some((left, self.as_int(right)?.clone()))
    }

    /// A pointer as a base and a constant number of bytes.
    pub fn split_offset(&self, pointer: Number) -> (Number, i64) {
        match self.term(pointer) {
            Term { kind: Kind::Offset(offset), operands: [base, ..], .. } => (base, offset),
            _ => (pointer, 0),
        }
    }

    /// Orders the operands of a symmetric operation: constants go last, and otherwise the one that
    /// is defined first goes first.
    pub fn rank(&self, number: Number) -> (bool, Position, Number) {
        let is_constant = matches!(self.kind(number), Kind::Literal(_) | Kind::Splat);
        (is_constant, self.latest(number), number)
    }
}
