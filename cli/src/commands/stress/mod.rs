//! `stress`: hunts for an input on which a program, or one of the problem's solvers, is wrong.
//!
//! `trial` tries one input, `program` runs the program, and `shrink` makes a failing input smaller.

mod program;
mod shrink;
mod trial;

use super::context::Context;
use super::flags::SearchFlags;
use super::generate;
use crate::console::{self, say};
use crate::setup::Setup;
use crate::status::{Result, Status};
use crate::text::{counted, printable, shown};
use crate::{files, interrupt, source};
use clap::Args;
use gamesearch::erased::{Durability, ErasedProblem};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use trial::{Mismatch, Outcome, Trial};

const MOST_SHOWN_LINES: usize = 40;

/// Compare a program, or else the problem's solvers, on generated inputs
#[derive(Args)]
#[command(
    after_help = "--time-limit holds for the reference and for the program, which gets 2s by default."
)]
pub(crate) struct Stress {
    /// The seed of the inputs [default: pick one, and print it]
    #[arg(long)]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The largest size, as for `generate`; sizes go round from 1 up to it, in larger steps if
    /// there are fewer inputs than sizes
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100))]
    size: u32,
    /// Try this input instead of generated ones
    #[arg(short, long, value_name = "FILE", conflicts_with = "seed")]
    input: Option<PathBuf>,
    /// Where to save a failing input
    #[arg(long, value_name = "DIR", default_value = ".")]
    output_dir: PathBuf,
    #[command(flatten)]
    search: SearchFlags,
    /// The program and its arguments. It reads an input on stdin, and runs through no shell
    #[arg(last = true)]
    program: Vec<OsString>,
}

impl Stress {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = &context.problem_for(self.input.as_slice())?;
        let setup = self.search.setup(problem)?;
        // A run that finds nothing writes nothing, so it may start in any folder.
        if self.input.is_none() && self.output_dir != Path::new(".") {
            files::ensure_writable_folder(&self.output_dir)?;
        }
        let given = self.input.as_ref().map(|path| {
            let cases = source::load(path, &setup)?;
            source::all_notes(&source::name(path), &cases)
                .for_each(|note| console::print_aside(&note));
            source::with_input_text(path, &setup, |text| Ok(text.to_owned()))
        });
        let given = given.transpose()?;
        let (seed, count) = if given.is_some() {
            (0, 1)
        } else {
            (generate::seed_or_random(self.seed), self.count)
        };
        let trial = Trial {
            setup: &setup,
            program: &self.program,
            time_limit: self.search.limits.time_limit,
        };
        let (next, first_mismatch) = (AtomicU64::new(0), AtomicU64::new(count));
        let [passed, skipped, unopposed] = [(); 3].map(|()| AtomicU64::new(0));
        let attempt = |index: u64| -> Result<Option<(u64, String, Mismatch)>> {
            let size = self.size_of(index);
            let text =
                given.clone().map_or_else(|| generate::input(problem, seed, index, size), Ok)?;
            match trial.run(&text)? {
                Outcome::Passed => passed.fetch_add(1, SeqCst),
                Outcome::Unsettled => skipped.fetch_add(1, SeqCst),
                Outcome::Unopposed => unopposed.fetch_add(1, SeqCst),
                Outcome::Failed(mismatch) => return Ok(Some((index, text, mismatch))),
            };
            console::step_progress();
            Ok(None)
        };

        interrupt::wind_up_on_signal();
        console::start_progress(count);
        // Inputs start in order and all that started finish, so the first mismatch is the same every time.
        let hunt = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, SeqCst));
            let mut indices = indices.take_while(|&index| {
                index < first_mismatch.load(SeqCst) && !interrupt::cancel().is_cancelled()
            });
            indices.find_map(|index| {
                attempt(index).transpose().inspect(|_| _ = first_mismatch.fetch_min(index, SeqCst))
            })
        };
        let mismatches: Result<Vec<_>> =
            setup.on_every_thread(&hunt)?.into_iter().flatten().collect();
        console::end_progress();

        let Some((index, text, mismatch)) =
            mismatches?.into_iter().min_by_key(|mismatch| mismatch.0)
        else {
            let [passed, skipped, unopposed] =
                [passed, skipped, unopposed].map(AtomicU64::into_inner);
            say(format_args!("{passed} passed, {} skipped", skipped + unopposed));
            for (count, why) in [(skipped, "the reference"), (unopposed, "every other solver")]
                .into_iter()
                .filter(|skip| skip.0 > 0)
            {
                console::note(format_args!(
                    "note: a limit stopped {why} on {}",
                    counted(count, "input")
                ));
            }
            return Ok(if skipped > 0 || (passed == 0 && unopposed > 0) {
                Status::Stopped
            } else {
                Status::Done
            });
        };
        if let Some(path) = &self.input {
            show(&text, &mismatch, &format!("on {}", source::name(path)));
            return Ok(Status::Differs);
        }
        let (text, mismatch) = shrink::shrink(&setup.problem, text, mismatch, &trial);
        show(&text, &mismatch, &format!("on case {} of seed {seed}", index + 1));
        let path = save(self, problem, seed, &text)?;
        say(format_args!(
            "The input is saved in {}. To repeat:\n  {}",
            shown(&path),
            repeat_command(&setup, self, path.clone())
        ));
        Ok(Status::Differs)
    }
}

impl Stress {
    /// The size of the input at `index`. However few there are, the last has the largest size.
    fn size_of(&self, index: u64) -> u32 {
        let largest = u64::from(self.size);
        let size = match self.count {
            1 => largest,
            count if count < largest => 1 + index * (largest - 1) / (count - 1),
            _ => 1 + index % largest,
        };
        size as u32
    }
}

fn show(input: &str, mismatch: &Mismatch, place: &str) {
    say(format_args!("{} {place}: {}\n", mismatch.symptom, mismatch.why));
    let sections = [
        ("Input", input),
        ("Expected", &mismatch.expected),
        ("Got", &mismatch.output),
        ("Its stderr", &mismatch.stderr),
    ];
    for (title, text) in
        sections.into_iter().filter(|(title, text)| *title == "Got" || !text.is_empty())
    {
        say(format_args!("{title}:"));
        text.lines()
            .take(MOST_SHOWN_LINES)
            .for_each(|line| say(printable(&line.chars().take(400).collect::<String>())));
        say(if text.lines().nth(MOST_SHOWN_LINES).is_some() { "...\n" } else { "" });
    }
}

/// Saves the input under a name that holds nothing else.
fn save(args: &Stress, problem: &ErasedProblem, seed: u64, text: &str) -> Result<PathBuf> {
    let mut path = args.output_dir.join(format!("stress-{}-{seed}.in", problem.name));
    let mut copy = 1;
    while std::fs::read(&path).is_ok_and(|old| old != text.as_bytes()) {
        copy += 1;
        path.set_file_name(format!("stress-{}-{seed}-{copy}.in", problem.name));
    }
    files::write_text(&path, Durability::PowerCut, [text]).map(|()| path)
}

fn repeat_command(setup: &Setup, args: &Stress, input: PathBuf) -> String {
    let mut words: Vec<OsString> = std::env::args_os().take(1).collect();
    words.extend(["stress", "--problem", setup.problem.name, "--input"].map(OsString::from));
    // A path that starts with a hyphen would be taken for a flag.
    let is_flag_like = input.as_os_str().as_encoded_bytes().starts_with(b"-");
    words.push(if is_flag_like { Path::new(".").join(input) } else { input }.into());
    words.extend(
        setup.problem.options.iter().map(|(name, value)| format!("--option={name}={value}").into()),
    );
    words.extend(args.search.solver.iter().map(|solver| format!("--solver={solver}").into()));
    words.extend(
        args.search
            .limits
            .time_limit
            .map(|time| format!("--time-limit={}", time.as_secs_f64()).into()),
    );
    words.extend(args.search.limits.node_limit.map(|nodes| format!("--node-limit={nodes}").into()));
    words.extend(
        args.search.limits.memory_limit.map(|bytes| format!("--memory-limit={bytes}").into()),
    );
    words.extend(
        [(setup.plain, "--plain"), (setup.misere, "--misere"), (!args.program.is_empty(), "--")]
            .into_iter()
            .filter(|flag| flag.0)
            .map(|flag| flag.1.into()),
    );
    words.extend(args.program.iter().cloned());
    let quoted = shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()))
        .unwrap_or_default();
    String::from_utf8_lossy(&quoted).into_owned()
}
