//! Runs a graph analysis, and describes it with the problem's move names and pictures.

use super::{Analysed, Drawing, Portrait, Solution, TypedPosition};
use crate::graph::analysis::{NodeClass, analyse, list};
use crate::plugin::Problem;
use crate::store::Edges;
use crate::view::{AnyMove, State, View};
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
        let task = self.task(false);
        let typed = task.typed(task.counted(merged));
        typed.game.run(limits, |meter| {
            if self.is_vast() {
                return Err(Reason::TooManyMoves.into());
            }
            let mut graph = list(&typed, meter)?;
            let view = &typed.view_of(&graph.registry);
            let texts = Texts {
                view,
                look: &|state| Portrait::of(&self.at(view.state(state).clone())),
                name: &|state, index| self.name(&view.state(state), view.typed_move(state, index)),
            };
            Ok(texts.describe(&mut graph.edges, &graph.layers, line, meter)?)
        })
    }
}

/// A listed graph, with the problem's pictures of its states and names of their moves.
struct Texts<'t> {
    view: &'t dyn View,
    look: &'t dyn Fn(&State<'_>) -> Portrait,
    name: &'t dyn Fn(&State<'_>, usize) -> String,
}

impl Texts<'_> {
    /// Analyses the graph. If there is a best `line` to mark, it draws the graph too.
    fn describe(
        &self,
        edges: &mut Edges,
        layers: &[u64],
        line: Option<&Solution>,
        meter: &Meter<'_>,
    ) -> Result<Analysed, Reason> {
        let analysis = analyse(self.view, edges, layers, meter)?;
        let mut best_moves = Vec::new();
        for (start, indices) in &analysis.best_moves {
            let start = State::start(self.view, *start);
            start.move_count()?;
            for &index in indices {
                meter.check_step(best_moves.len())?;
                best_moves.push((self.name)(&start, index));
            }
        }
        let look = |number: usize| Ok((self.look)(&State::numbered(self.view, number)?));
        Ok(Analysed {
            census: Census { layers: layers.to_vec() },
            start: analysis.classes[0],
            best_moves,
            hardest_states: analysis
                .hardest_states()
                .take(MOST_SHOWN)
                .map(look)
                .collect::<Result<_, Reason>>()?,
            hardest_count: analysis.hardest_states().count() as u64,
            drawing: line
                .map(|line| self.draw(edges, &analysis.classes, line, meter))
                .transpose()?,
            figures: analysis.figures,
        })
    }

    fn draw(
        &self,
        edges: &Edges,
        classes: &[NodeClass],
        line: &Solution,
        meter: &Meter<'_>,
    ) -> Result<Drawing, Reason> {
        let (mut states, mut moves) = (Vec::new(), Vec::new());
        for (from, &class) in classes.iter().enumerate() {
            let state = State::numbered(self.view, from)?;
            states.push(((self.look)(&state).text, class));
            for (index, &to) in (0..state.move_count()?).zip(edges.of(from)) {
                meter.check_step(moves.len())?;
                moves.push((from, to as usize, (self.name)(&state, index), false));
            }
        }
        let mut state = State::start(self.view, line.start);
        for name in &line.moves {
            let index = (0..state.move_count()?).find(|&index| (self.name)(&state, index) == *name);
            let Some(next) = index.map(|index| state.after(AnyMove::Legal(index))) else { break };
            let ends = (state.number(), next.number());
            // Between merged states, the move may go by another name.
            let fitting = moves.iter_mut().filter(|step| (Some(step.0), Some(step.1)) == ends);
            fitting.min_by_key(|step| step.2 != *name).into_iter().for_each(|step| step.3 = true);
            state = next;
        }
        Ok(Drawing { states, moves })
    }
}
