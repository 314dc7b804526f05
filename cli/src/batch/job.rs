//! What a batch does with each case, and what comes of it.

use crate::lists::{Gap, Layout, List};
use crate::pictures::page::Page;
use crate::place::Place;
use crate::records::Fields;
use crate::selection::Indices;
use crate::status::Result;
use gamesearch::erased::{InputCase, Position, Request};
use gamesearch::{Meter, Stop};

/// What a job made of one case.
#[derive(Default)]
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
    /// Why the case fails a check, if it does.
    pub(crate) rejection: Option<String>,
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

    /// The page that the job draws the cases on, if it has one.
    fn page(&self) -> Option<&Page>;

    /// Returns true if the job may reject a case.
    fn has_checks(&self) -> bool {
        false
    }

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

    /// The column headings, if the job prints rows. The rows then name their inputs themselves.
    fn column_headings(&self) -> Option<String> {
        None
    }

    /// What a stopped case prints in the default format.
    fn unknown(&self, _place: &Place) -> String {
        "UNKNOWN".to_owned()
    }
}
