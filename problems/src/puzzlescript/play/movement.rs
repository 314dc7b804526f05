//! Resolves the movements that the rules have left.

use super::rules::Board;
use crate::puzzlescript::level::code::{ANY_MOTION, Code, MovingLayer, cells_of, has};
use crate::puzzlescript::program::Motion;

impl Board {
    /// Moves all that can move, and forgets the other movements. Returns a bit for the number of
    /// each rigid group that is stuck.
    pub(super) fn resolve_movements(&mut self, code: &Code) -> u32 {
        // The cells that are stuck with a mark, each with that mark, the lower layers first.
        let mut stuck = Vec::new();
        for layer in &code.moving {
            if layer.signature & self.signature == 0 {
                continue;
            }
            let is_any_left = loop {
                match self.sweep(code, layer) {
                    (true, true) => self.spend(code.words as u64),
                    (_, is_any_left) => break is_any_left,
                }
            };
            if !is_any_left {
                continue;
            }
            let any = &self.planes[layer.motions + ANY_MOTION * code.words..][..code.words];
            for cell in any
                .iter()
                .enumerate()
                .filter(|_| !self.marked.is_empty())
                .flat_map(|(index, &word)| cells_of(index, word))
            {
                let mark = self.marks[cell * code.layers + usize::from(layer.layer)];
                stuck.extend((mark > 0).then_some((cell, mark)));
            }
            self.planes[layer.motions..][..(ANY_MOTION + 1) * code.words].fill(0);
        }
        self.marked.drain(..).for_each(|place| self.marks[place] = 0);
        stuck.sort_by_key(|&(cell, _)| cell);
        stuck.dedup_by_key(|&mut (cell, _)| cell);
        stuck.iter().fold(0, |groups, &(_, mark)| groups | 1 << mark)
    }

    /// Tries each movement of a layer once, column by column. Returns whether any has succeeded, and
    /// whether any has not.
    fn sweep(&mut self, code: &Code, layer: &MovingLayer) -> (bool, bool) {
        let (any, mut outcome) = (layer.motions + ANY_MOTION * code.words, (false, false));
        for word in 0..code.words {
            for cell in cells_of(word, self.planes[any + word]) {
                let (bit, plane_of) = (1 << (cell % 64), |motion: Motion| {
                    layer.motions + motion as usize * code.words
                });
                let motion = Motion::ALL
                    .into_iter()
                    .find(|&motion| self.planes[plane_of(motion) + word] & bit != 0);
                self.work += 4;
                match motion.filter(|&motion| self.step(code, layer, cell, motion)) {
                    Some(motion) => {
                        self.planes[plane_of(motion) + word] &= !bit;
                        self.planes[any + word] &= !bit;
                        outcome.0 = true;
                    }
                    None => outcome.1 = true,
                }
            }
        }
        outcome
    }

    /// Moves what a layer has in a `cell`, if there is room. An action always succeeds.
    fn step(&mut self, code: &Code, layer: &MovingLayer, cell: usize, motion: Motion) -> bool {
        let target = match motion {
            Motion::Action => return true,
            Motion::Up if !cell.is_multiple_of(code.height) => cell - 1,
            Motion::Down if !(cell + 1).is_multiple_of(code.height) => cell + 1,
            Motion::Left if cell >= code.height => cell - code.height,
            Motion::Right if cell + code.height < code.width * code.height => cell + code.height,
            _ => return false,
        };
        let (planes, mut plane, mut mover) = (&mut self.planes, layer.objects.start, None);
        let mut is_blocked = has(planes, layer.fixed, target);
        while plane < layer.objects.end && !is_blocked {
            is_blocked = has(planes, plane, target);
            mover = if has(planes, plane, cell) { Some(plane) } else { mover };
            plane += code.words;
        }
        if let Some(plane) = mover.filter(|_| !is_blocked) {
            planes[plane + cell / 64] ^= 1 << (cell % 64);
            planes[plane + target / 64] ^= 1 << (target % 64);
        }
        !is_blocked
    }
}
