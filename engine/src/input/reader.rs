//! The `Reader`, from which a problem takes the numbers, words and lines of a case.

use super::InputError;
use super::error::{Quoted, Source, quoted};
use super::lines::LineWatch;
use super::options::Options;
use super::words::{NextWord, Separators};
use crate::limits::Meter;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

/// Smaller requests for memory are left to the next look at the limits.
const LEAST_CHECKED_BYTES: u64 = 4 << 10;
/// The limits are looked at after this many tokens.
const CHECK_EVERY: usize = 1024;

/// Reads numbers, words and grids. Each call names `what` it wants, for the error message.
#[derive(Clone, Debug)]
pub struct Reader<'t> {
    pub(super) source: Source<'t>,
    pub(super) strict: bool,
    pub(super) is_from_old_table: bool,
    pub(super) options: &'t Options,
    pub(crate) meter: Option<&'t Meter<'t>>,
    /// Whether a keyword must have its own case even when not validating.
    pub(crate) minds_case: bool,
    /// Where reading goes on.
    pub(super) at: usize,
    /// What was read last.
    pub(super) last: Range<usize>,
    /// How many tokens have been read, as a measure of how well an attempt went.
    pub(super) tokens: usize,
    separators: Separators,
    /// The word after `at`. Formats look ahead often, so it is found only once.
    pub(super) next: NextWord,
    pub(super) lines: LineWatch,
    pub(super) notes: Vec<String>,
}

impl<'t> Reader<'t> {
    /// A reader to which line breaks are spaces.
    pub(crate) fn new(text: &'t str) -> Self {
        Self {
            source: Source::new(text),
            strict: false,
            is_from_old_table: false,
            options: Options::NONE,
            meter: None,
            minds_case: false,
            at: 0,
            last: 0..0,
            tokens: 0,
            separators: Separators::SPACES,
            next: Separators::SPACES.next_word(text, 0),
            lines: LineWatch::default(),
            notes: Vec::new(),
        }
    }

    /// The values of the problem's [options](crate::plugin::Problem::OPTIONS). Keep in the rules
    /// whatever other methods need of them.
    pub fn options(&self) -> &'t Options {
        self.options
    }

    /// Returns true for the text in a table of format 1, which must keep the meaning that it had in
    /// release 0.2. Only the built-in problems need to ask.
    #[doc(hidden)]
    pub fn is_from_old_table(&self) -> bool {
        self.is_from_old_table
    }

    /// A whole number in `range`.
    ///
    /// # Errors
    ///
    /// If the next word is not such a number, or [cannot be read](Self::word).
    pub fn number<T>(
        &mut self,
        what: impl Display,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let wanted = format_args!("{what} ({} to {})", range.start(), range.end());
        let word = self.word(wanted)?;
        let digits = word.strip_prefix('-').unwrap_or(word);
        let padded = digits.starts_with(['0', '+']) && word != "0";
        match word.parse() {
            Ok(number) if range.contains(&number) && !(self.strict && padded) => Ok(number),
            parsed => {
                let error = self.expected(wanted);
                Err(match word {
                    _ if self.source.is_terse => error,
                    _ if parsed.is_ok_and(|number| range.contains(&number)) => {
                        error.with_hint("write it with no leading zero or sign")
                    }
                    _ if word.contains('&') && word.contains(';') => {
                        error.with_hint("this holds an HTML entity; put a plain space in its place")
                    }
                    _ if word.contains([',', ';']) => {
                        error.with_hint("separate numbers with spaces")
                    }
                    _ if word.contains('.') && word.parse::<f64>().is_ok() => {
                        error.with_hint("it must be a whole number")
                    }
                    _ => error,
                })
            }
        }
    }

    /// The `judge`'s limit when validating, and the plugin's `real` one when solving.
    pub fn cap<T>(&self, judge: T, real: T) -> T {
        if self.strict { judge } else { real }
    }

    /// The next run of characters between spaces.
    ///
    /// # Errors
    ///
    /// At the end of the input, where the spacing or a line break before the word is refused, or
    /// once a limit is reached.
    pub fn word(&mut self, what: impl Display) -> Result<&'t str, InputError> {
        let span = self.next_span();
        if span.is_empty() {
            let end = self.last.end..self.last.end;
            let found = if self.source.text.trim().is_empty() {
                "an empty input"
            } else {
                "the end of the input"
            };
            return Err(self.source.error(end, format_args!("expected {what}, found {found}")));
        }
        if self.strict {
            let on_new_line = self.at == 0 || self.source.text[..self.at].ends_with('\n');
            let (gap, wanted) = if on_new_line { ("", "") } else { (" ", "one space and then ") };
            if self.source.text[self.at..span.start] != *gap {
                return Err(self.bad_spacing(span.start, format_args!("{wanted}{what}")));
            }
        } else {
            self.lines.before_word(
                (&self.source, self.at),
                self.next.line_start > self.at,
                &what,
            )?;
        }
        self.at = span.end;
        self.next = self.separators.next_word(self.source.text, span.end);
        self.last = span.clone();
        self.tokens += 1;
        if self.tokens.is_multiple_of(CHECK_EVERY) {
            self.afford(0)?;
        }
        Ok(&self.source.text[span])
    }

    /// The next word, without reading it.
    #[inline]
    pub fn peek(&self) -> Option<&'t str> {
        Some(&self.source.text[self.next_span()]).filter(|word| !word.is_empty())
    }

    /// All of the text that is not read yet, for a format that must look further ahead than a word.
    pub fn rest(&self) -> &'t str {
        &self.source.text[self.at..]
    }

    /// From here on the ASCII characters of `symbols` part words as spaces do, unless validating.
    pub fn separate_by(&mut self, symbols: &str) {
        let separators = self.separators.with(symbols);
        if !self.strict && separators != self.separators {
            self.separators = separators;
            self.next = separators.next_word(self.source.text, self.at);
        }
    }

    /// Reads the next word if it is `keyword`, in any case unless validating.
    ///
    /// # Errors
    ///
    /// If the keyword is there, but the spacing or a line break before it is refused.
    pub fn keyword(&mut self, keyword: &str) -> Result<bool, InputError> {
        let matches = |word: &str| {
            word == keyword
                || (!self.strict && !self.minds_case && word.eq_ignore_ascii_case(keyword))
        };
        if self.peek().is_some_and(matches) { self.word(keyword).map(|_| true) } else { Ok(false) }
    }

    /// Returns true if no word is left on the current line.
    #[inline]
    pub fn at_line_end(&self) -> bool {
        let was_passed = || self.source.text.as_bytes()[self.last.end..self.at].contains(&b'\n');
        self.next.span.is_empty() || self.next.line_start > self.at || was_passed()
    }

    /// Says that the format ends a line here.
    ///
    /// Validation insists on it. Solving lets lines run together, but a line that was broken in two
    /// gets a note, or [is refused](crate::plugin::Problem::EXACT_LINES).
    ///
    /// # Errors
    ///
    /// When validating, if the line goes on.
    pub fn end_line(&mut self) -> Result<(), InputError> {
        if self.strict {
            if !self.source.text[self.at..].starts_with('\n') {
                return Err(self.bad_spacing(self.next_span().start, "the end of the line"));
            }
            self.skip_to(self.at + 1);
        }
        self.lines.end_line(&mut self.notes);
        Ok(())
    }

    /// The next line as it is, for formats in which spaces are squares. It may be blank.
    ///
    /// If words have been read from the current line and none is left, the line after it is next.
    pub fn line(&mut self) -> Option<&'t str> {
        let rest_of_line = |at: usize| self.source.text[at..].split_inclusive('\n').next();
        let mid_line = self.at > 0 && !self.source.text[..self.at].ends_with('\n');
        let skipped = rest_of_line(self.at).filter(|rest| mid_line && rest.trim().is_empty());
        let start = self.at + skipped.map_or(0, str::len);
        let whole = rest_of_line(start)?;
        let line = whole.strip_suffix('\n').unwrap_or(whole);
        self.skip_to(start + whole.len());
        self.last = start..start + line.len();
        self.tokens += 1;
        self.lines.forget_line();
        Some(line)
    }

    /// Warns the user of a doubt about the case that is being read, which is solved all the same.
    pub fn note(&mut self, message: impl Into<String>) {
        self.notes.push(message.into());
    }

    /// Asks whether the memory limit has room for `bytes` more. Ask before building large rules.
    ///
    /// # Errors
    ///
    /// If it has no such room, or another limit is reached. The input then counts as unknown, and
    /// not as wrong.
    pub fn afford(&self, bytes: u64) -> Result<(), InputError> {
        match self.meter {
            Some(meter) if !(1..LEAST_CHECKED_BYTES).contains(&bytes) => {
                meter.check_room(bytes).map_err(InputError::stopped)
            }
            _ => Ok(()),
        }
    }

    /// An error that marks what was read last.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        self.source.error(self.last.clone(), message.into())
    }

    /// An error that marks one character, counted from 0, of what was read last.
    pub fn error_at(&self, index: usize, message: impl Into<String>) -> InputError {
        let symbol = self.source.text[self.last.clone()].char_indices().nth(index);
        let span = symbol.map_or(self.last.clone(), |(at, symbol)| {
            self.last.start + at..self.last.start + at + symbol.len_utf8()
        });
        self.source.error(span, message.into())
    }

    /// An error that says that what was read last is not `what` was expected.
    pub fn expected(&self, what: impl Display) -> InputError {
        let found = Quoted(&self.source.text[self.last.clone()]);
        self.source.error(self.last.clone(), format_args!("expected {what}, found {found}"))
    }

    /// Reads the next word, to say that it is not `what` was expected.
    pub(super) fn unexpected_word(&mut self, what: &str) -> InputError {
        self.word("").err().unwrap_or_else(|| self.expected(what))
    }

    /// Refuses or notes a fault of layout, as the problem prefers.
    pub(super) fn slip(&mut self, error: InputError) -> Result<(), InputError> {
        self.lines.slip(error, &mut self.notes)
    }

    /// Fails if anything is left.
    pub(crate) fn finish(&mut self) -> Result<(), InputError> {
        if self.strict && self.at < self.source.text.len() {
            return Err(self.bad_spacing(self.next_span().start, "the end of the input"));
        }
        if self.peek().is_some() {
            return Err(self.unexpected_word("the end of the input"));
        }
        Ok(())
    }

    /// The bytes of the next word, which are none at the end of the input.
    #[inline]
    pub(super) fn next_span(&self) -> Range<usize> {
        self.next.span.clone()
    }

    /// Goes on reading at a later byte.
    pub(super) fn skip_to(&mut self, at: usize) {
        self.at = at;
        if at > self.next.span.start {
            self.next = self.separators.next_word(self.source.text, at);
        }
    }

    /// Goes on reading at any byte.
    pub(super) fn move_to(&mut self, at: usize) {
        self.at = at;
        self.next = self.separators.next_word(self.source.text, at);
    }

    /// A reader like this one, for which the input is only these `bytes`.
    pub(super) fn within(&self, bytes: Range<usize>) -> Self {
        let mut reader = Self { last: bytes.start..bytes.start, ..self.clone() };
        reader.source.text = &self.source.text[..bytes.end];
        reader.move_to(bytes.start);
        reader
    }

    /// An error about the spaces from here up to `end`.
    fn bad_spacing(&self, end: usize, wanted: impl Display) -> InputError {
        let gap = &self.source.text[self.at..end];
        let found = match (gap, self.peek()) {
            ("", None) => "the end of the input".to_owned(),
            ("", Some(word)) => quoted(word),
            (" ", Some(word)) => format!("a space and {}", quoted(word)),
            _ => format!("{:?}", &gap[..gap.len().min(8)]),
        };
        self.source.error(self.at..end, format!("expected {wanted}, found {found}"))
    }
}
