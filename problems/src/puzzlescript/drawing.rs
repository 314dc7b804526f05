//! Shows a board as text, and with the game's own sprites.

use super::level::code::has;
use super::program::{ObjectId, Program};
use super::state::{Level, Ready, State};
use gamesearch::plugin::{Colour, Picture, Square};

/// The symbols for cells that the legend has no glyph for. They are explained below the board.
const SPARE_SYMBOLS: [std::ops::RangeInclusive<char>; 5] =
    ['A'..='Z', '0'..='9', 'α'..='ω', 'А'..='Я', '\u{4E00}'..='\u{9FFF}'];

/// The objects of each cell from the bottom layer up, row by row.
pub(super) fn rows(level: &Level, state: &State) -> Vec<Vec<Vec<ObjectId>>> {
    level.with_state(state, |machine, Ready { code, .. }| {
        let is_there = |&object: &ObjectId| {
            machine.planes()[code.plane_of[usize::from(object)]..][..code.words]
                .iter()
                .any(|&word| word != 0)
        };
        let mut objects: Vec<ObjectId> =
            (0..code.plane_of.len() as ObjectId).filter(is_there).collect();
        objects.sort_by_key(|&object| level.program.vocabulary.layer(object));
        let cell = |cell: usize| {
            objects
                .iter()
                .copied()
                .filter(|&object| has(machine.planes(), code.plane_of[usize::from(object)], cell))
                .collect()
        };
        (0..code.height)
            .map(|row| (0..code.width).map(|column| cell(column * code.height + row)).collect())
            .collect()
    })
}

pub(super) fn picture(level: &Level, state: &State) -> Picture {
    let Program { settings, vocabulary, .. } = &*level.program;
    let ground = Square::FLOOR.ground(settings.backdrop.unwrap_or(Colour::Rgb(0, 0, 0)));
    let square = |objects: &Vec<ObjectId>| {
        objects.iter().fold(ground.clone(), |square, &object| {
            square.sprite(&vocabulary.objects[usize::from(object)].sprite)
        })
    };
    Picture::new(rows(level, state).iter().map(|row| row.iter().map(square)))
}

pub(super) fn text(level: &Level, state: &State) -> String {
    let program = &*level.program;
    let is_taken =
        |symbol: &char| program.glyphs.iter().any(|glyph| symbol.to_lowercase().eq([glyph.0]));
    let mut spare = SPARE_SYMBOLS.into_iter().flatten().filter(|symbol| !is_taken(symbol));
    let (mut board, mut key, mut symbols) =
        (String::new(), String::new(), std::collections::HashMap::new());
    for row in rows(level, state) {
        for objects in row {
            board.push(*symbols.entry(objects).or_insert_with_key(|objects| {
                glyph(program, objects).unwrap_or_else(|| {
                    let names: Vec<_> = objects
                        .iter()
                        .map(|&object| &*program.vocabulary.objects[usize::from(object)].name)
                        .collect();
                    let symbol = spare.next().unwrap_or('?');
                    key += &format!(
                        "{symbol} = {}\n",
                        if names.is_empty() { "nothing".to_owned() } else { names.join(" and ") }
                    );
                    symbol
                })
            }));
        }
        board.push('\n');
    }
    board + &key
}

/// The first glyph that stands for exactly these objects, whether or not it names the background.
fn glyph(program: &Program, objects: &[ObjectId]) -> Option<char> {
    let fits = |members: &[ObjectId]| {
        members.iter().all(|member| objects.contains(member))
            && objects
                .iter()
                .all(|object| members.contains(object) || *object == program.background)
    };
    program.glyphs.iter().find(|(_, members)| fits(members)).map(|glyph| glyph.0)
}
