//! The proof of a game's answer: one move wherever the proving side is to play, and every reply.
//!
//! A solver is asked which move to take, and may be wrong: the result is checked like any proof.

use super::Built;
use super::tabulation::{Expander, Tabulation};
use crate::limits::{Meter, NodeCounter};
use crate::store::BudgetedVec;
use crate::table::format::{Entries, Entry, Index, KeySet, StateKey, TimedValue, ValueKind};
use crate::view::Steps;
use crate::{Reason, Stop};

/// What is to be proved of the player to move.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Aim {
    AtLeast(i64),
    AtMost(i64),
}

impl Aim {
    fn is_met(self, entry: Entry) -> bool {
        match self {
            Self::AtLeast(score) => entry.low.amount >= score,
            Self::AtMost(score) => entry.high.amount <= score,
        }
    }

    /// Returns true if the aim requires play to end, so that its proof cannot rest on a cycle.
    fn needs_an_end(self) -> bool {
        matches!(self, Self::AtLeast(1..) | Self::AtMost(..0))
    }

    fn after(self, passes_turn: bool) -> Self {
        match self {
            Self::AtLeast(score) if passes_turn => Self::AtMost(-score),
            Self::AtMost(score) if passes_turn => Self::AtLeast(-score),
            same => same,
        }
    }

    /// `entry`, with the bound that this aim is about improved to that of `other`.
    fn tighten(self, entry: Entry, other: Entry) -> Entry {
        match self {
            Self::AtLeast(_) => Entry { low: entry.low.max(other.low), ..entry },
            Self::AtMost(_) => Entry { high: entry.high.min(other.high), ..entry },
        }
    }
}

/// A solver's value for a state. It need only be on the right side of the aim, and has a `tempo`
/// only if the solver knows distances.
pub(crate) type Oracle<'o> = dyn FnMut(StateKey<'_>, Aim) -> Result<TimedValue, Stop> + 'o;

pub(crate) struct Strategy<'s> {
    kind: ValueKind,
    expander: Expander<'s>,
    meter: &'s Meter<'s>,
    nodes: NodeCounter<'s>,
    set: KeySet,
    /// Each state's entry, and whether it is on the path that is being proved.
    entries: BudgetedVec<(Entry, bool)>,
    steps: Steps,
    /// Whether the oracle knows distances. The quickest win is then taken, which cannot go in circles.
    hurries: bool,
}

enum Task {
    Enter(usize, Aim),
    /// The children of this state have been proved.
    Leave(usize, Aim),
}

impl<'s> Strategy<'s> {
    pub(crate) fn new(game: Tabulation<'s>, hurries: bool, meter: &'s Meter<'s>) -> Self {
        Self {
            kind: game.kind,
            expander: game.expander(),
            meter,
            nodes: meter.node_counter(),
            set: KeySet::new(meter),
            entries: BudgetedVec::new(meter.account()),
            steps: Steps::default(),
            hurries,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.set.len()
    }

    pub(crate) fn finish(self) -> Result<Built, Reason> {
        let entries =
            Entries::of(Index::Hashed(self.set), &|state| self.entries[state].0, self.meter)?;
        Ok(Built { entries, is_whole: false })
    }

    /// Adds the entries that prove `aim` of a state, unless that makes more than `most` in all. The
    /// strategy is then of no use.
    pub(crate) fn prove(
        &mut self,
        key: StateKey<'_>,
        aim: Aim,
        most: usize,
        oracle: &mut Oracle<'_>,
    ) -> Result<bool, Stop> {
        let mut tasks = BudgetedVec::new(self.meter.account());
        tasks.push(Task::Enter(self.set.intern(key, self.meter)?, aim))?;
        while let Some(task) = tasks.pop() {
            if self.len() > most {
                return Ok(false);
            }
            match task {
                Task::Enter(state, aim) => self.enter(state, aim, &mut tasks, oracle)?,
                Task::Leave(state, aim) => self.leave(state, aim)?,
            }
        }
        Ok(true)
    }

    fn known(&self, key: StateKey<'_>) -> (Entry, bool) {
        let known = self.set.number_of(key).and_then(|state| self.entries.get(state));
        known.copied().unwrap_or((self.kind.unknown(), false))
    }

    fn enter(
        &mut self,
        state: usize,
        aim: Aim,
        tasks: &mut BudgetedVec<Task>,
        oracle: &mut Oracle<'_>,
    ) -> Result<(), Stop> {
        let (entry, is_on_path) =
            self.entries.get_or_pad(state, || (self.kind.unknown(), false))?;
        if aim.is_met(*entry) {
            return Ok(());
        }
        if *is_on_path {
            return Err(Reason::Cycle.into());
        }
        self.nodes.tick()?;
        if let Some(ending) = self.expander.open(self.set.key(state), Some(&mut self.steps))?.ending
        {
            *entry = Entry::exact(ending);
            return if aim.is_met(*entry) { Ok(()) } else { Err(Reason::UnsoundHook.into()) };
        }
        if aim.needs_an_end() {
            *is_on_path = true;
            tasks.push(Task::Leave(state, aim))?;
        } else {
            // Endless play meets such an aim, so the state may rest on itself.
            let (Aim::AtLeast(score) | Aim::AtMost(score)) = aim;
            *entry = aim.tighten(*entry, Entry::exact(TimedValue::of(score)));
        }
        let moves = match aim {
            Aim::AtLeast(_) => self.choose(aim, oracle).map(|at| at..at + 1)?,
            Aim::AtMost(_) => 0..self.steps.labels.len(),
        };
        for at in moves.rev() {
            let child = self.set.intern(self.steps.keys.get(at), self.meter)?;
            tasks.push(Task::Enter(
                child,
                aim.after(self.kind.passes_turn(self.steps.labels[at])),
            ))?;
        }
        Ok(())
    }

    /// The index of a move that achieves `aim`. A move to a state that is proved already adds no
    /// entries.
    fn choose(&self, aim: Aim, oracle: &mut Oracle<'_>) -> Result<usize, Stop> {
        let (kind, Steps { keys, labels }) = (self.kind, &self.steps);
        let hurries = self.hurries && aim.needs_an_end();
        let aim_after = |at: usize| aim.after(kind.passes_turn(labels[at]));
        let is_proved = |&at: &usize| !hurries && aim_after(at).is_met(self.known(keys.get(at)).0);
        if let Some(at) = (0..labels.len()).find(is_proved) {
            return Ok(at);
        }
        let (mut best, mut failure) = (None, Reason::UnsoundHook);
        for (at, key) in keys.iter().enumerate() {
            let asked = if self.known(key).1 {
                Err(Reason::Cycle.into())
            } else {
                oracle(key, aim_after(at))
            };
            match asked {
                Ok(worth) if aim_after(at).is_met(Entry::exact(worth)) => {
                    best = best.max(Some((kind.before(worth, labels[at]), at)));
                }
                Err(stop) if stop.reason() == Reason::Cycle => failure = Reason::Cycle,
                other => _ = other?,
            }
            if best.is_some() && !hurries {
                break;
            }
        }
        Ok(best.ok_or(failure)?.1)
    }

    fn leave(&mut self, state: usize, aim: Aim) -> Result<(), Reason> {
        self.expander.open(self.set.key(state), Some(&mut self.steps))?;
        let children = self.steps.keys.iter().zip(&self.steps.labels);
        let moves = children.map(|(key, &label)| self.kind.entry_before(self.known(key).0, label));
        let derived = Entry::best_of(moves);
        self.entries[state] = (aim.tighten(self.entries[state].0, derived), false);
        Ok(())
    }
}
