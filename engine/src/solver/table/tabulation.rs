//! The typed side of a table: what turns a game's states into keys, and its keys into moves.

use super::build::Built;
use super::line_check::LineCheck;
use super::space::{Explorer, Facts, Node, Space, Steps};
use crate::game::{Game, Packer, Referee};
use crate::limits::Meter;
use crate::store::table::{
    Entries, Entry, KeyList, PartLabel, StateKey, TableFile, ValueKind, Worth,
};
use crate::verify::fingerprint::{FULL_SAMPLE, fingerprint};
use crate::verify::table::Checker;
use crate::{GameState, List, Moves, Reason, Retractable, Stop};
use std::fmt;
use std::sync::Arc;

/// A small table gets a sample of this many moves for each entry, so that many of them stay cheap.
const SAMPLE_AN_ENTRY: u64 = 64;

type Predecessors<S> = List<(S, <S as GameState>::Move)>;
/// Lists a state's predecessors in their canonical forms, and the labels of their moves.
pub(crate) type Retract<S> = fn(&Tabulation<'_, S>, &S, &mut Predecessors<S>, &mut Vec<u32>);

/// The [`Retract`] of a game that has the hook.
pub(crate) fn retract<S: Retractable>(
    &Tabulation { game, referee, .. }: &Tabulation<'_, S>,
    state: &S,
    parents: &mut Predecessors<S>,
    labels: &mut Vec<u32>,
) {
    state.predecessors(game.rules, parents);
    referee.label_all(parents, labels);
    if !game.is_plain() {
        parents.map_in_place(|(parent, mv)| (parent.canonical(game.rules), mv));
    }
}

/// Where the entries of a table are.
#[derive(Clone)]
pub(crate) enum Holding {
    Memory(Arc<Entries>),
    /// In the part of a file with this number.
    File(Arc<TableFile>, usize),
}

impl Holding {
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Memory(entries) => entries.len() as u64,
            Self::File(file, part) => file.entries(*part),
        }
    }

    fn find(&self, key: StateKey<'_>) -> Result<Option<Entry>, Stop> {
        match self {
            Self::Memory(entries) => Ok(entries.find(key)),
            Self::File(file, part) => file.find(*part, key),
        }
    }

    /// All entries in memory. `ranks` is the number of ranks, if keys are ranks.
    pub(crate) fn loaded(
        &self,
        ranks: Option<u64>,
        meter: &Meter<'_>,
    ) -> Result<Arc<Entries>, Stop> {
        match self {
            Self::Memory(entries) => Ok(Arc::clone(entries)),
            Self::File(file, part) => file.load(*part, ranks, meter).map(Arc::new),
        }
    }
}

/// A game, as a table of it sees it.
pub(crate) struct Tabulation<'r, S: GameState> {
    /// It has no hook but `canonical`, and perhaps not that.
    pub(crate) game: Game<'r, S>,
    pub(crate) referee: Referee<'r, S>,
    pub(crate) kind: ValueKind,
    pub(crate) packer: Packer<'r, S>,
    pub(crate) retract: Option<Retract<S>>,
    pub(crate) is_vast: fn(&S::Rules, &S) -> bool,
}

/// Why a game can have no table.
pub(crate) fn lacks_bytes() -> Stop {
    let advice = "the states have no bytes: derive serde's `Serialize` and `Deserialize`, and add \
        `.packed()` to the solvers, or from Rust `packing` to the game";
    Stop::explained(Reason::Table, advice.to_owned())
}

pub(crate) fn other_rules(why: &str) -> Stop {
    Stop::explained(Reason::Table, format!("it was made for other rules: {why}"))
}

/// The refusal of a table whose rules had another declared `version`.
pub(crate) fn other_version(version: &str) -> Stop {
    other_rules(&format!("their version was {version:?}"))
}

/// The refusal of another program's table, given why its check ended.
pub(crate) fn outdated(stop: Stop) -> Stop {
    match stop.reason() {
        Reason::FalseTable | Reason::Packing => {
            other_rules(&format!("{}; build it again", stop.cause()))
        }
        _ => stop,
    }
}

/// Fails unless a sample of the current rules, which `resampled` holds, is the one in `label`.
pub(crate) fn hold_to_sample(label: &PartLabel, resampled: &PartLabel) -> Result<(), Stop> {
    if label.fingerprint.1 == resampled.fingerprint.1 {
        return Ok(());
    }
    Err(other_rules("a sample of states behaves otherwise"))
}

impl<S: GameState> Tabulation<'_, S> {
    /// The keys of the canonical forms of `states`, each of which must give its state back.
    pub(crate) fn keys_of(&self, states: &[S], meter: &Meter<'_>) -> Result<KeyList, Reason> {
        let mut keys = KeyList::default();
        for (step, state) in states.iter().enumerate() {
            meter.check_step(step)?;
            if !self.push_key(state, &mut keys)? {
                return Err(Reason::Packing);
            }
        }
        Ok(keys)
    }

    /// Appends the key of a state's canonical form, and says whether the key gives that back. The
    /// rank of a state that play never reaches need not.
    #[inline(never)]
    fn push_key(&self, state: &S, keys: &mut KeyList) -> Result<bool, Reason> {
        let form = self.game.canonical(state.clone());
        keys.push_state(&self.packer, &form)?;
        let key = keys.get(keys.len() - 1);
        let is_beyond = self.packer.rank_count().is_some_and(|count| key >= StateKey::Rank(count));
        Ok(!is_beyond && key.state(&self.packer)? == form)
    }

    /// What a table says of `state`.
    pub(crate) fn entry(&self, holding: &Holding, state: &S) -> Result<Entry, Stop> {
        let mut keys = KeyList::default();
        let entry =
            if self.push_key(state, &mut keys)? { holding.find(keys.get(0))? } else { None };
        Ok(entry.unwrap_or(self.kind.unknown()))
    }

    /// Checks what a saved table says of each of `starts` along its best line, and if it
    /// `rates_moves`, what it says of every move of the first. A table in memory was just built.
    pub(crate) fn check_lines(
        &self,
        holding: &Holding,
        starts: &[S],
        rates_moves: bool,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        let Holding::File(file, part) = holding else { return Ok(()) };
        let show = |key: StateKey<'_>, f: &mut fmt::Formatter<'_>| {
            key.state(&self.packer).map_or(Ok(()), |state| write!(f, "{state:?}"))
        };
        let (mut lines, mut keys) =
            (LineCheck::new(self, (file, *part), &show, meter), KeyList::default());
        let mut check = |state: &S| -> Result<bool, Stop> {
            keys.clear();
            Ok(self.push_key(state, &mut keys)? && lines.check_from(keys.get(0))?)
        };
        for (index, start) in starts.iter().enumerate() {
            // A start that has no entry is valued by its children.
            if !check(start)? || (rates_moves && index == 0) {
                for &mv in &*self.referee.moves(start) {
                    check(&start.apply(self.game.rules, mv))?;
                }
            }
        }
        Ok(())
    }

    /// The label of a table that was solved from `start` and perhaps others.
    pub(crate) fn label(&self, start: &S, built: &Built) -> Result<PartLabel, Reason> {
        let mut anchor = Vec::new();
        self.packer.pack(start, &mut anchor)?;
        let sample = FULL_SAMPLE.min(SAMPLE_AN_ENTRY * (built.entries.len() as u64 + 1));
        let sample = if (self.is_vast)(self.game.rules, start) { 0 } else { sample };
        Ok(PartLabel {
            cases: Vec::new(),
            packing: self.packer.name().to_owned(),
            is_merged: !self.game.is_plain(),
            is_whole: built.is_whole,
            anchor,
            fingerprint: (sample, self.fingerprint(start, sample)),
        })
    }

    fn fingerprint(&self, start: &S, moves: u64) -> u64 {
        fingerprint(self.game, Some(self.referee.objective), start, moves)
    }

    /// `label`, with its sample of play taken again from `start` under the current rules.
    pub(crate) fn resample(&self, label: &PartLabel, start: &S) -> PartLabel {
        let moves = label.fingerprint.0.min(FULL_SAMPLE);
        PartLabel { fingerprint: (moves, self.fingerprint(start, moves)), ..label.clone() }
    }

    /// Checks a table, and returns the entries of the `starts`, and whether it relied on `canonical`.
    pub(crate) fn check(
        &self,
        entries: &Entries,
        is_whole: bool,
        starts: Option<&[S]>,
        meter: &Meter<'_>,
    ) -> Result<(Vec<Entry>, bool), Stop> {
        let Self { referee, packer, is_vast, kind, .. } = *self;
        let (is_merged, merges) = (!self.game.is_plain(), Default::default());
        let checker =
            Checker { referee, packer, is_vast, entries, kind, is_merged, is_whole, merges };
        Ok((checker.check(starts, meter)?, checker.merges.into_inner() > 0))
    }
}

impl<S: GameState> Space for Tabulation<'_, S> {
    fn facts(&self) -> Facts {
        Facts {
            kind: self.kind,
            ranks: self.packer.rank_count(),
            budget: self.referee.budget(),
            retracts: self.retract.is_some() || self.game.is_reversible,
        }
    }

    fn explorer(&self) -> Box<dyn Explorer + '_> {
        Box::new(Scout { of: self, moves: Moves::new(), parents: List::new() })
    }
}

#[repr(align(128))]
struct Scout<'s, 'r, S: GameState> {
    of: &'s Tabulation<'r, S>,
    moves: Moves<S::Move>,
    parents: Predecessors<S>,
}

impl<S: GameState> Explorer for Scout<'_, '_, S> {
    fn open(&mut self, key: StateKey<'_>, children: Option<&mut Steps>) -> Result<Node, Reason> {
        let Tabulation { game, referee, kind, ref packer, is_vast, .. } = *self.of;
        let state = &key.state(packer)?;
        if is_vast(game.rules, state) {
            return Err(Reason::TooManyMoves);
        }
        let moves = game.moves(state, &mut self.moves);
        if let Some(Steps { keys, labels }) = children {
            keys.clear();
            labels.clear();
            for &mv in moves {
                keys.push_state(packer, &game.child(state, mv))?;
                labels.push(referee.label(state, mv));
            }
        }
        let score = if moves.is_empty() { referee.final_score(state) } else { None };
        let ending = match score {
            Some(score) => Some(kind.ending(score)),
            None => referee.is_goal(state).then_some(Worth::ZERO),
        };
        Ok(Node { ending, moves: moves.len() })
    }

    fn predecessors(&mut self, key: StateKey<'_>, parents: &mut Steps) -> Result<(), Reason> {
        // In a reversible puzzle, a state's parents are its children.
        let Some(retract) = self.of.retract else { return self.open(key, Some(parents)).map(drop) };
        let (packer, Steps { keys, labels }) = (&self.of.packer, parents);
        keys.clear();
        labels.clear();
        self.parents.clear();
        retract(self.of, &key.state(packer)?, &mut self.parents, labels);
        if !packer.rank_all(&self.parents, &mut keys.ranks) {
            for (parent, _) in &*self.parents {
                keys.push_state(packer, parent)?;
            }
        }
        Ok(())
    }
}
