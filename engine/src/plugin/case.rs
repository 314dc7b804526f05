//! One case of an input, as a problem reads it.

use super::Value;
use crate::GameState;
use crate::input::record::{Record, Remarks};
use crate::input::titles;
use smallvec::{SmallVec, smallvec};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Nearly every case has one start, and an input may have millions of cases.
pub(crate) type Starts<S> = SmallVec<[S; 1]>;

/// One case of an input: the rules, and where play starts.
pub struct Case<S: GameState> {
    pub(crate) rules: Arc<S::Rules>,
    pub(crate) starts: Starts<S>,
    pub(crate) stated: Option<Value>,
    pub(super) span: Range<usize>,
    pub(super) remarks: Option<Box<Remarks>>,
}

impl<S: GameState> fmt::Debug for Case<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case").field("starts", &self.starts).finish_non_exhaustive()
    }
}

impl<S: GameState> Case<S> {
    /// A case with one start.
    pub fn new(rules: S::Rules, start: S) -> Self {
        Self::of(Arc::new(rules), smallvec![start])
    }

    /// A case whose rules other cases have too. One table then serves them all.
    pub fn sharing(rules: &Arc<S::Rules>, start: S) -> Self {
        Self::of(Arc::clone(rules), smallvec![start])
    }

    fn of(rules: Arc<S::Rules>, starts: Starts<S>) -> Self {
        Self { rules, starts, stated: None, span: 0..0, remarks: None }
    }

    /// A case with one start or more. A puzzle is solved from the best of them; a game for two is
    /// valued from each.
    ///
    /// # Panics
    ///
    /// If there is no start.
    pub fn with_starts(rules: S::Rules, starts: Vec<S>) -> Self {
        assert!(!starts.is_empty(), "a case needs a start");
        Self::of(Arc::new(rules), starts.into())
    }

    /// Records the answer that the input gives for this case, if it gives one. The case is solved
    /// all the same, and gets a note if the answer is another.
    #[must_use]
    pub fn stating(self, value: Option<Value>) -> Self {
        Self { stated: value, ..self }
    }

    /// Names the case in messages, pages, JSON and CSV.
    #[must_use]
    pub fn titled(mut self, title: impl AsRef<str>) -> Self {
        let title = Some(title.as_ref().trim()).filter(|title| !title.is_empty());
        self.remarks.get_or_insert_default().title = title.map(titles::tidy);
        self
    }

    /// Warns the user of a doubt about the case, which is solved all the same.
    #[must_use]
    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.remarks.get_or_insert_default().doubts.push(note.into());
        self
    }

    /// Says which bytes of a [whole file](super::Problem::read_file) only this case needs. If every case
    /// says so, the proof of one case can leave the others out of its copy of the file.
    #[must_use]
    pub fn spanning(self, bytes: Range<usize>) -> Self {
        Self { span: bytes, ..self }
    }

    /// Wraps the case in the record that the reader keeps.
    pub(crate) fn into_record(mut self) -> Record<Self> {
        Record { span: self.span.clone(), remarks: self.remarks.take(), case: self }
    }

    /// The rules.
    pub fn rules(&self) -> &S::Rules {
        &self.rules
    }

    /// The starts; there is at least one.
    pub fn starts(&self) -> &[S] {
        &self.starts
    }

    /// Its title, if it was given one or [`read_all`](Self::read_all) found one.
    pub fn title(&self) -> Option<&str> {
        self.remarks.as_ref()?.title.as_deref()
    }

    /// What [`read_all`](Self::read_all) skipped or doubted in reading the case.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.remarks.iter().flat_map(|remarks| remarks.notes())
    }
}
