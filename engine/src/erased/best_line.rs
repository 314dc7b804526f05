//! Finds best moves and lines, even with a solver that gives only values.
//!
//! All the searches for one line share one meter.

use super::{PlayState, Position, Request, Solution};
use crate::plugin::Value;
use crate::{Meter, Stop};

/// A move's name, and the position after it.
pub type Step = (String, Box<dyn Position>);

/// The solver's move, or else the first that keeps the value of `solution`.
///
/// # Errors
///
/// Why it is not known, if a search for it stopped.
pub fn best_move(
    position: &dyn Position,
    solution: &Solution,
    request: &mut Request<'_>,
    meter: &Meter<'_>,
) -> Result<Option<Step>, Stop> {
    if let Some(name) = solution.moves.first() {
        return Ok(position.play(name));
    }
    if let Some(reason) = solution.cut_short {
        return Err(reason.into());
    }
    if solution.value == Value::Unsolvable {
        return Ok(None);
    }
    for index in 0..position.move_count().unwrap_or(0) {
        let name = position.move_names(index..index + 1).pop();
        let Some(step) = name.and_then(|name| position.play(&name)) else { continue };
        if matches!(solution.value, Value::Grundy(0) | Value::Wins(false)) {
            return Ok(Some(step));
        }
        meter.check()?;
        let next = &*step.1;
        let same_player = next.first_player_to_move() == position.first_player_to_move();
        let keeps =
            match (solution.value, request.within(meter, |request| next.solve(request))?.value) {
                (Value::Solved(cost), Value::Solved(rest)) => {
                    position.spent() + cost == next.spent() + rest
                }
                (Value::Score(score), Value::Score(rest)) => {
                    score == if same_player { rest } else { -rest }
                }
                (value, rest) if same_player => value.result() == rest.result(),
                (value, rest) => value.result() == rest.result().reverse(),
            };
        if keeps {
            return Ok(Some(step));
        }
    }
    Ok(None)
}

/// Calls `visit` on up to `most` steps of the line of `solution`. Returns true if play goes on
/// after them. A solver that names only the first move is asked again for the next.
///
/// # Errors
///
/// Why the line ends early, if a limit was reached.
pub fn best_line(
    case: &dyn Position,
    solution: &Solution,
    most: usize,
    request: &mut Request<'_>,
    meter: &Meter<'_>,
    visit: &mut dyn FnMut(&Step),
) -> Result<bool, Stop> {
    let asks_on = matches!(solution.value, Value::Grundy(_) | Value::Wins(_));
    let mut now = case.at_start(solution.start);
    for played in 0..most {
        let step = match (solution.moves.get(played), solution.cut_short) {
            (Some(name), _) => now.play(name),
            (None, Some(reason)) => return Err(reason.into()),
            (None, None) if asks_on && now.play_state() == PlayState::Open => {
                let next = request.within(meter, |request| now.solve(request))?;
                best_move(&*now, &next, request, meter)?
            }
            (None, None) => None,
        };
        let Some(step) = step else { return Ok(asks_on && now.play_state() == PlayState::Open) };
        visit(&step);
        now = step.1;
        // A short line is shown whole, even if its search has used up the time.
        if played >= 64 {
            meter.check()?;
        }
    }
    Ok(now.play_state() == PlayState::Open)
}
