//! The public interface to the [graph analysis](super::analysis) of a puzzle.

use super::analysis::{Analysis, Figures, NodeClass, PuzzleFigures, analyse, list};
use crate::game::{Game, Objective};
use crate::store::Graph;
use crate::view::TypedGame;
use crate::{Census, GameState, Limits, Puzzle, Report};
use std::borrow::Cow;
use std::fmt;

/// Every state that a puzzle can reach, with its distance from a goal, and the measures of the level.
///
/// A state is a dead end if no goal can be reached from it, or none within the horizon.
#[doc(alias("difficulty", "level analysis"))]
pub struct Measures<'r, S: GameState> {
    game: Game<'r, S>,
    graph: Graph<S>,
    analysis: Analysis,
    best_moves: Vec<(usize, S::Move)>,
}

/// Lists the literal states that `starts` can reach, goes on through goals, and measures them.
///
/// It holds each state and 8 bytes a move. [`measure_merged`] may need far fewer.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let measures = gamesearch::measure(&(), &[Dial(28)], &Limits::new()).into_outcome()?;
/// assert_eq!((measures.shortest(), measures.solutions()), (Some(5), "10"));
/// assert_eq!((measures.hardest(), measures.distance(&Dial(45))), (Some(9), Some(9)));
/// assert_eq!(measures.hardest_states().count(), 4);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub fn measure<'r, S: Puzzle>(
    rules: &'r S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Measures<'r, S>> {
    Measures::of(Game::new(rules).unmerged(), starts, limits)
}

/// [`measure`], with the states that [`canonical`](GameState::canonical) merges counted as one.
pub fn measure_merged<'r, S: Puzzle>(
    rules: &'r S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Measures<'r, S>> {
    Measures::of(Game::new(rules).only_canonical(), starts, limits)
}

impl<'r, S: Puzzle> Measures<'r, S> {
    fn of(game: Game<'r, S>, starts: &[S], limits: &Limits) -> Report<Self> {
        game.run(limits, |meter| {
            let typed = TypedGame::new(game, Objective::puzzle(), starts.into());
            let mut graph = list(&typed, meter)?;
            let analysis =
                analyse(&typed.view_of(&graph.registry), &mut graph.edges, &graph.layers, meter)?;
            let mut best_moves = Vec::new();
            for (start, places) in &analysis.best_moves {
                let moves = game.legal_moves(&starts[*start]);
                best_moves.extend(places.iter().map(|&place| (*start, moves[place])));
            }
            Ok(Self { game, graph, analysis, best_moves })
        })
    }

    fn figures(&self) -> &PuzzleFigures {
        let Figures::Puzzle(figures) = &self.analysis.figures else {
            unreachable!("a puzzle has one player")
        };
        figures
    }

    fn state(&self, index: usize) -> Cow<'_, S> {
        self.graph.state(index).expect("each was unpacked before")
    }

    fn distance_at(&self, index: usize) -> Option<u64> {
        let is_live = self.analysis.classes[index] != NodeClass::DeadEnd;
        is_live.then(|| self.analysis.distances[index].into())
    }

    /// The states at each distance from the starts.
    pub fn census(&self) -> Census {
        Census { layers: self.graph.layers.to_vec() }
    }

    /// The fewest moves that solve the puzzle, if any do.
    pub fn shortest(&self) -> Option<u64> {
        self.figures().shortest
    }

    /// The number of shortest solutions in decimal digits, since it can outgrow any integer type.
    pub fn solutions(&self) -> &str {
        &self.figures().solutions
    }

    /// The first moves of those solutions, each with the index of its start.
    pub fn best_moves(&self) -> &[(usize, S::Move)] {
        &self.best_moves
    }

    /// The number of dead ends.
    pub fn dead_ends(&self) -> u64 {
        self.figures().dead_ends
    }

    /// The greatest distance to a goal, among the states that are not dead ends.
    pub fn hardest(&self) -> Option<u64> {
        self.figures().hardest
    }

    /// The states at that distance, those nearest to the starts first.
    pub fn hardest_states(&self) -> impl Iterator<Item = S> {
        self.analysis.hardest_states().map(|index| self.state(index).into_owned())
    }

    /// The fewest moves from `state` to a goal. A dead end has none, and nor has a state that the
    /// starts cannot reach.
    pub fn distance(&self, state: &S) -> Option<u64> {
        self.distance_at(self.graph.position(&self.game.canonical(state.clone()))?)
    }

    /// Every state with its distance, those nearest to the starts first.
    pub fn iter(&self) -> impl Iterator<Item = (S, Option<u64>)> {
        (0..self.graph.len()).map(|index| (self.state(index).into_owned(), self.distance_at(index)))
    }
}

impl<S: GameState> fmt::Debug for Measures<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut measures = f.debug_struct("Measures");
        measures.field("states", &self.graph.len()).field("figures", &self.analysis.figures);
        measures.finish_non_exhaustive()
    }
}
