//! Kills, full disks and short memory, on the real binary.

use super::*;
use gamesearch_tests::process::measure;
use std::io::{BufRead, BufReader};

/// Runs `solve` from a shell that has run `setup`.
fn after(desk: &Desk, setup: &str, words: &str) -> Ran {
    finish(desk.shell(&format!("{setup}; solve {words}")), "")
}

#[test]
fn results_stream_out_and_a_closed_pipe_is_quiet() {
    let desk = Desk::with(&[("many", &EASY_TILES.repeat(20_000))]);
    let mut child = start(desk.command("-p tiles -i many --format json"));
    assert!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .contains("answered")
    );
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(-13).err, "");
}

#[test]
fn a_closed_pipe_never_passes_for_success() {
    let desk = Desk::with(&[("many", &EASY_TILES.repeat(3000)), ("many.ans", "7\n")]);
    for flags in ["--expect", "--proof p", "--format json --output-dir o", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = desk.command(&format!("-p tiles -i many {flags}"));
        Ran::from(command.stdout(writer).output().unwrap()).exits(-13);
    }
    after(&desk, ":", "--help > /dev/full").exits(2).says("cannot write to stdout");
}

#[test]
fn a_limit_on_file_size_is_a_full_disk() {
    let desk = Desk::with(&[("board", "3 3  1 2 3  4 5 6  7 8 0\n")]);
    after(&desk, "ulimit -f 20", "table build -p tiles -i board --output t")
        .exits(2)
        .says("cannot write t");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn no_output_replaces_the_file_that_stdin_reads() {
    let desk = Desk::with(&[("a.in", EASY_TILES), ("o/stdin.out", EASY_TILES)]);
    for words in [
        "--html a.in < a.in",
        "--html new/../a.in < a.in",
        "--html /dev/stdin < a.in",
        "--proof a.in < a.in",
        "--output-dir o < o/stdin.out",
        "explore --dot a.in < a.in",
        "explore --html a.in -i /dev/stdin < a.in",
        "table build --output a.in < a.in",
    ] {
        after(&desk, ":", &format!("-p tiles {words}")).exits(2).says("would overwrite the input");
        assert_eq!([desk.read("a.in"), desk.read("o/stdin.out")], [EASY_TILES; 2]);
    }
}

#[test]
fn paths_are_checked_before_the_search() {
    let desk = Desk::with(&[("hard", HARD_TILES)]);
    for words in [
        "-i hard --plain --html hard/page",
        "-i hard --plain --html new/",
        "-i hard --plain --proof new/.",
        "-i hard --plain --output-dir /proc",
        "explore -i hard --html /proc/page",
        "table build -i hard --output new/",
        "generate --size 100 --min-moves 81 --time-limit 1h --output-dir hard/new",
        "stress --output-dir hard/new",
    ] {
        after(&desk, "ulimit -t 5", &format!("-p tiles {words}")).exits(2).says("cannot write");
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn after_kill_9_outputs_are_whole_and_resume_finishes() {
    let desk = Desk::with(&[]);
    (0..1500).for_each(|number| desk.write(format!("d/{number}.in"), MARINE));
    let mut child = start(desk.command("-p marine -i d --output-dir o"));
    wait_until(|| desk.path("o/20.out").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    let written = || {
        (0..1500)
            .filter_map(|number| std::fs::read(desk.path(format!("o/{number}.out"))).ok())
            .inspect(|text| assert_eq!(text, b"WIN\n30\n"))
            .count()
    };
    let before = written();
    desk.run("-p marine -i d --output-dir o --resume").exits(0).says(&format!("{before} skipped"));
    assert_eq!(written(), 1500);
}

#[test]
fn a_full_disk_leaves_no_part_of_a_file_and_loses_no_answer() {
    let desk = Desk::with(&[("big.in", &EASY_TILES.repeat(3000))]);
    let ran = after(&desk, "ulimit -f 1", "-p tiles -i big.in --output-dir o")
        .exits(2)
        .says("cannot write o/big.out");
    assert_eq!(
        (ran.out.lines().count(), std::fs::read_dir(desk.path("o")).unwrap().count()),
        (3000, 0)
    );
    after(&desk, ":", "-p tiles -i big.in > /dev/full").exits(2).says("cannot write to stdout");
}

#[test]
fn with_no_flag_a_search_stops_before_the_system_refuses_it() {
    let desk = Desk::with(&[("hard", HARD_TILES)]);
    after(&desk, "ulimit -v 300000", "-p tiles -i hard -s bfs -j 1")
        .exits(3)
        .prints("UNKNOWN")
        .says("memory limit");
}

#[test]
fn a_case_starved_by_its_neighbours_is_tried_again_alone() {
    let desk = Desk::with(&[("four", &"2 5 1 2 3 4 5 6 7 8 9 0\n".repeat(3))]);
    assert_eq!(
        desk.run("explore -p tiles -i four --plain -j 3 --memory-limit 56MiB")
            .exits(0)
            .out
            .matches("1814400")
            .count(),
        3
    );
}

#[test]
fn huge_and_binary_files_are_refused_without_being_loaded() {
    let desk = Desk::with(&[("huge", &"1 ".repeat(9000))]);
    std::fs::File::options()
        .append(true)
        .open(desk.path("huge"))
        .unwrap()
        .set_len(40 << 30)
        .unwrap();
    for (file, words) in [
        ("huge", "too large"),
        ("/dev/zero", "binary"),
        (solve_program().to_str().unwrap(), "binary"),
    ] {
        let finished = measure(desk.command("-p ring -i").arg(file));
        assert!(finished.code == Some(2) && finished.stderr.contains(words), "{finished:?}");
    }
}

#[test]
fn the_judges_largest_stones_file_fits_in_128_mib() {
    let random = &mut gamesearch::Random::new(1);
    let game = |game: u32| {
        (0..50).fold("50".to_owned(), |text, pile| {
            format!(
                "{text} {}",
                if pile < game % 51 { 1 } else { 1000 - random.number(0..=game % 7) }
            )
        }) + "\n"
    };
    let desk =
        Desk::with(&[("games", &format!("4000\n{}", (0..4000).map(game).collect::<String>()))]);
    let searched = desk.run("-p stones -i games --memory-limit 96MiB").exits(0);
    assert_eq!(searched.out, desk.run("-p stones -i games -s formula").out);
}
