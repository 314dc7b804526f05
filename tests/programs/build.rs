//! Joins the tutorial's blocks of code into the programs that a reader gets at each step, so that
//! they can run as doctests, and three as the examples `reach`, `pancakes` and `reach-levels`.

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let page = "../../docs/tutorial.md";
    println!("cargo::rerun-if-changed={page}");
    let text = std::fs::read_to_string(page)?.replace("\r\n", "\n");
    let blocks: Vec<&str> =
        text.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let [rules, command, hook, pancakes, json] = blocks[..] else {
        return Err("the tutorial should have five blocks of Rust".into());
    };
    let before = |block: &str, mark: &str| block.split(mark).next().unwrap_or_default().to_owned();

    let with_command = before(rules, "fn main") + command;
    let with_hook = before(rules, "impl Puzzle").replace("Limits, ", "").replace(", bfs}", "}")
        + &before(command, "fn main")
        + hook;
    let test = with_hook.replace("#[test]\nfn hooks_are_sound", "fn main");
    let spoilt = test.replace("ilog(3)", "ilog(2)");
    let diff = text.split("```diff\n").nth(1).map(|rest| before(rest, "```")).unwrap_or_default();
    let changes: Vec<&str> = diff.lines().map(|line| &line[1..]).collect();
    let packed =
        changes.chunks(2).fold(pancakes.to_owned(), |code, pair| code.replace(pair[0], pair[1]));
    let doctests = [
        ("no_run", &*packed),
        ("", rules),
        ("no_run", &with_command),
        ("", &test),
        ("should_panic", &spoilt),
    ]
    .map(|(mark, code)| format!("```{mark}\n{code}```\n\n"));

    let folder = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(folder.join("tutorial.md"), doctests.concat())?;
    std::fs::write(folder.join("pancakes.rs"), pancakes)?;
    let main = &command[command.find("fn main").unwrap_or(0)..];
    // The test of this program saves tables, for which its states need bytes.
    let with_bytes = before(&with_hook, "use gamesearch::input")
        .replace("Hash)]", "Hash, serde::Serialize, serde::Deserialize)]");
    let levels = with_bytes + &json.replace(".iddfs()", ".packed()") + hook + main;
    std::fs::write(folder.join("reach-levels.rs"), levels)?;
    Ok(std::fs::write(folder.join("reach.rs"), with_hook + main)?)
}
