//! Which solvers a problem offers, and which of them a request means.

use crate::table::lookup::AnswerKind;

/// The ways in which a problem can be run. Each has its own solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// By its own rules, in one process.
    Normal,
    /// An impartial game in which whoever cannot move wins.
    Misere,
    /// By its own rules, in several processes.
    Cluster,
    /// A puzzle without the moves that use some of its mechanics.
    Without,
}

/// One of a problem's solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SolverInfo {
    /// The name for `--solver`.
    pub name: &'static str,
    /// Whether it always proves its answer, given room.
    pub exact: bool,
    /// Whether it is one of the engine's searches, and not the problem's own formula or code.
    pub searches: bool,
    /// True if every puzzle has this solver automatically. Such solvers come last, and look for any
    /// plan.
    pub is_implicit: bool,
    pub(crate) mode: Mode,
    /// True if the solver lists moves, and so must refuse a state that has too many.
    pub(crate) lists_moves: bool,
    /// Whether it keeps to a ban on some moves.
    pub(crate) obeys_bans: bool,
    /// Whether it can value a game for two in which play repeats.
    pub(crate) handles_cycles: bool,
    /// The kind of values that the solver gives, or `None` for a custom solver.
    pub(crate) answer_kind: Option<AnswerKind>,
    /// Whether it gives the value of every move, and not only the moves that win.
    pub(crate) rates_every_move: bool,
}

impl SolverInfo {
    /// An exact search of the engine's.
    pub(crate) const fn search(name: &'static str) -> Self {
        Self {
            name,
            exact: true,
            searches: true,
            is_implicit: false,
            mode: Mode::Normal,
            lists_moves: true,
            obeys_bans: true,
            handles_cycles: false,
            answer_kind: Some(AnswerKind::Cost),
            rates_every_move: false,
        }
    }

    pub(crate) const fn giving(self, answer_kind: AnswerKind) -> Self {
        Self { answer_kind: Some(answer_kind), ..self }
    }

    pub(crate) const fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }
}

/// The solvers of every mode, numbered in the order in which they were added.
#[derive(Debug, Default)]
pub(crate) struct SolverList(Vec<SolverInfo>);

impl SolverList {
    /// Adds a solver, in place of any that has its name and mode, and returns its number.
    pub(crate) fn add(&mut self, solver: SolverInfo) -> usize {
        let key = |solver: &SolverInfo| (solver.name, solver.mode, solver.is_implicit);
        if let Some(number) = self.0.iter().position(|old| key(old) == key(&solver)) {
            self.0[number] = solver;
            return number;
        }
        self.0.push(solver);
        self.0.len() - 1
    }

    pub(crate) fn has(&self, mode: Mode) -> bool {
        self.0.iter().any(|solver| solver.mode == mode)
    }

    /// The solvers of a mode with their numbers, the default first.
    pub(crate) fn of(&self, mode: Mode) -> (Vec<SolverInfo>, Vec<usize>) {
        let in_mode = |mode: Mode| (0..self.0.len()).filter(move |&at| self.0[at].mode == mode);
        let mut numbers: Vec<usize> = in_mode(mode).collect();
        if mode == Mode::Without && !numbers.is_empty() {
            // The mode's own solver is for a problem that has no other exact one that obeys.
            let usual: Vec<usize> =
                in_mode(Mode::Normal).filter(|&at| self.0[at].obeys_bans).collect();
            numbers.retain(|_| !usual.iter().any(|&at| self.0[at].exact));
            numbers.extend(usual);
        }
        // An implicit solver is never the default, and yields its name to a problem's own solver.
        numbers.sort_by_key(|&at| self.0[at].is_implicit);
        // A game whose usual solver is one for cycles has them under misère play too.
        let has_cycles = in_mode(Mode::Normal).next().is_some_and(|at| self.0[at].handles_cycles);
        if mode == Mode::Misere && has_cycles {
            numbers.sort_by_key(|&at| !self.0[at].handles_cycles);
        }
        (numbers.iter().map(|&at| self.0[at]).collect(), numbers)
    }
}

/// The index of the solver that runs for `name`, or by default. A custom solver cannot run without
/// hooks, so under `plain` the next exact solver that is not custom takes its place.
///
/// # Panics
///
/// If no solver has the name.
pub(crate) fn choose(solvers: &[SolverInfo], name: Option<&str>, plain: bool) -> usize {
    let named = |name: &str| solvers.iter().position(|solver| solver.name == name);
    let chosen = name.map_or(Some(0), named).expect("only solvers that exist are asked for");
    if !plain || solvers[chosen].lists_moves {
        return chosen;
    }
    let literal =
        (chosen..solvers.len()).find(|&index| solvers[index].lists_moves && solvers[index].exact);
    literal.unwrap_or(chosen)
}

/// The solver that a tablebase imitates when it replaces the `chosen` one, and its kind of values.
/// For a custom solver, that is the first solver that is not custom.
pub(crate) fn model(
    solvers: &[SolverInfo],
    chosen: usize,
    usual: AnswerKind,
) -> (SolverInfo, AnswerKind) {
    let mut models = solvers[chosen..=chosen].iter().chain(solvers);
    models
        .find_map(|&solver| Some((solver, solver.answer_kind?)))
        .unwrap_or((solvers[chosen], usual))
}
