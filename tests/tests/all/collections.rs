//! Files of many cases: titles and comments, and typos that must not change what the cases are.

use crate::reader::pictures;
use crate::*;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Case, Plugin, Problem, Solvers};
use gamesearch_tests::hanoi::Hanoi;
use rayon::prelude::*;

/// A plugin that knows nothing of titles, whose cases are words that look just like them.
struct Towers;

impl Problem for Towers {
    type State = Hanoi;
    const NAME: &str = "towers";
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Hanoi>, InputError> {
        if !input.keyword("tower")? {
            input.word("`tower`")?;
            return Err(input.expected("`tower`"));
        }
        let discs = input.number("the discs", 1..=12)?;
        input.end_line()?;
        Ok(Case::new(discs, Hanoi(discs)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs()
    }

    fn generate(random: &mut gamesearch::Random, _: u32) -> Option<String> {
        Some(format!("tower {}\n", random.number(1..=12)))
    }
}

fn all_hosts() -> Vec<ErasedProblem> {
    hosts_of_the_reader().into_iter().chain([Plugin::new::<Towers>().into()]).collect()
}

/// The texts of a few small cases, or of one where an input holds no more.
fn small_cases(host: &ErasedProblem, seed: u64) -> Vec<String> {
    let texts = (0..).flat_map(|index| {
        let input = host.generate(seed, index, 3).unwrap();
        let cases = validate(host, &input).unwrap();
        let gap = if host.knows_its_lines() { "\n" } else { "" };
        cases.into_iter().map(move |case| input[case.span].to_owned() + gap)
    });
    texts.take(if host.layout() == Cases::One { 1 } else { 3 }).collect()
}

fn headed(host: &ErasedProblem, cases: &[String], heading: &str) -> String {
    let headed = (1..)
        .zip(cases)
        .map(|(number, case): (u32, _)| heading.replace('N', &number.to_string()) + case);
    host.join(&headed.collect::<Vec<_>>())
}

#[test]
fn a_title_may_stand_above_any_case_of_any_problem() {
    let headings = [
        ("Level N\n", "Level N"),
        ("Test case #N:\n", "Test case #N:"),
        (":: Set N\n", "Set N"),
        ("#Set N\n", "Set N"),
        ("The one that I like best\n", "The one that I like best"),
        ("\n# Card N\n\n", "Card N"),
        ("# N | Easy\n", "N | Easy"),
        ("; N\n", "N"),
        ("# N\n", "N"),
        ("// case N\n", "case N"),
        ("Expert\n", "Expert"),
        ("Input\n-----\n", "Input"),
        ("=== Round N ===\n", "Round N"),
        ("RushHour N\n", "RushHour N"),
        ("15-puzzle, number N\n", "15-puzzle, number N"),
        ("第N关\n", "第N关"),
        ("; A set\n;\n; Of mine\n;\n; Part N\n", "Part N"),
        ("########################\n# Part N\n########################\n", "Part N"),
        ("Title: The Nth\nAuthor: unknown\n", "The Nth"),
        ("Stage N\n# hard, but fair\n", "Stage N"),
    ];
    for host in all_hosts() {
        let cases = small_cases(&host, 1);
        let clean = pictures(read(&host, host.join(&cases)).unwrap());
        // A row of `#` is a wall in Sokoban.
        let is_wall = |heading: &str| host.name == "sokoban" && heading.starts_with("##");
        let is_like_a_case =
            |heading: &str| ["heaps", "towers"].contains(&host.name) && heading.starts_with("Rush");
        for (heading, title) in headings.into_iter().filter(|(heading, _)| !is_wall(heading)) {
            let text = headed(&host, &cases, heading) + "# The end\n";
            if is_like_a_case(heading) {
                let error = read(&host, text).err().unwrap();
                assert!(error.hint().unwrap().contains("if it is a title, start it with `# `"));
                continue;
            }
            let has_note =
                ["Expert", "Rush", "15-", "第", "The one"].iter().any(|it| heading.starts_with(it));
            let read = read(&host, &*text)
                .unwrap_or_else(|error| panic!("{}: {error} in\n{text}", host.name));
            for (number, case) in (1_u32..).zip(&read) {
                let remarks = case.remarks();
                assert_eq!(remarks.title, Some(title.replace('N', &number.to_string())), "{text}");
                assert_eq!(remarks.skipped.len(), usize::from(has_note), "{text}");
            }
            assert_eq!(pictures(read), clean, "{text}");
        }
    }
}

#[test]
fn a_case_that_is_commented_out_is_skipped() {
    let cases = Case::read_all::<Towers>("# tower 3\ntower 4\n").unwrap();
    assert_eq!((cases.len(), cases[0].title()), (1, Some("tower 3")));
    assert_eq!(cases[0].notes().count(), 0);
}

#[test]
fn a_comment_may_stand_between_cases_or_after_the_end_of_one() {
    for host in all_hosts() {
        let cases = small_cases(&host, 2);
        let clean = pictures(read(&host, host.join(&cases)).unwrap());
        let endings = [
            "  # hard, in 12 moves\n",
            " ; 3\n",
            "\t// 1 2\n",
            "\n# 3\n",
            "\n;\n%\n",
            "\n;-----\n",
        ];
        for ending in
            endings.into_iter().filter(|it| !(host.name == "sokoban" && it.starts_with("  #")))
        {
            let commented: Vec<_> =
                cases.iter().map(|case| case.trim_end().to_owned() + ending + "\n").collect();
            let text = host.join(&commented);
            let read = read(&host, &*text)
                .unwrap_or_else(|error| panic!("{}: {error} in\n{text}", host.name));
            assert!(read.iter().all(|case| case.remarks().skipped.is_empty()), "{text}");
            assert_eq!(pictures(read), clean, "{text}");
        }
    }
    let cases = Case::read_all::<Towers>("tower 3 # Small\nLarge\ntower 9 # at last\n").unwrap();
    assert_eq!(cases.iter().map(Case::title).collect::<Vec<_>>(), [Some("Small"), Some("Large")]);
}

/// A plugin whose rows begin with a comment mark, and which does not say what its data looks like.
struct Mazes;

impl Problem for Mazes {
    type State = Hanoi;
    const NAME: &str = "mazes";
    const CASES: Cases = Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Hanoi>, InputError> {
        let start = input.grid(3, 5, Some("#.S"))?.only('S', "start")?;
        Ok(Case::new(1, Hanoi(start as _)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs()
    }
}

#[test]
fn a_map_whose_rows_begin_with_a_comment_mark_is_never_a_comment() {
    let (host, maze) = (Plugin::new::<Mazes>().into(), "#####\n#.S.#\n#####\n");
    assert_eq!(read(&host, format!("# One\n{maze}\n# 2\n{maze}")).unwrap().len(), 2);
    assert!(survives_typos(&host, &[maze; 3].join("\n"), 100) > 500);
}

#[test]
fn an_error_names_the_title_of_its_case() {
    let error = read(&host("cram"), "First\n2 2\nSecond\n2 200\n").err().unwrap();
    assert!(
        error.to_string().starts_with("line 4, column 3: case 2 (Second): expected"),
        "{error}"
    );
}

/// Each text that one wrong, extra or missing character makes of the bytes `span` of `text`.
fn typos(text: &str, span: std::ops::Range<usize>) -> impl Iterator<Item = String> {
    span.flat_map(move |at| {
        let (before, after) = text.split_at(at);
        let typed = "0149 \n#;.,-_/{]xoeAXé".chars();
        let changed = typed.flat_map(move |typed| {
            [format!("{before}{typed}{}", &after[1..]), format!("{before}{typed}{after}")]
        });
        changed.chain([format!("{before}{}", &after[1..])])
    })
}

/// Fails if a typo in a case of `text` changes the number of cases. It tries `percent` of
/// them, and returns how many were refused.
fn survives_typos(host: &ErasedProblem, text: &str, percent: u32) -> usize {
    let cases = read(host, text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let random = &mut gamesearch::Random::new(1);
    let mut refused = 0;
    for mistyped in cases
        .iter()
        .flat_map(|case| typos(text, case.span.clone()))
        .filter(|_| random.chance(percent))
    {
        let Ok(again) = read(host, &*mistyped) else {
            refused += 1;
            continue;
        };
        let starts_a_comment = |line: &str| line.trim_start().starts_with(['#', ';']);
        let comments = |text: &str| text.lines().filter(|line| starts_a_comment(line)).count();
        if host.name != "mazes" && comments(&mistyped) > comments(text) {
            continue;
        }
        // A typo can give another flawless file, as a line break does in a Connect Four opening.
        let texts: Vec<String> =
            again.iter().map(|case| mistyped[case.span.clone()].trim().to_owned() + "\n").collect();
        let skipped = |cases: &[InputCase]| {
            cases.iter().map(|case| case.remarks().skipped.len()).sum::<usize>()
        };
        let is_flawless = ["connect-four", "graph"].contains(&host.name)
            && skipped(&again) == skipped(&cases)
            && validate(host, &host.join(&texts)).is_ok();
        assert!(
            again.len() == cases.len() || is_flawless,
            "{}: {text:?} became {mistyped:?}",
            host.name
        );
    }
    refused
}

#[test]
fn no_typo_makes_a_case_vanish_or_split() {
    all_hosts().par_iter().for_each(|host| {
        for (seed, heading) in (0..).zip(["", "", "", "Level N\n", "# N\n", "An easy one\n"]) {
            let text = headed(host, &small_cases(host, seed), heading);
            assert!(survives_typos(host, &text, 20) > 1, "{}", host.name);
        }
    });
}

#[test]
fn no_typo_makes_a_case_vanish_or_split_in_the_other_forms() {
    let collections = [
        ("tiles", "2\n1 2\n3 x\n4 1 3 7 _ 6 5 2 8\n[[1, 2], [0, 3]]\n3 1\n0 2\n"),
        ("tiles", "2 2\n1 2\n3 0\ngoal\n0 1\n2 3\n7 4 1 3 7 0 6 5 2 8 8\n"),
        (
            "rush-hour",
            "AABBCC\nDDEEFF\nXXGGHH\nIIJJKK\nLLMMNN\nPPQQRR\n06 CCoooooGGFFJoAAoKJoDDEKJHHBEKoooBIIo 38179\n",
        ),
        (
            "rush-hour",
            "BBoCoo DooCoo DAACoo DoEEoo Fooooo FoGGoo\n.AABB...CDDDXXC..E..C.FEG.HHFEG.III.\n",
        ),
        ("heaps", "nim 3\n.77 4\n{1, 3} 10 0 7 5\n4.3 425 6\n"),
        ("cram", "4 5\n3 3\n1 4\n#..#\n2 2\n"),
    ];
    collections
        .par_iter()
        .for_each(|(name, text)| assert!(survives_typos(&host(name), text, 40) > 7));
}
