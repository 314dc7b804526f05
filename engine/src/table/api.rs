//! The public interface for building, saving and querying tablebases.

use super::lookup::{AnswerKind, Lookup, best_move};
use super::tabulation::{hold_to_sample, lacks_bytes, other_rules, other_version, outdated};
use super::{EntrySource, Tablebase, Tabulation, Value, build, checker, resample};
use crate::game::{EndgameHooks, Game, Objective};
use crate::limits::Meter;
use crate::persist::{Maker, RulesId};
use crate::search::dfpn::proof_numbers;
use crate::search::minimax::{Method, alpha_beta, verdict};
use crate::table::format::{
    EncodedPart, Header, PartLabel, TableFile, ValueKind, save_for_library,
};
use crate::view::{AnyGame, Retract, State, TypedGame, retract};
use crate::{
    Endgames, GameState, Impartial, Limits, Ranked, Report, Retractable, Stop, TwoPlayer, Verdict,
    Weighted,
};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

/// Describes a tablebase: its rules, the kind of values, and the optional traits that it may use.
#[must_use]
pub struct Spec<'r, S: GameState> {
    game: Game<'r, S>,
    objective: Objective<S>,
    kind: ValueKind,
    retract: Option<Retract<S>>,
    endgames: Option<EndgameHooks<S>>,
    rules_id: RulesId,
}

impl<S: GameState> Clone for Spec<'_, S> {
    fn clone(&self) -> Self {
        Self { rules_id: self.rules_id.clone(), ..*self }
    }
}

impl<S: GameState> fmt::Debug for Spec<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spec").field("kind", &self.kind).finish_non_exhaustive()
    }
}

impl<'r, S: GameState> Spec<'r, S> {
    fn new(rules: &'r S::Rules, objective: Objective<S>, kind: ValueKind) -> Self {
        let game = Game::new(rules).only_canonical();
        Self { game, objective, kind, retract: None, endgames: None, rules_id: RulesId::default() }
    }

    /// Each state's distance to a goal, as [`Value::Solved`] or [`Value::Unsolvable`]. With a
    /// horizon or a budget, the table holds the states within it.
    pub fn distances(rules: &'r S::Rules) -> Self
    where
        S: Weighted,
    {
        Self::new(rules, Objective::weighted(), ValueKind::Cost)
    }

    /// Who wins and how soon, as [`Value::Fate`]. Endless play is a draw.
    pub fn outcomes(rules: &'r S::Rules) -> Self
    where
        S: TwoPlayer,
    {
        Self::new(rules, Objective::two_player(), ValueKind::Outcome)
    }

    /// Each state's [`Value::Score`], in a game with no cycle.
    pub fn scores(rules: &'r S::Rules) -> Self
    where
        S: TwoPlayer,
    {
        Self::new(rules, Objective::two_player(), ValueKind::Score)
    }

    /// The [`Value::Score`] of every position up to this `size`, in a game with no cycle.
    /// [`build`](Self::build) then needs no starts. Positions that differ only in
    /// [banked](TwoPlayer::banked) points share an entry.
    pub fn endgames(rules: &'r S::Rules, size: u32) -> Self
    where
        S: Endgames,
    {
        let spec = Self::new(rules, Objective::two_player(), ValueKind::Endgame(size));
        Self { endgames: Some(EndgameHooks::new()), ..spec }
    }

    /// Each state's [`Value::Grundy`], in a game with no cycle.
    pub fn grundy_values(rules: &'r S::Rules) -> Self
    where
        S: Impartial,
    {
        Self::new(rules, Objective::two_player(), ValueKind::Grundy)
    }

    /// Uses the ranks of states as keys, which takes far less space than packed bytes.
    pub fn ranked(self) -> Self
    where
        S: Ranked,
    {
        Self { game: self.game.saved_as_ranks(), ..self }
    }

    /// Solves distances and outcomes by unmaking moves, so that no edges are stored.
    pub fn retractable(self) -> Self
    where
        S: Retractable,
    {
        Self { retract: Some(retract), ..self }
    }

    /// Lets every program that declares this `version` [open](Self::open) the table with no check,
    /// and has them refuse a table of another version. Change it whenever the rules, `canonical` or
    /// the keys of states change. A program that ships with a table should declare one.
    pub fn rules_version(self, version: &str) -> Self {
        Self { rules_id: RulesId::new(version), ..self }
    }

    /// The game, as the table sees it, with these `starts`.
    fn at<'s>(&'s self, starts: &'s [S]) -> TypedGame<'s, S> {
        let mut typed = TypedGame::new(self.game, self.objective, starts.into());
        typed.set_retract(self.retract);
        typed.endgames = self.endgames;
        typed
    }

    fn table(&self, stored: Stored) -> Table<'r, S> {
        Table { spec: self.clone(), stored }
    }

    /// Solves every state that `starts` can reach, on all threads.
    ///
    /// It stops with [`Reason::Table`](crate::Reason::Table) if states have neither ranks nor bytes,
    /// and with [`Reason::Cycle`](crate::Reason::Cycle) if scores or Grundy values meet a cycle.
    pub fn build(&self, starts: &[S], limits: &Limits) -> Report<Table<'r, S>> {
        Stored::build(&self.at(starts), self.kind, limits).map(|stored| self.table(stored))
    }

    /// Opens a table that was [saved](Table::save) with the same `about`. Only its header is read
    /// now, and then a block at a time.
    ///
    /// If another program saved it, and no [version](Self::rules_version) says that the rules are the
    /// same, every entry is first checked against the rules. That takes about as long as
    /// [`Table::verify`]. If the file can be written, it then records the check for the next time.
    ///
    /// # Errors
    ///
    /// [`Reason::Table`](crate::Reason::Table) if the file is no table, or one of other values, or if
    /// `about` or the version differs, or the rules have changed in a way that makes it wrong.
    pub fn open(&self, path: impl AsRef<Path>, about: &str) -> Result<Table<'r, S>, Stop> {
        let game = Tabulation { game: &self.at(&[]), kind: self.kind };
        Stored::open(game, path.as_ref(), about, &self.rules_id).map(|stored| self.table(stored))
    }
}

/// A tablebase, in memory or in a file: the value of every state reachable from some starts.
#[doc(alias("tablebase", "endgame table", "database", "strong solution"))]
pub struct Table<'r, S: GameState> {
    spec: Spec<'r, S>,
    stored: Stored,
}

impl<S: GameState> fmt::Debug for Table<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("states", &self.states()).finish_non_exhaustive()
    }
}

impl<S: GameState> Table<'_, S> {
    /// How many states it holds. Those that `canonical` merges count as one.
    pub fn states(&self) -> u64 {
        self.stored.source.len()
    }

    /// The value of `state`, or `None` if the table does not settle it. A value from a file is
    /// checked along its best line.
    ///
    /// # Errors
    ///
    /// [`Reason::Table`](crate::Reason::Table) if the file is damaged, and
    /// [`Reason::FalseTable`](crate::Reason::FalseTable) if the line contradicts the value.
    pub fn value(&self, state: &S) -> Result<Option<Value>, Stop> {
        self.stored.value(&self.spec.at(std::slice::from_ref(state)))
    }

    /// The first of the best moves of `state`: the winner hurries, and the loser delays. It is
    /// `None` at a goal or the end of the game, if there is no solution, or if the table lacks the state.
    ///
    /// # Errors
    ///
    /// The same as for [`value`](Self::value).
    pub fn best_move(&self, state: &S) -> Result<Option<S::Move>, Stop> {
        let best = self.stored.best_move(&self.spec.at(std::slice::from_ref(state)))?;
        Ok(best.map(|index| self.spec.game.legal_moves(state)[index]))
    }

    /// Writes the table to a file, which appears whole or not at all.
    ///
    /// A table cannot identify the rules by itself. So `about` must identify them uniquely; the
    /// text that they were parsed from will do.
    pub fn save(&self, path: impl AsRef<Path>, about: &str, limits: &Limits) -> Report<()> {
        self.stored.save(&self.spec.at(&[]), (path.as_ref(), about), &self.spec.rules_id, limits)
    }

    /// Checks every entry against the literal rules, with no solver and no hook but `canonical`.
    /// `starts` are those that the table was built from.
    ///
    /// It stops with [`Reason::FalseTable`](crate::Reason::FalseTable) at a state that is wrong or missing.
    pub fn verify(&self, starts: &[S], limits: &Limits) -> Report<()> {
        self.stored.check(&self.spec.at(starts), true, limits)
    }
}

impl<S: TwoPlayer> Table<'_, S> {
    /// [`minimax`](crate::minimax), which ends each line at the first state that this table has.
    /// The search has no checkpoints.
    pub fn minimax(&self, start: &S, limits: &Limits) -> Report<Verdict<S::Move>> {
        self.search(alpha_beta(), start, limits)
    }

    /// [`dfpn`](crate::dfpn), which uses this table in the same way.
    pub fn dfpn(&self, start: &S, limits: &Limits) -> Report<Verdict<S::Move>> {
        self.search(proof_numbers(), start, limits)
    }

    fn search(&self, method: Method<S>, start: &S, limits: &Limits) -> Report<Verdict<S::Move>> {
        let (keyed, limits) = (self.spec.at(&[]), &limits.clone().without_work());
        let table = Tablebase::new(&self.stored.source, self.stored.kind, limits);
        let probe =
            |state: &S| table.probe(&keyed, state).filter(|_| self.stored.kind != ValueKind::Cost);
        let game = Game::new(self.spec.game.rules).with_tablebase(&probe);
        table.finish(verdict(method, game, start, limits))
    }
}

/// A table with the types of its game erased. Its methods do the work of those of [`Table`], on the
/// starts of the game that they are given.
struct Stored {
    kind: ValueKind,
    label: PartLabel,
    source: EntrySource,
}

impl Stored {
    fn build(game: &dyn AnyGame, kind: ValueKind, limits: &Limits) -> Report<Self> {
        Meter::run(limits, |meter| {
            game.facts().packing.ok_or_else(lacks_bytes)?;
            let game = Tabulation { game, kind };
            let built = build(game, &game.start_keys(meter)?, meter)?;
            let label = game.label(built.entries.len(), built.is_whole)?;
            Ok(Self { kind, label, source: EntrySource::Memory(Arc::new(built.entries)) })
        })
    }

    fn open(
        game: Tabulation<'_>,
        path: &Path,
        about: &str,
        rules_id: &RulesId,
    ) -> Result<Self, Stop> {
        let (packing, limits) = (game.facts().packing.ok_or_else(lacks_bytes)?, &Limits::new());
        let file = Arc::new(TableFile::open(path, limits)?);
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

    fn value(&self, game: &dyn AnyGame) -> Result<Option<Value>, Stop> {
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

    fn best_move(&self, game: &dyn AnyGame) -> Result<Option<usize>, Stop> {
        let view = game.view();
        let state = State::start(&*view, 0);
        if state.is_goal() || matches!(self.value(game)?, None | Some(Value::Unsolvable)) {
            return Ok(None);
        }
        let lookup = Lookup { kind: self.kind, find: &|state| self.source.entry(state) };
        Ok(best_move(self.kind, lookup.entry(&state)?, &lookup.rate(&state)?))
    }

    fn save(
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

    fn check(&self, game: &dyn AnyGame, knows_starts: bool, limits: &Limits) -> Report<()> {
        Meter::run(limits, |meter| {
            let game = [Tabulation { game, kind: self.kind }];
            let entries = self.source.loaded(game[0].facts().ranks, meter)?;
            let cases = knows_starts.then_some(&game[..]);
            checker::check(game[0], (&entries, self.label.is_whole), cases, meter).map(drop)
        })
    }
}
