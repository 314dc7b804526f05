//! The tables of a problem. Their code is behind one pointer, so that it is compiled only for the
//! plugins whose states can have keys.

use super::lookups::{Question, look_up};
use super::request::Detail;
use super::solvers::Task;
use super::{Answer, Problem, Solvers};
use crate::game::Pack;
use crate::limits::Meter;
use crate::store::table::{Entries, Entry, KeyList, PartLabel, StateKey, ValueKind};
use crate::table::lookup::Lookup;
use crate::table::{Built, Holding, Retract, Space, Tabulation, lacks_bytes, other_rules, retract};
use crate::verify::hooks::Hooks;
use crate::{GameState, Reason, Retractable, Stop};

/// An answer, if a table has it.
pub(super) type Found<S> = Result<Option<Answer<<S as GameState>::Move>>, Stop>;
type Opened<'t, S> = Result<Box<dyn Tabulated<S> + 't>, Stop>;
type Open<S> = for<'t> fn(&Task<'t, S>, ValueKind, Option<&str>) -> Opened<'t, S>;

/// What a problem offers for its tables.
pub(super) struct TableTools<S: GameState> {
    pub(super) ranks: Pack<S>,
    pub(super) bytes: Pack<S>,
    pub(super) retract: Option<Retract<S>>,
    pub(super) is_vast: fn(&S::Rules, &S) -> bool,
    open: Option<Open<S>>,
}

impl<S: GameState> TableTools<S> {
    pub(super) fn new(is_vast: fn(&S::Rules, &S) -> bool) -> Self {
        Self { ranks: || None, bytes: S::packing, retract: None, is_vast, open: None }
    }
}

impl<P: Problem> Solvers<P> {
    /// Gives tables and proofs to a game whose bytes come from [`GameState::packing`]. Any method
    /// that gives bytes or ranks, such as [`packed`](Self::packed), implies it.
    pub fn tables(mut self) -> Self {
        self.tools.open = Some(open);
        self
    }

    /// Lets tables and `retrograde` make moves backwards, if states have ranks or bytes.
    pub fn retractable(mut self) -> Self
    where
        P::State: Retractable,
    {
        self.tools.retract = Some(retract);
        self.tables().using(Hooks::add_retractable)
    }
}

impl<'t, S: GameState> Task<'t, S> {
    /// The game as a table of this `kind` sees it. Its keys are those of the `packing` with this
    /// name, or else the best that it has.
    pub(super) fn tabulated(&self, kind: ValueKind, packing: Option<&str>) -> Opened<'t, S> {
        match self.tools.open {
            Some(open) => open(self, kind, packing),
            None => Err(lacks_tables(S::packing().is_some())),
        }
    }
}

fn lacks_tables(has_bytes: bool) -> Stop {
    let advice = "the problem offers no tables: add `.tables()` to its solvers";
    if has_bytes { Stop::explained(Reason::Table, advice.to_owned()) } else { lacks_bytes() }
}

fn open<'t, S: GameState>(
    task: &Task<'t, S>,
    kind: ValueKind,
    packing: Option<&str>,
) -> Opened<'t, S> {
    let (&TableTools { ranks, bytes, retract, is_vast, .. }, referee) = (task.tools, task.referee);
    let is_plain = task.game.is_plain();
    for pack in if is_plain { [bytes, ranks] } else { [ranks, bytes] } {
        let game = task.game.only_canonical().with_packing(pack);
        if let Some(packer) =
            game.packer().filter(|packer| packing.is_none_or(|name| name == packer.name()))
        {
            let retract = retract.filter(|_| !is_plain);
            return Ok(Box::new(Tabulation { game, referee, kind, packer, retract, is_vast }));
        }
    }
    Err(packing.map_or_else(lacks_bytes, |_| other_rules("it files its states in another way")))
}

/// The methods of a [`Tabulation`].
pub(super) trait Tabulated<S: GameState>: Space {
    fn keys_of(&self, states: &[S], meter: &Meter<'_>) -> Result<KeyList, Reason>;

    fn state(&self, key: StateKey<'_>) -> Result<S, Reason>;

    fn label(&self, start: &S, built: &Built) -> Result<PartLabel, Reason>;

    fn resample(&self, label: &PartLabel, start: &S) -> PartLabel;

    fn check(
        &self,
        entries: &Entries,
        is_whole: bool,
        starts: &[S],
        meter: &Meter<'_>,
    ) -> Result<(Vec<Entry>, bool), Stop>;

    fn answer(
        &self,
        table: &Holding,
        starts: &[S],
        question: Question,
        meter: &Meter<'_>,
    ) -> Found<S>;
}

impl<S: GameState> Tabulated<S> for Tabulation<'_, S> {
    fn keys_of(&self, states: &[S], meter: &Meter<'_>) -> Result<KeyList, Reason> {
        self.keys_of(states, meter)
    }

    fn state(&self, key: StateKey<'_>) -> Result<S, Reason> {
        key.state(&self.packer)
    }

    fn label(&self, start: &S, built: &Built) -> Result<PartLabel, Reason> {
        self.label(start, built)
    }

    fn resample(&self, label: &PartLabel, start: &S) -> PartLabel {
        self.resample(label, start)
    }

    fn check(
        &self,
        entries: &Entries,
        is_whole: bool,
        starts: &[S],
        meter: &Meter<'_>,
    ) -> Result<(Vec<Entry>, bool), Stop> {
        self.check(entries, is_whole, Some(starts), meter)
    }

    fn answer(
        &self,
        table: &Holding,
        starts: &[S],
        question: Question,
        meter: &Meter<'_>,
    ) -> Found<S> {
        let entry = &mut |state: &S| self.entry(table, state);
        let lookup = &mut Lookup { referee: self.referee, kind: self.kind, entry };
        self.check_lines(table, starts, question.detail == Detail::EveryMove, meter)?;
        look_up(lookup, starts, question, meter)
    }
}
