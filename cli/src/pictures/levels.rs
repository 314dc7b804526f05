//! The page that shows and ranks the levels of a collection.

use super::page::{Page, Template, script_safe};
use super::sketch::Sketcher;
use crate::place::Place;
use crate::records::Fields;
use gamesearch::Stop;
use gamesearch::erased::{Analysed, NodeClass, Portrait, Position};
use serde_json::json;

pub(crate) const PAGE: Template = Template {
    body: include_str!("templates/levels.html"),
    style: include_str!("templates/levels.css"),
    scripts: &[include_str!("templates/levels.js")],
    most_entries: 2000,
};
/// A plot has no room for more bars.
const MOST_BARS: usize = 120;

/// Adds a level with its measures, or with the reason why it has none.
pub(crate) fn add(
    page: &Page,
    place: &Place,
    case: &dyn Position,
    result: Result<(&Fields, &Analysed), &Stop>,
) {
    page.add(place, || {
        let mut level = match result {
            Ok((measures, analysed)) => {
                let layers = analysed.census.layers();
                let bars = layers.chunks(layers.len().div_ceil(MOST_BARS).max(1));
                json!({
                    "status": status(analysed.start),
                    "measures": measures,
                    "bars": bars.map(|layers| layers.iter().max()).collect::<Vec<_>>(),
                    "hardest": analysed.hardest_states.first().map(|view| Sketcher::default().json(view)),
                })
            }
            Err(stop) => json!({ "status": "unknown", "reason": stop.to_string() }),
        };
        if level["measures"]["shortest"].is_u64() {
            // Of several starts, the first may be a dead end.
            level["status"] = status(NodeClass::Open).into();
        }
        level["name"] = place.name.as_str().into();
        level["title"] = place.title.as_deref().into();
        level["start"] = Sketcher::default().json(&Portrait::of(case));
        script_safe(&level)
    });
}

fn status(start: NodeClass) -> &'static str {
    match start {
        NodeClass::Open | NodeClass::Goal => "solvable",
        NodeClass::DeadEnd => "unsolvable",
        NodeClass::Won => "first player wins",
        NodeClass::Lost => "second player wins",
        NodeClass::Drawn => "draw",
    }
}
