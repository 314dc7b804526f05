//! Every subcommand and flag under tight limits, on jobs that are far too large for them.

use super::*;

const MIB: u64 = 1 << 20;
/// How far the manual lets the process pass its memory limit.
const SLACK: u64 = 32 * MIB;

/// With no limits, each of these takes minutes, or hundreds of mebibytes.
const LARGE_JOBS: &[&str] = &[
    "--problem heaps --input many-heaps --all-moves --stats",
    "--problem heaps --input many-heaps --all-moves --format json",
    "--problem heaps --input many-heaps --all-moves --format csv",
    "--problem heaps --input many-heaps --all-moves --output-dir out --resume",
    "--problem heaps --input many-heaps --moves --misere",
    "--problem heaps --input many-heaps --moves --plain",
    "--problem heaps --input long-game --html page.html",
    "--problem graph --input wide-star --all-moves --format json",
    "--problem graph --input wide-star --html page.html",
    "--problem graph --input huge-graphs --case 1",
    "--problem tiles --input hard.in --solver bfs --moves --expect",
    "--problem sokoban --input room --any --moves",
    "--problem sokoban --input room --solver beam",
    "--problem sokoban --input hall --solver bfs --plain",
    "explore --problem sokoban --input hall --merged --html page.html",
    "generate --problem tiles --size 100 --min-moves 81",
    "generate --problem rush-hour --size 100 --unique --needs B --min-moves 60 --max-moves 70",
    "audit --problem sokoban --input hall --unique --min-moves 5 --html page.html --format json",
    "audit --problem tiles --input hard.in --max-moves 99 --plain --work-dir work --stats",
    "audit --problem puzzlescript --input lake --needs \"line 62\" --output-dir out --resume",
    "audit --problem puzzlescript --input lake --without \"line 62\"",
    "--problem puzzlescript --input lake --without \"line 62\"",
    "explore --problem puzzlescript --input lake --without \"line 62\"",
    "--problem tiles --input many-boards --format json",
    "--problem connect-four --input opening --all-moves --html page.html",
    "--problem connect-four --input opening --work-dir work",
    "--problem tiles --input hard.in --solver bfs --work-dir work",
    "--problem connect-four --input opening --proof proof",
    "--problem tiles --input odd-tiles --proof proof",
    "--problem connect-four --input opening --table late.table",
    "table build --problem connect-four --input opening --output table --stats",
    "table build --problem heaps --input long-game --output table --plain --misere",
    "table build --problem graph --input wide-star --output table",
    "replay --problem connect-four --input opening --moves-file many-moves --table late.table",
    "play --problem connect-four --input opening --second --table late.table",
    "explore --problem tiles --input hard.in --max-depth 60 --work-dir work",
    "explore --problem tiles --input hard.in --measures --format json --stats",
    "explore --problem tiles --input hard.in --format csv --output-dir out --resume",
    "explore --problem heaps --input many-heaps --plain --misere",
    "explore --problem graph --input huge-graphs --dot graph.dot",
    "replay --problem tiles --input hard.in --moves-file many-moves",
    "replay --problem tiles --input hard.in --moves-file many-moves --format json --plain",
    "replay --problem graph --input huge-graphs --moves-file many-moves",
    "replay --problem heaps --input many-heaps --moves-file many-moves --misere",
    "play --problem connect-four --input opening --second --plain",
    "play --problem heaps --input many-heaps --second --misere",
    "play --problem graph --input huge-graphs",
    "sequence nim --up-to 1000000000",
    "sequence nim --up-to 1000000000 --format json",
    "sequence 0.007 --format csv",
    "generate --problem stones --size 100 --count 1000000 --output-dir out",
    "validate --problem graph --input huge-graphs",
    "validate --problem graph --protocol kattis < huge-graphs",
    "check --problem connect-four opening hard.ans",
    "check --problem graph huge-graphs hard.ans hard.ans report --appes --ignore-case",
    "check --problem graph huge-graphs hard.ans --case-sensitive --space-change-sensitive",
    "check --problem connect-four --protocol kattis opening no-moves . < hard.ans",
    "stress --problem connect-four --input opening --plain",
    "stress --problem heaps --input many-heaps --misere --output-dir out -- true",
    "stress --problem graph --input huge-graphs",
];

/// These print a text of a fixed length.
const IDLE_SUBCOMMANDS: [&str; 4] = ["list", "describe", "completions", "help"];

/// These set a limit, or only choose the job. `cluster.rs` has the limits of several processes,
/// and `--endgames` needs a plugin from outside.
const IDLE_FLAGS: &str = "--help --version --problem --option --solver --seed --case --start \
    --shard --size --count --jobs --time-limit --memory-limit --node-limit --hosts --process \
    --join-timeout --endgames";

fn star(nodes: usize) -> String {
    (2..=nodes).fold(format!("{nodes} {}\n", nodes - 1), |text, node| text + &format!("1 {node}\n"))
}

/// A level with so many rows and columns of crates. With 62 it has the largest size.
fn hall(crates: usize) -> String {
    let (side, rows) = (2 * crates + 4, format!("#-{crates}($-)-#\n#-{crates}(-.)-#\n"));
    format!("{side}#\n#@{}-#\n{}#{}-#\n{side}#\n", side - 3, rows.repeat(crates), side - 2)
}

/// The sample game of PuzzleScript, with one large level, and a rule on line 62 that never matches.
fn lake() -> String {
    let (game, _) = include_str!("../../../../problems/samples/puzzlescript.in")
        .split_once("LEVELS\n")
        .unwrap();
    let mut lines: Vec<&str> = game.split('\n').collect();
    lines.insert(61, "[ Player | Player ] -> [ | ]");
    let game = lines.join("\n");
    format!(
        "{game}LEVELS\nP{}\n{}",
        ".".repeat(19),
        "..F.H.....F.H..F.H..\n....................\n".repeat(8)
    )
}

fn heaps(heap: &str, count: usize) -> String {
    format!("0.77{}\n", format!(" {heap}").repeat(count))
}

/// What a job did, and its peak memory. It is killed after so many `seconds` of processor time.
fn run(desk: &Desk, words: &str, seconds: u32) -> (Ran, u64) {
    desk.write("status", "");
    let mut command =
        desk.shell(&format!("ulimit -t {seconds}; solve {}", words.replace("FAULTY", "")));
    command.env("SAVE_STATUS_AS", "status");
    command.envs(words.contains("FAULTY").then_some(("WITH_FAULTY_PLUGIN", "1")));
    let (ran, status) = (finish(command, ""), desk.read("status"));
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
    (ran, peak.map_or(u64::MAX, |kibibytes| kibibytes.parse::<u64>().unwrap() << 10))
}

#[track_caller]
pub(super) fn within(mebibytes: u64, desk: &Desk, words: &str) -> Ran {
    let (ran, peak) = run(desk, &format!("{words} --memory-limit {mebibytes}MiB"), 60);
    assert!(peak <= mebibytes * MIB + SLACK, "{words} took {} MiB: {}", peak / MIB, ran.err);
    ran
}

#[test]
fn no_job_escapes_the_limits() {
    let desk = Desk::with(&[
        ("many-heaps", &heaps("1999999", 9999)),
        ("long-game", "0.007 60000\n"),
        ("wide-star", &star(1_500_000)),
        ("huge-graphs", &"20000000 0\n".repeat(25)),
        ("hard.in", HARD_TILES),
        ("hall", &hall(62)),
        ("room", &hall(30)),
        ("lake", &lake()),
        ("hard.ans", "80\n"),
        ("many-boards", &"2 2\n1 2\n3 0\n".repeat(500_000)),
        ("opening", "4\n"),
        ("many-moves", &"12\n".repeat(5_000_000)),
        ("no-moves", ""),
        ("odd-tiles", "4 4  2 1 3 4  5 6 7 8  9 10 11 12  13 14 15 0\n"),
        ("late", "2252576253462244111563365343671351441\n"),
    ]);
    desk.run("table build -p connect-four -i late --output late.table").exits(0);
    let escapes = LARGE_JOBS.iter().filter_map(|job| {
        let (ours, program) = job.split_at(job.find(" -- ").unwrap_or(job.len()));
        let (ran, peak) =
            run(&desk, &format!("{ours} --time-limit 200ms --memory-limit 40MiB{program}"), 3);
        let names_a_limit = ran.err.contains("limit") || ran.err.contains("too many moves");
        let has_obeyed = ran.code == 3 && names_a_limit && peak <= 40 * MIB + SLACK;
        (!has_obeyed).then(|| format!("{job}: {}, {} MiB, {}", ran.code, peak / MIB, ran.err))
    });
    assert_eq!(escapes.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_subcommand_and_flag_has_a_large_job() {
    let desk = Desk::with(&[]);
    let help = desk.run("--help").out;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let subcommands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(subcommands.contains(&"explore"));
    for subcommand in subcommands.into_iter().chain([""]) {
        if IDLE_SUBCOMMANDS.contains(&subcommand) {
            continue;
        }
        let lead = if subcommand.is_empty() { "--problem" } else { subcommand };
        let jobs = LARGE_JOBS.iter().filter(|job| job.starts_with(lead));
        let tried: Vec<&str> = jobs.flat_map(|job| job.split(' ')).collect();
        assert!(!tried.is_empty(), "`{subcommand}` has no large job");
        // The other jobs of `table` take as long as their file is large, and are tried below.
        let subcommand = if subcommand == "table" { "table build" } else { subcommand };
        let help = desk.run(format!("{subcommand} --help").trim()).exits(0).out;
        let flag_lines =
            help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        for flag in
            flag_lines.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")))
        {
            let is_idle = IDLE_FLAGS.split(' ').any(|idle| idle == flag);
            assert!(is_idle || tried.contains(&flag), "`{subcommand} {flag}` has no large job");
        }
    }
}

#[test]
fn listing_endgames_keeps_to_the_limits() {
    let desk = Desk::with(&[("orchard", "1000000000 31 0\n")]);
    for limit in ["--time-limit 200ms", "--memory-limit 40MiB"] {
        let words = format!("table build -p harvest orchard --endgames 31 --output table {limit}");
        super::outside::outside(&desk, "", &words).exits(3).says("limit");
    }
}

#[test]
fn reading_a_table_keeps_to_the_limits() {
    let desk = Desk::with(&[("board", "3 3  1 2 3  4 5 6  7 8 0\n")]);
    desk.run("table build -p tiles -i board --output table").exits(0);
    desk.run("table verify table --node-limit 1000 --stats").exits(3).says("node limit");
    desk.run("table verify table --memory-limit 64KiB").exits(3).says("memory limit");
    desk.run("table info table --time-limit 0s").exits(3).says("time limit");
    desk.run("table dump table --time-limit 0s").exits(3).says("time limit");
}

#[test]
fn a_tables_copy_of_its_input_keeps_to_the_limits() {
    // Spaces make the text large, and leave the game small.
    let desk = Desk::with(&[("wide", &format!("2 1\n1{}2\n", " ".repeat(60 << 20)))]);
    within(70, &desk, "table build -p graph -i wide --output table").exits(0);
    within(10, &desk, "table info table").exits(0).prints("states:  2");
    within(10, &desk, "table verify table").exits(3).says("memory limit");
    within(70, &desk, "-p graph -i wide --proof proof").exits(3).says("memory limit");
}

#[test]
fn many_look_ups_in_a_table_decode_each_block_once() {
    let path = (1..250_000)
        .fold("250000 249999\n".to_owned(), |text, node| text + &format!("{node} {}\n", node + 1));
    let desk = Desk::with(&[("path", &path)]);
    desk.run("table build -p graph -i path --output table").exits(0);
    let (ran, _) = run(&desk, "-p graph -i path --table table --node-limit 0", 15);
    assert_eq!(ran.exits(0).out, "WL".repeat(125_000) + "\n");
}

#[test]
fn dfpn_takes_linear_work_on_a_deep_narrow_game() {
    let edges = (1..=50_000).map(|node| format!("{node} {}\n{node} {}\n", node + 1, node + 2));
    let desk = Desk::with(&[("ladder", &format!("50002 100000\n{}", edges.collect::<String>()))]);
    let searched = desk.run("-p graph -i ladder -s dfpn --node-limit 600000").exits(0);
    assert_eq!(searched.out, desk.run("-p graph -i ladder").out);
}

#[test]
fn long_lists_are_streamed() {
    let desk = Desk::with(&[("heap", &heaps("1999999", 1)), ("star", &star(1_000_000))]);
    assert!(within(50, &desk, "-p heaps -i heap --all-moves").exits(0).out.len() > 40 << 20);
    let json = within(150, &desk, "-p graph -i star --all-moves --format json").exits(0).out;
    assert_eq!(json.matches("go to").count(), 999_999);
    assert!(within(8, &desk, "sequence nim --up-to 5000000").exits(0).out.contains(" 5000000\n"));
}

#[test]
fn a_winning_move_is_found_without_trying_each_cut_of_each_heap() {
    let desk = Desk::with(&[("heaps", &heaps("1999993", 9000).replace('\n', " 5\n"))]);
    within(50, &desk, "-p heaps -i heaps --moves").exits(0).prints("take 1 from heap 9001");
}

#[test]
fn inputs_take_no_more_memory_than_they_need() {
    let desk = Desk::with(&[
        ("graphs", &"2000000 0\n".repeat(25)),
        ("shapes", &"2 2\n1 2\n3 0\n2 3\n1 2 3\n4 5 0\n".repeat(50_000)),
        ("code", &format!("0.{} 5\n", "7".repeat(5_000_000))),
    ]);
    within(64, &desk, "validate -p graph -i graphs").exits(0);
    assert_eq!(within(80, &desk, "-p tiles -i shapes").exits(0).out, "0\n".repeat(100_000));
    within(50, &desk, "-p heaps -i code").exits(2).says("at most 1000000 digits");
}

#[test]
fn stats_show_the_memory_that_the_limit_counts() {
    let desk = Desk::with(&[("up", "1000")]);
    let said =
        desk.run("FAULTY -i up --stats --memory-limit 200MiB").exits(3).says("memory limit").err;
    let shown = said.split_once(", memory ").unwrap().1.split_once(" MiB").unwrap().0;
    assert!((170.0..232.0).contains(&shown.parse::<f64>().unwrap()), "{said}");
}

#[test]
fn what_was_proved_before_a_stop_is_reported() {
    let desk = Desk::with(&[("game", "444443335\n"), ("long-game", "0.007 3000\n")]);
    for (words, extra) in
        [("-p connect-four -i game", "--all-moves"), ("-p heaps -i long-game", "--html page.html")]
    {
        let words = format!("{words} -j 1 --format json");
        let alone = desk.run(&words).exits(0).records().remove(0);
        let nodes = alone["nodes"].as_u64().unwrap() + 10;
        let ran = desk.run(&format!("{words} {extra} --node-limit {nodes} --output-dir out"));
        let record = ran.exits(3).says("incomplete: ").records().remove(0);
        assert_eq!((&record["status"], &record["answer"]), (&alone["status"], &alone["answer"]));
        assert!(record["reason"].as_str().unwrap().contains("the node limit"), "{record}");
        // A file must hold all that was asked of it, but the page is no part of it.
        assert_eq!(desk.path("out").read_dir().unwrap().count() > 0, extra.contains("--html"));
    }
}

#[test]
fn a_list_that_is_cut_short_leaves_whole_json() {
    let desk = Desk::with(&[("heaps", &heaps("1999999", 9999))]);
    let words = "-p heaps -i heaps --all-moves --format json";
    let record = within(16, &desk, words).exits(3).records().remove(0);
    assert_eq!(record["answer"], "2");
    assert!(record["reason"].as_str().unwrap().contains("not all of its moves"));
    let record = desk
        .run("sequence nim --up-to 1000000000 --time-limit 20ms --format json")
        .exits(3)
        .records();
    assert!(record[0]["reason"].as_str().unwrap().contains("the time limit"));
}

#[test]
fn peak_memory_stays_near_the_limit_across_a_batch() {
    let desk = Desk::with(&[
        ("tiles", &HARD_TILES.repeat(2)),
        ("heap", "1000 1000"),
        ("stones", "1 3 900000 900000 900000"),
        ("ring", &format!("60 {}0", "200 ".repeat(59))),
    ]);
    let searches = [
        "-p tiles -i tiles -s bfs",
        "-p tiles -i tiles -s astar --plain",
        "explore -p tiles -i tiles --measures",
        "FAULTY -i heap",
        "-p stones -i stones",
        "-p ring -i ring -s grundy --plain",
    ];
    for search in searches {
        within(24, &desk, &format!("{search} -j 2")).exits(3).says("memory limit");
    }
}
