//! `audit`, `--without`, the checks of `generate`, and results as data.

use super::{Desk, HARD_TILES};
use gamesearch::erased::{PlayState, Position};
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// Two crates, each one push from its target. The keeper reaches both.
const TWO_CRATES: &str = "#######\n#.$@$.#\n#     #\n#######\n";
/// B must leave the third row, and can go up, or down once C has moved.
const RUSH: &str = "oooooooooBooAAoBooooCCoooooooooooooo\n";

/// The cases of a PuzzleScript game with these rules, on lines 26 and after.
fn game(rules: &str, level: &str) -> String {
    let objects =
        ["Background", "Player", "Crate", "Target", "Pad"].map(|name| format!("{name}\nred\n"));
    format!(
        "OBJECTS\n{}LEGEND\n. = Background\nP = Player\nC = Crate\nT = Target\nO = Pad\nSOUNDS\nsfx1 1\n\
        COLLISIONLAYERS\nBackground\nTarget, Pad\nPlayer, Crate\n\nRULES\n{rules}\n\
        WINCONDITIONS\nall Target on Crate\nLEVELS\n{level}\n",
        objects.concat()
    )
}

/// The par and the number of shortest solutions in which every move `is_allowed`, by its name.
fn brute_force(case: &dyn Position, is_allowed: &dyn Fn(&str) -> bool) -> Option<(u64, u64)> {
    let mut seen = HashSet::from([case.draw()]);
    let mut layer = HashMap::from([(case.draw(), (case.at_start(0), 1))]);
    for depth in 0.. {
        let goals = layer.values().filter(|(state, _)| state.play_state() == PlayState::Solved);
        match goals.map(|(_, ways)| ways).sum() {
            0 if layer.is_empty() => break,
            0 => {}
            ways => return Some((depth, ways)),
        }
        for (state, ways) in std::mem::take(&mut layer).into_values() {
            for name in state.move_names(0..usize::MAX).iter().filter(|name| is_allowed(name)) {
                let next = state.play(name).unwrap().1;
                if !seen.contains(&next.draw()) {
                    layer.entry(next.draw()).or_insert((next, 0)).1 += ways;
                }
            }
        }
        seen.extend(layer.keys().cloned());
    }
    None
}

#[test]
fn audits_of_random_levels_equal_brute_force() {
    let mut needed = 0;
    for (problem, size) in [("rush-hour", 14), ("sokoban", 25)] {
        let desk = Desk::with(&[]);
        desk.run(&format!(
            "generate -p {problem} --seed 3 --size {size} --count 12 --max-moves 6 --output-dir in"
        ))
        .exits(0);
        let records = desk.run(&format!("audit -p {problem} in --format json")).exits(0).records();
        assert_eq!(records.len(), 12);
        for record in records {
            let case = crate::case(problem, &desk.read(record["input"].as_str().unwrap()));
            let (par, ways) = brute_force(&*case, &|_| true).unwrap();
            assert_eq!(
                [&record["shortest"], &record["solutions"]],
                [&json!(par), &json!(ways.to_string())]
            );
            for mechanic in record["mechanics"].as_array().unwrap() {
                let letter = mechanic["name"].as_str().unwrap();
                let truth = brute_force(&*case, &|name| !name.starts_with(letter));
                assert_eq!(
                    mechanic["shortest_without"],
                    json!(truth.map(|truth| truth.0)),
                    "{record}"
                );
                needed += usize::from(truth.is_none());
            }
        }
    }
    assert!(needed > 12);
}

#[test]
fn pushes_in_another_order_count_as_one_solution() {
    let desk = Desk::with(&[("two.xsb", TWO_CRATES)]);
    let record = desk.run("audit two.xsb --unique --format json").exits(0).records().remove(0);
    let found =
        ["shortest", "solutions", "distinct", "examples", "passed"].map(|name| &record[name]);
    assert_eq!(json!(found), json!([2, "2", "1", [["L", "rR"]], true]));
    // Where steps count, a swap of two neighbouring steps cannot turn one order into the other.
    desk.run("audit two.xsb --unique -o metric=moves")
        .exits(1)
        .says("it has 2 distinct shortest solutions");
}

#[test]
fn every_solver_keeps_to_a_ban() {
    let desk = Desk::with(&[("a.in", &RUSH.replace('\n', " 1\n").replacen('o', "02 o", 1))]);
    for flags in ["-s bfs", "-s astar", "-s iddfs", "-s anytime", "--plain", "--work-dir work"] {
        desk.run(&format!("-p rush-hour a.in {flags} --without C --moves"))
            .exits(0)
            .prints("2\nB up 1\n");
        let ran = desk.run(&format!("-p rush-hour a.in {flags} --without B --without C")).exits(0);
        assert_eq!((&*ran.out, &*ran.err), ("UNSOLVABLE\n", ""));
    }
    desk.run("explore -p rush-hour a.in --without B --without C").exits(0).prints("         2  ");
    desk.run("-p rush-hour a.in --without Z")
        .exits(2)
        .says("no level has the mechanic `Z`; case 1 has A, B, C");
    desk.run("-p rush-hour a.in --without B --proof p").exits(2).says("about the full game");
    desk.run("-p marine a.in --without B").exits(2).says("names its mechanics");
    // An output that was made under one ban is not kept for another.
    for (flags, answer) in [("--without B", "UNSOLVABLE\n"), ("--without C", "2\n")] {
        desk.run(&format!("-p rush-hour a.in --output-dir out --resume {flags}")).exits(0);
        assert_eq!(desk.read("out/a.out"), answer);
    }
}

#[test]
fn some_input_of_a_batch_must_have_a_mechanic() {
    let desk = Desk::with(&[("in/a.in", RUSH), ("in/b.in", &RUSH.replace('C', "o"))]);
    desk.run("-p rush-hour in --without C")
        .exits(0)
        .says("note: in/b.in: no level has the mechanic `C`");
    desk.run("-p rush-hour in --without c").exits(2).says("no input has the mechanic `c`");
}

#[test]
fn a_puzzlescript_rule_is_used_where_it_changes_the_board_or_gives_a_command() {
    let rules = "[ > Player | Crate ] -> [ > Player | > Crate ]\n\
        right [ action Player Pad | | | ] -> [ Pad | | | Player ]\n\
        [ Crate | Crate ] -> [ | ]\n\
        late [ Crate Target ] -> sfx1";
    let desk = Desk::with(&[("g.txt", &game(rules, "PO....CT"))]);
    let record = desk.run("audit g.txt --format json").exits(0).records().remove(0);
    let pars = [(26, None), (27, Some(6)), (28, Some(4)), (29, None)];
    let mechanic = |(line, par): (u32, Option<u32>)| json!({ "name": format!("line {line}"), "status": "answered", "shortest_without": par });
    assert_eq!(
        (&record["shortest"], &record["mechanics"]),
        (&json!(4), &json!(pars.map(mechanic)))
    );
    let ran = desk.run("audit g.txt --html a.html").exits(0);
    ran.prints("needs: line 26, line 29\n")
        .prints("longer without: line 27 (6)\n")
        .prints("same par without: line 28\n");
    desk.run("audit g.txt --format csv")
        .prints("\"line 26: needed; line 27: 6; line 28: 4; line 29: needed\"");
    assert!(desk.read("a.html").contains(r#""move":"action""#));
}

#[test]
fn checks_give_status_1_again_on_every_run() {
    let desk = Desk::with(&[("in/a.in", RUSH)]);
    desk.run("audit -p rush-hour in --needs B --min-moves 2 --max-moves 2").exits(0);
    for (flags, why) in [
        ("--needs C", "it can be solved without C, at a par of 2"),
        ("--min-moves 3", "its par of 2 is below --min-moves"),
        ("--max-moves 1", "its par of 2 is above --max-moves"),
        ("--without B --max-moves 9", "it has no solution"),
    ] {
        for _ in 0..2 {
            let words =
                format!("audit -p rush-hour in {flags} --output-dir out --resume --work-dir work");
            desk.run(&words).exits(1).says(why).says("1 failed a check");
        }
    }
    desk.run("audit -p connect-four in").exits(2).says("audit is for puzzles");
    desk.run("audit -p rush-hour in --needs Q").exits(2).says("no input has the mechanic `Q`");
}

#[test]
fn a_limit_leaves_only_its_own_questions_unknown() {
    let desk = Desk::with(&[("a.in", include_str!("../../../../problems/samples/rush-hour.in"))]);
    let audit =
        |flags: &str| desk.run(&format!("audit -p rush-hour a.in -j 1 --format json{flags}"));
    let (truth, mut kinds) = (audit("").exits(0).records().remove(0), HashSet::new());
    for nodes in [10, 300, 1000, 3000] {
        let ran = audit(&format!(" --node-limit {nodes}")).exits(3);
        let record = &ran.records()[0];
        for name in ["shortest", "solutions", "distinct"] {
            assert!(record[name].is_null() || record[name] == truth[name], "{record}");
        }
        for (own, true_one) in std::iter::zip(
            record["mechanics"].as_array().unwrap(),
            truth["mechanics"].as_array().unwrap(),
        ) {
            assert!(own == true_one || own["status"] == "unknown", "{record}");
            kinds.insert((record["status"] == "answered", own["status"] == "answered"));
        }
    }
    assert!(kinds.contains(&(true, true)) && kinds.contains(&(true, false)), "{kinds:?}");
    audit(" --node-limit 100 --max-moves 1").exits(1).says("it needs at least");
}

#[test]
fn generated_levels_pass_the_checks_that_picked_them() {
    let (desk, checks) = (Desk::with(&[]), "--unique --needs C --min-moves 3 --max-moves 5");
    desk.run(&format!(
        "generate -p rush-hour --seed 1 --size 25 --count 3 --output-dir in {checks}"
    ))
    .exits(0);
    desk.run(&format!("audit -p rush-hour in {checks}")).exits(0).says("3 inputs: 3 answered");
    desk.run("generate -p rush-hour --seed 1 --needs ?").exits(2).says("has the mechanic `?`");
}

#[test]
fn records_name_their_options_and_version_and_give_bounds_as_numbers() {
    let desk = Desk::with(&[("two.xsb", TWO_CRATES), ("hard.in", HARD_TILES)]);
    let record = desk.run("two.xsb -o metric=moves --format json").exits(0).records().remove(0);
    let fields = ["options", "version", "at_least", "at_most"].map(|name| &record[name]);
    assert_eq!(
        json!(fields),
        json!([{ "metric": "moves" }, env!("CARGO_PKG_VERSION"), null, null])
    );
    desk.run("two.xsb --format csv")
        .exits(0)
        .prints("options,version\n")
        .prints(",\"metric=pushes\",");
    let bounds = |words: &str| {
        let record =
            desk.pipe("-", &format!("{words} --node-limit 5000 --format json")).records().remove(0);
        [record["at_least"].as_i64(), record["at_most"].as_i64()]
    };
    assert!(matches!(bounds("-p tiles hard.in"), [Some(50..=80), None]));
    assert!(matches!(bounds("-p connect-four"), [Some(-21..=1), Some(1..=21)]));
}

#[test]
fn a_dump_lists_the_states_that_info_counts() {
    let desk = Desk::with(&[("a.in", "-")]);
    desk.run("table build -p connect-four -o size=4x4 a.in --output t").exits(0);
    let census =
        desk.run("table info t --format json").exits(0).records().remove(0)["census"].take();
    let all = desk.run("table dump t").exits(0).records();
    let is_of = |state: &&Value, row: &Value| {
        (&state["value"], &state["distance"]) == (&row["value"], &row["distance"])
    };
    for row in census.as_array().unwrap() {
        assert_eq!(json!(all.iter().filter(|state| is_of(state, row)).count()), row["states"]);
    }
    assert_eq!(
        all.iter().map(|state| state["state"].as_str()).collect::<HashSet<_>>().len(),
        all.len()
    );
    let row = census.as_array().unwrap().last().unwrap();
    let picked = desk
        .run(&format!("table dump t --value {} --distance {}", row["value"], row["distance"]))
        .exits(0);
    assert!(picked.records().iter().eq(all.iter().filter(|state| is_of(state, row))));
    desk.run("table dump t --format csv --value nothing")
        .exits(0)
        .prints("case,state,value,distance\n")
        .says("no state fits");
}
