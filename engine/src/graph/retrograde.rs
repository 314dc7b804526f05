//! Retrograde analysis (Thompson, "Retrograde analysis of certain endgames", 1986).
//!
//! The whole graph is listed, and results are passed backwards from the finished games. A state is
//! won once one of its moves wins, and lost once all of them lose. Whatever is left is a draw, so
//! cycles need no special care.

use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::search::saved_work::decline;
use crate::store::{BudgetedVec, Edges, Graph, MARK};
use crate::table::format::{Entry, TimedValue, ValueKind};
use crate::table::lookup::Lookup;
use crate::view::{State, TypedGame, View};
use crate::{Fate, GameState, Limits, Reason, Report, TwoPlayer};
use std::fmt;

/// The [`Fate`] (win, loss or draw, with its distance) of every reachable state.
#[doc(alias("tablebase", "endgame table"))]
pub struct Fates<S> {
    pub(crate) graph: Graph<S>,
    pub(crate) fates: BudgetedVec<Fate>,
}

/// Finds the fate of every state that `starts` can reach, in time linear in the moves.
///
/// A finished game is won, lost or drawn by the sign of its score; endless play is a draw.
/// It uses no hook but `packing` and `children`.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Fate, retrograde};
///
/// let fates = retrograde(&(), &[Pile(9)], &Limits::new()).into_outcome()?;
/// assert_eq!(fates.of(&Pile(9)), Some(Fate::Win(5)));
/// assert_eq!(fates.of(&Pile(4)), Some(Fate::Loss(2)));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub fn retrograde<S: TwoPlayer>(
    rules: &S::Rules,
    starts: &[S],
    limits: &Limits,
) -> Report<Fates<S>> {
    let game = Game::new(rules).unmerged();
    game.run(limits, |meter| {
        let mut fates = Fates::empty(game, meter)?;
        fates.extend(&TypedGame::new(game, Objective::two_player(), starts.into()), meter)?;
        Ok(fates)
    })
}

impl<S: GameState> fmt::Debug for Fates<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fates").field("states", &self.fates.len()).finish_non_exhaustive()
    }
}

impl<S: GameState> Fates<S> {
    /// The fate of `state`, or `None` if the starts cannot reach it.
    pub fn of(&self, state: &S) -> Option<Fate> {
        Some(self.fates[self.graph.position(state)?])
    }

    /// Every reachable state with its fate, the starts first. Packed states are all unpacked for this.
    pub fn iter(&self) -> impl Iterator<Item = (&S, Fate)> {
        self.graph.states().iter().zip(self.fates.iter().copied())
    }

    pub(crate) fn empty(game: Game<'_, S>, meter: &Meter<'_>) -> Result<Self, Reason> {
        decline("retrograde analysis", meter);
        let graph = Graph::build(game, &[], None, usize::MAX, meter)?;
        Ok(Self { graph, fates: BudgetedVec::new(meter.account()) })
    }

    /// Adds the fates of the states that the starts of `typed` can reach. After a stop, the fates
    /// are invalid.
    pub(crate) fn extend(
        &mut self,
        typed: &TypedGame<'_, S>,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let Self { graph, fates } = self;
        graph.extend(typed.game, &typed.starts, None, usize::MAX, meter)?;
        add_fates(&typed.view_of(&graph.registry), &mut graph.edges, fates, meter)?;
        // No look-up needs the edges.
        Edges::new(meter.account()).map(|none| graph.edges = none)
    }
}

impl<S: TwoPlayer> Fates<S> {
    /// Each legal move of a reachable state, with the fate of the player who makes it.
    pub fn of_moves(&self, rules: &S::Rules, state: &S) -> Vec<(S::Move, Fate)> {
        let rated = |&mv: &S::Move| Some((mv, self.of_move(rules, state, mv)?));
        Game::new(rules).legal_moves(state).iter().filter_map(rated).collect()
    }

    fn of_move(&self, rules: &S::Rules, state: &S, mv: S::Move) -> Option<Fate> {
        Some(self.of(&state.apply(rules, mv))?.before_move(state.moves_again(rules, mv)))
    }

    /// Best moves of both players: to the end of the game, or in a draw until a state repeats.
    pub fn line(&self, rules: &S::Rules, start: &S) -> Vec<S::Move> {
        let game = Game::new(rules).plain();
        let typed =
            TypedGame::new(game, Objective::two_player(), std::slice::from_ref(start).into());
        game.moves_at(start, &best_line(&typed.view_of(&self.graph.registry), &self.fates))
    }
}

/// Runs `work` on a look-up of the `fates` of a graph's states.
pub(crate) fn with_lookup<T>(fates: &[Fate], work: impl FnOnce(&Lookup<'_>) -> T) -> T {
    let find = |state: &State<'_>| Ok(state.number().map(|at| Entry::exact(fates[at].into())));
    work(&Lookup { kind: ValueKind::Outcome, find: &find })
}

/// The indices of the best moves from the start of `view`, if the graph has that state.
fn best_line(view: &dyn View, fates: &[Fate]) -> Vec<usize> {
    let (start, limits) = (State::start(view, 0), Limits::new());
    let line = |start| with_lookup(fates, |table| table.line(start, &Meter::new(&limits)).ok());
    start.number().and_then(|_| line(start)?).map_or_else(Vec::new, |(line, _)| line)
}

/// Appends the fates of the states that have `edges`, which follow those that have `fates` already.
pub(super) fn add_fates(
    view: &dyn View,
    edges: &mut Edges,
    fates: &mut BudgetedVec<Fate>,
    meter: &Meter<'_>,
) -> Result<(), Reason> {
    let (first, count) = (fates.len(), edges.states());
    fates.reserve(count)?;
    let mut extra_turns = BudgetedVec::new(meter.account());
    for index in 0..count {
        meter.check_step(index)?;
        let state = State::numbered(view, first + index)?;
        for (edge, mv) in (edges.first_of(index)..).zip(state.moves()?) {
            if state.label(mv) == 1 {
                extra_turns.push(edge)?;
            }
        }
        fates.push(match state.ending()?.score {
            Some(1..) => Fate::Win(0),
            Some(..=-1) => Fate::Loss(0),
            _ => Fate::Draw,
        })?;
    }
    add_stand_ins(edges, fates, first, meter)?;
    propagate(edges, &mut extra_turns.iter().copied(), &mut fates[first..], meter)?;
    fates.truncate(first + count);
    Ok(())
}

/// Renumbers the states from `first` on, starting at 0. Edges to earlier states go to placeholder
/// states at the end, one for each fate, which have no moves.
fn add_stand_ins(
    edges: &mut Edges,
    fates: &mut BudgetedVec<Fate>,
    first: usize,
    meter: &Meter<'_>,
) -> Result<(), Reason> {
    let mut stand_ins = hashbrown::HashMap::new();
    for edge in (0..edges.targets.len()).take_while(|_| first > 0) {
        meter.check_step(edge)?;
        let mut target = edges.targets[edge] as usize;
        if target < first {
            let fate = fates[target];
            target = *stand_ins.entry(TimedValue::from(fate)).or_insert(fates.len());
            if target == fates.len() {
                fates.push(fate)?;
                edges.end_state(0)?;
            }
        }
        edges.targets[edge] = (target - first) as u32;
    }
    Ok(())
}

/// Works backwards from the states that are settled, which are the `fates` that are not draws.
/// `extra_turns` are the ascending numbers of the edges after which the same player moves again.
pub(super) fn propagate(
    edges: &Edges,
    extra_turns: &mut dyn Iterator<Item = u32>,
    fates: &mut [Fate],
    meter: &Meter<'_>,
) -> Result<(), Reason> {
    if edges.states() >= MARK as usize {
        return Err(Reason::Memory);
    }
    let parents = edges.reversed(extra_turns, meter)?;
    // This counts each open state's moves that are not yet known to lose. It is 0 once settled.
    let mut hopes = BudgetedVec::filled(edges.states(), || 0, meter)?;
    let [mut given, mut settled] = [(); 2].map(|()| BudgetedVec::new(meter.account()));
    for (state, &fate) in fates.iter().enumerate() {
        if fate == Fate::Draw {
            hopes[state] = edges.of(state).len() as u32;
        } else {
            given.push(state as u32)?;
        }
    }
    let distance = |fates: &[Fate], state: u32| TimedValue::from(fates[state as usize]).moves();
    given.sort_unstable_by_key(|&state| distance(fates, state));
    // States are settled in order of distance, so wins come out quickest and losses slowest.
    let (mut given, mut next) = (given.iter().copied().peekable(), 0);
    for step in 0.. {
        meter.check_step(step)?;
        let due = settled.get(next).copied();
        let is_sooner =
            |&state: &u32| due.is_none_or(|due| distance(fates, state) <= distance(fates, due));
        let Some(child) = given.next_if(is_sooner).or_else(|| due.inspect(|_| next += 1)) else {
            break;
        };
        for &edge in parents.of(child as usize) {
            let parent = (edge & !MARK) as usize;
            if hopes[parent] == 0 {
                continue;
            }
            let fate = fates[child as usize].before_move(edge & MARK != 0);
            hopes[parent] = if matches!(fate, Fate::Win(_)) { 0 } else { hopes[parent] - 1 };
            if hopes[parent] == 0 {
                fates[parent] = fate;
                settled.push(parent as u32)?;
            }
        }
    }
    Ok(())
}
