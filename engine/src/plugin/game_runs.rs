//! Runs the solvers of games for two on a case, in as much detail as a request asks for.

use super::from_table::{Question, TableAnswer, from_table, look_up};
use super::request::{Detail, Request, TablePart};
use super::solver_list::SolverInfo;
use super::task::{Answered, Keys, Task};
use super::{Answer, Value};
use crate::check::hooks::Summarized;
use crate::game::{Game, itself};
use crate::graph::retrograde::with_lookup;
use crate::limits::{Account, Meter};
use crate::search::dfpn::proof_numbers;
use crate::search::grundy::ValueTable;
use crate::search::minimax::{Method, ScoreTable, alpha_beta};
use crate::store::BudgetedVec;
use crate::table::format::ValueKind;
use crate::table::lookup::AnswerKind;
use crate::table::{EntrySource, Tablebase, Tabulation, build};
use crate::view::AnyGame;
use crate::{
    Fate, Fates, GameState, Grundy, Impartial, Limits, Reason, Stop, Summarize, TwoPlayer,
};
use std::sync::Arc;

pub(super) const MINIMAX: SolverInfo = SolverInfo {
    rates_every_move: true,
    ..SolverInfo::search("minimax").giving(AnswerKind::Winner)
};
pub(super) const RETROGRADE: SolverInfo =
    SolverInfo { name: "retrograde", handles_cycles: true, ..MINIMAX.giving(AnswerKind::Fate) };
pub(super) const GRUNDY: SolverInfo = SolverInfo::search("grundy").giving(AnswerKind::Grundy);

pub(crate) fn who_wins(score: i32) -> Value {
    Value::Wins(score > 0)
}

/// The game that is searched, which is the real one or its summary, and the map from `S` to `V`.
pub(crate) struct Searched<'t, S: GameState, V: GameState> {
    game: Game<'t, V>,
    of: fn(&S, &S::Rules) -> V,
}

impl<'t, S: GameState> Task<'t, S> {
    pub(crate) fn itself(&self) -> Searched<'t, S, S> {
        Searched { game: self.game, of: itself }
    }

    pub(crate) fn summary(&self) -> Searched<'t, S, S::Summary>
    where
        S: Summarize + 'static,
    {
        Searched { game: self.game.summary(), of: S::summary }
    }
}

pub(crate) fn minimax<S: TwoPlayer, V: TwoPlayer<Rules = S::Rules> + 'static>(
    task: &Task<'_, S>,
    searched: Searched<'_, S, V>,
    value: fn(i32) -> Value,
    request: &mut Request<'_>,
) -> Answered<S> {
    score(alpha_beta(), task, searched, value, request.threshold, request)
}

pub(crate) fn dfpn<S: TwoPlayer + 'static>(
    task: &Task<'_, S>,
    request: &mut Request<'_>,
) -> Answered<S> {
    let value = |sign: i32| if sign == 0 { Value::Fate(Fate::Draw) } else { who_wins(sign) };
    // One threshold cannot tell a draw from both other results.
    with_tablebase(task, request, &mut |searched, request| {
        score(proof_numbers(), task, searched, value, None, request)
    })
}

/// [`minimax`] on the problem's own states.
pub(crate) fn own_minimax<S: TwoPlayer + 'static>(
    task: &Task<'_, S>,
    value: fn(i32) -> Value,
    request: &mut Request<'_>,
) -> Answered<S> {
    with_tablebase(task, request, &mut |searched, request| minimax(task, searched, value, request))
}

type Search<'s, S> = dyn FnMut(Searched<'_, S, S>, &mut Request<'_>) -> Answered<S> + 's;

/// Runs a `search` on a game that looks its states up in the request's tablebase, if there is one.
fn with_tablebase<S: GameState>(
    task: &Task<'_, S>,
    request: &mut Request<'_>,
    search: &mut Search<'_, S>,
) -> Answered<S> {
    let Some(TablePart { file, part }) = request.table.clone() else {
        return search(task.itself(), request);
    };
    let (keyed, limits) =
        match (task.for_table(Keys::of(&file, part)), file.shaping(&request.limits)) {
            (Ok(keyed), Ok(limits)) => (keyed, limits),
            (Err(stop), _) | (_, Err(stop)) => return Err(stop).into(),
        };
    let (kind, source) = (file.header.kind, EntrySource::File(Arc::clone(&file), part));
    let table = Tablebase::new(&source, kind, &limits);
    let probe = |state: &S| table.probe(&keyed, state);
    let own_limits = std::mem::replace(&mut request.limits, limits.clone());
    let report = search(Searched { game: task.game.with_tablebase(&probe), of: itself }, request);
    request.limits = own_limits;
    table.finish(report)
}

/// Searches each state or its summary, and reports the moves of the real states.
fn score<S: TwoPlayer, V: TwoPlayer<Rules = S::Rules> + 'static>(
    method: Method<V>,
    task: &Task<'_, S>,
    Searched { game, of: searched_as }: Searched<'_, S, V>,
    value: fn(i32) -> Value,
    threshold: Option<i32>,
    request: &mut Request<'_>,
) -> Answered<S> {
    let Request { limits, detail, cache, .. } = request;
    cache.get(|| ScoreTable::new(limits)).search(method, game, limits, |search| {
        let mut first_score = None;
        let mut answer = value_each(task, search.meter, &mut |start| {
            let state = &searched_as(start, task.game.rules);
            let score = match threshold {
                Some(threshold) => search.probe(state, threshold)?,
                None => search.score(state)?,
            };
            first_score.get_or_insert(score);
            Ok(value(score))
        })?;
        match first_score.filter(|_| threshold.is_none() || *detail != Detail::Value) {
            Some(score) if *detail != Detail::Value => {
                answer.set_line(search.best_line(&task.starts[0], score, searched_as));
            }
            // An answer that rests on a tablebase is always checked along its best line.
            Some(score) if game.has_tablebase() => {
                let stop = search.best_line(&task.starts[0], score, searched_as).err();
                answer.cut_short =
                    stop.map(|stop| stop.reason()).filter(|&why| why == Reason::UnsoundHook);
            }
            _ => {}
        }
        if *detail == Detail::EveryMove {
            let (meter, moves) = (search.meter, task.referee.moves(&task.starts[0]));
            let rate = |&mv: &S::Move| {
                Ok((mv, value(search.move_score(&task.starts[0], mv, searched_as)?)))
            };
            answer.rate(meter, &mut moves.iter().map(rate));
        }
        Ok(answer)
    })
}

/// Searches each state or its summary, and reports the moves of the real states.
pub(crate) fn grundy<S: GameState, V: Impartial<Rules = S::Rules> + 'static>(
    task: &Task<'_, S>,
    Searched { game, of: searched_as }: Searched<'_, S, V>,
    request: &mut Request<'_>,
) -> Answered<S> {
    let Request { limits, detail, cache, .. } = request;
    let searched = |state: &S| searched_as(state, task.game.rules);
    cache.get(|| ValueTable::new(game, limits)).search(game, limits, |prover| {
        let answer = value_each(task, prover.meter, &mut |start| {
            prover.value(&searched(start)).map(Value::Grundy)
        })?;
        Ok(with_wins(answer, task, *detail, prover.meter, &mut |state| {
            prover.is_lost(&searched(state))
        }))
    })
}

/// Values the summaries of some states, for the kit to compare with the states' own values.
pub(crate) fn value_summaries<S: Summarize>(
    rules: &S::Rules,
    states: &[&S],
) -> Vec<Option<Summarized>> {
    let mut solver = Grundy::new(rules, &Limits::new());
    let value = |state: &&S| {
        let summary = state.summary(rules);
        let value = solver.value(&summary).into_outcome().ok()?;
        Some(Summarized { text: format!("{summary:?}"), value })
    };
    states.iter().map(value).collect()
}

pub(crate) fn value_each<S: GameState>(
    task: &Task<'_, S>,
    meter: &Meter<'_>,
    value: &mut dyn FnMut(&S) -> Result<Value, Stop>,
) -> Result<Answer<S::Move>, Stop> {
    let mut values = BudgetedVec::new(meter.account());
    values.reserve(task.starts.len())?;
    for (step, start) in task.starts.iter().enumerate() {
        meter.check_step(step)?;
        values.push(value(start)?)?;
    }
    Ok(Answer::of_each(values.into_vec()))
}

/// Adds as many winning moves of an impartial game as `detail` asks for.
pub(crate) fn with_wins<S: GameState>(
    answer: Answer<S::Move>,
    task: &Task<'_, S>,
    detail: Detail,
    meter: &Meter<'_>,
    is_lost: &mut dyn FnMut(&S) -> Result<bool, Stop>,
) -> Answer<S::Move> {
    let most = detail.winning_moves();
    if most == 0 || answer.value().result().is_lt() {
        return answer;
    }
    let start = &task.starts[0];
    let moves = task.referee.moves(start);
    let wins = moves.iter().enumerate().filter_map(|(step, &mv)| {
        let checked = meter.check_step(step).map_err(Stop::from);
        let wins = checked.and_then(|()| is_lost(&task.game.play(start, mv)));
        wins.map(|wins| wins.then_some(mv)).transpose()
    });
    answer.with_winning_moves_within(meter, wins.take(most))
}

const KIND: ValueKind = ValueKind::Outcome;

/// What `retrograde` keeps between cases. A graph grows with each new start. A tablebase takes far
/// less memory, but is built again.
struct Analysis<S> {
    account: Account,
    graph: Option<Fates<S>>,
    table: Option<EntrySource>,
}

pub(crate) fn retrograde<S: GameState + 'static>(
    task: &Task<'_, S>,
    request: &mut Request<'_>,
) -> Answered<S> {
    let Request { limits, detail, cache, .. } = request;
    let question =
        Question { model: (RETROGRADE, AnswerKind::Fate), detail: *detail, budget: None };
    let kept = cache.get(|| Analysis { account: limits.account(), graph: None, table: None });
    let report = Meter::run_on(limits, kept.account.clone(), |meter| {
        let wants_table = kept.table.is_some() || task.abilities.retract.is_some();
        let tabulation = || task.for_table(Keys::best(true)).ok().filter(|_| !task.game.is_plain());
        let found = match wants_table.then(tabulation).flatten() {
            Some(of) => by_table(&mut kept.table, &of, question, meter),
            None => {
                match by_graph(&mut kept.graph, task.game.only_canonical(), task, question, meter) {
                    Err(stop) if stop.reason() == Reason::Memory => {
                        by_table(&mut kept.table, &tabulation().ok_or(stop)?, question, meter)
                    }
                    found => found,
                }
            }
        };
        Ok(found?.ok_or(Reason::UnsoundHook)?.with_real_moves(task.game, task.starts))
    });
    report.advised(task.game.would_gain_by_packing())
}

fn by_graph<S: GameState>(
    kept: &mut Option<Fates<S>>,
    game: Game<'_, S>,
    task: &Task<'_, S>,
    question: Question,
    meter: &Meter<'_>,
) -> TableAnswer {
    let (mut fates, typed) =
        (kept.take().map_or_else(|| Fates::empty(game, meter), Ok)?, task.typed(game));
    fates.extend(&typed, meter)?;
    let Fates { graph, fates } = kept.insert(fates);
    let view = typed.view_of(&graph.registry);
    with_lookup(fates, |table| look_up(table, &view, question, meter))
}

fn by_table(
    kept: &mut Option<EntrySource>,
    game: &dyn AnyGame,
    question: Question,
    meter: &Meter<'_>,
) -> TableAnswer {
    let game = Tabulation { game, kind: KIND };
    let ask = |table: &EntrySource| from_table(table, game, question, meter);
    if let Some(answer) = kept.as_ref().map(ask).transpose()?.flatten() {
        return Ok(Some(answer));
    }
    *kept = None;
    let built = build(game, &game.start_keys(meter)?, meter)?;
    ask(kept.insert(EntrySource::Memory(Arc::new(built.entries))))
}
