//! Finds the checkpoint of a search in its work folder.

use crate::check::fingerprint::{FULL_SAMPLE, fingerprint};
use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::persist::SavedSearch;
use crate::view::{AnyGame, Facts, State, TypedGame};
use crate::{GameState, Reason};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The solvers that save their work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Solver {
    Bfs,
    /// `explore`, with its depth limit.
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
    objective: Objective<S>,
    starts: &[S],
    meter: &Meter<'_>,
) -> Result<Option<Arc<SavedSearch<'a>>>, Reason> {
    if meter.limits().work().is_none() {
        return Ok(None);
    }
    claim_for(solver, Box::new(TypedGame::new(game, objective, starts.to_vec().into())), meter)
}

fn claim_for<'a>(
    solver: Solver,
    game: Box<dyn AnyGame + 'a>,
    meter: &Meter<'_>,
) -> Result<Option<Arc<SavedSearch<'a>>>, Reason> {
    let Facts { starts, packing, packing_advice, is_plain, is_misere, .. } = *game.facts();
    let Some((dir, about)) = meter.limits().work().filter(|_| starts > 0) else { return Ok(None) };
    if packing.is_none() && solver != Solver::Iddfs {
        dir.note_unable(&format!(
            "the states have no bytes, so a search cannot be saved or go on to disk: {packing_advice}"
        ));
        return Ok(None);
    }
    let mut search = Digest::of(solver, packing.unwrap_or("none"), is_plain, is_misere, about);
    let view = game.view();
    for start in (0..starts).map(|index| State::start(&*view, index)) {
        let mut bytes = Vec::new();
        if packing.is_none() {
            bytes = format!("{start:?}").into_bytes();
        } else if start.pack(&mut bytes).and_then(|()| State::of_bytes(&*view, &bytes))? != start {
            return Err(Reason::Packing);
        }
        search.add(&bytes);
    }
    drop(view);
    let sample = Box::new(move || fingerprint(&State::start(&*game.view(), 0), FULL_SAMPLE));
    Ok(Some(SavedSearch::claim(dir, search.0, sample, Arc::clone(meter.disk()))))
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
}

/// Notifies the user who gave a work folder that `solver` will not use it.
pub(crate) fn decline(solver: &str, meter: &Meter<'_>) {
    if let Some((dir, _)) = meter.limits().work() {
        dir.note_unable(&format!("{solver} works in memory alone, and starts again after a stop"));
    }
}
