//! Simplifies generated expressions, and compares them with the originals on every input.

use attrium_domain::{Int, Predicate};
use attrium_ir::BinaryOp::{self, *};
use attrium_ir::{CastOp, Value};

use crate::equivalences::terms::{Kind, Number, Term, Terms, Ty};
use crate::symbols::intrinsics::Intrinsic;

const BITS: u32 = 3;
const WIDTHS: [u32; 3] = [1, BITS, 5];
const OPS: [BinaryOp; 13] = [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor];

/// A value for each assignment to the two parameters; `None` for poison or undefined behaviour.
type Table = Vec<Option<Int>>;

fn apply(kind: Kind, bits: u32, operands: [Option<&Int>; 3]) -> Option<Int> {
    let [first, second, third] = operands;
    let first = first?;
    Some(match kind {
        Kind::Binary(op) => op.fold(first, second?)?,
        Kind::ICmp(predicate) => Int::from_bool(predicate.holds(first, second?)),
        Kind::Cast(CastOp::Trunc) => first.trunc(bits),
        Kind::Cast(CastOp::ZExt) => first.zext(bits),
        Kind::Cast(CastOp::SExt) => first.sext(bits),
        Kind::Select => if first.is_one() { second } else { third }?.clone(),
        Kind::Intrinsic(Intrinsic::UMin) => first.umin(second?),
        Kind::Intrinsic(Intrinsic::SMax) => first.smax(second?),
        _ => unreachable!("{kind:?} is never generated"),
    })
}

fn tabulate(term: Term, operands: [&Table; 3]) -> Table {
    let Ty::Int(bits) = term.ty else { unreachable!() };
    let at = |input: usize| operands.map(|table| table.get(input)?.as_ref());
    (0..1 << (2 * BITS)).map(|input| apply(term.kind, bits, at(input))).collect()
}

fn meaning(terms: &Terms, number: Number) -> Table {
    let (term, inputs) = (terms.term(number), 0..1_u128 << (2 * BITS));
    match term.kind {
        _ if number == Number::NONE => Table::new(),
        Kind::Opaque(Value::Param(n)) => {
            inputs.map(|x| Some(Int::new(BITS, x >> (BITS * n)))).collect()
        }
        Kind::Literal(_) => inputs.map(|_| terms.as_int(number).cloned()).collect(),
        _ => tabulate(term, term.operands.map(|operand| meaning(terms, operand)).each_ref()),
    }
}

fn random_term(random: &mut fastrand::Rng, terms: &mut Terms, pool: &[Number]) -> Term {
    let bits = [1, BITS, BITS, BITS, 5][random.usize(..5)];
    let choice = random.u32(..12);
    let other =
        *random.choice(WIDTHS.iter().filter(|&&it| it != bits).collect::<Vec<_>>()).unwrap();
    let mut pick = |bits| {
        let fitting: Vec<_> = pool.iter().filter(|&&it| terms.ty(it) == Ty::Int(bits)).collect();
        match random.choice(fitting) {
            Some(&number) if random.u32(..4) > 0 => number,
            _ => terms.int(Int::new(bits, random.u128(..))),
        }
    };
    let (first, second, condition, source) = (pick(bits), pick(bits), pick(1), pick(other));
    let ty = Ty::Int(bits);
    match choice {
        0 | 1 => {
            Term::new(Kind::ICmp(Predicate::ALL[random.usize(..10)]), Ty::BOOL, &[first, second])
        }
        2 => Term::new(Kind::Select, ty, &[condition, first, second]),
        3 | 4 if other > bits => Term::new(Kind::Cast(CastOp::Trunc), ty, &[source]),
        3 => Term::new(Kind::Cast(CastOp::ZExt), ty, &[source]),
        4 => Term::new(Kind::Cast(CastOp::SExt), ty, &[source]),
        5 => {
            let intrinsic = if random.bool() { Intrinsic::UMin } else { Intrinsic::SMax };
            Term::new(Kind::Intrinsic(intrinsic), ty, &[first, second])
        }
        6..=8 => Term::new(
            Kind::Binary([Add, Sub, And, Or, Xor][random.usize(..5)]),
            ty,
            &[first, second],
        ),
        _ => Term::new(Kind::Binary(OPS[random.usize(..OPS.len())]), ty, &[first, second]),
    }
}

#[test]
fn simplifying_keeps_every_defined_result() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..4000 {
        let mut terms = Terms::with_capacity(32, false);
        let parameter = |n| Term::new(Kind::Opaque(Value::Param(n)), Ty::Int(BITS), &[]);
        let mut pool = vec![terms.intern(parameter(0)), terms.intern(parameter(1))];
        for _ in 0..8 {
            let term = random_term(&mut random, &mut terms, &pool);
            let expected = tabulate(term, term.operands.map(|it| meaning(&terms, it)).each_ref());
            let simplified = terms.simplified(term);
            let range = terms.range(simplified).unwrap();
            for (expected, found) in expected.iter().zip(meaning(&terms, simplified)) {
                let is_kept = |int: &Int| found.as_ref() == Some(int) && range.contains(int);
                let operands = term.operands.map(|operand| terms.term(operand));
                assert!(expected.as_ref().is_none_or(is_kept), "{term:?} of {operands:?}");
            }
            if terms.as_literal(simplified).is_none() {
                pool.push(simplified);
            }
        }
    }
}
