//! Any game whose moves can be listed: a token on a directed graph, which may have cycles.

use crate::text::scaled;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Answer, Case, Problem, Solvers, Value};
use gamesearch::{GameState, Impartial, Moves, Random};
use std::cmp::Ordering;

const MOST_NODES: u32 = 20_000_000;
const MOST_EDGES: usize = 20_000_000;

/// The edges, sorted and without repeats.
pub struct Edges {
    /// Where the targets of each node end; node 0 has none.
    ends: Vec<u32>,
    targets: Vec<u32>,
}

impl Edges {
    fn new(nodes: u32, mut pairs: Vec<(u32, u32)>) -> Self {
        pairs.sort_unstable_by_key(|&(from, to)| u64::from(from) << 32 | u64::from(to));
        pairs.dedup();
        let mut ends = vec![0; nodes as usize + 1];
        pairs.iter().for_each(|&(from, _)| ends[from as usize] += 1);
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        Self { ends, targets: pairs.iter().map(|&(_, to)| to).collect() }
    }
}

/// The node that the token is on, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token(u32);

impl GameState for Token {
    type Rules = Edges;
    type Move = u32;

    #[inline]
    fn moves(&self, edges: &Edges, out: &mut Moves<u32>) {
        let node = self.0 as usize;
        out.extend(
            edges.targets[edges.ends[node - 1] as usize..edges.ends[node] as usize].iter().copied(),
        );
    }

    #[inline]
    fn apply(&self, _: &Edges, node: u32) -> Self {
        Self(node)
    }
}

impl Impartial for Token {}

impl Problem for Token {
    type State = Self;
    const NAME: &str = "graph";
    const ABOUT: &str = include_str!("about/graph.txt");
    const SAMPLE: &str = include_str!("../samples/graph.in");
    const CASES: Cases = Cases::UntilEnd;
    const MOST_BYTES: u64 = 512 << 20;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let nodes = input.number("the number of nodes", 1..=MOST_NODES)?;
        let count = input.number("the number of edges", 0..=MOST_EDGES)?;
        input.end_line()?;
        let mut pairs = Vec::new();
        for edge in 1..=count {
            let from =
                input.number(format_args!("the start of edge {edge} of {count}"), 1..=nodes)?;
            pairs.push((
                from,
                input.number(format_args!("the end of edge {edge} of {count}"), 1..=nodes)?,
            ));
            input.end_line()?;
            if edge.is_multiple_of(1 << 16) {
                input.afford(0)?;
            }
        }
        // A word for each target, each node's end and each start.
        input.afford(4 * (count as u64 + 2 * u64::from(nodes)))?;
        Ok(Case::with_starts(Edges::new(nodes, pairs), (1..=nodes).map(Self).collect()))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::impartial().retrograde().minimax().grundy()
    }

    fn answer(_: &Edges, _: &Self, answer: &Answer<u32>) -> String {
        let letter = |value: &Value| match value.result() {
            Ordering::Greater => 'W',
            Ordering::Less => 'L',
            Ordering::Equal => 'D',
        };
        answer.values().iter().map(letter).collect()
    }

    fn draw(_: &Edges, token: &Self) -> String {
        format!("node {}", token.0)
    }

    fn name_move(_: &Edges, _: &Self, node: u32) -> String {
        format!("go to {node}")
    }

    /// Half of the graphs have no cycle.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let (nodes, cyclic) = (random.number(2..=scaled(size, 3, 200)), random.chance(50));
        let count = random.number(0..=2 * nodes);
        let edges = (0..count).map(|_| {
            let from = random.number(1..=nodes - u32::from(!cyclic));
            format!("{from} {}\n", random.number(if cyclic { 1 } else { from + 1 }..=nodes))
        });
        Some(format!("{nodes} {count}\n{}", edges.collect::<String>()))
    }
}
