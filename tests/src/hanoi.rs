//! The Tower of Hanoi with four pegs: bare rules, and a rank.

use gamesearch::{Encode, GameState, Moves, Puzzle, Ranked, Reversible};

/// The low bit of every disc's peg.
const LOW_BITS: u32 = 0x5555_5555;

/// Two bits for each disc's peg, the smallest disc lowest. The rules are the number of discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hanoi(pub u32);

impl Hanoi {
    /// Every disc on the last peg.
    pub fn goal(discs: u32) -> Self {
        Self((1 << (2 * discs)) - 1)
    }

    /// For each pair of pegs, the bits that its one possible move flips; 0 if both are empty.
    #[inline(always)]
    pub fn flips(self, discs: u32) -> [u32; 6] {
        let all = Self::goal(discs).0 & LOW_BITS;
        let (low, high) = (self.0 & all, self.0 >> 1 & all);
        let on = [all & !(low | high), low & !high, high & !low, low & high];
        let flip = |one: usize, other: usize| {
            let either: u32 = on[one] | on[other];
            (either & either.wrapping_neg()) * (one ^ other) as u32
        };
        [flip(0, 1), flip(0, 2), flip(0, 3), flip(1, 2), flip(1, 3), flip(2, 3)]
    }
}

impl GameState for Hanoi {
    type Rules = u32;
    type Move = u32;

    #[inline(always)]
    fn moves(&self, &discs: &u32, out: &mut Moves<u32>) {
        out.extend(self.flips(discs).into_iter().filter(|&flip| flip != 0));
    }

    #[inline(always)]
    fn apply(&self, _: &u32, flip: u32) -> Self {
        Self(self.0 ^ flip)
    }
}

impl Puzzle for Hanoi {
    #[inline(always)]
    fn is_goal(&self, &discs: &u32) -> bool {
        *self == Self::goal(discs)
    }
}

impl Reversible for Hanoi {
    fn goals(&discs: &u32) -> Vec<Self> {
        vec![Self::goal(discs)]
    }
}

impl Ranked for Hanoi {
    fn rank_count(&discs: &u32) -> u64 {
        1 << (2 * discs)
    }

    #[inline(always)]
    fn rank(&self, _: &u32) -> u64 {
        self.0.into()
    }

    #[inline(always)]
    fn unrank(_: &u32, rank: u64) -> Self {
        Self(rank as u32)
    }
}

impl Encode for Hanoi {
    const BYTES: usize = 4;

    #[inline(always)]
    fn encode(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0.to_le_bytes());
    }

    #[inline(always)]
    fn decode(bytes: &[u8]) -> Self {
        Self(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }
}
