//! An input whose cases are being run.

use super::stamp::Digest;
use crate::selection::Indices;
use gamesearch::erased::InputCase;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// What `--output-dir` and `--expect` need of a case that has run.
pub(super) struct Kept {
    /// Its output in the default format, for `--output-dir`.
    pub(super) text: String,
    /// The judge's answer, for `--expect`, if it has one.
    pub(super) answer: Option<String>,
    /// Whether it was answered, with nothing missing.
    pub(super) is_complete: bool,
}

pub(super) struct OpenInput {
    pub(super) index: usize,
    pub(super) name: String,
    /// The digest of its text, if it has an output file or saved work.
    pub(super) digest: Option<Digest>,
    pub(super) cases: Vec<InputCase>,
    /// The indices of the cases to run. Tasks and chunks of output count these.
    pub(super) picked: Indices,
    /// A place for each picked case, if anything must be kept.
    pub(super) results: Vec<OnceLock<Kept>>,
    pub(super) unfinished: AtomicUsize,
}

impl OpenInput {
    pub(super) fn is_finished(&self) -> bool {
        self.unfinished.load(SeqCst) == 0
    }

    pub(super) fn kept(&self) -> impl Iterator<Item = &Kept> + Clone {
        self.results.iter().filter_map(OnceLock::get)
    }

    /// Returns true if some of the input's cases are left out.
    pub(super) fn is_part(&self) -> bool {
        self.picked.len() < self.cases.len()
    }
}
