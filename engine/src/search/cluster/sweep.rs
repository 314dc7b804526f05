//! One process's part of a breadth-first sweep. All processes step in lockstep, so one that reaches
//! a limit continues to the next exchange, and notifies the others there.

use super::exchange::Exchange;
use super::share::{self, Share, owner};
use crate::game::{Game, Packer};
use crate::hardware::release_free_memory;
use crate::limits::Meter;
use crate::search::layers::{Chain, FindGoal, Layers, Pruning};
use crate::store::{BudgetedVec, pack_all, unpack_all};
use crate::{GameState, Reason, Stop};
use std::ops::Range;

/// The reasons that a process can pass on; its parcels start with the position here, plus 1.
const REASONS: [Reason; 6] = [
    Reason::Time,
    Reason::Nodes,
    Reason::Memory,
    Reason::Cancelled,
    Reason::UnsoundHook,
    Reason::Packing,
];

/// A number and some packed states, from one process to another.
#[derive(Clone, Default)]
struct Letter {
    number: u64,
    states: Vec<u8>,
}

impl Letter {
    fn new<S: GameState>(number: u64, states: &[S], packer: Packer<'_, S>) -> Result<Self, Reason> {
        let mut bytes = Vec::new();
        pack_all(&packer, states, &mut bytes)?;
        Ok(Self { number, states: bytes })
    }

    fn to_words(&self, failure: u64) -> Vec<u64> {
        let (whole, rest) = self.states.as_chunks::<8>();
        let mut last = [0; 8];
        last[..rest.len()].copy_from_slice(rest);
        let body = whole.iter().chain([&last]).map(|word| u64::from_le_bytes(*word));
        [failure, self.number, self.states.len() as u64].into_iter().chain(body).collect()
    }

    fn from_words(words: &[u64]) -> Self {
        let body: Vec<[u8; 8]> = words[3..].iter().map(|word| word.to_le_bytes()).collect();
        let mut states = body.into_flattened();
        states.truncate(words[2] as usize);
        Self { number: words[1], states }
    }
}

pub(super) struct Sweep<'a, S: GameState> {
    exchange: &'a mut Exchange,
    packer: Packer<'a, S>,
    meter: &'a Meter<'a>,
    /// This process's states, or the reason that it failed.
    share: Result<Box<dyn Share<S> + 'a>, Reason>,
    /// For each round, the units that it expanded here, and how many units there were before it.
    rounds: BudgetedVec<(Range<u32>, usize)>,
    /// The width of the current layer, over all processes.
    width: u64,
}

impl<'a, S: GameState + 'a> Sweep<'a, S> {
    pub(super) fn new(
        exchange: &'a mut Exchange,
        game: Game<'a, S>,
        starts: &[S],
        pruning: impl Pruning<S> + 'a,
        meter: &'a Meter<'a>,
    ) -> Result<Self, Stop> {
        let no_bytes = || Stop::explained(Reason::Cluster, "the game has no `packing`".to_owned());
        let packer = game.packer().ok_or_else(no_bytes)?;
        let is_mine = |start: &S| {
            owner(&game.canonical(start.clone()), pruning, exchange.processes) == exchange.me
        };
        let own_starts: Vec<S> = starts.iter().filter(|start| is_mine(start)).cloned().collect();
        let share = share::new(game, &own_starts, pruning, meter);
        let rounds = BudgetedVec::new(meter.account());
        let mut sweep = Self { exchange, packer, meter, share, rounds, width: 0 };
        sweep.measure()?;
        Ok(sweep)
    }

    /// Runs a local step, unless one has failed.
    fn attempt<T>(
        &mut self,
        step: impl FnOnce(&mut (dyn Share<S> + 'a)) -> Result<T, Reason>,
    ) -> Option<T> {
        let done =
            self.share.as_mut().map_err(|reason| *reason).and_then(|share| step(&mut **share));
        done.map_err(|reason| self.share = Err(reason)).ok()
    }

    /// Sends a letter to each process, and fails if any process has failed.
    fn swap(&mut self, letters: &[Letter]) -> Result<Vec<Letter>, Stop> {
        let failure = self.share.as_ref().err().copied();
        let code = REASONS
            .iter()
            .position(|&reason| Some(reason) == failure)
            .map_or(0, |code| code as u64 + 1);
        let parcels = self
            .exchange
            .swap(letters.iter().map(|letter| letter.to_words(code)).collect(), self.meter);
        failure.map_or(Ok(()), Err)?;
        let read = |(peer, words): (usize, &Vec<u64>)| match words[0].checked_sub(1) {
            None => Ok(Letter::from_words(words)),
            Some(code) => Err(Stop::explained(
                Reason::Cluster,
                format!("in process {peer}, {}", REASONS[code as usize]),
            )),
        };
        parcels?.iter().enumerate().map(read).collect()
    }

    fn broadcast(&mut self, number: u64, state: Option<&S>) -> Result<Vec<Letter>, Stop> {
        let (states, packer) = (state.map_or(&[][..], std::slice::from_ref), self.packer);
        let letter = self.attempt(|_| Letter::new(number, states, packer)).unwrap_or_default();
        self.swap(&vec![letter; self.exchange.processes])
    }

    fn measure(&mut self) -> Result<(), Stop> {
        let width = self.attempt(|share| Ok(share.width())).unwrap_or(0);
        self.width = self.broadcast(width, None)?.iter().map(|letter| letter.number).sum();
        Ok(())
    }

    /// Walks back from a goal. Whoever holds a state names the round that made it, and all look
    /// for a parent among what they expanded in that round.
    fn trace(&mut self, goal: Option<S>) -> Result<Vec<S>, Stop> {
        let locate = |share: &mut (dyn Share<S> + 'a)| {
            Ok(goal.and_then(|goal| share.unit_of(&goal).map(|unit| (goal, unit))))
        };
        let (mut found, mut chain) = (self.attempt(locate).flatten(), Vec::new());
        loop {
            let made_in = |unit: usize| self.rounds.partition_point(|round| round.1 <= unit) as u64;
            let letters = self.broadcast(
                found.as_ref().map_or(0, |found| made_in(found.1)),
                found.as_ref().map(|found| &found.0),
            )?;
            let letter = letters.iter().find(|letter| !letter.states.is_empty());
            let Letter { number: round, states } = letter.ok_or(Reason::UnsoundHook)?;
            unpack_all(&self.packer, states, &mut chain)?;
            let state = chain[chain.len() - 1].clone();
            let Some(round) = round.checked_sub(1) else { break };
            let units = self.rounds[round as usize].0.clone();
            found = self.attempt(|share| Ok(share.parent_among(units, &state))).flatten();
        }
        chain.reverse();
        Ok(chain)
    }
}

impl<'a, S: GameState + 'a> Layers<S> for Sweep<'a, S> {
    fn width(&self) -> u64 {
        self.width
    }

    fn advance(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        const BUSY: u64 = 1;
        const AT_GOAL: u64 = 2;
        let (packer, me) = (self.packer, self.exchange.me);
        let (mut goal, mut piles) = (None, vec![Vec::new(); self.exchange.processes]);
        loop {
            let mut round = (0..0, 0);
            let letters = self.attempt(|share| {
                round = (share.deal_round(&mut piles)?, share.units());
                let news =
                    if goal.is_some() { AT_GOAL } else { u64::from(!round.0.is_empty()) * BUSY };
                let letter = |(peer, pile): (usize, &mut Vec<S>)| {
                    // This process's own pile need not be packed.
                    let sent = if peer == me { Vec::new() } else { std::mem::take(pile) };
                    Letter::new(news, &sent, packer)
                };
                piles.iter_mut().enumerate().map(letter).collect()
            });
            let letters =
                self.swap(&letters.unwrap_or_else(|| vec![Letter::default(); piles.len()]))?;
            match letters.iter().map(|letter| letter.number).max() {
                Some(AT_GOAL) => return self.trace(goal).map(Some),
                Some(BUSY) => {}
                _ => break,
            }
            let recorded = self.rounds.push(round);
            let take = |share: &mut (dyn Share<S> + '_)| {
                recorded?;
                for letter in &letters {
                    unpack_all(&packer, &letter.states, &mut piles[me])?;
                }
                share.take(&mut piles[me], find_goal)
            };
            goal = self.attempt(take).flatten();
        }
        self.attempt(|share| {
            share.end_layer();
            Ok(())
        });
        // Parcels come and go between the growing tables, and would leave the heap full of holes.
        release_free_memory();
        self.measure().map(|()| None)
    }
}
