//! The solvers that a problem for one player can offer.

use super::roster::SolverInfo;
use super::solvers::{count_hashed, worth_ranking};
use super::{Answer, Problem, Solvers};
use crate::game::{Game, Objective};
use crate::limits::Meter;
use crate::solver::found::Found;
use crate::solver::{anytime, astar, beam, bfs, bidirectional, explore, greedy, iddfs};
use crate::verify::hooks::Hooks;
use crate::{Fitness, Guide, Puzzle, Ranked, Reversible, Weighted};

type Search<S> = fn(Game<'_, S>, &[S], &Meter<'_>) -> Found<S>;
type GuidedSearch<S> = fn(Game<'_, S>, &[S], Guide<S>, &Meter<'_>) -> Found<S>;

impl<P: Problem> Solvers<P> {
    /// A [`Puzzle`], with no solvers yet.
    pub fn puzzle() -> Self
    where
        P::State: Puzzle,
    {
        // A game that is counted prunes nothing, so counting can share the code of `bfs`.
        let solvers = Self::new(Objective::puzzle(), |task, request, meter| {
            let game = task.counted(request.merged);
            Some(explore::hashed(game, task.starts, game, task.depth_for(request), meter))
        });
        super::cluster::add_solvers(solvers).with_standing().using(Hooks::add_puzzle)
    }

    /// A [`Weighted`] puzzle, with no solvers yet.
    pub fn weighted() -> Self
    where
        P::State: Weighted,
    {
        Self::new(Objective::weighted(), count_hashed).with_standing().using(Hooks::add_weighted)
    }

    /// Adds the searches for any plan.
    fn with_standing(mut self) -> Self
    where
        P::State: Weighted,
    {
        let searches: [(&str, GuidedSearch<P::State>); 3] =
            [("greedy", greedy::search), ("beam", beam::search), ("anytime", anytime::search)];
        for (name, search) in searches {
            let info = SolverInfo { exact: false, is_standing: true, ..SolverInfo::search(name) };
            self = self.with(info, move |task, request| {
                task.game.run(&request.limits, |meter| {
                    search(task.game, task.starts, task.abilities.guide, meter).map(Answer::from)
                })
            });
        }
        self
    }

    /// Lets `greedy`, `beam` and `--any` follow the puzzle's [`Fitness`], and not its lower bound.
    pub fn guided(mut self) -> Self
    where
        P::State: Fitness,
    {
        self.abilities.guide = Guide::fitness();
        self
    }

    /// Adds an exact search for a plan.
    fn with_search(self, name: &'static str, search: Search<P::State>) -> Self {
        self.with(SolverInfo::search(name), move |task, request| {
            task.game.run(&request.limits, |meter| {
                search(task.game, task.starts, meter).map(Answer::from)
            })
        })
    }

    /// Adds `bfs`: [`bfs`](crate::bfs).
    pub fn bfs(self) -> Self
    where
        P::State: Puzzle,
    {
        self.with_search("bfs", bfs::hashed).using(Hooks::add_puzzle)
    }

    /// Adds `bfs`, by [`bfs_ranked`](crate::bfs_ranked) for up to 2³² ranks and hashed beyond,
    /// and does the same for `solve explore`.
    pub fn bfs_ranked(self) -> Self
    where
        P::State: Puzzle + Ranked,
    {
        let search: Search<P::State> = |game, starts, meter| {
            let search = if worth_ranking(game) { bfs::ranked } else { bfs::hashed };
            search(game, starts, meter)
        };
        self.explore_ranked().with_search("bfs", search).using(Hooks::add_puzzle)
    }

    /// Adds `bidirectional`: [`bfs_bidirectional`](crate::bfs_bidirectional).
    pub fn bidirectional(mut self) -> Self
    where
        P::State: Reversible,
    {
        self.is_reversible = true;
        self.with_search("bidirectional", bidirectional::search).using(Hooks::add_reversible)
    }

    /// Adds `iddfs`: [`iddfs`](crate::iddfs).
    pub fn iddfs(self) -> Self
    where
        P::State: Puzzle,
    {
        self.with_search("iddfs", iddfs::search).using(Hooks::add_puzzle)
    }

    /// Adds `astar`: [`astar`](crate::astar).
    pub fn astar(self) -> Self
    where
        P::State: Weighted,
    {
        self.with_search("astar", astar::search).using(Hooks::add_weighted)
    }

    /// Adds `evolve`: [`evolve`](crate::evolve). It implies [`guided`](Self::guided).
    pub fn evolve(self) -> Self
    where
        P::State: Fitness,
    {
        let info = SolverInfo { exact: false, ..SolverInfo::search("evolve") };
        self.guided().with(info, |task, request| {
            let plan = crate::evolve(task.game.rules, task.starts, request.seed, &request.limits);
            plan.map(|plan| Answer::from(Some(plan)))
        })
    }
}
