//! `table`, `--table` and `--proof`.

use super::*;

const RING: &str = "4\n2 5 3 0\n";

/// For each judge's problem, a case that is lost, and what its proof claims.
const LOST: [(&str, &str, &str); 5] = [
    ("marine", "zZ000\n11110\n00M10\n01110\n00000\n2 15\n", "there is no solution"),
    ("kid", "1\n2 3 9\nSEJ\n.J.\n", "the best solution takes 2 moves"),
    ("heroes", "4 2 9 3 4 3 1\n1 1 1 1\n", "there is no solution"),
    ("stones", "1\n2\n3 4\n", "the second player wins"),
    ("ring", "5\n3 2 0 4 4\n", "the second player wins"),
];

#[test]
fn each_judges_sample_and_a_lost_case_have_proofs_that_verify() {
    for (name, lost, claim) in LOST {
        let problem = crate::host(name);
        let desk = Desk::with(&[("sample", problem.sample), ("lost", lost)]);
        for solver in problem.solvers.iter().filter(|solver| solver.exact) {
            for input in ["sample", "lost"] {
                let words = format!("-p {name} -s {} -i {input}", solver.name);
                let answer = desk.run(&format!("{words} --proof proof")).exits(0).out;
                assert_eq!(answer, desk.run(&words).out);
                let first_line = desk.read(input).lines().next().unwrap().to_owned();
                let said = desk
                    .run("table verify proof")
                    .exits(0)
                    .prints(&format!("input:\n    {first_line}\n"));
                assert!(
                    said.out.contains("\nsound: ")
                        && (input == "sample" || said.out.contains(claim)),
                    "{said:?}"
                );
            }
        }
    }
}

#[test]
fn the_checker_says_when_it_relied_on_canonical() {
    let desk = Desk::with(&[("ring", RING)]);
    for (flag, relies) in [("", true), (" --plain", false)] {
        desk.run(&format!("-p ring -i ring --proof proof{flag}")).exits(0);
        assert_eq!(desk.run("table verify proof").exits(0).out.contains("`canonical`"), relies);
    }
}

#[test]
fn a_proof_that_passes_a_limit_leaves_the_answer_standing_and_no_file() {
    let desk =
        Desk::with(&[("odd", "4 4  2 1 3 4  5 6 7 8  9 10 11 12  13 14 15 0\n"), ("old", "kept")]);
    let ran = desk.run("-p tiles -i odd --proof old --node-limit 5000 --format json");
    let record = ran
        .exits(3)
        .says("the answer stands, but no proof")
        .says("old is not written")
        .records()
        .remove(0);
    assert_eq!((&record["status"], &record["answer"]), (&"answered".into(), &"UNSOLVABLE".into()));
    desk.run("table build -p tiles -i odd --output old --node-limit 5000")
        .exits(3)
        .says("node limit");
    assert_eq!(
        (desk.read("old"), desk.path("").read_dir().unwrap().count()),
        ("kept".to_owned(), 2)
    );
}

#[test]
fn a_table_answers_hints_and_plays_with_no_search() {
    let desk = Desk::with(&[("empty", "-\n"), ("games", "-\n2\n2213\n11223\n"), ("moves", "1\n")]);
    let game = "-p connect-four -o size=4x4";
    desk.run(&format!("table build {game} -i empty --output t"))
        .exits(0)
        .prints("case 1: the game is a draw");
    desk.run("table verify t")
        .exits(0)
        .prints("options: size=4x4")
        .prints("which is all that play can reach");
    let searched = desk.run(&format!("{game} -i games --all-moves")).exits(0).out;
    assert_eq!(
        desk.run(&format!("{game} -i games --all-moves --table t --node-limit 0")).exits(0).out,
        searched
    );
    desk.pipe("hint\n1\n1\nquit\n", &format!("play {game} -i empty --table t --node-limit 0"))
        .exits(0)
        .prints("it holds the draw")
        .prints("The machine plays");

    desk.write("board", EASY_TILES);
    desk.write("moves", desk.run("-p tiles -i board --moves").out);
    desk.run("table build -p tiles -i board --output tiles").exits(0);
    desk.run("replay -p tiles -i board --moves-file moves --table tiles --node-limit 0")
        .exits(0)
        .prints("That is the shortest");
}

#[test]
fn what_a_table_lacks_is_searched() {
    let desk = Desk::with(&[("late", "1122\n"), ("both", "1122\n-\n")]);
    let game = "-p connect-four -o size=4x4";
    desk.run(&format!("table build {game} -i late --output t")).exits(0);
    let records = desk.run(&format!("{game} -i both --table t --format json")).exits(0).records();
    assert_eq!((records[0]["nodes"].as_u64(), &records[1]["answer"]), (Some(0), &"- 0".into()));
    assert!(records[1]["nodes"].as_u64() > Some(0));
}

#[test]
fn info_counts_the_states_at_each_value_and_distance() {
    let desk = Desk::with(&[("board", "2 2\n1 2\n3 0\n")]);
    desk.run("table build -p tiles -i board --output t").exits(0).says("t holds 12 states");
    let info = desk.run("table info t --format json").exits(0).records().remove(0);
    assert_eq!(
        (&info["problem"], &info["version"], &info["states"]),
        (&"tiles".into(), &1.into(), &12.into())
    );
    assert_eq!(info["bytes"], desk.path("t").metadata().unwrap().len());
    let counts: Vec<_> = info["census"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["states"].as_u64().unwrap())
        .collect();
    assert_eq!(counts, [1, 2, 2, 2, 2, 2, 1]);
    desk.run("table info t").exits(0).prints("goal=last").prints("version 1");
    desk.run("table info t --format csv").exits(0).prints("value,distance,states\n0,0,1\n");
}

#[test]
fn a_table_for_other_rules_or_options_is_refused() {
    let other_map = MARINE.replace("01110", "01100");
    let desk =
        Desk::with(&[("ring", RING), ("map", MARINE), ("other", &other_map), ("empty", "-\n")]);
    desk.run("table build -p ring -i ring --output ring.table").exits(0);
    desk.run("table build -p marine -i map --output map.table").exits(0);
    desk.run("table build -p connect-four -o size=3x3 -i empty --output four.table").exits(0);
    for (words, why) in [
        ("-p marine -i map --table ring.table", "its problem is \"ring\""),
        ("-p marine -i other --table map.table", "none of its cases has the rules of this one"),
        ("play -p marine -i other --table map.table", "other rules"),
        ("replay -p marine -i other --moves-file empty --table map.table", "other rules"),
        ("-p connect-four -i empty --table four.table", "size=3x3"),
        ("-p ring -i ring --misere --table ring.table", "normal play"),
        ("-p ring -i ring -s grundy --table ring.table", "lacks the values that grundy gives"),
        ("-p ring -i ring --table ring", "not a table"),
        ("-p ring -i ring --table none", "none: "),
        ("table verify ring", "not a table"),
        ("table verify ring.table -p kid", "its problem is `ring`"),
        ("table verify ring.table FAULTY", "which this program does not have"),
        ("table info .", "not a regular file"),
    ] {
        desk.run(words).exits(2).says(why);
    }
}

#[test]
fn what_cannot_be_saved_is_refused_before_the_work() {
    let desk =
        Desk::with(&[("ring", RING), ("more/ring", RING), ("five", "5"), ("hard", HARD_TILES)]);
    desk.run("table build -p ring -i ring --output t").exits(0);
    for (words, why) in [
        ("-p ring -i ring --proof ring", "would overwrite"),
        ("-p ring -i ring --table t --proof t", "would overwrite"),
        ("-p ring -i ring --html both --proof both", "would both write"),
        ("-p ring -i ring more --proof p", "takes one input"),
        ("-p heroes -i ring -s evolve --proof p", "needs an exact solver"),
        ("-p tiles -i hard --proof more", "cannot write more"),
        ("table build -p ring -i ring --output ring", "would overwrite"),
        ("table build -p tiles -i hard --output ring/t", "cannot write ring/t"),
        ("table build FAULTY -i five --output p", "`.packed()`"),
        ("FAULTY -i five --proof p", "`.packed()`"),
    ] {
        desk.run(words).exits(2).says(why);
    }
    assert_eq!((desk.read("ring"), desk.path("p").exists()), (RING.to_owned(), false));
}

#[test]
fn a_table_or_proof_holds_only_the_picked_cases_and_no_comments() {
    for (problem, input, own) in [
        (
            "tiles",
            "# secret\n2 2 1 2 3 0\n\nsecret level\n2 2\n1 2\n0 3\n# secret\n",
            "2 2\n    1 2\n    0 3",
        ),
        ("stones", "# secret\n3\n1\n7\n2\n3 4\n1\n9\n", "1\n    2\n    3 4"),
        (
            "sokoban",
            "; secret\n5#|#@$.#|5#\n\n; secret\n6#|#@$-.#|6#\nAuthor: secret\n",
            "6#|#@$-.#|6#",
        ),
    ] {
        let desk = Desk::with(&[("in", input)]);
        let answers = desk.run(&format!("-p {problem} -i in")).out;
        for make in ["--proof t", "table build --output t"] {
            desk.run(&format!("-p {problem} {make} -i in --case 2")).exits(0);
            desk.run("table verify t").exits(0).prints(&format!("input:\n    {own}\ncase 1: "));
            desk.run(&format!("-p {problem} -i in --case 2 --table t --node-limit 0")).exits(0);
            desk.run(&format!("-p {problem} {make} -i in")).exits(0);
            assert!(!desk.run("table verify t").exits(0).out.contains("secret"));
            assert_eq!(
                desk.run(&format!("-p {problem} -i in --table t --node-limit 0")).out,
                answers
            );
        }
    }
}

#[test]
fn a_board_that_parity_settles_needs_no_table() {
    let desk = Desk::with(&[("even", "2 2 1 2 3 0"), ("odd", "2 2 2 1 3 0")]);
    desk.run("table build -p tiles -i even --output t").exits(0);
    desk.run("-p tiles -i odd --table t").exits(0).prints("UNSOLVABLE");
}

#[test]
fn the_stored_files_of_format_1_open_and_verify() {
    let desk = Desk::with(&[]);
    for (file, input, words, answer) in [
        ("four.table", "12\n", "-p connect-four -o size=4x3", "12 0\n"),
        ("marine.proof", MARINE, "-p marine", "WIN\n30\n"),
        ("stones.proof", "1\n2\n3 4\n", "-p stones", "Case #1: Bob\n"),
        ("misere.table", "2 1\n1 2\n", "-p graph --misere", "LW\n"),
    ] {
        std::fs::copy(crate::fixture("tables").join(file), desk.path(file)).unwrap();
        desk.run(&format!("table verify {file}")).exits(0);
        assert_eq!(
            desk.pipe(input, &format!("{words} --table {file} --node-limit 0")).exits(0).out,
            answer
        );
    }
    let mut bytes = std::fs::read(desk.path("four.table")).unwrap();
    bytes[16] = 4;
    desk.write("later", bytes);
    desk.run("table verify later").exits(2).says("the version 4, and this program reads 1 to 3");
}

#[test]
fn an_endgame_table_is_built_checked_and_probed_by_both_searches() {
    let desk = Desk::with(&[("game.in", "40 12 0\n")]);
    let run = |words: &str| super::outside::outside(&desk, "", words);
    run("table build -p harvest game.in --endgames 8 --output end.table").exits(0).says("states");
    run("table info end.table").exits(0).prints("endgames up to size 8").prints("version 3");
    run("table verify end.table").exits(0).prints("sound").prints("relied on: `banked`");
    for solver in ["minimax", "dfpn"] {
        let words = format!("-p harvest game.in -s {solver} --format json");
        let [with, without] = [" --table end.table", ""]
            .map(|flag| run(&(words.clone() + flag)).exits(0).records().remove(0));
        assert_eq!(with["answer"], without["answer"]);
        assert!(with["nodes"].as_u64() < without["nodes"].as_u64(), "{with} {without}");
    }
    desk.write("ring.in", "4\n2 5 3 0\n");
    desk.run("table build -p ring ring.in --endgames 3 --output t").exits(2).says("`.endgames()`");
}
