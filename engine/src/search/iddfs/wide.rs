//! The fast walk of a puzzle with many moves. It expands the next few nodes together.
//!
//! Such a puzzle mostly waits for memory, in its move tables and its pattern databases. So all the
//! children of a batch are made in one short loop, and rated in another, where the cache misses
//! overlap. The children then take their parents' places on the stack, which keeps the order of a
//! depth-first search. An expanded node stays above its children, to put its move on the path.

use super::walk::{Node, Walk, is_pruned};
use crate::game::Expansion;
use crate::limits::NodeCounter;
use crate::{Puzzle, Reason, UNREACHABLE};

/// How many nodes are expanded together.
const BATCH: u64 = 16;
/// Moves are played in steps of this many, so that the first round reaches every node of the batch.
const STRIDE: usize = 8;
/// The estimate of a node that has been expanded. No waiting node has it.
const EXPANDED: u32 = UNREACHABLE;

impl<S: Puzzle> Walk<'_, S> {
    /// Searches about `nodes` waiting nodes. At a goal, returns its depth.
    #[inline(never)]
    pub(super) fn run_wide(
        &mut self,
        nodes: u64,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<u32>, Reason> {
        let (game, mut expansion) = (self.game, Expansion::default());
        let is_goal = |node: &Node<S>| node.estimate == 0 && node.state.is_goal(game.rules);
        // Each move comes with the index of its parent in the batch, and each child with that of its move.
        let (mut batch, mut moves, mut children) = (Vec::new(), Vec::new(), Vec::new());
        self.stack.truncate(self.height);
        for _ in 0..nodes.div_ceil(BATCH) {
            let mut count = 0;
            while count < BATCH
                && let Some(node) = self.stack.pop()
            {
                if count == 0
                    && let Some(last) = node.last
                {
                    *self.path.get_or_pad(node.depth as usize - 1, move || last)? = last;
                }
                if is_goal(&node) {
                    if count == 0 {
                        return Ok(Some(node.depth));
                    }
                    self.stack.push(node)?;
                    break;
                }
                if node.estimate != EXPANDED {
                    counter.tick()?;
                    count += 1;
                    for &mv in expansion.choose(game, &node.state, !self.skips_redundant).moves {
                        if !is_pruned(game, self.skips_redundant, mv, node.last) {
                            moves.push((batch.len(), mv));
                        }
                    }
                }
                if count > 0 {
                    batch.push(node);
                }
            }
            for index in (0..STRIDE).flat_map(|first| (first..moves.len()).step_by(STRIDE)) {
                let (parent, mv) = moves[index];
                children.push((batch[parent].state.apply(game.rules, mv), index, 0));
            }
            for (child, index, estimate) in &mut children {
                let (parent, mv) = moves[*index];
                *estimate =
                    game.bound_after(&batch[parent].state, batch[parent].estimate, mv, child);
            }
            children.retain(|&(_, index, estimate)| {
                let least = estimate.saturating_add(batch[moves[index].0].depth + 1);
                self.next_bound =
                    self.next_bound.min(if least > self.bound { least } else { UNREACHABLE });
                least <= self.bound
            });
            children.sort_unstable_by_key(|child| child.1);
            while let Some(parent) = batch.pop() {
                while let Some((state, index, estimate)) =
                    children.pop_if(|child| moves[child.1].0 == batch.len())
                {
                    let last = Some(moves[index].1);
                    self.stack.push(Node { state, depth: parent.depth + 1, estimate, last })?;
                }
                if self.stack.last().is_some_and(|below| below.depth > parent.depth) {
                    self.stack.push(Node { estimate: EXPANDED, ..parent })?;
                }
            }
            moves.clear();
            self.height = self.stack.len();
            if self.is_done() {
                break;
            }
        }
        Ok(None)
    }
}
