//! Reads one file, or stdin, without trusting its size or its contents.

use crate::console;
pub(crate) use crate::files::is_stdin;
use crate::interrupt;
use crate::setup::Setup;
use crate::status::{Failure, Result, guarded};
use crate::text::shown;
use gamesearch::erased::{self, InputCase, case_name};
use gamesearch::{MemoryBudget, Reason};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The most that an answer, an output or a list of moves may hold.
pub(crate) const MOST_TEXT_BYTES: u64 = 256 << 20;
const FIRST_PIECE: u64 = 8 << 10;
const PIECE: u64 = 4 << 20;

pub(crate) fn name(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { shown(path) }
}

/// The bytes of a file. Of a binary file it reads only enough for the decoder to refuse it.
///
/// Waiting for bytes is not the work of this process, so no time limit applies to it.
pub(crate) fn read_bytes(path: &Path, most: u64, memory: &MemoryBudget) -> Result<Vec<u8>> {
    if !is_stdin(path) && path.metadata().is_ok_and(|metadata| metadata.is_file()) {
        return read_to_end(path, most, memory);
    }
    // A pipe or a terminal may block for ever, so it is left to a thread that can be abandoned.
    let (sender, receiver) = mpsc::channel();
    let (own_path, own_memory) = (path.to_owned(), memory.clone());
    let read = move || sender.send(read_to_end(&own_path, most, &own_memory));
    std::thread::Builder::new().spawn(read).map_err(|error| Failure::io("read", path, &error))?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(bytes) => return bytes,
            Err(RecvTimeoutError::Timeout) if !interrupt::cancel().is_cancelled() => {}
            Err(_) => return Err(Failure::Stopped(name(path), Reason::Cancelled)),
        }
    }
}

fn read_to_end(path: &Path, most: u64, memory: &MemoryBudget) -> Result<Vec<u8>> {
    let failed = |error: io::Error| Failure::io("read", path, &error);
    let too_large = || {
        Failure::new(format!(
            "{} is too large: the limit is {}",
            name(path),
            bytesize::ByteSize(most)
        ))
    };
    let (mut stream, size): (Box<dyn Read>, u64) = if is_stdin(path) {
        if io::stdin().is_terminal() {
            console::note("reading stdin; end it with Ctrl-D, or name a file");
        }
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        (Box::new(file), size)
    };
    let mut bytes = Vec::with_capacity(size.min(FIRST_PIECE) as usize + 1);
    let mut piece = FIRST_PIECE;
    while stream.by_ref().take(piece).read_to_end(&mut bytes).map_err(failed)? as u64 == piece {
        if piece == FIRST_PIECE && erased::looks_binary(&bytes) {
            break;
        }
        if size.max(bytes.len() as u64) > most {
            return Err(too_large());
        }
        if interrupt::cancel().is_cancelled() {
            return Err(Failure::Stopped(name(path), Reason::Cancelled));
        }
        piece = PIECE;
        afford(path, size.saturating_sub(bytes.len() as u64).max(PIECE), memory)?;
    }
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}

/// Fails unless the memory limit has room for `bytes` more, which the file at `path` calls for.
pub(crate) fn afford(path: &Path, bytes: u64, memory: &MemoryBudget) -> Result<()> {
    if bytes < FIRST_PIECE || erased::has_room(memory, bytes) {
        return Ok(());
    }
    Err(Failure::Stopped(name(path), Reason::Memory))
}

/// The text of a file, however it was saved.
pub(crate) fn read_text(path: &Path, most: u64, memory: &MemoryBudget) -> Result<String> {
    erased::decode(read_bytes(path, most, memory)?, memory)
        .map_err(|error| Failure::input(&name(path), error))
}

/// A problem's input. Stdin is read once and kept, as it cannot be read again.
pub(crate) fn with_input_text<T>(
    path: &Path,
    setup: &Setup,
    work: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    static STDIN: OnceLock<Result<String>> = OnceLock::new();
    let (problem, memory) = (&setup.problem, &setup.allowance.memory);
    let read = || {
        let bytes = read_bytes(path, problem.most_bytes, memory)?;
        problem.decode(bytes, memory).map_err(|error| Failure::input(&name(path), error))
    };
    if is_stdin(path) {
        work(STDIN.get_or_init(read).as_ref().map_err(Clone::clone)?)
    } else {
        work(&read()?)
    }
}

/// The cases of the input `name`, whose `text` came from `path` if it has one.
pub(crate) fn parse(
    (name, path): (&str, Option<&Path>),
    text: &str,
    setup: &Setup,
) -> Result<Vec<InputCase>> {
    let path = path.filter(|path| !is_stdin(path));
    guarded(name, || setup.problem.read(text, path, &setup.allowance.limits))?
        .map_err(|error| Failure::input(name, error))
}

pub(crate) fn load(path: &Path, setup: &Setup) -> Result<Vec<InputCase>> {
    with_input_text(path, setup, |text| parse((&name(path), Some(path)), text, setup))
}

/// What messages call the case at `index` of the input `name`.
pub(crate) fn name_case(name: &str, cases: &[InputCase], index: usize) -> String {
    match (cases.len(), cases[index].remarks().title.as_deref()) {
        (1, None) => name.to_owned(),
        (1, Some(title)) => format!("{name} ({title})"),
        (_, title) => format!("{name}, {}", case_name(index + 1, title)),
    }
}

/// Every note on every case of the input `name`, a line each.
pub(crate) fn all_notes(name: &str, cases: &[InputCase]) -> impl Iterator<Item = String> {
    cases.iter().enumerate().flat_map(move |(index, case)| {
        case.remarks()
            .notes()
            .map(move |note| format!("note: {}: {note}\n", name_case(name, cases, index)))
    })
}
