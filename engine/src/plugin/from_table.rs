//! Answers a case from the entries of a tablebase, as a solver would have.

use super::request::Detail;
use super::solver_list::SolverInfo;
use super::{Answer, Value};
use crate::limits::Meter;
use crate::store::BudgetedVec;
use crate::table::format::{Entry, TimedValue, ValueKind};
use crate::table::lookup::{AnswerKind, Lookup};
use crate::table::{EntrySource, Tabulation};
use crate::view::{State, View};
use crate::{Reason, Stop};

/// An answer, if a table has it. Each move is its index among the legal moves of its state.
pub(crate) type TableAnswer = Result<Option<Answer<usize>>, Stop>;

/// What is wanted of a table.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    /// The solver that the tablebase replaces, and the kind of values that it gives.
    pub(crate) model: (SolverInfo, AnswerKind),
    pub(crate) detail: Detail,
    /// What is left of a puzzle's budget.
    pub(crate) budget: Option<u64>,
}

/// Checks a file's entries along the best lines, and then looks up the answer for the starts of
/// `game`. Returns `None` if the `table` lacks something that is wanted.
pub(crate) fn from_table(
    table: &EntrySource,
    game: Tabulation<'_>,
    question: Question,
    meter: &Meter<'_>,
) -> TableAnswer {
    table.check_lines(game, question.detail == Detail::EveryMove, meter)?;
    let lookup = Lookup { kind: game.kind, find: &|state| table.entry(state) };
    look_up(&lookup, &*game.game.view(), question, meter)
}

/// [`from_table`] with no check of the lines, for entries from any source.
pub(crate) fn look_up(
    table: &Lookup<'_>,
    view: &dyn View,
    question: Question,
    meter: &Meter<'_>,
) -> TableAnswer {
    let (kind, Question { model: (solver, answer_kind), detail, .. }) = (table.kind, question);
    let look = &mut |start| table.look(&State::start(view, start));
    let Some((values, start)) = question.values(kind, view.facts().starts, look, meter)? else {
        return Ok(None);
    };
    let mut answer = Answer::of_each(values).starting_at(start);
    let has_line = match answer_kind {
        AnswerKind::Cost => answer.value() != Value::Unsolvable,
        _ => detail != Detail::Value && answer_kind != AnswerKind::Grundy && solver.searches,
    };
    if has_line {
        match table.line(State::start(view, start), meter) {
            Ok(None) => return Ok(None),
            Ok(Some((_, cost)))
                if answer_kind == AnswerKind::Cost && answer.value() != Value::Solved(cost) =>
            {
                return Err(Reason::UnsoundHook.into());
            }
            Ok(Some((line, _))) => answer = answer.with_moves(line),
            Err(stop) if answer_kind == AnswerKind::Cost || stop.reason() == Reason::Table => {
                return Err(stop);
            }
            Err(stop) => answer.cut_short = Some(stop.reason()),
        }
    }
    if answer_kind != AnswerKind::Cost
        && (detail == Detail::EveryMove || (detail == Detail::Moves && !has_line))
    {
        let moves = table.rate(&State::start(view, 0))?;
        let Some(rated) = question.rated(kind, answer.value(), &moves) else { return Ok(None) };
        answer.rated = rated;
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
            (BudgetedVec::new(meter.account()), (Entry::exact(TimedValue::WORST), 0));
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

    /// The indices and values of the moves to list, for a start with this `value`.
    fn rated(self, kind: ValueKind, value: Value, moves: &[Entry]) -> Option<Vec<(usize, Value)>> {
        let (solver, answer_kind) = self.model;
        let (kind, answer_kind) = if kind == ValueKind::Grundy {
            (ValueKind::Outcome, AnswerKind::Winner)
        } else {
            (kind, answer_kind)
        };
        let rated = moves
            .iter()
            .enumerate()
            .map(|(at, &entry)| Some((at, answer_kind.value(kind, entry, None)?)));
        let wins = |&(_, value): &(usize, Value)| value.result().is_gt();
        match self.detail {
            Detail::EveryMove if solver.rates_every_move => rated.collect(),
            _ if !value.result().is_gt() => Some(Vec::new()),
            Detail::EveryMove => rated.filter(|rated| rated.as_ref().is_none_or(wins)).collect(),
            _ => rated.flatten().find(wins).map(|win| vec![win]),
        }
    }
}
