//! Solves an acyclic game by depth-first search in post-order: each state after its children.
//!
//! Threads start from different states and share the values. Two that meet repeat some work, and
//! write the same values.

use super::walker::{Solving, Walker, edges};
use crate::Reason;
use crate::store::BudgetedVec;
use crate::table::format::{Entry, TimedValue, ValueKind, Values};

/// At first only this many of a state's children are pushed, and four times as many at each return
/// to it. That keeps both the stack and the number of returns small where states have thousands of
/// moves.
const FIRST_QUOTA: usize = 16;

/// A state that is being valued.
#[derive(Clone, Copy)]
struct Frame {
    state: usize,
    /// The height of the stack below its waiting children.
    height: usize,
    quota: usize,
}

/// Stops with [`Reason::Cycle`] if play can repeat.
pub(super) fn solve(job: &Solving<'_>, values: &Values) -> Result<(), Reason> {
    job.each_state(&|walker, root| {
        if !values.load(root).is_open() || try_to_settle(job.kind, walker, values, root)? {
            return Ok(());
        }
        let mut path = BudgetedVec::<Frame>::new(job.meter.account());
        let mut waiting = BudgetedVec::new(job.meter.account());
        let mut stuck = Some((root, FIRST_QUOTA));
        loop {
            if let Some((state, quota)) = stuck.take() {
                // A path that has entered a cycle repeats, so comparing with one earlier state
                // finds it (Brent).
                if path.len().checked_ilog2().is_some_and(|log| path[(1 << log) - 1].state == state)
                {
                    return Err(Reason::Cycle);
                }
                path.push(Frame { state, height: waiting.len(), quota })?;
                waiting.extend_from_slice(&walker.numbers[..quota.min(walker.numbers.len())])?;
            }
            let Some(&top) = path.last() else { return Ok(()) };
            let (state, quota) = match (waiting.len() > top.height).then(|| waiting.pop()).flatten()
            {
                Some(child) => (child as usize, FIRST_QUOTA),
                None => {
                    path.pop();
                    (top.state, 4 * top.quota)
                }
            };
            if values.load(state).is_open() && !try_to_settle(job.kind, walker, values, state)? {
                stuck = Some((state, quota));
            }
        }
    })
}

/// Solves `state` if all of its children have values. Otherwise it leaves the unsolved ones in the
/// walker.
fn try_to_settle(
    kind: ValueKind,
    walker: &mut Walker<'_>,
    values: &Values,
    state: usize,
) -> Result<bool, Reason> {
    let node = walker.expand(state)?;
    values.prefetch(&walker.numbers);
    let is_open = |&child: &u32| values.load(child as usize).is_open();
    if walker.numbers.iter().any(is_open) {
        walker.numbers.retain(is_open);
        return Ok(false);
    }
    let Walker { numbers, steps, palette, spare, .. } = walker;
    let children = edges(numbers, &steps.labels)
        .filter_map(|(child, label)| Some((values.value(values.load(child), palette)?, label)));
    let worth = match node.ending {
        Some(ending) => ending,
        None if kind == ValueKind::Grundy => {
            mex(children.map(|(child, _)| child), node.moves, spare)
        }
        None => children
            .map(|(child, label)| kind.before(child, label))
            .max()
            .unwrap_or(TimedValue::WORST),
    };
    values.store(state, values.cell_of(Entry::exact(worth), palette)?);
    Ok(true)
}

/// The mex of `count` children, with the length of the longest game from their parent.
fn mex(
    children: impl Iterator<Item = TimedValue>,
    count: usize,
    taken: &mut Vec<u64>,
) -> TimedValue {
    taken.clear();
    taken.resize(count / 64 + 1, 0);
    let mut height = 0;
    for TimedValue { amount, tempo } in children {
        if let Some(word) = taken.get_mut(amount as usize / 64) {
            *word |= 1 << (amount % 64);
        }
        height = height.max(tempo + 1);
    }
    let full = taken.iter().take_while(|&&word| word == u64::MAX).count();
    TimedValue { amount: 64 * full as i64 + i64::from(taken[full].trailing_ones()), tempo: height }
}
