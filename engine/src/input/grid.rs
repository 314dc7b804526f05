//! Reads a rectangular grid of squares.

use super::error::{Quoted, Source, quoted};
use super::{InputError, Reader};
use std::fmt::Display;

/// The squares of a grid, row after row, which remember where they were read.
#[derive(Clone, Debug)]
pub struct Grid<'t> {
    source: Source<'t>,
    squares: Vec<char>,
    offsets: Vec<usize>,
}

impl<'t> Reader<'t> {
    /// `rows` lines of `columns` squares, each one of `symbols` if those are given.
    ///
    /// Unless validating, squares may have spaces between them, the grid may lie on one line, and
    /// a letter may be in the wrong case.
    ///
    /// # Errors
    ///
    /// If a row is missing or has another width, or a square is not one of the symbols.
    pub fn grid(
        &mut self,
        rows: usize,
        columns: usize,
        symbols: Option<&str>,
    ) -> Result<Grid<'t>, InputError> {
        let mut grid = Grid { source: self.source, squares: Vec::new(), offsets: Vec::new() };
        let width = |word: &str| word.chars().count();
        let in_one_word = !self.strict && self.peek().map(width) == rows.checked_mul(columns);
        let (rows, columns) = if in_one_word { (1, rows * columns) } else { (rows, columns) };
        let mut on_one_line = true;
        let mut on_own_lines = true;
        for row in 1..=rows {
            let starts_a_line = self.at_line_end();
            on_one_line &= row == 1 || !starts_a_line;
            on_own_lines &= row == 1 || starts_a_line;
            let what = format_args!("row {row} of {rows}, with {columns} squares");
            let mut found = width(self.word(what)?);
            let (start, spaced) = (self.last.start, found == 1 && columns > 1 && !self.strict);
            // On a line of its own, a row with spaces must take up the whole line.
            while spaced && !self.at_line_end() && (found < columns || !on_one_line) {
                if self.peek().map(width) != Some(1) {
                    break;
                }
                found += width(self.word(what)?);
            }
            self.last.start = start;
            if found != columns {
                let row = Quoted(&self.source.text[self.last.clone()]);
                let message = format_args!("expected {what}, found {found}: {row}");
                let error = self.source.error(self.last.clone(), message);
                let hint = "rows and columns may be swapped: the number of rows comes first";
                return Err(if found == rows { error.with_hint(hint) } else { error });
            }
            for (at, square) in self.source.text[self.last.clone()].char_indices() {
                if !square.is_ascii_whitespace() {
                    grid.push(square, start + at, symbols, self.strict)?;
                }
            }
            self.end_line()?;
        }
        if !on_one_line && !on_own_lines {
            let message = format!("expected {rows} rows on {rows} lines, or all on one");
            self.slip(grid.error_at(0, message))?;
        }
        Ok(grid)
    }
}

impl Grid<'_> {
    fn push(
        &mut self,
        square: char,
        offset: usize,
        symbols: Option<&str>,
        strict: bool,
    ) -> Result<(), InputError> {
        let spellings = [square, square.to_ascii_uppercase(), square.to_ascii_lowercase()];
        let allowed = |spelling: &&char| symbols.is_none_or(|symbols| symbols.contains(**spelling));
        let spelling = spellings[..if strict { 1 } else { 3 }].iter().find(allowed);
        self.squares.push(*spelling.unwrap_or(&square));
        self.offsets.push(offset);
        spelling.map(drop).ok_or_else(|| {
            let (symbols, square) = (symbols.unwrap_or_default(), quoted(&square.to_string()));
            self.error_at(
                self.squares.len() - 1,
                format!("expected a square (one of `{symbols}`), found {square}"),
            )
        })
    }

    /// The squares, row after row.
    pub fn squares(&self) -> &[char] {
        &self.squares
    }

    /// The indices of the squares that hold `symbol`.
    pub fn positions(&self, symbol: char) -> impl Iterator<Item = usize> {
        (0..self.squares.len()).filter(move |&index| self.squares[index] == symbol)
    }

    /// The index of the one square that holds `symbol`, which stands for `what`: a noun with
    /// no article, such as "exit".
    ///
    /// # Errors
    ///
    /// If the grid has no such square, or several.
    pub fn only(&self, symbol: char, what: impl Display) -> Result<usize, InputError> {
        let mut positions = self.positions(symbol);
        match (positions.next(), positions.next()) {
            (Some(index), None) => Ok(index),
            (None, _) => Err(self
                .error_at(0, format!("expected one {what} `{symbol}` in this grid, found none"))),
            (_, Some(second)) => {
                Err(self
                    .error_at(second, format!("expected one {what} `{symbol}`, found a second")))
            }
        }
    }

    /// An error that marks the square at `index`.
    pub fn error_at(&self, index: usize, message: impl Into<String>) -> InputError {
        let start = self.offsets.get(index).copied().unwrap_or(0);
        let width = self.source.text[start..].chars().next().map_or(0, char::len_utf8);
        self.source.error(start..start + width, message.into())
    }
}
