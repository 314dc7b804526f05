//! The page that steps through solutions.

use super::page::{Page, Template, script_safe};
use super::sketch::Sketcher;
use crate::place::Place;
use gamesearch::erased::{Portrait, Position, Request, Solution, best_line};
use gamesearch::{Meter, Stop};
use serde_json::json;

pub(crate) const PAGE: Template = Template {
    body: include_str!("templates/story.html"),
    style: include_str!("templates/story.css"),
    scripts: &[include_str!("templates/player.js"), include_str!("templates/story.js")],
    most_entries: 100,
};
const MOST_STEPS: usize = 5000;

/// Adds the story of a case. If a limit is reached, it holds the steps up to there.
pub(crate) fn add(
    page: &Page,
    place: &Place,
    case: &dyn Position,
    solution: &Solution,
    request: &mut Request<'_>,
    meter: &Meter<'_>,
) -> Result<(), Stop> {
    let mut goes_on = Ok(false);
    page.add(place, || {
        let story;
        (story, goes_on) = tell(&place.name, case, solution, request, meter);
        story
    });
    goes_on.map(drop)
}

/// The JSON of a story with this `name`, and whether play goes on after it.
pub(super) fn tell(
    name: &str,
    case: &dyn Position,
    solution: &Solution,
    request: &mut Request<'_>,
    meter: &Meter<'_>,
) -> (String, Result<bool, Stop>) {
    let mut sketcher = Sketcher::default();
    let mut step = |name: &str, after: &dyn Position| {
        let mut step = sketcher.json(&Portrait::of(after));
        step["move"] = name.into();
        script_safe(&step)
    };
    let [name, answer] = [name, &solution.text].map(|text| script_safe(&json!(text)));
    let (optimal, start) = (solution.optimal, step("Start", &*case.at_start(solution.start)));
    let mut story =
        format!(r#"{{"name":{name},"answer":{answer},"optimal":{optimal},"steps":[{start}"#);
    let goes_on = best_line(case, solution, MOST_STEPS, request, meter, &mut |(name, after)| {
        story.extend([",", &step(name, &**after)]);
    });
    (story + &format!(r#"],"cut":{}}}"#, *goes_on.as_ref().unwrap_or(&true)), goes_on)
}
