//! Fires the rules of a proof. Showing that one applies takes an elimination, so a cheap search first looks for the few
//! that a contradiction needs.

use attrium_domain::{Inequalities, Marks};

use super::problem::{Problem, Rule};

/// How often the rules that have not fired are tried again.
const MAX_ROUNDS: usize = 3;

/// A late rule has none, and is then never ruled out.
fn mark(place: usize) -> Marks {
    Marks::checked_shl(1, place as u32).unwrap_or(0)
}

impl Problem<'_> {
    /// True is a proof from the system and from rules whose conditions it implies. Marks have no part in it.
    pub fn is_contradictory(&mut self) -> bool {
        let has_sides = self.rules.iter().any(|rule| rule.side.is_some());
        let needed =
            self.needed_rules(true).or_else(|| has_sides.then(|| self.needed_rules(false))?);
        let Some(needed) = needed else { return false };
        self.fire(|place| needed & mark(place) != 0);
        for _ in 0..MAX_ROUNDS {
            if self.system.clone().has_no_solution() {
                return true;
            }
            if !self.fire(|_| true) {
                return false;
            }
        }
        self.system.clone().has_no_solution()
    }

    /// Says whether any of the rules that are tried has fired.
    fn fire(&mut self, is_tried: impl Fn(usize) -> bool) -> bool {
        let (count, mut places) = (self.rules.len(), 0..);
        self.rules.retain(|rule| {
            let fires = places.next().is_some_and(&is_tried) && self.system.implies(&rule.given);
            fires.then(|| self.system.assume(rule.then.clone())).is_none()
        });
        self.rules.len() < count
    }

    /// Rules that would give a contradiction, and might apply. Most questions fail even if every rule fires, and most
    /// others need one whose condition fails even if all the rest do.
    fn needed_rules(&self, side: bool) -> Option<Marks> {
        let (mut hopeless, mut possible) = (0, 0);
        loop {
            let needed = self.with_rules(side, hopeless).refutation()?;
            let is_hopeless = |&(rule, own): &(&Rule, Marks)| {
                let is_new = needed & !possible & own != 0;
                possible |= needed & own;
                is_new && !self.with_rules(side, hopeless | own).excludes_negative(&rule.given)
            };
            match self.marked_rules().find(is_hopeless) {
                Some((_, own)) => hopeless |= own,
                None => return Some(needed),
            }
        }
    }

    fn marked_rules(&self) -> impl Iterator<Item = (&Rule, Marks)> {
        self.rules.iter().zip((0..).map(mark))
    }

    /// The system as it would be if the rules of one side had fired, except for those `left_out`.
    fn with_rules(&self, side: bool, left_out: Marks) -> Inequalities {
        let mut system = self.system.clone();
        for (rule, own) in self.marked_rules() {
            if rule.side.is_none_or(|it| it == side) && own & left_out == 0 {
                system.assume_marked(rule.then.clone(), own);
            }
        }
        system
    }
}
