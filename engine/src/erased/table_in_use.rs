//! Decides whether a saved tablebase can be trusted, and which of its parts serves a case.
//!
//! A part holds the entries for one set of rules.

use super::excerpt::digests;
use super::{
    Detail, ErasedProblem, InputCase, Position, Request, SavedTable, TablePart, catch_panic,
};
use crate::limits::Meter;
use crate::persist::{Maker, RulesId};
use crate::plugin::task::Keys;
use crate::table::format::{Header, PartLabel};
use crate::table::{hold_to_sample, other_rules, other_version, outdated, resample};
use crate::view::State;
use crate::{Limits, Stop};
use hashbrown::HashMap;
use std::io;
use std::sync::{Arc, OnceLock};

/// Rules that cannot be compared are sampled against at most this many parts.
const MOST_SAMPLED: usize = 16;

/// A tablebase that has been accepted for a problem and its options.
pub struct TableInUse {
    table: SavedTable,
    cases: Vec<InputCase>,
    /// The part of each case, by the digest of the case's text.
    part_of_text: HashMap<u128, usize>,
    /// For each part, whether its rules still behave as they did on a sample of play.
    samples: Vec<OnceLock<Result<(), Stop>>>,
    is_puzzle: bool,
    has_same_options: bool,
    /// If the table had to be checked, the rules that it was checked against and its new labels.
    checked: Option<(RulesId, Vec<PartLabel>)>,
}

/// Whether a table serves a case.
pub enum Fit {
    /// This part has the rules of the case.
    Serves(TablePart),
    /// The rules may be the same, but the problem cannot compare them. The solver runs instead.
    Unproved,
    /// The rules differ, but that is no error, since the case needs no search.
    Unneeded,
}

/// One state of a tablebase.
#[allow(missing_docs)]
pub struct Dumped<'d> {
    /// The number of the first case that has the rules of this state.
    pub case: u64,
    pub position: &'d dyn Position,
    pub value: &'d str,
    pub distance: Option<u64>,
}

impl SavedTable {
    /// Accepts the tablebase for cases of `problem`. If another program made it, this calls
    /// `on_check` and then verifies every entry against the rules.
    ///
    /// # Errors
    ///
    /// [`Reason::Table`](crate::Reason::Table) if it was made for another problem, other options or
    /// other rules, and else the limit that stopped the check.
    pub fn take_into_use(
        self,
        problem: &ErasedProblem,
        is_misere: bool,
        limits: &Limits,
        on_check: &dyn Fn(),
    ) -> Result<TableInUse, Stop> {
        if let Some(why) = mismatch(self.header(), problem, is_misere) {
            return Err(other_rules(&why));
        }
        let maker = problem.rules_id.maker_of(&self.header().rules);
        if maker == Maker::OtherVersion {
            return Err(other_version(&self.header().rules));
        }
        let other_options = other_options(self.header(), problem);
        let then = problem.with_options(&self.header().settings());
        let then = then.map_err(|why| other_rules(other_options.as_ref().unwrap_or(&why)))?;
        let input = self.input()?;
        let cases = self.read_cases(&input, &then, limits)?;
        // A case that was misread may now need an option to get its old reading. So its table serves
        // under any options, wherever the rules can be shown to be the same.
        if let Some(why) = &other_options
            && !(cases[0].case.can_compare_rules()
                && self.has_old_reading(&then, &input, &cases, limits)?)
        {
            return Err(other_rules(why));
        }
        let digests = digests(&input, &cases, problem.is_whole_file(&input));
        let mut part_of_text = HashMap::new();
        for part in 0..self.0.part_count() {
            let numbers = self.0.label(part).cases.iter();
            part_of_text.extend(numbers.map(|&number| (digests[number as usize - 1], part)));
        }
        drop(input);
        let samples = (0..self.0.part_count()).map(|_| OnceLock::new()).collect();
        let is_puzzle = !problem.two_players;
        let mut table = TableInUse {
            table: self,
            cases,
            part_of_text,
            samples,
            is_puzzle,
            has_same_options: other_options.is_none(),
            checked: None,
        };
        if maker == Maker::OtherProgram {
            on_check();
            table.checked = Some((problem.rules_id.clone(), table.check(limits)?));
        }
        Ok(table)
    }
}

/// How the problem of a table differs from `problem`, if it does.
fn mismatch(header: &Header, problem: &ErasedProblem, is_misere: bool) -> Option<String> {
    Some(match header {
        Header { problem: name, .. } if name.is_empty() => {
            "a program made it through the library".to_owned()
        }
        Header { problem: name, .. } if name != problem.name => format!("its problem is {name:?}"),
        Header { is_misere: true, .. } if !is_misere => "it is for --misere".to_owned(),
        Header { is_misere: false, .. } if is_misere => "it is for normal play".to_owned(),
        _ => return None,
    })
}

/// The options of a table, if they are not those of `problem`.
fn other_options(header: &Header, problem: &ErasedProblem) -> Option<String> {
    // An option that was added since the table was made had its default then.
    let then = problem.with_options(&header.settings());
    let settings = header.options.iter().map(|(name, value)| format!("{name}={value}"));
    (!then.is_ok_and(|then| then.options == problem.options))
        .then(|| format!("its options are {:?}", settings.collect::<Vec<_>>().join(" ")))
}

impl TableInUse {
    /// Checks every entry, and returns the labels of the parts under the current rules.
    fn check(&self, limits: &Limits) -> Result<Vec<PartLabel>, Stop> {
        let verify = |meter: &Meter<'_>| self.table.verify_on(&self.cases, meter);
        Meter::run(&limits.clone().without_nodes(), verify).into_outcome().map_err(outdated)?;
        self.samples.iter().for_each(|sample| _ = sample.set(Ok(())));
        (0..self.samples.len()).map(|part| self.resample(part, self.first_case(part))).collect()
    }

    /// If the table had to be checked, records that in its file.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. It is then left as it was.
    pub fn remember_check(&self) -> io::Result<()> {
        self.checked.as_ref().map_or(Ok(()), |(rules, labels)| self.table.0.adopt(rules, labels))
    }

    /// A digest of its cases and entries.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn digest(&self) -> Result<u128, Stop> {
        self.table.0.digest()
    }

    /// Calls `visit` on each state whose value and distance are `wanted`.
    ///
    /// # Errors
    ///
    /// If the file is damaged or was made for other rules, or a limit is reached.
    pub fn dump(
        &self,
        wanted: &dyn Fn(&str, Option<u64>) -> bool,
        meter: &Meter<'_>,
        visit: &mut dyn FnMut(Dumped<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (file, mut texts) = (&self.table.0, HashMap::new());
        for part in 0..file.part_count() {
            let (first, case) = (self.first_case(part), file.label(part).cases[0]);
            self.fit(first, Some(part))?;
            file.each(part, meter, &mut |key, entry| {
                let text = texts.entry(entry).or_insert_with(|| {
                    Some(file.header.kind.split(entry)).filter(|text| wanted(&text.0, text.1))
                });
                let Some((value, distance)) = text else { return Ok(()) };
                let position = &*first.at_key(Keys::of(file, part), key)?;
                visit(Dumped { case, position, value, distance: *distance })
            })?;
        }
        Ok(())
    }

    /// Returns true if the tablebase has the kind of values that this solver gives.
    pub fn serves(&self, problem: &ErasedProblem, solver: &str) -> bool {
        problem.answer_kind(solver).is_served_by(self.table.header().kind)
    }

    /// For each of the `cases` of `input`, the part that was made for a case with the same text.
    pub fn own_parts(
        &self,
        problem: &ErasedProblem,
        input: &str,
        cases: &[InputCase],
    ) -> Vec<Option<usize>> {
        let digests = digests(input, cases, problem.is_whole_file(input));
        digests.iter().map(|digest| self.part_of_text.get(digest).copied()).collect()
    }

    fn first_case(&self, part: usize) -> &dyn Position {
        &*self.cases[self.table.0.label(part).cases[0] as usize - 1].case
    }

    fn resample(&self, part: usize, case: &dyn Position) -> Result<PartLabel, Stop> {
        let label = self.table.0.label(part);
        Ok(resample(
            label,
            &State::start(&*case.for_table(Keys::of(&self.table.0, part))?.view(), 0),
        ))
    }

    /// Finds the part for `case`. `own_part` is its item of [`own_parts`](Self::own_parts).
    ///
    /// # Errors
    ///
    /// [`Reason::Table`](crate::Reason::Table) if every part is for other rules.
    pub fn fit(&self, case: &dyn Position, own_part: Option<usize>) -> Result<Fit, Stop> {
        let (file, mut parts) = (&self.table.0, 0..self.samples.len());
        let holds = |part: usize, case: &dyn Position| {
            let checked_label = self.checked.as_ref().map(|(_, labels)| &labels[part]);
            hold_to_sample(checked_label.unwrap_or(file.label(part)), &self.resample(part, case)?)
        };
        let has_same_rules = |part: usize| self.first_case(part).has_rules_of(case);
        let has_same_text = own_part.is_some() && self.has_same_options;
        // The same text may have been read differently when the table was made.
        let own_part = own_part.filter(|&part| has_same_rules(part) != Some(false));
        if let Some(part) =
            own_part.or_else(|| parts.clone().find(|&part| has_same_rules(part) == Some(true)))
        {
            self.samples[part].get_or_init(|| holds(part, self.first_case(part))).clone()?;
            return Ok(Fit::Serves(TablePart { file: Arc::clone(file), part }));
        }
        // The sample plays a state of the table under this case's rules, which need not expect it.
        let plays_alike = |part: usize| {
            let twin = || case.with_start_of(self.first_case(part));
            catch_panic(|| twin().is_some_and(|twin| holds(part, &*twin).is_ok())) == Ok(true)
        };
        let looks_alike = |part: usize| {
            has_same_rules(part).is_none()
                && (file.part_count() > MOST_SAMPLED || plays_alike(part))
        };
        if parts.any(looks_alike) {
            return Ok(Fit::Unproved);
        }
        // Rules may record that their start is hopeless, as those of `tiles` do, and differ only in that.
        let no_search = &mut Request::new(Limits::new().nodes(0), Detail::Value);
        if self.is_puzzle && case.solve(no_search).outcome().is_ok() {
            return Ok(Fit::Unneeded);
        }
        Err(other_rules(if has_same_text {
            "it was made from the same text, which was then read as another case"
        } else {
            "none of its cases has the rules of this one"
        }))
    }
}
