//! Breadth-first search (Moore, "The shortest path through a maze", 1959).
//!
//! States are visited in layers, by their distance from the starts, so the first goal that is met
//! is a nearest one. How a layer is stored is up to a [`Layers`].

use super::found::{Found, settled_at_once};
use super::layers::{History, Layers, Purpose, RankedLayers, Resident, hashing, sweep};
use crate::check::{Heuristic, follow};
use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::{Known, Limits, Plan, Puzzle, Ranked, Reason, Report};

/// Finds a shortest solution from any of `starts`, or proves that there is none.
///
/// Each state is stored once. It uses `candidates`, `canonical` and `dominance`, and
/// `lower_bound` at the starts and under a horizon. A large search runs on several threads.
/// With a [`WorkDir`](crate::WorkDir) and a [`Packing`](crate::Packing), it goes on to disk when memory runs short.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let report = gamesearch::bfs(&(), &[Dial(28)], &Limits::new());
/// let plan = report.into_outcome()?.expect("the dial can reach 0");
/// assert_eq!(plan.moves(), [1, 1, -10, -10, -10]);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias = "breadth-first search")]
pub fn bfs<S: Puzzle>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Option<Plan<S::Move>>> {
    let game = Game::new(rules);
    game.run(limits, |meter| hashed(game, starts, meter))
}

/// [`bfs`] in two bits a rank and about a byte a state.
///
/// Where the bits do not fit in memory, it hashes states instead.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// impl gamesearch::Ranked for Dial {
///     fn rank_count(_: &()) -> u64 { 100 }
///     fn rank(&self, _: &()) -> u64 { self.0 as u64 }
///     fn unrank(_: &(), rank: u64) -> Self { Dial(rank as i32) }
/// }
///
/// let plan = gamesearch::bfs_ranked(&(), &[Dial(28)], &Limits::new()).into_outcome()?;
/// assert_eq!(plan.unwrap().cost(), 5);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub fn bfs_ranked<S: Puzzle + Ranked>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Option<Plan<S::Move>>> {
    let game = Game::new(rules);
    game.run(limits, |meter| ranked(game, starts, meter))
}

pub(crate) fn hashed<S: Puzzle>(game: Game<'_, S>, starts: &[S], meter: &Meter<'_>) -> Found<S> {
    if let Some(found) = settled_at_once(game, starts) {
        return found;
    }
    search(game, starts, hashing(game, game, meter), meter)
}

pub(crate) fn ranked<S: Puzzle + Ranked>(
    game: Game<'_, S>,
    starts: &[S],
    meter: &Meter<'_>,
) -> Found<S> {
    if let Some(found) = settled_at_once(game, starts) {
        return found;
    }
    let game = game.saved_as_ranks();
    match RankedLayers::new(game, History::Keep, meter) {
        Err(Reason::Memory) => hashed(game, starts, meter),
        layers => search(game, starts, Box::new(layers?), meter),
    }
}

fn search<'a, S: Puzzle + 'a>(
    game: Game<'a, S>,
    starts: &'a [S],
    empty: Box<dyn Resident<S> + 'a>,
    meter: &'a Meter<'a>,
) -> Found<S> {
    let find_goal = goal_finder(game);
    let purpose = &Purpose::Search(Objective::puzzle(), &find_goal);
    sweep(game, starts, game, purpose, empty, meter, &|layers| deepen(game, starts, layers, meter))
}

fn goal_finder<S: Puzzle>(game: Game<'_, S>) -> impl Fn(&[S]) -> Option<usize> {
    move |states| states.iter().position(|state| state.is_goal(game.rules))
}

/// Advances `layers` up to a goal, an empty layer or the horizon. No start may be a goal.
pub(super) fn deepen<S: Puzzle>(
    game: Game<'_, S>,
    starts: &[S],
    layers: &mut dyn Layers<S>,
    meter: &Meter<'_>,
) -> Found<S> {
    let find_goal = goal_finder(game);
    let horizon = S::horizon(game.rules).map(u64::from);
    let saved_widths = layers.saved_widths();
    let mut states: u64 = saved_widths.iter().sum();
    for depth in saved_widths.len() as u64.. {
        states += layers.width();
        meter.note_layer(depth, states);
        let tested_layers = depth + u64::from(!layers.tests_late());
        meter.prove(Known::MovesAtLeast(tested_layers));
        let is_last = layers.width() == 0 || horizon == Some(depth);
        let chain =
            if is_last { layers.finish(&find_goal)? } else { layers.advance(&find_goal)? };
        if let Some(chain) = chain {
            // The heuristic prunes this search only under a horizon.
            let heuristic = if horizon.is_some() { Heuristic::Used } else { Heuristic::Unused };
            return follow(game, starts, &chain, heuristic).map(Some);
        }
        if is_last {
            break;
        }
    }
    Ok(None)
}
