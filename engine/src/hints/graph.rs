//! The states that the hints for a puzzle have met, with their moves and what is known of them.

use crate::game::{Expansion, Game};
use crate::limits::{Account, Reservation};
use crate::store::{ChunkedVec, hash_of};
use crate::{Reason, Weighted};
use hashbrown::HashTable;
use std::ops::Range;

/// The index has so many parts that the growth of one is over in a moment.
const PARTS: usize = 1024;
/// The cost of what cannot be reached.
pub(super) const NEVER: u64 = u64::MAX;
const UNEXPANDED: Range<u32> = u32::MAX..u32::MAX;

/// A canonical state.
pub(super) struct Node<S> {
    pub(super) state: S,
    pub(super) is_goal: bool,
    /// No way from here to a goal costs less.
    pub(super) bound: u64,
    /// Whether a way from here to a goal is known.
    pub(super) has_way: bool,
    edges: Range<u32>,
    pub(super) visit: Visit,
}

/// How the search from one root has reached a state.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// The number of that search, from 1.
    pub(super) round: u32,
    pub(super) cost: u64,
    pub(super) parent: u32,
    /// The index of the root's move that the way begins with.
    pub(super) branch: u32,
    pub(super) is_open: bool,
}

impl Visit {
    pub(super) const NONE: Self =
        Self { round: 0, cost: NEVER, parent: 0, branch: 0, is_open: false };
}

pub(super) struct Graph<S: Weighted> {
    pub(super) nodes: ChunkedVec<Node<S>>,
    /// The child and the cost of each candidate move.
    pub(super) edges: ChunkedVec<(u32, u32)>,
    /// Some bits of each state's hash, and its number.
    index: Vec<HashTable<(u32, u32)>>,
    index_bytes: u64,
    reservation: Reservation,
    /// No move costs less than this.
    least_cost: u64,
    expansion: Expansion<S>,
}

/// A hash table takes bits from both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<S: Weighted> Graph<S> {
    pub(super) fn new(least_cost: u64, account: &Account) -> Self {
        Self {
            nodes: ChunkedVec::new(account),
            edges: ChunkedVec::new(account),
            index: Vec::new(),
            index_bytes: 0,
            reservation: account.reservation(),
            least_cost,
            expansion: Expansion::default(),
        }
    }

    /// The number of a state's canonical form, which is added if it is new.
    pub(super) fn add(&mut self, game: Game<'_, S>, state: S) -> Result<u32, Reason> {
        let state = game.canonical(state);
        let hash = hash_of(&state);
        self.index.resize_with(PARTS, HashTable::new);
        let (part, hash) = (&mut self.index[(hash >> 32) as usize % PARTS], hash as u32);
        let is_same = |old: &(u32, u32)| old.0 == hash && self.nodes[old.1].state == state;
        if let Some(&(_, number)) = part.find(spread(hash), is_same) {
            return Ok(number);
        }
        if part.len() == part.capacity() {
            let bytes = self.index_bytes + part.allocation_size().max(32) as u64;
            self.reservation.resize(bytes)?;
            self.index_bytes = bytes;
        }
        let is_goal = state.is_solved(game.rules);
        let bound = match is_goal {
            true => 0,
            false => game
                .cost_bound(&state)
                .map_or(NEVER, |bound| bound.clamp(self.least_cost, NEVER - 1)),
        };
        let (edges, visit) = (UNEXPANDED, Visit::NONE);
        let number =
            self.nodes.push(Node { state, is_goal, bound, has_way: is_goal, edges, visit })?;
        part.insert_unique(spread(hash), (hash, number), |old| spread(old.0));
        Ok(number)
    }

    /// The edges of a node, if it has been expanded.
    pub(super) fn edges_of(&self, node: u32) -> Option<Range<u32>> {
        Some(self.nodes[node].edges.clone()).filter(|edges| *edges != UNEXPANDED)
    }

    /// The edges of a node, which are made if they are not there yet.
    pub(super) fn expand(&mut self, game: Game<'_, S>, node: u32) -> Result<Range<u32>, Reason> {
        if let Some(edges) = self.edges_of(node) {
            return Ok(edges);
        }
        let (state, first) = (self.nodes[node].state.clone(), self.edges.len() as u32);
        let mut expansion = std::mem::take(&mut self.expansion);
        for (mv, child) in expansion.candidates(game, &state).played(&state) {
            let child = self.add(game, child)?;
            self.edges.push((child, state.cost(game.rules, mv)))?;
        }
        self.expansion = expansion;
        self.nodes[node].edges = first..self.edges.len() as u32;
        Ok(first..self.edges.len() as u32)
    }

    /// Empties a small part of the graph, which cannot be used again until all of it is empty.
    /// Returns false once it is.
    pub(super) fn clear_some(&mut self) -> bool {
        if let Some(part) = self.index.iter_mut().find(|part| !part.is_empty()) {
            part.clear();
            return true;
        }
        self.nodes.clear();
        self.edges.clear();
        false
    }
}
