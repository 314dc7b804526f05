//! Ctrl-C and other signals. The process must die by the signal, or a shell's loop would go on.

use super::*;
use std::process::Child;

const SIGNALS: [(&str, i32); 3] = [("INT", -2), ("TERM", -15), ("HUP", -1)];

/// One input that never ends, between two that do.
fn endless_batch() -> Desk {
    Desk::with(&[
        ("d/1.in", EASY_TILES),
        ("d/2.in", &format!("{EASY_TILES}{HARD_TILES}")),
        ("d/3.in", EASY_TILES),
    ])
}

/// The last input may be written before the second has begun, so this also waits for a fifth of a
/// second of work, which only the endless case takes.
fn wait_for_the_endless_case(desk: &Desk, child: &Child) {
    let ticks = || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.rsplit(") ").next().unwrap().split(' ').nth(11).unwrap().parse::<u64>().unwrap()
    };
    wait_until(|| desk.path("o/3.out").exists() && ticks() >= 20);
}

/// Starts `solve` with these signals ignored and the others not, whatever the tests inherited.
fn start_ignoring(desk: &Desk, ignored: &[&str], words: &str) -> Child {
    let mut command = Command::new("env");
    command.current_dir(desk.path("")).arg("--default-signal");
    command.args(ignored.iter().map(|name| format!("--ignore-signal={name}")));
    command.arg(solve_program()).args(words.split(' '));
    start(command)
}

fn stop(child: Child, name: &str) -> Ran {
    signal(&child, name);
    child.wait_with_output().unwrap().into()
}

fn wait_for_handlers(child: &Child) {
    let status = format!("/proc/{}/status", child.id());
    wait_until(|| {
        let status = std::fs::read_to_string(&status).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> 14 & 1 == 1
    });
}

#[test]
fn every_finished_result_is_kept() {
    for (name, code) in SIGNALS {
        let desk = endless_batch();
        let child = start_ignoring(&desk, &[], "-p tiles --plain -i d -j 2 --output-dir o");
        wait_for_the_endless_case(&desk, &child);
        stop(child, name)
            .exits(code)
            .prints("==> d/2.in <==\n1\nUNKNOWN\n")
            .says("3 answered, 1 unknown");
        assert_eq!((desk.read("o/1.out").as_str(), desk.path("o/2.out").exists()), ("1\n", false));
    }
}

#[test]
fn results_that_wait_behind_a_slow_case_are_printed() {
    let desk = endless_batch();
    let words = "-p tiles --plain -i d -j 2 --output-dir o --format json";
    let child = start_ignoring(&desk, &[], words);
    wait_for_the_endless_case(&desk, &child);
    let records = stop(child, "TERM").exits(-15).records();
    let statuses: Vec<_> = records.iter().map(|record| &record["status"]).collect();
    assert_eq!(statuses, ["answered", "answered", "unknown", "answered"]);
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let desk = endless_batch();
    let child = start_ignoring(&desk, &["INT", "HUP"], "-p tiles --plain -i d -j 2 --output-dir o");
    wait_for_the_endless_case(&desk, &child);
    signal(&child, "INT");
    signal(&child, "HUP");
    // The status is that of the first signal that was obeyed.
    stop(child, "TERM").exits(-15);
}

#[test]
fn one_signal_ends_a_wait_for_input() {
    let desk = Desk::with(&[]);
    assert!(desk.shell("mkfifo pipe").status().unwrap().success());
    let commands = ["-p tiles -i pipe", "validate -p tiles -i pipe", "play -p tiles -i pipe"];
    for (words, (name, code)) in commands.into_iter().zip(SIGNALS) {
        let child = start_ignoring(&desk, &[], words);
        wait_for_handlers(&child);
        stop(child, name).exits(code);
    }
}

#[test]
fn a_signal_ends_a_long_list() {
    let desk = Desk::with(&[("heaps", &format!("0.77{}\n", " 1999999".repeat(9999)))]);
    for words in ["-p heaps -i heaps --all-moves", "sequence nim --up-to 1000000000"] {
        let child = start_ignoring(&desk, &[], words);
        wait_for_handlers(&child);
        stop(child, "INT").exits(-2);
    }
}

#[test]
fn no_child_of_stress_outlives_it() {
    for (name, code) in SIGNALS.into_iter().chain([("QUIT", -3)]) {
        let script = "sleep 600 & echo $! > child; echo $$ > new; mv new program; wait";
        let desk = Desk::with(&[("in", "1\n0\n"), ("script", script)]);
        let child =
            start_ignoring(&desk, &[], "stress -p ring -i in --time-limit 10m -- sh script");
        wait_until(|| desk.path("program").exists());
        stop(child, name).exits(code);
        wait_until(|| has_ended(&desk.read("program")) && has_ended(&desk.read("child")));
    }
}
