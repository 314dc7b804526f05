//! Solves a game with cycles by retrograde analysis (Thompson, "Retrograde analysis of certain
//! endgames", 1986).
//!
//! An open state's cell counts its moves that are not yet known to lose. States are settled in
//! order of distance, so wins come out quickest and losses slowest. For a puzzle this is Dijkstra's
//! algorithm from all goals at once.

use super::walker::{Solving, Walker, edges};
use crate::Reason;
use crate::store::BudgetedVec;
use crate::table::format::{Cell, Entry, MISSING, TimedValue, ValueKind, Values};
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Mutex, PoisonError};

/// A bucket with more than one in this many of all states drops its list; the cells are scanned
/// instead.
const LISTED_SHARE: usize = 32;
/// A thread hands over the states that it has settled when it has this many.
const HANDED_OVER: usize = 4096;
/// Longer lists of steps are cleared of repeats by a bitmap.
const SHORT_LIST: usize = 32;

/// The states settled at one value, which is not yet propagated to their parents.
struct Bucket {
    worth: TimedValue,
    cell: Cell,
    /// `None` if there are too many to list.
    states: Option<BudgetedVec<u32>>,
}

pub(super) struct Backward<'b> {
    job: &'b Solving<'b>,
    values: &'b Values,
    /// The stored reverse edges, or `None` to call the game's `predecessors` hook.
    parents: Option<&'b Parents>,
    /// Whether a pair of states counts as one edge. Merged states need that, as a state may have
    /// two moves into a class that has one move back to it.
    drops_repeats: bool,
    /// The buckets, in the order in which they must be propagated.
    buckets: Mutex<BTreeMap<(u64, u64, i64), Bucket>>,
    /// How many states have been added to the buckets.
    settled: AtomicUsize,
}

/// One thread's state.
struct Hand<'h> {
    walker: Walker<'h>,
    /// The states that it has settled, with their cells.
    settled: Vec<(Cell, u32)>,
}

impl<'b> Backward<'b> {
    pub(super) fn solve(
        job: &'b Solving<'b>,
        values: &'b Values,
        parents: Option<&'b Parents>,
    ) -> Result<(), Reason> {
        // If each rank is a state of its own, then no two states were merged.
        let is_unmerged = job.game.facts().ranks == Some(job.index.len() as u64);
        let drops_repeats = job.kind == ValueKind::Outcome && parents.is_none() && !is_unmerged;
        let this = Self {
            job,
            values,
            parents,
            drops_repeats,
            buckets: Mutex::default(),
            settled: AtomicUsize::new(0),
        };
        let hand = |walker| Hand { walker, settled: Vec::new() };
        let mut hands: Vec<Hand<'_>> = job.walkers().into_iter().map(hand).collect();
        this.round(&mut hands, job.index.len(), &|hand, state| this.begin(hand, state))?;
        for step in 0.. {
            job.meter.check_step(step)?;
            // A puzzle's state may be settled again at a lower cost, but a game's is settled once.
            if job.kind == ValueKind::Outcome && this.settled.load(Relaxed) == job.index.len() {
                break;
            }
            let next = this.buckets.lock().unwrap_or_else(PoisonError::into_inner).pop_first();
            let Some((_, Bucket { worth, cell, states })) = next else { break };
            let len = states.as_ref().map_or(job.index.len(), |states| states.len());
            this.round(&mut hands, len, &|hand, at| {
                let state = states.as_ref().map_or(at, |states| states[at] as usize);
                if values.load(state) == cell {
                    this.tell_parents(hand, state, worth)
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(())
    }

    fn round(
        &self,
        hands: &mut [Hand<'_>],
        len: usize,
        work: &(impl Fn(&mut Hand<'_>, usize) -> Result<(), Reason> + Sync),
    ) -> Result<(), Reason> {
        self.job.pool.in_chunks(hands, len, &|hand, chunk| {
            for at in chunk {
                work(hand, at)?;
            }
            if hand.settled.len() >= HANDED_OVER { self.hand_over(hand) } else { Ok(()) }
        })?;
        hands.iter_mut().try_for_each(|hand| self.hand_over(hand))
    }

    /// Settles an ending, or counts the moves of another state.
    fn begin(&self, Hand { walker, settled }: &mut Hand<'_>, state: usize) -> Result<(), Reason> {
        let node = if self.drops_repeats { walker.expand(state)? } else { walker.look(state)? };
        let cell = match node.ending {
            Some(ending) => self.values.cell_of(Entry::exact(ending), &mut walker.palette)?,
            None if self.job.kind == ValueKind::Cost => Cell::open(1),
            None if self.drops_repeats => self.values.open_cell(self.drop_repeats(walker))?,
            None => self.values.open_cell(node.moves)?,
        };
        self.values.store(state, cell);
        if node.ending.is_some_and(|ending| ending != self.job.kind.endless()) {
            settled.push((cell, state as u32));
        }
        Ok(())
    }

    /// Marks the repeats among a walker's steps as missing, and returns how many steps are left.
    fn drop_repeats(&self, Walker { numbers, steps, spare, .. }: &mut Walker<'_>) -> usize {
        let labels = &steps.labels;
        if numbers.len() <= SHORT_LIST {
            for at in 1..numbers.len() {
                if (0..at).any(|other| numbers[other] == numbers[at] && labels[other] == labels[at])
                {
                    numbers[at] = MISSING;
                }
            }
        } else {
            spare.resize(self.job.index.len().div_ceil(32), 0);
            for (number, label) in numbers.iter_mut().zip(labels).filter(|step| *step.0 != MISSING)
            {
                let (word, bit) =
                    (&mut spare[*number as usize / 32], 1 << (*number % 32 * 2 + label));
                *number = if *word & bit == 0 { *number } else { MISSING };
                *word |= bit;
            }
            edges(numbers, labels).for_each(|(number, _)| spare[number / 32] = 0);
        }
        numbers.iter().filter(|&&number| number != MISSING).count()
    }

    fn tell_parents(
        &self,
        Hand { walker, settled }: &mut Hand<'_>,
        state: usize,
        worth: TimedValue,
    ) -> Result<(), Reason> {
        let (kind, values) = (self.job.kind, self.values);
        match self.parents {
            Some(parents) => parents.retract(state, walker),
            None => walker.retract(state)?,
        }
        values.prefetch(&walker.numbers);
        if kind == ValueKind::Outcome {
            // Most parents are settled already.
            values.keep_open(&mut walker.numbers, &mut walker.steps.labels);
        }
        if self.drops_repeats {
            self.drop_repeats(walker);
        }
        let Walker { numbers, steps, palette, .. } = walker;
        let mut last: Option<(u32, TimedValue, Cell)> = None;
        for (parent, label) in edges(numbers, &steps.labels) {
            let (_, offer, cell) = match last {
                Some(last @ (same, ..)) if same == label => last,
                _ => {
                    let offer = kind.before(worth, label);
                    *last.insert((label, offer, values.cell_of(Entry::exact(offer), palette)?))
                }
            };
            let needs_all = kind == ValueKind::Outcome && offer.amount < 0;
            loop {
                let old = values.load(parent);
                let new = match old.is_open() {
                    true if needs_all && old.number() > 1 => Cell::open(old.number() - 1),
                    true => cell,
                    false
                        if kind == ValueKind::Cost && values.value(old, palette) < Some(offer) =>
                    {
                        cell
                    }
                    false => break,
                };
                if values.replace(parent, old, new) {
                    settled.extend((new == cell).then_some((cell, parent as u32)));
                    break;
                }
            }
        }
        Ok(())
    }

    fn hand_over(&self, Hand { walker, settled }: &mut Hand<'_>) -> Result<(), Reason> {
        let mut buckets = self.buckets.lock().unwrap_or_else(PoisonError::into_inner);
        for run in settled.chunk_by(|one, other| one.0 == other.0) {
            let cell = run[0].0;
            let worth = self.values.value(cell, &mut walker.palette).unwrap_or(TimedValue::ZERO);
            let cost =
                if self.job.kind == ValueKind::Cost { worth.amount.unsigned_abs() } else { 0 };
            let new =
                || Bucket { worth, cell, states: Some(BudgetedVec::new(self.job.meter.account())) };
            let bucket = buckets.entry((cost, worth.moves(), -worth.amount)).or_insert_with(new);
            bucket.states.take_if(|states| states.len() > self.job.index.len() / LISTED_SHARE);
            if let Some(states) = &mut bucket.states {
                run.iter().try_for_each(|&(_, state)| states.push(state))?;
            }
        }
        self.settled.fetch_add(settled.len(), Relaxed);
        settled.clear();
        Ok(())
    }
}

pub(super) struct Parents {
    /// Where each state's parents begin, and where the last one's end.
    offsets: BudgetedVec<AtomicU32>,
    parents: BudgetedVec<AtomicU32>,
    /// The label of each edge, unless all have the `usual` one.
    labels: BudgetedVec<AtomicU32>,
    usual: u32,
}

impl Parents {
    /// Makes every move twice, to count and to place it. There are at most `edges`.
    pub(super) fn list(
        job: &Solving<'_>,
        edges: u64,
        only_label: Option<u32>,
    ) -> Result<Self, Reason> {
        let edges = u32::try_from(edges).or(Err(Reason::Memory))? as usize;
        let zeros = |len: usize| BudgetedVec::filled(len, AtomicU32::default, job.meter);
        let (parents, labels) =
            (zeros(edges)?, zeros(if only_label.is_some() { 0 } else { edges })?);
        let mut offsets = zeros(job.index.len() + 1)?;
        job.each_state(&|walker, state| {
            walker.expand(state)?;
            walker.edges().for_each(|(child, _)| _ = offsets[child].fetch_add(1, Relaxed));
            Ok(())
        })?;
        let mut total = 0;
        for offset in offsets.iter_mut().map(AtomicU32::get_mut) {
            total += *offset;
            *offset = total;
        }
        job.each_state(&|walker, state| {
            walker.expand(state)?;
            for (child, label) in walker.edges() {
                let edge = offsets[child].fetch_sub(1, Relaxed).wrapping_sub(1) as usize;
                parents.get(edge).ok_or(Reason::UnsoundHook)?.store(state as u32, Relaxed);
                labels.get(edge).inspect(|place| place.store(label, Relaxed));
            }
            Ok(())
        })?;
        Ok(Self { offsets, parents, labels, usual: only_label.unwrap_or(0) })
    }

    /// Puts the parents of `state` in the walker, as the `predecessors` hook would.
    pub(super) fn retract(&self, state: usize, walker: &mut Walker<'_>) {
        let [start, end] = [state, state + 1].map(|at| self.offsets[at].load(Relaxed) as usize);
        walker.numbers.clear();
        walker.numbers.extend(self.parents[start..end].iter().map(|parent| parent.load(Relaxed)));
        let label =
            |edge: usize| self.labels.get(edge).map_or(self.usual, |label| label.load(Relaxed));
        walker.steps.labels.clear();
        walker.steps.labels.extend((start..end).map(label));
    }
}
