//! ABDADA (Weill, "The ABDADA distributed minimax search algorithm"): several threads on
//! one null-window search.
//!
//! All threads search the same tree and share the transposition table. A thread puts off a move
//! that another is busy with, and mostly finds its answer in the table afterwards.

use super::driver::{Method, Pause, Prober};
use super::null_window::{InProgress, NullWindowSearch};
use crate::game::Game;
use crate::limits::{Meter, WorkerPool};
use crate::search::saved_work::Solver;
use crate::store::TranspositionTable;
use crate::{Stop, TwoPlayer};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A search gets this many nodes on one thread before others join in.
const ALONE: u64 = 1 << 15;
/// After this many nodes, a thread checks whether another has settled its position or wants a pause.
const SLICE: u64 = 1 << 9;
/// The fewest nodes between two pauses, at which threads synchronize and the table may grow.
const LEAST_STINT: u64 = 1 << 15;
/// The most nodes between two pauses, so that the table can be checkpointed.
const MOST_STINT: u64 = 1 << 20;

/// One thread's search. It is aligned so that no two share a cache line.
#[repr(align(128))]
struct Member<S: TwoPlayer>(NullWindowSearch<S>);

/// The [`Method`] that `minimax` gives the driver.
pub(crate) fn alpha_beta<S: TwoPlayer>() -> Method<S> {
    Method {
        solver: Solver::Minimax,
        seen: |score| score,
        new: |game, meter, _| Box::new(Abdada::new(game, meter)),
    }
}

struct Abdada<'a, S: TwoPlayer> {
    game: Game<'a, S>,
    meter: &'a Meter<'a>,
    pool: WorkerPool,
    members: Vec<Member<S>>,
}

impl<'a, S: TwoPlayer> Abdada<'a, S> {
    fn new(game: Game<'a, S>, meter: &'a Meter<'a>) -> Self {
        let pool = WorkerPool::new(meter);
        let members =
            (0..pool.size()).map(|_| Member(NullWindowSearch::new(game, meter))).collect();
        Self { game, meter, pool, members }
    }
}

impl<S: TwoPlayer> Prober<S> for Abdada<'_, S> {
    fn probe(
        &mut self,
        state: &S,
        threshold: i32,
        table: &mut TranspositionTable<S>,
        pause: &mut Pause<'_, S>,
    ) -> Result<i32, Stop> {
        let alone = if self.members.len() == 1 { u64::MAX } else { ALONE };
        let lead = &mut self.members[0].0;
        let first = lead.nodes;
        lead.start(self.game, state, threshold);
        while lead.answer.is_none() && lead.nodes - first < alone {
            let ran = lead.run(
                (self.game, self.meter),
                table.room().min(alone).clamp(SLICE, MOST_STINT),
                &mut table.alone(),
                None,
            );
            table.count_stores(std::mem::take(&mut lead.stores));
            ran?;
            table.grow_if_full(self.meter)?;
            pause(table);
        }
        match lead.answer {
            Some(answer) => Ok(answer),
            None => self.probe_together(state, threshold, table, pause),
        }
    }
}

impl<S: TwoPlayer> Abdada<'_, S> {
    fn probe_together(
        &mut self,
        state: &S,
        threshold: i32,
        table: &mut TranspositionTable<S>,
        pause: &mut Pause<'_, S>,
    ) -> Result<i32, Stop> {
        let busy = InProgress::new();
        for member in &mut self.members[1..] {
            member.0.start(self.game, state, threshold);
        }
        loop {
            if let Some(answer) = self.members.iter().find_map(|member| member.0.answer) {
                return Ok(answer);
            }
            let stint = table.room().clamp(LEAST_STINT, MOST_STINT) / self.members.len() as u64;
            let (is_over, failure) = (AtomicBool::new(false), OnceLock::new());
            self.pool.each(true, &mut self.members, &|_, Member(search)| {
                let last = search.nodes + stint;
                while search.answer.is_none() && search.nodes < last && !is_over.load(Relaxed) {
                    if let Err(stop) =
                        search.run((self.game, self.meter), SLICE, &mut table.shared(), Some(&busy))
                    {
                        failure.get_or_init(|| stop);
                        break;
                    }
                }
                is_over.store(true, Relaxed);
                Ok(())
            })?;
            table.count_stores(
                self.members.iter_mut().map(|member| std::mem::take(&mut member.0.stores)).sum(),
            );
            failure.into_inner().map_or(Ok(()), Err)?;
            table.grow_if_full(self.meter)?;
            pause(table);
        }
    }
}
