use super::{Board, Frame, Places, Slide};
use crate::text::{scaled, spaced};
use gamesearch::Random;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Problem, Solvers};

impl<P: Places> Problem for Board<P> {
    type State = Self;
    const NAME: &str = "tiles";
    const ABOUT: &str = include_str!("../about/tiles.txt");
    const SAMPLE: &str = include_str!("../../samples/tiles.in");
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let rows = input.number("the number of rows", 1..=P::CAPACITY as u8)?;
        let columns = input.number("the number of columns", 1..=P::CAPACITY as u8 / rows)?;
        input.end_line()?;
        let start = read_grid(input, rows, columns)?;
        let goal = if input.keyword("goal")? {
            input.end_line()?;
            read_grid(input, rows, columns)?
        } else {
            (1..rows * columns).chain([0]).collect()
        };
        let (frame, places) = Frame::new(rows, columns, &start, &goal);
        Ok(Case::new(frame, Self(P::new(&places))))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().iddfs().astar().bfs_ranked().bidirectional().cluster()
    }

    fn draw(frame: &Frame, board: &Self) -> String {
        let width = (frame.labels.len() - 1).to_string().len();
        let cell = |cell: u8| match frame.labels[board.0.tile_at(cell)] {
            0 => format!("{:>width$}", "."),
            label => format!("{label:>width$}"),
        };
        let columns = frame.geometry.shape.columns;
        (0..frame.geometry.shape.rows)
            .map(|row| spaced((row * columns..(row + 1) * columns).map(cell)) + "\n")
            .collect()
    }

    fn name_move(frame: &Frame, board: &Self, slide: Slide) -> String {
        format!("slide {} {slide}", frame.labels[board.0.tile_at(slide.from)])
    }

    /// Any order of the tiles, so half of the cases cannot be solved.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let rows = random.number(1..=scaled(size * size / 100, 2, 4).min(size / 10 + 2));
        let columns = random.number(2..=scaled(size * size / 100, 2, 4).max(3));
        let mut labels: Vec<u32> = (0..rows * columns).collect();
        random.shuffle(&mut labels);
        let grid: String = labels.chunks(columns as usize).map(|row| spaced(row) + "\n").collect();
        Some(format!("{rows} {columns}\n{grid}"))
    }
}

fn read_grid(input: &mut Reader<'_>, rows: u8, columns: u8) -> Result<Vec<u8>, InputError> {
    let (cells, mut labels) = (rows * columns, Vec::new());
    for cell in 1..=cells {
        let label = input.number(format_args!("tile {cell} of {cells}"), 0..=cells - 1)?;
        if labels.contains(&label) {
            return Err(input.error(format!("expected each tile once, found a second {label}")));
        }
        labels.push(label);
        if cell % columns == 0 {
            input.end_line()?;
        }
    }
    Ok(labels)
}
