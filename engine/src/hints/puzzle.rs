//! A* that keeps its graph when the player moves, and learns from each search, as in Adaptive A*
//! (Koenig and Likhachev, "Adaptive A*", 2005).
//!
//! Each state of the player is the root of a new *round*. If a round has proved that its root needs
//! at least F, then a state that it reached at cost G needs at least F − G, which sharpens the
//! heuristic of later rounds. A way to a goal, once found, stays known too.

use super::graph::{Graph, NEVER, Visit};
use super::open::OpenList;
use super::sliced::{Settled, Situation, SlicedSearch};
use crate::check::{Heuristic, follow};
use crate::limits::{Account, Meter, NodeCounter};
use crate::value::Value;
use crate::{Known, Reason, Stop, Weighted};
use hashbrown::HashMap;
use std::cmp::Reverse;

/// Steps that call no rules are cheap, and this many of them count as one node.
const CHEAP_STEPS_A_NODE: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// The next round has yet to begin.
    Waiting,
    Searching,
    /// The states of this round alone have used up the memory.
    Full,
    /// The graph is being emptied, to make room for the next round.
    Clearing,
}

/// One move of the root.
struct Branch {
    child: u32,
    /// How many open states it leads to. With none, no solution needs it.
    open: u64,
    /// The least distance from a goal that any state after it seems to have.
    estimate: u64,
}

pub(super) struct PuzzleSearch<S: Weighted> {
    graph: Graph<S>,
    open: OpenList,
    phase: Phase,
    root: u32,
    /// For each round, the least that a solution from its root costs. Round 0 stands for none.
    floors: Vec<u64>,
    /// The cost of the best known way from a state to a goal, and its next state.
    ways: HashMap<u32, (u64, u32)>,
    branches: Vec<Branch>,
    cheap_steps: u32,
}

impl<S: Weighted> PuzzleSearch<S> {
    /// The search of a puzzle in which no move costs less than `least_cost`.
    pub(super) fn new(least_cost: u64, account: &Account) -> Self {
        Self {
            graph: Graph::new(least_cost, account),
            open: OpenList::new(account),
            phase: Phase::Waiting,
            root: 0,
            floors: vec![0],
            ways: HashMap::new(),
            branches: Vec::new(),
            cheap_steps: 0,
        }
    }

    fn round(&self) -> usize {
        self.floors.len() - 1
    }

    /// The cost of the best known way from a `node` to a goal.
    fn ceiling(&self, node: u32) -> u64 {
        match &self.graph.nodes[node] {
            known if known.is_goal => 0,
            known if known.has_way => self.ways[&node].0,
            _ => NEVER,
        }
    }

    fn begin(&mut self, at: &Situation<'_, S>) -> Result<(), Reason> {
        self.open.clear();
        self.branches.clear();
        self.floors.push(0);
        self.root = self.graph.add(at.game, at.state.clone())?;
        self.offer(at, self.root, Visit { cost: 0, branch: u32::MAX, ..Visit::NONE })?;
        self.phase = Phase::Searching;
        Ok(())
    }

    /// Records a way to a state, and opens the state if that way is the cheapest yet.
    fn offer(&mut self, at: &Situation<'_, S>, number: u32, visit: Visit) -> Result<(), Reason> {
        let (round, node) = (self.round() as u32, &mut self.graph.nodes[number]);
        if node.visit.round != round {
            let floor = self.floors[node.visit.round as usize];
            let learnt = if floor == NEVER { NEVER } else { floor.saturating_sub(node.visit.cost) };
            node.bound = node.bound.max(learnt);
        } else if node.visit.cost <= visit.cost {
            return Ok(());
        } else if node.visit.is_open {
            self.branches[node.visit.branch as usize].open -= 1;
        }
        let is_open = node.bound != NEVER && !node.is_goal;
        node.visit = Visit { round, is_open, ..visit };
        if is_open {
            let least = visit.cost.saturating_add(node.bound).min(NEVER - 1);
            self.open.push((least, node.bound), number)?;
        }
        if let Some(branch) = self.branches.get_mut(visit.branch as usize).filter(|_| is_open) {
            let unfitness = at.fitness.map(|of| i64::MAX.abs_diff(of(&node.state, at.game.rules)));
            branch.estimate = branch.estimate.min(unfitness.unwrap_or(node.bound));
            branch.open += 1;
        }
        if node.has_way && visit.cost + self.ceiling(number) < self.ceiling(self.root) {
            self.keep_way(number);
        }
        Ok(())
    }

    /// Extends the known way from a `node` back to the root.
    fn keep_way(&mut self, mut node: u32) {
        while node != self.root {
            let parent = self.graph.nodes[node].visit.parent;
            let edges = self.graph.edges_of(parent).unwrap_or_default();
            let moves = edges.map(|edge| self.graph.edges[edge]).filter(|edge| edge.0 == node);
            let cost = self.ceiling(node) + moves.map(|edge| u64::from(edge.1)).min().unwrap_or(0);
            if cost < self.ceiling(parent) {
                self.ways.insert(parent, (cost, node));
                self.graph.nodes[parent].has_way = true;
            }
            node = parent;
        }
    }

    fn expand(&mut self, at: &Situation<'_, S>, parent: u32) -> Result<(), Reason> {
        let from = self.graph.nodes[parent].visit;
        self.graph.nodes[parent].visit.is_open = false;
        if let Some(branch) = self.branches.get_mut(from.branch as usize) {
            branch.open -= 1;
        }
        for edge in self.graph.expand(at.game, parent)? {
            let ((child, cost), mut branch) = (self.graph.edges[edge], from.branch);
            if parent == self.root {
                branch = self.branches.len() as u32;
                self.branches.push(Branch { child, open: 0, estimate: NEVER });
            }
            self.offer(
                at,
                child,
                Visit { cost: from.cost + u64::from(cost), parent, branch, ..from },
            )?;
        }
        Ok(())
    }

    /// Searches until the cost of the root is proved, or is over the budget.
    fn search(
        &mut self,
        at: &Situation<'_, S>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<(), Reason> {
        if self.phase == Phase::Waiting {
            self.begin(at)?;
        }
        loop {
            let (first, ceiling, round) =
                (self.open.first(), self.ceiling(self.root), self.round());
            let floor = self.floors[round].max(first.map_or(NEVER, |first| first.1).min(ceiling));
            self.floors[round] = floor;
            let is_settled = floor >= ceiling || at.budget.is_some_and(|budget| floor > budget);
            let Some((node, _)) = first.filter(|_| !is_settled) else { return Ok(()) };
            let is_open = self.graph.nodes[node].visit.is_open;
            self.count_step(!is_open || self.graph.edges_of(node).is_some(), counter)?;
            self.open.pop();
            self.open.free_some();
            if is_open {
                self.expand(at, node)?;
            }
        }
    }

    /// Empties the graph, a little at a time.
    fn clear(&mut self, counter: &mut NodeCounter<'_>) -> Result<(), Reason> {
        self.open.clear();
        self.branches.clear();
        (self.floors, self.ways) = (vec![0], HashMap::new());
        while self.open.free_some() || self.graph.clear_some() {
            // These steps take far longer than a node, so the counter alone would notice too late.
            counter.meter().check()?;
            counter.tick()?;
        }
        self.phase = Phase::Waiting;
        Ok(())
    }

    fn count_step(&mut self, is_cheap: bool, counter: &mut NodeCounter<'_>) -> Result<(), Reason> {
        if !is_cheap || self.cheap_steps == CHEAP_STEPS_A_NODE {
            counter.tick()?;
        }
        if is_cheap {
            self.cheap_steps = self.cheap_steps % CHEAP_STEPS_A_NODE + 1;
        }
        Ok(())
    }

    /// The result of a round that has ended. Its plan is replayed on the literal rules.
    fn settle(&mut self, at: &Situation<'_, S>) -> Result<Settled<S::Move>, Stop> {
        let cost = self.ceiling(self.root);
        if cost == NEVER || at.budget.is_some_and(|budget| cost > budget) {
            return Ok((Value::Unsolvable, None));
        }
        let (mut chain, mut next) = (Vec::new(), Some(self.root));
        while let Some(node) = next {
            self.graph.nodes[node].bound = self.ceiling(node);
            chain.push(self.graph.nodes[node].state.clone());
            next = self.ways.get(&node).map(|way| way.1);
        }
        let plan = follow(at.game, std::slice::from_ref(at.state), &chain, Heuristic::Used)?;
        Ok((Value::Solved(plan.cost), plan.moves.first().copied()))
    }

    fn known(&self, at: &Situation<'_, S>) -> Known {
        let (floor, ceiling) = (self.floors[self.round()], self.ceiling(self.root));
        match ceiling <= at.budget.unwrap_or(NEVER - 1) {
            true => Known::CostBetween(floor, ceiling),
            false => Known::CostAtLeast(floor),
        }
    }
}

impl<S: Weighted> SlicedSearch<S> for PuzzleSearch<S> {
    fn leave(&mut self) {
        self.phase = match self.phase {
            Phase::Waiting | Phase::Searching => Phase::Waiting,
            Phase::Full | Phase::Clearing => Phase::Clearing,
        };
    }

    fn advance(
        &mut self,
        at: &Situation<'_, S>,
        meter: &Meter<'_>,
    ) -> Result<Settled<S::Move>, Stop> {
        let mut counter = meter.node_counter();
        while self.phase != Phase::Full {
            if self.phase == Phase::Clearing {
                self.clear(&mut counter)?;
            }
            match self.search(at, &mut counter) {
                Ok(()) => return self.settle(at),
                Err(Reason::Memory) if self.round() > 1 => self.phase = Phase::Clearing,
                Err(Reason::Memory) => self.phase = Phase::Full,
                Err(limit) => {
                    meter.prove(self.known(at));
                    return Err(limit.into());
                }
            }
        }
        meter.prove(Known::CostAtLeast(self.floors[self.round()]));
        Err(Reason::Memory.into())
    }

    fn guess(&self, at: &Situation<'_, S>) -> Option<S::Move> {
        let live = self.branches.iter().filter(|branch| branch.open > 0);
        let promising = live.min_by_key(|branch| (branch.estimate, Reverse(branch.open)));
        let known = self.ways.get(&self.root).map(|way| way.1);
        let wanted = &self.graph.nodes[known.or(promising.map(|branch| branch.child))?].state;
        let moves = at.game.legal_moves(at.state);
        let leads_there =
            |&&mv: &&S::Move| at.game.canonical(at.game.play(at.state, mv)) == *wanted;
        moves
            .iter()
            .filter(leads_there)
            .min_by_key(|&&mv| at.state.cost(at.game.rules, mv))
            .copied()
    }
}
