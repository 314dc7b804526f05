//! A puzzle as a best-first search sees it. This is the only part that is generic.

use crate::check::{Heuristic, follow, replayed_plan};
use crate::game::{Expansion, Game, Packer};
use crate::limits::Meter;
use crate::search::found::Found;
use crate::store::Registry;
use crate::{Fitness, GameState, Plan, Reason, Stop, Weighted};
use std::cell::RefCell;
use std::fmt;

type Guess<S, T> = fn(&S, &<S as GameState>::Rules) -> T;

/// The heuristic by which [`greedy`](crate::greedy), [`beam`](crate::beam) and
/// [`anytime`](crate::anytime) choose which states to try first.
pub struct Guide<S: GameState>(Option<(Guess<S, i64>, Guess<S, u64>)>);

impl<S: GameState> Guide<S> {
    /// The puzzle's lower bound.
    pub fn bound() -> Self {
        Self(None)
    }

    /// The puzzle's [`Fitness`]. The heuristic still prunes, and gives the plan's [lower
    /// bound](Plan::lower_bound).
    pub fn fitness() -> Self
    where
        S: Fitness,
    {
        Self(Some((S::fitness, S::features)))
    }
}

impl<S: GameState> Clone for Guide<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: GameState> Copy for Guide<S> {}

impl<S: GameState> fmt::Debug for Guide<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Guide::fitness()" } else { "Guide::bound()" })
    }
}

/// What makes a state look near to a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum By {
    Bound,
    Fitness,
}

/// Which parts of a [`Rating`] to compute. The others are 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Nothing,
    Bound,
    Fitness,
    FitnessAndFeatures,
}

/// The heuristic estimates for one state.
#[derive(Clone, Copy)]
pub(super) struct Rating {
    pub(super) is_goal: bool,
    /// The least cost that remains, or `None` in a dead end.
    pub(super) bound: Option<u64>,
    pub(super) fitness: i64,
    pub(super) features: u64,
}

/// A state that a move leads to.
pub(super) struct Child {
    pub(super) state: u32,
    pub(super) cost: u32,
    /// Only a newly found state is rated.
    pub(super) rating: Option<Rating>,
}

/// The canonical states that one search has met, numbered from 0 as they arrive.
pub(super) trait SearchSpace {
    /// Appends the starts.
    fn starts(&mut self, out: &mut Vec<Child>) -> Result<(), Reason>;

    /// Appends the states of the best plan so far, each as the child of the one before.
    fn best_line(&mut self, out: &mut Vec<Child>) -> Result<(), Reason>;

    /// Appends the children of `state` by its candidate moves.
    fn expand(&mut self, state: u32, out: &mut Vec<Child>) -> Result<(), Reason>;

    fn rate(&self, state: u32, wanted: Wanted) -> Result<Rating, Reason>;

    /// Refills `bytes` with those of a state. The puzzle must [have them](Planner::has_bytes).
    fn pack(&self, state: u32, bytes: &mut Vec<u8>) -> Result<(), Reason>;

    /// Gives the puzzle a chance to raise its bound.
    fn sharpen_bound(&self);

    /// Replays the way through a `chain` of states, keeps it as the best plan, and returns its cost.
    fn keep_plan(&self, chain: &[u32]) -> Result<u64, Reason>;
}

/// One case, for which any number of searches may find plans.
pub(crate) struct Planner<'a> {
    pub(super) new_space: &'a dyn Fn(Wanted) -> Box<dyn SearchSpace + 'a>,
    /// What the caller wants states judged by.
    pub(crate) guide: By,
    pub(crate) has_bytes: bool,
    /// The least cost that the rules do not allow.
    pub(crate) over_budget: u64,
    pub(crate) meter: &'a Meter<'a>,
}

/// Runs searches, and returns a lower bound on the cost of any solution.
type Strategy = fn(&Planner<'_>) -> Result<u64, Stop>;

/// The best plan that `strategy` finds. If it finishes without one, there is no solution.
#[inline(never)]
pub(crate) fn plan_with<S: Weighted>(
    strategy: Strategy,
    game: Game<'_, S>,
    starts: &[S],
    guide: Guide<S>,
    meter: &Meter<'_>,
) -> Found<S> {
    let case = Case { game, packer: game.packer(), starts, guide, meter, best: RefCell::new(None) };
    let lower_bound = strategy(&Planner {
        new_space: &|wanted| {
            let (registry, expansion) = (Registry::new(game, meter), Expansion::default());
            Box::new(States { case: &case, wanted, registry, expansion })
        },
        guide: if guide.0.is_some() { By::Fitness } else { By::Bound },
        has_bytes: case.packer.is_some(),
        over_budget: S::budget(game.rules).map_or(u64::MAX, |budget| budget.saturating_add(1)),
        meter,
    })?;
    let Some(plan) = case.best.into_inner() else { return Ok(None) };
    let plan = replayed_plan(game, (starts, plan.start), plan.moves, Heuristic::Used)?;
    Ok(Some(plan.bounded_by(lower_bound)))
}

struct Case<'a, S: Weighted> {
    game: Game<'a, S>,
    packer: Option<Packer<'a, S>>,
    starts: &'a [S],
    guide: Guide<S>,
    meter: &'a Meter<'a>,
    best: RefCell<Option<Plan<S::Move>>>,
}

impl<S: Weighted> Case<'_, S> {
    #[inline(never)]
    fn rate(&self, state: &S, wanted: Wanted) -> Rating {
        let rules = self.game.rules;
        let mut rating =
            Rating { is_goal: state.is_solved(rules), bound: Some(0), fitness: 0, features: 0 };
        match (wanted, self.guide.0) {
            (Wanted::Bound, _) => rating.bound = self.game.cost_bound(state),
            (Wanted::Nothing, _) | (_, None) => {}
            (Wanted::Fitness, Some((fitness, _))) => rating.fitness = fitness(state, rules),
            (Wanted::FitnessAndFeatures, Some((fitness, features))) => {
                rating.fitness = fitness(state, rules);
                rating.features = features(state, rules);
            }
        }
        rating
    }
}

struct States<'a, S: Weighted> {
    case: &'a Case<'a, S>,
    wanted: Wanted,
    registry: Registry<S>,
    expansion: Expansion<S>,
}

impl<S: Weighted> States<'_, S> {
    #[inline(never)]
    fn add(&mut self, state: S, cost: u32, out: &mut Vec<Child>) -> Result<(), Reason> {
        let (case, known) = (self.case, self.registry.len());
        let (number, state) = self.registry.intern(case.game.canonical(state), case.meter)?;
        let rating = (number as usize == known).then(|| case.rate(&state, self.wanted));
        out.push(Child { state: number, cost, rating });
        Ok(())
    }
}

impl<S: Weighted> SearchSpace for States<'_, S> {
    fn starts(&mut self, out: &mut Vec<Child>) -> Result<(), Reason> {
        for start in self.case.starts {
            self.add(start.clone(), 0, out)?;
        }
        Ok(())
    }

    fn best_line(&mut self, out: &mut Vec<Child>) -> Result<(), Reason> {
        let Case { game, starts, best, .. } = self.case;
        let Some(plan) = &*best.borrow() else { return Ok(()) };
        let mut state = starts[plan.start].clone();
        self.add(state.clone(), 0, out)?;
        for &mv in &plan.moves {
            let cost = state.cost(game.rules, mv);
            state = game.play(&state, mv);
            self.add(state.clone(), cost, out)?;
        }
        Ok(())
    }

    fn expand(&mut self, state: u32, out: &mut Vec<Child>) -> Result<(), Reason> {
        let game = self.case.game;
        let state = self.registry.get(state as usize)?.into_owned();
        let mut expansion = std::mem::take(&mut self.expansion);
        for (index, (mv, child)) in expansion.candidates(game, &state).played(&state).enumerate() {
            self.case.meter.check_move(index)?;
            self.add(child, state.cost(game.rules, mv), out)?;
        }
        self.expansion = expansion;
        Ok(())
    }

    fn rate(&self, state: u32, wanted: Wanted) -> Result<Rating, Reason> {
        Ok(self.case.rate(&*self.registry.get(state as usize)?, wanted))
    }

    fn pack(&self, state: u32, bytes: &mut Vec<u8>) -> Result<(), Reason> {
        bytes.clear();
        match (self.registry.bytes(state as usize), &self.case.packer) {
            (Some(packed), _) => bytes.extend_from_slice(packed),
            (_, Some(packer)) => packer.pack(&*self.registry.get(state as usize)?, bytes)?,
            _ => {}
        }
        Ok(())
    }

    fn sharpen_bound(&self) {
        let Case { game, meter, .. } = self.case;
        game.sharpen_bound(meter.stats().nodes(), &meter.side_limits());
    }

    fn keep_plan(&self, chain: &[u32]) -> Result<u64, Reason> {
        let mut states = Vec::new();
        for &state in chain {
            states.push(self.registry.get(state as usize)?.into_owned());
        }
        let plan = follow(self.case.game, self.case.starts, &states, Heuristic::Unused);
        let plan = plan.map_err(|stop| stop.reason())?;
        Ok(self.case.best.borrow_mut().insert(plan).cost)
    }
}
