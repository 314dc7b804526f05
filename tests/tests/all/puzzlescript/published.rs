//! The reference program's own tests, and its results on published games.

use super::*;
use gamesearch::{Reason, bfs, explore};
use gamesearch_tests::data;
use rayon::prelude::*;
use serde_json::Value;

fn file(name: &str) -> String {
    data::read(&format!("puzzlescript/{name}")).expect("GAMESEARCH_DATA must be set")
}

fn records(name: &str) -> Vec<Value> {
    file(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text<'v>(record: &'v Value, field: &str) -> &'v str {
    record[field].as_str().unwrap()
}

fn level(source: &str, number: &Value) -> Level {
    levels(source).unwrap().swap_remove(number.as_u64().unwrap() as usize - 1)
}

fn board(level: &Level, state: &PuzzleScript) -> String {
    let cell = |mut names: Vec<&str>| {
        names.sort_unstable();
        names.join(" ")
    };
    let row = |row: Vec<Vec<&str>>| row.into_iter().map(cell).collect::<Vec<_>>().join(",");
    state.names(level.rules()).into_iter().map(row).collect::<Vec<_>>().join("\n")
}

fn recorded(board: &Value) -> String {
    let cell = |index: &Value| board["cells"][index.as_u64().unwrap() as usize].as_str().unwrap();
    let row = |row: &Value| row.as_array().unwrap().iter().map(cell).collect::<Vec<_>>().join(",");
    board["rows"].as_array().unwrap().iter().map(row).collect::<Vec<_>>().join("\n")
}

/// FNV-1a.
fn hash(board: &str) -> String {
    let hash = board
        .bytes()
        .fold(0x811C_9DC5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}

/// Checks that `count` of the `items` are tried, and that none has a fault.
fn all_agree<T: Sync>(
    items: &[T],
    count: usize,
    fault: impl Fn(&T) -> Option<String> + Sync + Send,
) {
    assert_eq!(
        (items.len(), items.par_iter().filter_map(fault).collect::<Vec<_>>().join("\n")),
        (count, String::new())
    );
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GAMESEARCH_DATA")]
fn every_replay_ends_on_the_reference_board() {
    let mut replays = records("replays.jsonl");
    let flags = ["random", "realtime", "compile_errors", "undo", "restart"];
    replays.retain(|replay| flags.iter().all(|flag| replay["flags"][flag] == false));
    all_agree(&replays, 309, |replay| {
        let (level, mut keys) =
            (level(text(replay, "source"), &replay["level"]), text(replay, "inputs"));
        let (win, mut end) = (&replay["first_win"], &replay["board"]);
        if let Some(count) = win["after_inputs"].as_u64() {
            (keys, end) = (&keys[..count as usize], &win["board"]);
        }
        let state = after(&level, keys);
        let agrees = board(&level, &state) == recorded(end)
            && state.is_goal(level.rules()) == win.is_object();
        (!agrees).then(|| format!("replay {} {}", replay["id"], replay["name"]))
    });
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GAMESEARCH_DATA")]
fn every_step_of_every_walk_has_the_reference_board() {
    all_agree(&records("walks.jsonl"), 370, |walk| {
        let level = level(&file(&format!("games/{}.txt", text(walk, "game"))), &walk["level"]);
        let (mut state, mut keys) = (level.starts()[0].clone(), text(walk, "inputs").chars());
        let step = walk["trace"].as_array().unwrap().iter().position(|expected| {
            let differs = *expected != hash(&board(&level, &state));
            state =
                keys.next().map_or(state.clone(), |letter| state.apply(level.rules(), key(letter)));
            differs
        })?;
        Some(format!("{} {} at step {step}", walk["game"], walk["level"]))
    });
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GAMESEARCH_DATA")]
fn valid_programs_are_accepted_and_the_others_refused() {
    all_agree(&records("compile_errors.jsonl"), 300, |program| {
        let fault = levels(text(program, "source")).err().map(|error| error.to_string());
        let is_right = match &fault {
            None => program["error_count"] == 0,
            Some(why) => {
                program["error_count"] != 0
                    || why.contains("is random")
                    || why.contains("in real time")
            }
        };
        (!is_right).then(|| {
            format!("{} {}: {fault:?} {}", program["id"], program["name"], program["messages"][0])
        })
    });
}

/// Checks the rows of `levels.tsv`, and the known lengths that take at most `nodes` to find.
fn levels_agree(nodes: u64) {
    let table = file("levels.tsv");
    let rows: Vec<Vec<&str>> =
        table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    all_agree(&rows, 567, |row| {
        let level =
            level(&file(&format!("games/{}.txt", row[0])), &row[1].parse::<u64>().unwrap().into());
        let (rules, starts, limits) = (level.rules(), level.starts(), Limits::new().threads(1));
        let fault = |what: String| Some(format!("{} {}: {what}", row[0], row[1]));
        let layers: Vec<u64> =
            row[9].split_terminator(',').map(|count| count.parse().unwrap()).collect();
        let census = explore(rules, starts, Some(layers.len().saturating_sub(1) as u64), &limits)
            .into_outcome()
            .unwrap();
        if !layers.is_empty() && census.layers() != layers {
            return fault(format!("the layers {:?}", census.layers()));
        }
        let (length, limits) =
            if row[2] == "unknown" { (row[3], limits.nodes(nodes)) } else { (row[2], limits) };
        match (!length.is_empty()).then(|| bfs(rules, starts, &limits).into_outcome())? {
            Err(stop) if stop.reason() == Reason::Nodes => None,
            Ok(plan)
                if length
                    == plan
                        .as_ref()
                        .map_or("unsolvable".to_owned(), |plan| plan.cost().to_string()) =>
            {
                None
            }
            other => fault(format!("{other:?}")),
        }
    });
}

#[test]
#[cfg_attr(not(has_data), ignore = "needs GAMESEARCH_DATA")]
fn lengths_and_layers_are_those_of_the_reference() {
    levels_agree(20_000);
}

#[test]
#[ignore = "slow"]
fn the_deeper_lengths_agree_too() {
    levels_agree(u64::MAX);
}
