//! Alpha-beta in slices. It makes the same null-window searches as [`minimax`](crate::minimax), and
//! then proves a move that keeps the score.
//!
//! A depth-first search may spend long on its first move. So a small share of the nodes looks a few
//! moves ahead of every move, and a guess neither misses a quick win nor walks into a quick loss.

use super::sliced::{Settled, Situation, SlicedSearch, is_pause};
use crate::game::Game;
use crate::limits::{Meter, NodeCounter};
use crate::search::minimax::{Child, NullWindowSearch, Thresholds, Turn};
use crate::store::{Bounds, TranspositionTable};
use crate::value::Value;
use crate::{Known, Moves, Reason, Stop, TwoPlayer};

/// The nodes between two chances for the table to grow, and for a look ahead.
const STINT: u64 = 256;
/// The search takes this many nodes for each that looks ahead.
const NODES_A_LOOK: u64 = 10;
const DEEPEST_LOOK: usize = 3;

/// A candidate move of the root.
struct Choice<S: TwoPlayer> {
    mv: S::Move,
    after: S,
    turn: Turn,
    ends_game: bool,
    /// The bounds on its score, for the player who makes it.
    bounds: Bounds,
}

impl<S: TwoPlayer> Choice<S> {
    /// Narrows the bounds by those of a position that the move leads to by this `turn`.
    fn learn(&mut self, turn: Turn, bounds: Bounds) {
        let (low, high) = turn.bounds_for_parent(bounds);
        self.bounds = self.bounds.meet(Bounds { low, high });
    }
}

/// The player's position, and how far its search has come.
struct Root<S: TwoPlayer> {
    bounds: Bounds,
    choices: Vec<Choice<S>>,
    thresholds: Thresholds,
    probe: Option<Probe>,
    /// How many looks ahead are done. Each choice gets one at each depth.
    looks: usize,
    /// The nodes that looking ahead may take, and how many it should have before it tries again.
    allowance: u64,
    needed: u64,
    /// A stop that another slice would only meet again.
    failure: Option<Stop>,
}

/// A null-window search that has begun.
#[derive(Clone, Copy)]
struct Probe {
    /// The index of the choice that it is about, or `None` for the root itself.
    choice: Option<usize>,
    threshold: i32,
    nodes_before: u64,
}

pub(super) struct TwoPlayerSearch<S: TwoPlayer> {
    /// These are made at the first slice, and outlive the moves of the player.
    kept: Option<(TranspositionTable<S>, Box<NullWindowSearch<S>>)>,
    root: Option<Root<S>>,
}

impl<S: TwoPlayer> TwoPlayerSearch<S> {
    pub(super) fn new() -> Self {
        Self { kept: None, root: None }
    }
}

impl<S: TwoPlayer> SlicedSearch<S> for TwoPlayerSearch<S> {
    fn leave(&mut self) {
        self.root = None;
    }

    fn advance(
        &mut self,
        at: &Situation<'_, S>,
        meter: &Meter<'_>,
    ) -> Result<Settled<S::Move>, Stop> {
        let root = self.root.get_or_insert_with(|| Root::new(at));
        if root.choices.is_empty() {
            return Ok((Value::Score(at.game.final_score(at.state)), None));
        }
        let (table, search) = match &mut self.kept {
            Some(kept) => kept,
            none => none.insert((
                TranspositionTable::for_slices(at.state, meter)?,
                Box::new(NullWindowSearch::new(at.game, meter)),
            )),
        };
        let mut outcome =
            root.failure.clone().map_or_else(|| root.search(at, table, search, meter), Err);
        if let Err(stop) = &mut outcome {
            if !is_pause(stop) && root.failure.is_none() {
                let is_cycle = stop.reason() == Reason::Cycle;
                if let Some(cycle) = stop.detail.as_mut().filter(|_| is_cycle) {
                    cycle.push_str(
                        ". For hints, give `Hints::with_table` a table of `Spec::outcomes`",
                    );
                }
                root.failure = Some(stop.clone());
                **search = NullWindowSearch::new(at.game, meter);
            }
            root.consult(at.game, table);
        }
        if root.bounds != Bounds::ANY {
            meter.prove(Known::ScoreBetween(root.bounds.low, root.bounds.high));
        }
        outcome
    }

    fn guess(&self, _: &Situation<'_, S>) -> Option<S::Move> {
        // A move that may win comes before one that is sure to lose, however narrowly.
        let merit = |Bounds { low, high }: Bounds| (low.signum() + high.signum(), low, high);
        let choices = self.root.as_ref()?.choices.iter().rev();
        choices.max_by_key(|choice| merit(choice.bounds)).map(|choice| choice.mv)
    }
}

impl<S: TwoPlayer> Root<S> {
    fn new(&Situation { game, state, .. }: &Situation<'_, S>) -> Self {
        let mut moves = game.candidates(state, &mut Moves::new()).to_vec();
        if moves.is_empty() {
            moves = game.legal_moves(state).to_vec();
        }
        let choice = |mv: S::Move| {
            let turn = Turn::unbanked(state.moves_again(game.rules, mv));
            let after = game.play(state, mv);
            let replies = game.legal_moves(&after);
            let known = evident_bounds(game, &after, &replies);
            let mut choice =
                Choice { mv, after, turn, ends_game: replies.is_empty(), bounds: Bounds::ANY };
            choice.learn(turn, known);
            choice
                .learn(turn, evident_bounds(game, &choice.after, &game.legal_moves(&choice.after)));
            choice
        };
        let (low, high) = game.score_bounds(state);
        Self {
            bounds: Bounds { low, high },
            choices: moves.into_iter().map(choice).collect(),
            thresholds: Thresholds::new(game, state, (low, high)),
            probe: None,
            looks: 0,
            allowance: 0,
            needed: 1,
            failure: None,
        }
    }

    /// Narrows the bounds of the choices by the table, and those of the root by the choices.
    fn consult(&mut self, game: Game<'_, S>, table: &mut TranspositionTable<S>) {
        for choice in &mut self.choices {
            let child = Child::new(game, choice.after.clone(), choice.turn.same_player, 0);
            if table.is_usable() {
                choice.learn(child.turn, table.alone().get(&child.state, child.hash).bounds);
            }
        }
        let best = |bound: fn(&Choice<S>) -> i32| self.choices.iter().map(bound).max().unwrap_or(0);
        let (low, high) = (best(|choice| choice.bounds.low), best(|choice| choice.bounds.high));
        self.bounds = self.bounds.meet(Bounds { low, high });
    }

    fn search(
        &mut self,
        &Situation { game, state, .. }: &Situation<'_, S>,
        table: &mut TranspositionTable<S>,
        search: &mut NullWindowSearch<S>,
        meter: &Meter<'_>,
    ) -> Result<Settled<S::Move>, Stop> {
        loop {
            let probe = match self.probe {
                Some(probe) => probe,
                None => {
                    self.consult(game, table);
                    let Bounds { low, high } = self.bounds;
                    let keeps_score = |choice: &&Choice<S>| low == high && choice.bounds.low >= low;
                    // A winner ends the game if that can be done, and a loser plays on.
                    let lateness = |choice: &&Choice<S>| choice.ends_game != (low > 0);
                    if let Some(best) = self.choices.iter().filter(keeps_score).min_by_key(lateness)
                    {
                        return Ok((Value::Score(low), Some(best.mv)));
                    }
                    self.start_probe((game, state), search)?
                }
            };
            table.split_if_full(&mut meter.node_counter())?;
            self.look_ahead(game, &mut meter.node_counter())?;
            let nodes_before = search.nodes;
            let ran = search.run((game, meter), STINT, &mut table.alone(), None);
            table.count_stores(std::mem::take(&mut search.stores));
            self.allowance += search.nodes - nodes_before;
            if let Some(answer) = search.answer {
                self.end_probe(probe, answer, search.nodes);
            }
            ran?;
        }
    }

    /// Begins to narrow the score, or once that is known, to test the first move that may keep it.
    fn start_probe(
        &mut self,
        (game, state): (Game<'_, S>, &S),
        search: &mut NullWindowSearch<S>,
    ) -> Result<Probe, Reason> {
        let Bounds { low, high } = self.bounds;
        let (choice, threshold) = if low < high {
            (None, self.thresholds.next(low, high))
        } else {
            let index =
                self.choices.iter().position(|choice| low == high && choice.bounds.high >= low);
            (Some(index.ok_or(Reason::UnsoundHook)?), low - 1)
        };
        match choice.map(|index| &self.choices[index]) {
            Some(choice) => search.start(game, &choice.after, choice.turn.threshold(threshold)),
            None => search.start(game, state, threshold),
        }
        Ok(*self.probe.insert(Probe { choice, threshold, nodes_before: search.nodes }))
    }

    fn end_probe(
        &mut self,
        Probe { choice, threshold, nodes_before }: Probe,
        answer: i32,
        nodes: u64,
    ) {
        self.probe = None;
        if let Some(choice) = choice.map(|index| &mut self.choices[index]) {
            let bounds = Bounds::of_answer(choice.turn.for_parent(answer), threshold, i32::MAX);
            choice.bounds = choice.bounds.meet(bounds);
            return;
        }
        self.bounds = self.bounds.meet(Bounds::of_answer(answer, threshold, i32::MAX));
        let Bounds { low, high } = self.bounds;
        self.thresholds.note((low, high), answer > threshold, nodes - nodes_before);
    }

    /// Looks ahead of the next choices, as far as the allowance goes. A look that is cut short is lost.
    fn look_ahead(
        &mut self,
        game: Game<'_, S>,
        counter: &mut NodeCounter<'_>,
    ) -> Result<(), Reason> {
        let count = self.choices.len();
        while self.looks < count * DEEPEST_LOOK && self.allowance >= self.needed * NODES_A_LOOK {
            let (choice, depth) = (&mut self.choices[self.looks % count], 1 + self.looks / count);
            let (given, mut nodes) = (self.allowance / NODES_A_LOOK, 0);
            let bounds = look(game, &choice.after, depth, &mut || {
                if nodes == given {
                    return Err(Reason::GaveUp);
                }
                counter.tick().map(|()| nodes += 1)
            });
            self.allowance -= nodes * NODES_A_LOOK;
            self.needed = if bounds.is_ok() { nodes.max(1) } else { self.needed.max(2 * nodes) };
            match bounds {
                Ok(bounds) => choice.learn(choice.turn, bounds),
                Err(Reason::GaveUp) => break,
                Err(limit) => return Err(limit),
            }
            self.looks += 1;
        }
        Ok(())
    }
}

/// The bounds on the score of a `state` with these legal `moves` that need no search.
fn evident_bounds<S: TwoPlayer>(game: Game<'_, S>, state: &S, moves: &[S::Move]) -> Bounds {
    let (low, high) = match moves {
        [] => (game.final_score(state), game.final_score(state)),
        _ => game.score_bounds(state),
    };
    Bounds { low, high }
}

/// The bounds on the score of a `state` that all lines of this `depth` prove.
fn look<S: TwoPlayer>(
    game: Game<'_, S>,
    state: &S,
    depth: usize,
    tick: &mut dyn FnMut() -> Result<(), Reason>,
) -> Result<Bounds, Reason> {
    tick()?;
    let moves = game.legal_moves(state);
    let own = evident_bounds(game, state, &moves);
    if depth == 0 || own.low == own.high {
        return Ok(own);
    }
    let mut best = Bounds { low: -i32::MAX, high: -i32::MAX };
    for &mv in moves.iter() {
        let child = look(game, &game.play(state, mv), depth - 1, tick)?;
        let (low, high) =
            Turn::unbanked(state.moves_again(game.rules, mv)).bounds_for_parent(child);
        best = Bounds { low: best.low.max(low), high: best.high.max(high) };
    }
    Ok(own.meet(best))
}
