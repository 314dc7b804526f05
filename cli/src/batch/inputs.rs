//! Finds the inputs of a batch.

use super::order::natural_order;
use crate::console;
use crate::source::is_stdin;
use crate::status::{Failure, Result};
use crate::text::shown;
use gamesearch::erased::ErasedProblem;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const NOT_INPUTS: [&str; 4] = ["md", "ans", "out", "a"];

/// A note names this many of the files that are left out.
const MOST_NAMED: usize = 10;

pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    /// How many of the path's last components lie below what the user named.
    depth: usize,
}

impl Entry {
    /// The path below the directory that the user named, which is the same wherever that lies.
    pub(super) fn relative(&self) -> PathBuf {
        let components = self.path.components();
        let above = components.clone().count().saturating_sub(self.depth);
        if is_stdin(&self.path) { "stdin".into() } else { components.skip(above).collect() }
    }
}

/// The inputs that `paths` name. One that cannot be read is kept, to fail in its turn.
pub(crate) fn find(paths: &[PathBuf], problem: &ErasedProblem) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for path in paths.iter().cloned().chain(paths.is_empty().then(|| "-".into())) {
        if is_stdin(&path) || !path.is_dir() {
            entries.push(Entry { path, depth: 1 });
            continue;
        }
        let found = in_directory(&path, problem);
        match (found.is_empty(), paths.len()) {
            (true, 1) => {
                return Err(Failure::new(format!("there are no inputs in {}", shown(&path))));
            }
            (true, _) => {
                console::note(format_args!("note: there are no inputs in {}", shown(&path)))
            }
            _ => entries.extend(found),
        }
    }
    if entries.is_empty() { Err(Failure::new("there are no inputs")) } else { Ok(entries) }
}

fn in_directory(root: &Path, problem: &ErasedProblem) -> Vec<Entry> {
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let (mut files, mut closed_folders) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !(is_hidden(entry.path()) || entry.file_name() == gamesearch::WorkDir::OWN_FOLDER)
    };
    for found in walk.filter_entry(is_wanted) {
        match found {
            // Pipes and devices are left alone: reading them could wait for ever.
            Ok(entry) if entry.file_type().is_file() => {
                files.push(Entry { depth: entry.depth(), path: entry.into_path() })
            }
            Ok(_) => {}
            Err(error) => match Entry::from_error(&error, root) {
                entry if error.depth() > 0 && is_hidden(&entry.path) => {}
                entry if error.loop_ancestor().is_some() || entry.is_self_link() => {
                    console::note(format_args!(
                        "note: skipped {}, a link that loops",
                        shown(&entry.path)
                    ));
                }
                entry if entry.path.is_dir() => closed_folders.push(entry),
                entry => files.push(entry),
            },
        }
    }
    let ends_in = |entry: &Entry, ending: &str| {
        entry.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
    };
    let is_input = |entry: &Entry| ends_in(entry, "in") || problem.claims(&entry.path);
    files
        .retain(|entry| is_input(entry) || !NOT_INPUTS.iter().any(|ending| ends_in(entry, ending)));
    if let Some(extension) =
        files.iter().find(|entry| is_input(entry)).and_then(|entry| entry.path.extension())
    {
        let extension = extension.to_string_lossy().to_ascii_lowercase();
        note_left_out(&extension, files.extract_if(.., |entry| !is_input(entry)).collect());
    }
    files.append(&mut closed_folders);
    files.sort_unstable_by(|one, other| natural_order(&one.path, &other.path));
    files
}

fn note_left_out(extension: &str, mut files: Vec<Entry>) {
    files.sort_unstable_by(|one, other| natural_order(&one.path, &other.path));
    let mut names: Vec<_> = files.iter().take(MOST_NAMED).map(|file| shown(&file.path)).collect();
    names.extend(
        (files.len() > MOST_NAMED).then(|| format!("and {} more", files.len() - MOST_NAMED)),
    );
    if !names.is_empty() {
        console::note(format_args!(
            "note: the folder has .{extension} files, so its other files are left out: {}",
            names.join(", ")
        ));
    }
}

impl Entry {
    fn from_error(error: &walkdir::Error, root: &Path) -> Self {
        Self { path: error.path().unwrap_or(root).to_owned(), depth: error.depth() }
    }

    /// Returns true if this link leads only to other links, and never to a missing file.
    fn is_self_link(&self) -> bool {
        let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        std::iter::successors(Some(self.path.clone()), target).nth(40).is_some()
    }
}
