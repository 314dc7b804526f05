//! A game as a tablebase sees it: its states as keys, and its endings as values.

use crate::check::fingerprint::{FULL_SAMPLE, fingerprint};
use crate::game::{KeyList, StateKey};
use crate::limits::Meter;
use crate::table::format::{PartLabel, TimedValue, ValueKind};
use crate::view::{AnyGame, Facts, State, Steps, View};
use crate::{Reason, Stop};

/// A small tablebase samples this many moves per entry for its fingerprint, so that building many
/// stays cheap.
const SAMPLE_AN_ENTRY: u64 = 64;

/// A game whose states have keys, and the kind of values that are wanted for them. The game uses no
/// hook but `canonical`, and perhaps not that.
#[derive(Clone, Copy)]
pub(crate) struct Tabulation<'g> {
    pub(crate) game: &'g dyn AnyGame,
    pub(crate) kind: ValueKind,
}

/// The error for a game whose states have neither ranks nor a packing.
pub(crate) fn lacks_bytes() -> Stop {
    let advice = "the states have no bytes: derive serde's `Serialize` and `Deserialize`, and add \
        `.packed()` to the solvers, or return `Some(Packing::serde())` from `GameState::packing`";
    Stop::explained(Reason::Table, advice.to_owned())
}

pub(crate) fn other_rules(why: &str) -> Stop {
    Stop::explained(Reason::Table, format!("it was made for other rules: {why}"))
}

/// The error for a tablebase that was built under another declared `version` of the rules.
pub(crate) fn other_version(version: &str) -> Stop {
    other_rules(&format!("their version was {version:?}"))
}

/// The error for another program's tablebase, given the `stop` that ended its check.
pub(crate) fn outdated(stop: Stop) -> Stop {
    match stop.reason() {
        Reason::FalseTable | Reason::Packing => {
            other_rules(&format!("{}; build it again", stop.cause()))
        }
        _ => stop,
    }
}

/// Fails unless the fingerprint of the current rules, in `resampled`, equals the one in `label`.
pub(crate) fn hold_to_sample(label: &PartLabel, resampled: &PartLabel) -> Result<(), Stop> {
    if label.fingerprint.1 == resampled.fingerprint.1 {
        return Ok(());
    }
    Err(other_rules("a sample of states behaves otherwise"))
}

/// `label`, with its sample of play taken again from `start` under the current rules.
pub(crate) fn resample(label: &PartLabel, start: &State<'_>) -> PartLabel {
    let moves = label.fingerprint.0.min(FULL_SAMPLE);
    PartLabel { fingerprint: (moves, fingerprint(start, moves)), ..label.clone() }
}

impl<'g> Tabulation<'g> {
    pub(crate) fn facts(&self) -> &'g Facts {
        self.game.facts()
    }

    /// One thread's buffers for expanding states.
    pub(crate) fn expander(&self) -> Expander<'g> {
        Expander { view: self.game.view(), kind: self.kind }
    }

    /// Appends the keys of the starts, each of which must give its state back.
    pub(crate) fn push_start_keys(
        &self,
        keys: &mut KeyList,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let view = self.game.view();
        // An endgame table takes only its rules from a case.
        let starts = self.kind.endgame_size().map_or(self.facts().starts, |_| 0);
        (0..starts).try_for_each(|index| {
            meter.check_step(index)?;
            let is_own = State::start(&*view, index).push_key(keys)?.is_own;
            if is_own { Ok(()) } else { Err(Reason::Packing) }
        })
    }

    pub(crate) fn start_keys(&self, meter: &Meter<'_>) -> Result<KeyList, Reason> {
        let mut keys = KeyList::default();
        self.push_start_keys(&mut keys, meter).map(|()| keys)
    }

    /// The label of a table with so many `entries`, which was solved from the starts.
    pub(crate) fn label(&self, entries: usize, is_whole: bool) -> Result<PartLabel, Reason> {
        let (view, facts) = (self.game.view(), self.facts());
        let packing = facts.packing.unwrap_or_default().to_owned();
        let mut label = PartLabel { packing, is_merged: !facts.is_plain, ..PartLabel::default() };
        if facts.starts > 0 {
            let start = State::start(&*view, 0);
            let sample = FULL_SAMPLE.min(SAMPLE_AN_ENTRY * (entries as u64 + 1));
            let sample = if start.move_count().is_ok() { sample } else { 0 };
            start.pack(&mut label.anchor)?;
            (label.is_whole, label.fingerprint) = (is_whole, (sample, fingerprint(&start, sample)));
        }
        Ok(label)
    }
}

/// Lists the children and the parents of states that are given by their keys.
pub(crate) struct Expander<'g> {
    pub(super) view: Box<dyn View + 'g>,
    kind: ValueKind,
}

/// A state whose moves have been listed.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// Its value, if it is a goal or a finished game.
    pub(crate) ending: Option<TimedValue>,
    pub(crate) moves: usize,
}

impl Expander<'_> {
    /// Lists the moves of a state. If `children` is given, it is refilled with their results.
    #[inline]
    pub(crate) fn open(
        &mut self,
        key: StateKey<'_>,
        children: Option<&mut Steps>,
    ) -> Result<Node, Reason> {
        let (ending, moves) = self.view.expand(key, children)?;
        let score = ending.score.map(|score| self.kind.ending(score));
        Ok(Node { ending: score.or(ending.is_goal.then_some(TimedValue::ZERO)), moves })
    }
}
