//! Standard output, files that are replaced whole, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::fs;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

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
    let escaped = |character: char| match is_unprintable(character) && !character.is_ascii() {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.to_string(),
    };
    to_stdout(|out| {
        for piece in pieces {
            match piece.as_ref() {
                text if !is_json || text.is_ascii() => out.write_all(text.as_bytes())?,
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

/// Whether a character could move a terminal's cursor, start an escape sequence or reorder a line.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Text from the input, with IR's own `\XX` escapes in place of anything unprintable.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let escaped = |character: char| match is_unprintable(character) {
        true => character.to_string().bytes().map(|byte| format!("\\{byte:02X}")).collect(),
        false => character.to_string(),
    };
    Cow::Owned(text.chars().map(escaped).collect())
}

/// Replaces the file at `path` in one step, so that a failed or killed run leaves the old one whole.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    let write = || {
        // A symbolic link stays, and what it points to is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let old = fs::metadata(&path).ok();
        // A device or a pipe cannot be replaced, and has no old contents to lose.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, contents);
        }
        let create = |path: &Path| fs::File::create_new(path);
        let mut file = tempfile::Builder::new()
            .prefix(".attrium")
            .make_in(path.parent().unwrap_or(&path), create)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::new(format_args!("cannot write {}: {error}", path.display())),
    })
}
