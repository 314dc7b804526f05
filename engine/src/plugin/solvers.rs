//! The builder through which a problem names its kind of game and its solvers.

use super::request::Request;
use super::roster::{Roster, SolverInfo};
use super::task::{Abilities, Answered, Task};
use super::{Problem, RulesOf};
use crate::game::{Game, Objective, Pack, retract};
use crate::limits::Meter;
use crate::solver::explore;
use crate::store::Whole;
use crate::verify::hooks::Hooks;
use crate::{Census, GameState, Guide, Packing, Ranked, Retractable, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;

/// Above this many ranks, clearing the bits would outlast most searches.
const MOST_RANKS: u64 = 1 << 32;

/// Where the bytes of states come from. If a plugin offers several packings, `packed` is preferred, then
/// the game's own, then `Encode`, then ranks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ByteSource {
    None,
    Ranks,
    Encode,
    Game,
    Serde,
}

type Run<S> = dyn Fn(&Task<'_, S>, &mut Request<'_>) -> Answered<S> + Send + Sync;
type Formula<S> = dyn Fn(&Task<'_, S>, &Request<'_>) -> Option<Answered<S>> + Send + Sync;
/// One way to count states. It gives `None` where it does not apply.
pub(super) type Count<S> =
    fn(&Task<'_, S>, &mut Request<'_>, &Meter<'_>) -> Option<Result<Census, Stop>>;
type Equality<R> = fn(&R, &R) -> bool;

/// The kind of game that a problem is, and the solvers that it offers. The first is the default.
///
/// Start with [`puzzle`](Self::puzzle), [`weighted`](Self::weighted),
/// [`two_player`](Self::two_player) or [`impartial`](Self::impartial). A solver takes the place of
/// an earlier one with the same name. Every puzzle also has `greedy`, `beam` and `anytime`.
#[must_use]
pub struct Solvers<P: Problem> {
    pub(super) objective: Objective<P::State>,
    pub(super) roster: Roster,
    /// The code of each solver, by its number in the roster.
    pub(super) runs: Vec<Box<Run<P::State>>>,
    pub(super) misere_formula: Option<Box<Formula<P::State>>>,
    /// The ways to count states for `explore`. They are tried from the last, and the first serves
    /// any game.
    pub(super) counts: Vec<Count<P::State>>,
    /// The hooks that these solvers use, for the kit to check.
    pub(super) hooks: Hooks<P::State>,
    pub(super) same_rules: Option<Equality<RulesOf<P>>>,
    pub(super) shares_tables: bool,
    /// Where `abilities.bytes` come from.
    pub(super) byte_source: ByteSource,
    pub(super) abilities: Abilities<P::State>,
    pub(super) is_reversible: bool,
}

impl<P: Problem> fmt::Debug for Solvers<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (solvers, _) = self.roster.of(super::roster::Mode::Normal);
        let own = solvers.iter().filter(|solver| !solver.is_standing);
        f.debug_list().entries(own.map(|solver| solver.name)).finish()
    }
}

impl<P: Problem> Solvers<P> {
    pub(super) fn new(objective: Objective<P::State>, count: Count<P::State>) -> Self {
        let byte_source =
            if P::State::packing().is_some() { ByteSource::Game } else { ByteSource::None };
        Self {
            byte_source,
            abilities: Abilities {
                ranks: || None,
                bytes: P::State::packing,
                retract: None,
                is_vast: P::is_vast,
                guide: Guide::bound(),
            },
            shares_tables: false,
            is_reversible: false,
            objective,
            roster: Roster::default(),
            runs: Vec::new(),
            misere_formula: None,
            counts: vec![count],
            hooks: Hooks::new(),
            same_rules: None,
        }
    }

    /// Adds a solver.
    pub(super) fn with(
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
        match self.runs.get_mut(self.roster.add(info)) {
            Some(old) => *old = run,
            None => self.runs.push(run),
        }
        self
    }

    /// Has the kit check the hooks that `add` puts in the table.
    pub(super) fn using(mut self, add: fn(&mut Hooks<P::State>)) -> Self {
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

    /// Lets tables and proofs file states under their ranks, which takes far less room than bytes.
    pub fn ranked(mut self) -> Self
    where
        P::State: Ranked,
    {
        let ranks: Pack<P::State> = || Some(Packing::ranked());
        self.abilities.ranks = ranks;
        self.with_bytes(ByteSource::Ranks, ranks).using(Hooks::add_ranked)
    }

    /// A short form of a [`GameState::packing`] that returns [`Packing::serde`]. It may come anywhere
    /// in the chain.
    pub fn packed(self) -> Self
    where
        P::State: Serialize + DeserializeOwned,
    {
        self.with_bytes(ByteSource::Serde, || Some(Packing::serde()))
    }

    pub(super) fn with_bytes(mut self, source: ByteSource, packing: Pack<P::State>) -> Self {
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
        self.shares_tables = true;
        self.compare_rules()
    }
}

/// The [`Count`] that serves any game.
pub(super) fn count_hashed<S: GameState>(
    task: &Task<'_, S>,
    request: &mut Request<'_>,
    meter: &Meter<'_>,
) -> Option<Result<Census, Stop>> {
    let game = task.counted(request.merged);
    Some(explore::hashed(game, task.starts, Whole, task.depth_for(request), meter))
}

pub(super) fn worth_ranking<S: Ranked>(game: Game<'_, S>) -> bool {
    !game.is_plain() && S::rank_count(game.rules) <= MOST_RANKS
}
