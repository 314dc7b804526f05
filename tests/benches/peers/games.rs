//! Games for two, beside `minimax`, `igs`, `ogs` and searches from the textbook.

use crate::measure::{Measure, timed};
use crate::{hex, textbook};
use gamesearch::plugin::Case;
use gamesearch::{GameState, Grundy, Limits, MemoryBudget, Minimax, Moves, TwoPlayer, dfpn, heaps};
use gamesearch_problems::rules::{self, Cram, Game, Standard, Word};
use gamesearch_tests::data;
use gamesearch_tests::domineering::Domineering;
use minimax::{IterativeOptions, IterativeSearch, Replacement, Strategy, Winner};
use std::hash::BuildHasher;

const LAST_HEAP: usize = 509_622;
static STANDARD: Game<Standard> = Game { shape: Standard, opening: String::new() };

type ConnectFour = rules::ConnectFour<Standard>;

fn positions(set: &str, count: usize) -> Option<Vec<Case<ConnectFour>>> {
    let mut cases = Case::read_all::<ConnectFour>(&data::read(&format!("connect-four/{set}.txt"))?)
        .expect("the set is valid");
    cases.truncate(count);
    Some(cases)
}

pub(crate) fn connect_four(set: &str, count: usize, threads: usize) -> Option<Measure> {
    let (cases, limits) = (positions(set, count)?, Limits::new().threads(threads));
    let score = |case: &Case<ConnectFour>| {
        Minimax::new(case.rules(), &limits)
            .score(&case.starts()[0])
            .into_outcome()
            .expect("there is no limit")
    };
    Some(timed(|| cases.iter().map(score).collect::<Vec<i32>>()))
}

thread_local! {
    static CANDIDATES: std::cell::RefCell<Moves<u8>> = Default::default();
}

/// Our plugin's moves, order, early results and symmetry, for the peer.
struct PeerGame;

impl minimax::Game for PeerGame {
    type S = ConnectFour;
    type M = u8;

    #[inline]
    fn generate_moves(position: &ConnectFour, moves: &mut Vec<u8>) -> Option<Winner> {
        CANDIDATES.with_borrow_mut(|candidates| {
            candidates.clear();
            position.candidates(&STANDARD, candidates);
            moves.extend(candidates.iter());
            candidates.is_empty().then(|| match position.score_bounds(&STANDARD) {
                (0, _) => Winner::Draw,
                _ => Winner::PlayerJustMoved,
            })
        })
    }

    #[inline]
    fn apply(position: &mut ConnectFour, column: u8) -> Option<ConnectFour> {
        Some(position.apply(&STANDARD, column).canonical(&STANDARD))
    }

    /// The peer's score is read from its depth, so a game must always end at the same distance from
    /// the win: where no move is safe. Bounds can meet sooner than that.
    #[inline]
    fn get_winner(position: &ConnectFour) -> Option<Winner> {
        let (low, high) = position.score_bounds(&STANDARD);
        if low == high { Self::generate_moves(position, &mut Vec::new()) } else { None }
    }

    #[inline]
    fn zobrist_hash(position: &ConnectFour) -> u64 {
        foldhash::quality::FixedState::default().hash_one(position)
    }
}

impl minimax::Evaluator for PeerGame {
    type G = Self;

    fn evaluate(&self, _: &ConnectFour) -> minimax::Evaluation {
        0
    }
}

pub(crate) fn connect_four_peer(set: &str, count: usize, table_bytes: usize) -> Option<Measure> {
    let options = IterativeOptions::new()
        .with_table_byte_size(table_bytes)
        .with_replacement_strategy(Replacement::TwoTier);
    let options = options.with_double_step_increment().with_mtdf();
    let score = |case: &Case<ConnectFour>| {
        let (start, stones) = (case.starts()[0], case.rules().opening.len() as i32);
        let (low, high) = start.score_bounds(&STANDARD);
        if low == high {
            return low;
        }
        let mut search = IterativeSearch::new(PeerGame, options);
        search.set_max_depth((42 - stones) as u8 | 1);
        search.choose_move(&start);
        // It stops at the first depth that shows a win, and tells that depth only in its report.
        let report = search.stats(&mut start.clone());
        let depth = report.split("depth ").nth(1).and_then(|rest| {
            rest.split(|symbol: char| !symbol.is_ascii_digit()).next()?.parse::<i32>().ok()
        });
        let depth = depth.expect(&report);
        match search.root_value().signum() {
            0 => 0,
            1 => (42 - stones - depth) / 2,
            _ => -(43 - stones - depth) / 2,
        }
    };
    let cases = positions(set, count)?;
    Some(timed(|| cases.iter().map(score).collect::<Vec<i32>>()))
}

pub(crate) fn hex(is_ours: bool) -> Option<Measure> {
    let (board, start) = (hex::Board::new(5), hex::Hex::default());
    Some(timed(|| {
        if !is_ours {
            return textbook::wins_by_dfpn(&board, &start);
        }
        let limits = Limits::new().memory(MemoryBudget::for_process(256 << 20));
        dfpn(&board, &start, &limits).into_outcome().expect("its tables evict").score() > 0
    }))
}

pub(crate) fn domineering(rows: u32, columns: u32, is_ours: bool) -> Option<Measure> {
    let board = Domineering::new(rows, columns);
    Some(timed(|| {
        if !is_ours {
            return textbook::memoized(board, &mut Default::default());
        }
        let score = Minimax::new(&(), &Limits::new().threads(1)).score(&board);
        score.into_outcome().expect("there is no limit") > 0
    }))
}

pub(crate) fn cram<W: Word, const STRIDE: u8>(rows: u8, columns: u8) -> Option<Measure> {
    let case = Case::read_all::<Cram<W, STRIDE>>(&format!("{rows} {columns}")).ok()?.remove(0);
    Some(timed(|| {
        Grundy::new(case.rules(), &Limits::new())
            .value(&case.starts()[0])
            .into_outcome()
            .expect("there is no limit")
    }))
}

pub(crate) fn cram_peer(rows: u8, columns: u8) -> Option<Measure> {
    use igs::games::cram::{Cram, SmallerComponentsFirst};
    use igs::solver::Solver;
    use igs::solver::br::BRDecomposableGameSolver;
    use igs::transposition_table::{TTSuccinct64, bit_mixer, cluster_policy};

    Some(timed(|| {
        let game = Cram::new(columns, rows);
        let table = TTSuccinct64::new(20, 2, 4, bit_mixer::stafford13, cluster_policy::Fifo);
        Solver::new(&game, table, (), SmallerComponentsFirst, ())
            .nimber_of_initial_br_aspset_report_progress(())
    }))
}

pub(crate) fn octal() -> Option<Measure> {
    let rule = "0.16".parse().ok()?;
    Some(timed(|| {
        let sequence = heaps::sequence(&rule, LAST_HEAP as u64, &Limits::new())
            .into_outcome()
            .expect("there is no limit");
        (sequence.preperiod(), sequence.period())
    }))
}

pub(crate) fn octal_peer() -> Option<Measure> {
    use ogs::Solver;
    let game: ogs::Game = "0.16".parse().ok()?;
    Some(timed(|| {
        let mut solver = ogs::RC2Solver::<true>::with_capacity(game, LAST_HEAP + 1);
        solver.nth(LAST_HEAP);
        solver.period().unzip()
    }))
}

pub(crate) fn grundys_game() -> Option<Measure> {
    let heap = gamesearch_tests::grundys_game::Heaps(vec![10_000]);
    let value = || gamesearch::Grundy::new(&(), &Limits::new()).value(&heap).into_outcome();
    Some(timed(|| value().expect("there is no limit")))
}
