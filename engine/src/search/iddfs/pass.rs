//! One pass at one bound: chooses between the two traversals, and parallelizes the fast one.

use super::sample::Style;
use super::visited::VisitedTable;
use super::walk::{End, Line, Node, Walk};
use crate::game::Game;
use crate::limits::{Meter, NodeCounter, WorkerPool};
use crate::{Puzzle, Reason, UNREACHABLE};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The number of nodes after which the visited table is judged by how much it has pruned.
const TRIAL: u64 = 1 << 12;
/// The fast walk takes this many steps for each step of the one with the table.
const PACE: u64 = 1024;
const SLICE: u64 = 1 << 14;
/// The fast walk is cut into about this many subtrees, whatever the number of threads.
const SUBTREES: usize = 512;
const DEEPEST_SPLIT: u32 = 64;

pub(super) struct Pass<'a, S: Puzzle> {
    pub(super) game: Game<'a, S>,
    pub(super) starts: &'a [S],
    pub(super) bound: u32,
    /// How the fast walk runs. Only a large search needs to decide that.
    pub(super) style: &'a OnceLock<Style>,
    pub(super) meter: &'a Meter<'a>,
    pub(super) pool: &'a WorkerPool,
}

/// A subtree, and the way to it.
type Root<S> = (Line<<S as crate::GameState>::Move>, Node<S>);

/// The walk with the table, over one start after another.
struct TabledWalk<'a, 'r, S: Puzzle> {
    walk: Walk<'r, S>,
    visited: &'a mut VisitedTable<'r, S>,
    roots: std::vec::IntoIter<Root<S>>,
    start: usize,
    end: Option<End<S::Move>>,
}

impl<S: Puzzle> TabledWalk<'_, '_, S> {
    /// Searches a few more nodes. Returns true if the pass is over.
    fn step(&mut self, nodes: u64, counter: &mut NodeCounter<'_>) -> Result<bool, Reason> {
        while self.end.is_none() {
            if let Some(depth) = self.walk.run_with(self.visited, nodes, counter)? {
                let moves = self.walk.moves_between(0, depth);
                self.end = Some(End::Found(Line { start: self.start, moves }));
            } else if !self.walk.is_done() {
                return Ok(false);
            } else if let Some((line, node)) = self.roots.next() {
                self.start = line.start;
                self.walk.start(node)?;
            } else {
                self.end = Some(End::Cut(self.walk.next_bound));
            }
        }
        Ok(true)
    }
}

/// One thread of the fast walk. The first also keeps the walk with the table going.
struct Worker<'w, 'a, 'r, S: Puzzle> {
    tabled: Option<&'w mut TabledWalk<'a, 'r, S>>,
    found: Option<(usize, Line<S::Move>)>,
    next_bound: u32,
}

impl<'r, S: Puzzle> Pass<'r, S> {
    /// `has_raced` records whether any pass has run the fast walk.
    pub(super) fn run(
        &self,
        visited: &mut VisitedTable<'r, S>,
        has_raced: &mut bool,
    ) -> Result<End<S::Move>, Reason> {
        let mut walk = self.walk();
        let mut roots = Vec::new();
        for (start, state) in self.starts.iter().enumerate() {
            let estimate = self.game.lower_bound(state);
            if estimate <= self.bound {
                let node = Node { state: state.clone(), depth: 0, estimate, last: None };
                roots.push((Line { start, moves: Vec::new() }, node));
            } else {
                walk.next_bound = walk.next_bound.min(estimate);
            }
        }
        visited.start_pass();
        let cut = walk.next_bound;
        let mut tabled =
            TabledWalk { walk, visited, roots: roots.clone().into_iter(), start: 0, end: None };
        let mut counter = self.meter.node_counter();
        while !tabled.step(TRIAL, &mut counter)?
            && tabled.visited.pays(self.style().skips_redundant)
        {}
        drop(counter);
        if let Some(end) = tabled.end.take_if(|end| !*has_raced || self.accepts(end)) {
            return Ok(end);
        }
        *has_raced = true;
        self.run_fast(roots, cut, &mut tabled)
    }

    /// Returns true if the walk with the table may end a race in this way. Where the two walks may
    /// find different solutions, the fast one must win, or the result would depend on the threads.
    fn accepts(&self, end: &End<S::Move>) -> bool {
        !self.style().skips_redundant || matches!(end, End::Cut(_))
    }

    fn walk(&self) -> Walk<'r, S> {
        let skips_redundant = self.style.get().is_some_and(|style| style.skips_redundant);
        Walk::new(self.game, self.bound, skips_redundant, self.meter.account())
    }

    fn style(&self) -> Style {
        *self.style.get_or_init(|| Style::of(self.game, &self.starts[0]))
    }

    fn run_fast(
        &self,
        roots: Vec<Root<S>>,
        mut next_bound: u32,
        tabled: &mut TabledWalk<'_, 'r, S>,
    ) -> Result<End<S::Move>, Reason> {
        let roots = self.split(roots, &mut next_bound)?;
        // Subtrees from `wanted` on no longer matter: an earlier one holds a solution.
        let (next, wanted) = (AtomicUsize::new(0), AtomicUsize::new(roots.len()));
        let mut companion = Some(&mut *tabled);
        let mut workers: Vec<_> = (0..self.pool.size())
            .map(|_| Worker { tabled: companion.take(), found: None, next_bound })
            .collect();
        self.pool.each(true, &mut workers, &|_, worker| {
            self.work(worker, &roots, &next, &wanted).inspect_err(|_| wanted.store(0, Relaxed))
        })?;
        let next_bound = workers.iter().map(|worker| worker.next_bound).min();
        let first =
            workers.into_iter().filter_map(|worker| worker.found).min_by_key(|found| found.0);
        let end =
            first.map_or(End::Cut(next_bound.unwrap_or(UNREACHABLE)), |found| End::Found(found.1));
        Ok(tabled.end.take_if(|end| self.accepts(end)).unwrap_or(end))
    }

    fn work(
        &self,
        worker: &mut Worker<'_, '_, 'r, S>,
        roots: &[Root<S>],
        next: &AtomicUsize,
        wanted: &AtomicUsize,
    ) -> Result<(), Reason> {
        let (mut walk, mut counter) = (self.walk(), self.meter.node_counter());
        let mut index = next.fetch_add(1, Relaxed);
        while index < wanted.load(Relaxed) {
            let (line, root) = &roots[index];
            if walk.is_done() {
                walk.start(root.clone())?;
            }
            let run = if self.style().is_wide { Walk::run_wide } else { Walk::run_fast };
            if let Some(depth) = run(&mut walk, SLICE, &mut counter)? {
                let moves = [line.moves.clone(), walk.moves_between(root.depth, depth)].concat();
                worker.found = Some((index, Line { start: line.start, moves }));
                wanted.fetch_min(index, Relaxed);
            } else if walk.is_done() {
                index = next.fetch_add(1, Relaxed);
            } else if let Some(tabled) = &mut worker.tabled
                && tabled.step(SLICE / PACE, &mut counter)?
                && tabled.end.as_ref().is_some_and(|end| self.accepts(end))
            {
                wanted.store(0, Relaxed);
            }
        }
        worker.next_bound = worker.next_bound.min(walk.next_bound);
        Ok(())
    }

    /// Replaces roots by their children, in order, until there are enough to share out.
    fn split(&self, mut roots: Vec<Root<S>>, next_bound: &mut u32) -> Result<Vec<Root<S>>, Reason> {
        let (mut walk, mut counter) = (self.walk(), self.meter.node_counter());
        for _ in 0..DEEPEST_SPLIT {
            if roots.len() >= SUBTREES {
                break;
            }
            for (line, node) in std::mem::take(&mut roots) {
                walk.start(node.clone())?;
                if walk.run_fast(1, &mut counter)?.is_some() {
                    roots.push((line, node));
                    break;
                }
                for child in walk.waiting().cloned() {
                    let moves = line.moves.iter().copied().chain(child.last).collect();
                    roots.push((Line { start: line.start, moves }, child));
                }
            }
        }
        *next_bound = walk.next_bound.min(*next_bound);
        Ok(roots)
    }
}
