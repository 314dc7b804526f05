//! The [erased view](super) of a game whose types are known.
//!
//! This file is compiled for every game, so it only fetches states and moves, and decides nothing.

use super::any::{AnyGame, AnyMove, Ending, Facts, Keyed, Slots, State, Steps, View, VisitKey};
use crate::Reason;
use crate::game::{
    EndgameHooks, Expansion, Game, GameState, KeyList, List, Moves, Objective, Packer, Retractable,
    StateKey,
};
use crate::store::{Registry, hash_of};
use std::borrow::Cow;
use std::cell::{Ref, RefCell};
use std::fmt;

type Predecessors<S> = List<(S, <S as GameState>::Move)>;
/// Lists the predecessors of a state in their canonical forms, and the labels of their moves.
pub(crate) type Retract<S> = fn(&TypedGame<'_, S>, &S, &mut Predecessors<S>, &mut Vec<u32>);

/// The [`Retract`] of a game that has the hook.
pub(crate) fn retract<S: Retractable>(
    typed: &TypedGame<'_, S>,
    state: &S,
    parents: &mut Predecessors<S>,
    labels: &mut Vec<u32>,
) {
    let game = typed.game;
    state.predecessors(game.rules, parents);
    typed.objective.under(game.rules).label_all(parents, labels);
    if !game.is_plain() {
        parents.map_in_place(|(parent, mv)| (parent.canonical(game.rules), mv));
    }
}

/// A game with its starts, ready to be erased.
pub(crate) struct TypedGame<'r, S: GameState> {
    pub(crate) game: Game<'r, S>,
    objective: Objective<S>,
    pub(crate) starts: Cow<'r, [S]>,
    packer: Option<Packer<'r, S>>,
    facts: Facts,
    retract: Option<Retract<S>>,
    /// Returns true for a state whose moves cannot be listed.
    pub(crate) has_too_many_moves: fn(&S::Rules, &S) -> bool,
    /// These are set for an endgame table, whose keys are those of states with no points banked.
    pub(crate) endgames: Option<EndgameHooks<S>>,
    /// The [given](AnyMove::Given) moves.
    pub(crate) line: &'r [S::Move],
}

impl<'r, S: GameState> TypedGame<'r, S> {
    #[inline(never)]
    pub(crate) fn new(game: Game<'r, S>, objective: Objective<S>, starts: Cow<'r, [S]>) -> Self {
        let packer = game.packer();
        let facts = Facts {
            starts: starts.len(),
            has_objective: !matches!(objective, Objective::None),
            has_two_players: objective.has_two_players(),
            budget: objective.under(game.rules).budget(),
            horizon: objective.under(game.rules).horizon(),
            is_plain: game.is_plain(),
            is_misere: game.is_misere(),
            packing: packer.as_ref().map(Packer::name),
            packing_advice: game.packing_advice(),
            ranks: packer.as_ref().and_then(Packer::rank_count),
            retracts: game.is_reversible,
        };
        let has_too_many_moves = |_: &S::Rules, _: &S| false;
        Self {
            game,
            objective,
            starts,
            packer,
            facts,
            retract: None,
            has_too_many_moves,
            endgames: None,
            line: &[],
        }
    }

    pub(crate) fn set_retract(&mut self, retract: Option<Retract<S>>) {
        self.facts.retracts |= retract.is_some();
        self.retract = retract;
    }

    /// A view whose states can be [seen with their type](TypedView::state).
    #[inline(never)]
    pub(crate) fn typed_view(&self) -> TypedView<'_, S> {
        let (slots, places) = (Slots::default(), RefCell::new(Vec::new()));
        TypedView {
            of: self,
            graph: None,
            slots,
            places,
            expansion: Expansion::default(),
            parents: List::new(),
        }
    }

    /// A view that knows the numbers of the states of a `graph`.
    pub(crate) fn view_of<'v>(&'v self, graph: &'v Registry<S>) -> TypedView<'v, S> {
        let mut view = self.typed_view();
        view.graph = Some(graph);
        view
    }

    /// Appends the key that stands for `state`, and returns the state of that key and the banked lead.
    #[inline(never)]
    pub(crate) fn push_key(&self, state: S, keys: &mut KeyList) -> Result<(S, i32), Reason> {
        let banked = self.endgames.and_then(|hooks| (hooks.banked)(&state, self.game.rules));
        // A label has room for 31 bits of a lead.
        let (state, lead) =
            banked.filter(|banked| banked.1.unsigned_abs() < 1 << 30).unwrap_or((state, 0));
        let form = self.game.canonical(state);
        self.packer.as_ref().ok_or(Reason::Packing)?.push_key(&form, keys).map(|()| (form, lead))
    }

    /// Returns true if `key` decodes to `state`. The rank of an unreachable state need not.
    #[inline(never)]
    pub(crate) fn is_key_of(&self, key: StateKey<'_>, state: &S) -> Result<bool, Reason> {
        let is_beyond = self.facts.ranks.is_some_and(|count| key >= StateKey::Rank(count));
        Ok(!is_beyond && self.state_of(key)? == *state)
    }

    /// The state that has this `key`.
    #[inline(never)]
    pub(crate) fn state_of(&self, key: StateKey<'_>) -> Result<S, Reason> {
        self.packer.as_ref().ok_or(Reason::Packing)?.state_of(key)
    }
}

impl<S: GameState> AnyGame for TypedGame<'_, S> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn view(&self) -> Box<dyn View + '_> {
        Box::new(self.typed_view())
    }

    fn each_endgame(&self, size: u32, visit: &mut VisitKey<'_>) -> Result<(), Reason> {
        let (mut keys, mut outcome) = (KeyList::default(), Ok(()));
        (self.endgames.ok_or(Reason::Table)?.each_of_size)(self.game.rules, size, &mut |state| {
            keys.clear();
            outcome = self.push_key(state, &mut keys).and_then(|(form, _)| {
                if self.is_key_of(keys.get(0), &form)? {
                    visit(keys.get(0))
                } else {
                    Err(Reason::Packing)
                }
            });
            outcome.is_ok()
        });
        outcome
    }
}

// Threads write to their views all the time, so no two may share a cache line.
#[repr(align(128))]
pub(crate) struct TypedView<'v, S: GameState> {
    of: &'v TypedGame<'v, S>,
    graph: Option<&'v Registry<S>>,
    slots: Slots,
    places: RefCell<Vec<Place<S>>>,
    expansion: Expansion<S>,
    parents: Predecessors<S>,
}

/// What a slot holds. The moves are those of the state once they have been listed.
struct Place<S: GameState> {
    state: S,
    moves: Moves<S::Move>,
}

impl<S: GameState> TypedView<'_, S> {
    /// Borrows one of this view's states with its real type.
    pub(crate) fn state(&self, state: &State<'_>) -> Ref<'_, S> {
        self.at(state.slot)
    }

    /// Returns a state's legal move with this `index`. Its moves must have been counted.
    pub(crate) fn typed_move(&self, state: &State<'_>, index: usize) -> S::Move {
        self.resolve(state.slot, AnyMove::Legal(index))
    }

    #[inline(never)]
    fn at(&self, slot: usize) -> Ref<'_, S> {
        Ref::map(self.places.borrow(), |places| &places[slot].state)
    }

    #[inline(never)]
    fn put(&self, state: S) -> usize {
        let (slot, mut places) = (self.slots.take(), self.places.borrow_mut());
        match places.get_mut(slot) {
            Some(place) => place.state = state,
            None => places.push(Place { state, moves: Moves::new() }),
        }
        slot
    }

    #[inline(never)]
    fn resolve(&self, slot: usize, mv: AnyMove) -> S::Move {
        match mv {
            AnyMove::Legal(index) => self.places.borrow()[slot].moves[index],
            AnyMove::Given(index) => self.of.line[index],
        }
    }

    #[inline(never)]
    fn canonical(&self, slot: usize) -> S {
        self.of.game.canonical(self.at(slot).clone())
    }

    fn packer(&self) -> Result<&Packer<'_, S>, Reason> {
        self.of.packer.as_ref().ok_or(Reason::Packing)
    }
}

impl<S: GameState> View for TypedView<'_, S> {
    fn facts(&self) -> &Facts {
        &self.of.facts
    }

    fn slots(&self) -> &Slots {
        &self.slots
    }

    fn put_start(&self, index: usize) -> usize {
        self.put(self.of.starts[index].clone())
    }

    fn put_canonical(&self, slot: usize) -> usize {
        self.put(self.canonical(slot))
    }

    fn put_position(&self, slot: usize) -> usize {
        let position = S::position_of(self.of.game.rules, self.at(slot).clone());
        self.put(position)
    }

    fn put_child(&self, slot: usize, mv: AnyMove) -> usize {
        let child = self.of.game.play(&self.at(slot), self.resolve(slot, mv));
        self.put(child)
    }

    fn put_key(&self, key: StateKey<'_>) -> Result<usize, Reason> {
        Ok(self.put(self.of.state_of(key)?))
    }

    fn put_numbered(&self, number: usize) -> Result<usize, Reason> {
        Ok(self.put(self.graph.ok_or(Reason::UnsoundHook)?.get(number)?.into_owned()))
    }

    fn number_of(&self, slot: usize) -> Option<usize> {
        self.graph?.number_of(&self.canonical(slot))
    }

    fn list_moves(&self, slot: usize) -> Option<usize> {
        let Place { state, moves } = &mut self.places.borrow_mut()[slot];
        if (self.of.has_too_many_moves)(self.of.game.rules, state) {
            return None;
        }
        self.of.game.list_moves(state, moves);
        Some(moves.len())
    }

    fn find_given(&self, slot: usize, index: usize) -> Option<usize> {
        self.places.borrow()[slot].moves.iter().position(|&mv| mv == self.of.line[index])
    }

    fn label(&self, slot: usize, mv: AnyMove) -> u32 {
        self.of.objective.under(self.of.game.rules).label(&self.at(slot), self.resolve(slot, mv))
    }

    fn is_goal(&self, slot: usize) -> bool {
        self.of.objective.under(self.of.game.rules).is_goal(&self.at(slot))
    }

    fn final_score(&self, slot: usize) -> Option<i32> {
        self.of.objective.under(self.of.game.rules).final_score(&self.at(slot))
    }

    fn cost_bound(&self, slot: usize) -> Option<u64> {
        match self.of.objective {
            Objective::Goal { cost_bound, .. } => cost_bound(self.of.game, &self.at(slot)),
            _ => Some(0),
        }
    }

    fn are_equal(&self, slot: usize, other: usize) -> bool {
        *self.at(slot) == *self.at(other)
    }

    fn are_same_move(&self, one: (usize, AnyMove), other: (usize, AnyMove)) -> bool {
        self.resolve(one.0, one.1) == self.resolve(other.0, other.1)
    }

    fn hash(&self, slot: usize) -> u64 {
        hash_of(&*self.at(slot))
    }

    fn show(&self, slot: usize, mv: Option<AnyMove>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match mv {
            Some(mv) => fmt::Display::fmt(&self.resolve(slot, mv), f),
            None => fmt::Debug::fmt(&*self.at(slot), f),
        }
    }

    fn pack(&self, slot: usize, bytes: &mut Vec<u8>) -> Result<(), Reason> {
        self.packer()?.pack(&self.at(slot), bytes)
    }

    fn push_key(&self, slot: usize, keys: &mut KeyList) -> Result<Keyed, Reason> {
        let (form, lead) = self.of.push_key(self.at(slot).clone(), keys)?;
        let is_own = self.of.is_key_of(keys.get(keys.len() - 1), &form)?;
        Ok(Keyed { is_merged: form != *self.at(slot), is_own, lead })
    }

    fn expand(
        &mut self,
        key: StateKey<'_>,
        children: Option<&mut Steps>,
    ) -> Result<(Ending, usize), Reason> {
        let TypedGame { game, objective, ref packer, has_too_many_moves, .. } = *self.of;
        let (referee, packer) =
            (objective.under(game.rules), packer.as_ref().ok_or(Reason::Packing)?);
        let state = &packer.state_of(key)?;
        if has_too_many_moves(game.rules, state) {
            return Err(Reason::TooManyMoves);
        }
        let successors = self.expansion.legal(game, state);
        let moves = successors.moves;
        if let Some(Steps { keys, labels }) = children {
            keys.clear();
            labels.clear();
            for (mv, child) in successors.played(state) {
                let lead = match self.of.endgames {
                    None => packer.push_key(&game.canonical(child), keys).map(|()| 0)?,
                    Some(_) => self.of.push_key(child, keys)?.1,
                };
                labels.push(referee.label(state, mv) | (2 * lead).cast_unsigned());
            }
        }
        let score = if moves.is_empty() { referee.final_score(state) } else { None };
        Ok((Ending { is_goal: referee.is_goal(state), score }, moves.len()))
    }

    fn predecessors(&mut self, key: StateKey<'_>, parents: &mut Steps) -> Result<(), Reason> {
        // In a reversible puzzle, a state's parents are its children.
        let Some(retract) = self.of.retract else {
            return self.expand(key, Some(parents)).map(drop);
        };
        let (packer, Steps { keys, labels }) =
            (self.of.packer.as_ref().ok_or(Reason::Packing)?, parents);
        keys.clear();
        labels.clear();
        self.parents.clear();
        retract(self.of, &packer.state_of(key)?, &mut self.parents, labels);
        if !packer.rank_all(&self.parents, &mut keys.ranks) {
            for (parent, _) in &*self.parents {
                packer.push_key(parent, keys)?;
            }
        }
        Ok(())
    }
}
