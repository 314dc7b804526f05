//! A level's rules as operations on bit planes.
//!
//! A *plane* has a bit for each cell, column by column. All planes lie in one array of words, and a
//! plane is named by the index of its first word. A pattern is tested at 64 cells at a time, by
//! reading each plane at the offset of the pattern's cell.

use crate::puzzlescript::program::{Commands, Layer, Motion, Origin, RuleList, WinCondition};
use std::collections::HashMap;
use std::ops::Range;

/// A set of planes, in which several may share a bit. It says which planes may be non-empty.
pub(crate) type Signature = u128;

/// The bits of a signature that stand for objects. The others stand for movements.
pub(crate) const OBJECT_BITS: Signature = (1 << 88) - 1;

/// A layer has a plane for each movement, and then one for any movement.
pub(crate) const ANY_MOTION: usize = Motion::ALL.len();

pub(crate) struct Code {
    /// Tells this level's code from all others.
    pub(crate) id: u64,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// The words of one plane.
    pub(crate) words: usize,
    /// All planes, for the level as it is written. First come those of the objects that vary.
    pub(crate) planes: Vec<u64>,
    /// The words of those first planes, and how many of them matter and are no decoration.
    pub(crate) board: usize,
    pub(crate) essential: usize,
    /// The words that a state holds: the board, and after it perhaps the board of a checkpoint.
    pub(crate) kept: usize,
    /// The plane of each object. One that cannot exist has an empty plane.
    pub(crate) plane_of: Vec<usize>,
    pub(crate) layers: usize,
    pub(crate) moving: Vec<MovingLayer>,
    pub(crate) player: Cells,
    /// For each plane of the player, the first plane of its layer's movements.
    pub(crate) player_motions: Vec<usize>,
    /// For each movement, the signature of the player's layers with that movement.
    pub(crate) input_signatures: [Signature; 5],
    pub(crate) rules: [RuleList<Step>; 2],
    pub(crate) wins: Vec<WinCondition<Cells>>,
    pub(crate) commands: Commands,
    pub(crate) runs_rules_at_start: bool,
    pub(crate) requires_player_movement: bool,
}

/// A layer whose objects can move.
pub(crate) struct MovingLayer {
    pub(crate) layer: Layer,
    /// The words of the planes of its objects that vary.
    pub(crate) objects: Range<usize>,
    /// The plane of all its other objects.
    pub(crate) fixed: usize,
    /// The first plane of its movements.
    pub(crate) motions: usize,
    pub(crate) signature: Signature,
}

/// The cells that are in any of some planes, or in all of them.
pub(crate) struct Cells {
    pub(crate) planes: Vec<usize>,
    pub(crate) needs_all: bool,
}

/// One rule.
pub(crate) struct Step {
    /// The planes that it needs, and those that it may fill.
    pub(crate) needs: Signature,
    pub(crate) gives: Signature,
    pub(crate) direction: Motion,
    /// The runs of each bracket.
    pub(crate) brackets: Vec<Vec<Run>>,
    /// Whether no match can affect another, so that all can be rewritten at once.
    pub(crate) is_parallel: bool,
    pub(crate) has_effect: bool,
    pub(crate) commands: Commands,
    pub(crate) origin: Origin,
    /// True if it only gives a sound or a message, which nothing but an audit cares about.
    pub(crate) is_idle: bool,
}

/// Neighbouring cells of a pattern. Offsets count from the one with the lowest number, its *anchor*.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) len: usize,
    /// The plane of the anchors where the run fits on the board, and where the fixed objects match.
    pub(crate) anchors: usize,
    pub(crate) tests: Vec<Test>,
    /// Of each list, one bit must be set.
    pub(crate) choices: Vec<Vec<Bit>>,
    pub(crate) writes: Vec<Write>,
    /// For a rigid rule, the offset of each cell and the layers that it marks.
    pub(crate) marks: Vec<(usize, Vec<Layer>)>,
}

/// 64 times a plane, plus the offset of a cell.
pub(crate) type Bit = u32;

#[derive(Clone, Copy)]
pub(crate) struct Test {
    pub(crate) bit: Bit,
    pub(crate) must_be_clear: bool,
}

/// Clears a bit in `count` neighbouring planes, but sets it in the one with the index `set`, if any.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    pub(crate) bit: Bit,
    pub(crate) count: u16,
    pub(crate) set: u16,
}

impl Write {
    pub(crate) const NONE: u16 = u16::MAX;
}

pub(crate) fn object_bit(index: usize) -> Signature {
    1 << (index % OBJECT_BITS.count_ones() as usize)
}

/// The 64 bits from `bit` on. Bits past the end of a plane are those of the next.
#[inline(always)]
fn window(planes: &[u64], bit: Bit, word: usize) -> u64 {
    let pair = &planes[bit as usize / 64 + word..][..2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bit % 64)) as u64
}

#[inline(always)]
pub(crate) fn has(planes: &[u64], plane: usize, cell: usize) -> bool {
    planes[plane + cell / 64] >> (cell % 64) & 1 == 1
}

/// The cells that are set in the `word` with this `index` of a plane.
#[inline(always)]
pub(crate) fn cells_of(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (word != 0).then(|| 64 * index + word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        cell
    })
}

impl Run {
    /// The anchors in one `word` of a plane at which the run matches.
    #[inline(always)]
    pub(crate) fn matches(&self, planes: &[u64], word: usize) -> u64 {
        let mut found = planes[self.anchors + word];
        for test in &self.tests {
            found &= window(planes, test.bit, word) ^ u64::from(test.must_be_clear).wrapping_neg();
            if found == 0 {
                return 0;
            }
        }
        for choice in &self.choices {
            found &= choice.iter().fold(0, |any, &bit| any | window(planes, bit, word));
        }
        found
    }

    /// Returns true if each plane that it writes is written and tested at one offset only.
    pub(crate) fn has_independent_matches(&self, words: usize) -> bool {
        let place = |bit: Bit| (bit as usize / (64 * words), bit as usize % (64 * words));
        let written = self.writes.iter().flat_map(|write| {
            let (first, offset) = place(write.bit);
            (first..first + usize::from(write.count)).map(move |plane| (plane, offset))
        });
        let offsets: HashMap<usize, usize> = written.clone().collect();
        let tested = self.tests.iter().map(|test| &test.bit).chain(self.choices.iter().flatten());
        let mut used = written.chain(tested.map(|&bit| place(bit)));
        used.all(|(plane, offset)| offsets.get(&plane).is_none_or(|&only| only == offset))
    }

    /// Returns true if the run matches at an `anchor`.
    #[inline(always)]
    pub(crate) fn matches_at(&self, planes: &[u64], anchor: usize) -> bool {
        let is_set = |bit: Bit| has(planes, 0, bit as usize + anchor);
        has(planes, self.anchors, anchor)
            && self.tests.iter().all(|test| is_set(test.bit) != test.must_be_clear)
            && self.choices.iter().all(|choice| choice.iter().any(|&bit| is_set(bit)))
    }
}

impl Cells {
    #[inline]
    pub(crate) fn word(&self, planes: &[u64], word: usize) -> u64 {
        let words = self.planes.iter().map(|plane| planes[plane + word]);
        if self.needs_all {
            words.fold(u64::MAX, |all, word| all & word)
        } else {
            words.fold(0, |any, word| any | word)
        }
    }
}

impl WinCondition<Cells> {
    /// One `word` of the planes of its subject and of its place.
    #[inline]
    pub(crate) fn words(&self, planes: &[u64], word: usize) -> (u64, u64) {
        (
            self.subject.word(planes, word),
            self.place.as_ref().map_or(u64::MAX, |place| place.word(planes, word)),
        )
    }
}
