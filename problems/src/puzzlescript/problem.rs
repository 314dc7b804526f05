//! Reading, drawing and generating games.

use super::state::Level;
use super::{Motion, State, drawing, text};
use crate::text::{grid, scaled};
use gamesearch::Random;
use gamesearch::input::{Cases, InputError, InputFile};
use gamesearch::plugin::{Case, Options, Picture, Problem, Solvers};
use std::sync::Arc;

impl Problem for State {
    type State = Self;
    const NAME: &str = "puzzlescript";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("../about/puzzlescript.txt");
    const SAMPLE: &str = include_str!("../../samples/puzzlescript.in");
    const CASES: Cases = Cases::WholeFile;
    const MOST_BYTES: u64 = 4 << 20;

    fn recognises(text: &str) -> bool {
        text::has_sections(text)
    }

    fn read_file(file: &InputFile<'_>) -> Result<Vec<Case<Self>>, InputError> {
        let (program, maps) = text::read(file.text())
            .map_err(|text::Fault { span, message }| file.error_in(span, message))?;
        let program = Arc::new(program);
        let case = |map: super::program::Map| {
            let span = map.span.clone();
            file.afford(0).map(|()| {
                Case::new(Level::new(Arc::clone(&program), map), Self::default()).spanning(span)
            })
        };
        maps.into_iter().map(case).collect()
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs().guided().mechanics()
    }

    fn draw(level: &Level, state: &Self) -> String {
        drawing::text(level, state)
    }

    fn picture(level: &Level, state: &Self) -> Option<Picture> {
        Some(drawing::picture(level, state))
    }

    /// Other tools write a solution as one word, such as `RRULA`.
    fn split_moves(text: &str, _: &Options) -> Option<Vec<String>> {
        let key = |letter: char| {
            Motion::NAMES.into_iter().find(|name| name.starts_with(letter.to_ascii_lowercase()))
        };
        let keys = |word: &str| {
            let keys: Option<Vec<String>> =
                word.chars().map(|letter| key(letter).map(str::to_owned)).collect();
            keys.unwrap_or_else(|| vec![word.to_owned()])
        };
        Some(text.split([' ', '\t', '\r', '\n', ',']).flat_map(keys).collect())
    }

    /// The game of the sample, with one random level.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let (rows, columns) = (scaled(size, 2, 6) as usize, scaled(size, 3, 8) as usize);
        let mut cells: Vec<char> =
            (0..rows * columns).map(|_| if random.chance(15) { '#' } else { '.' }).collect();
        for symbol in "PFH".chars().chain("FH".chars().filter(|_| size > 50)) {
            let free: Vec<usize> =
                (0..cells.len()).filter(|&cell| ".#".contains(cells[cell])).collect();
            cells[free[random.index(free.len())]] = symbol;
        }
        let (game, _) = Self::SAMPLE.split_once("LEVELS\n")?;
        Some(format!("{game}LEVELS\n\n{}", grid(rows, columns, |cell| cells[cell])))
    }
}
