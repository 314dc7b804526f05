//! The depth-first loop of a pass. It can be paused, and its stack is its own.

use crate::limits::{Account, Ticker};
use crate::solver::line::promising;
use crate::table::Store;
use crate::{Moves, Puzzle, Reason, UNREACHABLE};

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

/// What a walk knows of the states that it has met.
pub(super) trait Memory<S> {
    /// Whether `state` needs searching at `depth`.
    fn enter(&mut self, state: &S, depth: u32) -> Result<bool, Reason>;
    /// Whether a higher bound would gain nothing by reaching `state` at `depth`.
    fn covers(&self, state: &S, depth: u32) -> bool;
}

pub(super) struct Forgetful;

impl<S> Memory<S> for Forgetful {
    #[inline(always)]
    fn enter(&mut self, _: &S, _: u32) -> Result<bool, Reason> {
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
    rules: &'r S::Rules,
    bound: u32,
    /// The least total that exceeded the bound.
    pub(super) next_bound: u32,
    pub(super) waiting: Store<Node<S>>,
    /// The move into the latest node at each depth.
    path: Store<Option<S::Move>>,
}

impl<'r, S: Puzzle> Walk<'r, S> {
    pub(super) fn new(rules: &'r S::Rules, bound: u32, account: &Account) -> Self {
        let (waiting, path) = (Store::new(account), Store::new(account));
        Self { rules, bound, next_bound: UNREACHABLE, waiting, path }
    }

    /// The moves of the current path between two depths.
    pub(super) fn moves_between(&self, from: u32, to: u32) -> Vec<S::Move> {
        self.path[from as usize + 1..=to as usize].iter().flatten().copied().collect()
    }

    /// Searches up to `nodes` waiting nodes. At a goal, returns its depth.
    #[inline]
    pub(super) fn run(
        &mut self,
        nodes: u64,
        memory: &mut impl Memory<S>,
        ticker: &mut Ticker<'_>,
    ) -> Result<Option<u32>, Reason> {
        let (rules, bound, mut moves) = (self.rules, self.bound, Moves::new());
        let mut next_bound = self.next_bound;
        for _ in 0..nodes {
            let Some(Node { state, depth, estimate, last }) = self.waiting.pop() else { break };
            while self.path.len() <= depth as usize {
                self.path.push(None)?;
            }
            self.path[depth as usize] = last;
            if estimate == 0 && state.is_goal(rules) {
                self.next_bound = next_bound;
                return Ok(Some(depth));
            }
            if !memory.enter(&state, depth)? {
                continue;
            }
            ticker.tick()?;
            for &mv in promising(&state, rules, &mut moves).iter().rev() {
                if last.is_some_and(|last| S::undoes(rules, mv, last)) {
                    continue;
                }
                let child = state.apply(rules, mv);
                let estimate = state.bound_after(rules, estimate, mv, &child);
                let total = estimate.saturating_add(depth + 1);
                if total <= bound {
                    let child = Node { state: child, depth: depth + 1, estimate, last: Some(mv) };
                    self.waiting.push(child)?;
                } else if total < next_bound && !memory.covers(&child, depth + 1) {
                    next_bound = total;
                }
            }
        }
        self.next_bound = next_bound;
        Ok(None)
    }
}
