//! Makes a level of its rows, in whatever format they were written.

use super::floor::{Floor, Square, WALL};
use super::level::{Level, Map, Metric};
use super::symmetry::Symmetry;
use super::{Position, run_length};
use gamesearch::plugin::Case;
use std::sync::OnceLock;

/// The most rows, and the most columns. Distances then fit 16 bits.
pub(super) const MOST_SIDE: usize = 128;
const SYMBOLS: &str = "#@+$*. -_";
/// What `.sok` files may write for a keeper and a crate, off a target and on one.
const LETTERS: [(char, u8); 4] = [('p', b'@'), ('P', b'+'), ('b', b'$'), ('B', b'*')];

/// The usual symbol for a square, if `symbol` is one.
pub(super) fn usual(symbol: char) -> Option<u8> {
    match symbol {
        '-' | '_' => Some(b' '),
        '#' | '@' | '+' | '$' | '*' | '.' | ' ' => Some(symbol as u8),
        _ => LETTERS.iter().find(|letter| letter.0 == symbol).map(|letter| letter.1),
    }
}

/// What is wrong with a level, and where.
pub(super) struct Fault {
    /// The line, by the order in which the lines were [added](Drawing::add_line).
    pub(super) line: usize,
    /// The character in that line, from 0.
    pub(super) index: usize,
    pub(super) message: String,
    pub(super) hint: Option<&'static str>,
}

impl Fault {
    fn with_hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }
}

/// The rows of a level as they were written.
#[derive(Default)]
pub(super) struct Drawing {
    rows: Vec<Row>,
    lines: usize,
}

struct Row {
    line: usize,
    /// Each square's index in the line, and its symbol.
    squares: Vec<(usize, char)>,
}

impl Drawing {
    /// Adds a line, which may be run-length coded and hold several rows.
    pub(super) fn add_line(&mut self, text: &str) -> Result<(), Fault> {
        let line = self.lines;
        self.lines += 1;
        let fault = |index: usize, message: String| Fault { line, index, message, hint: None };
        let symbols = run_length::expand(text, MOST_SIDE * (MOST_SIDE + 1))
            .map_err(|(index, message)| fault(index, message.to_owned()))?;
        let symbols =
            symbols.strip_suffix(&[(text.len().saturating_sub(1), '|')]).unwrap_or(&symbols);
        for row in symbols.split(|&(_, symbol)| symbol == '|') {
            if let Some(&(index, symbol)) = row.iter().find(|square| usual(square.1).is_none()) {
                let message = format!("expected a square (one of `{SYMBOLS}`), found {symbol:?}");
                let hint = "a tab has no fixed width: write a space or `-` for each square";
                return Err(Fault {
                    hint: (symbol == '\t').then_some(hint),
                    ..fault(index, message)
                });
            }
            self.rows.push(Row { line, squares: row.to_vec() });
            if self.rows.len() > MOST_SIDE || row.len() > MOST_SIDE {
                let message = format!("expected at most {MOST_SIDE} rows and {MOST_SIDE} columns");
                return Err(self.fault(self.rows.len() - 1, MOST_SIDE, message));
            }
        }
        Ok(())
    }

    pub(super) fn has_keeper(&self) -> bool {
        self.find("@+pP").is_some()
    }

    /// The row and column of the first square that was written as one of `symbols`.
    fn find(&self, symbols: &str) -> Option<(usize, usize)> {
        let column = |row: &Row| row.squares.iter().position(|square| symbols.contains(square.1));
        self.rows.iter().enumerate().find_map(|(index, row)| Some((index, column(row)?)))
    }

    fn fault(&self, row: usize, column: usize, message: impl Into<String>) -> Fault {
        let Row { line, squares } = &self.rows[row];
        let index = squares.get(column).or(squares.last()).map_or(0, |square| square.0);
        Fault { line: *line, index, message: message.into(), hint: None }
    }

    /// The level, which must have a row. What the keeper cannot reach is decoration, except
    /// `in_old_table`, where a crate out of reach makes the level unsolvable.
    pub(super) fn case(&self, metric: Metric, in_old_table: bool) -> Result<Case<Position>, Fault> {
        let width = self.rows.iter().map(|row| row.squares.len()).fold(1, usize::max);
        let symbol = |row: &Row, column: usize| usual(row.squares.get(column)?.1);
        let symbols: Vec<u8> = (self.rows.iter())
            .flat_map(|row| (0..width).map(move |column| symbol(row, column).unwrap_or(b' ')))
            .collect();
        let places = |wanted: &'static [u8]| {
            symbols.iter().enumerate().filter(|(_, symbol)| wanted.contains(symbol)).map(|at| at.0)
        };
        let fault = |place: usize, message: &str| self.fault(place / width, place % width, message);
        let may_be_cut = "a blank line or a note ends a level, so none may stand inside it";

        let keeper = match places(b"@+").collect::<Vec<_>>()[..] {
            [keeper] => keeper,
            [] => {
                let fault = fault(0, "expected a keeper `@` in this level, found none");
                return Err(fault.with_hint(may_be_cut));
            }
            [_, second, ..] => {
                let fault = fault(second, "expected one keeper `@`, found a second");
                return Err(fault.with_hint("put a blank line or a title between two levels"));
            }
        };
        let numbers = number_floor(&symbols, width, keeper).map_err(|place| {
            fault(place, "the wall is open: the keeper can walk out here").with_hint(may_be_cut)
        })?;
        let inside = |wanted| places(wanted).filter(|&place| numbers[place] != WALL);
        let (crate_count, target_count) = (inside(b"$*").count(), inside(b".*+").count());
        if crate_count > places(b".*+").count() {
            let message = format!(
                "there are more crates ({crate_count}) than targets ({})",
                places(b".*+").count()
            );
            return Err(fault(inside(b"$").next_back().unwrap_or(0), &message));
        }
        let has_spare_targets = crate_count < target_count;
        if let Some((row, column)) = self.find("B").filter(|_| has_spare_targets && !in_old_table)
            && self.find("@+").is_some()
            && self.find("b$").is_none()
        {
            let message =
                "`B` is a crate on a target in `.sok` files, but here it may be a loose one";
            let hint = "write `$` for a loose crate, and `*` for one on a target";
            return Err(self.fault(row, column, message).with_hint(hint));
        }

        let floor = Floor::new(&numbers, width);
        let [crates, targets] = [&b"$*"[..], b".*+"]
            .map(|wanted| floor.set_of(inside(wanted).map(|place| numbers[place])));
        let is_outside = |place: usize| numbers[place] == WALL;
        let has_stray_crate =
            crate_count > target_count || (in_old_table && places(b"$").any(is_outside));
        let has_decoration = places(b"$*.").any(is_outside);
        let start = Position { crates: crates.clone(), keeper: numbers[keeper] };
        let level = Level {
            symmetries: Symmetry::all(&numbers, width, [&targets, &crates]),
            map: Map { width, symbols, numbers },
            metric,
            floor,
            targets,
            has_stray_crate,
            has_spare_targets,
            start: (crates, start.keeper),
            bound: OnceLock::new(),
            packing_order: OnceLock::new(),
        };
        let case = Case::new(level, start);
        Ok(match has_decoration {
            true => case
                .noting("the crates and targets that are walled off from the keeper are left out"),
            false => case,
        })
    }
}

/// Numbers the places that the keeper could walk to, or gives one of them that is on the rim.
fn number_floor(symbols: &[u8], width: usize, keeper: usize) -> Result<Vec<Square>, usize> {
    let mut is_floor = vec![false; symbols.len()];
    let mut queue = std::collections::VecDeque::from([keeper]);
    while let Some(place) = queue.pop_front() {
        if symbols[place] == b'#' || std::mem::replace(&mut is_floor[place], true) {
            continue;
        }
        let is_at_side = [0, width - 1].contains(&(place % width));
        if is_at_side || place < width || place + width >= symbols.len() {
            return Err(place);
        }
        queue.extend([place - 1, place - width, place + 1, place + width]);
    }
    let mut count = 0;
    let number = |is_floor: bool| {
        count += Square::from(is_floor);
        if is_floor { count } else { WALL }
    };
    Ok(is_floor.into_iter().map(number).collect())
}
