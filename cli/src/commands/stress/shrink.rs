//! Makes a failing input smaller.
//!
//! It knows no format: it proposes edits to the text, and the problem's own validator throws out
//! those that make no sense.

use super::trial::{Mismatch, Outcome, Trial};
use crate::interrupt;
use gamesearch::Limits;
use gamesearch::erased::ErasedProblem;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::{Duration, Instant};

const MOST_TIME: Duration = Duration::from_secs(10);

type Lines = Vec<Vec<String>>;
type Cut = Box<dyn Fn(&mut Lines)>;

/// The smallest input found that fails in the same way.
pub(super) fn shrink(
    problem: &ErasedProblem,
    mut text: String,
    mut mismatch: Mismatch,
    trial: &Trial<'_>,
) -> (String, Mismatch) {
    let (started, mut tried) = (Instant::now(), HashSet::from([text.clone()]));
    loop {
        let has_time =
            |_: &String| started.elapsed() < MOST_TIME && !interrupt::cancel().is_cancelled();
        let still_fails = |smaller: String| match trial.run(&smaller) {
            Ok(Outcome::Failed(again)) if again.symptom == mismatch.symptom => {
                Some((smaller, again))
            }
            _ => None,
        };
        let lines: Lines =
            text.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect();
        let edited =
            edits(&lines).map(|lines| lines.iter().map(|words| words.join(" ") + "\n").collect());
        let smaller = single_cases(problem, &text).into_iter().chain(edited).take_while(has_time);
        match smaller
            .filter(|smaller| {
                problem.validate(smaller, None, &Limits::new()).is_ok()
                    && tried.insert(smaller.clone())
            })
            .find_map(still_fails)
        {
            Some(found) => (text, mismatch) = found,
            None => return (text, mismatch),
        }
    }
}

fn single_cases(problem: &ErasedProblem, text: &str) -> Vec<String> {
    let cases = problem.read_strictly(text, &Limits::new()).unwrap_or_default();
    cases.into_iter().map(|case| problem.join(&[&text[case.span]])).collect()
}

/// Ever simpler texts, the largest steps first.
fn edits(lines: &Lines) -> impl Iterator<Item = Lines> {
    let places = move || {
        (0..lines.len()).flat_map(move |row| (0..lines[row].len()).map(move |column| (row, column)))
    };
    let numbers = move || {
        places().filter_map(move |(row, column)| {
            Some(((row, column), lines[row][column].parse::<u64>().ok()?))
        })
    };
    let with = move |(row, column): (usize, usize), word: String| {
        let mut lines = lines.clone();
        lines[row][column] = word;
        lines
    };
    // Any number may be a count, so it is lowered by one while a line, word or column is removed.
    let counted = numbers().filter(|&(_, count)| count > 0).flat_map(move |(place, count)| {
        removals(with(place, (count - 1).to_string()), place.0 + 1)
    });
    let lowered = numbers().flat_map(move |(place, number)| {
        let lower = [0, 1, number / 2, number.saturating_sub(2), number.saturating_sub(1)]
            .into_iter()
            .filter(move |&lower| lower < number);
        lower.map(move |lower| with(place, lower.to_string()))
    });
    let commonest = commonest_symbols(lines);
    let cleared = places().flat_map(move |(row, column)| {
        let word = &lines[row][column];
        let swaps: Vec<_> = word
            .char_indices()
            .flat_map(|(at, own)| plainer_than(own, &commonest).map(move |plainer| (at, plainer)))
            .collect();
        swaps.into_iter().map(move |(at, plainer)| {
            with((row, column), format!("{}{plainer}{}", &word[..at], &word[at + 1..]))
        })
    });
    counted.chain(removals(lines.clone(), 0)).chain(lowered).chain(cleared)
}

/// The two symbols that the text has most of. On a map, one of them is usually the empty square.
fn commonest_symbols(lines: &Lines) -> Vec<char> {
    let mut symbols: Vec<char> = lines.iter().flatten().flat_map(|word| word.chars()).collect();
    symbols.sort_unstable();
    let mut runs: Vec<&[char]> = symbols.chunk_by(PartialEq::eq).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    runs.iter().take(2).map(|run| run[0]).collect()
}

/// The symbols that may stand in for `own`. Each is commoner, so that swaps come to an end, and no
/// number grows.
fn plainer_than(own: char, commonest: &[char]) -> impl Iterator<Item = char> {
    let commoner = commonest.iter().copied().take_while(move |&symbol| symbol != own);
    commoner
        .filter(move |&symbol| !(own.is_ascii_digit() && symbol.is_ascii_digit() && symbol > own))
}

/// The text without one line, one word or one column of characters, from line `first` on.
fn removals(lines: Lines, first: usize) -> impl Iterator<Item = Lines> {
    let mut cuts: Vec<Cut> = Vec::new();
    for row in first..lines.len() {
        cuts.push(Box::new(move |lines| drop(lines.remove(row))));
        for column in (0..lines[row].len()).filter(|_| lines[row].len() > 1) {
            cuts.push(Box::new(move |lines| drop(lines[row].remove(column))));
        }
    }
    for at in 0..lines.get(first).map_or(0, |line| line[0].len()) {
        cuts.push(Box::new(move |lines| {
            lines[first..]
                .iter_mut()
                .filter(|line| line.len() == 1 && at < line[0].len())
                .for_each(|line| _ = line[0].remove(at));
        }));
    }
    cuts.into_iter().map(move |cut| {
        let mut lines = lines.clone();
        cut(&mut lines);
        lines
    })
}
