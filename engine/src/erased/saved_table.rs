//! Opens, describes and verifies the file of a tablebase or a proof.

use super::table_making::{claims_of, games_of, tabulations};
use super::{CaseClaim, ErasedProblem, InputCase, Position};
use crate::input::split::Reading;
use crate::limits::Meter;
use crate::plugin::task::Keys;
use crate::table::checker::{Checked, check};
use crate::table::format::{Header, TableFile};
use crate::table::other_rules;
use crate::{Limits, Reason, Stop};
use std::path::Path;
use std::sync::Arc;

/// The file of a tablebase or proof, whose header and directory have been read.
pub struct SavedTable(pub(super) Arc<TableFile>);

/// How many states have one value and distance.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The value for the player to move, or bounds on it.
    pub value: String,
    /// The moves to a goal or the end, if they are known.
    pub distance: Option<u64>,
    /// How many states.
    pub states: u64,
}

/// What a sound table proves, and what that rests on beside the literal rules.
#[derive(Clone, Debug, Default)]
pub struct Verified {
    /// The answer of each case.
    pub claims: Vec<CaseClaim>,
    /// Whether every state that the cases can reach has its exact value too.
    pub is_whole: bool,
    /// Whether a state's canonical form has stood in for it.
    pub relies_on_canonical: bool,
    /// Whether some cases were checked under the rules of another, which the problem says are the same.
    pub relies_on_same_rules: bool,
    /// True if the stored input is read as other cases today than when the table was made.
    pub has_old_reading: bool,
}

impl SavedTable {
    /// Reads the header and the directory.
    ///
    /// # Errors
    ///
    /// [`Reason::Table`], if the file is no table.
    pub fn open(path: &Path, limits: &Limits) -> Result<Self, Stop> {
        TableFile::open(path, limits).map(|file| Self(Arc::new(file)))
    }

    /// The header, which names the problem, its options and the kind of values.
    pub fn header(&self) -> &Header {
        &self.0.header
    }

    /// Reads the text of its cases.
    ///
    /// # Errors
    ///
    /// If the file is damaged, or the memory limit has no room for the text.
    pub fn input(&self) -> Result<String, Stop> {
        self.0.input()
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.0.len
    }

    /// The number of states, according to the file's directory.
    pub fn states(&self) -> u64 {
        (0..self.0.part_count()).fold(0, |sum, part| self.0.entry_count(part).saturating_add(sum))
    }

    /// How many of the input's cases it covers.
    pub fn case_count(&self) -> usize {
        (0..self.0.part_count()).map(|part| self.0.label(part).cases.len()).sum()
    }

    /// The states at each value and distance, the best for the player to move first.
    ///
    /// # Errors
    ///
    /// If the file is damaged, or a limit is reached.
    pub fn census(&self, meter: &Meter<'_>) -> Result<Vec<Tally>, Stop> {
        let kind = self.header().kind;
        let mut census: Vec<_> = self.0.census(meter)?.into_iter().collect();
        census.sort_unstable_by_key(|&(entry, _)| {
            (-entry.low.amount, -entry.high.amount, !entry.is_exact(), entry.low.moves())
        });
        let mut tallies: Vec<Tally> = Vec::new();
        for (entry, states) in census {
            let (value, distance) = kind.split(entry);
            match tallies
                .last_mut()
                .filter(|last| (&last.value, last.distance) == (&value, distance))
            {
                Some(last) => last.states += states,
                None => tallies.push(Tally { value, distance, states }),
            }
        }
        Ok(tallies)
    }

    /// Parses the stored `input` into cases, and checks that each part names cases that exist.
    pub(super) fn read_cases(
        &self,
        input: &str,
        problem: &ErasedProblem,
        limits: &Limits,
    ) -> Result<Vec<InputCase>, Stop> {
        let Header { kind, is_misere, version, .. } = self.header();
        if !problem.has_values(*kind, *is_misere) {
            return Err(other_rules("this game has no values of that kind"));
        }
        let reading = if *version == 1 { Reading::OldTable } else { Reading::Lenient };
        let cases = problem.read_as(reading, input, None, limits).map_err(|error| {
            error
                .stop()
                .map_or_else(|| other_rules(&format!("its input is refused: {error}")), Stop::from)
        })?;
        let is_case = |number: &u64| (1..=cases.len() as u64).contains(number);
        let mut labels = (0..self.0.part_count()).map(|part| self.0.label(part));
        if labels.any(|label| label.cases.is_empty() || !label.cases.iter().all(is_case)) {
            return Err(Stop::explained(
                Reason::FalseTable,
                "its input lacks a case that it names".to_owned(),
            ));
        }
        Ok(cases)
    }

    /// Checks every entry on the rules of `problem`, which must have the header's options and mode.
    ///
    /// # Errors
    ///
    /// [`Reason::FalseTable`] if it is not sound, [`Reason::Table`] if it cannot be read, or a limit.
    pub fn verify(&self, problem: &ErasedProblem, meter: &Meter<'_>) -> Result<Verified, Stop> {
        let input = self.input()?;
        let cases = self.read_cases(&input, problem, meter.limits())?;
        let verified = self.verify_on(&cases, meter)?;
        let has_old_reading = self.has_old_reading(problem, &input, &cases, meter.limits())?;
        Ok(Verified { has_old_reading, ..verified })
    }

    /// Returns true if its `input`, which gave these `cases`, would give others today.
    pub(super) fn has_old_reading(
        &self,
        problem: &ErasedProblem,
        input: &str,
        cases: &[InputCase],
        limits: &Limits,
    ) -> Result<bool, Reason> {
        // A second copy of a very large input would cost too much memory for a mere note.
        let may_differ = self.header().version == 1 && input.len() < 1 << 24;
        Ok(may_differ && !problem.reads_alike(Reading::Lenient, input, cases.iter(), limits)?)
    }

    /// [`verify`](Self::verify), given the cases of its `input`.
    pub(super) fn verify_on(
        &self,
        input: &[InputCase],
        meter: &Meter<'_>,
    ) -> Result<Verified, Stop> {
        let unsound = |why: String| Err(Stop::explained(Reason::FalseTable, why));
        let mut verified = Verified { is_whole: true, ..Verified::default() };
        let is_endgame = self.header().kind.endgame_size().is_some();
        for part in 0..self.0.part_count() {
            let label = self.0.label(part);
            let numbers: Vec<usize> = label.cases.iter().map(|&number| number as usize).collect();
            let cases: Vec<&dyn Position> =
                numbers.iter().map(|number| &*input[number - 1].case).collect();
            if !numbers.is_sorted_by(|one, other| one < other)
                || cases.iter().any(|&case| cases[0].has_rules_of(case) != Some(true))
            {
                return unsound(format!(
                    "case {} shares its entries with one of other rules",
                    numbers[0]
                ));
            }
            let games = games_of(&cases, Keys::of(&self.0, part))?;
            let games = tabulations(&games, self.header().kind);
            let entries = self.0.load(part, games[0].facts().ranks, meter)?;
            let Checked { starts, has_merged } =
                match check(games[0], (&entries, label.is_whole), Some(&games), meter) {
                    Err(stop) if stop.reason() == Reason::Packing => return unsound(stop.cause()),
                    checked => checked?,
                };
            if !is_endgame {
                verified.claims.extend(claims_of(&numbers, &games, &starts));
            }
            verified.is_whole &= label.is_whole;
            verified.relies_on_canonical |= has_merged;
            verified.relies_on_same_rules |= cases.len() > 1;
        }
        verified.claims.sort_by_key(|claim| claim.case);
        match verified.claims.iter().find(|claim| !claim.is_decisive()) {
            Some(claim) => unsound(format!("it does not settle case {}", claim.case)),
            None if self.0.part_count() == 0 => unsound("it covers no case".to_owned()),
            None => Ok(verified),
        }
    }
}
