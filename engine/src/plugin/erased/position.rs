//! A position of any problem, and what is found out about it.

use super::{Analysed, Request, Scene};
use crate::game::{AnyGame, StateKey};
use crate::input::{InputError, Reader};
use crate::plugin::{Options, Value};
use crate::store::table::PartLabel;
use crate::verify::replay;
use crate::{Census, Limits, Reason, Report, Stop};
use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A case of any problem, at its start or after some moves. Moves are text.
#[allow(private_bounds)]
pub trait Position: Tabulate + Send + Sync {
    /// Runs a solver.
    fn solve(&self, request: &mut Request<'_>) -> Report<Solution>;

    /// Counts the reachable states.
    fn count(&self, request: &mut Request<'_>) -> Report<Census>;

    /// Takes the costly measures, and with a best `line` to mark, draws the graph too.
    fn analyse(&self, limits: &Limits, merged: bool, line: Option<&Solution>) -> Report<Analysed>;

    /// A digest of how the rules behave, over a sample of this many `moves`.
    fn fingerprint(&self, moves: u64) -> u64;

    /// The number of start states.
    fn starts(&self) -> usize;

    /// The case with only one of its starts. The methods below look at the first.
    fn at_start(&self, index: usize) -> Box<dyn Position>;

    /// The board as text.
    fn draw(&self) -> String;

    /// The board in colour, if the problem says how it looks.
    fn scene(&self) -> Option<Scene>;

    /// Whether the game is over, and how.
    fn standing(&self) -> Standing;

    /// The cost of the moves played so far.
    fn spent(&self) -> u64;

    /// Whether the turn is with the player who moved first.
    fn first_player_to_move(&self) -> bool;

    /// The number of legal moves; `None` if there are too many to list.
    fn move_count(&self) -> Option<usize>;

    /// The names of the legal moves with these indices, as far as there are any.
    fn move_names(&self, indices: Range<usize>) -> Vec<String>;

    /// Whether a number names one of the listed moves.
    fn has_numeric_moves(&self) -> bool;

    /// The moves of `text`, played from here, if the problem does not write them a line each.
    fn split_moves(&self, text: &str, options: &Options) -> Option<Vec<String>>;

    /// The move's name and the position after it, if `text` names a legal move.
    fn play(&self, text: &str) -> Option<(String, Box<dyn Position>)>;

    /// Reads what someone's output says about this case, and replays any plan.
    fn read_claim(&self, output: &mut Reader<'_>) -> Result<Claimed, InputError>;
}

/// What tables and proofs need of a position, in types that only the engine knows.
pub(crate) trait Tabulate: Any {
    /// Returns true if [`has_rules_of`](Self::has_rules_of) can always tell.
    fn can_compare_rules(&self) -> bool;

    /// Whether `other` has the same rules, if that can be told.
    fn has_rules_of(&self, other: &dyn Position) -> Option<bool>;

    /// These rules, at the first start of `other`.
    fn with_start_of(&self, other: &dyn Position) -> Option<Box<dyn Position>>;

    /// The rules and starts of this case, with states that have such `keys`.
    fn for_table(&self, keys: Keys<'_>) -> Result<Box<dyn AnyGame + '_>, Stop>;

    /// These rules, at the state that has this `key`.
    fn at_key(&self, keys: Keys<'_>, key: StateKey<'_>) -> Result<Box<dyn Position>, Stop>;
}

/// How a table files its states.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'k> {
    /// The name of the packing, or `None` for the best that the game has.
    pub(super) packing: Option<&'k str>,
    /// Whether a state is filed under its canonical form.
    pub(super) is_merged: bool,
}

impl<'k> Keys<'k> {
    /// Those of a new table.
    pub(super) fn best(is_merged: bool) -> Self {
        Self { packing: None, is_merged }
    }

    /// Those of a saved table.
    pub(super) fn of(label: &'k PartLabel) -> Self {
        Self { packing: Some(&label.packing), is_merged: label.is_merged }
    }
}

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

    /// Whether both can be right. One solver may give a score, and another only who wins.
    pub fn agrees_with(&self, other: &Self) -> bool {
        super::Expected::from(other).allows(self)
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
pub enum Standing {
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
