//! Bidirectional breadth-first search (Pohl, "Bi-directional search", 1971).
//!
//! One sweep goes out from the starts and another from the goals, and the narrower one always takes
//! the next step. The first state that both have seen lies on a shortest solution.

use super::bfs::deepen;
use super::found::{Found, settled_at_once};
use super::layers::{Chain, FindGoal, Indexed, Layers, hashing};
use super::saved_work::decline;
use crate::game::Game;
use crate::limits::Meter;
use crate::{Limits, Plan, Puzzle, Report, Reversible, Stop};

/// [`bfs`](crate::bfs) from the starts and the goals at once, so that each side goes half as deep.
///
/// It uses `canonical`, and `lower_bound` only to see whether the starts are hopeless.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// impl gamesearch::Reversible for Dial {
///     fn goals(_: &()) -> Vec<Self> { vec![Dial(0)] }
/// }
///
/// let plan = gamesearch::bfs_bidirectional(&(), &[Dial(28)], &Limits::new()).into_outcome()?;
/// assert_eq!(plan.unwrap().cost(), 5);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias = "meet in the middle")]
pub fn bfs_bidirectional<S: Reversible>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Option<Plan<S::Move>>> {
    let game = Game::new(rules);
    game.run(limits, |meter| search(game, starts, meter))
}

pub(crate) fn search<S: Reversible>(
    game: Game<'_, S>,
    starts: &[S],
    meter: &Meter<'_>,
) -> Found<S> {
    if let Some(found) = settled_at_once(game, starts) {
        return found;
    }
    decline("a search from both ends", meter);
    let unpruned = game.only_canonical();
    let [mut forward, mut backward] = [(); 2].map(|()| hashing(unpruned, unpruned, meter));
    forward.start(unpruned, starts)?;
    backward.start(unpruned, &S::goals(game.rules))?;
    deepen(game, starts, &mut BothEnds { forward, backward }, meter)
}

struct BothEnds<'a, S: Puzzle> {
    forward: Box<dyn Indexed<S> + 'a>,
    backward: Box<dyn Indexed<S> + 'a>,
}

impl<S: Puzzle> Layers<S> for BothEnds<'_, S> {
    fn width(&self) -> u64 {
        self.forward.width().min(self.backward.width())
    }

    /// Each side looks for the states of the other, so no goal is tested.
    fn advance(&mut self, _: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        let (near, far) = if self.forward.width() <= self.backward.width() {
            (&mut self.forward, &self.backward)
        } else {
            (&mut self.backward, &self.forward)
        };
        let find_meeting = |states: &[S]| states.iter().position(|state| far.contains(state));
        let Some(middle) = near.advance_to_goal(&find_meeting)? else { return Ok(None) };
        let mut chain = self.forward.chain_to(middle.clone())?;
        chain.extend(self.backward.chain_to(middle)?.into_iter().rev().skip(1));
        Ok(Some(chain))
    }
}
