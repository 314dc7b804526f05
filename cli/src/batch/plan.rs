//! What a batch will read and write, settled before any work starts.

use super::inputs::{self, Entry};
use super::mechanics::NamedMechanics;
use super::{expect, outputs, shards};
use crate::files;
use crate::records::Format;
use crate::selection::{Selection, Share};
use crate::setup::Setup;
use crate::status::{Failure, Result};
use crate::text::shown;
use std::path::PathBuf;

/// What to run on, and where results go.
pub(crate) struct Settings {
    /// Files and directories. With none, the input is stdin.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) cases: Selection,
    /// The share of the inputs to take, if not all.
    pub(crate) share: Option<Share>,
    pub(crate) format: Format,
    pub(crate) shows_stats: bool,
    pub(crate) output_dir: Option<PathBuf>,
    /// Whether to skip the inputs whose stamps show that their outputs are still the answer.
    pub(crate) resumes: bool,
    /// Where searches and finished cases are saved.
    pub(crate) work_dir: Option<PathBuf>,
    /// Whether to judge each answer against the file beside its input.
    pub(crate) expects: bool,
    /// The mechanics that the job asks about by name.
    pub(crate) mechanics: Vec<String>,
    /// One more file that the caller will write, and that must not replace an input.
    pub(crate) picture: Option<PathBuf>,
    /// Another such file. Every case must run for it, so none is taken from saved work.
    pub(crate) proof: Option<PathBuf>,
    /// Of several processes, only one prints the results.
    pub(crate) has_stdout: bool,
}

/// What all workers of a batch share.
pub(crate) struct Batch<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) settings: Settings,
    pub(crate) entries: Vec<Entry>,
    /// Whether there can be several inputs, so that results must say whose they are.
    pub(crate) is_plural: bool,
    pub(super) mechanics: NamedMechanics,
}

impl<'a> Batch<'a> {
    /// Finds the inputs, and refuses files that clash.
    pub(crate) fn new(setup: &'a Setup, settings: Settings) -> Result<Self> {
        let mut entries = inputs::find(&settings.inputs, &setup.problem)?;
        let is_plural =
            settings.inputs.len() > 1 || settings.inputs.iter().any(|path| path.is_dir());
        let paths = || entries.iter().map(|entry| entry.path.clone());
        let answers =
            || paths().filter(|_| settings.expects).filter_map(|path| expect::answer_file(&path));
        let table = setup.table.as_ref().map(|table| &table.path);
        let read = || paths().chain(answers()).chain(table.cloned());
        let extras: Vec<&PathBuf> = settings.picture.iter().chain(&settings.proof).collect();
        files::refuse_overwriting(&extras, read())?;
        extras.iter().try_for_each(|path| files::ensure_writable(path))?;
        if let [one, other] = extras[..]
            && files::destination(one) == files::destination(other)
        {
            return Err(Failure::new(format!(
                "the picture and the proof would both write {}",
                shown(one)
            )));
        }
        if let Some(folder) = &settings.output_dir {
            outputs::prepare(folder, &entries, &extras, read())?;
        }
        if let Some(share) = settings.share {
            entries = shards::take(entries, share);
        }
        let names = setup.problem.banned.iter().chain(&settings.mechanics).cloned();
        let mechanics = NamedMechanics::new(names, is_plural);
        Ok(Self { setup, settings, entries, is_plural, mechanics })
    }
}
