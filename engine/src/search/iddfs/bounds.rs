//! The bounds that the finished passes have proved, which is all that a checkpoint needs.

use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::persist::{Log, Progress};
use crate::search::saved_work::{Solver, claim};
use crate::{Puzzle, Reason};

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// No solution is shorter.
    pub(super) floor: u32,
    /// The length of the shortest solution found.
    pub(super) best: Option<u32>,
    /// By how much the bound rises from one pass to the next.
    pub(super) stride: u32,
    pub(super) hopes_for_best: bool,
    /// The nodes of all passes, and of the last.
    pub(super) nodes: u64,
    pub(super) last_work: u64,
}

impl Bounds {
    const FIRST: Self =
        Self { floor: 1, best: None, stride: 1, hopes_for_best: true, nodes: 0, last_work: 0 };

    /// The initial bounds, and the log to save them in if there is a work folder.
    pub(super) fn open<'a, S: Puzzle + 'a>(
        game: Game<'a, S>,
        starts: &[S],
        meter: &Meter<'_>,
    ) -> Result<(Self, Option<Log<'a>>), Reason> {
        let saved_search = claim(Solver::Iddfs, game, Objective::puzzle(), starts, meter)?;
        let Some(saved_search) = saved_search else { return Ok((Self::FIRST, None)) };
        let mut saved = None;
        let log = Log::open(saved_search, &mut |_, payload| {
            let bounds = Self::parse(payload);
            saved = bounds.or(saved);
            Ok(if bounds.is_some() { Progress::Whole } else { Progress::Damaged })
        })?;
        if let Some(Self { floor, .. }) = saved {
            log.saved_search.note(&format!("going on with solutions of {floor} moves or more"));
        }
        Ok((saved.unwrap_or(Self::FIRST), Some(log)))
    }

    fn parse(payload: &[u8]) -> Option<Self> {
        let words: [[u8; 8]; 6] = payload.as_chunks().0.try_into().ok()?;
        let [floor, best, stride, hopes_for_best, nodes, last_work] = words.map(u64::from_le_bytes);
        let (floor, stride) =
            (floor.try_into().ok()?, stride.try_into().ok().filter(|&stride| stride > 0)?);
        let hopes_for_best = hopes_for_best == 1;
        Some(Self { floor, best: best.try_into().ok(), stride, hopes_for_best, nodes, last_work })
    }

    pub(super) fn save(self, log: &Log<'_>) -> Result<(), Reason> {
        let Self { floor, best, stride, hopes_for_best, nodes, last_work } = self;
        let best = best.map_or(u64::MAX, u64::from);
        let words = [floor.into(), best, stride.into(), hopes_for_best.into(), nodes, last_work];
        log.append(words.map(u64::to_le_bytes).as_flattened())?;
        log.flush_if_due()
    }
}
