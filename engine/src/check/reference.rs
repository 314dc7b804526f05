//! The reference graph: all states of a small game, or the opening of a large one. Hooks and
//! solvers are checked against it.

use crate::game::{Game, Referee};
use crate::limits::Meter;
use crate::store::Graph;
use crate::{GameState, Limits, Moves};
use hashbrown::HashSet;

/// An opening ends with the layer that brings it to this many states. That layer may be too wide
/// to list, so the numbers are tried in turn.
const OPENING_STATES: [usize; 4] = [2000, 200, 20, 2];
/// Adding the states that hooks substitute for others may enlarge a graph by this factor.
const WIDENING: u64 = 10;

/// A hook that is wrong in a state.
pub(crate) struct Flaw<S> {
    pub(crate) hook: &'static str,
    pub(crate) message: String,
    pub(crate) state: S,
}

pub(crate) type Checked<S> = Result<(), Flaw<S>>;

/// The faulty hook and a description. [`ReferenceGraph::each`] adds the state.
pub(crate) type Finding = Option<(&'static str, String)>;

/// The value of a state, from its moves and the values that they lead to.
type Rule<'f, S, T> = dyn Fn(&S, &[(<S as GameState>::Move, Option<T>)]) -> Option<T> + 'f;

pub(crate) struct ReferenceGraph<'r, S: GameState> {
    pub(crate) referee: Referee<'r, S>,
    /// The game without hooks, except for `canonical` in a merged graph.
    game: Game<'r, S>,
    graph: Graph<S>,
    /// In a merged graph, the starts and children that are not listed themselves, each with the
    /// index of its canonical form.
    aliases: Vec<(S, usize)>,
    /// How many moves are listed beyond each state, or `u64::MAX` for all. Those with 0 have no edges.
    pub(super) moves_left: Vec<u64>,
    pub(super) is_opening: bool,
    most_states: u64,
}

impl<'r, S: GameState> ReferenceGraph<'r, S> {
    /// Every literal state, unless there are more than `most`.
    pub(crate) fn whole(referee: Referee<'r, S>, starts: &[S], most: u64) -> Option<Self> {
        let game = Game::new(referee.rules).plain();
        Self::list(referee, game, starts, referee.horizon(), most, usize::MAX)
    }

    /// Every canonical state, unless there are more than `most`. Its values are true only if each
    /// alias plays like its canonical form, so that must be checked first.
    pub(crate) fn merged(referee: Referee<'r, S>, starts: &[S], most: u64) -> Option<Self> {
        let game = Game::new(referee.rules).only_canonical().without_children();
        let mut graph = Self::list(referee, game, starts, referee.horizon(), most, usize::MAX)?;
        let children = graph.states().iter().flat_map(|state| {
            let moves = referee.moves(state).to_vec();
            moves.into_iter().map(move |mv| state.apply(referee.rules, mv))
        });
        let mut seen = HashSet::new();
        let mut aliases = Vec::new();
        for state in starts.iter().cloned().chain(children) {
            if graph.graph.position(&state).is_none()
                && let Some(index) = graph.position(&state)
                && seen.insert(state.clone())
            {
                aliases.push((state, index));
            }
        }
        graph.aliases = aliases;
        Some(graph)
    }

    /// The literal states near the starts of a game that is too large to list.
    pub(crate) fn opening(referee: Referee<'r, S>, starts: &[S], most: u64) -> Option<Self> {
        let game = Game::new(referee.rules).plain();
        let list = |enough| Self::list(referee, game, starts, referee.horizon(), most, enough);
        OPENING_STATES.into_iter().find_map(list)
    }

    /// The same game with more starts, such as the states that hooks put in place of others. The
    /// states of this graph keep their indices.
    pub(super) fn widened(&self, more: &dyn Fn(&S) -> Vec<S>) -> Option<Self> {
        if self.is_opening {
            return None;
        }
        let mut starts = self.states().to_vec();
        starts.extend(self.states().iter().flat_map(more));
        let most = self.most_states.saturating_mul(WIDENING);
        let wide = Self::list(self.referee, self.game, &starts, None, most, usize::MAX)?;
        let keeps_indices = wide.states().starts_with(self.states());
        keeps_indices.then(|| Self { aliases: self.aliases.clone(), ..wide })
    }

    fn list(
        referee: Referee<'r, S>,
        game: Game<'r, S>,
        starts: &[S],
        horizon: Option<u64>,
        most_states: u64,
        enough: usize,
    ) -> Option<Self> {
        let limits = Limits::new().nodes(most_states);
        let build =
            |meter: &Meter<'_>| Ok(Graph::build(game.whole(), starts, horizon, enough, meter)?);
        let graph = Meter::run(&limits, build).into_outcome().ok()?;
        let is_opening = graph.states().len() >= enough;
        let last_depth = if is_opening { Some(graph.layers.len() as u64 - 1) } else { horizon };
        let mut moves_left = Vec::new();
        for (depth, &width) in (0..).zip(graph.layers.iter()) {
            let left = last_depth.map_or(u64::MAX, |last| last - depth);
            moves_left.resize(moves_left.len() + width as usize, left);
        }
        Some(Self {
            referee,
            game,
            graph,
            aliases: Vec::new(),
            moves_left,
            is_opening,
            most_states,
        })
    }

    pub(crate) fn states(&self) -> &[S] {
        self.graph.states()
    }

    /// The index of `state`, or in a merged graph of its canonical form.
    pub(crate) fn position(&self, state: &S) -> Option<usize> {
        self.graph.position(&self.game.canonical(state.clone()))
    }

    /// The legal moves of `state` whose results are listed, each with the index of its result.
    pub(crate) fn children(&self, state: &S) -> Vec<(S::Move, usize)> {
        let listed = |&mv: &S::Move| Some((mv, self.position(&state.apply(self.game.rules, mv))?));
        self.referee.moves(state).iter().filter_map(listed).collect()
    }

    pub(super) fn candidates(&self, state: &S) -> Vec<S::Move> {
        Game::new(self.game.rules).candidates(state, &mut Moves::new()).to_vec()
    }

    /// Every state and alias with its index, the latest first: those are nearest the end, and
    /// easiest to follow.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, &S)> {
        let aliases = self.aliases.iter().rev().map(|(state, index)| (*index, state));
        self.states().iter().enumerate().rev().chain(aliases)
    }

    /// Tests each of the [`entries`](Self::entries).
    pub(crate) fn each(&self, test: &mut dyn FnMut(usize, &S) -> Finding) -> Checked<S> {
        for (index, state) in self.entries() {
            if let Some((hook, message)) = test(index, state) {
                return Err(Flaw { hook, message, state: state.clone() });
            }
        }
        Ok(())
    }

    /// Works out a value for each state, by applying `rule` until nothing changes.
    pub(super) fn fixed_point<T: Copy + PartialEq>(&self, rule: &Rule<'_, S, T>) -> Vec<Option<T>> {
        let moves: Vec<_> = self.states().iter().map(|state| self.referee.moves(state)).collect();
        let mut values = vec![None; self.states().len()];
        let mut children = Vec::new();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, state) in self.states().iter().enumerate().rev() {
                let edges = moves[index].iter().zip(self.graph.edges.of(index));
                children.clear();
                children.extend(edges.map(|(&mv, &child)| (mv, values[child as usize])));
                let value = rule(state, &children);
                has_changed |= std::mem::replace(&mut values[index], value) != value;
            }
        }
        values
    }
}
