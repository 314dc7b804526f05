//! The graph of the literal positions that lie on a shortest solution. It is built on demand, since
//! symmetry or decoration can make it far larger than the graph of their canonical forms.

use super::sweep::{Distance, Marked, after_move};
use crate::Reason;
use crate::limits::{Meter, NodeCounter};
use crate::store::{BudgetedVec, hash_of};
use crate::view::{AnyMove, State, View};
use hashbrown::HashTable;
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::ops::Range;

/// The index of a start, and the index of each move among the legal ones.
pub(super) type Line = (usize, Vec<usize>);

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: usize,
    /// A number that equal moves share, whichever position they are made in.
    pub(super) mv: usize,
    /// The index of the move among the legal ones.
    pub(super) index: usize,
}

struct Node<'v> {
    state: State<'v>,
    /// The number of its canonical form.
    form: u32,
    edges: Option<Range<usize>>,
}

pub(super) struct Positions<'v> {
    marked: &'v Marked,
    meter: &'v Meter<'v>,
    counter: NodeCounter<'v>,
    nodes: BudgetedVec<Node<'v>>,
    /// The hash and the number of each node.
    numbers: HashTable<(u64, usize)>,
    pub(super) edges: BudgetedVec<Edge>,
    /// The hash of each move's text, and the node and the edge at which it was first seen.
    moves: HashTable<(u64, usize, usize)>,
    /// The index and the node of each different start that begins a solution.
    pub(super) starts: Vec<(usize, usize)>,
    /// True if a position has another number of solutions than its canonical form.
    is_uneven: bool,
}

impl<'v> Positions<'v> {
    pub(super) fn new(
        view: &'v dyn View,
        marked: &'v Marked,
        meter: &'v Meter<'v>,
    ) -> Result<Self, Reason> {
        let mut positions = Self {
            marked,
            meter,
            counter: meter.node_counter(),
            nodes: BudgetedVec::new(meter.account()),
            numbers: HashTable::new(),
            edges: BudgetedVec::new(meter.account()),
            moves: HashTable::new(),
            starts: Vec::new(),
            is_uneven: false,
        };
        for start in 0..view.facts().starts {
            let new = positions.len();
            if positions.add(&State::start(view, start), (0, 0))? == Some(new) {
                positions.starts.push((start, new));
            }
        }
        Ok(positions)
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The node of a `state`, if it lies on a shortest solution at this `distance` from the starts.
    fn add(&mut self, state: &State<'v>, distance: Distance) -> Result<Option<usize>, Reason> {
        let is_on_time =
            |form: &u32| self.marked.states.get(form).is_some_and(|it| it.0 == distance);
        let Some(form) = state.number().map(|form| form as u32).filter(is_on_time) else {
            return Ok(None);
        };
        let state = state.position();
        let hash = state.hash();
        if let Some(&(_, node)) = self.numbers.find(hash, |old| self.nodes[old.1].state == state) {
            return Ok(Some(node));
        }
        self.nodes.push(Node { state, form, edges: None })?;
        self.numbers.insert_unique(hash, (hash, self.nodes.len() - 1), |old| old.0);
        Ok(Some(self.nodes.len() - 1))
    }

    /// The edges of a node that has been [expanded](Self::expand). Only a goal has none.
    pub(super) fn edges_of(&self, node: usize) -> Range<usize> {
        self.nodes[node].edges.clone().unwrap_or_default()
    }

    /// The edges of a node, which are made if they are not there yet.
    pub(super) fn expand(&mut self, node: usize) -> Result<Range<usize>, Reason> {
        if self.nodes[node].edges.is_some() || self.nodes[node].state.is_goal() {
            return Ok(self.edges_of(node));
        }
        self.counter.tick()?;
        let (distance, ways) = self.marked.states[&self.nodes[node].form];
        let (first, mut sum) = (self.edges.len(), 0_u64);
        for index in 0..self.nodes[node].state.move_count()? {
            let (state, mv) = (&self.nodes[node].state, AnyMove::Legal(index));
            let (child, distance) = (state.after(mv), after_move(distance, state.cost(mv)));
            if let Some(to) = self.add(&child, distance)? {
                sum = sum.wrapping_add(self.marked.states[&self.nodes[to].form].1);
                let mv = self.number_move(node, index);
                self.edges.push(Edge { to, mv, index })?;
            }
        }
        if first == self.edges.len() {
            return Err(Reason::UnsoundHook);
        }
        self.is_uneven |= sum != ways;
        Ok(self.nodes[node].edges.insert(first..self.edges.len()).clone())
    }

    /// The number for the move of the edge that is about to be added.
    fn number_move(&mut self, node: usize, index: usize) -> usize {
        let (state, mv) = (&self.nodes[node].state, AnyMove::Legal(index));
        let hash = hash_of(&state.name(mv).to_string());
        let is_same = |&(_, other, edge): &(u64, usize, usize)| {
            state.has_same_move(
                mv,
                &self.nodes[other].state,
                AnyMove::Legal(self.edges[edge].index),
            )
        };
        self.moves
            .entry(hash, is_same, |old| old.0)
            .or_insert((hash, node, self.edges.len()))
            .get()
            .2
    }

    /// Expands the first `count` nodes, or all if there are fewer.
    pub(super) fn expand_up_to(&mut self, count: usize) -> Result<(), Reason> {
        let mut node = 0;
        while node < self.len().min(count) {
            self.expand(node)?;
            node += 1;
        }
        Ok(())
    }

    /// The number of solutions. It is that of the canonical forms, unless a position has shown that
    /// their moves do not match its own one to one.
    pub(super) fn count_solutions(&mut self) -> Result<BigUint, Reason> {
        let starts = self.starts.iter().map(|start| start.1);
        if !self.is_uneven {
            return Ok(starts.map(|node| &self.marked.starts[&self.nodes[node].form]).sum());
        }
        let mut open: BTreeMap<_, BigUint> =
            starts.map(|node| (((0, 0), node), 1_u8.into())).collect();
        let mut total = BigUint::ZERO;
        while let Some(((_, node), count)) = open.pop_first() {
            self.meter.check_move(node)?;
            let edges = self.expand(node)?;
            if edges.is_empty() {
                total += &count;
            }
            for &Edge { to, .. } in &self.edges[edges] {
                *open.entry((self.marked.states[&self.nodes[to].form].0, to)).or_default() +=
                    &count;
            }
        }
        Ok(total)
    }
}
