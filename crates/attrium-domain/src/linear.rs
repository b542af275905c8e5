//! Linear inequalities over the mathematical integers, and a bounded test of whether they exclude each other.

use smallvec::{SmallVec, smallvec};

/// An elimination that leaves more rows than this is given up.
const MAX_ROWS: usize = 96;

/// A constant plus multiples of variables. An operation that overflows gives `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// Sorted by variable. No factor is zero.
    terms: SmallVec<[(u32, i64); 3]>,
    constant: i128,
}

impl Linear {
    pub fn constant(constant: i128) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn offset(&self, amount: i128) -> Option<Self> {
        Some(Self { terms: self.terms.clone(), constant: self.constant.checked_add(amount)? })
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
        let mut sum = self.offset(other.constant.checked_mul(factor)?)?;
        for &(variable, own) in &other.terms {
            let added = own.checked_mul(factor.try_into().ok()?).filter(|&it| it != i64::MIN)?;
            match sum.terms.binary_search_by_key(&variable, |term| term.0) {
                Ok(at) => {
                    sum.terms[at].1 =
                        sum.terms[at].1.checked_add(added).filter(|&it| it != i64::MIN)?
                }
                Err(at) => sum.terms.insert(at, (variable, added)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        Some(sum)
    }

    fn factor_of(&self, variable: u32) -> i64 {
        self.terms.iter().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    fn with_value(&self, variable: u32, value: i128) -> Option<Self> {
        let mut rest = self.offset(value.checked_mul(self.factor_of(variable).into())?)?;
        rest.terms.retain(|term| term.0 != variable);
        Some(rest)
    }

    /// The same row with its factors' common divisor taken out. Rounding down is what makes `2x >= 1` into `x >= 1`.
    fn reduced(mut self) -> Self {
        let divisor = self.terms.iter().fold(0, |all, term| greatest_divisor(all, term.1.abs()));
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor.into());
        }
        self
    }
}

fn greatest_divisor(mut a: i64, mut b: i64) -> i64 {
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}

/// Bounded variables, and rows that are at least zero.
#[derive(Clone, Debug, Default)]
pub struct Inequalities {
    /// The least and the greatest value of each variable.
    bounds: SmallVec<[[i128; 2]; 8]>,
    /// Each has several variables.
    rows: Vec<Linear>,
    is_contradictory: bool,
}

impl Inequalities {
    pub fn variable(&mut self, least: i128, greatest: i128) -> Linear {
        self.bounds.push([least, greatest]);
        Linear { terms: smallvec![(self.bounds.len() as u32 - 1, 1)], constant: 0 }
    }

    /// The least or the greatest value that the bounds alone allow.
    fn extreme(&self, form: &Linear, is_greatest: bool) -> Option<i128> {
        form.terms.iter().try_fold(form.constant, |sum, &(variable, factor)| {
            let bound = self.bounds[variable as usize][usize::from(is_greatest == (factor > 0))];
            sum.checked_add(bound.checked_mul(factor.into())?)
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
        match (self.by_bounds(&row), &row.terms[..]) {
            (Some(holds), _) => self.is_contradictory |= !holds,
            (None, &[(variable, 1)]) => {
                self.bounds[variable as usize][0] = row.constant.saturating_neg()
            }
            (None, &[(variable, _)]) => self.bounds[variable as usize][1] = row.constant,
            _ => match self.rows.iter_mut().find(|known| known.terms == row.terms) {
                Some(known) => known.constant = known.constant.min(row.constant),
                None => self.rows.push(row),
            },
        }
    }

    /// True is a proof that `row >= 0`.
    pub fn implies(&self, row: &Linear) -> bool {
        self.by_bounds(row).unwrap_or_else(|| {
            let mut opposite = self.clone();
            Linear::constant(-1).minus(row).into_iter().for_each(|it| opposite.assume(it));
            opposite.has_no_solution()
        })
    }

    /// True is a proof. This is Fourier-Motzkin elimination: a row that overflows is dropped, which only allows more.
    pub fn has_no_solution(mut self) -> bool {
        while !self.is_contradictory
            && self.rows.len() <= MAX_ROWS
            && let Some(variable) = self.cheapest_variable()
        {
            let rows = self.rows.extract_if(.., |row| row.factor_of(variable) != 0);
            let rows: SmallVec<[Linear; 6]> = rows.collect();
            let bounds = self.bounds[variable as usize];
            for row in &rows {
                let rise = row.factor_of(variable);
                let at_best = row.with_value(variable, bounds[usize::from(rise > 0)]);
                at_best.into_iter().for_each(|it| self.assume(it));
                for other in rows.iter().filter(|other| rise > 0 && other.factor_of(variable) < 0) {
                    let scaled = row.times((-other.factor_of(variable)).into());
                    let sum = scaled.and_then(|it| it.plus_times(other, rise.into()));
                    sum.into_iter().for_each(|it| self.assume(it));
                }
            }
        }
        self.is_contradictory
    }

    /// The one whose elimination makes the fewest rows. One that is never scaled goes first, since that rounds nothing
    /// away.
    fn cheapest_variable(&self) -> Option<u32> {
        let mut counts: SmallVec<[(bool, [u32; 2]); 32]> =
            smallvec![(false, [0; 2]); self.bounds.len()];
        for &(variable, factor) in self.rows.iter().flat_map(|row| &row.terms) {
            let (is_scaled, by_sign) = &mut counts[variable as usize];
            *is_scaled |= factor.abs() > 1;
            by_sign[usize::from(factor > 0)] += 1;
        }
        let used = (0..).zip(counts).filter(|(_, (_, by_sign))| *by_sign != [0; 2]);
        used.min_by_key(|&(_, (is_scaled, [falls, rises]))| (is_scaled, falls * rises))
            .map(|it| it.0)
    }
}
