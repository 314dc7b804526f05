//! Guesses how far a board is from its win conditions, to guide the search for any plan.

use super::level::code::{Cells, Code, cells_of};
use super::program::{Quantifier, WinCondition};
use smallvec::SmallVec;

/// Only this many cells of each kind are paired up, so that the guess stays cheap.
const MOST_PAIRED: usize = 32;
/// What an object counts for that is not where it should be, beside its distance.
const MISPLACED: usize = 2;

type Places = SmallVec<[(u32, u32); MOST_PAIRED]>;

pub(super) fn distance(code: &Code, planes: &[u64]) -> usize {
    code.wins.iter().map(|win| distance_from(code, planes, win)).sum()
}

fn distance_from(code: &Code, planes: &[u64], win: &WinCondition<Cells>) -> usize {
    let words = || (0..code.words).map(|word| win.words(planes, word));
    let count = |choose: fn(u64, u64) -> u64| {
        words().map(|(subject, place)| choose(subject, place).count_ones() as usize).sum::<usize>()
    };
    let places = |choose: fn(u64, u64) -> u64| -> Places {
        let cells = words()
            .enumerate()
            .flat_map(|(index, (subject, place))| cells_of(index, choose(subject, place)));
        let height = code.height as u32;
        cells.take(MOST_PAIRED).map(|cell| (cell as u32 / height, cell as u32 % height)).collect()
    };
    let (placed, loose): (fn(u64, u64) -> u64, fn(u64, u64) -> u64) =
        (|subject, place| subject & place, |subject, place| subject & !place);
    // For each subject that is not in a place, its distance from the nearest free one.
    let distances = || {
        let free = places(|subject, place| place & !subject);
        places(loose).into_iter().map(move |(x, y)| {
            let nearest =
                free.iter().map(|&(column, row)| x.abs_diff(column) + y.abs_diff(row)).min();
            nearest.map_or(code.width + code.height, |steps| steps as usize)
        })
    };
    match win.quantifier {
        Quantifier::No => MISPLACED * count(placed),
        Quantifier::All => MISPLACED * count(loose) + distances().sum::<usize>(),
        Quantifier::Some if count(placed) > 0 => 0,
        Quantifier::Some => MISPLACED + distances().min().unwrap_or(code.width + code.height),
    }
}
