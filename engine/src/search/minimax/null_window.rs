//! One thread's null-window search, which decides whether the score is above a threshold. It has an
//! explicit stack, so it can be paused.
//!
//! It is fail-soft: the answer is a lower bound on the score if it is above the threshold, and
//! otherwise an upper bound.

use super::bare::BareSearch;
use super::child::{Child, Turn};
use super::depths::Depths;
use super::order::{LearntOrder, MoveId};
use crate::game::{Expansion, Game};
use crate::limits::{Meter, NodeCounter};
use crate::search::cycle::CycleWatch;
use crate::store::{Access, Bounds, BudgetedVec, Proved};
use crate::{Reason, Stop, TwoPlayer};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Threads avoid each other's subtrees down to this depth. Below it, subtrees are too small.
const SHARED_DEPTH: usize = 16;

/// The hashes of positions that threads are searching. It only orders moves, so a clash is harmless.
pub(crate) struct InProgress(Vec<AtomicU64>);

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
    turn: Turn,
    threshold: i32,
    /// The best bound that any move has returned so far.
    best: i32,
    /// The most that the score can be.
    ceiling: i32,
    /// How many more moves may be put off because another thread is on them.
    may_defer: u32,
    /// Where this position's children begin on the stack of children.
    first_child: usize,
    nodes_before: u64,
    /// Whether the player to move is that of the root.
    is_root_player: bool,
    /// The index of the move that is being tried, and of the one to try first the next time.
    index: u8,
    best_index: u8,
    /// The move that is being tried, if the order learns from it.
    tried: Option<MoveId>,
}

/// It borrows nothing, so that [`Hints`](crate::Hints) can keep it from one slice to the next.
pub(crate) struct NullWindowSearch<S: TwoPlayer> {
    /// The root, until the search enters it.
    root: Option<Child<S>>,
    threshold: i32,
    path: BudgetedVec<Frame<S>>,
    /// The untried children of every frame, each frame's next one last.
    children: BudgetedVec<Child<S>>,
    expansion: Expansion<S>,
    bare: BareSearch<S>,
    watch: CycleWatch,
    order: LearntOrder<S::Move>,
    depths: Depths,
    pub(crate) nodes: u64,
    /// The stores that the table has not been told of yet.
    pub(crate) stores: u64,
    pub(crate) answer: Option<i32>,
}

impl<S: TwoPlayer> NullWindowSearch<S> {
    pub(crate) fn new(game: Game<'_, S>, meter: &Meter<'_>) -> Self {
        Self {
            root: None,
            threshold: 0,
            path: BudgetedVec::new(meter.account()),
            children: BudgetedVec::new(meter.account()),
            expansion: Expansion::default(),
            bare: BareSearch::new(),
            watch: CycleWatch::new(),
            order: LearntOrder::new(game),
            depths: Depths::new(),
            nodes: 0,
            stores: 0,
            answer: None,
        }
    }

    /// Drops any old search, and makes ready for a new one.
    pub(crate) fn start(&mut self, game: Game<'_, S>, state: &S, threshold: i32) {
        self.path.clear();
        self.children.clear();
        self.answer = None;
        (self.root, self.threshold) = (Some(Child::new(game, state.clone(), true, 0)), threshold);
    }

    /// Searches about `nodes` more nodes, or until there is an answer. After a stop at the time or node
    /// limit, it can go on where it was.
    pub(crate) fn run(
        &mut self,
        (game, meter): (Game<'_, S>, &Meter<'_>),
        nodes: u64,
        table: &mut Access<'_, S>,
        busy: Option<&InProgress>,
    ) -> Result<(), Stop> {
        if let Some(busy) = busy {
            self.drop_what_others_settled(table, busy);
        }
        game.tuned(
            #[inline(always)]
            |game| self.search((game, meter), nodes, table, busy),
        )
    }

    #[inline(always)]
    fn search(
        &mut self,
        (game, meter): (Game<'_, S>, &Meter<'_>),
        nodes: u64,
        table: &mut Access<'_, S>,
        busy: Option<&InProgress>,
    ) -> Result<(), Stop> {
        let pause_at = self.nodes + nodes;
        let mut counter = meter.node_counter();
        while self.nodes < pause_at || self.root.is_some() {
            let shared = busy.filter(|_| self.path.len() < SHARED_DEPTH);
            let (child, threshold) = match self.path.last_mut() {
                None => match self.root.take() {
                    Some(root) => (root, self.threshold),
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
                    (frame.tried, frame.index) = (child.id, child.index);
                    (child, frame.threshold)
                }
            };
            let (turn, hash) = (child.turn, child.hash);
            match (self.enter(game, child, turn.threshold(threshold), table, &mut counter)?, shared)
            {
                (Some(answer), _) => self.report(turn.for_parent(answer)),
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
        mut child: Child<S>,
        threshold: i32,
        table: &mut Access<'_, S>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<Option<i32>, Stop> {
        let (bounds, depth) = (child.own_bounds(game), self.path.len());
        if let Some(answer) = bounds.answer(threshold) {
            return Ok(Some(answer));
        }
        let Child { state, hash, turn, .. } = child;
        let proved = table.get(&state, hash);
        let bounds = bounds.meet(proved.bounds);
        if let Some(answer) = bounds.answer(threshold) {
            self.depths.note_hit(depth);
            return Ok(Some(answer));
        }
        let mut frame = Frame {
            state,
            hash,
            turn,
            threshold,
            best: i32::MIN,
            ceiling: bounds.high,
            may_defer: 0,
            first_child: self.children.len(),
            nodes_before: self.nodes + 1,
            is_root_player: self
                .path
                .last()
                .is_none_or(|parent| parent.is_root_player == turn.same_player),
            index: 0,
            best_index: proved.best,
            tried: None,
        };
        if self.depths.is_bare(depth) {
            let (answer, nodes) = self.bare.run(game, (&frame.state, threshold), counter);
            self.nodes += nodes;
            match answer {
                Some(answer) => frame.best = answer,
                None => self.depths.stop_being_bare(depth),
            }
        }
        if frame.best == i32::MIN {
            if let Err(reason) = counter.tick() {
                return Err(self.put_back(frame).err().unwrap_or(reason).into());
            }
            self.nodes += 1;
            if !self.expand(game, &mut frame, table)? {
                return Ok(Some(game.final_score(&frame.state)));
            }
        }
        self.stores += 1;
        self.path.push(frame)?;
        self.watch.check(&self.path, |frame| &frame.state, counter.meter())?;
        Ok(None)
    }

    /// Returns the position of a `frame` that a limit has kept from being expanded to where it waited.
    #[cold]
    fn put_back(&mut self, frame: Frame<S>) -> Result<(), Reason> {
        let mut child = Child::of(frame.state, frame.turn, 0);
        let Some(parent) = self.path.last() else {
            self.root = Some(child);
            return Ok(());
        };
        (child.id, child.index) = (parent.tried, parent.index);
        self.children.push(child)
    }

    /// Stacks the children of a new frame, the most promising last, unless one is already known to
    /// settle it. Returns false if the game is over.
    #[inline(always)]
    fn expand(
        &mut self,
        game: Game<'_, S>,
        frame: &mut Frame<S>,
        table: &mut Access<'_, S>,
    ) -> Result<bool, Stop> {
        let (state, depth) = (&frame.state, self.path.len());
        let mut successors = self.expansion.candidates_or_legal(game, state);
        let moves = successors.moves;
        for (index, &mv) in moves.iter().enumerate() {
            let same_player = state.moves_again(game.rules, mv);
            let child = Child::new(game, successors.play(state, index), same_player, index);
            table.prefetch(child.hash);
            self.children.push(child)?;
        }
        let children = &mut self.children[frame.first_child..];
        children.reverse();
        let sorts = self.order.applies(game, state, moves);
        if sorts || self.depths.looks_ahead(depth) {
            for (child, &mv) in children.iter_mut().rev().zip(moves) {
                let known = child.own_bounds(game).meet(table.get(&child.state, child.hash).bounds);
                let (low, high) = child.turn.bounds_for_parent(known);
                if low > frame.threshold {
                    self.depths.note_hit(depth + 1);
                    (frame.best, frame.best_index) = (low, child.index);
                    return Ok(true);
                }
                if sorts && high > frame.threshold {
                    let next = (&child.state, child.turn.same_player);
                    (child.merit, child.id) =
                        self.order.merit(game, (frame.is_root_player, mv), next);
                }
            }
        }
        if sorts {
            sort_by_merit(children);
        }
        if frame.best_index > 0 {
            let best = children.iter().position(|child| child.index == frame.best_index);
            (best.map_or(0..0, |best| best + 1..children.len()))
                .for_each(|at| children.swap(at - 1, at));
        }
        frame.may_defer = moves.len() as u32;
        Ok(!moves.is_empty())
    }

    /// Closes the top frame, whose answer is its `best`.
    #[inline(always)]
    fn leave(&mut self, table: &mut Access<'_, S>, busy: Option<&InProgress>) {
        let Some(frame) = self.path.pop() else { return };
        self.children.truncate(frame.first_child);
        let bounds = Bounds::of_answer(frame.best, frame.threshold, frame.ceiling);
        let work = self.nodes - frame.nodes_before;
        self.depths.note_search(self.path.len(), work);
        table.narrow(frame.state, frame.hash, Proved { bounds, best: frame.best_index }, work);
        if let Some(busy) = busy.filter(|_| self.path.len() < SHARED_DEPTH) {
            busy.release(frame.hash);
        }
        self.report(frame.turn.for_parent(frame.best));
    }

    /// Gives the top frame the answer for the move that it has tried.
    #[inline(always)]
    fn report(&mut self, answer: i32) {
        let Some(frame) = self.path.last_mut() else {
            self.answer = Some(answer);
            return;
        };
        frame.best = frame.best.max(answer);
        frame.best_index = if answer > frame.threshold { frame.index } else { frame.best_index };
        if let Some(id) = frame.tried {
            self.order.note(id, answer > frame.threshold, self.nodes - frame.nodes_before + 1);
        }
    }

    /// Unwinds to the shallowest frame that another thread has solved in the meantime.
    #[inline(never)]
    fn drop_what_others_settled(&mut self, table: &mut Access<'_, S>, busy: &InProgress) {
        let settled = self.path.iter().take(SHARED_DEPTH).enumerate().find_map(|(depth, frame)| {
            Some((depth, table.get(&frame.state, frame.hash).bounds.answer(frame.threshold)?))
        });
        if let Some((depth, answer)) = settled {
            for frame in self.path.iter().take(SHARED_DEPTH).skip(depth + 1) {
                busy.release(frame.hash);
            }
            self.path.truncate(depth + 1);
            self.children.truncate(self.path[depth].first_child);
            self.path[depth].best = answer;
        }
    }
}

/// The lists are short, and the library's stable sort is a great deal of code for each game.
#[inline(always)]
fn sort_by_merit<S>(children: &mut [Child<S>]) {
    for next in 1..children.len() {
        let mut at = next;
        while at > 0 && children[at - 1].merit > children[at].merit {
            children.swap(at - 1, at);
            at -= 1;
        }
    }
}
