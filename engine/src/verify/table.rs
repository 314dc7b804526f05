//! The checker of tables and proofs.
//!
//! It walks from the starts through the states that have entries, and holds each entry to one rule:
//! it may say no more than follows from the entries of the state's children. A child with no entry
//! counts as unknown. A win or a solution is one move longer than the one that it rests on, so
//! entries that form a cycle cannot support each other.
//!
//! It calls the literal rules, and `canonical` if the table is merged. A packing or a rank is not
//! trusted: a key counts for a state only if it gives that state back.

use crate::game::{Packer, Referee};
use crate::limits::{Meter, WorkerPool};
use crate::store::table::{Entries, Entry, KeyCursor, KeyList, Marks, ValueKind, Visit, Worth};
use crate::{GameState, Reason, Stop};
use std::fmt::Debug;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// So many of the states that `canonical` replaces are also held against their own moves.
const SPOT_CHECKS: u64 = 100_000;

pub(crate) struct Checker<'c, S: GameState> {
    pub(crate) referee: Referee<'c, S>,
    pub(crate) packer: Packer<'c, S>,
    pub(crate) is_vast: fn(&S::Rules, &S) -> bool,
    pub(crate) entries: &'c Entries,
    pub(crate) kind: ValueKind,
    pub(crate) is_merged: bool,
    /// Whether every state must have an exact entry.
    pub(crate) is_whole: bool,
    /// How often `canonical` has replaced a state.
    pub(crate) merges: AtomicU64,
}

/// One thread's scratch lists.
#[derive(Default)]
struct Scratch {
    cursor: KeyCursor,
    key: KeyList,
    /// The numbers of the entries that have been looked at, and so must be checked in turn.
    found: Vec<u64>,
}

impl<S: GameState> Checker<'_, S> {
    /// Checks every entry, and returns those of the `starts`. If the starts are known, they must
    /// lead to every entry.
    pub(crate) fn check(
        &self,
        starts: Option<&[S]>,
        meter: &Meter<'_>,
    ) -> Result<Vec<Entry>, Stop> {
        walk(
            self.entries,
            starts.map(<[S]>::len),
            &|start, scratch| self.entry_of(&starts.unwrap_or_default()[start], scratch, true),
            &|number, scratch| {
                let state =
                    self.entries.index.key(number, &mut scratch.cursor).state(&self.packer)?;
                let derived = self.derive(&state, scratch, true)?;
                judge(self.kind, self.is_whole, &state, self.entries.entry(number), derived)
            },
            meter,
        )
    }

    /// What follows for `state` from the rules and from its children's entries.
    fn derive(&self, state: &S, scratch: &mut Scratch, is_strict: bool) -> Result<Entry, Stop> {
        let referee = self.referee;
        if (self.is_vast)(referee.rules, state) {
            return Err(Reason::TooManyMoves.into());
        }
        let moves = referee.moves(state);
        let mut children = Vec::with_capacity(moves.len());
        for &mv in &*moves {
            let entry = self.entry_of(&state.apply(referee.rules, mv), scratch, is_strict)?;
            children.push((entry, referee.label(state, mv)));
        }
        let score = if moves.is_empty() { referee.final_score(state) } else { None };
        Ok(bounds_from(self.kind, referee.is_goal(state), score, &children))
    }

    /// The entry that stands for `state`. It need not have one unless the check `is_strict`.
    #[inline(never)]
    fn entry_of(&self, state: &S, scratch: &mut Scratch, is_strict: bool) -> Result<Entry, Stop> {
        let form =
            if self.is_merged { &state.clone().canonical(self.referee.rules) } else { state };
        scratch.key.clear();
        scratch.key.push_state(&self.packer, form)?;
        let key = scratch.key.get(0);
        let Some(number) = self.entries.index.number_of(key) else {
            let is_gap = self.is_whole && is_strict;
            return if is_gap {
                Err(unsound(form, "has no entry"))
            } else {
                Ok(self.kind.unknown())
            };
        };
        if key.state(&self.packer)? != *form {
            return Err(unsound(form, "has the key of another"));
        }
        let entry = self.entries.entry(number);
        if is_strict {
            scratch.found.push(number as u64);
            if form != state && is_due(&self.merges) {
                spot_check(self.kind, state, entry, self.derive(state, scratch, false)?)?;
            }
        }
        Ok(entry)
    }
}

/// The bounds of a state whose moves lead to these entries, each with the move's label.
pub(crate) fn bounds_from(
    kind: ValueKind,
    is_goal: bool,
    score: Option<i32>,
    children: &[(Entry, u32)],
) -> Entry {
    if is_goal {
        return Entry::exact(Worth::ZERO);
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
    Entry::exact(Worth { amount: mex, tempo: height })
}

/// The rule itself.
pub(crate) fn judge(
    kind: ValueKind,
    is_whole: bool,
    state: &dyn Debug,
    entry: Entry,
    derived: Entry,
) -> Result<(), Stop> {
    let follows = entry.low <= derived.low && derived.high <= entry.high;
    // An infinite worth gets no better with each move, so it could rest on itself.
    let is_finite =
        entry.low != Worth::BEST && (entry.high != Worth::WORST || kind == ValueKind::Cost);
    if follows && is_finite && (entry.is_exact() || !is_whole) {
        return Ok(());
    }
    Err(unsound(state, &mismatch(kind, entry, derived)))
}

/// Counts a merge, and says whether it is among the first.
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
    Err(unsound(state, &format!("{}; `canonical` may be wrong", mismatch(kind, entry, derived))))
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

type Step<'s, T> = dyn Fn(usize, &mut Scratch) -> Result<T, Stop> + Sync + 's;

/// Finds the entry of each of so many `starts`. Then it runs `check`, on all threads, on each entry
/// that has been found, until there are no new ones. None may be left over. If the starts are not
/// known, all entries count as found.
fn walk(
    entries: &Entries,
    starts: Option<usize>,
    find: &Step<'_, Entry>,
    check: &Step<'_, ()>,
    meter: &Meter<'_>,
) -> Result<Vec<Entry>, Stop> {
    let (mut marks, mut first) = (Marks::new(entries.len() as u64, meter)?, Scratch::default());
    let claim = |start: usize| {
        meter.check_step(start).map_err(Stop::from).and_then(|()| find(start, &mut first))
    };
    let claims = (0..starts.unwrap_or(0)).map(claim).collect::<Result<_, _>>()?;
    first.found.iter().for_each(|&number| marks.add(number, true));
    if starts.is_none() {
        (0..entries.len() as u64).for_each(|number| marks.add(number, true));
    }
    let (pool, fault) = (WorkerPool::new(meter), &OnceLock::new());
    let visit = || -> Visit<'_> {
        let (mut nodes, mut scratch) = (meter.node_counter(), Scratch::default());
        Box::new(move |number, found| {
            nodes.tick()?;
            let checked = check(number as usize, &mut scratch);
            found.append(&mut scratch.found);
            checked.map_err(|stop| fault.get_or_init(|| stop).reason())
        })
    };
    let flooded =
        marks.flood(std::iter::repeat_with(visit).take(pool.size()).collect(), false, &pool);
    flooded.map_err(|reason| fault.get().cloned().unwrap_or(reason.into()))?;
    let (all, strays) = (entries.len(), entries.len() as u64 - marks.count());
    let why = || format!("the starts do not lead to {strays} of its {all} entries");
    if strays == 0 { Ok(claims) } else { Err(Stop::explained(Reason::FalseTable, why())) }
}
