//! A genetic algorithm over move sequences (Holland, "Adaptation in Natural and Artificial
//! Systems", 1975).
//!
//! A child joins the start of one parent to the end of another and is then mutated. While it is
//! played, moves that have become illegal are replaced and a short plan is played on, so every
//! individual is a legal line. A population that has stopped improving is replaced by a new one.

use crate::check::{Heuristic, replayed_plan};
use crate::game::Game;
use crate::limits::{Meter, NodeCounter, Reservation};
use crate::{Fitness, Limits, Moves, Plan, Random, Reason, Report};

const POPULATION: usize = 64;
const SURVIVORS: usize = 4;
const PATIENCE: u32 = 40;
const POPULATIONS: u32 = 24;

/// Looks for any solution, quickly and without proof.
///
/// A plan is legal, but is not proved shortest. Where it finds none it stops with
/// [`Reason::GaveUp`]: it never says that there is none. The same `seed` gives the same result.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
/// # use {game::*, gamesearch::Limits};
/// impl gamesearch::Fitness for Dial {
///     fn fitness(&self, _: &()) -> i64 { -i64::from(self.0.min(100 - self.0)) }
/// }
///
/// let plan = gamesearch::evolve(&(), &[Dial(47)], 1, &Limits::new()).into_outcome()?;
/// assert!(!plan.is_optimal());
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias = "genetic algorithm")]
pub fn evolve<S: Fitness>(
    rules: &S::Rules,
    starts: &[S],
    seed: u64,
    limits: &Limits,
) -> Report<Plan<S::Move>> {
    Meter::run(limits, |meter| {
        let mut breeder = Breeder {
            rules,
            random: Random::new(seed),
            counter: meter.node_counter(),
            moves: Moves::new(),
            reservation: meter.account().reservation(),
            paid_length: 0,
        };
        for _ in 0..POPULATIONS {
            for (index, start) in starts.iter().enumerate() {
                if let Some(line) = breeder.breed(start)? {
                    return Ok(Plan {
                        lower_bound: 0,
                        optimal: false,
                        ..replayed_plan(
                            crate::game::Game::new(rules),
                            (starts, index),
                            line,
                            Heuristic::Unused,
                        )?
                    });
                }
            }
        }
        Err(Reason::GaveUp.into())
    })
}

#[derive(Clone)]
struct Individual<M> {
    line: Vec<M>,
    fitness: i64,
}

struct Breeder<'a, S: Fitness> {
    rules: &'a S::Rules,
    random: Random,
    counter: NodeCounter<'a>,
    moves: Moves<S::Move>,
    /// Reserves memory for two generations whose lines have `paid_length` moves.
    reservation: Reservation,
    paid_length: usize,
}

impl<S: Fitness> Breeder<'_, S> {
    /// Evolves one population until it solves the puzzle or stalls.
    fn breed(&mut self, start: &S) -> Result<Option<Vec<S::Move>>, Reason> {
        let mut parents = vec![Individual { line: Vec::new(), fitness: i64::MIN }; POPULATION];
        let mut children = parents.clone();
        let (mut record, mut stalled) = (i64::MIN, 0);
        while stalled < PATIENCE {
            for (place, child) in children.iter_mut().enumerate() {
                child.line.clear();
                // Survivors go last, so that children that equal them displace them.
                if let Some(rank) = place.checked_sub(POPULATION - SURVIVORS) {
                    child.line.extend(&parents[rank].line);
                } else {
                    self.cross(&parents, &mut child.line);
                }
                let mutations = if place < POPULATION - SURVIVORS { 1 } else { 0 };
                if self.play(start, child, mutations)? {
                    return Ok(Some(std::mem::take(&mut child.line)));
                }
            }
            std::mem::swap(&mut parents, &mut children);
            parents.sort_by_key(|individual| std::cmp::Reverse(individual.fitness));
            stalled = if parents[0].fitness > record { 0 } else { stalled + 1 };
            record = record.max(parents[0].fitness);
        }
        Ok(None)
    }

    /// Joins two of `parents`, which are sorted best first, and may repeat or drop a stretch.
    fn cross(&mut self, parents: &[Individual<S::Move>], line: &mut Vec<S::Move>) {
        let random = &mut self.random;
        let mut pick = || &parents[random.index(POPULATION).min(random.index(POPULATION))].line;
        let (mother, father) = (pick(), pick());
        let cut = random.index(mother.len() + 1);
        line.extend(&mother[..cut]);
        line.extend(father.iter().skip(cut));
        if !line.is_empty() {
            let from = random.index(line.len());
            let stretch = from..line.len().min(from + 1 + random.index(4));
            match random.index(4) {
                0 => drop(line.drain(stretch)),
                1 => {
                    line.extend_from_within(stretch.clone());
                    line[from..].rotate_right(stretch.len());
                }
                // Many plans repeat a short pattern, so this repeats the stretch to the end.
                2 if random.chance(25) => {
                    for at in stretch.end..line.len() {
                        line[at] = line[at - stretch.len()];
                    }
                }
                _ => {}
            }
        }
    }

    /// Plays and scores an individual, changing about `mutations` moves. Returns true if it reaches
    /// a goal.
    fn play(
        &mut self,
        start: &S,
        individual: &mut Individual<S::Move>,
        mutations: usize,
    ) -> Result<bool, Reason> {
        let (rules, line) = (self.rules, &mut individual.line);
        let longest = start.longest_plan(rules).min(S::horizon(rules).unwrap_or(u32::MAX)) as usize;
        let (mut state, mut played) = (start.clone(), 0);
        individual.fitness = i64::MIN;
        while played < longest && !state.is_goal(rules) {
            self.counter.tick()?;
            if played == self.paid_length {
                self.paid_length = 2 * played.max(32);
                self.reservation
                    .resize((2 * POPULATION * self.paid_length * size_of::<S::Move>()) as u64)?;
            }
            let moves = Game::new(rules).moves(&state, &mut self.moves);
            if moves.is_empty() {
                break;
            }
            let mutates = self.random.index(line.len().max(4)) < mutations;
            let other = moves[self.random.index(moves.len())];
            match line.get_mut(played) {
                Some(mv) if mutates || !moves.contains(mv) => *mv = other,
                Some(_) => {}
                None => line.push(other),
            }
            state = state.apply(rules, line[played]);
            individual.fitness = individual.fitness.max(state.fitness(rules));
            played += 1;
        }
        line.truncate(played);
        Ok(state.is_goal(rules))
    }
}
