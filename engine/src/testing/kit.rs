//! Gathers a problem's inputs, checks each case, and decides whether the coverage is enough.

use super::case::{CaseCheck, Effort};
use super::findings::{Coverage, Fault, Tally};
use crate::Limits;
use crate::check::Flaw;
use crate::erased::{ErasedProblem, Mode, TypedPosition, TypedProblem, catch_panic};
use crate::input::InputError;
use crate::plugin::{Case, Problem};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The sizes at which generated cases are checked, and at which they are only validated.
const SMALL_SIZES: RangeInclusive<u32> = 1..=24;
const LARGE_SIZES: [u32; 6] = [40, 60, 80, 100, 100, 100];
/// Unless the caller says otherwise, the second of these is tried if no case fits the first.
const USUAL_STATES: [u64; 2] = [20_000, 200_000];

/// Checks one input, listing at most this many states of a case.
type CheckInput<'f> = dyn Fn(&str, u64, Effort, &mut Tally) -> Result<(), Fault> + 'f;

/// [`check`](super::check), with settings.
///
/// ```no_run
/// # fn test<Klotski: gamesearch::plugin::Problem>() -> Result<(), gamesearch::testing::Fault> {
/// use gamesearch::testing::Kit;
///
/// Kit::new().max_states(1_000_000).option("metric", "steps").check::<Klotski>(&[])?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Kit {
    states: Option<u64>,
    options: Vec<(String, String)>,
}

impl Kit {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lists up to this many states of each case. The default is 20,000, or ten times that if no
    /// case is so small.
    pub fn max_states(self, states: u64) -> Self {
        Self { states: Some(states), ..self }
    }

    /// Sets one of the problem's [options](Problem::OPTIONS). The sample is then left out if it
    /// cannot be read.
    pub fn option(mut self, name: &str, value: &str) -> Self {
        self.options.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Checks a problem on `inputs`, on its sample, and on small generated cases.
    ///
    /// # Errors
    ///
    /// The same as for [`check`](super::check), and also if the problem rejects an option.
    pub fn check<P: Problem>(&self, inputs: &[&str]) -> Result<Coverage, Fault> {
        let options: Vec<(&str, &str)> =
            self.options.iter().map(|(name, value)| (&**name, &**value)).collect();
        let problem = ErasedProblem::new::<P>().with_options(&options);
        let problem = problem.map_err(|report| Fault { hook: "OPTIONS", report })?;
        let form = Arc::new(TypedProblem::<P>::new(Mode::Normal));
        self.check_inputs(&problem, inputs, &|input, most_states, effort, tally| {
            let cases = Case::read_all_with::<P>(input, &options);
            for case in cases.map_err(|error| unreadable("read", &error))? {
                let case = TypedPosition::new(Arc::clone(&form), case, 1);
                let check =
                    CaseCheck { problem: &problem, hooks: form.hooks(), most_states, effort };
                check.run(&case, tally).map_err(|flaw: Flaw<_>| Fault::in_state(&case, flaw))?;
            }
            Ok(())
        })
    }

    fn check_inputs(
        &self,
        problem: &ErasedProblem,
        inputs: &[&str],
        check: &CheckInput<'_>,
    ) -> Result<Coverage, Fault> {
        let generated = generate(problem)?;
        // The sample is written for the default options.
        let is_usable = |sample: &&str| {
            !sample.is_empty() && (self.options.is_empty() || can_read(problem, sample))
        };
        let sample = Some(problem.sample).filter(is_usable);
        let given = sample.into_iter().chain(inputs.iter().copied());
        let all = (generated.iter().map(|input| (&**input, Effort::Generated)))
            .chain(given.map(|input| (input, Effort::Given)));
        let sizes = self.states.map_or(USUAL_STATES.to_vec(), |states| vec![states]);
        let mut tally = Tally::default();
        for &most_states in &sizes {
            tally = Tally::default();
            for (input, effort) in all.clone() {
                let effort = if most_states == sizes[0] { effort } else { Effort::Listing };
                on_input(input, || check(input, most_states, effort, &mut tally))?;
            }
            if tally.has_checked_a_case() {
                break;
            }
        }
        tally.into_coverage(sizes[sizes.len() - 1])
    }
}

/// The small generated inputs. Those and some large ones are validated on the way.
fn generate(problem: &ErasedProblem) -> Result<Vec<String>, Fault> {
    let mut generated = Vec::new();
    for (index, size) in (0..).zip(SMALL_SIZES.chain(LARGE_SIZES)) {
        let input = catch_panic(|| problem.generate(0, index, size)).map_err(|panic| Fault {
            hook: "generate",
            report: format!("at size {size} it panicked: {panic}"),
        })?;
        let Some(input) = input else { break };
        let is_small = SMALL_SIZES.contains(&size);
        // A large case that cannot be read at all may be meant for a variant of the problem with
        // larger states.
        on_input(&input, || match problem.validate(&input, None, &Limits::new()) {
            Err(error) if is_small || can_read(problem, &input) => {
                Err(unreadable("generate", &error))
            }
            _ => Ok(()),
        })?;
        generated.extend(is_small.then_some(input));
    }
    Ok(generated)
}

fn can_read(problem: &ErasedProblem, input: &str) -> bool {
    problem.read(input, None, &Limits::new()).is_ok()
}

/// Adds the input to whatever goes wrong in `work`.
fn on_input(input: &str, work: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
    let panicked = |panic| Err(Fault { hook: "Problem", report: format!("it panicked: {panic}") });
    catch_panic(work).unwrap_or_else(panicked).map_err(|Fault { hook, report }| Fault {
        hook,
        report: format!("{report}\nin the input\n{input}"),
    })
}

fn unreadable(hook: &'static str, error: &InputError) -> Fault {
    Fault { hook, report: error.to_string() }
}
