//! `redundant` and `children`, together with the hooks and the table that they could clash with.

use super::puzzles::replayed;
use super::*;
use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Case, Problem, Solvers};
use gamesearch::{List, astar, bfs, explore, iddfs, measure};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Dials of four marks, each to be turned to 0 by one move. Turns of different dials commute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Dials([u8; 9]);

#[derive(Default)]
struct Panel {
    /// Whether the fixed order of `redundant` is against that of the moves.
    is_descending: bool,
    /// Whether `candidates` leaves out the first dial for as long as another is wrong.
    prunes: bool,
    /// Whether `redundant` rules out both orders of a pair.
    is_wrong: bool,
    /// The heuristic is this much too low, so that the search is large.
    slack: u32,
}

impl GameState for Dials {
    type Rules = Panel;
    type Move = u8;

    fn moves(&self, _: &Panel, out: &mut Moves<u8>) {
        out.extend(0..27);
    }

    fn candidates(&self, panel: &Panel, out: &mut Moves<u8>) {
        let waits = panel.prunes && self.0[1..] != [0; 8];
        out.extend(if waits { 3 } else { 0 }..27);
    }

    fn apply(&self, _: &Panel, mv: u8) -> Self {
        let mut marks = self.0;
        marks[usize::from(mv / 3)] = (marks[usize::from(mv / 3)] + mv % 3 + 1) % 4;
        Self(marks)
    }
}

impl Puzzle for Dials {
    fn is_goal(&self, _: &Panel) -> bool {
        self.0 == [0; 9]
    }

    fn lower_bound(&self, panel: &Panel) -> u32 {
        (self.0.iter().filter(|&&mark| mark > 0).count() as u32).saturating_sub(panel.slack)
    }

    fn redundant(panel: &Panel, mv: u8, last: u8) -> bool {
        mv / 3 == last / 3 || (mv > last) == panel.is_descending || (panel.is_wrong && mv == 26)
    }
}

impl Problem for Dials {
    type State = Self;
    const NAME: &str = "dials";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let is_wrong = input.number("the fault", 0..=1)? == 1;
        Ok(Case::new(Panel { is_wrong, ..Panel::default() }, Self([1, 0, 0, 0, 0, 0, 0, 0, 1])))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().iddfs()
    }
}

#[test]
fn redundant_moves_lose_no_shortest_solution_beside_the_table_or_candidates() {
    for seed in 0..8 {
        let random = &mut Random::new(seed);
        let panel =
            Panel { is_descending: seed % 2 == 0, prunes: seed % 4 < 2, is_wrong: false, slack: 4 };
        let starts =
            [Dials(std::array::from_fn(|dial| if dial < 8 { random.number(1..=3) } else { 0 }))];
        let [one, three] =
            [1, 3].map(|threads| iddfs(&panel, &starts, &Limits::new().threads(threads)));
        assert_eq!(one.outcome(), three.outcome(), "seed {seed}");
        assert!((5000..400_000).contains(&one.stats().nodes()), "seed {seed}: {:?}", one.stats());
        assert_eq!(replayed(&panel, &starts, one), Some(8), "seed {seed}");
    }
}

#[test]
fn the_kit_refuses_a_redundant_that_rules_out_both_orders() {
    let kit = || gamesearch::testing::Kit::new().max_states(500);
    kit().check::<Dials>(&["0"]).unwrap();
    let fault = kit().check::<Dials>(&["1"]).unwrap_err().to_string();
    assert!(fault.contains("`redundant`"), "{fault}");
}

/// A [`Node`] whose moves must be played to be listed. It counts the calls of `apply`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Trying(Box<Node>);

impl GameState for Trying {
    type Rules = (Table, AtomicU64);
    type Move = usize;

    fn moves(&self, (table, _): &Self::Rules, out: &mut Moves<usize>) {
        self.0.moves(table, out);
    }

    fn apply(&self, (table, calls): &Self::Rules, edge: usize) -> Self {
        calls.fetch_add(1, Relaxed);
        Self(Box::new(self.0.apply(table, edge)))
    }

    fn children(&self, (table, _): &Self::Rules, out: &mut List<(usize, Self)>) {
        let targets = table.edges[self.0.0].iter().map(|edge| Self(Box::new(Node(edge.0))));
        out.extend(targets.enumerate());
    }
}

impl Puzzle for Trying {
    fn is_goal(&self, (table, _): &Self::Rules) -> bool {
        self.0.is_goal(table)
    }
}

#[test]
fn searches_take_their_states_from_children() {
    for seed in 0..300 {
        let rules = &(Table::random(&mut Random::new(seed), true), AtomicU64::new(0));
        let (starts, shortest) = (&[Trying(Box::new(Node(0)))], rules.0.costs(|_| 1)[0]);
        let census = explore(rules, starts, None, &one_thread()).into_outcome();
        assert_eq!(census, explore(&rules.0, &[Node(0)], None, &one_thread()).into_outcome());
        for solve in [bfs, iddfs, astar] {
            let report = solve(rules, starts, &one_thread());
            // Only the replay of a plan applies moves.
            assert!(shortest.is_some() || rules.1.load(Relaxed) == 0, "seed {seed}");
            assert_eq!(replayed(rules, starts, report), shortest, "seed {seed}");
        }
        let measures = measure(rules, starts, &one_thread()).into_outcome().unwrap();
        assert_eq!(measures.shortest(), shortest.map(u64::from));
    }
}
