//! A whole file, for a problem that reads all of its cases at once.

use super::InputError;
use super::error::Source;
use super::options::Options;
use crate::limits::Meter;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

/// What [`Problem::read_file`](crate::plugin::Problem::read_file) is given.
#[derive(Clone, Copy, Debug)]
pub struct InputFile<'t> {
    pub(crate) text: &'t str,
    pub(crate) path: Option<&'t Path>,
    pub(crate) options: &'t Options,
    pub(crate) meter: &'t Meter<'t>,
}

impl<'t> InputFile<'t> {
    /// The text exactly as it was saved, less a byte order mark. Bytes that do not decode are U+FFFD.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// The file's path. There is none for stdin, or for the copy of an input that a table holds.
    pub fn path(&self) -> Option<&'t Path> {
        self.path
    }

    /// The values of the problem's [options](crate::plugin::Problem::OPTIONS).
    pub fn options(&self) -> &'t Options {
        self.options
    }

    /// An error at a line and a column. Both count from 1, and the column counts bytes, as
    /// `serde_json` does. If the message ends by repeating the place, that ending is left out.
    pub fn error_at(&self, line: usize, column: usize, message: impl Display) -> InputError {
        let above = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = above.map(str::len).sum();
        let width = self.text[start..].lines().next().map_or(0, str::len);
        let at = start + column.saturating_sub(1).min(width);
        let (message, place) = (message.to_string(), format!(" at line {line} column {column}"));
        self.error_in(at..at + 1, message.strip_suffix(&place).unwrap_or(&message))
    }

    /// An error that marks some bytes of the [text](Self::text).
    pub fn error_in(&self, bytes: Range<usize>, message: impl Display) -> InputError {
        let is_boundary = |at: &usize| self.text.is_char_boundary(*at);
        let start = (0..=bytes.start.min(self.text.len())).rfind(is_boundary).unwrap_or(0);
        let end = (bytes.end.max(start)..self.text.len()).find(is_boundary);
        Source::new(self.text).error(start..end.unwrap_or(self.text.len()), message)
    }

    /// Asks whether the memory limit has room for `bytes` more. Ask before building large rules,
    /// and now and then in a long file.
    ///
    /// # Errors
    ///
    /// If it has no such room, or another limit is reached. The input then counts as unknown, and
    /// not as wrong.
    pub fn afford(&self, bytes: u64) -> Result<(), InputError> {
        self.meter.check_room(bytes).map_err(InputError::stopped)
    }
}
