//! `--expect`: judges answers against the file beside their input.

use super::open_input::OpenInput;
use super::stamp::Digest;
use crate::judging::usual_comparison;
use crate::setup::Setup;
use crate::source::{self, MOST_TEXT_BYTES};
use crate::status::{Failure, Result, guarded};
use gamesearch::erased::{self, Judgement, judge};
use std::path::{Path, PathBuf};

pub(super) fn answer_file(input: &Path) -> Option<PathBuf> {
    let endings = ["ans", "out", "a"].into_iter();
    let appended = |ending: &str| {
        [input.as_os_str(), ".".as_ref(), ending.as_ref()]
            .into_iter()
            .collect::<std::ffi::OsString>()
            .into()
    };
    let mut candidates =
        endings.clone().map(|ending| input.with_extension(ending)).chain(endings.map(appended));
    candidates.find(|path: &PathBuf| path != input && path.is_file())
}

/// The digest of the answer file beside `input`.
pub(super) fn digest_of_answers(input: &Path) -> Option<Digest> {
    Digest::of_file(&answer_file(input)?).ok()
}

/// How the answers to `open` differ from the expected ones, if they do. A case with no answer is left out.
pub(super) fn difference(setup: &Setup, input: &Path, open: &OpenInput) -> Result<Option<String>> {
    let name = source::name(input);
    let missing = || Failure::new(format!("{name} has no .ans, .out or .a file beside it"));
    let file = answer_file(input).ok_or_else(missing)?;
    let expected = source::read_text(&file, MOST_TEXT_BYTES, &setup.allowance.memory)?;
    // The answers, the lines that stand in for some, and their text are each listed once.
    let bytes = 3 * size_of::<&str>() * open.cases.len() + 2 * expected.len();
    source::afford(&file, bytes as u64, &setup.allowance.memory)?;
    let mut answers = vec![None; open.cases.len()];
    for (index, kept) in open.picked.iter().zip(open.kept()) {
        answers[index] = kept.answer.as_deref();
    }
    let lines = expected.lines().filter(|line| !line.trim().is_empty());
    let output: Option<Vec<&str>> = match answers.iter().copied().collect() {
        // With a line a case, the expected line can stand in for a missing one.
        None if lines.clone().count() == answers.len() => {
            Some(answers.iter().zip(lines).map(|(answer, line)| answer.unwrap_or(line)).collect())
        }
        all => all,
    };
    let Some(output) = output else {
        // A stopped case has been reported as such, but one that `--case` left out has not.
        let why =
            format!("--expect with --case needs a line for each case in {}", source::name(&file));
        return if open.is_part() { Err(Failure::new(why)) } else { Ok(None) };
    };
    // The file was made plain as it was read, so the answers must be too.
    let output = erased::decode(output.join("\n").into_bytes(), &setup.allowance.memory);
    let output = output.map_err(|error| Failure::input(&name, error))?;
    // The answers are finished, so not even Ctrl-C should lose their verdict.
    let limits = gamesearch::Limits::new().memory(setup.allowance.memory.clone());
    let judgement = guarded(&name, || {
        judge(&open.cases, &output, &expected, usual_comparison(setup), &limits)
    })?;
    Ok(match judgement.map_err(|reason| Failure::Stopped(source::name(&file), reason))? {
        Judgement::Accepted => None,
        Judgement::Wrong(why) | Judgement::JuryFailed(why) => {
            Some(format!("{name} differs from {}: {why}", source::name(&file)))
        }
    })
}
