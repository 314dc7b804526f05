//! Greedy best-first search (Doran and Michie, "Experiments with the Graph Traverser program",
//! 1966).
//!
//! It expands the state that looks nearest to a goal, whatever it cost to reach. A fitness can
//! mislead for ever, so with one the states are grouped by their features, and the groups take
//! turns, as in FESS (Shoham and Schaeffer, "The FESS algorithm", 2020).

use super::best_first::{BestFirst, Guide, Planner, Policy, Step, plan_with};
use crate::game::Game;
use crate::limits::Meter;
use crate::search::found::Found;
use crate::search::saved_work::decline;
use crate::{Known, Limits, Plan, Report, Stop, Weighted};

/// Finds some solution from any of `starts`, often soon, or proves that there is none.
///
/// The plan may be far from the cheapest. It uses `candidates`, `canonical` and the bound.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Fitness, Guide, greedy};
///
/// impl Fitness for Dial {
///     fn fitness(&self, _: &()) -> i64 { -i64::from(self.0) }
/// }
///
/// let plan = greedy(&(), &[Dial(28)], Guide::fitness(), &Limits::new()).into_outcome()?.unwrap();
/// assert_eq!((plan.cost(), plan.is_optimal()), (10, false));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("GBFS", "FESS"))]
pub fn greedy<S: Weighted>(
    rules: &S::Rules,
    starts: &[S],
    guide: Guide<S>,
    limits: &Limits,
) -> Report<Option<Plan<S::Move>>> {
    let game = Game::new(rules);
    game.run(limits, |meter| search(game, starts, guide, meter))
}

pub(crate) fn search<S: Weighted>(
    game: Game<'_, S>,
    starts: &[S],
    guide: Guide<S>,
    meter: &Meter<'_>,
) -> Found<S> {
    plan_with(run, game, starts, guide, meter)
}

fn run(planner: &Planner<'_>) -> Result<u64, Stop> {
    decline("greedy", planner.meter);
    let mut search = BestFirst::new(planner, Policy::Greedy(planner.guide), planner.over_budget)?;
    planner.meter.prove(Known::CostAtLeast(search.lower_bound()));
    let mut counter = planner.meter.node_counter();
    while search.step(&mut counter)? == Step::Went {}
    Ok(search.lower_bound())
}
