//! Hooks that are wrong, or are right only for a search towards a goal.

use super::*;
use gamesearch::{Distances, Packing, Reason, anytime, astar, bfs, explore, iddfs};
use serde::{Deserialize, Serialize};

#[test]
fn a_plan_is_never_reported_with_a_heuristic_that_it_contradicts() {
    let mut refuted = 0;
    for seed in 0..600 {
        let random = &mut Random::new(seed);
        let mut table = Table::random(random, true);
        table.bounds =
            table.goals.iter().map(|&goal| if goal { 0 } else { random.number(0..=3) }).collect();
        let any = |table: &Table, starts: &[Node], limits: &Limits| {
            anytime(table, starts, gamesearch::Guide::bound(), limits)
        };
        for solve in [astar, iddfs, any] {
            match solve(&table, &[Node(0)], &one_thread()).into_outcome() {
                Ok(Some(plan)) => {
                    let mut node = Node(0);
                    for (played, &mv) in plan.moves().iter().enumerate() {
                        assert!(table.bounds[node.0] as usize <= plan.moves().len() - played);
                        node = node.apply(&table, mv);
                    }
                }
                Ok(None) => assert_eq!(table.costs(|_| 1)[0], None),
                Err(stop) => refuted += u32::from(stop.reason() == Reason::Refuted),
            }
        }
    }
    assert!(refuted > 50, "{refuted}");
}

/// A place on a line of ten. Its candidates lead only towards the goal at 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Homing(u64);

impl GameState for Homing {
    type Rules = ();
    type Move = u64;

    fn moves(&self, _: &(), out: &mut Moves<u64>) {
        out.extend((0..10).filter(|to| self.0.abs_diff(*to) == 1));
    }

    fn candidates(&self, _: &(), out: &mut Moves<u64>) {
        out.extend(self.0.checked_sub(1));
    }

    fn apply(&self, _: &(), to: u64) -> Self {
        Self(to)
    }
}

impl Ranked for Homing {
    fn rank_count(_: &()) -> u64 {
        10
    }

    fn rank(&self, _: &()) -> u64 {
        self.0
    }

    fn unrank(_: &(), rank: u64) -> Self {
        Self(rank)
    }
}

#[test]
fn a_pattern_database_is_built_with_every_move() {
    let built = Distances::build(&(), &[Homing(0)], 10, |place| place.0 as usize, &one_thread());
    let table = built.into_outcome().unwrap();
    assert!((0..10).all(|place| table.get(place) == place as u32));
}

/// A corridor with a key at its far end. The bytes leave the key out, and every state with the key
/// has the bytes of an older one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Forgetful {
    place: Vec<u8>,
    #[serde(skip)]
    has_key: bool,
}

impl GameState for Forgetful {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        out.extend((0..30).filter(|&to| self.place[0].abs_diff(to) == 1));
    }

    fn apply(&self, _: &(), to: u8) -> Self {
        Self { place: vec![to], has_key: self.has_key || self.place == [29] }
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde())
    }
}

impl Puzzle for Forgetful {
    fn is_goal(&self, _: &()) -> bool {
        self.has_key && self.place == [0]
    }
}

#[test]
fn a_packing_that_merges_a_new_state_into_an_old_one_is_noticed() {
    let (starts, limits) = (&[Forgetful { place: vec![0], has_key: false }], &one_thread());
    let stops = [
        bfs(&(), starts, limits).into_outcome().unwrap_err(),
        astar(&(), starts, limits).into_outcome().unwrap_err(),
        explore(&(), starts, None, limits).into_outcome().unwrap_err(),
        gamesearch::table::Spec::distances(&()).build(starts, limits).into_outcome().unwrap_err(),
    ];
    for stop in stops {
        assert_eq!(stop.reason(), Reason::Packing);
        assert!(stop.to_string().contains("skipped, flattened"), "{stop}");
    }
}
