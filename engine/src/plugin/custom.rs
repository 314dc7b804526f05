//! Solvers that a problem brings itself.

use super::{Answer, MoveOf, Problem, Solvers};
use crate::{GameState, Limits, Report};
use std::fmt;

/// What a [custom](Solvers::custom) solver is asked.
pub struct Query<'q, S: GameState> {
    rules: &'q S::Rules,
    starts: &'q [S],
    limits: &'q Limits,
    winning_moves: usize,
}

impl<'q, S: GameState> Query<'q, S> {
    /// The rules of the case.
    pub fn rules(&self) -> &'q S::Rules {
        self.rules
    }

    /// Its starts; there is at least one. A game for two needs [a value for each](Answer::of_each).
    pub fn starts(&self) -> &'q [S] {
        self.starts
    }

    /// What the solver may spend.
    pub fn limits(&self) -> &'q Limits {
        self.limits
    }

    /// How many [winning moves](Answer::with_winning_moves) of the first start are wanted at most.
    pub fn winning_moves(&self) -> usize {
        self.winning_moves
    }
}

impl<S: GameState> fmt::Debug for Query<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("starts", &self.starts).finish_non_exhaustive()
    }
}

impl<P: Problem> Solvers<P> {
    /// Adds a solver of your own: a formula, or one built on the engine's, such as
    /// [`heaps`](crate::heaps). Its answers are trusted, so check them with the
    /// [kit](crate::testing). Under `--plain` the next solver in the list, if any, runs in its place.
    ///
    /// ```
    /// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
    /// # use {game::*, gamesearch::input::*, gamesearch::plugin::*};
    /// # impl Problem for Pile {
    /// #     type State = Pile;
    /// #     const NAME: &str = "pile";
    /// #     fn read(input: &mut Reader) -> Result<Case<Pile>, InputError> {
    /// #         Ok(Case::new((), Pile(input.number("the stones", 0..=99)?)))
    /// #     }
    /// fn solvers() -> Solvers<Self> {
    ///     let remainder = |query: &Query<Pile>| {
    ///         let values = query.starts().iter().map(|pile| Value::Grundy(u64::from(pile.0 % 4)));
    ///         Ok(Answer::of_each(values.collect())).into()
    ///     };
    ///     Solvers::impartial().custom("remainder", remainder).grundy()
    /// }
    /// # }
    /// # gamesearch::testing::check::<Pile>(&["8", "10"]).unwrap();
    /// ```
    pub fn custom(
        self,
        name: &'static str,
        run: impl Fn(&Query<'_, P::State>) -> Report<Answer<MoveOf<P>>> + Send + Sync + 'static,
    ) -> Self {
        self.with(name, move |rules, starts, request| {
            let winning_moves = request.detail.winning_moves();
            run(&Query { rules, starts, limits: &request.limits, winning_moves })
        })
        .marked(|solver| (solver.info.searches, solver.lists_moves) = (false, false))
    }
}
