//! The work behind the public [`Table`](super::Table), compiled once for all games.

use super::lookup::{AnswerKind, Lookup, best_move};
use super::tabulation::{hold_to_sample, lacks_bytes, other_rules, other_version, outdated};
use super::{EntrySource, Tabulation, Value, build, checker, resample};
use crate::limits::Meter;
use crate::persist::{Maker, RulesId};
use crate::table::format::{
    EncodedPart, Header, PartLabel, TableFile, ValueKind, save_for_library,
};
use crate::view::{AnyGame, State};
use crate::{Limits, Report, Stop};
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

/// A table with the types of its game erased. Its methods do the work of those of [`Table`](super::Table), on the
/// starts of the game that they are given.
#[derive(Clone)]
pub(crate) struct Stored {
    pub(super) kind: ValueKind,
    label: PartLabel,
    pub(super) source: EntrySource,
}

// Its caches are behind locks, and hold only whole blocks.
impl UnwindSafe for Stored {}
impl RefUnwindSafe for Stored {}

impl Stored {
    pub(super) fn build(game: &dyn AnyGame, kind: ValueKind, limits: &Limits) -> Report<Self> {
        Meter::run(limits, |meter| {
            game.facts().packing.ok_or_else(lacks_bytes)?;
            let game = Tabulation { game, kind };
            let built = build(game, &game.start_keys(meter)?, meter)?;
            let label = game.label(built.entries.len(), built.is_whole)?;
            Ok(Self { kind, label, source: EntrySource::Memory(Arc::new(built.entries)) })
        })
    }

    pub(super) fn open(
        game: Tabulation<'_>,
        file: Arc<TableFile>,
        about: &str,
        rules_id: &RulesId,
    ) -> Result<Self, Stop> {
        let (packing, limits) = (game.facts().packing.ok_or_else(lacks_bytes)?, &Limits::new());
        let saved = file.only_part(game.kind, about)?;
        let maker = rules_id.maker_of(&file.header.rules);
        if maker == Maker::OtherVersion {
            return Err(other_version(&file.header.rules));
        }
        if saved.packing != packing || !saved.is_merged {
            return Err(other_rules("it files its states in another way"));
        }
        let source = EntrySource::File(Arc::clone(&file), 0);
        let mut table = Self { kind: game.kind, label: saved.clone(), source };
        let check = || {
            if saved.fingerprint.0 > 0 {
                let view = game.game.view();
                let anchor = State::of_bytes(&*view, &saved.anchor);
                let anchor = anchor.map_err(|_| other_rules("its states are of another type"))?;
                table.label = resample(saved, &anchor);
            }
            if maker == Maker::SameRules {
                return hold_to_sample(saved, &table.label);
            }
            table.check(game.game, false, limits).into_outcome().map_err(outdated)?;
            // A file that cannot be written is checked again the next time.
            let _ = file.adopt(rules_id, std::slice::from_ref(&table.label));
            Ok(())
        };
        // The current rules may panic on states that were saved under other rules.
        let checked = catch_unwind(AssertUnwindSafe(check));
        checked.unwrap_or_else(|_| Err(other_rules("the rules panic on one of its states")))?;
        Ok(table)
    }

    pub(super) fn value(&self, game: &dyn AnyGame) -> Result<Option<Value>, Stop> {
        let (kind, entry) = (self.kind, self.source.entry(&State::start(&*game.view(), 0))?);
        let entry = entry.unwrap_or(kind.unknown());
        let value = AnswerKind::all_of(kind).value(kind, entry, game.facts().budget);
        if value.is_some() && matches!(self.source, EntrySource::File(..)) {
            let check = |meter: &Meter<'_>| {
                self.source.check_lines(Tabulation { game, kind }, false, meter)
            };
            Meter::run(&Limits::new(), check).into_outcome()?;
        }
        Ok(value)
    }

    pub(super) fn best_move(&self, game: &dyn AnyGame) -> Result<Option<usize>, Stop> {
        let view = game.view();
        let state = State::start(&*view, 0);
        if state.is_goal() || matches!(self.value(game)?, None | Some(Value::Unsolvable)) {
            return Ok(None);
        }
        let lookup = Lookup { kind: self.kind, find: &|state| self.source.entry(state) };
        Ok(best_move(self.kind, lookup.entry(&state)?, &lookup.rate(&state)?))
    }

    pub(super) fn save(
        &self,
        game: &dyn AnyGame,
        (path, about): (&Path, &str),
        rules_id: &RulesId,
        limits: &Limits,
    ) -> Report<()> {
        Meter::run(limits, |meter| {
            let entries = self.source.loaded(game.facts().ranks, meter)?;
            let part = EncodedPart::of(self.label.clone(), &entries, meter)?;
            save_for_library(path, &Header::of_library(self.kind, rules_id), about, &part)
        })
    }

    pub(super) fn check(
        &self,
        game: &dyn AnyGame,
        knows_starts: bool,
        limits: &Limits,
    ) -> Report<()> {
        Meter::run(limits, |meter| {
            let game = [Tabulation { game, kind: self.kind }];
            let entries = self.source.loaded(game[0].facts().ranks, meter)?;
            let cases = knows_starts.then_some(&game[..]);
            checker::check(game[0], (&entries, self.label.is_whole), cases, meter).map(drop)
        })
    }
}
