//! The solvers against plain searches, on random graphs that stand for any game.

mod any_plan;
mod audit;
mod games;
mod heaps;
mod hints;
mod hooks;
mod library;
mod limits;
mod packing;
mod points;
mod pruning;
mod puzzles;
mod work;

use gamesearch::{
    Fitness, GameState, Impartial, Limits, Moves, Puzzle, Random, Ranked, Reversible, TwoPlayer,
    Weighted,
};

fn one_thread() -> Limits {
    Limits::new().threads(1)
}

/// A game as a table. Every vector has an entry for each node.
#[derive(Clone, Debug, Default)]
struct Table {
    /// Each move's target, and a number: its cost, or whether its player moves again.
    edges: Vec<Vec<(usize, u32)>>,
    goals: Vec<bool>,
    bounds: Vec<u32>,
    scores: Vec<i32>,
    horizon: Option<u32>,
}

impl Table {
    fn random(random: &mut Random, cyclic: bool) -> Self {
        let nodes = 1 + random.index(40);
        let most = 1 + random.index(5);
        let mut edges = vec![Vec::new(); nodes];
        for (from, edges) in
            edges.iter_mut().enumerate().filter(|&(from, _)| cyclic || from + 1 < nodes)
        {
            for _ in 0..random.index(most + 1) {
                let to = if cyclic {
                    random.index(nodes)
                } else {
                    from + 1 + random.index((nodes - from - 1).min(6))
                };
                edges.push((to, random.number(0..=5)));
            }
        }
        let goals = (0..nodes).map(|_| random.chance(6)).collect();
        let scores = (0..nodes).map(|_| random.number(-4..=4)).collect();
        Self { edges, goals, bounds: vec![0; nodes], scores, horizon: None }
    }

    /// Each node's cheapest way to a goal, by relaxing every edge until nothing changes.
    fn costs(&self, cost: fn(u32) -> u32) -> Vec<Option<u32>> {
        let mut costs: Vec<_> = self.goals.iter().map(|&goal| goal.then_some(0)).collect();
        for _ in 0..self.edges.len() {
            for (from, edges) in self.edges.iter().enumerate() {
                costs[from] = edges
                    .iter()
                    .filter_map(|&(to, price)| Some(costs[to]? + cost(price)))
                    .chain(costs[from])
                    .min();
            }
        }
        costs
    }

    /// Gives each node a bound that is never too high, but need not be consistent.
    fn bound_below(&mut self, costs: &[Option<u32>], random: &mut Random) {
        let dead_end = |random: &mut Random| {
            if random.chance(30) { gamesearch::UNREACHABLE } else { random.number(0..=9) }
        };
        self.bounds = costs
            .iter()
            .map(|cost| match cost {
                Some(cost) => random.number(0..=*cost),
                None => dead_end(random),
            })
            .collect();
    }
}

macro_rules! nodes {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        struct $name(usize);

        impl GameState for $name {
            type Rules = Table;
            type Move = usize;

            fn moves(&self, table: &Table, out: &mut Moves<usize>) {
                out.extend(0..table.edges[self.0].len());
            }

            fn apply(&self, table: &Table, edge: usize) -> Self {
                Self(table.edges[self.0][edge].0)
            }
        }
    )*};
}
nodes!(Node, Priced);

impl Puzzle for Node {
    fn is_goal(&self, table: &Table) -> bool {
        table.goals[self.0]
    }

    fn horizon(table: &Table) -> Option<u32> {
        table.horizon
    }

    fn lower_bound(&self, table: &Table) -> u32 {
        table.bounds[self.0]
    }
}

impl Impartial for Node {}

impl Fitness for Node {
    fn fitness(&self, _: &Table) -> i64 {
        self.0 as i64
    }
}

impl Reversible for Node {
    fn goals(table: &Table) -> Vec<Self> {
        (0..table.goals.len()).filter(|&node| table.goals[node]).map(Self).collect()
    }
}

impl Ranked for Node {
    // Spread out, so that small layers take the path for thin ones.
    fn rank_count(table: &Table) -> u64 {
        table.edges.len() as u64 * 1000
    }

    fn rank(&self, _: &Table) -> u64 {
        self.0 as u64 * 1000
    }

    fn unrank(_: &Table, rank: u64) -> Self {
        Self(rank as usize / 1000)
    }
}

impl Weighted for Priced {
    fn is_solved(&self, table: &Table) -> bool {
        table.goals[self.0]
    }

    fn cost(&self, table: &Table, edge: usize) -> u32 {
        table.edges[self.0][edge].1
    }

    fn cost_bound(&self, table: &Table) -> Option<u64> {
        Some(table.bounds[self.0]).filter(|&bound| bound != gamesearch::UNREACHABLE).map(u64::from)
    }
}

impl TwoPlayer for Priced {
    fn final_score(&self, table: &Table) -> i32 {
        table.scores[self.0]
    }

    fn moves_again(&self, table: &Table, edge: usize) -> bool {
        table.edges[self.0][edge].1 == 0
    }
}

/// A walk on a grid of the given width and height, to its far corner if the flag says so.
/// It can only go right and down, or also back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Walker(u32, u32);

struct Field {
    size: (u32, u32),
    has_goal: bool,
    goes_back: bool,
}

impl GameState for Walker {
    type Rules = Field;
    type Move = char;

    fn moves(&self, field: &Field, out: &mut Moves<char>) {
        let ways = [
            self.0 + 1 < field.size.0,
            self.1 + 1 < field.size.1,
            field.goes_back && self.0 > 0,
            field.goes_back && self.1 > 0,
        ];
        out.extend("RDLU".chars().zip(ways).filter_map(|(way, open)| open.then_some(way)));
    }

    fn apply(&self, _: &Field, way: char) -> Self {
        Self(
            self.0 + u32::from(way == 'R') - u32::from(way == 'L'),
            self.1 + u32::from(way == 'D') - u32::from(way == 'U'),
        )
    }
}

impl Puzzle for Walker {
    fn is_goal(&self, field: &Field) -> bool {
        field.has_goal && (self.0 + 1, self.1 + 1) == field.size
    }
}

impl Impartial for Walker {}

impl Fitness for Walker {
    fn fitness(&self, _: &Field) -> i64 {
        i64::from(self.0 + self.1)
    }

    fn longest_plan(&self, field: &Field) -> u32 {
        field.size.0 + field.size.1
    }
}

impl Reversible for Walker {
    fn goals(field: &Field) -> Vec<Self> {
        vec![Self(field.size.0 - 1, field.size.1 - 1)]
    }
}

impl Ranked for Walker {
    fn rank_count(field: &Field) -> u64 {
        u64::from(field.size.0) * u64::from(field.size.1)
    }

    fn rank(&self, field: &Field) -> u64 {
        u64::from(self.0) * u64::from(field.size.1) + u64::from(self.1)
    }

    fn unrank(field: &Field, rank: u64) -> Self {
        Self((rank / u64::from(field.size.1)) as u32, (rank % u64::from(field.size.1)) as u32)
    }
}

#[test]
fn random_numbers_of_every_type_come_from_one_stream() {
    let mut streams = [(); 4].map(|()| gamesearch::Random::new(1));
    let [narrow, signed, wide, whole] = &mut streams;
    for _ in 0..100 {
        let number: u8 = narrow.number(0..=200);
        assert_eq!(signed.number(-100..=100), i64::from(number) - 100);
        assert_eq!(wide.number(0..=(201 << 40) - 1) >> 40, u64::from(number));
        assert_eq!((u128::from(whole.number(0..=u64::MAX)) * 201) >> 64, number.into());
    }
}
