//! A problem with its types erased: what it is, and how its inputs are read and made.

use super::form::{ErasedForm, Form};
use super::{Mode, Position, SolverInfo};
use crate::input::document::{Format, IsData, ReadCase, Record};
use crate::input::{Cases, InputError, Reader};
use crate::plugin::{OptionSpec, Options, Plugin, Problem, roster};
use crate::table::lookup::Tells;
use crate::work::RulesId;
use crate::{Limits, Random};
use std::sync::Arc;

/// One case of an input, at its start.
pub type InputCase = Record<Box<dyn Position>>;

/// The inside of a [`Plugin`]. The fields are those of [`Problem`].
#[derive(Clone)]
#[allow(missing_docs)]
pub struct ErasedProblem {
    pub name: &'static str,
    pub about: &'static str,
    pub sample: &'static str,
    pub layout: Cases,
    pub exact_lines: bool,
    pub is_data: Option<IsData>,
    pub move_separator: &'static str,
    pub split_moves: fn(&str, &Options) -> Option<Vec<String>>,
    pub ignores_case: bool,
    pub rules_version: &'static str,
    pub rules_id: RulesId,
    pub option_specs: &'static [OptionSpec],
    pub options: Options,
    pub most_bytes: u64,
    pub solvers: Vec<SolverInfo>,
    pub shares_tables: bool,
    pub two_players: bool,
    /// The form of its values, where no solver says.
    pub(super) usual_values: Tells,
    generate: fn(&mut Random, u32, &Options) -> Option<String>,
    /// The problem on each of its state types, the roomiest last.
    forms: Vec<Arc<dyn ErasedForm>>,
}

impl From<Plugin> for ErasedProblem {
    fn from(plugin: Plugin) -> Self {
        plugin.0
    }
}

impl ErasedProblem {
    pub(crate) fn new<P: Problem>() -> Self {
        let form = Form::<P>::new(Mode::Normal);
        let has_own = form.solvers.iter().any(|solver| !solver.is_standing);
        let is_counted = matches!(P::CASES, Cases::Counted(_));
        assert!(!is_counted || P::IS_DATA.is_none(), "`IS_DATA` cannot go with counted cases");
        assert!(has_own, "`{}` offers no solver: add one in `solvers`", P::NAME);
        Self {
            name: P::NAME,
            about: P::ABOUT,
            sample: P::SAMPLE,
            layout: P::CASES,
            exact_lines: P::EXACT_LINES,
            is_data: P::IS_DATA,
            move_separator: P::MOVE_SEPARATOR,
            split_moves: P::split_moves,
            ignores_case: P::IGNORES_CASE,
            rules_version: P::RULES_VERSION,
            rules_id: RulesId::new(P::RULES_VERSION),
            option_specs: P::OPTIONS,
            options: Options::defaults(P::OPTIONS),
            most_bytes: P::MOST_BYTES,
            solvers: form.solvers.clone(),
            shares_tables: form.offer.shares_tables,
            two_players: form.objective.has_two_players(),
            usual_values: form.usual_values(),
            generate: P::generate_with,
            forms: vec![Arc::new(form)],
        }
    }

    pub(super) fn or_else(mut self, roomier: Self) -> Self {
        let name = self.name;
        assert!(self.solvers == roomier.solvers, "both forms of `{name}` need the same solvers");
        self.forms.extend(roomier.forms);
        self
    }

    /// The problem in another mode, with the solvers of that mode, if it has any.
    pub fn in_mode(&self, mode: Mode) -> Option<Self> {
        let mut forms: Vec<_> = self.forms.iter().map(|form| form.in_mode(mode)).collect();
        forms.retain(|form| !form.solvers().is_empty());
        Some(Self { solvers: forms.first()?.solvers().to_vec(), forms, ..self.clone() })
    }

    /// The solver that runs when this one is asked for. Under `--plain` that may be another.
    pub fn solver_for(&self, name: &str, plain: bool) -> SolverInfo {
        self.solvers[roster::choose(&self.solvers, Some(name), plain)]
    }

    /// The problem with these names and values of its options, or what is wrong with them.
    pub fn with_options(&self, settings: &[(&str, &str)]) -> Result<Self, String> {
        Ok(Self { options: Options::new(self.option_specs, settings)?, ..self.clone() })
    }

    /// Reads decoded text as people write it. The time limit holds for each case.
    pub fn read(&self, text: &str, limits: &Limits) -> Result<Vec<InputCase>, InputError> {
        self.format(&|input, number| self.read_case(input, number)).read_leniently(text, limits)
    }

    /// Reads text that must be exactly in the judge's format and ranges. Of each case it holds
    /// only what `keep` makes of it.
    pub fn validate<C>(
        &self,
        text: &str,
        limits: &Limits,
        keep: fn(Box<dyn Position>) -> C,
    ) -> Result<Vec<Record<C>>, InputError> {
        self.format(&|input, number| self.read_case(input, number).map(keep))
            .read_strictly(text, limits)
    }

    fn format<'a, C>(&'a self, read: &'a ReadCase<'a, C>) -> Format<'a, C> {
        let Self { layout, exact_lines, is_data, ref options, .. } = *self;
        Format { layout, exact_lines, is_data, options, read }
    }

    /// Reads a case into the first form of the problem that takes it.
    fn read_case(
        &self,
        input: &mut Reader<'_>,
        number: usize,
    ) -> Result<Box<dyn Position>, InputError> {
        let (roomiest, others) = self.forms.split_last().expect("a problem has a form");
        for form in others {
            let start = input.clone();
            match Arc::clone(form).read(input, number) {
                Ok(case) => return Ok(case),
                Err(_) => *input = start,
            }
        }
        Arc::clone(roomiest).read(input, number)
    }

    /// The `index`th input of the series `seed`, if the problem has a generator.
    pub fn generate(&self, seed: u64, index: u64, size: u32) -> Option<String> {
        Some(self.join(&self.generate_cases(seed, index, size)?))
    }

    /// The cases of that input.
    pub fn generate_cases(&self, seed: u64, index: u64, size: u32) -> Option<Vec<String>> {
        let random = &mut Random::stream(seed, index);
        let count = match self.layout {
            Cases::Counted(most) => random.number(1..=(1 + size / 10).min(most)),
            _ => 1,
        };
        (0..count).map(|_| (self.generate)(random, size, &self.options)).collect()
    }

    /// The input that holds these cases.
    pub fn join(&self, cases: &[impl AsRef<str>]) -> String {
        let count = matches!(self.layout, Cases::Counted(_)).then(|| format!("{}\n", cases.len()));
        count.iter().map(String::as_str).chain(cases.iter().map(AsRef::as_ref)).collect()
    }
}
