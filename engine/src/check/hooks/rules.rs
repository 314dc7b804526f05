//! Checks the contracts that every game must satisfy.

use crate::check::{Checked, Flaw, ReferenceGraph};
use crate::game::Referee;
use crate::store::hash_of;
use crate::{GameState, List};
use hashbrown::HashSet;

pub(super) type RulesOf<S> = <S as GameState>::Rules;
/// A hook that computes something from one state.
pub(super) type Hook<S, T> = fn(&S, &RulesOf<S>) -> T;
/// Summarises states, and finds the Grundy values of the summaries.
pub(super) type ValueSummaries<S> = fn(&RulesOf<S>, &[&S]) -> Vec<Option<Summarized>>;
pub(super) type Goals<S> = fn(&RulesOf<S>) -> Vec<S>;
/// A formula for whether the player to move wins under misère play, and by which moves.
pub(crate) type MisereFormula<S> =
    dyn Fn(&RulesOf<S>, &S) -> Option<(bool, Vec<<S as GameState>::Move>)> + Send + Sync;

/// A state's summary, as `Debug` shows it, and the Grundy value of that summary.
pub(crate) struct Summarized {
    pub(crate) text: String,
    pub(crate) value: u64,
}

impl Summarized {
    /// Describes the fault if the summary's Grundy value differs from `own`, that of the state.
    pub(super) fn mismatch(self, own: u64) -> Option<String> {
        let Self { text, value } = self;
        (value != own)
            .then(|| format!("it gives {text}, whose Grundy value is {value} and not {own}"))
    }
}

/// How many states are compared pair by pair.
const COMPARED: usize = 1000;

/// The same state must give the same moves, and the same move the same state, by `children` too.
pub(crate) fn repeatable<S: GameState>(referee: Referee<'_, S>, state: &S) -> Checked<S> {
    let flaw = |hook, message: String| Err(Flaw { hook, message, state: state.clone() });
    let [first, second] = [(); 2].map(|()| referee.moves(state).to_vec());
    if first != second {
        return flaw("moves", format!("it gives {first:?} once, and {second:?} the next time"));
    }
    let mut children = List::new();
    state.children(referee.rules, &mut children);
    let listed: Vec<_> = children.iter().map(|child| child.0).collect();
    if listed != first {
        return flaw("children", format!("it lists {listed:?}, but `moves` lists {first:?}"));
    }
    for (mv, listed) in children.drain() {
        let [child, again] = [(); 2].map(|()| state.apply(referee.rules, mv));
        if child != again {
            let message = format!("`{mv}` gives {child:?} once, and {again:?} the next time");
            return flaw("apply", message);
        }
        if listed != child {
            return flaw(
                "children",
                format!("`{mv}` gives {listed:?}, but `apply` gives {child:?}"),
            );
        }
        if hash_of(&child) != hash_of(&again) {
            return flaw("Hash", format!("two copies of {child:?} hash differently"));
        }
    }
    Ok(())
}

pub(super) fn check<S: GameState>(graph: &ReferenceGraph<'_, S>) -> Checked<S> {
    let states = graph.states();
    states.iter().try_for_each(|state| repeatable(graph.referee, state))?;
    position_plays_the_same(graph)?;
    graph.each(&mut |index, state| {
        // The list holds equal states twice only if their hashes differ.
        let earlier = if index < COMPARED { &states[..index] } else { &[] };
        let twin = earlier.iter().find(|other| *other == state)?;
        Some(("Hash", format!("{state:?} and {twin:?} are equal, but hash differently")))
    })?;
    graph.each(&mut |_, state| {
        let moves = graph.referee.moves(state);
        let mv = graph.candidates(state).into_iter().find(|mv| !moves.contains(mv))?;
        Some(("candidates", format!("`{mv}` is not a legal move")))
    })
}

/// A state and its position must end alike, and have the same moves to the same positions.
fn position_plays_the_same<S: GameState>(graph: &ReferenceGraph<'_, S>) -> Checked<S> {
    let referee = graph.referee;
    let play = |state: &S| {
        let step = |&mv: &S::Move| {
            let child = S::position_of(referee.rules, state.apply(referee.rules, mv));
            (mv, child, referee.cost(state, mv))
        };
        (referee.is_goal(state), referee.moves(state).iter().map(step).collect::<Vec<_>>())
    };
    graph.each(&mut |_, state| {
        let other = S::position_of(referee.rules, state.clone());
        let is_same = other == *state || play(&other) == play(state);
        (!is_same).then(|| ("position_of", format!("it gives {other:?}, which plays differently")))
    })
}

/// A state and its canonical form must end alike, and have moves that lead to the same canonical
/// states, at the same cost and with the same player to move. This needs no true values.
pub(crate) fn canonical_plays_alike<S: GameState>(graph: &ReferenceGraph<'_, S>) -> Checked<S> {
    let referee = graph.referee;
    let play = |state: &S| {
        let step = |&mv: &S::Move| {
            let child = state.apply(referee.rules, mv).canonical(referee.rules);
            (child, referee.cost(state, mv), referee.moves_again(state, mv))
        };
        let onward: HashSet<_> = referee.moves(state).iter().map(step).collect();
        let score = if onward.is_empty() { referee.final_score(state) } else { None };
        (referee.is_goal(state), score, onward)
    };
    graph.each(&mut |_, state| {
        let other = state.clone().canonical(referee.rules);
        let is_alike = other == *state || play(&other) == play(state);
        (!is_alike).then(|| ("canonical", format!("it gives {other:?}, which does not play alike")))
    })
}
