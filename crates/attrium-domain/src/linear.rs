//! Linear inequalities over the mathematical integers, and a bounded test of whether they exclude each other.

use smallvec::{SmallVec, smallvec};

/// An elimination that leaves more rows than this is given up. They are counted in bytes.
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
        (0..MAX_TERMS.min(self.count.into())).map(|at| (self.variables[at], self.factors[at]))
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
        // The places that are not in use add zero, so this takes no branch.
        (0..MAX_TERMS).map(|at| self.factors[at] * i64::from(self.variables[at] == variable)).sum()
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

/// A bit for each of the caller's assumptions that something rests on. It only guides a search, and proves nothing.
pub type Marks = u64;

/// Bounded variables, and rows that are at least zero.
#[derive(Clone, Debug, Default)]
pub struct Inequalities {
    /// The least and the greatest value of each variable.
    bounds: Vec<[i128; 2]>,
    /// For each of those bounds. It is empty until one has a mark.
    marks: Vec<[Marks; 2]>,
    /// Each has several variables.
    rows: Vec<(Linear, Marks)>,
    contradiction: Option<Marks>,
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

    /// Those of the bound at which a term is greatest.
    fn marks_at_best(&self, (variable, factor): (u8, i64)) -> Marks {
        self.marks.get(variable as usize).map_or(0, |marks| marks[usize::from(factor > 0)])
    }

    /// Adds that `row >= 0`.
    pub fn assume(&mut self, row: Linear) {
        self.assume_marked(row, 0);
    }

    pub fn assume_marked(&mut self, row: Linear, marks: Marks) {
        let row = row.reduced();
        match self.by_bounds(&row) {
            Some(true) => {}
            Some(false) => {
                let all = row.terms().fold(marks, |all, term| all | self.marks_at_best(term));
                self.contradiction.get_or_insert(all);
            }
            None if row.count == 1 => {
                let (variable, is_greatest) = (usize::from(row.variables[0]), row.factors[0] != 1);
                self.bounds[variable][usize::from(is_greatest)] =
                    if is_greatest { row.constant } else { row.constant.saturating_neg() };
                if marks != 0 || variable < self.marks.len() {
                    self.marks.resize(self.bounds.len(), [0; 2]);
                    self.marks[variable][usize::from(is_greatest)] = marks;
                }
            }
            None => {
                let is_alike = |it: &&mut (Linear, _)| {
                    it.0.variables == row.variables && it.0.factors == row.factors
                };
                match self.rows.iter_mut().find(is_alike) {
                    Some(known) if known.0.constant <= row.constant => {}
                    Some(known) => *known = (row, marks),
                    None => self.rows.push((row, marks)),
                }
            }
        }
    }

    /// True is a proof that `row >= 0`. False may also mean that there is no solution at all.
    pub fn implies(&self, row: &Linear) -> bool {
        // Unless another row holds one of its variables back, each can go to the bound that makes it least.
        let is_held = |(variable, factor): (u8, i64)| {
            self.rows.iter().any(|it| it.0.factor_of(variable).signum() == factor.signum())
        };
        self.by_bounds(row)
            .unwrap_or_else(|| row.terms().any(is_held) && self.clone().excludes_negative(row))
    }

    /// True is a proof that no solution has `row < 0`.
    pub fn excludes_negative(mut self, row: &Linear) -> bool {
        Linear::constant(-1).minus(row).into_iter().for_each(|it| self.assume(it));
        self.has_no_solution()
    }

    /// True is a proof.
    pub fn has_no_solution(self) -> bool {
        self.refutation().is_some()
    }

    /// The marks behind a proof that there is no solution. This is Fourier-Motzkin elimination: a row that overflows is
    /// dropped, which only allows more.
    pub fn refutation(mut self) -> Option<Marks> {
        let mut rows = SmallVec::<[(Linear, Marks, i64); 8]>::new();
        while self.contradiction.is_none()
            && self.rows.len() <= MAX_ROWS
            && let Some(variable) = self.cheapest_variable()
        {
            rows.clear();
            self.rows.retain(|(row, marks)| {
                let factor = row.factor_of(variable);
                (factor != 0).then(|| rows.push((row.clone(), *marks, factor))).is_none()
            });
            let bounds = self.bounds[variable as usize];
            let of_bounds = [-1, 1].map(|sign| self.marks_at_best((variable, sign)));
            for &(ref row, marks, rise) in &rows {
                let best = usize::from(rise > 0);
                if let Some(at_best) = row.with_value(variable, bounds[best]) {
                    self.assume_marked(at_best, marks | of_bounds[best]);
                }
                for (other, more, fall) in rows.iter().filter(|other| rise > 0 && other.2 < 0) {
                    let sum = match -fall {
                        1 => row.plus_times(other, rise.into()),
                        fall => {
                            row.times(fall.into()).and_then(|it| it.plus_times(other, rise.into()))
                        }
                    };
                    sum.into_iter().for_each(|it| self.assume_marked(it, marks | more));
                }
            }
        }
        self.contradiction
    }

    /// The one whose elimination makes the fewest rows. One that is never scaled goes first, since that rounds nothing
    /// away.
    fn cheapest_variable(&self) -> Option<u8> {
        // For each variable, the rows in which it falls and rises, and those in which it is scaled.
        let mut counts: SmallVec<[[u8; 3]; 64]> = smallvec![[0; 3]; self.bounds.len()];
        let counts = &mut counts[..];
        for (row, _) in &self.rows {
            for (variable, factor) in row.terms() {
                let count = &mut counts[variable as usize];
                count[usize::from(factor > 0)] += 1;
                count[2] += u8::from(factor.abs() > 1);
            }
        }
        let cost = |&[falls, rises, scaled]: &[u8; 3]| match falls | rises {
            0 => u32::MAX,
            _ => u32::from(scaled > 0) << 24 | (u32::from(falls) * u32::from(rises)) << 8,
        };
        let mut best = u32::MAX;
        for (variable, count) in counts.iter().enumerate() {
            best = best.min(cost(count) | variable as u32);
        }
        (best != u32::MAX).then_some(best as u8)
    }
}
