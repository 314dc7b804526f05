//! The traits of one-player games: goals, move costs, heuristics and fitness.

use super::GameState;
use crate::Limits;

/// The lower bound of a state from which no goal can be reached.
pub const UNREACHABLE: u32 = u32::MAX;

/// A game for one player, who wants to reach a goal in the fewest moves.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Puzzle`",
    note = "for one player, implement `Puzzle` with `is_goal`",
    note = "if moves have costs, implement `Weighted` and use `astar`",
    note = "for two players, use `minimax`, `grundy` or `retrograde`"
)]
pub trait Puzzle: GameState {
    /// Returns true if the puzzle is solved.
    fn is_goal(&self, rules: &Self::Rules) -> bool;

    /// The most moves that a solution may have.
    ///
    /// This is a rule, not a limit: running out of moves proves that there is no solution.
    /// It spares states a move counter.
    #[inline(always)]
    fn horizon(_rules: &Self::Rules) -> Option<u32> {
        None
    }

    /// Hook: at least this many moves remain, or [`UNREACHABLE`]. This is the heuristic, and it must
    /// be admissible: never too high.
    #[inline(always)]
    #[doc(alias("heuristic", "admissible"))]
    fn lower_bound(&self, _rules: &Self::Rules) -> u32 {
        0
    }

    /// Hook: the [`lower_bound`](Self::lower_bound) of `next`, the state after `mv`, worked out
    /// from this state's `bound`, which is never [`UNREACHABLE`].
    #[inline(always)]
    fn bound_after(&self, rules: &Self::Rules, _bound: u32, _mv: Self::Move, next: &Self) -> u32 {
        next.lower_bound(rules)
    }

    /// Hook: a chance to strengthen the heuristic, as with pattern databases, once a search proves
    /// hard.
    ///
    /// [`iddfs`](crate::iddfs) calls it between passes, and best-first searches now and then, with
    /// the `nodes` searched so far and what is left of the time and memory. Keep the tables in a [`OnceLock`](std::sync::OnceLock) in
    /// the rules, and let no two searches share such rules at once.
    fn sharpen_bound(_rules: &Self::Rules, _nodes: u64, _limits: &Limits) {}

    /// Hook: returns true if `mv`, played right after `last`, always restores the state before
    /// `last`.
    #[inline(always)]
    fn undoes(_rules: &Self::Rules, _mv: Self::Move, _last: Self::Move) -> bool {
        false
    }

    /// Hook: returns true if `mv` need never follow `last`.
    ///
    /// That is so if a shorter line does the same, as for two turns of one face of a cube. It is
    /// also so if the two moves do the same in the other order, and that order comes first in one
    /// fixed order of all moves.
    #[inline(always)]
    #[doc(alias("move pruning", "commute"))]
    fn redundant(_rules: &Self::Rules, _mv: Self::Move, _last: Self::Move) -> bool {
        false
    }

    /// Hook: this state with a resource such as health blanked out, and the amount of it.
    ///
    /// Of two states that differ only in the amount, the one with more must be no further from
    /// a goal.
    #[inline(always)]
    fn dominance(&self, _rules: &Self::Rules) -> Option<(Self, u32)> {
        None
    }
}

/// A puzzle in which moves have costs, and the cheapest solution is wanted.
///
/// Implement this instead of [`Puzzle`], so that solvers that only count moves refuse the type.
/// Every `Puzzle` is `Weighted`, with a cost of 1 a move.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no goal",
    note = "implement `Weighted` if moves have costs, and `Puzzle` if they all count the same"
)]
pub trait Weighted: GameState {
    /// Returns true if the puzzle is solved.
    fn is_solved(&self, rules: &Self::Rules) -> bool;

    /// What a legal move costs here. It may be 0.
    fn cost(&self, rules: &Self::Rules, mv: Self::Move) -> u32;

    /// The most that a solution may cost. Like [`Puzzle::horizon`], this is a rule.
    #[inline(always)]
    fn budget(_rules: &Self::Rules) -> Option<u64> {
        None
    }

    /// Hook: at least this cost remains, or `None` if no goal can be reached. This is the heuristic
    /// of A*, and it must be admissible: never too high.
    #[inline(always)]
    #[doc(alias = "heuristic")]
    fn cost_bound(&self, _rules: &Self::Rules) -> Option<u64> {
        Some(0)
    }

    /// Hook: a chance to raise that bound, as [`Puzzle::sharpen_bound`] is.
    fn sharpen_cost_bound(_rules: &Self::Rules, _nodes: u64, _limits: &Limits) {}
}

#[diagnostic::do_not_recommend]
impl<P: Puzzle> Weighted for P {
    #[inline(always)]
    fn is_solved(&self, rules: &P::Rules) -> bool {
        self.is_goal(rules)
    }

    #[inline(always)]
    fn cost(&self, _: &P::Rules, _: P::Move) -> u32 {
        1
    }

    #[inline(always)]
    fn budget(rules: &P::Rules) -> Option<u64> {
        P::horizon(rules).map(u64::from)
    }

    #[inline(always)]
    fn cost_bound(&self, rules: &P::Rules) -> Option<u64> {
        let bound = self.lower_bound(rules);
        (bound != UNREACHABLE).then_some(bound.into())
    }

    fn sharpen_cost_bound(rules: &P::Rules, nodes: u64, limits: &Limits) {
        P::sharpen_bound(rules, nodes, limits);
    }
}

/// A puzzle in which one move can undo any move, and whose goals can be listed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched from both ends",
    note = "if every move can be undone, implement `Reversible` with `goals`; otherwise use `bfs`"
)]
pub trait Reversible: Puzzle {
    /// Every goal state.
    fn goals(rules: &Self::Rules) -> Vec<Self>;
}

/// A puzzle that names its mechanics, so that a designer can ask which of them a level needs.
///
/// See [`solve_without`](crate::solve_without) and
/// [`Solvers::mechanics`](crate::plugin::Solvers::mechanics).
#[diagnostic::on_unimplemented(
    message = "`{Self}` names no mechanics",
    note = "implement `Mechanics` for it, with `mechanics` and `uses`"
)]
pub trait Mechanics: Weighted {
    /// The names of the mechanics of a level.
    fn mechanics(rules: &Self::Rules) -> Vec<String>;

    /// Returns true if a legal move uses the `mechanic`, which is one of those names.
    fn uses(&self, rules: &Self::Rules, mv: Self::Move, mechanic: &str) -> bool;
}

/// A puzzle that can say how promising a state looks, for [`evolve`](crate::evolve) and as a
/// [`Guide`](crate::Guide).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no fitness",
    note = "implement `Fitness` for it, or use an exact solver such as `bfs`"
)]
pub trait Fitness: Puzzle {
    /// Higher for states that look nearer to a goal. A poor guess costs time, not correctness.
    fn fitness(&self, rules: &Self::Rules) -> i64;

    /// A few coarse measures of progress as one number, such as the crates that are in place and
    /// the rooms that are cut off.
    ///
    /// A guided search divides its time equally among the feature values that it has seen. So the
    /// first state with a new value is expanded soon, however low its fitness.
    fn features(&self, _rules: &Self::Rules) -> u64 {
        0
    }

    /// The length of the longest plan that [`evolve`](crate::evolve) tries from here.
    fn longest_plan(&self, rules: &Self::Rules) -> u32 {
        Self::horizon(rules).unwrap_or(100)
    }
}
