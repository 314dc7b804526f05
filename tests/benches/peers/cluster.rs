//! All of Hanoi's states, hashed, in one process or spread over several on the loopback address.

use crate::measure::{CHILD, Measure, timed};
use crate::puzzles::DISCS;
use gamesearch::Limits;
use gamesearch::cluster::Cluster;
use gamesearch_tests::hanoi::Hanoi;
use gamesearch_tests::process::{Finished, free_hosts, measure};
use std::process::Command;

/// The seconds are CPU time over all processes, and the memory is that of the largest.
pub(crate) fn explore(processes: usize) -> Option<Measure> {
    let (program, hosts) = (&std::env::current_exe().ok()?, &free_hosts(processes));
    let process = |number: usize| {
        measure(
            Command::new(program)
                .args([CHILD, "cluster/process"])
                .env("HOSTS", hosts)
                .env("PROCESS", number.to_string()),
        )
    };
    let finished: Vec<Finished> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..processes).map(|number| scope.spawn(move || process(number))).collect();
        threads.into_iter().map(|thread| thread.join().expect("it runs a process")).collect()
    });
    let report: serde_json::Value =
        serde_json::from_str(&finished[0].stdout).expect("a child prints JSON");
    let seconds = finished.iter().map(|process| process.cpu.as_secs_f64()).sum();
    let peak = finished.iter().map(|process| process.peak_bytes).max()?;
    Some(Measure { answer: report[0].to_string(), seconds, mebibytes: peak as f64 / 1_048_576.0 })
}

/// One of those processes.
pub(crate) fn process() -> Option<Measure> {
    let hosts: Vec<String> = std::env::var("HOSTS").ok()?.lines().map(str::to_owned).collect();
    let (number, limits) = (std::env::var("PROCESS").ok()?.parse().ok()?, Limits::new().threads(1));
    Some(timed(|| {
        let report = if hosts.len() == 1 {
            gamesearch::explore(&DISCS, &[Hanoi(0)], None, &limits)
        } else {
            Cluster::join(&hosts, number, &[], &limits).expect("the others arrive").explore(
                &DISCS,
                &[Hanoi(0)],
                None,
                &limits,
            )
        };
        report.into_outcome().expect("there is no limit")
    }))
}
