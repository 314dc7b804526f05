//! A game as one search sees it: the rules, and which of the speed hooks the search may use.
//!
//! The choice is a value and not a type, so each solver is compiled once for a game, however it is
//! run. Solvers call hooks through [`Game`], which is what makes `--plain` work for them. Ranks and
//! summaries are other ways to store a game, and `--plain` picks a solver without them.

use super::wrappers::MISERE_ENDING;
use super::{Codec, GameState, Impartial, List, Moves, Packer, Packing, is_bulky};
use super::{Puzzle, Ranked, TwoPlayer, Weighted};
use crate::hardware::tuned_if;
use crate::{Limits, Meter, Report, Stop};
use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// The hooks that a search may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HookChoice {
    None,
    /// The heuristic and `undoes`, which still hold when some moves are banned.
    Heuristic,
    Canonical,
    All,
}

/// The rules of a game whose states are `S`, with a choice of its hooks.
pub(crate) struct Game<'r, S: GameState> {
    pub(crate) rules: &'r S::Rules,
    hooks: HookChoice,
    /// Whether the `children` hook is used. Unlike the others, it changes no state that is met.
    pub(super) uses_children: bool,
    is_misere: bool,
    /// Whether searches store whole states even if the game has a packing.
    keeps_whole: bool,
    /// Whether one move is known to undo any move.
    pub(crate) is_reversible: bool,
    /// Whether these states are summaries, of another type than the problem's own states.
    is_other_type: bool,
    packing: Pack<S>,
    /// A packing that overrides `packing` on disk.
    saved_as: Option<Pack<S>>,
    tablebase: Option<&'r TableProbe<'r, S>>,
    ban: Option<&'r Ban<'r, S>>,
}

/// Returns true for a move that counts as illegal, though the rules allow it.
pub(crate) type Ban<'b, S> =
    dyn Fn(&S, &<S as GameState>::Rules, <S as GameState>::Move) -> bool + Send + Sync + 'b;

/// The least and the most that a tablebase says a state's score can be, if it has the state.
pub(crate) type TableProbe<'t, S> = dyn Fn(&S) -> Option<(i32, i32)> + Sync + 't;

/// A function like [`GameState::packing`].
pub(crate) type Pack<S> = fn() -> Option<Packing<S>>;

impl<S: GameState> Clone for Game<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: GameState> Copy for Game<'_, S> {}

// The ban and the tablebase exist only during one search, so no caller sees them after a panic.
impl<S: GameState<Rules: RefUnwindSafe>> UnwindSafe for Game<'_, S> {}
impl<S: GameState<Rules: RefUnwindSafe>> RefUnwindSafe for Game<'_, S> {}

impl<'r, S: GameState> Game<'r, S> {
    /// The game with all of its hooks.
    #[inline(always)]
    pub(crate) fn new(rules: &'r S::Rules) -> Self {
        Self {
            rules,
            hooks: HookChoice::All,
            uses_children: true,
            is_misere: false,
            keeps_whole: false,
            is_reversible: false,
            is_other_type: false,
            packing: S::packing,
            saved_as: None,
            tablebase: None,
            ban: None,
        }
    }

    /// The game with its hooks switched off. States are still stored as the packing says.
    pub(crate) fn plain(self) -> Self {
        self.unmerged().without_children()
    }

    /// The game of the literal states, with no hook but `children`.
    pub(crate) fn unmerged(self) -> Self {
        Self { hooks: HookChoice::None, ..self }
    }

    pub(crate) fn without_children(self) -> Self {
        Self { uses_children: false, ..self }
    }

    /// Returns true if states are literal: no hook merges them or prunes their moves.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        matches!(self.hooks, HookChoice::None | HookChoice::Heuristic)
    }

    /// The game without the moves of a `ban`. Most hooks assume the full game, and are switched off.
    /// The heuristic stays, since fewer moves can only make a goal more distant.
    pub(crate) fn without(self, ban: &'r Ban<'r, S>) -> Self {
        let hooks = if self.uses_heuristic() { HookChoice::Heuristic } else { HookChoice::None };
        Self { hooks, ban: Some(ban), is_reversible: false, ..self.without_children() }
    }

    pub(crate) fn is_misere(self) -> bool {
        self.is_misere
    }

    /// The game with no hook but `canonical` and `children`. The others are valid only in a search
    /// for a goal or a win.
    pub(crate) fn only_canonical(self) -> Self {
        if self.is_plain() { self.unmerged() } else { self.merged() }
    }

    /// The game with `canonical`, even if it was plain.
    pub(crate) fn merged(self) -> Self {
        Self { hooks: HookChoice::Canonical, ..self }
    }

    /// The game played so that whoever cannot move wins, as [`Misere`](super::Misere) plays it.
    pub(crate) fn misere(self) -> Self {
        Self { is_misere: true, ..self.only_canonical() }
    }

    /// The same choice of hooks for other states under the same rules.
    pub(crate) fn with_states<T: GameState<Rules = S::Rules>>(self) -> Game<'r, T> {
        let Self { hooks, uses_children, is_misere, keeps_whole, .. } = self;
        Game { hooks, uses_children, is_misere, keeps_whole, ..Game::new(self.rules) }
    }

    /// The game of this one's summaries. A summary of the same type keeps the packing.
    pub(crate) fn summary<T: GameState<Rules = S::Rules> + 'static>(self) -> Game<'r, T>
    where
        S: 'static,
    {
        let same_type = (&self.packing as &dyn Any).downcast_ref::<Pack<T>>().copied();
        let (is_other_type, packing) = (same_type.is_none(), same_type.unwrap_or(T::packing));
        Game { is_other_type, packing, ..self.with_states() }
    }

    /// Advice that tells the game's author how to add a packing.
    pub(crate) fn packing_advice(self) -> &'static str {
        if self.is_other_type {
            "the search stores summaries, so derive serde's `Serialize` and `Deserialize` for the \
            `Summary` type, and return `Some(Packing::serde())` from its `packing`"
        } else {
            "derive serde's `Serialize` and `Deserialize`, and add `.packed()` to the solvers or \
            `packing` to the game"
        }
    }

    pub(crate) fn with_packing(self, packing: Pack<S>) -> Self {
        Self { packing, ..self }
    }

    /// The game whose `score_bounds` are narrowed by a tablebase.
    pub(crate) fn with_tablebase(self, probe: &'r TableProbe<'r, S>) -> Self {
        Self { tablebase: Some(probe), ..self }
    }

    pub(crate) fn has_tablebase(self) -> bool {
        self.tablebase.is_some()
    }

    pub(crate) fn reversible(self, is_reversible: bool) -> Self {
        Self { is_reversible, ..self }
    }

    /// The game with states stored whole, so that a wrong packing cannot change a result.
    pub(crate) fn whole(self) -> Self {
        Self { keeps_whole: true, ..self }
    }

    /// The codec for storing states packed in memory, or `None` if they are stored whole.
    #[inline(always)]
    pub(crate) fn codec(self) -> Option<Codec<S>> {
        if !const { is_bulky::<S>() } || self.keeps_whole {
            return None;
        }
        (self.packing)().filter(Packing::is_for_memory)?.codec()
    }

    /// The packer for the disk and the network, or `None` if the game has no packing.
    #[inline(never)]
    pub(crate) fn packer(self) -> Option<Packer<'r, S>> {
        (self.saved_as.and_then(|packing| packing()?.under(self.rules)))
            .or_else(|| (self.packing)()?.under(self.rules))
    }

    /// [`Meter::run`] for a search of this game.
    pub(crate) fn run<T>(
        self,
        limits: &Limits,
        search: impl FnOnce(&Meter<'_>) -> Result<T, Stop>,
    ) -> Report<T> {
        Meter::run(limits, search).advised(self.would_gain_by_packing())
    }

    /// Advice to add a packing, if states own heap memory and have none.
    pub(crate) fn would_gain_by_packing(self) -> Option<&'static str> {
        (std::mem::needs_drop::<S>() && (self.packing)().is_none()).then(|| self.packing_advice())
    }

    /// Runs a hot loop. The usual search, with all hooks, gets a copy of it that tests no choice of
    /// hooks and uses the processor's bit instructions.
    #[inline(always)]
    pub(crate) fn tuned<T>(self, work: impl FnOnce(Self) -> T) -> T {
        tuned_if(
            self.uses_all_hooks(),
            #[inline(always)]
            |is_tuned| {
                work(if is_tuned {
                    let (hooks, ban) = (HookChoice::All, None);
                    Self { hooks, ban, uses_children: true, is_misere: false, ..self }
                } else {
                    self
                })
            },
        )
    }

    #[inline(always)]
    pub(super) fn uses_all_hooks(self) -> bool {
        self.hooks == HookChoice::All
    }

    #[inline(always)]
    fn uses_heuristic(self) -> bool {
        matches!(self.hooks, HookChoice::Heuristic | HookChoice::All)
    }

    /// Refills `moves` with every legal move.
    #[inline(always)]
    pub(crate) fn moves<'m>(self, state: &S, moves: &'m mut Moves<S::Move>) -> &'m [S::Move] {
        moves.clear();
        state.moves(self.rules, moves);
        if let Some(ban) = self.ban {
            drop_banned(ban, (state, self.rules), moves);
        }
        moves
    }

    /// Every legal move in a new list, for code that is not hot.
    #[inline(never)]
    pub(crate) fn legal_moves(self, state: &S) -> Moves<S::Move> {
        let mut moves = Moves::new();
        self.list_moves(state, &mut moves);
        moves
    }

    /// [`moves`](Self::moves), for code that is not hot. All such code shares one copy of the rules.
    #[inline(never)]
    pub(crate) fn list_moves(self, state: &S, moves: &mut Moves<S::Move>) {
        self.moves(state, moves);
    }

    /// The state after a move, for code that is not hot.
    #[inline(never)]
    pub(crate) fn play(self, state: &S, mv: S::Move) -> S {
        state.apply(self.rules, mv)
    }

    /// The line from `start` whose moves have these `indices` among the legal ones.
    #[inline(never)]
    pub(crate) fn moves_at(self, start: &S, indices: &[usize]) -> Vec<S::Move> {
        let (mut state, mut line) = (start.clone(), Vec::new());
        for &index in indices {
            let mv = self.legal_moves(&state)[index];
            state = self.play(&state, mv);
            line.push(mv);
        }
        line
    }

    /// Refills `moves` with the moves that need searching, for code that is not hot.
    pub(crate) fn candidates<'m>(self, state: &S, moves: &'m mut Moves<S::Move>) -> &'m [S::Move] {
        moves.clear();
        if self.uses_all_hooks() {
            state.candidates(self.rules, moves);
        } else {
            self.list_moves(state, moves);
        }
        moves
    }

    #[inline(always)]
    pub(crate) fn canonical(self, state: S) -> S {
        if self.is_plain() { state } else { state.canonical(self.rules) }
    }
}

impl<S: Ranked> Game<'_, S> {
    /// The game with states saved to disk as ranks, if it has ranks. A ranked search saves ranks
    /// even if its bit arrays do not fit, so that a run with more memory can resume from them.
    pub(crate) fn saved_as_ranks(self) -> Self {
        Self { saved_as: Some(|| Some(Packing::ranked())), ..self }
    }
}

impl<S: Weighted> Game<'_, S> {
    #[inline(always)]
    pub(crate) fn cost_bound(self, state: &S) -> Option<u64> {
        if self.uses_heuristic() { state.cost_bound(self.rules) } else { Some(0) }
    }

    pub(crate) fn sharpen_bound(self, nodes: u64, limits: &Limits) {
        if self.uses_heuristic() {
            S::sharpen_cost_bound(self.rules, nodes, limits);
        }
    }
}

impl<S: Puzzle> Game<'_, S> {
    #[inline(always)]
    pub(crate) fn lower_bound(self, state: &S) -> u32 {
        if self.uses_heuristic() { state.lower_bound(self.rules) } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn bound_after(self, state: &S, bound: u32, mv: S::Move, next: &S) -> u32 {
        if self.uses_heuristic() { state.bound_after(self.rules, bound, mv, next) } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn undoes(self, mv: S::Move, last: S::Move) -> bool {
        self.uses_heuristic() && S::undoes(self.rules, mv, last)
    }

    #[inline(always)]
    pub(crate) fn redundant(self, mv: S::Move, last: S::Move) -> bool {
        self.uses_all_hooks() && S::redundant(self.rules, mv, last)
    }

    #[inline(always)]
    pub(crate) fn dominance(self, state: &S) -> Option<(S, u32)> {
        if self.uses_all_hooks() { state.dominance(self.rules) } else { None }
    }
}

impl<S: TwoPlayer> Game<'_, S> {
    #[inline(always)]
    pub(crate) fn final_score(self, state: &S) -> i32 {
        let score = if self.is_misere { MISERE_ENDING } else { state.final_score(self.rules) };
        assert!(score > i32::MIN, "a score must lie within ±i32::MAX");
        score
    }

    /// The state with its points taken out, and the mover's lead in them.
    #[inline(always)]
    pub(crate) fn banked(self, state: S) -> (S, i32) {
        let banked = if self.uses_all_hooks() { state.banked(self.rules) } else { None };
        banked.unwrap_or((state, 0))
    }

    #[inline(always)]
    pub(crate) fn score_bounds(self, state: &S) -> (i32, i32) {
        let (low, high) = match self.hooks {
            HookChoice::All => state.score_bounds(self.rules),
            HookChoice::Canonical if self.is_misere => (-MISERE_ENDING, MISERE_ENDING),
            _ => (-i32::MAX, i32::MAX),
        };
        match self.tablebase.and_then(|probe| probe(state)) {
            Some((least, most)) => (low.max(least), high.min(most)),
            None => (low, high),
        }
    }
}

impl<S: Impartial> Game<'_, S> {
    /// Refills `parts` with the independent games that `state` is the sum of.
    #[inline(always)]
    pub(crate) fn components(self, state: S, parts: &mut List<S>) {
        parts.clear();
        if self.uses_all_hooks() {
            state.components(self.rules, parts);
        } else {
            parts.push(state);
        }
    }

    #[inline(always)]
    pub(crate) fn difficulty(self, state: &S) -> u32 {
        if self.uses_all_hooks() { state.difficulty(self.rules) } else { 0 }
    }
}

#[cold]
#[inline(never)]
fn drop_banned<S: GameState>(
    ban: &Ban<'_, S>,
    (state, rules): (&S, &S::Rules),
    moves: &mut Moves<S::Move>,
) {
    moves.retain(|&mv| !ban(state, rules, mv));
}

/// The identity mapping, for solvers that can search either a state or its summary.
pub(crate) fn itself<S: GameState>(state: &S, _: &S::Rules) -> S {
    state.clone()
}
