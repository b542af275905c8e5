//! What the main loop waits for.

use attrium::Module;
use lsp_server::{Message, RequestId};

use crate::client::Frame;
use crate::source::SourceEvent;

pub enum Event {
    Message(Message),
    EndOfInput,
    /// An edit stopped the work on this request.
    Interrupted(RequestId),
    Check(CheckReport),
    /// The inlay hints that the editor shows may be out of date.
    HintsChanged,
    Source(SourceEvent),
}

/// How far the diagnostics of a module have come.
pub struct CheckReport {
    /// The store's revision that it is about.
    pub revision: u64,
    pub module: Module,
    pub stage: CheckStage,
}

pub enum CheckStage {
    /// The errors alone, with a digest of them that ignores their places.
    Errors(Frame, Vec<String>),
    Percentage(u32),
    /// Everything; `None` after a panic, or an edit, which outdates the report anyway.
    Finished(Option<Frame>),
}
