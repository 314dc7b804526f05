//! Counts solutions up to swaps of neighbouring moves. In concurrency theory, such a class of
//! reorderings is a trace (Mazurkiewicz, "Concurrent program schemes and their interpretations", 1977).
//!
//! A swap is a *square* in the graph: two moves that lead to the same position in either order. The
//! classes of lines with one more move follow from the classes before them and the squares.
//!
//! That takes time for every class, so it is first ruled out that there are very many. Each edge gets
//! a weight that opposite sides of a square share. No swap changes the sum along a line, so lines
//! with different sums are distinct, and a depth-first search can stop once it has found enough.

use super::positions::{Line, Positions};
use crate::Reason;
use crate::limits::Meter;
use crate::store::{BudgetedVec, hash_of};
use hashbrown::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

const MOST_DISTINCT: u64 = 1000;
const MOST_EXAMPLES: usize = 10;

/// The number of shortest solutions, if reorderings count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distinct {
    /// There are this many. Up to 1,000, the number is always exact.
    Exactly(u64),
    /// There are too many to count, and at least this many.
    AtLeast(u64),
}

impl fmt::Display for Distinct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => count.fmt(f),
            Self::AtLeast(count) => f.pad(&format!("at least {count}")),
        }
    }
}

/// The number of distinct solutions, and the first few.
pub(super) fn count(
    positions: &mut Positions<'_>,
    meter: &Meter<'_>,
) -> Result<(Distinct, Vec<Line>), Reason> {
    // Equal weights for equal moves need no squares, so this test can end before the graph is whole.
    if let Some(lines) = very_many(positions, &|positions, edge| positions.edges[edge].mv, meter)? {
        return Ok((Distinct::AtLeast(MOST_DISTINCT), lines));
    }
    let squares = Squares::of(positions, meter)?;
    let mut parallels = DisjointSets::new(positions.edges.len(), meter)?;
    for &[[first, second], [other_first, other_second]] in squares.sides.iter() {
        parallels.join(first, other_second);
        parallels.join(second, other_first);
    }
    let parallels = parallels.into_numbers();
    match very_many(positions, &|_, edge| parallels[edge], meter)? {
        Some(lines) => Ok((Distinct::AtLeast(MOST_DISTINCT), lines)),
        None => count_classes(positions, &squares, meter),
    }
}

/// Some of the solutions, if more than [`MOST_DISTINCT`] differ in their start, their goal or the sum
/// of their weights. Edges of one `kind` weigh the same. Otherwise it expands every position.
fn very_many(
    positions: &mut Positions<'_>,
    kind: &dyn Fn(&Positions<'_>, usize) -> usize,
    meter: &Meter<'_>,
) -> Result<Option<Vec<Line>>, Reason> {
    let (mut seen, mut paid) = (HashSet::new(), meter.reserve(0)?);
    let (mut found, mut lines) = (0, Vec::new());
    for (start, node) in positions.starts.clone() {
        // For each position of the line: the sum so far, and the edges that are left to try.
        let mut path: Vec<(u64, Range<usize>)> = Vec::new();
        let mut next = Some((node, hash_of(&(start, "start"))));
        while next.is_some() || !path.is_empty() {
            if let Some((node, sum)) = next.take().filter(|&reached| seen.insert(reached)) {
                meter.check_step(seen.len())?;
                if seen.len() == seen.capacity() {
                    paid.resize(3 * seen.allocation_size() as u64)?;
                }
                let edges = positions.expand(node)?;
                found += u64::from(edges.is_empty());
                if edges.is_empty() && lines.len() < MOST_EXAMPLES {
                    let indices = path.iter().map(|step| positions.edges[step.1.start - 1].index);
                    lines.push((start, indices.collect()));
                }
                path.push((sum, edges));
            }
            if found > MOST_DISTINCT {
                return Ok(Some(lines));
            }
            match path.last_mut().and_then(|(sum, edges)| Some((*sum, edges.next()?))) {
                Some((sum, edge)) => {
                    let weight = hash_of(&kind(positions, edge));
                    next = Some((positions.edges[edge].to, sum.wrapping_add(weight)));
                }
                None => drop(path.pop()),
            }
        }
    }
    Ok(None)
}

/// The pairs of moves that lead to the same position in either order.
struct Squares {
    /// The two edges of each order.
    sides: BudgetedVec<[[usize; 2]; 2]>,
    /// Where the squares of each node begin, and where the last ends.
    bounds: BudgetedVec<usize>,
}

impl Squares {
    fn of(positions: &Positions<'_>, meter: &Meter<'_>) -> Result<Self, Reason> {
        let (mut sides, mut bounds) =
            (BudgetedVec::new(meter.account()), BudgetedVec::new(meter.account()));
        let (edges, mut orders) = (&positions.edges, HashMap::new());
        bounds.push(0)?;
        for node in 0..positions.len() {
            meter.check_move(node)?;
            orders.clear();
            for first in positions.edges_of(node) {
                for second in positions.edges_of(edges[first].to) {
                    let (one, other, end) = (edges[first].mv, edges[second].mv, edges[second].to);
                    if let Some(&swapped) = orders.get(&(other, one, end)) {
                        sides.push([[first, second], swapped])?;
                    }
                    orders.insert((one, other, end), [first, second]);
                }
            }
            bounds.push(sides.len())?;
        }
        Ok(Self { sides, bounds })
    }

    fn at(&self, node: usize) -> &[[[usize; 2]; 2]] {
        &self.sides[self.bounds[node]..self.bounds[node + 1]]
    }
}

/// A class of lines from a start that are reorderings of each other.
#[derive(Clone, Copy)]
struct Class {
    node: usize,
    /// The class and the edge before the last move of its first line. A start has none.
    origin: Option<(usize, usize)>,
    /// A class and one more edge make a *step*. This is its first, among those of its layer.
    first_step: usize,
}

/// Counts the classes a layer at a time, where a layer holds the lines of one length.
fn count_classes(
    positions: &Positions<'_>,
    squares: &Squares,
    meter: &Meter<'_>,
) -> Result<(Distinct, Vec<Line>), Reason> {
    let mut classes = BudgetedVec::new(meter.account());
    for &(_, node) in &positions.starts {
        classes.push(Class { node, origin: None, first_step: 0 })?;
    }
    let (mut before, mut layer) = (0..0, 0..classes.len());
    // For each step of the layer before, the index of its class in this layer.
    let mut class_of_step = BudgetedVec::new(meter.account());
    while !layer.is_empty() {
        let mut steps = 0;
        for class in &mut classes[layer.clone()] {
            class.first_step = steps;
            steps += positions.edges_of(class.node).len();
        }
        let step = |class: Class, edge: usize| {
            class.first_step + (edge - positions.edges_of(class.node).start)
        };
        let mut same = DisjointSets::new(steps, meter)?;
        for number in before {
            meter.check_move(number)?;
            let class = classes[number];
            for orders in squares.at(class.node) {
                let [one, other] = orders.map(|[first, second]| {
                    step(classes[layer.start + class_of_step[step(class, first)]], second)
                });
                same.join(one, other);
            }
        }
        class_of_step = same.into_numbers();
        for parent in layer.clone() {
            meter.check_step(parent)?;
            for edge in positions.edges_of(classes[parent].node) {
                if layer.end + class_of_step[step(classes[parent], edge)] == classes.len() {
                    let (node, origin) = (positions.edges[edge].to, Some((parent, edge)));
                    classes.push(Class { node, origin, first_step: 0 })?;
                }
            }
        }
        (before, layer) = (layer.clone(), layer.end..classes.len());
    }
    let line = |mut class: usize| {
        let mut indices = Vec::new();
        while let Some((parent, edge)) = classes[class].origin {
            indices.push(positions.edges[edge].index);
            class = parent;
        }
        indices.reverse();
        (positions.starts[class].0, indices)
    };
    let solved = (0..classes.len()).filter(|&at| positions.edges_of(classes[at].node).is_empty());
    let lines = solved.clone().take(MOST_EXAMPLES).map(line).collect();
    Ok((Distinct::Exactly(solved.count() as u64), lines))
}

/// A union-find forest, in which each item points to a lesser one or to itself.
struct DisjointSets(BudgetedVec<usize>);

impl DisjointSets {
    fn new(len: usize, meter: &Meter<'_>) -> Result<Self, Reason> {
        let mut items = 0..len;
        BudgetedVec::filled(len, || items.next().unwrap_or(0), meter).map(Self)
    }

    fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// The number of each item's set. Sets are numbered in the order of their least items.
    fn into_numbers(self) -> BudgetedVec<usize> {
        let (mut items, mut sets) = (self.0, 0..);
        for item in 0..items.len() {
            let parent = items[item];
            items[item] = if parent == item { sets.next().unwrap_or(0) } else { items[parent] };
        }
        items
    }
}
