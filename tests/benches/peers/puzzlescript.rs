//! Published PuzzleScript games. The reference program is not run: its rates are those on record.

use crate::command::{scratch, solve};
use gamesearch_tests::data;
use serde_json::Value;

/// The record of a search of the level in a `row` of `levels.tsv`.
fn search(row: &[&str], flags: &str) -> Option<Value> {
    let file = scratch("game.txt");
    std::fs::write(&file, data::read(&format!("puzzlescript/games/{}.txt", row[0]))?).ok()?;
    let words = format!("--case {} {flags} -j 1 --format json", row[1]);
    serde_json::from_slice(&solve(&words).arg(file).output().ok()?.stdout).ok()
}

pub(crate) fn print() -> Option<()> {
    let table = data::read("puzzlescript/levels.tsv")?;
    let rows: Vec<Vec<&str>> =
        table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let mut unknown: Vec<_> = rows.iter().filter(|row| row[2] == "unknown").collect();
    unknown.dedup_by_key(|row| row[0]);
    let mut ratios = Vec::new();
    for row in unknown {
        let record = search(row, "--time-limit 700ms")?;
        let ours = record["nodes"].as_f64()? / record["seconds"].as_f64()?;
        let theirs = 1000.0 * row[7].parse::<f64>().ok()? / row[8].parse::<f64>().ok()?;
        ratios.push(ours / theirs);
    }
    ratios.sort_by(f64::total_cmp);
    let count = ratios.len();
    println!("\n| PuzzleScript | result |\n|---|--:|");
    for (what, index) in
        [("median", count / 2), ("top of the slowest tenth", count / 10), ("slowest", 0)]
    {
        println!(
            "| states a second over the reference's recorded rate, {what} of {count} games | {:.0}× |",
            ratios[index]
        );
    }
    let hard: Vec<_> = rows.iter().filter(|row| row[4] == "yes").collect();
    let records: Vec<Value> =
        hard.iter().map(|row| search(row, "--any --time-limit 1s")).collect::<Option<_>>()?;
    let solved = records.iter().filter(|record| record["optimal"].is_boolean()).count();
    println!("| hard levels solved with `--any`, in 1 s each | {solved} of {} |", hard.len());
    Some(())
}
