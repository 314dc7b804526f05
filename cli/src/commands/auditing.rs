//! What `audit` asks of each level, and how it reports the answers.

use super::demands::{Demands, Miss};
use crate::batch::{Done, Job};
use crate::lists::{Gap, INDENT, Layout};
use crate::pictures::audit;
use crate::pictures::page::Page;
use crate::place::Place;
use crate::records::{self, Fields};
use crate::selection::Indices;
use crate::setup::Setup;
use crate::status::Result;
use crate::text::printable;
use gamesearch::erased::{
    Audit, Counted, Detail, InputCase, Par, Position, Request, shows_a_fault,
};
use gamesearch::{Distinct, Meter, Stop};
use serde_json::json;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const COLUMNS: &[&str] = &["shortest", "solutions", "distinct"];

pub(super) struct Auditing<'a> {
    pub(super) setup: &'a Setup,
    pub(super) demands: &'a Demands,
    pub(super) page: Option<Page>,
    /// Whether any question about any level is left unknown.
    pub(super) has_gaps: AtomicBool,
}

/// The answers about one level.
struct Findings {
    par: Par,
    /// `None` if par is unknown, or if there is no solution.
    counted: Option<Result<Counted, Stop>>,
    mechanics: Vec<(String, Par)>,
}

impl Findings {
    fn counted(&self) -> Option<&Counted> {
        self.counted.as_ref()?.as_ref().ok()
    }

    /// The questions that are unknown, beside par, and why.
    fn unknowns(&self) -> Vec<(String, &Stop)> {
        let counts = match &self.counted {
            Some(Err(stop)) => Some(("the number of solutions", stop)),
            Some(Ok(Counted { distinct: Err(stop), .. })) => {
                Some(("the number of distinct solutions", stop))
            }
            _ => None,
        };
        let mechanics = self.mechanics.iter().filter_map(|(name, par)| {
            Some((format!("the par without {}", printable(name)), par.as_ref().err()?))
        });
        counts.map(|(what, stop)| (what.to_owned(), stop)).into_iter().chain(mechanics).collect()
    }

    /// What a limit has left unknown. It fails if a search has shown that the plugin is wrong.
    fn gap(&self) -> Result<Option<Gap>, Stop> {
        let unknowns = self.unknowns();
        let mut stops = self.par.as_ref().err().into_iter().chain(unknowns.iter().map(|it| it.1));
        if let Some(fault) = stops.find(|stop| shows_a_fault(stop.reason())) {
            return Err(fault.clone());
        }
        Ok(match (&self.par, &unknowns[..]) {
            (Err(stop), _) => Some(Gap::Answer(stop.clone())),
            (_, []) => None,
            (_, [(what, stop), others @ ..]) => {
                let what = match others.len() {
                    0 => format!("{what} is"),
                    more => format!("{what} and {more} more are"),
                };
                Some(Gap::Questions { what, reason: stop.reason() })
            }
        })
    }

    fn fields(&self) -> Fields {
        let counted = self.counted();
        let none = (self.par == Ok(None)).then(|| "0".to_owned());
        let (distinct, is_exact) = match counted.and_then(|counted| counted.distinct.as_ref().ok())
        {
            Some(Distinct::Exactly(count)) => (Some(count.to_string()), Some(true)),
            Some(Distinct::AtLeast(count)) => (Some(count.to_string()), Some(false)),
            None => (none.clone(), none.as_ref().map(|_| true)),
        };
        let examples = counted.iter().flat_map(|counted| &counted.examples);
        let mechanic = |(name, par): &(String, Par)| {
            let status = if par.is_ok() { "answered" } else { "unknown" };
            json!({ "name": name, "status": status, "shortest_without": par.as_ref().ok() })
        };
        // The counts are text, since they can outgrow the numbers of any JSON reader.
        records::fields(json!({
            "shortest": self.par.as_ref().ok(),
            "solutions": counted.map(|counted| counted.count.clone()).or(none),
            "examples": distinct.as_ref().map(|_| examples.map(|plan| &plan.moves).collect::<Vec<_>>()),
            "distinct": distinct,
            "distinct_is_exact": is_exact,
            "mechanics": self.mechanics.iter().map(mechanic).collect::<Vec<_>>(),
        }))
    }

    fn cell(&self, column: &str) -> String {
        let counted = self.counted.as_ref().map(Result::as_ref);
        match (column, &self.par, counted) {
            ("shortest", Ok(None), _) => "UNSOLVABLE".to_owned(),
            (_, Ok(None), _) => "0".to_owned(),
            ("shortest", Ok(Some(par)), _) => par.to_string(),
            ("solutions", _, Some(Ok(counted))) => counted.count.clone(),
            (_, _, Some(Ok(Counted { distinct: Ok(distinct), .. }))) => distinct.to_string(),
            _ => "UNKNOWN".to_owned(),
        }
    }

    /// The lines below the level's row. `separator` is what its problem puts between two moves.
    fn details(&self, separator: &str) -> Vec<String> {
        let separator = if separator == "\n" { "; " } else { separator };
        let examples = (1..)
            .zip(self.counted().iter().flat_map(|counted| &counted.examples).collect::<Vec<_>>());
        let mut lines: Vec<String> = examples
            .map(|(number, plan)| {
                let start = if plan.start > 0 {
                    format!(", from start {}", plan.start + 1)
                } else {
                    String::new()
                };
                format!("solution {number}{start}: {}", plan.moves.join(separator))
            })
            .collect();
        let solvable = if self.par.is_ok() { "longer without" } else { "solvable without" };
        let mut groups =
            ["needs", solvable, "same par without", "unknown"].map(|label| (label, Vec::new()));
        for (name, without) in self.mechanics.iter().take_while(|_| self.par != Ok(None)) {
            match without {
                Ok(None) => groups[0].1.push(name.clone()),
                Ok(Some(par)) if *without != self.par => {
                    groups[1].1.push(format!("{name} ({par})"))
                }
                Ok(Some(_)) => groups[2].1.push(name.clone()),
                Err(_) => groups[3].1.push(name.clone()),
            }
        }
        let groups = groups.iter().filter(|group| !group.1.is_empty());
        lines.extend(groups.map(|(label, names)| format!("{label}: {}", names.join(", "))));
        lines
    }
}

impl Job for Auditing<'_> {
    fn blank(&self) -> Fields {
        let rest = ["distinct_is_exact", "examples", "mechanics"];
        let verdict = self.has_checks().then_some("passed");
        records::nulls(["status"].iter().chain(COLUMNS).chain(&rest).copied().chain(verdict))
    }

    fn request(&self) -> Request<'static> {
        self.setup.exact_request(Detail::Moves)
    }

    fn signature(&self) -> Fields {
        records::fields(json!({ "subcommand": "audit", "checks": self.demands.as_json() }))
    }

    fn opened(&self, _: usize, _: &str, _: &[InputCase], _: Indices) -> Result<()> {
        Ok(())
    }

    fn page(&self) -> Option<&Page> {
        self.page.as_ref()
    }

    fn has_checks(&self) -> bool {
        !self.demands.flags().is_empty()
    }

    fn run(
        &self,
        place: &Place,
        case: &dyn Position,
        request: &mut Request<'_>,
        meter: &Meter<'_>,
    ) -> Result<Done, Stop> {
        let audit = &mut Audit::new(case, request, meter);
        let (par, counted) = (audit.par().clone(), audit.solutions().cloned());
        let names =
            case.mechanics().into_iter().filter(|name| !self.setup.problem.banned.contains(name));
        let mechanics =
            names.map(|name| (name.clone(), audit.par_without(&name).clone())).collect();
        let findings = Findings { par, counted, mechanics };
        let gap = findings.gap();
        self.has_gaps.fetch_or(!matches!(gap, Ok(None)), Relaxed);
        let (gap, mut fields) = (gap?, findings.fields());
        let (passed, rejection) = match self.demands.miss(audit) {
            None => (Some(true), None),
            Some(Miss::Fails(why)) => (Some(false), Some(why)),
            Some(Miss::Unknown(_)) => (None, None),
        };
        fields.extend(self.has_checks().then(|| ("passed".to_owned(), json!(passed))));
        if let Some(page) = &self.page {
            let examples = findings.counted().map_or(&[][..], |counted| &counted.examples);
            audit::add(
                page,
                place,
                case,
                (&fields, findings.par.is_ok(), rejection.as_deref()),
                examples,
            );
        }
        let mut text = records::row(COLUMNS, |column| findings.cell(column), &place.name);
        for line in findings.details(self.setup.problem.move_separator) {
            text.extend(["\n", INDENT, printable(&line).trim_end()]);
        }
        Ok(Done { text, fields, gap, rejection, ..Done::default() })
    }

    fn lists(&self) -> Vec<(&'static str, Layout)> {
        Vec::new()
    }

    fn column_headings(&self) -> Option<String> {
        Some(records::row(COLUMNS, str::to_owned, "input\n"))
    }

    fn unknown(&self, place: &Place) -> String {
        records::row(COLUMNS, |_| "UNKNOWN".to_owned(), &place.name)
    }
}
