//! Hints in slices of 5 ms, beside one uninterrupted search.

use gamesearch::plugin::Case;
use gamesearch::{GameState, Hint, Hints, Limits, MemoryBudget, Puzzle, Reason, TwoPlayer};
use gamesearch_problems::rules::{ConnectFour, Game, Standard};
use gamesearch_tests::domineering::Domineering;
use gamesearch_tests::hanoi::Hanoi;
use gamesearch_tests::water_sort::Tubes;
use std::time::{Duration, Instant};

const SLICE: Duration = Duration::from_millis(5);

fn memory() -> MemoryBudget {
    MemoryBudget::for_tables(2 << 30)
}

pub(crate) fn print() {
    println!("\n| hints for | slices | longest, ms | over 7 ms | nodes | time |");
    println!("|---|--:|--:|--:|--:|--:|");
    puzzle("Hanoi, 11 discs", 11, Hanoi(0));
    puzzle("water sort", (), Tubes::<false>::shuffled(10, 3, 1));
    let opening = Case::read_all::<ConnectFour<Standard>>("44443").expect("the moves are legal");
    let rules = Game { shape: Standard, opening: String::new() };
    two_player("Connect Four, after 44443", rules, opening[0].starts()[0]);
    two_player("Domineering 7×7", (), Domineering::new(7, 7));
}

fn puzzle<S: Puzzle + 'static>(name: &str, rules: S::Rules, start: S) {
    let whole = gamesearch::bfs(&rules, std::slice::from_ref(&start), &Limits::new().threads(1));
    print_row(name, Hints::puzzle(rules, start, memory()), whole.stats());
}

fn two_player<S: TwoPlayer + 'static>(name: &str, rules: S::Rules, start: S) {
    let whole = gamesearch::Minimax::new(&rules, &Limits::new().threads(1)).score(&start).stats();
    print_row(name, Hints::two_player(rules, start, memory()), whole);
}

/// Proves a hint, plays another move, and proves the next hint.
fn print_row<S: GameState>(name: &str, mut hints: Hints<S>, whole: gamesearch::Stats) {
    let mut slices = Vec::new();
    let nodes = prove(&mut hints, &mut slices);
    let time = slices.iter().sum::<Duration>().div_duration_f64(whole.time());
    let mut moves = gamesearch::Moves::new();
    hints.state().moves(hints.rules(), &mut moves);
    let other = moves.iter().rfind(|&&mv| hints.hint() != Hint::Proved(mv));
    let started = Instant::now();
    assert!(other.is_some_and(|&mv| hints.play(mv)));
    slices.push(started.elapsed());
    prove(&mut hints, &mut slices);
    let nodes = nodes as f64 / whole.nodes() as f64;
    let longest = slices.iter().max().map_or(0.0, |time| 1000.0 * time.as_secs_f64());
    let late = slices.iter().filter(|time| time.as_millis() >= 7).count();
    println!("| {name} | {} | {longest:.1} | {late} | {nodes:.2}× | {time:.1}× |", slices.len());
}

/// Returns the nodes that it took, and appends the time of each slice.
fn prove<S: GameState>(hints: &mut Hints<S>, slices: &mut Vec<Duration>) -> u64 {
    let (limits, mut nodes) = (Limits::new().time(SLICE), 0);
    loop {
        let started = Instant::now();
        let report = hints.advance(&limits);
        std::hint::black_box(hints.hint());
        slices.push(started.elapsed());
        nodes += report.stats().nodes();
        match report.outcome() {
            Ok(_) => return nodes,
            Err(stop) => assert_eq!(stop.reason(), Reason::Time),
        }
    }
}
