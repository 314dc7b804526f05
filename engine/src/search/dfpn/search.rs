//! The df-pn loop, with an explicit stack. A frame is popped when its position is solved, or when
//! one of its numbers reaches its limit, which means that another position is now more promising.
//!
//! Two changes to the classic method suit games with transpositions. A sum of children's numbers
//! would count shared positions many times, so it is the greatest plus one for each other child
//! (Ueda and others, "Weak proof-number search", 2008). And a child may go some way past the second
//! best before the search turns to that (Pawlewicz and Lew, "Improving depth-first PN-search: 1 + ε
//! trick", 2007).
//!
//! In a deep, narrow game the search can still spend its time walking up and down the same long
//! path. Where most visits are to positions that it has seen, it lets children go further past the
//! second best, which makes it more like a depth-first search.

use crate::game::{Expansion, Game};
use crate::limits::{Meter, NodeCounter};
use crate::search::cycle;
use crate::search::minimax::{Method, Pause, Prober};
use crate::search::saved_work::Solver;
use crate::store::{
    Access, Bounds, BudgetedVec, NumberTable, Numbers, TranspositionTable, hash_of,
};
use crate::{Stop, TwoPlayer};
use hashbrown::HashTable;

/// The most nodes in a stint: a stretch of search after which the tables may grow and be saved.
const MOST_STINT: u64 = 1 << 12;
/// Losing a result costs more here than in alpha-beta, so each counts as this many stores towards
/// the growth of the transposition table.
const RESULT_WEIGHT: u64 = 16;

/// The slack grows while a stint makes more than this many visits for each new position.
const MOST_VISITS: u64 = 8;
const MOST_SLACK: u32 = 1 << 28;

/// The [`Method`] that `dfpn` gives the minimax driver.
pub(crate) fn proof_numbers<S: TwoPlayer>() -> Method<S> {
    Method {
        solver: Solver::Dfpn,
        seen: i32::signum,
        new: |game, meter, _| Box::new(ProofSearch::new(game, meter)),
    }
}

/// A canonical position, with the question whether its score is above a threshold.
#[derive(Clone)]
struct Child<S> {
    state: S,
    hash: u64,
    /// Whether the parent's player is to move here too.
    same_player: bool,
    /// The proof and disproof numbers, from the parent's point of view.
    numbers: Numbers,
}

struct Frame<S> {
    state: S,
    hash: u64,
    same_player: bool,
    threshold: i32,
    limits: Numbers,
    /// The best bound that any move has returned so far.
    best: i32,
    /// The most that the score can be.
    ceiling: i32,
    /// Where its unsolved children begin on the stack of children, and which of them is being searched.
    first_child: usize,
    current: usize,
    nodes_before: u64,
}

/// How a visit to a position ended.
enum Visit {
    /// The position is solved, with a bound that decides its threshold.
    Solved(i32),
    Open(Numbers),
}

struct ProofSearch<'a, S: TwoPlayer> {
    game: Game<'a, S>,
    meter: &'a Meter<'a>,
    path: BudgetedVec<Frame<S>>,
    /// The depths of the path, by the hashes of their states.
    depths: HashTable<usize>,
    children: BudgetedVec<Child<S>>,
    expansion: Expansion<S>,
    nodes: u64,
    /// How many positions this stint has visited for the first time.
    first_visits: u64,
    /// How much further than usual a child may go past the second best.
    slack: u32,
    /// The number of visits in excess of `MOST_VISITS` per new position.
    debt: u64,
    results: u64,
    answer: Option<i32>,
}

/// The key of a position and a threshold in the table of proof numbers.
#[inline(always)]
fn key(hash: u64, threshold: i32) -> u64 {
    if threshold < 0 { !hash } else { hash }
}

#[inline(always)]
fn threshold_after(threshold: i32, same_player: bool) -> i32 {
    if same_player { threshold } else { !threshold }
}

#[inline(always)]
fn bounds_of<S: TwoPlayer>(game: Game<'_, S>, state: &S) -> Bounds {
    let (low, high) = game.score_bounds(state);
    Bounds { low: low.signum(), high: high.signum() }
}

impl<'a, S: TwoPlayer> ProofSearch<'a, S> {
    fn new(game: Game<'a, S>, meter: &'a Meter<'a>) -> Self {
        Self {
            game,
            meter,
            path: BudgetedVec::new(meter.account()),
            depths: HashTable::new(),
            children: BudgetedVec::new(meter.account()),
            expansion: Expansion::default(),
            nodes: 0,
            first_visits: 0,
            slack: 0,
            debt: 0,
            results: 0,
            answer: None,
        }
    }
}

impl<S: TwoPlayer> Prober<S> for ProofSearch<'_, S> {
    fn probe(
        &mut self,
        state: &S,
        threshold: i32,
        table: &mut TranspositionTable<S>,
        pause: &mut Pause<'_, S>,
    ) -> Result<i32, Stop> {
        self.path.clear();
        self.depths.clear();
        self.children.clear();
        let state = self.game.canonical(state.clone());
        let mut root =
            Some(Child { hash: hash_of(&state), state, same_player: true, numbers: Numbers::NEW });
        loop {
            let mut numbers =
                table.numbers.take().map_or_else(|| NumberTable::new(self.meter), Ok)?;
            let tables = &mut Tables { proved: table.alone(), numbers: &mut numbers };
            let ran = self.run(root.take().map(|root| (root, threshold)), tables);
            // The numbers go back first, so that a stop saves them too.
            let numbers = table.numbers.insert(numbers);
            ran?;
            numbers.grow_if_full(self.meter)?;
            table.count_stores(RESULT_WEIGHT * std::mem::take(&mut self.results));
            table.grow_if_full(self.meter)?;
            pause(table);
            if let Some(answer) = self.answer.take() {
                return Ok(answer);
            }
        }
    }
}

struct Tables<'t, S> {
    proved: Access<'t, S>,
    numbers: &'t mut NumberTable,
}

impl<S: TwoPlayer> ProofSearch<'_, S> {
    /// Searches for a stint, or until there is an answer. A `root` starts a new search.
    fn run(
        &mut self,
        mut root: Option<(Child<S>, i32)>,
        tables: &mut Tables<'_, S>,
    ) -> Result<(), Stop> {
        let stint = (self.nodes + 16).min(MOST_STINT);
        let pause_at = self.nodes + stint;
        let mut counter = self.meter.node_counter();
        self.game.tuned(
            #[inline(always)]
            |game| {
                while self.answer.is_none() && self.nodes < pause_at {
                    let root =
                        root.take().map(|(root, threshold)| (root, threshold, Numbers::NO_LIMIT));
                    if let Some((child, threshold, limits)) = root.or_else(|| self.choose(tables)) {
                        self.enter(game, child, (threshold, limits), tables, &mut counter)?;
                    }
                }
                Ok::<_, Stop>(())
            },
        )?;
        let first_visits = std::mem::take(&mut self.first_visits);
        if self.nodes >= pause_at {
            // Each burst of repeated visits must be paid off by new positions before the slack falls.
            self.debt = (self.debt + stint).saturating_sub(MOST_VISITS * first_visits);
            if stint > MOST_VISITS * first_visits {
                self.loosen((3 * self.slack + 1).min(MOST_SLACK - self.slack));
            } else if self.debt == 0 {
                self.slack /= 2;
            }
        }
        Ok(())
    }

    /// Raises the slack. The frames on the path get more room too, since their limits bind all below.
    fn loosen(&mut self, more: u32) {
        self.slack += more;
        for Frame { limits, .. } in self.path.iter_mut().take_while(|_| more > 0) {
            limits.proof = limits.proof.saturating_add(more);
            limits.disproof = limits.disproof.saturating_add(more);
        }
    }

    /// The child of the top frame to search next, with its threshold and limits. If there is none,
    /// the frame is left.
    #[inline(always)]
    fn choose(&mut self, tables: &mut Tables<'_, S>) -> Option<(Child<S>, i32, Numbers)> {
        let frame = self.path.last_mut()?;
        let open = &self.children[frame.first_child..];
        if frame.best > frame.threshold || open.is_empty() {
            let best = frame.best;
            self.leave(Visit::Solved(best), tables);
            return None;
        }
        let (mut best, mut least, mut second, mut greatest) = (0, u32::MAX, u32::MAX, 0);
        for (index, Child { numbers, .. }) in open.iter().enumerate() {
            second = second.min(least.max(numbers.proof));
            (best, least) =
                if numbers.proof < least { (index, numbers.proof) } else { (best, least) };
            greatest = greatest.max(numbers.disproof);
        }
        let others = open.len() as u32 - 1;
        let numbers = Numbers { proof: least, disproof: greatest.saturating_add(others) };
        if numbers.proof >= frame.limits.proof || numbers.disproof >= frame.limits.disproof {
            self.leave(Visit::Open(numbers), tables);
            return None;
        }
        let limits = Numbers {
            proof: frame.limits.proof.min(second.saturating_add(second / 4 + 1 + self.slack)),
            disproof: frame.limits.disproof - others,
        };
        frame.current = frame.first_child + best;
        let child = open[best].clone();
        let (threshold, limits) =
            (threshold_after(frame.threshold, child.same_player), limits.turned(child.same_player));
        Some((child, threshold, limits))
    }

    /// Answers for `child` at once if that is possible, and otherwise opens a frame for it.
    #[inline(always)]
    fn enter(
        &mut self,
        game: Game<'_, S>,
        Child { state, hash, same_player, numbers }: Child<S>,
        (threshold, limits): (i32, Numbers),
        tables: &mut Tables<'_, S>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<(), Stop> {
        let bounds = bounds_of(game, &state).meet(tables.proved.get(&state, hash).bounds);
        if let Some(answer) = bounds.answer(threshold) {
            self.report(Visit::Solved(answer), same_player);
            return Ok(());
        }
        counter.tick()?;
        self.nodes += 1;
        self.first_visits += u64::from(numbers == Numbers::NEW);
        let (first_child, mut best) = (self.children.len(), i32::MIN);
        let successors = self.expansion.candidates_or_legal(game, &state);
        if successors.moves.is_empty() {
            best = game.final_score(&state).signum();
        }
        for (mv, child) in successors.played(&state) {
            let (child, same_player) = (game.canonical(child), state.moves_again(game.rules, mv));
            let hash = hash_of(&child);
            tables.numbers.prefetch(key(hash, threshold_after(threshold, same_player)));
            self.children.push(Child { state: child, hash, same_player, numbers: Numbers::NEW })?;
        }
        let mut kept = first_child;
        for index in first_child..self.children.len() {
            let child = &mut self.children[index];
            let asked = threshold_after(threshold, child.same_player);
            let mut known = bounds_of(game, &child.state);
            match tables.numbers.get(key(child.hash, asked)) {
                Numbers::SOLVED => {
                    known = known.meet(tables.proved.get(&child.state, child.hash).bounds)
                }
                numbers => child.numbers = numbers.turned(child.same_player),
            }
            if let Some(answer) = known.answer(asked) {
                best = best.max(if child.same_player { answer } else { -answer });
            } else {
                self.children.swap(kept, index);
                kept += 1;
            }
        }
        self.children.truncate(kept);
        self.path.push(Frame {
            state,
            hash,
            same_player,
            threshold,
            limits,
            best,
            ceiling: bounds.high,
            first_child,
            current: first_child,
            nodes_before: self.nodes,
        })?;
        self.refuse_cycle()
    }

    /// On a cycle the numbers would rise for ever while the path stays short, so each new frame is
    /// compared with the path at once.
    #[inline(always)]
    fn refuse_cycle(&mut self) -> Result<(), Stop> {
        let (path, depth) = (&self.path, self.path.len() - 1);
        let Frame { state, hash, .. } = &path[depth];
        if let Some(&first) = self.depths.find(*hash, |&first| path[first].state == *state) {
            return Err(cycle::describe(first, depth, &|depth| &path[depth].state));
        }
        self.depths.insert_unique(*hash, depth, |&depth| path[depth].hash);
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self, visit: Visit, tables: &mut Tables<'_, S>) {
        let Some(frame) = self.path.pop() else { return };
        self.children.truncate(frame.first_child);
        if let Ok(entry) = self.depths.find_entry(frame.hash, |&depth| depth == self.path.len()) {
            entry.remove();
        }
        let (key, work) = (key(frame.hash, frame.threshold), self.nodes - frame.nodes_before);
        match visit {
            Visit::Open(numbers) => tables.numbers.set(key, numbers, work),
            Visit::Solved(best) => {
                tables.numbers.set(key, Numbers::SOLVED, work);
                let bounds = Bounds::of_answer(best, frame.threshold, frame.ceiling);
                tables.proved.narrow(frame.state, frame.hash, bounds.into(), work);
                self.results += 1;
            }
        }
        self.report(visit, frame.same_player);
    }

    #[inline(always)]
    fn report(&mut self, visit: Visit, same_player: bool) {
        match (self.path.last_mut(), visit) {
            (None, Visit::Solved(answer)) => self.answer = Some(answer),
            (None, Visit::Open(_)) => unreachable!("the root has no limits"),
            (Some(frame), Visit::Open(numbers)) => {
                self.children[frame.current].numbers = numbers.turned(same_player);
            }
            (Some(frame), Visit::Solved(answer)) => {
                frame.best = frame.best.max(if same_player { answer } else { -answer });
                self.children[frame.current..].rotate_left(1);
                self.children.pop();
            }
        }
    }
}
