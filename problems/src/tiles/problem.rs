//! Reading, drawing and generating boards.

use super::forms::{self, Written};
use super::goals::{self, GOALS};
use super::labels;
use super::patterns::Size;
use super::{Board, Frame, Places, Slide};
use crate::text::{self, scaled, spaced};
use gamesearch::Random;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Colour, OptionSpec, Picture, Problem, Solvers, Square, Value};

impl<P: Places> Problem for Board<P> {
    type State = Self;
    const NAME: &str = "tiles";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("../about/tiles.txt");
    const SAMPLE: &str = include_str!("../../samples/tiles.in");
    const CASES: Cases = Cases::OptionallyCounted;
    const EXACT_LINES: bool = true;
    const OPTIONS: &[OptionSpec] = &[
        OptionSpec::choice(
            "goal",
            GOALS,
            "the tiles in order with the blank last or first, or in a clockwise spiral",
        ),
        OptionSpec::choice(
            "tables",
            &["small", "large"],
            "pattern tables that are built in a moment, or in minutes and kept in --work-dir",
        ),
    ];

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let leading_goal = labels::read_leading_goal(input);
        let has_start_label = labels::read_start(input);
        let Written { rows, columns, tiles, length } = forms::read_board(input)?;
        if tiles.len() > P::CAPACITY {
            return Err(input.error(format!("expected a board of at most {} cells", P::CAPACITY)));
        }
        let own_goal = match leading_goal {
            Some(goal) if (goal.rows, goal.columns) == (rows, columns) => Some(goal.tiles),
            Some(_) => return Err(input.error("expected a board of the same size as its goal")),
            None if labels::read_goal(input, has_start_label)? => {
                Some(forms::read_goal(input, rows, columns)?)
            }
            None => None,
        };
        let has_own_goal = own_goal.is_some();
        let goal =
            own_goal.unwrap_or_else(|| goals::named(input.options().text("goal"), rows, columns));
        let size =
            if input.options().text("tables") == "large" { Size::Large } else { Size::Small };
        let (frame, places) = Frame::new(rows, columns, &tiles, &goal, size);
        if !frame.solvable && !has_own_goal {
            note_reachable_goals(input, &tiles, rows, columns);
            note_last_board(input, &tiles, rows, columns);
        }
        Ok(Case::new(frame, Self(P::new(&places))).stating(length.map(Value::Solved)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().iddfs().astar().bfs_ranked().bidirectional().cluster().compare_rules()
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

    /// A tile has the colour of the row that it belongs in.
    fn picture(frame: &Frame, board: &Self) -> Option<Picture> {
        let shape = frame.geometry.shape;
        let columns = usize::from(shape.columns);
        Some(text::board(shape.rows.into(), columns, |cell| {
            let tile = board.0.tile_at(cell as u8);
            let home_row = usize::from(frame.geometry.homes[tile]) / columns;
            match frame.labels[tile] {
                0 => Square::FLOOR,
                label => Square::FLOOR.block(Colour::nth(1 + home_row)).label(label),
            }
        }))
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

/// Names the usual goals that `tiles` can reach, for a board that cannot reach the chosen one.
fn note_reachable_goals(input: &mut Reader<'_>, tiles: &[u8], rows: u8, columns: u8) {
    let mut note = String::new();
    for &other in GOALS {
        if goals::is_reachable(tiles, &goals::named(other, rows, columns), columns) {
            let lead =
                if note.is_empty() { "this board is unsolvable, but not with" } else { " or" };
            note.extend([lead, " `--option goal=", other, "`"]);
        }
    }
    if !note.is_empty() {
        input.note(note);
    }
}

/// Notes, for a board that cannot reach the chosen goal, if it can reach a last board that follows.
fn note_last_board(input: &mut Reader<'_>, tiles: &[u8], rows: u8, columns: u8) {
    // No board is longer than this, so a large collection is not read twice.
    if input.peek().is_none() || input.rest().len() > 512 {
        return;
    }
    let mut ahead = input.clone();
    let is_goal = |next: Written| {
        (next.rows, next.columns) == (rows, columns)
            && goals::is_reachable(tiles, &next.tiles, columns)
    };
    if forms::read_board(&mut ahead).is_ok_and(is_goal) && ahead.peek().is_none() {
        input.note("the next board is read as a case; if it is this one's goal, put the word `goal` above it");
    }
}
