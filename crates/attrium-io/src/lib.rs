//! What the `attrium` command and its language server share: reading inputs, writing files without
//! losing data, and making text safe to show. It is not a public API.

mod destination;
mod folder;
mod log;
mod printable;
mod replace;
mod signals;
mod source;

pub use destination::{is_same_file, is_standard_output};
pub use folder::{ir_files, is_hidden, is_ir_file};
pub use log::Log;
pub use printable::{is_unprintable, printable};
pub use replace::write_file;
pub use signals::survive_file_size_limit;
pub use source::{Source, likely_cause};
