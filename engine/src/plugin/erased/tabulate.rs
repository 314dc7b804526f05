//! What tables and proofs need of a position's types.

use super::{Position, Request, TablePart, TypedPosition};
use crate::limits::Meter;
use crate::plugin::lookups::Question;
use crate::plugin::tabulated::Tabulated;
use crate::plugin::{Answer, MoveOf, Problem, RulesOf, roster};
use crate::store::table::{Entries, Entry, KeyList, PartLabel, StateKey, ValueKind};
use crate::table::{Built, Holding, Space};
use crate::{Reason, Report, Stop};
use std::any::Any;
use std::sync::Arc;

pub(crate) trait Tabulate: Any {
    /// Returns true if [`has_rules_of`](Self::has_rules_of) can always tell.
    fn can_compare_rules(&self) -> bool;

    /// Whether `other` has the same rules, if that can be told.
    fn has_rules_of(&self, other: &dyn Position) -> Option<bool>;

    /// These rules, at the first start of `other`.
    fn with_start_of(&self, other: &dyn Position) -> Option<Box<dyn Position>>;

    /// The rules of this case, for a table with values of this `kind` and keys of this `packing`.
    fn tabulated(
        &self,
        kind: ValueKind,
        packing: Option<&str>,
        is_merged: bool,
    ) -> Result<Box<dyn CaseTable + '_>, Stop>;
}

/// A [`Tabulated`] with its types erased. All `cases` must have its rules.
pub(crate) trait CaseTable {
    fn space(&self) -> &dyn Space;

    fn start_keys(&self, cases: &[&dyn Position], meter: &Meter<'_>) -> Result<KeyList, Reason>;

    fn position(&self, key: StateKey<'_>) -> Result<Box<dyn Position>, Reason>;

    fn label(&self, built: &Built) -> Result<PartLabel, Reason>;

    /// `label`, with its sample of play taken again under these rules.
    fn resample(&self, label: &PartLabel) -> PartLabel;

    /// Checks a table, and returns the entries of all starts, and whether it relied on `canonical`.
    fn check(
        &self,
        entries: &Entries,
        is_whole: bool,
        cases: &[&dyn Position],
        meter: &Meter<'_>,
    ) -> Result<(Vec<Entry>, bool), Stop>;
}

fn typed<P: Problem>(case: &dyn Position) -> Option<&TypedPosition<P>> {
    (case as &dyn Any).downcast_ref()
}

fn starts_of<P: Problem>(cases: &[&dyn Position]) -> Vec<P::State> {
    let mut starts = Vec::new();
    for &case in cases {
        starts.extend_from_slice(&typed::<P>(case).expect("equal rules have one type").starts);
    }
    starts
}

impl<P: Problem> Tabulate for TypedPosition<P> {
    fn can_compare_rules(&self) -> bool {
        self.form.offer.same_rules.is_some()
    }

    fn has_rules_of(&self, other: &dyn Position) -> Option<bool> {
        let Some(other) = typed::<P>(other) else { return Some(false) };
        if size_of::<RulesOf<P>>() == 0 || Arc::ptr_eq(&self.rules, &other.rules) {
            return Some(true);
        }
        Some(self.form.offer.same_rules?(&self.rules, &other.rules))
    }

    fn with_start_of(&self, other: &dyn Position) -> Option<Box<dyn Position>> {
        Some(Box::new(self.at(typed::<P>(other)?.starts[0].clone())))
    }

    fn tabulated(
        &self,
        kind: ValueKind,
        packing: Option<&str>,
        is_merged: bool,
    ) -> Result<Box<dyn CaseTable + '_>, Stop> {
        Ok(Box::new((self, self.task(!is_merged).tabulated(kind, packing)?)))
    }
}

impl<P: Problem> CaseTable for (&TypedPosition<P>, Box<dyn Tabulated<P::State> + '_>) {
    fn space(&self) -> &dyn Space {
        &*self.1
    }

    fn start_keys(&self, cases: &[&dyn Position], meter: &Meter<'_>) -> Result<KeyList, Reason> {
        self.1.keys_of(&starts_of::<P>(cases), meter)
    }

    fn position(&self, key: StateKey<'_>) -> Result<Box<dyn Position>, Reason> {
        let mut position = self.0.at(self.1.state(key)?);
        position.has_all_starts = false;
        Ok(Box::new(position))
    }

    fn label(&self, built: &Built) -> Result<PartLabel, Reason> {
        self.1.label(&self.0.starts[0], built)
    }

    fn resample(&self, label: &PartLabel) -> PartLabel {
        self.1.resample(label, &self.0.starts[0])
    }

    fn check(
        &self,
        entries: &Entries,
        is_whole: bool,
        cases: &[&dyn Position],
        meter: &Meter<'_>,
    ) -> Result<(Vec<Entry>, bool), Stop> {
        self.1.check(entries, is_whole, &starts_of::<P>(cases), meter)
    }
}

impl<P: Problem> TypedPosition<P> {
    /// The answer of the request's saved table in place of the `chosen` solver's, if it has one.
    pub(super) fn look_up(
        &self,
        chosen: usize,
        request: &Request<'_>,
    ) -> Option<Report<Answer<MoveOf<P>>>> {
        let TablePart { file, part } = request.table.as_ref().filter(|_| !self.is_vast())?;
        let (kind, label, referee) = (file.header.kind, file.label(*part), self.referee());
        let question = Question {
            model: roster::model(&self.form.solvers, chosen, self.form.usual_values()),
            detail: request.detail,
            budget: referee.budget().map(|budget| budget.saturating_sub(self.spent)),
        };
        let report = Meter::run(&request.limits, |meter| {
            let of = self.task(!label.is_merged).tabulated(kind, Some(&label.packing))?;
            of.answer(&Holding::File(Arc::clone(file), *part), &self.starts, question, meter)
        });
        Some(Report { outcome: report.outcome.transpose()?, stats: report.stats })
    }
}
