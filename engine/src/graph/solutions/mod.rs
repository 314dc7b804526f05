//! Counts the shortest solutions of a puzzle without listing them.
//!
//! `sweep` searches canonical states up to par, and marks those that lie on a shortest solution.
//! `positions` follows the marks through the literal positions, where moves have their real names.
//! `distinct` counts the solutions that are not reorderings of each other.

mod distinct;
mod positions;
mod sweep;

use super::astar;
use crate::check::{Heuristic, replayed_plan};
use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::search::bfs;
use crate::view::{TypedGame, View};
use crate::{Limits, Plan, Puzzle, Reason, Report, Stop, Weighted};
pub use distinct::Distinct;
use positions::{Line, Positions};
use sweep::{Marked, Par};

/// This many positions are checked against their canonical forms, before those are trusted to have
/// as many solutions.
const CHECKED_POSITIONS: usize = 50_000;

/// The shortest solutions of a puzzle. If moves have costs, they are the cheapest solutions, and
/// among those the ones with the fewest free moves.
#[derive(Clone, Debug)]
pub struct Solutions<M> {
    shortest: u64,
    count: String,
    distinct: Result<Distinct, Stop>,
    examples: Vec<Plan<M>>,
}

impl<M> Solutions<M> {
    /// Their length or cost, which is the par of the level.
    pub fn shortest(&self) -> u64 {
        self.shortest
    }

    /// Their number in decimal digits, since it can outgrow any integer type.
    pub fn count(&self) -> &str {
        &self.count
    }

    /// Their number if reorderings count as one. Two solutions are the same if swaps of neighbouring
    /// moves turn one into the other, where each swap leads to the same
    /// [position](crate::GameState::position_of) as before.
    ///
    /// # Errors
    ///
    /// The limit that was reached after the solutions had been counted.
    pub fn distinct(&self) -> Result<Distinct, &Stop> {
        self.distinct.as_ref().copied()
    }

    /// A plan for each of the first ten distinct solutions.
    pub fn examples(&self) -> &[Plan<M>] {
        &self.examples
    }
}

/// Counts the shortest solutions from any of `starts`, or proves that there is none.
///
/// It finds par with [`astar`](crate::astar) if there is a heuristic, or else with
/// [`bfs`](crate::bfs), and then searches no deeper than that.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Distinct, solutions};
///
/// let found = solutions(&(), &[Dial(28)], &Limits::new()).into_outcome()?.unwrap();
/// // The ten solutions all make the same five turns, in different orders.
/// assert_eq!((found.shortest(), found.count()), (5, "10"));
/// assert_eq!(found.distinct(), Ok(Distinct::Exactly(1)));
/// assert_eq!(found.examples()[0].moves(), [1, 1, -10, -10, -10]);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("audit", "unique", "par"))]
pub fn solutions<S: Puzzle>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Option<Solutions<S::Move>>> {
    let game = Game::new(rules);
    let has_heuristic = starts.iter().any(|start| game.lower_bound(start) > 1);
    let search = if has_heuristic { astar::search } else { bfs::hashed };
    game.run(limits, |meter| {
        let plan = search(game, starts, meter)?;
        plan.map(|plan| count::<S, 1>(game, starts, plan.cost, meter)).transpose()
    })
}

/// [`solutions`] for a puzzle whose moves have costs.
pub fn cheapest_solutions<S: Weighted>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Option<Solutions<S::Move>>> {
    let game = Game::new(rules);
    game.run(limits, |meter| {
        let plan = astar::search(game, starts, meter)?;
        plan.map(|plan| count::<S, 0>(game, starts, plan.cost, meter)).transpose()
    })
}

/// Counts the solutions that cost `par`, in a puzzle where no move costs less than `LEAST_COST`.
pub(crate) fn count<S: Weighted, const LEAST_COST: u64>(
    game: Game<'_, S>,
    starts: &[S],
    par: u64,
    meter: &Meter<'_>,
) -> Result<Solutions<S::Move>, Stop> {
    let (registry, marked) =
        sweep::mark(game, starts, Par { cost: par, least_cost: LEAST_COST }, meter)?;
    let typed = TypedGame::new(game, Objective::weighted(), starts.into());
    let (count, found) = count_marked(&typed.view_of(&registry), &marked, meter)?;
    let mut examples = Vec::new();
    for (start, indices) in found.iter().flat_map(|found| &found.1) {
        let moves = game.moves_at(&starts[*start], indices);
        examples.push(replayed_plan(game, (starts, *start), moves, Heuristic::Used)?);
    }
    let distinct = found.map(|found| found.0).map_err(Stop::from);
    Ok(Solutions { shortest: par, count, distinct, examples })
}

type DistinctLines = Result<(Distinct, Vec<Line>), Reason>;

fn count_marked(
    view: &dyn View,
    marked: &Marked,
    meter: &Meter<'_>,
) -> Result<(String, DistinctLines), Reason> {
    let mut positions = Positions::new(view, marked, meter)?;
    positions.expand_up_to(CHECKED_POSITIONS)?;
    let found = match distinct::count(&mut positions, meter) {
        Err(Reason::UnsoundHook) => return Err(Reason::UnsoundHook),
        found => found,
    };
    Ok((positions.count_solutions()?.to_string(), found))
}
