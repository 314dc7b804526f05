//! The `Position` trait, through which the command works on a case of any problem.

use super::{Analysed, Claimed, Counted, PlayState, Portrait, Request, Scene, Solution};
use crate::game::StateKey;
use crate::input::record::Record;
use crate::input::{InputError, Reader};
use crate::plugin::Options;
use crate::plugin::task::Keys;
use crate::view::AnyGame;
use crate::{Census, Limits, Report, Stop};
use std::any::Any;
use std::ops::Range;

/// A case of any problem, at its start or after some moves. Moves are text.
#[allow(private_bounds)]
pub trait Position: TableAccess + Send + Sync {
    /// Answers the case from the request's tablebase if it can, and otherwise runs a solver.
    fn solve(&self, request: &mut Request<'_>) -> Report<Solution>;

    /// Counts the reachable states.
    fn count(&self, request: &mut Request<'_>) -> Report<Census>;

    /// Analyses the whole state graph. Given a best `line` to mark, it also draws the graph.
    fn analyse(&self, limits: &Limits, merged: bool, line: Option<&Solution>) -> Report<Analysed>;

    /// Counts the solutions of a puzzle whose shortest solution costs `par`.
    fn solutions(&self, par: u64, request: &Request<'_>) -> Report<Counted>;

    /// The names of the case's mechanics.
    fn mechanics(&self) -> Vec<String>;

    /// The case without the moves that use any of these `mechanics`. It need not have them all.
    fn without(&self, mechanics: &[String]) -> Box<dyn Position>;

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
    fn play_state(&self) -> PlayState;

    /// The cost of the moves played so far.
    fn spent(&self) -> u64;

    /// Returns true if the player who moved first is to move.
    fn first_player_to_move(&self) -> bool;

    /// The number of legal moves; `None` if there are too many to list.
    fn move_count(&self) -> Option<usize>;

    /// The names of the legal moves with these indices, as far as there are any.
    fn move_names(&self, indices: Range<usize>) -> Vec<String>;

    /// Returns true if a number names one of the listed moves.
    fn has_numeric_moves(&self) -> bool;

    /// The moves of `text`, played from here, if the problem does not write them a line each.
    fn split_moves(&self, text: &str, options: &Options) -> Option<Vec<String>>;

    /// The move's name and the position after it, if `text` names a legal move.
    fn play(&self, text: &str) -> Option<(String, Box<dyn Position>)>;

    /// Reads what someone's output says about this case, and replays any plan.
    fn read_claim(&self, output: &mut Reader<'_>) -> Result<Claimed, InputError>;
}

/// What tables and proofs need of a position, in types that only the engine knows.
pub(crate) trait TableAccess: Any {
    /// Returns true if [`has_rules_of`](Self::has_rules_of) never returns `None`.
    fn can_compare_rules(&self) -> bool;

    /// Returns `Some(true)` if `other` has the same rules, and `None` if they cannot be compared.
    fn has_rules_of(&self, other: &dyn Position) -> Option<bool>;

    /// These rules, at the first start of `other`.
    fn with_start_of(&self, other: &dyn Position) -> Option<Box<dyn Position>>;

    /// The rules and starts of this case as an erased game, whose states are keyed as `keys` says.
    fn for_table(&self, keys: Keys<'_>) -> Result<Box<dyn AnyGame + '_>, Stop>;

    /// These rules, at the state that has this `key`.
    fn at_key(&self, keys: Keys<'_>, key: StateKey<'_>) -> Result<Box<dyn Position>, Stop>;
}

impl Portrait {
    /// The portrait of the first start of a `position`.
    pub fn of(position: &dyn Position) -> Self {
        Self { text: position.draw(), scene: position.scene() }
    }
}

/// One case of an input, at its start.
pub type InputCase = Record<Box<dyn Position>>;
