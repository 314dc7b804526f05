//! All tests that span crates, in one binary so that they are linked once.

mod collections;
mod command;
mod conformance;
mod custom;
mod engine;
mod kit;
mod layout;
mod manual;
mod options;
mod problems;
mod published;
mod puzzlescript;
mod reader;
mod sokoban;
mod tables;
mod whole_files;

use gamesearch::erased::{Detail, ErasedProblem, InputCase, Position, Request, Solution};
use gamesearch::{Limits, MemoryBudget};

const JUDGE_PROBLEMS: [&str; 5] = ["marine", "kid", "heroes", "stones", "ring"];

fn hosts() -> Vec<ErasedProblem> {
    gamesearch_problems::all().into_iter().map(ErasedProblem::from).collect()
}

/// The problems that do not read a whole file in a syntax of their own.
fn hosts_of_the_reader() -> Vec<ErasedProblem> {
    hosts().into_iter().filter(|host| host.name != "puzzlescript").collect()
}

fn host(name: &str) -> ErasedProblem {
    hosts().into_iter().find(|host| host.name == name).unwrap()
}

fn read(
    host: &ErasedProblem,
    bytes: impl Into<Vec<u8>>,
) -> Result<Vec<InputCase>, gamesearch::input::InputError> {
    let memory = MemoryBudget::default();
    host.read(&host.decode(bytes.into(), &memory)?, None, &Limits::new())
}

fn validate(
    host: &ErasedProblem,
    text: &str,
) -> Result<Vec<InputCase>, gamesearch::input::InputError> {
    host.read_strictly(text, &Limits::new())
}

fn case(problem: &str, text: &str) -> Box<dyn Position> {
    read(&host(problem), text).unwrap().remove(0).case
}

fn request(detail: Detail) -> Request<'static> {
    Request::new(Limits::new().threads(1), detail)
}

fn solution(case: &dyn Position) -> Solution {
    case.solve(&mut request(Detail::Value)).into_outcome().unwrap()
}

/// One of the programs in `tests/programs`, which a plain `cargo test` builds.
fn program(name: &str) -> std::path::PathBuf {
    let tests = std::env::current_exe().unwrap();
    tests.with_file_name("../examples").join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

fn solve_program() -> std::path::PathBuf {
    program("solve-under-test")
}

fn fixture(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

fn rated(solution: &Solution) -> Vec<(String, gamesearch::plugin::Value)> {
    (0..).map_while(|index| solution.rated.get(index)).collect()
}
