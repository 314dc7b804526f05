use super::{Position, Typed};
use crate::input::document::{read_leniently, read_strictly};
use crate::input::{Cases, InputError, Reader};
use crate::plugin::Problem;
use crate::{MemoryBudget, Random};
use std::ops::Range;
use std::sync::Arc;

/// A problem with its types erased, ready for `gamesearch_cli::run`.
#[derive(Clone)]
pub struct Plugin {
    host: Host,
}

impl Plugin {
    /// The plugin of a problem.
    pub fn new<P: Problem>() -> Self {
        let mut plugin = Self::without_kit::<P>();
        plugin.host.kits.push(crate::testing::check::<P>);
        plugin
    }

    pub(crate) fn without_kit<P: Problem>() -> Self {
        let problem = Typed::<P>::new();
        let solvers = &problem.0;
        assert!(!solvers.list.is_empty(), "`{}` offers no solver: add one in `solvers`", P::NAME);
        let host = Host {
            name: P::NAME,
            about: P::ABOUT,
            sample: P::SAMPLE,
            layout: P::CASES,
            most_bytes: P::MOST_BYTES,
            solvers: solvers
                .list
                .iter()
                .map(|solver| SolverInfo { name: solver.name, exact: solver.exact })
                .collect(),
            shares_tables: solvers.same_rules.is_some(),
            two_players: matches!(solvers.kind, crate::plugin::solvers::Kind::Game { .. }),
            #[cfg(feature = "cluster")]
            distributed: solvers.together.is_some(),
            kits: Vec::new(),
            generate: P::generate,
            misere: solvers.misere.into_iter().collect(),
            readers: vec![Arc::new(problem)],
        };
        Self { host }
    }

    /// Hands the cases that this plugin cannot read to `P`, the same problem on a roomier state.
    #[must_use]
    pub fn or_else<P: Problem>(mut self) -> Self {
        let other = Self::new::<P>().host;
        assert!(
            self.host.solvers == other.solvers,
            "both forms of `{}` need the same solvers",
            P::NAME
        );
        self.host.readers.extend(other.readers);
        self.host.misere.extend(other.misere);
        self.host.kits.extend(other.kits);
        self
    }

    /// The name for `--problem`.
    pub fn name(&self) -> &'static str {
        self.host.name
    }
}

impl std::fmt::Debug for Plugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Plugin").field(&self.name()).finish()
    }
}

type Kit = fn(&[&str]) -> Result<(), crate::testing::Fault>;

pub(super) trait ReadsCases: Send + Sync {
    fn read(&self, input: &mut Reader<'_>, number: usize) -> Result<Box<dyn Position>, InputError>;
}

/// One of a problem's solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SolverInfo {
    /// The name for `--solver`.
    pub name: &'static str,
    /// Whether it always proves its answer, given room.
    pub exact: bool,
}

/// The cases of one input.
pub struct Input {
    /// Each case at its start, with the bytes of the text that it came from.
    pub cases: Vec<(Box<dyn Position>, Range<usize>)>,
    /// What the reader skipped.
    pub note: Option<String>,
}

/// The inside of a [`Plugin`]. The fields are those of [`Problem`].
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Host {
    pub name: &'static str,
    pub about: &'static str,
    pub sample: &'static str,
    pub layout: Cases,
    pub most_bytes: u64,
    pub solvers: Vec<SolverInfo>,
    pub shares_tables: bool,
    pub two_players: bool,
    #[cfg(feature = "cluster")]
    pub distributed: bool,
    /// The conformance kit, for each form of the problem.
    pub kits: Vec<Kit>,
    generate: fn(&mut Random, u32) -> Option<String>,
    misere: Vec<fn() -> Plugin>,
    readers: Vec<Arc<dyn ReadsCases>>,
}

impl From<Plugin> for Host {
    fn from(plugin: Plugin) -> Self {
        plugin.host
    }
}

impl Host {
    /// The problem under misère play, if it is impartial.
    pub fn misere(&self) -> Option<Self> {
        self.misere.iter().map(|plugin| plugin().host).reduce(|mut first, other| {
            first.readers.extend(other.readers);
            first
        })
    }

    /// Reads decoded text as people write it, within the memory of `budget`.
    pub fn read(&self, text: &str, budget: &MemoryBudget) -> Result<Input, InputError> {
        let read = |input: &mut Reader<'_>, number: usize| self.read_case(input, number);
        read_leniently(text, self.layout, budget, &read).map(|(cases, note)| Input { cases, note })
    }

    /// Reads text that must be exactly in the judge's format and ranges.
    pub fn validate(&self, text: &str) -> Result<Input, InputError> {
        let cases =
            read_strictly(text, self.layout, &|input, number| self.read_case(input, number))?;
        Ok(Input { cases, note: None })
    }

    fn read_case(
        &self,
        input: &mut Reader<'_>,
        number: usize,
    ) -> Result<Box<dyn Position>, InputError> {
        let start = input.clone();
        self.readers[1..].iter().fold(self.readers[0].read(input, number), |case, roomier| {
            case.or_else(|_| {
                *input = start.clone();
                roomier.read(input, number)
            })
        })
    }

    /// The `index`th input of the series `seed`, if the problem has a generator.
    pub fn generate(&self, seed: u64, index: u64, size: u32) -> Option<String> {
        let random = &mut Random::stream(seed, index);
        let count = match self.layout {
            Cases::Counted(most) => random.number(1..=(1 + size / 10).min(most)),
            _ => 1,
        };
        let cases: Option<Vec<String>> =
            (0..count).map(|_| (self.generate)(random, size)).collect();
        Some(self.join(&cases?))
    }

    /// The input that holds these cases.
    pub fn join(&self, cases: &[impl AsRef<str>]) -> String {
        let count = matches!(self.layout, Cases::Counted(_)).then(|| format!("{}\n", cases.len()));
        count.iter().map(String::as_str).chain(cases.iter().map(AsRef::as_ref)).collect()
    }
}
