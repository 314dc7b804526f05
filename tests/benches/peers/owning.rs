//! States that own memory, beside `pathfinding` on the very same type.

use crate::measure::{Measure, timed};
use gamesearch::{Limits, Moves, Plan, Puzzle, Report};
use gamesearch_tests::klotski::Tray;
use gamesearch_tests::water_sort::Tubes;
use pathfinding::prelude as peer;

#[derive(Clone, Copy)]
pub(crate) enum Solver {
    Bfs,
    Astar,
    Explore,
    Solutions,
}

/// A search meets a million states up to `canonical`, and a count as many literal ones.
fn level<const PACKED: bool>(solver: Solver) -> Tubes<PACKED> {
    match solver {
        Solver::Explore => Tubes::shuffled(6, 2, 2),
        _ => Tubes::shuffled(10, 3, 1),
    }
}

pub(crate) fn water_sort<const PACKED: bool>(solver: Solver) -> Option<Measure> {
    ours(level::<PACKED>(solver), solver, 1)
}

pub(crate) fn water_sort_on_two_threads() -> Option<Measure> {
    ours(level::<true>(Solver::Bfs), Solver::Bfs, 2)
}

pub(crate) fn water_sort_peer(solver: Solver) -> Option<Measure> {
    theirs(level::<false>(solver), solver)
}

pub(crate) fn klotski<const PACKED: bool>() -> Option<Measure> {
    ours(Tray::<PACKED>::classic(), Solver::Bfs, 1)
}

pub(crate) fn klotski_peer() -> Option<Measure> {
    theirs(Tray::<false>::classic(), Solver::Bfs)
}

fn ours<S: Puzzle<Rules = ()>>(start: S, solver: Solver, threads: usize) -> Option<Measure> {
    let (starts, limits) = (&[start], &Limits::new().threads(threads));
    let length = |report: Report<Option<Plan<S::Move>>>| Some(report.into_outcome().ok()??.cost());
    Some(timed(|| match solver {
        Solver::Bfs => length(gamesearch::bfs(&(), starts, limits)),
        Solver::Astar => length(gamesearch::astar(&(), starts, limits)),
        Solver::Solutions => {
            Some(gamesearch::solutions(&(), starts, limits).into_outcome().ok()??.shortest())
        }
        Solver::Explore => {
            Some(gamesearch::explore(&(), starts, None, limits).into_outcome().ok()?.states())
        }
    }))
}

fn theirs<S: Puzzle<Rules = ()>>(start: S, solver: Solver) -> Option<Measure> {
    let form =
        |state: S| if matches!(solver, Solver::Explore) { state } else { state.canonical(&()) };
    let mut moves = Moves::new();
    let mut children = |state: &S| {
        moves.clear();
        state.moves(&(), &mut moves);
        moves.iter().map(|&mv| form(state.apply(&(), mv))).collect::<Vec<S>>()
    };
    let (start, is_goal) = (form(start), |state: &S| state.is_goal(&()));
    Some(timed(|| match solver {
        Solver::Bfs | Solver::Solutions => {
            Some(peer::bfs(&start, children, is_goal)?.len() as u64 - 1)
        }
        Solver::Astar => {
            let steps = |state: &S| children(state).into_iter().map(|child| (child, 1_u32));
            Some(peer::astar(&start, steps, |_| 0, is_goal)?.1.into())
        }
        Solver::Explore => Some(peer::bfs_reach(start, children).count() as u64),
    }))
}
