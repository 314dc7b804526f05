//! Answers go to stdout, and all else to stderr. Colour and progress are for terminals only.

use crate::interrupt;
use crate::status::{Failure, Status};
use crate::text::counted;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bytesize::ByteSize;
use gamesearch::{Known, Stats};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();

fn with_bar<T>(work: impl FnOnce(&mut Option<ProgressBar>) -> T) -> T {
    work(&mut BAR.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Writes with the progress bar out of the way.
fn write_to(mut stream: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    let bar = with_bar(|bar| bar.clone()).filter(|_| stream.is_terminal());
    let mut write = || stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    match bar {
        _ if text.is_empty() => Ok(()),
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Prints on stdout. If that fails, nobody is listening, so all work is cancelled.
pub(crate) fn print(text: &str) {
    check_printed(write_to(io::stdout().lock(), text));
}

/// Takes the outcome of a write to stdout.
pub(crate) fn check_printed(outcome: io::Result<()>) {
    if let Err(error) = outcome {
        STDOUT_ERROR.get_or_init(|| error);
        interrupt::cancel().cancel();
    }
}

pub(crate) fn say(line: impl Display) {
    print(&format!("{line}\n"));
}

/// Prints on stderr, unless the reader of stdout has left.
pub(crate) fn print_aside(text: &str) {
    if !is_pipe_closed() {
        let _ = write_to(io::stderr(), text);
    }
}

pub(crate) fn note(line: impl Display) {
    print_aside(&format!("{line}\n"));
}

pub(crate) fn report(failure: &Failure) {
    print_aside(&render(failure));
}

pub(crate) fn is_pipe_closed() -> bool {
    STDOUT_ERROR.get().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Clears the progress bar, and reports any failure to print.
pub(crate) fn finish() -> Status {
    end_progress();
    match STDOUT_ERROR.get().filter(|_| !is_pipe_closed()) {
        Some(error) => {
            report(&Failure::new(format!("cannot write to stdout: {error}")));
            Status::Failed
        }
        None => Status::Done,
    }
}

pub(crate) fn is_stdout_a_terminal() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    *ANSWER
}

pub(crate) fn has_colours(stream: &impl IsTerminal) -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    stream.is_terminal() && !is_dumb && std::env::var_os("NO_COLOR").is_none()
}

/// A failure as an error message; for bad input, with the line and a caret.
pub(crate) fn render(failure: &Failure) -> String {
    let renderer = if has_colours(&io::stderr()) { Renderer::styled() } else { Renderer::plain() };
    let Failure::Input(name, error) = failure else {
        return renderer
            .render(&[Group::with_title(Level::ERROR.primary_title(failure.to_string()))])
            + "\n";
    };
    let (line, marked) = gamesearch::erased::excerpt(error);
    let title =
        format!("{name}: line {}, column {}: {}", error.line(), error.column(), error.message());
    // The space gives the caret somewhere to stand when something is missing at the end.
    let line = format!("{line} ");
    let snippet = Snippet::source(&line)
        .line_start(error.line())
        .annotation(AnnotationKind::Primary.span(marked));
    let hint = error.hint().map(|hint| Level::HELP.message(hint));
    renderer
        .render(&[Level::ERROR.primary_title(title).element(snippet).elements(hint)])
        .lines()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect()
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Shows a bar for `total` pieces of work.
pub(crate) fn start_progress(total: u64) {
    let template = "{elapsed_precise} {bar:24} {pos}/{len} {wide_msg}";
    with_bar(|bar| *bar = IS_TERMINAL.then(|| styled(ProgressBar::new(total), template)));
}

pub(crate) fn step_progress() {
    with_bar(|bar| bar.as_ref().map(|bar| bar.inc(1)));
}

/// Shows how a long search is going, on the batch's bar or on a line of its own.
pub(crate) fn search_progress(stats: Stats, known: Known) {
    if *IS_TERMINAL {
        let spinner = || styled(ProgressBar::new_spinner(), "{elapsed_precise} {wide_msg}");
        let mut message = format!("{} nodes", HumanCount(stats.nodes()));
        if stats.states() > 0 {
            message += &format!(", depth {}, {} states", stats.depth(), HumanCount(stats.states()));
        }
        if stats.disk() > 0 {
            message += &format!(", {} on disk", ByteSize(stats.disk()));
        }
        if !matches!(known, Known::StatesAtLeast(_)) || stats.states() == 0 {
            message += &format!("; {known}");
        }
        with_bar(|bar| bar.get_or_insert_with(spinner).set_message(message));
    }
}

pub(crate) fn end_progress() {
    if let Some(bar) = with_bar(Option::take) {
        bar.finish_and_clear();
    }
}

/// The line of `--stats`. The memory limit counts the whole process, so that figure comes first.
pub(crate) fn describe_stats(name: &str, stats: Stats) -> String {
    let states = counted(stats.nodes(), "state");
    let tables = ByteSize(stats.memory());
    let memory = match gamesearch::erased::peak_memory() {
        Some(process) => format!("{} (tables {tables})", ByteSize(process)),
        None => tables.to_string(),
    };
    let disk = match stats.peak_disk() {
        0 => String::new(),
        bytes => format!(", disk {}", ByteSize(bytes)),
    };
    format!("stats: {name}: {states} searched, time {:.3?}, memory {memory}{disk}\n", stats.time())
}
