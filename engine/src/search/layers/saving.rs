//! Connects a sweep to its work folder. The code that checkpoints and spills knows only bytes, so
//! this file packs and unpacks the states.

use super::{Chain, FindGoal, Layers, Pruning, Resident, canonical_forms};
use crate::game::{Expansion, Game, Objective, Packer, is_bulky};
use crate::limits::Meter;
use crate::persist::disk::{Age, Deal, LayerWriter, PackedRules, PackedSweep, Records, Resumable};
use crate::search::saved_work::{Solver, claim};
use crate::store::{Framing, pack_all, unpack_all};
use crate::{GameState, Reason, Stop};

/// What a sweep is for.
pub(crate) enum Purpose<'p, S: GameState> {
    Search(Objective<S>, &'p FindGoal<'p, S>),
    /// Counting the literal states, up to a depth.
    Count(Option<u64>),
}

/// Calls `run` on a sweep from `starts`, which uses `empty` while it fits in memory.
pub(crate) fn sweep<'a, S: GameState + 'a, T>(
    game: Game<'a, S>,
    starts: &[S],
    pruning: impl Pruning<S> + 'a,
    purpose: &Purpose<'a, S>,
    mut empty: Box<dyn Resident<S> + 'a>,
    meter: &'a Meter<'a>,
    run: &dyn Fn(&mut dyn Layers<S>) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let (solver, objective, find_goal): (_, _, &FindGoal<'_, S>) = match *purpose {
        Purpose::Search(objective, find_goal) => (Solver::Bfs, objective, find_goal),
        Purpose::Count(depth) => (Solver::Explore(depth), Objective::None, &|_| None),
    };
    let (Some(saved_search), Some(packer)) =
        (claim(solver, game, objective, starts, meter)?, game.packer())
    else {
        empty.start(game, starts)?;
        return run(&mut *empty);
    };
    let rules = &Rules { game, packer, pruning, find_goal, meter };
    let (framing, mut records) = (Framing::of(packer.width()), Records::new());
    pack_all(&packer, &canonical_forms(game, starts), &mut records)?;
    let sweep = Resumable::open(
        saved_search,
        rules,
        framing,
        &records,
        solver == Solver::Bfs,
        game.is_reversible,
        meter,
    )?;
    let mut layers = Saving { sweep, packer };
    let outcome = match layers.sweep.load(Box::new(InMemory { sweep: empty, packer, find_goal })) {
        Ok(()) => run(&mut layers),
        Err(reason) => Err(reason.into()),
    };
    layers.sweep.close(outcome.is_ok());
    outcome
}

struct Rules<'a, S: GameState, I> {
    game: Game<'a, S>,
    packer: Packer<'a, S>,
    pruning: I,
    find_goal: &'a FindGoal<'a, S>,
    meter: &'a Meter<'a>,
}

impl<S: GameState, I: Pruning<S>> Rules<'_, S, I> {
    fn first_goal(&self, states: &[S]) -> Result<Option<Records>, Reason> {
        let Some(goal) = (self.find_goal)(states) else { return Ok(None) };
        let mut record = Records::new();
        pack_all(&self.packer, std::slice::from_ref(&states[goal]), &mut record)?;
        Ok(Some(record))
    }
}

impl<S: GameState, I: Pruning<S>> PackedRules for Rules<'_, S, I> {
    fn expand(
        &self,
        parents: &[u8],
        depth: Option<u64>,
        deal: &mut Deal<'_>,
    ) -> Result<Option<Records>, Reason> {
        let batch_len = if is_bulky::<S>() { 1 } else { 256 };
        let mut counter = self.meter.node_counter();
        let (mut states, mut children) = (Vec::new(), Vec::new());
        let (mut expansion, mut records) = (Expansion::default(), Records::new());
        unpack_all(&self.packer, parents, &mut states)?;
        let mut left = states.len();
        for state in &states {
            if depth.is_some() {
                counter.tick()?;
            }
            for (_, child) in expansion.candidates(self.game, state).played(state) {
                let child = self.game.canonical(child);
                if self.pruning.keeps(&child, depth.map_or(0, |depth| depth + 1)) {
                    children.push(child);
                }
            }
            left -= 1;
            if children.len() < batch_len && left > 0 {
                continue;
            }
            if depth.is_some()
                && let Some(goal) = self.first_goal(&children)?
            {
                return Ok(Some(goal));
            }
            pack_all(&self.packer, &children, &mut records)?;
            deal(&records)?;
            children.clear();
            records.clear();
        }
        Ok(None)
    }

    fn goal_among(&self, records: &[u8]) -> Result<Option<Records>, Reason> {
        let mut states = Vec::new();
        unpack_all(&self.packer, records, &mut states)?;
        self.first_goal(&states)
    }
}

struct InMemory<'a, S: GameState> {
    sweep: Box<dyn Resident<S> + 'a>,
    packer: Packer<'a, S>,
    find_goal: &'a FindGoal<'a, S>,
}

impl<S: GameState> PackedSweep for InMemory<'_, S> {
    fn admit(&mut self, records: &[u8], age: Age) -> Result<(), Reason> {
        let mut states = Vec::new();
        unpack_all(&self.packer, records, &mut states)?;
        self.sweep.admit(&mut states, age)
    }

    fn begin_at(&mut self, depth: u64) -> Result<(), Reason> {
        self.sweep.begin_at(depth)
    }

    fn width(&self) -> u64 {
        self.sweep.width()
    }

    fn tests_late(&self) -> bool {
        self.sweep.tests_late()
    }

    fn export(&self, writer: &mut LayerWriter<'_, '_>) -> Result<(), Reason> {
        self.sweep.export(&self.packer, writer)
    }

    fn step(&mut self, is_last: bool) -> Result<Option<Records>, Stop> {
        let chain = if is_last {
            self.sweep.finish(self.find_goal)
        } else {
            self.sweep.advance(self.find_goal)
        };
        let (Some(chain), mut records) = (chain?, Records::new()) else { return Ok(None) };
        pack_all(&self.packer, &chain, &mut records)?;
        Ok(Some(records))
    }
}

/// A sweep with checkpoints. It takes its goal test from its [`Purpose`], and ignores any other.
struct Saving<'a, S: GameState> {
    sweep: Resumable<'a>,
    packer: Packer<'a, S>,
}

impl<S: GameState> Saving<'_, S> {
    fn step(&mut self, is_last: bool) -> Result<Option<Chain<S>>, Stop> {
        let (Some(records), mut chain) = (self.sweep.step(is_last)?, Chain::new()) else {
            return Ok(None);
        };
        unpack_all(&self.packer, &records, &mut chain)?;
        Ok(Some(chain))
    }
}

impl<S: GameState> Layers<S> for Saving<'_, S> {
    fn width(&self) -> u64 {
        self.sweep.width()
    }

    fn advance(&mut self, _: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        self.step(false)
    }

    fn saved_widths(&self) -> Vec<u64> {
        self.sweep.saved_widths()
    }

    fn tests_late(&self) -> bool {
        self.sweep.tests_late()
    }

    fn finish(&mut self, _: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        self.step(true)
    }
}
