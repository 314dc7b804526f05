//! The builder through which a problem names its kind of game and its solvers.

use super::request::Request;
use super::solver_list::{SolverInfo, SolverList};
use super::task::{Abilities, Answered, ByteSource, Count, Run, Task};
use super::{Problem, RulesOf, Solvers};
use crate::check::hooks::Hooks;
use crate::game::{Game, Objective, Pack};
use crate::limits::Meter;
use crate::search::explore;
use crate::store::Whole;
use crate::view::retract;
use crate::{Census, GameState, Guide, Packing, Ranked, Retractable, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;

/// Above this many ranks, clearing the bits would outlast most searches.
const MOST_RANKS: u64 = 1 << 32;

impl<P: Problem> fmt::Debug for Solvers<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (solvers, _) = self.list.of(super::solver_list::Mode::Normal);
        let own = solvers.iter().filter(|solver| !solver.is_implicit);
        f.debug_list().entries(own.map(|solver| solver.name)).finish()
    }
}

impl<P: Problem> Solvers<P> {
    pub(crate) fn new(objective: Objective<P::State>, count: Count<P::State>) -> Self {
        let byte_source =
            if P::State::packing().is_some() { ByteSource::Game } else { ByteSource::None };
        Self {
            byte_source,
            abilities: Abilities {
                ranks: || None,
                bytes: P::State::packing,
                retract: None,
                endgames: None,
                has_too_many_moves: P::is_vast,
                guide: Guide::bound(),
                mechanics: (|_| Vec::new(), |_, _, _, _| false),
                count_solutions: None,
            },
            shares_cache: false,
            is_reversible: false,
            objective,
            list: SolverList::default(),
            runs: Vec::new(),
            misere_formula: None,
            counts: vec![count],
            hooks: Hooks::new(),
            same_rules: None,
        }
    }

    /// Adds a solver.
    pub(crate) fn with(
        self,
        info: SolverInfo,
        run: impl Fn(&Task<'_, P::State>, &mut Request<'_>) -> Answered<P::State>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.with_boxed(info, Box::new(run))
    }

    fn with_boxed(mut self, info: SolverInfo, run: Box<Run<P::State>>) -> Self {
        match self.runs.get_mut(self.list.add(info)) {
            Some(old) => *old = run,
            None => self.runs.push(run),
        }
        self
    }

    /// Registers hooks for the conformance kit to check.
    pub(crate) fn using(mut self, add: fn(&mut Hooks<P::State>)) -> Self {
        add(&mut self.hooks);
        self
    }

    /// Lets `solve explore` use the game's rank, and tables too.
    pub fn explore_ranked(mut self) -> Self
    where
        P::State: Ranked,
    {
        self.counts.push(|task, request, meter| {
            if request.link.is_some() || !worth_ranking(task.game) {
                return None;
            }
            let game = task.counted(request.merged);
            Some(explore::ranked(game, task.starts, task.depth_for(request), meter))
        });
        self.ranked()
    }

    /// Lets tablebases and proofs key states by rank, which takes far less room than bytes.
    pub fn ranked(mut self) -> Self
    where
        P::State: Ranked,
    {
        let ranks: Pack<P::State> = || Some(Packing::ranked());
        self.abilities.ranks = ranks;
        self.with_bytes(ByteSource::Ranks, ranks).using(Hooks::add_ranked)
    }

    /// A shorthand for a [`GameState::packing`] that returns [`Packing::serde`]. It may come
    /// anywhere in the chain.
    pub fn packed(self) -> Self
    where
        P::State: Serialize + DeserializeOwned,
    {
        self.with_bytes(ByteSource::Serde, || Some(Packing::serde()))
    }

    pub(crate) fn with_bytes(mut self, source: ByteSource, packing: Pack<P::State>) -> Self {
        if source > self.byte_source {
            (self.byte_source, self.abilities.bytes) = (source, packing);
            if source > ByteSource::Ranks {
                self.hooks.set_packing(packing);
            }
        }
        self
    }

    /// Changes nothing: every game whose states have bytes has tables and proofs.
    pub fn tables(self) -> Self {
        self
    }

    /// Lets tables and `retrograde` make moves backwards, if states have ranks or bytes.
    pub fn retractable(mut self) -> Self
    where
        P::State: Retractable,
    {
        self.abilities.retract = Some(retract);
        self.using(Hooks::add_retractable)
    }

    /// Lets a saved table serve every case whose rules equal those that it was made for. Without this
    /// it serves only the input that it was made from, unless `Rules` has no size.
    pub fn compare_rules(mut self) -> Self
    where
        RulesOf<P>: PartialEq,
    {
        self.same_rules = Some(PartialEq::eq);
        self
    }

    /// Lets the cases of one input that have equal rules share the tables of `grundy`, `minimax` and
    /// `retrograde`. They then run one after another. It implies [`compare_rules`](Self::compare_rules).
    pub fn share_tables(mut self) -> Self
    where
        RulesOf<P>: PartialEq,
    {
        self.shares_cache = true;
        self.compare_rules()
    }
}

/// The [`Count`] that serves any game.
pub(crate) fn count_hashed<S: GameState>(
    task: &Task<'_, S>,
    request: &mut Request<'_>,
    meter: &Meter<'_>,
) -> Option<Result<Census, Stop>> {
    let game = task.counted(request.merged);
    Some(explore::hashed(game, task.starts, Whole, task.depth_for(request), meter))
}

pub(crate) fn worth_ranking<S: Ranked>(game: Game<'_, S>) -> bool {
    !game.is_plain() && S::rank_count(game.rules) <= MOST_RANKS
}
