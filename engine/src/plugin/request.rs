//! What the command asks of a solver.

use super::link::Link;
use crate::table::format::TableFile;
use crate::{Limits, Meter, Report, Stop};
use std::any::Any;
use std::sync::Arc;

/// How much is wanted beside the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Nothing.
    Value,
    /// The solution, a best line, or a winning move.
    Moves,
    /// Those, and in a game for two the value of every move, or every winning move.
    EveryMove,
}

impl Detail {
    /// How many winning moves are wanted at most.
    pub(crate) fn winning_moves(self) -> usize {
        match self {
            Self::Value => 0,
            Self::Moves => 1,
            Self::EveryMove => usize::MAX,
        }
    }
}

/// How to run a solver.
pub struct Request<'a> {
    /// The solver's name; `None` for the default.
    pub solver: Option<&'a str>,
    /// What it may spend.
    pub limits: Limits,
    /// Whether to ignore the speed hooks.
    pub plain: bool,
    /// How much is wanted.
    pub detail: Detail,
    /// The seed of a randomised solver.
    pub seed: u64,
    /// The depth at which a count of states ends.
    pub max_depth: Option<u64>,
    /// True if states with the same canonical form count as one.
    pub merged: bool,
    /// The solver's in-memory table from the last request, which this one may reuse.
    pub cache: SolverCache,
    /// The tablebase of `--table`, which is asked before the solver runs.
    pub table: Option<TablePart>,
    /// If this is set, the solver need only decide whether the score is above it.
    pub threshold: Option<i32>,
    /// The processes that share the search.
    pub link: Option<&'a mut Link>,
}

impl Request<'_> {
    /// The default solver, with its hooks.
    pub fn new(limits: Limits, detail: Detail) -> Self {
        Self {
            solver: None,
            limits,
            plain: false,
            detail,
            seed: 0,
            max_depth: None,
            merged: false,
            cache: SolverCache::default(),
            table: None,
            threshold: None,
            link: None,
        }
    }

    /// Runs `work` on what is left of the limits of `meter`, in place of this request's own.
    ///
    /// # Errors
    ///
    /// Why `work` stopped, if it did.
    pub fn within<T>(
        &mut self,
        meter: &Meter<'_>,
        work: impl FnOnce(&mut Self) -> Report<T>,
    ) -> Result<T, Stop> {
        meter.delegate(|limits| {
            let own = std::mem::replace(&mut self.limits, limits.clone());
            let report = work(self);
            self.limits = own;
            report
        })
    }
}

/// The part of a saved table that fits the rules of a case.
#[derive(Clone)]
pub struct TablePart {
    pub(crate) file: Arc<TableFile>,
    pub(crate) part: usize,
}

/// A solver's in-memory table, such as a transposition table, kept for the next position with the
/// same rules.
#[derive(Default)]
pub struct SolverCache {
    rules: Option<Arc<dyn Any + Send + Sync>>,
    table: Option<Box<dyn Any + Send>>,
}

impl SolverCache {
    /// Returns true if nothing is kept.
    pub fn is_empty(&self) -> bool {
        self.table.is_none()
    }

    /// Drops the table unless it was made under these rules, or under rules that are `same`.
    pub(crate) fn switch_to<R: Any + Send + Sync>(
        &mut self,
        rules: &Arc<R>,
        same: Option<fn(&R, &R) -> bool>,
    ) {
        let old = self.rules.as_ref().and_then(|old| old.downcast_ref::<R>());
        let is_same =
            |old: &R| std::ptr::eq(old, &**rules) || same.is_some_and(|same| same(old, rules));
        if !old.is_some_and(is_same) {
            *self = Self { rules: Some(rules.clone()), table: None };
        }
    }

    pub(crate) fn get<T: Any + Send>(&mut self, new: impl FnOnce() -> T) -> &mut T {
        let table =
            self.table.take().filter(|table| table.is::<T>()).unwrap_or_else(|| Box::new(new()));
        self.table.insert(table).downcast_mut().expect("the table was just checked to be a T")
    }
}
