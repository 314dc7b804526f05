//! A whole input: its cases, any heading above them, and hints that take a second reading.

use super::error::quoted;
use super::heading::is_heading;
use super::{InputError, Reader};
use crate::MemoryBudget;

const MOST_CASES: u32 = 10_000_000;
const MOST_HEADING_LINES: usize = 20;
/// Larger inputs are not read again in search of a hint.
const MOST_REREAD_BYTES: usize = 2048;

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
}

/// Reads one case, given its number from 1.
pub(crate) type ReadCase<'a, C> = &'a dyn Fn(&mut Reader<'_>, usize) -> Result<C, InputError>;

/// The cases of an input, each with the bytes of the text that it came from.
pub(crate) type Spanned<C> = Vec<(C, std::ops::Range<usize>)>;

/// Reads `text`, which must be exactly in the judge's format.
pub(crate) fn read_strictly<C>(
    text: &str,
    layout: Cases,
    read: ReadCase<'_, C>,
) -> Result<Spanned<C>, InputError> {
    let stray = |(_, symbol): &(usize, char)| !matches!(symbol, ' '..='~' | '\n');
    if let Some((at, symbol)) = text.char_indices().find(stray) {
        let message = format!("expected printable ASCII, spaces and \\n, found {symbol:?}");
        return Err(InputError::at(&text[..at], at..at, message));
    }
    read_cases(&mut Reader::new(text, true, 0), layout, read)
}

/// Reads `text`, skipping a heading if it must. Returns the cases, and a note on what was skipped.
pub(crate) fn read_leniently<C>(
    text: &str,
    layout: Cases,
    budget: &MemoryBudget,
    read: ReadCase<'_, C>,
) -> Result<(Spanned<C>, Option<String>), InputError> {
    let mut start = 0;
    let mut furthest = (0, 0, None);
    for _ in 0..=MOST_HEADING_LINES {
        let mut reader = Reader { budget: Some(budget), ..Reader::new(text, false, start) };
        let error = match read_cases(&mut reader, layout, read) {
            Ok(cases) => {
                let heading = text[..start].lines().map(str::trim).find(|line| !line.is_empty());
                return Ok((
                    cases,
                    heading.map(|line| format!("skipped the heading {}", quoted(line))),
                ));
            }
            Err(error) if error.is_out_of_memory() => return Err(error),
            Err(error) => error,
        };
        // With no count to check against, a line that begins like a case must not be dropped.
        let begins_a_case = layout == Cases::UntilEnd && reader.tokens > 1;
        if reader.tokens > furthest.0 || furthest.0 <= 1 {
            furthest = (reader.tokens, start, Some(error));
        }
        let rest = text[start..].trim_start();
        let line = rest.split_inclusive('\n').next().unwrap_or_default();
        if begins_a_case || !is_heading(line) {
            break;
        }
        start = text.len() - rest.len() + line.len();
    }
    let (_, start, error) = furthest;
    let error = error.expect("the first attempt is always kept");
    Err(match fused_number(text, start, &error, layout, read) {
        Some(hint) => error.with_hint(hint),
        None => error,
    })
}

fn read_cases<C>(
    reader: &mut Reader<'_>,
    layout: Cases,
    read: ReadCase<'_, C>,
) -> Result<Spanned<C>, InputError> {
    let count = match layout {
        Cases::One => Some(1),
        Cases::UntilEnd => None,
        Cases::Counted(most) => {
            let count = reader.number("the number of cases", 1..=reader.cap(most, MOST_CASES))?;
            reader.end_line()?;
            Some(count as usize)
        }
    };
    let announced = |error: InputError, verdict: &str| match (layout, count) {
        (Cases::Counted(_), Some(count)) => {
            error.with_hint(format!("the number of cases is given as {count}, {verdict}"))
        }
        _ => error,
    };
    let mut cases = Vec::new();
    while count.map_or(cases.is_empty() || reader.peek().is_some(), |count| cases.len() < count) {
        let (number, start, exhausted) = (cases.len() + 1, reader.at, reader.peek().is_none());
        let case = read(reader, number).map_err(|error| match layout {
            Cases::One => error,
            _ if exhausted => announced(error.in_case(number), "but there are fewer"),
            _ => error.in_case(number),
        })?;
        cases.push((case, start..reader.at));
        if number.is_multiple_of(1024) {
            reader.afford(0)?;
        }
        if reader.at == start && count.is_none() {
            break;
        }
    }
    reader.finish().map_err(|error| announced(error, "but more follows"))?;
    Ok(cases)
}

/// A hint, if the input would be right with one number cut in two: a lost line break does that.
fn fused_number<C>(
    text: &str,
    start: usize,
    error: &InputError,
    layout: Cases,
    read: ReadCase<'_, C>,
) -> Option<String> {
    if text.len() > MOST_REREAD_BYTES {
        return None;
    }
    let mut line_start = start;
    for line in text[start..].split_inclusive('\n') {
        let data = line.trim();
        let digits = data.split_once([' ', '\t']).map_or("", |(first, _)| first);
        let offset = line_start + line.len() - line.trim_start().len();
        if offset <= error.offset()
            && digits.len() <= 8
            && digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            for cut in 1..digits.len() {
                let mended = format!("{}\n{}", &text[..offset + cut], &text[offset + cut..]);
                if read_cases(&mut Reader::new(&mended, false, start), layout, read).is_ok() {
                    let (first, rest) = data.split_at(cut);
                    return Some(format!(
                        "{} is probably {} and {}",
                        quoted(data),
                        quoted(first),
                        quoted(rest)
                    ));
                }
            }
        }
        line_start += line.len();
    }
    None
}
