//! `--output-dir` and `--resume`. Only a complete result is ever written.

use super::inputs::Entry;
use super::stamp::{Digest, Origin};
use crate::selection::Selection;
use crate::status::{Failure, Result};
use crate::text::shown;
use crate::{files, source};
use gamesearch::erased::Durability;
use serde_json::Value;
use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The folder, among the outputs, that holds their stamps and those that were set aside.
const OWN_FOLDER: &str = ".solve";

fn path(folder: &Path, entry: &Entry) -> PathBuf {
    folder.join(entry.relative()).with_extension("out")
}

/// Makes the folder, unless two files that will be written clash, or one would replace a file
/// that is `read`.
pub(super) fn prepare(
    folder: &Path,
    entries: &[Entry],
    extras: &[&PathBuf],
    read: impl Iterator<Item = PathBuf>,
) -> Result<()> {
    let real_folder = files::destination(folder);
    let extras: Vec<PathBuf> = extras.iter().map(|path| files::destination(path)).collect();
    let mut writers: HashMap<PathBuf, &Entry> = HashMap::new();
    for entry in entries {
        let output = path(&real_folder, entry);
        let may_be_elsewhere = !extras.is_empty() || output.is_symlink();
        let real = if may_be_elsewhere { files::destination(&output) } else { output };
        let is_extra = extras.contains(&real);
        let rival = match writers.insert(real, entry) {
            Some(other) => source::name(&other.path),
            None if is_extra => "the picture or proof".to_owned(),
            None => continue,
        };
        let (name, output) = (source::name(&entry.path), shown(&path(folder, entry)));
        return Err(Failure::new(format!("{rival} and {name} would both write {output}")));
    }
    files::refuse_overwriting(writers.into_keys(), read)?;
    fs::create_dir_all(folder).map_err(|error| Failure::io("create", folder, &error))?;
    files::ensure_writable_folder(folder)
}

/// The output file of one input.
pub(super) struct Output<'a> {
    folder: &'a Path,
    /// The file's path below the folder.
    name: PathBuf,
    origin: &'a Origin,
    input: Digest,
    /// The path of the input, if the output mentions it.
    mentions: Option<String>,
}

impl<'a> Output<'a> {
    /// The output of `entry`, whose text has the digest `input`.
    pub(super) fn new(
        folder: &'a Path,
        entry: &Entry,
        origin: &'a Origin,
        input: Digest,
        names_its_input: bool,
    ) -> Self {
        let mentions = names_its_input.then(|| source::name(&entry.path));
        Self { folder, name: entry.relative().with_extension("out"), origin, input, mentions }
    }

    pub(super) fn path(&self) -> PathBuf {
        self.folder.join(&self.name)
    }

    fn own_path(&self, ending: &str) -> PathBuf {
        self.folder.join(OWN_FOLDER).join(&self.name).with_extension(ending)
    }

    fn old_stamp(&self) -> Option<Value> {
        serde_json::from_slice(&fs::read(self.own_path("stamp")).ok()?).ok()
    }

    fn stamp(&self, output: Digest, accepted: Option<Digest>) -> Value {
        let mut stamp = self.origin.stamp(self.input, output);
        stamp["path"] = self.mentions.clone().into();
        stamp["accepted"] = accepted.map(|digest| digest.to_string()).into();
        stamp
    }

    /// The file for the answers to only some `cases`. It has a name of its own if the usual one holds
    /// the answers to other cases, or is about to.
    pub(super) fn for_some_cases(self, cases: Selection) -> Self {
        let is_own =
            self.old_stamp().is_some_and(|old| old["run"]["cases"] == self.origin.run["cases"]);
        let is_free = !self.path().exists() && !self.own_path("stamp").exists();
        if is_own || is_free {
            return self;
        }
        let cases =
            cases.single().map_or(cases.to_string().replace('/', "-of-"), |case| case.to_string());
        Self { name: self.name.with_extension(format!("case-{cases}.out")), ..self }
    }

    /// [`for_some_cases`](Self::for_some_cases), which also keeps other processes from taking the name.
    pub(super) fn claim(self, cases: Selection) -> Self {
        let stamp = self.own_path("stamp");
        let made = stamp.parent().map_or(Ok(()), fs::create_dir_all);
        let is_free = !self.path().exists() && made.and_then(|()| File::create_new(&stamp)).is_ok();
        if is_free { self } else { self.for_some_cases(cases) }
    }

    /// Returns true if the stamp shows that the file is the output of this run on this input, and
    /// that it was judged right against the `expected` answers, if any are given.
    pub(super) fn is_fresh(&self, expected: Option<Digest>) -> bool {
        let is_stamp_of_file = |mut old: Value| {
            if expected.is_none() && old.is_object() {
                old["accepted"] = Value::Null;
            }
            Digest::of_file(&self.path()).is_ok_and(|output| old == self.stamp(output, expected))
        };
        self.path().is_file() && self.old_stamp().is_some_and(is_stamp_of_file)
    }

    /// Writes the stamp and then the output. Neither waits for the disk: whatever a crash or a power
    /// cut leaves of them, a stamp vouches only for the right contents.
    pub(super) fn write<'t>(
        &self,
        pieces: impl Iterator<Item = &'t str> + Clone,
        accepted: Option<Digest>,
    ) -> Result<()> {
        let stamp = self.stamp(Digest::of_pieces(pieces.clone()), accepted);
        let stamp_path = self.own_path("stamp");
        files::write_text(&stamp_path, Durability::Crash, [&*stamp.to_string(), "\n"])
            .and_then(|()| files::write_text(&self.path(), Durability::Crash, pieces))
            .inspect_err(|_| {
                if !self.path().exists() {
                    self.remove_stamp(&stamp_path);
                }
            })
    }

    /// Removes a stamp, and those of the folders above it that are ours and then empty.
    fn remove_stamp(&self, stamp: &Path) {
        let _ = fs::remove_file(stamp);
        for folder in stamp.ancestors().skip(1).take_while(|&folder| folder != self.folder) {
            let _ = fs::remove_dir(folder);
        }
    }

    /// Moves a stale output out of the way, where no new one will replace it. Returns a note if
    /// there was one.
    pub(super) fn set_aside_if_stale(&self) -> Result<Option<String>> {
        let (path, aside) = (self.path(), self.own_path("stale"));
        if !path.is_file() || self.is_fresh(None) {
            return Ok(None);
        }
        let moved = aside
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::rename(&path, &aside));
        moved.map_err(|error| Failure::io("move the stale output", &path, &error))?;
        Ok(Some(format!(
            "note: {} is not the answer any more, and is now {}\n",
            shown(&path),
            shown(&aside)
        )))
    }
}
