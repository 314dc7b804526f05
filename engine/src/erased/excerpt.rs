//! Copies some cases out of an input, so that a table or proof holds no others and no comments.

use super::{ErasedProblem, InputCase};
use crate::input::Cases;
use crate::input::split::Reading;
use crate::{Limits, Reason, Stop};
use std::borrow::Cow;
use xxhash_rust::xxh3::{Xxh3, xxh3_128, xxh3_128_with_seed};

/// A copied case must behave like its original on a sample of this many moves.
const SAMPLED_MOVES: u64 = 64;

/// The text of one `case` of `input`, without the end of the line before it or its last line break.
fn case_text<'t>(input: &'t str, case: &InputCase) -> &'t str {
    let (before, text) = (&input[..case.span.start], &input[case.span.clone()]);
    let begins_a_line = before.is_empty() || before.ends_with('\n');
    let rest = text.trim_start_matches([' ', '\t']);
    let text = if begins_a_line { text } else { rest.strip_prefix('\n').unwrap_or(rest) };
    text.trim_end_matches('\n')
}

/// The copy of an input that a table or proof holds.
#[derive(Debug)]
pub struct Excerpt<'t> {
    /// The text.
    pub text: Cow<'t, str>,
    /// The version of the table format under which it stands for the right cases.
    pub version: u32,
    /// Whether it also holds cases that the table does not cover.
    pub has_other_cases: bool,
}

impl ErasedProblem {
    /// An input that holds only the `picked` ones of the `cases` of `input`, in order.
    ///
    /// # Errors
    ///
    /// If those cases do not read the same without the rest, or a limit is reached.
    pub fn excerpt<'t>(
        &self,
        input: &'t str,
        cases: &[InputCase],
        picked: &[&InputCase],
        limits: &Limits,
    ) -> Result<Excerpt<'t>, Stop> {
        let text = self.text_of(input, cases, picked, limits)?;
        // Other programs may know only format 1, so it is kept wherever it means the same.
        let is_same = self.reads_alike(Reading::OldTable, &text, picked.iter().copied(), limits);
        Ok(Excerpt {
            text,
            version: if is_same == Ok(true) { 1 } else { 2 },
            has_other_cases: false,
        })
    }

    /// Returns true if `text`, under that `reading`, has the rules of these `cases`.
    pub(super) fn reads_alike<'c>(
        &self,
        reading: Reading,
        text: &str,
        cases: impl ExactSizeIterator<Item = &'c InputCase>,
        limits: &Limits,
    ) -> Result<bool, Reason> {
        let others = match self.read_as(reading, text, None, limits) {
            Ok(others) => others,
            Err(error) => return error.stop().map_or(Ok(false), Err),
        };
        Ok(others.len() == cases.len()
            && others
                .iter()
                .zip(cases)
                .all(|(one, other)| one.case.has_rules_of(&*other.case) != Some(false)))
    }

    fn text_of<'t>(
        &self,
        input: &'t str,
        cases: &[InputCase],
        picked: &[&InputCase],
        limits: &Limits,
    ) -> Result<Cow<'t, str>, Stop> {
        let (is_all, is_whole_file) = (picked.len() == cases.len(), self.is_whole_file(input));
        if is_all && !is_whole_file && self.holds_only_cases(input, cases) {
            return Ok(Cow::Borrowed(input));
        }
        let case_bytes = || picked.iter().map(|case| case.span.len() + 2).sum();
        if !limits.has_room(if is_whole_file { input.len() } else { case_bytes() } as u64) {
            return Err(Reason::Memory.into());
        }
        let text = if is_whole_file {
            without_others(input, cases, picked)
        } else {
            self.listed(input, picked)
        };
        let copies = match self.read(&text, None, limits) {
            Err(error) => error.stop().map_or(Ok(Vec::new()), Err)?,
            Ok(copies) => copies,
        };
        let is_alike = |(copy, case): (&InputCase, &&InputCase)| {
            case_text(&text, copy) == case_text(input, case)
                && copy.case.fingerprint(SAMPLED_MOVES) == case.case.fingerprint(SAMPLED_MOVES)
        };
        let why = match (is_all, is_whole_file) {
            _ if copies.len() == picked.len() && copies.iter().zip(picked).all(is_alike) => {
                return Ok(Cow::Owned(text));
            }
            (true, false) => return Ok(Cow::Borrowed(input)),
            (true, true) => "its cases cannot be read from a copy of its text, which has no path",
            _ => "these cases cannot be read without the rest of the input; leave out --case",
        };
        Err(Stop::explained(Reason::Table, why.to_owned()))
    }

    /// The `picked` cases of `input`, one below the other.
    fn listed(&self, input: &str, picked: &[&InputCase]) -> String {
        let is_counted = matches!(self.layout(), Cases::Counted(_));
        let mut text = if is_counted { format!("{}\n", picked.len()) } else { String::new() };
        // If the problem has `IS_DATA`, a blank line must separate two cases.
        let gap = if self.knows_its_lines() { "\n" } else { "" };
        for (index, case) in picked.iter().enumerate() {
            text.extend([if index > 0 { gap } else { "" }, case_text(input, case), "\n"]);
        }
        text
    }

    /// Returns true if `input` has nothing between its `cases` but spaces, and above them their count.
    fn holds_only_cases(&self, input: &str, cases: &[InputCase]) -> bool {
        let is_counted = matches!(self.layout(), Cases::Counted(_));
        let ends = [0].into_iter().chain(cases.iter().map(|case| case.span.end));
        let starts = cases.iter().map(|case| case.span.start).chain([input.len()]);
        ends.zip(starts).all(|(end, start)| {
            let gap = input[end..start].trim();
            gap.is_empty() || (is_counted && end == 0 && gap.parse::<u32>().is_ok())
        })
    }
}

/// A whole file, less the spans of the `cases` that are not `picked`.
fn without_others(input: &str, cases: &[InputCase], picked: &[&InputCase]) -> String {
    let mut picked = picked.iter().peekable();
    let (mut text, mut at) = (String::new(), 0);
    for other in
        cases.iter().filter(|&case| picked.next_if(|own| std::ptr::eq(**own, case)).is_none())
    {
        text += &input[at..other.span.start];
        at = other.span.end;
    }
    text + &input[at..]
}

/// For each of the `cases` of `input`, a digest of all the text that it was read from. It is the same
/// in an [excerpt](ErasedProblem::excerpt).
pub(super) fn digests(input: &str, cases: &[InputCase], is_whole_file: bool) -> Vec<u128> {
    let text_of = |case: &InputCase| case_text(input, case).as_bytes();
    if !is_whole_file {
        return cases.iter().map(|case| xxh3_128(text_of(case))).collect();
    }
    // Such a case may depend on all that lies outside the spans, and on its own place there.
    let (mut shared, mut at, mut place) = (Xxh3::new(), 0, 0);
    let own = cases.iter().map(|case| {
        shared.update(&input.as_bytes()[at..case.span.start]);
        place += if case.span.is_empty() { 1 } else { case.span.start - at };
        at = case.span.end;
        xxh3_128_with_seed(text_of(case), place as u64)
    });
    let own: Vec<u128> = own.collect();
    shared.update(&input.as_bytes()[at..]);
    let shared = shared.digest128();
    own.into_iter().map(|digest| digest ^ shared).collect()
}
