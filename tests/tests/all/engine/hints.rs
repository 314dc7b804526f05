//! Hints in slices, against true values while a player moves about.

use super::{Field, Node, Priced, Table, Walker, one_thread};
use gamesearch::table::{Spec, Value};
use gamesearch::{
    GameState, Hint, Hints, Known, Limits, MemoryBudget, Random, Reason, Stop, TwoPlayer,
};
use gamesearch_tests::domineering::Domineering;
use std::sync::Arc;

fn memory() -> MemoryBudget {
    MemoryBudget::for_tables(16 << 20)
}

/// Advances in slices of some `nodes` until the value is proved, and returns it with all the nodes.
fn finish<S: GameState>(hints: &mut Hints<S>, nodes: u64) -> (Result<Value, Stop>, u64) {
    let mut total = 0;
    loop {
        let report = hints.advance(&Limits::new().nodes(nodes));
        assert!(report.stats().nodes() <= nodes);
        total += report.stats().nodes();
        match report.into_outcome() {
            Err(stop) if stop.reason() == Reason::Nodes => assert!(total < 10_000_000),
            outcome => return (outcome, total),
        }
    }
}

/// Lets a player wander through a puzzle, and holds every hint to the true costs.
fn wander<S: GameState<Rules = Table, Move = usize>>(
    mut hints: Hints<S>,
    node: fn(&S) -> usize,
    cost: fn(u32) -> u32,
    random: &mut Random,
) -> [usize; 2] {
    let table = hints.rules().clone();
    let (costs, mut spent, mut seen) = (table.costs(cost), vec![0], [0; 2]);
    for _ in 0..30 {
        let (at, left) = (
            node(hints.state()),
            table.horizon.map_or(u32::MAX, |most| most - spent[spent.len() - 1]),
        );
        let truth = costs[at].filter(|&cost| cost <= left);
        match hints.advance(&Limits::new().nodes(random.number(0..=6))).into_outcome() {
            Ok(value) => assert_eq!(
                value,
                truth.map_or(Value::Unsolvable, |cost| Value::Solved(cost.into()))
            ),
            Err(stop) => {
                let (least, most) = stop.known().bounds();
                assert_eq!(stop.reason(), Reason::Nodes);
                assert!(costs[at].is_none_or(|cost| least.unwrap() <= cost.into()));
                assert!(most.is_none_or(|most| most >= truth.unwrap().into()));
            }
        }
        match hints.hint() {
            Hint::Proved(mv) => {
                let (to, price) = table.edges[at][mv];
                assert_eq!(costs[to].map(|rest| rest + cost(price)), truth);
                seen[0] += 1;
            }
            Hint::Guess(mv) => assert!(mv < table.edges[at].len()),
            Hint::Spoilt => {
                assert_eq!(truth, None);
                seen[1] += 1;
            }
            Hint::Over => assert!(table.goals[at]),
        }
        let mv = random.index(table.edges[at].len() + 1);
        if random.chance(25) && hints.undo() {
            spent.pop();
        } else if random.chance(60) && hints.play(mv) {
            spent.push(spent[spent.len() - 1] + cost(table.edges[at][mv].1));
        }
    }
    seen
}

#[test]
fn hints_for_a_puzzle_are_true_wherever_the_player_goes() {
    let mut seen = [0; 2];
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let mut table = Table::random(random, true);
        let cost: fn(u32) -> u32 = if seed % 2 == 0 { |_| 1 } else { |price| price };
        if random.chance(60) {
            table.bound_below(&table.costs(cost), random);
        }
        let [proved, spoilt] = if seed % 2 == 0 {
            table.horizon = random.chance(30).then(|| random.number(0..=8));
            wander(Hints::puzzle(table, Node(0), memory()).guided(), |node| node.0, cost, random)
        } else {
            wander(Hints::weighted(table, Priced(0), memory()), |node| node.0, cost, random)
        };
        seen = [seen[0] + proved, seen[1] + spoilt];
    }
    assert!(seen.iter().all(|&count| count > 3000), "{seen:?}");
}

#[test]
fn hints_for_two_are_true_wherever_play_goes() {
    let mut proved = 0;
    for seed in 0..800 {
        let random = &mut Random::new(seed);
        let table = Arc::new(Table::random(random, false));
        let mut scores = table.scores.clone();
        let score_of = |scores: &[i32], (to, price): (usize, u32)| {
            if price == 0 { scores[to] } else { -scores[to] }
        };
        for (at, edges) in table.edges.iter().enumerate().rev() {
            scores[at] =
                edges.iter().map(|&edge| score_of(&scores, edge)).max().unwrap_or(scores[at]);
        }
        let mut hints = Hints::two_player(Arc::clone(&table), Priced(0), memory());
        for _ in 0..40 {
            let at = hints.state().0;
            match hints.advance(&Limits::new().nodes(random.number(0..=12))).into_outcome() {
                Ok(value) => assert_eq!(value, Value::Score(scores[at]), "seed {seed}"),
                Err(stop) => match (stop.reason(), stop.known()) {
                    (Reason::Nodes, Known::ScoreBetween(low, high)) => {
                        assert!((low..=high).contains(&scores[at]))
                    }
                    other => assert_eq!(other, (Reason::Nodes, Known::Nothing), "seed {seed}"),
                },
            }
            match hints.hint() {
                Hint::Proved(mv) => {
                    assert_eq!(score_of(&scores, table.edges[at][mv]), scores[at], "seed {seed}");
                    let wins_now = |edge: &(usize, u32)| {
                        table.edges[edge.0].is_empty() && score_of(&scores, *edge) == scores[at]
                    };
                    assert!(
                        scores[at] <= 0
                            || !table.edges[at].iter().any(wins_now)
                            || wins_now(&table.edges[at][mv])
                    );
                    proved += 1;
                }
                Hint::Guess(mv) => assert!(mv < table.edges[at].len()),
                hint => assert!(hint == Hint::Over && table.edges[at].is_empty()),
            }
            let _ = (random.chance(15) && hints.undo())
                || (random.chance(20) && hints.play(random.index(3)));
        }
    }
    assert!(proved > 5000, "{proved}");
}

const fn field(side: u32) -> Field {
    Field { size: (side, side), has_goal: true, goes_back: true }
}

#[test]
fn slices_cost_no_more_nodes_than_one_search_and_a_move_keeps_the_work() {
    let whole = gamesearch::bfs(&field(60), &[Walker(0, 0)], &one_thread()).stats().nodes();
    for nodes in [1, 100, 100_000] {
        let mut hints = Hints::puzzle(field(60), Walker(0, 0), memory());
        let (value, total) = finish(&mut hints, nodes);
        assert!(value == Ok(Value::Solved(118)) && total <= whole, "{total} for {whole}");
        // Another shortest way needs no new state, and the way that was hinted needs no search at all.
        assert!(hints.play('D') && hints.play('D') && !hints.play('L'));
        assert!(finish(&mut hints, nodes).1 < whole / 10);
        while let Hint::Proved(mv) = hints.hint() {
            assert!(hints.play(mv));
        }
        assert_eq!((hints.hint(), *hints.state()), (Hint::Over, Walker(59, 59)));
    }
}

#[test]
fn slices_of_a_game_for_two_cost_about_the_nodes_of_minimax() {
    let start = Domineering::new(6, 6);
    let whole = gamesearch::minimax(&(), &start, &one_thread());
    let (nodes, score) = (whole.stats().nodes(), whole.into_outcome().unwrap().score());
    for slice in [1, 37, 1_000_000] {
        let (value, total) = finish(&mut Hints::two_player((), start, memory()), slice);
        assert!(
            value == Ok(Value::Score(score)) && 10 * total <= 12 * nodes,
            "{total} for {nodes}"
        );
    }
}

/// A game that goes on for very long, unless someone plays 2. The opponent then wins by any move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Trap(u64, u32);

impl GameState for Trap {
    type Rules = ();
    type Move = u64;

    fn moves(&self, _: &(), out: &mut gamesearch::Moves<u64>) {
        out.extend([2, 0, 1, 3].into_iter().filter(|_| self.1 > 0));
    }

    fn apply(&self, _: &(), digit: u64) -> Self {
        let left = if digit == 2 { self.1.min(2) } else { self.1 };
        Self(self.0.wrapping_mul(31).wrapping_add(digit + 1), left - 1)
    }
}

impl TwoPlayer for Trap {
    fn final_score(&self, _: &()) -> i32 {
        -1 - (self.0 % 1000) as i32
    }
}

#[test]
fn a_guess_does_not_walk_into_a_quick_loss() {
    let mut hints = Hints::two_player((), Trap(0, 60), memory());
    assert_eq!(hints.hint(), Hint::Guess(2));
    assert!(hints.advance(&Limits::new().nodes(2000)).into_outcome().is_err());
    assert!(matches!(hints.hint(), Hint::Guess(0 | 1 | 3)));
}

#[test]
fn full_memory_leaves_a_guess_and_is_freed_once_the_player_moves() {
    let mut hints = Hints::puzzle(field(400), Walker(0, 0), MemoryBudget::for_tables(1 << 20));
    for _ in 0..2 {
        assert_eq!(finish(&mut hints, 500).0.unwrap_err().reason(), Reason::Memory);
        assert!(matches!(hints.hint(), Hint::Guess(_)) && !hints.is_thinking());
    }
    hints.restart(Walker(390, 390));
    assert_eq!(finish(&mut hints, 500).0, Ok(Value::Solved(18)));
}

#[test]
fn a_cycle_is_reported_and_a_baked_table_answers_in_its_place() {
    let edges = vec![vec![(1, 1)], vec![(0, 1), (2, 1)], vec![(3, 1)], vec![]];
    let table = Arc::new(Table { edges, scores: vec![-1; 4], ..Table::default() });
    let mut hints = Hints::two_player(Arc::clone(&table), Node(1), memory());
    for _ in 0..3 {
        assert_eq!(finish(&mut hints, 50).0.unwrap_err().reason(), Reason::Cycle);
    }
    fn spec(rules: &Table) -> Spec<'_, Node> {
        Spec::outcomes(rules).ranked().rules_version("1")
    }
    let folder = tempfile::tempdir().unwrap();
    let built = spec(&table).build(&[Node(0)], &one_thread()).into_outcome().unwrap();
    built.save(folder.path().join("t"), "loop", &one_thread()).into_outcome().unwrap();
    let bytes = std::fs::read(folder.path().join("t")).unwrap();
    let opened = spec(&table).open_bytes(bytes.clone(), "loop").unwrap();
    for table in [&built, &opened] {
        let states: Vec<(Node, Value)> = table.iter().map(Result::unwrap).collect();
        assert_eq!(states.len(), 4);
        assert!(states.iter().all(|(state, value)| built.value(state) == Ok(Some(*value))));
    }
    for cut in 0..bytes.len() {
        assert!(spec(&table).open_bytes(bytes[..cut].to_vec(), "loop").is_err());
    }
    let mut hints = hints.with_table(spec, bytes, "loop").unwrap();
    assert_eq!(hints.hint(), Hint::Proved(0));
    assert!(hints.play(1));
    assert_eq!(finish(&mut hints, 0).0, Ok(Value::Fate(gamesearch::Fate::Win(1))));
}
