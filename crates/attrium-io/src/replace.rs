//! Gives a file new contents. It stays the same file to its users, and a failed write leaves it as it was.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::destination::{Destination, folder_of};
use crate::signals::uninterrupted;

pub fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    match Destination::open(path)? {
        Destination::Stream(mut stream) => stream.write_all(contents),
        Destination::Missing(path) => uninterrupted(|| {
            let temporary = filled(temporary_beside(&path)?, contents)?;
            temporary.persist(path).map(drop).map_err(|failure| failure.error)
        }),
        Destination::Existing(path, file) => uninterrupted(|| replace(&path, file, contents)),
    }
}

/// A rename survives even a crash, so it is used wherever nobody could tell.
fn replace(path: &Path, old: File, contents: &[u8]) -> io::Result<()> {
    if let Ok(temporary) = temporary_beside(path)
        && copy_identity(&old, temporary.as_file()).unwrap_or(false)
        // A file that is a mount point cannot be renamed over.
        && filled(temporary, contents)?.persist(path).is_ok()
    {
        return Ok(());
    }
    overwrite(path, old, contents)
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Unlike a usual temporary file, it gets the permissions of any new file.
    tempfile::Builder::new().prefix(".attrium").make_in(folder_of(path), |it| File::create_new(it))
}

fn filled(mut temporary: NamedTempFile, contents: &[u8]) -> io::Result<NamedTempFile> {
    temporary.as_file_mut().write_all(contents)?;
    temporary.as_file().sync_all()?;
    Ok(temporary)
}

/// Returns whether `new` can now stand for `old`: no other link leads to that, and they have the same
/// owner, mode and extended attributes, which include access control lists.
#[cfg(unix)]
fn copy_identity(old: &File, new: &File) -> io::Result<bool> {
    use std::collections::BTreeMap;
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let attributes = |file: &File| {
        let names = file.list_xattr().into_iter().flatten();
        BTreeMap::from_iter(names.map(|name| (name.clone(), file.get_xattr(name).ok())))
    };
    let metadata = old.metadata()?;
    fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
    new.set_permissions(metadata.permissions())?;
    Ok(metadata.nlink() == 1 && attributes(old) == attributes(new))
}

#[cfg(not(unix))]
fn copy_identity(_: &File, _: &File) -> io::Result<bool> {
    Ok(false)
}

fn overwrite(path: &Path, mut file: File, contents: &[u8]) -> io::Result<()> {
    let old = fs::read(path)?;
    let (head, tail) = contents.split_at(old.len().min(contents.len()));
    // What needs new space goes first, so that a full disk shows before an old byte has changed.
    let written = write_at(&mut file, head.len(), tail)
        .and_then(|()| write_at(&mut file, 0, head))
        .and_then(|()| file.set_len(contents.len() as u64));
    let Err(error) = written else { return Ok(()) };
    // This may fail where the write did, and by then it has undone that.
    let _ = (file.set_len(old.len() as u64), write_at(&mut file, 0, &old));
    match fs::read(path).is_ok_and(|restored| restored == old) {
        true => Err(error),
        false => Err(io::Error::other(format!("{error}; its old contents could not be restored"))),
    }
}

fn write_at(file: &mut File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)?;
    // Some file systems report a lack of space only now.
    file.sync_data()
}
