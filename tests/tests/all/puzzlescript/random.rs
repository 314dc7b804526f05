//! Random games, and random slips in their text.

use super::*;
use gamesearch::Random;
use gamesearch::testing::Kit;

fn pick<'w>(random: &mut Random, words: &[&'w str]) -> &'w str {
    words[random.index(words.len())]
}

fn rule(random: &mut Random) -> String {
    let opening = pick(random, &["", "", "", "late", "down", "rigid", "horizontal"]);
    let shape: Vec<usize> =
        (0..1 + usize::from(random.chance(20))).map(|_| 1 + random.index(2)).collect();
    let mut side = || {
        let mut cell = || {
            let prefixes = ["", "", "", "no", ">", "<", "stationary"];
            let prefix = pick(random, &prefixes[..if opening == "late" { 4 } else { 7 }]);
            format!(
                "{prefix} {}",
                pick(random, &["Player", "Player", "Crate", "Ball", "Goal", "Dust", "Dust"])
            )
        };
        let bracket = |&len: &usize| {
            format!("[ {} ]", (0..len).map(|_| cell()).collect::<Vec<_>>().join(" | "))
        };
        shape.iter().map(bracket).collect::<String>()
    };
    let (left, right) = (side(), side());
    let command = if random.chance(15) {
        pick(random, &["again", "cancel", "win", "restart", "checkpoint"])
    } else {
        ""
    };
    format!("{opening} {left} -> {right} {command}\n")
}

fn random_game(random: &mut Random) -> String {
    let rules: String = (0..=random.index(4)).map(|_| rule(random)).collect();
    let mut row =
        || (0..3).map(|_| pick(random, &[".", ".", "#", "C", "B", "G", "D"])).collect::<String>();
    let map = format!("P{}\n.{}", row(), row());
    let wins = pick(
        random,
        &["some Player on Goal", "no Crate", "all Goal on Thing", "all Mark on Player"],
    );
    game(
        pick(random, &["", "run_rules_on_level_start", "require_player_movement"]),
        &rules,
        wins,
        &map,
    )
}

#[test]
fn the_hooks_hold_in_random_games() {
    for seed in 0..40 {
        let text = random_game(&mut Random::new(seed));
        if let Err(fault) = Kit::new().max_states(300).check::<PuzzleScript>(&[&text]) {
            panic!("{fault} in\n{text}");
        }
    }
}

#[test]
fn no_text_makes_the_compiler_panic() {
    let splinters = [
        "[",
        "]",
        "|",
        "->",
        "(",
        ")",
        "...",
        "+",
        "\n",
        "\n\n",
        " ",
        "=",
        "no ",
        "İ",
        "startloop\n",
        "endloop\n",
        " Thing ",
        " X ",
        " and ",
        " or ",
        "message ",
        "0",
        "",
    ];
    let mut accepted = 0;
    for seed in 0..4000 {
        let random = &mut Random::new(seed);
        let text = random_game(random);
        let mut words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
        for _ in 0..=random.index(3) {
            let at = random.index(words.len());
            words.splice(at..at + random.index(2), [pick(random, &splinters)]);
        }
        for level in levels(&words.concat()).unwrap_or_default() {
            let _ = after(&level, "RDLA").names(level.rules());
            accepted += 1;
        }
    }
    assert!(accepted > 200, "{accepted}");
}
