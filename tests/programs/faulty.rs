//! Three wrong solutions for `solve stress` to catch: a marine that never moves, a kid capped at
//! 4, and a hero who never heals. The argument names the problem.

use gamesearch::Limits;
use gamesearch::erased::{Detail, ErasedProblem, InputCase, PlayState, Position, Request};
use gamesearch::plugin::Value;
use std::collections::{HashSet, VecDeque};

/// A shortest win without the moves whose names start with `banned`.
fn win_without(start: Box<dyn Position>, banned: &str) -> Option<Vec<String>> {
    let (mut queue, mut seen) = (VecDeque::from([(start, Vec::new())]), HashSet::new());
    while let Some((position, line)) = queue.pop_front() {
        if position.play_state() == PlayState::Solved {
            return Some(line);
        }
        for name in
            position.move_names(0..usize::MAX).into_iter().filter(|name| !name.starts_with(banned))
        {
            let (name, next) = position.play(&name)?;
            if seen.insert(next.draw()) {
                queue.push_back((next, [&line[..], &[name]].concat()));
            }
        }
    }
    None
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let problem = std::env::args().nth(1).ok_or("name a problem")?;
    let plugin = gamesearch_problems::all()
        .into_iter()
        .find(|plugin| plugin.name() == problem)
        .ok_or("no such problem")?;
    let text = std::io::read_to_string(std::io::stdin())?;
    for InputCase { case, .. } in ErasedProblem::from(plugin).read(&text, None, &Limits::new())? {
        match problem.as_str() {
            "marine" => match win_without(case, "step") {
                Some(line) => println!("WIN\n{}", line.len()),
                None => println!("LOSE"),
            },
            "heroes" => match win_without(case, "heal") {
                Some(line) => println!(
                    "VICTORIOUS\n{}",
                    line.join("\n").replace("lightning", "L").replace("teleport to", "T")
                ),
                None => println!("DEFEATED"),
            },
            _ => {
                let solution =
                    case.solve(&mut Request::new(Limits::new(), Detail::Value)).into_outcome()?;
                println!(
                    "{}",
                    if matches!(solution.value, Value::Solved(5..)) { "4" } else { &solution.text }
                );
            }
        }
    }
    Ok(())
}
