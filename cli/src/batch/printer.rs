//! Prints results in order, each as soon as those before it are done, and counts them.

use crate::console;
use crate::interrupt;
use crate::status::{Failure, Status};
use crate::text::counted;
use gamesearch::Reason;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// While this much waits for a slow case before it, no new work starts.
const MOST_HELD_BYTES: usize = 8 << 20;
const LONG_TEXT: usize = 64 << 10;
const BYTES_A_CHUNK: usize = 200;

/// What can come of a case or an input.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Answered,
    /// It was answered, but a limit cut its moves short.
    Incomplete,
    Unknown,
    /// Its answer was shown to be wrong.
    Wrong,
    Error,
    Differs,
    Skipped,
    /// It fails a check of `audit`.
    Rejected,
}

impl Outcome {
    /// The outcome of a case that has stopped for this `reason`, or else `usual`.
    pub(super) fn of_stop(reason: Reason, usual: Self) -> Self {
        match Status::of_stop(reason) {
            Status::Differs => Self::Wrong,
            Status::Failed => Self::Error,
            _ => usual,
        }
    }
}

/// One chunk of an input's output.
#[derive(Default)]
pub(super) struct Chunk {
    pub(super) stdout: String,
    pub(super) stderr: String,
    pub(super) outcome: Option<Outcome>,
    pub(super) ends_input: bool,
}

impl Chunk {
    pub(super) fn add_failure(&mut self, failure: &Failure) {
        let is_stop = matches!(failure, Failure::Stopped(..));
        self.outcome =
            if is_stop { self.outcome.or(Some(Outcome::Unknown)) } else { Some(Outcome::Error) };
        self.stderr += &console::render(failure);
    }

    fn bytes(&self) -> usize {
        BYTES_A_CHUNK + self.stdout.len() + self.stderr.len()
    }
}

pub(super) struct Printer {
    has_stdout: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The input and the chunk of it that come next.
    next: (usize, usize),
    held: BTreeMap<(usize, usize), Chunk>,
    held_bytes: usize,
    /// Whether a worker is printing. The others leave their chunks to it, and work on.
    printing: bool,
    counts: [u64; 8],
    ended_inputs: usize,
}

impl Printer {
    pub(super) fn new(has_stdout: bool) -> Self {
        Self { has_stdout, state: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn print_now(&self, text: &str) {
        if self.has_stdout {
            console::print(text);
        }
    }

    fn print(&self, chunks: impl IntoIterator<Item = Chunk>) {
        let mut stdout = String::new();
        for chunk in chunks {
            stdout += &chunk.stdout;
            if !chunk.stderr.is_empty() {
                self.print_now(&std::mem::take(&mut stdout));
                console::print_aside(&chunk.stderr);
            }
        }
        self.print_now(&stdout);
    }

    /// Takes the chunk at `order`. The chunks of an input are numbered from 0, with no gaps.
    pub(super) fn add(&self, order: (usize, usize), chunk: Chunk) {
        if chunk.ends_input {
            console::step_progress();
        }
        let mut state = self.lock();
        if let Some(outcome) = chunk.outcome {
            state.counts[outcome as usize] += 1;
        }
        state.ended_inputs += usize::from(chunk.ends_input);
        state.held_bytes += chunk.bytes();
        state.held.insert(order, chunk);
        while !state.printing {
            let ready: Vec<Chunk> = std::iter::from_fn(|| state.take_next()).collect();
            if ready.is_empty() {
                break;
            }
            state.printing = true;
            drop(state);
            self.print(ready);
            state = self.lock();
            state.printing = false;
        }
    }

    /// Prints and clears `text`, the start of the chunk at `order`, if all before it is printed.
    pub(super) fn print_ahead(&self, order: (usize, usize), text: &mut String) {
        let state = self.lock();
        let is_due = state.next == order && !state.printing;
        drop(state);
        // Nobody else can print before this chunk is added, so no lock is needed.
        if is_due {
            self.print_now(text);
            text.clear();
        }
    }

    /// Adds `more` to `text`, the start of the chunk at `order`. A long text is printed if it can be.
    pub(super) fn add_text(&self, order: (usize, usize), text: &mut String, mut more: &str) {
        while !more.is_empty() {
            let cut = (LONG_TEXT..more.len()).find(|&at| more.is_char_boundary(at));
            let (piece, rest) = more.split_at(cut.unwrap_or(more.len()));
            text.push_str(piece);
            more = rest;
            if text.len() >= LONG_TEXT {
                self.print_ahead(order, text);
            }
        }
    }

    pub(super) fn is_backed_up(&self) -> bool {
        self.lock().held_bytes > MOST_HELD_BYTES
    }

    /// Prints what an interruption left waiting, and the summary.
    pub(super) fn finish(&self, inputs: usize, is_plural: bool, expects: bool) -> Status {
        let state = std::mem::take(&mut *self.lock());
        self.print(state.held.into_values());
        let [answered, incomplete, unknown, wrong, errors, differing, skipped, rejected] =
            state.counts;
        let unfinished = (inputs - state.ended_inputs) as u64;
        if is_plural || expects || interrupt::signal().is_some() {
            let mut summary = format!(
                "{}: {} answered, {unknown} unknown, {}",
                counted(inputs, "input"),
                answered + incomplete + rejected,
                counted(errors, "error")
            );
            let extras = [
                (differing, "not as expected", expects),
                (rejected, "failed a check", rejected > 0),
                (wrong, "shown to be wrong", wrong > 0),
                (incomplete, "incomplete", incomplete > 0),
                (skipped, "skipped", skipped > 0),
                (unfinished, "not finished", unfinished > 0),
            ];
            for (count, what, _) in extras.into_iter().filter(|extra| extra.2) {
                summary += &format!(", {count} {what}");
            }
            console::note(summary);
        }
        let statuses = [
            (errors, Status::Failed),
            (differing + wrong + rejected, Status::Differs),
            (unknown + incomplete + unfinished, Status::Stopped),
        ];
        statuses
            .into_iter()
            .find(|&(count, _)| count > 0)
            .map_or(Status::Done, |(_, status)| status)
    }
}

impl State {
    fn take_next(&mut self) -> Option<Chunk> {
        let chunk = self.held.remove(&self.next)?;
        self.held_bytes -= chunk.bytes();
        self.next =
            if chunk.ends_input { (self.next.0 + 1, 0) } else { (self.next.0, self.next.1 + 1) };
        Some(chunk)
    }
}
