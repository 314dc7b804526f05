//! Solutions and mechanics against brute force.

use super::{Field, Walker, one_thread};
use gamesearch::{
    Distinct, GameState, Limits, Mechanics, Moves, Random, Reason, Weighted, cheapest_solutions,
    solutions, solve_without,
};
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

/// Two tokens on random graphs. Their moves commute, except where a pair of places is walled off.
struct Board {
    /// For each token and place: each move's letter, target and cost.
    edges: [Vec<Vec<(char, usize, u32)>>; 2],
    walls: HashSet<[usize; 2]>,
    goals: HashSet<[usize; 2]>,
    /// Whether a shiny state has its first move twice, so that its moves do not match one to one.
    is_uneven: bool,
}

/// The places, and a shine that the letter `a` toggles, and that `canonical` forgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Tokens([usize; 2], bool);

impl Tokens {
    fn steps(self, board: &Board) -> Vec<(char, Self, u32)> {
        let mut steps = Vec::new();
        for token in 0..2 {
            for &(letter, to, cost) in &board.edges[token][self.0[token]] {
                let mut next = Self(self.0, self.1 ^ (letter == 'a'));
                next.0[token] = to;
                steps.extend((!board.walls.contains(&next.0)).then_some((letter, next, cost)));
            }
        }
        let twin = steps.first().filter(|_| board.is_uneven && self.1).copied();
        steps.extend(twin.map(|(_, next, cost)| ('*', next, cost)));
        steps
    }

    fn step(self, board: &Board, letter: char) -> Option<(char, Self, u32)> {
        self.steps(board).into_iter().find(|step| step.0 == letter)
    }
}

impl GameState for Tokens {
    type Rules = Board;
    type Move = char;

    fn moves(&self, board: &Board, out: &mut Moves<char>) {
        out.extend(self.steps(board).iter().map(|step| step.0));
    }

    fn apply(&self, board: &Board, letter: char) -> Self {
        self.step(board, letter).unwrap().1
    }

    /// Only the first of the moves that do the same, which loses solutions and hides mechanics.
    fn candidates(&self, board: &Board, out: &mut Moves<char>) {
        let mut seen = HashSet::new();
        let steps = self.steps(board).into_iter();
        out.extend(steps.filter(|step| seen.insert((step.1.0, step.2))).map(|step| step.0));
    }

    fn canonical(self, _: &Board) -> Self {
        Self(self.0, false)
    }
}

impl Weighted for Tokens {
    fn is_solved(&self, board: &Board) -> bool {
        board.goals.contains(&self.0)
    }

    fn cost(&self, board: &Board, letter: char) -> u32 {
        self.step(board, letter).unwrap().2
    }
}

impl Mechanics for Tokens {
    fn mechanics(_: &Board) -> Vec<String> {
        ["a", "b", "x", "dull"].map(String::from).into()
    }

    fn uses(&self, _: &Board, letter: char, mechanic: &str) -> bool {
        if mechanic == "dull" { !self.1 && letter == 'y' } else { mechanic.starts_with(letter) }
    }
}

fn random_board(random: &mut Random) -> Board {
    let (places, costs) =
        (3 + random.index(3), [1..=1, 1..=1, 1..=2, 0..=2][random.index(4)].clone());
    let edges = ["abc", "xyz"].map(|letters| {
        let moves = |from: usize| {
            let step = |letter| {
                let to = (from + places + 1 - random.index(5) / 3 * 2) % places;
                random.chance(60).then(|| (letter, to, random.number(costs.clone())))
            };
            letters.chars().filter_map(step).collect()
        };
        (0..places).map(moves).collect()
    });
    let mut pairs =
        |count: usize| (0..count).map(|_| [0; 2].map(|_| random.index(places))).collect();
    Board { edges, walls: pairs(3), goals: pairs(2), is_uneven: random.chance(30) }
}

type Line = (Tokens, Vec<char>);

/// The cost and the list of the best solutions that `is_allowed` lets through, by trying every line
/// that reaches no state later than another did.
fn best_lines(
    board: &Board,
    starts: &[Tokens],
    is_allowed: &dyn Fn(Tokens, char) -> bool,
) -> Option<(u64, Vec<Line>)> {
    let mut best = HashMap::new();
    let mut open: VecDeque<_> =
        starts.iter().map(|&start| (start, (0, 0), (start, vec![]))).collect();
    let mut solved = Vec::new();
    while let Some((state, price, line)) = open.pop_front() {
        let least = best.entry(state).or_insert(price);
        *least = price.min(*least);
        if price > *least {
            continue;
        }
        if state.is_solved(board) {
            solved.push((price, line));
            continue;
        }
        for (letter, next, cost) in
            state.steps(board).into_iter().filter(|step| is_allowed(state, step.0))
        {
            let price = (price.0 + u64::from(cost), price.1 + u32::from(cost == 0));
            open.push_back((next, price, (line.0, [&line.1[..], &[letter]].concat())));
        }
    }
    let par = solved.iter().map(|line| line.0).min()?;
    Some((par.0, solved.into_iter().filter(|line| line.0 == par).map(|line| line.1).collect()))
}

/// The classes of `lines` under swaps, by flooding from each line.
fn classes(board: &Board, lines: &[Line]) -> Vec<HashSet<Line>> {
    let after = |start: Tokens, moves: &[char]| {
        moves.iter().try_fold(start, |at, &mv| Some(at.step(board, mv)?.1))
    };
    let (mut left, mut classes): (HashSet<&Line>, _) = (lines.iter().collect(), Vec::new());
    for line in lines {
        let (mut class, mut open) = (HashSet::new(), vec![line.clone()]);
        while let Some(line) = open.pop() {
            if !left.remove(&line) {
                continue;
            }
            for at in 1..line.1.len() {
                let mut moves = line.1.clone();
                moves.swap(at - 1, at);
                if after(line.0, &moves[..=at]) == after(line.0, &line.1[..=at]) {
                    open.push((line.0, moves));
                }
            }
            class.insert(line);
        }
        classes.extend((!class.is_empty()).then_some(class));
    }
    classes
}

#[test]
fn solutions_and_their_classes_equal_brute_force() {
    let (mut merged, mut several) = (0, 0);
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let board = random_board(random);
        let starts = &[Tokens([0, 0], false), Tokens([0, 0], true), Tokens([1, 0], false)]
            [..1 + random.index(5) / 2];
        // A start that is given twice counts once.
        let found =
            cheapest_solutions(&board, &starts.repeat(2), &one_thread()).into_outcome().unwrap();
        let truth = best_lines(&board, starts, &|_, _| true);
        assert_eq!(found.is_some(), truth.is_some(), "seed {seed}");
        let Some((found, (par, lines))) = found.zip(truth) else { continue };
        assert_eq!(
            (found.shortest(), found.count()),
            (par, &*lines.len().to_string()),
            "seed {seed}"
        );
        let classes = classes(&board, &lines);
        match found.distinct().unwrap() {
            Distinct::Exactly(count) => assert_eq!(count, classes.len() as u64, "seed {seed}"),
            Distinct::AtLeast(count) => {
                assert!(count == 1000 && classes.len() > 1000, "seed {seed}")
            }
        }
        let class_of = |plan: &gamesearch::Plan<char>| {
            let line = (starts[plan.start()], plan.moves().to_vec());
            classes.iter().position(|class| class.contains(&line)).unwrap()
        };
        let shown: BTreeSet<usize> = found.examples().iter().map(class_of).collect();
        assert_eq!(
            [shown.len(), found.examples().len()],
            [classes.len().min(10); 2],
            "seed {seed}"
        );
        merged += usize::from(classes.len() < lines.len());
        several += usize::from(classes.len() > 1);
    }
    assert!(merged > 200 && several > 200, "{merged} {several}");
}

#[test]
fn a_ban_gives_the_par_of_brute_force_whatever_the_hooks_assume() {
    let mut changed = 0;
    for seed in 0..1000 {
        let board = random_board(&mut Random::new(seed));
        let starts = [Tokens([0, 0], seed % 2 == 0)];
        let par = best_lines(&board, &starts, &|_, _| true).map(|best| best.0);
        for names in [&["a"][..], &["dull"], &["b", "x"]] {
            let is_allowed =
                |state: Tokens, mv| !names.iter().any(|name| state.uses(&board, mv, name));
            let truth = best_lines(&board, &starts, &is_allowed).map(|best| best.0);
            let plan = solve_without(&board, &starts, names, &one_thread()).into_outcome().unwrap();
            assert_eq!(plan.map(|plan| plan.cost()), truth, "seed {seed}, without {names:?}");
            changed += usize::from(truth != par);
        }
    }
    assert!(changed > 300, "{changed}");
    let board = random_board(&mut Random::new(0));
    let stop = solve_without(&board, &[Tokens([0, 0], false)], &["q"], &one_thread())
        .into_outcome()
        .unwrap_err();
    assert_eq!(stop.reason(), Reason::UnknownMechanic);
}

#[test]
fn solutions_are_counted_without_being_listed_on_any_number_of_threads() {
    let field = Field { size: (51, 51), has_goal: true, goes_back: true };
    for threads in [1, 3] {
        let found = solutions(&field, &[Walker(0, 0)], &Limits::new().threads(threads));
        let found = found.into_outcome().unwrap().unwrap();
        // This is 100 choose 50.
        assert_eq!(found.count(), "100891344545564193334812497256");
        assert_eq!(found.distinct(), Ok(Distinct::Exactly(1)));
    }
}

/// A walk right and down through a square room, with a pillar wherever both coordinates are odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct AmongPillars(u32, u32);

impl GameState for AmongPillars {
    type Rules = u32;
    type Move = char;

    fn moves(&self, &last: &u32, out: &mut Moves<char>) {
        out.extend((self.0 < last && self.1.is_multiple_of(2)).then_some('R'));
        out.extend((self.1 < last && self.0.is_multiple_of(2)).then_some('D'));
    }

    fn apply(&self, _: &u32, way: char) -> Self {
        Self(self.0 + u32::from(way == 'R'), self.1 + u32::from(way == 'D'))
    }
}

impl gamesearch::Puzzle for AmongPillars {
    fn is_goal(&self, &last: &u32) -> bool {
        *self == Self(last, last)
    }
}

#[test]
fn very_many_distinct_solutions_are_not_counted_even_if_all_have_the_same_moves() {
    let distinct = |last: u32| {
        let found =
            solutions(&last, &[AmongPillars(0, 0)], &one_thread()).into_outcome().unwrap().unwrap();
        assert_eq!(found.examples().len(), 10);
        found.distinct().unwrap()
    };
    // This is 12 choose 6.
    assert_eq!(distinct(12), Distinct::Exactly(924));
    assert_eq!(distinct(100), Distinct::AtLeast(1000));
}
