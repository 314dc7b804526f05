//! Names cases after the lines around them, and writes the notes on what was skipped.

use super::error::Quoted;
use super::heading::{Kind, RULE_MARKS, field, starts_comment, without_marks};
use super::record::Record;
use super::skip::IsData;

/// The characters of a title that are kept.
const LONGEST_TITLE: usize = 200;
/// A title is looked for in no more lines than these.
const MOST_LINES: usize = 100;

/// A title that is short enough, and has nothing that a terminal would obey.
pub(crate) fn tidy(title: &str) -> String {
    if title.len() <= LONGEST_TITLE && title.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return title.to_owned();
    }
    let spaced = |symbol: char| if symbol.is_control() { ' ' } else { symbol };
    title.chars().take(LONGEST_TITLE).map(spaced).collect()
}

/// The name that the headings in `block` give the case below them.
///
/// It is a `Title:` line, or else the last line of plain words, or else the last comment. Only the
/// nearest paragraph counts, and a line such as `Author: unknown` counts least.
pub(super) fn title(block: &str) -> Option<String> {
    let has_text =
        |line: &&str| line.bytes().any(|byte| byte.is_ascii_alphanumeric() || byte > 127);
    let lines = block.trim_ascii().rsplit(['\n']).take(MOST_LINES);
    let paragraph = lines.skip_while(|line| !has_text(line)).take_while(has_text);
    let ranked = paragraph.map(str::trim_ascii).map(|line| {
        let text = undecorated(line);
        match field(text) {
            Some((key, value)) if key.eq_ignore_ascii_case("title") => (0, value),
            Some(_) => (3, text),
            None if starts_comment(line) => (2, text),
            None => (1, text),
        }
    });
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, title)| tidy(title))
}

/// A line without its comment marks, and without a frame such as that of `== Easy ==`.
fn undecorated(line: &str) -> &str {
    let is_frame = |mark: &char| starts_comment(line) || RULE_MARKS.contains(mark);
    match line.chars().next().filter(is_frame) {
        Some(mark) if line.ends_with(mark) => line.trim_matches(mark).trim_ascii(),
        _ => without_marks(line).trim_ascii_start(),
    }
}

/// The note that some `lines` were skipped, if there are any. `what` says where they stand.
pub(super) fn note<'t>(what: &str, mut lines: impl Iterator<Item = &'t str>) -> Option<String> {
    let mut note = String::with_capacity(64);
    note.extend(["skipped ", what, " "]);
    Quoted(lines.next()?).write_to(&mut note).ok()?;
    Some(match lines.count() {
        0 => note,
        1 => note + " and 1 more line",
        more => format!("{note} and {more} more lines"),
    })
}

/// Gives titles and notes to the `records` of a problem that [recognises its data lines](IsData).
/// Other lines may then stand below a case as well as above it.
pub(super) fn name_all<C>(text: &str, records: &mut [Record<C>], is_data: IsData) {
    let (side, count) = (Side::of(text, records, None, is_data), records.len());
    for index in 0..count {
        let above = side.split(gap(text, records, index), index == 0).1;
        let below = gap(text, records, index + 1);
        let below = if index + 1 == count { below } else { side.split(below, false).0 };
        let record = &mut records[index];
        for (block, what) in [(above, "the heading"), (below, "the text")] {
            let is_unusual = |line: &&str| {
                !line.is_empty() && Kind::of(line).is_none_or(|kind| kind == Kind::Text)
            };
            if let Some(note) = note(what, block.lines().map(str::trim_ascii).filter(is_unusual)) {
                record.remarks_mut().skipped.push(note);
            }
        }
        record.offer_title(|| side.title(above, below));
    }
}

/// The title that [`name_all`] would give the case at the byte `start`, which follows the `records`.
pub(super) fn title_at<C>(
    text: &str,
    records: &[Record<C>],
    start: usize,
    is_data: IsData,
) -> Option<String> {
    let side = Side::of(text, records, Some(start), is_data);
    let above = side.split(gap(&text[..start], records, records.len()), records.is_empty()).1;
    let after = &text[start + leading(&text[start..], is_data).len()..];
    side.title(above, leading(after, |line| !is_data(line)))
}

/// The text above the record at `index`, or below the last record.
fn gap<'t, C>(text: &'t str, records: &[Record<C>], index: usize) -> &'t str {
    let start = index.checked_sub(1).map_or(0, |before| records[before].span.end);
    &text[start..records.get(index).map_or(text.len(), |record| record.span.start)]
}

/// The first lines of `text`, as long as they pass the `test`.
fn leading(text: &str, test: impl Fn(&str) -> bool) -> &str {
    let lines = text.split_inclusive('\n').take_while(|line| test(line.trim_end_matches('\n')));
    &text[..lines.map(str::len).sum()]
}

fn first_paragraph(text: &str) -> &str {
    leading(text, |line| !line.trim_ascii().is_empty())
}

fn has_title_field(line: &str) -> bool {
    field(undecorated(line.trim_ascii())).is_some_and(|(key, _)| key.eq_ignore_ascii_case("title"))
}

/// Where the titles of one input stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Above,
    /// In a `Title:` line among the notes below a case.
    InNotes,
    /// On the line right below a case.
    Below,
}

impl Side {
    /// Judges by the text above the last case and below it. If reading has failed, that case is at
    /// the byte `unread`.
    fn of<C>(text: &str, records: &[Record<C>], unread: Option<usize>, is_data: IsData) -> Self {
        let closing_lines = text.rsplit('\n').take_while(|line| !is_data(line));
        let closing_len = closing_lines.map(|line| line.len() + 1).sum::<usize>().saturating_sub(1);
        let closing = &text[text.len() - closing_len..];
        let last = if unread.is_some() { records.len() } else { records.len() - 1 };
        let above = gap(&text[..unread.unwrap_or(text.len())], records, last);
        if closing.lines().any(has_title_field) {
            Self::InNotes
        } else if title(Self::Above.split(above, last == 0).1).is_some()
            || title(first_paragraph(closing)).is_none()
        {
            Self::Above
        } else {
            Self::Below
        }
    }

    /// The part of a `gap` that belongs to the case above it, and the part for the case below.
    fn split(self, gap: &str, is_preface: bool) -> (&str, &str) {
        let attached = first_paragraph(gap).len();
        gap.split_at(match self {
            _ if is_preface => 0,
            Self::Above if attached == gap.len() => 0,
            Self::InNotes => match leading(gap, |line| !has_title_field(line)).len() {
                before if before < gap.len() => before + first_paragraph(&gap[before..]).len(),
                _ => attached,
            },
            _ => attached,
        })
    }

    fn title(self, above: &str, below: &str) -> Option<String> {
        let field = below.lines().find(|line| has_title_field(line));
        match (self, field) {
            (Self::Below, None) => title(below.lines().next()?),
            (Self::Above, _) | (_, None) => title(above).or_else(|| title(field?)),
            (_, Some(field)) => title(field),
        }
    }
}
