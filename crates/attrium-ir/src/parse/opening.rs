//! The start of a symbol's text, read once for its callers, its body and its parameters' names.

use attrium_syntax::{Token, TokenKind};
use smol_str::{SmolStr, ToSmolStr};

use super::cursor::{Parser, Stop};
use super::header::FunctionStart;
use crate::{Resolver, SymbolHeader};

/// A function, variable, alias or ifunc, up to any body or initializer.
#[derive(Debug, Default)]
pub struct Opening {
    /// `None` if it has an error.
    pub header: Option<SymbolHeader>,
    pub(super) function: Option<FunctionStart>,
    /// The end of a function's header that drew no diagnostic. Any other is read again with the body.
    pub(super) clean_end: Option<Stop>,
}

impl Opening {
    pub fn read(text: &str, resolver: &dyn Resolver) -> Self {
        let mut parser = Parser::new(text, resolver);
        parser.takes_shortcuts = true;
        if parser.at(TokenKind::Global) {
            let header = parser.global_header().ok().map(|(header, _)| header);
            return Self { header, ..Self::default() };
        }
        let Ok(function) = parser.function_header() else { return Self::default() };
        // What did not parse could have been an attribute that takes facts away.
        let is_whole = if function.symbol.is_definition {
            parser.at(TokenKind::LeftBrace)
        } else {
            parser.starts_line() || parser.finish_item().is_ok()
        };
        Self {
            header: is_whole.then(|| function.symbol.clone()),
            function: Some(function),
            clean_end: parser.checked.diagnostics.is_empty().then(|| parser.stop()),
        }
    }

    /// A function's parameters, spelled as in a [`SourceMap`](crate::SourceMap). `text` is what was read.
    pub fn parameter_names(&self, text: &str) -> impl Iterator<Item = SmolStr> {
        let tokens = self.function.iter().flat_map(|function| &function.param_names);
        let mut next_number = 0_u32;
        tokens.map(move |token: &Option<Token>| {
            let name = token
                .map_or_else(|| next_number.to_smolstr(), |token| token.text(text)[1..].into());
            next_number = name.parse().map_or(next_number, |number: u32| number.saturating_add(1));
            name
        })
    }
}
