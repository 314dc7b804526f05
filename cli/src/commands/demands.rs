//! The checks that `audit` holds a level to, and that `generate` picks levels by.

use super::flags::lacks_mechanics;
use crate::status::{Failure, Result};
use crate::text::{counted, printable};
use clap::Args;
use gamesearch::erased::{Audit, ErasedProblem, Mode};
use gamesearch::{Distinct, Stop};
use serde_json::{Value, json};

/// Each of these also demands that the level has a solution.
#[derive(Args)]
pub(super) struct Demands {
    /// The level must have one shortest solution, if reorderings count as one
    #[arg(long, help_heading = "Checks")]
    unique: bool,
    /// It must have no solution without this mechanic; it may be repeated
    #[arg(long, value_name = "MECHANIC", help_heading = "Checks")]
    pub(super) needs: Vec<String>,
    /// Its par must be at least this
    #[arg(long, value_name = "N", help_heading = "Checks")]
    min_moves: Option<u64>,
    /// Its par must be at most this
    #[arg(long, value_name = "N", help_heading = "Checks")]
    max_moves: Option<u64>,
}

/// Why a level does not pass.
pub(super) enum Miss {
    Fails(String),
    Unknown(Stop),
}

impl Demands {
    /// The flags that are set, as they are typed.
    pub(super) fn flags(&self) -> Vec<String> {
        let limits = [("min", self.min_moves), ("max", self.max_moves)];
        let limits =
            limits.iter().filter_map(|(end, moves)| Some(format!("--{end}-moves {}", (*moves)?)));
        let needs = self.needs.iter().map(|name| format!("--needs {}", printable(name)));
        limits.chain(needs).chain(self.unique.then(|| "--unique".to_owned())).collect()
    }

    pub(super) fn as_json(&self) -> Value {
        json!([self.unique, self.needs, self.min_moves, self.max_moves])
    }

    /// Refuses demands that no level of the `problem` can meet.
    pub(super) fn ensure_possible(&self, problem: &ErasedProblem) -> Result<()> {
        if let Some(flag) = self.flags().first().filter(|_| problem.two_players) {
            let flag = flag.split(' ').next().unwrap_or_default();
            return Err(Failure::new(format!("{flag} is for puzzles, and not for games of two")));
        }
        if self.min_moves.zip(self.max_moves).is_some_and(|(least, most)| least > most) {
            return Err(Failure::new("--min-moves is above --max-moves"));
        }
        if !self.needs.is_empty() && problem.in_mode(Mode::Without).is_none() {
            return Err(lacks_mechanics("--needs", problem));
        }
        Ok(())
    }

    /// Returns `None` if the level passes. It asks no question after the first that the level fails.
    pub(super) fn miss(&self, audit: &mut Audit<'_, '_>) -> Option<Miss> {
        if self.flags().is_empty() {
            return None;
        }
        let mut unknown = None;
        let fault = (self.fault_in_par(audit, &mut unknown))
            .or_else(|| self.fault_in_mechanics(audit, &mut unknown))
            .or_else(|| self.fault_in_solutions(audit, &mut unknown));
        fault.map(Miss::Fails).or(unknown.map(Miss::Unknown))
    }

    fn fault_in_par(&self, audit: &Audit<'_, '_>, unknown: &mut Option<Stop>) -> Option<String> {
        let is_too_long = |moves: &u64| self.max_moves.is_some_and(|most| *moves > most);
        match audit.par() {
            Ok(None) => Some("it has no solution".to_owned()),
            Ok(Some(par)) if is_too_long(par) => {
                Some(format!("its par of {par} is above --max-moves"))
            }
            Ok(Some(par)) => (Some(*par) < self.min_moves)
                .then(|| format!("its par of {par} is below --min-moves")),
            Err(stop) => {
                let least = unknown.insert(stop.clone()).known().bounds().0;
                let least =
                    least.and_then(|least| u64::try_from(least).ok()).filter(is_too_long)?;
                Some(format!(
                    "it needs at least {}, which is above --max-moves",
                    counted(least, "move")
                ))
            }
        }
    }

    fn fault_in_mechanics(
        &self,
        audit: &mut Audit<'_, '_>,
        unknown: &mut Option<Stop>,
    ) -> Option<String> {
        self.needs.iter().find_map(|name| match audit.par_without(name) {
            Ok(par) => par.map(|par| {
                format!("it can be solved without {}, at a par of {par}", printable(name))
            }),
            Err(stop) => {
                unknown.get_or_insert(stop.clone());
                None
            }
        })
    }

    fn fault_in_solutions(
        &self,
        audit: &mut Audit<'_, '_>,
        unknown: &mut Option<Stop>,
    ) -> Option<String> {
        let counted = self.unique.then(|| audit.solutions()).flatten()?;
        match counted.as_ref().and_then(|counted| counted.distinct.as_ref()) {
            Ok(Distinct::Exactly(1)) => None,
            Ok(distinct) => Some(format!("it has {distinct} distinct shortest solutions")),
            Err(stop) => {
                unknown.get_or_insert(stop.clone());
                None
            }
        }
    }
}
