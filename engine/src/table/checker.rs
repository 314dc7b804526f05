//! The checker of tables and proofs.
//!
//! It walks from the starts through the states that have entries, and checks one rule: an entry may
//! claim no more than follows from the entries of the state's children. A child with no entry
//! counts as unknown. A win or a solution is one move longer than the one that it rests on, so
//! entries that form a cycle cannot support each other. An endgame table has no distances, so it is
//! checked to have no cycle.
//!
//! It calls the literal rules, `canonical` if the table is merged, and `banked` for an endgame table.
//! A packing or a rank is not trusted: a key counts for a state only if it gives that state back.

use super::Tabulation;
use crate::limits::{Meter, WorkerPool};
use crate::store::BudgetedVec;
use crate::table::format::{
    Entries, Entry, KeyCursor, KeyList, Marks, TimedValue, ValueKind, Visit,
};
use crate::view::{Ending, State, View};
use crate::{Reason, Stop};
use std::fmt::Debug;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// This many of the states that `canonical` replaces are also checked against their own moves.
const SPOT_CHECKS: u64 = 100_000;

/// The result of a successful check.
pub(crate) struct Checked {
    /// The entry of each start.
    pub(crate) starts: Vec<Entry>,
    /// Whether `canonical` replaced any state during the check.
    pub(crate) has_merged: bool,
}

/// Checks every one of the `entries` under the rules of `game`. If the table `is_whole`, every state
/// must have an exact entry.
///
/// If `cases` is given, those have the same rules, and their starts must lead to every entry.
pub(crate) fn check(
    game: Tabulation<'_>,
    (entries, is_whole): (&Entries, bool),
    cases: Option<&[Tabulation<'_>]>,
    meter: &Meter<'_>,
) -> Result<Checked, Stop> {
    let checker = Checker { entries, kind: game.kind, is_whole, merges: AtomicU64::new(0) };
    let is_endgame = game.kind.endgame_size().is_some();
    let cases = cases.filter(|_| !is_endgame);
    // For each entry of an endgame table, the moves that lead to it.
    let parents =
        BudgetedVec::filled(if is_endgame { entries.len() } else { 0 }, AtomicU32::default, meter)?;
    let parents = &*parents;
    let (mut marks, mut first) = (Marks::new(entries.len() as u64, meter)?, Scratch::default());
    let mut starts = Vec::new();
    for case in cases.unwrap_or_default() {
        let view = case.game.view();
        for index in 0..case.facts().starts {
            meter.check_step(starts.len())?;
            starts.push(checker.entry_of(&State::start(&*view, index), &mut first, true)?);
        }
    }
    first.found.iter().for_each(|&number| marks.add(number, true));
    if cases.is_none() {
        (0..entries.len() as u64).for_each(|number| marks.add(number, true));
    }
    let (pool, fault, checker) = (WorkerPool::new(meter), &OnceLock::new(), &checker);
    let visit = || -> Visit<'_> {
        let (view, mut nodes, mut scratch) =
            (game.game.view(), meter.node_counter(), Scratch::default());
        Box::new(move |number, found| {
            nodes.tick()?;
            let checked = checker.check_entry(&*view, number as usize, &mut scratch);
            let children = scratch.found.iter().filter_map(|&child| parents.get(child as usize));
            children.for_each(|count| _ = count.fetch_add(1, Relaxed));
            found.append(&mut scratch.found);
            checked.map_err(|stop| fault.get_or_init(|| stop).reason())
        })
    };
    let flooded =
        marks.flood(std::iter::repeat_with(visit).take(pool.size()).collect(), false, &pool);
    flooded.map_err(|reason| fault.get().cloned().unwrap_or(reason.into()))?;
    let (all, strays) = (entries.len(), entries.len() as u64 - marks.count());
    if strays > 0 {
        let why = format!("the starts do not lead to {strays} of its {all} entries");
        return Err(Stop::explained(Reason::FalseTable, why));
    }
    checker.refuse_cycles(&*game.game.view(), parents, meter)?;
    Ok(Checked { starts, has_merged: checker.merges.load(Relaxed) > 0 })
}

struct Checker<'c> {
    entries: &'c Entries,
    kind: ValueKind,
    is_whole: bool,
    /// How often `canonical` has replaced a state.
    merges: AtomicU64,
}

/// One thread's scratch lists.
#[derive(Default)]
struct Scratch {
    cursor: KeyCursor,
    key: KeyList,
    /// The numbers of the entries that have been looked at, and so must be checked in turn.
    found: Vec<u64>,
}

impl Checker<'_> {
    fn check_entry(
        &self,
        view: &dyn View,
        number: usize,
        scratch: &mut Scratch,
    ) -> Result<(), Stop> {
        let state = State::of_key(view, self.entries.index.key(number, &mut scratch.cursor))?;
        let derived = self.derive(&state, scratch, true)?;
        judge(self.kind, self.is_whole, &state, self.entries.entry(number), derived)
    }

    /// Removes entries that have no `parents` left, as Kahn's algorithm does. A cycle is never removed.
    fn refuse_cycles(
        &self,
        view: &dyn View,
        parents: &[AtomicU32],
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        let (mut free, mut scratch) = (BudgetedVec::new(meter.account()), Scratch::default());
        let mut nodes = meter.node_counter();
        let state_of = |number: usize, cursor: &mut KeyCursor| {
            State::of_key(view, self.entries.index.key(number, cursor))
        };
        (0..parents.len())
            .filter(|&number| parents[number].load(Relaxed) == 0)
            .try_for_each(|number| free.push(number as u32))?;
        while let Some(number) = free.pop() {
            nodes.tick()?;
            self.derive(&state_of(number as usize, &mut scratch.cursor)?, &mut scratch, true)?;
            for child in scratch.found.drain(..) {
                if parents[child as usize].fetch_sub(1, Relaxed) == 1 {
                    free.push(child as u32)?;
                }
            }
        }
        match parents.iter().position(|count| count.load(Relaxed) > 0) {
            Some(number) => {
                Err(unsound(&state_of(number, &mut scratch.cursor)?, "follows a cycle of moves"))
            }
            None => Ok(()),
        }
    }

    /// The bounds for `state` that follow from the rules and from its children's entries.
    fn derive(
        &self,
        state: &State<'_>,
        scratch: &mut Scratch,
        is_strict: bool,
    ) -> Result<Entry, Stop> {
        let mut children = Vec::with_capacity(state.move_count()?);
        for mv in state.moves()? {
            children.push((self.entry_of(&state.after(mv), scratch, is_strict)?, state.label(mv)));
        }
        Ok(bounds_from(self.kind, state.ending()?, &children))
    }

    /// The entry for `state`. A missing entry is an error only if the check `is_strict`.
    fn entry_of(
        &self,
        state: &State<'_>,
        scratch: &mut Scratch,
        is_strict: bool,
    ) -> Result<Entry, Stop> {
        scratch.key.clear();
        let keyed = state.push_key(&mut scratch.key)?;
        let number = match self.entries.index.number_of(scratch.key.get(0)) {
            Some(_) if !keyed.is_own => {
                return Err(unsound(&state.canonical(), "has the key of another"));
            }
            Some(number) => number,
            None if self.is_whole && is_strict => {
                return Err(unsound(&state.canonical(), "has no entry"));
            }
            None => return Ok(self.kind.unknown()),
        };
        let entry = self.entries.entry(number).plus(keyed.lead);
        if is_strict {
            scratch.found.push(number as u64);
            if keyed.is_merged && is_due(&self.merges) {
                spot_check(self.kind, state, entry, self.derive(state, scratch, false)?)?;
            }
        }
        Ok(entry)
    }
}

/// The bounds of a state whose moves lead to these entries, each with the move's label.
pub(crate) fn bounds_from(
    kind: ValueKind,
    Ending { is_goal, score }: Ending,
    children: &[(Entry, u32)],
) -> Entry {
    if is_goal {
        return Entry::exact(TimedValue::ZERO);
    }
    if let Some(score) = score {
        return Entry::exact(kind.ending(score));
    }
    if kind != ValueKind::Grundy {
        let moves = children.iter().map(|&(child, label)| kind.entry_before(child, label));
        return Entry::best_of(moves);
    }
    if children.iter().any(|(child, _)| !child.is_exact()) {
        return kind.unknown();
    }
    let mut values: Vec<i64> = children.iter().map(|(child, _)| child.low.amount).collect();
    values.sort_unstable();
    let mex = values.iter().fold(0, |mex, &value| mex + i64::from(value == mex));
    let height = children.iter().map(|(child, _)| child.low.tempo + 1).max().unwrap_or(0);
    Entry::exact(TimedValue { amount: mex, tempo: height })
}

/// Checks that an entry claims no more than its children's entries imply.
pub(crate) fn judge(
    kind: ValueKind,
    is_whole: bool,
    state: &dyn Debug,
    entry: Entry,
    derived: Entry,
) -> Result<(), Stop> {
    let follows = entry.low <= derived.low && derived.high <= entry.high;
    // An infinite value does not change from move to move, so it could justify itself through a
    // cycle.
    let is_finite = entry.low != TimedValue::BEST
        && (entry.high != TimedValue::WORST || kind == ValueKind::Cost);
    if follows && is_finite && (entry.is_exact() || !is_whole) {
        return Ok(());
    }
    Err(unsound(state, &mismatch(kind, entry, derived)))
}

/// Counts a merge. Returns true if it is early enough to get a spot check.
fn is_due(merges: &AtomicU64) -> bool {
    merges.load(Relaxed) < SPOT_CHECKS && merges.fetch_add(1, Relaxed) < SPOT_CHECKS
}

/// The moves of a state must not contradict the `entry` of its canonical form.
fn spot_check(
    kind: ValueKind,
    state: &dyn Debug,
    entry: Entry,
    derived: Entry,
) -> Result<(), Stop> {
    if entry.low.amount <= derived.high.amount && derived.low.amount <= entry.high.amount {
        return Ok(());
    }
    let hooks = kind.endgame_size().map_or("`canonical`", |_| "`canonical` or `banked`");
    Err(unsound(state, &format!("{}; {hooks} may be wrong", mismatch(kind, entry, derived))))
}

fn mismatch(kind: ValueKind, entry: Entry, derived: Entry) -> String {
    format!(
        "is entered as \"{}\", but its moves give \"{}\"",
        kind.describe(entry),
        kind.describe(derived)
    )
}

fn unsound(state: &dyn Debug, fault: &str) -> Stop {
    Stop::explained(Reason::FalseTable, format!("the state {state:?} {fault}"))
}
