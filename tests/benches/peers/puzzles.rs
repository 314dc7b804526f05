//! Puzzles, beside `pathfinding`. It gets the same packed states and the same rules, and its
//! successors come from an array, so that it allocates nothing for them.

use crate::measure::{Measure, timed};
use gamesearch::plugin::{Case, Problem};
use gamesearch::{GameState, Limits, Moves, Plan, Puzzle, Random, Report, bfs, iddfs};
use gamesearch_problems::rules::{Frame, Marine, Nibbles, Tiles};
use gamesearch_tests::data;
use gamesearch_tests::hanoi::Hanoi;
use pathfinding::prelude as peer;
use std::cell::Cell;
use std::hash::{Hash, Hasher};

pub(crate) const DISCS: u32 = 12;
const MARINE_CASES: usize = 2000;
/// Korf's count of generated nodes for his 100 instances.
const KORF_NODES: f64 = 36.3e9;
/// Instances of Korf's, from 1, that the peer solves in seconds, and one that takes us seconds.
const EASY: [usize; 3] = [2, 5, 6];
const HARD: usize = 1;

type Solver = fn(&u32, &[Hanoi], &Limits) -> Report<Option<Plan<u32>>>;
type Board = Tiles<Nibbles>;

fn length<M>(report: Report<Option<Plan<M>>>) -> Option<u64> {
    report.into_outcome().expect("there is no limit").map(|plan| plan.cost())
}

fn steps<T>(path: Vec<T>) -> u64 {
    path.len() as u64 - 1
}

/// The children of a state that has at most `N`, each made by `child`.
#[inline(always)]
fn children<S: GameState, T: Copy, const N: usize>(
    state: &S,
    rules: &S::Rules,
    moves: &mut Moves<S::Move>,
    filler: T,
    mut child: impl FnMut(S::Move) -> Option<T>,
) -> std::iter::Take<std::array::IntoIter<T, N>> {
    let (mut all, mut count) = ([filler; N], 0);
    moves.clear();
    state.moves(rules, moves);
    for next in moves.iter().filter_map(|&mv| child(mv)) {
        all[count] = next;
        count += 1;
    }
    all.into_iter().take(count)
}

fn hanoi_children(state: &Hanoi) -> impl Iterator<Item = Hanoi> + use<> {
    let Hanoi(pegs) = *state;
    state.flips(DISCS).into_iter().filter(|&flip| flip != 0).map(move |flip| Hanoi(pegs ^ flip))
}

pub(crate) fn hanoi_solutions() -> Option<Measure> {
    let count =
        || gamesearch::solutions(&DISCS, &[Hanoi(0)], &Limits::new().threads(1)).into_outcome();
    Some(timed(|| count().ok().flatten().map_or(0, |found| found.shortest())))
}

pub(crate) fn hanoi(solve: Solver, threads: usize) -> Option<Measure> {
    Some(timed(|| length(solve(&DISCS, &[Hanoi(0)], &Limits::new().threads(threads))).unwrap_or(0)))
}

pub(crate) fn hanoi_peer() -> Option<Measure> {
    Some(timed(|| {
        peer::bfs(&Hanoi(0), hanoi_children, |state| state.is_goal(&DISCS)).map_or(0, steps)
    }))
}

pub(crate) fn hanoi_peer_from_both_ends() -> Option<Measure> {
    Some(timed(|| {
        peer::bfs_bidirectional(&Hanoi(0), &Hanoi::goal(DISCS), hanoi_children, hanoi_children)
            .map_or(0, steps)
    }))
}

fn read<P: Problem>(input: &str) -> Case<P::State> {
    Case::read_all::<P>(input).expect("the input is valid").remove(0)
}

fn marine_cases() -> Vec<Case<Marine>> {
    let random = &mut Random::new(1);
    (0..MARINE_CASES)
        .filter_map(|_| Marine::generate(random, 100))
        .map(|input| read::<Marine>(&input))
        .collect()
}

pub(crate) fn marine() -> Option<Measure> {
    let (cases, limits) = (marine_cases(), Limits::new().threads(1));
    Some(timed(|| {
        cases
            .iter()
            .map(|case| length(bfs(case.rules(), case.starts(), &limits)))
            .collect::<Vec<_>>()
    }))
}

/// The round rides along without being part of the state, so the peer stores each state once too.
#[derive(Clone, Copy)]
struct Tagged<S, T>(S, T);

impl<S: PartialEq, T> PartialEq for Tagged<S, T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<S: Eq, T> Eq for Tagged<S, T> {}

impl<S: Hash, T> Hash for Tagged<S, T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

pub(crate) fn marine_peer() -> Option<Measure> {
    let solve = |case: &Case<Marine>| {
        let (map, rounds) = (case.rules(), Marine::horizon(case.rules()));
        let mut moves = Moves::new();
        let onward = |&Tagged(fight, round): &Tagged<Marine, u8>| {
            let next = |action| {
                (Some(round.into()) < rounds).then(|| Tagged(fight.apply(map, action), round + 1))
            };
            children::<_, _, 6>(&fight, map, &mut moves, Tagged(fight, 0), next)
        };
        peer::bfs(&Tagged(case.starts()[0], 0), onward, |node| node.0.is_goal(map)).map(steps)
    };
    let cases = marine_cases();
    Some(timed(|| cases.iter().map(solve).collect::<Vec<_>>()))
}

pub(crate) fn explore_peer() -> Option<Measure> {
    let case = read::<Board>("2 5 1 2 3 4 5 6 7 8 9 0");
    let frame = case.rules();
    let mut moves = Moves::new();
    let onward = |board: &Board| {
        children::<_, _, 4>(board, frame, &mut moves, *board, |slide| {
            Some(board.apply(frame, slide))
        })
    };
    Some(timed(|| peer::bfs_reach(case.starts()[0], onward).count()))
}

/// The tiles with every hook but the tables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Manhattan(Board);

impl GameState for Manhattan {
    type Rules = Frame;
    type Move = <Board as GameState>::Move;

    #[inline(always)]
    fn moves(&self, frame: &Frame, out: &mut Moves<Self::Move>) {
        self.0.moves(frame, out);
    }

    #[inline(always)]
    fn apply(&self, frame: &Frame, slide: Self::Move) -> Self {
        Self(self.0.apply(frame, slide))
    }
}

impl Puzzle for Manhattan {
    fn is_goal(&self, frame: &Frame) -> bool {
        self.0.is_goal(frame)
    }

    fn lower_bound(&self, frame: &Frame) -> u32 {
        self.0.lower_bound(frame)
    }

    #[inline(always)]
    fn bound_after(&self, frame: &Frame, bound: u32, slide: Self::Move, _: &Self) -> u32 {
        self.0.manhattan_after(frame, bound, slide)
    }

    #[inline(always)]
    fn undoes(frame: &Frame, slide: Self::Move, last: Self::Move) -> bool {
        Board::undoes(frame, slide, last)
    }
}

fn korf_cases(numbers: impl IntoIterator<Item = usize>) -> Option<Vec<Case<Board>>> {
    let instances = data::korf()?;
    Some(numbers.into_iter().map(|number| read::<Board>(&instances[number - 1].0)).collect())
}

fn by_manhattan(
    case: &Case<Board>,
    threads: usize,
) -> Report<Option<Plan<<Board as GameState>::Move>>> {
    iddfs(case.rules(), &[Manhattan(case.starts()[0])], &Limits::new().threads(threads))
}

/// The time for 100 million expansions, as the two sides order moves differently.
fn at_that_rate(measure: Measure, expanded: u64) -> Measure {
    Measure { seconds: measure.seconds * 1e8 / expanded as f64, ..measure }
}

pub(crate) fn ida() -> Option<Measure> {
    let (cases, mut expanded) = (korf_cases(EASY)?, 0);
    let reports = cases
        .iter()
        .map(|case| by_manhattan(case, 1))
        .inspect(|report| expanded += report.stats().nodes());
    let measure = timed(|| reports.map(length).collect::<Vec<_>>());
    Some(at_that_rate(measure, expanded))
}

pub(crate) fn ida_hard(threads: usize) -> Option<Measure> {
    let cases = korf_cases([HARD])?;
    Some(timed(|| length(by_manhattan(&cases[0], threads))))
}

/// The peer's run with an incremental bound and no undoing, and its expanded and generated nodes.
fn ida_peer_counted() -> Option<(Measure, u64, u64)> {
    let (cases, expanded, generated) = (korf_cases(EASY)?, Cell::new(0), Cell::new(0));
    let solve = |case: &Case<Board>| {
        let (frame, start) = (case.rules(), case.starts()[0]);
        let mut moves = Moves::new();
        let onward = |&node: &Tagged<Board, (u32, Option<_>)>| {
            let Tagged(board, (bound, last)) = node;
            expanded.set(expanded.get() + 1);
            children::<_, _, 4>(&board, frame, &mut moves, (node, 0), |slide| {
                last.is_none_or(|last| !Board::undoes(frame, slide, last)).then(|| {
                    generated.set(generated.get() + 1);
                    (
                        Tagged(
                            board.apply(frame, slide),
                            (board.manhattan_after(frame, bound, slide), Some(slide)),
                        ),
                        1,
                    )
                })
            })
        };
        let start = Tagged(start, (start.lower_bound(frame), None));
        peer::idastar(&start, onward, |node| node.1.0, |node| node.1.0 == 0)
            .map(|(_, cost)| u64::from(cost))
    };
    let measure = timed(|| cases.iter().map(solve).collect::<Vec<_>>());
    Some((measure, expanded.get(), generated.get()))
}

pub(crate) fn ida_peer() -> Option<Measure> {
    ida_peer_counted().map(|(measure, expanded, _)| at_that_rate(measure, expanded))
}

/// Not run, but projected from the peer's rate. The answer is the published one.
pub(crate) fn korf_peer() -> Option<Measure> {
    let (measure, _, generated) = ida_peer_counted()?;
    let lengths: Vec<Option<u64>> = data::korf()?.iter().map(|instance| Some(instance.1)).collect();
    Some(Measure {
        answer: format!("{lengths:?}"),
        seconds: measure.seconds * KORF_NODES / generated as f64,
        ..measure
    })
}

pub(crate) fn korf() -> Option<Measure> {
    let (cases, limits) = (korf_cases(1..=100)?, Limits::new().threads(1));
    Some(timed(|| {
        cases
            .iter()
            .map(|case| length(iddfs(case.rules(), case.starts(), &limits)))
            .collect::<Vec<_>>()
    }))
}
