//! Integer operations on `u128`, straight from LangRef. `None` is poison.

use attrium_ir::domain::Predicate;
use attrium_ir::{BinaryOp, InstFlags};

use super::Stop;

pub fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

pub fn signed(bits: u128, width: u32) -> i128 {
    (bits as i128) << (128 - width) >> (128 - width)
}

/// The wrapped result, and whether it overflowed as unsigned and as signed.
fn overflowing(op: BinaryOp, left: u128, right: u128, width: u32) -> (u128, bool, bool) {
    let (a, b) = (signed(left, width), signed(right, width));
    let ((wide, carried), exact) = match op {
        BinaryOp::Add => (left.overflowing_add(right), a.checked_add(b)),
        BinaryOp::Sub => (left.overflowing_sub(right), a.checked_sub(b)),
        _ => (left.overflowing_mul(right), a.checked_mul(b)),
    };
    let result = wide & mask(width);
    (result, carried || result != wide, exact != Some(signed(result, width)))
}

pub fn binary(
    op: BinaryOp,
    flags: InstFlags,
    left: u128,
    right: u128,
    width: u32,
) -> Result<Option<u128>, Stop> {
    use BinaryOp::*;
    let (a, b) = (signed(left, width), signed(right, width));
    let wraps = |as_unsigned, as_signed| {
        as_unsigned && flags.contains(InstFlags::NUW) || as_signed && flags.contains(InstFlags::NSW)
    };
    let is_exact = flags.contains(InstFlags::EXACT);
    let (result, is_poison) = match op {
        Add | Sub | Mul => {
            let (result, as_unsigned, as_signed) = overflowing(op, left, right, width);
            (result, wraps(as_unsigned, as_signed))
        }
        UDiv | SDiv | URem | SRem if right == 0 => return Err(Stop::Undefined("division by zero")),
        SDiv | SRem if b == -1 && left == 1 << (width - 1) => {
            return Err(Stop::Undefined("division overflow"));
        }
        UDiv => (left / right, is_exact && !left.is_multiple_of(right)),
        SDiv => ((a / b) as u128, is_exact && a % b != 0),
        URem => (left % right, false),
        SRem => ((a % b) as u128, false),
        Shl | LShr | AShr if right >= u128::from(width) => return Ok(None),
        Shl => {
            let result = left << right & mask(width);
            (result, wraps(result >> right != left, signed(result, width) >> right != a))
        }
        LShr => (left >> right, is_exact && left >> right << right != left),
        AShr => ((a >> right) as u128, is_exact && left >> right << right != left),
        And => (left & right, false),
        Or => (left | right, flags.contains(InstFlags::DISJOINT) && left & right != 0),
        Xor => (left ^ right, false),
        FAdd | FSub | FMul | FDiv | FRem => return Err(Stop::Unsupported),
    };
    Ok((!is_poison).then_some(result & mask(width)))
}

pub fn compare(
    predicate: Predicate,
    flags: InstFlags,
    left: u128,
    right: u128,
    width: u32,
) -> Option<u128> {
    let (a, b) = (signed(left, width), signed(right, width));
    let holds = match predicate {
        Predicate::Eq => left == right,
        Predicate::Ne => left != right,
        Predicate::Ugt => left > right,
        Predicate::Uge => left >= right,
        Predicate::Ult => left < right,
        Predicate::Ule => left <= right,
        Predicate::Sgt => a > b,
        Predicate::Sge => a >= b,
        Predicate::Slt => a < b,
        Predicate::Sle => a <= b,
    };
    (!flags.contains(InstFlags::SAMESIGN) || (a < 0) == (b < 0)).then_some(holds.into())
}

/// `trunc`, `zext` or `sext`.
pub fn resize(
    bits: u128,
    from: u32,
    to: u32,
    extends_sign: bool,
    flags: InstFlags,
) -> Option<u128> {
    let result = if extends_sign { signed(bits, from) as u128 } else { bits } & mask(to);
    let is_poison = flags.contains(InstFlags::NUW) && result != bits
        || flags.contains(InstFlags::NSW) && signed(result, to) != signed(bits, from)
        || flags.contains(InstFlags::NNEG) && signed(bits, from) < 0;
    (!is_poison).then_some(result)
}

/// The result and the overflow bit of `llvm.sadd.with.overflow` and its kin, named as in `sadd`.
pub fn with_overflow(name: &str, left: u128, right: u128, width: u32) -> Option<(u128, bool)> {
    let op = match name.get(1..)? {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Sub,
        "mul" => BinaryOp::Mul,
        _ => return None,
    };
    let (result, as_unsigned, as_signed) = overflowing(op, left, right, width);
    Some((result, if name.starts_with('s') { as_signed } else { as_unsigned }))
}

/// An intrinsic from integers to an integer. `name` has no `llvm.` and no types. The caller masks.
pub fn intrinsic(name: &str, arguments: &[u128], width: u32) -> Result<Option<u128>, Stop> {
    let as_signed = |bits| signed(bits, width);
    let spare = 128 - width;
    let sign_bit = 1 << (width - 1);
    Ok(Some(match (name, arguments) {
        ("umin", &[a, b]) => a.min(b),
        ("umax", &[a, b]) => a.max(b),
        ("smin", &[a, b]) => as_signed(a).min(as_signed(b)) as u128,
        ("smax", &[a, b]) => as_signed(a).max(as_signed(b)) as u128,
        ("ucmp", &[a, b]) => a.cmp(&b) as i128 as u128,
        ("scmp", &[a, b]) => as_signed(a).cmp(&as_signed(b)) as i128 as u128,
        ("expect", &[a, _]) => a,
        ("uadd.sat", &[a, b]) => a.saturating_add(b).min(mask(width)),
        ("usub.sat", &[a, b]) => a.saturating_sub(b),
        ("sadd.sat" | "ssub.sat", &[a, b]) => match with_overflow(&name[..4], a, b, width) {
            Some((result, false)) => result,
            _ if as_signed(a) < 0 => sign_bit,
            _ => sign_bit - 1,
        },
        ("abs", &[a, 1]) if a == sign_bit => return Ok(None),
        ("abs", &[a, _]) => as_signed(a).unsigned_abs(),
        ("ctlz" | "cttz", &[0, 1]) => return Ok(None),
        ("ctlz", &[a, _]) => (a.leading_zeros() - spare).into(),
        ("cttz", &[a, _]) => a.trailing_zeros().min(width).into(),
        ("ctpop", &[a]) => a.count_ones().into(),
        ("bitreverse", &[a]) => a.reverse_bits() >> spare,
        ("bswap", &[a]) => a.swap_bytes() >> spare,
        ("fshl" | "fshr", &[high, low, amount]) => match (amount % u128::from(width)) as u32 {
            0 if name == "fshl" => high,
            0 => low,
            amount if name == "fshl" => high << amount | low >> (width - amount),
            amount => high << (width - amount) | low >> amount,
        },
        _ => return Err(Stop::Unsupported),
    }))
}
