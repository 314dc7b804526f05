//! Any game whose moves can be listed: a token on a directed graph, which may have cycles.

use crate::text::scaled;
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Answer, Case, OptionSpec, Options, Problem, Solvers, Value};
use gamesearch::{GameState, Impartial, Moves, Packing, Random};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::fmt::Arguments;
use std::ops::RangeInclusive;

const MOST_NODES: u32 = 20_000_000;
const MOST_EDGES: usize = 20_000_000;

/// The edges, sorted and without repeats.
#[derive(PartialEq)]
pub struct Edges {
    /// Where the targets of each node begin, and last, where they all end.
    starts: Vec<u32>,
    targets: Vec<u32>,
    /// The number that the input gives the first node.
    first_node: u32,
}

impl Edges {
    fn new(nodes: u32, first_node: u32, mut pairs: Vec<(u32, u32)>) -> Self {
        pairs.sort_unstable_by_key(|&(from, to)| u64::from(from) << 32 | u64::from(to));
        pairs.dedup();
        let mut starts = vec![0; nodes as usize + 1];
        pairs.iter().for_each(|&(from, _)| starts[(from - first_node) as usize + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        Self { starts, targets: pairs.iter().map(|&(_, to)| to).collect(), first_node }
    }
}

/// The node that the token is on, as the input numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Token(u32);

impl GameState for Token {
    type Rules = Edges;
    type Move = u32;

    #[inline]
    fn moves(&self, edges: &Edges, out: &mut Moves<u32>) {
        let node = (self.0 - edges.first_node) as usize;
        let targets = edges.starts[node] as usize..edges.starts[node + 1] as usize;
        out.extend(edges.targets[targets].iter().copied());
    }

    #[inline]
    fn apply(&self, _: &Edges, node: u32) -> Self {
        Self(node)
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Impartial for Token {}

impl Problem for Token {
    type State = Self;
    const NAME: &str = "graph";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("about/graph.txt");
    const SAMPLE: &str = include_str!("../samples/graph.in");
    const CASES: Cases = Cases::UntilEnd;
    const EXACT_LINES: bool = true;
    const OPTIONS: &[OptionSpec] =
        &[OptionSpec::choice("first-node", &["1", "0"], "the number of the first node")];
    const MOST_BYTES: u64 = 512 << 20;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let nodes = input.number("the number of nodes", 1..=MOST_NODES)?;
        let count = input.number("the number of edges", 0..=MOST_EDGES)?;
        input.end_line()?;
        let first: u32 = input.options().get("first-node");
        let numbers = first..=first + nodes - 1;
        let mut pairs = Vec::new();
        for edge in 1..=count {
            let from =
                read_node(input, format_args!("the start of edge {edge} of {count}"), &numbers)?;
            let to = read_node(input, format_args!("the end of edge {edge} of {count}"), &numbers)?;
            pairs.push((from, to));
            input.end_line()?;
            if edge.is_multiple_of(1 << 16) {
                input.afford(0)?;
            }
        }
        // A word for each target, each node's end and each start.
        input.afford(4 * (count as u64 + 2 * u64::from(nodes)))?;
        Ok(Case::with_starts(Edges::new(nodes, first, pairs), numbers.map(Self).collect()))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::impartial().retrograde().minimax().grundy().dfpn().compare_rules()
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
    fn generate_with(random: &mut Random, size: u32, options: &Options) -> Option<String> {
        let shift = 1 - options.get::<u32>("first-node");
        let (nodes, cyclic) = (random.number(2..=scaled(size, 3, 200)), random.chance(50));
        let count = random.number(0..=2 * nodes);
        let edges = (0..count).map(|_| {
            let from = random.number(1..=nodes - u32::from(!cyclic));
            let to = random.number(if cyclic { 1 } else { from + 1 }..=nodes);
            format!("{} {}\n", from - shift, to - shift)
        });
        Some(format!("{nodes} {count}\n{}", edges.collect::<String>()))
    }
}

#[inline]
fn read_node(
    input: &mut Reader<'_>,
    what: Arguments<'_>,
    numbers: &RangeInclusive<u32>,
) -> Result<u32, InputError> {
    let word = input.rest();
    input.number(what, numbers.clone()).map_err(|error| {
        let other_first = match word.split_whitespace().next().map(str::parse::<u32>) {
            Some(Ok(0)) if *numbers.start() == 1 => 0,
            Some(Ok(node)) if *numbers.start() == 0 && node == numbers.end() + 1 => 1,
            _ => return error,
        };
        error.with_hint(format!(
            "if nodes are numbered from {other_first}, pass `--option first-node={other_first}`"
        ))
    })
}
