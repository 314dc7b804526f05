//! Splits a text into its cases.

use super::error::{Quoted, Source};
use super::heading::{Kind, line_end, starts_comment};
use super::lines::{LineWatch, OnSlip};
use super::options::Options;
use super::record::Record;
use super::resemblance::{Examples, sample_cases};
use super::skip::{Attempt, IsData, Skipper, retry};
use super::{InputError, Reader, hints, titles};
use crate::Limits;
use crate::limits::Meter;
use std::ops::Range;
use std::time::Duration;

const MOST_CASES: u32 = 10_000_000;
/// A shorter time for reading a case is not recorded.
const LEAST_COUNTED_TIME: Duration = Duration::from_millis(1);

/// How the cases of a problem are laid out in one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cases {
    /// Exactly one case.
    One,
    /// A line with the number of cases, then the cases. The judge allows this many.
    Counted(u32),
    /// One case or more, up to the end of the input.
    UntilEnd,
    /// As [`UntilEnd`](Self::UntilEnd), but people may put a line with the number of cases first.
    OptionallyCounted,
    /// The problem finds the cases itself, in [`read_file`](crate::plugin::Problem::read_file).
    WholeFile,
}

/// Reads one case, given its number from 1. The record's span is filled in afterwards.
pub(crate) type ReadCase<'f, C> =
    dyn Fn(&mut Reader<'_>, usize) -> Result<Record<C>, InputError> + 'f;

/// The rules by which a text is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// As people write it.
    Lenient,
    /// Exactly in the judge's format.
    Strict,
    /// As it was read when a table of format 1 stored it.
    OldTable,
}

/// The format of a problem's inputs. The fields are those of [`Problem`](crate::plugin::Problem).
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(crate) layout: Cases,
    pub(crate) exact_lines: bool,
    pub(crate) is_data: Option<IsData>,
    pub(crate) sample: &'static str,
}

impl Format {
    /// The cases of a decoded `text`. The time limit holds for each of them.
    pub(crate) fn split<C>(
        self,
        text: &str,
        (reading, options): (Reading, &Options),
        limits: &Limits,
        read: &ReadCase<'_, C>,
    ) -> Result<Vec<Record<C>>, InputError> {
        let stray = |(_, symbol): &(usize, char)| !matches!(symbol, ' '..='~' | '\n');
        if reading == Reading::Strict
            && let Some((at, symbol)) = text.char_indices().find(stray)
        {
            let message = format!("expected printable ASCII, spaces and \\n, found {symbol:?}");
            return Err(Source::new(&text[..at]).error(at..at, message));
        }
        let meter = Meter::new(limits);
        let split_as = |layout: Cases, text: &str| {
            let mut reader = Reader::new(text);
            (reader.options, reader.meter) = (options, Some(&meter));
            reader.strict = reading == Reading::Strict;
            reader.is_from_old_table = reading == Reading::OldTable;
            if !reader.strict {
                let on_slip = if self.exact_lines { OnSlip::Refuse } else { OnSlip::Note };
                reader.lines = LineWatch::new(on_slip);
            }
            Splitter::new(Self { layout, ..self }, read).run(reader)
        };
        let is_lenient = reading == Reading::Lenient;
        let split = |text: &str| match self.layout {
            Cases::OptionallyCounted => split_as(Cases::UntilEnd, text).or_else(|error| {
                match is_lenient.then(|| split_as(self.layout, text)) {
                    Some(Ok(records)) => Ok(records),
                    Some(Err(other)) if other.span().start > error.span().start => Err(other),
                    _ => Err(error),
                }
            }),
            layout => split_as(layout, text),
        };
        let records = split(text).map_err(|error| match is_lenient {
            true => hints::explain(text, error, &|mended| split(mended).is_ok()),
            false => error,
        });
        // Once a limit has stopped the reading, neither its cases nor its errors mean anything.
        meter.stop().map_or(records, |reason| Err(InputError::stopped(reason)))
    }
}

/// Reads the cases of one text.
struct Splitter<'f, C> {
    format: Format,
    read: &'f ReadCase<'f, C>,
    sample_cases: Vec<&'static str>,
    skipper: Skipper,
    records: Vec<Record<C>>,
    /// Whether the whole input stands on one line, once that has mattered.
    is_one_line: Option<bool>,
}

impl<'f, C> Splitter<'f, C> {
    fn new(format: Format, read: &'f ReadCase<'f, C>) -> Self {
        let sample_cases = sample_cases(format.sample);
        let skipper = Skipper::new(format.is_data);
        Self { format, read, sample_cases, skipper, records: Vec::new(), is_one_line: None }
    }

    fn run(mut self, mut reader: Reader<'_>) -> Result<Vec<Record<C>>, InputError> {
        let text = reader.source.text;
        let has_undecoded_bytes = !text.is_ascii() && text.contains('\u{FFFD}');
        let (count, preface) = self.read_count(&mut reader)?;
        let (format, read) = (self.format, self.read);
        let announced = |error: InputError, verdict: &str| match count {
            Some(count) if format.layout != Cases::One => {
                error.with_hint(format!("the number of cases is given as {count}, {verdict}"))
            }
            _ => error,
        };
        loop {
            let (number, top) = (self.records.len() + 1, reader.at);
            let may_end = count.is_none() && number > 1;
            if may_end {
                self.skipper.skip_notes(&mut reader)?;
            }
            if count.map_or(may_end && reader.peek().is_none(), |count| number > count) {
                break;
            }
            let Attempt { start, outcome, is_end } =
                self.skipper.find(&mut reader, &mut |reader| {
                    format.read_case(reader, read, number, &mut self.is_one_line)
                });
            let mut record = match outcome {
                Ok(record) => Record { span: start..reader.at, ..record },
                Err(_) if is_end && may_end && !reader.strict => {
                    reader.move_to(text.len());
                    break;
                }
                Err(error) if is_end => {
                    // An input in another encoding may look like nothing but notes.
                    if format.is_data.is_some() {
                        hints::refuse_undecoded(reader.source, top..start)?;
                    }
                    return Err(announced(
                        self.name(error, text, start..start),
                        "but there are fewer",
                    ));
                }
                Err(error) => return Err(self.name(error, text, top..start)),
            };
            if has_undecoded_bytes {
                hints::refuse_undecoded(reader.source, record.span.clone())?;
            }
            self.take_headings(&reader, top, Some(&mut record))?;
            if number == 1 {
                record.offer_title(|| titles::title(preface));
            }
            add_remarks(&mut record, &mut reader);
            let has_stalled = record.span.is_empty() && count.is_none();
            self.records.push(record);
            if number.is_multiple_of(64) {
                reader.afford(0)?;
            }
            if has_stalled {
                break;
            }
        }
        self.skipper.skip_comments(&mut reader)?;
        reader.finish().map_err(|error| announced(error, "but more follows"))?;
        let end = self.records.last().map_or(0, |last| last.span.end);
        self.take_headings(&reader, end, None)?;
        if let Some(is_data) = format.is_data {
            titles::name_all(text, &mut self.records, is_data);
        }
        Ok(self.records)
    }

    /// The number of cases, if the layout fixes it, and the headings above a line that gives it.
    fn read_count<'t>(
        &mut self,
        reader: &mut Reader<'t>,
    ) -> Result<(Option<usize>, &'t str), InputError> {
        let (most, needs_own_line) = match self.format.layout {
            Cases::Counted(most) => (most, false),
            Cases::OptionallyCounted => (MOST_CASES, true),
            layout => return Ok(((layout == Cases::One).then_some(1), "")),
        };
        let found = self.skipper.find(reader, &mut |reader| {
            let count = reader.number("the number of cases", 1..=reader.cap(most, MOST_CASES))?;
            if !ends_line(reader) && (needs_own_line || starts_a_title(reader)) {
                return Err(reader.unexpected_word("the end of the line"));
            }
            reader.end_line().map(|()| count as usize)
        });
        Ok((Some(found.outcome?), &reader.source.text[..found.start]))
    }

    /// Deals with the lines that were skipped from the byte `top` down to the case `below`, or to the
    /// end of the input. They give titles and notes, unless they may be a mistyped case.
    fn take_headings(
        &mut self,
        reader: &Reader<'_>,
        top: usize,
        below: Option<&mut Record<C>>,
    ) -> Result<(), InputError> {
        let text = reader.source.text;
        let end = below.as_ref().map_or(text.len(), |below| below.span.start);
        if (top == end && self.skipper.unchecked.is_empty()) || self.format.is_data.is_some() {
            return Ok(());
        }
        let text_of = |record: Option<&Record<C>>| {
            record.map_or("", |record| text[record.span.clone()].trim_ascii())
        };
        let examples = Examples {
            above: text_of(self.records.last()),
            below: text_of(below.as_deref()),
            sample: self.format.sample,
            sample_cases: &self.sample_cases,
        };
        if let Some(suspect) = examples.find(text, &self.skipper.unchecked) {
            let (number, start) = (self.records.len() + 1, suspect.line.start);
            let found = retry(reader.within(start..text.len()), &mut |reader| {
                self.format.read_case(reader, self.read, number, &mut None).map(drop)
            });
            return found.outcome.map_err(|error| {
                let error = hints::on_resemblance(error, &text[suspect.line.clone()]);
                self.name(error, text, start..start)
            });
        }
        // A comment on the last line of a case belongs to that case.
        let shares_line = top > 0 && !text[..top].ends_with('\n');
        let (comment, headings) = text[top..end].split_at(if shares_line {
            line_end(text, top).min(end) - top
        } else {
            0
        });
        if let Some(above) = self.records.last_mut().filter(|_| !comment.is_empty()) {
            above.offer_title(|| titles::title(comment));
        }
        if let Some(below) = below {
            below.offer_title(|| titles::title(headings));
            let mut texts =
                self.skipper.unchecked.iter().filter(|own| own.kind == Kind::Text).peekable();
            if texts.peek().is_some() {
                let lines = texts.map(|heading| &text[heading.line.clone()]);
                below.remarks_mut().skipped.extend(titles::note("the heading", lines));
            }
        }
        self.skipper.unchecked.clear();
        Ok(())
    }

    /// Says in `error` which case it is in. That is the next one, below these `headings`.
    fn name(&self, error: InputError, text: &str, headings: Range<usize>) -> InputError {
        let title = match self.format.is_data {
            _ if self.format.layout == Cases::One => return error,
            Some(_) if headings.end == text.len() => return error,
            Some(is_data) => titles::title_at(text, &self.records, headings.end, is_data),
            None => titles::title(&text[headings]),
        };
        error.in_case(self.records.len() + 1, title)
    }
}

impl Format {
    /// Reads a case, and checks what follows it. A title can pass for the start of a case, and
    /// only what is left over shows it.
    fn read_case<C>(
        &self,
        reader: &mut Reader<'_>,
        read: &ReadCase<'_, C>,
        number: usize,
        is_one_line: &mut Option<bool>,
    ) -> Result<Record<C>, InputError> {
        let (text, start) = (reader.source.text, reader.at);
        reader.lines.forget_line();
        reader.lines.has_slipped = false;
        let record = read(reader, number)?;
        if reader.strict || self.is_data.is_some() {
            return Ok(record);
        }
        if self.layout == Cases::One {
            let mut ahead = reader.clone();
            Skipper::new(None).skip_comments(&mut ahead)?;
            if ahead.peek().is_some() {
                *reader = ahead;
                reader.finish()?;
            }
        }
        if ends_line(reader) {
            return Ok(record);
        }
        if starts_a_title(reader) {
            return Err(reader.unexpected_word("the end of the line"));
        }
        let may_share = if self.exact_lines {
            *is_one_line.get_or_insert_with(|| number == 1 && !text[start..].trim().contains('\n'))
        } else {
            !reader.lines.has_line_ends || !text[start..reader.at].trim().contains('\n')
        };
        if !may_share {
            let (next, found) = (reader.next_span(), Quoted(reader.peek().unwrap_or_default()));
            let message = format_args!("expected the end of the line, found {found}");
            let hint = "the case is complete here, so this line has too many values; \
                start each case on a new line, or put the whole input on one";
            reader.slip(reader.source.error(next, message).with_hint(hint))?;
        }
        Ok(record)
    }
}

/// Adds the notes and the time that `reader` has gathered on a case.
fn add_remarks<C>(record: &mut Record<C>, reader: &mut Reader<'_>) {
    if !reader.notes.is_empty() {
        record.remarks_mut().doubts.append(&mut reader.notes);
    }
    if let Some(time) = reader.meter.and_then(Meter::restart_clock)
        && time >= LEAST_COUNTED_TIME
    {
        record.remarks_mut().reading_time = time;
    }
}

/// Returns true if nothing but a comment is left on the current line.
fn ends_line(reader: &Reader<'_>) -> bool {
    reader.at_line_end() || reader.peek().is_some_and(starts_comment)
}

/// Returns true if what was read last is the number at the start of a title, such as `8 puzzle`.
fn starts_a_title(reader: &Reader<'_>) -> bool {
    let (text, start) = (reader.source.text, reader.last.start);
    let before = text[..start].trim_end_matches([' ', '\t']);
    !reader.strict
        && (before.is_empty() || before.ends_with('\n'))
        && text[start..].starts_with(|symbol: char| symbol.is_ascii_digit())
        && Kind::of(text[start..line_end(text, start)].trim_ascii_end()).is_some()
}
