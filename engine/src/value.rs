//! The value of a position, whichever solver found it.

use std::cmp::Ordering;
use std::fmt;
use std::mem::discriminant;

/// What a solver found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// The puzzle has a solution of this cost, which is its length unless moves are weighted.
    Solved(u64),
    /// The puzzle has no solution.
    Unsolvable,
    /// The score of the player to move.
    Score(i32),
    /// The Grundy value.
    Grundy(u64),
    /// Whether the player to move wins.
    Wins(bool),
    /// How a game that may have cycles ends.
    Fate(Fate),
}

impl Value {
    /// `Greater` if the player to move wins or solves the puzzle, `Equal` for a draw, else `Less`.
    pub fn result(self) -> Ordering {
        match self {
            Self::Score(score) => score.cmp(&0),
            Self::Fate(Fate::Draw) => Ordering::Equal,
            Self::Unsolvable | Self::Grundy(0) | Self::Wins(false) | Self::Fate(Fate::Loss(_)) => {
                Ordering::Less
            }
            _ => Ordering::Greater,
        }
    }

    /// The value of a move to a position of this value, for the player who makes it.
    pub(crate) fn before_move(self, same_player: bool) -> Self {
        match self {
            Self::Score(score) if !same_player => Self::Score(score.saturating_neg()),
            Self::Fate(fate) => Self::Fate(fate.before_move(same_player)),
            Self::Wins(_) | Self::Grundy(_) => Self::Wins(self.result().is_gt() == same_player),
            _ => self,
        }
    }

    /// Returns true if both can be true of one position. One may be a score, and the other only who
    /// wins.
    pub(crate) fn agrees_with(self, other: Self) -> bool {
        if discriminant(&self) == discriminant(&other) {
            self == other
        } else {
            self.result() == other.result()
        }
    }
}

/// The default output of a problem: a number, or `UNSOLVABLE`, `WIN`, `LOSE` or `DRAW`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.result()) {
            (Self::Solved(number) | Self::Grundy(number), _) => number.fmt(f),
            (Self::Score(score), _) => score.fmt(f),
            (Self::Unsolvable, _) => f.pad("UNSOLVABLE"),
            (_, Ordering::Greater) => f.pad("WIN"),
            (_, Ordering::Less) => f.pad("LOSE"),
            (_, Ordering::Equal) => f.pad("DRAW"),
        }
    }
}

/// How a game ends for the player to move, if the winner hurries and the loser delays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("outcome", "game-theoretic value", "distance to mate"))]
pub enum Fate {
    /// A win, after this many moves of both players.
    Win(u32),
    /// A loss, after this many moves of both players.
    Loss(u32),
    /// Neither player can force a win.
    Draw,
}

impl Fate {
    /// The fate of the player who moves into a position with this one.
    pub(crate) fn before_move(self, same_player: bool) -> Self {
        match (self, same_player) {
            (Self::Win(moves), true) | (Self::Loss(moves), false) => Self::Win(moves + 1),
            (Self::Win(moves) | Self::Loss(moves), _) => Self::Loss(moves + 1),
            (Self::Draw, _) => Self::Draw,
        }
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(moves) => write!(f, "win in {moves}"),
            Self::Loss(moves) => write!(f, "loss in {moves}"),
            Self::Draw => f.write_str("draw"),
        }
    }
}
