//! A guess at where a body puts each address that it mentions, from the statement around the mention.
//!
//! A wrong guess is an edge too many in the call graph. That can join unrelated functions into one large cycle, which
//! costs facts and makes every edit in it slow. A missed one leaves a call unresolved.

use attrium_ir::SymbolId;
use attrium_syntax::Mention;
use memchr::{memmem, memrchr};

/// A chosen address may be handed to this many of the names after it, as a `select` of two is stored by the third.
const HANDING_DISTANCE: usize = 3;

#[derive(Clone, Copy, Default)]
enum Statement {
    /// Past the name of its callee.
    Call(SymbolId),
    /// Before the comma, with this many brackets open, and after it.
    StoredValue(u32),
    StoreAddress,
    /// A `select` or a `phi`.
    Choice,
    /// A `getelementptr`.
    Offset,
    #[default]
    Other,
}

impl Statement {
    /// The statement at the end of `gap`, which starts in this one.
    fn after(self, gap: &[u8]) -> Self {
        let result = memrchr(b'=', gap).map(|at| at + 1);
        let rest = &gap[result.unwrap_or(0)..];
        let is_word = |&at: &usize| {
            rest.get(at + "store".len()).is_some_and(u8::is_ascii_whitespace)
                && rest[..at].last().is_none_or(u8::is_ascii_whitespace)
        };
        match memmem::rfind_iter(rest, "store").find(is_word) {
            Some(store) => Self::StoredValue(0).further(&rest[store..]),
            None if result.is_none() => self.further(rest),
            None => match rest.split(u8::is_ascii_whitespace).find(|word| !word.is_empty()) {
                Some(b"select" | b"phi") => Self::Choice,
                Some(b"getelementptr") => Self::Offset,
                _ => Self::Other,
            },
        }
    }

    fn further(self, text: &[u8]) -> Self {
        let Self::StoredValue(depth) = self else { return self };
        let depth = text.iter().try_fold(depth, |depth, byte| match byte {
            b'(' | b'[' | b'{' | b'<' => Some(depth + 1),
            b')' | b']' | b'}' | b'>' => Some(depth.saturating_sub(1)),
            b',' if depth == 0 => None,
            _ => Some(depth),
        });
        depth.map_or(Self::StoreAddress, Self::StoredValue)
    }
}

/// Goes through the mentions of one body, in order.
#[derive(Default)]
pub(super) struct Handing {
    statement: Statement,
    /// The end of the last mention.
    end: usize,
    /// The table whose entry was just picked.
    picked: Option<SymbolId>,
    /// What the current statement stores, and what was lately chosen.
    stored: Option<SymbolId>,
    chosen: [Option<SymbolId>; HANDING_DISTANCE],
}

impl Handing {
    /// Adds each pair of a holder and an address that this mention of `symbol` completes.
    pub fn note(
        &mut self,
        text: &str,
        (mention, symbol): (&Mention, SymbolId),
        handed: &mut Vec<(SymbolId, SymbolId)>,
    ) {
        let gap = &text.as_bytes()[self.end..mention.range.start().into()];
        self.end = mention.range.end().into();
        self.statement =
            if mention.is_called { Statement::Call(symbol) } else { self.statement.after(gap) };
        let (picked, stored) = (self.picked.take(), self.stored.take());
        if matches!(self.statement, Statement::StoreAddress | Statement::Offset)
            || mention.is_called
        {
            handed.extend(self.chosen.iter().flatten().map(|&address| (symbol, address)));
        }
        self.chosen.rotate_right(1);
        self.chosen[0] = None;
        match self.statement {
            Statement::Call(_) if mention.is_called => self.chosen = Default::default(),
            Statement::Call(callee) => handed.push((callee, symbol)),
            Statement::StoredValue(_) => {
                handed.extend(picked.map(|table| (table, symbol)));
                self.stored = Some(symbol);
            }
            // Unless another store has begun since.
            Statement::StoreAddress if memmem::find(gap, b"store").is_none() => {
                handed.extend(stored.map(|address| (symbol, address)))
            }
            Statement::Choice => {
                handed.extend(picked.map(|table| (table, symbol)));
                (self.picked, self.chosen[0]) = (picked, Some(symbol));
            }
            Statement::Offset => self.picked = Some(symbol),
            Statement::StoreAddress | Statement::Other => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use attrium_syntax::references;

    use super::*;

    /// Names are one letter long. `g<f` is `@f` handed to `@g`.
    fn handed(text: &str) -> String {
        let (mut handing, mut handed) = (Handing::default(), Vec::new());
        for mention in &references(text).mentions {
            let symbol = SymbolId(mention.name(text).as_bytes()[0].into());
            handing.note(text, (mention, symbol), &mut handed);
        }
        let name = |symbol: SymbolId| char::from(symbol.0 as u8);
        Vec::from_iter(handed.iter().map(|it| format!("{}<{}", name(it.0), name(it.1)))).join(" ")
    }

    #[test]
    fn arguments_stores_and_choices_hand_an_address_over() {
        assert_eq!(handed("%r = call i32 @g(i32 1, ptr @f, ptr @h)"), "g<f g<h");
        assert_eq!(handed("store ptr @f, ptr getelementptr (i8, ptr @v, i64 8)"), "v<f");
        assert_eq!(handed("store void (i8, i8)* @f, void (i8, i8)** @v"), "v<f");
        assert_eq!(handed("%p = getelementptr ptr, ptr @t, i64 %i store ptr @f, ptr %p"), "t<f");
        assert_eq!(handed("%c = select i1 %b, ptr @f, ptr @h\nstore ptr %c, ptr @v"), "v<h v<f");
    }

    #[test]
    fn a_name_that_is_merely_near_gets_nothing() {
        assert_eq!(handed("%c = icmp eq ptr %p, @f call void @g()"), "");
        assert_eq!(
            handed("call void @g() store ptr @f, ptr %walker call void @w(ptr %walker)"),
            ""
        );
        assert_eq!(handed("store ptr @f, ptr %p %x = load ptr, ptr @v store i8 0, ptr @w"), "");
    }
}
