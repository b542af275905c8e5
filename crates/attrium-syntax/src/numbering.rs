//! The numbers of globals that have no name.

/// The canonical form of the name in `@""` or `%""`, which stands for the next number.
pub const EMPTY_NAME: &str = "\"\"";

/// Counts the numbered functions, variables and aliases of a module, in the order of its text.
#[derive(Clone, Debug, Default)]
pub struct GlobalNumbers {
    next: u32,
}

impl GlobalNumbers {
    /// Takes the canonical name of the next global, and gives its number if the name is empty.
    pub fn implicit_number(&mut self, name: &str) -> Option<u32> {
        let is_implicit = name == EMPTY_NAME;
        let number = if is_implicit { self.next } else { name.parse().ok()? };
        self.next = number.saturating_add(1);
        is_implicit.then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::{EMPTY_NAME, GlobalNumbers};

    #[test]
    fn an_empty_name_follows_the_last_number() {
        let mut numbers = GlobalNumbers::default();
        let names = [EMPTY_NAME, "5", "f", "\"9\"", EMPTY_NAME, EMPTY_NAME];
        let found = names.map(|name| numbers.implicit_number(name));
        assert_eq!(found, [Some(0), None, None, None, Some(6), Some(7)]);
    }
}
