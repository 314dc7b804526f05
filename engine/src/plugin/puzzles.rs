//! The solvers that a problem for one player can offer.

use super::solvers::{Kind, worth_ranking};
use super::{Answer, Problem, Solvers};
use crate::testing::{abilities, puzzles};
use crate::{Encode, Fitness, Plain, PlainScored, Puzzle, Ranked, Reversible, Weighted};

/// Runs `$solve` on the game, or on its literal rules under `--plain`.
macro_rules! either_way {
    ($solve:path $(, $extra:ident)?) => {
        |rules, starts, request| {
            if request.plain {
                $solve(rules, &Plain::all(starts), $(request.$extra,)? &request.limits)
            } else {
                $solve(rules, starts, $(request.$extra,)? &request.limits)
            }
            .map(|plan| Answer::from(Option::<crate::Plan<_>>::from(plan)))
        }
    };
}

impl<P: Problem> Solvers<P> {
    /// A [`Puzzle`], with no solvers yet.
    pub fn puzzle() -> Self
    where
        P::State: Puzzle,
    {
        Self::one_player(P::State::horizon).checked_by(puzzles::hooks)
    }

    /// A [`Weighted`] puzzle, with no solvers yet.
    pub fn weighted() -> Self
    where
        P::State: Weighted,
    {
        Self::one_player(|_| None).checked_by(puzzles::weighted_hooks)
    }

    fn one_player(horizon: fn(&super::RulesOf<P>) -> Option<u32>) -> Self
    where
        P::State: Weighted,
    {
        let (is_goal, cost, budget) = (P::State::is_solved, P::State::cost, P::State::budget);
        Self::new(Kind::Puzzle { is_goal, cost, budget, horizon })
    }

    /// Adds `bfs`: [`bfs`](crate::bfs).
    pub fn bfs(self) -> Self
    where
        P::State: Puzzle,
    {
        self.with("bfs", either_way!(crate::bfs))
    }

    /// Adds `bfs`, by [`bfs_ranked`](crate::bfs_ranked) for up to 2³² ranks and hashed beyond,
    /// and does the same for `solve explore`.
    pub fn bfs_ranked(self) -> Self
    where
        P::State: Puzzle + Ranked,
    {
        self.explore_ranked().with("bfs", |rules, starts, request| {
            match (request.plain, worth_ranking::<P::State>(rules)) {
                (true, _) => crate::bfs(rules, &Plain::all(starts), &request.limits),
                (_, true) => crate::bfs_ranked(rules, starts, &request.limits),
                (_, false) => crate::bfs(rules, starts, &request.limits),
            }
            .map(Answer::from)
        })
    }

    /// Adds `bidirectional`: [`bfs_bidirectional`](crate::bfs_bidirectional).
    pub fn bidirectional(self) -> Self
    where
        P::State: Reversible,
    {
        self.with("bidirectional", either_way!(crate::bfs_bidirectional))
            .checked_by(abilities::reversal)
    }

    /// Adds `iddfs`: [`iddfs`](crate::iddfs).
    pub fn iddfs(self) -> Self
    where
        P::State: Puzzle,
    {
        self.with("iddfs", either_way!(crate::iddfs))
    }

    /// Adds `astar`: [`astar`](crate::astar).
    pub fn astar(self) -> Self
    where
        P::State: Weighted,
    {
        self.with("astar", |rules, starts, request| {
            if request.plain {
                let starts: Vec<_> = starts.iter().cloned().map(PlainScored).collect();
                crate::astar(rules, &starts, &request.limits)
            } else {
                crate::astar(rules, starts, &request.limits)
            }
            .map(Answer::from)
        })
    }

    /// Adds `evolve`: [`evolve`](crate::evolve).
    pub fn evolve(self) -> Self
    where
        P::State: Fitness,
    {
        self.with("evolve", either_way!(crate::evolve, seed))
            .marked(|solver| solver.info.exact = false)
    }

    /// Lets `bfs` and `solve explore` run on several machines, in builds with the `cluster` feature.
    #[cfg_attr(not(feature = "cluster"), allow(unused_mut))]
    pub fn cluster(mut self) -> Self
    where
        P::State: Puzzle + Encode,
    {
        #[cfg(feature = "cluster")]
        {
            let bfs: Box<super::solvers::Run<P>> = Box::new(|rules, starts, request| {
                let cluster = request.cluster.as_mut().expect("this runs only for a cluster");
                if request.plain {
                    cluster.bfs(rules, &Plain::all(starts), &request.limits)
                } else {
                    cluster.bfs(rules, starts, &request.limits)
                }
                .map(Answer::from)
            });
            self.together = Some((bfs, |rules, starts, depth, limits, cluster| {
                cluster.explore(rules, starts, depth, limits)
            }));
        }
        self.checked_by(abilities::encoding)
    }
}
