//! A level designer's commands: any plan, measures, and hard levels.

use super::*;
use serde_json::{Value, json};

/// Its mirror image is itself, and the second level has no solution.
const LEVELS: &str = "; Twins\n#######\n#     #\n#.$@$.#\n#######\n; Stuck\n#####\n#$@.#\n#####\n";
const ROOM: &str = "#######\n#     #\n# $$$ #\n#  @  #\n# ... #\n#######\n";

fn pick<const N: usize>(record: &Value, fields: [&str; N]) -> Value {
    fields.iter().map(|&field| record[field].clone()).collect()
}

#[test]
fn any_plan_comes_with_its_bound_and_replays() {
    let desk = Desk::with(&[("tiles", "3 3  8 6 7  2 5 4  3 0 1"), ("odd", "2 2  2 1  3 0")]);
    let any = desk.run("-p tiles -i tiles --any --format json").exits(0).records().remove(0);
    assert!(any["solver"] == "anytime" && any["at_least"].as_u64() <= Some(31), "{any}");
    let best = desk.run("-p tiles -i tiles --any --node-limit 1000000 --format json").records();
    assert_eq!(pick(&best[0], ["answer", "optimal", "at_least"]), json!(["31", true, 31]));
    assert_eq!(desk.run("-p tiles -i odd --any").exits(0).out, "UNSOLVABLE\n");
    desk.run("-p ring --any").exits(2).says("--any is for puzzles");

    desk.write("hard", "4 5  19 18 17 16 15  14 13 12 11 10  9 8 7 6 5  4 3 1 2 0");
    let plan = desk.run("-p tiles -i hard --any --moves").exits(0).says("not proved shortest");
    let length = plan.out.lines().next().unwrap();
    assert!(plan.err.contains(&format!("{length}; at least ")), "{plan:?}");
    desk.pipe(&*plan.out, "replay -p tiles -i hard --moves-file - --node-limit 1")
        .prints(&format!("A win in {length} moves. Whether that is the shortest is unknown"));
}

#[test]
fn a_better_plan_is_looked_for_again_under_another_limit() {
    let desk = Desk::with(&[("in/room", ROOM)]);
    let run =
        |limit: &str| desk.run(&format!("-p sokoban -i in --any --output-dir out --resume{limit}"));
    run("").says("1 answered");
    run("").says("1 skipped");
    run(" --node-limit 99999").says("1 answered");
}

#[test]
fn sokoban_is_written_and_read_in_lurd() {
    let desk = Desk::with(&[("levels", LEVELS)]);
    let solved = desk.run("-p sokoban -i levels --moves -o metric=moves").exits(0);
    assert!(["3\nLrR\nUNSOLVABLE\n", "3\nRlL\nUNSOLVABLE\n"].contains(&&*solved.out), "{solved:?}");
    let row = desk.run("-p sokoban -i levels --case 1 --moves --format csv").out;
    assert!(row.contains(r#","LrR","#) || row.contains(r#","RlL","#), "{row}");
    let replay =
        |moves: &str| desk.pipe(moves, "replay -p sokoban -i levels --case 1 --moves-file -");
    for moves in ["LrR", "2\nLrR\n", "L\nr\nR", "L2(ud)rR"] {
        replay(moves).exits(0).prints("A win in 2 moves. That is the shortest.");
    }
    replay("2\nLuU").exits(1).says("move 2: `uU` is not a legal move");
    desk.pipe("LrR\n", "play -p sokoban -i levels --case 1").exits(0).prints("A win in 2 moves");
}

#[test]
fn merged_states_count_once_and_the_hardest_are_shown() {
    let desk = Desk::with(&[("levels", LEVELS)]);
    let fields = ["title", "states", "shortest", "solutions", "hardest", "hardest_count"];
    let measured = |flags: &str| {
        let records =
            desk.run(&format!("explore -p sokoban -i levels --format json {flags}")).records();
        records.iter().map(|record| pick(record, fields)).collect::<Vec<_>>()
    };
    let stuck = json!(["Stuck", 1, null, "0", null, 0]);
    assert_eq!(measured("--measures --merged")[1], stuck);
    let [literal, merged] =
        ["--measures", "--measures --merged"].map(|flags| measured(flags).remove(0));
    assert!(merged[1].as_u64() < literal[1].as_u64(), "{merged}, {literal}");
    assert_eq!([2, 3, 4].map(|at| &merged[at]), [2, 3, 4].map(|at| &literal[at]));
    assert_eq!(measured("--merged")[0][1], merged[1]);
    let one = desk.run("explore -p sokoban -i levels --measures --merged --case 1").exits(0);
    one.prints("hardest: 2 moves, from 2 states").prints("hardest states:\n            #######\n");
    let columns = desk.run("explore -p sokoban -i levels --measures --format csv").out;
    assert!(columns.starts_with("input,case,problem,status,states,depth,shortest,solutions,dead_ends,best_moves,layers,hardest,"));
}

#[test]
fn min_moves_keeps_the_hard_cases_of_a_series() {
    let desk = Desk::with(&[]);
    let generate = "generate -p sokoban --seed 3 --size 20";
    desk.run(&format!("{generate} --count 99 --output-dir all")).exits(0);
    desk.run(&format!("{generate} --count 3 --output-dir hard --min-moves 4")).exits(0);
    let answers = desk.run("-p sokoban -i all --format json").records();
    let is_hard = |record: &&Value| {
        record["answer"].as_str().unwrap().parse().is_ok_and(|pushes: u32| pushes >= 4)
    };
    let hard =
        answers.iter().filter(is_hard).map(|record| desk.read(record["input"].as_str().unwrap()));
    assert!(hard.take(3).eq((1..=3).map(|number| desk.read(&format!("hard/{number}.in")))));

    let counted = desk.run("generate -p kid --seed 1 --size 50 --min-moves 2").exits(0).out;
    let closures = desk.pipe(counted, "-p kid").exits(0).out;
    assert!(closures.lines().all(|line| line.parse::<u32>().unwrap() >= 2) && !closures.is_empty());
    desk.run("generate -p ring --min-moves 2").exits(2).says("is for puzzles");
    desk.run("generate -p tiles --size 1 --min-moves 22").exits(2).says("the most was 21");
}
