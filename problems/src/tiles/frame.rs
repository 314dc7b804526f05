//! What is fixed in a case: the shape, the goal, and the tables made from them.

use super::goals;
use super::patterns::{self, Size, Tables};
use super::shape::{Cells, Direction, MOST_CELLS, Ranking, Shape, Slide};
use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

/// What all cases of one shape share.
pub(super) struct Geometry {
    pub(super) shape: Shape,
    /// Each tile's cell in the goal. Tile 0 is the blank.
    pub(super) homes: Vec<u8>,
    /// For each place of the blank, how many slides there are, and those slides.
    pub(super) slides: [(u8, [Slide; 4]); MOST_CELLS],
    /// For each cell and tile, the Manhattan distance to the tile's home.
    steps: [[u8; MOST_CELLS]; MOST_CELLS],
    /// The rankings of the even and the odd half of the boards.
    rankings: [Ranking; 2],
}

impl Geometry {
    /// The one geometry of a shape. Each thread keeps its last at hand, to spare the lock.
    fn of(shape: Shape) -> Arc<Self> {
        static ALL: LazyLock<Mutex<HashMap<Shape, Arc<Geometry>>>> = LazyLock::new(Mutex::default);
        thread_local!(static LAST: Cell<Option<Arc<Geometry>>> = const { Cell::new(None) });
        let geometry = LAST.take().filter(|last| last.shape == shape).unwrap_or_else(|| {
            let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(all.entry(shape).or_insert_with(|| Arc::new(Self::new(shape))))
        });
        LAST.set(Some(Arc::clone(&geometry)));
        geometry
    }

    fn new(shape: Shape) -> Self {
        let homes = patterns::tile_order(shape);
        let mut slides = [(0, [Slide { from: 0, to: 0, direction: Direction::Up }; 4]); MOST_CELLS];
        let mut steps = [[0; MOST_CELLS]; MOST_CELLS];
        for cell in 0..shape.cells() {
            let (count, list) = &mut slides[usize::from(cell)];
            for slide in shape.slides(cell) {
                list[usize::from(*count)] = slide;
                *count += 1;
            }
            for (tile, &home) in homes.iter().enumerate() {
                steps[usize::from(cell)][tile] = shape.distance(cell, home);
            }
        }
        let rankings = [false, true].map(|is_odd| Ranking::new(shape, is_odd));
        Self { shape, homes, slides, steps, rankings }
    }
}

/// The rules of one case.
pub struct Frame {
    pub(super) geometry: Arc<Geometry>,
    /// The number that the input gives each tile.
    pub(super) labels: Cells,
    pub(super) solvable: bool,
    pub(super) ranking: Ranking,
    pub(super) table_size: Size,
    pub(super) tables: OnceLock<Arc<Tables>>,
}

/// Labels are only names, so frames are equal if boards have the same moves, ranks and goal in both.
impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        let rules = |frame: &Self| (frame.geometry.shape, frame.solvable, frame.ranking);
        rules(self) == rules(other)
    }
}

impl Frame {
    /// The frame for these two grids of labels, and the start's cell for each tile.
    pub(super) fn new(
        rows: u8,
        columns: u8,
        start: &[u8],
        goal: &[u8],
        table_size: Size,
    ) -> (Self, Cells) {
        let cell_of = |grid: &[u8], label: u8| {
            grid.iter().position(|&other| other == label).unwrap_or(0) as u8
        };
        let shape = Shape { rows, columns, blank_home: cell_of(goal, 0) };
        let geometry = Geometry::of(shape);
        let homes = &geometry.homes;
        let labels: Cells = homes.iter().map(|&home| goal[usize::from(home)]).collect();
        let places: Cells = labels.iter().map(|&label| cell_of(start, label)).collect();

        let solvable = goals::is_reachable(start, goal, columns);
        let is_odd =
            (goals::inversions(&places) + usize::from(shape.distance(places[0], 0))) % 2 == 1;
        let ranking = geometry.rankings[usize::from(is_odd)];
        (Self { geometry, labels, solvable, ranking, table_size, tables: OnceLock::new() }, places)
    }

    /// The Manhattan distance from `cell` to the tile's home.
    #[inline(always)]
    pub(super) fn steps_home(&self, tile: usize, cell: u8) -> u32 {
        self.geometry.steps[usize::from(cell) % MOST_CELLS][tile % MOST_CELLS].into()
    }
}
