//! The measures of a level that need its whole graph. They count the literal game.

use super::Solution;
use crate::limits::Meter;
use crate::plugin::{Problem, RulesOf};
use crate::solver::graph::Graph;
use crate::solver::line::legal;
use crate::table::Store;
use crate::{Census, Fate, Fates, GameState, Limits, Moves, Reason, Report, TwoPlayer};
use hashbrown::HashMap;
use num_bigint::BigUint;

/// What became of a survey, as text.
#[derive(Clone, Debug)]
pub struct Surveyed {
    /// The plain counts.
    pub census: Census,
    /// The costly ones.
    pub measures: Measures,
    /// The first moves that begin a shortest solution, or that keep a win or a draw.
    pub best_moves: Vec<String>,
    /// The graph, if it was wanted.
    pub drawing: Option<Drawing>,
}

/// The costly measures.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Measures {
    /// `solutions` counts the shortest lines, in decimal digits.
    Puzzle { shortest: Option<u64>, solutions: String, dead_ends: u64 },
    /// The states of each fate, for the player to move.
    Game { won: u64, lost: u64, drawn: u64 },
}

/// What a state is, for colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Shade {
    Open,
    Goal,
    DeadEnd,
    Won,
    Lost,
    Drawn,
}

/// A state graph.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// Each state's picture; the starts come first.
    pub states: Vec<(String, Shade)>,
    /// Each move: from, to, its name, and whether it is on the best line.
    pub moves: Vec<(usize, usize, String, bool)>,
}

pub(crate) struct Survey<S: GameState> {
    graph: Graph<S>,
    shades: Store<Shade>,
    measures: Measures,
    /// Each with the number of the start that it is played from.
    best_moves: Vec<(usize, S::Move)>,
}

pub(super) fn survey_puzzle<S: GameState>(
    rules: &S::Rules,
    starts: &[S],
    is_goal: fn(&S, &S::Rules) -> bool,
    horizon: Option<u64>,
    limits: &Limits,
) -> Report<Survey<S>> {
    Meter::run(limits, |meter| {
        let graph = Graph::build(rules, starts, horizon, meter)?;
        let distances = distances_to_goal(&graph, |state| is_goal(state, rules), meter)?;
        let depths = (0..)
            .zip(graph.layers.iter())
            .flat_map(|(depth, &width)| (0..width).map(move |_| depth));
        let mut shades = Store::new(meter.account());
        for (depth, &distance) in depths.zip(distances.iter()) {
            let in_time = horizon.is_none_or(|most: u64| depth + u64::from(distance) <= most);
            shades.push(match distance {
                0 => Shade::Goal,
                _ if distance < u32::MAX && in_time => Shade::Open,
                _ => Shade::DeadEnd,
            })?;
        }
        let live_starts =
            (0..graph.layers[0] as usize).filter(|&start| shades[start] != Shade::DeadEnd);
        let shortest = live_starts.clone().map(|start| distances[start]).min();
        let best_starts = live_starts.filter(|&start| Some(distances[start]) == shortest);
        let is_closer = |state: usize, child: u32| {
            distances[state].checked_sub(1) == Some(distances[child as usize])
        };

        let mut best_moves = Vec::new();
        for start in best_starts.clone() {
            let mut moves = Moves::new();
            let moves = legal(&graph.set.states()[start], rules, &mut moves)
                .iter()
                .zip(graph.children.of(start));
            best_moves.extend(
                moves.filter(|&(_, &child)| is_closer(start, child)).map(|(&mv, _)| (start, mv)),
            );
        }
        let mut ways: HashMap<usize, BigUint> =
            best_starts.map(|start| (start, 1_u8.into())).collect();
        for _ in 0..shortest.unwrap_or(0) {
            for (step, (state, count)) in std::mem::take(&mut ways).into_iter().enumerate() {
                if step % 256 == 0 {
                    meter.check()?;
                }
                for &child in
                    graph.children.of(state).iter().filter(|&&child| is_closer(state, child))
                {
                    *ways.entry(child as usize).or_default() += &count;
                }
            }
        }
        let measures = Measures::Puzzle {
            shortest: shortest.map(u64::from),
            solutions: ways.into_values().sum::<BigUint>().to_string(),
            dead_ends: count(&shades, Shade::DeadEnd),
        };
        Ok(Survey { graph, shades, measures, best_moves })
    })
}

/// Each state's distance to a goal, or `u32::MAX`.
fn distances_to_goal<S: GameState>(
    graph: &Graph<S>,
    is_goal: impl Fn(&S) -> bool,
    meter: &Meter<'_>,
) -> Result<Store<u32>, Reason> {
    let parents = graph.parents(meter, |parent, _| parent as u32)?;
    let (mut distances, mut queue) =
        (Store::filled(graph.len(), || u32::MAX, meter)?, Store::new(meter.account()));
    for (index, state) in graph.set.states().iter().enumerate() {
        meter.check_step(index)?;
        if is_goal(state) {
            distances[index] = 0;
            queue.push(index as u32)?;
        }
    }
    let mut next = 0;
    while let Some(&state) = queue.get(next) {
        meter.check_step(next)?;
        next += 1;
        for &parent in parents.of(state as usize) {
            if distances[parent as usize] == u32::MAX {
                distances[parent as usize] = distances[state as usize] + 1;
                queue.push(parent)?;
            }
        }
    }
    Ok(distances)
}

pub(crate) fn survey_game<S: TwoPlayer>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Survey<S>> {
    let shade = |fate: Fate| match fate {
        Fate::Win(_) => Shade::Won,
        Fate::Loss(_) => Shade::Lost,
        Fate::Draw => Shade::Drawn,
    };
    Meter::run(limits, |meter| {
        let fates = Fates::solve(rules, starts, meter)?;
        let mut shades = Store::new(meter.account());
        fates.fates.iter().try_for_each(|&fate| shades.push(shade(fate)))?;
        let keeps =
            |&(_, fate): &(S::Move, Fate)| shades[0] != Shade::Lost && shade(fate) == shades[0];
        let best_moves = fates
            .of_moves(rules, &starts[0])
            .into_iter()
            .filter(keeps)
            .map(|(mv, _)| (0, mv))
            .collect();
        let [won, lost, drawn] =
            [Shade::Won, Shade::Lost, Shade::Drawn].map(|shade| count(&shades, shade));
        Ok(Survey {
            graph: fates.graph,
            shades,
            measures: Measures::Game { won, lost, drawn },
            best_moves,
        })
    })
}

fn count(shades: &[Shade], wanted: Shade) -> u64 {
    shades.iter().filter(|&&shade| shade == wanted).count() as u64
}

impl<S: GameState> Survey<S> {
    pub(super) fn into_text<P: Problem<State = S>>(
        self,
        rules: &RulesOf<P>,
        starts: &[S],
        line: Option<&Solution>,
    ) -> Surveyed {
        let name = |&(start, mv): &(usize, S::Move)| {
            P::name_move(rules, &self.graph.set.states()[start], mv)
        };
        Surveyed {
            census: Census { layers: self.graph.layers.to_vec() },
            best_moves: self.best_moves.iter().map(name).collect(),
            drawing: line.map(|line| self.draw::<P>(rules, &starts[line.start], &line.moves)),
            measures: self.measures,
        }
    }

    fn draw<P: Problem<State = S>>(
        &self,
        rules: &RulesOf<P>,
        start: &S,
        line: &[String],
    ) -> Drawing {
        let (states, mut listed) = (self.graph.set.states(), Moves::new());
        let mut moves = Vec::new();
        for (from, state) in states.iter().enumerate() {
            for (&mv, &to) in
                legal(state, rules, &mut listed).iter().zip(self.graph.children.of(from))
            {
                moves.push((from, to as usize, P::name_move(rules, state, mv), false));
            }
        }
        let mut at = self.graph.set.position(start);
        for name in line {
            let step = moves.iter_mut().find(|step| Some(step.0) == at && step.2 == *name);
            at = step.map(|(_, to, _, best)| {
                *best = true;
                *to
            });
        }
        let pictures = states.iter().map(|state| P::draw(rules, state));
        Drawing { states: pictures.zip(self.shades.iter().copied()).collect(), moves }
    }
}
