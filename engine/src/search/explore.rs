//! State-space enumeration: a [breadth-first search](super::bfs) with no goal, as in Korf and
//! Schultze, "Large-scale parallel breadth-first search", 2005.
//!
//! It visits every reachable state once, and counts the states at each distance from the starts.

use super::layers::{History, Layers, Pruning, Purpose, RankedLayers, hashing, sweep};
use crate::game::Game;
use crate::limits::Meter;
use crate::store::Whole;
use crate::{GameState, Known, Limits, Ranked, Reason, Report, Stop};

/// How many states lie at each distance from the starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias("state count", "layer sizes", "depth histogram"))]
pub struct Census {
    pub(crate) layers: Vec<u64>,
}

impl Census {
    /// The number of states at each depth, from 0.
    pub fn layers(&self) -> &[u64] {
        &self.layers
    }

    /// The number of reachable states, the starts included.
    pub fn states(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The most moves that any state needs.
    pub fn depth(&self) -> u64 {
        self.layers.len().saturating_sub(1) as u64
    }
}

/// Counts the states within `max_depth` moves of `starts`, or all if that is `None`.
///
/// It counts the literal game: no hook merges or prunes, and play goes on through goals.
/// With a [`WorkDir`](crate::WorkDir) and a [`Packing`](crate::Packing), it goes on to disk when memory runs short.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let census = gamesearch::explore(&(), &[Dial(0)], None, &Limits::new()).into_outcome()?;
/// assert_eq!((census.states(), census.depth()), (100, 9));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub fn explore<S: GameState>(
    rules: &S::Rules,
    starts: &[S],
    max_depth: Option<u64>,
    limits: &Limits,
) -> Report<Census> {
    let game = Game::new(rules).unmerged();
    game.run(limits, |meter| hashed(game, starts, Whole, max_depth, meter))
}

/// [`explore`], with the states that [`canonical`](GameState::canonical) merges counted as one.
pub fn explore_merged<S: GameState>(
    rules: &S::Rules,
    starts: &[S],
    max_depth: Option<u64>,
    limits: &Limits,
) -> Report<Census> {
    let game = Game::new(rules).only_canonical();
    game.run(limits, |meter| hashed(game, starts, Whole, max_depth, meter))
}

/// [`explore`] in two bits a rank, and about a byte for each state of the widest layer.
///
/// Where the bits do not fit in memory, it hashes states instead.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// # impl gamesearch::Ranked for Dial {
/// #     fn rank_count(_: &()) -> u64 { 100 }
/// #     fn rank(&self, _: &()) -> u64 { self.0 as u64 }
/// #     fn unrank(_: &(), rank: u64) -> Self { Dial(rank as i32) }
/// # }
/// let near = gamesearch::explore_ranked(&(), &[Dial(0)], Some(2), &Limits::new());
/// assert_eq!(near.into_outcome()?.layers(), [1, 4, 8]);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub fn explore_ranked<S: Ranked>(
    rules: &S::Rules,
    starts: &[S],
    max_depth: Option<u64>,
    limits: &Limits,
) -> Report<Census> {
    let game = Game::new(rules).unmerged();
    game.run(limits, |meter| ranked(game, starts, max_depth, meter))
}

pub(crate) fn hashed<S: GameState>(
    game: Game<'_, S>,
    starts: &[S],
    pruning: impl Pruning<S>,
    max_depth: Option<u64>,
    meter: &Meter<'_>,
) -> Result<Census, Stop> {
    let (purpose, empty) = (&Purpose::Count(max_depth), hashing(game, pruning, meter));
    sweep(game, starts, pruning, purpose, empty, meter, &|layers| count(layers, max_depth, meter))
}

pub(crate) fn ranked<S: Ranked>(
    game: Game<'_, S>,
    starts: &[S],
    max_depth: Option<u64>,
    meter: &Meter<'_>,
) -> Result<Census, Stop> {
    let (game, purpose) = (game.saved_as_ranks(), &Purpose::Count(max_depth));
    let count = |layers: &mut dyn Layers<S>| count(layers, max_depth, meter);
    match RankedLayers::new(game, History::Drop, meter) {
        Err(Reason::Memory) => hashed(game, starts, Whole, max_depth, meter),
        empty => sweep(game, starts, Whole, purpose, Box::new(empty?), meter, &count),
    }
}

/// Lists the widths of `layers` until one is empty or `max_depth` is reached.
pub(super) fn count<S>(
    layers: &mut dyn Layers<S>,
    max_depth: Option<u64>,
    meter: &Meter<'_>,
) -> Result<Census, Stop> {
    // This is not charged to the budget, since a sweep may hold all of that before it spills to
    // disk.
    let mut widths = layers.saved_widths();
    let mut states: u64 = widths.iter().sum();
    while let width @ 1.. = layers.width() {
        widths.push(width);
        states += width;
        meter.prove(Known::StatesAtLeast(states));
        meter.note_layer(widths.len() as u64 - 1, states);
        if max_depth == Some(widths.len() as u64 - 1) {
            break;
        }
        layers.advance(&|_| None)?;
    }
    Ok(Census { layers: widths })
}
