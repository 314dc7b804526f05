//! Writes a file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// The system gives up on a longer chain of links.
const MOST_LINKS: usize = 40;

/// The kind of failure that a new file must survive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// A crash of the process. After a power cut the file may be empty.
    Crash,
    /// A power cut too, at the cost of waiting for the disk.
    PowerCut,
}

/// Has `contents` write a temporary file beside `path`, and then renames it.
///
/// A file that is replaced keeps its permissions. If `path` is a link, the file behind it is
/// written. A device or a pipe, such as `/dev/stdout`, is written to directly.
///
/// # Errors
///
/// Any error from `contents` or from the system. The old file is then left as it was.
pub fn write_atomically(
    path: &Path,
    durability: Durability,
    contents: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        contents(&mut writer)?;
        writer.flush()
    };
    if is_stream(path) {
        return fill(&File::options().append(true).open(path)?);
    }
    let target = behind_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let file = builder.prefix(".solve-").suffix(".tmp").tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(&target) {
        file.as_file().set_permissions(old.permissions())?;
    }
    fill(file.as_file())?;
    if durability == Durability::PowerCut {
        file.as_file().sync_all()?;
    }
    file.persist(&target).map_err(|error| error.error)?;
    if durability == Durability::PowerCut {
        // Not every system can sync a folder. Without it the old file may come back, but whole.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// Returns true if `path` names a device, a pipe or an open stream, which must not be replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|old| !old.is_file())
        || (path.starts_with("/dev") && path.is_symlink())
}

/// Where a chain of links from `path` ends, whether or not a file is there.
///
/// # Errors
///
/// If the links form a loop.
pub fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.set_file_name(target);
    }
    Err(io::Error::other("it is a link that loops"))
}
