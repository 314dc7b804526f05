//! What a solver found out about a case, and what someone's output claims of it.

use super::Value;
use crate::game::Game;
use crate::store::BudgetedVec;
use crate::{GameState, Meter, Plan, Reason, Stop};

/// What a solver found out about one case, for [`Problem::answer`](super::Problem::answer) to print.
#[derive(Clone, Debug)]
pub struct Answer<M> {
    pub(crate) case: usize,
    pub(crate) values: Vec<Value>,
    pub(crate) start: usize,
    pub(crate) moves: Vec<M>,
    /// Whether `moves` is a whole line, which can be replayed. It may then still be empty.
    pub(crate) has_line: bool,
    pub(crate) optimal: bool,
    /// For a plan that is not optimal, a cost that no solution is below.
    pub(crate) lower_bound: u64,
    pub(crate) rated: Vec<(M, Value)>,
    /// Why the moves that were asked for are not all there, though the value is proved.
    pub(crate) cut_short: Option<Reason>,
    pub(crate) notation: Option<String>,
}

impl<M> Answer<M> {
    /// A proved value, with no moves.
    pub fn new(value: Value) -> Self {
        Self::of_each(vec![value])
    }

    /// A proved value for each start of a game for two.
    ///
    /// # Panics
    ///
    /// If there is no value.
    pub fn of_each(values: Vec<Value>) -> Self {
        assert!(!values.is_empty(), "an answer needs a value");
        Self {
            case: 1,
            values,
            start: 0,
            moves: Vec::new(),
            has_line: false,
            optimal: true,
            lower_bound: 0,
            rated: Vec::new(),
            cut_short: None,
            notation: None,
        }
    }

    /// Gives the answer in the solver's own notation, such as the value `{1|0}` of a partisan game.
    ///
    /// It is printed in place of the [value](Self::value), which the engine still uses to find moves
    /// and to check the solver.
    #[must_use]
    pub fn with_notation(self, notation: impl ToString) -> Self {
        Self { notation: Some(notation.to_string()), ..self }
    }

    /// Adds the moves of a puzzle's solution, or a line of best play in a game for two.
    ///
    /// The engine replays them before it reports them. If one is not legal, or a solution misses
    /// the goal or has another cost than its value, the case stops with
    /// [`Reason::FalsePlan`](crate::Reason::FalsePlan).
    #[must_use]
    pub fn with_moves(self, moves: impl IntoIterator<Item = M>) -> Self {
        Self { moves: moves.into_iter().collect(), has_line: true, ..self }
    }

    /// Says at which of a puzzle's starts, from 0, the moves begin. The default is the first.
    #[must_use]
    pub fn starting_at(self, start: usize) -> Self {
        Self { start, ..self }
    }

    /// Adds every move that wins a game for two. If there may be very many, or they are slow to
    /// find, use [`with_winning_moves_within`](Self::with_winning_moves_within).
    #[must_use]
    pub fn with_winning_moves(mut self, moves: impl IntoIterator<Item = M>) -> Self
    where
        M: Copy,
    {
        self.rated = moves.into_iter().map(|mv| (mv, Value::Wins(true))).collect();
        self.with_first_win_as_line()
    }

    /// Adds winning moves until one is an error or a limit of `meter` is reached. The value and the
    /// moves so far are then reported all the same, with a word that some are missing.
    #[must_use]
    pub fn with_winning_moves_within(
        mut self,
        meter: &Meter<'_>,
        moves: impl IntoIterator<Item = Result<M, Stop>>,
    ) -> Self
    where
        M: Copy,
    {
        self.rate(meter, &mut moves.into_iter().map(|mv| Ok((mv?, Value::Wins(true)))));
        self.with_first_win_as_line()
    }

    pub(crate) fn with_first_win_as_line(mut self) -> Self
    where
        M: Copy,
    {
        if !self.has_line {
            self.moves = self.rated.iter().take(1).map(|&(mv, _)| mv).collect();
        }
        self
    }

    /// Lists first moves with their values, as far as the limits allow.
    pub(crate) fn rate(
        &mut self,
        meter: &Meter<'_>,
        moves: &mut dyn Iterator<Item = Result<(M, Value), Stop>>,
    ) {
        let mut rated = BudgetedVec::new(meter.account());
        let listed = moves.enumerate().try_for_each(|(step, rating)| {
            rated.push(rating.map_err(|stop| stop.reason())?)?;
            meter.check_step(step)
        });
        self.rated = rated.into_vec();
        self.cut_short = self.cut_short.or(listed.err());
    }

    /// Sets the line of best play, or notes why it is missing.
    pub(crate) fn set_line(&mut self, line: Result<Vec<M>, Stop>) {
        match line {
            Ok(line) => self.moves = line,
            Err(stop) => self.cut_short = Some(stop.reason()),
        }
    }

    /// The number of the case in its input, from 1.
    pub fn case(&self) -> usize {
        self.case
    }

    /// The value; in a game for two with several starts, that of the first.
    pub fn value(&self) -> Value {
        self.values[0]
    }

    /// The answer in a custom solver's [own notation](Self::with_notation), if it gave one.
    pub fn notation(&self) -> Option<&str> {
        self.notation.as_deref()
    }

    /// In a game for two, the value of each start.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The moves of a puzzle's solution. For other games they are found only on request.
    pub fn moves(&self) -> &[M] {
        &self.moves
    }
}

impl Answer<usize> {
    /// Converts each move from its index among the legal moves to the game's own move type.
    #[inline(never)]
    pub(crate) fn with_real_moves<S: GameState>(
        self,
        game: Game<'_, S>,
        starts: &[S],
    ) -> Answer<S::Move> {
        let Self {
            case,
            values,
            start,
            moves,
            has_line,
            optimal,
            lower_bound,
            rated,
            cut_short,
            notation,
        } = self;
        let (moves, mut real) = (game.moves_at(&starts[start], &moves), Vec::new());
        if !rated.is_empty() {
            let first_moves = game.legal_moves(&starts[0]);
            for (index, value) in rated {
                real.push((first_moves[index], value));
            }
        }
        Answer {
            case,
            values,
            start,
            moves,
            has_line,
            optimal,
            lower_bound,
            rated: real,
            cut_short,
            notation,
        }
    }
}

impl<M> From<Option<Plan<M>>> for Answer<M> {
    fn from(plan: Option<Plan<M>>) -> Self {
        plan.map_or(Self::new(Value::Unsolvable), |plan| Self {
            start: plan.start,
            moves: plan.moves,
            has_line: true,
            optimal: plan.optimal,
            lower_bound: plan.lower_bound,
            ..Self::new(Value::Solved(plan.cost))
        })
    }
}

/// What someone's output says about one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim<M> {
    /// Only one output is right, so outputs are compared word by word.
    Text,
    /// These moves solve the puzzle. They are judged by replay, and need not be the shortest.
    Plan(Vec<M>),
    /// These moves solve the puzzle, and no solution is shorter or cheaper.
    BestPlan {
        /// The moves, which are judged by replay.
        moves: Vec<M>,
        /// Their cost, or their number, if the output states it.
        cost: Option<u64>,
    },
    /// The puzzle has no solution.
    NoPlan,
}
