//! Sokoban: its pruning against a search that has none, and its files.

use crate::*;
use gamesearch::Random;
use gamesearch::erased::PlayState;
use gamesearch::plugin::Value;
use rayon::prelude::*;
use std::collections::{HashSet, VecDeque};

/// Sets of squares on a grid of 8 by 8, whose rim is wall.
#[derive(Clone, Copy)]
struct Level {
    floor: u64,
    targets: u64,
    crates: u64,
    keeper: u64,
}

/// Steps, as rotations of the bits.
const WAYS: [u32; 4] = [1, 63, 8, 56];

impl Level {
    /// Its crates are pulled off the targets, so it can mostly be solved. Some levels are symmetric,
    /// some have a spare target, and in some a crate is then put anywhere.
    fn random(random: &mut Random, most_side: usize, most_crates: usize) -> Self {
        let [rows, columns] = [(); 2].map(|()| 3 + random.index(most_side - 2));
        let square =
            |random: &mut Random| 1 << (9 + 8 * random.index(rows) + random.index(columns));
        let is_symmetric = random.chance(25);
        let with_image = |set: u64| match set.swap_bytes().reverse_bits() >> (6 - columns) {
            image if is_symmetric => set | image,
            _ => set,
        };
        let some = |random: &mut Random, count| {
            with_image((0..count).fold(0, |set, _| set | square(random)))
        };
        let shrink = 1 + usize::from(is_symmetric);
        let counts = [random.index(rows * columns / 3 + 1), 1 + random.index(most_crates)];
        let [walls, targets] = counts.map(|count| some(random, count.div_ceil(shrink)));
        let room: u64 = (1..=rows).map(|row| ((2 << columns) - 2) << (8 * row)).sum();
        let floor = room & !walls | targets;
        let keeper = (0..99).map(|_| square(random)).find(|square| square & floor & !targets != 0);
        let Some(mut keeper) = keeper else { return Self::random(random, most_side, most_crates) };
        let mut crates = if random.chance(20) { targets & (targets - 1) } else { targets };
        for _ in 0..random.index(400) {
            let way = WAYS[random.index(4)];
            let (ahead, behind) = (keeper.rotate_left(way), keeper.rotate_right(way));
            if ahead & floor & !crates != 0 {
                if behind & crates != 0 && random.chance(70) {
                    crates ^= behind | keeper;
                }
                keeper = ahead;
            }
        }
        let anywhere = square(random) & floor & !crates & !keeper;
        if random.chance(25) && anywhere != 0 && crates != 0 {
            crates = crates & (crates - 1) | anywhere;
        }
        Self { floor, targets, crates, keeper }
    }

    fn text(self) -> String {
        let symbol = |square: usize| {
            let [floor, target, held, keeper] =
                [self.floor, self.targets, self.crates, self.keeper]
                    .map(|set| (set >> square & 1) as usize);
            char::from(b"# .$*@+"[floor + target + 2 * held + 4 * keeper])
        };
        (0..8).flat_map(|row| (8 * row..8 * row + 8).map(symbol).chain(['\n'])).collect()
    }

    /// The crates that no wall parts from the keeper. The others are decoration.
    fn crates_in_reach(self) -> u64 {
        let grown =
            |set: u64| WAYS.iter().fold(set, |all, &way| all | set.rotate_left(way)) & self.floor;
        self.crates & (0..36).fold(self.keeper, |set, _| grown(set))
    }

    /// The cheapest solution, where a push costs 1 and any other step costs `walk`, which is 0 or 1.
    fn cheapest(self, walk: u64) -> Value {
        let (mut seen, mut queue) =
            (HashSet::new(), VecDeque::from([(self.keeper, self.crates_in_reach(), 0)]));
        while let Some((keeper, crates, cost)) = queue.pop_front() {
            if crates & !self.targets == 0 {
                return Value::Solved(cost);
            }
            if !seen.insert((keeper, crates)) {
                continue;
            }
            for way in WAYS {
                let next = keeper.rotate_left(way);
                let beyond = next.rotate_left(way);
                let is_free = |square: u64| square & self.floor & !crates != 0;
                match walk {
                    0 if is_free(next) => queue.push_front((next, crates, cost)),
                    _ if is_free(next) => queue.push_back((next, crates, cost + 1)),
                    _ if next & crates != 0 && is_free(beyond) => {
                        queue.push_back((next, crates ^ next ^ beyond, cost + 1));
                    }
                    _ => {}
                }
            }
        }
        Value::Unsolvable
    }

    /// Whether `lurd` solves it, as another program would play it.
    fn is_solved_by(self, lurd: &str) -> bool {
        let end = lurd.chars().try_fold(
            (self.keeper, self.crates_in_reach()),
            |(keeper, crates), letter| {
                let way = WAYS["rldu".find(letter.to_ascii_lowercase())?];
                let next = keeper.rotate_left(way);
                let filled = if letter.is_uppercase() { next.rotate_left(way) } else { next };
                let fits = letter.is_uppercase() == (next & crates != 0);
                (fits && filled & self.floor & !crates != 0)
                    .then_some((next, crates ^ next ^ filled))
            },
        );
        end.is_some_and(|(_, crates)| crates & !self.targets == 0)
    }
}

fn compare_with_plain_search(levels: u64, most_side: usize, most_crates: usize) {
    let hosts =
        ["pushes", "moves"].map(|metric| host("sokoban").with_options(&[("metric", metric)]));
    let solvable = (0..levels).into_par_iter().filter(|&seed| {
        let level = Level::random(&mut Random::new(seed), most_side, most_crates);
        let walk = u64::from(seed % 4 == 0);
        let (text, cheapest) = (level.text(), level.cheapest(walk));
        let case = read(hosts[walk as usize].as_ref().unwrap(), &*text).unwrap().remove(0).case;
        for solver in ["astar", ["bfs", "iddfs", "anytime"][seed as usize % 3]] {
            let request = &mut Request::new(Limits::new().threads(1).nodes(1 << 40), Detail::Moves);
            request.solver = Some(solver);
            let solution = case.solve(request).into_outcome().expect(&text);
            assert_eq!((solution.value, solution.optimal), (cheapest, true), "{solver}:\n{text}");
            let is_solved = level.is_solved_by(&solution.moves.concat());
            assert_eq!(is_solved, cheapest != Value::Unsolvable, "{solver}:\n{text}");
        }
        cheapest != Value::Unsolvable
    });
    assert!((levels / 2..levels * 19 / 20).contains(&(solvable.count() as u64)));
}

#[test]
fn no_pruning_changes_an_answer() {
    compare_with_plain_search(3000, 5, 3);
}

#[test]
#[ignore = "takes minutes"]
fn no_pruning_changes_an_answer_in_many_larger_levels() {
    compare_with_plain_search(200_000, 5, 6);
    compare_with_plain_search(20_000, 6, 4);
}

const LEVEL: &str = "######\n#@ $.#\n######\n";

fn titles(text: &str) -> Vec<Option<String>> {
    let levels = read(&host("sokoban"), text).unwrap();
    levels.iter().map(|level| level.remarks().title.clone()).collect()
}

#[test]
fn every_way_to_write_a_level_gives_the_same_one() {
    for text in
        ["6#\n#@-$.#\n6#", "6#|#@_$.#|6#|", "2(3#)\r\n#p b.#  \r\n######", "\n\n6#\n#@ $.#\n6#\n\n"]
    {
        assert_eq!(case("sokoban", text).draw(), LEVEL.trim_end(), "{text}");
    }
    let large = format!("64#\n#@$60-#\n{}#61-.#\n64#\n", "#62-#\n".repeat(60));
    assert_eq!(solution(&*case("sokoban", &large)).value, Value::Unsolvable);
    let large = format!("64#\n#@61-#\n#-$60-#\n{}#61-.#\n64#\n", "#62-#\n".repeat(59));
    assert_eq!(solution(&*case("sokoban", &large)).value, Value::Solved(120));
}

#[test]
fn titles_are_found_above_levels_and_below_them() {
    for text in [
        "; One\n\nLEVEL\n; Two\n\nLEVEL",
        "One\nLEVELTwo\nLEVEL",
        "My set\nby me\n\nOne\n\nLEVEL\nA note on it.\n\nTwo\n\nLEVEL\nThe end",
        "Title: My set\n\nLEVELTitle: One\nAuthor: me\n\nLEVELTitle: Two\nAuthor: me\n",
        "LEVEL; One\n\nLEVEL; Two\n",
        ":: Sokoban file format ::\n:: # is a wall ::\n\nOne\nLEVEL\nSolution\nrR\n\nTwo\nLEVEL",
    ] {
        let titles = titles(&text.replace("LEVEL", LEVEL));
        assert_eq!(titles, ["One", "Two"].map(|title| Some(title.to_owned())), "{text}");
    }
}

#[test]
fn a_level_on_one_line_may_have_a_label_on_either_side() {
    for line in [
        "ROWS ; Easy",
        "ROWS Easy",
        "ROWS\t(Easy)",
        "Easy: ROWS",
        "Easy ROWS",
        "Easy,\"ROWS\"",
        "ROWS // Easy",
        "ROWS # Easy",
    ] {
        for rows in ["6#|#@ $.#|6#", "######|#@-$.#|######"] {
            let text = (line.replace("ROWS", rows) + "\n").repeat(2);
            assert_eq!(titles(&text), [Some("Easy".to_owned()), Some("Easy".to_owned())], "{text}");
            assert_eq!(case("sokoban", &text).draw(), LEVEL.trim_end(), "{text}");
        }
    }
    assert!(read(&host("sokoban"), format!("{LEVEL}\nSecond level: 6#|#@ $x#|6#\n")).is_err());
    assert_eq!(titles(&format!("{LEVEL}------\n{LEVEL}\n; 6#|#@ $.#|6#\n")).len(), 2);
}

#[test]
fn an_xml_collection_has_the_same_levels_and_is_refused_where_it_is_wrong() {
    let level = "<Level Id='A &amp; B'>\r\n<L>######</L>\r\n<L>&#35;@ $.#</L><L><![CDATA[######]]></L></Level>";
    let file = format!(
        "\u{FEFF}<?xml version='1.0'?>\n<Set><Title>#</Title>\n{level}<!-- -->{level}</Set>"
    );
    assert_eq!(titles(&file), [Some("A & B".to_owned()), Some("A & B".to_owned())]);
    assert_eq!(case("sokoban", &file).draw(), LEVEL.trim_end());
    for (old, new, line, cause) in [
        ("</Set>", "", 7, "the end of the file"),
        ("<L>######</L>", "<L>## ###</L>", 4, "the wall is open"),
        ("<L>######</L>", "<L>######</M>", 4, "not XML"),
        (level, "<Level/>", 3, "found none"),
        (level, "", 1, "found none"),
    ] {
        let error = read(&host("sokoban"), file.replace(old, new)).err().expect(new);
        assert!(error.line() == line && error.message().contains(cause), "{error}");
    }
    assert!(read(&host("sokoban"), format!("<?xml?>{}", "<a>".repeat(100_000))).is_err());
}

#[test]
fn a_bad_level_is_refused_where_it_is_wrong() {
    for (text, place, cause) in [
        ("#####\n# $.#\n#####", (1, 1), "found none"),
        ("######\n#@$.@#\n######", (2, 5), "found a second"),
        ("## ##\n#@$.#\n#####", (1, 3), "the wall is open"),
        ("#####\n#@$.\n#####", (2, 4), "the wall is open"),
        ("######\n#@$$.#\n######", (2, 4), "more crates (2) than targets (1)"),
        ("######\n#@x$.#\n######", (2, 3), "found 'x'"),
        ("######\n#@\t$.#\n######", (2, 3), "found '\\t'"),
        ("129#\n#@$.#\n5#", (1, 4), "at most 128"),
        ("######\n#@ $.#\n\n######", (2, 2), "the wall is open"),
    ] {
        let error = read(&host("sokoban"), text).err().expect(text);
        assert!(
            (error.line(), error.column()) == place && error.message().contains(cause),
            "{error}"
        );
    }
    assert!(read(&host("sokoban"), "99999999999999999999#\n").is_err());
    assert!(read(&host("sokoban"), "9(9(9(9(9(9(9(9(9(9(##))))))))))\n").is_err());
}

#[test]
fn any_walk_to_a_push_is_that_push() {
    let level = case("sokoban", "######\n#    #\n#@ $.#\n######\n");
    for walk in ["rR", "urdR", "ruldrR"] {
        let (name, after) = level.play(walk).unwrap();
        assert_eq!((&*name, after.play_state()), ("rR", PlayState::Solved));
    }
    assert!(["R", "r", "lrR", "rRl", "rRR", "x"].iter().all(|text| level.play(text).is_none()));
}
