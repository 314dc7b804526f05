//! The traits of the erased view, and the handle of a state.

use crate::Reason;
use crate::game::{KeyList, StateKey};
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;

/// The properties of a game that are the same in all of its states.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub(crate) starts: usize,
    /// True if the game has a goal or a score. A game that is only counted has neither.
    pub(crate) has_objective: bool,
    pub(crate) has_two_players: bool,
    /// The most that a solution may cost.
    pub(crate) budget: Option<u64>,
    /// The most moves that a solution may have.
    pub(crate) horizon: Option<u64>,
    /// True if the game uses no hook, not even `canonical`.
    pub(crate) is_plain: bool,
    pub(crate) is_misere: bool,
    /// The name of its packing, if states have keys.
    pub(crate) packing: Option<&'static str>,
    /// What the game's author must do to make its states packable.
    pub(crate) packing_advice: &'static str,
    /// A number above every rank, if keys are ranks.
    pub(crate) ranks: Option<u64>,
    /// True if [`View::predecessors`] works.
    pub(crate) retracts: bool,
}

/// The rules and the starts of a game of any type.
pub(crate) trait AnyGame: Send + Sync {
    fn facts(&self) -> &Facts;

    /// A view for one thread.
    fn view(&self) -> Box<dyn View + '_>;

    /// Calls `visit` on the key of each [endgame](crate::Endgames) of this `size`.
    fn each_endgame(&self, size: u32, visit: &mut VisitKey<'_>) -> Result<(), Reason>;
}

pub(crate) type VisitKey<'v> = dyn FnMut(StateKey<'_>) -> Result<(), Reason> + 'v;

/// A move of some state.
#[derive(Clone, Copy)]
pub(crate) enum AnyMove {
    /// The legal move with this index.
    Legal(usize),
    /// The move with this index in the line that the game was given to replay. It may be illegal.
    Given(usize),
}

/// How play ends in a state, if it does.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub(crate) is_goal: bool,
    /// The score of a game for two that has no move left.
    pub(crate) score: Option<i32>,
}

/// Moves, by the keys of the states at their other ends and by their [labels](State::label).
/// For an endgame table, twice the lead that was banked out of the other state is added to a label.
#[derive(Default)]
pub(crate) struct Steps {
    pub(crate) keys: KeyList,
    pub(crate) labels: Vec<u32>,
}

/// What [`State::push_key`] found out about a state.
pub(crate) struct Keyed {
    /// True if `canonical` put another state in its place.
    pub(crate) is_merged: bool,
    /// True if the key decodes to that state. The rank of an unreachable state need not.
    pub(crate) is_own: bool,
    /// The points that were banked out of it, in a game that is keyed for an endgame table.
    pub(crate) lead: i32,
}

/// One thread's states of an [`AnyGame`]. [`State`] wraps and documents the methods on slots.
pub(crate) trait View: Send {
    fn facts(&self) -> &Facts;
    fn slots(&self) -> &Slots;

    fn put_start(&self, index: usize) -> usize;
    fn put_canonical(&self, slot: usize) -> usize;
    fn put_position(&self, slot: usize) -> usize;
    fn put_child(&self, slot: usize, mv: AnyMove) -> usize;
    fn put_key(&self, key: StateKey<'_>) -> Result<usize, Reason>;
    fn put_numbered(&self, number: usize) -> Result<usize, Reason>;
    fn number_of(&self, slot: usize) -> Option<usize>;

    fn list_moves(&self, slot: usize) -> Option<usize>;
    fn find_given(&self, slot: usize, index: usize) -> Option<usize>;
    fn label(&self, slot: usize, mv: AnyMove) -> u32;
    fn is_goal(&self, slot: usize) -> bool;
    fn final_score(&self, slot: usize) -> Option<i32>;
    fn cost_bound(&self, slot: usize) -> Option<u64>;
    fn are_equal(&self, slot: usize, other: usize) -> bool;
    fn are_same_move(&self, one: (usize, AnyMove), other: (usize, AnyMove)) -> bool;
    fn hash(&self, slot: usize) -> u64;
    fn show(&self, slot: usize, mv: Option<AnyMove>, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn pack(&self, slot: usize, bytes: &mut Vec<u8>) -> Result<(), Reason>;
    fn push_key(&self, slot: usize, keys: &mut KeyList) -> Result<Keyed, Reason>;

    /// Returns how the state with this key ends play, and its number of moves. If `children` is
    /// given, it is refilled with the children's keys and the moves' labels.
    fn expand(
        &mut self,
        key: StateKey<'_>,
        children: Option<&mut Steps>,
    ) -> Result<(Ending, usize), Reason>;

    /// Refills `parents` with the moves that lead to the state with this key.
    fn predecessors(&mut self, key: StateKey<'_>, parents: &mut Steps) -> Result<(), Reason>;
}

/// Which slots of a view are in use.
#[derive(Default)]
pub(crate) struct Slots {
    len: Cell<usize>,
    free: RefCell<Vec<usize>>,
}

impl Slots {
    /// A slot that is free, or else the one after the last.
    pub(super) fn take(&self) -> usize {
        self.free.borrow_mut().pop().unwrap_or_else(|| self.len.replace(self.len.get() + 1))
    }
}

/// A state of a game of any type.
pub(crate) struct State<'v> {
    view: &'v dyn View,
    pub(super) slot: usize,
    moves: OnceCell<Option<usize>>,
}

impl<'v> State<'v> {
    fn new(view: &'v dyn View, slot: usize) -> Self {
        Self { view, slot, moves: OnceCell::new() }
    }

    /// The start with this `index`.
    pub(crate) fn start(view: &'v dyn View, index: usize) -> Self {
        Self::new(view, view.put_start(index))
    }

    /// The state that has this `key`.
    pub(crate) fn of_key(view: &'v dyn View, key: StateKey<'_>) -> Result<Self, Reason> {
        Ok(Self::new(view, view.put_key(key)?))
    }

    /// The state that has these `bytes`, which may be anything.
    pub(crate) fn of_bytes(view: &'v dyn View, bytes: &[u8]) -> Result<Self, Reason> {
        Self::of_key(view, StateKey::Bytes(bytes))
    }

    /// The state with this `number` in the graph of the view.
    pub(crate) fn numbered(view: &'v dyn View, number: usize) -> Result<Self, Reason> {
        Ok(Self::new(view, view.put_numbered(number)?))
    }

    /// The number of its canonical form, if the graph of the view has that.
    pub(crate) fn number(&self) -> Option<usize> {
        self.view.number_of(self.slot)
    }

    pub(crate) fn facts(&self) -> &'v Facts {
        self.view.facts()
    }

    /// Its canonical form, or in a plain game itself.
    pub(crate) fn canonical(&self) -> Self {
        Self::new(self.view, self.view.put_canonical(self.slot))
    }

    /// The [position](crate::GameState::position_of) that it stands for.
    pub(crate) fn position(&self) -> Self {
        Self::new(self.view, self.view.put_position(self.slot))
    }

    /// Returns true if one of its moves equals a move of an `other` state.
    pub(crate) fn has_same_move(&self, mv: AnyMove, other: &Self, others: AnyMove) -> bool {
        self.view.are_same_move((self.slot, mv), (other.slot, others))
    }

    /// The number of its legal moves.
    ///
    /// # Errors
    ///
    /// [`Reason::TooManyMoves`] if the problem says that they cannot be listed.
    pub(crate) fn move_count(&self) -> Result<usize, Reason> {
        self.moves.get_or_init(|| self.view.list_moves(self.slot)).ok_or(Reason::TooManyMoves)
    }

    /// Its legal moves, in order.
    pub(crate) fn moves(&self) -> Result<impl ExactSizeIterator<Item = AnyMove> + use<>, Reason> {
        Ok((0..self.move_count()?).map(AnyMove::Legal))
    }

    /// Returns true if the [given](AnyMove::Given) move with this `index` is legal.
    pub(crate) fn allows_given(&self, index: usize) -> Result<bool, Reason> {
        self.move_count().map(|_| self.view.find_given(self.slot, index).is_some())
    }

    /// The state after a move.
    pub(crate) fn after(&self, mv: AnyMove) -> Self {
        Self::new(self.view, self.view.put_child(self.slot, mv))
    }

    /// A move's label: its cost in a puzzle, and in a game for two, 1 if it gives an extra turn.
    pub(crate) fn label(&self, mv: AnyMove) -> u32 {
        self.view.label(self.slot, mv)
    }

    /// What a move costs. In a game for two, moves are free.
    pub(crate) fn cost(&self, mv: AnyMove) -> u64 {
        if self.facts().has_two_players { 0 } else { self.label(mv).into() }
    }

    /// The text of a move.
    pub(crate) fn name(&self, mv: AnyMove) -> impl fmt::Display {
        struct Name<'n>(&'n State<'n>, AnyMove);

        impl fmt::Display for Name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.view.show(self.0.slot, Some(self.1), f)
            }
        }
        Name(self, mv)
    }

    /// Returns true if this state is a goal of a puzzle.
    pub(crate) fn is_goal(&self) -> bool {
        self.view.is_goal(self.slot)
    }

    pub(crate) fn ending(&self) -> Result<Ending, Reason> {
        let score = if self.move_count()? == 0 { self.view.final_score(self.slot) } else { None };
        Ok(Ending { is_goal: self.is_goal(), score })
    }

    /// The value of the puzzle's heuristic, which is `None` if no goal can be reached.
    pub(crate) fn cost_bound(&self) -> Option<u64> {
        self.view.cost_bound(self.slot)
    }

    pub(crate) fn hash(&self) -> u64 {
        self.view.hash(self.slot)
    }

    /// Appends its bytes.
    pub(crate) fn pack(&self, bytes: &mut Vec<u8>) -> Result<(), Reason> {
        self.view.pack(self.slot, bytes)
    }

    /// Appends the key of its canonical form.
    pub(crate) fn push_key(&self, keys: &mut KeyList) -> Result<Keyed, Reason> {
        self.view.push_key(self.slot, keys)
    }
}

/// Both states must be of one view.
impl PartialEq for State<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.view.are_equal(self.slot, other.slot)
    }
}

impl fmt::Debug for State<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view.show(self.slot, None, f)
    }
}

impl Drop for State<'_> {
    fn drop(&mut self) {
        self.view.slots().free.borrow_mut().push(self.slot);
    }
}
