//! Closing squares to trap a thief (HDU 1983).
//!
//! Whatever is closed in the end must cut each route, so only the squares of one surviving route
//! need trying. Routes that share no square need a closure each, which gives a lower bound.

use crate::bits::bits;
use crate::text::{coloured, grid, scaled};
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Colour, Picture, Problem, Solvers, Square};
use gamesearch::{GameState, Move, Moves, Packing, Puzzle, Random};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;

/// A set of squares, a bit each, row after row.
type Squares = u128;

/// The closing of one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Close {
    row: u8,
    column: u8,
}

impl Move for Close {}

impl fmt::Display for Close {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "close row {}, column {}", self.row + 1, self.column + 1)
    }
}

#[derive(PartialEq)]
pub struct Museum {
    squares: Vec<char>,
    columns: u8,
    minutes: u32,
    floor: Squares,
    jewels: Squares,
    entrance: Squares,
    exit: Squares,
    first_column: Squares,
}

impl Museum {
    fn new(squares: Vec<char>, columns: u8, minutes: u32) -> Self {
        let set = |holds: &dyn Fn(usize) -> bool| {
            (0..squares.len()).filter(|&at| holds(at)).fold(0, |set, at| set | 1 << at)
        };
        let of = |symbol: char| set(&|at| squares[at] == symbol);
        Self {
            floor: set(&|at| squares[at] != '#'),
            jewels: of('J'),
            entrance: of('S'),
            exit: of('E'),
            first_column: set(&|at| at % usize::from(columns) == 0),
            squares,
            columns,
            minutes,
        }
    }

    fn around(&self, set: Squares) -> Squares {
        let sideways = (set << 1) & !self.first_column | (set & !self.first_column) >> 1;
        sideways | set << self.columns | set >> self.columns
    }

    /// The squares of a quickest escape that can be closed, and its length in minutes.
    fn escape(&self, closed: Squares) -> Option<(Squares, u32)> {
        let open = self.floor & !closed;
        // Where the thief can be by each minute: at all, and with a jewel.
        let mut reach: SmallVec<[[Squares; 2]; 32]> = SmallVec::new();
        let mut now = [self.entrance, 0];
        while now[1] & self.exit == 0 {
            reach.push(now);
            let [anyhow, rich] = now.map(|set| set | self.around(set) & open);
            now = [anyhow, rich | anyhow & self.jewels];
            if reach.len() > self.minutes as usize || reach.last() == Some(&now) {
                return None;
            }
        }
        let (mut at, mut rich, mut route) = (self.exit, true, 0);
        for before in reach.iter().rev() {
            rich &= self.around(at) & before[1] != 0;
            let from = self.around(at) & before[usize::from(rich)];
            at = from & from.wrapping_neg();
            route |= at;
        }
        Some((route & !(self.entrance | self.exit), reach.len() as u32))
    }

    fn closings(&self, set: Squares) -> impl Iterator<Item = Close> {
        bits(set).map(|at| Close { row: at / self.columns, column: at % self.columns })
    }
}

/// The squares closed so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Closed(Squares);

impl GameState for Closed {
    type Rules = Museum;
    type Move = Close;

    fn moves(&self, museum: &Museum, out: &mut Moves<Close>) {
        out.extend(museum.closings(museum.floor & !(museum.entrance | museum.exit | self.0)));
    }

    fn apply(&self, museum: &Museum, Close { row, column }: Close) -> Self {
        Self(self.0 | 1 << (row * museum.columns + column))
    }

    fn candidates(&self, museum: &Museum, out: &mut Moves<Close>) {
        out.extend(museum.closings(museum.escape(self.0).map_or(0, |(route, _)| route)));
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Puzzle for Closed {
    fn is_goal(&self, museum: &Museum) -> bool {
        museum.escape(self.0).is_none()
    }

    fn lower_bound(&self, museum: &Museum) -> u32 {
        let without_a_route = |&closed: &Squares| Some(closed | museum.escape(closed)?.0);
        std::iter::successors(without_a_route(&self.0), without_a_route).count() as u32
    }
}

impl Problem for Closed {
    type State = Self;
    const NAME: &str = "kid";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("about/kid.txt");
    const SAMPLE: &str = include_str!("../samples/kid.in");
    const CASES: Cases = Cases::Counted(10_000);

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let rows = input.number("the number of rows", input.cap(2..=8, 1..=64))?;
        let columns =
            input.number("the number of columns", input.cap(2..=8, 1..=(128 / rows).min(64)))?;
        let minutes = input.number("the minutes", 1..=u32::MAX)?;
        input.end_line()?;
        let map = input.grid(rows, columns, Some("SEJ.#"))?;
        map.only('S', "entrance")?;
        map.only('E', "exit")?;
        if map.positions('J').next().is_none() {
            return Err(map.error_at(0, "expected at least one jewel `J` in this grid, found none"));
        }
        Ok(Case::new(Museum::new(map.squares().to_vec(), columns as u8, minutes), Self(0)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().iddfs().bfs().compare_rules()
    }

    fn draw(museum: &Museum, closed: &Self) -> String {
        let columns = usize::from(museum.columns);
        let symbol = |at: usize| if closed.0 >> at & 1 == 1 { 'X' } else { museum.squares[at] };
        grid(museum.squares.len() / columns, columns, symbol)
    }

    fn picture(museum: &Museum, closed: &Self) -> Option<Picture> {
        Some(coloured(&Self::draw(museum, closed), |symbol| match symbol {
            '#' => Square::WALL,
            'X' => Square::FLOOR.disc(Colour::Red).label('X'),
            'J' => Square::FLOOR.disc(Colour::Yellow).label('J'),
            'S' => Square::FLOOR.block(Colour::Blue).label('S'),
            'E' => Square::FLOOR.block(Colour::Green).label('E'),
            _ => Square::FLOOR,
        }))
    }

    /// Mostly gives the thief about as long as his quickest escape takes, and often puts the exit
    /// beside the entrance, where more than four closures can be needed.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let [rows, columns] = [(); 2].map(|()| random.number(2..=scaled(size, 2, 8)) as usize);
        let (walls, jewels) = (random.number(0..=2) * 12, random.number(10..=90));
        let mut square = |_| {
            if random.chance(walls) {
                '#'
            } else if random.chance(jewels) {
                'J'
            } else {
                '.'
            }
        };
        let mut squares: Vec<char> = (0..rows * columns).map(&mut square).collect();
        let mut order: Vec<usize> = (0..squares.len()).collect();
        random.shuffle(&mut order);
        let touches = |at: &usize| {
            (at / columns).abs_diff(order[0] / columns)
                + (at % columns).abs_diff(order[0] % columns)
                == 1
        };
        if let Some(beside) = order.iter().position(touches).filter(|_| random.chance(40)) {
            order.swap(1, beside);
        }
        order.iter().zip(['S', 'E', 'J']).for_each(|(&at, symbol)| squares[at] = symbol);
        let museum = Museum::new(squares, columns as u8, u32::MAX);
        let quickest = museum.escape(0).map_or(4, |(_, minutes)| minutes);
        let minutes = quickest - 1
            + if random.chance(70) { random.number(0..=4) } else { random.number(0..=30) };
        Some(format!("{rows} {columns} {minutes}\n{}", Self::draw(&museum, &Self(0))))
    }
}
