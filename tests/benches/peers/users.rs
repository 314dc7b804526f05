//! Games that the project does not ship, beside the searches that their authors wrote by hand.
//! Both sides run through the command, and the time is that of the searches alone.

#[path = "outside/cube.rs"]
mod cube;
#[path = "outside/kalah.rs"]
mod kalah;
#[path = "outside/othello.rs"]
mod othello;
#[path = "outside/snakebird.rs"]
mod snakebird;

use crate::command::{run, scratch, solve};
use crate::measure::Measure;
use gamesearch::plugin::Plugin;
use gamesearch_tests::data;
use serde_json::Value;

/// The endgame table of Kalah holds the positions with up to this many seeds.
const SEEDS: u32 = 20;

/// Scrambles whose shortest solutions take 13 turns. The first case only sets the tables up.
const SCRAMBLES: &str = "U R F
L2 B2 L D B R F2 R2 L U' R2 F D
U L' D R U R F2 R' B' R B D2 F2
R F L' U' B' U2 F2 D' F D2 B U2 B2
D L2 F2 L D B L U D2 L2 F2 U' B2
F D R2 L' F B' U2 B2 R B D B U'
";

pub(crate) fn plugins() -> [Plugin; 4] {
    [
        Plugin::new::<kalah::Kalah>(),
        Plugin::new::<othello::Othello>(),
        Plugin::new::<cube::Cube>(),
        Plugin::new::<snakebird::Flock>(),
    ]
}

/// Solves the `inputs`, and adds up the time of all cases but the first few that are `skipped`.
fn searches(words: &str, inputs: &[String], skipped: usize) -> Option<Measure> {
    let mut command = solve(&format!("{words} -j 1 --format json"));
    for (number, input) in inputs.iter().enumerate() {
        std::fs::write(scratch(&format!("{number}.in")), input).ok()?;
        command.arg(format!("{number}.in"));
    }
    let mut seconds = 0.0;
    let measure = run(command.current_dir(scratch("")), |output| {
        let record = |line| serde_json::from_str::<Value>(line).expect("it prints JSON");
        let records: Vec<Value> = output.lines().skip(skipped).map(record).collect();
        seconds = records.iter().filter_map(|record| record["seconds"].as_f64()).sum();
        let answer = |record: &Value| {
            record["answer"].as_str().map_or_else(|| record["shortest"].to_string(), str::to_owned)
        };
        records.iter().map(answer).collect()
    })?;
    Some(Measure { seconds, ..measure })
}

pub(crate) fn kalah(size: &str, solver: &str) -> Option<Measure> {
    searches(&format!("-p kalah -s {solver}"), &[size.to_owned()], 0)
}

/// Builds the table, unless it is there. Loading it counts.
pub(crate) fn kalah_with_endgames() -> Option<Measure> {
    if !scratch("kalah.table").exists() {
        std::fs::write(scratch("job.in"), "6 4").ok()?;
        let words = format!("table build -p kalah job.in --endgames {SEEDS} --output kalah.table");
        run(solve(&words).current_dir(scratch("")), str::to_owned)?;
    }
    kalah("6 4", "minimax --table kalah.table")
}

/// The endgames with these `numbers`, from 1.
pub(crate) fn othello(numbers: std::ops::RangeInclusive<usize>, solver: &str) -> Option<Measure> {
    let rows = data::rows("othello/ffo.txt")?;
    let input = numbers.map(|number| rows[number - 1][..2].join(" ") + "\n").collect();
    searches(&format!("-p othello -s {solver}"), &[input], 0)
}

pub(crate) fn cube(solver: &str) -> Option<Measure> {
    searches(&format!("-p cube --work-dir cube-tables -s {solver}"), &[SCRAMBLES.to_owned()], 1)
}

pub(crate) fn snakebird(solver: &str) -> Option<Measure> {
    on_snakebird(&format!("-p snakebird -s {solver}"))
}

pub(crate) fn snakebird_audit() -> Option<Measure> {
    on_snakebird("audit -p snakebird")
}

fn on_snakebird(words: &str) -> Option<Measure> {
    let levels = [13, 15, 17].map(|level| data::read(&format!("snakebird/level{level}.txt")));
    searches(words, &levels.into_iter().collect::<Option<Vec<_>>>()?, 0)
}
