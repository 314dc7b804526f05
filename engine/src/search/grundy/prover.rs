//! Proves or refutes one value at a time, instead of valuing every child (Lemoine and Viennot,
//! "Nimbers are inevitable", 2012).
//!
//! A child of value n rules out n, and a value that no child has rules out all above it. To test
//! whether a sum has value n, the search evaluates the easy components, and only tests whether the
//! hardest has the value that remains. A frame returns nothing: its result goes into the memo.

use super::density::Density;
use super::journal::Journal;
use super::journal::Learnt;
use super::mex;
use super::scraps::Scraps;
use super::values::{Knowledge, LARGE, Values};
use crate::game::{Expansion, Game, is_bulky};
use crate::limits::{Meter, NodeCounter};
use crate::search::cycle::CycleWatch;
use crate::store::{BudgetedVec, Memo, hash_of};
use crate::{Impartial, List, Reason, Stop};

/// How many children are looked up together. The first that answers the question ends the work.
const GROUP: usize = 12;

/// A component is small if its difficulty is below its parent's divided by this.
const SMALL_SHARE: u32 = 3;

/// A position as the XOR of a number and some parts of unknown value, the hardest first.
#[derive(Clone, Copy, Default)]
struct Sum {
    known: u32,
    first_part: u32,
    parts: u32,
    difficulty: u32,
    /// Whether a part has never been searched. One that has is partly solved already.
    is_new: bool,
}

struct Frame<S> {
    state: S,
    /// The question: is the value one of these, and if so, which?
    asked: Values,
    possible: Values,
    /// The values for which children are being tried, in this pass over them.
    sought: Values,
    first_child: u32,
    next_child: u32,
    first_part: u32,
}

pub(crate) struct Prover<'a, S: Impartial> {
    game: Game<'a, S>,
    learnt: Learnt<'a, S>,
    pub(crate) meter: &'a Meter<'a>,
    counter: NodeCounter<'a>,
    path: BudgetedVec<Frame<S>>,
    children: BudgetedVec<Sum>,
    parts: BudgetedVec<S>,
    scraps: Scraps<S>,
    expansion: Expansion<S>,
    components: List<S>,
    fetched: Vec<Option<Result<u32, Values>>>,
    values: Vec<u32>,
    watch: CycleWatch,
    has_stopped: bool,
}

impl<'a, S: Impartial + 'a> Prover<'a, S> {
    pub(super) fn new(
        game: Game<'a, S>,
        memo: &'a mut Memo<S, Knowledge>,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            game,
            learnt: Learnt { memo, journal: None, density: Density::default() },
            meter,
            counter: meter.node_counter(),
            path: BudgetedVec::new(meter.account()),
            children: BudgetedVec::new(meter.account()),
            parts: BudgetedVec::new(meter.account()),
            scraps: Scraps::new(),
            expansion: Expansion::default(),
            components: List::new(),
            fetched: Vec::new(),
            values: Vec::new(),
            watch: CycleWatch::new(),
            has_stopped: false,
        }
    }

    pub(crate) fn value(&mut self, state: &S) -> Result<u64, Stop> {
        Ok(self.settle(state, Values::ALL)?.known.into())
    }

    pub(crate) fn is_lost(&mut self, state: &S) -> Result<bool, Stop> {
        self.settle(state, Values::ZERO).map(|sum| sum.parts == 0 && sum.known == 0)
    }

    /// Ends the search. The checkpoint is kept, unless the search `is_done` and no limit cut it
    /// short.
    pub(super) fn close(&mut self, is_done: bool) {
        if let Some(journal) = self.learnt.journal.take().flatten() {
            journal.close(is_done && !self.has_stopped);
        }
    }

    fn settle(&mut self, state: &S, asked: Values) -> Result<Sum, Stop> {
        if self.learnt.journal.is_none() {
            self.learnt.journal =
                Some(Journal::open(self.game, state, self.learnt.memo, self.meter)?);
        }
        self.search(state, asked).inspect_err(|_| self.has_stopped = true)
    }

    /// Searches until `state` is valued, or is known to have none of the values `asked`.
    fn search(&mut self, state: &S, asked: Values) -> Result<Sum, Stop> {
        if asked == Values::ZERO {
            self.meter.check()?;
        }
        self.parts.clear();
        let mut sum = self.split(self.game, state.clone(), 0)?;
        self.look_up(0);
        self.fold(self.game, &mut sum, 0);
        while let Some(task) = simplify(&mut sum, asked, &self.parts, self.learnt.memo) {
            let (state, parts) = (self.parts[task.part].clone(), self.parts.len());
            if self.learnt.density.is_dense() {
                self.value_by_mex(state)?;
                continue;
            }
            self.open(task)?;
            while !self.path.is_empty() && !self.learnt.density.is_dense() {
                self.step()?;
            }
            self.path.clear();
            self.children.clear();
            self.parts.truncate(parts);
        }
        Ok(sum)
    }

    fn value_by_mex(&mut self, part: S) -> Result<(), Stop> {
        match mex::value(self.game, part, &mut self.learnt, (self.meter, &mut self.counter)) {
            // A proof may do without the positions on the cycle.
            Err(stop) if stop.reason() == Reason::Cycle => self.learnt.density.turn_off(),
            outcome => outcome?,
        }
        Ok(())
    }

    /// Breaks `state` into canonical parts. Those below the difficulty `small` are valued at once.
    #[inline(always)]
    fn split(&mut self, game: Game<'_, S>, state: S, small: u32) -> Result<Sum, Reason> {
        let first_part = u32::try_from(self.parts.len()).map_err(|_| Reason::Memory)?;
        game.components(state, &mut self.components);
        let (has_several, mut known) = (self.components.len() > 1, 0);
        for part in self.components.drain() {
            if !const { is_bulky::<S>() } && has_several && game.difficulty(&part) < small {
                let hash = hash_of(&part);
                let value = self.scraps.get(&part, hash).or_else(|| {
                    let value = value_of(game, &part, self.learnt.memo)?;
                    self.scraps.set(part.clone(), hash, value);
                    Some(value)
                });
                if let Some(value) = value {
                    self.learnt.density.meet(hash);
                    known ^= value;
                    continue;
                }
            }
            let part = game.canonical(part);
            self.learnt.density.meet(hash_of(&part));
            self.learnt.memo.prefetch(&part);
            self.parts.push(part)?;
        }
        Ok(Sum { known, first_part, parts: self.parts.len() as u32 - first_part, ..Sum::default() })
    }

    /// Fetches the values of the parts from `first` on.
    #[inline(always)]
    fn look_up(&mut self, first: usize) {
        self.fetched.clear();
        for part in &self.parts[first..] {
            self.fetched.push(self.learnt.memo.get(part).map(Knowledge::value));
        }
    }

    /// Folds in the parts whose values were fetched from `first` on, and orders the others.
    #[inline(always)]
    fn fold(&mut self, game: Game<'_, S>, sum: &mut Sum, first: usize) {
        let start = sum.first_part as usize;
        let (parts, mut kept) = (&mut self.parts[start..][..sum.parts as usize], 0);
        for (index, value) in (0..parts.len()).zip(&self.fetched[start - first..]) {
            if let Some(Ok(value)) = value {
                sum.known ^= value;
            } else if let Some(twin) = parts[..kept].iter().position(|other| *other == parts[index])
            {
                // Equal parts cancel.
                kept -= 1;
                parts.swap(twin, kept);
            } else {
                sum.is_new |= value.is_none();
                parts.swap(kept, index);
                kept += 1;
            }
        }
        if kept > 1 {
            parts[..kept].sort_unstable_by_key(|part| std::cmp::Reverse(game.difficulty(part)));
        }
        sum.parts = kept as u32;
    }

    /// Starts on a question about one part.
    fn open(&mut self, task: Task) -> Result<(), Stop> {
        self.game.tuned(
            #[inline(always)]
            |game| self.expand(game, task),
        )
    }

    #[inline(always)]
    fn expand(
        &mut self,
        game: Game<'_, S>,
        Task { part, asked, mut possible }: Task,
    ) -> Result<(), Stop> {
        self.counter.tick()?;
        let state = self.parts[part].clone();
        let (first_child, first_part) = (self.children.len() as u32, self.parts.len() as u32);
        let small = game.difficulty(&state) / SMALL_SHARE;
        let mut expansion = std::mem::take(&mut self.expansion);
        let mut successors = expansion.legal(game, &state);
        let count = successors.moves.len();
        for first_move in (0..count).step_by(GROUP) {
            let (first, mut sums) = (self.parts.len(), [Sum::default(); GROUP]);
            let sums = &mut sums[..GROUP.min(count - first_move)];
            for (sum, index) in sums.iter_mut().zip(first_move..) {
                *sum = self.split(game, successors.play(&state, index), small)?;
            }
            self.look_up(first);
            for child in sums {
                self.fold(game, child, first);
                if child.parts > 0 || child.known >= LARGE {
                    self.children.push(*child)?;
                } else {
                    possible = possible.without(Values::of(child.known));
                }
            }
            if possible.and(asked).is_empty() {
                self.children.truncate(first_child as usize);
                break;
            }
        }
        self.expansion = expansion;
        let children = &mut self.children[first_child as usize..];
        for child in children.iter_mut() {
            for part in &self.parts[child.first_part as usize..][..child.parts as usize] {
                child.difficulty = child.difficulty.saturating_add(game.difficulty(part));
            }
            child.difficulty -= if child.is_new { 0 } else { child.difficulty / 16 };
        }
        children.sort_unstable_by_key(|child| {
            u64::from(child.difficulty) << 32 | u64::from(child.first_part)
        });
        self.path.push(Frame {
            state,
            asked,
            possible,
            sought: Values::default(),
            first_child,
            next_child: first_child,
            first_part,
        })?;
        self.watch.check(&self.path, |frame| &frame.state, self.meter)
    }

    /// Works on the top frame until it is done or needs a new frame.
    fn step(&mut self) -> Result<(), Stop> {
        let Some(frame) = self.path.last_mut() else { return Ok(()) };
        let learnt = loop {
            let open = frame.possible.and(frame.asked);
            if open.is_empty() {
                break Knowledge::one_of(frame.possible);
            }
            if frame.possible == Values::of(frame.possible.least()) && !frame.possible.has_large() {
                break Knowledge::exactly(frame.possible.least());
            }
            frame.sought = frame.sought.and(frame.possible.up_to(open));
            if frame.sought.is_empty() {
                (frame.sought, frame.next_child) = (Values::of(open.least()), frame.first_child);
            }
            let Some(child) = self.children.get_mut(frame.next_child as usize) else {
                // No child has the least value that was sought, so the position has no greater one.
                let missing = frame.sought.least();
                if missing == LARGE {
                    break Knowledge::exactly(large_mex(
                        &self.children[frame.first_child as usize..],
                        &mut self.values,
                    ));
                }
                frame.possible = frame.possible.up_to(Values::of(missing));
                let lower = frame.possible.without(Values::of(missing));
                (frame.sought, frame.next_child) = (lower, frame.first_child);
                continue;
            };
            if let Some(task) = simplify(child, frame.sought, &self.parts, self.learnt.memo) {
                return self.open(task);
            }
            if child.parts == 0 && child.known < LARGE {
                frame.possible = frame.possible.without(Values::of(child.known));
            }
            frame.next_child += 1;
        };
        self.learnt.add(&frame.state, learnt, self.meter)?;
        self.children.truncate(frame.first_child as usize);
        self.parts.truncate(frame.first_part as usize);
        self.path.pop();
        Ok(())
    }
}

/// The value of a `part` in any form, if the memo has it.
#[inline(never)]
fn value_of<S: Impartial>(game: Game<'_, S>, part: &S, memo: &Memo<S, Knowledge>) -> Option<u32> {
    memo.get(&game.canonical(part.clone()))?.value().ok()
}

/// A question about one part that the memo cannot answer.
struct Task {
    part: usize,
    asked: Values,
    possible: Values,
}

/// Folds known parts into `sum`. `None` once it is valued, or known to have no value `asked`.
#[inline]
fn simplify<S: Impartial>(
    sum: &mut Sum,
    asked: Values,
    parts: &[S],
    memo: &Memo<S, Knowledge>,
) -> Option<Task> {
    while sum.parts > 0 {
        let part = (sum.first_part + sum.parts - 1) as usize;
        match memo.get(&parts[part]).map_or(Err(Values::ALL), Knowledge::value) {
            Ok(value) => (sum.known, sum.parts) = (sum.known ^ value, sum.parts - 1),
            Err(possible) => {
                let asked = if sum.parts == 1 { asked.less(sum.known) } else { Values::ALL };
                return (!possible.and(asked).is_empty()).then_some(Task { part, asked, possible });
            }
        }
    }
    None
}

/// The mex of the `valued` children, where it is known to be [`LARGE`] or more.
fn large_mex(valued: &[Sum], values: &mut Vec<u32>) -> u32 {
    values.clear();
    values.extend(valued.iter().map(|child| child.known));
    values.sort_unstable();
    values.iter().fold(LARGE, |least, &value| least + u32::from(value == least))
}
