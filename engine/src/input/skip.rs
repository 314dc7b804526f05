//! Skips the comments and headings that stand above a case.
//!
//! The problem always comes first: a line is skipped only after the problem has failed to read a
//! case from it.

use super::heading::{Heading, Kind, comment_from};
use super::{InputError, Reader};

/// A text with more unmarked lines than this above one case is not an input.
const MOST_HEADINGS: usize = 100;
/// A line from which reading went on for this many bytes is data, whatever it looks like.
const LONGEST_FALSE_START: usize = 1 << 16;
/// The limits are looked at after this many lines.
const CHECK_EVERY: usize = 256;

/// Returns true if a line is part of a case, and not a title or a note.
pub(crate) type IsData = fn(&str) -> bool;
/// Reads a case, or the number of cases.
pub(super) type Read<'r, T> = dyn FnMut(&mut Reader<'_>) -> Result<T, InputError> + 'r;

/// What was found below some headings.
pub(super) struct Attempt<T> {
    /// Where the reading began.
    pub(super) start: usize,
    pub(super) outcome: Result<T, InputError>,
    /// Whether the input held nothing but comments.
    pub(super) is_end: bool,
}

/// Skips the lines between the cases of one input.
pub(super) struct Skipper {
    is_data: Option<IsData>,
    /// The skipped lines that have yet to be compared with the cases around them.
    pub(super) unchecked: Vec<Heading>,
    lines: usize,
}

impl Skipper {
    pub(super) fn new(is_data: Option<IsData>) -> Self {
        Self { is_data, unchecked: Vec::new(), lines: 0 }
    }

    /// Runs `read`. Where it fails on what looks like a heading, skips that line and runs it again.
    ///
    /// If it never succeeds, the error is that of the attempt that got furthest.
    pub(super) fn find<T>(
        &mut self,
        reader: &mut Reader<'_>,
        read: &mut Read<'_, T>,
    ) -> Attempt<T> {
        let failure = |start, error, is_end| Attempt { start, outcome: Err(error), is_end };
        let (mut is_all_comments, mut texts) = (true, 0);
        // The start of the attempt that got furthest, and how many words it read.
        let (mut blamed, mut most_words) = (None, 0);
        loop {
            if let Err(stop) = self.skip_notes(reader) {
                return failure(reader.at, stop, false);
            }
            reader.source.catch_up(reader.at);
            let (start, heading) = (reader.clone(), self.next_heading(reader));
            let error = match attempt(reader, &start, heading.as_ref(), read) {
                Ok(value) => return Attempt { start: start.at, outcome: Ok(value), is_end: false },
                Err(error) if error.stop().is_some() => return failure(start.at, error, false),
                Err(error) => error,
            };
            let was_refused = reader.tokens > start.tokens && error.span() == reader.last;
            let words = reader.tokens - start.tokens - usize::from(was_refused);
            let Some(heading) = heading else {
                let is_end = start.peek().is_none();
                return match blamed.filter(|_| words < most_words || is_end) {
                    None => failure(start.at, error, is_end && is_all_comments),
                    Some(blamed) => {
                        Attempt { is_end: is_end && is_all_comments, ..retry(blamed, read) }
                    }
                };
            };
            texts += usize::from(!heading.kind.is_comment());
            is_all_comments &= heading.kind.is_comment();
            let is_data = reader.at > heading.line.end + LONGEST_FALSE_START
                || texts > MOST_HEADINGS
                || (heading.kind == Kind::Text && holds_data(&start, &heading, &error, read));
            if is_data && !reader.is_from_old_table {
                return retry(blamed.filter(|_| most_words > words).unwrap_or(start), read);
            }
            // Failing on a title's first words says nothing about what is wrong below it.
            let words = if reader.at > heading.line.end { words } else { 0 };
            if words > most_words || (most_words == 0 && !heading.kind.is_comment()) {
                (blamed, most_words) = (Some(start.clone()), words);
            }
            *reader = start;
            if let Err(stop) = self.pass(reader, heading) {
                return failure(reader.at, stop, false);
            }
        }
    }

    /// Skips the comments that come next, where no case can follow.
    pub(super) fn skip_comments(&mut self, reader: &mut Reader<'_>) -> Result<(), InputError> {
        self.skip_notes(reader)?;
        while let Some(heading) = self.next_heading(reader).filter(|next| next.kind.is_comment()) {
            self.pass(reader, heading)?;
        }
        Ok(())
    }

    /// Moves to the next line of data, if the problem can tell which that is.
    pub(super) fn skip_notes(&mut self, reader: &mut Reader<'_>) -> Result<(), InputError> {
        let Some(is_data) = self.is_data else { return Ok(()) };
        let mut at = reader.at;
        for line in reader.rest().split_inclusive('\n') {
            if is_data(line.trim_end_matches('\n')) {
                break;
            }
            at += line.len();
            self.count_line(reader)?;
        }
        reader.move_to(at);
        reader.last = at..at;
        Ok(())
    }

    fn next_heading(&self, reader: &Reader<'_>) -> Option<Heading> {
        if !reader.is_from_old_table {
            return if reader.strict || self.is_data.is_some() {
                None
            } else {
                reader.next_heading()
            };
        }
        // The text was accepted once, so every line at which no case begins was skipped then.
        let line = reader.next_line()?;
        let words = &reader.source.text[line.clone()];
        let kind = match self.is_data.is_some() || words.starts_with('/') {
            true => Kind::Comment,
            false => Kind::of(words).unwrap_or(Kind::Text),
        };
        Some(Heading { line, kind })
    }

    fn pass(&mut self, reader: &mut Reader<'_>, heading: Heading) -> Result<(), InputError> {
        reader.pass(&heading.line);
        let is_kept = match heading.kind {
            Kind::Comment | Kind::Rule => false,
            Kind::Marks => self.unchecked.len() < MOST_HEADINGS,
            Kind::Usual | Kind::Text => true,
        };
        if is_kept && !reader.is_from_old_table {
            self.unchecked.push(heading);
        }
        self.count_line(reader)
    }

    fn count_line(&mut self, reader: &Reader<'_>) -> Result<(), InputError> {
        self.lines += 1;
        if self.lines.is_multiple_of(CHECK_EVERY) { reader.afford(0) } else { Ok(()) }
    }
}

/// Runs `read` once from `start`, where `reader` is. If it fails on a line that ends in a comment,
/// it runs again as if the input ended there.
fn attempt<'t, T>(
    reader: &mut Reader<'t>,
    start: &Reader<'t>,
    heading: Option<&Heading>,
    read: &mut Read<'_, T>,
) -> Result<T, InputError> {
    // Wording an error takes longer than reading a small case, and on a heading it is thrown away.
    reader.source.is_terse = heading.is_some();
    let mut outcome = read(reader);
    if std::mem::take(&mut reader.source.is_terse) && outcome.is_ok() && !reader.notes.is_empty() {
        // A note may quote an error.
        *reader = start.clone();
        outcome = read(reader);
    }
    let error = match outcome {
        Err(error) if !reader.strict && !heading.is_some_and(|own| own.kind.is_comment()) => error,
        outcome => return outcome,
    };
    let text = start.source.text;
    let from = Some(error.span().start.max(start.at)).filter(|&at| text.is_char_boundary(at));
    if let Some(comment) = from.and_then(|from| comment_from(text, from)) {
        let mut short = start.within(start.at..comment);
        if let Ok(value) = read(&mut short)
            && short.peek().is_none()
        {
            short.source.text = text;
            short.move_to(comment);
            *reader = short;
            return Ok(value);
        }
    }
    Err(error)
}

/// Runs `read` again from a `start` where it has failed, to get the words of its error.
pub(super) fn retry<T>(mut start: Reader<'_>, read: &mut Read<'_, T>) -> Attempt<T> {
    let at = start.at;
    let error = read(&mut start).err().unwrap_or_else(|| start.error("expected no further case"));
    Attempt { start: at, outcome: Err(error), is_end: false }
}

/// Returns true if a line of words, on which `read` has failed with `error`, has a case before those
/// words or after them, as `3 3 my first` and `Easy: nim 3` have.
fn holds_data<T>(
    start: &Reader<'_>,
    heading: &Heading,
    error: &InputError,
    read: &mut Read<'_, T>,
) -> bool {
    let (text, line) = (start.source.text, &heading.line);
    let has_digit = |part: &str| part.bytes().any(|byte| byte.is_ascii_digit());
    // A short number alone is the number of the puzzle, as in `8 puzzle` and `Garden 2`.
    let is_ordinal = |part: &str| part.len() <= 3 && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_data = |part: &str| has_digit(part) && !is_ordinal(part.trim_ascii());
    if line.contains(&error.span().start) && is_data(&text[line.start..error.span().start]) {
        return true;
    }
    let words = &text[line.clone()];
    let labelled = match words.split_once(':') {
        None => words.split_once(' ').filter(|(_, rest)| is_data(rest)),
        labelled => labelled.filter(|(_, rest)| !rest.is_empty() && !is_ordinal(rest.trim_ascii())),
    };
    let Some((_, after_label)) = labelled else { return false };
    let mut rest = start.within(line.end - after_label.trim_ascii_start().len()..line.end);
    rest.source.is_terse = true;
    read(&mut rest).is_ok() && rest.peek().is_none()
}
