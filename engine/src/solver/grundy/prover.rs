//! Proves or refutes one value at a time, instead of valuing every child (Lemoine and Viennot).
//!
//! One child of value n refutes n. The least value that no child has is the position's. To ask
//! whether a sum has value n, its easy parts are valued, and the hardest is only asked whether it
//! makes up the difference. A frame returns nothing: what it learnt is in the memo.

use crate::limits::{Meter, Ticker};
use crate::solver::cycle::CycleWatch;
use crate::solver::line::legal;
use crate::table::{Memo, Store};
use crate::{Impartial, List, Moves, Reason, Stop};

/// Values from this one up are not tried in turn, which would be cubic. All children are valued.
const LARGE: u32 = 16;
/// As a question: what is the value?
const ANY: u32 = u32::MAX;

/// What is known of a position, in one word: its value, or which small values it does not have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Knowledge(u32);

impl Knowledge {
    const EXACT: u32 = 1 << 31;

    #[inline]
    fn value(self) -> Option<u32> {
        (self.0 >= Self::EXACT).then(|| self.0 - Self::EXACT)
    }

    #[inline]
    fn refutes(self, value: u32) -> bool {
        value < LARGE && self.0 >> value & 1 == 1
    }

    #[inline]
    fn refute(&mut self, value: u32) {
        self.0 |= u32::from(value < LARGE) << (value % LARGE);
    }
}

/// A position as the XOR of a number and some parts of unknown value, the hardest first.
#[derive(Clone, Copy)]
struct Sum {
    known: u32,
    first_part: u32,
    parts: u32,
    difficulty: u32,
}

struct Frame<S> {
    state: S,
    /// The value asked about, or [`ANY`].
    question: u32,
    refuted: Knowledge,
    /// The value for which a child is being sought.
    trying: u32,
    first_child: u32,
    next_child: u32,
    first_part: u32,
}

pub(crate) struct Prover<'a, S: Impartial> {
    rules: &'a S::Rules,
    memo: &'a mut Memo<S, Knowledge>,
    pub(crate) meter: &'a Meter<'a>,
    ticker: Ticker<'a>,
    path: Store<Frame<S>>,
    children: Store<Sum>,
    parts: Store<S>,
    moves: Moves<S::Move>,
    components: List<S>,
    values: Vec<u32>,
    watch: CycleWatch,
}

impl<'a, S: Impartial> Prover<'a, S> {
    pub(super) fn new(
        rules: &'a S::Rules,
        memo: &'a mut Memo<S, Knowledge>,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            rules,
            memo,
            meter,
            ticker: meter.ticker(),
            path: Store::new(meter.account()),
            children: Store::new(meter.account()),
            parts: Store::new(meter.account()),
            moves: Moves::new(),
            components: List::new(),
            values: Vec::new(),
            watch: CycleWatch::new(),
        }
    }

    pub(crate) fn value(&mut self, state: &S) -> Result<u64, Stop> {
        Ok(self.settle(state, ANY)?.known.into())
    }

    pub(crate) fn is_lost(&mut self, state: &S) -> Result<bool, Stop> {
        self.meter.check()?;
        self.settle(state, 0).map(|sum| sum.parts == 0 && sum.known == 0)
    }

    /// Searches until `state` is valued, or is known not to have the value `question`.
    fn settle(&mut self, state: &S, question: u32) -> Result<Sum, Stop> {
        self.parts.clear();
        let mut sum = self.split(state.clone())?;
        while let Some(part) = simplify(&mut sum, question, &self.parts, self.memo) {
            self.open(part)?;
            while !self.path.is_empty() {
                self.step()?;
            }
        }
        Ok(sum)
    }

    /// Breaks `state` into parts, and folds in those whose values are known.
    #[inline]
    fn split(&mut self, state: S) -> Result<Sum, Reason> {
        let (rules, first) = (self.rules, self.parts.len());
        self.components.clear();
        state.components(rules, &mut self.components);
        let mut known = 0;
        for part in self.components.iter() {
            let part = part.clone().canonical(rules);
            if let Some(value) = self.memo.get(&part).and_then(Knowledge::value) {
                known ^= value;
            } else if let Some(twin) = self.parts[first..].iter().position(|other| *other == part) {
                // Equal parts cancel.
                self.parts[first + twin..].rotate_left(1);
                self.parts.pop();
            } else {
                self.parts.push(part)?;
            }
        }
        let first_part = u32::try_from(first).map_err(|_| Reason::Memory)?;
        let parts = &mut self.parts[first..];
        parts.sort_unstable_by_key(|part| std::cmp::Reverse(part.difficulty(rules)));
        let difficulty =
            parts.iter().map(|part| part.difficulty(rules)).fold(0, u32::saturating_add);
        Ok(Sum { known, first_part, parts: parts.len() as u32, difficulty })
    }

    /// Starts on a question about one part.
    fn open(&mut self, Task { part, question, refuted }: Task) -> Result<(), Stop> {
        self.ticker.tick()?;
        let (rules, state) = (self.rules, self.parts[part].clone());
        let (first_child, first_part) = (self.children.len() as u32, self.parts.len() as u32);
        let mut frame = Frame {
            state,
            question,
            refuted,
            trying: 0,
            first_child,
            next_child: first_child,
            first_part,
        };
        for index in 0..legal(&frame.state, rules, &mut self.moves).len() {
            let child = self.split(frame.state.apply(rules, self.moves[index]))?;
            if child.parts == 0 {
                frame.refuted.refute(child.known);
                if frame.refuted.refutes(question) {
                    break;
                }
            }
            if child.parts > 0 || child.known >= LARGE {
                self.children.push(child)?;
            }
        }
        let children = &mut self.children[first_child as usize..];
        children.sort_unstable_by_key(|child| (child.difficulty, child.first_part));
        self.path.push(frame)?;
        self.watch.check(&self.path, |frame| &frame.state, self.meter)
    }

    /// Works on the top frame until it is done or needs a new frame.
    fn step(&mut self) -> Result<(), Stop> {
        let Some(frame) = self.path.last_mut() else { return Ok(()) };
        let learnt = loop {
            if frame.refuted.refutes(frame.question) {
                break frame.refuted;
            }
            if frame.refuted.refutes(frame.trying) {
                (frame.trying, frame.next_child) =
                    (frame.refuted.0.trailing_ones(), frame.first_child);
            }
            let Some(child) = self.children.get_mut(frame.next_child as usize) else {
                let valued = &self.children[frame.first_child as usize..];
                let value = match frame.trying {
                    LARGE => least_missing(valued, &mut self.values),
                    small => small,
                };
                break Knowledge(value | Knowledge::EXACT);
            };
            let question = if frame.trying < LARGE { frame.trying } else { ANY };
            if let Some(task) = simplify(child, question, &self.parts, self.memo) {
                return self.open(task);
            }
            if child.parts == 0 {
                frame.refuted.refute(child.known);
            }
            frame.next_child += 1;
        };
        self.memo.set(&frame.state, learnt)?;
        self.children.truncate(frame.first_child as usize);
        self.parts.truncate(frame.first_part as usize);
        self.path.pop();
        Ok(())
    }
}

/// A question about one part that the memo cannot answer.
struct Task {
    part: usize,
    question: u32,
    refuted: Knowledge,
}

/// Folds known parts into `sum`. `None` once it is valued, or known not to be `question`.
#[inline]
fn simplify<S: Impartial>(
    sum: &mut Sum,
    question: u32,
    parts: &[S],
    memo: &Memo<S, Knowledge>,
) -> Option<Task> {
    while sum.parts > 0 {
        let part = (sum.first_part + sum.parts - 1) as usize;
        let knowledge = memo.get(&parts[part]).unwrap_or_default();
        let Some(value) = knowledge.value() else {
            let question =
                if sum.parts == 1 && question != ANY { question ^ sum.known } else { ANY };
            return (!knowledge.refutes(question)).then_some(Task {
                part,
                question,
                refuted: knowledge,
            });
        };
        sum.known ^= value;
        sum.parts -= 1;
    }
    None
}

/// The least value from [`LARGE`] up that none of the `valued` children has.
fn least_missing(valued: &[Sum], values: &mut Vec<u32>) -> u32 {
    values.clear();
    values.extend(valued.iter().map(|child| child.known));
    values.sort_unstable();
    values.iter().fold(LARGE, |least, &value| least + u32::from(value == least))
}
