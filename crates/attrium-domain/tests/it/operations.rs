//! Every range operation beside what it does to single values. `None` is poison or undefined.

use attrium_domain::{Checked, Int, NoWrap, Predicate, WrappedRange};

type Range = WrappedRange;
type OnValues = Box<dyn Fn(&Int, &Int) -> Option<Int>>;
type OnRanges = Box<dyn Fn(&Range, &Range) -> Range>;

/// A unary operation ignores its second operand.
pub struct Operation {
    pub name: String,
    pub on_values: OnValues,
    pub on_ranges: OnRanges,
}

fn overflows(operation: Checked, signed: bool, a: &Int, b: &Int) -> bool {
    let extend = |value: &Int, bits| if signed { value.sext(bits) } else { value.zext(bits) };
    let bits = a.bits() * 2 + 1;
    apply(operation, &extend(a, bits), &extend(b, bits)) != extend(&apply(operation, a, b), bits)
}

fn apply(operation: Checked, a: &Int, b: &Int) -> Int {
    match operation {
        Checked::Add => a.add(b),
        Checked::Sub => a.sub(b),
        Checked::Mul => a.mul(b),
    }
}

fn count(like: &Int, count: u32) -> Int {
    Int::new(like.bits(), count.into())
}

fn truth(a: &Range, b: &Range, outcome: Option<bool>) -> Range {
    match outcome {
        Some(outcome) => Range::constant(Int::from_bool(outcome)),
        None if a.is_empty() || b.is_empty() => Range::empty(1),
        None => Range::full(1),
    }
}

pub fn all() -> Vec<Operation> {
    let mut all = Vec::new();
    macro_rules! operation {
        ($name:literal, |$a:ident, $b:pat_param| $values:expr, $ranges:expr) => {
            all.push(Operation {
                name: format!($name),
                on_values: Box::new(move |$a: &Int, $b: &Int| $values),
                on_ranges: Box::new(move |$a: &Range, $b: &Range| $ranges),
            })
        };
    }
    let half = |bits: u32| bits.div_ceil(2);
    for (flag, flags) in [
        ("", NoWrap::NONE),
        (" nuw", NoWrap::UNSIGNED),
        (" nsw", NoWrap::SIGNED),
        (" nuw nsw", NoWrap::BOTH),
    ] {
        let allowed = move |unsigned: bool, signed: bool| {
            !(flags.unsigned && unsigned || flags.signed && signed)
        };
        for (name, kind) in [("add", Checked::Add), ("sub", Checked::Sub), ("mul", Checked::Mul)] {
            operation!(
                "{name}{flag}",
                |a, b| allowed(overflows(kind, false, a, b), overflows(kind, true, a, b))
                    .then(|| apply(kind, a, b)),
                a.checked(kind, b, flags)
            );
        }
        operation!(
            "shl{flag}",
            |a, b| {
                let amount = b.to_shift_amount()?;
                let result = a.shl(amount);
                allowed(result.lshr(amount) != *a, result.ashr(amount) != *a).then_some(result)
            },
            a.shl(b, flags)
        );
        operation!(
            "trunc{flag}",
            |a, _| {
                let result = a.trunc(half(a.bits()));
                allowed(result.zext(a.bits()) != *a, result.sext(a.bits()) != *a).then_some(result)
            },
            a.trunc(half(a.bits()), flags)
        );
    }
    for strict in [false, true] {
        let only = |name| if strict { name } else { "" };
        let (exact, disjoint, poison) = (only(" exact"), only(" disjoint"), only(" poison"));
        operation!(
            "udiv{exact}",
            |a, b| a.udiv(b).filter(|q| !strict || q.mul(b) == *a),
            a.udiv(b, strict)
        );
        operation!(
            "sdiv{exact}",
            |a, b| a.sdiv(b).filter(|q| !strict || q.mul(b) == *a),
            a.sdiv(b, strict)
        );
        let amount = move |a: &Int, b: &Int| {
            b.to_shift_amount().filter(|&amount| !strict || amount <= a.trailing_zeros())
        };
        operation!("lshr{exact}", |a, b| Some(a.lshr(amount(a, b)?)), a.lshr(b, strict));
        operation!("ashr{exact}", |a, b| Some(a.ashr(amount(a, b)?)), a.ashr(b, strict));
        operation!(
            "or{disjoint}",
            |a, b| (!strict || a.and(b).is_zero()).then(|| a.or(b)),
            a.or(b, strict)
        );
        operation!(
            "abs{poison}",
            |a, _| (!strict || !a.is_signed_min()).then(|| a.abs()),
            a.abs(strict)
        );
        operation!(
            "ctlz{poison}",
            |a, _| (!strict || !a.is_zero()).then(|| count(a, a.leading_zeros())),
            a.leading_zeros(strict)
        );
        operation!(
            "cttz{poison}",
            |a, _| (!strict || !a.is_zero()).then(|| count(a, a.trailing_zeros())),
            a.trailing_zeros(strict)
        );
        for kind in [Checked::Add, Checked::Sub, Checked::Mul] {
            let sign = only(" signed");
            operation!(
                "{kind:?} overflows{sign}",
                |a, b| Some(Int::from_bool(overflows(kind, strict, a, b))),
                truth(a, b, a.overflows(kind, strict, b))
            );
        }
    }
    macro_rules! total {
        ($($name:literal $method:ident),*) => { $(operation!($name, |a, b| Some(a.$method(b)), a.$method(b));)* };
    }
    total!("and" and, "xor" xor, "umin" umin, "umax" umax, "smin" smin, "smax" smax);
    total!("uadd.sat" uadd_sat, "usub.sat" usub_sat, "sadd.sat" sadd_sat, "ssub.sat" ssub_sat);
    operation!("urem", |a, b| a.urem(b), a.urem(b));
    operation!("srem", |a, b| a.srem(b), a.srem(b));
    operation!("ushl.sat", |a, b| Some(a.ushl_sat(b.to_shift_amount()?)), a.ushl_sat(b));
    operation!("sshl.sat", |a, b| Some(a.sshl_sat(b.to_shift_amount()?)), a.sshl_sat(b));
    operation!("ctpop", |a, _| Some(count(a, a.count_ones())), a.count_ones());
    operation!("neg", |a, _| Some(a.neg()), a.neg());
    operation!("zext", |a, _| Some(a.zext(a.bits() + 1)), a.zext(a.bits() + 1));
    operation!("sext", |a, _| Some(a.sext(a.bits() + 1)), a.sext(a.bits() + 1));
    for predicate in Predicate::ALL {
        operation!(
            "icmp {predicate}",
            |a, b| Some(Int::from_bool(predicate.holds(a, b))),
            truth(a, b, a.compare(predicate, b))
        );
    }
    all
}
