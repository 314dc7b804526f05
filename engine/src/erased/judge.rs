//! Judges an output against the jury's.
//!
//! Plans that may differ are replayed. Other outputs are compared word by word, as testlib's `wcmp`
//! and Kattis's default validator do.

use super::{Claimed, InputCase, Position, case_name};
use crate::input::Reader;
use crate::input::error::quoted;
use crate::limits::Meter;
use crate::{Limits, Reason};

/// The verdict on an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// It is right.
    Accepted,
    /// It is wrong, and why.
    Wrong(String),
    /// The jury's answer is wrong, and why.
    JuryFailed(String),
}

/// Judges `output` for `cases` against the `jury`'s.
///
/// # Errors
///
/// The limit that was reached, if one was.
pub fn judge(
    cases: &[InputCase],
    output: &str,
    jury: &str,
    comparison: Comparison,
    limits: &Limits,
) -> Result<Judgement, Reason> {
    let place = |index: usize| match cases {
        [_] => String::new(),
        _ => case_name(index + 1, cases[index].remarks().title.as_deref()) + ": ",
    };
    let positions: Vec<&dyn Position> = cases.iter().map(|record| &*record.case).collect();
    let meter = Meter::new(limits);
    let judge = |output: &str| judge_words(&positions, &place, output, jury, comparison, &meter);
    let mut judgement = judge(output);
    if comparison.case == LetterCase::Ignored && matches!(judgement, Judgement::Wrong(_)) {
        // A problem's reader of plans knows nothing of this flag, so it is offered both cases.
        for fold in [str::to_ascii_uppercase, str::to_ascii_lowercase] {
            meter.check_room(output.len() as u64)?;
            if let other @ (Judgement::Accepted | Judgement::JuryFailed(_)) = judge(&fold(output)) {
                judgement = other;
                break;
            }
        }
    }
    if judgement == Judgement::Accepted
        && let Some(why) = comparison.spacing_difference(output, jury)
    {
        judgement = Judgement::Wrong(why);
    }
    meter.stop().map_or(Ok(judgement), Err)
}

/// [`judge`], with no flags or limits, for one case that may not come from an input.
pub fn judge_one(case: &dyn Position, output: &str, jury: &str) -> Judgement {
    let limits = Limits::new();
    let meter = Meter::new(&limits);
    judge_words(&[case], &|_| String::new(), output, jury, Comparison::default(), &meter)
}

/// `place` gives the words that name a case in a message.
fn judge_words(
    cases: &[&dyn Position],
    place: &dyn Fn(usize) -> String,
    output: &str,
    jury: &str,
    comparison: Comparison,
    meter: &Meter<'_>,
) -> Judgement {
    let as_text =
        || comparison.word_difference(output, jury).map_or(Judgement::Accepted, Judgement::Wrong);
    let [mut theirs, mut ours] = [output, jury].map(Reader::new);
    theirs.minds_case = comparison.case == LetterCase::Minded;
    (theirs.meter, ours.meter) = (Some(meter), Some(meter));
    for (index, case) in cases.iter().enumerate() {
        meter.restart_clock();
        let place = place(index);
        let expected = match case.read_claim(&mut ours) {
            Ok(Claimed::Text) => return as_text(),
            Ok(Claimed::FalsePlan(fault)) => {
                return Judgement::JuryFailed(format!("{place}in the expected answer, {fault}"));
            }
            Err(error) => {
                return Judgement::JuryFailed(format!("{place}in the expected answer, {error}"));
            }
            Ok(claim) => claim,
        };
        return match (case.read_claim(&mut theirs), expected) {
            (Err(error), _) => Judgement::Wrong(format!("{place}{error}")),
            (Ok(Claimed::FalsePlan(fault)), _) => Judgement::Wrong(format!("{place}{fault}")),
            (Ok(Claimed::Text), _) => as_text(),
            (Ok(Claimed::NoPlan), Claimed::Plan(_)) => Judgement::Wrong(format!(
                "{place}there is a winning plan, but the output gives none"
            )),
            (Ok(Claimed::Plan(_)), Claimed::NoPlan) => Judgement::JuryFailed(format!(
                "{place}the output's plan wins, but the expected answer says that none does"
            )),
            (Ok(Claimed::Plan(Some(cost))), Claimed::Plan(Some(best))) if cost != best => {
                let why = format!("{place}the plan takes {cost}, and the expected one {best}");
                if cost > best { Judgement::Wrong(why) } else { Judgement::JuryFailed(why) }
            }
            _ => continue,
        };
    }
    match (theirs.finish(), ours.finish()) {
        (_, Err(error)) => Judgement::JuryFailed(format!("in the expected answer, {error}")),
        (Err(error), _) => Judgement::Wrong(error.to_string()),
        _ => Judgement::Accepted,
    }
}

/// What `output` says about one case, if it can be read.
pub fn read_claim(case: &dyn Position, output: &str) -> Option<Claimed> {
    case.read_claim(&mut Reader::new(output)).ok()
}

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
