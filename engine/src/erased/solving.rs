//! Runs a solver or a count on a position, and puts the answer in the problem's words.

use super::{
    Counted, Detail, Mode, Position, RatedMoves, Request, Solution, SolverInfo, TablePart,
    TypedPosition,
};
use crate::game::Game;
use crate::limits::Meter;
use crate::plugin::from_table::{Question, from_table};
use crate::plugin::task::{ByteSource, Keys, Task};
use crate::plugin::{Answer, MoveOf, Problem, Value, solver_list};
use crate::table::lookup::AnswerKind;
use crate::table::{EntrySource, Tabulation};
use crate::{Census, Limits, Plan, Reason, Report, Stop};
use std::sync::Arc;

impl<P: Problem> TypedPosition<P> {
    /// Makes a solver's task. This is the one place where `--plain`, `--misere` and `--without`
    /// reach solvers.
    #[inline(never)]
    pub(super) fn task(&self, plain: bool) -> Task<'_, P::State> {
        let declared = &self.problem.declared;
        let mut game = Game::new(&*self.rules);
        // Ranks are a hook, but other bytes are the only way to the disk and the network.
        if !plain || declared.byte_source != ByteSource::Ranks {
            game = game.with_packing(declared.abilities.bytes);
        }
        game = if plain { game.plain().whole() } else { game.reversible(declared.is_reversible) };
        if self.problem.mode == Mode::Misere {
            game = game.misere();
        }
        if let Some(ban) = &self.ban {
            game = game.without(&**ban);
        }
        let (referee, starts) = (self.referee(), &*self.starts);
        Task { game, referee, starts, abilities: &declared.abilities }
    }

    pub(super) fn run_solver(&self, request: &mut Request<'_>) -> Report<Answer<MoveOf<P>>> {
        let problem = &*self.problem;
        // An audit asks for one solver throughout, which may not be among those that obey a ban.
        let solver =
            request.solver.filter(|&name| problem.solvers.iter().any(|it| it.name == name));
        let chosen = solver_list::choose(&problem.solvers, solver, request.plain);
        let formula =
            problem.declared.misere_formula.as_ref().filter(|_| problem.mode == Mode::Misere);
        // The formula replaces only the default solver. Another was chosen for its kind of values.
        if let Some(formula) = formula.filter(|_| chosen == 0 && !request.plain)
            && let Some(report) = formula(&self.task(false), request)
        {
            return report;
        }
        if problem.solvers[chosen].lists_moves && self.is_vast() {
            return Err(Reason::TooManyMoves.into()).into();
        }
        request.cache.switch_to(
            &self.rules,
            problem.declared.same_rules.filter(|_| problem.declared.shares_cache),
        );
        let run = &problem.declared.runs[problem.numbers[chosen]];
        let (task, model) = (
            self.task(request.plain),
            solver_list::model(&problem.solvers, chosen, problem.usual_values()),
        );
        let report = match ask_table(self, model, request) {
            Some(report) => report.map(|answer| answer.with_real_moves(task.game, task.starts)),
            None => run(&task, request),
        };
        report.and_then(|answer| match answer.value() {
            // A line that does not replay casts doubt on the value too.
            _ if answer.cut_short == Some(Reason::UnsoundHook) => Err(Reason::UnsoundHook.into()),
            // The solver knows the budget, but not what the moves played so far have spent of it.
            Value::Solved(cost) if !self.referee().can_afford(self.spent + cost) => {
                let proof = answer.optimal.then(|| Answer::new(Value::Unsolvable));
                Ok(proof.ok_or(Reason::GaveUp)?)
            }
            _ => Ok(answer),
        })
    }

    pub(super) fn put_in_words(
        &self,
        mut answer: Answer<MoveOf<P>>,
        request: &Request<'_>,
    ) -> Solution {
        answer.case = self.number;
        let start = &self.starts[answer.start];
        let text = self.has_all_starts.then(|| P::answer(&self.rules, start, &answer));
        let mut solution = Solution::new(answer.values, answer.optimal, text, self.stated);
        solution.start = answer.start;
        solution.lower_bound = answer.lower_bound;
        solution.cut_short = answer.cut_short;
        if request.detail != Detail::Value {
            match Meter::run(&request.limits, |meter| self.name_line(start, &answer.moves, meter))
                .outcome
            {
                Ok(names) => solution.moves = names,
                Err(stop) => solution.cut_short = Some(stop.reason()),
            }
        }
        if request.detail == Detail::EveryMove {
            let (rules, start, rated) = (Arc::clone(&self.rules), start.clone(), answer.rated);
            solution.rated = RatedMoves::new(rated.len(), move |index| {
                let (mv, value) = rated[index];
                (P::name_move(&rules, &start, mv), value)
            });
        }
        solution
    }

    fn name_line(
        &self,
        start: &P::State,
        line: &[MoveOf<P>],
        meter: &Meter<'_>,
    ) -> Result<Vec<String>, Stop> {
        let mut state = start.clone();
        let mut names = Vec::new();
        for (step, &mv) in line.iter().enumerate() {
            meter.check_step(step)?;
            names.push(self.name(&state, mv));
            state = Game::new(&*self.rules).play(&state, mv);
        }
        Ok(names)
    }

    pub(super) fn count_solutions(&self, par: u64, request: &Request<'_>) -> Report<Counted> {
        let task = self.task(request.plain);
        task.game.run(&request.limits, |meter| {
            let count = task.abilities.count_solutions.filter(|_| !self.is_vast());
            let found = count.ok_or(Reason::TooManyMoves)?(task.game, task.starts, par, meter)?;
            let unlimited = &Request::new(Limits::new(), Detail::Moves);
            let in_words = |plan: &Plan<MoveOf<P>>| {
                self.put_in_words(Answer::from(Some(plan.clone())), unlimited)
            };
            Ok(Counted {
                count: found.count().to_owned(),
                distinct: found.distinct().map_err(Stop::clone),
                examples: found.examples().iter().map(in_words).collect(),
            })
        })
    }

    pub(super) fn run_count(&self, request: &mut Request<'_>) -> Report<Census> {
        let task = self.task(request.plain);
        task.game.run(&request.limits.clone(), |meter| {
            if self.is_vast() {
                return Err(Reason::TooManyMoves.into());
            }
            let mut counts = self.problem.declared.counts.iter().rev();
            counts.find_map(|count| count(&task, request, meter)).expect("the first always applies")
        })
    }
}

/// Answers the case from the request's tablebase, as the `model` solver would. Returns `None` if
/// there is no tablebase or it lacks the answer, so that the solver must run.
fn ask_table(
    case: &dyn Position,
    model: (SolverInfo, AnswerKind),
    request: &Request<'_>,
) -> Option<Report<Answer<usize>>> {
    let TablePart { file, part } = request.table.as_ref()?;
    let report = Meter::run(&request.limits, |meter| {
        let game = case.for_table(Keys::of(file, *part))?;
        let budget = game.facts().budget.map(|budget| budget.saturating_sub(case.spent()));
        let (table, question) = (
            EntrySource::File(Arc::clone(file), *part),
            Question { model, detail: request.detail, budget },
        );
        match from_table(
            &table,
            Tabulation { game: &*game, kind: file.header.kind },
            question,
            meter,
        ) {
            // The problem's own solver may need no list of moves.
            Err(stop) if stop.reason() == Reason::TooManyMoves => Ok(None),
            found => found,
        }
    });
    Some(Report { outcome: report.outcome.transpose()?, stats: report.stats })
}
