//! Pictures of a game, and the best line that they show.

pub(crate) mod dot;
pub(crate) mod page;

use gamesearch::host::{Position, Request, Solution, Standing};
use gamesearch::plugin::Value;

/// A picture shows no more of a line than this.
pub(crate) const LONGEST_LINE: usize = 5000;

/// A move's name, and the position after it.
pub(crate) type Step = (String, Box<dyn Position>);

/// The solver's move, or in a lost game where it names none, the first legal one.
pub(crate) fn best_move(position: &dyn Position, solution: &Solution) -> Option<Step> {
    let name = solution.moves.first().cloned().or_else(|| position.moves()?.into_iter().next());
    position.play(&name.filter(|_| solution.value != Value::Unsolvable)?)
}

/// The line of `solution`. Where a solver names only the first move, it is asked for the next.
pub(crate) fn best_line(
    case: &dyn Position,
    solution: &Solution,
    request: &mut Request<'_>,
) -> Vec<Step> {
    let (start, mut line) = (case.at_start(solution.start), Vec::<Step>::new());
    let goes_on = matches!(solution.value, Value::Grundy(_) | Value::Wins(_));
    while line.len() < LONGEST_LINE {
        let now = line.last().map_or(&*start, |(_, position)| &**position);
        let step = match solution.moves.get(line.len()) {
            Some(name) => now.play(name),
            None if goes_on && now.standing() == Standing::Open => {
                now.solve(request).into_outcome().ok().and_then(|next| best_move(now, &next))
            }
            None => None,
        };
        let Some(step) = step else { break };
        line.push(step);
    }
    line
}
