//! Errors in an input, with their lines and columns.

use crate::Reason;
use std::fmt;
use std::ops::Range;

/// How much of a long line is kept on either side of a fault, in characters.
const CONTEXT: usize = 48;
/// Counting lines is quicker in stretches of this many bytes than once for each small case.
const MOST_LAG: usize = 256;

/// What is wrong with an input, and where. [`Reader`](super::Reader) makes these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    message: String,
    hint: Option<String>,
    case: Option<usize>,
    title: Option<String>,
    /// The limit that stopped the reading, in which case the input may be sound.
    stop: Option<Reason>,
    span: Range<usize>,
    line: usize,
    column: usize,
    excerpt: String,
    marked: Range<usize>,
}

/// A text, with a place in it whose line and column are known.
///
/// A collection may have a note on every case. Counting lines from the mark, and not from the top,
/// keeps that linear.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source<'t> {
    pub(super) text: &'t str,
    /// Whether errors are expected and will not be shown, so that they need no words.
    pub(super) is_terse: bool,
    mark: usize,
    line: usize,
    column: usize,
}

impl<'t> Source<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, is_terse: false, mark: 0, line: 1, column: 1 }
    }

    /// The same text, marked at the byte `mark`.
    pub(super) fn marked_at(self, mark: usize) -> Self {
        let from = if mark < self.mark { Self::new(self.text) } else { self };
        let passed = &self.text[from.mark..mark];
        let line = from.line + passed.bytes().filter(|&byte| byte == b'\n').count();
        let column = match passed.rsplit_once('\n') {
            Some((_, last_line)) => 1 + last_line.chars().count(),
            None => from.column + passed.chars().count(),
        };
        Self { mark, line, column, ..self }
    }

    /// Moves the mark to the byte `at` if it has fallen far behind.
    #[inline]
    pub(super) fn catch_up(&mut self, at: usize) {
        if at.abs_diff(self.mark) > MOST_LAG {
            *self = self.marked_at(at);
        }
    }

    /// A fault at the bytes `span`.
    pub(super) fn error(self, span: Range<usize>, message: impl fmt::Display) -> InputError {
        if self.is_terse {
            return InputError(Box::new(Details { span, ..Details::default() }));
        }
        let Self { text, line, column, .. } = self.marked_at(span.start);
        let in_line = |symbol: &char| !matches!(symbol, '\n' | '\r');
        let before = text[..span.start].chars().rev().take(CONTEXT + 1).take_while(in_line);
        let after = text[span.start..].chars().take(2 * CONTEXT).take_while(in_line);
        let before: usize = before.map(char::len_utf8).sum();
        let after: usize = after.map(char::len_utf8).sum();
        InputError(Box::new(Details {
            message: message.to_string(),
            line,
            column,
            excerpt: text[span.start - before..span.start + after].to_owned(),
            marked: before..before + span.len().min(after),
            span,
            ..Details::default()
        }))
    }
}

impl InputError {
    /// A fault that lies at no one place.
    pub(crate) fn unplaced(message: impl fmt::Display) -> Self {
        Source::new("").error(0..0, message)
    }

    /// Adds a guess at how to mend the input.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Adds a hint, unless there is one.
    pub(super) fn or_hint(self, hint: impl Into<String>) -> Self {
        if self.hint().is_some() { self } else { self.with_hint(hint) }
    }

    pub(super) fn in_case(mut self, case: usize, title: Option<String>) -> Self {
        self.0.message = format!("{}: {}", case_name(case, title.as_deref()), self.0.message);
        self.0.case = Some(case);
        self.0.title = title;
        self
    }

    pub(crate) fn title(&self) -> Option<&str> {
        self.0.title.as_deref()
    }

    /// Reading was stopped by a limit.
    pub(crate) fn stopped(reason: Reason) -> Self {
        let mut error = Self::unplaced(format!("{reason} while reading the input"));
        error.0.stop = Some(reason);
        error
    }

    pub(crate) fn stop(&self) -> Option<Reason> {
        self.0.stop
    }

    /// What was expected, and what was found.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A guess at how to mend the input.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The case that holds the fault, from 1, in a format with several.
    pub fn case(&self) -> Option<usize> {
        self.0.case
    }

    pub(crate) fn excerpt(&self) -> (&str, Range<usize>) {
        (&self.0.excerpt, self.0.marked.clone())
    }

    /// The bytes of the text that are at fault.
    pub(super) fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line(), self.column(), self.message())?;
        self.hint().map_or(Ok(()), |hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for InputError {}

/// A text in backticks, shortened, and with nothing that a terminal would obey.
pub(super) struct Quoted<'t>(pub(super) &'t str);

impl Quoted<'_> {
    pub(super) fn write_to(&self, out: &mut impl fmt::Write) -> fmt::Result {
        if self.0.len() <= 40 && !self.0.contains(char::is_control) {
            return ["`", self.0, "`"].into_iter().try_for_each(|piece| out.write_str(piece));
        }
        let mut symbols = self.0.chars();
        out.write_char('`')?;
        for symbol in symbols.by_ref().take(40) {
            out.write_char(if symbol.is_control() { '\u{FFFD}' } else { symbol })?;
        }
        out.write_str(if symbols.next().is_some() { "…`" } else { "`" })
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_to(f)
    }
}

pub(crate) fn quoted(text: &str) -> String {
    Quoted(text).to_string()
}

/// "case 2", or "case 2 (Card 2)".
pub fn case_name(number: usize, title: Option<&str>) -> String {
    title.map_or_else(|| format!("case {number}"), |title| format!("case {number} ({title})"))
}
