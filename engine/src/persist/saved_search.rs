//! One search's handle on a work folder.
//!
//! Its file is named by two digests. That of the search is cheap, and identifies the question. That
//! of the rules needs a sample of play, so it is computed only when there is a file to open or
//! create.

use super::WorkDir;
use super::folder::{KEPT, SCRATCH};
use crate::Reason;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// What one search has on the disk.
#[derive(Debug, Default)]
pub(crate) struct DiskUse {
    bytes: AtomicU64,
    peak: AtomicU64,
    /// What went wrong first.
    pub(crate) fault: OnceLock<String>,
}

impl DiskUse {
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    pub(crate) fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    /// Notes that a file of `old` bytes now has `new`.
    pub(crate) fn resize(&self, old: u64, new: u64) {
        let change = new.wrapping_sub(old);
        self.peak.fetch_max(self.bytes.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
    }

    /// Adds the `bytes` and the `peak` of a nested search.
    pub(crate) fn add(&self, bytes: u64, peak: u64) {
        self.peak.fetch_max(self.bytes.fetch_add(bytes, Relaxed) + peak, Relaxed);
    }
}

pub(crate) struct SavedSearch<'f> {
    dir: WorkDir,
    pub(super) search: u64,
    sample: Box<dyn Fn() -> u64 + Send + Sync + 'f>,
    rules: OnceLock<u64>,
    pub(super) disk: Arc<DiskUse>,
    scratch_files: AtomicU64,
}

impl<'f> SavedSearch<'f> {
    /// Claims a file in the work folder. `sample` computes a digest of how the rules behave.
    pub(crate) fn claim(
        dir: &WorkDir,
        mut search: u64,
        sample: Box<dyn Fn() -> u64 + Send + Sync + 'f>,
        disk: Arc<DiskUse>,
    ) -> Arc<Self> {
        // Two threads may run the very same search, and each needs a file of its own.
        let mut searches = dir.folder.searches();
        while !searches.running.insert(search) {
            search = xxh3_64(&search.to_le_bytes());
        }
        let (rules, scratch_files) = Default::default();
        Arc::new(Self { dir: dir.clone(), search, sample, rules, disk, scratch_files })
    }

    pub(super) fn rules(&self) -> u64 {
        let identity = || self.dir.rules.as_str().as_bytes();
        *self.rules.get_or_init(|| xxh3_64_with_seed(identity(), (self.sample)()))
    }

    pub(super) fn may_have_a_file(&self) -> bool {
        self.dir.folder.searches().saved.contains(&self.search)
    }

    pub(super) fn set_has_a_file(&self, has_one: bool) {
        let saved = &mut self.dir.folder.searches().saved;
        if has_one {
            saved.insert(self.search)
        } else {
            saved.remove(&self.search)
        };
    }

    pub(super) fn kept_path(&self) -> PathBuf {
        self.dir.folder.file(self.search, self.rules(), KEPT)
    }

    pub(super) fn new_scratch_path(&self) -> PathBuf {
        self.dir.folder.file(self.search, self.scratch_files.fetch_add(1, Relaxed), SCRATCH)
    }

    pub(crate) fn note(&self, note: &str) {
        self.dir.note(note);
    }

    /// Records a file error, so that the `Stop` can report it.
    pub(super) fn fail(&self, verb: &str, path: &Path, why: impl std::fmt::Display) -> Reason {
        self.disk.fault.get_or_init(|| format!("cannot {verb} {}: {why}", path.display()));
        Reason::Disk
    }

    /// Reports that saving has failed, in a search that continues without checkpoints.
    pub(crate) fn note_unsaved(&self, reason: Reason) {
        let why = self.disk.fault.get().cloned().unwrap_or_else(|| reason.to_string());
        self.note(&format!("{why}; the work goes on, but is not saved"));
    }
}

impl Drop for SavedSearch<'_> {
    fn drop(&mut self) {
        self.dir.folder.searches().running.remove(&self.search);
    }
}
