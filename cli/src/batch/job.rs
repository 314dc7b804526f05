//! What a batch does with each case, and what comes of it.

use crate::lists::{Gap, Layout, List};
use crate::records::Fields;
use crate::selection::Indices;
use crate::status::Result;
use gamesearch::erased::{InputCase, Position, Request};
use gamesearch::{Meter, Stop};

/// What a job made of one case.
pub(crate) struct Done {
    /// The judge's answer, for `--expect`.
    pub(crate) answer: String,
    /// What the default format prints before the lists, with no final newline.
    pub(crate) text: String,
    pub(crate) fields: Fields,
    /// The fields that may be long, each with its place in the default format.
    pub(crate) lists: Vec<(List, Layout)>,
    pub(crate) gap: Option<Gap>,
    /// A word on the result, for stderr.
    pub(crate) note: Option<String>,
    /// A doubt about the input that the result raises.
    pub(crate) doubt: Option<String>,
}

/// Which case of which input.
pub(crate) struct Place {
    /// The input's position in the batch, and the case's in the input.
    pub(crate) order: (usize, usize),
    /// The input's name, with the case's title, and its number if there are several.
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    /// Whether the input has other cases too.
    pub(crate) is_one_of_many: bool,
}

/// What is done with each case.
pub(crate) trait Job: Sync {
    /// The job's own fields, with the values that they have when a case gives no result.
    fn blank(&self) -> Fields;

    fn request(&self) -> Request<'static>;

    /// The job's name, and those of its settings that change its output.
    fn signature(&self) -> Fields;

    /// Is called for the input at this position in the batch, before its `picked` cases run.
    fn opened(&self, input: usize, text: &str, cases: &[InputCase], picked: Indices) -> Result<()>;

    /// Returns true if the job draws the cases on a page.
    fn has_page(&self) -> bool;

    /// Runs the job on one case. All of that work must keep to `meter`.
    fn run(
        &self,
        place: &Place,
        case: &dyn Position,
        request: &mut Request<'_>,
        meter: &Meter<'_>,
    ) -> Result<Done, Stop>;

    /// The lists that a result may have, in order, each as it is laid out unless it is hidden.
    fn lists(&self) -> Vec<(&'static str, Layout)>;

    /// What a case that has run adds to the job's picture, to be saved with its result.
    fn picture(&self, _place: &Place) -> Option<String> {
        None
    }

    /// Restores the saved picture of a case that an earlier run has finished.
    fn restore_picture(&self, _place: &Place, _picture: Option<String>) {}

    /// The column headings, if the job prints rows. The rows then name their inputs themselves.
    fn column_headings(&self) -> Option<String> {
        None
    }

    /// What a stopped case prints in the default format.
    fn unknown(&self, _place: &Place) -> String {
        "UNKNOWN".to_owned()
    }
}
