//! Standard output, and the file that may stand for it.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use attrium_io::is_unprintable;

use crate::failure::Failure;

pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const FACT: Style = AnsiColor::Green.on_default();

/// Gives `write` a buffered standard output, and flushes it.
pub fn to_stdout(
    write: impl FnOnce(&mut BufWriter<StdoutLock>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        // The command goes on to its usual exit status.
        Err(Failure::ClosedPipe) => Ok(()),
        result => result,
    }
}

/// Prints text that was rendered in pieces, perhaps on many threads.
pub fn print_all(pieces: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Failure> {
    print_rows(pieces, false)
}

/// As [`print_all`]. In JSON, it also escapes what the format allows raw but a terminal would obey.
pub fn print_rows(
    pieces: impl IntoIterator<Item = impl AsRef<str>>,
    is_json: bool,
) -> Result<(), Failure> {
    let escaped = |character: char| match is_unprintable(character) && character != '\n' {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.to_string(),
    };
    to_stdout(|out| {
        for piece in pieces {
            match piece.as_ref() {
                text if !is_json || (text.is_ascii() && !text.contains('\x7F')) => {
                    out.write_all(text.as_bytes())?
                }
                text => out.write_all(text.chars().map(escaped).collect::<String>().as_bytes())?,
            }
        }
        Ok(())
    })
}

/// `text` in `style` if standard output takes colours, and plain otherwise.
pub fn styled(style: Style, text: impl Display) -> impl Display {
    static HAS_COLOR: LazyLock<bool> =
        LazyLock::new(|| AutoStream::choice(&io::stdout()) != ColorChoice::Never);
    fmt::from_fn(move |f| {
        let style = if *HAS_COLOR { style } else { Style::new() };
        write!(f, "{}", style.render())?;
        text.fmt(f)?;
        write!(f, "{}", style.render_reset())
    })
}

/// The width that lines up `labels`. A very long one sticks out instead.
pub fn column_width(labels: &[String]) -> usize {
    const WIDEST: usize = 24;
    let widths = labels.iter().map(|label| label.chars().count());
    widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
}

pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    attrium_io::write_file(path, contents).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::cannot_write(path, error),
    })
}
