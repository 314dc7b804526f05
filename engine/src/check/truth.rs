//! The true values of a reference graph's states, each straight from its definition.
//!
//! A state has no value if that depends on moves outside the graph, or if its score or Grundy value
//! depends on a cycle.

use super::ReferenceGraph;
use crate::GameState;
use crate::game::Referee;
use std::cmp::Ordering;
use std::fmt;

/// The true value of a state, taken as a start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    /// The cost of a cheapest solution, if there is one.
    Cost(Option<u64>),
    Grundy(u64),
    Score(i32),
    /// Whether the player to move wins, draws or loses, in a game with cycles.
    Outcome(Ordering),
}

impl Truth {
    /// `Greater` if the player to move wins or solves the puzzle, `Equal` for a draw, else `Less`.
    pub(super) fn outcome(self) -> Ordering {
        match self {
            Self::Cost(None) | Self::Grundy(0) => Ordering::Less,
            Self::Cost(_) | Self::Grundy(_) => Ordering::Greater,
            Self::Score(score) => score.cmp(&0),
            Self::Outcome(outcome) => outcome,
        }
    }
}

impl fmt::Display for Truth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cost(Some(cost)) => write!(f, "the best solution costs {cost}"),
            Self::Cost(None) => f.write_str("there is no solution"),
            Self::Grundy(value) => write!(f, "the Grundy value is {value}"),
            Self::Score(score) => write!(f, "the score is {score}"),
            Self::Outcome(Ordering::Greater) => f.write_str("the player to move wins"),
            Self::Outcome(Ordering::Equal) => f.write_str("the game is a draw"),
            Self::Outcome(Ordering::Less) => f.write_str("the player to move loses"),
        }
    }
}

impl<S: GameState> ReferenceGraph<'_, S> {
    /// What is known of each state of a puzzle. `counts_moves` says that every move costs 1.
    pub(super) fn puzzle_truths(&self, counts_moves: bool) -> Vec<Option<Truth>> {
        let truth = |(cost, &moves_left): (Option<u64>, &u64)| {
            let cost = cost.filter(|&cost| self.referee.can_afford(cost));
            let sees_all = moves_left == u64::MAX
                || (!self.is_opening && self.referee.horizon() == Some(moves_left));
            let is_near = counts_moves && cost.is_some_and(|cost| cost <= moves_left);
            (sees_all || is_near).then_some(Truth::Cost(cost))
        };
        self.costs().into_iter().zip(&self.moves_left).map(truth).collect()
    }

    /// What is known of each state of a game for two.
    pub(super) fn game_truths(&self, is_impartial: bool) -> Vec<Option<Truth>> {
        let exact: Vec<Option<Truth>> = if is_impartial {
            self.grundy_values().into_iter().map(|value| value.map(Truth::Grundy)).collect()
        } else {
            self.scores(self.referee).into_iter().map(|score| score.map(Truth::Score)).collect()
        };
        if self.is_opening || exact.iter().all(Option::is_some) {
            return exact;
        }
        let truth = |(exact, outcome): (Option<Truth>, Option<Ordering>)| {
            exact.or(Some(Truth::Outcome(outcome.unwrap_or(Ordering::Equal))))
        };
        exact.into_iter().zip(self.forced_outcomes()).map(truth).collect()
    }

    /// The cost of the cheapest path to a goal from each state. In a partial graph it may be too
    /// high.
    pub(super) fn costs(&self) -> Vec<Option<u64>> {
        self.costs_by(&|_, _| true)
    }

    /// [`costs`](Self::costs), by only the moves that `may_play` accepts.
    pub(super) fn costs_by(&self, may_play: &dyn Fn(&S, S::Move) -> bool) -> Vec<Option<u64>> {
        self.fixed_point(&|state, children| {
            if self.referee.is_goal(state) {
                return Some(0);
            }
            let solved = children.iter().filter_map(|&(mv, rest)| Some((mv, rest?)));
            let allowed = solved.filter(|&(mv, _)| may_play(state, mv));
            allowed.map(|(mv, rest)| rest + self.referee.cost(state, mv)).min()
        })
    }

    /// The negamax score of each state, with finished games scored by `referee`.
    pub(super) fn scores(&self, referee: Referee<'_, S>) -> Vec<Option<i32>> {
        self.fixed_point(&|state, children| {
            let mut best = None;
            for &(mv, score) in children {
                best = best.max(Some(for_mover(referee, state, mv, score?)));
            }
            if best.is_none() && self.is_finished(state) {
                referee.final_score(state)
            } else {
                best
            }
        })
    }

    /// The mex of each state's children.
    pub(super) fn grundy_values(&self) -> Vec<Option<u64>> {
        self.fixed_point(&|state, children| {
            let values: Vec<u64> = children.iter().map(|child| child.1).collect::<Option<_>>()?;
            if values.is_empty() && !self.is_finished(state) {
                return None;
            }
            (0..).find(|value| !values.contains(value))
        })
    }

    /// The states that are won or lost by force, as `Greater` and `Less`.
    fn forced_outcomes(&self) -> Vec<Option<Ordering>> {
        self.fixed_point(&|state, children| {
            if children.is_empty() {
                let outcome = self.referee.final_score(state)?.cmp(&0);
                return outcome.is_ne().then_some(outcome);
            }
            let mut outcomes = children.iter().map(|&(mv, outcome): &(_, Option<Ordering>)| {
                if self.referee.moves_again(state, mv) {
                    outcome
                } else {
                    outcome.map(Ordering::reverse)
                }
            });
            if outcomes.clone().any(|outcome| outcome == Some(Ordering::Greater)) {
                return Some(Ordering::Greater);
            }
            outcomes.all(|outcome| outcome == Some(Ordering::Less)).then_some(Ordering::Less)
        })
    }

    fn is_finished(&self, state: &S) -> bool {
        self.referee.moves(state).is_empty()
    }
}

/// The `score` of the state after `mv`, as the player who makes that move sees it.
pub(super) fn for_mover<S: GameState>(
    referee: Referee<'_, S>,
    state: &S,
    mv: S::Move,
    score: i32,
) -> i32 {
    if referee.moves_again(state, mv) { score } else { score.saturating_neg() }
}
