//! The depth-first loop of a pass. It has an explicit stack, so it can be paused.

use crate::game::{Expansion, Game};
use crate::limits::{Account, NodeCounter};
use crate::store::BudgetedVec;
use crate::{Puzzle, Reason, UNREACHABLE};

/// Moves from one of the start states.
#[derive(Clone)]
pub(super) struct Line<M> {
    pub(super) start: usize,
    pub(super) moves: Vec<M>,
}

/// How a walk ended.
pub(super) enum End<M> {
    Found(Line<M>),
    /// No goal lies within the bound. This is the least bound that would reach something new.
    Cut(u32),
}

/// A traversal's record of the states that it has visited.
pub(super) trait Memory<S: Puzzle> {
    /// True if the traversal skips no state for having met it. Only then can it skip redundant
    /// moves, since each kind of pruning may count on a line that the other drops.
    const FORGETS: bool = false;

    /// Returns true if `state` needs searching at the end of this `line`.
    fn enter(&mut self, state: &S, line: &[S::Move]) -> Result<bool, Reason>;
    /// Returns true if a higher bound would gain nothing by reaching `state` at `depth`.
    fn covers(&self, state: &S, depth: u32) -> bool;
}

struct Forgetful;

impl<S: Puzzle> Memory<S> for Forgetful {
    const FORGETS: bool = true;

    #[inline(always)]
    fn enter(&mut self, _: &S, _: &[S::Move]) -> Result<bool, Reason> {
        Ok(true)
    }

    #[inline(always)]
    fn covers(&self, _: &S, _: u32) -> bool {
        false
    }
}

/// A state that lies within the bound, waiting to be searched.
#[derive(Clone)]
pub(super) struct Node<S: Puzzle> {
    pub(super) state: S,
    pub(super) depth: u32,
    pub(super) estimate: u32,
    pub(super) last: Option<S::Move>,
}

pub(super) struct Walk<'r, S: Puzzle> {
    pub(super) game: Game<'r, S>,
    pub(super) bound: u32,
    /// Whether the walk takes the legal moves that are not redundant, in place of the candidates.
    /// It cannot use both hooks, for the same reason as it then uses no table.
    pub(super) skips_redundant: bool,
    /// The least f-value (depth plus heuristic) that exceeded the bound.
    pub(super) next_bound: u32,
    /// The nodes below `height` wait to be searched. Those above are stale, and will be
    /// overwritten.
    pub(super) stack: BudgetedVec<Node<S>>,
    pub(super) height: usize,
    /// The move into the latest node at each depth from 1.
    pub(super) path: BudgetedVec<S::Move>,
}

impl<'r, S: Puzzle> Walk<'r, S> {
    pub(super) fn new(
        game: Game<'r, S>,
        bound: u32,
        skips_redundant: bool,
        account: &Account,
    ) -> Self {
        let (stack, path) = (BudgetedVec::new(account), BudgetedVec::new(account));
        Self { game, bound, skips_redundant, next_bound: UNREACHABLE, stack, height: 0, path }
    }

    pub(super) fn is_done(&self) -> bool {
        self.height == 0
    }

    /// Starts on the subtree of `root`, dropping any other.
    pub(super) fn start(&mut self, root: Node<S>) -> Result<(), Reason> {
        self.stack.clear();
        self.height = 1;
        self.stack.push(root)
    }

    /// The nodes that wait, the next one first.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &Node<S>> {
        self.stack[..self.height].iter().rev()
    }

    /// The moves of the current path between two depths.
    pub(super) fn moves_between(&self, from: u32, to: u32) -> Vec<S::Move> {
        self.path.get(from as usize..to as usize).unwrap_or_default().to_vec()
    }

    /// Searches up to `nodes` waiting nodes with a visited table. At a goal, returns its depth.
    pub(super) fn run_with(
        &mut self,
        table: &mut impl Memory<S>,
        nodes: u64,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<u32>, Reason> {
        self.run(self.game, nodes, table, counter)
    }

    /// [`run_with`](Self::run_with), without a visited table.
    #[inline(never)]
    pub(super) fn run_fast(
        &mut self,
        nodes: u64,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<u32>, Reason> {
        self.game.tuned(
            #[inline(always)]
            |game| self.run(game, nodes, &mut Forgetful, counter),
        )
    }

    #[inline(always)]
    fn run<M: Memory<S>>(
        &mut self,
        game: Game<'_, S>,
        nodes: u64,
        memory: &mut M,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<u32>, Reason> {
        let rules = game.rules;
        let mut expansion = Expansion::default();
        let skips_redundant = M::FORGETS && self.skips_redundant;
        let mut height = self.height;
        let mut goal = None;
        // An excess is an f-value minus `first_over`. For an f-value within the bound it wraps to a
        // huge number, so the least excess belongs to the least f-value beyond the bound.
        let first_over = u64::from(self.bound) + 1;
        let mut least_excess = u64::from(self.next_bound) - first_over;
        for _ in 0..nodes {
            let Some(node) = self.stack.get(height.wrapping_sub(1)) else { break };
            let Node { state, depth, estimate, last } = node.clone();
            height -= 1;
            if let Some(last) = last {
                *self.path.get_or_pad(depth as usize - 1, move || last)? = last;
            }
            if estimate == 0 && state.is_goal(rules) {
                goal = Some(depth);
                break;
            }
            if !memory.enter(&state, self.path.get(..depth as usize).unwrap_or_default())? {
                continue;
            }
            counter.tick()?;
            let mut successors = expansion.choose(game, &state, !skips_redundant);
            let moves = successors.moves;
            self.stack.get_or_pad(height + moves.len(), {
                let scrap = &state;
                move || Node { state: scrap.clone(), depth: 0, estimate: 0, last: None }
            })?;
            let offset = u64::from(depth + 1).wrapping_sub(first_over);
            // This is a push with no branch to mispredict: every child is written, and the top of the
            // stack moves past it only if it lies within the bound.
            let mut free = &mut self.stack[height..];
            let room = free.len();
            for (index, &mv) in moves.iter().enumerate().rev() {
                if is_pruned(game, skips_redundant, mv, last) {
                    continue;
                }
                let child = successors.play(&state, index);
                let estimate = game.bound_after(&state, estimate, mv, &child);
                let excess = offset.wrapping_add(estimate.into());
                if excess < least_excess && !memory.covers(&child, depth + 1) {
                    least_excess = excess;
                }
                free[0] = Node { state: child, depth: depth + 1, estimate, last: Some(mv) };
                free = &mut free[usize::from(excess.cast_signed() < 0)..];
            }
            height += room - free.len();
        }
        (self.height, self.next_bound) = (height, (least_excess + first_over) as u32);
        Ok(goal)
    }
}

/// Returns true if a walk need not try `mv` after `last`.
#[inline(always)]
pub(super) fn is_pruned<S: Puzzle>(
    game: Game<'_, S>,
    skips_redundant: bool,
    mv: S::Move,
    last: Option<S::Move>,
) -> bool {
    last.is_some_and(|last| game.undoes(mv, last) || skips_redundant && game.redundant(mv, last))
}
