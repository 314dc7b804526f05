//! A formula that stands in for the search of misère play.

use super::custom::{Own, ask};
use super::request::Request;
use super::task::{Answered, Task};
use super::{Answer, MoveOf, Problem, Query, Solvers, Value};
use crate::game::Game;
use crate::{GameState, Impartial, Limits, Meter, Reason, Report, Stop};
use std::sync::Arc;

/// A start with more moves than this gets its winning moves only: to play its game out would take
/// time in the square of its size.
const MOST_PLAYED_OUT: usize = 10_000;

impl<P: Problem> Solvers<P> {
    /// A hook that lets a `formula` answer for the default solver under `--misere`. Where it gives
    /// `None`, and under `--plain`, the game is searched. The [kit](crate::testing) checks it.
    ///
    /// It gives [`Value::Wins`], and the winning moves that are asked for. If it answers for a state,
    /// it must for all that follow: the engine asks it for a whole line, and about every move.
    pub fn misere_formula(
        mut self,
        formula: impl Fn(&Query<'_, P::State>) -> Option<Report<Answer<MoveOf<P>>>>
        + Send
        + Sync
        + 'static,
    ) -> Self
    where
        P::State: Impartial,
    {
        let formula = Arc::new(formula);
        let checked = Arc::clone(&formula);
        self.hooks.add_misere_formula(Box::new(move |rules, state| {
            let answer =
                checked(&Query::of_all_wins(rules, state, &Limits::new()))?.outcome.ok()?;
            Some((answer.value().result().is_gt(), answer.rated.iter().map(|win| win.0).collect()))
        }));
        let run = move |task: &Task<'_, P::State>, request: &Request<'_>| {
            ask::<P>(task, request, &|query| played_out::<P>(query, &*formula))
        };
        Self { misere_formula: Some(Box::new(run)), ..self }
    }
}

/// The formula's answer, with the line and the values of moves that a search would give.
fn played_out<P: Problem>(
    query: &Query<'_, P::State>,
    formula: &Own<'_, P::State>,
) -> Option<Answered<P::State>> {
    let (report, start) = (formula(query)?, &query.starts()[0]);
    let game = Game::new(query.rules());
    if query.winning_moves() == 0 || P::is_vast(game.rules, start) {
        return Some(report);
    }
    let moves = game.legal_moves(start);
    if moves.len() > MOST_PLAYED_OUT {
        return Some(report);
    }
    let about = |state: &P::State| -> Result<Answer<MoveOf<P>>, Stop> {
        formula(&query.about(state)).ok_or(Reason::GaveUp)?.into_outcome()
    };
    let line = |meter: &Meter<'_>| {
        let (mut state, mut line) = (start.clone(), Vec::new());
        while let Some(&any) = game.legal_moves(&state).last() {
            meter.check()?;
            let mv = about(&state)?.moves().first().copied().unwrap_or(any);
            state = state.apply(game.rules, mv);
            line.push(mv);
        }
        Ok(line)
    };
    let rate = |&mv: &MoveOf<P>| {
        let reply = about(&start.apply(game.rules, mv))?;
        Ok((mv, Value::Wins(reply.value().result().is_lt())))
    };
    Some(Meter::run(query.limits(), |meter| {
        let Answer { values, notation, .. } = report.into_outcome()?;
        let mut answer = Answer { notation, ..Answer::of_each(values) };
        answer.set_line(line(meter));
        if query.winning_moves() > 1 {
            answer.rate(meter, &mut moves.iter().map(rate));
        }
        Ok(answer)
    }))
}
