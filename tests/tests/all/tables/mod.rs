//! Tables and proofs, against plain searches on random graphs that stand for any game.

mod files;
mod forgery;
mod proofs;
mod values;

use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Answer, Case, OptionSpec, Problem, Query, Solvers, Value};
use gamesearch::{Fate, GameState, Impartial, List, Moves, Packing, Puzzle, Random, Ranked};
use gamesearch::{Retractable, Summarize, TwoPlayer, Weighted};
use serde::{Deserialize, Serialize};

/// A graph in two mirrored halves. A state is twice its node, plus its half.
#[derive(Clone, Debug, Default, PartialEq)]
struct Net {
    /// Each move's state when made in the first half, and its cost. One of no cost is an extra turn.
    edges: Vec<Vec<(usize, u32)>>,
    goals: Vec<bool>,
    scores: Vec<i32>,
    horizon: Option<u32>,
    /// Whether `canonical` merges the halves.
    merges: bool,
    /// The hook that is wrong.
    broken: String,
}

impl Net {
    fn random(seed: u64, is_cyclic: bool) -> Self {
        let random = &mut Random::new(seed);
        let (nodes, most) = (1 + random.index(30), [2, 3, 5, 45][random.index(4)]);
        let mut edge_list = |from: usize| {
            let count = if random.chance(15) || (!is_cyclic && from + 1 == nodes) {
                0
            } else {
                random.index(most + 1)
            };
            let edge = |_| {
                let to = if is_cyclic {
                    random.index(nodes)
                } else {
                    from + 1 + random.index((nodes - from - 1).min(6))
                };
                (2 * to + random.index(2), random.number(0..=4))
            };
            (0..count).map(edge).collect()
        };
        let edges = (0..nodes).map(&mut edge_list).collect();
        let goals = (0..nodes).map(|_| random.chance(8)).collect();
        let scores = (0..nodes).map(|_| random.number(-3..=3)).collect();
        Self { edges, goals, scores, merges: random.chance(60), ..Self::default() }
    }

    fn states(&self) -> usize {
        2 * self.edges.len()
    }

    /// Applies `rule` to every node at once, until nothing changes. It gets each move's cost, and the
    /// value that the move leads to.
    fn settle<T: Copy + PartialEq>(
        &self,
        rule: impl Fn(usize, Vec<(u32, Option<T>)>) -> Option<T>,
    ) -> Vec<Option<T>> {
        let mut values = vec![None; self.edges.len()];
        loop {
            let moves = |node: usize| {
                self.edges[node].iter().map(|&(to, cost)| (cost, values[to / 2])).collect()
            };
            let next: Vec<_> = (0..values.len()).map(|node| rule(node, moves(node))).collect();
            if next == values {
                return values;
            }
            values = next;
        }
    }

    fn distances(&self, price: fn(u32) -> u32) -> Vec<Value> {
        let costs = self.settle(|node, moves| {
            let onward =
                moves.into_iter().filter_map(|(cost, rest)| Some(u64::from(price(cost)) + rest?));
            onward.chain(self.goals[node].then_some(0)).min()
        });
        let allowed = |cost: &u64| self.horizon.is_none_or(|most| *cost <= most.into());
        costs
            .into_iter()
            .map(|cost| cost.filter(allowed).map_or(Value::Unsolvable, Value::Solved))
            .collect()
    }

    fn outcomes(&self) -> Vec<Value> {
        let ends = self.settle(|node, moves| {
            if moves.is_empty() {
                return (self.scores[node] != 0).then_some((self.scores[node] > 0, 0));
            }
            let ends = moves
                .iter()
                .map(|&(cost, end)| end.map(|(wins, plies)| (wins == (cost == 0), plies + 1)));
            let quickest_win = ends.clone().flatten().filter(|end| end.0).min();
            quickest_win.or_else(|| ends.collect::<Option<Vec<_>>>()?.into_iter().max())
        });
        let fate = |end| match end {
            Some((true, plies)) => Fate::Win(plies),
            Some((false, plies)) => Fate::Loss(plies),
            None => Fate::Draw,
        };
        ends.into_iter().map(fate).map(Value::Fate).collect()
    }

    fn scores(&self) -> Vec<Value> {
        let scores = self.settle(|node, moves| {
            let scores = moves.into_iter().map(|(cost, score): (_, Option<i32>)| {
                Some(if cost == 0 { score? } else { -score? })
            });
            Some(scores.collect::<Option<Vec<_>>>()?.into_iter().max().unwrap_or(self.scores[node]))
        });
        scores.into_iter().map(|score| Value::Score(score.unwrap())).collect()
    }

    fn grundy_values(&self) -> Vec<Value> {
        let values = self.settle(|_, moves| {
            let values: Vec<u64> = moves.into_iter().map(|mv| mv.1).collect::<Option<_>>()?;
            (0..).find(|value| !values.contains(value))
        });
        values.into_iter().map(|value| Value::Grundy(value.unwrap())).collect()
    }

    fn breaks(&self, hook: &str) -> bool {
        self.broken == hook
    }
}

macro_rules! states {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        struct $name(usize);

        impl GameState for $name {
            type Rules = Net;
            type Move = usize;

            fn moves(&self, net: &Net, out: &mut Moves<usize>) {
                out.extend(0..net.edges[self.0 / 2].len());
            }

            fn apply(&self, net: &Net, edge: usize) -> Self {
                Self(net.edges[self.0 / 2][edge].0 ^ (self.0 % 2))
            }

            fn candidates(&self, net: &Net, out: &mut Moves<usize>) {
                self.moves(net, out);
                out.truncate(if net.breaks("candidates") { 1 } else { usize::MAX });
            }

            fn canonical(self, net: &Net) -> Self {
                Self(self.0 & if net.breaks("canonical") { !3 } else { !usize::from(net.merges) })
            }

            fn packing() -> Option<Packing<Self>> {
                Some(Packing::serde())
            }
        }

        impl Ranked for $name {
            fn rank_count(net: &Net) -> u64 {
                net.states() as u64
            }

            fn rank(&self, net: &Net) -> u64 {
                (if net.breaks("rank") && self.0 > 3 { self.0 - 2 } else { self.0 }) as u64
            }

            fn unrank(_: &Net, rank: u64) -> Self {
                Self(rank as usize)
            }
        }

        impl Retractable for $name {
            fn predecessors(&self, net: &Net, out: &mut List<(Self, usize)>) {
                for (node, edges) in net.edges.iter().enumerate() {
                    let into_here = edges.iter().enumerate().filter(|(_, edge)| edge.0 / 2 == self.0 / 2);
                    out.extend(into_here.map(|(at, edge)| (Self(2 * node + (edge.0 ^ self.0)), at)));
                }
                out.truncate(if net.breaks("predecessors") { 1 } else { usize::MAX });
            }
        }
    )*};
}
states!(Step, Toll);

impl Puzzle for Step {
    fn is_goal(&self, net: &Net) -> bool {
        net.goals[self.0 / 2]
    }

    fn horizon(net: &Net) -> Option<u32> {
        net.horizon
    }

    fn lower_bound(&self, net: &Net) -> u32 {
        if net.breaks("lower_bound") && !self.is_goal(net) { self.0 as u32 % 7 } else { 0 }
    }

    fn undoes(net: &Net, mv: usize, last: usize) -> bool {
        net.breaks("undoes") && mv == last
    }

    fn dominance(&self, net: &Net) -> Option<(Self, u32)> {
        net.breaks("dominance").then_some((Self(self.0 / 8 * 8), self.0 as u32 % 8))
    }
}

impl Impartial for Step {
    fn components(self, net: &Net, out: &mut List<Self>) {
        out.extend((!net.breaks("components") || !self.0.is_multiple_of(3)).then_some(self));
    }
}

impl Summarize for Step {
    type Summary = Self;

    fn summary(&self, net: &Net) -> Self {
        if net.breaks("summary") { Self(self.0 / 2) } else { *self }
    }
}

impl Weighted for Toll {
    fn is_solved(&self, net: &Net) -> bool {
        net.goals[self.0 / 2]
    }

    fn cost(&self, net: &Net, edge: usize) -> u32 {
        net.edges[self.0 / 2][edge].1
    }

    fn budget(net: &Net) -> Option<u64> {
        net.horizon.map(u64::from)
    }

    fn cost_bound(&self, net: &Net) -> Option<u64> {
        (!net.breaks("cost_bound") || self.0 % 3 < 2).then_some(0)
    }
}

impl TwoPlayer for Toll {
    fn final_score(&self, net: &Net) -> i32 {
        net.scores[self.0 / 2]
    }

    fn moves_again(&self, net: &Net, edge: usize) -> bool {
        net.edges[self.0 / 2][edge].1 == 0
    }

    fn score_bounds(&self, net: &Net) -> (i32, i32) {
        if net.breaks("score_bounds") && self.0 % 3 == 1 { (2, 3) } else { (-3, 3) }
    }
}

/// A case is a seed, `cyclic` or `acyclic`, a horizon or 0, and its starts.
fn read_net<S: GameState<Rules = Net>>(
    input: &mut Reader<'_>,
    state: fn(usize) -> S,
) -> Result<Case<S>, InputError> {
    let mut net =
        Net::random(input.number("a seed", 0..=u64::MAX)?, input.word("a shape")? == "cyclic");
    net.horizon = Some(input.number("a horizon", 0..=99)?).filter(|&horizon| horizon > 0);
    net.broken = input.options().get("broken");
    let mut starts = Vec::new();
    while starts.is_empty() || !input.at_line_end() {
        starts.push(state(input.number("a start", 0..=999_usize)? % net.states()));
    }
    input.end_line()?;
    Ok(Case::with_starts(net, starts))
}

macro_rules! problems {
    ($($name:ident on $state:ident: $solvers:expr;)*) => {$(
        struct $name;

        impl Problem for $name {
            type State = $state;
            const NAME: &str = stringify!($name);
            const CASES: Cases = Cases::UntilEnd;
            const OPTIONS: &[OptionSpec] = &[OptionSpec::parsed::<String>("broken", "", "the hook that is wrong")];

            fn read(input: &mut Reader<'_>) -> Result<Case<$state>, InputError> {
                read_net(input, $state)
            }

            fn solvers() -> Solvers<Self> {
                $solvers
            }
        }
    )*};
}
problems! {
    Maze on Step: Solvers::puzzle().bfs_ranked().iddfs().astar().retractable().compare_rules();
    Tolls on Toll: Solvers::weighted().astar().custom("cost-only", cost_only).tables();
    Duel on Toll: Solvers::two_player().minimax().dfpn().retrograde().share_tables();
    Tokens on Step: Solvers::impartial().grundy_on_summary().minimax().retrograde().retractable().share_tables();
}

/// A solver that gives no moves.
fn cost_only(query: &Query<'_, Toll>) -> gamesearch::Report<Answer<usize>> {
    let plan = gamesearch::astar(query.rules(), query.starts(), query.limits());
    plan.map(|plan| Answer::new(plan.map_or(Value::Unsolvable, |plan| Value::Solved(plan.cost()))))
}
