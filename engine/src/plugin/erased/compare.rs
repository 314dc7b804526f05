//! Compares two outputs as text, as testlib's `wcmp` and Kattis's default validator do.

use crate::input::error::quoted;

/// Whether `yes` passes for `YES`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LetterCase {
    /// It does not, unless the problem reads that word as a keyword.
    #[default]
    Usual,
    /// It never does.
    Minded,
    /// It always does.
    Ignored,
}

/// What matters in an output beside its words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparison {
    /// The case of ASCII letters.
    pub case: LetterCase,
    /// Whether the spaces between the words matter.
    pub minds_spacing: bool,
}

/// These are the only characters that testlib takes for blanks.
fn is_space(symbol: char) -> bool {
    matches!(symbol, ' ' | '\t' | '\r' | '\n')
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// The spaces before, between and after the words of `text`. The first and last may be empty.
fn gaps(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let (gap, after) =
            text.split_at(text.find(|symbol| !is_space(symbol)).unwrap_or(text.len()));
        rest = (!after.is_empty()).then(|| after.trim_start_matches(|symbol| !is_space(symbol)));
        Some(gap)
    })
}

impl Comparison {
    /// The first word of `output` that is not the `jury`'s, as a message.
    pub(super) fn word_difference(self, output: &str, jury: &str) -> Option<String> {
        let is_same = |one: &str, other: &str| {
            one == other || (self.case == LetterCase::Ignored && one.eq_ignore_ascii_case(other))
        };
        let mut theirs = words(output);
        for (number, line) in (1..).zip(jury.lines()) {
            for word in words(line) {
                let found = theirs.next();
                if !found.is_some_and(|found| is_same(found, word)) {
                    let found = found.map_or("the end of the output".to_owned(), quoted);
                    return Some(format!(
                        "line {number}: expected {}, found {found}",
                        quoted(word)
                    ));
                }
            }
        }
        theirs
            .next()
            .map(|extra| format!("expected the end of the output, found {}", quoted(extra)))
    }

    /// What is wrong with the spacing of an `output` whose words are right, if that matters.
    ///
    /// A different plan has no spacing of the jury's to match. It must begin and end as the jury's
    /// does, and part its words by one space, one line break, or as the jury does somewhere.
    pub(super) fn spacing_difference(self, output: &str, jury: &str) -> Option<String> {
        if !self.minds_spacing {
            return None;
        }
        let show = |gap: &str| format!("{:?}", &gap[..gap.len().min(8)]);
        let differs = |(found, wanted): (&str, &str)| {
            let message =
                || format!("expected the spacing {}, found {}", show(wanted), show(found));
            (found != wanted).then(message)
        };
        if self.word_difference(output, jury).is_none() {
            return gaps(output).zip(gaps(jury)).find_map(differs);
        }
        let ends = [
            gaps(output).next().zip(gaps(jury).next()),
            gaps(output).last().zip(gaps(jury).last()),
        ];
        let allowed: hashbrown::HashSet<&str> = gaps(jury).chain([" ", "\n"]).collect();
        ends.into_iter().flatten().find_map(differs).or_else(|| {
            let odd = gaps(output).find(|gap| !allowed.contains(gap))?;
            Some(format!("expected one space or line break, found {}", show(odd)))
        })
    }
}
