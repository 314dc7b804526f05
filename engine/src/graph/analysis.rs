//! Graph analysis: the measures of a level that need its whole graph.
//!
//! A puzzle's distances and a game's results both come from [retrograde analysis](super::retrograde).

use super::retrograde::{add_fates, propagate};
use crate::limits::Meter;
use crate::search::saved_work::decline;
use crate::store::{BudgetedVec, Edges, Graph};
use crate::view::{AnyGame, AnyMove, State, TypedGame, View};
use crate::{Fate, GameState, Reason};
use hashbrown::HashMap;
use num_bigint::BigUint;

/// The distance of a state from which no goal can be reached.
const NO_WAY: u32 = u32::MAX;

/// The measures that need the whole graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Figures {
    Puzzle(PuzzleFigures),
    /// The numbers of won, lost and drawn states, for the player to move.
    Game {
        won: u64,
        lost: u64,
        drawn: u64,
    },
}

/// The measures of a puzzle, as [`Measures`](crate::Measures) explains them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct PuzzleFigures {
    pub shortest: Option<u64>,
    pub solutions: String,
    pub dead_ends: u64,
    pub hardest: Option<u64>,
}

/// What a state is, for counting and colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum NodeClass {
    Open,
    Goal,
    DeadEnd,
    Won,
    Lost,
    Drawn,
}

impl From<Fate> for NodeClass {
    fn from(fate: Fate) -> Self {
        match fate {
            Fate::Win(_) => Self::Won,
            Fate::Loss(_) => Self::Lost,
            Fate::Draw => Self::Drawn,
        }
    }
}

/// What was found out about a graph.
pub(crate) struct Analysis {
    pub(crate) classes: BudgetedVec<NodeClass>,
    /// In a puzzle, each state's distance from a goal.
    pub(crate) distances: BudgetedVec<u32>,
    pub(crate) figures: Figures,
    /// The index of each best start, with the places of its best moves among its legal ones.
    pub(crate) best_moves: Vec<(usize, Vec<usize>)>,
}

impl Analysis {
    /// The states of a puzzle that are furthest from a goal, excluding dead ends.
    pub(crate) fn hardest_states(&self) -> impl Iterator<Item = usize> {
        let hardest = match &self.figures {
            Figures::Puzzle(figures) => figures.hardest,
            Figures::Game { .. } => None,
        };
        (0..self.distances.len()).filter(move |&state| {
            Some(self.distances[state].into()) == hardest
                && self.classes[state] != NodeClass::DeadEnd
        })
    }
}

/// Lists the states that the starts of `typed` can reach. They are merged unless the game is plain.
#[inline(never)]
pub(crate) fn list<S: GameState>(
    typed: &TypedGame<'_, S>,
    meter: &Meter<'_>,
) -> Result<Graph<S>, Reason> {
    decline("measuring", meter);
    Graph::build(typed.game, &typed.starts, typed.facts().horizon, usize::MAX, meter)
}

/// Analyses the graph of `view`, which has these `edges` and so many states in each of its `layers`.
pub(crate) fn analyse(
    view: &dyn View,
    edges: &mut Edges,
    layers: &[u64],
    meter: &Meter<'_>,
) -> Result<Analysis, Reason> {
    if !view.facts().has_two_players {
        return analyse_puzzle(view, edges, layers, meter);
    }
    let mut fates = BudgetedVec::new(meter.account());
    add_fates(view, edges, &mut fates, meter)?;
    analyse_game(&fates, &State::start(view, 0), meter)
}

fn analyse_game(fates: &[Fate], start: &State<'_>, meter: &Meter<'_>) -> Result<Analysis, Reason> {
    let mut classes = BudgetedVec::new(meter.account());
    for &fate in fates {
        classes.push(NodeClass::from(fate))?;
    }
    let keeps_fate = |&index: &usize| {
        let mv = AnyMove::Legal(index);
        let class = start
            .after(mv)
            .number()
            .map(|child| NodeClass::from(fates[child].before_move(start.label(mv) == 1)));
        class == Some(classes[0]) && classes[0] != NodeClass::Lost
    };
    let best_moves = (0..start.move_count()?).filter(keeps_fate).collect();
    let figures = Figures::Game {
        won: count(&classes, NodeClass::Won),
        lost: count(&classes, NodeClass::Lost),
        drawn: count(&classes, NodeClass::Drawn),
    };
    let distances = BudgetedVec::new(meter.account());
    Ok(Analysis { classes, distances, figures, best_moves: vec![(0, best_moves)] })
}

fn analyse_puzzle(
    view: &dyn View,
    edges: &Edges,
    layers: &[u64],
    meter: &Meter<'_>,
) -> Result<Analysis, Reason> {
    let (distances, horizon) = (distances_to_goal(view, edges, meter)?, view.facts().horizon);
    let depths = (0..).zip(layers).flat_map(|(depth, &width)| (0..width).map(move |_| depth));
    let mut classes = BudgetedVec::new(meter.account());
    for (depth, &distance) in depths.zip(distances.iter()) {
        let in_time = horizon.is_none_or(|most| depth + u64::from(distance) <= most);
        classes.push(match distance {
            0 => NodeClass::Goal,
            _ if distance != NO_WAY && in_time => NodeClass::Open,
            _ => NodeClass::DeadEnd,
        })?;
    }
    let live_distances = |end: usize| {
        (0..end).filter(|&state| classes[state] != NodeClass::DeadEnd).map(|state| distances[state])
    };
    let shortest = live_distances(layers.first().map_or(0, |&width| width as usize)).min();
    let hardest = live_distances(classes.len()).max();

    let mut best_moves = Vec::new();
    let mut first_steps = Vec::new();
    let mut best_starts: HashMap<usize, Vec<usize>> = HashMap::new();
    for start in 0..view.facts().starts {
        meter.check_step(start)?;
        // A merged graph holds the start's canonical form, whose moves have other names.
        let real = State::start(view, start);
        let state = real.number().ok_or(Reason::UnsoundHook)?;
        if Some(distances[state]) != shortest {
            continue;
        }
        let alike = best_starts.entry(state).or_default();
        if alike.iter().any(|&other| State::start(view, other) == real) {
            continue;
        }
        alike.push(start);
        let mut places = Vec::new();
        for (place, mv) in real.moves()?.enumerate() {
            if let Some(child) =
                real.after(mv).number().filter(|&child| is_closer(&distances, state, child))
            {
                places.push(place);
                first_steps.push(child);
            }
        }
        best_moves.push((start, places));
    }
    let solutions = match shortest {
        Some(0) => best_moves.len().to_string(),
        _ => count_lines(edges, &distances, &first_steps, meter)?,
    };
    let figures = Figures::Puzzle(PuzzleFigures {
        shortest: shortest.map(u64::from),
        solutions,
        dead_ends: count(&classes, NodeClass::DeadEnd),
        hardest: hardest.map(u64::from),
    });
    Ok(Analysis { classes, distances, figures, best_moves })
}

fn is_closer(distances: &[u32], state: usize, child: usize) -> bool {
    distances[state].checked_sub(1) == Some(distances[child])
}

/// The number of shortest lines from `states`, which are equally far from a goal and may repeat.
fn count_lines(
    edges: &Edges,
    distances: &[u32],
    states: &[usize],
    meter: &Meter<'_>,
) -> Result<String, Reason> {
    let mut ways: HashMap<usize, BigUint> = HashMap::new();
    states.iter().for_each(|&state| *ways.entry(state).or_default() += 1_u8);
    for _ in 0..states.first().map_or(0, |&state| distances[state]) {
        for (step, (state, count)) in std::mem::take(&mut ways).into_iter().enumerate() {
            if step % 256 == 0 {
                meter.check()?;
            }
            for &child in edges.of(state) {
                if is_closer(distances, state, child as usize) {
                    *ways.entry(child as usize).or_default() += &count;
                }
            }
        }
    }
    Ok(ways.into_values().sum::<BigUint>().to_string())
}

/// A puzzle is a game in which the only player always moves again, and wins at a goal.
fn distances_to_goal(
    view: &dyn View,
    edges: &Edges,
    meter: &Meter<'_>,
) -> Result<BudgetedVec<u32>, Reason> {
    let mut fates = BudgetedVec::filled(edges.states(), || Fate::Draw, meter)?;
    for (state, fate) in fates.iter_mut().enumerate() {
        meter.check_step(state)?;
        if State::numbered(view, state)?.is_goal() {
            *fate = Fate::Win(0);
        }
    }
    propagate(edges, &mut (0..), &mut fates, meter)?;
    let mut fates = fates.iter();
    let distance = || if let Some(&Fate::Win(moves)) = fates.next() { moves } else { NO_WAY };
    BudgetedVec::filled(edges.states(), distance, meter)
}

fn count(classes: &[NodeClass], wanted: NodeClass) -> u64 {
    classes.iter().filter(|&&class| class == wanted).count() as u64
}
