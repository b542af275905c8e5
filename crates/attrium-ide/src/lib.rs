//! Editor features for LLVM IR, as plain data. Those for C, C++ and Rust are in [`source`].
//!
//! Each feature is a function of a [`Snapshot`](attrium::Snapshot) and a place in a module. Places
//! are byte offsets, and nothing here knows of any editor or protocol. Every function works on
//! broken text, and fails with [`Error::Cancelled`](attrium::Error::Cancelled) if an edit is waiting.
//!
//! ```
//! let text = "define i8 @low(i8 %x) {\n  %r = and i8 %x, 7\n  ret i8 %r\n}";
//! let mut db = attrium::Database::new();
//! let module = db.add_module("a.ll", text)?;
//!
//! let hover = attrium_ide::hover(&db, module, text.rfind("%r").unwrap())?.unwrap();
//! assert!(hover.markup.to_string().contains("0..=7"));
//!
//! let hints = attrium_ide::inlay_hints(&db, module, 0..text.len(), &Default::default())?;
//! assert!(hints.iter().any(|hint| hint.label == "0..=7"));
//! # Ok::<(), attrium::Error>(())
//! ```

#![warn(missing_docs)]

mod actions;
mod call_hierarchy;
mod completion;
mod diagnostics;
mod fixes;
mod folding;
mod fuzzy;
mod glossary;
mod hints;
mod hover;
mod location;
mod markup;
mod navigation;
mod rename;
mod shape;
mod signature;
pub mod source;
mod symbols;

pub use actions::{annotatable_function, annotate_function, annotate_module};
pub use call_hierarchy::{Calls, function_named_at, incoming_calls, outgoing_calls};
pub use completion::{Completion, Completions, completions};
pub use diagnostics::{Finding, FindingKind, findings};
pub use fixes::{Fix, fixes};
pub use folding::folds;
pub use glossary::{WordKind, word_kind};
pub use hints::{HintKind, HintOptions, InlayHint, inlay_hints};
pub use hover::{Hover, hover};
pub use location::{Location, TextEdit};
pub use markup::{Markup, Paragraph, Span};
pub use navigation::{declarations, definitions, references, source_location};
pub use rename::{RenameError, rename, rename_range};
pub use signature::{SignatureHelp, signature_help};
pub use symbols::{Symbol, SymbolKind, document_symbols, workspace_symbols};
