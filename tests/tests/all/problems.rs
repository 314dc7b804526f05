//! The built-in problems: solvers against each other, lines by replay, counts by brute force.

use crate::*;
use gamesearch::Reason;
use gamesearch::erased::{Figures, Judgement, Mode, PlayState, PuzzleFigures, judge_one};
use gamesearch::plugin::Value;
use std::collections::HashMap;

fn generated(host: &ErasedProblem, count: u64, size: u32) -> Vec<Box<dyn Position>> {
    let input = |index: u64| {
        validate(host, &host.generate(7, index, 1 + index as u32 % size).unwrap()).unwrap()
    };
    (0..count).flat_map(input).map(|record| record.case).collect()
}

fn replay(case: &dyn Position, solution: &Solution) -> Box<dyn Position> {
    solution
        .moves
        .iter()
        .fold(case.at_start(solution.start), |position, name| position.play(name).expect(name).1)
}

#[test]
fn all_exact_solvers_agree_with_the_literal_rules_and_their_lines_replay() {
    for host in
        hosts().into_iter().flat_map(|host| host.in_mode(Mode::Misere).into_iter().chain([host]))
    {
        let mut compared = 0;
        for case in generated(&host, 60, 20) {
            let mut texts = Vec::new();
            for (solver, plain) in host
                .solvers
                .iter()
                .filter(|solver| solver.exact)
                .flat_map(|solver| [(solver.name, false), (solver.name, true)])
            {
                let request = &mut Request {
                    solver: Some(solver),
                    plain,
                    ..Request::new(Limits::new().threads(1).nodes(50_000), Detail::Moves)
                };
                let solution = match case.solve(request).into_outcome() {
                    Err(stop) if [Reason::Nodes, Reason::Cycle].contains(&stop.reason()) => {
                        continue;
                    }
                    outcome => outcome.unwrap(),
                };
                let end = replay(&*case, &solution);
                match solution.value {
                    Value::Solved(length) => {
                        assert_eq!((end.play_state(), end.spent()), (PlayState::Solved, length))
                    }
                    Value::Score(score) => assert_eq!(end.play_state(), PlayState::Over(score)),
                    Value::Grundy(1..) => {
                        assert_eq!(crate::solution(&*end).value.result(), std::cmp::Ordering::Less)
                    }
                    _ => {}
                }
                texts.push((
                    if host.name == "heroes" { solution.value.to_string() } else { solution.text },
                    plain,
                ));
            }
            assert!(
                texts.iter().all(|text| text.0 == texts[0].0),
                "{}: {texts:?} for\n{}",
                host.name,
                case.draw()
            );
            compared += usize::from(texts.iter().any(|text| text.1));
        }
        assert!(
            compared >= 40,
            "{}: only {compared} cases were held against the literal rules",
            host.name
        );
    }
}

#[test]
fn the_formulas_agree_with_the_searches_on_large_cases_too() {
    for name in ["stones", "ring"] {
        let mut searching = request(Detail::Value);
        for case in generated(&host(name), 100, 100) {
            let formula =
                case.solve(&mut Request { solver: Some("formula"), ..request(Detail::Value) });
            assert_eq!(
                formula.into_outcome().unwrap().text,
                case.solve(&mut searching).into_outcome().unwrap().text
            );
        }
    }
}

#[test]
fn evolve_finds_most_winnable_plans() {
    let files =
        std::fs::read_dir(fixture("clean/heroes")).unwrap().map(|file| file.unwrap().path());
    let inputs = files.filter(|path| path.extension().unwrap() == "in");
    let fixtures: Vec<_> =
        inputs.map(|path| case("heroes", &std::fs::read_to_string(path).unwrap())).collect();
    for cases in [fixtures, generated(&host("heroes"), 100, 100)] {
        let winnable: Vec<_> = cases
            .iter()
            .map(|case| (case, solution(&**case)))
            .filter(|(_, best)| best.value != Value::Unsolvable)
            .collect();
        let plans = winnable.iter().filter_map(|(case, best)| {
            let plan = case
                .solve(&mut Request { solver: Some("evolve"), ..request(Detail::Value) })
                .into_outcome()
                .ok()?;
            assert!(!plan.optimal);
            assert_eq!(judge_one(&***case, &plan.text, &best.text), Judgement::Accepted);
            Some(plan)
        });
        let found = plans.count();
        println!("evolve: {found} of {}", winnable.len());
        assert!(found * 100 >= winnable.len() * 80, "{found} of {}", winnable.len());
    }
}

#[test]
fn generators_straddle_the_line_between_winning_and_losing() {
    for name in ["marine", "heroes", "stones", "ring"] {
        let cases = generated(&host(name), 60, 60);
        let wins = cases.iter().filter(|case| solution(&***case).value.result().is_gt()).count()
            * 100
            / cases.len();
        assert!((25..=80).contains(&wins), "{name}: {wins}% are wins");
    }
}

/// Each move's name, and the picture after it.
type Edges = Vec<(String, String)>;

/// Every state by its picture, with its depth.
fn brute_force(start: &dyn Position) -> HashMap<String, (u64, PlayState, Edges)> {
    let (mut states, mut layer) = (HashMap::new(), vec![start.at_start(0)]);
    for depth in 0.. {
        for position in std::mem::take(&mut layer) {
            states.entry(position.draw()).or_insert_with(|| {
                let children: Vec<_> = position
                    .move_names(0..usize::MAX)
                    .iter()
                    .map(|name| position.play(name).unwrap())
                    .collect();
                let edges =
                    children.iter().map(|(name, child)| (name.clone(), child.draw())).collect();
                layer.extend(children.into_iter().map(|(_, child)| child));
                (depth, position.play_state(), edges)
            });
        }
        if layer.is_empty() {
            break;
        }
    }
    states
}

#[test]
fn puzzle_measures_match_brute_force() {
    for case in [("heroes", 8), ("kid", 12), ("rush-hour", 3), ("tiles", 5), ("sokoban", 10)]
        .into_iter()
        .flat_map(|(name, size)| generated(&host(name), 8, size))
    {
        let states = brute_force(&*case);
        // How many lines of exactly this length lead from each state to a goal.
        let mut lines: HashMap<&String, u128> = states
            .iter()
            .map(|(key, state)| (key, u128::from(state.1 == PlayState::Solved)))
            .collect();
        let (mut alive, mut first) = (HashMap::new(), None);
        let mut shorter = lines.clone();
        for length in 0..40 {
            for (&state, _) in lines.iter().filter(|line| *line.1 > 0) {
                alive.entry(state).or_insert(length);
            }
            if first.is_none() && lines[&case.draw()] > 0 {
                let best =
                    states[&case.draw()].2.iter().filter(|edge| length > 0 && shorter[&edge.1] > 0);
                first = Some((
                    length,
                    lines[&case.draw()],
                    best.map(|edge| edge.0.clone()).collect::<Vec<_>>(),
                ));
            }
            let onward = states.iter().map(|(key, state)| {
                (key, state.2.iter().fold(0, |sum: u128, edge| sum.saturating_add(lines[&edge.1])))
            });
            let onward = onward.collect();
            shorter = std::mem::replace(&mut lines, onward);
        }
        let survey = case.analyse(&Limits::new(), false, None).into_outcome().unwrap();
        let (shortest, solutions, best_moves) =
            first.map_or((None, 0, Vec::new()), |first| (Some(first.0), first.1, first.2));
        let dead_ends = (states.len() - alive.len()) as u64;
        let hardest = alive.into_values().max();
        assert_eq!(
            survey.figures,
            Figures::Puzzle(PuzzleFigures {
                shortest,
                solutions: solutions.to_string(),
                dead_ends,
                hardest
            }),
            "{}",
            case.draw()
        );
        assert_eq!((survey.best_moves, survey.census.states()), (best_moves, states.len() as u64));
        assert_eq!(Some(survey.census.depth()), states.values().map(|state| state.0).max());
        assert_eq!(case.count(&mut request(Detail::Value)).into_outcome().unwrap(), survey.census);
    }
}

#[test]
fn game_measures_match_brute_force() {
    for case in ["stones", "ring", "cram", "heaps"]
        .into_iter()
        .flat_map(|name| generated(&host(name), 8, 8))
    {
        let states = brute_force(&*case);
        let mut wins: HashMap<&String, bool> = states.keys().map(|key| (key, false)).collect();
        for _ in 0..40 {
            wins = states
                .iter()
                .map(|(key, state)| (key, state.2.iter().any(|edge| !wins[&edge.1])))
                .collect();
        }
        let won = wins.values().filter(|&&wins| wins).count() as u64;
        let survey = case.analyse(&Limits::new(), false, None).into_outcome().unwrap();
        assert_eq!(
            survey.figures,
            Figures::Game { won, lost: states.len() as u64 - won, drawn: 0 }
        );
        assert!(
            survey.best_moves.iter().eq(states[&case.draw()]
                .2
                .iter()
                .filter(|edge| !wins[&edge.1])
                .map(|edge| &edge.0))
        );
    }
}

#[test]
fn a_count_of_solutions_does_not_overflow() {
    // 150 strikes and 90 heals, in almost any order.
    let survey = case("heroes", "1 60 400 150 1 1 2 1")
        .analyse(&Limits::new(), false, None)
        .into_outcome()
        .unwrap();
    assert!(matches!(survey.figures, Figures::Puzzle(figures) if figures.solutions.len() > 39));
}

#[test]
fn hard_cases_give_the_same_moves_on_any_number_of_threads() {
    let tiles =
        "4 4  14 1 9 6  4 8 12 5  7 2 3 0  10 11 13 15 goal 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15";
    for (name, input, answer) in
        [("tiles", tiles, "45"), ("connect-four", "2416615552", "2416615552 4")]
    {
        let solve = |threads| {
            case(name, input)
                .solve(&mut Request::new(Limits::new().threads(threads), Detail::Moves))
                .into_outcome()
                .unwrap()
        };
        let [alone, together] = [1, 3].map(solve);
        assert_eq!((alone.text.as_str(), &alone.moves), (answer, &together.moves));
    }
}

#[test]
fn misere_nim_with_two_heaps_of_one_is_a_win() {
    let misere = host("heaps").in_mode(Mode::Misere).unwrap();
    let answer = |input: &str| solution(&*read(&misere, input).unwrap()[0].case).text;
    assert_eq!(
        ["nim 1 1", "nim 1 1 1", "nim 2 2", "nim 3 4 5"].map(answer),
        ["WIN", "LOSE", "LOSE", "WIN"]
    );
}

#[test]
fn the_formula_of_misere_nim_values_every_move_as_the_search_does() {
    let misere = host("heaps").in_mode(Mode::Misere).unwrap();
    let nim = |heaps: &str| read(&misere, format!("nim {heaps}")).unwrap().remove(0).case;
    for number in 0..125 {
        let case = nim(&format!("{} {} {} 1", number % 5, number / 5 % 5, number / 25));
        let [formula, search] = [false, true]
            .map(|plain| case.solve(&mut Request { plain, ..request(Detail::EveryMove) }));
        assert_eq!(formula.stats().nodes(), 0);
        let [formula, search] = [formula, search].map(|report| report.into_outcome().unwrap());
        assert_eq!((formula.value, rated(&formula)), (search.value, rated(&search)));
        // Whoever is left without a move has won.
        assert!(matches!(replay(&*case, &formula).play_state(), PlayState::Over(_)));
        assert_eq!(formula.moves.len() % 2 == 0, formula.value == Value::Wins(true));
    }
    let huge = nim("1 1 1000000000000000000");
    let win = huge.solve(&mut request(Detail::Moves)).into_outcome().unwrap();
    assert_eq!(replay(&*huge, &win).draw(), nim("1 1 1").draw());
}

#[test]
fn a_case_may_have_a_million_heaps() {
    let input = "nim 6".to_owned() + &" 3".repeat(999_999);
    assert_eq!(solution(&*case("heaps", &input)).value, Value::Grundy(5));
    assert!(read(&host("heaps"), input + " 3").is_err());
}

#[test]
fn a_huge_heap_is_answered_from_the_period_and_its_move_replays() {
    let huge = case("heaps", "0.77 1000000000000000000 3");
    let win = huge.solve(&mut request(Detail::Moves)).into_outcome().unwrap();
    assert_eq!(
        (win.value, solution(&*replay(&*huge, &win)).value),
        (Value::Grundy(2), Value::Grundy(0))
    );
    assert_eq!(
        huge.count(&mut request(Detail::Value)).into_outcome().unwrap_err().reason(),
        Reason::TooManyMoves
    );
}

/// A change here is a change of search. If it is meant, say why in the commit.
#[test]
fn node_counts_are_pinned() {
    let full_ring = format!("20 {}0", "30 ".repeat(19));
    let full_ring_lost = format!("20 {}0 0", "30 ".repeat(18));
    let eight_puzzle = "3 3 8 6 7 2 5 4 3 0 1";
    let searches = [
        ("marine", "bfs", host("marine").sample),
        ("marine", "iddfs", host("marine").sample),
        ("kid", "iddfs", "1 3 4 30 JJJJ JSEJ JJJJ"),
        ("heroes", "bfs", host("heroes").sample),
        ("stones", "grundy", "1 4 1 1 40 25"),
        ("ring", "minimax", &full_ring),
        ("ring", "minimax", &full_ring_lost),
        ("tiles", "iddfs", eight_puzzle),
        ("tiles", "astar", eight_puzzle),
        ("tiles", "bfs", eight_puzzle),
        ("tiles", "bidirectional", eight_puzzle),
        ("rush-hour", "bfs", host("rush-hour").sample),
        ("connect-four", "minimax", "274552224131661"),
        ("cram", "grundy", "4 5"),
    ];
    let nodes = searches.map(|(name, solver, input)| {
        case(name, input)
            .solve(&mut Request { solver: Some(solver), ..request(Detail::Value) })
            .stats()
            .nodes()
    });
    assert_eq!(nodes, [1105, 30, 7, 8, 78, 310, 309, 18880, 6728, 181440, 10062, 856, 16335, 1109]);
}
