//! Small games that each show one part of the language. They need no published data.

use super::*;
use gamesearch::plugin::Problem;

const PUSH: &str = "[ > Player | Thing ] -> [ > Player | > Thing ]";

/// The map after some keys, with `/` between its rows.
fn played(prelude: &str, rules: &str, map: &str, keys: &str) -> String {
    let level = levels(&game(prelude, rules, "", &map.replace('/', "\n"))).unwrap().remove(0);
    let glyph = |names: &Vec<&str>| match names[names.len() - 1] {
        "background" => '.',
        "wall" => '#',
        name => name.chars().next().unwrap().to_ascii_uppercase(),
    };
    let rows = after(&level, keys).names(level.rules());
    rows.iter().map(|row| row.iter().map(glyph).collect()).collect::<Vec<String>>().join("/")
}

#[test]
fn rules_rewrite_the_board() {
    let fall = "down [ Ball | no Solid ] -> [ | Ball ]";
    let drop = "down [ stationary Ball | no Solid ] -> [ down Ball | ] again";
    let glued = "[ > Player | Crate ] -> [ > Player | > Crate ]\n+ rigid [ moving Crate | Crate ] -> [ moving Crate | moving Crate ]";
    for (prelude, rules, map, keys, expected) in [
        ("", PUSH, "PC.#", "RR", ".PC#"),
        ("", PUSH, "PCB.", "R", "PCB."),
        ("", "[ > Solid | Thing ] -> [ > Solid | > Thing ]", "PCB.", "R", ".PCB"),
        ("", "[ < Player | Crate ] -> [ < Player | < Crate ]", ".PC", "L", "PC."),
        ("", "[ > Player | ... | Thing ] -> [ Thing | ... | Player ]", "P.#BC", "R", "C.#BP"),
        ("", "[ action Player ] [ Crate ] -> [ Crate ] [ Player ]", "P#C", "A", "C#P"),
        ("", "late [ Thing | Thing ] -> [ | ]", "P.CB.C", "A", "P....C"),
        ("", "right [ Goal | ] -> [ Goal | Dust ]", "PG.G.", "A", "PGDGD"),
        ("", "right [ Dust | no Dust no Wall ] -> [ Dust | Dust ]", "PD..#.", "A", "PDDD#."),
        ("", fall, "B/./P", "A", "./B/P"),
        ("run_rules_on_level_start", drop, "BP/../..", "", ".P/../B."),
        ("", "late [ Player Goal ] -> cancel", "P.G", "RR", ".PG"),
        ("", "late [ Player Goal ] -> restart", "P.G", "RR", "P.G"),
        (
            "",
            "late [ Player Dust ] -> checkpoint\nlate [ Player Goal ] -> restart",
            "PD.G",
            "RRR",
            ".P.G",
        ),
        ("require_player_movement", "[ Crate ] -> [ Ball ]", "P#C", "R", "P#C"),
        ("", glued, "PC./.C#", "R", "PC./.C#"),
        ("", glued, "PC./.C.", "R", ".PC/..C"),
        ("", "startloop\n[ Ball ] -> [ Wall ]\n[ Crate ] -> [ Ball ]\nendloop", "PC", "A", "P#"),
        ("", "[ Ball ] -> [ Wall ]\n[ Crate ] -> [ Ball ]", "PC", "A", "PB"),
    ] {
        assert_eq!(played(prelude, rules, map, keys), expected, "{rules}");
    }
}

#[test]
fn levels_have_their_fewest_moves() {
    let flicker = "[ action Player ] [ Crate ] -> [ Player ] [ Ball ] again\n[ Ball Dust ] -> [ Ball Goal no Dust ] again\n[ Ball no Goal ] -> [ Ball Dust ] again\n[ Ball Goal Dust ] -> win";
    let endless = "[ Player Goal ] [ Crate ] -> [ Player Goal ] [ action Ball ] again\n[ Player Goal ] [ stationary Ball ] -> [ Player Goal ] [ Crate ] again\n[ > Player | Goal ] -> again";
    for (prelude, rules, wins, map, expected) in [
        ("", PUSH, "all Goal on Crate", "P.C.G", Some(3)),
        ("", PUSH, "all Goal on Crate", "CP.G", None),
        // A level that looks won needs a turn.
        ("", PUSH, "all Goal on Crate", "PX", Some(1)),
        ("", "[ action Player ] -> win", "", "P", Some(1)),
        ("noaction", "[ action Player ] -> win", "", "P", None),
        (
            "run_rules_on_level_start",
            "[ Ball ] -> []\n[ Crate ] -> [ Ball ] again",
            "no Thing",
            "PC",
            Some(0),
        ),
        ("", flicker, "no Player", "PC", None),
        ("", endless, "some Player on Dust", "PGD#C", None),
    ] {
        assert_eq!(
            shortest(&levels(&game(prelude, rules, wins, map)).unwrap()[0]),
            expected,
            "{rules}"
        );
    }
}

#[test]
fn decoration_multiplies_no_states() {
    let states = |wins: &str| {
        let level =
            &levels(&game("", "late [ Player ] -> [ Player Dust ]", wins, "..P..#G")).unwrap()[0];
        gamesearch::bfs(level.rules(), level.starts(), &Limits::new().threads(1)).stats().nodes()
    };
    assert_eq!(states("some Player on Goal"), 5);
    assert!(states("some Dust on Goal") > 20);
}

#[test]
fn a_game_that_cannot_be_solved_exactly_is_refused_at_its_line() {
    let many = "[ moving Mark ]".repeat(12);
    for (prelude, rules, line, words) in [
        ("", "random [ Crate ] -> [ Ball ]", 29, "is random"),
        ("", "\n[ Crate ] -> [ randomdir Crate ]", 30, "is random"),
        ("realtime_interval 0.1", "", 1, "real time"),
        ("case_sensitive", "", 1, "forks"),
        ("", "[ Crates ] -> []", 29, "`crates` is not defined"),
        ("", "[ Crate | ] -> [ Crate ]", 29, "as many cells"),
        ("", "[ Player ] -> [ Thing ]", 29, "property on the right"),
        ("", "late [ > Player ] -> []", 29, "late rule"),
        ("", &format!("{many} -> win"), 29, "expand to too much"),
    ] {
        let error = levels(&game(prelude, rules, "", "P")).err().unwrap();
        assert!(error.line() == line && error.to_string().contains(words), "{rules}: {error}");
    }
}

#[test]
fn a_game_reads_alike_however_it_is_saved() {
    let (host, sample) = (crate::host("puzzlescript"), PuzzleScript::SAMPLE);
    let drawn = |bytes: Vec<u8>| crate::reader::pictures(crate::read(&host, bytes).unwrap());
    let utf16 = format!("\u{FEFF}{sample}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let changes = [("\n", "\r\n"), ("\n", "\r"), ("\n", " \t\n"), (" ", "\u{A0}"), (" ", "\t")];
    let texts = changes.map(|(old, new)| sample.replace(old, new)).into_iter();
    let texts = texts.chain([sample.to_uppercase(), format!("\u{FEFF}{}", sample.trim_end())]);
    for bytes in texts.map(String::into_bytes).chain([utf16]) {
        assert_eq!(drawn(bytes), drawn(sample.into()));
    }
}
