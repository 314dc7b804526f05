//! The results of solving, judging or analysing a position, with moves and states as text.

use crate::check::replay;
use crate::graph::analysis::{Figures, NodeClass};
use crate::plugin::Value;
use crate::plugin::picture::Scene;
use crate::view::AnyGame;
use crate::{Census, Distinct, Reason, Stop};
use std::fmt;
use std::sync::Arc;

/// What a solver found.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The judge's text. For one start of several, it is only the value.
    pub text: String,
    /// The value of the first start, or of the best.
    pub value: Value,
    /// In a game for two, the value of each start.
    pub values: Vec<Value>,
    /// Whether it is proved that there is nothing better.
    pub optimal: bool,
    /// For a plan that is not optimal, a cost that no solution is below.
    pub lower_bound: u64,
    /// The start that the moves begin at.
    pub start: usize,
    /// The moves, if they were wanted.
    pub moves: Vec<String>,
    /// First moves with their values, if they were wanted.
    pub rated: RatedMoves,
    /// Why the moves that were wanted are not all there.
    pub cut_short: Option<Reason>,
    /// A note, if the input states another answer.
    pub dissent: Option<String>,
}

impl Solution {
    /// A solution with no moves yet. `stated` is the answer that the input gives.
    pub(super) fn new(
        values: Vec<Value>,
        optimal: bool,
        text: Option<String>,
        stated: Option<Value>,
    ) -> Self {
        let value = values[0];
        let dissent = stated
            .filter(|stated| optimal && !stated.agrees_with(value))
            .map(|stated| format!("the input says {stated}, but the answer is {value}"));
        let text = text.unwrap_or_else(|| value.to_string());
        Self {
            text,
            value,
            values,
            optimal,
            lower_bound: 0,
            start: 0,
            moves: Vec::new(),
            rated: RatedMoves::default(),
            cut_short: None,
            dissent,
        }
    }

    /// For a plan, a cost that no solution is below, and its own.
    pub fn bounds(&self) -> Option<(u64, u64)> {
        let Value::Solved(cost) = self.value else { return None };
        Some((if self.optimal { cost } else { self.lower_bound }, cost))
    }
}

type Rating = dyn Fn(usize) -> (String, Value) + Send + Sync;

/// First moves with their values. There may be millions, so each is named only when it is wanted.
#[derive(Clone, Default)]
pub struct RatedMoves {
    count: usize,
    rating: Option<Arc<Rating>>,
}

impl RatedMoves {
    pub(super) fn new(
        count: usize,
        rating: impl Fn(usize) -> (String, Value) + Send + Sync + 'static,
    ) -> Self {
        Self { count, rating: Some(Arc::new(rating)) }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The name and the value of the move at `index`.
    pub fn get(&self, index: usize) -> Option<(String, Value)> {
        self.rating.as_ref().filter(|_| index < self.count).map(|rating| rating(index))
    }
}

impl fmt::Debug for RatedMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rated moves", self.count)
    }
}

/// Whether a game is over, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayState {
    /// There are moves to make.
    Open,
    /// The puzzle is solved.
    Solved,
    /// The puzzle is not solved, and has no move left.
    Failed,
    /// The game for two is over, with this score for the player who moved first.
    Over(i32),
}

/// What someone's output says about one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claimed {
    /// Outputs of this problem are compared as text.
    Text,
    /// A plan that solves the puzzle, with its cost if none may be cheaper.
    Plan(Option<u64>),
    /// A plan that does not, and why.
    FalsePlan(String),
    /// That there is no plan.
    NoPlan,
}

impl Claimed {
    /// Judges the `len` given moves of `game` by their replay from each start. The cheapest win counts.
    pub(super) fn of_plan(
        game: &dyn AnyGame,
        len: usize,
        stated_cost: Option<u64>,
        must_be_best: bool,
    ) -> Self {
        let replay_from = |start: usize| replay(game, start, len);
        let cheapest = (0..game.facts().starts).filter_map(|start| replay_from(start).ok()).min();
        match (cheapest.map_or_else(|| replay_from(0), Ok), stated_cost) {
            (Err(fault), _) => Self::FalsePlan(fault.to_string()),
            (Ok(cost), Some(stated)) if cost != stated => {
                Self::FalsePlan(format!("the plan takes {cost}, and not {stated}"))
            }
            (Ok(cost), _) => Self::Plan(must_be_best.then_some(cost)),
        }
    }
}

/// The shortest solutions of a puzzle, as [`Solutions`](crate::Solutions) explains them.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Counted {
    pub count: String,
    pub distinct: Result<Distinct, Stop>,
    pub examples: Vec<Solution>,
}

/// What an analysis found, as text.
#[derive(Clone, Debug)]
pub struct Analysed {
    /// The plain counts.
    pub census: Census,
    /// The measures that need the whole graph.
    pub figures: Figures,
    /// The class of the first start.
    pub start: NodeClass,
    /// The first moves that begin a shortest solution, or that keep a win or a draw.
    pub best_moves: Vec<String>,
    /// How many states of a puzzle are furthest from a goal.
    pub hardest_count: u64,
    /// The first few of them.
    pub hardest_states: Vec<Portrait>,
    /// The graph, if it was wanted.
    pub drawing: Option<Drawing>,
}

/// A state as text, and in colour if its problem says how it looks.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Portrait {
    pub text: String,
    pub scene: Option<Scene>,
}

/// A state graph.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// Each state's picture; the starts come first.
    pub states: Vec<(String, NodeClass)>,
    /// Each move: from, to, its name, and whether it is on the best line.
    pub moves: Vec<(usize, usize, String, bool)>,
}
