use super::InputError;
use super::error::quoted;
use crate::MemoryBudget;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

/// Reads numbers, words and grids. Each call names `what` it wants, for the error message.
#[derive(Clone, Debug)]
pub struct Reader<'t> {
    pub(super) text: &'t str,
    pub(super) strict: bool,
    /// Where reading goes on.
    pub(super) at: usize,
    /// What was read last.
    pub(super) last: Range<usize>,
    /// How many tokens have been read, as a measure of how well an attempt went.
    pub(crate) tokens: usize,
    pub(super) budget: Option<&'t MemoryBudget>,
}

impl<'t> Reader<'t> {
    pub(crate) fn new(text: &'t str, strict: bool, at: usize) -> Self {
        Self { text, strict, at, last: at..at, tokens: 0, budget: None }
    }

    /// A whole number in `range`.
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
    pub fn word(&mut self, what: impl Display) -> Result<&'t str, InputError> {
        let span = self.next_span();
        if span.is_empty() {
            let end = self.last.end..self.last.end;
            let found =
                if self.text.trim().is_empty() { "an empty input" } else { "the end of the input" };
            return Err(InputError::at(self.text, end, format!("expected {what}, found {found}")));
        }
        if self.strict {
            let on_new_line = self.at == 0 || self.text[..self.at].ends_with('\n');
            let (gap, wanted) = if on_new_line { ("", "") } else { (" ", "one space and then ") };
            if self.text[self.at..span.start] != *gap {
                return Err(self.bad_spacing(span.start, format_args!("{wanted}{what}")));
            }
        }
        (self.at, self.last) = (span.end, span.clone());
        self.tokens += 1;
        Ok(&self.text[span])
    }

    /// The next word, without reading it.
    pub fn peek(&self) -> Option<&'t str> {
        Some(&self.text[self.next_span()]).filter(|word| !word.is_empty())
    }

    /// Reads the next word if it is `keyword`, in any case unless validating.
    pub fn keyword(&mut self, keyword: &str) -> Result<bool, InputError> {
        let matches =
            |word: &str| word == keyword || (!self.strict && word.eq_ignore_ascii_case(keyword));
        if self.peek().is_some_and(matches) { self.word(keyword).map(|_| true) } else { Ok(false) }
    }

    /// Whether no word is left on the current line.
    pub fn at_line_end(&self) -> bool {
        let next = self.next_span();
        next.is_empty() || self.text[self.last.end..next.start].contains('\n')
    }

    /// Says that the format ends a line here. Only validation insists.
    pub fn end_line(&mut self) -> Result<(), InputError> {
        if self.strict {
            if !self.text[self.at..].starts_with('\n') {
                return Err(self.bad_spacing(self.next_span().start, "the end of the line"));
            }
            self.at += 1;
        }
        Ok(())
    }

    /// The next line as it is, for formats in which spaces are squares. It may be blank.
    ///
    /// If words have been read from the current line and none is left, the line after it is next.
    pub fn line(&mut self) -> Option<&'t str> {
        let rest_of_line = |at: usize| self.text[at..].split_inclusive('\n').next();
        let mid_line = self.at > 0 && !self.text[..self.at].ends_with('\n');
        let skipped = rest_of_line(self.at).filter(|rest| mid_line && rest.trim().is_empty());
        let start = self.at + skipped.map_or(0, str::len);
        let whole = rest_of_line(start)?;
        let line = whole.strip_suffix('\n').unwrap_or(whole);
        (self.at, self.last) = (start + whole.len(), start..start + line.len());
        self.tokens += 1;
        Some(line)
    }

    /// Fails unless the memory limit has room for `bytes` more. Ask before building large rules.
    pub fn afford(&self, bytes: u64) -> Result<(), InputError> {
        match self.budget {
            Some(budget) if !budget.process_has_room(bytes) => Err(self.error("").of_memory()),
            _ => Ok(()),
        }
    }

    /// An error that marks what was read last.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        InputError::at(self.text, self.last.clone(), message.into())
    }

    /// An error that marks one character, counted from 0, of what was read last.
    pub fn error_at(&self, index: usize, message: impl Into<String>) -> InputError {
        let symbol = self.text[self.last.clone()].char_indices().nth(index);
        let span = symbol.map_or(self.last.clone(), |(at, symbol)| {
            self.last.start + at..self.last.start + at + symbol.len_utf8()
        });
        InputError::at(self.text, span, message.into())
    }

    /// An error that says that what was read last is not `what` was expected.
    pub fn expected(&self, what: impl Display) -> InputError {
        self.error(format!("expected {what}, found {}", quoted(&self.text[self.last.clone()])))
    }

    /// Fails if anything is left.
    pub(crate) fn finish(&mut self) -> Result<(), InputError> {
        if self.strict && self.at < self.text.len() {
            return Err(self.bad_spacing(self.next_span().start, "the end of the input"));
        }
        if self.peek().is_some() {
            self.word("")?;
            return Err(self.expected("the end of the input"));
        }
        Ok(())
    }

    #[inline]
    fn next_span(&self) -> Range<usize> {
        let bytes = self.text.as_bytes();
        let skip = |from: usize, spaces: bool| {
            let run = bytes[from..].iter().take_while(|byte| byte.is_ascii_whitespace() == spaces);
            from + run.count()
        };
        let start = skip(self.at, true);
        start..skip(start, false)
    }

    /// An error about the spaces from here up to `end`.
    fn bad_spacing(&self, end: usize, wanted: impl Display) -> InputError {
        let gap = &self.text[self.at..end];
        let found = match (gap, self.peek()) {
            ("", None) => "the end of the input".to_owned(),
            ("", Some(word)) => quoted(word),
            (" ", Some(word)) => format!("a space and {}", quoted(word)),
            _ => format!("{:?}", &gap[..gap.len().min(8)]),
        };
        InputError::at(self.text, self.at..end, format!("expected {wanted}, found {found}"))
    }
}
