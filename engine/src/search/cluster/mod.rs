//! Distributed breadth-first search: one search spread over several processes, on timely dataflow
//! (Murray and others, "Naiad: a timely dataflow system", 2013).
//!
//! Each process owns the states whose hash falls to it, in the same tables as a local search. In
//! each round all processes expand some of their states and exchange the children.
//!
//! The traffic is neither authenticated nor encrypted: use it on trusted networks only.
//!
//! ```no_run
//! # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
//! # use {game::*, gamesearch::Limits};
//! impl gamesearch::Encode for Dial {
//!     const BYTES: usize = 1;
//!     fn encode(&self, bytes: &mut [u8]) { bytes[0] = self.0 as u8 }
//!     fn decode(bytes: &[u8]) -> Self { Dial(bytes[0].into()) }
//! }
//!
//! // Both processes run this, each with its own number.
//! let hosts = ["127.0.0.1:7001".to_owned(), "127.0.0.1:7002".to_owned()];
//! let limits = Limits::new().time(std::time::Duration::from_secs(30));
//! let mut cluster = gamesearch::cluster::Cluster::join(&hosts, 0, &[("input", "28")], &limits)?;
//! let plan = cluster.bfs(&(), &[Dial(28)], &Limits::new()).into_outcome()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `handshake` connects the processes, and `exchange` carries messages between them. `share` stores
// the states that this process owns. `sweep` runs the rounds of the search and reconstructs the
// path.
mod exchange;
mod handshake;
mod share;
mod sweep;

use super::bfs::deepen;
use super::explore::count;
use super::found::{Found, settled_at_once};
use super::layers::Pruning;
use crate::game::Game;
use crate::limits::Meter;
use crate::store::Whole;
use crate::{Census, Encode, GameState, Limits, Packing, Plan, Puzzle, Report, Stop};
use exchange::Exchange;
use handshake::Refusal;
use std::fmt;
use sweep::Sweep;

/// Why a process could not join the others.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct JoinError(Refusal);

/// This process's membership of a cluster. All processes must make the same calls, in the same
/// order.
pub struct Cluster {
    exchange: Exchange,
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cluster(process {} of {})", self.exchange.me, self.exchange.processes)
    }
}

impl Cluster {
    /// Joins as number `process` of the `host:port` addresses in `hosts`, listening on its own only.
    ///
    /// `facts` are named values, such as the input, that must be equal in every process. The call
    /// waits for the others until `limits` run out of time or are cancelled.
    ///
    /// # Errors
    ///
    /// If it cannot listen on its address, a process never arrives, or one has other facts.
    pub fn join(
        hosts: &[String],
        process: usize,
        facts: &[(&str, &str)],
        limits: &Limits,
    ) -> Result<Self, JoinError> {
        handshake::connect(hosts, process, facts, limits)
            .and_then(|sockets| Exchange::over(sockets, process).map_err(Refusal::Network))
            .map(|exchange| Self { exchange })
            .map_err(JoinError)
    }

    /// Distributed [`bfs`](crate::bfs). Every process gets the plan; limits apply to each
    /// separately.
    pub fn bfs<S: Puzzle + Encode>(
        &mut self,
        rules: &S::Rules,
        starts: &[S],
        limits: &Limits,
    ) -> Report<Option<Plan<S::Move>>> {
        Meter::run(limits, |meter| self.search(encoded(rules), starts, meter))
    }

    /// [`bfs`](Self::bfs) for a game with a [`Packing`], whose bytes may have any length.
    pub fn bfs_packed<S: Puzzle>(
        &mut self,
        rules: &S::Rules,
        starts: &[S],
        limits: &Limits,
    ) -> Report<Option<Plan<S::Move>>> {
        Meter::run(limits, |meter| self.search(Game::new(rules), starts, meter))
    }

    pub(crate) fn search<S: Puzzle>(
        &mut self,
        game: Game<'_, S>,
        starts: &[S],
        meter: &Meter<'_>,
    ) -> Found<S> {
        if let Some(found) = settled_at_once(game, starts) {
            return found;
        }
        deepen(game, starts, &mut Sweep::new(&mut self.exchange, game, starts, game, meter)?, meter)
    }

    /// Distributed [`explore`](crate::explore). Every process gets the counts.
    pub fn explore<S: Encode>(
        &mut self,
        rules: &S::Rules,
        starts: &[S],
        max_depth: Option<u64>,
        limits: &Limits,
    ) -> Report<Census> {
        let game = encoded(rules).unmerged();
        Meter::run(limits, |meter| self.count(game, starts, Whole, max_depth, meter))
    }

    /// [`explore`](Self::explore) for a game with a [`Packing`], whose bytes may have any length.
    pub fn explore_packed<S: GameState>(
        &mut self,
        rules: &S::Rules,
        starts: &[S],
        max_depth: Option<u64>,
        limits: &Limits,
    ) -> Report<Census> {
        let game = Game::new(rules).unmerged();
        Meter::run(limits, |meter| self.count(game, starts, Whole, max_depth, meter))
    }

    pub(crate) fn count<S: GameState>(
        &mut self,
        game: Game<'_, S>,
        starts: &[S],
        pruning: impl Pruning<S>,
        max_depth: Option<u64>,
        meter: &Meter<'_>,
    ) -> Result<Census, Stop> {
        count(&mut Sweep::new(&mut self.exchange, game, starts, pruning, meter)?, max_depth, meter)
    }
}

fn encoded<S: Encode>(rules: &S::Rules) -> Game<'_, S> {
    Game::new(rules).with_packing(|| Some(Packing::encoded()))
}
