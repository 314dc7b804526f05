//! A perfect rank: the places read as a number in the factorial base. The last two places are
//! left out, since parity settles them.

use super::places::EVERY_NIBBLE;
use super::shape::Ranking;
use super::{Board, Frame, Places, Slide};
use gamesearch::Ranked;

/// Nibble i holds i.
const ASCENDING: u64 = 0xFEDC_BA98_7654_3210;

impl<P: Places> Ranked for Board<P> {
    fn rank_count(frame: &Frame) -> u64 {
        frame.ranking.count
    }

    #[inline]
    fn rank(&self, frame: &Frame) -> u64 {
        // Nibble c of `free_below` counts the cells below c that no earlier tile is on.
        let (mut rank, mut free_below) = (0, ASCENDING);
        for (tile, base) in (3..frame.ranking.cells + 1).rev().enumerate() {
            let shift = 4 * u32::from(self.0.of(tile));
            rank = rank * u64::from(base) + (free_below >> shift & 15);
            free_below -= EVERY_NIBBLE << 4 << shift;
        }
        rank
    }

    /// A slide changes the blank's digit, and one digit for each tile that it passes in reading order.
    #[inline(always)]
    fn rank_after(&self, frame: &Frame, rank: u64, Slide { from, to, .. }: Slide, _: &Self) -> u64 {
        let weight = |tile: usize| frame.ranking.weights[tile % 16] as i64;
        let tile = self.0.tile_at(from);
        let mut change = -weight(0) * i64::from(from.abs_diff(to));
        for cell in from.min(to) + 1..from.max(to) {
            let passed = self.0.tile_at(cell);
            change += std::hint::select_unpredictable(passed > tile, weight(tile), -weight(passed));
        }
        rank.wrapping_add_signed(if from < to { change } else { -change })
    }

    #[inline(always)]
    fn unrank(frame: &Frame, rank: u64) -> Self {
        let Ranking { cells, reciprocal, odd, .. } = frame.ranking;
        let (mut fraction, mut free, mut places, mut swaps) = (rank * reciprocal, ASCENDING, 0, 0);
        for (tile, base) in (3..cells + 1).rev().enumerate() {
            let product = u128::from(fraction) * u128::from(base);
            let digit = (product >> 64) as u64;
            let below = (1 << (4 * digit)) - 1;
            places |= (free >> (4 * digit) & 15) << (4 * tile);
            free = free & below | free >> 4 & !below;
            (fraction, swaps) = (product as u64, swaps + digit);
        }
        let swapped = free & !0xFF | (free & 15) << 4 | free >> 4 & 15;
        let rest = if (swaps ^ odd >> (places & 15)) & 1 == 1 { swapped } else { free };
        Self(P::from_packed(places | rest << (4 * (cells - 2))))
    }
}
