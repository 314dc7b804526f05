//! Derives values, best moves and principal variations from a tablebase. Each is returned only if
//! the entries prove it.

use super::Value;
use crate::limits::Meter;
use crate::store::BudgetedVec;
use crate::table::format::{Entry, TimedValue, ValueKind};
use crate::view::{AnyMove, State};
use crate::{Fate, Stop};
use hashbrown::HashTable;

/// The kind of answer that a solver gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnswerKind {
    Cost,
    Score,
    Fate,
    /// Only who wins, or that neither does.
    Winner,
    Grundy,
}

impl AnswerKind {
    /// The most detailed kind of answer that a tablebase of this `kind` can give.
    pub(crate) fn all_of(kind: ValueKind) -> Self {
        match kind {
            ValueKind::Cost | ValueKind::Estimate => Self::Cost,
            ValueKind::Outcome => Self::Fate,
            ValueKind::Score | ValueKind::Endgame(_) => Self::Score,
            ValueKind::Grundy => Self::Grundy,
        }
    }

    /// The kind of answer that `value` is.
    pub(crate) fn of(value: Value) -> Self {
        match value {
            Value::Solved(_) | Value::Unsolvable => Self::Cost,
            Value::Score(_) => Self::Score,
            Value::Fate(_) => Self::Fate,
            Value::Wins(_) => Self::Winner,
            Value::Grundy(_) => Self::Grundy,
        }
    }

    /// The kind of tablebase to build for such answers.
    pub(crate) fn table_kind(self) -> ValueKind {
        match self {
            Self::Cost => ValueKind::Cost,
            Self::Score => ValueKind::Score,
            Self::Fate | Self::Winner => ValueKind::Outcome,
            Self::Grundy => ValueKind::Grundy,
        }
    }

    pub(crate) fn is_served_by(self, kind: ValueKind) -> bool {
        match (self, Self::all_of(kind)) {
            (Self::Winner, Self::Grundy | Self::Score) | (Self::Score, Self::Score) => true,
            _ => self.table_kind() == kind,
        }
    }

    /// The value of an entry of some `kind`, if it settles one. A solution may cost up to `budget`.
    pub(crate) fn value(self, kind: ValueKind, entry: Entry, budget: Option<u64>) -> Option<Value> {
        let Entry { low, high } = entry;
        let amount = (low.amount == high.amount).then_some(low.amount);
        let is_too_dear = budget.is_some_and(|budget| high.amount.min(0).unsigned_abs() > budget);
        Some(match self {
            Self::Cost if high == TimedValue::WORST || is_too_dear => Value::Unsolvable,
            Self::Cost => Value::Solved(u64::try_from(-amount?).ok()?),
            Self::Score => Value::Score(amount?.try_into().ok()?),
            Self::Grundy => Value::Grundy(amount?.try_into().ok()?),
            Self::Winner if kind == ValueKind::Grundy => Value::Wins(amount? != 0),
            Self::Winner if low.amount > 0 || high.amount < 0 => Value::Wins(low.amount > 0),
            Self::Winner if amount == Some(0) => Value::Fate(Fate::Draw),
            Self::Fate if entry.is_exact() => Value::Fate(match low.amount {
                0 => Fate::Draw,
                1.. => Fate::Win(low.moves().try_into().ok()?),
                ..0 => Fate::Loss(low.moves().try_into().ok()?),
            }),
            Self::Winner | Self::Fate => return None,
        })
    }
}

/// Looks up a tablebase's entries by state, rather than by key.
pub(crate) struct Lookup<'l> {
    pub(crate) kind: ValueKind,
    pub(crate) find: &'l dyn Fn(&State<'_>) -> Result<Option<Entry>, Stop>,
}

impl Lookup<'_> {
    /// What the table says of a state itself.
    pub(crate) fn entry(&self, state: &State<'_>) -> Result<Entry, Stop> {
        Ok((self.find)(state)?.unwrap_or(self.kind.unknown()))
    }

    /// The entry of a state, or else one derived from its children. A position that a user has set
    /// up is often unreachable, and so has no entry.
    pub(crate) fn look(&self, state: &State<'_>) -> Result<Entry, Stop> {
        let own = self.entry(state)?;
        if own != self.kind.unknown() || self.kind == ValueKind::Grundy || state.is_goal() {
            return Ok(own);
        }
        let rated = self.rate(state)?;
        Ok(if rated.is_empty() { own } else { Entry::best_of(rated.into_iter()) })
    }

    /// The value of each move of a state, for the player who makes it. In a table of Grundy values,
    /// that is a win or a loss.
    pub(crate) fn rate(&self, state: &State<'_>) -> Result<Vec<Entry>, Stop> {
        let rate =
            |mv| Ok(value_of_move(self.kind, self.entry(&state.after(mv))?, state.label(mv)));
        state.moves()?.map(rate).collect()
    }

    /// The indices of the best moves from `state`, and their cost. They lead to a goal or the end of
    /// the game, or in a draw until a state repeats. `None` if the table does not show them all.
    pub(crate) fn line(
        &self,
        mut state: State<'_>,
        meter: &Meter<'_>,
    ) -> Result<Option<(Vec<usize>, u64)>, Stop> {
        let (mut seen, mut line, mut cost) =
            (HashTable::new(), BudgetedVec::new(meter.account()), 0);
        loop {
            meter.check_step(line.len())?;
            if state.is_goal() || (state.move_count()? == 0 && self.kind != ValueKind::Cost) {
                return Ok(Some((line.into_vec(), cost)));
            }
            let (entry, hash) = (self.look(&state)?, state.hash());
            let is_draw = entry == Entry::exact(self.kind.endless());
            if seen.find(hash, |old| *old == state).is_some() {
                return Ok(is_draw.then(|| (line.into_vec(), cost)));
            }
            let Some(best) = best_move(self.kind, entry, &self.rate(&state)?) else {
                return Ok(None);
            };
            line.push(best)?;
            cost += state.cost(AnyMove::Legal(best));
            let next = state.after(AnyMove::Legal(best));
            let last = std::mem::replace(&mut state, next);
            // An entry that says how many moves are left cannot come again.
            if is_draw || !entry.is_exact() || self.kind.endgame_size().is_some() {
                seen.insert_unique(hash, last, State::hash);
            }
        }
    }
}

fn value_of_move(kind: ValueKind, child: Entry, label: u32) -> Entry {
    match kind {
        ValueKind::Grundy if child.is_exact() => {
            Entry::exact(TimedValue::of(if child.low.amount == 0 { 1 } else { -1 }))
        }
        ValueKind::Grundy => kind.unknown(),
        _ => kind.entry_before(child, label),
    }
}

/// The index of the first best of the `moves` of a state with this `entry`, if it is proved to keep
/// the value.
pub(crate) fn best_move(kind: ValueKind, entry: Entry, moves: &[Entry]) -> Option<usize> {
    let best =
        moves.iter().map(|entry| entry.low).max().filter(|&best| best != TimedValue::WORST)?;
    let keeps_value = match kind {
        ValueKind::Grundy => best.amount > 0 || entry.high.amount == 0,
        ValueKind::Outcome => best.amount >= entry.high.amount.min(1),
        _ => best.amount >= entry.high.amount,
    };
    moves.iter().position(|entry| entry.low == best).filter(|_| keeps_value)
}
