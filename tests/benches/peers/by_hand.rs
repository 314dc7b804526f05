//! Hanoi's breadth-first search written for that one puzzle: the limit to measure the engine by.
//! It finds only the length, and knows the number of states beforehand.

use crate::measure::{Measure, timed};
use crate::puzzles::DISCS;
use gamesearch_tests::hanoi::Hanoi;

/// One flat table that holds the states themselves, and never grows.
pub(crate) fn hashed() -> Option<Measure> {
    const BITS: u32 = 2 * DISCS + 1;
    let home = |state: u32| (state.wrapping_mul(0x9E37_79B1) >> (32 - BITS)) as usize;
    Some(timed(|| {
        // A slot holds a state's complement, so that 0 is free.
        let mut slots = vec![0_u32; 1 << BITS];
        slots[home(0)] = !0;
        let (mut layer, mut next, mut children, mut depth) =
            (vec![0], Vec::new(), Vec::new(), 0_u64);
        while !layer.contains(&Hanoi::goal(DISCS).0) {
            for parents in layer.chunks(64) {
                children.clear();
                children.extend(
                    parents
                        .iter()
                        .flat_map(|&state| Hanoi(state).flips(DISCS).map(|flip| state ^ flip)),
                );
                // Loads that depend on nothing overlap, as prefetches do.
                std::hint::black_box(
                    children.iter().fold(0, |all, &child| all ^ slots[home(child)]),
                );
                for &child in &children {
                    let mut at = home(child);
                    while slots[at] != !child {
                        if slots[at] == 0 {
                            slots[at] = !child;
                            next.push(child);
                        } else {
                            at = (at + 1) % slots.len();
                        }
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
            depth += 1;
        }
        depth
    }))
}

/// Nothing but bit arrays: the states reached, those of earlier layers, and the layer.
pub(crate) fn ranked() -> Option<Measure> {
    const WORDS: usize = 1 << (2 * DISCS - 6);
    Some(timed(|| {
        let [mut reached, mut done, mut layer] = [(); 3].map(|()| vec![0_u64; WORDS]);
        let mut depth = 0_u64;
        reached[0] = 1;
        while reached[WORDS - 1] >> 63 == 0 {
            for word in 0..WORDS {
                (layer[word], done[word]) = (reached[word] ^ done[word], reached[word]);
            }
            for (word, mut bits) in (0..).zip(layer.iter().copied()) {
                while bits != 0 {
                    let state: u32 = word * 64 + bits.trailing_zeros();
                    for child in Hanoi(state).flips(DISCS).map(|flip| state ^ flip) {
                        reached[child as usize / 64 % WORDS] |= 1 << (child % 64);
                    }
                    bits &= bits - 1;
                }
            }
            depth += 1;
        }
        depth
    }))
}
