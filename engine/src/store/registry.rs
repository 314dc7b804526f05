//! Gives each state a number, in the order of arrival, in whichever set suits the game.

use super::{BudgetedVec, BulkySet, Key, Lookup, StateSet, Whole};
use crate::game::{Game, is_bulky};
use crate::limits::Meter;
use crate::{GameState, Reason};
use std::borrow::Cow;

/// Only one of the two sets is used, and a constant says which.
pub(crate) struct Registry<S> {
    small: StateSet<S>,
    bulky: BulkySet<S>,
    key: Key,
}

impl<S: GameState> Registry<S> {
    pub(crate) fn new(game: Game<'_, S>, meter: &Meter<'_>) -> Self {
        let bulky = BulkySet::new(game.codec(), meter.account());
        Self { small: StateSet::new(meter.account()), bulky, key: Key::default() }
    }

    pub(crate) fn len(&self) -> usize {
        if const { is_bulky::<S>() } { self.bulky.len() } else { self.small.states().len() }
    }

    /// The states, unless they are packed.
    pub(crate) fn whole(&self) -> Option<&[S]> {
        if const { is_bulky::<S>() } { self.bulky.whole() } else { Some(self.small.states()) }
    }

    #[inline]
    pub(crate) fn get(&self, number: usize) -> Result<Cow<'_, S>, Reason> {
        if const { is_bulky::<S>() } {
            self.bulky.get(number)
        } else {
            Ok(Cow::Borrowed(&self.small.states()[number]))
        }
    }

    /// The bytes of a state, if states are packed.
    pub(crate) fn bytes(&self, number: usize) -> Option<&[u8]> {
        self.bulky.bytes(number)
    }

    #[inline(never)]
    pub(crate) fn number_of(&self, state: &S) -> Option<usize> {
        if !const { is_bulky::<S>() } {
            return self.small.position(state, Whole);
        }
        match Key::with_spare(|key| self.bulky.look_up(state, Whole, key)) {
            Ok(Lookup::Found(number)) => Some(number),
            _ => None,
        }
    }

    /// The number of `state`, which is added if it is new, and the state itself.
    #[inline]
    pub(crate) fn intern(
        &mut self,
        state: S,
        meter: &Meter<'_>,
    ) -> Result<(u32, Cow<'_, S>), Reason> {
        if !const { is_bulky::<S>() } {
            return Ok((self.small.insert_one(&state, meter)? as u32, Cow::Owned(state)));
        }
        match self.bulky.look_up(&state, Whole, &mut self.key)? {
            Lookup::Found(number) => Ok((number as u32, Cow::Owned(state))),
            Lookup::New { weaker } => {
                let number = self.bulky.len() as u32;
                Ok((number, self.bulky.add(state, &self.key, weaker, meter)?))
            }
        }
    }

    /// Interns the `states`, and appends their numbers to `numbers`. It leaves the list empty.
    pub(crate) fn intern_all(
        &mut self,
        states: &mut Vec<S>,
        numbers: &mut BudgetedVec<u32>,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        if const { is_bulky::<S>() } {
            return states
                .drain(..)
                .try_for_each(|state| numbers.push(self.intern(state, meter)?.0));
        }
        self.small.insert_all(states, Whole, meter, Some(numbers))?;
        states.clear();
        Ok(())
    }
}
