//! Copies some cases out of an input, so that a table or proof holds no others and no comments.

use super::{ErasedProblem, InputCase};
use crate::input::Cases;
use crate::{Limits, Reason, Stop};
use std::borrow::Cow;

/// A copied case must behave like its original on a sample of this many moves.
const SAMPLED_MOVES: u64 = 64;

/// The text of one `case` of `input`, without the end of the line before it or its last line break.
pub(super) fn case_text<'t>(input: &'t str, case: &InputCase) -> &'t str {
    let (before, text) = (&input[..case.span.start], &input[case.span.clone()]);
    let begins_a_line = before.is_empty() || before.ends_with('\n');
    let rest = text.trim_start_matches([' ', '\t']);
    let text = if begins_a_line { text } else { rest.strip_prefix('\n').unwrap_or(rest) };
    text.trim_end_matches('\n')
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
    ) -> Result<Cow<'t, str>, Stop> {
        let is_all = picked.len() == cases.len();
        if is_all && self.holds_only_cases(input, cases) {
            return Ok(Cow::Borrowed(input));
        }
        let bytes: usize = picked.iter().map(|case| case.span.len() + 2).sum();
        if !limits.has_room(bytes as u64) {
            return Err(Reason::Memory.into());
        }
        let mut text = String::with_capacity(bytes + 24);
        if matches!(self.layout, Cases::Counted(_)) {
            text += &format!("{}\n", picked.len());
        }
        // Where lines are told from notes by their looks, a blank line parts two cases.
        let gap = if self.is_data.is_some() { "\n" } else { "" };
        for (index, case) in picked.iter().enumerate() {
            text.extend([if index > 0 { gap } else { "" }, case_text(input, case), "\n"]);
        }
        let copies = match self.read(&text, limits) {
            Err(error) => error.stop().map_or(Ok(Vec::new()), Err)?,
            Ok(copies) => copies,
        };
        let is_alike = |(copy, case): (&InputCase, &&InputCase)| {
            case_text(&text, copy) == case_text(input, case)
                && copy.case.fingerprint(SAMPLED_MOVES) == case.case.fingerprint(SAMPLED_MOVES)
        };
        if copies.len() == picked.len() && copies.iter().zip(picked).all(is_alike) {
            Ok(Cow::Owned(text))
        } else if is_all {
            Ok(Cow::Borrowed(input))
        } else {
            let why = "these cases cannot be read without the rest of the input; leave out --case";
            Err(Stop::explained(Reason::Table, why.to_owned()))
        }
    }

    /// Returns true if `input` has nothing between its `cases` but spaces, and above them their count.
    fn holds_only_cases(&self, input: &str, cases: &[InputCase]) -> bool {
        let is_counted = matches!(self.layout, Cases::Counted(_));
        let ends = [0].into_iter().chain(cases.iter().map(|case| case.span.end));
        let starts = cases.iter().map(|case| case.span.start).chain([input.len()]);
        ends.zip(starts).all(|(end, start)| {
            let gap = input[end..start].trim();
            gap.is_empty() || (is_counted && end == 0 && gap.parse::<u32>().is_ok())
        })
    }
}
