//! What the `attrium` command, its language server and `attrium-project` share: reading inputs, writing
//! files without losing data, and making text safe to show. It is not a public API.

mod bitcode;
mod destination;
mod folder;
mod log;
mod printable;
mod programs;
mod replace;
mod signals;
mod source;

pub use bitcode::{disassemble, is_bitcode_file};
pub use destination::{is_same_file, is_standard_output};
pub use folder::{ir_and_bitcode_files, ir_files, is_hidden, is_ir_file};
pub use log::Log;
pub use printable::{is_unprintable, printable};
pub use programs::{on_path, versions_on_path};
pub use replace::write_file;
pub use signals::survive_file_size_limit;
pub use source::{Source, likely_cause};
