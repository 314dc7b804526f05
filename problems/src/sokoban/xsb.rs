//! Finds the lines of one level in an `.xsb` or `.sok` file.

use super::Position;
use super::drawing::{Drawing, Fault, MOST_SIDE, usual};
use super::level::Metric;
use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::Case;
use std::ops::Range;

const CODING: &str = "0123456789()|";

fn is_level_symbol(symbol: char) -> bool {
    usual(symbol).is_some() || CODING.contains(symbol)
}

/// Returns true if a line holds a row of a level, or is a typo away from one. A title such as `#12`
/// or `# Easy` does neither.
pub(super) fn has_row(line: &str) -> bool {
    is_row(line) || labelled_row(line).is_some()
}

fn is_row(line: &str) -> bool {
    let line = line.trim();
    let walls = line.bytes().filter(|&byte| byte == b'#').count();
    if walls == 0 || line.starts_with("; ") || line.starts_with("::") {
        return false;
    }
    match line
        .chars()
        .filter(|&symbol| !symbol.is_whitespace() && !is_level_symbol(symbol))
        .take(3)
        .count()
    {
        0 => walls > 1 || !line.contains(char::is_alphanumeric) || run_is_wall(line),
        1 | 2 => walls > 1 && !line.starts_with(';'),
        _ => false,
    }
}

/// Returns true if a line with one `#` repeats it, as `12#` does.
fn run_is_wall(line: &str) -> bool {
    line.split('#').next().is_some_and(|before| before.ends_with(|last: char| last.is_numeric()))
}

/// The bytes of the squares in a line that also has a comment after them. A level on one line may
/// have any label, on either side.
fn labelled_row(line: &str) -> Option<Range<usize>> {
    if !line.contains('#')
        || [";", "::", "//", "%"].iter().any(|mark| line.trim_start().starts_with(mark))
    {
        return None;
    }
    let (Some(first), Some(last)) = (line.find("#|"), line.rfind('|')) else {
        let comment = [";", "::", "//"].iter().filter_map(|mark| line.find(mark)).min()?;
        let row = line[..comment].trim_end();
        let is_exact = row.chars().all(is_level_symbol) && row.matches('#').count() > 1;
        return (is_exact && row.ends_with('#')).then_some(0..row.len());
    };
    if !line[first..last].contains(['@', '+', 'p', 'P'])
        || line[first..last].matches('#').count() < 3
    {
        return None;
    }
    // The first row and the last are walls, which may have spaces between them. A label is cut off
    // at a space or at punctuation, and anything else is a typo in the level.
    let is_gap = |symbol: char| symbol.is_whitespace() || ":;,=\"'`[]".contains(symbol);
    let is_wall = |word: &&str| {
        let word = word.trim_matches(is_gap);
        word.is_empty()
            || (word.contains('#')
                && word.ends_with(['#', ')', '-', '_'])
                && word.chars().all(is_level_symbol))
    };
    let mut start = line[..first].trim_end_matches(|symbol| !is_gap(symbol)).len();
    let mut end = line.len() - line[last..].trim_start_matches(|symbol| !is_gap(symbol)).len();
    if line[..start].ends_with(' ') {
        let words = line[..start]
            .split_inclusive(' ')
            .rev()
            .take_while(|word| is_wall(word) && !word.trim().ends_with(is_gap));
        start -= words.map(str::len).sum::<usize>();
        start += usize::from(start == 0 && line.starts_with("# ")) * 2;
    }
    if line[end..].starts_with(' ') {
        let words = line[end..].split_inclusive(' ').take_while(|word| {
            is_wall(word) && !word.trim_end().contains(is_gap) && word.trim() != "#"
        });
        end += words.map(str::len).sum::<usize>();
    }
    Some(start..start + line[start..end].trim_end().len())
}

/// Returns true for a row that is only floor, such as `------` or `6_`.
fn is_floor(line: &str) -> bool {
    line.contains(['-', '_'])
        && line.chars().all(|symbol| "-_ ".contains(symbol) || symbol.is_ascii_digit())
}

fn has_keeper(line: &str) -> bool {
    squares(line).1.contains(['@', '+', 'p', 'P'])
}

/// What stands before the squares of a line, the squares, and what stands after them.
fn squares(line: &str) -> (&str, &str, &str) {
    let is_plain = line.chars().all(is_level_symbol) && !(line.contains('|') && line.contains(' '));
    match (!is_plain).then(|| labelled_row(line)).flatten() {
        Some(row) => (&line[..row.start], &line[row.clone()], &line[row.end..]),
        None => ("", line.trim_end(), ""),
    }
}

/// How many of the lines of `rest` surely belong to the level of which `drawing` has been read.
fn next_lines(rest: &str, drawing: &Drawing) -> usize {
    let floor = rest.lines().take(MOST_SIDE).take_while(|line| is_floor(line)).count();
    let mut below =
        rest.lines().skip(floor).take(MOST_SIDE).take_while(|line| has_row(line)).peekable();
    let Some(&next) = below.peek() else { return 0 };
    // A rule may part two levels, and a level on one line needs nothing to part it from the next.
    let starts_a_level = match floor {
        0 => next.contains('|') && has_keeper(next),
        _ => below.any(has_keeper),
    };
    if starts_a_level && drawing.has_keeper() { 0 } else { floor + 1 }
}

pub(super) fn read(input: &mut Reader<'_>, metric: Metric) -> Result<Case<Position>, InputError> {
    let is_old = input.is_from_old_table();
    // For each line, a reader that can point at it, and the width of its label.
    let mut lines: Vec<(Reader<'_>, usize)> = Vec::new();
    let (mut drawing, mut title, mut coming) = (Drawing::default(), "", 0);
    let error = |lines: &[(Reader<'_>, usize)], fault: Fault| {
        let (reader, label) = &lines[fault.line];
        let error = reader.error_at(label + fault.index, fault.message);
        fault.hint.into_iter().fold(error, InputError::with_hint)
    };
    loop {
        coming = match coming {
            _ if is_old => input.rest().lines().next().is_some_and(is_row).into(),
            0 | 1 => next_lines(input.rest(), &drawing),
            more => more - 1,
        };
        let Some(line) = (coming > 0).then(|| input.line()).flatten() else { break };
        let (before, row, after) = if is_old { ("", line.trim_end(), "") } else { squares(line) };
        let mut labels = [before, after]
            .into_iter()
            .map(|label| label.trim_matches(|symbol: char| !symbol.is_alphanumeric()));
        if row.contains('|') {
            title = labels.find(|label| !label.is_empty()).unwrap_or(title);
        }
        lines.push((input.clone(), before.chars().count()));
        drawing.add_line(row).map_err(|fault| error(&lines, fault))?;
    }
    if lines.is_empty() {
        return Err(input.error("expected a level, with walls of `#`, and found none"));
    }
    let case = drawing.case(metric, is_old).map_err(|fault| error(&lines, fault))?;
    Ok(if title.is_empty() { case } else { case.titled(title) })
}
