//! The literal rules of any kind of game, for code that serves puzzles and games for two alike.

use super::wrappers::MISERE_ENDING;
use super::{Game, GameState, Moves, Puzzle, TwoPlayer, Weighted};

/// What the players want: the rules beyond [`GameState`], with their traits erased.
pub(crate) enum Objective<S: GameState> {
    /// There is no objective: the states are only counted.
    None,
    /// One player wants to reach a goal cheaply.
    Goal {
        is_goal: fn(&S, &S::Rules) -> bool,
        cost: fn(&S, &S::Rules, S::Move) -> u32,
        budget: fn(&S::Rules) -> Option<u64>,
        horizon: fn(&S::Rules) -> Option<u32>,
        /// The heuristic, if the game may use it.
        cost_bound: fn(Game<'_, S>, &S) -> Option<u64>,
    },
    /// Two players each want a high score.
    Score {
        final_score: fn(&S, &S::Rules) -> i32,
        moves_again: fn(&S, &S::Rules, S::Move) -> bool,
        /// Appends `moves_again` of many moves, at one dynamic call for all.
        label_all: LabelAll<S>,
    },
}

type LabelAll<S> = fn(&<S as GameState>::Rules, &[(S, <S as GameState>::Move)], &mut Vec<u32>);

impl<S: GameState> Clone for Objective<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: GameState> Copy for Objective<S> {}

impl<S: GameState> Objective<S> {
    pub(crate) fn puzzle() -> Self
    where
        S: Puzzle,
    {
        Self::with_horizon(S::horizon)
    }

    pub(crate) fn weighted() -> Self
    where
        S: Weighted,
    {
        Self::with_horizon(|_| None)
    }

    fn with_horizon(horizon: fn(&S::Rules) -> Option<u32>) -> Self
    where
        S: Weighted,
    {
        let cost_bound = |game: Game<'_, S>, state: &S| game.cost_bound(state);
        Self::Goal { is_goal: S::is_solved, cost: S::cost, budget: S::budget, horizon, cost_bound }
    }

    pub(crate) fn two_player() -> Self
    where
        S: TwoPlayer,
    {
        let label_all: LabelAll<S> = |rules, moves, labels| {
            labels.extend(moves.iter().map(|(state, mv)| u32::from(state.moves_again(rules, *mv))));
        };
        Self::Score { final_score: S::final_score, moves_again: S::moves_again, label_all }
    }

    /// The objective of an impartial game in which whoever cannot move wins.
    pub(crate) fn misere() -> Self {
        let label_all: LabelAll<S> =
            |_, moves, labels| labels.resize(labels.len() + moves.len(), 0);
        Self::Score { final_score: |_, _| MISERE_ENDING, moves_again: |_, _, _| false, label_all }
    }

    pub(crate) fn has_two_players(self) -> bool {
        matches!(self, Self::Score { .. })
    }

    pub(crate) fn under(self, rules: &S::Rules) -> Referee<'_, S> {
        Referee { rules, objective: self }
    }
}

/// Decides which moves are legal and how play ends, without using any hook.
pub(crate) struct Referee<'r, S: GameState> {
    pub(crate) rules: &'r S::Rules,
    pub(crate) objective: Objective<S>,
}

impl<S: GameState> Clone for Referee<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: GameState> Copy for Referee<'_, S> {}

impl<S: GameState> Referee<'_, S> {
    pub(crate) fn moves(self, state: &S) -> Moves<S::Move> {
        Game::new(self.rules).legal_moves(state)
    }

    /// The legal moves that stay within the budget, after moves that cost `spent`.
    pub(crate) fn affordable_moves(self, state: &S, spent: u64) -> Moves<S::Move> {
        let mut moves = Moves::new();
        for &mv in self.moves(state).iter() {
            if self.can_afford(spent + self.cost(state, mv)) {
                moves.push(mv);
            }
        }
        moves
    }

    /// Returns true if `state` solves a puzzle. A two-player game has no goal.
    pub(crate) fn is_goal(self, state: &S) -> bool {
        match self.objective {
            Objective::Goal { is_goal, .. } => is_goal(state, self.rules),
            _ => false,
        }
    }

    /// What a move costs. In a game for two, moves are free.
    pub(crate) fn cost(self, state: &S, mv: S::Move) -> u64 {
        match self.objective {
            Objective::Goal { cost, .. } => cost(state, self.rules, mv).into(),
            _ => 0,
        }
    }

    /// Returns true if a total of `cost` is within the puzzle's budget.
    pub(crate) fn can_afford(self, cost: u64) -> bool {
        self.budget().is_none_or(|most| cost <= most)
    }

    /// The most that the rules allow moves to cost.
    pub(crate) fn budget(self) -> Option<u64> {
        match self.objective {
            Objective::Goal { budget, .. } => budget(self.rules),
            _ => None,
        }
    }

    /// The most moves that the rules allow.
    pub(crate) fn horizon(self) -> Option<u64> {
        match self.objective {
            Objective::Goal { horizon, .. } => horizon(self.rules).map(u64::from),
            _ => None,
        }
    }

    /// The score of a state with no moves. A puzzle has none.
    pub(crate) fn final_score(self, state: &S) -> Option<i32> {
        match self.objective {
            Objective::Score { final_score, .. } => Some(final_score(state, self.rules)),
            _ => None,
        }
    }

    /// A move's edge label in a tablebase: its cost in a puzzle, and in a game 1 for an extra turn.
    #[inline]
    pub(crate) fn label(self, state: &S, mv: S::Move) -> u32 {
        match self.objective {
            Objective::Goal { cost, .. } => cost(state, self.rules, mv),
            Objective::Score { moves_again, .. } => moves_again(state, self.rules, mv).into(),
            Objective::None => 0,
        }
    }

    /// Appends the [`label`](Self::label) of each of some states' moves.
    pub(crate) fn label_all(self, moves: &[(S, S::Move)], labels: &mut Vec<u32>) {
        match self.objective {
            Objective::Score { label_all, .. } => label_all(self.rules, moves, labels),
            _ => labels.extend(moves.iter().map(|(state, mv)| self.label(state, *mv))),
        }
    }

    /// Returns true if the player who makes `mv` moves next too, as is always so in a puzzle.
    pub(crate) fn moves_again(self, state: &S, mv: S::Move) -> bool {
        match self.objective {
            Objective::Score { moves_again, .. } => moves_again(state, self.rules, mv),
            _ => true,
        }
    }
}
