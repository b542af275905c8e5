//! The source names that Rust and Itanium C++ symbols encode.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleNodeType, DemangleOptions, DemangleWrite, Symbol};

pub(crate) fn demangle(symbol: &str, cpp_options: &DemangleOptions) -> Option<String> {
    let mut text = Bounded(String::with_capacity(symbol.len()));
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        return write!(text, "{rust:#}").ok().map(|()| text.0);
    }
    // Without the prefix, a name such as `f` would be read as a type.
    if !symbol.starts_with("_Z") {
        return None;
    }
    match Symbol::new(symbol) {
        Ok(parsed) => parsed.structured_demangle(&mut text, cpp_options).ok().map(|()| text.0),
        Err(_) => path_of_constrained(symbol),
    }
}

/// `cpp_demangle` reads no concept on a parameter (`Tk`), and not every `requires` clause (`Q`).
/// Neither bears on the path.
fn path_of_constrained(symbol: &str) -> Option<String> {
    /// Each try parses the symbol again.
    const MOST_CUTS: usize = 16;
    // A concept is spelled as a class is, so it can pass for the type of a value parameter (`Tn`).
    // That shifts the back-references, which makes the types in the result worthless.
    let mut symbol = symbol.to_owned();
    for start in "NS123456789".chars() {
        symbol = symbol.replace(&format!("Tk{start}"), &format!("Tn{start}"));
    }
    // A clause ends either the symbol or the function's template arguments. There it gives way to
    // their end and a `void()` signature.
    let closing = if symbol.starts_with("_ZN") { "EEvv" } else { "Evv" };
    let without_clause = |(at, _)| {
        let start = &symbol[..at];
        let closed =
            || Path::read(&format!("{start}{closing}")).filter(|it| it.text.0.ends_with("<>"));
        Path::read(start).or_else(closed)
    };
    let cut = || symbol.match_indices('Q').take(MOST_CUTS).find_map(without_clause);
    Path::read(&symbol).or_else(cut).map(Path::finish)
}

/// A demangled name without template arguments and parameters.
#[derive(Default)]
struct Path {
    text: Bounded,
    /// All that was written, kept or not, so that the limit bounds the work too.
    whole: Bounded,
    open_nodes: Vec<DemangleNodeType>,
    open_parentheses: usize,
}

impl Path {
    fn read(symbol: &str) -> Option<Self> {
        let (mut path, options) =
            (Self::default(), DemangleOptions::new().no_return_type().no_params());
        Symbol::new(symbol).ok()?.structured_demangle(&mut path, &options).ok()?;
        Some(path)
    }

    /// Drops what stood around the arguments and after the parameters.
    fn finish(self) -> String {
        let text = self.text.0.replace("<>", "").replace(" const::", "::");
        text.trim_end_matches(" const").trim_end().to_owned()
    }
}

impl DemangleWrite for Path {
    fn push_demangle_node(&mut self, node: DemangleNodeType) {
        self.open_nodes.push(node);
    }

    fn pop_demangle_node(&mut self) {
        self.open_nodes.pop();
    }

    fn write_string(&mut self, piece: &str) -> fmt::Result {
        self.whole.write_str(piece)?;
        if self.open_nodes.contains(&DemangleNodeType::TemplateArgs) {
            return Ok(());
        }
        if self.open_parentheses == 0 && matches!(piece, "()" | "(anonymous namespace)") {
            self.text.write_str(piece)?;
        } else {
            for character in piece.chars() {
                match character {
                    '(' => self.open_parentheses += 1,
                    ')' => self.open_parentheses = self.open_parentheses.saturating_sub(1),
                    _ if self.open_parentheses == 0 => self.text.write_char(character)?,
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// A mangled name can refer to its own parts, so what it stands for may be exponentially longer.
#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const MAX_BYTES: usize = 16 << 10;
        self.0.push_str(text);
        if self.0.len() > MAX_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}
