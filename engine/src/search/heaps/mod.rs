//! Heap games: Nim, subtraction games, octal games, Grundy's game and rules of your own (Guy and
//! Smith, "The G-values of various games", 1956).
//!
//! The Grundy values of single heaps are worked out in order, each as the mex of its options. Once
//! they have repeated for long enough, a theorem proves that they repeat for ever.
//!
//! ```
//! use gamesearch::Limits;
//! use gamesearch::heaps::{HeapRule, sequence};
//!
//! let kayles: HeapRule = "0.77".parse()?;
//! let values = sequence(&kayles, u64::MAX, &Limits::new()).into_outcome()?;
//! assert_eq!((values.period(), values.preperiod()), (Some(12), Some(71)));
//! assert_eq!(values.value(1_000_000_000_000), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `rule` parses a rule and lists its moves. `values` computes the Grundy values heap by heap.
// `period` proves that they are periodic.
mod period;
mod rule;
mod values;

pub use rule::{BadRule, Cut, HeapRule};

use crate::limits::Meter;
use crate::store::BudgetedVec;
use crate::{Known, Limits, Report};
use period::Period;
use values::Builder;

const LISTED_IN_FULL: u64 = 2_000_000;

/// The Grundy values of single heaps under one rule.
#[derive(Debug)]
pub struct Sequence {
    rule: HeapRule,
    values: BudgetedVec<u32>,
    period: Option<Period>,
}

/// Finds the values of the heaps from 0 to `up_to`. It ends early once a period is proved.
pub fn sequence(rule: &HeapRule, up_to: u64, limits: &Limits) -> Report<Sequence> {
    Meter::run(limits, |meter| {
        let (mut builder, mut period) = (Builder::new(rule, meter), None);
        let wanted = if rule.is_nim() { 0 } else { up_to.saturating_add(1) };
        while period.is_none() && (builder.values.len() as u64) < wanted {
            let len = builder.values.len() as u64;
            meter.prove(Known::HeapsBelow(len));
            builder.extend_to(wanted.min(len + len / 4 + 64) as usize)?;
            period = Period::prove(rule, &builder.values, meter)?;
        }
        Ok(Sequence { rule: rule.clone(), values: builder.values, period })
    })
}

impl Sequence {
    /// The value of a heap, or `None` if it lies beyond the computed values and no period is
    /// proved.
    pub fn value(&self, heap: u64) -> Option<u64> {
        let index = match self.period {
            _ if self.rule.is_nim() => return Some(heap),
            Some(Period { start, length }) if heap >= start => start + (heap - start) % length,
            _ => heap,
        };
        self.values.get(usize::try_from(index).ok()?).map(|&value| value.into())
    }

    /// The least period, if the periodicity theorem proves it from the computed values.
    pub fn period(&self) -> Option<u64> {
        self.period.map(|period| period.length)
    }

    /// The least heap from which the values repeat, if the period is proved.
    pub fn preperiod(&self) -> Option<u64> {
        self.period.map(|period| period.start)
    }

    /// The moves that turn `heap` into heaps whose values XOR to `target`. Of a heap over two
    /// million, splits that repeat an earlier one, shifted by the period, are left out.
    pub fn cuts_to(&self, heap: u64, target: u64) -> impl Iterator<Item = Cut> {
        let in_nim =
            (self.rule.is_nim() && target < heap).then(|| Cut::new(heap - target, target, 0));
        let leads_there = move |cut: &Cut| {
            let (large, small) = cut.left();
            self.value(large)
                .zip(self.value(small))
                .is_some_and(|(one, other)| one ^ other == target)
        };
        // Every split has the value of one whose smaller heap lies within the first period.
        let narrow = self.period.map_or(heap, |period| period.start + period.length);
        let goes_on = heap <= LISTED_IN_FULL
            && narrow < heap
            && self.rule.cuts_up_to(heap, narrow).any(|cut| cut.left().1 > 0 && leads_there(&cut));
        let widest = if goes_on { heap } else { narrow };
        self.rule.cuts_up_to(heap, widest).filter(leads_there).chain(in_nim)
    }
}
