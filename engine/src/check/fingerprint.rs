//! A digest of how rules behave, so that a file saved under other rules is not reused.
//!
//! It covers a fixed sample of states, so it cannot see a change that shows only in others. The
//! sample and the digest are part of the formats of work folders and tables.

use crate::Random;
use crate::view::{AnyMove, Facts, State};
use std::fmt::Write;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The number of moves in a full sample.
pub(crate) const FULL_SAMPLE: u64 = 1 << 14;
/// Walks have 1, 2, 4 and so on moves, up to two to this power, and then begin again.
const LONGEST_WALK: u32 = 9;

/// Takes seeded random walks from `start`, until they have listed this many `moves`. It sees each
/// state's moves with their costs, how it ends play, and the bytes of its canonical form.
pub(crate) fn fingerprint(start: &State<'_>, moves: u64) -> u64 {
    let Facts { has_objective, budget, .. } = *start.facts();
    let (mut random, mut moves_left, mut digest) = (Random::new(0), moves as usize, 0);
    let (mut text, mut bytes) = (String::new(), Vec::new());
    text.extend(has_objective.then(|| format!("{}\n", budget.unwrap_or(u64::MAX))));
    for power in (0..=LONGEST_WALK).cycle() {
        let mut later = None;
        for _ in 0..=1 << power {
            if moves_left == 0 {
                return digest;
            }
            let state = later.as_ref().unwrap_or(start);
            let count = describe(state, moves_left, &mut text);
            // A game may have no bytes, and a packing that fails here fails in the search too.
            let _ = state.canonical().pack(&mut bytes);
            moves_left = moves_left.saturating_sub(count + 1);
            digest = xxh3_64_with_seed(&bytes, xxh3_64_with_seed(text.as_bytes(), digest));
            text.clear();
            bytes.clear();
            if count == 0 {
                break;
            }
            later = Some(state.after(AnyMove::Legal(random.index(count))));
        }
    }
    digest
}

/// Appends the facts of `state`, and of up to `most` of its moves. Returns how many moves it has.
fn describe(state: &State<'_>, most: usize, text: &mut String) -> usize {
    let Facts { has_objective, has_two_players, .. } = *state.facts();
    let count = state.move_count().unwrap_or(0);
    for mv in (0..count.min(most)).map(AnyMove::Legal) {
        let moves_again = has_objective && (!has_two_players || state.label(mv) == 1);
        let _ = writeln!(text, "{} {} {moves_again}", state.name(mv), state.cost(mv));
    }
    if let Some(ending) = state.ending().ok().filter(|_| has_objective) {
        let _ = writeln!(text, "{} {}", ending.is_goal, ending.score.unwrap_or(0));
    }
    count
}
