//! Two bits for each state number: seen, and waiting to be visited. All threads flood-fill them
//! together, so a graph traversal needs no queue.

use crate::Reason;
use crate::hardware::prefetch;
use crate::limits::{Meter, WorkerPool};
use crate::store::BudgetedVec;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The longest stack of a thread.
const STACK: usize = 1024;

pub(crate) struct Marks {
    /// The low half of a word marks 32 numbers as met, and the high half marks them as waiting.
    pub(super) words: BudgetedVec<AtomicU64>,
    len: u64,
    met: AtomicU64,
}

/// Visits a number, and lists those that it leads to.
pub(crate) type Visit<'v> = Box<dyn FnMut(u64, &mut Vec<u64>) -> Result<(), Reason> + Send + 'v>;

struct Flooder<'v> {
    visit: Visit<'v>,
    stack: Vec<u64>,
    found: Vec<u64>,
    /// How many more numbers this thread may visit in this pass as soon as it finds them. That
    /// spares a long, thin graph one pass per step, and leaves a wide one to be visited in order.
    haste: usize,
}

impl Marks {
    pub(crate) fn new(len: u64, meter: &Meter<'_>) -> Result<Self, Reason> {
        let words = usize::try_from(len.div_ceil(32)).or(Err(Reason::Memory))?;
        let words = BudgetedVec::filled(words, AtomicU64::default, meter)?;
        Ok(Self { words, len, met: AtomicU64::new(0) })
    }

    /// Makes room for the numbers below `len`.
    pub(crate) fn lengthen(&mut self, len: u64) -> Result<(), Reason> {
        self.len = self.len.max(len);
        self.words.get_or_pad((len.saturating_sub(1) / 32) as usize, AtomicU64::default).map(drop)
    }

    /// How many numbers have been met.
    pub(crate) fn count(&self) -> u64 {
        self.met.load(Relaxed)
    }

    /// Marks a number that is below the length as met, and perhaps as waiting.
    pub(crate) fn add(&mut self, number: u64, is_waiting: bool) {
        let (word, bit) = (self.words[number as usize / 32].get_mut(), 1 << (number % 32));
        *self.met.get_mut() += u64::from(*word & bit == 0);
        *word |= bit | if is_waiting { bit << 32 } else { 0 };
    }

    /// Visits every waiting number, and all that they lead to. With `ends_when_full`, it ends as soon
    /// as every number has been met. Each thread gets one of the `visits`.
    pub(crate) fn flood(
        &self,
        visits: Vec<Visit<'_>>,
        ends_when_full: bool,
        pool: &WorkerPool,
    ) -> Result<(), Reason> {
        let flooder = |visit| Flooder { visit, stack: Vec::new(), found: Vec::new(), haste: 0 };
        let mut flooders: Vec<Flooder<'_>> = visits.into_iter().map(flooder).collect();
        let has_waiting = AtomicBool::new(true);
        while has_waiting.swap(false, Relaxed) {
            flooders.iter_mut().for_each(|flooder| flooder.haste = self.words.len() / 16 + 64);
            pool.in_chunks(&mut flooders, self.words.len(), &|flooder, words| {
                if ends_when_full && self.count() == self.len {
                    return Ok(());
                }
                self.flood_from(words, flooder, &has_waiting)
            })?;
        }
        Ok(())
    }

    fn flood_from(
        &self,
        words: Range<usize>,
        Flooder { visit, stack, found, haste }: &mut Flooder<'_>,
        has_waiting: &AtomicBool,
    ) -> Result<(), Reason> {
        let (mut met, mut has_left_some) = (0, false);
        for at in words.filter(|&at| self.words[at].load(Relaxed) >> 32 != 0) {
            let mut waiting = self.words[at].fetch_and(u32::MAX.into(), Relaxed) >> 32;
            while waiting != 0 {
                stack.push(32 * at as u64 + u64::from(waiting.trailing_zeros()));
                waiting &= waiting - 1;
            }
            while let Some(number) = stack.pop() {
                found.clear();
                visit(number, found)?;
                for &next in &*found {
                    prefetch(self.words.as_ptr().wrapping_add((next / 32) as usize));
                }
                for &next in &*found {
                    if next >= self.len {
                        return Err(Reason::Packing);
                    }
                    let (word, bit) = (&self.words[next as usize / 32], 1 << (next % 32));
                    if word.load(Relaxed) & bit != 0 || word.fetch_or(bit, Relaxed) & bit != 0 {
                        continue;
                    }
                    met += 1;
                    if *haste > 0 && stack.len() < STACK {
                        *haste -= 1;
                        stack.push(next);
                    } else {
                        word.fetch_or(bit << 32, Relaxed);
                        has_left_some = true;
                    }
                }
            }
        }
        self.met.fetch_add(met, Relaxed);
        has_waiting.fetch_or(has_left_some, Relaxed);
        Ok(())
    }
}
