//! A problem on one state type, in one mode. It is what the cases of an input share.

use super::{Mode, SolverInfo};
use crate::check::hooks::Hooks;
use crate::game::Objective;
use crate::plugin::task::ByteSource;
use crate::plugin::{Problem, Solvers};
use crate::table::lookup::AnswerKind;

pub(crate) struct TypedProblem<P: Problem> {
    pub(super) declared: Solvers<P>,
    pub(super) mode: Mode,
    pub(super) objective: Objective<P::State>,
    /// The solvers of this mode, the default first.
    pub(super) solvers: Vec<SolverInfo>,
    /// The number of each of them in `declared.list`, which is also its index in `declared.runs`.
    pub(super) numbers: Vec<usize>,
}

impl<P: Problem> TypedProblem<P> {
    pub(crate) fn new(mode: Mode) -> Self {
        let declared = P::solvers();
        // Every puzzle has solvers for a cluster, but they need bytes that no rank can give.
        let can_run = mode != Mode::Cluster || declared.byte_source > ByteSource::Ranks;
        let (solvers, numbers) = if can_run { declared.list.of(mode) } else { Default::default() };
        let objective = if mode == Mode::Misere { Objective::misere() } else { declared.objective };
        Self { declared, mode, objective, solvers, numbers }
    }

    /// The kind of values that the game gives if all of its solvers are custom.
    pub(super) fn usual_values(&self) -> AnswerKind {
        match self.objective.has_two_players() {
            false => AnswerKind::Cost,
            true if self.declared.list.has(Mode::Misere) => AnswerKind::Grundy,
            true => AnswerKind::Score,
        }
    }

    pub(crate) fn hooks(&self) -> &Hooks<P::State> {
        &self.declared.hooks
    }
}
