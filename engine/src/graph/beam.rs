//! Beam search (Lowerre, "The Harpy speech recognition system", 1976), widened until it succeeds
//! (Zhang, "Complete anytime beam search", 1998).
//!
//! It is a breadth-first search that keeps only the most promising states of each layer. If the
//! beam empties, it restarts at twice the width. A run that dropped no state is exhaustive, and so
//! a proof.

use super::best_first::{BestFirst, Guide, Planner, Policy, Step, plan_with};
use crate::game::Game;
use crate::limits::Meter;
use crate::search::found::Found;
use crate::search::saved_work::decline;
use crate::{Known, Limits, Plan, Report, Stop, Weighted};

/// The width of the first beam.
pub(super) const FIRST_WIDTH: usize = 256;

/// Finds some solution from any of `starts`, or proves that there is none.
///
/// With a good bound its plans are much cheaper than those of [`greedy`](crate::greedy). Where many
/// states are dead ends that the bound does not see, it is slower. It uses the same hooks.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Guide, beam};
///
/// let plan = beam(&(), &[Dial(28)], Guide::bound(), &Limits::new()).into_outcome()?.unwrap();
/// assert_eq!(plan.cost(), 5);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub fn beam<S: Weighted>(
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
    decline("beam", planner.meter);
    let mut counter = planner.meter.node_counter();
    let mut width = FIRST_WIDTH;
    loop {
        let mut search =
            BestFirst::new(planner, Policy::Beam(planner.guide, width), planner.over_budget)?;
        planner.meter.prove(Known::CostAtLeast(search.lower_bound()));
        let mut step = Step::Went;
        while step == Step::Went {
            step = search.step(&mut counter)?;
        }
        if step != Step::Ended || search.lower_bound() == planner.over_budget {
            return Ok(search.lower_bound());
        }
        width = width.saturating_mul(2);
    }
}
