//! Decides whether skipped lines look so much like cases that they may be mistyped ones.

use super::heading::{Heading, Kind, is_border};

/// What skipped lines are compared with.
pub(super) struct Examples<'t> {
    /// The case above them and the case below them. Either may be empty.
    pub(super) above: &'t str,
    pub(super) below: &'t str,
    /// The problem's sample, which may show kinds of cases that the neighbours do not.
    pub(super) sample: &'t str,
    /// The parts of the sample that [stand for cases](sample_cases).
    pub(super) sample_cases: &'t [&'t str],
}

/// The parts of a sample that words could be mistaken for: its lines such as `nim 3 4`, or all of it if
/// it has no numbers.
pub(super) fn sample_cases(sample: &str) -> Vec<&str> {
    let has_number = |text: &&str| text.contains(|symbol: char| symbol.is_ascii_digit());
    let lines = sample.lines().filter(|line| keyword(line).is_some()).filter(has_number);
    lines.take(8).chain(Some(sample.trim()).filter(|all| !has_number(all))).collect()
}

/// The first word of a case, if it is made of letters and more follows on its line.
fn keyword(case: &str) -> Option<&str> {
    let len = case.bytes().take_while(u8::is_ascii_alphabetic).count();
    (len > 1 && case[len..].starts_with([' ', '\t'])).then(|| &case[..len])
}

impl<'t> Examples<'t> {
    /// The first of some `headings` in `text` that may belong to a case.
    pub(super) fn find<'h>(&self, text: &str, headings: &'h [Heading]) -> Option<&'h Heading> {
        let is_suspect = |&index: &usize| {
            let line = &text[headings[index].line.clone()];
            let has_same_keyword =
                || self.cases().filter_map(keyword).any(|word| line.starts_with(word));
            match headings[index].kind {
                Kind::Comment | Kind::Rule => false,
                Kind::Marks => self.may_be_row(line),
                Kind::Usual => has_same_keyword(),
                Kind::Text => {
                    has_same_keyword()
                        || self.cases().any(|case| begins_like(text, &headings[index..], case))
                }
            }
        };
        (0..headings.len()).find(is_suspect).map(|index| &headings[index])
    }

    fn cases(&self) -> impl Iterator<Item = &'t str> {
        [self.above, self.below].into_iter().chain(self.sample_cases.iter().copied())
    }

    /// Returns true if a comment with no text may be a row of a map that has its mark for a square.
    fn may_be_row(&self, line: &str) -> bool {
        let mut next_rows =
            self.above.lines().next_back().into_iter().chain(self.below.lines().next());
        let is_as_wide = |row: &str| row.len() == line.len() && !row.contains(' ');
        [self.sample, self.above, self.below].iter().any(|case| case.contains(&line[..1]))
            && (!is_border(line) || next_rows.any(is_as_wide))
    }
}

/// Returns true if the first lines of `headings` resemble `case` in their length and their mix of
/// letters and digits. As many lines are compared as the case has, or one fewer.
fn begins_like(text: &str, headings: &[Heading], case: &str) -> bool {
    let mut lines = headings.iter().take_while(|heading| heading.kind == Kind::Text).peekable();
    let Some(first) = lines.peek().map(|heading| heading.line.start) else { return false };
    let all_bytes = lines.clone().last().map_or(0, |heading| heading.line.end - first);
    // This test is the quickest, and a case may be very long.
    if case.len() > 2 * all_bytes + 8 || !case.bytes().any(|byte| byte.is_ascii_alphabetic()) {
        return false;
    }
    let wanted = case.lines().count();
    let Some((index, last)) = lines.take(wanted).enumerate().last() else { return false };
    let skipped = &text[first..last.line.end];
    let (len, mix) = (skipped.len(), Mix::of(skipped));
    // Numbers make cases vary in length. Cases that have none are mostly grids of one size.
    let is_as_long = if mix.has_numbers {
        len <= 2 * case.len() && case.len() <= 2 * len + 8
    } else {
        len.abs_diff(case.len()) <= 2 + case.len() / 6
    };
    index + 2 >= wanted && is_as_long && mix == Mix::of(case)
}

/// The kinds of characters in a text. A single typo seldom changes them.
#[derive(PartialEq, Eq)]
struct Mix {
    has_words: bool,
    has_numbers: bool,
    is_mostly_capitals: bool,
    is_mostly_foreign: bool,
}

impl Mix {
    fn of(text: &str) -> Self {
        let count = |test: fn(&u8) -> bool| text.bytes().filter(test).count();
        let (capitals, small) = (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
        Self {
            has_words: capitals + small > 1,
            has_numbers: 24 * count(u8::is_ascii_digit) > text.len(),
            is_mostly_capitals: capitals > small,
            is_mostly_foreign: count(|byte| !byte.is_ascii()) > 2.max(capitals + small),
        }
    }
}
