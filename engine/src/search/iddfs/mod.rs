//! Iterative deepening, and IDA* (Korf, "Depth-first iterative-deepening: an optimal admissible
//! tree search", 1985).
//!
//! Each pass is a depth-first search that drops a state once its depth plus the heuristic exceeds
//! a bound. The bound rises from pass to pass, so the first solution is a shortest one.
//!
//! A pass has two traversals. One keeps a visited table, which prunes transpositions and can prove
//! a cyclic puzzle unsolvable. The other has no table, is many times faster per node, and runs in
//! parallel. Every pass starts with the table. If that prunes little, the fast traversal takes
//! over, and the other keeps a small share of the steps in case it finishes first. Both find the
//! first shortest solution in move order.
//!
//! Only the fast traversal uses [`Puzzle::redundant`]. Together with a table or with `candidates`,
//! it could lose every shortest solution (Burch and Holte, "Automatic move pruning revisited", 2012).
//!
//! `walk` is the depth-first loop, and `wide` its form for puzzles with many moves. `pass` chooses the
//! traversal, by a `sample` of play. `visited` is the table, and
//! `bounds` is the checkpoint between passes.

mod bounds;
mod pass;
mod sample;
mod visited;
mod walk;
mod wide;

use super::found::{Found, settled_at_once};
use crate::check::{Heuristic, replayed_plan};
use crate::game::Game;
use crate::limits::{Meter, WorkerPool};
use crate::persist::Log;
use crate::{Known, Limits, Plan, Puzzle, Reason, Report, UNREACHABLE};
use bounds::Bounds;
use pass::Pass;
use std::sync::OnceLock;
use visited::VisitedTable;
use walk::End;

/// Finds a shortest solution from any of `starts` in little memory, or proves that there is none.
///
/// With a [`lower_bound`](Puzzle::lower_bound) this is IDA*. It uses every hook of [`Puzzle`], and
/// `candidates` and `canonical`. Its table is only a cache: when memory runs out, it goes on.
/// With a [`WorkDir`](crate::WorkDir), a later run begins after the last whole pass.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let plan = gamesearch::iddfs(&(), &[Dial(50), Dial(89)], &Limits::new()).into_outcome()?.unwrap();
/// assert_eq!((plan.start(), plan.moves()), (1, &[1, 10][..]));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("IDA*", "ida_star", "iterative deepening"))]
pub fn iddfs<S: Puzzle>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Option<Plan<S::Move>>> {
    Meter::run(limits, |meter| search(Game::new(rules), starts, meter))
}

pub(crate) fn search<S: Puzzle>(game: Game<'_, S>, starts: &[S], meter: &Meter<'_>) -> Found<S> {
    if let Some(found) = settled_at_once(game, starts) {
        return found;
    }
    let (bounds, log) = Bounds::open(game, starts, meter)?;
    let found = deepen(game, starts, bounds, log.as_ref(), meter);
    log.inspect(|log| log.close(found.is_ok()));
    found
}

fn deepen<S: Puzzle>(
    game: Game<'_, S>,
    starts: &[S],
    mut known: Bounds,
    mut log: Option<&Log<'_>>,
    meter: &Meter<'_>,
) -> Found<S> {
    let pool = WorkerPool::new(meter);
    let mut visited = VisitedTable::new(game, meter);
    let (style, mut has_raced) = (&OnceLock::new(), false);
    let horizon = S::horizon(game.rules).unwrap_or(UNREACHABLE).min(UNREACHABLE - 1);
    loop {
        let nodes = meter.stats().nodes;
        game.sharpen_bound(known.nodes, &meter.side_limits());
        let estimates = starts.iter().map(|start| game.lower_bound(start));
        let floor = known.floor.max(estimates.min().unwrap_or(UNREACHABLE));
        known.floor = floor;
        meter.prove(Known::MovesAtLeast(floor.into()));
        let bound = match known.best {
            // The bound rose by more than one, so the plan found may not be shortest. It often is,
            // and one pass just below its length would prove that.
            Some(length) if floor < length && std::mem::take(&mut known.hopes_for_best) => {
                length - 1
            }
            Some(length) => floor.midpoint(length),
            None if floor > horizon => return Ok(None),
            None => floor.saturating_add(known.stride - 1).min(horizon),
        };
        let pass = Pass { game, starts, bound, style, meter, pool: &pool };
        match pass.run(&mut visited, &mut has_raced)? {
            End::Found(line) if line.moves.len() <= floor as usize => {
                return replayed_plan(game, (starts, line.start), line.moves, Heuristic::Used)
                    .map(Some);
            }
            End::Found(line) => known.best = Some(line.moves.len() as u32),
            End::Cut(next) if known.best.is_some_and(|length| next > length) => {
                return Err(Reason::UnsoundHook.into());
            }
            End::Cut(next) => known.floor = next,
        }
        // Where passes hardly grow, as in a corridor, one more move a pass would be quadratic.
        let work = meter.stats().nodes - nodes;
        if bound >= 64 && work < known.last_work + known.last_work / 2 {
            known.stride = known.stride.saturating_mul(2);
        }
        known.nodes += work;
        known.last_work = work;
        log = log.filter(|log| {
            known.save(log).map_err(|why| log.saved_search.note_unsaved(why)).is_ok()
        });
    }
}
