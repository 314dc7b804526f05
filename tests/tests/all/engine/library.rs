//! The parts of the library that the command does not call.

use super::*;
use gamesearch::cluster::Cluster;
use gamesearch::{
    Encode, Fate, Packing, PlainScored, astar, bfs, explore, explore_merged, minimax,
};

#[test]
fn plain_scored_keeps_costs_and_scores_and_drops_the_hooks() {
    for seed in 0..200 {
        let mut table = Table::random(&mut Random::new(seed), false);
        let cost = table.costs(|price| price)[0];
        let score = minimax(&table, &Priced(0), &one_thread()).into_outcome().unwrap().score();
        table.bounds.fill(gamesearch::UNREACHABLE);
        let plan = astar(&table, &[PlainScored(Priced(0))], &one_thread()).into_outcome().unwrap();
        assert_eq!(plan.map(|plan| plan.cost()), cost.map(u64::from));
        let verdict = minimax(&table, &PlainScored(Priced(0)), &one_thread()).into_outcome();
        assert_eq!(verdict.unwrap().score(), score);
    }
}

#[test]
fn the_fate_of_a_state_is_that_of_its_best_move() {
    let order = |fate: &Fate| match *fate {
        Fate::Win(moves) => (1, -i64::from(moves)),
        Fate::Draw => (0, 0),
        Fate::Loss(moves) => (-1, moves.into()),
    };
    for seed in 0..200 {
        let table = Table::random(&mut Random::new(seed), true);
        let fates =
            gamesearch::retrograde(&table, &[Node(0)], &one_thread()).into_outcome().unwrap();
        for (state, fate) in fates.iter() {
            let moves = fates.of_moves(&table, state);
            assert_eq!(moves.len(), table.edges[state.0].len());
            assert_eq!(
                moves.iter().map(|rated| rated.1).max_by_key(order).unwrap_or(Fate::Loss(0)),
                fate
            );
        }
    }
}

/// Two dials of twenty marks, which can swap places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Twins([u8; 2]);

impl GameState for Twins {
    type Rules = ();
    type Move = usize;

    fn moves(&self, _: &(), out: &mut Moves<usize>) {
        out.extend(0..2);
    }

    fn apply(&self, _: &(), dial: usize) -> Self {
        let mut marks = self.0;
        marks[dial] = (marks[dial] + 1) % 20;
        Self(marks)
    }

    fn canonical(mut self, _: &()) -> Self {
        self.0.sort_unstable();
        self
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::encoded())
    }
}

impl Puzzle for Twins {
    fn is_goal(&self, _: &()) -> bool {
        self.0 == [0, 0]
    }
}

impl Encode for Twins {
    const BYTES: usize = 2;

    fn encode(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0);
    }

    fn decode(bytes: &[u8]) -> Self {
        Self([bytes[0], bytes[1]])
    }
}

#[test]
fn a_merged_count_takes_symmetric_states_for_one() {
    let counts = [explore, explore_merged].map(|count| {
        count(&(), &[Twins([1, 5])], None, &one_thread()).into_outcome().unwrap().states()
    });
    assert_eq!(counts, [400, 210]);
}

#[test]
fn every_member_of_a_cluster_gets_the_answers_of_one_process() {
    let hosts: Vec<String> =
        gamesearch_tests::process::free_hosts(2).lines().map(str::to_owned).collect();
    let (starts, limits) =
        (&[Twins([1, 5])], &one_thread().time(std::time::Duration::from_secs(60)));
    let cost = bfs(&(), starts, limits).into_outcome().unwrap().unwrap().cost();
    let census = explore(&(), starts, None, limits).into_outcome();
    let member = |process: usize| {
        let mut cluster = Cluster::join(&hosts, process, &[("game", "twins")], limits).unwrap();
        for solve in [Cluster::bfs, Cluster::bfs_packed] {
            assert_eq!(
                solve(&mut cluster, &(), starts, limits).into_outcome().unwrap().unwrap().cost(),
                cost
            );
        }
        for count in [Cluster::explore, Cluster::explore_packed] {
            assert_eq!(count(&mut cluster, &(), starts, None, limits).into_outcome(), census);
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| member(1));
        member(0);
    });
}
