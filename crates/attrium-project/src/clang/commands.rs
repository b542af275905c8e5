//! Reads a `compile_commands.json` into lists of words.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::limits::Limits;
use crate::ownership::resolved;
use crate::{Error, Result};

const MOST_RESPONSE_BYTES: u64 = 16 << 20;
/// For one command. It also ends a file that names itself.
const MOST_RESPONSE_FILES: usize = 64;

#[derive(Deserialize)]
#[serde(expecting = "an entry with a `directory`, a `file`, and `arguments` or a `command`")]
struct Written {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

pub(super) struct Entry {
    pub directory: PathBuf,
    pub file: PathBuf,
    /// With the response files read, or why that failed.
    pub words: std::result::Result<Vec<String>, String>,
}

pub(super) fn read(path: &Path, limits: &Limits) -> Result<Vec<Entry>> {
    let text = read_text(path, limits.command_bytes).map_err(|it| Error::cannot_read(path, it))?;
    let entries: Vec<Written> = serde_json::from_str(&text).map_err(|error| {
        Error::Invalid(format!("{} is no compilation database: {error}", path.display()))
    })?;
    limits.check_entries(path, entries.len())?;
    // It is often a link into the build folder.
    let real = resolved(path);
    let folder = real.parent().unwrap_or(&real);
    let mut bytes_read = text.len() as u64;
    let entry = |written| {
        let entry = Entry::new(folder, written, &mut bytes_read);
        limits.check_commands(path, bytes_read).map(|()| entry)
    };
    entries.into_iter().map(entry).collect()
}

impl Entry {
    fn new(folder: &Path, written: Written, bytes_read: &mut u64) -> Self {
        let Written { directory, file, arguments, command } = written;
        let directory = folder.join(directory);
        let file = directory.join(file);
        let file = match (file.parent(), file.file_name()) {
            (Some(parent), Some(name)) => resolved(parent).join(name),
            _ => file,
        };
        let words = match (arguments, command) {
            (Some(words), _) => Ok(words),
            (None, Some(command)) => {
                shlex::split(&command).ok_or_else(|| "its command has an unclosed quote".into())
            }
            (None, None) => Err("its entry has neither `arguments` nor a `command`".into()),
        };
        let words = words.and_then(|words| with_response_files(words, &directory, bytes_read));
        Self { directory, file, words }
    }
}

fn with_response_files(
    mut pending: Vec<String>,
    directory: &Path,
    bytes_read: &mut u64,
) -> std::result::Result<Vec<String>, String> {
    let (mut words, mut files) = (Vec::<String>::new(), 0);
    pending.reverse();
    while let Some(word) = pending.pop() {
        let Some(name) = word.strip_prefix('@') else {
            words.push(word);
            continue;
        };
        let path = directory.join(name);
        // CMake names one for C++ modules that exists only once the project is built.
        if name.ends_with(".modmap") && !path.exists() {
            continue;
        }
        files += 1;
        if files > MOST_RESPONSE_FILES {
            return Err(format!(
                "its command reads more than {MOST_RESPONSE_FILES} response files"
            ));
        }
        let failed = |reason| format!("cannot read the response file {}: {reason}", path.display());
        let text = read_text(&path, MOST_RESPONSE_BYTES).map_err(failed)?.replace("\r\n", "\n");
        *bytes_read += text.len() as u64;
        let inside =
            shlex::split(&text).ok_or_else(|| failed("it has an unclosed quote".into()))?;
        pending.extend(inside.into_iter().rev());
    }
    Ok(words)
}

fn read_text(path: &Path, most_bytes: u64) -> std::result::Result<String, String> {
    match fs::metadata(path).map_err(|error| error.to_string())? {
        // A pipe or a device might never end.
        metadata if !metadata.is_file() => Err("it is not a regular file".into()),
        metadata if metadata.len() > most_bytes => {
            Err(format!("it is larger than {} MiB, which is the limit", most_bytes >> 20))
        }
        _ => {
            let bytes = fs::read(path).map_err(|error| error.to_string())?;
            Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
        }
    }
}
