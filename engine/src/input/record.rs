//! A case together with its place in the input, its title and its notes.

use std::ops::Range;
use std::time::Duration;

/// What the reader has to say about one case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remarks {
    /// The name that a heading or the problem gives it.
    pub title: Option<String>,
    /// Notes on the text that was skipped around it, other than comments and usual headings.
    pub skipped: Vec<String>,
    /// Notes on what may be a mistake in it.
    pub doubts: Vec<String>,
    /// How much of the time limit was spent on reading it.
    pub reading_time: Duration,
}

impl Remarks {
    /// All of its notes.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.skipped.iter().chain(&self.doubts).map(String::as_str)
    }
}

/// One case of an input.
#[derive(Debug)]
pub struct Record<C> {
    /// The case.
    pub case: C,
    /// The bytes of the text that it came from. A whole-file format may leave this empty.
    pub span: Range<usize>,
    /// Most cases have no remarks, and an input may have millions of cases.
    pub(crate) remarks: Option<Box<Remarks>>,
}

impl<C> Record<C> {
    /// Its title and notes.
    pub fn remarks(&self) -> &Remarks {
        static NONE: Remarks = Remarks {
            title: None,
            skipped: Vec::new(),
            doubts: Vec::new(),
            reading_time: Duration::ZERO,
        };
        self.remarks.as_deref().unwrap_or(&NONE)
    }

    pub(crate) fn remarks_mut(&mut self) -> &mut Remarks {
        self.remarks.get_or_insert_default()
    }

    pub(crate) fn map<D>(self, change: impl FnOnce(C) -> D) -> Record<D> {
        Record { case: change(self.case), span: self.span, remarks: self.remarks }
    }

    /// Gives the case this title, unless it has one.
    pub(super) fn offer_title(&mut self, title: impl FnOnce() -> Option<String>) {
        if self.remarks().title.is_none()
            && let Some(title) = title()
        {
            self.remarks_mut().title = Some(title);
        }
    }
}
