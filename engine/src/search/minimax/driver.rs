//! Turns null-window searches into exact scores and best lines.

use super::snapshot::Snapshots;
use super::thresholds::Thresholds;
use crate::game::{Game, Objective, Packer};
use crate::limits::{Account, Meter};
use crate::search::cycle::CycleWatch;
use crate::search::saved_work::{Solver, claim};
use crate::store::{Bounds, BudgetedVec, TranspositionTable};
use crate::{GameState, Known, Limits, Moves, Reason, Report, Stop, TwoPlayer};

/// A callback that gets the transposition table while no thread is searching.
pub(crate) type Pause<'p, S> = dyn FnMut(&mut TranspositionTable<S>) + 'p;

/// A search that decides whether a score is above a threshold.
pub(crate) trait Prober<S> {
    /// A lower bound on the score that is above `threshold`, or else an upper bound that is not.
    fn probe(
        &mut self,
        state: &S,
        threshold: i32,
        table: &mut TranspositionTable<S>,
        pause: &mut Pause<'_, S>,
    ) -> Result<i32, Stop>;
}

/// A kind of [`Prober`].
pub(crate) struct Method<S: GameState> {
    /// The solver whose checkpoints this method resumes from.
    pub(crate) solver: Solver,
    /// Maps a score to what the method distinguishes; df-pn keeps only the sign.
    pub(crate) seen: fn(i32) -> i32,
    pub(crate) new: NewProber<S>,
}

/// The empty slice only says that states outlive the search.
type NewProber<S> = for<'a> fn(Game<'a, S>, &'a Meter<'a>, &'a [S]) -> Box<dyn Prober<S> + 'a>;

/// The transposition table that minimax keeps between positions under the same rules.
pub(crate) struct ScoreTable<S> {
    account: Account,
    /// The table is created at the first query, whose state fills the unused entries.
    table: Option<TranspositionTable<S>>,
    /// The methods store scores differently, so a table can be used only by the one that filled it.
    filled_by: Option<Solver>,
}

impl<S: TwoPlayer> ScoreTable<S> {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { account: limits.account(), table: None, filled_by: None }
    }

    pub(crate) fn search<T>(
        &mut self,
        method: Method<S>,
        game: Game<'_, S>,
        limits: &Limits,
        work: impl FnOnce(&mut ScoreSearch<'_, S>) -> Result<T, Stop>,
    ) -> Report<T> {
        if self.filled_by.replace(method.solver) != Some(method.solver) {
            self.table = None;
        }
        let report = Meter::run_on(limits, self.account.clone(), |meter| {
            let (table, prober) = (&mut self.table, (method.new)(game, meter, &[]));
            let mut search = ScoreSearch {
                game,
                meter,
                table,
                prober,
                solver: method.solver,
                seen: method.seen,
                saved: None,
                has_started: false,
                has_stopped: false,
            };
            let outcome = work(&mut search);
            search.close(outcome.is_ok());
            outcome
        });
        report.advised(game.would_gain_by_packing())
    }
}

pub(crate) struct ScoreSearch<'a, S: TwoPlayer> {
    game: Game<'a, S>,
    pub(crate) meter: &'a Meter<'a>,
    table: &'a mut Option<TranspositionTable<S>>,
    prober: Box<dyn Prober<S> + 'a>,
    solver: Solver,
    seen: fn(i32) -> i32,
    /// The checkpoint is opened lazily, at the first query.
    saved: Option<(Snapshots<'a>, Packer<'a, S>)>,
    has_started: bool,
    has_stopped: bool,
}

impl<S: TwoPlayer> ScoreSearch<'_, S> {
    /// [`Prober::probe`], with checkpoints.
    #[inline(never)]
    pub(crate) fn probe(&mut self, state: &S, threshold: i32) -> Result<i32, Stop> {
        let table = match &mut *self.table {
            Some(table) => table,
            none => none.insert(TranspositionTable::new(state, self.game.codec(), self.meter)?),
        };
        if !std::mem::replace(&mut self.has_started, true) {
            let (objective, starts) = (Objective::two_player(), std::slice::from_ref(state));
            let saved_search = claim(self.solver, self.game, objective, starts, self.meter)?;
            if let (Some(saved_search), Some(packer)) = (saved_search, self.game.packer()) {
                self.saved = Some((
                    Snapshots::open(saved_search, &mut (&mut *table, &packer), self.meter)?,
                    packer,
                ));
            }
        }
        let bound = self.prober.probe(state, threshold, table, &mut |table| {
            if let Some((snapshots, packer)) = &mut self.saved {
                snapshots.save_if_due(&mut (table, &*packer));
            }
        });
        self.has_stopped |= bound.is_err();
        bound
    }

    /// Ends the search. The table is checkpointed, unless the search `is_done` and no limit cut it
    /// short.
    fn close(&mut self, is_done: bool) {
        if let (Some((snapshots, packer)), Some(table)) = (&mut self.saved, &mut *self.table) {
            snapshots.close(&mut (table, &*packer), is_done && !self.has_stopped);
        }
    }

    pub(crate) fn score(&mut self, state: &S) -> Result<i32, Stop> {
        self.narrow(state, true)
    }

    /// Probes until the bounds on the score meet. Those of the root are reported as progress.
    #[inline(never)]
    fn narrow(&mut self, state: &S, is_root: bool) -> Result<i32, Stop> {
        let (low, high) = self.game.score_bounds(state);
        let [mut low, mut high] = [low, high].map(self.seen);
        let sees_scores = (self.seen)(i32::MAX) == i32::MAX;
        let mut thresholds = Thresholds::new(self.game, state, (low, high));
        loop {
            if is_root && sees_scores && (Bounds { low, high }) != Bounds::ANY {
                self.meter.prove(Known::ScoreBetween(low, high));
            }
            if low >= high {
                return if low == high { Ok(low) } else { Err(Reason::UnsoundHook.into()) };
            }
            let (threshold, nodes) = (thresholds.next(low, high), self.meter.stats().nodes);
            let bound = self.probe(state, threshold)?;
            (low, high) = if bound > threshold { (bound, high) } else { (low, bound) };
            thresholds.note((low, high), bound > threshold, self.meter.stats().nodes - nodes);
        }
    }

    /// The principal variation from `start`, which has this `score`. It is played on the literal
    /// rules of `R`, and `view` gives the state to search in place of each of its states.
    pub(crate) fn best_line<R: TwoPlayer<Rules = S::Rules>>(
        &mut self,
        start: &R,
        score: i32,
        view: fn(&R, &S::Rules) -> S,
    ) -> Result<Vec<R::Move>, Stop> {
        let game = self.game.with_states::<R>();
        let mut path = BudgetedVec::new(self.meter.account());
        let mut watch = CycleWatch::new();
        let mut candidates = Moves::new();
        let (mut state, mut score) = (start.clone(), score);
        'line: loop {
            self.meter.check()?;
            let moves = game.legal_moves(&state);
            if moves.is_empty() && (self.seen)(game.final_score(&state)) == score {
                return Ok(path.iter().map(|step: &(R, R::Move)| step.1).collect());
            }
            let candidates = game.candidates(&state, &mut candidates);
            for &mv in candidates.iter().filter(|mv| moves.contains(mv)).chain(&*moves) {
                let child = game.play(&state, mv);
                let searched = view(&child, game.rules);
                let moves_again = state.moves_again(game.rules, mv);
                let keeps_score = if moves_again {
                    score == (self.seen)(-i32::MAX) || self.probe(&searched, score - 1)? >= score
                } else {
                    self.probe(&searched, -score)? <= -score
                };
                if keeps_score {
                    path.push((std::mem::replace(&mut state, child), mv))?;
                    watch.check(&path, |step| &step.0, self.meter)?;
                    score = if moves_again { score } else { -score };
                    continue 'line;
                }
            }
            return Err(Reason::UnsoundHook.into());
        }
    }

    /// The score of a legal move, for the player who makes it.
    pub(crate) fn move_score<R: TwoPlayer<Rules = S::Rules>>(
        &mut self,
        state: &R,
        mv: R::Move,
        view: fn(&R, &S::Rules) -> S,
    ) -> Result<i32, Stop> {
        let rules = self.game.rules;
        let score = self.narrow(&view(&Game::new(rules).play(state, mv), rules), false)?;
        Ok(if state.moves_again(rules, mv) { score } else { -score })
    }
}
