//! A self-contained page, with an entry for each of the first cases of a batch.
//!
//! All text travels as JSON, and the scripts show it as text, so none of it can become markup.

use super::palette;
use crate::place::Place;
use crate::status::Result;
use crate::{console, files, text};
use gamesearch::erased::{Durability, is_stream};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Marks a page that lacks some results.
const PARTIAL: &str = r#"<meta name="gamesearch" content="partial">"#;

/// What one kind of page adds to `templates/page.html`, `page.css` and `board.js`.
pub(crate) struct Template {
    pub(super) body: &'static str,
    pub(super) style: &'static str,
    pub(super) scripts: &'static [&'static str],
    pub(super) most_entries: usize,
}

pub(crate) struct Page {
    template: &'static Template,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    /// The JSON of each, by the order of its case.
    first: BTreeMap<(usize, usize), String>,
    /// How many cases found no place.
    left_out: usize,
}

impl Page {
    pub(crate) fn new(template: &'static Template) -> Self {
        Self { template, entries: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the JSON that `make` gives for a case, unless the page is full of earlier ones.
    pub(super) fn add(&self, place: &Place, make: impl FnOnce() -> String) {
        let entries = self.lock();
        let is_full = entries.first.len() == self.template.most_entries
            && entries.first.last_key_value().is_some_and(|(&last, _)| last < place.order);
        drop(entries);
        self.insert(place, (!is_full).then(make));
    }

    /// The entry of a case, if it is on the page.
    pub(crate) fn entry(&self, place: &Place) -> Option<String> {
        self.lock().first.get(&place.order).cloned()
    }

    /// Adds an `entry`, or counts a case that has none.
    pub(crate) fn insert(&self, place: &Place, entry: Option<String>) {
        let mut entries = self.lock();
        entries.left_out += usize::from(entry.is_none());
        entries.first.extend(entry.map(|entry| (place.order, entry)));
        if entries.first.len() > self.template.most_entries {
            entries.first.pop_last();
            entries.left_out += 1;
        }
    }

    /// Writes the page, unless it has no entry. `about` is what holds for all of them. Unless it
    /// `is_complete`, it does not replace a complete page, but goes beside it.
    pub(crate) fn write(&self, about: Value, path: &Path, is_complete: bool) -> Result<()> {
        let Entries { first, left_out } = &*self.lock();
        if first.is_empty() {
            console::note(format_args!(
                "note: {} is not written: it would be empty",
                text::shown(path)
            ));
            return Ok(());
        }
        let mut path = path.to_owned();
        if !is_complete && holds_a_complete_page(&path) {
            let kept = text::shown(&path);
            while holds_a_complete_page(&path) {
                path.set_extension("partial.html");
            }
            console::note(format_args!(
                "note: {kept} is kept, since the new page lacks some results; that is in {}",
                text::shown(&path)
            ));
        }
        let (shown, count) = (first.len(), first.len() + left_out);
        if shown < count {
            console::note(format_args!("note: the page shows the first {shown} of {count} cases"));
        }
        let [floor, wall, target] =
            [palette::FLOOR, palette::WALL, palette::TARGET].map(palette::Rgb::css);
        let colours = format!(":root {{ --floor: {floor}; --wall: {wall}; --target: {target}; }}");
        let Template { body, style, scripts, .. } = self.template;
        let html = include_str!("templates/page.html")
            .replace("{{style}}", &[&colours, include_str!("templates/page.css"), style].join("\n"))
            .replace("{{marks}}", if is_complete { "" } else { PARTIAL })
            .replace("{{body}}", &body.replace("{{player}}", include_str!("templates/player.html")))
            .replace(
                "{{script}}",
                &[&[include_str!("templates/board.js")], *scripts].concat().join("\n"),
            );
        let (before, after) = html.split_once("{{data}}").expect("a page has a place for its data");
        let opening = format!(r#"{{"about":{},"count":{count},"cases":["#, script_safe(&about));
        let entries = first.values().flat_map(|entry| [",", entry]).skip(1);
        let pieces = [before, &opening].into_iter().chain(entries).chain(["]}", after]);
        files::write_text(&path, Durability::PowerCut, pieces)
    }
}

/// Returns true if `path` is a file with something in it that is not marked as a partial page.
fn holds_a_complete_page(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = |file: File| file.take(1024).read_to_end(&mut opening);
    !is_stream(path)
        && File::open(path).and_then(read).is_ok_and(|len| len > 0)
        && !String::from_utf8_lossy(&opening).contains(PARTIAL)
}

/// JSON that cannot end the script element that holds it.
pub(super) fn script_safe(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026")
}
