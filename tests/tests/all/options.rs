//! Options, and the forms that the built-in problems read beside their own.

use crate::reader::notes;
use crate::*;
use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Case, OptionSpec, Problem, Solvers};
use gamesearch_tests::hanoi::Hanoi;

pub(crate) fn case_with(problem: &str, option: (&str, &str), text: &str) -> InputCase {
    read(&host(problem).with_options(&[option]).unwrap(), text).unwrap().remove(0)
}

struct Towers;

impl Problem for Towers {
    type State = Hanoi;
    const NAME: &str = "towers";
    const OPTIONS: &[OptionSpec] = &[
        OptionSpec::number("discs", 3, 1..=12, "how many discs there are"),
        OptionSpec::choice("peg", &["first", "second"], "where they start"),
    ];

    fn read(input: &mut Reader<'_>) -> Result<Case<Hanoi>, InputError> {
        input.word("anything")?;
        let options = input.options();
        Ok(Case::new(options.get("discs"), Hanoi((options.text("peg") == "second").into())))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs()
    }
}

#[test]
fn options_have_defaults_and_refuse_what_they_do_not_know() {
    let read = |options: &[(&str, &str)]| {
        let case = Case::read_all_with::<Towers>("go", options)
            .map_err(|error| error.message().to_owned())?
            .remove(0);
        Ok::<_, String>((*case.rules(), case.starts()[0]))
    };
    assert_eq!(read(&[]), Ok((3, Hanoi(0))));
    assert_eq!(read(&[("discs", "4"), ("PEG", "Second"), ("discs", "5")]), Ok((5, Hanoi(1))));
    assert!(read(&[("discs", "13")]).unwrap_err().ends_with("expected a number from 1 to 12"));
    assert!(read(&[("peg", "third")]).unwrap_err().ends_with("the choices are first, second"));
    assert!(read(&[("disks", "4")]).unwrap_err().ends_with("discs=1..12, peg=first|second"));
}

#[test]
fn every_form_of_a_tiles_board_is_the_same_board() {
    let board = case("tiles", "3 3\n4 1 3\n7 0 6\n5 2 8\n").draw();
    for form in [
        "3 3\n4 1 3 7 0 6 5 2 8",
        "3 4 1 3 7 0 6 5 2 8",
        "3\n4 1 3 7 0 6 5 2 8",
        "4 1 3\n7 X 6\n5 2 8",
        "4,1,3,7,0,6,5,2,8",
        "[4, 1, 3, 7, 0, 6, 5, 2, 8]",
        "[\n  [4, 1, 3],\n  [7, 0, 6],\n  [5, 2, 8],\n]",
        "((4, 1, 3), (7, _, 6), (5, 2, 8))",
        "3 3 {{4,1,3},{7,0,6},{5,2,8}}",
        "900 4 1 3 7 0 6 5 2 8 8",
        "4 1 3\n7 - 6\n5 2 8",
        "4 1 3 7 9 6 5 2 8",
        "Start:\n4 1 3\n7 0 6\n5 2 8",
    ] {
        let cases = read(&host("tiles"), format!("{form}\n# Again\n{form}\n"))
            .unwrap_or_else(|error| panic!("{form}: {error}"));
        assert_eq!(notes(&cases), [""; 0]);
        assert_eq!(crate::reader::pictures(cases), [&*board; 2]);
        assert!(validate(&host("tiles"), &format!("{form}\n")).is_err());
    }
    // A line of Korf's can begin like a size, and a first row can look like a whole board.
    assert_eq!(case("tiles", "9 1 4 3 7 0 6 5 2 8 20").draw(), "1 4 3\n7 . 6\n5 2 8");
    assert_eq!(case("tiles", "1 2 3 0\n4 5 6 7\n8 9 10 11\n12 13 14 15").draw().lines().count(), 4);
    assert_eq!(case("tiles", "3 2\n1 0\n2 3\n4 5").draw(), "1 .\n2 3\n4 5");
    assert_eq!(case("tiles", "3 2\n1 0").draw(), "3 2\n1 .");
}

#[test]
fn labels_make_two_boards_a_start_and_its_goal() {
    for text in [
        "Initial state:\n2 1\n3 0\n\nGoal state:\n2 1\n0 3",
        "start = [[2, 1], [3, 0]]\ngoal = [[2, 1], [0, 3]]",
        "# Start\n2 1\n3 0\n# Goal\n2 1\n0 3",
        "Goal\n2 1\n0 3\nInitial\n2 1\n3 0",
        "2 2\n2 1\n3 0\ngoal\n2 2\n2 1\n0 3",
        "From 2 1 3 0\nTo 2 1 0 3",
        "2 1\n3 0 # scrambled\n# and now\nTARGET\n2 1\n0 3",
        "2 1\n3 0\nFinal board\n2 1\n0 3",
    ] {
        let cases = read(&host("tiles"), text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((cases.len(), &*solution(&*cases[0].case).text), (1, "1"), "{text}");
    }
    for title in ["Final", "Target 12", "# goal: 12 moves", "# end"] {
        assert_eq!(
            read(&host("tiles"), format!("1 2\n3 0\n{title}\n1 2\n0 3")).unwrap().len(),
            2,
            "{title}"
        );
    }
}

#[test]
fn the_named_goals_are_solved_boards() {
    for (goal, board) in [
        ("last", "2 3 1 2 3 4 5 0"),
        ("first", "2 3 0 1 2 3 4 5"),
        ("snail", "3 3 1 2 3 8 0 4 7 6 5"),
        ("snail", "4 4 1 2 3 4 12 13 14 5 11 0 15 6 10 9 8 7"),
        ("snail", "4 2 1 2 0 3 7 4 6 5"),
        ("snail", "3 1 1 2 0"),
    ] {
        assert_eq!(solution(&*case_with("tiles", ("goal", goal), board).case).text, "0", "{board}");
    }
    assert_eq!(
        solution(&*case_with("tiles", ("goal", "first"), "2 2 1 2 3 0 goal 1 2 3 0").case).text,
        "0"
    );
}

#[test]
fn an_unsolvable_board_names_exactly_the_goals_that_a_plain_search_reaches() {
    let mut named = 0;
    for index in 0..60 {
        let text = host("tiles").generate(3, index, 15).unwrap();
        let is_solvable = |goal: &str| {
            let request =
                &mut Request { solver: Some("bfs"), plain: true, ..request(Detail::Value) };
            case_with("tiles", ("goal", goal), &text)
                .case
                .solve(request)
                .into_outcome()
                .unwrap()
                .text
                != "UNSOLVABLE"
        };
        let note = notes(&read(&host("tiles"), &*text).unwrap()).concat();
        for goal in ["first", "snail"] {
            let is_named = note.contains(&format!("--option goal={goal}"));
            assert_eq!(is_named, !is_solvable("last") && is_solvable(goal), "{text}");
            named += usize::from(is_named);
        }
    }
    assert!(named > 10);
}

#[test]
fn the_car_to_free_is_the_one_that_is_meant() {
    let card = "AA.....BBCCD.XX.ED.FFGEDHHIGE...IJJ.";
    for (car, answer, note) in [("auto", "6", true), ("x", "6", false), ("A", "1", false)] {
        let read = case_with("rush-hour", ("car", car), card);
        assert_eq!(
            (solution(&*read.case).text.as_str(), read.remarks().doubts.len()),
            (answer, note.into())
        );
    }
    let renamed = card.replace('X', "R");
    assert_eq!(solution(&*case_with("rush-hour", ("car", "R"), &renamed).case).text, "6");
    let with_truck = card.replace('X', "r").replace('E', "R");
    for board in [renamed, card.replace('X', "r"), with_truck] {
        assert_eq!(solution(&*case("rush-hour", &board)).text, "6", "{board}");
    }
    let error = read(&host("rush-hour"), card.replace('X', "Q")).err().unwrap();
    assert!(error.hint().unwrap().contains("--option car=LETTER"));
    let no_car = read(&host("rush-hour"), card.replace('X', ".")).unwrap();
    assert!(notes(&no_car)[0].contains("not in the third row"));
}

#[test]
fn generated_cases_follow_the_options() {
    let settings = [("graph", "first-node", "0"), ("rush-hour", "car", "R")];
    let sizes =
        ["1x1", "4x4", "8x8", "12x4", "64x1", "1x127"].map(|size| ("connect-four", "size", size));
    for (problem, name, value) in settings.into_iter().chain(sizes) {
        let host = host(problem).with_options(&[(name, value)]).unwrap();
        for size in [1, 50, 100] {
            let text = host.generate(1, 0, size).unwrap();
            assert!(validate(&host, &text).is_ok(), "{value}: {text}");
        }
    }
}

/// Connect Four on a list of columns, with no bit tricks.
struct Columns {
    stones: Vec<Vec<usize>>,
    height: usize,
    played: usize,
}

impl Columns {
    fn has_four(&self, player: usize) -> bool {
        let holds = |x: isize, y: isize| {
            self.stones.get(x as usize).and_then(|column| column.get(y as usize)) == Some(&player)
        };
        let mut squares = (0..self.stones.len() as isize)
            .flat_map(|x| (0..self.height as isize).map(move |y| (x, y)));
        squares.any(|(x, y)| {
            [(1, 0), (0, 1), (1, 1), (1, -1)]
                .iter()
                .any(|(dx, dy)| (0..4).all(|step| holds(x + step * dx, y + step * dy)))
        })
    }

    fn drop_into(&mut self, column: usize) {
        self.stones[column].push(self.played % 2);
        self.played += 1;
    }

    fn score(&mut self) -> i32 {
        if self.has_four((self.played + 1) % 2) {
            return -((self.stones.len() * self.height + 2 - self.played) as i32 / 2);
        }
        let mut best = None;
        for column in 0..self.stones.len() {
            if self.stones[column].len() < self.height {
                self.drop_into(column);
                best = best.max(Some(-self.score()));
                self.stones[column].pop();
                self.played -= 1;
            }
        }
        best.unwrap_or(0)
    }
}

#[test]
fn connect_four_on_any_board_has_the_score_of_a_plain_search() {
    let mut scores = std::collections::HashSet::new();
    for (width, height) in
        [(4, 4), (5, 4), (3, 9), (7, 6), (8, 7), (5, 12), (11, 2), (16, 3), (10, 4), (2, 40)]
    {
        let size = format!("{width}x{height}");
        let host = host("connect-four").with_options(&[("size", &size)]).unwrap();
        for index in 0..12 {
            let text = host.generate(1, index, 1).unwrap();
            let mut board = Columns { stones: vec![Vec::new(); width], height, played: 0 };
            let moves = text.trim().split_inclusive(|symbol| width < 10 || symbol == ',');
            moves.for_each(|column| {
                board.drop_into(column.trim_end_matches(',').parse::<usize>().unwrap() - 1)
            });
            if width * height - board.played <= 8 {
                let score = board.score();
                assert_eq!(
                    solution(&*read(&host, &*text).unwrap()[0].case).text,
                    format!("{} {score}", text.trim()),
                    "{size}"
                );
                scores.insert(score);
            }
        }
    }
    assert!(scores.len() >= 4, "{scores:?}");
}

#[test]
fn wide_boards_take_commas_and_refuse_what_could_be_two_columns() {
    let wide = host("connect-four").with_options(&[("size", "12x4")]).unwrap();
    let picture = |text: &str| read(&wide, text).map(|cases| cases[0].case.draw());
    assert_eq!(picture("1,1,2").unwrap(), picture("112").unwrap());
    assert!(picture("11,").unwrap().contains("..........X.\n"));
    assert!(picture("11").unwrap_err().to_string().contains("write `11,`"));
}

#[test]
fn the_bounds_of_follow_up_play_hold_on_odd_and_even_boards() {
    let mut whole = 0;
    for (width, height) in [(4, 4), (5, 4), (4, 5), (5, 5), (7, 6), (6, 7), (3, 7), (9, 3)] {
        let size = format!("{width}x{height}");
        let host = host("connect-four").with_options(&[("size", &size)]).unwrap();
        for index in 0..12 {
            let case = read(&host, host.generate(2, index, 12).unwrap()).unwrap().remove(0).case;
            let value = |plain: bool| {
                let limits = gamesearch::Limits::new().threads(1).nodes(20_000);
                let request = &mut Request { plain, ..Request::new(limits, Detail::EveryMove) };
                let solution = case.solve(request).into_outcome().ok()?;
                solution.cut_short.is_none().then(|| crate::rated(&solution))
            };
            if let Some(plain) = value(true) {
                assert_eq!(value(false), Some(plain), "{size}: {}", case.draw());
                whole += 1;
            }
        }
    }
    assert!(whole > 40, "{whole}");
}

#[test]
fn large_pattern_tables_keep_the_length_and_save_nodes() {
    let boards = ["2 4 0 7 2 1 4 3 6 5", "3 3 8 6 7 2 5 4 3 0 1"];
    for board in boards {
        let case = case_with("tiles", ("tables", "large"), board).case;
        let [with_tables, plain] = ["iddfs", "bidirectional"].map(|solver| {
            case.solve(&mut Request { solver: Some(solver), ..request(Detail::Value) })
        });
        assert!(with_tables.stats().nodes() < 5000, "{:?}", with_tables.stats());
        assert_eq!(with_tables.into_outcome().unwrap().value, plain.into_outcome().unwrap().value);
    }
}
