//! LURD notation: a letter for each step, which is a capital if the step pushes.

use super::floor::{DIRECTIONS, Direction, Square, opposite};
use super::level::{Level, Metric};
use super::position::{LETTERS, letter};
use super::{Position, Step, run_length};
use gamesearch::GameState;

/// A longer solution is not expanded.
const MOST_STEPS: usize = 1 << 20;

fn direction_of(letter: char) -> Option<Direction> {
    LETTERS.iter().position(|other| other.eq_ignore_ascii_case(&letter))
}

/// A shortest walk to where `last` starts, and then that step.
pub(super) fn spell(level: &Level, position: &Position, last: Step) -> String {
    let end = level.floor.next(last.square, opposite(last.direction()));
    // The way on from each square is found backwards, so that it can be read off forwards.
    let mut onward: Vec<Option<Direction>> = vec![None; level.floor.len()];
    let mut queue: Vec<Square> = vec![end];
    let mut next = 0;
    while let Some(&square) = queue.get(next).filter(|&&square| square != position.keeper) {
        next += 1;
        for direction in DIRECTIONS {
            let from = level.floor.next(square, opposite(direction));
            if from != end && position.is_free(from) && onward[usize::from(from)].is_none() {
                onward[usize::from(from)] = Some(direction);
                queue.push(from);
            }
        }
    }
    let (mut text, mut square) = (String::new(), position.keeper);
    while let Some(direction) = onward[usize::from(square)] {
        text.push(LETTERS[direction]);
        square = level.floor.next(square, direction);
    }
    text.push(letter(last));
    text
}

/// The move that `text` spells. Where pushes are counted, that is any walk and then one push.
pub(super) fn read(level: &Level, position: &Position, text: &str) -> Option<Step> {
    let mut last: Option<Step> = None;
    for symbol in text.chars() {
        if last.is_some_and(|last| last.is_push || level.metric == Metric::Steps) {
            return None;
        }
        let from = last.map_or(position.keeper, |last| last.square);
        let step = position.step(level, from, direction_of(symbol)?);
        last = Some(step.filter(|&step| letter(step) == symbol)?);
    }
    last.filter(|last| last.is_push || level.metric == Metric::Steps)
}

/// The moves of a solution from `position`. It may be run-length coded, broken into lines anywhere,
/// and have a title above it and notes below it. A number above it is the answer, and stays.
pub(super) fn split(level: &Level, position: &Position, text: &str) -> Option<Vec<String>> {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let Some(first) = lines.iter().position(|line| has_steps(line)) else {
        return Some(lines.into_iter().map(str::to_owned).collect());
    };
    let is_coding = |line: &str| line.bytes().all(|byte| b"0123456789()* ".contains(&byte));
    let len = lines[first..].iter().take_while(|line| has_steps(line) || is_coding(line)).count();
    let is_number = |line: &str| line.parse::<u64>().is_ok();
    let len = lines[first..][..len].iter().rposition(|line| !is_number(line))? + 1;
    // A `*` marks how far someone had played.
    let coded: String =
        lines[first..][..len].iter().flat_map(|line| line.split([' ', '\t', '*'])).collect();
    let steps = run_length::expand(&coded, MOST_STEPS).ok()?;
    let mut steps: Vec<char> = steps.into_iter().map(|(_, step)| step).collect();
    if !steps.iter().any(char::is_ascii_uppercase) {
        mark_pushes(level, position.clone(), &mut steps);
    }
    let ends_a_move = |step: &char| level.metric == Metric::Steps || !step.is_lowercase();
    let answer = lines[..first].last().filter(|line| is_number(line)).map(|&line| line.to_owned());
    Some(
        answer
            .into_iter()
            .chain(steps.split_inclusive(ends_a_move).map(String::from_iter))
            .collect(),
    )
}

/// Returns true if a line is LURD, or so near to it that it must not pass for a title or a note.
fn has_steps(line: &str) -> bool {
    let steps = line.chars().filter(|&symbol| direction_of(symbol).is_some()).count();
    let others = line.chars().filter(|symbol| symbol.is_alphabetic()).count() - steps;
    steps > 3 * others
}

/// Makes capitals of the `steps` that push a crate, up to the first that is illegal.
fn mark_pushes(level: &Level, mut position: Position, steps: &mut [char]) {
    for symbol in steps {
        let step = direction_of(*symbol).and_then(|way| position.step(level, position.keeper, way));
        let Some(step) = step else { return };
        *symbol = letter(step);
        position = position.apply(level, step);
    }
}
