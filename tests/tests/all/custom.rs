//! Other people's solvers: their limits, their nodes, their moves and their claims.

use crate::*;
use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Answer, Case, Plugin, Problem, Query, Solvers, Value};
use gamesearch::{Cancel, GameState, Known, Meter, Moves, Puzzle, Ranked, Reason, Report, Stop};
use std::time::Duration;

/// Count down to 0 by steps of 1 to 3, within 4 moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Count(u8);

impl GameState for Count {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        out.extend(1..=self.0.min(3));
    }

    fn apply(&self, _: &(), step: u8) -> Self {
        Self(self.0 - step)
    }
}

impl Puzzle for Count {
    fn is_goal(&self, _: &()) -> bool {
        self.0 == 0
    }

    fn horizon(_: &()) -> Option<u32> {
        Some(4)
    }
}

impl Ranked for Count {
    fn rank_count(_: &()) -> u64 {
        10
    }

    fn rank(&self, _: &()) -> u64 {
        self.0.into()
    }

    fn unrank(_: &(), rank: u64) -> Self {
        Self(rank as u8)
    }
}

fn plan(cost: u64, moves: &[u8]) -> Answer<u8> {
    Answer::new(Value::Solved(cost)).with_moves(moves.iter().copied())
}

/// Searches for ever, and takes a kilobyte for each node.
fn endless(query: &Query<'_, Count>) -> Report<Answer<u8>> {
    Meter::run(query.limits(), |meter| {
        let mut nodes = meter.node_counter();
        let mut memory = meter.reserve(0)?;
        meter.prove(Known::MovesAtLeast(2));
        for node in 1.. {
            nodes.tick()?;
            memory.resize(node << 10)?;
        }
        unreachable!()
    })
}

/// Runs the same search twice.
fn twice(query: &Query<'_, Count>) -> Report<Answer<u8>> {
    Meter::run(query.limits(), |meter| {
        let search = |limits: &Limits| gamesearch::bfs(&(), query.starts(), limits);
        meter.delegate(search)?;
        meter.delegate(search).map(Answer::from)
    })
}

impl Problem for Count {
    type State = Self;
    const NAME: &str = "count";

    fn read(_: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        Ok(Case::with_starts((), vec![Self(9), Self(5)]))
    }

    fn solvers() -> Solvers<Self> {
        let giving = |answer: Answer<u8>| move |_: &Query<'_, Self>| Ok(answer.clone()).into();
        let sleeping = |_: &Query<'_, Self>| {
            std::thread::sleep(Duration::from_millis(2));
            Ok(Answer::new(Value::Solved(2))).into()
        };
        Solvers::puzzle()
            .custom("best", giving(plan(2, &[3, 2]).starting_at(1)))
            .custom("endless", endless)
            .custom("twice", twice)
            .custom("sleeping", sleeping)
            .custom("illegal", giving(plan(2, &[4, 1]).starting_at(1)))
            .custom("short", giving(plan(2, &[3, 3])))
            .custom("empty", giving(plan(0, &[])))
            .custom("beyond", giving(plan(3, &[3, 2, 1]).starting_at(1)))
            .custom("late", giving(plan(5, &[1; 5]).starting_at(1)))
            .custom("cheap", giving(plan(2, &[3, 3, 3])))
            .custom("lost", giving(plan(2, &[3, 2]).starting_at(2)))
            .inexact("greedy", giving(plan(3, &[3, 3, 3])))
            .inexact("boastful", giving(Answer::new(Value::Solved(1))))
            .inexact("hopeless", giving(Answer::new(Value::Unsolvable)))
            .bfs()
            .bfs_ranked()
    }
}

fn problem() -> ErasedProblem {
    Plugin::new::<Count>().into()
}

fn run(solver: &str, limits: Limits) -> Report<Solution> {
    let case = read(&problem(), "").unwrap().remove(0).case;
    case.solve(&mut Request { solver: Some(solver), ..Request::new(limits, Detail::Moves) })
}

fn outcome(solver: &str) -> Result<Solution, Stop> {
    run(solver, Limits::new()).into_outcome()
}

#[test]
fn a_meter_keeps_a_custom_solver_to_every_limit_and_counts_its_work() {
    let roomy = || Limits::new().memory(MemoryBudget::for_tables(u64::MAX));
    let cancelled = Cancel::new();
    cancelled.cancel();
    for (limits, reason) in [
        (roomy().nodes(500), Reason::Nodes),
        (roomy().time(Duration::from_millis(1)), Reason::Time),
        (roomy().cancel_on(cancelled), Reason::Cancelled),
        (roomy().memory(MemoryBudget::for_tables(1 << 20)), Reason::Memory),
    ] {
        let stop = run("endless", limits).into_outcome().unwrap_err();
        assert_eq!((stop.reason(), stop.known()), (reason, Known::MovesAtLeast(2)));
    }
    let stats = run("endless", roomy().nodes(500)).stats();
    assert_eq!((stats.nodes(), stats.memory()), (500, 500 << 10));
}

#[test]
fn delegated_searches_share_one_limit() {
    let nodes = run("twice", Limits::new()).stats().nodes();
    assert!(nodes > 0 && nodes.is_multiple_of(2));
    assert_eq!(run("twice", Limits::new().nodes(nodes)).into_outcome().unwrap().text, "2");
    let stop = run("twice", Limits::new().nodes(nodes - 1)).into_outcome().unwrap_err();
    assert_eq!(stop.reason(), Reason::Nodes);
}

#[test]
fn a_custom_solver_with_no_meter_is_timed_and_may_give_no_moves() {
    let report = run("sleeping", Limits::new());
    assert!(report.stats().time() > Duration::ZERO);
    assert_eq!(report.into_outcome().unwrap().text, "2");
}

#[test]
fn a_plan_is_reported_only_if_it_replays() {
    let best = outcome("best").unwrap();
    assert_eq!((best.start, best.moves, best.optimal), (1, vec!["3".into(), "2".into()], true));
    for (solver, why) in [
        ("illegal", "move 1, `4`, is not legal"),
        ("short", "the game is not won after move 2, the last"),
        ("empty", "the game is not won after move 0, the last"),
        ("beyond", "move 3, `1`, comes after the win"),
        ("late", "move 5, `1`, comes after the game is lost"),
        ("cheap", "the plan takes 3, but its value is given as 2"),
        ("lost", "they cannot begin at the start with the index 2"),
    ] {
        let stop = outcome(solver).unwrap_err();
        assert_eq!(stop.reason(), Reason::FalsePlan);
        assert_eq!(stop.to_string(), format!("the solver's moves do not replay: {why}"));
    }
}

#[test]
fn an_inexact_solver_proves_nothing() {
    let found = outcome("greedy").unwrap();
    assert_eq!((found.value, found.optimal), (Value::Solved(3), false));
    for solver in ["boastful", "hopeless"] {
        assert_eq!(outcome(solver).unwrap_err().reason(), Reason::GaveUp);
    }
}

#[test]
fn a_solver_takes_the_place_of_one_with_its_name() {
    assert_eq!(problem().solvers.iter().filter(|solver| solver.name == "bfs").count(), 1);
    assert_eq!(outcome("bfs").unwrap().text, "2");
}

/// Nim with up to three a move, whose solver writes nimbers. If it `MERGES`, 2 passes for 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Wordy<const MERGES: bool>(u8);

impl<const MERGES: bool> GameState for Wordy<MERGES> {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        out.extend(1..=self.0.min(3));
    }

    fn apply(&self, _: &(), step: u8) -> Self {
        Self(self.0 - step)
    }

    fn position_of(_: &(), state: Self) -> Self {
        if MERGES && state.0 == 2 { Self(1) } else { state }
    }
}

impl<const MERGES: bool> gamesearch::Impartial for Wordy<MERGES> {}

impl<const MERGES: bool> Problem for Wordy<MERGES> {
    type State = Self;
    const NAME: &str = "wordy";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        Ok(Case::new((), Self(input.number("the count", 0..=9)?)))
    }

    fn solvers() -> Solvers<Self> {
        let star = |query: &Query<'_, Self>| {
            let value = query.starts()[0].0 % 4;
            Ok(Answer::new(Value::Wins(value > 0)).with_notation(format!("*{value}"))).into()
        };
        Solvers::impartial().custom("star", star).grundy()
    }
}

#[test]
fn a_solver_may_answer_in_its_own_notation() {
    let cases = read(&Plugin::new::<Wordy<false>>().into(), "6").unwrap();
    let solution = cases[0].case.solve(&mut request(Detail::Moves)).into_outcome().unwrap();
    assert_eq!((&*solution.text, solution.moves), ("*2", vec!["2".to_owned()]));
    gamesearch::testing::check::<Wordy<false>>(&["6", "8"]).unwrap();
}

#[test]
fn the_kit_refuses_a_position_that_plays_differently() {
    let fault = gamesearch::testing::check::<Wordy<true>>(&["6"]).unwrap_err();
    assert_eq!(fault.hook(), "position_of");
}
