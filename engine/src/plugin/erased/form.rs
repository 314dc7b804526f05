//! A problem on one state type, in one mode. It is what the cases of an input share.

use super::{InputCase, Mode, Position, SolverInfo, TypedPosition};
use crate::game::Objective;
use crate::input::{InputError, InputFile, Reader};
use crate::plugin::solvers::ByteSource;
use crate::plugin::{Case, Problem, Solvers};
use crate::table::lookup::Tells;
use crate::verify::hooks::Hooks;
use std::sync::Arc;

pub(super) trait ErasedForm: Send + Sync {
    fn solvers(&self) -> &[SolverInfo];

    fn in_mode(&self, mode: Mode) -> Arc<dyn ErasedForm>;

    /// Reads the case with this `number`, from 1.
    fn read(
        self: Arc<Self>,
        input: &mut Reader<'_>,
        number: usize,
    ) -> Result<InputCase, InputError>;

    fn read_file(self: Arc<Self>, file: &InputFile<'_>) -> Result<Vec<InputCase>, InputError>;
}

pub(crate) struct Form<P: Problem> {
    pub(super) offer: Solvers<P>,
    pub(super) mode: Mode,
    pub(super) objective: Objective<P::State>,
    /// The solvers of this mode, the default first.
    pub(super) solvers: Vec<SolverInfo>,
    /// The number of each of them in `offer`.
    pub(super) numbers: Vec<usize>,
}

impl<P: Problem> Form<P> {
    pub(crate) fn new(mode: Mode) -> Self {
        let offer = P::solvers();
        // Every puzzle has solvers for a cluster, but they need bytes that no rank can give.
        let can_run = mode != Mode::Cluster || offer.byte_source > ByteSource::Ranks;
        let (solvers, numbers) = if can_run { offer.roster.of(mode) } else { Default::default() };
        let objective = if mode == Mode::Misere { Objective::misere() } else { offer.objective };
        Self { offer, mode, objective, solvers, numbers }
    }

    /// The form of the values of a game that has no solver but its own.
    pub(super) fn usual_values(&self) -> Tells {
        match self.objective.has_two_players() {
            false => Tells::Cost,
            true if self.offer.roster.has(Mode::Misere) => Tells::Grundy,
            true => Tells::Score,
        }
    }

    fn erase(self: Arc<Self>, case: Case<P::State>, number: usize) -> InputCase {
        let erase = |case| Box::new(TypedPosition::new(self, case, number)) as Box<dyn Position>;
        case.into_record().map(erase)
    }

    pub(crate) fn hooks(&self) -> &Hooks<P::State> {
        &self.offer.hooks
    }
}

impl<P: Problem> ErasedForm for Form<P> {
    fn solvers(&self) -> &[SolverInfo] {
        &self.solvers
    }

    fn in_mode(&self, mode: Mode) -> Arc<dyn ErasedForm> {
        Arc::new(Self::new(mode))
    }

    fn read(
        self: Arc<Self>,
        input: &mut Reader<'_>,
        number: usize,
    ) -> Result<InputCase, InputError> {
        Ok(self.erase(P::read(input)?, number))
    }

    fn read_file(self: Arc<Self>, file: &InputFile<'_>) -> Result<Vec<InputCase>, InputError> {
        let erase = |(number, case)| Arc::clone(&self).erase(case, number);
        Ok((1..).zip(P::read_file(file)?).map(erase).collect())
    }
}
