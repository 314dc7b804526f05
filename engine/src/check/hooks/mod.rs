//! Checks each hook against the true values of a reference graph.
//!
//! A problem's solvers register the hooks that they use in [`Hooks`], as function pointers. The
//! checks call those pointers, so they are compiled only where the test kit is used.
//!
//! `rules` checks what every game must satisfy, `puzzles` and `games` the hooks of each kind of
//! game, and `abilities` the optional traits. `one_state` handles games too large to enumerate.

mod abilities;
mod games;
mod one_state;
mod puzzles;
mod rules;

use rules::{Goals, Hook, MisereFormula, ValueSummaries};
pub(crate) use rules::{Summarized, canonical_plays_alike, repeatable};

use super::{Checked, ReferenceGraph, Truth};
use crate::game::Pack;
use crate::{
    Encode, GameState, Impartial, Puzzle, Ranked, Retractable, Reversible, TwoPlayer, Weighted,
};
use abilities::Predecessors;
use abilities::{Encoding, RankHooks};
use games::ImpartialHooks;
use puzzles::{PuzzleHooks, WeightedHooks};

/// The hooks that some solver of a problem uses, beside those of [`GameState`].
pub(crate) struct Hooks<S: GameState> {
    weighted: Option<WeightedHooks<S>>,
    puzzle: Option<PuzzleHooks<S>>,
    score_bounds: Option<Hook<S, (i32, i32)>>,
    banked: Option<Hook<S, Option<(S, i32)>>>,
    impartial: Option<ImpartialHooks<S>>,
    /// Whether `canonical` must hold under misère play too.
    misere: bool,
    misere_formula: Option<Box<MisereFormula<S>>>,
    summary: Option<ValueSummaries<S>>,
    ranked: Option<RankHooks<S>>,
    goals: Option<Goals<S>>,
    predecessors: Option<Predecessors<S>>,
    encoding: Option<Encoding<S>>,
    packing: Pack<S>,
}

impl<S: GameState> Hooks<S> {
    pub(crate) fn new() -> Self {
        Self {
            weighted: None,
            puzzle: None,
            score_bounds: None,
            banked: None,
            impartial: None,
            misere: false,
            misere_formula: None,
            summary: None,
            ranked: None,
            goals: None,
            predecessors: None,
            encoding: None,
            packing: S::packing,
        }
    }

    pub(crate) fn add_weighted(&mut self)
    where
        S: Weighted,
    {
        self.weighted = Some(WeightedHooks::new());
    }

    pub(crate) fn add_puzzle(&mut self)
    where
        S: Puzzle,
    {
        self.add_weighted();
        self.puzzle = Some(PuzzleHooks::new());
    }

    pub(crate) fn add_reversible(&mut self)
    where
        S: Reversible,
    {
        self.add_puzzle();
        self.goals = Some(S::goals);
    }

    pub(crate) fn add_two_player(&mut self)
    where
        S: TwoPlayer,
    {
        self.score_bounds = Some(S::score_bounds);
        self.banked = Some(S::banked);
    }

    pub(crate) fn add_impartial(&mut self)
    where
        S: Impartial,
    {
        self.impartial = Some(ImpartialHooks::new());
    }

    pub(crate) fn add_misere(&mut self) {
        self.misere = true;
    }

    pub(crate) fn add_misere_formula(&mut self, formula: Box<MisereFormula<S>>) {
        self.misere_formula = Some(formula);
    }

    pub(crate) fn add_summary(&mut self, value_summaries: ValueSummaries<S>) {
        self.summary = Some(value_summaries);
    }

    pub(crate) fn add_ranked(&mut self)
    where
        S: Ranked,
    {
        self.ranked = Some(RankHooks::new());
    }

    pub(crate) fn add_retractable(&mut self)
    where
        S: Retractable,
    {
        self.predecessors = Some(S::predecessors);
    }

    pub(crate) fn add_encoding(&mut self)
    where
        S: Encode,
    {
        self.encoding = Some(Encoding::new());
    }

    pub(crate) fn set_packing(&mut self, packing: Pack<S>) {
        self.packing = packing;
    }

    /// Checks the rules and every hook in each state of `graph`.
    pub(crate) fn check(&self, graph: &ReferenceGraph<'_, S>) -> Checked<S> {
        // Every field is named, so that the compiler refuses a new one that has no check.
        let Self {
            weighted,
            puzzle,
            score_bounds,
            banked,
            impartial,
            misere,
            misere_formula,
            summary,
            ranked,
            goals,
            predecessors,
            encoding,
            packing,
        } = self;
        rules::check(graph)?;
        if let Some(weighted) = weighted {
            puzzles::check(graph, weighted, puzzle.as_ref())?;
        }
        if let Some((score_bounds, banked)) = score_bounds.zip(*banked) {
            games::check_scored(graph, score_bounds)?;
            games::check_banked(graph, banked, score_bounds)?;
        }
        if let Some(hooks) = impartial {
            games::check_impartial(graph, hooks, *misere)?;
        }
        if let Some(formula) = misere_formula {
            games::check_misere_formula(graph, formula.as_ref())?;
        }
        if let Some(value_summaries) = *summary {
            games::check_summary(graph, value_summaries)?;
        }
        if let Some(hooks) = ranked {
            abilities::check_rank(graph, hooks)?;
        }
        if let Some(goals) = *goals {
            abilities::check_reversal(graph, goals)?;
        }
        if let Some(predecessors) = *predecessors {
            abilities::check_predecessors(graph, predecessors, ranked.as_ref())?;
        }
        if let Some(encoding) = encoding {
            abilities::check_encoding(graph, encoding)?;
        }
        match packing().map(|packing| packing.codec().ok_or(packing)) {
            Some(Ok(codec)) => abilities::check_packing(graph, codec)?,
            Some(Err(packing)) => abilities::check_packing_under_rules(graph, packing)?,
            None => {}
        }
        Ok(())
    }

    /// The true value of each state of `graph`, where it is known.
    pub(crate) fn truths(&self, graph: &ReferenceGraph<'_, S>) -> Vec<Option<Truth>> {
        if graph.referee.objective.has_two_players() {
            graph.game_truths(self.impartial.is_some() || self.summary.is_some())
        } else {
            graph.puzzle_truths(self.puzzle.is_some())
        }
    }
}
