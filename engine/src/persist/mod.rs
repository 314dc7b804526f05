//! The work folder, which holds the checkpoints of searches and the data that does not fit in
//! memory, and the helpers that all stored files share.
//!
//! `folder` locks the folder and names its files, `saved_search` is one search's handle on it, and
//! `log` is the append-only checkpoint file. `disk/` is external-memory breadth-first search.
//! `rules_id` identifies the rules that made a file, and `atomic` replaces files atomically.
//!
//! `docs/work-folders.md` describes the files, which later releases must still open.

mod atomic;
pub(crate) mod disk;
mod folder;
mod log;
mod rules_id;
mod saved_search;

pub use atomic::{Durability, behind_links, is_stream, write_atomically};
pub(crate) use log::{Log, Place, Progress};
pub(crate) use rules_id::Maker;
pub use rules_id::RulesId;
pub(crate) use saved_search::{DiskUse, SavedSearch};

use folder::Folder;
use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

type Notify = dyn Fn(&str) + Send + Sync;

/// A folder in which searches keep checkpoints, so that they can resume after a stop or a crash.
/// [`bfs`](crate::bfs) and [`explore`](crate::explore) also spill to it when memory runs short.
///
/// Those two, [`minimax`](crate::minimax) and [`grundy`](crate::grundy) need a
/// [`Packing`](crate::Packing) or ranks for it, and [`iddfs`](crate::iddfs) needs nothing.
/// A search that ends with an answer removes its files. Clones share the folder, which stays locked
/// against other processes until the last is dropped.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// # impl gamesearch::Ranked for Dial {
/// #     fn rank_count(_: &()) -> u64 { 100 }
/// #     fn rank(&self, _: &()) -> u64 { self.0 as u64 }
/// #     fn unrank(_: &(), rank: u64) -> Self { Dial(rank as i32) }
/// # }
/// # let folder = tempfile::tempdir()?;
/// use gamesearch::{WorkDir, explore_ranked};
///
/// let limits = Limits::new().nodes(60).work_dir(&WorkDir::open(&folder)?, "a dial of 100");
/// assert!(explore_ranked(&(), &[Dial(0)], None, &limits).outcome().is_err());
/// // The second run does the rest.
/// assert_eq!(explore_ranked(&(), &[Dial(0)], None, &limits).into_outcome()?.states(), 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[doc(alias("checkpoint", "resume", "external memory", "disk"))]
pub struct WorkDir {
    folder: Arc<Folder>,
    rules: RulesId,
    notify: Option<Arc<Notify>>,
}

impl WorkDir {
    /// The name of the one folder that is made inside a work folder. Nothing beside it is touched.
    pub const OWN_FOLDER: &str = "gamesearch-work";

    /// Opens the folder at `path`, and makes it if it is missing.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or with [`io::ErrorKind::ResourceBusy`] if it is open already.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let folder = Folder::open(path.as_ref().join(Self::OWN_FOLDER))?;
        Ok(Self { folder: Arc::new(folder), rules: RulesId::default(), notify: None })
    }

    /// Lets saved work outlive this build of the program, for as long as `version` stays the same.
    /// Change it whenever the rules, a hook or the packing change.
    ///
    /// By default, only the same executable that wrote a checkpoint resumes from it.
    #[must_use]
    pub fn rules_version(self, version: &str) -> Self {
        Self { rules: RulesId::new(version), ..self }
    }

    /// Calls `notify` with a message when a search resumes from a checkpoint, rejects one as
    /// damaged or outdated, spills to disk, or cannot save.
    #[must_use]
    pub fn on_note(self, notify: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { notify: Some(Arc::new(notify)), ..self }
    }

    /// Reports why a search cannot be saved. Only the first such note is shown.
    pub(crate) fn note_unable(&self, note: &str) {
        if !std::mem::replace(&mut self.folder.searches().has_apologised, true) {
            self.note(note);
        }
    }

    pub(crate) fn note(&self, note: &str) {
        if let Some(notify) = &self.notify {
            notify(note);
        }
    }
}

impl fmt::Debug for WorkDir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WorkDir").field(&self.folder.path).finish()
    }
}
