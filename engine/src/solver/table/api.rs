//! Tables for programs that call the solvers themselves.

use super::lookup::{Lookup, Tells, best_move};
use super::tabulation::{hold_to_sample, lacks_bytes, other_rules, other_version, outdated};
use super::{Holding, Retract, Tabulation, Value, build, retract};
use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::store::table::{EncodedPart, Header, PartLabel, TableFile, ValueKind, save_for_library};
use crate::work::{Maker, RulesId};
use crate::{GameState, Impartial, Limits, Ranked, Report, Retractable, Stop, TwoPlayer, Weighted};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

/// The rules of a table, the values that it holds, and the abilities of the game that it may use.
#[must_use]
pub struct Spec<'r, S: GameState> {
    game: Game<'r, S>,
    objective: Objective<S>,
    kind: ValueKind,
    retract: Option<Retract<S>>,
    rules_id: RulesId,
}

impl<S: GameState> fmt::Debug for Spec<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spec").field("kind", &self.kind).finish_non_exhaustive()
    }
}

impl<'r, S: GameState> Spec<'r, S> {
    fn new(rules: &'r S::Rules, objective: Objective<S>, kind: ValueKind) -> Self {
        let game = Game::new(rules).only_canonical();
        Self { game, objective, kind, retract: None, rules_id: RulesId::default() }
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

    /// Each state's [`Value::Grundy`], in a game with no cycle.
    pub fn grundy_values(rules: &'r S::Rules) -> Self
    where
        S: Impartial,
    {
        Self::new(rules, Objective::two_player(), ValueKind::Grundy)
    }

    /// Files states under their ranks. That takes far less room than bytes do.
    pub fn ranked(self) -> Self
    where
        S: Ranked,
    {
        Self { game: self.game.saved_as_ranks(), ..self }
    }

    /// Solves distances and outcomes by the game's moves backwards.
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

    fn tabulation(&self) -> Result<Tabulation<'r, S>, Stop> {
        let Self { game, objective, kind, retract, .. } = *self;
        let (referee, packer) =
            (objective.under(game.rules), game.packer().ok_or_else(lacks_bytes)?);
        Ok(Tabulation { game, referee, kind, packer, retract, is_vast: |_, _| false })
    }

    /// Solves every state that `starts` can reach, on all threads.
    ///
    /// It stops with [`Reason::Table`](crate::Reason::Table) if states have neither ranks nor bytes,
    /// and with [`Reason::Cycle`](crate::Reason::Cycle) if scores or Grundy values meet a cycle.
    pub fn build(&self, starts: &[S], limits: &Limits) -> Report<Table<'r, S>> {
        Meter::run(limits, |meter| {
            let of = self.tabulation()?;
            let built = build(&of, &of.keys_of(starts, meter)?, meter)?;
            let label = match starts.first() {
                Some(start) => of.label(start, &built)?,
                None => PartLabel {
                    packing: of.packer.name().to_owned(),
                    is_merged: true,
                    ..PartLabel::default()
                },
            };
            let holding = Holding::Memory(Arc::new(built.entries));
            Ok(Table { of, label, holding, rules_id: self.rules_id.clone() })
        })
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
        let (of, limits) = (self.tabulation()?, &Limits::new());
        let file = Arc::new(TableFile::open(path.as_ref(), limits)?);
        let saved = file.only_part(self.kind, about)?;
        let maker = self.rules_id.maker_of(&file.header.rules);
        if maker == Maker::OtherVersion {
            return Err(other_version(&file.header.rules));
        }
        if saved.packing != of.packer.name() || !saved.is_merged {
            return Err(other_rules("it files its states in another way"));
        }
        let holding = Holding::File(Arc::clone(&file), 0);
        let mut table =
            Table { of, label: saved.clone(), holding, rules_id: self.rules_id.clone() };
        let check = || {
            if saved.fingerprint.0 > 0 {
                let anchor = table.of.packer.unpack_checked(&saved.anchor);
                let anchor = anchor.ok_or_else(|| other_rules("its states are of another type"))?;
                table.label = table.of.resample(saved, &anchor);
            }
            if maker == Maker::SameRules {
                return hold_to_sample(saved, &table.label);
            }
            table.check(None, limits).into_outcome().map_err(outdated)?;
            // A file that cannot be written is checked again the next time.
            let _ = file.adopt(&self.rules_id, std::slice::from_ref(&table.label));
            Ok(())
        };
        // The current rules need not expect the states that other rules have saved.
        let checked = catch_unwind(AssertUnwindSafe(check));
        checked.unwrap_or_else(|_| Err(other_rules("the rules panic on one of its states")))?;
        Ok(table)
    }
}

/// The value of every state that some starts can reach, in memory or in a file.
#[doc(alias("tablebase", "endgame table", "database", "strong solution"))]
pub struct Table<'r, S: GameState> {
    of: Tabulation<'r, S>,
    label: PartLabel,
    holding: Holding,
    rules_id: RulesId,
}

impl<S: GameState> fmt::Debug for Table<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("states", &self.states()).finish_non_exhaustive()
    }
}

impl<S: GameState> Table<'_, S> {
    /// How many states it holds. Those that `canonical` merges count as one.
    pub fn states(&self) -> u64 {
        self.holding.len()
    }

    /// The value of `state`, or `None` if the table does not settle it. A value from a file is
    /// checked along its best line.
    ///
    /// # Errors
    ///
    /// [`Reason::Table`](crate::Reason::Table) if the file is damaged, and
    /// [`Reason::FalseTable`](crate::Reason::FalseTable) if the line contradicts the value.
    pub fn value(&self, state: &S) -> Result<Option<Value>, Stop> {
        let Tabulation { kind, referee, .. } = self.of;
        let entry = self.of.entry(&self.holding, state)?;
        let value = Tells::all_of(kind).value(kind, entry, referee.budget());
        if value.is_some() && matches!(self.holding, Holding::File(..)) {
            let states = std::slice::from_ref(state);
            let check =
                |meter: &Meter<'_>| self.of.check_lines(&self.holding, states, false, meter);
            Meter::run(&Limits::new(), check).into_outcome()?;
        }
        Ok(value)
    }

    /// The first of the best moves of `state`: the winner hurries, and the loser delays. It is
    /// `None` at a goal or the end of the game, if there is no solution, or if the table lacks the state.
    ///
    /// # Errors
    ///
    /// Those of [`value`](Self::value).
    pub fn best_move(&self, state: &S) -> Result<Option<S::Move>, Stop> {
        let Tabulation { kind, referee, .. } = self.of;
        if referee.is_goal(state) || matches!(self.value(state)?, None | Some(Value::Unsolvable)) {
            return Ok(None);
        }
        let entry = &mut |state: &S| self.of.entry(&self.holding, state);
        let (own, moves) = (entry(state)?, referee.moves(state));
        let rated = Lookup { referee, kind, entry }.rate(state, &moves)?;
        Ok(best_move(kind, own, &rated).map(|best| moves[best]))
    }

    /// Writes the table to a file, which appears whole or not at all.
    ///
    /// A table cannot look into the rules. So `about` must tell them from any others, as the text
    /// that they were read from does.
    pub fn save(&self, path: impl AsRef<Path>, about: &str, limits: &Limits) -> Report<()> {
        Meter::run(limits, |meter| {
            let entries = self.holding.loaded(self.of.packer.rank_count(), meter)?;
            let part = EncodedPart::of(self.label.clone(), &entries, meter)?;
            let header = Header::of_library(self.of.kind, &self.rules_id);
            save_for_library(path.as_ref(), &header, about, &part)
        })
    }

    /// Checks every entry against the literal rules, with no solver and no hook but `canonical`.
    /// `starts` are those that the table was built from.
    ///
    /// It stops with [`Reason::FalseTable`](crate::Reason::FalseTable) at a state that is wrong or missing.
    pub fn verify(&self, starts: &[S], limits: &Limits) -> Report<()> {
        self.check(Some(starts), limits)
    }

    fn check(&self, starts: Option<&[S]>, limits: &Limits) -> Report<()> {
        Meter::run(limits, |meter| {
            let entries = self.holding.loaded(self.of.packer.rank_count(), meter)?;
            self.of.check(&entries, self.label.is_whole, starts, meter).map(drop)
        })
    }
}
