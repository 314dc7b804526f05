//! [`Position`] for one problem's types.
//!
//! This code is compiled for every plugin, so it leaves what it can to code that is not generic.

use super::move_names::{find_move, with_spellings};
use super::position::TableAccess;
use super::typed_problem::TypedProblem;
use super::{Analysed, Claimed, Counted, Mode, PlayState, Position, Request, Scene, Solution};
use crate::check::fingerprint::fingerprint;
use crate::game::{Ban, Referee, StateKey};
use crate::input::{InputError, Reader};
use crate::plugin::case::Starts;
use crate::plugin::task::Keys;
use crate::plugin::{Case, Claim, MoveOf, Options, Problem, RulesOf, Value};
use crate::view::{AnyGame, State, TypedGame};
use crate::{Census, Limits, Moves, Report, Stop};
use smallvec::smallvec;
use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct TypedPosition<P: Problem> {
    pub(super) problem: Arc<TypedProblem<P>>,
    pub(super) rules: Arc<RulesOf<P>>,
    pub(super) starts: Starts<P::State>,
    /// Whether it has as many starts as its case, which [`Problem::answer`] may count on.
    pub(super) has_all_starts: bool,
    /// The answer that the input gives.
    pub(super) stated: Option<Value>,
    /// The number of the case in its input, from 1.
    pub(super) number: usize,
    pub(super) spent: u64,
    pub(super) ban: Option<Arc<Ban<'static, P::State>>>,
    first_player: bool,
}

impl<P: Problem> TypedPosition<P> {
    #[inline(never)]
    pub(crate) fn new(problem: Arc<TypedProblem<P>>, case: Case<P::State>, number: usize) -> Self {
        Self {
            // What an input says of a game is meant for normal play.
            stated: case.stated.filter(|_| problem.mode != Mode::Misere),
            problem,
            rules: case.rules,
            starts: case.starts,
            has_all_starts: true,
            number,
            spent: 0,
            ban: None,
            first_player: true,
        }
    }

    /// The same case, with `state` as its only start.
    #[inline(never)]
    pub(crate) fn at(&self, state: P::State) -> Self {
        Self {
            problem: self.problem.clone(),
            rules: self.rules.clone(),
            starts: smallvec![state],
            has_all_starts: self.has_all_starts && self.starts.len() == 1,
            stated: None,
            ban: self.ban.clone(),
            ..*self
        }
    }

    pub(crate) fn referee(&self) -> Referee<'_, P::State> {
        self.problem.objective.under(&self.rules)
    }

    pub(crate) fn start_states(&self) -> &[P::State] {
        &self.starts
    }

    /// The problem's name for a move.
    #[inline(never)]
    pub(super) fn name(&self, state: &P::State, mv: MoveOf<P>) -> String {
        P::name_move(&self.rules, state, mv)
    }

    #[inline(never)]
    pub(crate) fn is_vast(&self) -> bool {
        self.starts.iter().any(|start| P::is_vast(&self.rules, start))
    }

    pub(crate) fn has_all_starts(&self) -> bool {
        self.has_all_starts
    }

    /// The moves that the budget allows from the first start, unless there are too many to list.
    #[inline(never)]
    fn listed_moves(&self) -> Option<Moves<MoveOf<P>>> {
        let state = &self.starts[0];
        if P::is_vast(&self.rules, state) {
            return None;
        }
        let mut moves = self.task(true).game.legal_moves(state);
        moves.retain(|&mv| self.referee().can_afford(self.spent + self.referee().cost(state, mv)));
        Some(moves)
    }
}

impl<P: Problem> Position for TypedPosition<P> {
    fn solve(&self, request: &mut Request<'_>) -> Report<Solution> {
        self.run_solver(request).map(|answer| self.put_in_words(answer, request))
    }

    fn count(&self, request: &mut Request<'_>) -> Report<Census> {
        self.run_count(request)
    }

    fn analyse(&self, limits: &Limits, merged: bool, line: Option<&Solution>) -> Report<Analysed> {
        self.run_analysis(limits, merged, line)
    }

    fn solutions(&self, par: u64, request: &Request<'_>) -> Report<Counted> {
        self.count_solutions(par, request)
    }

    fn mechanics(&self) -> Vec<String> {
        (self.problem.declared.abilities.mechanics.0)(&self.rules)
    }

    fn without(&self, mechanics: &[String]) -> Box<dyn Position> {
        let (mut banned, uses) = (self.mechanics(), self.problem.declared.abilities.mechanics.1);
        banned.retain(|name| mechanics.contains(name));
        let mut case = self.at(self.starts[0].clone());
        (case.starts, case.has_all_starts) = (self.starts.clone(), self.has_all_starts);
        if self.problem.mode != Mode::Without {
            case.problem = Arc::new(TypedProblem::new(Mode::Without));
        }
        if !banned.is_empty() {
            let earlier = case.ban.take();
            case.ban = Some(Arc::new(move |state, rules, mv| {
                earlier.as_ref().is_some_and(|ban| ban(state, rules, mv))
                    || banned.iter().any(|name| uses(state, rules, mv, name))
            }));
        }
        Box::new(case)
    }

    fn fingerprint(&self, moves: u64) -> u64 {
        // An answer does not depend on how states are merged or packed.
        let task = self.task(true);
        let typed = task.typed(task.game.with_packing(|| None));
        fingerprint(&State::start(&typed.typed_view(), 0), if self.is_vast() { 0 } else { moves })
    }

    fn starts(&self) -> usize {
        self.starts.len()
    }

    fn at_start(&self, index: usize) -> Box<dyn Position> {
        Box::new(self.at(self.starts[index].clone()))
    }

    fn draw(&self) -> String {
        P::draw(&self.rules, &self.starts[0]).trim_end_matches('\n').to_owned()
    }

    fn scene(&self) -> Option<Scene> {
        P::picture(&self.rules, &self.starts[0]).map(|picture| picture.0)
    }

    fn play_state(&self) -> PlayState {
        let state = &self.starts[0];
        if self.referee().is_goal(state) {
            return PlayState::Solved;
        }
        if self.listed_moves().is_none_or(|moves| !moves.is_empty()) {
            return PlayState::Open;
        }
        match self.referee().final_score(state) {
            Some(score) => PlayState::Over(if self.first_player { score } else { -score }),
            None => PlayState::Failed,
        }
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn first_player_to_move(&self) -> bool {
        self.first_player
    }

    fn move_count(&self) -> Option<usize> {
        Some(self.listed_moves()?.len())
    }

    fn move_names(&self, indices: Range<usize>) -> Vec<String> {
        let moves = self.listed_moves().unwrap_or_default();
        let mut names = Vec::new();
        for &mv in moves.iter().take(indices.end).skip(indices.start) {
            names.push(self.name(&self.starts[0], mv));
        }
        names
    }

    fn has_numeric_moves(&self) -> bool {
        let moves = self.listed_moves().unwrap_or_default();
        with_spellings::<P, _>(&self.rules, &self.starts[0], &moves, |names| names.has_number())
    }

    fn split_moves(&self, text: &str, options: &Options) -> Option<Vec<String>> {
        P::split_moves_from(&self.rules, &self.starts[0], text, options)
    }

    fn play(&self, text: &str) -> Option<(String, Box<dyn Position>)> {
        let (referee, state) = (self.referee(), &self.starts[0]);
        let mv = find_move::<P>(&self.rules, state, text)?;
        let spent = self.spent + referee.cost(state, mv);
        let is_banned = self.ban.as_ref().is_some_and(|ban| ban(state, &self.rules, mv));
        if is_banned || !referee.can_afford(spent) {
            return None;
        }
        let mut next = self.at(crate::game::Game::new(&*self.rules).play(state, mv));
        next.spent = spent;
        next.first_player ^= !referee.moves_again(state, mv);
        Some((self.name(state, mv), Box::new(next)))
    }

    fn read_claim(&self, output: &mut Reader<'_>) -> Result<Claimed, InputError> {
        let (moves, stated, must_be_best) =
            match P::read_claim(&self.rules, &self.starts[0], output)? {
                Claim::Text => return Ok(Claimed::Text),
                Claim::NoPlan => return Ok(Claimed::NoPlan),
                Claim::Plan(moves) => (moves, None, false),
                Claim::BestPlan { moves, cost } => (moves, cost, true),
            };
        // An output is not trusted, so moves are listed even where `is_vast` says there are too
        // many.
        let mut typed =
            TypedGame::new(self.task(true).game, self.problem.objective, (&*self.starts).into());
        typed.line = &moves;
        Ok(Claimed::of_plan(&typed, moves.len(), stated, must_be_best))
    }
}

fn typed<P: Problem>(case: &dyn Position) -> Option<&TypedPosition<P>> {
    (case as &dyn Any).downcast_ref()
}

impl<P: Problem> TableAccess for TypedPosition<P> {
    fn can_compare_rules(&self) -> bool {
        self.problem.declared.same_rules.is_some()
    }

    fn has_rules_of(&self, other: &dyn Position) -> Option<bool> {
        let Some(other) = typed::<P>(other) else { return Some(false) };
        if size_of::<RulesOf<P>>() == 0 || Arc::ptr_eq(&self.rules, &other.rules) {
            return Some(true);
        }
        Some(self.problem.declared.same_rules?(&self.rules, &other.rules))
    }

    fn with_start_of(&self, other: &dyn Position) -> Option<Box<dyn Position>> {
        Some(Box::new(self.at(typed::<P>(other)?.starts[0].clone())))
    }

    fn for_table(&self, keys: Keys<'_>) -> Result<Box<dyn AnyGame + '_>, Stop> {
        Ok(Box::new(self.task(!keys.is_merged).for_table(keys)?))
    }

    fn at_key(&self, keys: Keys<'_>, key: StateKey<'_>) -> Result<Box<dyn Position>, Stop> {
        let mut position = self.at(self.task(!keys.is_merged).for_table(keys)?.state_of(key)?);
        position.has_all_starts = false;
        Ok(Box::new(position))
    }
}
