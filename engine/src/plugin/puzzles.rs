//! The solvers that a problem for one player can offer.

use super::link::Link;
use super::solver_list::{Mode, SolverInfo};
use super::solvers::{count_hashed, worth_ranking};
use super::task::ByteSource;
use super::{Answer, Problem, Solvers};
use crate::check::hooks::Hooks;
use crate::game::{Game, Objective};
use crate::graph::{anytime, astar, beam, greedy, solutions};
use crate::limits::Meter;
use crate::search::found::Found;
use crate::search::{bfs, bidirectional, explore, iddfs};
use crate::{Encode, Fitness, Guide, Mechanics, Packing, Puzzle, Ranked, Reversible, Weighted};

type Search<S> = fn(Game<'_, S>, &[S], &Meter<'_>) -> Found<S>;
type GuidedSearch<S> = fn(Game<'_, S>, &[S], Guide<S>, &Meter<'_>) -> Found<S>;

impl<P: Problem> Solvers<P> {
    /// A [`Puzzle`], with no solvers yet.
    pub fn puzzle() -> Self
    where
        P::State: Puzzle,
    {
        // A game that is counted prunes nothing, so counting can share the code of `bfs`.
        let mut solvers = Self::new(Objective::puzzle(), |task, request, meter| {
            let game = task.counted(request.merged);
            Some(explore::hashed(game, task.starts, game, task.depth_for(request), meter))
        });
        solvers.abilities.count_solutions = Some(solutions::count::<_, 1>);
        solvers.with_cluster_solvers().with_any_plan_searches().using(Hooks::add_puzzle)
    }

    /// A [`Weighted`] puzzle, with no solvers yet.
    pub fn weighted() -> Self
    where
        P::State: Weighted,
    {
        let mut solvers = Self::new(Objective::weighted(), count_hashed);
        solvers.abilities.count_solutions = Some(solutions::count::<_, 0>);
        solvers.with_any_plan_searches().using(Hooks::add_weighted)
    }

    /// A shorthand for a [`packing`](crate::GameState::packing) that returns [`Packing::encoded`],
    /// for a puzzle. With any bytes, `bfs` and `solve explore` can run on several machines, in
    /// builds with the `cluster` feature.
    pub fn cluster(self) -> Self
    where
        P::State: Puzzle + Encode,
    {
        let solvers =
            self.with_cluster_solvers().with_bytes(ByteSource::Encode, || Some(Packing::encoded()));
        solvers.using(Hooks::add_encoding).using(Hooks::add_puzzle)
    }

    fn with_cluster_solvers(mut self) -> Self
    where
        P::State: Puzzle,
    {
        if !Link::IS_BUILT {
            return self;
        }
        self.counts.push(|task, request, meter| {
            let (game, max_depth) = (task.counted(request.merged), task.depth_for(request));
            Some(request.link.as_mut()?.count(game, task.starts, max_depth, meter))
        });
        self.with(SolverInfo::search("bfs").in_mode(Mode::Cluster), |task, request| {
            let link = request.link.as_mut().expect("this mode runs only with a link");
            Meter::run(&request.limits, |meter| {
                link.search(task.game, task.starts, meter).map(Answer::from)
            })
        })
    }

    /// Adds the searches for any plan.
    fn with_any_plan_searches(mut self) -> Self
    where
        P::State: Weighted,
    {
        let searches: [(&str, GuidedSearch<P::State>); 3] =
            [("greedy", greedy::search), ("beam", beam::search), ("anytime", anytime::search)];
        for (name, search) in searches {
            let info = SolverInfo { exact: false, is_implicit: true, ..SolverInfo::search(name) };
            self = self.with(info, move |task, request| {
                task.game.run(&request.limits, |meter| {
                    search(task.game, task.starts, task.abilities.guide, meter).map(Answer::from)
                })
            });
        }
        self
    }

    /// Lets `greedy`, `beam` and `--any` follow the puzzle's [`Fitness`], and not its heuristic.
    pub fn guided(mut self) -> Self
    where
        P::State: Fitness,
    {
        self.abilities.guide = Guide::fitness();
        self
    }

    /// Lets `solve audit` and `--without` ask about the puzzle's [`Mechanics`].
    pub fn mechanics(mut self) -> Self
    where
        P::State: Mechanics,
    {
        self.abilities.mechanics = (P::State::mechanics, P::State::uses);
        self.with_search(SolverInfo::search("astar").in_mode(Mode::Without), astar::search)
    }

    /// Adds an exact search for a plan.
    fn with_search(self, info: SolverInfo, search: Search<P::State>) -> Self {
        self.with(info, move |task, request| {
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
        self.with_search(SolverInfo::search("bfs"), bfs::hashed).using(Hooks::add_puzzle)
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
        self.explore_ranked()
            .with_search(SolverInfo::search("bfs"), search)
            .using(Hooks::add_puzzle)
    }

    /// Adds `bidirectional`: [`bfs_bidirectional`](crate::bfs_bidirectional).
    pub fn bidirectional(mut self) -> Self
    where
        P::State: Reversible,
    {
        self.is_reversible = true;
        // A move may be banned in only one of its directions.
        let info = SolverInfo { obeys_bans: false, ..SolverInfo::search("bidirectional") };
        self.with_search(info, bidirectional::search).using(Hooks::add_reversible)
    }

    /// Adds `iddfs`: [`iddfs`](crate::iddfs).
    pub fn iddfs(self) -> Self
    where
        P::State: Puzzle,
    {
        self.with_search(SolverInfo::search("iddfs"), iddfs::search).using(Hooks::add_puzzle)
    }

    /// Adds `astar`: [`astar`](crate::astar).
    pub fn astar(self) -> Self
    where
        P::State: Weighted,
    {
        self.with_search(SolverInfo::search("astar"), astar::search).using(Hooks::add_weighted)
    }

    /// Adds `evolve`: [`evolve`](crate::evolve). It implies [`guided`](Self::guided).
    pub fn evolve(self) -> Self
    where
        P::State: Fitness,
    {
        let info = SolverInfo { exact: false, obeys_bans: false, ..SolverInfo::search("evolve") };
        self.guided().with(info, |task, request| {
            let plan = crate::evolve(task.game.rules, task.starts, request.seed, &request.limits);
            plan.map(|plan| Answer::from(Some(plan)))
        })
    }
}
