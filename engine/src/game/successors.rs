//! Lists the moves of a state for a search, and plays each of them at most once.

use super::{Game, GameState, List, Moves};

/// One thread's buffers for expanding states.
pub(crate) struct Expansion<S: GameState> {
    moves: Moves<S::Move>,
    children: List<(S::Move, S)>,
    states: Vec<Option<S>>,
}

impl<S: GameState> Default for Expansion<S> {
    fn default() -> Self {
        Self { moves: Moves::new(), children: List::new(), states: Vec::new() }
    }
}

/// The moves of a state. If the game has the `children` hook, their results are here too.
pub(crate) struct Successors<'e, S: GameState> {
    rules: &'e S::Rules,
    pub(crate) moves: &'e [S::Move],
    /// Empty for a game without the hook, so that the compiler drops all code for it.
    states: &'e mut [Option<S>],
}

impl<S: GameState> Expansion<S> {
    /// Every legal move of `state`.
    #[inline(always)]
    pub(crate) fn legal<'e>(&'e mut self, game: Game<'e, S>, state: &S) -> Successors<'e, S> {
        let (Self { moves, children, states }, rules) = (self, game.rules);
        if !game.uses_children
            || !children.refill_by::<S>(
                #[inline(always)]
                |out| state.children(rules, out),
            )
        {
            return Successors { rules, moves: game.moves(state, moves), states: &mut [] };
        }
        moves.clear();
        states.clear();
        for (mv, child) in children.drain() {
            moves.push(mv);
            states.push(Some(child));
        }
        Successors { rules, moves, states }
    }

    /// The moves of `state` that need searching.
    #[inline(always)]
    pub(crate) fn candidates<'e>(&'e mut self, game: Game<'e, S>, state: &S) -> Successors<'e, S> {
        self.choose(game, state, true)
    }

    /// The candidates of `state` if they are `wanted`, and else its legal moves.
    #[inline(always)]
    pub(crate) fn choose<'e>(
        &'e mut self,
        game: Game<'e, S>,
        state: &S,
        wanted: bool,
    ) -> Successors<'e, S> {
        if wanted && self.has_own_candidates(game, state) {
            return Successors { rules: game.rules, moves: &self.moves, states: &mut [] };
        }
        self.legal(game, state)
    }

    /// The candidates of a game for two, where an empty list stands for every legal move.
    #[inline(always)]
    pub(crate) fn candidates_or_legal<'e>(
        &'e mut self,
        game: Game<'e, S>,
        state: &S,
    ) -> Successors<'e, S> {
        if self.has_own_candidates(game, state) && !self.moves.is_empty() {
            return Successors { rules: game.rules, moves: &self.moves, states: &mut [] };
        }
        self.legal(game, state)
    }

    #[inline(always)]
    fn has_own_candidates(&mut self, game: Game<'_, S>, state: &S) -> bool {
        game.uses_all_hooks()
            && self.moves.refill_by::<S>(
                #[inline(always)]
                |out| state.candidates(game.rules, out),
            )
    }
}

impl<'e, S: GameState> Successors<'e, S> {
    /// Returns true if the results of the moves are already made.
    #[inline(always)]
    pub(crate) fn are_played(&self) -> bool {
        !self.states.is_empty()
    }

    /// The result of the move with this `index`. `state` is the state that was expanded.
    #[inline(always)]
    pub(crate) fn play(&mut self, state: &S, index: usize) -> S {
        match self.states.get_mut(index).and_then(Option::take) {
            Some(child) => child,
            None => state.apply(self.rules, self.moves[index]),
        }
    }

    /// Each move with its result, in order.
    #[inline(always)]
    pub(crate) fn played(mut self, state: &'e S) -> impl Iterator<Item = (S::Move, S)> {
        self.moves.iter().enumerate().map(
            #[inline(always)]
            move |(index, &mv)| (mv, self.play(state, index)),
        )
    }
}

impl<S: GameState> Game<'_, S> {
    /// Returns true if a candidate move of `state` leads to the canonical state `child`.
    #[inline(never)]
    pub(crate) fn leads_to(self, state: &S, child: &S, expansion: &mut Expansion<S>) -> bool {
        expansion
            .candidates(self, state)
            .played(state)
            .any(|(_, next)| self.canonical(next) == *child)
    }
}
