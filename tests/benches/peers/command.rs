//! Work that goes through the `solve` binary, timed whole.

use crate::measure::{Measure, timed};
use gamesearch::Random;
use gamesearch::plugin::Problem;
use gamesearch_problems::rules::Marine;
use gamesearch_tests::process::{Finished, measure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// With this variable set, the benchmark's program is `solve`.
pub(crate) const AS_SOLVE: &str = "AS_SOLVE";

pub(crate) fn solve(words: &str) -> Command {
    let mut command =
        Command::new(std::env::current_exe().expect("the benchmark knows its own path"));
    command.env(AS_SOLVE, "1").args(words.split(' '));
    command
}

pub(crate) fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub(crate) fn run(command: &mut Command, answer: impl FnOnce(&str) -> String) -> Option<Measure> {
    let mut finished = None;
    let seconds = timed(|| finished = Some(measure(command))).seconds;
    let Finished { stdout, code, peak_bytes, .. } = finished?;
    assert_eq!(code, Some(0));
    Some(Measure { answer: answer(&stdout), seconds, mebibytes: peak_bytes as f64 / 1_048_576.0 })
}

pub(crate) fn explore(rows: u32, columns: u32, jobs: u32) -> Option<Measure> {
    let tiles: String = (1..rows * columns).map(|tile| format!("{tile} ")).collect();
    std::fs::write(scratch("solved.in"), format!("{rows} {columns} {tiles}0")).ok()?;
    let states = |json: &str| {
        serde_json::from_str::<serde_json::Value>(json).expect("it prints JSON")["states"]
            .to_string()
    };
    run(
        solve(&format!("explore -p tiles --format json -j {jobs} -i")).arg(scratch("solved.in")),
        states,
    )
}

/// A command, and its input.
type Job = (&'static str, &'static str);

pub(crate) const TO_DEPTH_25: Job =
    ("explore -p tiles --max-depth 25", "4 4 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0");
pub(crate) const RANKED: Job = ("explore -p tiles --max-depth 32", "3 4 1 2 3 4 5 6 7 8 9 10 11 0");
pub(crate) const CONNECT_FOUR: Job = ("-p connect-four", "44443");
pub(crate) const CRAM: Job = ("-p cram", "5 8");

/// With a memory limit, the job also gets a work folder.
pub(crate) fn with_work((words, input): Job, memory_limit: Option<&str>) -> Option<Measure> {
    std::fs::write(scratch("job.in"), input).ok()?;
    let folder = tempfile::tempdir_in(scratch("")).ok()?;
    let mut command = solve(words);
    command.args(["-j", "1", "-i"]).arg(scratch("job.in"));
    if let Some(limit) = memory_limit {
        command.args(["--memory-limit", limit, "--work-dir"]).arg(folder.path());
    }
    run(&mut command, str::to_owned)
}

pub(crate) fn batch(files: usize, jobs: u32) -> Option<Measure> {
    let folder = scratch(&format!("batch-{files}"));
    if !folder.join(format!("{files}.in")).exists() {
        let random = &mut Random::new(1);
        let maps: Vec<String> = (0..1000).filter_map(|_| Marine::generate(random, 40)).collect();
        std::fs::create_dir_all(&folder).ok()?;
        (1..=files)
            .try_for_each(|file| {
                std::fs::write(folder.join(format!("{file}.in")), &maps[file % maps.len()])
            })
            .ok()?;
    }
    let wins_in_a_thousand =
        |output: &str| (output.matches("WIN").count() * 1000 / files).to_string();
    run(solve(&format!("-p marine -j {jobs} -i")).arg(folder), wins_in_a_thousand)
}

/// Korf's 100 boards, through the whole command.
pub(crate) fn korf(has_large_tables: bool) -> Option<Measure> {
    let boards: Vec<String> =
        gamesearch_tests::data::korf()?.into_iter().map(|instance| instance.0).collect();
    let solve_all = |words: &str, boards: &[String]| {
        std::fs::write(scratch("job.in"), boards.join("\n")).ok()?;
        run(solve(words).arg(scratch("job.in")).current_dir(scratch("")), str::to_owned)
    };
    if !has_large_tables {
        return solve_all("-j 1 -p tiles", &boards);
    }
    let words = "-j 1 -p tiles -o tables=large --work-dir large-tables";
    // This builds the tables, unless they are there.
    solve_all(words, &boards[..1])?;
    solve_all(words, &boards)
}
