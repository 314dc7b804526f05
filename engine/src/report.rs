//! What a solver returns: a proved answer or the reason that there is none yet, and statistics.

use std::fmt;
use std::time::Duration;

/// The outcome of a search, and its statistics.
///
/// The outcome is `Ok` only with an answer. For an exact puzzle solver `T` is `Option<Plan>`, in
/// which `None` is a proof that there is no solution. A search that ended early is `Err`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Report<T> {
    pub(crate) outcome: Result<T, Stop>,
    pub(crate) stats: Stats,
}

impl<T> Report<T> {
    /// The answer.
    ///
    /// # Errors
    ///
    /// Why the search stopped, if it did.
    pub fn outcome(&self) -> Result<&T, &Stop> {
        self.outcome.as_ref()
    }

    /// Like [`outcome`](Self::outcome), by value.
    ///
    /// # Errors
    ///
    /// Why the search stopped, if it did.
    pub fn into_outcome(self) -> Result<T, Stop> {
        self.outcome
    }

    /// The work done.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Converts the answer, and keeps the rest.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Report<U> {
        Report { outcome: self.outcome.map(convert), stats: self.stats }
    }

    /// Adds `packing_advice`, if there is any, to a stop at the memory limit.
    pub(crate) fn advised(mut self, packing_advice: Option<&'static str>) -> Self {
        if let Err(stop @ Stop { reason: Reason::Memory, .. }) = &mut self.outcome {
            stop.packing_advice = stop.packing_advice.or(packing_advice);
        }
        self
    }

    /// Converts the answer, or turns it into a stop.
    pub(crate) fn and_then<U>(self, convert: impl FnOnce(T) -> Result<U, Stop>) -> Report<U> {
        Report { outcome: self.outcome.and_then(convert), stats: self.stats }
    }
}

/// The report of work that took no search, such as a formula.
impl<T> From<Result<T, Stop>> for Report<T> {
    fn from(outcome: Result<T, Stop>) -> Self {
        Self { outcome, stats: Stats::default() }
    }
}

/// The work that a search has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
    pub(crate) memory: u64,
    pub(crate) disk: u64,
    pub(crate) peak_disk: u64,
    pub(crate) depth: u64,
    pub(crate) states: u64,
}

impl Stats {
    /// The number of states that were expanded.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The elapsed wall-clock time.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The most bytes that the search's tables held at once.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The bytes that the search now has in its [`WorkDir`](crate::WorkDir).
    pub fn disk(&self) -> u64 {
        self.disk
    }

    /// The most bytes that it had there at once.
    pub fn peak_disk(&self) -> u64 {
        self.peak_disk
    }

    /// The depth of the last whole layer of a breadth-first search; 0 for other solvers.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// The states in that layer and those before it; 0 for other solvers.
    pub fn states(&self) -> u64 {
        self.states
    }
}

/// Moves that lead from a start to a goal. They have been replayed on the literal rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan<M> {
    pub(crate) start: usize,
    pub(crate) moves: Vec<M>,
    pub(crate) cost: u64,
    pub(crate) lower_bound: u64,
    pub(crate) optimal: bool,
}

impl<M> Plan<M> {
    /// A plan that is proved cheapest.
    pub(crate) fn optimal(start: usize, moves: Vec<M>, cost: u64) -> Self {
        Self { start, moves, cost, lower_bound: cost, optimal: true }
    }

    /// The same plan, where all that is proved is that no solution costs less than `bound`.
    pub(crate) fn bounded_by(self, bound: u64) -> Self {
        Self { lower_bound: bound.min(self.cost), optimal: bound >= self.cost, ..self }
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[M] {
        &self.moves
    }

    /// The index of the start state that the moves begin at.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The total cost: for a [`Puzzle`](crate::Puzzle), the number of moves.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Returns true if it is proved that no solution costs less.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// It is proved that no solution costs less than this.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }
}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The time limit was reached.
    #[error("the time limit was reached")]
    Time,
    /// The node limit was reached.
    #[error("the node limit was reached")]
    Nodes,
    /// The memory limit was reached.
    #[error("the memory limit was reached")]
    Memory,
    /// The search was cancelled.
    #[error("the search was cancelled")]
    Cancelled,
    /// Play can return to an earlier state, which this solver cannot value.
    #[error("the game has a cycle, so it needs the retrograde solver")]
    Cycle,
    /// An incomplete solver, such as `evolve`, found no plan.
    #[error("no plan was found, which does not prove that there is none")]
    GaveUp,
    /// The line found does not replay, so a hook breaks its contract.
    #[error("the line found does not replay, so a speed hook is wrong")]
    UnsoundHook,
    /// A state has more moves than can be listed.
    #[error("this position has too many moves to list")]
    TooManyMoves,
    /// Another process of the same search failed or stopped.
    #[error("the search lost one of its processes")]
    Cluster,
    /// A custom solver returned moves that do not replay, or that have another cost than it said.
    #[error("the solver's moves do not replay")]
    FalsePlan,
    /// A state could not be turned into bytes, or its bytes did not give it back.
    #[error(
        "a state does not come back from its bytes, so its packing is wrong. With serde, no field \
        may be skipped, flattened or untagged, since postcard stores every field in a fixed order"
    )]
    Packing,
    /// A file in the work folder could not be written or read, as on a full disk.
    #[error("the work folder failed")]
    Disk,
    /// A saved tablebase or pattern database cannot be read or written, or was made for other
    /// rules.
    #[error("the table cannot be used")]
    Table,
    /// An entry of a table or proof does not follow from the rules.
    #[error("the table is not sound")]
    FalseTable,
    /// An answer fails its proof, or its plan shows that the heuristic overestimates.
    #[error("the answer fails a check on the literal rules, so a hook or the solver is wrong")]
    Refuted,
    /// A name is not one of a level's [`Mechanics`](crate::Mechanics).
    #[error("the level has no such mechanic")]
    UnknownMechanic,
}

/// What a search has proved so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Known {
    /// Nothing yet.
    #[default]
    Nothing,
    /// Every solution has at least this many moves.
    MovesAtLeast(u64),
    /// Every solution costs at least this much.
    CostAtLeast(u64),
    /// The score lies between these two, inclusive.
    ScoreBetween(i32, i32),
    /// There are at least this many reachable states.
    StatesAtLeast(u64),
    /// The values of this many single heaps, from 0 up, are known.
    HeapsBelow(u64),
    /// No solution costs less than the first, and one has been found that costs the second.
    CostBetween(u64, u64),
}

impl Known {
    /// The least and the most that the length, cost, score or number of states can be, as far as
    /// that is proved.
    pub fn bounds(self) -> (Option<i128>, Option<i128>) {
        let finite = |score: i32| (score.unsigned_abs() < i32::MAX as u32).then_some(score.into());
        match self {
            Self::Nothing | Self::HeapsBelow(_) => (None, None),
            Self::MovesAtLeast(least) | Self::CostAtLeast(least) | Self::StatesAtLeast(least) => {
                (Some(least.into()), None)
            }
            Self::CostBetween(least, most) => (Some(least.into()), Some(most.into())),
            Self::ScoreBetween(low, high) => (finite(low), finite(high)),
        }
    }
}

impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Nothing | Self::MovesAtLeast(0) | Self::CostAtLeast(0) => {
                f.write_str("nothing is proved yet")
            }
            Self::MovesAtLeast(2) => f.write_str("no solution within 1 move"),
            Self::MovesAtLeast(moves) => write!(f, "no solution within {} moves", moves - 1),
            Self::CostAtLeast(cost) => write!(f, "no solution costs less than {cost}"),
            Self::CostBetween(least, best) => write!(f, "{best}; at least {least}"),
            Self::ScoreBetween(low, high) => write!(f, "the score is between {low} and {high}"),
            Self::StatesAtLeast(states) => write!(f, "at least {states} states are reachable"),
            Self::HeapsBelow(heaps) => write!(f, "heaps below {heaps} are known"),
        }
    }
}

/// A search that ended without an answer. It says nothing about whether there is a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    reason: Reason,
    pub(crate) known: Known,
    pub(crate) detail: Option<String>,
    packing_advice: Option<&'static str>,
}

impl Stop {
    pub(crate) fn explained(reason: Reason, detail: String) -> Self {
        Self { detail: Some(detail), ..reason.into() }
    }

    /// The detailed message if there is one, or else the reason's general text.
    pub(crate) fn cause(&self) -> String {
        self.detail.clone().unwrap_or_else(|| self.reason.to_string())
    }

    /// Why the search ended.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// What it had proved by then.
    pub fn known(&self) -> Known {
        self.known
    }
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self { reason, known: Known::Nothing, detail: None, packing_advice: None }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.detail, self.reason) {
            (Some(detail), reason) => write!(f, "{reason}: {detail}"),
            (
                None,
                reason @ (Reason::GaveUp
                | Reason::UnsoundHook
                | Reason::TooManyMoves
                | Reason::Packing
                | Reason::Refuted),
            ) => {
                write!(f, "{reason}")
            }
            (None, reason) => write!(f, "{reason}; {}", self.known),
        }?;
        if let Some(advice) = self.packing_advice {
            write!(f, ". The states own memory, and would take less packed: {advice}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Stop {}
