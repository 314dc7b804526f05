//! Solves a puzzle without some of its mechanics.

use super::astar;
use crate::game::Game;
use crate::{Limits, Mechanics, Plan, Reason, Report, Stop};

/// Finds a cheapest solution in which no move uses any of these `mechanics`, or proves that the
/// level needs one of them.
///
/// It is [`astar`](crate::astar) with the heuristic as its only hook, since the others assume the
/// full game. It stops with [`Reason::UnknownMechanic`] if the level lacks one of the names.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// impl gamesearch::Mechanics for Dial {
///     fn mechanics(_: &()) -> Vec<String> { vec!["ones".into(), "tens".into()] }
///     fn uses(&self, _: &(), turn: i32, mechanic: &str) -> bool {
///         turn.abs() == if mechanic == "ones" { 1 } else { 10 }
///     }
/// }
///
/// let without = |name| gamesearch::solve_without(&(), &[Dial(28)], &[name], &Limits::new());
/// assert_eq!(without("tens").into_outcome()?.unwrap().cost(), 28);
/// assert_eq!(without("ones").into_outcome()?, None);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("audit", "ban"))]
pub fn solve_without<S: Mechanics>(
    rules: &S::Rules,
    starts: &[S],
    mechanics: &[&str],
    limits: &Limits,
) -> Report<Option<Plan<S::Move>>> {
    let known = S::mechanics(rules);
    if let Some(name) = mechanics.iter().find(|&name| !known.iter().any(|own| own == name)) {
        let why = format!("`{name}` is not one of {known:?}");
        return Err(Stop::explained(Reason::UnknownMechanic, why)).into();
    }
    let ban = |state: &S, rules: &S::Rules, mv: S::Move| {
        mechanics.iter().any(|name| state.uses(rules, mv, name))
    };
    let game = Game::new(rules).without(&ban);
    game.run(limits, |meter| astar::search(game, starts, meter))
}
