//! Checks an answer from a saved table along its best line.
//!
//! Each entry on the line must follow from the entries of its children, by the rule of the full
//! checker, and the line must end as the literal rules say. That costs a few look-ups a move.

use super::space::{Explorer, Space, Steps};
use crate::Stop;
use crate::limits::Meter;
use crate::store::table::{Entry, KeySet, StateKey, TableFile, ValueKind, Worth};
use crate::verify::table::{bounds_from, judge};
use std::fmt;

/// Shows the state that has a key, for a message.
pub(super) type Show<'s> = dyn Fn(StateKey<'_>, &mut fmt::Formatter<'_>) -> fmt::Result + 's;

pub(super) struct LineCheck<'c> {
    explorer: Box<dyn Explorer + 'c>,
    kind: ValueKind,
    file: &'c TableFile,
    part: usize,
    show: &'c Show<'c>,
    meter: &'c Meter<'c>,
    /// The states on all lines so far. A line ends where it meets one, so many starts stay cheap.
    seen: KeySet,
    steps: Steps,
    children: Vec<(Entry, u32)>,
}

struct Shown<'s>(StateKey<'s>, &'s Show<'s>);

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.1)(self.0, f)
    }
}

impl<'c> LineCheck<'c> {
    pub(super) fn new(
        space: &'c dyn Space,
        (file, part): (&'c TableFile, usize),
        show: &'c Show<'c>,
        meter: &'c Meter<'c>,
    ) -> Self {
        let (explorer, kind, seen) = (space.explorer(), space.facts().kind, KeySet::new(meter));
        let (steps, children) = Default::default();
        Self { explorer, kind, file, part, show, meter, seen, steps, children }
    }

    /// Checks the best line from `start`. Returns false if the table has no entry for that state.
    pub(super) fn check_from(&mut self, start: StateKey<'_>) -> Result<bool, Stop> {
        let Self { kind, file, part, meter, .. } = *self;
        let Some(mut entry) = file.find(part, start)? else { return Ok(false) };
        let mut next = self.seen.len();
        self.seen.intern(start, meter)?;
        while next < self.seen.len() {
            meter.check_move(next)?;
            let key = self.seen.key(next);
            let ending = self.explorer.open(key, Some(&mut self.steps))?.ending;
            self.children.clear();
            for (child, &label) in self.steps.keys.iter().zip(&self.steps.labels) {
                self.children.push((file.find(part, child)?.unwrap_or(kind.unknown()), label));
            }
            let derived =
                ending.map_or_else(|| bounds_from(kind, false, None, &self.children), Entry::exact);
            judge(kind, false, &Shown(key, self.show), entry, derived)?;
            next += 1;
            if let Some(best) = self.best_child().filter(|_| ending.is_none()) {
                entry = self.children[best].0;
                self.seen.intern(self.steps.keys.get(best), meter)?;
            }
        }
        Ok(true)
    }

    /// The index of the first best move that has an entry. A puzzle with no solution has none.
    fn best_child(&self) -> Option<usize> {
        let kind = self.kind;
        let known = self.children.iter().enumerate().filter(|(_, child)| child.0 != kind.unknown());
        if kind == ValueKind::Grundy {
            return known.min_by_key(|(_, child)| child.0.low.amount).map(|(index, _)| index);
        }
        let moves = known.map(|(index, &(child, label))| (index, kind.entry_before(child, label)));
        let (best, entry) = moves.rev().max_by_key(|&(_, entry)| entry)?;
        (kind != ValueKind::Cost || entry.low != Worth::WORST).then_some(best)
    }
}
