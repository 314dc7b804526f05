//! `--work-dir`, with kills, signals and full disks.

use super::outside::outside;
use super::*;
use gamesearch::Random;
use std::time::{Duration, Instant};

const SOLVED_TILES: &str = "4 4  1 2 3 4  5 6 7 8  9 10 11 12  13 14 15 0\n";
const FAR_TILES: &str = "2 5  0 5 3 2 1  9 4 8 7 6\n";
/// The states of the 15-puzzle at each depth, from Korf and Schultze (2005).
const LAYERS: [u64; 21] = [
    1, 2, 4, 10, 24, 54, 107, 212, 446, 946, 1948, 3938, 7808, 15544, 30821, 60842, 119_000,
    231_844, 447_342, 859_744, 1_637_383,
];

/// The files of the work folder `w`, but for its lock.
fn files(desk: &Desk) -> Vec<PathBuf> {
    let entries = desk.path("w/gamesearch-work").read_dir().into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("lock")).collect()
}

fn nodes(ran: &Ran) -> Vec<u64> {
    ran.records().iter().map(|record| record["nodes"].as_u64().unwrap()).collect()
}

/// Kills the command at random moments, each a little later on average, until a run ends by itself.
/// Returns that run, and how many were killed.
fn through_kills(desk: &Desk, words: &str, random: &mut Random) -> (Ran, u64) {
    for kills in 0.. {
        let mut child = start(desk.command(words));
        let (started, life) =
            (Instant::now(), Duration::from_millis(random.number(1..=40 + 25 * kills)));
        while child.try_wait().unwrap().is_none() && started.elapsed() < life {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        if ran.code != -9 {
            return (ran.exits(0), kills);
        }
    }
    unreachable!()
}

#[test]
fn a_search_on_disk_survives_kills_at_any_moment() {
    let far = "4 4  0 3 4 8  2 6 7 12  1 10 11 15  5 9 13 14\n";
    let desk = Desk::with(&[("solved", SOLVED_TILES), ("far", far)]);
    let (random, mut all_kills) = (&mut Random::new(0), 0);
    // Both searches are on disk from depth 15.
    let on_disk = "--memory-limit 5MiB --work-dir w";
    while all_kills < 40 {
        let words = format!("explore -p tiles -i solved --max-depth 18 --format json {on_disk}");
        let (ran, kills) = through_kills(&desk, &words, random);
        assert_eq!(ran.records()[0]["layers"], serde_json::json!(LAYERS[..19]));
        let words = format!("-p tiles -i far -s bfs --plain --moves {on_disk}");
        let (ran, more_kills) = through_kills(&desk, &words, random);
        desk.pipe(ran.prints("18\n").out, "replay -p tiles -i far --moves-file -").exits(0);
        assert_eq!(files(&desk), Vec::<PathBuf>::new());
        all_kills += kills + more_kills;
    }
}

#[test]
fn the_disk_keeps_a_search_within_its_memory() {
    let desk = Desk::with(&[("solved", SOLVED_TILES), ("stack", "123456789\n")]);
    let words = "explore -p tiles -i solved --max-depth 20 --format json";
    super::limits::within(5, &desk, words).exits(3);
    let ran = super::limits::within(5, &desk, &format!("{words} --work-dir w --stats")).exits(0);
    assert_eq!(
        ran.says("on disk from depth").says(", disk ").records()[0]["layers"],
        serde_json::json!(LAYERS)
    );
    let words = "explore -p pancakes -i stack --memory-limit 5MiB --work-dir w";
    outside(&desk, "", words)
        .exits(0)
        .says("on disk")
        .prints(" 1 8 56 391 2278 10666 38015 93585 132697 79379 5804\n");
}

#[test]
fn a_full_disk_is_a_stop_that_loses_nothing() {
    let desk = Desk::with(&[("solved", SOLVED_TILES)]);
    let words = "explore -p tiles -i solved --max-depth 20 --format json --work-dir w";
    let on_small_disk =
        |flags: &str| finish(desk.shell(&format!("ulimit -f 16000; solve {words} {flags}")), "");
    on_small_disk("--memory-limit 5MiB").exits(3).says("the work folder failed: cannot write w/");
    assert_eq!(files(&desk).len(), 1);
    let ran =
        desk.run(&format!("{words} --memory-limit 5MiB")).exits(0).says("going on from depth 1");
    assert_eq!(ran.records()[0]["layers"], serde_json::json!(LAYERS));
    // A search that fits in memory can do without the disk.
    on_small_disk("").exits(0).says("the work goes on, but is not saved");
    assert_eq!(files(&desk), Vec::<PathBuf>::new());
}

#[test]
fn finished_cases_are_not_solved_again() {
    let cases = format!("{EASY_TILES}3 3 8 6 7 2 5 4 3 0 1\n{FAR_TILES}2 2 2 1 3 0\n");
    let desk = Desk::with(&[("d/a", &cases), ("d/b", "3 3 1 2 3 0 5 6 4 7 8\n")]);
    for (words, most) in
        [("--moves --html page", 999), ("explore", 200_000), ("explore --measures --case 1-2", 999)]
    {
        let words = format!("{words} -p tiles -i d");
        let whole = desk.run(&words).exits(0);
        let page = std::fs::read(desk.path("page")).unwrap();
        let stopped = format!("{words} --work-dir d/w --node-limit {most}");
        desk.run(&stopped).exits(3);
        let again = desk.run(&format!("{stopped} --format json")).says("going on after");
        assert_eq!(nodes(&again)[0], 0, "{again:?}");
        assert_eq!(desk.run(&format!("{words} --work-dir d/w")).exits(0).out, whole.out);
        assert_eq!(std::fs::read(desk.path("page")).unwrap(), page);
        assert_eq!(desk.path("d/w/gamesearch-work").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_folder_serves_one_process_and_outlives_any_signal() {
    for name in ["KILL", "TERM"] {
        let desk = Desk::with(&[
            ("in", &format!("3 3 8 6 7 2 5 4 3 0 1\n{HARD_TILES}")),
            ("w/mine.tmp", "a"),
            ("w/gamesearch-work/1-2.tmp", "b"),
        ]);
        let words =
            "-p tiles -i in --plain -s bfs -j 1 --memory-limit 16MiB --work-dir w --format json";
        let mut child = start(desk.command(words));
        wait_until(|| {
            files(&desk).iter().any(|file| file.metadata().is_ok_and(|file| file.len() > 8 << 20))
        });
        desk.run(words).exits(2).says("cannot use the work folder w: another process is using it");
        signal(&child, name);
        child.wait().unwrap();
        let ran = desk
            .run(&format!("{words} --node-limit 0"))
            .exits(3)
            .says("case 2: going on from depth");
        assert_eq!(ran.records()[0]["answer"], "31");
        assert_eq!([desk.read("w/mine.tmp"), desk.read("w/gamesearch-work/1-2.tmp")], ["a", "b"]);
        assert_eq!(files(&desk).len(), 3);
    }
}

#[test]
fn other_inputs_options_and_rules_start_afresh() {
    let desk = Desk::with(&[
        ("in", &format!("2 2 1 0 2 3\n{HARD_TILES}")),
        ("stacks", "213\n246813579\n"),
    ]);
    let stopped = "-p tiles -i in -s bfs --node-limit 999 --work-dir w";
    desk.run(stopped).exits(3).prints("UNSOLVABLE\n");
    desk.run(&format!("{stopped} -o goal=first")).prints("1\n");
    desk.write("in", format!("2 2 1 0 3 2\n{HARD_TILES}"));
    assert!(!desk.run(stopped).exits(3).prints("1\n").err.contains("going on from"));

    let stopped = "-p pancakes -i stacks -j 1 --node-limit 999 --work-dir w";
    outside(&desk, "", stopped).exits(3).prints("1\nUNKNOWN");
    let mut burnt = Command::new(crate::program("outside"));
    burnt.current_dir(desk.path("")).args(stopped.split(' ')).env("BURNT", "1");
    finish(burnt, "")
        .exits(3)
        .prints("UNSOLVABLE\nUNKNOWN")
        .says("the rules have changed")
        .says("from other rules");
    // A plugin with no version trusts only the very program that saved the work.
    outside(&desk, "", stopped).says("going on from depth");
    let rebuilt = format!(
        "cp '{}' rebuilt; echo >> rebuilt; ./rebuilt {stopped}",
        crate::program("outside").display()
    );
    assert!(!finish(desk.shell(&rebuilt), "").says("another build").err.contains("going on"));
}

#[test]
fn a_bound_that_was_proved_is_not_lost_by_going_on() {
    let desk = Desk::with(&[("board", crate::host("rush-hour").sample)]);
    for _ in 0..2 {
        desk.run("-p rush-hour -i board -s bfs -j 1 --node-limit 200 --work-dir w")
            .exits(3)
            .says("no solution within 3 moves");
    }
}

#[test]
fn a_summary_of_the_same_type_is_saved_in_the_states_bytes() {
    let desk = Desk::with(&[("piles", "40 41\n")]);
    let stopped = outside(&desk, "", "-p both -i piles --node-limit 20 --work-dir w").exits(3);
    assert!(!stopped.err.contains("no bytes"), "{stopped:?}");
    outside(&desk, "", "-p both -i piles --work-dir w").exits(0).prints("0 0\n");
}

/// Each of these was stopped by its node limit in `fixtures/work-folders`.
const SAVED: [(&str, &str); 8] = [
    ("-p tiles -i tiles.in -s bfs", "going on from depth"),
    ("-p tiles -i tiles.in -s bfs --plain", "going on from depth"),
    ("-p tiles -i tiles.in -s iddfs", "going on with solutions of"),
    ("explore -p tiles -i tiles.in --case 2", "going on from depth"),
    ("explore -p ring -i ring.in", "going on from depth"),
    ("-p connect-four -i connect-four.in", "saved entries"),
    ("-p graph -i graph.in -s dfpn", "saved entries"),
    ("-p cram -i cram.in", "saved entries"),
];

/// Releases wrote these folders, so they must never be written again.
#[test]
fn the_work_folders_of_every_release_go_on() {
    let (desk, fixtures) = (Desk::with(&[]), crate::fixture("work-folders"));
    for file in walkdir::WalkDir::new(&fixtures).into_iter().map(Result::unwrap) {
        if file.file_type().is_file() {
            desk.write(
                file.path().strip_prefix(&fixtures).unwrap(),
                std::fs::read(file.path()).unwrap(),
            );
        }
    }
    for (words, note) in SAVED {
        let ran = desk.run(&format!("{words} --work-dir format-1")).exits(0).says(note);
        // Release 0.2 did not record whether a finished case came from a table.
        assert!(!ran.err.contains("finished case"), "{ran:?}");
        assert!(!ran.err.contains("damaged") && !ran.err.contains("not used"), "{ran:?}");
        assert_eq!(ran.out, desk.run(words).out);
    }
    assert_eq!(desk.path("format-1/gamesearch-work").read_dir().unwrap().count(), 1);
}
