//! Answers a case from the entries of a table, in the form that a solver would have.

use super::request::Detail;
use super::roster::SolverInfo;
use super::{Answer, Value};
use crate::limits::Meter;
use crate::store::BudgetedVec;
use crate::store::table::{Entry, ValueKind, Worth};
use crate::table::lookup::{Lookup, Tells};
use crate::verify::replay;
use crate::{GameState, Reason, Stop};

/// What is wanted of a table.
#[derive(Clone, Copy)]
pub(super) struct Question {
    /// The solver that it stands in for, and the form of its values.
    pub(super) model: (SolverInfo, Tells),
    pub(super) detail: Detail,
    /// What is left of a puzzle's budget.
    pub(super) budget: Option<u64>,
}

/// The answer for `starts`, if the table has all that is wanted.
pub(super) fn look_up<S: GameState>(
    table: &mut Lookup<'_, S>,
    starts: &[S],
    question: Question,
    meter: &Meter<'_>,
) -> Result<Option<Answer<S::Move>>, Stop> {
    let (kind, Question { model: (solver, tells), detail, .. }) = (table.kind, question);
    let found =
        question.values(kind, starts.len(), &mut |start| table.look(&starts[start]), meter)?;
    let Some((values, start)) = found else { return Ok(None) };
    let mut answer = Answer::of_each(values).starting_at(start);
    let has_line = match tells {
        Tells::Cost => answer.value() != Value::Unsolvable,
        _ => detail != Detail::Value && tells != Tells::Grundy && solver.searches,
    };
    if has_line {
        match table.line(&starts[start], meter) {
            Ok(None) => return Ok(None),
            Ok(Some(line)) if tells == Tells::Cost => {
                let cost = replay(table.referee, &starts[start], &line, |_, _| false);
                if cost.map(Value::Solved) != Ok(answer.value()) {
                    return Err(Reason::UnsoundHook.into());
                }
                answer = answer.with_moves(line);
            }
            Ok(Some(line)) => answer = answer.with_moves(line),
            Err(stop) if tells == Tells::Cost || stop.reason() == Reason::Table => {
                return Err(stop);
            }
            Err(stop) => answer.cut_short = Some(stop.reason()),
        }
    }
    if tells != Tells::Cost
        && (detail == Detail::EveryMove || (detail == Detail::Moves && !has_line))
    {
        let moves = table.referee.moves(&starts[0]);
        let Some(rated) = question.rated(kind, answer.value(), &table.rate(&starts[0], &moves)?)
        else {
            return Ok(None);
        };
        for (at, value) in rated {
            answer.rated.push((moves[at], value));
        }
        answer = answer.with_first_win_as_line();
    }
    Ok(Some(answer))
}

impl Question {
    /// The values of `count` starts, and the start that the moves begin at. A puzzle has one value.
    fn values(
        self,
        kind: ValueKind,
        count: usize,
        entry: &mut dyn FnMut(usize) -> Result<Entry, Stop>,
        meter: &Meter<'_>,
    ) -> Result<Option<(Vec<Value>, usize)>, Stop> {
        let value = |entry: Entry| self.model.1.value(kind, entry, self.budget);
        let (mut values, mut best) =
            (BudgetedVec::new(meter.account()), (Entry::exact(Worth::WORST), 0));
        for start in 0..count {
            meter.check_step(start)?;
            let entry = entry(start)?;
            if kind == ValueKind::Cost {
                best = (best.0.or(entry), if entry.low > best.0.low { start } else { best.1 });
                continue;
            }
            let Some(value) = value(entry) else { return Ok(None) };
            values.push(value)?;
        }
        Ok(match kind {
            ValueKind::Cost => value(best.0).map(|value| (vec![value], best.1)),
            _ => Some((values.into_vec(), 0)),
        })
    }

    /// The places and values of the moves to list, of a start with this `value`.
    fn rated(self, kind: ValueKind, value: Value, moves: &[Entry]) -> Option<Vec<(usize, Value)>> {
        let (solver, tells) = self.model;
        let (kind, tells) = if kind == ValueKind::Grundy {
            (ValueKind::Outcome, Tells::Winner)
        } else {
            (kind, tells)
        };
        let rated = moves
            .iter()
            .enumerate()
            .map(|(at, &entry)| Some((at, tells.value(kind, entry, None)?)));
        let wins = |&(_, value): &(usize, Value)| value.result().is_gt();
        match self.detail {
            Detail::EveryMove if solver.rates_every_move => rated.collect(),
            _ if !value.result().is_gt() => Some(Vec::new()),
            Detail::EveryMove => rated.filter(|rated| rated.as_ref().is_none_or(wins)).collect(),
            _ => rated.flatten().find(wins).map(|win| vec![win]),
        }
    }
}
