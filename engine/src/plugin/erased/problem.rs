//! A problem with its types erased: what it is, and how its inputs are read and made.

use super::form::{ErasedForm, Form};
use super::{Mode, Position, SolverInfo};
use crate::input::record::Record;
use crate::input::split::Reading;
use crate::input::{Cases, InputError, InputFile, Reader};
use crate::plugin::syntax::{Input, Syntax};
use crate::plugin::{OptionSpec, Options, Plugin, Problem, roster};
use crate::table::lookup::Tells;
use crate::work::RulesId;
use crate::{Limits, MemoryBudget, Random};
use std::path::Path;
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
    pub extensions: &'static [&'static str],
    pub(super) syntax: Syntax,
    pub move_separator: &'static str,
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
        let is_counted = matches!(P::CASES, Cases::Counted(_) | Cases::OptionallyCounted);
        assert!(!is_counted || P::IS_DATA.is_none(), "`IS_DATA` cannot go with counted cases");
        assert!(has_own, "`{}` offers no solver: add one in `solvers`", P::NAME);
        Self {
            name: P::NAME,
            about: P::ABOUT,
            sample: P::SAMPLE,
            extensions: P::EXTENSIONS,
            syntax: Syntax::of::<P>(),
            move_separator: P::MOVE_SEPARATOR,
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

    /// How its cases are laid out in one input.
    pub fn layout(&self) -> Cases {
        self.syntax.format.layout
    }

    /// Returns true if it tells the lines of its cases from all others, so that spaces count.
    pub fn knows_its_lines(&self) -> bool {
        self.syntax.format.is_data.is_some()
    }

    /// Returns true if it reads `text` all at once.
    pub fn is_whole_file(&self, text: &str) -> bool {
        (self.syntax.is_whole_file)(text)
    }

    /// Returns true if `path` has one of its extensions.
    pub fn claims(&self, path: &Path) -> bool {
        let is_own = |own: &&str| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case(own.trim_start_matches('.')))
        };
        self.extensions.iter().any(is_own)
    }

    /// The text of a file's bytes. It is made plain, unless the problem reads it whole.
    pub fn decode(&self, bytes: Vec<u8>, memory: &MemoryBudget) -> Result<String, InputError> {
        self.syntax.decode(bytes, memory)
    }

    /// Reads decoded text as people write it. The time limit holds for each case.
    pub fn read(
        &self,
        text: &str,
        path: Option<&Path>,
        limits: &Limits,
    ) -> Result<Vec<InputCase>, InputError> {
        self.read_as(Reading::Lenient, text, path, limits)
    }

    /// Reads text that must be exactly in the judge's format and ranges.
    pub fn read_strictly(&self, text: &str, limits: &Limits) -> Result<Vec<InputCase>, InputError> {
        self.read_as(Reading::Strict, text, None, limits)
    }

    /// Checks that text is exactly in the judge's format and ranges, and keeps none of its cases.
    pub fn validate(
        &self,
        text: &str,
        path: Option<&Path>,
        limits: &Limits,
    ) -> Result<(), InputError> {
        let input = Input { text, path, options: &self.options, reading: Reading::Strict, limits };
        let checked = self.syntax.read(
            input,
            &|reader, number| Ok(self.read_case(reader, number)?.map(drop)),
            &|file| Ok(self.read_file(file)?.into_iter().map(|case| case.map(drop)).collect()),
        );
        checked.map(drop)
    }

    pub(super) fn read_as(
        &self,
        reading: Reading,
        text: &str,
        path: Option<&Path>,
        limits: &Limits,
    ) -> Result<Vec<InputCase>, InputError> {
        self.syntax.read(
            Input { text, path, options: &self.options, reading, limits },
            &|reader, number| self.read_case(reader, number),
            &|file| self.read_file(file),
        )
    }

    /// Reads a whole file into the first form of the problem that takes it.
    fn read_file(&self, file: &InputFile<'_>) -> Result<Vec<InputCase>, InputError> {
        let (roomiest, others) = self.forms.split_last().expect("a problem has a form");
        let read = others.iter().find_map(|form| Arc::clone(form).read_file(file).ok());
        read.map_or_else(|| Arc::clone(roomiest).read_file(file), Ok)
    }

    /// Reads a case into the first form of the problem that takes it.
    fn read_case(&self, input: &mut Reader<'_>, number: usize) -> Result<InputCase, InputError> {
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
        let count = match self.layout() {
            Cases::Counted(most) => random.number(1..=(1 + size / 10).min(most)),
            _ => 1,
        };
        (0..count).map(|_| (self.generate)(random, size, &self.options)).collect()
    }

    /// The input that holds these cases.
    pub fn join(&self, cases: &[impl AsRef<str>]) -> String {
        let count =
            matches!(self.layout(), Cases::Counted(_)).then(|| format!("{}\n", cases.len()));
        count.iter().map(String::as_str).chain(cases.iter().map(AsRef::as_ref)).collect()
    }
}
