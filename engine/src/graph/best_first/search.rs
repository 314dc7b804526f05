//! The search itself. It advances a step at a time, so that several can take turns.

use super::Policy;
use super::novelty::Novelty;
use super::open::{ESTIMATE_BITS, Entry, OpenList};
use super::space::{Child, Planner, SearchSpace, Wanted};
use crate::Reason;
use crate::limits::NodeCounter;
use crate::store::BudgetedVec;

/// The puzzle may strengthen its heuristic after this many nodes, and whenever the count doubles.
const FIRST_SHARPENING: u64 = 1 << 11;

/// The cheapest way to a state so far. A start is its own parent.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Route {
    cost: u64,
    parent: u32,
    is_open: bool,
}

/// The result of one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Went,
    /// The step found and stored a plan with this cost.
    Found(u64),
    /// No state is left to expand.
    Ended,
}

pub(crate) struct BestFirst<'a> {
    policy: Policy,
    /// Whether a state is reopened when a cheaper path to it is found.
    reopens: bool,
    space: Box<dyn SearchSpace + 'a>,
    routes: BudgetedVec<Route>,
    open: OpenList,
    /// What is left of a beam's layer, the best last. Its open list holds the next layer.
    layer: BudgetedVec<Entry>,
    has_dropped_states: bool,
    novelty: Novelty,
    bytes: Vec<u8>,
    children: Vec<Child>,
    /// Only plans that cost less than this are wanted.
    ceiling: u64,
    /// A goal below the ceiling that no step has reported yet.
    goal: Option<u32>,
    /// No solution costs less than this, unless it reaches the ceiling.
    floor: u64,
    nodes: u64,
}

impl<'a> BestFirst<'a> {
    pub(crate) fn new(planner: &Planner<'a>, policy: Policy, ceiling: u64) -> Result<Self, Reason> {
        let account = planner.meter.account();
        let mut search = Self {
            policy,
            // A greedy search would reopen states over and over, and only a ceiling makes it need to.
            reopens: !policy.ignores_cost() || ceiling != u64::MAX,
            space: (planner.new_space)(policy.wanted()),
            routes: BudgetedVec::new(account),
            open: OpenList::new(account),
            layer: BudgetedVec::new(account),
            has_dropped_states: false,
            novelty: Novelty::new(account),
            bytes: Vec::new(),
            children: Vec::new(),
            ceiling,
            goal: None,
            floor: u64::MAX,
            nodes: 0,
        };
        let mut starts = Vec::new();
        search.space.starts(&mut starts)?;
        for start in &starts {
            let bound = search.space.rate(start.state, Wanted::Bound)?.bound;
            search.floor = search.floor.min(bound.unwrap_or(u64::MAX));
            search.offer(start, (start.state, 0), None)?;
        }
        if policy == Policy::NearPlan {
            let mut line = Vec::new();
            search.space.best_line(&mut line)?;
            for (before, child) in line.iter().zip(line.iter().skip(1)) {
                search.offer(child, search.route_from(before.state), None)?;
            }
        }
        Ok(search)
    }

    /// A lower bound on the cost of any solution.
    pub(crate) fn lower_bound(&self) -> u64 {
        self.floor.min(self.ceiling)
    }

    /// Returns true if it has met states with different features.
    pub(crate) fn has_features(&self) -> bool {
        self.open.queue_count() > 1
    }

    /// Makes it look only for plans that cost less than `ceiling`.
    pub(crate) fn lower_ceiling(&mut self, ceiling: u64) {
        self.ceiling = self.ceiling.min(ceiling);
    }

    /// Expands one state, unless there is a plan to report.
    pub(crate) fn step(&mut self, counter: &mut NodeCounter<'_>) -> Result<Step, Reason> {
        if let Some(goal) = self.goal.take()
            && self.routes[goal as usize].cost < self.ceiling
        {
            self.ceiling = self.space.keep_plan(&self.chain_to(goal))?;
            return Ok(Step::Found(self.ceiling));
        }
        let Some(entry) = self.next_entry()? else {
            if !self.has_dropped_states && (self.reopens || self.ceiling == u64::MAX) {
                self.floor = u64::MAX;
            }
            return Ok(Step::Ended);
        };
        if self.policy == Policy::Cheapest {
            self.floor = self.floor.max(entry.rank);
            if self.floor >= self.ceiling {
                return Ok(Step::Ended);
            }
        }
        counter.tick()?;
        self.nodes += 1;
        if self.nodes >= FIRST_SHARPENING && self.nodes.is_power_of_two() {
            self.space.sharpen_bound();
        }
        let route = self.route_from(entry.state);
        if self.policy.wanted() != Wanted::Bound
            && !self.may_gain(route.1, self.space.rate(entry.state, Wanted::Bound)?.bound)
        {
            return Ok(Step::Went);
        }
        let mut children = std::mem::take(&mut self.children);
        children.clear();
        self.space.expand(entry.state, &mut children)?;
        for child in &children {
            self.offer(child, route, Some(entry))?;
        }
        self.children = children;
        Ok(Step::Went)
    }

    /// Takes the first state that is still open off the list.
    fn next_entry(&mut self) -> Result<Option<Entry>, Reason> {
        loop {
            let entry = match self.policy {
                Policy::Beam(_, width) => self.next_in_beam(width)?,
                _ => self.open.pop(),
            };
            let Some(entry) = entry else { return Ok(None) };
            if std::mem::take(&mut self.routes[entry.state as usize].is_open) {
                return Ok(Some(entry));
            }
        }
    }

    fn next_in_beam(&mut self, width: usize) -> Result<Option<Entry>, Reason> {
        if self.layer.is_empty() {
            for entry in std::iter::from_fn(|| self.open.pop()).take(width) {
                self.layer.push(entry)?;
            }
            self.layer.reverse();
            self.has_dropped_states |= self.open.clear();
        }
        Ok(self.layer.pop())
    }

    fn route_from(&self, state: u32) -> (u32, u64) {
        (state, self.routes[state as usize].cost)
    }

    fn may_gain(&self, cost: u64, bound: Option<u64>) -> bool {
        let least = bound.map(|bound| cost.saturating_add(bound).min(u64::MAX - 1));
        least.is_some_and(|least| least < self.ceiling)
    }

    /// Records the path to `child` from a `parent` reached at cost `spent`, if it is the cheapest
    /// yet.
    #[inline]
    fn offer(
        &mut self,
        child: &Child,
        (parent, spent): (u32, u64),
        parent_entry: Option<Entry>,
    ) -> Result<(), Reason> {
        let (state, cost) = (child.state, spent + u64::from(child.cost));
        match self.routes.get_mut(state as usize) {
            None => self.routes.push(Route { cost, parent, is_open: false })?,
            Some(old) if old.cost <= cost => return Ok(()),
            Some(old) => *old = Route { cost, parent, ..*old },
        }
        let rating = match child.rating {
            Some(rating) => rating,
            None if self.reopens => self.space.rate(state, self.policy.wanted())?,
            None => return Ok(()),
        };
        if rating.is_goal {
            if self.goal.is_none_or(|other| cost < self.routes[other as usize].cost) {
                self.goal = Some(state);
            }
        } else if self.may_gain(cost, rating.bound) {
            self.routes[state as usize].is_open = true;
            let mut entry = self.policy.entry(parent_entry, (state, cost), rating);
            if let Policy::Width(_) = self.policy {
                self.space.pack(state, &mut self.bytes)?;
                let seen = self.novelty.count((entry.rank, rating.features), &self.bytes)?;
                entry.rank |= u64::from(seen) << ESTIMATE_BITS;
            }
            self.open.push(rating.features, entry)?;
        }
        Ok(())
    }

    fn chain_to(&self, last: u32) -> Vec<u32> {
        let parent =
            |&state: &u32| Some(self.routes[state as usize].parent).filter(|&up| up != state);
        let mut chain: Vec<u32> = std::iter::successors(Some(last), parent).collect();
        chain.reverse();
        chain
    }
}
