//! Reading, drawing and generating levels.

use super::floor::WALL;
use super::level::{Level, Metric};
use super::{Position, Step, lurd, slc, xsb};
use crate::text::{board, grid, scaled};
use gamesearch::Random;
use gamesearch::input::{Cases, InputError, InputFile, Reader};
use gamesearch::plugin::{Case, Colour, OptionSpec, Options, Picture, Problem, Solvers, Square};

fn metric(options: &Options) -> Metric {
    if options.text("metric") == "pushes" { Metric::Pushes } else { Metric::Steps }
}

impl Position {
    /// The symbol at a place of the map.
    fn symbol(&self, level: &Level, place: usize) -> char {
        let pair = match level.map.numbers[place] {
            WALL => return level.map.symbols[place].into(),
            square if square == self.keeper => ['@', '+'],
            square if self.crates.has(square) => ['$', '*'],
            _ => [' ', '.'],
        };
        pair[usize::from(level.targets.has(level.map.numbers[place]))]
    }
}

impl Problem for Position {
    type State = Self;
    const NAME: &str = "sokoban";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("../about/sokoban.txt");
    const SAMPLE: &str = include_str!("../../samples/sokoban.in");
    const CASES: Cases = Cases::UntilEnd;
    const IS_DATA: Option<fn(&str) -> bool> = Some(xsb::has_row);
    const EXTENSIONS: &[&str] = &["xsb", "sok", "slc"];
    const MOVE_SEPARATOR: &str = "";
    const OPTIONS: &[OptionSpec] = &[OptionSpec::choice(
        "metric",
        &["pushes", "moves"],
        "what is counted: only the pushes, or every step of the keeper",
    )];

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        xsb::read(input, metric(input.options()))
    }

    fn is_whole_file(text: &str) -> bool {
        slc::is_xml(text)
    }

    fn read_file(file: &InputFile<'_>) -> Result<Vec<Case<Self>>, InputError> {
        slc::read(file, metric(file.options()))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().astar().bfs().iddfs().guided().compare_rules()
    }

    fn draw(level: &Level, position: &Self) -> String {
        let (width, places) = (level.map.width, level.map.symbols.len());
        let rows = grid(places / width, width, |place| position.symbol(level, place));
        rows.lines().flat_map(|row| [row.trim_end(), "\n"]).collect()
    }

    fn picture(level: &Level, position: &Self) -> Option<Picture> {
        let look = |place: usize| match position.symbol(level, place) {
            '#' => Square::WALL,
            '@' => Square::FLOOR.disc(Colour::Blue),
            '+' => Square::TARGET.disc(Colour::Blue),
            '$' => Square::FLOOR.block(Colour::Orange),
            '*' => Square::TARGET.block(Colour::Orange),
            '.' => Square::TARGET,
            _ if level.map.numbers[place] == WALL => Square::OUTSIDE,
            _ => Square::FLOOR,
        };
        let (width, places) = (level.map.width, level.map.symbols.len());
        Some(board(places / width, width, look))
    }

    fn name_move(level: &Level, position: &Self, step: Step) -> String {
        lurd::spell(level, position, step)
    }

    fn read_move(level: &Level, position: &Self, text: &str) -> Option<Step> {
        lurd::read(level, position, text)
    }

    fn split_moves_from(
        level: &Level,
        position: &Self,
        text: &str,
        _: &Options,
    ) -> Option<Vec<String>> {
        lurd::split(level, position, text)
    }

    /// A room with scattered walls. Its crates start on the targets and are pulled away at random,
    /// so most levels can be solved. Now and then a crate is put anywhere.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let rows = 2 + random.number(scaled(size, 2, 5)..=scaled(size, 2, 7)) as usize;
        let columns = 2 + random.number(scaled(size, 3, 6)..=scaled(size, 4, 8)) as usize;
        let is_inner = |place: &usize| {
            (1..rows - 1).contains(&(place / columns))
                && (1..columns - 1).contains(&(place % columns))
        };
        let mut floor: Vec<usize> = (0..rows * columns).filter(is_inner).collect();
        random.shuffle(&mut floor);
        floor.truncate(floor.len() - floor.len() * random.number(10..=25) / 100);
        let count = random.number(scaled(size, 1, 3).min(size / 30 + 1)..=scaled(size, 1, 5));
        let targets = &floor[1..=count as usize];
        let (mut keeper, mut crates) = (floor[0], targets.to_vec());
        for _ in 0..40 * floor.len() {
            let step = [-1, 1, -(columns as isize), columns as isize][random.index(4)];
            let [ahead, behind] = [step, -step].map(|step| keeper.wrapping_add_signed(step));
            if floor.contains(&ahead) && !crates.contains(&ahead) {
                let pulled = crates.iter_mut().find(|place| **place == behind);
                pulled.into_iter().filter(|_| random.chance(60)).for_each(|place| *place = keeper);
                keeper = ahead;
            }
        }
        let anywhere = floor[random.index(floor.len())];
        if random.chance(15) && anywhere != keeper && !crates.contains(&anywhere) {
            crates[0] = anywhere;
        }
        let symbol = |place: usize| {
            let pair = match place {
                _ if place == keeper => ['@', '+'],
                _ if crates.contains(&place) => ['$', '*'],
                _ if floor.contains(&place) => [' ', '.'],
                _ => ['#'; 2],
            };
            pair[usize::from(targets.contains(&place))]
        };
        Some(grid(rows, columns, symbol) + "\n")
    }
}
