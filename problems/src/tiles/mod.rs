//! Sliding tiles.
//!
//! A board records where each tile is, not what each cell holds. Up to 16 cells that is one
//! word, whose rank needs no inversion.

mod forms;
mod frame;
mod goals;
mod labels;
mod patterns;
mod places;
mod problem;
mod rank;
mod shape;

pub use frame::Frame;
pub use places::{Bytes, Nibbles, Places};

use gamesearch::{Encode, GameState, Limits, Moves, Puzzle, Reversible, UNREACHABLE};
use shape::Slide;

/// The place of each tile. Tiles have the frame's own numbers, with 0 the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board<P>(P);

impl<P: Places> Board<P> {
    fn goal(frame: &Frame) -> Self {
        Self(P::new(&frame.geometry.homes))
    }

    /// The Manhattan distance after a slide, from the `distance` before it.
    #[inline(always)]
    pub fn manhattan_after(&self, frame: &Frame, distance: u32, slide: Slide) -> u32 {
        let tile = self.0.tile_at(slide.from);
        distance + frame.steps_home(tile, slide.to) - frame.steps_home(tile, slide.from)
    }
}

impl<P: Places> GameState for Board<P> {
    type Rules = Frame;
    type Move = Slide;

    #[inline(always)]
    fn moves(&self, frame: &Frame, out: &mut Moves<Slide>) {
        let (count, slides) = &frame.geometry.slides[usize::from(self.0.of(0)) % shape::MOST_CELLS];
        out.push_first(usize::from(*count), slides);
    }

    #[inline(always)]
    fn apply(&self, _: &Frame, slide: Slide) -> Self {
        Self(self.0.swap_with_blank(self.0.tile_at(slide.from), slide.from, slide.to))
    }
}

impl<P: Places> Puzzle for Board<P> {
    fn is_goal(&self, frame: &Frame) -> bool {
        frame.geometry.homes.iter().enumerate().all(|(tile, &home)| self.0.of(tile) == home)
    }

    fn lower_bound(&self, frame: &Frame) -> u32 {
        match frame.tables.get() {
            _ if !frame.solvable => UNREACHABLE,
            Some(tables) => tables.bound(&self.0),
            None => (1..frame.geometry.homes.len())
                .map(|tile| frame.steps_home(tile, self.0.of(tile)))
                .sum(),
        }
    }

    #[inline(always)]
    fn bound_after(&self, frame: &Frame, bound: u32, slide: Slide, next: &Self) -> u32 {
        match frame.tables.get() {
            Some(tables) => tables.bound(&next.0),
            None => self.manhattan_after(frame, bound, slide),
        }
    }

    fn sharpen_bound(frame: &Frame, nodes: u64, limits: &Limits) {
        // Without the tables the search is slower, but still right.
        if frame.table_size.is_due(nodes)
            && frame.tables.get().is_none()
            && let Some(tables) = patterns::Tables::of::<P>(
                frame.geometry.shape,
                &frame.geometry.homes,
                frame.table_size,
                limits,
            )
        {
            frame.tables.get_or_init(|| tables);
        }
    }

    #[inline(always)]
    fn undoes(_: &Frame, slide: Slide, last: Slide) -> bool {
        slide.from == last.to
    }
}

impl<P: Places> Reversible for Board<P> {
    fn goals(frame: &Frame) -> Vec<Self> {
        vec![Self::goal(frame)]
    }
}

impl<P: Places> Encode for Board<P> {
    const BYTES: usize = size_of::<P>();

    #[inline(always)]
    fn encode(&self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    #[inline(always)]
    fn decode(bytes: &[u8]) -> Self {
        Self(P::read(bytes))
    }
}
