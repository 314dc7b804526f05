//! Finds the saved work of a search.

use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::verify::fingerprint::{FULL_SAMPLE, fingerprint};
use crate::work::Job;
use crate::{GameState, Reason};
use std::fmt::Debug;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The solvers that save their work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Solver {
    Bfs,
    /// With its greatest depth.
    Explore(Option<u64>),
    Iddfs,
    Minimax,
    Dfpn,
    Grundy,
}

/// The search's claim on its work folder, if it has one and can use it.
#[inline(never)]
pub(super) fn claim<'a, S: GameState + 'a>(
    solver: Solver,
    game: Game<'a, S>,
    objective: Option<Objective<S>>,
    starts: &[S],
    meter: &Meter<'_>,
) -> Result<Option<Arc<Job<'a>>>, Reason> {
    let (Some((dir, about)), Some(first)) = (meter.limits().work(), starts.first()) else {
        return Ok(None);
    };
    let packer = game.packer();
    let packing = match &packer {
        Some(packer) => packer.name(),
        None if solver == Solver::Iddfs => "none",
        None => {
            dir.note_unable(&format!(
                "the states have no bytes, so a search cannot be saved or go on to disk: {}",
                game.packing_advice()
            ));
            return Ok(None);
        }
    };
    let mut search = Digest::of(solver, packing, game.is_plain(), game.is_misere(), about);
    for start in starts {
        let Some(packer) = &packer else {
            search.add_text(start);
            continue;
        };
        let mut bytes = Vec::new();
        packer.pack(start, &mut bytes)?;
        if packer.unpack(&bytes)? != *start {
            return Err(Reason::Packing);
        }
        search.add(&bytes);
    }
    let first = first.clone();
    let sample = Box::new(move || fingerprint(game, objective, &first, FULL_SAMPLE));
    Ok(Some(Job::claim(dir, search.0, sample, Arc::clone(meter.disk()))))
}

/// The digest of a search. It is part of the format of work folders.
struct Digest(u64);

impl Digest {
    fn of(solver: Solver, packing: &str, is_plain: bool, is_misere: bool, about: u64) -> Self {
        let solver = match solver {
            Solver::Bfs => "bfs",
            Solver::Explore(depth) => &format!("explore {}", depth.unwrap_or(u64::MAX)),
            Solver::Iddfs => "iddfs",
            Solver::Minimax => "minimax",
            Solver::Dfpn => "dfpn",
            Solver::Grundy => "grundy",
        };
        let mut digest = Self(about);
        digest.add(format!("{solver} {packing} {is_plain} {is_misere}").as_bytes());
        digest
    }

    fn add(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn add_text(&mut self, state: &dyn Debug) {
        self.add(format!("{state:?}").as_bytes());
    }
}

/// Tells whoever gave a work folder that `solver` will not use it.
pub(super) fn decline(solver: &str, meter: &Meter<'_>) {
    if let Some((dir, _)) = meter.limits().work() {
        dir.note_unable(&format!("{solver} works in memory alone, and starts again after a stop"));
    }
}
