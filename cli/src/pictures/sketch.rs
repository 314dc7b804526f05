//! A board as pieces on a ground, which is how both pages and terminals draw it.

use super::palette::Rgb;
use gamesearch::erased::{Ground, Look, Portrait, Scene, Shape};
use gamesearch::plugin::Colour;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// A row and a column.
pub(super) type Place = (usize, usize);

pub(super) struct Piece {
    pub(super) shape: Shape,
    pub(super) colour: Colour,
    pub(super) label: String,
    /// The label, or the colour's letter if nothing else distinguishes the piece.
    pub(super) text: String,
    /// In reading order.
    pub(super) places: Vec<Place>,
}

/// The pieces of a scene, in reading order.
pub(super) fn pieces(scene: &Scene) -> Vec<Piece> {
    let mut taken = HashSet::new();
    let mut pieces = Vec::new();
    for (place, look) in looks(scene) {
        if let Some((shape, colour)) = look.piece.filter(|_| taken.insert(place)) {
            let joins = shape == Shape::Block && !look.label.is_empty();
            let places = if joins { spread(scene, place, &mut taken) } else { vec![place] };
            let (label, text) = (look.label.clone(), look.label.clone());
            pieces.push(Piece { shape, colour, label, text, places });
        }
    }
    for shape in [Shape::Block, Shape::Disc] {
        let is_bare = |piece: &Piece| piece.shape == shape && piece.label.is_empty();
        let bare = pieces.iter().filter(|piece| is_bare(piece));
        if bare.map(|piece| piece.colour.letter()).collect::<HashSet<_>>().len() > 1 {
            let bare = pieces.iter_mut().filter(|piece| is_bare(piece));
            bare.for_each(|piece| piece.text = piece.colour.letter().into());
        }
    }
    pieces
}

fn looks(scene: &Scene) -> impl Iterator<Item = (Place, &Look)> {
    let rows = scene.rows.iter().enumerate();
    rows.flat_map(|(row, looks)| (0..).map(move |column| (row, column)).zip(looks))
}

/// The places of the block that starts at `first`.
fn spread(scene: &Scene, first: Place, taken: &mut HashSet<Place>) -> Vec<Place> {
    let piece_at = |(row, column): Place| {
        scene.rows.get(row)?.get(column).map(|look| (look.piece, &look.label))
    };
    let (mut places, mut next) = (vec![first], 0);
    while let Some(&(row, column)) = places.get(next) {
        next += 1;
        let (above, left) = ((row.wrapping_sub(1), column), (row, column.wrapping_sub(1)));
        let around = [above, left, (row, column + 1), (row + 1, column)].into_iter();
        places.extend(around.filter(|&at| piece_at(at) == piece_at(first) && taken.insert(at)));
    }
    places.sort_unstable();
    places
}

/// Turns the states of one board into what `board.js` takes. It leaves out what the last state had too.
#[derive(Default)]
pub(super) struct Sketcher {
    ground: Option<Value>,
    /// The number of each tile so far. A tile is the coloured ground and the sprites of a square.
    tiles: HashMap<Vec<Option<Colour>>, usize>,
}

impl Sketcher {
    pub(super) fn json(&mut self, view: &Portrait) -> Value {
        let Some(scene) = &view.scene else { return json!({ "board": view.text }) };
        let piece = |piece: Piece| {
            let (Piece { shape, label, text, places, .. }, fill) =
                (&piece, Rgb::from(piece.colour));
            json!([*shape == Shape::Disc, fill.css(), fill.ink().css(), label, text, places])
        };
        let is_written_on =
            |(_, look): &(Place, &Look)| look.piece.is_none() && !look.label.is_empty();
        let labels =
            looks(scene).filter(is_written_on).map(|(place, look)| json!([place, look.label]));
        let ground = ground(scene);
        let mut json = json!({
            "board": view.text,
            "ground": (self.ground.replace(ground.clone()).as_ref() != Some(&ground)).then_some(ground),
            "pieces": pieces(scene).into_iter().map(piece).collect::<Value>(),
            "labels": labels.collect::<Value>(),
            "caption": scene.caption,
        });
        let mut new_tiles = Vec::new();
        let mut tile = |look: &Look| self.tile(look, &mut new_tiles);
        let tiles: Vec<Vec<usize>> =
            scene.rows.iter().map(|row| row.iter().map(&mut tile).collect()).collect();
        if tiles.iter().flatten().any(|&tile| tile > 0) {
            (json["tiles"], json["newTiles"]) = (tiles.into(), new_tiles.into());
        }
        json
    }

    /// The number of a square's tile from 1, or 0 if it has none. A new one is added to `new_tiles`,
    /// as the colours of its pixels.
    fn tile(&mut self, look: &Look, new_tiles: &mut Vec<Value>) -> usize {
        let (side, tint) =
            (look.resolution().max(1), look.tint.filter(|_| look.ground != Ground::Target));
        let pixels: Vec<_> =
            (0..side * side).map(|at| look.pixel(at / side, at % side, side).or(tint)).collect();
        if pixels.iter().all(Option::is_none) {
            return 0;
        }
        let number = self.tiles.len() + 1;
        *self.tiles.entry(pixels).or_insert_with_key(|pixels| {
            new_tiles.push(
                pixels.iter().map(|pixel| pixel.map(|colour| Rgb::from(colour).css())).collect(),
            );
            number
        })
    }
}

/// The kind of each square, the colours of targets, and the thin walls.
fn ground(scene: &Scene) -> Value {
    let symbol = |look: &Look| match look.ground {
        Ground::Outside => ' ',
        Ground::Floor => '-',
        Ground::Target => '.',
        Ground::Wall => '#',
    };
    let rows: Vec<String> = scene.rows.iter().map(|row| row.iter().map(symbol).collect()).collect();
    let targets = looks(scene).filter(|(_, look)| look.ground == Ground::Target);
    let targets =
        targets.map(|(place, look)| json!([place, look.tint.map(|tint| Rgb::from(tint).css())]));
    let (columns, mut walls) = (scene.rows.iter().map(Vec::len).max().unwrap_or(0), String::new());
    for (row, column) in
        (0..=rows.len()).flat_map(|row| (0..=columns).map(move |column| (row, column)))
    {
        walls.extend(scene.has_wall_above(row, column).then(|| format!("M{column} {row}h1")));
        walls.extend(scene.has_wall_before(row, column).then(|| format!("M{column} {row}v1")));
    }
    json!({ "rows": rows, "targets": targets.collect::<Value>(), "walls": walls })
}
