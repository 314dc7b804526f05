//! Anytime search (Dean and Boddy, "An analysis of time-dependent planning", 1988), as a portfolio
//! of best-first searches that take turns and share the best plan.
//!
//! [Greedy search](super::greedy) looks for the first plan, and if states have bytes, so does
//! best-first width search. After that, ever wider
//! [beams](super::beam) look for cheaper ones, and so does a search of the plan's neighbourhood
//! (Nakhost and Müller, "Action elimination and plan neighborhood graph search", 2010).
//! [A*](super::astar) runs throughout and raises the lower bound. Where the two meet, the plan is
//! proved cheapest. Turns are counted in nodes, so a run repeats exactly under a limit on those.

use super::beam::FIRST_WIDTH;
use super::best_first::{BestFirst, By, Guide, Planner, Policy, Step, plan_with};
use crate::game::Game;
use crate::limits::{Meter, NodeCounter};
use crate::search::found::Found;
use crate::search::saved_work::decline;
use crate::{Known, Limits, Plan, Reason, Report, Stop, Weighted};
use std::collections::VecDeque;
use std::time::Duration;

/// The search stops early by its time left divided by this, up to a cap, to leave time to write
/// the plan.
const SPARE_PART: u32 = 20;
const MOST_SPARE_TIME: Duration = Duration::from_millis(500);

/// Finds some solution from any of `starts` and then better ones, or proves that there is none.
///
/// With a limit on time or nodes it runs until that limit, unless it proves a plan cheapest. With
/// neither, it returns its first plan. It stops with no answer only if it has no plan at all.
/// [`Limits::on_progress`] reports each improvement as [`Known::CostBetween`].
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Guide, anytime};
///
/// let limits = Limits::new().time(std::time::Duration::from_secs(10));
/// let plan = anytime(&(), &[Dial(28)], Guide::bound(), &limits).into_outcome()?.unwrap();
/// assert_eq!((plan.cost(), plan.lower_bound(), plan.is_optimal()), (5, 5, true));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("any plan", "satisficing", "suboptimal"))]
pub fn anytime<S: Weighted>(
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
    decline("anytime", planner.meter);
    let mut lanes =
        VecDeque::from([Policy::Greedy(planner.guide), Policy::Cheapest].map(Lane::new));
    lanes.extend((planner.guide != By::Bound).then(|| Lane::new(Policy::Greedy(By::Bound))));
    lanes.extend(planner.has_bytes.then(|| Lane::new(Policy::Width(planner.guide))));
    let mut portfolio = Portfolio {
        planner,
        lanes,
        floor: 0,
        best: None,
        has_features: false,
        has_heuristic: false,
    };
    match portfolio.run() {
        Err(Reason::Time | Reason::Nodes | Reason::Memory | Reason::Cancelled)
            if portfolio.best.is_some() => {}
        outcome => outcome?,
    }
    Ok(portfolio.floor)
}

/// One of the searches. It is started at its first turn.
struct Lane<'a> {
    policy: Policy,
    search: Option<BestFirst<'a>>,
}

impl Lane<'_> {
    fn new(policy: Policy) -> Self {
        Self { policy, search: None }
    }
}

struct Portfolio<'p, 'a> {
    planner: &'p Planner<'a>,
    /// The searches, in the order of their next turns.
    lanes: VecDeque<Lane<'a>>,
    /// No solution costs less than this.
    floor: u64,
    /// The cost of the best plan.
    best: Option<u64>,
    /// Whether states with different features have been met.
    has_features: bool,
    /// Whether the heuristic says anything of the starts.
    has_heuristic: bool,
}

impl<'a> Portfolio<'_, 'a> {
    fn ceiling(&self) -> u64 {
        self.best.unwrap_or(self.planner.over_budget)
    }

    fn run(&mut self) -> Result<(), Reason> {
        let meter = self.planner.meter;
        let spare_time = meter.time_left().map(|time| (time / SPARE_PART).min(MOST_SPARE_TIME));
        let is_done = || !meter.has_end() || meter.time_left() < spare_time;
        let mut counter = meter.node_counter();
        while self.floor < self.ceiling() && !(self.best.is_some() && is_done()) {
            // A search that runs out of memory leaves the portfolio, and its memory to the others.
            let lane = self.lanes.pop_front().ok_or(Reason::Memory)?;
            let outcome = self.take_turn(lane, &mut counter);
            meter.prove(match self.best {
                Some(best) => Known::CostBetween(self.floor, best),
                None => Known::CostAtLeast(self.floor),
            });
            if outcome != Err(Reason::Memory) {
                outcome?;
            }
        }
        Ok(())
    }

    fn take_turn(&mut self, lane: Lane<'a>, counter: &mut NodeCounter<'_>) -> Result<(), Reason> {
        let Lane { policy, search } = lane;
        let start = || BestFirst::new(self.planner, policy, self.ceiling());
        let mut search = search.map_or_else(start, Ok)?;
        self.has_heuristic |= policy == Policy::Greedy(By::Bound) && search.lower_bound() > 0;
        search.lower_ceiling(self.ceiling());
        let mut step = Ok(Step::Went);
        for _ in 0..self.turn_of(policy) {
            step = search.step(counter);
            if step != Ok(Step::Went) {
                break;
            }
        }
        self.floor = self.floor.max(search.lower_bound());
        self.has_features |= search.has_features();
        match (step?, policy) {
            (Step::Ended, Policy::Beam(by, width)) => {
                self.lanes.push_back(Lane::new(Policy::Beam(by, width.saturating_mul(2))));
            }
            (Step::Ended, _) => {}
            (step, _) => {
                self.lanes.push_back(Lane { policy, search: Some(search) });
                if let Step::Found(cost) = step {
                    self.take_plan(cost);
                }
            }
        }
        Ok(())
    }

    /// The nodes of one turn of a search.
    fn turn_of(&self, policy: Policy) -> u32 {
        // Features spread a greedy search over the states. A fitness with none needs novelty for that.
        let needs_novelty =
            self.planner.guide == By::Fitness && self.planner.has_bytes && !self.has_features;
        match policy {
            Policy::Width(_) if needs_novelty => 8192,
            Policy::Width(_) if !self.has_features && !self.has_heuristic => 1024,
            Policy::Greedy(by) if by == self.planner.guide && !needs_novelty => 1024,
            Policy::Greedy(_) if !needs_novelty => 256,
            _ => 128,
        }
    }

    fn take_plan(&mut self, cost: u64) {
        self.lanes.retain(|lane| !lane.policy.ignores_cost() && lane.policy != Policy::NearPlan);
        self.lanes.push_back(Lane::new(Policy::NearPlan));
        if self.best.replace(cost).is_none() {
            self.lanes.push_back(Lane::new(Policy::Beam(self.planner.guide, FIRST_WIDTH)));
        }
    }
}
