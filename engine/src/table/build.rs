//! Solves every reachable state, by whichever method suits the game.

use super::Tabulation;
use super::backward::Backward;
use super::backward::Parents;
use super::walker::Solving;
use super::{post_order, reach, sweeps};
use crate::Reason;
use crate::limits::{Meter, WorkerPool};
use crate::table::format::{Entries, Entry, Index, KeyList, TimedValue, ValueKind, Values};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Edges are always stored if there are at most this many, plus two for each state.
const FEW_EDGES: u64 = 1 << 22;
/// A game that needs more sweeps is so deep that its edges are stored after all, if they fit.
const MANY_SWEEPS: u64 = 256;

pub(crate) struct Built {
    pub(crate) entries: Entries,
    /// Whether every reachable state has an exact entry.
    pub(crate) is_whole: bool,
}

pub(crate) fn build(
    game: Tabulation<'_>,
    starts: &KeyList,
    meter: &Meter<'_>,
) -> Result<Built, Reason> {
    build_within(game, starts, game.facts().budget, meter)
}

/// The table of the states that cost at most `budget` to reach.
pub(crate) fn build_within(
    game: Tabulation<'_>,
    starts: &KeyList,
    budget: Option<u64>,
    meter: &Meter<'_>,
) -> Result<Built, Reason> {
    let (kind, pool) = (game.kind, &WorkerPool::new(meter));
    let solve = |index: Index, is_cut: bool| {
        let job = Solving { game, kind, index: &index, is_cut, pool, meter };
        let values = solve(&job)?;
        Ok::<_, Reason>(Entries::new(index, values, Entry::exact(kind.endless())))
    };
    let Some(bound) = budget.map(|budget| budget.saturating_add(1)) else {
        return Ok(Built {
            entries: solve(reach::all(game, starts, pool, meter)?, false)?,
            is_whole: true,
        });
    };
    let reach::Near { set, spent, is_cut } = reach::near(game, starts, bound, pool, meter)?;
    let mut entries = solve(Index::Hashed(set), is_cut)?;
    if is_cut {
        // A solution that leaves these states costs at least what is left of the bound.
        let entry = |state: usize, inside: Entry| Entry {
            high: inside.high.max(TimedValue::of_cost(bound - spent[state])),
            ..inside
        };
        entries = entries.map(&entry, meter)?;
    }
    Ok(Built { entries, is_whole: !is_cut })
}

fn solve(job: &Solving<'_>) -> Result<Values, Reason> {
    let fill = |solve: &mut dyn FnMut(&Values) -> Result<(), Reason>| {
        Values::filled_by(job.index.len(), job.meter, solve)
    };
    let may_have_cycles = matches!(job.kind, ValueKind::Cost | ValueKind::Outcome);
    if may_have_cycles && job.game.facts().retracts {
        return fill(&mut |values| Backward::solve(job, values, None));
    }
    if job.kind != ValueKind::Cost {
        match fill(&mut |values| post_order::solve(job, values)) {
            Err(Reason::Cycle) if may_have_cycles => {}
            solved => return solved,
        }
    }
    let (edges, only_label) = survey(job)?;
    let has_few_edges = edges <= FEW_EDGES + 2 * job.index.len() as u64;
    let first_sweeps = if has_few_edges { 0 } else { MANY_SWEEPS };
    let has_unit_costs = only_label == Some(1);
    fill(&mut |values| {
        if sweeps::solve(job, values, 0..first_sweeps, has_unit_costs)? {
            return Ok(());
        }
        match Parents::list(job, edges, only_label) {
            Ok(parents) => Backward::solve(job, values, Some(&parents)),
            Err(Reason::Memory) => {
                sweeps::solve(job, values, first_sweeps..u64::MAX, has_unit_costs).map(drop)
            }
            Err(reason) => Err(reason),
        }
    })
}

/// Counts all moves, and returns their label too if all have the default one.
fn survey(job: &Solving<'_>) -> Result<(u64, Option<u32>), Reason> {
    let usual = u32::from(job.kind == ValueKind::Cost);
    let (edges, has_others) = (AtomicU64::new(0), AtomicBool::new(false));
    job.pool.in_chunks(&mut job.walkers(), job.index.len(), &|walker, states| {
        let (mut moves, mut are_usual) = (0, true);
        for state in states {
            moves += walker.expand(state)?.moves as u64;
            are_usual &= walker.steps.labels.iter().all(|&label| label == usual);
        }
        edges.fetch_add(moves, Relaxed);
        has_others.fetch_or(!are_usual, Relaxed);
        Ok(())
    })?;
    Ok((edges.into_inner(), (!has_others.into_inner()).then_some(usual)))
}
