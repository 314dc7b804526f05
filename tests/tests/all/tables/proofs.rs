//! Proofs and tables of plugins: right answers get them, and wrong ones do not.

use super::*;
use crate::rated;
use gamesearch::erased::{self, Detail, ErasedProblem, Fit, InputCase, Mode, NewPart, Request};
use gamesearch::erased::{PlayState, SavedTable, Solution, Verified};
use gamesearch::plugin::Plugin;
use gamesearch::{Limits, Meter, Reason, Stop};
use std::path::PathBuf;

/// One input of one problem, and a file for its table or proof.
pub(super) struct Trial {
    problem: ErasedProblem,
    is_misere: bool,
    input: String,
    cases: Vec<InputCase>,
    pub(super) path: PathBuf,
    _folder: tempfile::TempDir,
}

fn metered<T>(work: impl FnOnce(&Meter<'_>) -> Result<T, Stop>) -> Result<T, Stop> {
    Meter::run(&Limits::new().threads(1), work).into_outcome()
}

fn request(solver: &str, detail: Detail) -> Request<'_> {
    Request { solver: Some(solver), ..crate::request(detail) }
}

impl Trial {
    pub(super) fn new(problem: &ErasedProblem, input: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (cases, path) = (crate::read(problem, input).unwrap(), folder.path().join("file"));
        Self {
            problem: problem.clone(),
            is_misere: false,
            input: input.to_owned(),
            cases,
            path,
            _folder: folder,
        }
    }

    fn solve(&self, solver: &str, detail: Detail) -> Result<Solution, Stop> {
        self.cases[0].case.solve(&mut request(solver, detail)).into_outcome()
    }

    fn write(&self, is_proof: bool, parts: &mut [NewPart]) {
        let mut bytes = Vec::new();
        erased::write_parts(
            &mut bytes,
            &self.problem,
            (self.is_misere, is_proof),
            &erased::Excerpt { text: (&self.input).into(), version: 1, has_other_cases: false },
            parts,
        )
        .unwrap();
        std::fs::write(&self.path, bytes).unwrap();
    }

    pub(super) fn prove(&self, solver: &str) -> Result<Solution, Stop> {
        let (case, request) = (&*self.cases[0].case, &mut request(solver, Detail::Moves));
        let solution = case.solve(request).into_outcome()?;
        let proof =
            metered(|meter| erased::prove(&self.problem, (1, case), &solution, request, meter))?;
        self.write(true, &mut [proof.part]);
        Ok(solution)
    }

    pub(super) fn tabulate(&self, solver: &str) -> Result<(), Stop> {
        let cases: Vec<_> = (1..).zip(self.cases.iter().map(|case| &*case.case)).collect();
        self.write(
            false,
            &mut metered(|meter| {
                erased::build_table(&self.problem, &cases, solver, false, None, meter)
            })?,
        );
        Ok(())
    }

    pub(super) fn verify(&self) -> Result<Verified, Stop> {
        metered(|meter| SavedTable::open(&self.path, &Limits::new())?.verify(&self.problem, meter))
    }

    /// Answers `case` with the file's help.
    pub(super) fn look_up(
        &self,
        case: &InputCase,
        solver: &str,
        detail: Detail,
    ) -> Result<(Solution, u64), Stop> {
        let table = SavedTable::open(&self.path, &Limits::new())?.take_into_use(
            &self.problem,
            self.is_misere,
            &Limits::new(),
            &|| {},
        )?;
        let Fit::Serves(part) = table.fit(&*case.case, Some(0))? else {
            panic!("it is the same input")
        };
        let report = case.case.solve(&mut Request { table: Some(part), ..request(solver, detail) });
        let nodes = report.stats().nodes();
        Ok((report.into_outcome()?, nodes))
    }
}

fn problem<P: Problem>(broken: &str) -> ErasedProblem {
    ErasedProblem::from(Plugin::new::<P>()).with_options(&[("broken", broken)]).unwrap()
}

/// Each exact solver, on a case that it can answer.
fn each_trial(seeds: u64, mut test: impl FnMut(&Trial, &'static str)) {
    let misere = problem::<Tokens>("").in_mode(Mode::Misere).unwrap();
    let problems = [
        problem::<Maze>(""),
        problem::<Tolls>(""),
        problem::<Duel>(""),
        problem::<Tokens>(""),
        misere,
    ];
    for (index, problem) in problems.iter().enumerate() {
        let exact = problem.solvers.iter().filter(|solver| solver.exact);
        for (solver, seed) in exact.flat_map(|solver| (0..seeds).map(|seed| (solver.name, seed))) {
            let shape =
                if problem.two_players && solver != "retrograde" { "acyclic" } else { "cyclic" };
            let horizon = if problem.two_players { 0 } else { [0, 0, 2, 5][seed as usize % 4] };
            let starts = if seed % 3 == 0 { "1 7 12" } else { "0" };
            let trial = Trial::new(problem, &format!("{seed} {shape} {horizon} {starts}\n"));
            test(&Trial { is_misere: index == 4, ..trial }, solver);
        }
    }
}

/// Whether a claim has the words for `value`.
fn says(claim: &str, value: Value) -> bool {
    let words = match value {
        Value::Solved(cost) => {
            return [" takes", " costs"]
                .iter()
                .any(|verb| (claim.to_owned() + " ").contains(&format!("{verb} {cost} ")));
        }
        Value::Unsolvable => "there is no solution".to_owned(),
        Value::Score(score) if score != 0 => return claim.ends_with(&format!("score is {score}")),
        Value::Grundy(value) => format!("the Grundy value is {value},"),
        _ => ["the second player wins", "a draw", "the first player wins"]
            [(value.result() as i8 + 1) as usize]
            .to_owned(),
    };
    claim.contains(&words)
}

#[test]
fn every_exact_solver_has_proofs_that_verify_and_claim_its_answer() {
    each_trial(80, |trial, solver| {
        let solution =
            trial.prove(solver).unwrap_or_else(|stop| panic!("{solver}, {}: {stop}", trial.input));
        let claims: Vec<String> = trial.verify().unwrap().claims[0].sentences().collect();
        assert_eq!(claims.len(), solution.values.len());
        assert!(
            claims.iter().zip(&solution.values).all(|(claim, &value)| says(claim, value)),
            "{claims:?} {solution:?}"
        );
        // A proof serves as a table too, as far as it goes.
        assert_eq!(
            trial.look_up(&trial.cases[0], solver, Detail::EveryMove).unwrap().0.values,
            solution.values
        );
    });
}

#[test]
fn a_table_answers_as_the_solver_would_with_no_search() {
    each_trial(60, |trial, solver| {
        trial.tabulate(solver).unwrap();
        trial.verify().unwrap();
        let case = &trial.cases[0];
        let detail = if trial.problem.two_players { Detail::EveryMove } else { Detail::Moves };
        let ((found, nodes), searched) =
            (trial.look_up(case, solver, detail).unwrap(), trial.solve(solver, detail).unwrap());
        assert_eq!(
            (&found.text, &found.values, rated(&found), nodes),
            (&searched.text, &searched.values, rated(&searched), 0)
        );
        let end = found
            .moves
            .iter()
            .fold(case.case.at_start(found.start), |now, name| now.play(name).unwrap().1);
        match found.value {
            Value::Solved(cost) => {
                assert_eq!((end.play_state(), end.spent()), (PlayState::Solved, cost))
            }
            Value::Score(score) => assert_eq!(end.play_state(), PlayState::Over(score)),
            Value::Fate(Fate::Win(plies) | Fate::Loss(plies)) => {
                assert_eq!(found.moves.len(), plies as usize)
            }
            _ => assert_eq!(found.moves.is_empty(), searched.moves.is_empty()),
        }
    });
}

#[test]
fn no_broken_hook_gets_a_wrong_answer_past_the_checker() {
    type Make = fn(&str) -> ErasedProblem;
    let faults: [(Make, &str, &[&str]); 9] = [
        (problem::<Maze>, "bfs", &["candidates", "rank", "canonical"]),
        (problem::<Maze>, "iddfs", &["lower_bound", "undoes", "dominance"]),
        (problem::<Tolls>, "astar", &["cost_bound", "candidates"]),
        (problem::<Duel>, "minimax", &["score_bounds", "candidates", "canonical"]),
        (problem::<Duel>, "retrograde", &["canonical"]),
        (problem::<Tokens>, "grundy", &["components", "summary", "canonical"]),
        (problem::<Duel>, "dfpn", &["score_bounds", "candidates"]),
        (problem::<Tokens>, "minimax", &["candidates"]),
        (problem::<Tokens>, "retrograde", &["predecessors"]),
    ];
    for (make, solver, hook) in faults
        .into_iter()
        .flat_map(|(make, solver, hooks)| hooks.iter().map(move |hook| (make, solver, *hook)))
    {
        let (sound, broken, mut refuted) = (make(""), make(hook), 0);
        for seed in 0..250 {
            let input = format!(
                "{seed} {} 0 {}\n",
                if sound.two_players { "acyclic" } else { "cyclic" },
                seed % 8
            );
            let (truth, trial) = (
                Trial::new(&sound, &input).solve(solver, Detail::Value).unwrap(),
                Trial::new(&broken, &input),
            );
            if trial
                .solve(solver, Detail::Moves)
                .ok()
                .is_none_or(|wrong| says_same(wrong.value, truth.value))
            {
                continue;
            }
            match trial.prove(solver) {
                Err(stop) => refuted += usize::from(stop.reason() == Reason::Refuted),
                // Only spot checks stand against this one hook, and the checker says so.
                Ok(_) => assert!(
                    hook == "canonical" && trial.verify().unwrap().relies_on_canonical,
                    "{hook} {input}"
                ),
            }
        }
        assert!(refuted > 0, "{solver} was never wrong for `{hook}`");
    }
}

/// A proof of an outcome says who wins, and not how soon.
fn says_same(one: Value, other: Value) -> bool {
    if matches!(one, Value::Fate(_)) { one.result() == other.result() } else { one == other }
}

#[test]
fn a_table_that_a_broken_hook_spoilt_is_not_sound() {
    for hook in ["predecessors", "rank", "canonical"] {
        let (sound, broken, mut refused) = (problem::<Maze>(""), problem::<Maze>(hook), 0);
        for seed in 0..200 {
            let input = format!("{seed} cyclic 0 0\n");
            let trial = Trial::new(&broken, &input);
            trial.tabulate("bfs").unwrap();
            let truth = Trial::new(&sound, &input).solve("bfs", Detail::Value).unwrap().value;
            match trial.verify() {
                Ok(verified) => assert!(
                    says(&verified.claims[0].sentences().next().unwrap(), truth)
                        || (hook == "canonical" && verified.relies_on_canonical)
                ),
                Err(stop) => refused += usize::from(stop.reason() == Reason::FalseTable),
            }
        }
        assert!(refused > 20, "{hook}: {refused}");
    }
}

#[test]
fn positions_of_the_same_rules_share_one_retrograde_analysis() {
    for seed in 0..200 {
        let net = Net::random(seed, true);
        let mut starts: Vec<usize> = (0..net.states()).collect();
        Random::new(seed).shuffle(&mut starts);
        let input: String =
            starts.iter().map(|start| format!("{seed} cyclic 0 {start}\n")).collect();
        let (trial, shared) =
            (Trial::new(&problem::<Duel>(""), &input), &mut request("retrograde", Detail::Moves));
        let mut nodes = 0;
        for (case, start) in trial.cases.iter().zip(starts) {
            let report = case.case.solve(shared);
            nodes += report.stats().nodes();
            assert_eq!(report.into_outcome().unwrap().value, net.outcomes()[start / 2], "{seed}");
        }
        assert_eq!(nodes as usize, net.states() >> u8::from(net.merges));

        let (trial, shared) =
            (Trial::new(&problem::<Tokens>(""), &input), &mut request("retrograde", Detail::Moves));
        for case in &trial.cases {
            let plain = case
                .case
                .solve(&mut Request { plain: true, ..request("retrograde", Detail::Value) });
            assert_eq!(
                case.case.solve(shared).into_outcome().unwrap().value,
                plain.into_outcome().unwrap().value
            );
            assert_eq!(case.case.solve(shared).stats().nodes(), 0);
        }
    }
}

#[test]
fn a_table_serves_another_input_only_if_its_rules_are_known_to_be_the_same() {
    for (problem, solver, is_compared) in
        [(problem::<Maze>(""), "bfs", true), (problem::<Tolls>(""), "astar", false)]
    {
        let trial = Trial::new(&problem, "2 cyclic 0 0\n");
        trial.tabulate(solver).unwrap();
        let table = SavedTable::open(&trial.path, &Limits::new())
            .unwrap()
            .take_into_use(&problem, false, &Limits::new(), &|| {})
            .unwrap();
        let fit = |input: &str| table.fit(&*crate::read(&problem, input).unwrap()[0].case, None);
        assert_eq!(matches!(fit("2 cyclic 0 3\n"), Ok(Fit::Serves(_))), is_compared);
        assert_eq!(matches!(fit("2 cyclic 0 3\n"), Ok(Fit::Unproved)), !is_compared);
        assert_eq!(fit("3 cyclic 0 0\n").err().unwrap().reason(), Reason::Table);
    }
}
