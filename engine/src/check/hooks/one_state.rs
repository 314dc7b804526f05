//! Checks the hooks at one state of a game too large to enumerate, against a search without hooks.

use super::Hooks;
use crate::check::{Checked, Finding, Flaw, Truth};
use crate::game::{Game, Referee};
use crate::{GameState, Moves};
use std::cmp::Ordering;

/// The true value of a state, if a search can find it.
pub(crate) type Oracle<'o, S> = dyn FnMut(&S) -> Option<Truth> + 'o;

impl<S: GameState> Hooks<S> {
    /// Checks the hooks that promise something about the value of `state`.
    pub(crate) fn check_state(
        &self,
        referee: Referee<'_, S>,
        state: &S,
        oracle: &mut Oracle<'_, S>,
    ) -> Checked<S> {
        let Some(truth) = oracle(state) else { return Ok(()) };
        let finding = (self.check_bounds(referee, state, truth))
            .or_else(|| check_canonical(referee, state, truth, oracle))
            .or_else(|| check_candidates(referee, state, truth, oracle))
            .or_else(|| self.check_banked(referee, state, truth, oracle))
            .or_else(|| self.check_parts(referee, state, truth, oracle));
        finding.map_or(Ok(()), |(hook, message)| Err(Flaw { hook, message, state: state.clone() }))
    }

    fn check_bounds(&self, referee: Referee<'_, S>, state: &S, truth: Truth) -> Finding {
        if let Truth::Cost(cost) = truth {
            let hook = if self.puzzle.is_some() { "lower_bound" } else { "cost_bound" };
            let message = self.weighted.as_ref()?.overestimate(referee.rules, state, cost?)?;
            return Some((hook, message));
        }
        let (low, high) = self.score_bounds?(state, referee.rules);
        let fits = match (truth, truth.outcome()) {
            (Truth::Score(score), _) => (low..=high).contains(&score),
            (_, Ordering::Greater) => high > 0,
            (_, Ordering::Less) => low < 0,
            (_, Ordering::Equal) => true,
        };
        (!fits).then(|| ("score_bounds", format!("it says {low} to {high}, but {truth}")))
    }

    fn check_banked(
        &self,
        referee: Referee<'_, S>,
        state: &S,
        truth: Truth,
        oracle: &mut Oracle<'_, S>,
    ) -> Finding {
        let (rest, lead) = self.banked?(state, referee.rules)?;
        let (Truth::Score(own), Truth::Score(other)) = (truth, oracle(&rest)?) else { return None };
        let message = || {
            format!("it gives a lead of {lead} and {rest:?}, whose score is {other}, but {truth}")
        };
        (other.checked_add(lead) != Some(own)).then(|| ("banked", message()))
    }

    /// Checks `components` and `summary`.
    fn check_parts(
        &self,
        referee: Referee<'_, S>,
        state: &S,
        truth: Truth,
        oracle: &mut Oracle<'_, S>,
    ) -> Finding {
        let Truth::Grundy(value) = truth else { return None };
        let summary = self.summary.and_then(|value| value(referee.rules, &[state]).pop()?);
        if let Some(message) = summary.and_then(|summary| summary.mismatch(value)) {
            return Some(("summary", message));
        }
        let parts = self.impartial.as_ref()?.parts(referee.rules, state);
        let sum = parts.iter().try_fold(0, |sum, part| match oracle(part)? {
            Truth::Grundy(value) => Some(sum ^ value),
            _ => None,
        })?;
        let message = || format!("the parts {parts:?} add up to {sum}, but {truth}");
        (sum != value).then(|| ("components", message()))
    }
}

fn check_canonical<S: GameState>(
    referee: Referee<'_, S>,
    state: &S,
    truth: Truth,
    oracle: &mut Oracle<'_, S>,
) -> Finding {
    let form = Some(state.clone().canonical(referee.rules)).filter(|form| form != state)?;
    let other = oracle(&form).filter(|&other| other != truth)?;
    Some(("canonical", format!("it gives {form:?}, where {other}, but here {truth}")))
}

fn check_candidates<S: GameState>(
    referee: Referee<'_, S>,
    state: &S,
    truth: Truth,
    oracle: &mut Oracle<'_, S>,
) -> Finding {
    let candidates = Game::new(referee.rules).candidates(state, &mut Moves::new()).to_vec();
    let is_puzzle = matches!(truth, Truth::Cost(_));
    let is_unpruned = referee.moves(state).iter().all(|mv| candidates.contains(mv));
    // A game for two is searched in full where it has no candidates.
    if is_unpruned || referee.is_goal(state) || (candidates.is_empty() && !is_puzzle) {
        return None;
    }
    for &mv in &candidates {
        let again = referee.moves_again(state, mv);
        let keeps_value = match (truth, oracle(&state.apply(referee.rules, mv))?) {
            (Truth::Cost(cost), Truth::Cost(rest)) => {
                cost.is_none() || cost == rest.map(|rest| rest + referee.cost(state, mv))
            }
            (Truth::Score(score), Truth::Score(rest)) => score == if again { rest } else { -rest },
            (_, rest) if again => truth.outcome() == rest.outcome(),
            (_, rest) => truth.outcome() == rest.outcome().reverse(),
        };
        if keeps_value {
            return None;
        }
    }
    let message = format!("{truth}, and none of {candidates:?} is a best move");
    (truth != Truth::Cost(None)).then_some(("candidates", message))
}
