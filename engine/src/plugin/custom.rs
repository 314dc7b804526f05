//! Custom solvers, which a problem supplies itself, and the replay of their moves.

use super::request::Request;
use super::solver_list::SolverInfo;
use super::task::{Answered, Task};
use super::{Answer, MoveOf, Problem, Solvers, Value};
use crate::check::replay;
use crate::view::{AnyGame, AnyMove, State};
use crate::{GameState, Limits, Meter, Reason, Report, Stop};
use std::fmt;
use web_time::Instant;

/// What a [custom](Solvers::custom) solver is asked.
pub struct Query<'q, S: GameState> {
    rules: &'q S::Rules,
    starts: &'q [S],
    limits: &'q Limits,
    winning_moves: usize,
    seed: u64,
}

impl<'q, S: GameState> Query<'q, S> {
    /// The rules of the case.
    pub fn rules(&self) -> &'q S::Rules {
        self.rules
    }

    /// Its starts; there is at least one. A game for two needs [a value for each](Answer::of_each).
    pub fn starts(&self) -> &'q [S] {
        self.starts
    }

    /// What the solver may spend. A [`Meter`](crate::Meter) keeps a search to it.
    pub fn limits(&self) -> &'q Limits {
        self.limits
    }

    /// How many [winning moves](Answer::with_winning_moves) of the first start are wanted at most.
    pub fn winning_moves(&self) -> usize {
        self.winning_moves
    }

    /// The value of `--seed`, for a solver that uses [`Random`](crate::Random).
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The query for every winning move of a `state`.
    pub(crate) fn of_all_wins(rules: &'q S::Rules, state: &'q S, limits: &'q Limits) -> Self {
        let starts = std::slice::from_ref(state);
        Self { rules, starts, limits, winning_moves: usize::MAX, seed: 0 }
    }

    /// The same query about another `state`, and one winning move of it.
    pub(crate) fn about<'s>(&'s self, state: &'s S) -> Query<'s, S> {
        Query { starts: std::slice::from_ref(state), winning_moves: 1, ..*self }
    }
}

impl<S: GameState> fmt::Debug for Query<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("starts", &self.starts).finish_non_exhaustive()
    }
}

impl<P: Problem> Solvers<P> {
    /// Adds an exact solver of your own: a formula, a search under a [`Meter`](crate::Meter), or one
    /// built on the engine's, such as [`heaps`](crate::heaps).
    ///
    /// Its [moves](Answer::with_moves) are replayed, but its claim that nothing is better is
    /// trusted, so check it with the [kit](crate::testing). Under `--plain`, the next exact solver
    /// in the list that is not custom runs in its place, if there is one. If it gives only the value
    /// of a game for two, `--moves` and `--all-moves` ask it about the state after each first move.
    ///
    /// ```
    /// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
    /// # use {game::*, gamesearch::input::*, gamesearch::plugin::*};
    /// # impl Problem for Pile {
    /// #     type State = Pile;
    /// #     const NAME: &str = "pile";
    /// #     fn read(input: &mut Reader) -> Result<Case<Pile>, InputError> {
    /// #         Ok(Case::new((), Pile(input.number("the stones", 0..=99)?)))
    /// #     }
    /// fn solvers() -> Solvers<Self> {
    ///     let remainder = |query: &Query<Pile>| {
    ///         let values = query.starts().iter().map(|pile| Value::Grundy(u64::from(pile.0 % 4)));
    ///         Ok(Answer::of_each(values.collect())).into()
    ///     };
    ///     Solvers::impartial().custom("remainder", remainder).grundy()
    /// }
    /// # }
    /// # gamesearch::testing::check::<Pile>(&["8", "10"]).unwrap();
    /// ```
    pub fn custom(
        self,
        name: &'static str,
        run: impl Fn(&Query<'_, P::State>) -> Report<Answer<MoveOf<P>>> + Send + Sync + 'static,
    ) -> Self {
        self.with_own(name, true, run)
    }

    /// Adds a solver of your own that finds plans for a puzzle, but proves nothing.
    ///
    /// Its answer counts only [with its moves](Answer::with_moves), and is never reported as
    /// optimal. Any other answer, even [`Value::Unsolvable`], becomes [`Reason::GaveUp`].
    pub fn inexact(
        self,
        name: &'static str,
        run: impl Fn(&Query<'_, P::State>) -> Report<Answer<MoveOf<P>>> + Send + Sync + 'static,
    ) -> Self
    where
        P::State: crate::Weighted,
    {
        self.with_own(name, false, move |query| {
            run(query).and_then(|answer| match answer.value() {
                Value::Solved(_) if answer.has_line => {
                    Ok(Answer { optimal: false, lower_bound: 0, ..answer })
                }
                Value::Solved(_) => {
                    let why = "the solver gave a cost, but no moves".to_owned();
                    Err(Stop::explained(Reason::GaveUp, why))
                }
                _ => Err(Reason::GaveUp.into()),
            })
        })
    }

    fn with_own(
        self,
        name: &'static str,
        exact: bool,
        run: impl Fn(&Query<'_, P::State>) -> Report<Answer<MoveOf<P>>> + Send + Sync + 'static,
    ) -> Self {
        let info = SolverInfo {
            exact,
            searches: false,
            lists_moves: false,
            obeys_bans: false,
            answer_kind: None,
            ..SolverInfo::search(name)
        };
        self.with(info, move |task, request| {
            let solver = |query: &Query<'_, P::State>| Some(with_first_moves(task, query, &run));
            ask::<P>(task, request, &solver).expect("the solver always reports")
        })
    }
}

/// Runs a custom `solver`. If it gives only the value of a game for two where moves are wanted, it is
/// also asked about the state after each first move.
fn with_first_moves<S: GameState>(
    task: &Task<'_, S>,
    query: &Query<'_, S>,
    solver: &dyn Fn(&Query<'_, S>) -> Answered<S>,
) -> Answered<S> {
    let (game, start, wanted) = (task.game, &query.starts[0], query.winning_moves);
    if wanted == 0 || !task.referee.objective.has_two_players() {
        return solver(query);
    }
    Meter::run(query.limits, |meter| {
        let ask = |starts: &[S], winning_moves: usize| {
            meter.delegate(|limits| solver(&Query { starts, limits, winning_moves, ..*query }))
        };
        let mut answer = ask(query.starts, wanted).inspect_err(|stop| meter.prove(stop.known()))?;
        let has_moves = !answer.rated.is_empty() || (wanted == 1 && !answer.moves.is_empty());
        if has_moves || answer.cut_short.is_some() {
            return Ok(answer);
        }
        let typed = task.typed(game.plain());
        let view = typed.typed_view();
        let value_of =
            |state: &State<'_>| Ok(ask(std::slice::from_ref(&view.state(state)), 0)?.value());
        let found =
            rate_first_moves(&State::start(&view, 0), answer.value(), wanted, &value_of, meter)?;
        let found = found.with_real_moves(game, std::slice::from_ref(start));
        (answer.rated, answer.cut_short) = (found.rated, found.cut_short);
        if answer.moves.is_empty() {
            answer.moves = found.moves;
        }
        Ok(answer)
    })
}

/// The best move of a `start` with this `value`, and as many rated moves as are `wanted`.
fn rate_first_moves(
    start: &State<'_>,
    value: Value,
    wanted: usize,
    value_of: &dyn Fn(&State<'_>) -> Result<Value, Stop>,
    meter: &Meter<'_>,
) -> Result<Answer<usize>, Stop> {
    let mut answer = Answer::new(value);
    let gives_only_wins = matches!(value, Value::Wins(_) | Value::Grundy(_));
    let count = match start.move_count() {
        _ if gives_only_wins && value.result().is_lt() => return Ok(answer),
        Ok(count) => count,
        Err(reason) => return Ok(Answer { cut_short: Some(reason), ..answer }),
    };
    let rate = |index: usize| {
        meter.check()?;
        let mv = AnyMove::Legal(index);
        Ok((index, value_of(&start.after(mv))?.before_move(start.label(mv) == 1)))
    };
    let is_listed = |&(_, rating): &(usize, Value)| {
        rating.agrees_with(value) || (wanted > 1 && !gives_only_wins)
    };
    let listed = (0..count).map(rate).filter(|rated| rated.as_ref().map_or(true, is_listed));
    answer.rate(meter, &mut listed.take(wanted));
    answer
        .moves
        .extend(answer.rated.iter().find(|rated| rated.1.agrees_with(value)).map(|best| best.0));
    if answer.moves.is_empty() && count > 0 && answer.cut_short.is_none() {
        let why = format!("it gives {value}, but no move keeps that value");
        return Err(Stop::explained(Reason::Refuted, why));
    }
    Ok(answer)
}

/// A solver of the problem's own, which may decline a case.
pub(crate) type Own<'o, S> = dyn Fn(&Query<'_, S>) -> Option<Answered<S>> + 'o;

/// Runs a custom `solver`, and replays its moves.
pub(crate) fn ask<P: Problem>(
    task: &Task<'_, P::State>,
    request: &Request<'_>,
    solver: &Own<'_, P::State>,
) -> Option<Answered<P::State>> {
    let started = Instant::now();
    let mut report = solver(&Query {
        rules: task.game.rules,
        starts: task.starts,
        limits: &request.limits,
        winning_moves: request.detail.winning_moves(),
        seed: request.seed,
    })?;
    // The solver may have used no meter, or several.
    report.stats.time = started.elapsed();
    Some(report.and_then(|answer| match fault_in(task, &answer) {
        Some(fault) => Err(Stop::explained(Reason::FalsePlan, fault)),
        None => Ok(answer),
    }))
}

/// What is wrong with the moves of `answer`, if anything is.
fn fault_in<S: GameState>(task: &Task<'_, S>, answer: &Answer<S::Move>) -> Option<String> {
    let mut typed = task.typed(task.game.plain());
    typed.line = &answer.moves;
    fault_in_line(&typed, (answer.start, answer.moves.len()), answer.has_line, answer.value())
}

fn fault_in_line(
    game: &dyn AnyGame,
    (start, len): (usize, usize),
    is_whole: bool,
    value: Value,
) -> Option<String> {
    let is_puzzle = !game.facts().has_two_players;
    if start >= if is_puzzle { game.facts().starts } else { 1 } {
        return Some(format!("they cannot begin at the start with the index {start}"));
    }
    // Of the winning moves of a game for two, the first is played as a line of one move.
    if !is_whole && is_puzzle {
        return None;
    }
    match replay(game, start, len) {
        Err(fault) => Some(fault.to_string()),
        Ok(cost) if is_puzzle && value != Value::Solved(cost) => {
            Some(format!("the plan takes {cost}, but its value is given as {value}"))
        }
        Ok(_) => None,
    }
}
