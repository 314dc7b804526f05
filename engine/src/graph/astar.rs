//! A* (Hart, Nilsson and Raphael, "A formal basis for the heuristic determination of minimum cost
//! paths", 1968).
//!
//! It always expands the open state whose cost so far, plus the heuristic's bound on the rest, is
//! least. If the heuristic is admissible, no solution costs less than that sum, so a plan is cheapest
//! once the sum reaches its cost. A state is opened again when a cheaper way to it turns up, so the
//! heuristic need not be consistent.

use super::best_first::{BestFirst, Guide, Planner, Policy, Step, plan_with};
use crate::game::Game;
use crate::limits::Meter;
use crate::search::found::Found;
use crate::search::saved_work::decline;
use crate::{Known, Limits, Plan, Report, Stop, Weighted};

/// Finds a cheapest solution from any of `starts`, or proves that there is none.
///
/// It uses `candidates`, `canonical` and the cost bound, which must never be too high but need not
/// be consistent. With no bound it is Dijkstra's algorithm.
///
/// ```
/// use gamesearch::{GameState, Limits, Moves, Weighted, astar};
///
/// /// Climb six steps. A stride costs the square of its length, plus 3.
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Stairs(u32);
///
/// impl GameState for Stairs {
///     type Rules = ();
///     type Move = u32;
///     fn moves(&self, _: &(), out: &mut Moves<u32>) { out.extend(1..=self.0) }
///     fn apply(&self, _: &(), stride: u32) -> Self { Stairs(self.0 - stride) }
/// }
///
/// impl Weighted for Stairs {
///     fn is_solved(&self, _: &()) -> bool { self.0 == 0 }
///     fn cost(&self, _: &(), stride: u32) -> u32 { stride * stride + 3 }
/// }
///
/// let plan = astar(&(), &[Stairs(6)], &Limits::new()).into_outcome()?.unwrap();
/// assert_eq!((plan.moves(), plan.cost()), (&[2, 2, 2][..], 21));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("A*", "Dijkstra", "best-first search"))]
pub fn astar<S: Weighted>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Option<Plan<S::Move>>> {
    let game = Game::new(rules);
    game.run(limits, |meter| search(game, starts, meter))
}

pub(crate) fn search<S: Weighted>(game: Game<'_, S>, starts: &[S], meter: &Meter<'_>) -> Found<S> {
    plan_with(run, game, starts, Guide::bound(), meter)
}

fn run(planner: &Planner<'_>) -> Result<u64, Stop> {
    decline("astar", planner.meter);
    let mut search = BestFirst::new(planner, Policy::Cheapest, planner.over_budget)?;
    let mut counter = planner.meter.node_counter();
    let mut proved = 0;
    loop {
        let step = search.step(&mut counter);
        if search.lower_bound() > proved {
            proved = search.lower_bound();
            planner.meter.prove(Known::CostAtLeast(proved));
        }
        if step? == Step::Ended {
            return Ok(proved);
        }
    }
}
