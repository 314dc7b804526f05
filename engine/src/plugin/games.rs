//! The solvers that a problem for two players can offer.

use super::game_runs::{
    GRUNDY, MINIMAX, RETROGRADE, dfpn, grundy, minimax, own_minimax, retrograde, value_each,
    value_summaries, who_wins, with_wins,
};
use super::solver_list::{Mode, SolverInfo};
use super::solvers::count_hashed;
use super::{Problem, RulesOf, Solvers, Value};
use crate::check::hooks::Hooks;
use crate::game::{EndgameHooks, Objective};
use crate::limits::Meter;
use crate::table::lookup::AnswerKind;
use crate::{Endgames, Impartial, Summarize, TwoPlayer};

impl<P: Problem> Solvers<P> {
    /// A [`TwoPlayer`] game, with no solvers yet.
    pub fn two_player() -> Self
    where
        P::State: TwoPlayer,
    {
        Self::new(Objective::two_player(), count_hashed).using(Hooks::add_two_player)
    }

    /// An [`Impartial`] game, with no solvers yet. It can also be played with `--misere`.
    pub fn impartial() -> Self
    where
        P::State: Impartial,
    {
        Self::two_player()
            .with(MINIMAX.in_mode(Mode::Misere), |task, request| {
                own_minimax(task, who_wins, request)
            })
            .with(RETROGRADE.in_mode(Mode::Misere), retrograde)
            .using(Hooks::add_impartial)
            .using(Hooks::add_misere)
    }

    /// Adds `minimax`: [`minimax`](crate::minimax).
    pub fn minimax(self) -> Self
    where
        P::State: TwoPlayer,
    {
        // Only an impartial game has misère play, and its scores say no more than who wins.
        let (info, value): (_, fn(i32) -> Value) = match self.list.has(Mode::Misere) {
            true => (MINIMAX, who_wins),
            false => (MINIMAX.giving(AnswerKind::Score), Value::Score),
        };
        self.with(info, move |task, request| own_minimax(task, value, request))
    }

    /// Adds `dfpn`: [`dfpn`](crate::dfpn). It finds who wins, but not the score. A draw is
    /// [`Fate::Draw`](crate::Fate::Draw).
    pub fn dfpn(self) -> Self
    where
        P::State: TwoPlayer,
    {
        let info = SolverInfo { name: "dfpn", ..MINIMAX };
        let has_misere = self.list.has(Mode::Misere);
        let solvers = self.with(info, dfpn);
        if has_misere { solvers.with(info.in_mode(Mode::Misere), dfpn) } else { solvers }
    }

    /// Lets `solve table build --endgames` solve all small positions, for `minimax` and `dfpn` to
    /// look up with `--table`.
    pub fn endgames(mut self) -> Self
    where
        P::State: Endgames,
    {
        self.abilities.endgames = Some(EndgameHooks::new());
        self
    }

    /// Adds `retrograde`: [`retrograde`](crate::retrograde), on states merged by `canonical`. It
    /// finds who wins, but not the score.
    pub fn retrograde(self) -> Self
    where
        P::State: TwoPlayer,
    {
        self.with(RETROGRADE, retrograde)
    }

    /// Adds `grundy`: [`grundy`](crate::grundy).
    pub fn grundy(self) -> Self
    where
        P::State: Impartial,
    {
        self.with(GRUNDY, |task, request| grundy(task, task.itself(), request))
            .using(Hooks::add_impartial)
    }

    /// Adds `grundy`, searching the game's [summary](Summarize).
    pub fn grundy_on_summary(self) -> Self
    where
        P::State: Summarize,
    {
        let solvers = self.with(GRUNDY, |task, request| {
            if task.game.is_plain() {
                return grundy(task, task.itself(), request);
            }
            grundy(task, task.summary(), request)
        });
        solvers.using(|hooks| hooks.add_summary(value_summaries))
    }

    /// Adds `minimax`, searching the game's [summary](Summarize).
    pub fn minimax_on_summary(self) -> Self
    where
        P::State: Summarize,
    {
        let solvers =
            self.with(SolverInfo { rates_every_move: false, ..MINIMAX }, |task, request| {
                if task.game.is_plain() {
                    return own_minimax(task, who_wins, request);
                }
                minimax(task, task.summary(), who_wins, request).map(|mut answer| {
                    // As with `grundy` on a summary, only the moves that win are listed.
                    answer.rated.retain(|(_, value)| value.result().is_gt());
                    answer
                })
            });
        solvers.using(|hooks| hooks.add_summary(value_summaries))
    }

    /// Adds `formula`: a known rule for whether the player to move `wins`, with no search.
    pub fn formula(self, wins: fn(&RulesOf<P>, &P::State) -> bool) -> Self
    where
        P::State: Impartial,
    {
        let info = SolverInfo {
            searches: false,
            ..SolverInfo::search("formula").giving(AnswerKind::Winner)
        };
        self.with(info, move |task, request| {
            let wins = |state: &P::State| wins(task.game.rules, state);
            Meter::run(&request.limits, |meter| {
                let answer = value_each(task, meter, &mut |start| Ok(Value::Wins(wins(start))))?;
                Ok(with_wins(answer, task, request.detail, meter, &mut |state| Ok(!wins(state))))
            })
        })
    }
}
