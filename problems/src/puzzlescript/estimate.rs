//! Guesses how far a board is from its win conditions, to guide the search for any plan.

use super::level::code::{Cells, Code, cells_of};
use super::program::{Quantifier, WinCondition};
use smallvec::SmallVec;

/// Only this many cells of each kind are paired up, so that the guess stays cheap.
const MOST_PAIRED: usize = 32;
/// What an object counts for that is not where it should be, and each step of its way there.
const MISPLACED: usize = 8;
const STEP: usize = 4;
/// Each of the player's own steps counts for 1, up to this many.
const MOST_WALK: usize = 30;

/// Picks cells from a word of the subject and a word of the place.
type Choose = fn(u64, u64) -> u64;
type Places = SmallVec<[(u32, u32); MOST_PAIRED]>;

pub(super) fn distance(code: &Code, planes: &[u64]) -> usize {
    code.wins.iter().map(|win| distance_from(code, planes, win)).sum()
}

fn distance_from(code: &Code, planes: &[u64], win: &WinCondition<Cells>) -> usize {
    let words = || (0..code.words).map(|word| win.words(planes, word));
    let count = |choose: Choose| {
        words().map(|(subject, place)| choose(subject, place).count_ones() as usize).sum::<usize>()
    };
    let (height, far) = (code.height as u32, code.width + code.height);
    let place = |cell: usize| (cell as u32 / height, cell as u32 % height);
    let places = |choose: Choose| -> Places {
        let cells = words()
            .enumerate()
            .flat_map(|(index, (subject, place))| cells_of(index, choose(subject, place)));
        cells.take(MOST_PAIRED).map(place).collect()
    };
    let (placed, loose): (Choose, Choose) =
        (|subject, place| subject & place, |subject, place| subject & !place);
    // For each subject that is not in a place, its distance from the nearest free one.
    let distances = || {
        let free = places(|subject, place| place & !subject);
        places(loose).into_iter().map(move |from| STEP * nearest(from, &free).unwrap_or(far))
    };
    // What must go is often taken away by the player, so it helps to be near it.
    let walk = || {
        let mut players =
            (0..code.words).flat_map(|word| cells_of(word, code.player.word(planes, word)));
        players.next().and_then(|player| nearest(place(player), &places(placed))).unwrap_or(0)
    };
    match win.quantifier {
        Quantifier::No => MISPLACED * count(placed) + walk().min(MOST_WALK),
        Quantifier::All => MISPLACED * count(loose) + distances().sum::<usize>(),
        Quantifier::Some if count(placed) > 0 => 0,
        Quantifier::Some => MISPLACED + distances().min().unwrap_or(STEP * far),
    }
}

fn nearest((x, y): (u32, u32), others: &Places) -> Option<usize> {
    others.iter().map(|&(column, row)| (x.abs_diff(column) + y.abs_diff(row)) as usize).min()
}
