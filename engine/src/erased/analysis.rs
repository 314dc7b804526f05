//! A graph analysis in the words and pictures of its problem.

use super::{Analysed, Drawing, Solution, TypedPosition, View, find_move};
use crate::graph::analysis::{Analysis, NodeClass, analyse};
use crate::plugin::Problem;
use crate::store::Edges;
use crate::{Census, Limits, Meter, Reason, Report};

/// How many of the hardest states are shown.
const MOST_SHOWN: usize = 10;

impl<P: Problem> TypedPosition<P> {
    pub(super) fn run_analysis(
        &self,
        limits: &Limits,
        merged: bool,
        line: Option<&Solution>,
    ) -> Report<Analysed> {
        let game = self.task(false).counted(merged);
        game.run(limits, |meter| {
            if self.is_vast() {
                return Err(Reason::TooManyMoves.into());
            }
            let (graph, analysis) = analyse(game, self.referee(), &self.starts, meter)?;
            let mut path = Vec::new();
            if let Some(line) = line {
                let mut state = self.starts[line.start].clone();
                for name in line.moves.iter().map(Some).chain([None]) {
                    path.extend(graph.position(&game.canonical(state.clone())));
                    let mv = name.and_then(|name| find_move::<P>(&self.rules, &state, name));
                    let Some(mv) = mv else { break };
                    state = game.play(&state, mv);
                }
            }
            let name_moves = |state: &P::State, places: &mut dyn Iterator<Item = usize>| {
                let (moves, mut names) = (self.referee().moves(state), Vec::new());
                for (step, place) in places.enumerate() {
                    meter.check_step(step)?;
                    names.push(P::name_move(&self.rules, state, moves[place]));
                }
                Ok(names)
            };
            let texts = Texts {
                edges: &graph.edges,
                view: &|index| Ok(View::of(&self.at(graph.state(index)?.into_owned()))),
                move_names: &|index, places| name_moves(&*graph.state(index)?, places),
                first_move_names: &|start, places| name_moves(&self.starts[start], places),
            };
            let line = line.map(|line| (&*path, &*line.moves));
            Ok(texts.describe(&graph.layers, analysis, line, meter)?)
        })
    }
}

/// Names the moves of a state that have some indices.
type NameMoves<'f> =
    dyn Fn(usize, &mut dyn Iterator<Item = usize>) -> Result<Vec<String>, Reason> + 'f;

/// A graph whose states are known by their numbers.
struct Texts<'t> {
    edges: &'t Edges,
    view: &'t dyn Fn(usize) -> Result<View, Reason>,
    move_names: &'t NameMoves<'t>,
    /// This takes the index of a real start.
    first_move_names: &'t NameMoves<'t>,
}

impl Texts<'_> {
    /// `line` is the states and the moves of a best line, if a drawing is wanted.
    fn describe(
        &self,
        layers: &[u64],
        analysis: Analysis,
        line: Option<(&[usize], &[String])>,
        meter: &Meter<'_>,
    ) -> Result<Analysed, Reason> {
        let mut best_moves = Vec::new();
        for (step, (start, places)) in analysis.best_moves.iter().enumerate() {
            meter.check_step(step)?;
            let names = (self.first_move_names)(*start, &mut places.iter().copied())?;
            if best_moves.is_empty() {
                best_moves = names;
            } else {
                best_moves.extend(names);
            }
        }
        let hardest_states = analysis.hardest_states().take(MOST_SHOWN).map(self.view);
        Ok(Analysed {
            census: Census { layers: layers.to_vec() },
            start: analysis.classes[0],
            best_moves,
            hardest_states: hardest_states.collect::<Result<_, Reason>>()?,
            hardest_count: analysis.hardest_states().count() as u64,
            drawing: line
                .map(|(path, names)| self.draw(&analysis.classes, path, names))
                .transpose()?,
            figures: analysis.figures,
        })
    }

    fn draw(
        &self,
        classes: &[NodeClass],
        path: &[usize],
        names: &[String],
    ) -> Result<Drawing, Reason> {
        let mut moves = Vec::new();
        let mut states = Vec::new();
        for (from, &class) in classes.iter().enumerate() {
            states.push(((self.view)(from)?.text, class));
            let targets = self.edges.of(from);
            let names = (self.move_names)(from, &mut (0..targets.len()))?;
            for (name, &to) in names.into_iter().zip(targets) {
                moves.push((from, to as usize, name, false));
            }
        }
        for (ends, name) in path.windows(2).zip(names) {
            // Between merged states, the move may go by another name.
            let fitting = moves.iter_mut().filter(|step| [step.0, step.1] == *ends);
            fitting.min_by_key(|step| step.2 != *name).into_iter().for_each(|step| step.3 = true);
        }
        Ok(Drawing { states, moves })
    }
}
