//! Reads the maps of the levels.

use super::names::{Meaning, Names};
use super::source::{Fault, Line, Parsed};
use crate::puzzlescript::program::{Map, ObjectId, Thing};
use std::collections::HashMap;
use std::ops::Range;

const MOST_CELLS: usize = 1 << 17;
/// A short row is filled up, so a small file could otherwise stand for very many cells.
const MOST_CELLS_IN_ALL: usize = 1 << 24;

#[derive(Default)]
pub(super) struct Maps {
    pub(super) glyphs: Vec<(char, Vec<ObjectId>)>,
    index: HashMap<char, u16>,
    pub(super) maps: Vec<Map>,
    /// The rows of the map that is being read, and its place in the text.
    rows: Vec<Vec<u16>>,
    span: Range<usize>,
    cells_in_all: usize,
}

impl Maps {
    pub(super) fn new(names: &Names) -> Self {
        let glyphs = names.defined.iter().filter_map(|(name, meaning)| {
            let is_choice = matches!(meaning, Meaning::Thing(Thing::Property(_)));
            let symbol = name
                .text
                .chars()
                .next()
                .filter(|first| first.len_utf8() == name.text.len() && !is_choice)?;
            Some((symbol, names.selection(meaning).members))
        });
        let glyphs: Vec<_> = glyphs.collect();
        Self {
            index: glyphs.iter().map(|glyph| glyph.0).zip(0..).collect(),
            glyphs,
            ..Self::default()
        }
    }

    /// Adds a row. The first sets the width: a longer one is cut, and a shorter repeats its last glyph.
    pub(super) fn read_row(&mut self, line: &Line<'_>, names: &Names) -> Parsed<()> {
        let glyph = |(symbol, span): (char, Range<usize>)| {
            let why = match names.definition(symbol.encode_utf8(&mut [0; 4])) {
                _ if self.index.contains_key(&symbol) => return Ok(self.index[&symbol]),
                Some(_) => "is defined with `or`, so it cannot be in a map",
                None => "is not defined in the legend",
            };
            Err(Fault { span, message: format!("`{symbol}` {why}") })
        };
        let width = self.rows.first().map(Vec::len);
        let mut row: Vec<u16> =
            line.symbols().take(width.unwrap_or(usize::MAX)).map(glyph).collect::<Parsed<_>>()?;
        row.resize(width.unwrap_or(row.len()), row[row.len() - 1]);
        let head = line.head();
        self.cells_in_all += row.len();
        if row.len() * (self.rows.len() + 1) > MOST_CELLS || self.cells_in_all > MOST_CELLS_IN_ALL {
            return Err(head.fault(format!(
                "a level may have at most {MOST_CELLS} cells, and a game {MOST_CELLS_IN_ALL}"
            )));
        }
        self.span = if self.rows.is_empty() { head.span } else { self.span.start..head.span.end };
        self.rows.push(row);
        Ok(())
    }

    /// Ends the map that is being read, if there is one.
    pub(super) fn finish(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        let Some(first) = rows.first() else { return };
        let cells = (0..first.len()).flat_map(|column| rows.iter().map(move |row| row[column]));
        self.maps.push(Map { height: rows.len(), cells: cells.collect(), span: self.span.clone() });
    }
}
