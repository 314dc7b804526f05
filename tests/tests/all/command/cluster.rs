//! Real processes on the loopback address.

use super::*;
use gamesearch_tests::process::free_hosts;
use std::process::Stdio;

const FAR_TILES: &str = "2 5  0 5 3 2 1  9 4 8 7 6";

/// Runs a process for each command, all at once.
fn together(desk: &Desk, commands: &[&str]) -> Vec<Ran> {
    desk.write("hosts", free_hosts(commands.len()));
    std::thread::scope(|scope| {
        let start = |(number, words): (usize, &&str)| {
            let words = format!("{words} --hosts hosts --process {number}");
            scope.spawn(move || desk.run(&words))
        };
        commands
            .iter()
            .enumerate()
            .map(start)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}

#[test]
fn two_and_three_processes_agree_with_one() {
    let lost = MARINE.replace("15 15", "2 15");
    let desk = Desk::with(&[
        ("marine", MARINE),
        ("lost", &lost),
        ("tiles", "3 3 8 6 7 2 5 4 3 0 1"),
        ("rush-hour", crate::host("rush-hour").sample),
        ("heroes", "4 4 4 1 4 1 1\n3 1 1 1\n"),
        ("kid", "1 3 4 30 JJJJ JSEJ JJJJ"),
    ]);
    for (count, problem) in [2, 3].into_iter().flat_map(|count| {
        ["marine", "tiles", "rush-hour", "heroes", "kid"].map(|problem| (count, problem))
    }) {
        let input = format!("-p {problem} -i {problem}");
        let mut all = together(&desk, &vec![format!("{input} --moves").as_str(); count]);
        let first = all.remove(0).exits(0);
        assert!(
            all.iter().all(|other| other.code == 0 && other.out.is_empty() && other.err.is_empty()),
            "{all:?}"
        );
        desk.pipe(first.out, &format!("replay {input} --moves-file -"))
            .exits(0)
            .prints("That is the shortest.");
        let counted =
            together(&desk, &vec![format!("explore {input}").as_str(); count]).remove(0).exits(0);
        assert_eq!(counted.out, desk.run(&format!("explore {input}")).out);
    }
    together(&desk, &["-p marine -i lost marine"; 2])
        .remove(0)
        .exits(0)
        .prints("LOSE\n==> marine <==\nWIN\n30\n");
}

#[test]
fn processes_with_different_jobs_refuse_to_start() {
    let desk = Desk::with(&[("a", EASY_TILES), ("b", FAR_TILES), ("map", MARINE)]);
    for (odd, fact) in [
        ("-p tiles -i b", "input"),
        ("-p marine -i map", "problem"),
        ("explore -p tiles -i a", "subcommand"),
    ] {
        for ran in together(&desk, &["-p tiles -i a", odd, "-p tiles -i a"]) {
            assert_eq!(ran.exits(2).says(&format!("was given a different {fact}")).out, "");
        }
    }
    together(&desk, &["-p ring -i a"]).remove(0).exits(2).says("`Encode`");
}

#[test]
fn a_process_that_never_arrives_or_meets_a_limit_ends_the_others() {
    let desk = Desk::with(&[("hard", HARD_TILES), ("hosts", &free_hosts(2))]);
    desk.run("-p tiles -i hard --hosts hosts --process 0 --join-timeout 200ms")
        .exits(2)
        .says("process 1 at 127.0.0.1")
        .says("never arrived");
    let mut all = together(
        &desk,
        &["-p tiles -i hard", "-p tiles -i hard --node-limit 5000", "-p tiles -i hard"],
    )
    .into_iter();
    all.next().unwrap().exits(3).prints("UNKNOWN").says("in process 1, the node limit was reached");
    all.for_each(|ran| drop(ran.exits(3).says("node limit")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_process_ends_the_others() {
    let desk =
        Desk::with(&[("both", &format!("{EASY_TILES}{HARD_TILES}")), ("hosts", &free_hosts(3))]);
    let start = |number: u32| {
        let mut command = desk.command(&format!(
            "-p tiles -i both --memory-limit 1GiB --hosts hosts --process {number}"
        ));
        command
            .stdout(std::fs::File::create(desk.path(format!("out-{number}"))).unwrap())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let [first, mut victim, last] = [0, 1, 2].map(start);
    wait_until(|| desk.read("out-0") == "1\n");
    victim.kill().and_then(|()| victim.wait()).unwrap();
    for output in [first, last].map(|child| child.wait_with_output().unwrap()) {
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(3)
                && said.contains("the connection to process")
                && !said.contains("panicked"),
            "{said}"
        );
    }
    assert_eq!(desk.read("out-0"), "1\nUNKNOWN\n");
}

#[test]
fn three_processes_finish_what_one_cannot() {
    let (desk, words) = (
        Desk::with(&[("far", FAR_TILES)]),
        "explore -p tiles -i far --plain -j 1 --memory-limit 24MiB",
    );
    desk.run(words).exits(3).says("memory limit");
    together(&desk, &[words; 3]).remove(0).exits(0).prints("1814400");
}

#[test]
fn a_process_of_another_version_is_refused() {
    use std::io::{Read, Write};
    let other = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let hosts = format!("{}\n{}", other.local_addr().unwrap(), free_hosts(1));
    let desk = Desk::with(&[("a", EASY_TILES), ("hosts", &hosts)]);
    // It greets as process 0, and agrees in all but the first fact, which is the version.
    let greet = move || {
        let mut socket = other.accept().unwrap().0;
        let mut greeting = vec![0; 24];
        socket.read_exact(&mut greeting).unwrap();
        greeting.resize(24 + 8 * usize::from(greeting[16]), 0);
        socket.read_exact(&mut greeting[24..]).unwrap();
        greeting[8] = 0;
        greeting[24] ^= 1;
        socket.write_all(&greeting).unwrap();
    };
    std::thread::spawn(greet);
    let ran = desk.run("-p tiles -i a --hosts hosts --process 1");
    assert_eq!(ran.exits(2).says("process 0 was given a different version").out, "");
}

/// Runs two processes, freezes the second in a search, and does this to the first.
#[cfg(target_os = "linux")]
fn beside_a_frozen_process(flags: &str, action: impl FnOnce(&std::process::Child)) -> Ran {
    let desk =
        Desk::with(&[("both", &format!("{EASY_TILES}{HARD_TILES}")), ("hosts", &free_hosts(2))]);
    let words = "solve -p tiles -i both --memory-limit 1GiB --hosts hosts --process";
    let first = start(desk.shell(&format!("{words} 0 {flags} > out")));
    let mut frozen = start(desk.shell(&format!("{words} 1")));
    wait_until(|| std::fs::read(desk.path("out")).is_ok_and(|out| out == b"1\n"));
    signal(&frozen, "STOP");
    action(&first);
    let ran = Ran::from(first.wait_with_output().unwrap());
    frozen.kill().and_then(|()| frozen.wait()).unwrap();
    assert_eq!(desk.read("out"), "1\nUNKNOWN\n");
    ran
}

#[cfg(target_os = "linux")]
#[test]
fn a_silent_process_is_given_up_and_holds_up_no_limit_or_signal() {
    std::thread::scope(|scope| {
        scope.spawn(|| {
            beside_a_frozen_process("", |_| ()).exits(3).says("no answer came for 30 seconds")
        });
        beside_a_frozen_process("--time-limit 3s", |_| ()).exits(3).says("time limit");
        beside_a_frozen_process("", |first| signal(first, "TERM")).exits(-15);
    });
}

#[test]
fn packed_states_of_any_length_go_round() {
    let desk = Desk::with(&[("in", "24681357\n"), ("hosts", &free_hosts(2))]);
    let run = |words: &str| {
        super::outside::outside(&desk, "", &format!("{words} -p pancakes -i in")).exits(0).out
    };
    for words in ["--moves", "explore --max-depth 6"] {
        let together = std::thread::scope(|scope| {
            scope.spawn(|| run(&format!("{words} --hosts hosts --process 1")));
            run(&format!("{words} --hosts hosts --process 0"))
        });
        if words == "--moves" {
            desk.write("moves", together);
            assert!(run("replay --moves-file moves").contains("That is the shortest."));
        } else {
            assert_eq!(together, run(words));
        }
    }
}
