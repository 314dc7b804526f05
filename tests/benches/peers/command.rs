//! Work that goes through the `solve` binary, timed whole.

use crate::measure::{Measure, timed};
use gamesearch::Random;
use gamesearch::plugin::Problem;
use gamesearch_problems::rules::Marine;
use gamesearch_tests::process::{Finished, free_hosts, measure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// From the solved board, 12.5 million states lie within the reach of this start's goal.
const CLUSTER_INPUT: &str = "4 4  5 1 3 4  2 10 7 8  0 6 11 12  9 13 14 15";

fn solve(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_solve-under-test"));
    command.args(words.split(' '));
    command
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn run(command: &mut Command, answer: impl FnOnce(&str) -> String) -> Option<Measure> {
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

pub(crate) fn batch(files: usize, jobs: u32) -> Option<Measure> {
    let folder = scratch(&format!("batch-{files}"));
    if !folder.join(format!("{files}.in")).exists() {
        let random = &mut Random::new(1);
        let maps: Vec<String> = (0..1000).filter_map(|_| Marine::generate(random, 60)).collect();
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

/// The seconds are CPU time over all processes, and the memory is that of the largest.
pub(crate) fn cluster(processes: usize) -> Option<Measure> {
    let (input, hosts) = (scratch("cluster.in"), scratch("hosts"));
    std::fs::write(&input, CLUSTER_INPUT)
        .and_then(|()| std::fs::write(&hosts, free_hosts(processes)))
        .ok()?;
    let process = |number: usize| {
        let mut command = solve("-p tiles -s bfs -j 1 -i");
        command.arg(&input);
        if processes > 1 {
            command.args(["--process", &number.to_string(), "--hosts"]).arg(&hosts);
        }
        measure(&mut command)
    };
    let finished: Vec<Finished> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..processes).map(|number| scope.spawn(move || process(number))).collect();
        threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
    });
    assert!(finished.iter().all(|process| process.code == Some(0)));
    let peak = finished.iter().map(|process| process.peak_bytes).max()?;
    let seconds = finished.iter().map(|process| process.cpu.as_secs_f64()).sum();
    Some(Measure {
        answer: finished[0].stdout.clone(),
        seconds,
        mebibytes: peak as f64 / 1_048_576.0,
    })
}
