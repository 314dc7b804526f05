//! One thread's null-window search, which decides whether the score is above a threshold. It has an
//! explicit stack, so it can be paused.
//!
//! It is fail-soft: the answer is a lower bound on the score if it is above the threshold, and
//! otherwise an upper bound.

use super::order::{LearntOrder, MoveId};
use crate::game::Game;
use crate::limits::{Meter, NodeCounter};
use crate::search::cycle::CycleWatch;
use crate::store::{Access, Bounds, BudgetedVec, hash_of};
use crate::{Moves, Stop, TwoPlayer};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Threads avoid each other's subtrees down to this depth. Below it, subtrees are too small.
const SHARED_DEPTH: usize = 16;

/// Where subtrees have more nodes than this, every child is looked up before any is searched. This
/// is known as an enhanced transposition cutoff.
const WORTH_LOOKING_AHEAD: u64 = 6;
const DEPTHS: usize = 64;

/// The hashes of positions that threads are searching. It only orders moves, so a clash is harmless.
pub(super) struct InProgress(Vec<AtomicU64>);

impl InProgress {
    const SLOTS: usize = 1 << 12;

    pub(super) fn new() -> Self {
        Self((0..Self::SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[hash as usize % Self::SLOTS]
    }

    fn holds(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    fn claim(&self, hash: u64) {
        self.slot(hash).store(hash, Relaxed);
    }

    fn release(&self, hash: u64) {
        if self.holds(hash) {
            self.slot(hash).store(0, Relaxed);
        }
    }
}

/// A position whose moves are being tried.
struct Frame<S> {
    state: S,
    hash: u64,
    threshold: i32,
    /// The best bound that any move has returned so far.
    best: i32,
    /// The most that the score can be.
    ceiling: i32,
    /// Whether the parent's player is to move here too.
    same_player: bool,
    /// How many more moves may be put off because another thread is on them.
    may_defer: u32,
    /// Where this position's children begin on the stack of children.
    first_child: usize,
    nodes_before: u64,
    /// Whether the player to move is that of the root.
    is_root_player: bool,
    /// The move that is being tried, if the order learns from it.
    tried: Option<MoveId>,
}

/// A canonical position waiting its turn.
struct Child<S> {
    state: S,
    hash: u64,
    same_player: bool,
    merit: f32,
    id: Option<MoveId>,
}

impl<S: TwoPlayer> Child<S> {
    #[inline(always)]
    fn new(state: S, same_player: bool) -> Self {
        Self { hash: hash_of(&state), state, same_player, merit: f32::MIN, id: None }
    }

    /// The bounds on the child's score from `score_bounds` and the transposition table, from the
    /// parent's point of view.
    #[inline(always)]
    fn known_to_parent(&self, game: Game<'_, S>, table: &mut Access<'_, S>) -> Bounds {
        let (low, high) = game.score_bounds(&self.state);
        let known = Bounds { low, high }.meet(table.get(&self.state, self.hash));
        if self.same_player { known } else { Bounds { low: -known.high, high: -known.low } }
    }
}

pub(super) struct NullWindowSearch<'a, S: TwoPlayer> {
    game: Game<'a, S>,
    meter: &'a Meter<'a>,
    /// The root and its threshold, until the search enters it.
    root: Option<(Child<S>, i32)>,
    path: BudgetedVec<Frame<S>>,
    /// The untried children of every frame, each frame's next one last.
    children: BudgetedVec<Child<S>>,
    moves: Moves<S::Move>,
    watch: CycleWatch,
    order: LearntOrder<S::Move>,
    /// Eight times the running mean of the nodes below a frame, by depth.
    typical_work: [u64; DEPTHS],
    pub(super) nodes: u64,
    pub(super) answer: Option<i32>,
}

impl<'a, S: TwoPlayer> NullWindowSearch<'a, S> {
    pub(super) fn new(game: Game<'a, S>, meter: &'a Meter<'a>) -> Self {
        Self {
            game,
            meter,
            root: None,
            path: BudgetedVec::new(meter.account()),
            children: BudgetedVec::new(meter.account()),
            moves: Moves::new(),
            watch: CycleWatch::new(),
            order: LearntOrder::new(game),
            typical_work: [0; DEPTHS],
            nodes: 0,
            answer: None,
        }
    }

    /// Drops any old search, and makes ready for a new one.
    pub(super) fn start(&mut self, state: &S, threshold: i32) {
        self.path.clear();
        self.children.clear();
        self.answer = None;
        self.root = Some((Child::new(self.game.canonical(state.clone()), true), threshold));
    }

    /// Searches about `nodes` more nodes, or until there is an answer.
    pub(super) fn run(
        &mut self,
        nodes: u64,
        table: &mut Access<'_, S>,
        busy: Option<&InProgress>,
    ) -> Result<(), Stop> {
        if let Some(busy) = busy {
            self.drop_what_others_settled(table, busy);
        }
        self.game.tuned(
            #[inline(always)]
            |game| self.search(game, nodes, table, busy),
        )
    }

    #[inline(always)]
    fn search(
        &mut self,
        game: Game<'_, S>,
        nodes: u64,
        table: &mut Access<'_, S>,
        busy: Option<&InProgress>,
    ) -> Result<(), Stop> {
        let pause_at = self.nodes + nodes;
        let mut counter = self.meter.node_counter();
        while self.nodes < pause_at || self.root.is_some() {
            let shared = busy.filter(|_| self.path.len() < SHARED_DEPTH);
            let (child, threshold) = match self.path.last_mut() {
                None => match self.root.take() {
                    Some(root) => root,
                    None => break,
                },
                Some(frame)
                    if frame.best > frame.threshold || self.children.len() == frame.first_child =>
                {
                    self.leave(table, busy);
                    continue;
                }
                Some(frame) => {
                    if let Some(busy) = shared {
                        // The first move usually settles the search, so all threads help with that one.
                        let waiting = &mut self.children[frame.first_child..];
                        let may_defer = frame.best > i32::MIN && frame.may_defer > 0;
                        if may_defer && busy.holds(waiting[waiting.len() - 1].hash) {
                            frame.may_defer -= 1;
                            waiting.rotate_right(1);
                            continue;
                        }
                    }
                    let Some(child) = self.children.pop() else { break };
                    frame.tried = child.id;
                    let threshold =
                        if child.same_player { frame.threshold } else { !frame.threshold };
                    (child, threshold)
                }
            };
            let (same_player, hash) = (child.same_player, child.hash);
            match (self.enter(game, child, threshold, table, &mut counter)?, shared) {
                (Some(answer), _) => self.report(answer, same_player),
                (None, Some(busy)) => busy.claim(hash),
                (None, None) => {}
            }
        }
        Ok(())
    }

    /// Answers for `child` at once if that is possible, and otherwise opens a frame for it.
    #[inline(always)]
    fn enter(
        &mut self,
        game: Game<'_, S>,
        Child { state, hash, same_player, .. }: Child<S>,
        threshold: i32,
        table: &mut Access<'_, S>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<i32>, Stop> {
        let (low, high) = game.score_bounds(&state);
        let bounds = Bounds { low, high };
        if let Some(answer) = bounds.answer(threshold) {
            return Ok(Some(answer));
        }
        let bounds = bounds.meet(table.get(&state, hash));
        if let Some(answer) = bounds.answer(threshold) {
            return Ok(Some(answer));
        }
        counter.tick()?;
        self.nodes += 1;
        if game.candidates(&state, &mut self.moves).is_empty()
            && game.moves(&state, &mut self.moves).is_empty()
        {
            let score = game.final_score(&state);
            assert!(score > i32::MIN, "a score must lie within ±i32::MAX");
            return Ok(Some(score));
        }
        let first_child = self.children.len();
        for &mv in self.moves.iter().rev() {
            let child = Child::new(game.child(&state, mv), state.moves_again(game.rules, mv));
            table.prefetch(child.hash);
            self.children.push(child)?;
        }
        let is_root_player =
            self.path.last().is_none_or(|parent| parent.is_root_player == same_player);
        let refutation = if self.order.applies(game, &state, &self.moves) {
            self.sort_children(game, is_root_player, threshold, table)
        } else if self.typical_work[self.path.len() % DEPTHS] > 8 * WORTH_LOOKING_AHEAD {
            let floor = |child: &Child<S>| child.known_to_parent(game, table).low;
            self.children[first_child..].iter().map(floor).find(|&low| low > threshold)
        } else {
            None
        };
        if let Some(low) = refutation {
            self.children.truncate(first_child);
            table.narrow(state, hash, Bounds { low, ..bounds }, 1);
            return Ok(Some(low));
        }
        self.path.push(Frame {
            state,
            hash,
            threshold,
            best: i32::MIN,
            ceiling: bounds.high,
            same_player,
            may_defer: self.moves.len() as u32,
            first_child,
            nodes_before: self.nodes,
            is_root_player,
            tried: None,
        })?;
        self.watch.check(&self.path, |frame| &frame.state, self.meter)?;
        Ok(None)
    }

    /// Sorts the children just listed, or finds one whose score is known to be above `threshold`.
    #[inline(always)]
    fn sort_children(
        &mut self,
        game: Game<'_, S>,
        player: bool,
        threshold: i32,
        table: &mut Access<'_, S>,
    ) -> Option<i32> {
        let first_child = self.children.len() - self.moves.len();
        let children = &mut self.children[first_child..];
        for (child, &mv) in children.iter_mut().rev().zip(self.moves.iter()) {
            let known = child.known_to_parent(game, table);
            if known.low > threshold {
                return Some(known.low);
            }
            if known.high > threshold {
                (child.merit, child.id) =
                    self.order.merit(game, (player, mv), (&child.state, child.same_player));
            }
        }
        // The lists are short, and the library's stable sort is a great deal of code for each game.
        for next in 1..children.len() {
            let mut at = next;
            while at > 0 && children[at - 1].merit > children[at].merit {
                children.swap(at - 1, at);
                at -= 1;
            }
        }
        None
    }

    /// Closes the top frame, whose answer is its `best`.
    #[inline(always)]
    fn leave(&mut self, table: &mut Access<'_, S>, busy: Option<&InProgress>) {
        let Some(frame) = self.path.pop() else { return };
        self.children.truncate(frame.first_child);
        let bounds = Bounds::of_answer(frame.best, frame.threshold, frame.ceiling);
        let work = self.nodes - frame.nodes_before;
        let typical = &mut self.typical_work[self.path.len() % DEPTHS];
        *typical = *typical - *typical / 8 + work;
        table.narrow(frame.state, frame.hash, bounds, work);
        if let Some(busy) = busy.filter(|_| self.path.len() < SHARED_DEPTH) {
            busy.release(frame.hash);
        }
        self.report(frame.best, frame.same_player);
    }

    #[inline(always)]
    fn report(&mut self, answer: i32, same_player: bool) {
        match self.path.last_mut() {
            Some(frame) => {
                frame.best = frame.best.max(if same_player { answer } else { -answer });
                if let Some(id) = frame.tried {
                    let nodes = self.nodes - frame.nodes_before + 1;
                    self.order.note(id, frame.best > frame.threshold, nodes);
                }
            }
            None => self.answer = Some(answer),
        }
    }

    /// Unwinds to the shallowest frame that another thread has solved in the meantime.
    fn drop_what_others_settled(&mut self, table: &mut Access<'_, S>, busy: &InProgress) {
        let settled = self.path.iter().take(SHARED_DEPTH).enumerate().find_map(|(depth, frame)| {
            Some((depth, table.get(&frame.state, frame.hash).answer(frame.threshold)?))
        });
        if let Some((depth, answer)) = settled {
            for frame in self.path.iter().take(SHARED_DEPTH).skip(depth + 1) {
                busy.release(frame.hash);
            }
            self.path.truncate(depth + 1);
            self.path[depth].best = answer;
            self.leave(table, Some(busy));
        }
    }
}
