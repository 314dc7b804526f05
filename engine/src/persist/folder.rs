//! The engine's subfolder of a work folder: its lock, and the names of its files.

use hashbrown::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) const KEPT: &str = "work";
pub(super) const SCRATCH: &str = "tmp";

pub(super) struct Folder {
    pub(super) path: PathBuf,
    /// The system lets go of the lock however the process ends.
    _lock: File,
    searches: Mutex<Searches>,
}

/// Searches, by their digests.
#[derive(Default)]
pub(super) struct Searches {
    /// The searches that may have a file. While the lock is held, no other process can add one.
    pub(super) saved: HashSet<u64>,
    pub(super) running: HashSet<u64>,
    /// Whether the user has been told that some search cannot be saved.
    pub(super) has_apologised: bool,
}

impl Folder {
    /// Locks the folder, and removes the scratch files that a crash has left.
    pub(super) fn open(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        // Windows cannot lock a file that is open only for appending.
        let lock =
            File::options().write(true).create(true).truncate(false).open(path.join("lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::Error(error) => error,
            TryLockError::WouldBlock => {
                io::Error::new(io::ErrorKind::ResourceBusy, "another process is using it")
            }
        })?;
        let mut searches = Searches::default();
        for entry in fs::read_dir(&path)? {
            let entry = entry?;
            match entry.file_name().to_str().and_then(parse_name) {
                Some((search, KEPT)) => _ = searches.saved.insert(search),
                Some((_, SCRATCH)) => fs::remove_file(entry.path())?,
                _ => {}
            }
        }
        Ok(Self { path, _lock: lock, searches: Mutex::new(searches) })
    }

    pub(super) fn searches(&self) -> MutexGuard<'_, Searches> {
        self.searches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn file(&self, search: u64, number: u64, ending: &str) -> PathBuf {
        self.path.join(format!("{search:016x}-{number:016x}.{ending}"))
    }
}

/// The search's digest and the extension, if [`Folder::file`] could have made this name.
fn parse_name(name: &str) -> Option<(u64, &str)> {
    let digest = |text: &str| u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16);
    let (stem, ending) = name.split_once('.')?;
    let (search, number) = stem.split_once('-')?;
    digest(number).and(digest(search)).map(|search| (search, ending))
}
