//! The public interface for building, saving and querying tablebases.

use super::lookup::AnswerKind;
use super::stored::Stored;
use super::{Tablebase, Tabulation, Value};
use crate::game::{EndgameHooks, Game, Objective};
use crate::persist::RulesId;
use crate::search::dfpn::proof_numbers;
use crate::search::minimax::{Method, alpha_beta, verdict};
use crate::table::format::{TableFile, ValueKind};
use crate::view::{AnyGame, Retract, TypedGame, retract};
use crate::{
    Endgames, GameState, Impartial, Limits, Ranked, Report, Retractable, Stop, TwoPlayer, Verdict,
    Weighted,
};
use std::fmt;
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

    pub(crate) fn table(&self, stored: Stored) -> Table<'r, S> {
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
        self.accept(TableFile::open(path.as_ref(), &Limits::new())?, about)
    }

    /// [`open`](Self::open) for the `bytes` of a saved table, such as those from `include_bytes!`.
    /// Declare a [version](Self::rules_version), or every entry is checked each time.
    ///
    /// # Errors
    ///
    /// The same as for `open`.
    pub fn open_bytes(
        &self,
        bytes: impl AsRef<[u8]> + Send + 'static,
        about: &str,
    ) -> Result<Table<'r, S>, Stop> {
        self.accept(TableFile::of_bytes(bytes, &Limits::new())?, about)
    }

    fn accept(&self, file: TableFile, about: &str) -> Result<Table<'r, S>, Stop> {
        let game = Tabulation { game: &self.at(&[]), kind: self.kind };
        Stored::open(game, Arc::new(file), about, &self.rules_id).map(|stored| self.table(stored))
    }
}

/// A tablebase, in memory or in a file: the value of every state reachable from some starts.
#[doc(alias("tablebase", "endgame table", "database", "strong solution"))]
pub struct Table<'r, S: GameState> {
    spec: Spec<'r, S>,
    pub(crate) stored: Stored,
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

    /// Every state whose value the table settles, in its canonical form and in no set order. A file is
    /// read a block at a time, and an item is an error if it is damaged.
    pub fn iter(&self) -> impl Iterator<Item = Result<(S, Value), Stop>> {
        let (game, kind) = (self.spec.at(&[]), self.stored.kind);
        self.stored.source.blocks().flat_map(move |block| {
            let (keys, entries) = match block {
                Ok(block) => block,
                Err(stop) => return vec![Err(stop)],
            };
            let settled = |(key, entry)| {
                let value = AnswerKind::all_of(kind).value(kind, entry, game.facts().budget)?;
                Some(game.state_of(key).map(|state| (state, value)).map_err(Stop::from))
            };
            keys.iter().zip(entries).filter_map(settled).collect()
        })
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
