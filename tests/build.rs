//! Joins the tutorial's blocks of code into the three programs that a reader ends up with, so that
//! they can run as doctests.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let page = "../docs/tutorial.md";
    println!("cargo::rerun-if-changed={page}");
    let text = std::fs::read_to_string(page)?.replace("\r\n", "\n");
    let blocks: Vec<&str> =
        text.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let [rules, command, hook] = blocks[..] else {
        return Err("the tutorial should have three blocks of Rust".into());
    };
    let before = |block: &str, mark: &str| block.split(mark).next().unwrap_or_default().to_owned();

    let with_command = before(rules, "fn main") + command;
    let with_hook = before(rules, "impl Puzzle")
        + &before(command, "fn main")
        + &hook.replace("#[test]\nfn hooks_are_sound", "fn main");
    let doctests =
        format!("```\n{rules}```\n\n```no_run\n{with_command}```\n\n```\n{with_hook}```\n");
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("tutorial.md"), doctests)?)
}
