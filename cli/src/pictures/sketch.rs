//! A board as pieces on a ground, which is how both pages and terminals draw it.

use super::palette::Paint;
use gamesearch::erased::{Ground, Look, Portrait, Scene, Shape};
use serde_json::{Value, json};
use std::collections::HashSet;

/// A row and a column.
pub(super) type Place = (usize, usize);

pub(super) struct Piece {
    pub(super) shape: Shape,
    pub(super) paint: Paint,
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
            pieces.push(Piece { shape, paint: colour.into(), label, text, places });
        }
    }
    for shape in [Shape::Block, Shape::Disc] {
        let is_bare = |piece: &Piece| piece.shape == shape && piece.label.is_empty();
        let bare = pieces.iter().filter(|piece| is_bare(piece));
        if bare.map(|piece| piece.paint.letter).collect::<HashSet<_>>().len() > 1 {
            let bare = pieces.iter_mut().filter(|piece| is_bare(piece));
            bare.for_each(|piece| piece.text = piece.paint.letter.into());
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

/// A state as `board.js` takes it. Its ground is left out if it is that of the scene `before`.
pub(super) fn json(view: &Portrait, before: Option<&Scene>) -> Value {
    let Some(scene) = &view.scene else { return json!({ "board": view.text }) };
    let piece = |piece: Piece| {
        let Piece { shape, paint, label, text, places } = piece;
        json!([shape == Shape::Disc, paint.fill.css(), paint.ink.css(), label, text, places])
    };
    let is_written_on = |(_, look): &(Place, &Look)| look.piece.is_none() && !look.label.is_empty();
    let labels = looks(scene).filter(is_written_on).map(|(place, look)| json!([place, look.label]));
    json!({
        "board": view.text,
        "ground": Some(ground(scene)).filter(|now| before.is_none_or(|old| ground(old) != *now)),
        "pieces": pieces(scene).into_iter().map(piece).collect::<Value>(),
        "labels": labels.collect::<Value>(),
        "caption": scene.caption,
    })
}

fn ground(scene: &Scene) -> Vec<String> {
    let symbol = |look: &Look| match look.ground {
        Ground::Outside => ' ',
        Ground::Floor => '-',
        Ground::Target => '.',
        Ground::Wall => '#',
    };
    scene.rows.iter().map(|row| row.iter().map(symbol).collect()).collect()
}
