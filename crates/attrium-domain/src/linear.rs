//! Linear inequalities over the mathematical integers, and a bounded test of whether they exclude each other.

use smallvec::{SmallVec, smallvec};

/// An elimination that leaves more rows than this is given up.
const MAX_ROWS: usize = 96;
/// A proof copies its rows many times, so they are of one size and own no memory.
const MAX_TERMS: usize = 5;

/// A constant plus multiples of variables. An operation that overflows, or needs too many terms, gives `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// Those in use are sorted, and the rest are zero.
    variables: [u8; MAX_TERMS],
    /// None in use is zero or `i64::MIN`, and the rest are zero.
    factors: [i64; MAX_TERMS],
    count: u8,
    constant: i128,
}

impl Linear {
    pub fn constant(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.count == 0).then_some(self.constant)
    }

    pub fn offset(&self, amount: i128) -> Option<Self> {
        Some(Self { constant: self.constant.checked_add(amount)?, ..*self })
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        Self::default().plus_times(self, factor)
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, 1)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, -1)
    }

    pub fn plus_times(&self, other: &Self, factor: i128) -> Option<Self> {
        let mut sum = Self::constant(self.constant.checked_add(scaled(other.constant, factor)?)?);
        let mut own = self.terms().peekable();
        for (variable, theirs) in other.terms() {
            while let Some((variable, factor)) = own.next_if(|term| term.0 < variable) {
                sum.push(variable, factor)?;
            }
            let ours = own.next_if(|term| term.0 == variable).map_or(0, |term| term.1);
            sum.push(variable, theirs.checked_mul(factor.try_into().ok()?)?.checked_add(ours)?)?;
        }
        own.try_for_each(|(variable, factor)| sum.push(variable, factor))?;
        Some(sum)
    }

    fn terms(&self) -> impl Iterator<Item = (u8, i64)> {
        self.variables.iter().copied().zip(self.factors.iter().copied()).take(self.count.into())
    }

    /// `variable` is above those that are there.
    fn push(&mut self, variable: u8, factor: i64) -> Option<()> {
        if factor != 0 {
            let at =
                Some(usize::from(self.count)).filter(|&at| at < MAX_TERMS && factor != i64::MIN)?;
            (self.variables[at], self.factors[at]) = (variable, factor);
            self.count += 1;
        }
        Some(())
    }

    fn factor_of(&self, variable: u8) -> i64 {
        self.terms().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    fn with_value(&self, variable: u8, value: i128) -> Option<Self> {
        let added = scaled(value, self.factor_of(variable).into())?;
        let mut rest = Self::constant(self.constant.checked_add(added)?);
        let mut others = self.terms().filter(|term| term.0 != variable);
        others.try_for_each(|(variable, factor)| rest.push(variable, factor))?;
        Some(rest)
    }

    /// The same row with its factors' common divisor taken out. Rounding down is what makes `2x >= 1` into `x >= 1`.
    fn reduced(mut self) -> Self {
        let divisor = self.terms().fold(0, |all, term| greatest_divisor(all, term.1.abs()));
        if divisor > 1 {
            self.factors.iter_mut().for_each(|factor| *factor /= divisor);
            self.constant = self.constant.div_euclid(divisor.into());
        }
        self
    }
}

/// Nearly every factor is one of these two, and a checked product of 128 bits is slow.
fn scaled(value: i128, factor: i128) -> Option<i128> {
    match factor {
        1 => Some(value),
        -1 => value.checked_neg(),
        _ => value.checked_mul(factor),
    }
}

fn greatest_divisor(mut a: i64, mut b: i64) -> i64 {
    if a == 0 || b == 1 {
        return b;
    }
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}

/// Bounded variables, and rows that are at least zero.
#[derive(Clone, Debug, Default)]
pub struct Inequalities {
    /// The least and the greatest value of each variable.
    bounds: Vec<[i128; 2]>,
    /// Each has several variables.
    rows: Vec<Linear>,
    is_contradictory: bool,
}

impl Inequalities {
    /// `None` if there are too many.
    pub fn variable(&mut self, least: i128, greatest: i128) -> Option<Linear> {
        let mut form = Linear::default();
        form.push(self.bounds.len().try_into().ok()?, 1)?;
        self.bounds.push([least, greatest]);
        Some(form)
    }

    /// The least or the greatest value that the bounds alone allow.
    fn extreme(&self, form: &Linear, is_greatest: bool) -> Option<i128> {
        form.terms().try_fold(form.constant, |sum, (variable, factor)| {
            let bound = self.bounds[variable as usize][usize::from(is_greatest == (factor > 0))];
            sum.checked_add(scaled(bound, factor.into())?)
        })
    }

    /// Whether `row >= 0`, if the bounds alone settle that.
    pub fn by_bounds(&self, row: &Linear) -> Option<bool> {
        if self.extreme(row, false).is_some_and(|least| least >= 0) {
            return Some(true);
        }
        self.extreme(row, true).is_some_and(|greatest| greatest < 0).then_some(false)
    }

    /// Adds that `row >= 0`.
    pub fn assume(&mut self, row: Linear) {
        let row = row.reduced();
        let (first, terms) = (usize::from(row.variables[0]), (row.variables, row.factors));
        match (self.by_bounds(&row), row.count, row.factors[0]) {
            (Some(holds), ..) => self.is_contradictory |= !holds,
            (None, 1, 1) => self.bounds[first][0] = row.constant.saturating_neg(),
            (None, 1, _) => self.bounds[first][1] = row.constant,
            _ => match self
                .rows
                .iter_mut()
                .find(|it| it.variables == terms.0 && it.factors == terms.1)
            {
                Some(known) => known.constant = known.constant.min(row.constant),
                None => self.rows.push(row),
            },
        }
    }

    /// True is a proof that `row >= 0`. False may also mean that there is no solution at all.
    pub fn implies(&self, row: &Linear) -> bool {
        // Unless another row holds one of its variables back, each can go to the bound that makes it least.
        let is_held = |(variable, factor): (u8, i64)| {
            self.rows.iter().any(|it| it.factor_of(variable).signum() == factor.signum())
        };
        self.by_bounds(row).unwrap_or_else(|| {
            row.terms().any(is_held) && {
                let mut opposite = self.clone();
                Linear::constant(-1).minus(row).into_iter().for_each(|it| opposite.assume(it));
                opposite.has_no_solution()
            }
        })
    }

    /// True is a proof. This is Fourier-Motzkin elimination: a row that overflows is dropped, which only allows more.
    pub fn has_no_solution(mut self) -> bool {
        let mut rows = SmallVec::<[Linear; 8]>::new();
        while !self.is_contradictory
            && self.rows.len() <= MAX_ROWS
            && let Some(variable) = self.cheapest_variable()
        {
            rows.clear();
            rows.extend(self.rows.extract_if(.., |row| row.factor_of(variable) != 0));
            let bounds = self.bounds[variable as usize];
            for row in &rows {
                let rise = row.factor_of(variable);
                let at_best = row.with_value(variable, bounds[usize::from(rise > 0)]);
                at_best.into_iter().for_each(|it| self.assume(it));
                for other in rows.iter().filter(|other| rise > 0 && other.factor_of(variable) < 0) {
                    let sum = match -other.factor_of(variable) {
                        1 => row.plus_times(other, rise.into()),
                        fall => {
                            row.times(fall.into()).and_then(|it| it.plus_times(other, rise.into()))
                        }
                    };
                    sum.into_iter().for_each(|it| self.assume(it));
                }
            }
        }
        self.is_contradictory
    }

    /// The one whose elimination makes the fewest rows. One that is never scaled goes first, since that rounds nothing
    /// away.
    fn cheapest_variable(&self) -> Option<u8> {
        let mut counts: SmallVec<[(bool, [u32; 2]); 32]> =
            smallvec![(false, [0; 2]); self.bounds.len()];
        for (variable, factor) in self.rows.iter().flat_map(Linear::terms) {
            let (is_scaled, by_sign) = &mut counts[variable as usize];
            *is_scaled |= factor.abs() > 1;
            by_sign[usize::from(factor > 0)] += 1;
        }
        let used = (0..=u8::MAX)
            .zip(counts.iter().copied())
            .filter(|(_, (_, by_sign))| *by_sign != [0; 2]);
        used.min_by_key(|&(_, (is_scaled, [falls, rises]))| (is_scaled, falls * rises))
            .map(|it| it.0)
    }
}
