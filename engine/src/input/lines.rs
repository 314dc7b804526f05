//! Compares the line breaks of an input with those of its format.
//!
//! Lines that run together lose nothing, so they are allowed. A line that is broken in two is a
//! slip: it usually means that a value is missing or a count is wrong, and that every later value
//! is taken for something else.

use super::InputError;
use super::error::Source;
use std::fmt::Display;

/// What becomes of a slip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum OnSlip {
    #[default]
    Ignore,
    Note,
    Refuse,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LineWatch {
    pub(super) on_slip: OnSlip,
    /// Whether the format says where its lines end. If it never does, any layout is right.
    pub(super) has_line_ends: bool,
    /// Whether the current case has had a slip.
    pub(super) has_slipped: bool,
    /// Whether a word has been read since the format last ended a line.
    is_open: bool,
    /// The first break inside the format's current line.
    broken: Option<InputError>,
}

impl LineWatch {
    pub(super) fn new(on_slip: OnSlip) -> Self {
        Self { on_slip, ..Self::default() }
    }

    pub(super) fn forget_line(&mut self) {
        self.is_open = false;
        self.broken = None;
    }

    /// Looks at the gap after the byte `at`, before a word that is about to be read as `what`.
    #[inline]
    pub(super) fn before_word(
        &mut self,
        (source, at): (&Source<'_>, usize),
        has_break: bool,
        what: &dyn Display,
    ) -> Result<(), InputError> {
        let was_open = std::mem::replace(&mut self.is_open, true);
        if was_open && has_break { self.on_break(source, at, what) } else { Ok(()) }
    }

    #[cold]
    fn on_break(
        &mut self,
        source: &Source<'_>,
        at: usize,
        what: &dyn Display,
    ) -> Result<(), InputError> {
        if self.on_slip == OnSlip::Ignore || self.broken.is_some() {
            return Ok(());
        }
        let error =
            source.error(at..at, format_args!("expected {what} on this line, found its end"));
        if self.on_slip == OnSlip::Refuse {
            return Err(error.with_hint("a value is missing, or an earlier line has one too many"));
        }
        self.broken = Some(error);
        Ok(())
    }

    /// Ends a line of the format. If it was broken in two, that is added to the `notes`.
    #[inline]
    pub(super) fn end_line(&mut self, notes: &mut Vec<String>) {
        self.has_line_ends = true;
        self.is_open = false;
        if let Some(error) = self.broken.take() {
            self.note_slip(&error, notes);
        }
    }

    /// Refuses a fault of layout, or adds it to the `notes`, as the problem prefers.
    pub(super) fn slip(
        &mut self,
        error: InputError,
        notes: &mut Vec<String>,
    ) -> Result<(), InputError> {
        match self.on_slip {
            OnSlip::Ignore => {}
            OnSlip::Note => self.note_slip(&error, notes),
            OnSlip::Refuse => return Err(error),
        }
        Ok(())
    }

    /// One slip shifts all that follows it, so only the first of a case is noted.
    #[cold]
    fn note_slip(&mut self, error: &InputError, notes: &mut Vec<String>) {
        if !std::mem::replace(&mut self.has_slipped, true) {
            let (line, message) = (error.line(), error.message());
            notes.push(format!("line {line}: {message}; line breaks were read as spaces"));
        }
    }
}
