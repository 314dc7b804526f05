//! The page that shows levels against their mechanics, and plays each distinct solution.

use super::page::{Page, Template, script_safe};
use super::sketch::Sketcher;
use super::story;
use crate::place::Place;
use crate::records::Fields;
use gamesearch::erased::{Detail, Portrait, Position, Request, Solution};
use gamesearch::{Limits, Meter};
use serde_json::json;

pub(crate) const PAGE: Template = Template {
    body: include_str!("templates/audit.html"),
    style: include_str!("templates/audit.css"),
    scripts: &[include_str!("templates/player.js"), include_str!("templates/audit.js")],
    most_entries: 500,
};

/// Adds a level with its fields, whether its par is known, and why it fails a check if it does.
pub(crate) fn add(
    page: &Page,
    place: &Place,
    case: &dyn Position,
    (fields, has_par, rejection): (&Fields, bool, Option<&str>),
    examples: &[Solution],
) {
    page.add(place, || {
        let mut level = fields.clone();
        level.remove("examples");
        let start = Sketcher::default().json(&Portrait::of(case));
        let about = json!({ "name": place.name, "title": place.title, "hasPar": has_par, "rejection": rejection, "start": start });
        // The lines are known and short, so drawing them needs no search and no limit.
        let request = &mut Request::new(Limits::new(), Detail::Moves);
        let stories = Meter::run(&Limits::new(), |meter| {
            let tell = |plan: &Solution| story::tell(&place.name, case, plan, request, meter).0;
            Ok(examples.iter().map(tell).collect::<Vec<_>>().join(","))
        });
        let [about, found] = [about, level.into()].map(|part| script_safe(&part));
        let stories = stories.into_outcome().unwrap_or_default();
        format!(r#"{{"about":{about},"found":{found},"stories":[{stories}]}}"#)
    });
}
