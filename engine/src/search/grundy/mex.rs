//! Computes a component's Grundy value as the mex of all its children. Each component is searched
//! only once, which suits a [dense](super::density) game.
//!
//! Such games are deep and wide at once. So a frame keeps no children, but only how many of its
//! moves are done, and lists them again when it goes on.

use super::journal::Learnt;
use super::values::Knowledge;
use crate::game::{Expansion, Game};
use crate::limits::{Meter, NodeCounter};
use crate::search::cycle::CycleWatch;
use crate::store::{BudgetedVec, hash_of};
use crate::{Impartial, List, Stop};

struct Frame<S> {
    state: S,
    done: usize,
    /// Where the values of its children begin on the stack of words, a bit each.
    first_word: usize,
}

/// Values a canonical `part`, unless the game turns out not to be dense.
#[inline(never)]
pub(super) fn value<'a, S: Impartial + 'a>(
    game: Game<'_, S>,
    part: S,
    learnt: &mut Learnt<'a, S>,
    (meter, counter): (&Meter<'_>, &mut NodeCounter<'_>),
) -> Result<(), Stop> {
    let (mut path, mut words) =
        (BudgetedVec::new(meter.account()), BudgetedVec::new(meter.account()));
    let (mut expansion, mut parts, mut watch) =
        (Expansion::default(), List::new(), CycleWatch::new());
    let mut unknown = Some(part);
    while learnt.density.is_dense() {
        if let Some(state) = unknown.take() {
            counter.tick()?;
            path.push(Frame { state, done: 0, first_word: words.len() })?;
            watch.check(&path, |frame| &frame.state, meter)?;
        }
        let Some(frame) = path.last_mut() else { break };
        let mut successors = expansion.legal(game, &frame.state);
        let moves = successors.moves;
        for index in frame.done..moves.len() {
            meter.check_step(frame.done + 1)?;
            game.components(successors.play(&frame.state, index), &mut parts);
            match sum(game, &mut parts, learnt) {
                // The mex is never more than the number of moves.
                Ok(value) if value >= moves.len() => {}
                Ok(value) => {
                    *words.get_or_pad(frame.first_word + value / 64, || 0_u64)? |= 1 << (value % 64)
                }
                Err(part) => {
                    unknown = Some(part);
                    break;
                }
            }
            frame.done += 1;
        }
        if unknown.is_none() {
            let own = &words[frame.first_word..];
            let full = own.iter().take_while(|&&word| word == u64::MAX).count();
            let mex = 64 * full as u32 + own.get(full).map_or(0, |word| word.trailing_ones());
            learnt.add(&frame.state, Knowledge::exactly(mex), meter)?;
            words.truncate(frame.first_word);
            path.pop();
        }
    }
    Ok(())
}

/// The value of the sum of `parts`, or else the first of them that has none yet.
#[inline(always)]
fn sum<S: Impartial>(
    game: Game<'_, S>,
    parts: &mut List<S>,
    learnt: &mut Learnt<'_, S>,
) -> Result<usize, S> {
    parts.drain().try_fold(0, |sum, part| {
        let part = game.canonical(part);
        learnt.density.meet(hash_of(&part));
        match learnt.memo.get(&part).map(Knowledge::value) {
            Some(Ok(value)) => Ok(sum ^ value as usize),
            _ => Err(part),
        }
    })
}
