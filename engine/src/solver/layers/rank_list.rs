//! Sorted ranks, stored as the gaps between them: about a byte each.

use crate::Reason;
use crate::limits::Account;
use crate::table::Store;

/// The ranks of a piece are read together, and one thread takes a piece at a time.
const PIECE_LEN: u32 = 2048;

#[derive(Clone, Copy)]
pub(super) struct Piece {
    offset: usize,
    first: u64,
    len: u32,
}

/// Ascending runs of ranks, cut into pieces. It is spaced out, since threads fill neighbours.
#[repr(align(128))]
pub(super) struct RankList {
    gaps: Store<u8>,
    pieces: Store<Piece>,
    /// The piece being written.
    open: Piece,
    last: u64,
}

impl RankList {
    pub(super) fn new(account: &Account) -> Self {
        let open = Piece { offset: 0, first: 0, len: 0 };
        Self { gaps: Store::new(account), pieces: Store::new(account), open, last: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.gaps.clear();
        self.pieces.clear();
    }

    /// Adds a rank above the last of its run.
    #[inline(always)]
    pub(super) fn push(&mut self, rank: u64) -> Result<(), Reason> {
        if self.open.len == 0 {
            self.open = Piece { offset: self.gaps.len(), first: rank, len: 0 };
            self.last = rank;
        }
        let mut gap = rank - self.last;
        while gap >= 0x80 {
            self.gaps.push(gap as u8 | 0x80)?;
            gap >>= 7;
        }
        self.gaps.push(gap as u8)?;
        self.last = rank;
        self.open.len += 1;
        if self.open.len == PIECE_LEN { self.end_run() } else { Ok(()) }
    }

    pub(super) fn end_run(&mut self) -> Result<(), Reason> {
        if self.open.len > 0 {
            self.pieces.push(self.open)?;
            self.open.len = 0;
        }
        Ok(())
    }

    /// Moves the runs of `other` to the end of this list. Both must have ended their last run.
    pub(super) fn append(&mut self, other: &mut Self) -> Result<(), Reason> {
        for piece in other.pieces.iter() {
            self.pieces.push(Piece { offset: self.gaps.len() + piece.offset, ..*piece })?;
        }
        self.gaps.extend_from_slice(&other.gaps)?;
        other.clear();
        Ok(())
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    #[inline]
    pub(super) fn read(&self, piece: Piece) -> impl Iterator<Item = u64> {
        let (gaps, mut at, mut rank) = (&*self.gaps, piece.offset, piece.first);
        (0..piece.len).map(move |_| {
            let mut shift = 0;
            loop {
                let byte = gaps[at];
                at += 1;
                rank += u64::from(byte & 0x7F) << shift;
                if byte < 0x80 {
                    return rank;
                }
                shift += 7;
            }
        })
    }

    /// Whether the run made of `pieces` holds `rank`.
    pub(super) fn holds(&self, pieces: &[Piece], rank: u64) -> bool {
        let before = &pieces[..pieces.partition_point(|piece| piece.first <= rank)];
        before.last().is_some_and(|&piece| self.read(piece).any(|other| other == rank))
    }
}

pub(super) fn count(pieces: &[Piece]) -> u64 {
    pieces.iter().map(|piece| u64::from(piece.len)).sum()
}
