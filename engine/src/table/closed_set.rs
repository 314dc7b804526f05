//! The proof of a puzzle's answer: its solution, and every state that is cheaper to reach.
//!
//! If the answer is n, a state that costs g to reach is entered as at least n - g from a goal. That
//! follows from its children's entries, and fails if the state is a goal.

use super::Tabulation;
use super::{Built, reach};
use crate::Reason;
use crate::limits::{Meter, WorkerPool};
use crate::table::format::{Entries, Entry, Index, KeyList, TimedValue, ValueKind};
use hashbrown::HashMap;

/// A solution, by the keys of its states and the cost of each move between them.
pub(crate) struct Path {
    pub(crate) keys: KeyList,
    pub(crate) costs: Vec<u32>,
}

/// The entries that show that `solution` is the cheapest, or that there is none.
pub(crate) fn prove(
    game: Tabulation<'_>,
    starts: &KeyList,
    solution: Option<&Path>,
    meter: &Meter<'_>,
) -> Result<Built, Reason> {
    let bound = match solution {
        Some(path) => path.costs.iter().copied().map(u64::from).sum(),
        None => game.facts().budget.map_or(u64::MAX, |budget| budget.saturating_add(1)),
    };
    let reach::Near { mut set, spent, is_cut } =
        reach::near(game, starts, bound, &WorkerPool::new(meter), meter)?;
    let mut ways = HashMap::new();
    if let Some(Path { keys, costs }) = solution {
        let mut worth = TimedValue::ZERO;
        for at in (0..keys.len()).rev() {
            worth = costs.get(at).map_or(worth, |&cost| ValueKind::Cost.before(worth, cost));
            ways.entry(set.intern(keys.get(at), meter)?).or_insert(worth);
        }
    }
    let entry = |state: usize| Entry {
        low: ways.get(&state).copied().unwrap_or(TimedValue::WORST),
        high: match spent.get(state) {
            None => TimedValue::ZERO,
            Some(_) if !is_cut && solution.is_none() => TimedValue::WORST,
            Some(spent) => TimedValue::of_cost(bound - spent),
        },
    };
    Ok(Built { entries: Entries::of(Index::Hashed(set), &entry, meter)?, is_whole: false })
}
