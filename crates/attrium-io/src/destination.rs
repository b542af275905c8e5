//! What a path that is to be written stands for.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Linux follows no longer a chain.
const MOST_SYMBOLIC_LINKS: usize = 40;

/// The paths in it are not symbolic links.
pub enum Destination {
    /// A device, a pipe or an open descriptor. What is written follows what it already has.
    Stream(File),
    /// A regular file, which is open for writing and unchanged.
    Existing(PathBuf, File),
    Missing(PathBuf),
}

impl Destination {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut target = std::path::absolute(path)?;
        for _ in 0..MOST_SYMBOLIC_LINKS {
            if let Some(descriptor) = open_descriptor(&target) {
                return descriptor.map(Self::Stream);
            }
            let Ok(link) = fs::read_link(&target) else { break };
            target = folder_of(&target).join(link);
        }
        // Opening the path as it was given leaves it to the system to allow the write.
        let file = match File::options().write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self::Missing(target));
            }
            file => file?,
        };
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            Ok(Self::Stream(file))
        } else if metadata.permissions().readonly() {
            // The system lets the superuser write it.
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        } else {
            Ok(Self::Existing(target, file))
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `None` unless the path names a descriptor, as `/dev/fd/1` does. Opening that anew would start at the
/// beginning of the file behind it, and would not move the offset that the shell goes on from.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    let number: std::os::fd::RawFd = path.file_name()?.to_str()?.parse().ok()?;
    let folder = fs::canonicalize(folder_of(path)).ok()?;
    let is_folder = |own| fs::canonicalize(own).is_ok_and(|own| own == folder);
    if ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"].into_iter().any(is_folder) {
        let duplicate = filedescriptor::FileDescriptor::dup(&number).and_then(|it| it.as_file());
        return Some(duplicate.map_err(|_| io::Error::other("that descriptor is not open")));
    }
    let is_of_another_process = folder.starts_with("/proc") && folder.ends_with("fd");
    is_of_another_process.then(|| File::options().append(true).open(path))
}

#[cfg(not(unix))]
fn open_descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

/// Whether both are one regular file, under whatever names. An `input` of `-` is standard input.
pub fn is_same_file(input: &Path, output: &Path) -> bool {
    // Opening a pipe would wait for its other end.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if input == Path::new("-") { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}

pub fn is_standard_output(file: &File) -> bool {
    let handle = file.try_clone().and_then(Handle::from_file);
    handle.is_ok_and(|handle| Handle::stdout().is_ok_and(|stdout| stdout == handle))
}
