//! Boards in colour for a terminal. Brackets and letters say all that the colours do.

use super::palette::{self, Rgb};
use super::sketch::{self, Piece, Place};
use crate::console;
use crate::text::printable;
use anstyle::{Color, Style};
use gamesearch::erased::{Ground, Look, Position, Scene, Shape};
use std::collections::HashMap;
use unicode_width::UnicodeWidthStr;

/// A position for stdout: in colour if that is a terminal and the problem has a picture.
pub(crate) fn board(position: &dyn Position) -> String {
    let scene = console::has_colours(&std::io::stdout()).then(|| position.scene()).flatten();
    scene.map_or_else(|| position.draw(), |scene| sprites(&scene).unwrap_or_else(|| render(&scene)))
}

/// A scene that has sprites and nothing else, with two pixels to a character. It is scaled down to
/// fit the terminal.
fn sprites(scene: &Scene) -> Option<String> {
    let looks = || scene.rows.iter().flatten();
    let is_bare = looks().all(|look| look.piece.is_none() && look.label.is_empty());
    let finest = looks().map(Look::resolution).max().filter(|&side| side > 0 && is_bare)?;
    let columns = scene.rows.iter().map(Vec::len).max()?;
    let room = terminal_size::terminal_size().map_or(80, |(width, _)| usize::from(width.0));
    let side = finest.min(room / columns).max(1);
    let pixel = |y: usize, x: usize| {
        let look = scene.rows.get(y / side)?.get(x / side)?;
        Some(
            look.pixel(y % side, x % side, side)
                .or(look.tint)
                .map_or(palette::FLOOR, Rgb::from)
                .into(),
        )
    };
    let line = |y: usize| {
        let character = |x: usize| {
            let style = Style::new().fg_color(pixel(y, x)).bg_color(pixel(y + 1, x));
            format!("{style}{}{style:#}", if pixel(y, x).is_some() { '▀' } else { ' ' })
        };
        (0..columns * side).map(character).collect()
    };
    let lines = (0..scene.rows.len() * side).step_by(2).map(line);
    Some(lines.chain(scene.caption.lines().map(printable)).collect::<Vec<String>>().join("\n"))
}

fn render(scene: &Scene) -> String {
    let pieces = sketch::pieces(scene);
    let places = pieces.iter().flat_map(|piece| piece.places.iter().map(move |&at| (at, piece)));
    let piece_at: HashMap<Place, &Piece> = places.collect();
    let labels = scene.rows.iter().flatten().map(|look| printable(&look.label).width());
    let width = labels.fold(1, usize::max);
    let mut lines = Vec::new();
    for (row, looks) in scene.rows.iter().enumerate() {
        let square = |(column, look): (usize, &Look)| {
            let (style, ends, text) = match piece_at.get(&(row, column)) {
                Some(piece) => covered(piece, (row, column), look.ground == Ground::Target),
                None => bare(look, width),
            };
            let (text, [left, right]) = (printable(&text), ends);
            let left = if scene.has_wall_before(row, column) { '▌' } else { left };
            let right = if scene.has_wall_before(row, column + 1) { '▐' } else { right };
            let style =
                if scene.has_wall_above(row + 1, column) { style.underline() } else { style };
            let padding = " ".repeat(width.saturating_sub(text.width()));
            format!("{style}{left}{padding}{text}{right}{style:#}")
        };
        lines.push(looks.iter().enumerate().map(square).collect());
    }
    lines.extend(scene.caption.lines().map(printable));
    lines.join("\n")
}

/// A square's style, the characters at its two ends, and what stands between them.
type Cell = (Style, [char; 2], String);

fn style(ink: Rgb, fill: Rgb) -> Style {
    Color::from(ink).on(Color::from(fill))
}

fn covered(piece: &Piece, (row, column): Place, is_on_target: bool) -> Cell {
    let end = |beside: usize, bracket: char| {
        if piece.places.binary_search(&(row, beside)).is_ok() { ' ' } else { bracket }
    };
    let ends = match piece.shape {
        Shape::Block => [end(column.wrapping_sub(1), '['), end(column + 1, ']')],
        Shape::Disc => ['(', ')'],
    };
    let fill = Rgb::from(piece.colour);
    let style = style(fill.ink(), fill).bold();
    match &*piece.text {
        "" if is_on_target => (style, ends, "*".to_owned()),
        text if is_on_target => (style.underline(), ends, text.to_owned()),
        text => (style, ends, text.to_owned()),
    }
}

fn bare(look: &Look, width: usize) -> Cell {
    let tint = look.pixel(0, 0, 1).or(look.tint).map(Rgb::from);
    let (floor, wall) = (tint.unwrap_or(palette::FLOOR), tint.unwrap_or(palette::WALL));
    let (style, filler) = match look.ground {
        Ground::Outside => (Style::new(), String::new()),
        Ground::Floor => (style(floor.ink(), floor), "·".to_owned()),
        Ground::Target => {
            (style(tint.unwrap_or(palette::TARGET), palette::FLOOR).bold(), "*".to_owned())
        }
        Ground::Wall => (style(palette::FLOOR, wall), "#".repeat(width)),
    };
    (style, [' '; 2], if look.label.is_empty() { filler } else { look.label.clone() })
}
