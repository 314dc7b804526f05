//! Grundy values heap by heap, by the sparse-space method of rare and common values (Gangolli and
//! Plambeck, "A note on periodicity in some octal games", 1989).
//!
//! For many octal games there is a mask under which nearly all values have odd parity. Call those
//! common, and the others rare. Two common heaps add up to a rare value, so the few splits with a
//! rare heap give every common option, and with them the least missing common value. That is the
//! answer as soon as all rare values below it have turned up, which they mostly do within the
//! first few splits. Any mask gives the right values; a good one makes the work linear.

use super::rule::{Function, HeapRule, Kind};
use crate::limits::Meter;
use crate::store::BudgetedVec;
use crate::{Reason, Stop};

/// How many splits are tried between two checks of which values are still missing.
const STRIDE: usize = 16;

pub(super) struct Builder<'a> {
    rule: &'a HeapRule,
    meter: &'a Meter<'a>,
    pub(super) values: BudgetedVec<u32>,
    /// A power of two above every value, and so above every XOR of values.
    ceiling: usize,
    mask: u32,
    /// The heaps with rare values, and those values.
    rare: BudgetedVec<(usize, u32)>,
    next_mask_at: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn new(rule: &'a HeapRule, meter: &'a Meter<'a>) -> Self {
        let (values, rare) = (BudgetedVec::new(meter.account()), BudgetedVec::new(meter.account()));
        Self { rule, meter, values, ceiling: 1, mask: 0, rare, next_mask_at: 64 }
    }

    pub(super) fn extend_to(&mut self, len: usize) -> Result<(), Stop> {
        let splits = !self.rule.takes[2].is_empty();
        if splits && self.values.len() >= self.next_mask_at {
            self.choose_mask()?;
        }
        let (mut counter, mut stamps) = (self.meter.node_counter(), Stamps::default());
        let common =
            (0..64).filter(|&value| self.is_common(value)).fold(0, |bits, value| bits | 1 << value);
        for heap in self.values.len()..len {
            counter.tick()?;
            let value = if let Kind::Function(function) = &self.rule.kind {
                self.value_by(function, heap, stamps.restart(self.ceiling, 0))?
            } else if self.ceiling < 64 {
                self.value_of(heap, &mut Bits { seen: 0, common })
            } else {
                self.value_of(heap, stamps.restart(self.ceiling, self.mask))
            };
            self.values.push(value)?;
            self.ceiling = self.ceiling.max((value as usize + 1).next_power_of_two());
            if splits && heap > 0 && !self.is_common(value) {
                self.rare.push((heap, value))?;
            }
        }
        Ok(())
    }

    fn is_common(&self, value: u32) -> bool {
        is_common(value, self.mask)
    }

    fn value_by(
        &self,
        function: &Function,
        heap: usize,
        options: &mut Stamps,
    ) -> Result<u32, Stop> {
        let size = heap as u64;
        for (one, other) in function.options(size) {
            if one.max(other) >= size || one + other > size {
                let why = format!("a move on a heap of {heap} cannot leave {one} and {other}");
                return Err(Stop::explained(Reason::UnsoundHook, why));
            }
            options.add(self.values[one as usize] ^ self.values[other as usize]);
        }
        Ok(options.mex())
    }

    #[inline]
    fn value_of(&self, heap: usize, options: &mut impl Options) -> u32 {
        let ([whole, single, split], values) = (&self.rule.takes, &*self.values);
        if whole.last() >= Some(&heap) && whole.binary_search(&heap).is_ok() {
            options.add(0);
        }
        for &taken in single.iter().take_while(|&&taken| taken < heap) {
            options.add(values[heap - taken]);
        }
        let rests = || split.iter().filter(|&&taken| taken + 2 <= heap).map(|&taken| heap - taken);
        let is_unequal = self.rule.kind == Kind::Grundy;
        for rest in rests() {
            let fitting =
                self.rare.iter().rposition(|&(rare, _)| rare < rest).map_or(0, |last| last + 1);
            let mut rare = [&self.rare[..fitting], &[]];
            if is_unequal
                && let Ok(half) = rare[0].binary_search_by_key(&rest, |&(rare, _)| 2 * rare)
            {
                rare = [&rare[0][..half], &rare[0][half + 1..]];
            }
            for rare in rare {
                rare.iter().for_each(|&(rare, value)| options.add(value ^ values[rest - rare]));
            }
        }
        let candidate = options.common_mex();
        // The splits of one size take turns, since some values come from only one kind of move.
        for from in (1..=if split.is_empty() { 0 } else { heap / 2 }).step_by(STRIDE) {
            if options.mex() >= candidate {
                break;
            }
            for rest in rests().filter(|rest| from <= rest / 2) {
                // Going past the middle only repeats splits, unless the middle one is barred.
                let end = if is_unequal { rest.div_ceil(2) } else { rest };
                if from + STRIDE <= end {
                    let small = &values[from..from + STRIDE];
                    let large = &values[rest + 1 - from - STRIDE..=rest - from];
                    (0..STRIDE).for_each(|at| options.add(small[at] ^ large[STRIDE - 1 - at]));
                } else {
                    (from..end).for_each(|small| options.add(values[small] ^ values[rest - small]));
                }
            }
        }
        options.mex()
    }

    /// Picks the mask with the fewest rare heaps, by a Walsh-Hadamard transform of the counts.
    fn choose_mask(&mut self) -> Result<(), Reason> {
        let mut excess = vec![0_i64; self.ceiling];
        self.values.iter().for_each(|&value| excess[value as usize] += 1);
        for bit in (0..self.ceiling.ilog2()).map(|bit| 1 << bit) {
            for low in (0..self.ceiling).filter(|low| low & bit == 0) {
                let (even, odd) = (excess[low], excess[low | bit]);
                (excess[low], excess[low | bit]) = (even + odd, even - odd);
            }
        }
        self.mask = (0..self.ceiling).min_by_key(|&mask| excess[mask]).unwrap_or(0) as u32;
        self.rare.clear();
        for (heap, &value) in self.values.iter().enumerate().skip(1) {
            if !is_common(value, self.mask) {
                self.rare.push((heap, value))?;
            }
        }
        self.next_mask_at = 2 * self.values.len();
        Ok(())
    }
}

#[inline]
fn is_common(value: u32, mask: u32) -> bool {
    (value & mask).count_ones() % 2 == 1
}

/// The values that one heap can move to.
trait Options {
    fn add(&mut self, value: u32);
    /// The least value that is missing.
    fn mex(&mut self) -> u32;
    /// The least common value that is missing, or else one above every option.
    fn common_mex(&self) -> u32;
}

/// Options below 64, in a register.
struct Bits {
    seen: u64,
    common: u64,
}

impl Options for Bits {
    #[inline]
    fn add(&mut self, value: u32) {
        self.seen |= 1 << (value % 64);
    }

    #[inline]
    fn mex(&mut self) -> u32 {
        self.seen.trailing_ones()
    }

    #[inline]
    fn common_mex(&self) -> u32 {
        (self.common & !self.seen).trailing_zeros()
    }
}

/// Options of any size, each marked with the turn in which it was last seen.
#[derive(Default)]
struct Stamps {
    seen: Vec<usize>,
    turn: usize,
    mask: u32,
    least: usize,
}

impl Stamps {
    fn restart(&mut self, ceiling: usize, mask: u32) -> &mut Self {
        self.seen.resize(ceiling + 1, 0);
        (self.turn, self.mask, self.least) = (self.turn + 1, mask, 0);
        self
    }
}

impl Options for Stamps {
    #[inline]
    fn add(&mut self, value: u32) {
        self.seen[value as usize] = self.turn;
    }

    #[inline]
    fn mex(&mut self) -> u32 {
        while self.seen[self.least] == self.turn {
            self.least += 1;
        }
        self.least as u32
    }

    fn common_mex(&self) -> u32 {
        let missing =
            |&value: &u32| self.seen[value as usize] != self.turn && is_common(value, self.mask);
        (0..self.seen.len() as u32).find(missing).unwrap_or(u32::MAX)
    }
}
