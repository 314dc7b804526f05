//! Lists that may be too long to hold as text.
//!
//! Their items are made as they are written, and the writing keeps to the limits.

use gamesearch::erased::catch_panic;
use gamesearch::{Meter, Reason, Stop};
use serde_json::Value;

/// The limits are checked, and the text passed on, after this many items. So a shorter list is
/// always written whole.
const STRETCH: usize = 1024;

/// What sets the lines below a row of a table apart from the rows.
pub(crate) const INDENT: &str = "            ";

pub(crate) struct List {
    /// The field of a record that holds it.
    pub(crate) field: &'static str,
    pub(crate) len: usize,
    pub(crate) item: Box<dyn Fn(usize) -> Value>,
}

impl List {
    pub(crate) fn of<T: Clone + Into<Value> + 'static>(field: &'static str, items: Vec<T>) -> Self {
        Self { field, len: items.len(), item: Box::new(move |index| items[index].clone().into()) }
    }
}

/// How the default format shows a list.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    Hidden,
    /// Each item is a line.
    Lines,
    /// All items are one line, with this between them. So they are in a CSV cell.
    Joined(&'static str),
    /// All items are one indented line, after this label.
    Labelled(&'static str),
    /// Each item is some indented lines, below this label.
    Boards(&'static str),
}

impl Layout {
    /// The layout of a solution, given what its problem puts between two moves.
    pub(crate) fn of_moves(separator: &'static str) -> Self {
        if separator == "\n" { Self::Lines } else { Self::Joined(separator) }
    }
}

/// What is missing from a result, and why.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Gap {
    #[error("the answer is proved, but not all of its moves were found: {0}")]
    Moves(Reason),
    #[error("the answer is proved, but the page lacks the end of its line: {0}")]
    Page(Reason),
    #[error("the plan stands, but the search for a better one was cancelled")]
    BetterPlan,
    #[error("the answer stands, but no proof of it is saved: {cause}")]
    Proof { reason: Reason, cause: String },
    #[error("the answer is proved, but `{field}` ends after {written} of {len} items: {reason}")]
    Items { field: &'static str, written: usize, len: usize, reason: Reason },
    #[error("{what} unknown: {reason}")]
    Questions { what: String, reason: Reason },
    /// The main answer is missing, though others are there.
    #[error("{0}")]
    Answer(Stop),
    #[error("`{field}` is not complete: the plugin panicked: {panic}")]
    Panic { field: &'static str, panic: String },
}

/// Text on its way out.
pub(crate) struct Sink<'a> {
    pub(crate) text: String,
    meter: &'a Meter<'a>,
    /// Takes the text so far, if it can be printed now.
    drain: &'a dyn Fn(&mut String),
    /// Why a list was cut short, if one was.
    pub(crate) gap: Option<Gap>,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(meter: &'a Meter<'a>, drain: &'a dyn Fn(&mut String)) -> Self {
        Self { text: String::new(), meter, drain, gap: None }
    }

    /// Has `add` write each item of `list`, given its index, as far as the limits allow.
    pub(crate) fn write(&mut self, list: &List, mut add: impl FnMut(&mut String, usize, &Value)) {
        let List { field, len, .. } = *list;
        for written in (0..len).step_by(STRETCH) {
            if written > 0 {
                (self.drain)(&mut self.text);
                if let Err(reason) = self.meter.check() {
                    self.gap = Some(Gap::Items { field, written, len, reason });
                    return;
                }
            }
            let stretch = written..len.min(written + STRETCH);
            let write =
                || stretch.for_each(|index| add(&mut self.text, index, &(list.item)(index)));
            if let Err(panic) = catch_panic(write) {
                self.gap = Some(Gap::Panic { field, panic });
                return;
            }
        }
    }
}
