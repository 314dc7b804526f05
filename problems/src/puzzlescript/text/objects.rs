//! Reads the objects with their sprites, and the collision layers.

use super::names::{Meaning, Names};
use super::prelude::colours;
use super::source::{Parsed, Word, is_name_letter};
use crate::puzzlescript::program::{Layer, Object, ObjectId, Settings, Thing};
use gamesearch::plugin::{Colour, Sprite};

const MOST_OBJECTS: usize = 2048;
const MOST_LAYERS: usize = 512;
const MOST_COLOURS: usize = 10;
const SIDE: usize = 5;
const NO_LAYER: Layer = Layer::MAX;

/// The object that is being read.
struct Draft {
    name: Word,
    colours: Vec<Option<Colour>>,
    rows: Vec<Vec<Option<Colour>>>,
}

#[derive(Default)]
pub(super) struct Objects(Option<Draft>);

impl Objects {
    /// Reads a line of names, of colours or of a sprite.
    pub(super) fn read(
        &mut self,
        words: &[Word],
        settings: &Settings,
        names: &mut Names,
    ) -> Parsed<()> {
        let is_pixel = |symbol: char| symbol == '.' || symbol.is_ascii_digit();
        match &mut self.0 {
            Some(draft) if draft.colours.is_empty() => {
                words.iter().try_for_each(|word| {
                    colours(word, settings).map(|more| draft.colours.extend(more))
                })?;
                if draft.colours.len() > MOST_COLOURS {
                    return Err(words[words.len() - 1]
                        .fault(format!("an object has at most {MOST_COLOURS} colours")));
                }
            }
            Some(draft)
                if draft.rows.get(SIDE - 1).is_none_or(|last| last.len() < SIDE)
                    && (!draft.rows.is_empty() || words[0].text.starts_with(is_pixel)) =>
            {
                let mut row = Vec::new();
                for (word, symbol) in words
                    .iter()
                    .flat_map(|word| word.text.chars().map(move |symbol| (word, symbol)))
                    .take(SIDE)
                {
                    row.push(
                        match symbol.to_digit(10).map(|digit| draft.colours.get(digit as usize)) {
                            Some(Some(&colour)) => colour,
                            Some(None) => {
                                return Err(word.fault(format!(
                                    "the object has no colour {symbol}; they count from 0"
                                )));
                            }
                            None if symbol == '.' => None,
                            None => {
                                return Err(
                                    word.instead_of("a row of the sprite, with digits and dots")
                                );
                            }
                        },
                    );
                }
                draft.rows.push(row);
            }
            _ => self.begin(words, names)?,
        }
        Ok(())
    }

    fn begin(&mut self, words: &[Word], names: &mut Names) -> Parsed<()> {
        self.finish(names)?;
        let len = words[0].text.find(|symbol| !is_name_letter(symbol));
        let (name, tail) = words[0].split_at(len.unwrap_or(words[0].text.len()));
        // A line that begins with no name, such as a sprite's row that is out of place, is skipped.
        if name.text.is_empty() {
            return Ok(());
        }
        let id = names.vocabulary.objects.len();
        if id == MOST_OBJECTS {
            return Err(name.fault(format!("a game may have at most {MOST_OBJECTS} objects")));
        }
        [&name, &tail]
            .into_iter()
            .filter(|word| !word.text.is_empty())
            .chain(&words[1..])
            .try_for_each(|word| {
                names.define(word, Meaning::Thing(Thing::Object(id as ObjectId)))
            })?;
        self.0 = Some(Draft { name, colours: Vec::new(), rows: Vec::new() });
        Ok(())
    }

    /// Ends the object that is being read, if there is one.
    pub(super) fn finish(&mut self, names: &mut Names) -> Parsed<()> {
        let Some(Draft { name, colours, mut rows }) = self.0.take() else { return Ok(()) };
        let &first = colours.first().ok_or_else(|| name.lacks("a line of colours"))?;
        rows.resize(SIDE, vec![first.filter(|_| rows.is_empty()); SIDE]);
        names.vocabulary.objects.push(Object {
            name: name.text,
            layer: NO_LAYER,
            sprite: Sprite::new(rows),
        });
        Ok(())
    }
}

/// Reads one collision layer. An object that is listed twice belongs to the later one.
pub(super) fn read_layer(words: &[Word], names: &mut Names) -> Parsed<()> {
    let layer = names.vocabulary.layers;
    if layer == MOST_LAYERS {
        return Err(words[0].fault(format!("a game may have at most {MOST_LAYERS} layers")));
    }
    let listed: Vec<&Word> = words.iter().filter(|word| word.text != ",").collect();
    for &word in &listed {
        let selection = names.selection(names.meaning(word)?);
        if !word.is_name() {
            return Err(word.instead_of("a name with only letters, digits and `_`"));
        }
        if selection.needs_all {
            return Err(word.fault("a name that is defined with `and` cannot be in one layer"));
        }
        if word.text == "background" && listed.iter().any(|other| other.text != word.text) {
            return Err(word.fault("the background must be in a layer by itself"));
        }
        for object in selection.members {
            names.vocabulary.objects[usize::from(object)].layer = layer as Layer;
        }
    }
    names.vocabulary.layers += 1;
    Ok(())
}

/// Checks that every object has a layer, and that the objects of each aggregate fit in one cell.
pub(super) fn check_layers(names: &Names) -> Parsed<()> {
    let vocabulary = &names.vocabulary;
    for (name, meaning) in &names.defined {
        match meaning {
            Meaning::Thing(Thing::Object(object)) if vocabulary.layer(*object) == NO_LAYER => {
                return Err(name.fault(format!("`{}` is in no collision layer", name.shown())));
            }
            Meaning::Aggregate(members) => {
                let mut is_taken = vec![false; vocabulary.layers];
                if members.iter().any(|&member| {
                    std::mem::replace(&mut is_taken[usize::from(vocabulary.layer(member))], true)
                }) {
                    return Err(name.fault(
                        "two of these objects are in one layer, so they cannot share a cell",
                    ));
                }
            }
            Meaning::Thing(_) => {}
        }
    }
    Ok(())
}
