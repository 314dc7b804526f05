//! Runs `retrograde` on a case. The analysis is kept for the next position with the same rules.

use super::from_table::{Found, Question, from_table, look_up};
use super::games::RETROGRADE;
use super::request::Request;
use super::task::{Answered, Task};
use crate::game::{AnyGame, Game, State};
use crate::limits::{Account, Meter};
use crate::store::table::{Entry, ValueKind};
use crate::table::lookup::{Lookup, Tells};
use crate::table::{Holding, Tabulation, build};
use crate::{Fates, GameState, Reason};
use std::sync::Arc;

const KIND: ValueKind = ValueKind::Outcome;

/// What is kept. A graph grows with each new start. A table takes far less memory, but is made anew.
struct Analysis<S> {
    account: Account,
    graph: Option<Fates<S>>,
    table: Option<Holding>,
}

pub(super) fn retrograde<S: GameState + 'static>(
    task: &Task<'_, S>,
    request: &mut Request<'_>,
) -> Answered<S> {
    let Request { limits, detail, tables, .. } = request;
    let question = Question { model: (RETROGRADE, Tells::Fate), detail: *detail, budget: None };
    let kept = tables.get(|| Analysis { account: limits.account(), graph: None, table: None });
    let report = Meter::run_on(limits, kept.account.clone(), |meter| {
        let wants_table = kept.table.is_some() || task.abilities.retract.is_some();
        let tabulation = || task.for_table(None).ok().filter(|_| !task.game.is_plain());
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
) -> Found {
    let mut fates = kept.take().map_or_else(|| Fates::empty(game, meter), Ok)?;
    fates.extend(game, task.referee, task.starts, meter)?;
    fates.drop_edges(meter)?;
    let (fates, typed) = (&*kept.insert(fates), task.typed(game));
    let view = typed.typed_view();
    let find = &|state: &State<'_>| {
        let fate = fates.of(&view.state(&state.canonical()));
        Ok(fate.map(|fate| Entry::exact(fate.into())))
    };
    look_up(&Lookup { kind: KIND, find }, &view, question, meter)
}

fn by_table(
    kept: &mut Option<Holding>,
    game: &dyn AnyGame,
    question: Question,
    meter: &Meter<'_>,
) -> Found {
    let game = Tabulation { game, kind: KIND };
    let ask = |table: &Holding| from_table(table, game, question, meter);
    if let Some(answer) = kept.as_ref().map(ask).transpose()?.flatten() {
        return Ok(Some(answer));
    }
    *kept = None;
    let built = build(game, &game.start_keys(meter)?, meter)?;
    ask(kept.insert(Holding::Memory(Arc::new(built.entries))))
}
