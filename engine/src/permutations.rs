//! Numbers the ways to put some pieces on places, for a [`Ranked`](crate::Ranked) state or the entries
//! of a [pattern database](crate::Distances).
//!
//! An arrangement lists the place of each piece, and no two pieces share a place. Arrangements are
//! numbered from 0 in lexicographic order, and these numbers are the same in every release.
//!
//! ```
//! use gamesearch::permutations::{count, rank, unrank};
//!
//! // Three pieces on five places.
//! assert_eq!(count(3, 5), Some(60));
//! assert_eq!((rank(&[0, 1, 2], 5), rank(&[4, 3, 2], 5)), (0, 59));
//! assert_eq!(unrank(13, 5), [1, 0, 3]);
//! ```

/// The number of arrangements of some `pieces` on some `places`, unless it does not fit in 64 bits.
pub fn count(pieces: usize, places: usize) -> Option<u64> {
    (0..pieces)
        .try_fold(1_u64, |count, piece| count.checked_mul(places.saturating_sub(piece) as u64))
}

/// The number of an `arrangement` on so many `places`. Their [`count`] must fit in 64 bits.
#[inline]
pub fn rank(arrangement: &[u8], places: usize) -> u64 {
    arrangement.iter().enumerate().fold(0, |rank, (piece, &place)| {
        let taken_below = arrangement[..piece].iter().filter(|&&other| other < place).count();
        rank * (places - piece) as u64 + (usize::from(place) - taken_below) as u64
    })
}

/// The arrangement that has this `rank`, which must be below their [`count`].
#[inline]
pub fn unrank<const PIECES: usize>(mut rank: u64, places: usize) -> [u8; PIECES] {
    let mut arrangement = [0; PIECES];
    for piece in (0..PIECES).rev() {
        let free = (places - piece) as u64;
        let place = (rank % free) as u8;
        rank /= free;
        arrangement[piece] = place;
        arrangement[piece + 1..].iter_mut().for_each(|later| *later += u8::from(*later >= place));
    }
    arrangement
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_arrangements_in_order() {
        let all = (0..6 * 6 * 6).map(|digits: u8| [digits / 36, digits / 6 % 6, digits % 6]);
        let distinct: Vec<_> = all.filter(|[a, b, c]| a != b && a != c && b != c).collect();
        assert_eq!(count(3, 6), Some(distinct.len() as u64));
        for (number, arrangement) in (0..).zip(distinct) {
            assert_eq!((rank(&arrangement, 6), unrank(number, 6)), (number, arrangement));
        }
        assert_eq!([count(7, 6), count(21, 21)], [Some(0), None]);
    }
}
