//! Runs the engine beside other libraries and beside hand-written code, and prints one table.
//! `docs/benchmarks.md` has the command and the method.

mod by_hand;
mod cluster;
mod command;
mod games;
#[path = "../../../cli/examples/hex/rules.rs"]
mod hex;
mod hints;
mod levels;
mod measure;
mod owning;
mod puzzles;
mod puzzlescript;
mod rebuild;
mod tables;
mod textbook;
mod users;

use measure::{Measure, Work};
use owning::Solver::{Astar, Bfs, Explore, Solutions};
use std::process::ExitCode;

/// Every piece of work, by name. Each runs in a process of its own.
const WORKS: &[(&str, Work)] = &[
    ("kalah-4x6/hand", || users::kalah("4 6", "by-hand")),
    ("kalah-4x6/ours", || users::kalah("4 6", "minimax")),
    ("kalah-6x4/hand", || users::kalah("6 4", "by-hand")),
    ("kalah-6x4/ours", || users::kalah("6 4", "minimax")),
    ("kalah-6x4/endgames", users::kalah_with_endgames),
    ("othello-20/hand", || users::othello(20..=29, "by-hand")),
    ("othello-20/ours", || users::othello(20..=29, "minimax")),
    ("othello-40/hand", || users::othello(40..=40, "by-hand")),
    ("othello-40/ours", || users::othello(40..=40, "minimax")),
    ("cube/hand", || users::cube("by-hand")),
    ("cube/ours", || users::cube("iddfs")),
    ("snakebird/hand", || users::snakebird("by-hand")),
    ("snakebird/ours", || users::snakebird("bfs")),
    ("audit/snakebird", users::snakebird_audit),
    ("audit/water", || owning::water_sort::<true>(Solutions)),
    ("audit/hanoi", puzzles::hanoi_solutions),
    ("hanoi/pathfinding", puzzles::hanoi_peer),
    ("hanoi/hashed", || puzzles::hanoi(gamesearch::bfs, 1)),
    ("hanoi/hashed-2", || puzzles::hanoi(gamesearch::bfs, 2)),
    ("hanoi/ranked", || puzzles::hanoi(gamesearch::bfs_ranked, 1)),
    ("hanoi/hand-hashed", by_hand::hashed),
    ("hanoi/hand-ranked", by_hand::ranked),
    ("hanoi/pathfinding-both", puzzles::hanoi_peer_from_both_ends),
    ("hanoi/both", || puzzles::hanoi(gamesearch::bfs_bidirectional, 1)),
    ("marine/pathfinding", puzzles::marine_peer),
    ("marine/ours", puzzles::marine),
    ("explore/pathfinding", puzzles::explore_peer),
    ("explore/ours", || command::explore(2, 5, 1)),
    ("explore/large", || command::explore(3, 4, 1)),
    ("explore/large-2", || command::explore(3, 4, 2)),
    ("water-bfs/pathfinding", || owning::water_sort_peer(Bfs)),
    ("water-bfs/whole", || owning::water_sort::<false>(Bfs)),
    ("water-astar/pathfinding", || owning::water_sort_peer(Astar)),
    ("water-astar/whole", || owning::water_sort::<false>(Astar)),
    ("water-explore/pathfinding", || owning::water_sort_peer(Explore)),
    ("water-explore/whole", || owning::water_sort::<false>(Explore)),
    ("water-bfs/packed", || owning::water_sort::<true>(Bfs)),
    ("water-bfs/packed-2", owning::water_sort_on_two_threads),
    ("klotski/pathfinding", owning::klotski_peer),
    ("klotski/whole", owning::klotski::<false>),
    ("klotski/packed", owning::klotski::<true>),
    ("disk/memory", || command::with_work(command::TO_DEPTH_25, None)),
    ("disk/96MiB", || command::with_work(command::TO_DEPTH_25, Some("96MiB"))),
    ("unsaved/hashed", || command::with_work(command::TO_DEPTH_25, None)),
    ("saving/hashed", || command::with_work(command::TO_DEPTH_25, Some("8GiB"))),
    ("unsaved/ranked", || command::with_work(command::RANKED, None)),
    ("saving/ranked", || command::with_work(command::RANKED, Some("8GiB"))),
    ("unsaved/minimax", || command::with_work(command::CONNECT_FOUR, None)),
    ("saving/minimax", || command::with_work(command::CONNECT_FOUR, Some("8GiB"))),
    ("unsaved/grundy", || command::with_work(command::CRAM, None)),
    ("saving/grundy", || command::with_work(command::CRAM, Some("8GiB"))),
    ("ida/pathfinding", puzzles::ida_peer),
    ("ida/ours", puzzles::ida),
    ("ida/hard", || puzzles::ida_hard(1)),
    ("ida/hard-2", || puzzles::ida_hard(2)),
    ("korf/pathfinding", puzzles::korf_peer),
    ("korf/ours", puzzles::korf),
    ("middle-medium/minimax", || games::connect_four_peer("middle-medium", 500, 512 << 10)),
    ("middle-medium/ours", || games::connect_four("middle-medium", 500, 1)),
    ("begin-medium/minimax", || games::connect_four_peer("begin-medium", 50, 1 << 20)),
    ("begin-medium/ours", || games::connect_four("begin-medium", 50, 1)),
    ("begin-hard/ours", || games::connect_four("begin-hard", 1, 1)),
    ("begin-hard/ours-2", || games::connect_four("begin-hard", 1, 2)),
    ("cram-5x7/igs", || games::cram_peer(5, 7)),
    ("cram-5x7/ours", || games::cram::<u64, 8>(5, 7)),
    ("cram-5x8/igs", || games::cram_peer(5, 8)),
    ("cram-5x8/ours", || games::cram::<u64, 8>(5, 8)),
    ("cram-4x11/igs", || games::cram_peer(4, 11)),
    ("cram-4x11/ours", || games::cram::<u64, 4>(4, 11)),
    ("hex/textbook", || games::hex(false)),
    ("hex/ours", || games::hex(true)),
    ("domineering-6x6/textbook", || games::domineering(6, 6, false)),
    ("domineering-6x6/ours", || games::domineering(6, 6, true)),
    ("domineering-7x8/textbook", || games::domineering(7, 8, false)),
    ("domineering-7x8/ours", || games::domineering(7, 8, true)),
    ("grundy/ours", games::grundys_game),
    ("korf/small", || command::korf(false)),
    ("korf/large", || command::korf(true)),
    ("octal/ogs", games::octal_peer),
    ("octal/ours", games::octal),
    ("berzerk/hand", || tables::berzerk_by_hand(false)),
    ("berzerk/ours", || tables::berzerk(false)),
    ("berzerk-draws/hand", || tables::berzerk_by_hand(true)),
    ("berzerk-draws/ours", || tables::berzerk(true)),
    ("dodgem/backwards", || tables::dodgem(true)),
    ("dodgem/forwards", || tables::dodgem(false)),
    ("batch/10000", || command::batch(10_000, 1)),
    ("batch/100000", || command::batch(100_000, 1)),
    ("batch/100000-2", || command::batch(100_000, 2)),
    ("cluster/process", cluster::process),
    ("cluster/1", || cluster::explore(1)),
    ("cluster/2", || cluster::explore(2)),
    ("rebuild/ours", rebuild::outside_crate),
];

/// The work, what it is held against, and ours.
const ROWS: &[[&str; 3]] = &[
    ["Kalah(4,6); by hand", "kalah-4x6/hand", "kalah-4x6/ours"],
    ["Kalah(6,4); by hand", "kalah-6x4/hand", "kalah-6x4/ours"],
    ["Kalah(6,4), with an endgame table; without", "kalah-6x4/ours", "kalah-6x4/endgames"],
    ["Othello, FFO 20 to 29; by hand", "othello-20/hand", "othello-20/ours"],
    ["Othello, FFO 40; by hand", "othello-40/hand", "othello-40/ours"],
    ["Rubik's cube; by hand", "cube/hand", "cube/ours"],
    ["Snakebird; by hand", "snakebird/hand", "snakebird/ours"],
    ["Hanoi, hashed; `pathfinding`", "hanoi/pathfinding", "hanoi/hashed"],
    ["Hanoi, ranked; `pathfinding`", "hanoi/pathfinding", "hanoi/ranked"],
    ["Hanoi, hashed; by hand", "hanoi/hand-hashed", "hanoi/hashed"],
    ["Hanoi, ranked; by hand", "hanoi/hand-ranked", "hanoi/ranked"],
    ["Hanoi, from both ends; `pathfinding`", "hanoi/pathfinding-both", "hanoi/both"],
    ["marine; `pathfinding`", "marine/pathfinding", "marine/ours"],
    ["`solve explore`, 2×5 tiles; `pathfinding`", "explore/pathfinding", "explore/ours"],
    ["water sort, `bfs`; `pathfinding`", "water-bfs/pathfinding", "water-bfs/whole"],
    ["water sort, `bfs`, packed; `pathfinding`", "water-bfs/pathfinding", "water-bfs/packed"],
    ["water sort, `astar`; `pathfinding`", "water-astar/pathfinding", "water-astar/whole"],
    ["water sort, `explore`; `pathfinding`", "water-explore/pathfinding", "water-explore/whole"],
    ["Klotski, `bfs`; `pathfinding`", "klotski/pathfinding", "klotski/whole"],
    ["Klotski, `bfs`, packed; `pathfinding`", "klotski/pathfinding", "klotski/packed"],
    ["Snakebird, `solve audit`; `bfs`", "snakebird/ours", "audit/snakebird"],
    ["water sort, packed, `solutions`; `bfs`", "water-bfs/packed", "audit/water"],
    ["Hanoi, `solutions`; `bfs`", "hanoi/hashed", "audit/hanoi"],
    ["4×4 tiles to depth 25, on disk; in memory", "disk/memory", "disk/96MiB"],
    ["4×4 tiles to depth 25, saved; not saved", "unsaved/hashed", "saving/hashed"],
    ["3×4 tiles to depth 32, ranked, saved; not saved", "unsaved/ranked", "saving/ranked"],
    ["Connect Four, saved; not saved", "unsaved/minimax", "saving/minimax"],
    ["Cram 5×8, saved; not saved", "unsaved/grundy", "saving/grundy"],
    ["IDA*, 100 million nodes; `pathfinding`", "ida/pathfinding", "ida/ours"],
    ["Korf's 100; `pathfinding`, projected", "korf/pathfinding", "korf/ours"],
    ["Korf's 100, large pattern databases; the default ones", "korf/small", "korf/large"],
    ["Connect Four, middle-medium; `minimax`", "middle-medium/minimax", "middle-medium/ours"],
    ["Connect Four, begin-medium; `minimax`", "begin-medium/minimax", "begin-medium/ours"],
    ["Hex 5×5; a plain df-pn", "hex/textbook", "hex/ours"],
    ["Domineering 6×6; a memoized search", "domineering-6x6/textbook", "domineering-6x6/ours"],
    ["Cram 5×7; `igs`", "cram-5x7/igs", "cram-5x7/ours"],
    ["Cram 5×8; `igs`", "cram-5x8/igs", "cram-5x8/ours"],
    ["Cram 4×11; `igs`", "cram-4x11/igs", "cram-4x11/ours"],
    ["0.16 to heap 509,622; `ogs`", "octal/ogs", "octal/ours"],
    ["14,000 states of 7,000 moves, backwards; by hand", "berzerk/hand", "berzerk/ours"],
    ["as many again that are draws; by hand", "berzerk-draws/hand", "berzerk-draws/ours"],
    ["Hanoi, hashed, two threads; one", "hanoi/hashed", "hanoi/hashed-2"],
    ["water sort, packed, two threads; one", "water-bfs/packed", "water-bfs/packed-2"],
    ["3×4 tiles, ranked, two threads; one", "explore/large", "explore/large-2"],
    ["IDA*, two threads; one", "ida/hard", "ida/hard-2"],
    ["Connect Four, begin-hard, two threads; one", "begin-hard/ours", "begin-hard/ours-2"],
    ["100,000 files, two threads; one", "batch/100000", "batch/100000-2"],
    ["10,000 files; 100,000", "batch/100000", "batch/10000"],
    ["Hanoi, two processes, CPU time; one", "cluster/1", "cluster/2"],
];

/// The work that has no peer.
const ALONE: &[[&str; 2]] = &[
    ["Grundy's game to 10,000", "grundy/ours"],
    ["rebuilding a crate with four games, CPU time", "rebuild/ours"],
];

fn main() -> ExitCode {
    if std::env::var_os(command::AS_SOLVE).is_some() {
        return gamesearch_cli::run(gamesearch_problems::all().into_iter().chain(users::plugins()));
    }
    benchmark();
    ExitCode::SUCCESS
}

fn benchmark() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, name] = &words[..]
        && flag == measure::CHILD
    {
        let (_, work) = WORKS.iter().find(|work| work.0 == name).expect("the parent names a work");
        return measure::as_child(*work);
    }
    println!(
        "| work; against | their seconds | their MiB | our seconds | our MiB | speed | memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut measures = measure::Measures::default();
    let is_wanted =
        |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word.as_str()));
    for &[label, theirs, ours] in ROWS.iter().filter(|row| is_wanted(row[2])) {
        match measures.of_both(theirs, ours) {
            Some([theirs, ours]) => {
                println!("| {label} | {} |", compare(&theirs, &ours))
            }
            None => println!("| {label} | skipped: GAMESEARCH_DATA is not set | | | | | |"),
        }
    }
    for &[label, ours] in ALONE.iter().filter(|row| is_wanted(row[1])) {
        if let Some([ours, _]) = measures.of_both(ours, ours) {
            println!("| {label} | | | {:.3} | {:.0} | | |", ours.seconds, ours.mebibytes);
        }
    }
    if is_wanted("hints") {
        hints::print();
    }
    let wants_games = words.iter().any(|word| word == "levels" || word == "puzzlescript");
    if levels::print(&words).is_none() || (wants_games && puzzlescript::print().is_none()) {
        println!("| skipped: GAMESEARCH_DATA is not set |");
    }
}

fn compare(theirs: &Measure, ours: &Measure) -> String {
    assert_eq!(theirs.answer, ours.answer, "the two sides disagree");
    let cells = |side: &Measure| {
        format!(
            "{:.*} | {:.0}",
            if side.seconds < 10.0 { 3 } else { 1 },
            side.seconds,
            side.mebibytes
        )
    };
    let (speed, memory) =
        (theirs.seconds / ours.seconds, 100.0 * ours.mebibytes / theirs.mebibytes);
    format!("{} | {} | {speed:.2}× | {memory:.0}%", cells(theirs), cells(ours))
}
