//! Sokoban.
//!
//! Where pushes are counted, a move is a walk and one push, and positions that differ only in where
//! the keeper stands within one region are merged. Where steps are counted, a move is one step.
//! Either way, the images of a position in a symmetric level are merged.

mod bound;
mod corrals;
mod deadlocks;
mod distances;
mod drawing;
mod floor;
mod level;
mod lurd;
mod matching;
mod packing_order;
mod position;
mod problem;
mod regions;
mod run_length;
mod slc;
mod symmetry;
mod xsb;

use floor::{DIRECTIONS, Square};
use gamesearch::{Fitness, GameState, Moves, Packing, Puzzle, UNREACHABLE};
use level::{Level, Metric};
pub use position::Position;
use position::Step;
use regions::Regions;

impl GameState for Position {
    type Rules = Level;
    type Move = Step;

    fn moves(&self, level: &Level, out: &mut Moves<Step>) {
        match level.metric {
            Metric::Pushes => {
                let regions = Regions::of_keeper(&level.floor, &self.crates, self.keeper);
                self.pushes(level, &regions, out);
            }
            Metric::Steps => {
                let step = |direction| self.step(level, self.keeper, direction);
                out.extend(DIRECTIONS.into_iter().filter_map(step));
            }
        }
    }

    #[inline]
    fn apply(&self, level: &Level, step: Step) -> Self {
        let mut crates = self.crates.clone();
        if step.is_push {
            crates.remove(step.square);
            crates.add(level.floor.next(step.square, step.direction()));
        }
        Self { crates, keeper: step.square }
    }

    fn candidates(&self, level: &Level, out: &mut Moves<Step>) {
        if level.metric == Metric::Pushes {
            let regions = Regions::all(&level.floor, &self.crates, self.keeper);
            if let Some(pushes) = corrals::forced_pushes(level, self, &regions) {
                return out.extend(pushes);
            }
            self.pushes(level, &regions, out);
        } else {
            self.moves(level, out);
        }
        out.retain(|step| {
            let ahead = level.floor.next(step.square, step.direction());
            !step.is_push || !deadlocks::is_fatal(level, &self.crates, step.square, ahead)
        });
    }

    #[inline]
    fn canonical(mut self, level: &Level) -> Self {
        let regions = (level.metric == Metric::Pushes)
            .then(|| Regions::of_keeper(&level.floor, &self.crates, self.keeper));
        let alone = [self.keeper];
        let places = regions.as_ref().map_or(&alone[..], Regions::keepers);
        self.keeper = places.iter().copied().fold(Square::MAX, Square::min);
        let mut least: Option<Self> = None;
        for symmetry in &level.symmetries {
            let crates = level.floor.set_of(self.crates.iter().map(|square| symmetry.of(square)));
            let best = least.as_ref().unwrap_or(&self);
            if crates <= best.crates {
                let images = places.iter().map(|&square| symmetry.of(square));
                let image = Self { crates, keeper: images.fold(Square::MAX, Square::min) };
                if image < *best {
                    least = Some(image);
                }
            }
        }
        least.unwrap_or(self)
    }

    fn position_of(level: &Level, mut position: Self) -> Self {
        if level.metric == Metric::Pushes {
            let regions = Regions::of_keeper(&level.floor, &position.crates, position.keeper);
            position.keeper = regions.keepers().iter().copied().fold(Square::MAX, Square::min);
        }
        position
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Puzzle for Position {
    #[inline]
    fn is_goal(&self, level: &Level) -> bool {
        self.crates.is_within(&level.targets) && !level.has_stray_crate
    }

    fn lower_bound(&self, level: &Level) -> u32 {
        if level.has_stray_crate || deadlocks::is_frozen(level, &self.crates) {
            return UNREACHABLE;
        }
        level.bound().pushes(&self.crates, self.keeper).unwrap_or(UNREACHABLE)
    }

    fn bound_after(&self, level: &Level, bound: u32, step: Step, next: &Self) -> u32 {
        if step.is_push { next.lower_bound(level) } else { bound }
    }
}

impl Fitness for Position {
    /// The crates that are packed in order, and then how near another is to being packed.
    fn fitness(&self, level: &Level) -> i64 {
        match level.packing_order() {
            Some(order) => {
                let progress = order.progress(&self.crates, self.keeper);
                (i64::from(progress.packed) << 16) - i64::from(progress.pushes_to_next)
            }
            None => -i64::from(self.lower_bound(level)),
        }
    }

    /// The crates that are packed, those that the packed ones wall off, and the corrals.
    fn features(&self, level: &Level) -> u64 {
        let progress = level.packing_order().map(|order| order.progress(&self.crates, self.keeper));
        let (packed, walled_off) = progress.map_or((0, 0), |at| (at.packed, at.walled_off));
        let corrals = Regions::all(&level.floor, &self.crates, self.keeper).corrals().len();
        u64::from(packed) << 32 | u64::from(walled_off) << 16 | corrals as u64
    }
}
