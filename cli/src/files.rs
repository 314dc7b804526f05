//! Writes files so that they appear whole or not at all, and never in place of an input.

use crate::interrupt;
use crate::status::{Failure, Result};
use crate::text::shown;
use gamesearch::erased::{Durability, behind_links, is_stream, write_atomically};
use same_file::Handle;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// The path `-` stands for stdin.
pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Writes a text that is given in pieces.
pub(crate) fn write_text<'t>(
    path: &Path,
    durability: Durability,
    pieces: impl IntoIterator<Item = &'t str>,
) -> Result<()> {
    let mut pieces = pieces.into_iter();
    write(path, durability, &mut |out| pieces.try_for_each(|piece| out.write_all(piece.as_bytes())))
}

/// Writes whatever `contents` writes, and makes any missing folders.
pub(crate) fn write(
    path: &Path,
    durability: Durability,
    contents: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut write = || {
        if !path.exists() {
            behind_links(path)?.parent().map_or(Ok(()), fs::create_dir_all)?;
        }
        // A pipe may block for ever, and leaves no temporary file.
        let _no_stray_file = (!is_stream(path)).then(interrupt::delay_exit);
        write_atomically(path, durability, contents)
    };
    write().map_err(|error| Failure::io("write", path, &error))
}

/// Fails now if a file could not be written at `path` later, after long work.
pub(crate) fn ensure_writable(path: &Path) -> Result<()> {
    let try_path = || {
        let spelling = path.as_os_str().as_encoded_bytes();
        let name = path.file_name().map(|name| name.as_encoded_bytes());
        if path.is_dir() || !name.is_some_and(|name| spelling.ends_with(name)) {
            return Err(io::Error::other("it names a folder, and not a file"));
        }
        if is_stream(path) {
            return Ok(());
        }
        let target = destination(&behind_links(path)?);
        match File::options().append(true).open(&target) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => try_folder(target.parent().unwrap_or(&target)),
        }
    };
    try_path().map_err(|error| Failure::io("write", path, &error))
}

/// Fails now if files could not be written in `folder` later.
pub(crate) fn ensure_writable_folder(folder: &Path) -> Result<()> {
    try_folder(&destination(folder)).map_err(|error| Failure::io("write in", folder, &error))
}

/// Makes a nameless file in `folder`, or if that is missing, in the nearest folder above it.
fn try_folder(folder: &Path) -> io::Result<()> {
    let nearest = folder.ancestors().find(|place| place.exists());
    tempfile::tempfile_in(nearest.unwrap_or(folder)).map(drop)
}

/// One name for the file that writing to `path` would make or replace.
pub(crate) fn destination(path: &Path) -> PathBuf {
    let path = behind_links(path).and_then(std::path::absolute).unwrap_or(path.to_owned());
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = fs::canonicalize(&real).unwrap_or(real);
        }
    }
    real
}

/// Fails if writing any of `outputs` would replace one of `inputs`, or the file that stdin reads.
pub(crate) fn refuse_overwriting(
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    // A missing folder on the way, as in `new/../a.in`, would be made, and then lead to the input.
    let real = |path: &Path| match fs::canonicalize(path) {
        Err(_) if path.components().any(|part| part == Component::ParentDir) => destination(path),
        real => real.unwrap_or_default(),
    };
    let existing: HashSet<PathBuf> =
        outputs.into_iter().map(|path| real(path.as_ref())).filter(|path| path.is_file()).collect();
    if existing.is_empty() {
        return Ok(());
    }
    let clash = |input: &Path| {
        if !is_stdin(input) {
            return existing.contains(&real(input)).then(|| shown(input));
        }
        let stdin = Handle::stdin().ok()?;
        let is_read = |path: &&PathBuf| Handle::from_path(path).is_ok_and(|file| file == stdin);
        existing.iter().find(is_read).map(|path| shown(path))
    };
    match inputs.into_iter().find_map(|input| clash(input.as_ref())) {
        Some(input) => Err(Failure::new(format!("an output would overwrite the input {input}"))),
        None => Ok(()),
    }
}
