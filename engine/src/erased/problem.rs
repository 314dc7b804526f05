//! A problem with its types erased: what it is, and how its inputs are read and made.

use super::typed_problem::TypedProblem;
use super::{InputCase, Mode, Position, SolverInfo, TypedPosition};
use crate::input::split::Reading;
use crate::input::{Cases, InputError, InputFile, Reader};
use crate::persist::RulesId;
use crate::plugin::syntax::{Input, Syntax};
use crate::plugin::{Case, OptionSpec, Options, Problem, solver_list};
use crate::table::lookup::AnswerKind;
use crate::{Limits, MemoryBudget, Random};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The inside of a [`Plugin`]. The fields are those of [`Problem`].
#[derive(Clone)]
#[allow(missing_docs)]
pub struct ErasedProblem {
    pub name: &'static str,
    pub about: &'static str,
    pub sample: &'static str,
    pub extensions: &'static [&'static str],
    pub recognises: fn(&str) -> bool,
    pub(super) syntax: Syntax,
    pub move_separator: &'static str,
    pub ignores_case: bool,
    pub rules_version: &'static str,
    pub rules_id: RulesId,
    pub option_specs: &'static [OptionSpec],
    pub options: Options,
    /// The mechanics that no move of its cases may use.
    pub banned: Vec<String>,
    pub most_bytes: u64,
    pub solvers: Vec<SolverInfo>,
    pub shares_cache: bool,
    pub two_players: bool,
    /// The kind of values that it gives, if no solver declares one.
    pub(super) usual_values: AnswerKind,
    generate: fn(&mut Random, u32, &Options) -> Option<String>,
    /// The problem on each of its state types, with the one for the largest cases last.
    readers: Vec<Arc<dyn CaseReader>>,
}

impl From<Plugin> for ErasedProblem {
    fn from(plugin: Plugin) -> Self {
        plugin.0
    }
}

impl ErasedProblem {
    pub(crate) fn new<P: Problem>() -> Self {
        let problem = TypedProblem::<P>::new(Mode::Normal);
        let has_own = problem.solvers.iter().any(|solver| !solver.is_implicit);
        let is_counted = matches!(P::CASES, Cases::Counted(_) | Cases::OptionallyCounted);
        assert!(!is_counted || P::IS_DATA.is_none(), "`IS_DATA` cannot go with counted cases");
        assert!(has_own, "`{}` offers no solver: add one in `solvers`", P::NAME);
        Self {
            name: P::NAME,
            about: P::ABOUT,
            sample: P::SAMPLE,
            extensions: P::EXTENSIONS,
            recognises: P::recognises,
            syntax: Syntax::of::<P>(),
            move_separator: P::MOVE_SEPARATOR,
            ignores_case: P::IGNORES_CASE,
            rules_version: P::RULES_VERSION,
            rules_id: RulesId::new(P::RULES_VERSION),
            option_specs: P::OPTIONS,
            options: Options::defaults(P::OPTIONS),
            banned: Vec::new(),
            most_bytes: P::MOST_BYTES,
            solvers: problem.solvers.clone(),
            shares_cache: problem.declared.shares_cache,
            two_players: problem.objective.has_two_players(),
            usual_values: problem.usual_values(),
            generate: P::generate_with,
            readers: vec![Arc::new(problem)],
        }
    }

    pub(super) fn or_else(mut self, roomier: Self) -> Self {
        let name = self.name;
        assert!(
            self.solvers == roomier.solvers,
            "both state types of `{name}` need the same solvers"
        );
        self.readers.extend(roomier.readers);
        self
    }

    /// The problem in another mode, with the solvers of that mode, if it has any.
    pub fn in_mode(&self, mode: Mode) -> Option<Self> {
        let mut readers: Vec<_> = self.readers.iter().map(|reader| reader.in_mode(mode)).collect();
        readers.retain(|reader| !reader.solvers().is_empty());
        Some(Self { solvers: readers.first()?.solvers().to_vec(), readers, ..self.clone() })
    }

    /// The problem without the moves that use these `mechanics`, if it names any mechanics.
    pub fn without(&self, mechanics: &[String]) -> Option<Self> {
        Some(Self { banned: mechanics.to_vec(), ..self.in_mode(Mode::Without)? })
    }

    /// The solver that runs when this one is asked for. Under `--plain` that may be another.
    pub fn solver_for(&self, name: &str, plain: bool) -> SolverInfo {
        self.solvers[solver_list::choose(&self.solvers, Some(name), plain)]
    }

    /// The problem with these names and values of its options, or what is wrong with them.
    pub fn with_options(&self, settings: &[(&str, &str)]) -> Result<Self, String> {
        Ok(Self { options: Options::new(self.option_specs, settings)?, ..self.clone() })
    }

    /// How its cases are laid out in one input.
    pub fn layout(&self) -> Cases {
        self.syntax.format.layout
    }

    /// Returns true if the problem has [`IS_DATA`](Problem::IS_DATA), so that spaces count.
    pub fn knows_its_lines(&self) -> bool {
        self.syntax.format.is_data.is_some()
    }

    /// Returns true if the problem reads `text` as a whole file, and not case by case.
    pub fn is_whole_file(&self, text: &str) -> bool {
        (self.syntax.is_whole_file)(text)
    }

    /// Returns true if `path` has one of the problem's extensions.
    pub fn claims(&self, path: &Path) -> bool {
        let is_own = |own: &&str| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case(own.trim_start_matches('.')))
        };
        self.extensions.iter().any(is_own)
    }

    /// Decodes a file's bytes, and normalises the text unless the problem reads it as a whole file.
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
        let mut cases = self.syntax.read(
            Input { text, path, options: &self.options, reading, limits },
            &|reader, number| self.read_case(reader, number),
            &|file| self.read_file(file),
        )?;
        for record in cases.iter_mut().take_while(|_| !self.banned.is_empty()) {
            record.case = record.case.without(&self.banned);
        }
        Ok(cases)
    }

    /// Reads a whole file with the first state type that accepts it.
    fn read_file(&self, file: &InputFile<'_>) -> Result<Vec<InputCase>, InputError> {
        let (roomiest, others) = self.readers.split_last().expect("a problem has a state type");
        let read = others.iter().find_map(|reader| Arc::clone(reader).read_file(file).ok());
        read.map_or_else(|| Arc::clone(roomiest).read_file(file), Ok)
    }

    /// Reads a case with the first state type that accepts it.
    fn read_case(&self, input: &mut Reader<'_>, number: usize) -> Result<InputCase, InputError> {
        let (roomiest, others) = self.readers.split_last().expect("a problem has a state type");
        for reader in others {
            let start = input.clone();
            match Arc::clone(reader).read(input, number) {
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

    /// The cases of the input that [`generate`](Self::generate) makes.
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

/// A [`TypedProblem`] with its types erased.
trait CaseReader: Send + Sync {
    fn solvers(&self) -> &[SolverInfo];

    fn in_mode(&self, mode: Mode) -> Arc<dyn CaseReader>;

    /// Reads the case with this `number`, from 1.
    fn read(
        self: Arc<Self>,
        input: &mut Reader<'_>,
        number: usize,
    ) -> Result<InputCase, InputError>;

    fn read_file(self: Arc<Self>, file: &InputFile<'_>) -> Result<Vec<InputCase>, InputError>;
}

impl<P: Problem> CaseReader for TypedProblem<P> {
    fn solvers(&self) -> &[SolverInfo] {
        &self.solvers
    }

    fn in_mode(&self, mode: Mode) -> Arc<dyn CaseReader> {
        Arc::new(Self::new(mode))
    }

    fn read(
        self: Arc<Self>,
        input: &mut Reader<'_>,
        number: usize,
    ) -> Result<InputCase, InputError> {
        Ok(self.erase(P::read(input)?, number))
    }

    fn read_file(self: Arc<Self>, file: &InputFile<'_>) -> Result<Vec<InputCase>, InputError> {
        let erase = |(number, case)| Arc::clone(&self).erase(case, number);
        Ok((1..).zip(P::read_file(file)?).map(erase).collect())
    }
}

impl<P: Problem> TypedProblem<P> {
    fn erase(self: Arc<Self>, case: Case<P::State>, number: usize) -> InputCase {
        let erase = |case| Box::new(TypedPosition::new(self, case, number)) as Box<dyn Position>;
        case.into_record().map(erase)
    }
}

/// A problem with its types erased, ready for `gamesearch_cli::run`.
#[derive(Clone)]
pub struct Plugin(pub(super) ErasedProblem);

impl Plugin {
    /// The plugin of a problem.
    ///
    /// # Panics
    ///
    /// If the problem offers no solver, or has both [`IS_DATA`](Problem::IS_DATA) and counted cases.
    pub fn new<P: Problem>() -> Self {
        Self(ErasedProblem::new::<P>())
    }

    /// Hands the cases that this plugin cannot read to `P`, the same problem on a larger state
    /// type.
    ///
    /// # Panics
    ///
    /// Unless `P` offers the same solvers.
    #[must_use]
    pub fn or_else<P: Problem>(self) -> Self {
        Self(self.0.or_else(ErasedProblem::new::<P>()))
    }

    /// The name for `--problem`.
    pub fn name(&self) -> &'static str {
        self.0.name
    }
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Plugin").field(&self.name()).finish()
    }
}
