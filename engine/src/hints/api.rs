//! The public interface of hints.

use super::puzzle::PuzzleSearch;
use super::sliced::{FitnessOf, Settled, Situation, SlicedSearch, is_pause};
use super::two_player::TwoPlayerSearch;
use crate::game::{Game, Objective};
use crate::limits::{Account, Meter};
use crate::table::stored::Stored;
use crate::table::{Spec, Value};
use crate::{
    Fitness, GameState, Limits, MemoryBudget, Moves, Puzzle, Report, Stop, TwoPlayer, Weighted,
};
use std::fmt;
use std::sync::Arc;

type SpecOf<S> = for<'r> fn(&'r <S as GameState>::Rules) -> Spec<'r, S>;

/// What to tell the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint<M> {
    /// This move is proved best: it begins a shortest solution, or keeps the score. In a game for
    /// two it need not win soonest, and a lost position has a best move too.
    Proved(M),
    /// This move looks best so far.
    Guess(M),
    /// The puzzle can no longer be solved.
    Spoilt,
    /// The puzzle is solved, or the game for two is over.
    Over,
}

/// A search that follows a player through a game, and can be advanced a little in each frame.
///
/// It owns its rules and borrows nothing, so it can be a field of the game's own struct. It runs on
/// the calling thread, and keeps its work from slice to slice and from move to move.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Hint, Hints, MemoryBudget};
///
/// let mut hints = Hints::puzzle((), Dial(28), MemoryBudget::for_tables(64 << 20));
/// let slice = Limits::new().nodes(10);
/// while hints.is_thinking() {
///     let _ = hints.advance(&slice);
/// }
/// assert_eq!(hints.hint(), Hint::Proved(1));
///
/// // A player who follows the hint gets the next one at once.
/// assert!(hints.play(1));
/// assert_eq!(hints.hint(), Hint::Proved(1));
/// ```
#[doc(alias("incremental", "resumable", "time slice"))]
pub struct Hints<S: GameState> {
    rules: Arc<S::Rules>,
    objective: Objective<S>,
    fitness: Option<FitnessOf<S>>,
    now: Step<S>,
    earlier: Vec<Step<S>>,
    search: Box<dyn SlicedSearch<S>>,
    table: Option<(SpecOf<S>, Stored)>,
    account: Account,
}

/// A state that the player has reached.
struct Step<S: GameState> {
    state: S,
    /// The cost of the moves that led here.
    spent: u64,
    settled: Option<Settled<S::Move>>,
    /// True once the table has turned out to lack this state.
    is_beyond_table: bool,
    /// True if the last slice met a stop that the next would meet too.
    is_stuck: bool,
}

impl<S: GameState> Step<S> {
    fn new(state: S, spent: u64) -> Self {
        Self { state, spent, settled: None, is_beyond_table: false, is_stuck: false }
    }
}

impl<S: GameState + 'static> Hints<S> {
    /// Hints towards a shortest solution. The `rules` may be given as they are, or in an [`Arc`].
    ///
    /// The search is A*, with `candidates`, `canonical` and the heuristic. It takes its tables from
    /// `memory`, and expands no state twice for as long as they fit.
    pub fn puzzle(rules: impl Into<Arc<S::Rules>>, start: S, memory: MemoryBudget) -> Self
    where
        S: Puzzle,
    {
        let search = |account: &Account| Box::new(PuzzleSearch::new(1, account)) as _;
        Self::new((rules.into(), Objective::puzzle()), start, memory, search)
    }

    /// [`puzzle`](Self::puzzle), where moves have costs.
    pub fn weighted(rules: impl Into<Arc<S::Rules>>, start: S, memory: MemoryBudget) -> Self
    where
        S: Weighted,
    {
        let search = |account: &Account| Box::new(PuzzleSearch::new(0, account)) as _;
        Self::new((rules.into(), Objective::weighted()), start, memory, search)
    }

    /// Hints for whichever of two players is to move.
    ///
    /// The search is that of [`minimax`](crate::minimax), and sets up to three quarters of `memory`
    /// aside for its transposition table. A game with cycles needs [a table](Self::with_table).
    pub fn two_player(rules: impl Into<Arc<S::Rules>>, start: S, memory: MemoryBudget) -> Self
    where
        S: TwoPlayer,
    {
        let search = |_: &Account| Box::new(TwoPlayerSearch::new()) as _;
        Self::new((rules.into(), Objective::two_player()), start, memory, search)
    }
}

impl<S: GameState> Hints<S> {
    fn new(
        (rules, objective): (Arc<S::Rules>, Objective<S>),
        start: S,
        memory: MemoryBudget,
        search: fn(&Account) -> Box<dyn SlicedSearch<S>>,
    ) -> Self {
        let (account, now, earlier) = (Account::new(memory), Step::new(start, 0), Vec::new());
        let search = search(&account);
        let mut hints =
            Self { rules, objective, fitness: None, now, earlier, search, table: None, account };
        hints.arrive();
        hints
    }

    /// Lets guesses follow the puzzle's [`Fitness`], and not its heuristic.
    #[must_use]
    pub fn guided(self) -> Self
    where
        S: Fitness,
    {
        Self { fitness: Some(S::fitness), ..self }
    }

    /// Answers from a saved table wherever that has the player's state, and searches only elsewhere.
    ///
    /// `spec` describes the table, as `|rules| Spec::distances(rules).rules_version("1")` does.
    /// `about` must change whenever the level does, so pass the level's text.
    ///
    /// # Errors
    ///
    /// The same as for [`Spec::open_bytes`], which gets the `bytes` and `about`.
    pub fn with_table(
        mut self,
        spec: for<'r> fn(&'r S::Rules) -> Spec<'r, S>,
        bytes: impl AsRef<[u8]> + Send + 'static,
        about: &str,
    ) -> Result<Self, Stop> {
        self.table = Some((spec, spec(&self.rules).open_bytes(bytes, about)?.stored));
        self.arrive();
        Ok(self)
    }

    /// The rules.
    pub fn rules(&self) -> &S::Rules {
        &self.rules
    }

    /// The state that the player is in.
    pub fn state(&self) -> &S {
        &self.now.state
    }

    /// Searches on until the state's value is proved, or until the time or node limit of the `slice`.
    ///
    /// In that case the report has a [`Stop`] with the bounds so far, and the next call goes on from
    /// there. Any other stop, such as one for lack of memory, lasts until the player moves.
    pub fn advance(&mut self, slice: &Limits) -> Report<Value> {
        let report = Meter::run_on(slice, self.account.clone(), |meter| {
            let settled =
                match self.now.settled.map_or_else(|| self.look_up(), |it| Ok(Some(it)))? {
                    Some(settled) => settled,
                    None => {
                        let at = situation(&*self.rules, self.objective, &self.now, self.fitness);
                        self.search.advance(&at, meter)?
                    }
                };
            Ok(self.now.settled.insert(settled).0)
        });
        self.now.is_stuck = report.outcome().is_err_and(|stop| !is_pause(stop));
        report
    }

    /// Returns true while further slices can improve the hint. After that it is proved, or else
    /// [`advance`](Self::advance) says why it cannot be.
    pub fn is_thinking(&self) -> bool {
        self.now.settled.is_none() && !self.now.is_stuck
    }

    /// What is known by now. This does not search.
    pub fn hint(&self) -> Hint<S::Move> {
        match self.now.settled {
            Some((_, Some(best))) => return Hint::Proved(best),
            Some((Value::Unsolvable, _)) => return Hint::Spoilt,
            Some(_) => return Hint::Over,
            None => {}
        }
        let at = situation(&*self.rules, self.objective, &self.now, self.fitness);
        let (referee, moves) = (self.objective.under(&self.rules), self.legal_moves());
        let favourite = at.game.candidates(at.state, &mut Moves::new()).first().copied();
        let mut guesses = self.search.guess(&at).into_iter().chain(favourite);
        match guesses.find(|mv| moves.contains(mv)).or(moves.first().copied()) {
            Some(guess) if !referee.is_goal(at.state) => Hint::Guess(guess),
            _ if referee.is_goal(at.state) || self.objective.has_two_players() => Hint::Over,
            _ => Hint::Spoilt,
        }
    }

    /// Follows the player's move. Returns false, and changes nothing, if the move is not legal.
    pub fn play(&mut self, mv: S::Move) -> bool {
        if !self.legal_moves().contains(&mv) {
            return false;
        }
        let Step { state, spent, settled, .. } = &self.now;
        let cost = self.objective.under(&self.rules).cost(state, mv);
        let mut next = Step::new(state.apply(&self.rules, mv), spent + cost);
        next.settled = settled.filter(|settled| settled.0 == Value::Unsolvable);
        self.earlier.push(std::mem::replace(&mut self.now, next));
        self.arrive();
        true
    }

    /// Takes the last move back. Returns false if there is none.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.earlier.pop() else { return false };
        self.now = step;
        self.arrive();
        true
    }

    /// Begins again from any `start` under the same rules, with a puzzle's whole budget.
    pub fn restart(&mut self, start: S) {
        (self.now, self.earlier) = (Step::new(start, 0), Vec::new());
        self.arrive();
    }

    fn legal_moves(&self) -> Moves<S::Move> {
        self.objective.under(&self.rules).affordable_moves(&self.now.state, self.now.spent)
    }

    /// Settles a new state if that takes no search. Any stop is met again by the next slice.
    fn arrive(&mut self) {
        self.search.leave();
        let _ = self.advance(&Limits::new().nodes(0));
    }

    /// What the table says of the player's state, if it has it.
    fn look_up(&mut self) -> Result<Option<Settled<S::Move>>, Stop> {
        let Step { state, spent, is_beyond_table, .. } = &mut self.now;
        let Some((spec, stored)) = self.table.as_ref().filter(|_| !*is_beyond_table) else {
            return Ok(None);
        };
        let (table, referee) =
            (spec(&self.rules).table(stored.clone()), self.objective.under(&self.rules));
        let is_over = referee.is_goal(state) || referee.moves(state).is_empty();
        let settled = match table.value(state)? {
            Some(Value::Solved(cost)) if !referee.can_afford(*spent + cost) => {
                Some((Value::Unsolvable, None))
            }
            Some(value) if is_over || value == Value::Unsolvable => Some((value, None)),
            Some(value) => table.best_move(state)?.map(|best| (value, Some(best))),
            None => None,
        };
        *is_beyond_table = settled.is_none();
        Ok(settled)
    }
}

fn situation<'s, S: GameState>(
    rules: &'s S::Rules,
    objective: Objective<S>,
    step: &'s Step<S>,
    fitness: Option<FitnessOf<S>>,
) -> Situation<'s, S> {
    let budget = objective.under(rules).budget().map(|budget| budget.saturating_sub(step.spent));
    Situation { game: Game::new(rules), state: &step.state, budget, fitness }
}

impl<S: GameState> fmt::Debug for Hints<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hints").field("state", self.state()).finish_non_exhaustive()
    }
}
